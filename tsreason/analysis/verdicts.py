"""Plain findings that follow from the intervals, and the cautions that a reader needs beside them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from tsreason.analysis import intervals
from tsreason.analysis.boards import Board, Entry, Positions
from tsreason.analysis.forecasts import benefit
from tsreason.analysis.forecasts.scaling import WILD, parts
from tsreason.analysis.habits import habit
from tsreason.analysis.intervals import Estimate
from tsreason.analysis.losses import causes
from tsreason.analysis.obstacles import borrows_history, obstacle
from tsreason.analysis.ranking import lead
from tsreason.analysis.scores import Score, accuracy, estimate
from tsreason.analysis.siblings import on_siblings
from tsreason.analysis.wording import bounds, counted, number
from tsreason.errors import listing
from tsreason.forecasters.baselines.classical import LEAST_READINGS
from tsreason.runs.settings import TRIAL

# "No better" is said only where the interval rules out a lead of this size.
ACCURACY_MARGIN = 0.10
_MARGIN_IN_WORDS = f"a lead of {100 * ACCURACY_MARGIN:.0f} points"
GAIN_MARGIN = 0.05
NOTABLE_UNPARSED = 0.02
MOST_NAMED = 20
REFERENCES = (benefit.CORE, "seasonal-naive", "naive")

USES_SERIES = "uses the series"
BEATS_CHANCE = "beats chance"
NO_BETTER = "no better than chance"
TOO_FEW = "too few items to tell"
NO_VERDICT = "no verdict"
HELPS, HURTS = "the caption helps", "the caption hurts"
IGNORES, NO_GAIN = "ignores the caption", "no better with the caption"


@dataclass(frozen=True)
class Verdict:
    model: str
    task: str
    question: str  # "series", "caption" or "reference"
    finding: str
    reason: str


def _percent(found: Estimate) -> str:
    interval = bounds(found, "percent")
    return f"{number(found.value, 'percent')}%" + (f" ({interval})" if interval else "")


def _beats_blind(board: Board, entry: Entry, items: Positions) -> Estimate:
    """A refusal under `blind` says nothing of what the words give away, so only real answers are compared."""
    blind = np.where(entry.values("blind", "unparsed") > 0, np.nan, entry.values("blind", "accuracy"))
    return intervals.rate_difference(entry.values("series", "accuracy")[items], blind[items], board.groups[items])


def _has_matched_sets(board: Board, entry: Entry, items: Positions) -> bool:
    """Whoever picked a sample's items may have picked the siblings that one letter suits."""
    matched = board.exclusive if board.exclusive[items].all() else board.matched
    if not entry.is_sample:
        return bool(matched[items].all())
    scored = items[~np.isnan(entry.values("series", "accuracy")[items])]
    return bool((matched & board.in_whole_sets(entry, "series"))[scored].all())


def _judge_open_sets(board: Board, entry: Entry, found: Estimate, items: Positions) -> tuple[str, str]:
    """A good guess from the words alone can beat any constant, so the siblings take the place of chance."""
    scored = items[~np.isnan(entry.values("series", "accuracy")[items])]
    own, others = entry.values("series", "accuracy")[scored], on_siblings(board, entry, scored)[scored]
    lead, margin = intervals.rate_difference(own, others, board.groups[scored]), _MARGIN_IN_WORDS
    facts = (
        f"Accuracy is {_percent(found)} on {counted(found.n, 'item')}. That is {number(lead.value, 'change')} points "
        f"({bounds(lead, 'change')}) from what the same replies score on the sibling series."
    )
    if lead.low > 0:
        return USES_SERIES, facts
    if lead.high < ACCURACY_MARGIN:
        return NO_BETTER, f"{facts} That rules out {margin}."
    return TOO_FEW, f"{facts} The interval allows both no lead and {margin}."


