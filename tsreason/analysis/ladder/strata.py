"""95% intervals on the ladder, where kinds and levels are fixed and only the sets within a cell are drawn at random.

Every array has one place for each item. A value is NaN where its item is left out.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtri, stdtr, stdtrit

from tsreason.analysis.intervals import ALPHA, Estimate, Groups, wilson
from tsreason.records import Floats

Mask = NDArray[np.bool_]

WIDEST_VARIANCE = 0.25  # of a score from 0 to 1


@dataclass(frozen=True, eq=False)
class Strata:
    """Each item's level, cell (one kind at one level) and set, as whole numbers."""

    levels: Groups
    cells: Groups
    sets: Groups


class _Sets(NamedTuple):
    """One place for each set."""

    levels: Groups
    cells: Groups
    weights: Floats
    means: Floats


def _sets(strata: Strata, values: Floats, weights: Floats, among: Mask) -> _Sets:
    _, firsts, places = np.unique(strata.sets[among], return_index=True, return_inverse=True)
    summed = np.bincount(places, weights[among]).astype(float)
    means = np.bincount(places, (weights * values)[among]) / summed
    return _Sets(strata.levels[among][firsts], strata.cells[among][firsts], summed, means)


def _seen_variances(sets: _Sets) -> Iterator[tuple[float, float]]:
    _, cells, sizes = np.unique(sets.cells, return_inverse=True, return_counts=True)
    cell_means = np.bincount(cells, sets.weights * sets.means) / np.bincount(cells, sets.weights)
    squares = np.bincount(cells, np.square(sets.weights * (sets.means - cell_means[cells])))
    for square, size in zip(squares.tolist(), sizes.tolist(), strict=True):
        if size > 1:
            yield square * size / (size - 1), size - 1

    # A cell of one set shows no spread. It borrows its level's, which is wider, as it holds the kinds' differences too.
    alone = sizes[cells] == 1
    for level in np.unique(sets.levels[alone]):
        peers = sets.means[sets.levels == level]
        weight = float(np.square(sets.weights[alone & (sets.levels == level)]).sum())
        yield (weight * peers.var(ddof=1), len(peers) - 1) if len(peers) > 1 else (weight * WIDEST_VARIANCE, math.inf)


def _variances(sets: _Sets) -> list[tuple[float, float]]:
    """The parts of a weighted sum's variance, each with its degrees of freedom.

    Sets that agree may do so by luck. So one imagined set is added, and the standard error is at least what one set
    would move the sum by if it went wholly the other way.
    """
    seen, one_set = list(_seen_variances(sets)), float(sets.weights.max()) ** 2
    imagined = max(WIDEST_VARIANCE * one_set, one_set - sum(part for part, _ in seen))
    return [*seen, (imagined, math.inf)]


def weighted_sum(strata: Strata, values: Floats, weights: Floats, asked: Mask, limits: tuple[float, float]) -> Estimate:
    """The sum of `weights * values`, which cannot lie outside `limits`, and its test against zero.

    An item that was not `asked` counts with its value, and adds no uncertainty.
    """
    present = ~np.isnan(values)
    if not (n := int(present.sum())):
        return Estimate()
    # Weights such as 1/9 do not add up exactly, and a perfect height must be 10.
    value = round(float((weights * values)[present].sum()), 12) + 0.0
    if not (present & asked).any():
        return Estimate(value, n=n)
    sets = _sets(strata, values, weights, present & asked)
    parts, freedoms = np.array(_variances(sets)).T
    variance = float(parts.sum())
    # Satterthwaite's rule, in the form that allows for parts which are themselves estimated from very few sets.
    doubt = float((np.square(parts) / (freedoms + 2)).sum())
    freedom = max(min(variance**2 / doubt - 2 if doubt else math.inf, len(sets.means) - 1), 1)
    error = math.sqrt(variance)
    reach = float(stdtrit(freedom, 1 - ALPHA / 2)) * error
    p = float(2 * stdtr(freedom, -abs(value) / error))
    return Estimate(value, max(value - reach, limits[0]), min(value + reach, limits[1]), n, p)


def _dispersion(cells: list[Floats]) -> float:
    """How much the sets of a cell vary, as a share of what they would if each were all right or all wrong."""
    seen = most = 1.0  # with nothing else to go by, they vary that much
    for means in (means for means in cells if len(means) > 1):
        mean, variance = float(means.mean()), float(means.var(ddof=1))
        seen += len(means) * variance
        most += len(means) * mean * (1 - mean) + variance
    return min(seen / most, 1.0)


def cell_means(strata: Strata, values: Floats) -> dict[int, Estimate]:
    """Each cell's mean score, with Wilson's interval. One cell has too few sets, so all pool their spread."""
    present = ~np.isnan(values)
    sets = _sets(strata, values, np.ones(len(values)), present)
    by_cell = {cell: sets.means[sets.cells == cell] for cell in np.unique(sets.cells).tolist()}
    dispersion, critical = _dispersion(list(by_cell.values())), float(ndtri(1 - ALPHA / 2))
    found = {}
    for cell, means in by_cell.items():
        scores = values[present & (strata.cells == cell)]
        mean = float(scores.mean())
        low, high = wilson(mean, min(len(means) / dispersion, len(scores)), critical)
        found[cell] = Estimate(mean, min(max(low, 0.0), mean), max(min(high, 1.0), mean), len(scores))
    return found
