"""95% intervals that hold for small samples: a jackknife over independent groups, with Student's t.

Every function takes one value for each item, NaN for an item that is left out, and each item's group as a whole number.
Groups may have a second column, for a grouping that cuts across the first.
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
# Groups that agree may do so by luck. A rate or a share always allows for one group this far from the rest.
STRAY_GROUP = 0.25
WIDEST = 10  # an interval that reaches beyond this factor each way, and settles nothing, is not given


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


def _spread_over(top: Floats, bottom: Floats, groups: Groups, errors: Floats | None) -> _Spread | None:
    seen = np.bincount(groups) > 0
    if seen.sum() < 2:
        return None
    tops, bottoms = (np.bincount(groups, part)[seen].astype(float) for part in (top, bottom))
    mass = np.bincount(groups, errors)
    return _Spread(_jackknife(tops, bottoms, errors is not None), float(1 / np.square(mass / mass.sum()).sum()))


def _spread(top: Floats, bottom: Floats, groups: Groups, errors: Floats | None = None) -> _Spread | None:
    """None for a single group. Grouping never makes an interval narrower than independent items would.

    Given each item's `errors`, the scale is logarithmic, and groups count by their error: a few can hold most of it.
    """
    main, *others = (_spread_over(top, bottom, column, errors) for column in groups.reshape(len(top), -1).T)
    if main is None:
        return None
    independent = _jackknife(top, bottom, errors is not None)
    main = replace(main, error=max(main.error, independent))
    across = next(filter(None, others), None)
    if across is None or across.error <= independent or not math.isfinite(main.error + across.error):
        return main
    # Add the variance that only the second grouping shows. Satterthwaite's rule gives the sum's degrees of freedom.
    own, added = main.error**2, across.error**2 - independent**2
    freedom = (own + added) ** 2 / (own**2 / _freedom(main.groups) + added**2 / _freedom(across.groups))
    return _Spread(math.sqrt(own + added), min(freedom + 1, main.groups))


def wilson(value: float, worth: float, critical: float) -> tuple[float, float]:
    """The bounds of a mean of values from 0 to 1 that is worth so many independent items."""
    square = critical * critical
    centre = (value * worth + square / 2) / (worth + square)
    reach = critical * math.sqrt(value * (1 - value) * worth + square / 4) / (worth + square)
    return centre - reach, centre + reach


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
    low, high = wilson(value, worth, t)
    least = t * STRAY_GROUP / spread.groups
    return Estimate(value, max(min(low, value - least), 0.0), min(max(high, value + least), 1.0), n)


def rate_difference(first: Floats, second: Floats, groups: Groups) -> Estimate:
    """The mean of `first - second`, which are from 0 to 1, over the items that have both."""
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


def _on_log_scale(value: float, spread: _Spread | None, n: int, usual: float) -> Estimate:
    """An interval for a ratio of errors, which are skewed and never negative. Its test is against `usual`."""
    if spread is None or not math.isfinite(value):
        return Estimate(value, n=n)
    if value == 0 or spread.error < 1e-9:
        # Every item agrees, so allow for the share of groups at `usual` that a sample this small could have missed.
        reach = abs(usual - value) * (1 - (ALPHA / 2) ** (1 / spread.groups))
        return Estimate(value, max(value - reach, 0.0), value + reach, n, min(2 ** (1 - spread.groups), 1.0))
    factor = math.exp(spread.reach) if spread.reach < 700 else math.inf
    p = spread.p(math.log(value / usual)) if usual else math.nan
    if factor > WIDEST and not p < ALPHA:
        return Estimate(value, n=n, p=p)
    return Estimate(value, value / factor, value * factor, n, p)


def mean_error(values: Floats, groups: Groups, weights: Floats | None = None) -> Estimate:
    """The mean of errors."""
    groups, (values, weights) = _present(groups, values, np.ones(len(values)) if weights is None else weights)
    if not (n := len(values)):
        return Estimate()
    value, weighted = float(np.average(values, weights=weights)), values * weights
    if value == 0:
        return Estimate(value, value, value, n)
    if not math.isfinite(value):
        return Estimate(value, n=n)
    return replace(_on_log_scale(value, _spread(weighted, weights, groups, weighted), n, usual=0), p=math.nan)


def gain(before: Floats, after: Floats, groups: Groups) -> Estimate:
    """The share of the summed error `before` that is gone `after`. It is negative where the error grew."""
    groups, (before, after) = _present(groups, before, after)
    if not (n := len(before)):
        return Estimate()
    if np.array_equal(before, after):
        return Estimate(0.0, 0.0, 0.0, n, 1.0)
    value = float(after.sum() / before.sum()) if before.any() else math.inf
    left = _on_log_scale(value, _spread(after, before, groups, before + after), n, usual=1)
    return Estimate(1 - value, 1 - left.high, 1 - left.low, n, left.p)


def ratio(top: Floats, bottom: Floats, groups: Groups) -> Estimate:
    """`sum(top) / sum(bottom)`, where either may be negative and the divisor is known to be far from zero."""
    groups, (top, bottom) = _present(groups, top, bottom)
    if not bottom.sum():
        return Estimate()
    value = float(top.sum() / bottom.sum())
    spread = _spread(top, bottom, groups)
    if not top.any():
        return Estimate(0.0, 0.0, 0.0, len(top))
    reach = math.nan if spread is None else max(spread.reach, _critical(spread.groups) * STRAY_GROUP / spread.groups)
    return Estimate(value, value - reach, value + reach, len(top))
