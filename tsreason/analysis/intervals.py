"""95% intervals that hold for small samples: a jackknife over independent groups, with Student's t.

Every function takes one value for each item, NaN for an item that is left out, and each item's group as a whole number.
"""

import math
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from scipy.special import stdtr, stdtrit

from tsreason.records import Floats

Groups = NDArray[np.intp]

ALPHA = 0.05
# Groups that agree may do so by luck. An interval for a rate always allows for one group this far from the rest.
STRAY_GROUP = 0.25


@dataclass(frozen=True)
class Estimate:
    """A value with its interval, over `n` items. The bounds are NaN where the data cannot give any."""

    value: float = math.nan
    low: float = math.nan
    high: float = math.nan
    n: int = 0
    p: float = math.nan  # paired comparisons only: two-sided, against no difference


@dataclass(frozen=True)
class _Spread:
    error: float  # the standard error
    groups: float  # how many equal groups the real ones are worth

    @property
    def reach(self) -> float:
        return _critical(self.groups) * self.error

    def p(self, distance: float) -> float:
        if distance == 0 or self.error == 0:
            return float(distance == 0)
        return float(2 * stdtr(_freedom(self.groups), -abs(distance) / self.error))


def _freedom(groups: float) -> float:
    return max(groups - 1, 1.0)


@lru_cache(maxsize=1024)
def _critical(groups: float) -> float:
    return float(stdtrit(_freedom(groups), 1 - ALPHA / 2))


def _present(groups: Groups, *columns: Floats) -> tuple[Groups, list[Floats]]:
    kept = ~np.isnan(np.array(columns)).any(axis=0)
    return groups[kept], [column[kept] for column in columns]


def _jackknife(top: Floats, bottom: Floats, log: bool) -> float:
    """The standard error of `sum(top) / sum(bottom)`, or of its logarithm, from leaving out each entry in turn."""
    with np.errstate(divide="ignore", invalid="ignore"):
        whole, without = top.sum() / bottom.sum(), (top.sum() - top) / (bottom.sum() - bottom)
        moves = np.log(without / whole) if log else without - whole
        error = math.sqrt(np.square(moves).sum() * (len(top) - 1) / len(top))
    return math.inf if math.isnan(error) else error


def _spread(top: Floats, bottom: Floats, groups: Groups, log: bool = False) -> _Spread | None:
    """None for a single group. Grouping never makes an interval narrower than independent items would."""
    sizes = np.bincount(groups)
    seen = sizes > 0
    if seen.sum() < 2:
        return None
    tops, bottoms = (np.bincount(groups, part)[seen].astype(float) for part in (top, bottom))
    grouped = _jackknife(tops, bottoms, log)
    # A ratio of errors rests mostly on the groups whose errors are large, so they are what is counted.
    mass = tops + bottoms if log else sizes
    return _Spread(max(grouped, _jackknife(top, bottom, log)), float(1 / np.square(mass / mass.sum()).sum()))


def rate(values: Floats, groups: Groups) -> Estimate:
    """The mean of values from 0 to 1: Wilson's interval, at the number of independent items that they are worth."""
    groups, (values,) = _present(groups, values)
    if not (n := len(values)):
        return Estimate()
    value = float(values.mean())
    if (spread := _spread(values, np.ones(n), groups)) is None:
        return Estimate(value, 0.0, 1.0, n)
    worth = min(n, value * (1 - value) / spread.error**2) if spread.error > 0 else n
    t = _critical(spread.groups)
    centre = (value * worth + t * t / 2) / (worth + t * t)
    reach = t * math.sqrt(value * (1 - value) * worth + t * t / 4) / (worth + t * t)
    least = t * STRAY_GROUP / spread.groups
    return Estimate(
        value, max(min(centre - reach, value - least), 0.0), min(max(centre + reach, value + least), 1.0), n
    )


def rate_difference(first: Floats, second: Floats, groups: Groups) -> Estimate:
    """The mean of `first - second`, which are 0 or 1, over the items that have both."""
    groups, (differences,) = _present(groups, first - second)
    if not (n := len(differences)):
        return Estimate()
    value = float(differences.mean())
    if (spread := _spread(differences, np.ones(n), groups)) is None:
        return Estimate(value, -1.0, 1.0, n, 1.0)
    # One imagined disagreement each way keeps a short run of agreement from looking like certainty.
    smoothed = math.sqrt(np.square(differences - value).sum() + 2) / n
    spread = replace(spread, error=max(spread.error, smoothed, STRAY_GROUP / spread.groups))
    return Estimate(value, max(value - spread.reach, -1.0), min(value + spread.reach, 1.0), n, spread.p(value))


def error_ratio(top: Floats, bottom: Floats, groups: Groups) -> Estimate:
    """`sum(top) / sum(bottom)` for errors, which are skewed and never negative, so worked out on a log scale."""
    groups, (top, bottom) = _present(groups, top, bottom)
    if not (n := len(top)):
        return Estimate()
    if np.array_equal(top, bottom):
        return Estimate(1.0, 1.0, 1.0, n, 1.0)
    value = float(top.sum() / bottom.sum()) if bottom.any() else math.inf
    if (spread := _spread(top, bottom, groups, log=True)) is None or not math.isfinite(value):
        return Estimate(value, n=n)
    if value == 0 or spread.error < 1e-9:
        # Every item agrees, so allow for the share of groups unlike them that a sample this small could have missed.
        reach = abs(1 - value) * (1 - (ALPHA / 2) ** (1 / spread.groups))
        return Estimate(value, max(value - reach, 0.0), value + reach, n, min(2 ** (1 - spread.groups), 1.0))
    factor = math.exp(spread.reach) if spread.reach < 700 else math.inf
    return Estimate(value, value / factor, value * factor, n, spread.p(math.log(value)))


def mean_error(values: Floats, groups: Groups, weights: Floats | None = None) -> Estimate:
    """The mean of errors."""
    weights = np.ones(len(values)) if weights is None else weights
    groups, (values, weights) = _present(groups, values, weights)
    if not (n := len(values)):
        return Estimate()
    value = float(np.average(values, weights=weights))
    if value == 0 or not math.isfinite(value):
        return Estimate(value, value, value, n)
    # In units of twice the mean, a sample with no spread gets an interval in proportion to its level.
    half = error_ratio(values * weights, 2 * value * weights, groups)
    return Estimate(value, 2 * value * half.low, 2 * value * half.high, n)


def gain(before: Floats, after: Floats, groups: Groups) -> Estimate:
    """The share of the summed error `before` that is gone `after`. It is negative where the error grew."""
    left = error_ratio(after, before, groups)
    return Estimate(1 - left.value, 1 - left.high, 1 - left.low, left.n, left.p)


def ratio(top: Floats, bottom: Floats, groups: Groups) -> Estimate:
    """`sum(top) / sum(bottom)`, where either may be negative and the divisor is known to be far from zero."""
    groups, (top, bottom) = _present(groups, top, bottom)
    if not bottom.sum():
        return Estimate()
    value = float(top.sum() / bottom.sum())
    spread = _spread(top, bottom, groups)
    reach = math.nan if spread is None else spread.reach
    return Estimate(value, value - reach, value + reach, len(top))
