"""Kinds about a series and its twin: what the intervention changed, and what stayed the same."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from tsreason.records import Floats
from tsreason.synth.families import Family
from tsreason.synth.mechanism import mechanisms
from tsreason.synth.reading import read
from tsreason.synth.wording import Voice
from tsreason.tasks.kind import Kind, Posed, Query, register_kind
from tsreason.tasks.measures import Terms, register_bundled
from tsreason.tasks.open_answers import open_span
from tsreason.tasks.stretches import TIE, difference, first, has_true_zero, last, longest, peak, pick, rolling_mean

WIDE = (0.3, 0.2, 0.5, 0.1, 0.4, 0.15, 0.05)
NARROW = (0.15, 0.1, 0.2, 0.07, 0.3)
BLIND = ("no-order", "no-question")


def _changed(family: Family) -> bool:
    return not family.delays


def _delayed(family: Family) -> bool:
    """A family from outside the catalogue has one sort of twin, and is asked every kind."""
    return bool(family.delays) or family.plan is None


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


# Where and by how much one stretch of the input was changed shows in the pair's differences, in any order.
_about_a_change = partial(register_bundled, task="whatif", applies=_changed)

_about_a_change(
    "first-difference", "change points", lambda x, t: first(x[1] != x[0]), "time", widths=(1,), tags=("digits", *BLIND)
)
_about_a_change(
    "identical-count",
    "reading values",
    lambda x, t: (x[1] == x[0]).sum(-1),
    "count",
    widths=(0.5, 0.7, 0.4),
    tags=("digits", *BLIND),
)
_about_a_change(
    "untouched-times",
    "comparing stretches",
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
    tags=("digits", *BLIND),
    shortest=64,
)
_about_a_change(
    "rejoin-time", "recovery", lambda x, t: last(_apart(x, t)), "time", widths=(1, 1), applies=_settles, tags=BLIND
)
# A high reading in the twin hints at a rise.
_about_a_change(
    "gap-at",
    "effect size",
    lambda x, t: x[1, ..., 0] - x[0, ..., 0],
    "change",
    widths=(0, 0),
    tags=(*BLIND, "one-series"),
)
_about_a_change("largest-gap", "effect size", _largest_gap, "change", widths=WIDE, tags=(*BLIND, "one-series"))
_about_a_change(
    "gap-at-extreme",
    "several steps",
    lambda x, t: pick(x[1] - x[0], peak(t.sign * x[0])),
    "change",
    widths=WIDE,
    tags=BLIND,
)

# An input that runs late or early parts the two series several times and both ways, so the stretch decides the answer.
_about_a_delay = partial(register_bundled, task="whatif", applies=_delayed)

_about_a_delay(
    "longest-agreement", "recovery", lambda x, t: longest(~_apart(x, t)), "count", search="strictest", widths=NARROW
)
_about_a_delay(
    "apart-count", "comparing stretches", lambda x, t: _apart(x, t).sum(-1), "count", search="strictest", widths=NARROW
)
_about_a_delay("mean-gap", "effect size", lambda x, t: (x[1] - x[0]).mean(-1), "change", widths=WIDE, tags=BLIND)
_about_a_delay(
    "percent-effect",
    "effect size",
    lambda x, t: 100 * (x[1].sum(-1) / x[0].sum(-1) - 1),
    "percent-change",
    widths=WIDE,
    applies=lambda family: _delayed(family) and has_true_zero(family),
    tags=BLIND,
)
_about_a_delay(
    "extreme-change",
    "reading values",
    lambda x, t: t.sign * ((t.sign * x[1]).max(-1) - (t.sign * x[0]).max(-1)),
    "change",
    search="strict",
    widths=WIDE,
    tags=("one-series",),  # an extreme that is far out can hardly go farther
)
_about_a_delay(
    "range-change",
    "noise",
    lambda x, t: np.ptp(x[1], axis=-1) - np.ptp(x[0], axis=-1),
    "change",
    widths=WIDE,
    tags=("one-series",),
)  # a narrow range can hardly narrow
_about_a_delay(
    "threshold-effect", "several steps", _count_change, "count-change", widths=WIDE, tags=("one-series",)
)  # a count that is already zero can only rise
_about_a_delay(
    "gap-growth",
    "trend",
    lambda x, t: (x[1] - x[0]).mean(-1),
    "change",
    widths=(0.1, 0.07, 0.05),
    stretches=2,
    combine=difference,
    tags=BLIND,
)


def _pose_delay(family: Family, voice: Voice) -> Posed:
    assert family.plan is not None
    name, delays = family.plan.key.scenario.input.name, sorted(family.delays)
    options = [f"{voice.span(abs(delay))} {'later' if delay > 0 else 'earlier'}" for delay in delays]
    answers = [delays.index(delay) for delay in family.delays]
    evidence = [f"Each move to a new level in Series 1 shows in Series 2 {options[answer]}." for answer in answers]
    reach = max(delays) + (delays[-1] - delays[-2]) // 2
    pairs = [family.values[:, family.delays.index(delay)] for delay in delays]
    found = [_best_shift(pair, range(-reach, reach + 1), min(map(abs, delays))) for pair in pairs]
    query = {"delays": delays, **open_span(delays, found, voice, "Later is positive, and earlier is negative.")}
    return Posed(voice.sentence("question-input-delay", input=name), options, answers, query, evidence)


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


register_kind(
    Kind(
        "input-delay",
        "whatif",
        "lead and lag",
        _pose_delay,
        _solve_delay,
        lambda f: bool(f.delays),
        tags=BLIND,
    )
)
