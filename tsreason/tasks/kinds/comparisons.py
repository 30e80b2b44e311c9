"""Kinds that compare several stretches of one series."""

import numpy as np

from tsreason.records import Floats
from tsreason.tasks.measures import register_bundled
from tsreason.tasks.stretches import difference, has_true_zero, lead, winner

BLOCKS = (0.1, 0.07, 0.05, 0.06, 0.04, 0.03, 0.07, 0.05, 0.02, 0.01, 0.002)


def _pattern(means: Floats) -> Floats:
    falls = np.diff(means) < 0
    return 2.0 * falls[..., 0] + falls[..., 1]


register_bundled(
    "net-change", "trend", lambda x, t: x[..., 0], "change", widths=(0, 0), stretches=2, combine=difference
)
register_bundled(
    "direction-pattern",
    "trend",
    lambda x, t: x.mean(-1),
    ("Up, then up again", "Up, then down", "Down, then up", "Down, then down again"),
    widths=BLOCKS,
    stretches=3,
    combine=_pattern,
    margin=lambda means: np.abs(np.diff(means)).min(-1),
    shortest=64,
    search="strict",
)
register_bundled(
    "level-change",
    "effect size",
    lambda x, t: x.mean(-1),
    "change",
    search="strictest",
    widths=BLOCKS,
    stretches=2,
    combine=difference,
)
register_bundled(
    "peak-growth",
    "effect size",
    lambda x, t: x.max(-1),
    "percent-change",
    widths=BLOCKS,
    stretches=2,
    combine=lambda peaks: np.where(peaks[..., 0] > peaks[..., 1] / 10, 100 * difference(peaks) / peaks[..., 0], np.nan),
    applies=has_true_zero,
    search="strict",
)
register_bundled(
    "extreme-stretch",
    "comparing stretches",
    lambda x, t: t.sign * x.mean(-1),
    "stretch",
    widths=BLOCKS,
    stretches=4,
    combine=winner,
    margin=lead,
    shortest=64,
)
register_bundled(
    "widest-stretch",
    "comparing stretches",
    lambda x, t: np.ptp(x, axis=-1),
    "stretch",
    widths=BLOCKS,
    stretches=4,
    combine=winner,
    margin=lead,
    shortest=64,
)
register_bundled(
    "steepest-stretch",
    "comparing stretches",
    lambda x, t: t.sign * (x[..., -1] - x[..., 0]),
    "stretch",
    widths=BLOCKS,
    stretches=4,
    combine=lambda moves: np.where(moves.max(-1) > 0, winner(moves), np.nan),
    margin=lead,
)
