"""Kinds about a series and its twin: what the intervention changed, and what stayed the same."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from tsreason.records import Floats
from tsreason.synth.families import Family
from tsreason.synth.mechanism import mechanisms
from tsreason.synth.reading import read
from tsreason.synth.wording import Voice
from tsreason.tasks.kind import Kind, Posed, Query, register_kind
from tsreason.tasks.measures import Measure, Terms, register_measure
from tsreason.tasks.open_answers import open_span
from tsreason.tasks.stretches import TIE, difference, first, has_true_zero, last, longest, peak, pick, rolling_mean

WIDE = (0.3, 0.2, 0.5, 0.1, 0.4, 0.15, 0.05)


def _changed(family: Family) -> bool:
    return not family.delays


def _settles(family: Family) -> bool:
    return _changed(family) and family.plan is not None and mechanisms()[family.plan.key.scenario.mechanism].settles


def _apart(x: Floats, t: Terms) -> np.ndarray:
    return np.abs(x[1] - x[0]) > t.level + TIE


def _largest_gap(x: Floats, t: Terms) -> Floats:
    """With its sign, unless it is as large one way as the other."""
    gaps = x[1] - x[0]
    return np.where(np.abs(gaps.max(-1) + gaps.min(-1)) > TIE, pick(gaps, np.abs(gaps).argmax(-1)), np.nan)


def _count_change(x: Floats, t: Terms) -> Floats:
    counts = t.beyond(x).sum(-1)
    return counts[1] - counts[0]


for _measure in (
    Measure(
        "first-difference",
        "change points",
        (
            "the first time at which the two series differ",
            "the earliest moment at which Series 2 departs from Series 1",
        ),
        lambda x, t: first(x[1] != x[0]),
        "time",
        widths=(1,),
        tags=("digits",),
    ),
    Measure(
        "identical-count",
        "reading values",
        (
            "the number of readings {0} that are the same in both series",
            "the count of moments {0} at which Series 1 and Series 2 are exactly equal",
        ),
        lambda x, t: (x[1] == x[0]).sum(-1),
        "count",
        widths=(0.5, 0.7, 0.4),
        tags=("digits",),
    ),
    Measure(
        "untouched-times",
        "comparing stretches",
        (
            "the way that the two series compare {0} and {1}",
            "the right account of how Series 1 and Series 2 compare, first {0} and later {1}",
        ),
        lambda x, t: np.abs(x[1] - x[0])[..., 0],
        (
            "They are equal both times",
            "They differ at the later time only",
            "They differ at the earlier time only",
            "They differ both times",
        ),
        widths=(0, 0, 0),
        stretches=2,
        combine=lambda gaps: 2.0 * (gaps[..., 0] > 0) + (gaps[..., 1] > 0),
        margin=lambda gaps: np.where(gaps > 0, 4 * gaps, 1e300).min(-1),
        applies=_settles,
        tags=("digits",),
        shortest=64,
    ),
    Measure(
        "rejoin-time",
        "recovery",
        (
            "the last time at which the two series are more than {gap} apart",
            "the final moment at which Series 1 and Series 2 differ by over {gap}",
        ),
        lambda x, t: last(_apart(x, t)),
        "time",
        widths=(1, 1),
        applies=_settles,
    ),
    Measure(
        "longest-agreement",
        "recovery",
        (
            "the largest number of readings in a row {0} at which the two series are at most {gap} apart",
            "the length, in readings, of the longest spell {0} in which Series 2 stays within {gap} of Series 1",
        ),
        lambda x, t: longest(~_apart(x, t)),
        "count",
        widths=(0.5, 0.7, 0.4),
    ),
    Measure(
        "gap-at",
        "effect size",
        (
            "the reading of Series 2 minus that of Series 1 {0}",
            "the effect of the change (Series 2 minus Series 1) {0}",
        ),
        lambda x, t: x[1, ..., 0] - x[0, ..., 0],
        "change",
        widths=(0, 0),
        tags=("one-series",),  # a high reading in the twin hints at a rise
    ),
    Measure(
        "mean-gap",
        "effect size",
        (
            "the average of Series 2 minus the average of Series 1 {0}",
            "the mean effect of the change (Series 2 minus Series 1) {0}",
        ),
        lambda x, t: (x[1] - x[0]).mean(-1),
        "change",
        widths=WIDE,
    ),
    Measure(
        "largest-gap",
        "effect size",
        (
            "the largest difference between the two series {0}, as Series 2 minus Series 1",
            "the value of Series 2 minus Series 1 where the two are farthest apart {0}",
        ),
        _largest_gap,
        "change",
        widths=WIDE,
        tags=("one-series",),  # a high reading in the twin hints at a rise
    ),
    Measure(
        "percent-effect",
        "effect size",
        (
            "the percentage by which the sum of the readings {0} changes from Series 1 to Series 2",
            "the relative effect on the total {0}, taking Series 1 as the base",
        ),
        lambda x, t: 100 * (x[1].sum(-1) / x[0].sum(-1) - 1),
        "percent-change",
        widths=WIDE,
        applies=lambda family: _changed(family) and has_true_zero(family),
    ),
    Measure(
        "apart-count",
        "comparing stretches",
        (
            "the number of readings {0} at which the two series are more than {gap} apart",
            "the count of moments {0} at which Series 1 and Series 2 differ by over {gap}",
        ),
        lambda x, t: _apart(x, t).sum(-1),
        "count",
        widths=WIDE,
    ),
    Measure(
        "extreme-change",
        "reading values",
        (
            "the change in the {highest} reading {0}, from Series 1 to Series 2",
            "the {top} of Series 2 minus the {top} of Series 1, both taken {0}",
        ),
        lambda x, t: t.sign * ((t.sign * x[1]).max(-1) - (t.sign * x[0]).max(-1)),
        "change",
        widths=WIDE,
    ),
    Measure(
        "range-change",
        "noise",
        (
            "the change in the range (highest minus lowest reading) {0}, from Series 1 to Series 2",
            "the range of Series 2 minus the range of Series 1, both taken {0}",
        ),
        lambda x, t: np.ptp(x[1], axis=-1) - np.ptp(x[0], axis=-1),
        "change",
        widths=WIDE,
        tags=("one-series",),  # a narrow range can hardly narrow
    ),
    Measure(
        "threshold-effect",
        "several steps",
        (
            "the change in the number of readings {above} {level} {0}, from Series 1 to Series 2",
            "the count of values {above} {level} in Series 2 minus that in Series 1, both taken {0}",
        ),
        _count_change,
        "count-change",
        widths=WIDE,
        tags=("one-series",),  # a count that is already zero can only rise
    ),
    Measure(
        "gap-at-extreme",
        "several steps",
        (
            "Series 2 minus Series 1 at the time of the {highest} reading of Series 1 {0}",
            "the effect of the change (Series 2 minus Series 1) at the moment when Series 1 has its {top} {0}",
        ),
        lambda x, t: pick(x[1] - x[0], peak(t.sign * x[0])),
        "change",
        widths=WIDE,
    ),
    Measure(
        "gap-growth",
        "trend",
        (
            "the change in the average of Series 2 minus Series 1, from the stretch {0} to the stretch {1}",
            "the mean effect (Series 2 minus Series 1) {1}, less the mean effect {0}",
        ),
        lambda x, t: (x[1] - x[0]).mean(-1),
        "change",
        widths=(0.1, 0.07, 0.05),
        stretches=2,
        combine=difference,
    ),
):
    register_measure(replace(_measure, task="whatif", applies=_measure.applies or _changed))


def _pose_delay(family: Family, voice: Voice) -> Posed:
    assert family.plan is not None
    name, delays = family.plan.key.scenario.input.name, sorted(family.delays)
    options = [f"{voice.span(abs(delay))} {'later' if delay > 0 else 'earlier'}" for delay in delays]
    answers = [delays.index(delay) for delay in family.delays]
    moves = "shifts" if voice.split == "test" else "changes"
    what = f"the timing of the {moves} in {name} in Series 2, against Series 1"
    evidence = [f"Each move to a new level in Series 1 shows in Series 2 {options[answer]}." for answer in answers]
    reach = max(delays) + (delays[-1] - delays[-2]) // 2
    pairs = [family.values[:, family.delays.index(delay)] for delay in delays]
    found = [_best_shift(pair, range(-reach, reach + 1), min(map(abs, delays))) for pair in pairs]
    query = {"delays": delays, **open_span(delays, found, voice, "Later is positive, and earlier is negative.")}
    return Posed(voice.sentence("ask", what=what), options, answers, query, evidence)


def _best_shift(values: Sequence[Floats] | Floats, shifts: Sequence[int], blur: int) -> int:
    """The shift that best carries the first series onto the second, once the cycle is averaged out."""
    width = max(round(read((values[0] + values[1]) / 2).period), blur, 2)
    actual, twin = (rolling_mean(series, width) for series in values)
    reach = max(map(abs, shifts))
    steps = np.arange(reach, len(twin) - reach)
    errors = np.square(twin[steps] - actual[steps - np.array(shifts)[:, None]]).sum(-1)
    return shifts[int(errors.argmin())]


def _solve_delay(values: Sequence[Floats], query: Query) -> int:
    delays: list[int] = query["delays"]
    return delays.index(_best_shift(values, delays, min(map(abs, delays))))


register_kind(Kind("input-delay", "whatif", "lead and lag", _pose_delay, _solve_delay, lambda f: bool(f.delays)))
