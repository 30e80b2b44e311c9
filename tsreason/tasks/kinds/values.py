"""Kinds about one stretch of a series: reading values, trend, noise, recovery and questions of several steps."""

import numpy as np

from tsreason.records import Floats
from tsreason.synth.families import Family
from tsreason.tasks.measures import Terms, register_bundled
from tsreason.tasks.stretches import first, longest, peak, pick, rolling_mean, since, slope

NARROW = (0.1, 0.05, 0.03, 0.02, 0.2, 0.04, 0.01, 0.01)
NARROWING = (0.15, 0.08, 0.04, 0.02, 0.01)
WIDE = (0.3, 0.5, 0.2, 0.7, 0.1, 0.4, 0.85)


def _on_a_calendar(family: Family) -> bool:
    return family.plan is not None and isinstance(family.plan.key.scenario.period, int)


def _first_crossing(x: Floats, t: Terms) -> Floats:
    position = first(t.beyond(x))
    return np.where(position > 0, position, np.nan)


def _recovery(x: Floats, t: Terms) -> Floats:
    """From the opposite extreme, which must lie on the near side of the threshold, to the first reading past it."""
    beyond, bottom = t.beyond(x), peak(-t.sign * x)
    return np.where(beyond.all(-1), np.nan, first(beyond & (since(x, bottom) > 0)) - bottom)


def _turns(x: Floats, t: Terms) -> Floats:
    moves = t.sign * np.diff(x)
    return ((moves[..., :-1] > 0) & (moves[..., 1:] < 0)).sum(-1)


register_bundled("value-at", "reading values", lambda x, t: x[..., 0], "value", widths=(0, 0, 0), search="strict")
register_bundled(
    "extreme-value",
    "reading values",
    lambda x, t: t.sign * (t.sign * x).max(-1),
    "value",
    widths=(0.02, 0.01, 0.04, 0.005, 0.07, 0.003, 0.1),
    search="strict",
)
register_bundled("extreme-time", "reading values", lambda x, t: peak(t.sign * x), "offset", widths=WIDE)
register_bundled("mean", "reading values", lambda x, t: x.mean(-1), "value", widths=NARROWING, search="strict")
register_bundled(
    "median", "reading values", lambda x, t: np.median(x, axis=-1), "value", widths=NARROWING, search="strict"
)
register_bundled("count-beyond", "reading values", lambda x, t: t.beyond(x).sum(-1), "count", widths=WIDE)
register_bundled(
    "share-beyond",
    "reading values",
    lambda x, t: 100 * t.beyond(x).mean(-1),
    "percent",
    widths=(1, 1, 1),
    applies=lambda family: not np.isnan(family.values).any(),
    tags=("no-order",),
)
register_bundled("first-crossing", "change points", _first_crossing, "offset", widths=WIDE)
register_bundled("sharpest-move", "change points", lambda x, t: peak(t.sign * np.diff(x)) + 1, "offset", widths=WIDE)
register_bundled(
    "fitted-change", "trend", lambda x, t: slope(x) * (x.shape[-1] - 1), "change", search="strict", widths=WIDE
)
register_bundled(
    "moves-one-way", "trend", lambda x, t: (t.sign * np.diff(x) > 0).sum(-1), "count", widths=(*WIDE, 0.03, 0.01)
)
register_bundled(
    "seasonal-change", "seasonality", lambda x, t: x[..., -1] - x[..., 0], "change", cycles=1, applies=_on_a_calendar
)
register_bundled(
    "seasonal-mean",
    "seasonality",
    lambda x, t: x[..., :: t.steps].mean(-1),
    "value",
    cycles=2,
    applies=_on_a_calendar,
    search="strict",
)
register_bundled(
    "farthest-reading",
    "anomalies",
    lambda x, t: peak(np.abs(x - np.median(x, axis=-1, keepdims=True))),
    "offset",
    widths=WIDE,
)
register_bundled("range", "noise", lambda x, t: np.ptp(x, axis=-1), "amount")
register_bundled(
    "mean-move", "noise", lambda x, t: np.abs(np.diff(x)).mean(-1), "amount", widths=NARROW, search="strict"
)
register_bundled("turning-points", "noise", _turns, "count", widths=(*WIDE, 0.03, 0.01))
register_bundled("peak-to-trough", "lead and lag", lambda x, t: peak(x) - peak(-x), "lag", widths=WIDE)
register_bundled(
    "warning-time",
    "lead and lag",
    lambda x, t: peak(t.sign * x) - _first_crossing(x, t),
    "span",
    widths=WIDE,
    shortest=64,
)
register_bundled("peak-excess", "effect size", lambda x, t: (t.sign * x).max(-1) - (t.sign * x).mean(-1), "amount")
register_bundled(
    "largest-swing",
    "recovery",
    lambda x, t: (t.sign * x - np.minimum.accumulate(t.sign * x, axis=-1)).max(-1),
    "amount",
)
register_bundled("recovery-time", "recovery", _recovery, "span", widths=WIDE, shortest=64)
register_bundled("longest-spell", "recovery", lambda x, t: longest(t.beyond(x)), "count", widths=WIDE)
register_bundled(
    "after-extreme",
    "several steps",
    lambda x, t: (t.sign * x).max(-1) - t.sign * pick(x, peak(t.sign * x) + t.steps),
    "amount",
    widths=(*WIDE, *NARROW),
    shortest=64,
    search="strict",
)
register_bundled(
    "before-extreme",
    "several steps",
    lambda x, t: (t.sign * x).max(-1) - t.sign * pick(rolling_mean(x, t.steps), peak(t.sign * x) - t.steps),
    "amount",
    widths=(0.2, 0.1, 0.3, 0.15, *NARROW),
    shortest=64,
    search="strict",
)
register_bundled(
    "best-run", "several steps", lambda x, t: peak(t.sign * rolling_mean(x, t.steps)), "offset", widths=WIDE
)
register_bundled(
    "mean-excess",
    "several steps",
    lambda x, t: np.maximum(t.sign * (x - t.level), 0).sum(-1) / t.beyond(x).sum(-1),
    "amount",
    search="strictest",
)
