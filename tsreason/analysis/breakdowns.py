"""Scores by skill, domain and the like; letter bias, calibration, and what a run cost."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from tsreason.analysis import intervals
from tsreason.analysis.boards import ALL, Board, Entry, Positions
from tsreason.analysis.scores import Score, accuracy, estimate
from tsreason.records import Answer, Item, SimulatedEffect
from tsreason.records.targets.choice import LETTERS, Choice

NO_SHORTCUT = "none"
CALIBRATION_BINS = 10
_LEVEL_ORDER = {"easy": 0, "medium": 1, "hard": 2, NO_SHORTCUT: 0}


def _length(board: Board, item: Item) -> str:
    points = item.target.origin if item.task == "forecast" else len(board.data.series[item.series_ids[0]].values)
    top = max(1 << (points - 1).bit_length(), 32)
    return f"{top // 2 + 1 if top > 32 else 1} to {top}"


def _effect(item: Item) -> str:
    """Whether a generated caption states its effect. The effect's type tells, since older data has no tag for it."""
    if item.target.effect is None:
        return ""
    return "inferred" if isinstance(item.target.effect, SimulatedEffect) else "stated"


_SORTINGS: dict[str, Callable[[Board, Item], str]] = {
    "shortcut": lambda _, item: ", ".join(item.traits.tags) or NO_SHORTCUT,
    "skill": lambda _, item: item.traits.skill,
    "difficulty": lambda _, item: item.traits.difficulty,
    "domain": lambda _, item: item.traits.domain,
    "length": _length,
    "checked": lambda _, item: "checked" if item.traits.checked else "unchecked",
    "kind": lambda _, item: item.kind,
    "effect": lambda _, item: _effect(item) if item.task == "forecast" else "",
}


def levels(board: Board, by: str, items: Positions) -> dict[str, Positions]:
    """Some items sorted by one of their properties, in the order in which a reader expects them."""
    found = board.split([_SORTINGS[by](board, board.data.items[at]) for at in items.tolist()], items)
    order = sorted(found, key=lambda level: (len(level) if by == "length" else _LEVEL_ORDER.get(level, 3), level))
    return {level: found[level] for level in order}


def breakdowns(board: Board) -> Iterator[Score]:
    if len(questions := board.questions):
        sortings = {by: levels(board, by, questions) for by in _SORTINGS}
        for entry in board.entries:
            rendering = {str(shown): questions} if (shown := entry.settings.get("rendering")) else {}
            for condition in board.conditions(entry, questions):
                for by, parts in (sortings | {"rendering": rendering}).items():
                    found = (accuracy(board, entry, condition, ALL, part, by, level) for level, part in parts.items())
                    yield from (score for score in found if score.estimate.n)
    if len(forecasts := board.forecasts):
        sortings = {by: levels(board, by, forecasts) for by in ("domain", "difficulty", "length", "kind")}
        cells = [(by, level, part) for by, parts in sortings.items() for level, part in parts.items()]
        for entry in board.entries:
            for condition in board.conditions(entry, forecasts):
                for metric in ("mase", "crps"):
                    for by, level, part in cells:
                        if (error := estimate(board, entry, condition, metric, part)).n:
                            yield Score(entry.name, "forecast", condition, metric, error, by, level)


def _scored(entry: Entry, condition: str) -> Positions:
    return np.flatnonzero(~np.isnan(entry.values(condition, "accuracy")))


def letters(board: Board) -> Iterator[Score]:
    """How often each letter was picked. `chance` is how often it was the right one."""
    choices = board.data.having(Choice)
    for entry in board.entries:
        for condition, answers in entry.answers.items():
            if not (scored := [at for at in _scored(entry, condition).tolist() if at in choices]):
                continue
            picked = np.array([[one.choice for one in answers[at].draws] for at in scored])
            right = np.array([choices[at].target.answer for at in scored])
            for option, letter in enumerate(LETTERS[: max(len(choices[at].target.options) for at in scored)]):
                share = intervals.rate((picked == option).mean(axis=1), board.groups[scored])
                due = float(np.mean(right == option))
                yield Score(entry.name, ALL, condition, "picked", share, "letter", letter, chance=due)


@dataclass(frozen=True)
class Calibration:
    """How far an entry's confidence under `series` can be trusted."""

    model: str
    n: int
    confidence: float  # the mean probability of the option that it picked
    accuracy: float
    ece: float  # expected calibration error
    brier: float
    bins: tuple[tuple[float, intervals.Estimate], ...]  # each bin's mean confidence, and its accuracy


def calibrations(board: Board) -> Iterator[Calibration]:
    for entry in board.entries:
        answers = entry.answers.get("series", {})
        given = {at: odds for at in _scored(entry, "series").tolist() if (odds := answers[at].probabilities)}
        if not given:
            continue
        items = np.array(list(given))
        confidence, right = np.array([max(odds) for odds in given.values()]), entry.values("series", "accuracy")[items]
        brier = [
            sum(p * p for p in odds) - 2 * odds[board.data.items[at].target.answer] + 1 for at, odds in given.items()
        ]
        places = np.minimum((confidence * CALIBRATION_BINS).astype(int), CALIBRATION_BINS - 1)
        bins = tuple(
            (float(confidence[inside].mean()), intervals.rate(right[inside], board.groups[items[inside]]))
            for inside in (places == place for place in np.unique(places))
        )
        ece = sum(abs(stated - found.value) * found.n for stated, found in bins) / len(items)
        means = float(confidence.mean()), float(right.mean())
        yield Calibration(entry.name, len(items), *means, ece, float(np.mean(brier)), bins)


@dataclass(frozen=True)
class Usage:
    """What became of an entry's planned answers, and what they cost."""

    model: str
    method: str
    rendering: str
    detail: str  # of the captions that its forecasts were given
    answers: int
    failed: int
    too_long: int
    cut: int
    missing: int
    tokens_in: int
    tokens_out: int
    cost: float
    samples: int  # of each question
    tool_calls: int


def _tool_calls(answer: Answer) -> int:
    return sum(len(turn.results) for one in answer.draws for turn in one.turns)


def usage(entry: Entry) -> Usage:
    answers = [answer for each in entry.answers.values() for answer in each.values() if answer.status != "unreached"]
    return Usage(
        model=entry.name,
        method=str(entry.settings.get("method") or ""),
        rendering=str(entry.settings.get("rendering") or ""),
        detail=str(entry.settings.get("detail") or ""),
        answers=len(answers),
        failed=entry.lost["failed"],
        too_long=entry.lost["too_long"],
        cut=entry.lost["cut"],
        missing=entry.lost["missing"],
        tokens_in=sum(answer.tokens_in for answer in answers),
        tokens_out=sum(answer.tokens_out for answer in answers),
        cost=sum(answer.cost for answer in answers),
        samples=entry.samples,
        # Answers that share a conversation, as under `blind`, carry its tokens on the first of them.
        tool_calls=sum(_tool_calls(answer) for answer in answers if answer.tokens_in),
    )