def _judge_series(board: Board, entry: Entry, task: str, items: Positions) -> tuple[str, str]:
    score = accuracy(board, entry, "series", task, items)
    found, chance = score.estimate, score.chance
    if not found.n:
        return TOO_FEW, "No set has all its answers."
    if board.exclusive[items].all() and _has_matched_sets(board, entry, items):
        return _judge_open_sets(board, entry, found, items)
    facts = f"Accuracy is {_percent(found)} on {counted(found.n, 'item')}, and chance is {number(chance, 'percent')}%."
    if found.low <= chance:
        margin = _MARGIN_IN_WORDS
        if found.high < min(chance + ACCURACY_MARGIN, 1):
            return NO_BETTER, f"{facts} That rules out {margin}."
        return TOO_FEW, f"{facts} The interval allows both chance and {margin}."
    if _has_matched_sets(board, entry, items):
        return USES_SERIES, f"{facts} In matched sets, words alone cannot beat chance."
    over_blind = _beats_blind(board, entry, items)
    if not over_blind.n:
        return BEATS_CHANCE, f"{facts} With no matched sets and no blind answers, the words alone may explain that."
    facts += f" It is {number(over_blind.value, 'change')} points ({bounds(over_blind, 'change')}) from its blind score"
    if over_blind.low > 0:
        return USES_SERIES, f"{facts}."
    return BEATS_CHANCE, f"{facts}, so the words alone may explain the lead over chance."


def _unparsed(board: Board, entry: Entry, condition: str, items: Positions, fate: str) -> str:
    share = estimate(board, entry, condition, "unparsed", items).value
    return (
        f" {number(share, 'percent')}% of its replies could not be read, and {fate}."
        if share >= NOTABLE_UNPARSED
        else ""
    )


def _series_verdict(board: Board, entry: Entry, task: str, items: Positions) -> Verdict:
    if why := obstacle(board, entry, "series", items):
        return Verdict(entry.name, task, "series", NO_VERDICT, why)
    finding, reason = _judge_series(board, entry, task, items)
    plain = items[[not board.data.items[at].traits.tags for at in items.tolist()]]
    if finding == USES_SERIES and len(plain) < len(items):
        if (apart := accuracy(board, entry, "series", task, plain).estimate).n:
            reason += f" On kinds with no shortcut: {_percent(apart)}, {_judge_series(board, entry, task, plain)[0]}."
        else:
            reason += " A shortcut solves every one of these kinds."
    if entry.samples > 1:
        reason += f" Each item counts once, with the mean of its {entry.samples:,} samples."
    reason += f" {habit(board, entry, items)}".rstrip()
    return Verdict(
        entry.name, task, "series", finding, reason + _unparsed(board, entry, "series", items, "count as wrong")
    )


def _change(found: Estimate) -> str:
    """Such as "lowers ... by 12.0% (3.1 to 20.2)", with a place for the metric's name."""
    if found.value >= 0:
        return f"lowers {{}} by {_percent(found)}"
    return f"raises {{}} by {_percent(Estimate(-found.value, -found.high, -found.low))}"


def _judge_gain(found: Estimate, better: str, worse: str, same: str) -> tuple[str, str]:
    margin = f"a gain of {GAIN_MARGIN:.0%}"
    if found.low > 0 or found.high < 0:
        return better if found.low > 0 else worse, ""
    if found.high < GAIN_MARGIN:
        return same, f" That rules out {margin}."
    if np.isnan(found.high):
        return TOO_FEW, " These items give no interval."
    return TOO_FEW, f" The interval allows both no gain and {margin}."


