"""Statistics along the last axis that several question kinds share. NaN stands for "no clear answer"."""

import numpy as np
from numpy.typing import NDArray

from tsreason.records import Floats
from tsreason.synth.families import Family

TIE = 1e-9  # readings are rounded to far fewer places, so anything nearer is floating-point error


def peak(values: Floats) -> Floats:
    """The position of the largest value, if it is the only one so large."""
    ties = (values >= values.max(-1, keepdims=True) - TIE).sum(-1)
    return np.where(ties == 1, values.argmax(-1), np.nan)


def first(flags: NDArray[np.bool_]) -> Floats:
    return np.where(flags.any(-1), flags.argmax(-1), np.nan)


def last(flags: NDArray[np.bool_]) -> Floats:
    return flags.shape[-1] - 1 - first(flags[..., ::-1])


def longest(flags: NDArray[np.bool_]) -> Floats:
    """The length of the longest run of true flags."""
    total = flags.cumsum(-1)
    return (total - np.maximum.accumulate(np.where(flags, 0, total), axis=-1)).max(-1)


def pick(values: Floats, positions: Floats) -> Floats:
    """The value at each position, where that lies within the stretch."""
    inside = (positions >= 0) & (positions < values.shape[-1])
    index = np.where(inside, positions, 0).astype(np.int64)
    return np.where(inside, np.take_along_axis(values, index[..., None], -1)[..., 0], np.nan)


def since(values: Floats, positions: Floats) -> Floats:
    """How many steps each value lies after a position."""
    return np.arange(values.shape[-1]) - positions[..., None]


def rolling_mean(values: Floats, width: int) -> Floats:
    total = np.concatenate([np.zeros_like(values[..., :1]), (values - values[..., :1]).cumsum(-1)], axis=-1)
    return (total[..., width:] - total[..., :-width]) / width + values[..., :1]


def slope(values: Floats) -> Floats:
    """Of the least-squares line, per step."""
    line = np.arange(values.shape[-1]) - (values.shape[-1] - 1) / 2
    return (values * line).sum(-1) / (line @ line)


def difference(pair: Floats) -> Floats:
    return pair[..., 1] - pair[..., 0]


def winner(figures: Floats) -> Floats:
    return figures.argmax(-1)


def lead(figures: Floats) -> Floats:
    """How far the largest figure is ahead of the next."""
    return difference(np.sort(figures, axis=-1)[..., -2:])


def has_true_zero(family: Family) -> bool:
    return family.plan is not None and family.plan.key.scenario.spread is None
