"""Kinds that compare several stretches of one series."""

import numpy as np

from tsreason.records import Floats
from tsreason.tasks.measures import Measure, register_measure
from tsreason.tasks.stretches import difference, has_true_zero, lead, winner

BLOCKS = (0.1, 0.07, 0.05, 0.06, 0.04, 0.03, 0.07, 0.05, 0.02, 0.01, 0.002)


def _pattern(means: Floats) -> Floats:
    falls = np.diff(means) < 0
    return 2.0 * falls[..., 0] + falls[..., 1]


for _measure in (
    Measure(
        "net-change",
        "trend",
        ("the change from the reading {0} to the reading {1}", "the value {1} minus the value {0}"),
        lambda x, t: x[..., 0],
        "change",
        widths=(0, 0),
        stretches=2,
        combine=difference,
    ),
    Measure(
        "direction-pattern",
        "trend",
        (
            "the way that the average moves across three stretches: {0}; {1}; and {2}",
            "the path of the mean, taken first {0}, next {1}, and last {2}",
        ),
        lambda x, t: x.mean(-1),
        ("Up, then up again", "Up, then down", "Down, then up", "Down, then down again"),
        widths=BLOCKS,
        stretches=3,
        combine=_pattern,
        margin=lambda means: np.abs(np.diff(means)).min(-1),
        shortest=64,
    ),
    Measure(
        "level-change",
        "effect size",
        ("the change from the average reading {0} to the average reading {1}", "the mean {1} minus the mean {0}"),
        lambda x, t: x.mean(-1),
        "change",
        widths=BLOCKS,
        stretches=2,
        combine=difference,
    ),
    Measure(
        "peak-growth",
        "effect size",
        (
            "the percentage change from the largest reading {0} to the largest reading {1}",
            "the relative change in the maximum, going from the values {0} to those {1}",
        ),
        lambda x, t: x.max(-1),
        "percent-change",
        widths=BLOCKS,
        stretches=2,
        combine=lambda peaks: np.where(
            peaks[..., 0] > peaks[..., 1] / 10, 100 * difference(peaks) / peaks[..., 0], np.nan
        ),
        applies=has_true_zero,
    ),
    Measure(
        "extreme-stretch",
        "comparing stretches",
        ("the stretch with the {highest} average", "the period whose mean is {highest}"),
        lambda x, t: t.sign * x.mean(-1),
        "stretch",
        widths=BLOCKS,
        stretches=4,
        combine=winner,
        margin=lead,
        shortest=64,
    ),
    Measure(
        "widest-stretch",
        "comparing stretches",
        ("the stretch with the largest gap between its top and bottom readings", "the period with the widest range"),
        lambda x, t: np.ptp(x, axis=-1),
        "stretch",
        widths=BLOCKS,
        stretches=4,
        combine=winner,
        margin=lead,
        shortest=64,
    ),
    Measure(
        "steepest-stretch",
        "comparing stretches",
        (
            "the stretch with the largest {rise} from its first reading to its last",
            "the period over which the net {rise}, end to end, is greatest",
        ),
        lambda x, t: t.sign * (x[..., -1] - x[..., 0]),
        "stretch",
        widths=BLOCKS,
        stretches=4,
        combine=lambda moves: np.where(moves.max(-1) > 0, winner(moves), np.nan),
        margin=lead,
    ),
):
    register_measure(_measure)