def _by_effect(entry: Entry, benefits: Sequence[Score], metric: str) -> str:
    """The gain and the share on inferred and on stated effects, where the data has both."""
    found = {
        (score.level, score.metric.removeprefix(metric), score.against): score.estimate
        for score in benefits
        if (score.model, score.condition, score.by, score.stretch) == (entry.name, "caption", "effect", "whole")
    }
    sentences = []
    for effect in benefit.effects_apart(benefits):
        if (gain := found.get((effect, "_gain", "history"))) is None:
            continue
        share = found.get((effect, "_oracle_share", benefit.CORE))
        of_oracle = f", and the share of the oracle's gain is {_percent(share)}" if share else ""
        sentences.append(
            f" Where the effect is {effect}, the caption {_change(gain).format(metric.upper())}{of_oracle}."
        )
    return "".join(sentences)


def _caption_verdict(board: Board, entry: Entry, benefits: Sequence[Score]) -> Iterator[Verdict]:
    if not {"history", "caption"} <= set(board.conditions(entry, board.forecasts)):
        return
    if why := obstacle(board, entry, "caption", board.forecasts) or obstacle(board, entry, "history", board.forecasts):
        yield Verdict(entry.name, "forecast", "caption", NO_VERDICT, why)
        return
    metric = benefit.main_metric(board)
    own = {
        (score.metric.removeprefix(metric), score.against, score.stretch): score.estimate
        for score in benefits
        if (score.model, score.condition, score.by) == (entry.name, "caption", "")
    }
    if (whole := own.get(("_gain", "history", "whole"))) is None:
        return
    forecasts = counted(whole.n, "forecast")
    if whole.low == whole.high == 0:
        finding, reason = IGNORES, f"Its error is the same with and without the caption in all {forecasts}."
    else:
        finding, why = _judge_gain(whole, HELPS, HURTS, NO_GAIN)
        reason = f"Over {forecasts}, the caption {_change(whole).format(metric.upper())}.{why}"
        if affected := own.get(("_gain", "history", "affected")):
            reason += f" In the affected stretch it {_change(affected).format('the error')}."
        apart = _by_effect(entry, benefits, metric)
        if finding == HELPS and not apart and (share := own.get(("_oracle_share", benefit.CORE, "whole"))):
            reason += f" Its share of the oracle's gain is {_percent(share)}."
        if finding == HELPS and (placebo := own.get(("_gain", "placebo", "whole"))) and not placebo.low > 0:
            reason += " It cannot be told from a placebo, though, so any text might do as well."
        reason += apart
    reason += _unparsed(board, entry, "caption", board.forecasts, "were scored by the fallback")
    yield Verdict(entry.name, "forecast", "caption", finding, reason)


def _reference_verdict(board: Board, entry: Entry) -> Iterator[Verdict]:
    if "history" not in board.conditions(entry, board.forecasts) or borrows_history(entry):
        return
    if why := obstacle(board, entry, "history", board.forecasts):
        yield Verdict(entry.name, "forecast", "reference", NO_VERDICT, why)
        return
    reference = board.first_of(*REFERENCES)
    if reference is None or entry is reference or entry.model == benefit.ORACLE:
        return
    if obstacle(board, reference, "history", board.forecasts):
        return
    if not (found := lead(board, entry, reference, "forecast", "history", board.forecasts).estimate).n:
        return
    name, metric = reference.name, benefit.main_metric(board).upper()
    reason = f"From the history alone, over {counted(found.n, 'forecast')}, "
    if found.low == found.high == 0:
        finding, reason = f"the same as {name}", reason + "their errors are identical."
    else:
        finding, why = _judge_gain(found, f"better than {name}", f"worse than {name}", f"no better than {name}")
        reason += f"it {_change(found).format(metric)} against {name}.{why}"
    reason += _unparsed(board, entry, "history", board.forecasts, "were scored by the fallback")
    yield Verdict(entry.name, "forecast", "reference", finding, reason)


def verdicts(board: Board, benefits: Sequence[Score]) -> Iterator[Verdict]:
    for entry in board.entries:
        for task, items in board.question_tasks.items():
            if "series" in board.conditions(entry, items):
                yield _series_verdict(board, entry, task, items)
        if len(board.forecasts):
            yield from _reference_verdict(board, entry)
            yield from _caption_verdict(board, entry, benefits)


