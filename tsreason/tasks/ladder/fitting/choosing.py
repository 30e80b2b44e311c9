"""Least squares that chooses its own terms: the few, of many candidates, that explain more than they cost."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple, Self

import numpy as np

from tsreason.records import Floats

ROUNDING = 0.3  # the noise that rounding adds, in units of the last digit
MOST_ROUNDS = 30
KEPT_WHOLE = 0.85  # the share of residuals that are not taken for jumps
LEAST_NEW = 1e-7  # a candidate with a smaller share outside the terms in use is one of them over again


@dataclass(frozen=True)
class Candidates:
    """Columns that a fit may add. They are given by what they do, since some are too many to write out."""

    products: Callable[[Floats], Floats]  # from (rows,) or (rows, k) to the product with every candidate
    column: Callable[[int], Floats]
    squares: Floats  # each candidate's product with itself
    _overlaps: dict[int, Floats] = field(default_factory=dict)

    @classmethod
    def of(cls, rows: Floats) -> Self:
        """From a (candidates, rows) matrix."""
        return cls(rows.__matmul__, rows.__getitem__, np.einsum("cr,cr->c", rows, rows))

    def overlap(self, candidate: int) -> Floats:
        if candidate not in self._overlaps:
            self._overlaps[candidate] = self.products(self.column(candidate))
        return self._overlaps[candidate]


class Fit(NamedTuple):
    chosen: list[int]
    sizes: Floats  # of the chosen candidates
    fixed_sizes: Floats
    residuals: Floats

    @property
    def noise(self) -> float:
        return float(self.residuals.std())


class _Search:
    """Works on what is left once the fixed terms have explained what they can."""

    def __init__(self, values: Floats, fixed: Floats, candidates: Candidates, least_noise: float) -> None:
        basis = np.linalg.qr(fixed)[0]
        left = values - basis @ (basis.T @ values)
        products = candidates.products(np.column_stack([left, basis]))
        self.candidates, self.with_values, self.with_fixed = candidates, products[:, 0], products[:, 1:]
        self.squares = candidates.squares - np.einsum("cf,cf->c", self.with_fixed, self.with_fixed)
        self.total, self.freedom = float(left @ left), len(values) - fixed.shape[1]
        self.least_error = self.freedom * least_noise**2
        self._overlaps: dict[int, Floats] = {}

    def _overlap(self, one: int) -> Floats:
        if one not in self._overlaps:
            self._overlaps[one] = self.candidates.overlap(one) - self.with_fixed @ self.with_fixed[one]
        return self._overlaps[one]

    def error(self, chosen: list[int]) -> float:
        """The sum of squares that these leave."""
        own = np.array([self._overlap(one)[chosen] for one in chosen]).reshape(len(chosen), len(chosen))
        return max(self.total - float(self.with_values[chosen] @ np.linalg.solve(own, self.with_values[chosen])), 0)

    def gains(self, chosen: list[int]) -> Floats:
        """For each candidate, twice the log-likelihood that it would add to these."""
        error, products, squares = self.error(chosen), self.with_values, self.squares
        if chosen:
            overlaps = np.array([self._overlap(one) for one in chosen])
            weights = np.linalg.inv(overlaps[:, chosen]) @ overlaps
            products = products - self.with_values[chosen] @ weights
            squares = squares - np.einsum("kc,kc->c", overlaps, weights)
        is_new = squares > LEAST_NEW * self.candidates.squares
        explained = np.where(is_new, products * np.abs(products), 0) / np.where(is_new, squares, 1)
        # Every effect on the ladder has a known direction, so a candidate only counts the way that it points.
        after = error - np.clip(explained, 0, error) + self.least_error
        return (self.freedom - len(chosen) - 1) * np.log((error + self.least_error) / after)


def _chosen(search: _Search, groups: np.ndarray, costs: Floats, start: list[int]) -> list[int]:
    """Each round adds the best candidate, and then lets every chosen one give way to a better one, or to none."""

    def with_best(chosen: list[int]) -> list[int]:
        worth = search.gains(chosen) - costs
        for one in chosen:
            worth[groups == groups[one]] = -np.inf
        return [*chosen, int(worth.argmax())] if worth.max() > 0 else chosen

    chosen = start
    for _ in range(MOST_ROUNDS):
        before, chosen = set(chosen), with_best(chosen)
        for one in chosen[:-1] if len(chosen) > len(before) else list(chosen):
            chosen = with_best([other for other in chosen if other != one])
        if set(chosen) == before:
            break
    return chosen


def _second_thoughts(search: _Search, groups: np.ndarray, costs: Floats, chosen: list[int]) -> list[int]:
    """An early choice can stand in for two true ones and shut them out, so each is barred in turn."""

    def loss(terms: list[int]) -> float:
        return search.freedom * float(np.log(search.error(terms) + search.least_error)) + float(costs[terms].sum())

    for group in groups[chosen].tolist():
        without = _chosen(search, groups, np.where(groups == group, np.inf, costs), [])
        chosen = min(chosen, _chosen(search, groups, costs, without), key=loss)
    return chosen


def choose(
    values: Floats,
    fixed: Floats,
    candidates: Candidates,
    groups: np.ndarray,
    costs: Floats,
    least_noise: float,
    has_jumps: bool = False,
    thorough: bool = False,
) -> Fit:
    """Take at most one candidate of each group, where it gains more than its cost. An infinite cost bars it.

    `least_noise` is that of rounding, below which a closer fit means nothing. If the noise `has_jumps`, the choice is
    made again with those cut down to size.
    """
    chosen: list[int] = []
    target = values
    for _ in range(1 + has_jumps):
        search = _Search(target, fixed, candidates, least_noise)
        chosen = _chosen(search, groups, costs, chosen)
        if thorough:
            chosen = _second_thoughts(search, groups, costs, chosen)
        design = np.column_stack([fixed, *map(candidates.column, chosen)])
        sizes = np.linalg.lstsq(design, target)[0]
        residuals = values - design @ sizes
        reach = np.quantile(np.abs(residuals), KEPT_WHOLE) if has_jumps else np.inf
        target = values - residuals + residuals.clip(-reach, reach) / KEPT_WHOLE
    return Fit(chosen, sizes[fixed.shape[1] :], sizes[: fixed.shape[1]], residuals)


def cost_of_one_in(count: int, doubt: float = 5.0) -> float:
    """The gain that the best of so many useless candidates seldom reaches."""
    return 2 * float(np.log(count)) + doubt
