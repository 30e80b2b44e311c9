"""Kinds about one stretch of a series: reading values, trend, noise, recovery and questions of several steps."""

import numpy as np

from tsreason.records import Floats
from tsreason.synth.families import Family
from tsreason.tasks.measures import Measure, Terms, register_measure
from tsreason.tasks.stretches import first, longest, peak, pick, rolling_mean, since, slope

NARROW = (0.1, 0.05, 0.03, 0.02, 0.2, 0.04, 0.01, 0.01)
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


for _measure in (
    Measure(
        "value-at",
        "reading values",
        ("the reading {0}", "the value recorded {0}"),
        lambda x, t: x[..., 0],
        "value",
        widths=(0, 0, 0),
    ),
    Measure(
        "extreme-value",
        "reading values",
        ("the {highest} reading {0}", "the {top} of the series {0}"),
        lambda x, t: t.sign * (t.sign * x).max(-1),
        "value",
        widths=NARROW,
    ),
    Measure(
        "extreme-time",
        "reading values",
        ("the time of the {highest} reading {0}", "the moment at which the series hits its {top} {0}"),
        lambda x, t: peak(t.sign * x),
        "time",
        widths=WIDE,
    ),
    Measure(
        "mean",
        "reading values",
        ("the average reading {0}", "the mean of the values {0}"),
        lambda x, t: x.mean(-1),
        "value",
    ),
    Measure(
        "median",
        "reading values",
        ("the median reading {0}", "the median of the values {0}"),
        lambda x, t: np.median(x, axis=-1),
        "value",
    ),
    Measure(
        "count-beyond",
        "reading values",
        ("the number of readings {above} {level} {0}", "the count of values {0} that are strictly {above} {level}"),
        lambda x, t: t.beyond(x).sum(-1),
        "count",
        widths=WIDE,
    ),
    Measure(
        "share-beyond",
        "reading values",
        ("the share of all readings that are {above} {level}", "the percentage of the whole record {above} {level}"),
        lambda x, t: 100 * t.beyond(x).mean(-1),
        "percent",
        widths=(1, 1, 1),
        applies=lambda family: not np.isnan(family.values).any(),
        tags=("no-order",),
    ),
    Measure(
        "first-crossing",
        "change points",
        ("the time of the first reading {above} {level} {0}", "the earliest moment {0} with a value {above} {level}"),
        _first_crossing,
        "time",
        widths=WIDE,
    ),
    Measure(
        "sharpest-move",
        "change points",
        (
            "the time of the reading that ends the largest one-step {rise} {0}",
            "the moment at which the biggest {rise} between consecutive values {0} is completed",
        ),
        lambda x, t: peak(t.sign * np.diff(x)) + 1,
        "time",
        widths=WIDE,
    ),
    Measure(
        "fitted-change",
        "trend",
        (
            "the total change along a least-squares line through the readings {0}",
            "the rise or fall, end to end, of the linear trend fitted to the values {0}",
        ),
        lambda x, t: slope(x) * (x.shape[-1] - 1),
        "change",
        widths=WIDE,
    ),
    Measure(
        "moves-one-way",
        "trend",
        ("the number of one-step {rise}s {0}", "the count of {rise}s between consecutive values {0}"),
        lambda x, t: (t.sign * np.diff(x) > 0).sum(-1),
        "count",
        widths=(*WIDE, 0.03, 0.01),
    ),
    Measure(
        "seasonal-change",
        "seasonality",
        (
            "the change from the reading {0} to the reading exactly one cycle later",
            "the value one full cycle after that {0}, minus the value {0}",
        ),
        lambda x, t: x[..., -1] - x[..., 0],
        "change",
        cycles=1,
        applies=_on_a_calendar,
    ),
    Measure(
        "seasonal-mean",
        "seasonality",
        (
            "the average of the reading {0} and those at the same point of the next two cycles",
            "the mean of three values: that {0}, and those exactly one and two cycles later",
        ),
        lambda x, t: x[..., :: t.steps].mean(-1),
        "value",
        cycles=2,
        applies=_on_a_calendar,
    ),
    Measure(
        "farthest-reading",
        "anomalies",
        (
            "the time of the reading {0} that is farthest from that stretch's median",
            "the moment of the largest deviation, in either direction, from the median of the values {0}",
        ),
        lambda x, t: peak(np.abs(x - np.median(x, axis=-1, keepdims=True))),
        "time",
        widths=WIDE,
    ),
    Measure(
        "range",
        "noise",
        ("the gap between the highest and the lowest reading {0}", "the range (maximum minus minimum) {0}"),
        lambda x, t: np.ptp(x, axis=-1),
        "amount",
    ),
    Measure(
        "mean-move",
        "noise",
        (
            "the average size of the change from one reading to the next {0}",
            "the mean absolute difference between consecutive values {0}",
        ),
        lambda x, t: np.abs(np.diff(x)).mean(-1),
        "amount",
        widths=NARROW,
    ),
    Measure(
        "turning-points",
        "noise",
        (
            "the number of readings {0} that are {higher} than both their neighbours, the first and last aside",
            "the count of strict local {top} points {0}, not counting the two ends",
        ),
        _turns,
        "count",
        widths=(*WIDE, 0.03, 0.01),
    ),
    Measure(
        "peak-to-trough",
        "lead and lag",
        (
            "the timing of the highest reading {0}, relative to the lowest reading in that stretch",
            "the time by which the maximum {0} follows or precedes that stretch's minimum",
        ),
        lambda x, t: peak(x) - peak(-x),
        "lag",
        widths=WIDE,
    ),
    Measure(
        "warning-time",
        "lead and lag",
        (
            "the time from the first reading {above} {level} to the {highest} reading, looking only {0}",
            "the lead that the earliest value {above} {level} has on the {top}, considering values {0}",
        ),
        lambda x, t: peak(t.sign * x) - _first_crossing(x, t),
        "span",
        widths=WIDE,
        shortest=64,
    ),
    Measure(
        "peak-excess",
        "effect size",
        (
            "the distance between the {highest} reading {0} and that stretch's average",
            "the amount by which the {top} {0} lies {above} the mean of the same values",
        ),
        lambda x, t: (t.sign * x).max(-1) - (t.sign * x).mean(-1),
        "amount",
    ),
    Measure(
        "largest-swing",
        "recovery",
        (
            "the largest {rise} from any reading to any later one {0}",
            "the biggest overall {rise} {0}, from an earlier value to a later one, consecutive or not",
        ),
        lambda x, t: (t.sign * x - np.minimum.accumulate(t.sign * x, axis=-1)).max(-1),
        "amount",
    ),
    Measure(
        "recovery-time",
        "recovery",
        (
            "the time that the series takes, after its {lowest} reading {0}, to get {above} {level}",
            "the wait between the {lowest} value {0} and the next one {above} {level}",
        ),
        _recovery,
        "span",
        widths=WIDE,
        shortest=64,
    ),
    Measure(
        "longest-spell",
        "recovery",
        (
            "the largest number of readings in a row that are {above} {level} {0}",
            "the length, in readings, of the longest unbroken spell {above} {level} {0}",
        ),
        lambda x, t: longest(t.beyond(x)),
        "count",
        widths=WIDE,
    ),
    Measure(
        "after-extreme",
        "several steps",
        ("the reading {span} after the {highest} reading {0}", "the value that comes {span} later than the {top} {0}"),
        lambda x, t: pick(x, peak(t.sign * x) + t.steps),
        "value",
        widths=(*WIDE, *NARROW),
        shortest=64,
    ),
    Measure(
        "before-extreme",
        "several steps",
        (
            "the average of the {steps} readings just before the {highest} reading {0}",
            "the mean of the {steps} values that directly precede the {top} {0}",
        ),
        lambda x, t: pick(rolling_mean(x, t.steps), peak(t.sign * x) - t.steps),
        "value",
        widths=(*WIDE, *NARROW),
        shortest=64,
    ),
    Measure(
        "best-run",
        "several steps",
        (
            "the start of the {steps} consecutive readings with the {highest} average {0}",
            "the first moment of the {steps}-value window whose mean is {highest}, among such windows {0}",
        ),
        lambda x, t: peak(t.sign * rolling_mean(x, t.steps)),
        "time",
        widths=WIDE,
    ),
    Measure(
        "mean-excess",
        "several steps",
        (
            "the average distance from {level} of those readings {0} that are {above} it",
            "the mean margin by which the values {0} that lie {above} {level} do so",
        ),
        lambda x, t: np.maximum(t.sign * (x - t.level), 0).sum(-1) / t.beyond(x).sum(-1),
        "amount",
    ),
):
    register_measure(_measure)