def trained_on(board: Board, entry: Entry) -> set[str]:
    """The scenarios that an entry was both trained and scored on."""
    scored = {board.data.items[at].traits.scenario for at in np.flatnonzero(entry.asked).tolist()}
    return scored.intersection(entry.settings.get("trained_on") or ()) - {""}


def _entry_cautions(board: Board, entry: Entry) -> Iterator[str]:
    if (trial := entry.settings.get(TRIAL)) and trial["chosen"] == "text":
        by_letter, by_text, same = (
            f"{trial[name]:.0%}" for name in ("right by letter", "right by text", "commonest letter")
        )
        yield (
            f"{entry.name} is scored by the likelihood of each option's text. On {trial['examples']} easy examples "
            f"from the train split it got {by_text} right that way, and {by_letter} by letter, where it gave one "
            f"letter to {same}. --method overrides the choice."
        )
    if entry.is_sample:
        yield (
            f"{entry.name} is a sample: its scores are of the {counted(int(entry.asked.sum()), 'item')} that its "
            "replies cover, which may be easier or harder than the rest."
        )
    asked, left_out = (np.delete(mask, board.ladder).sum() for mask in (entry.asked, entry.left_out))
    if left_out:
        yield (
            f"The run is partial: the scores of {entry.name} leave out {left_out:,} of "
            f"{asked:,} items, since a lost answer takes its whole set out of every condition. " + causes(entry)
        )
        if benefit.main_metric(board) == "rcrps" and len(board.forecasts) and entry.lost.keys() - {"missing"}:
            yield "RCRPS is the exception: as in Context is Key, a lost forecast stays in it with the worst score, 5."
    if seen := trained_on(board, entry):
        yield f"{entry.name} was trained on {counted(len(seen), 'scenario')} of this data, so it is not zero-shot."
    scaled, scored = (~np.isnan(entry.values("history", metric)) for metric in ("mase", "mae"))
    if flat := [board.data.items[at].series_ids[0] for at in np.flatnonzero(scored & ~scaled).tolist()]:
        yield (
            f"MASE and CRPS leave out {counted(len(flat), 'forecast')} with a constant history, which gives no scale, "
            f"in {listing(list(dict.fromkeys(flat)), MOST_NAMED)}."
        )
    if "statsforecast" in entry.settings:
        histories = (parts(board.data, board.data.items[at])[0] for at in np.flatnonzero(scored).tolist())
        if short := sum(np.count_nonzero(~np.isnan(history)) < LEAST_READINGS for history in histories):
            yield (
                f"{entry.name} cannot be fitted to fewer than {LEAST_READINGS} readings, so seasonal naive made "
                f"{short:,} of its {counted(int(scored.sum()), 'forecast')}."
            )
    wild = [at for name in entry.answers for at in np.flatnonzero(entry.values(name, "capped") == 1).tolist()]
    if wild:
        yield (
            f"{entry.name} has over {WILD} times a naive forecast's error in {counted(len(wild), 'forecast')}, such as "
            f"{board.data.items[wild[0]].id}. In MASE and CRPS that is all they count for."
        )


def cautions(board: Board) -> Iterator[str]:
    for entry in board.entries:
        yield from _entry_cautions(board, entry)
    if odd := board.scaling.odd_series:
        yield (
            f"Some series change far more in the scored windows than in their history: {listing(odd, MOST_NAMED)}. "
            "So that they do not outweigh the rest, MASE and CRPS scale those windows to count like typical ones."
        )
    questions = [board.data.items[at] for at in board.questions.tolist()]
    if unchecked := sum(not item.traits.checked for item in questions):
        share = f"{unchecked:,} of {counted(len(questions), 'question')}"
        yield f"The answers to {share} are unchecked: nothing shows that they follow from the numbers."
    yield from board.data.notes
