"""What text does to a forecast: paired gains over the same model without it, and the share of the oracle's gain."""

from collections.abc import Iterable, Iterator

import numpy as np

from tsreason.analysis import intervals
from tsreason.analysis.boards import Board, Entry, Positions
from tsreason.analysis.breakdowns import levels
from tsreason.analysis.forecasts import metrics
from tsreason.analysis.forecasts.scaling import parts
from tsreason.analysis.intervals import Estimate
from tsreason.analysis.marking import AFFECTED
from tsreason.analysis.scores import Score, estimate
from tsreason.records import Floats

CORE, ORACLE = "patch", "oracle"
BASES = {"caption": "history", "placebo": "history", "swapped": "history", "text-only": "blind"}
STRETCHES = {"whole": "", "affected": AFFECTED}
ROUNDING = 1e-6  # single precision can move a forecast this much from one batch to the next


def main_metric(board: Board) -> str:
    """The error that verdicts and rankings rest on: a benchmark's own, if every forecast item has it."""
    return "crps" if np.isnan(board.weights("rcrps")[board.forecasts]).any() else "rcrps"


def errors(board: Board, entry: Entry, condition: str, metric: str) -> Floats:
    """Each item's part in the summed error."""
    return entry.values(condition, metric) * board.weights(metric)


def gain(board: Board, before: Floats, after: Floats, items: Positions) -> Estimate:
    before, after = before[items], after[items]
    return intervals.gain(
        before, np.where(abs(after - before) <= ROUNDING * before, before, after), board.groups[items]
    )


def _irregularity(history: Floats, season: int) -> float:
    """The in-sample error of the better naive forecast, over that of the median."""
    naive = np.fmin(metrics.seasonal_scale(history, season), metrics.seasonal_scale(history, 1))
    present = history[~np.isnan(history)]
    return float(naive / np.abs(present - np.median(present)).mean()) if naive > 0 else 0.0


def _easy_and_hard(board: Board) -> dict[str, Positions]:
    """Halves, by the history alone. Sorting by a model's own error would give the hard half a gain from luck."""
    items = (board.data.items[at] for at in board.forecasts)
    irregularity = np.array([_irregularity(parts(board.data, item)[0], item.target.season) for item in items])
    easy = irregularity <= np.median(irregularity)
    return {"easy": board.forecasts[easy], "hard": board.forecasts[~easy]}


def _share(board: Board, entry: Entry, metric: str, items: Positions) -> Estimate:
    # With no caption the oracle is the core, so it can stand in where the core was not run.
    core, oracle = board.first_of(CORE, ORACLE), board.first_of(ORACLE)
    if core is None or oracle is None or entry is oracle:
        return Estimate()
    base, best = errors(board, core, "history", metric), errors(board, oracle, "caption", metric)
    own = errors(board, entry, "caption", metric)
    items = items[~np.isnan(own[items])]
    if not gain(board, base, best, items).low > 0:
        return Estimate()
    return intervals.ratio((base - own)[items], (base - best)[items], board.groups[items])


def _measures(
    board: Board, entry: Entry, condition: str, metric: str, items: Positions
) -> Iterator[tuple[str, str, Estimate]]:
    """The suffix of each measure's name, what it is held against, and its value."""
    yield "", "", estimate(board, entry, condition, metric, items)
    if base := BASES.get(condition):
        before, after = errors(board, entry, base, metric), errors(board, entry, condition, metric)
        yield "_gain", base, gain(board, before, after, items)
    if condition == "caption":
        placebo, after = errors(board, entry, "placebo", metric), errors(board, entry, condition, metric)
        yield "_gain", "placebo", gain(board, placebo, after, items)
        yield "_oracle_share", CORE, _share(board, entry, metric, items)


def effects_apart(benefits: Iterable[Score]) -> list[str]:
    """Stated effects are large and easy, and would hide the inferred ones. So data with both reports each."""
    effects = list(dict.fromkeys(score.level for score in benefits if score.by == "effect"))
    return effects if len(effects) > 1 else []


def caption_benefit(board: Board) -> Iterator[Score]:
    """Errors, gains and shares for each entry that was shown text: overall, and under each sorting of the items."""
    if not len(forecasts := board.forecasts):
        return
    readers = [entry for entry in board.entries if BASES.keys() & board.conditions(entry, forecasts)]
    if not readers:
        return
    sortings = {"": {"": forecasts}, "series": _easy_and_hard(board)}
    sortings |= {by: levels(board, by, forecasts) for by in ("effect", "kind", "difficulty")}
    cells = [(by, level, items) for by, sorting in sortings.items() for level, items in sorting.items()]
    measured = [(metric, stretch) for metric in ("crps", "mase", "rcrps") for stretch in STRETCHES]
    for entry in readers:
        for condition in board.conditions(entry, forecasts):
            for metric, stretch in measured:
                name = STRETCHES[stretch] + metric
                for by, level, items in (cell for cell in cells if entry.has(condition, name, cell[2])):
                    for suffix, against, found in _measures(board, entry, condition, name, items):
                        if found.n:
                            yield Score(
                                entry.name, "forecast", condition, metric + suffix, found, by, level, against, stretch
                            )
