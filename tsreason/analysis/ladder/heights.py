"""Height, the ladder's headline: the sum over levels of the mean score, averaged over kinds."""

import math
from dataclasses import dataclass, replace

import numpy as np

from tsreason.analysis.boards import Board, Entry, Positions
from tsreason.analysis.intervals import Estimate
from tsreason.analysis.ladder.strata import Mask, Strata, weighted_sum
from tsreason.records import Floats


@dataclass(frozen=True, eq=False)
class Scored:
    """An entry's scores under one condition, or its lead over another's. Arrays have a place for every item."""

    strata: Strata
    values: Floats  # NaN where the item is lost or not planned
    planned: Mask
    asked: Mask  # planned, and not above the end of a climb
    is_lead: bool = False

    def where(self, kept: Mask) -> "Scored":
        values = np.where(kept, self.values, np.nan)
        return replace(self, values=values, planned=self.planned & kept, asked=self.asked & kept)

    def among(self, items: Positions) -> "Scored":
        return self.where(np.isin(np.arange(len(self.values)), items))

    def at(self, level: int) -> "Scored":
        return self.where(self.strata.levels == level)

    def less(self, other: "Scored") -> "Scored":
        """Paired by item, on the items that both have. A cell that this one lost stays out, and so counts as 0."""
        values = self.values - other.values
        both = ~np.isnan(values) | (self.taken_out & other.planned)
        return Scored(self.strata, values, both, both & (self.asked | other.asked), is_lead=True)

    @property
    def levels(self) -> list[int]:
        """Those that its height covers. Their number is the most that it can be."""
        return np.unique(self.strata.levels[self.planned]).tolist()

    @property
    def lost(self) -> Mask:
        return self.planned & np.isnan(self.values)

    @property
    def taken_out(self) -> Mask:
        """The items of the cells that lost every set."""
        return self.planned & ~np.isin(self.strata.cells, self.strata.cells[~np.isnan(self.values)])

    def _sum(self, weights: Floats, most: float) -> Estimate:
        found = weighted_sum(self.strata, self.values, weights, self.asked, (-most if self.is_lead else 0.0, most))
        return found if self.is_lead else replace(found, p=math.nan)

    def mean(self) -> Estimate:
        """Over items, where `height` is over cells."""
        scored = max(int((~np.isnan(self.values)).sum()), 1)
        return self._sum(np.full(len(self.values), 1 / scored), 1.0)

    def _weights(self, counted: Mask) -> Floats:
        """A level weighs 1, which its planned cells share equally, as a cell's `counted` items share their cell's."""
        levels, cells = self.strata.levels, self.strata.cells
        _, firsts = np.unique(cells[self.planned], return_index=True)
        kinds_at, items_in = np.bincount(levels[self.planned][firsts]), np.bincount(cells[counted])
        weights = np.zeros(len(cells))
        weights[counted] = 1 / (kinds_at[levels[counted]] * items_in[cells[counted]])
        return weights

    def height(self) -> Estimate:
        """A cell that was taken out counts as 0. It might have been perfect, so the interval reaches that far."""
        most = float(len(self.levels))
        found = self._sum(self._weights(~np.isnan(self.values)), most)
        if not found.n or not (taken_out := self.taken_out).any():
            return found
        return replace(found, high=min(found.high + float(self._weights(taken_out).sum()), most))


def scored(board: Board, entry: Entry, condition: str = "series") -> Scored:
    planned, asked = np.zeros((2, len(board.data.items)), dtype=bool)
    for position, answer in entry.answers.get(condition, {}).items():
        planned[position], asked[position] = True, answer.status != "unreached"
    return Scored(board.strata, entry.values(condition, "score"), planned, asked).among(board.ladder)
