"""Multiple-choice items laid out as arrays, with a row for every option, and which items belong together."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from tsreason.analysis.boards import Positions, codes
from tsreason.analysis.intervals import Groups
from tsreason.io.importers.fields import content_id
from tsreason.records import Dataset, Floats, Item

LEAST_CLUSTERS = 8  # of equal size. With fewer, folds would be too unlike each other to teach anything.


def worth(clusters: Groups) -> float:
    """How many equal clusters the real ones are worth."""
    return float(len(clusters) ** 2 / np.square(np.bincount(clusters)).sum())


def _joined(links: Sequence[Iterable[Hashable]]) -> Groups:
    """A number for each item, which is the same for any two that a chain of shared links connects."""
    pairs = [(position, link) for position, own in enumerate(links) for link in own]
    items, shared = np.array([position for position, _ in pairs]), len(links) + codes(link for _, link in pairs)
    graph = sparse.coo_array((np.ones(len(pairs)), (items, shared)), shape=(shared.max() + 1,) * 2)
    return codes(connected_components(graph, directed=False)[1][: len(links)].tolist())


@dataclass(frozen=True, eq=False)
class Sheet:
    data: Dataset
    items: Sequence[Item]

    @cached_property
    def counts(self) -> Positions:
        return np.array([len(item.target.options) for item in self.items])

    @cached_property
    def starts(self) -> Positions:
        """The row of each item's first option."""
        return np.cumsum(self.counts) - self.counts

    @cached_property
    def owner(self) -> Positions:
        """The item of each row."""
        return np.repeat(np.arange(len(self.items)), self.counts)

    @cached_property
    def position(self) -> Positions:
        return np.arange(len(self.owner)) - self.starts[self.owner]

    @cached_property
    def right(self) -> Positions:
        """The row of each item's answer."""
        return self.starts + np.array([item.target.answer for item in self.items])

    @cached_property
    def options(self) -> list[str]:
        """As a prompt shows them."""
        return [" ".join(option.split()) for item in self.items for option in item.target.options]

    @cached_property
    def wording(self) -> Groups:
        """A number for each row's text."""
        return codes(self.options)

    @cached_property
    def blank(self) -> NDArray[np.bool_]:
        return np.array([not option for option in self.options])

    @cached_property
    def repeated(self) -> NDArray[np.bool_]:
        _, same, times = np.unique(self.owner * len(self.owner) + self.wording, return_inverse=True, return_counts=True)
        return (times[same] > 1) & ~self.blank

    @cached_property
    def sets(self) -> Groups:
        return codes(item.set_id for item in self.items)

    @cached_property
    def contents(self) -> dict[str, str]:
        """By series id: a name for its values alone, whatever texts go with them."""
        return {id: content_id(series.readings + 0.0) for id, series in self.data.series.items()}

    @cached_property
    def _related(self) -> tuple[Groups, str]:
        def by_set(item: Item) -> list[Hashable]:
            return [("set", item.set_id)]

        def by_series(item: Item) -> list[Hashable]:
            return by_set(item) + [self.contents[id] for id in item.series_ids]

        def by_group(item: Item) -> list[Hashable]:
            return by_series(item) + [
                (n, v) for n, v in (("group", item.traits.group), ("family", item.traits.family)) if v
            ]

        ways: dict[str, Callable[[Item], list[Hashable]]] = {"group": by_group, "series": by_series, "set": by_set}
        for name, links in ways.items():
            if worth(clusters := _joined(list(map(links, self.items)))) >= LEAST_CLUSTERS:
                return clusters, name
        return clusters, "set"

    @property
    def clusters(self) -> Groups:
        """Related items, which share a fold and count as one in an interval."""
        return self._related[0]

    @property
    def related_by(self) -> str:
        """The widest bond that leaves enough clusters: "group", "series" or "set"."""
        return self._related[1]

    def total(self, rows: Floats) -> Floats:
        """The sum over each item's options."""
        return np.add.reduceat(rows, self.starts, axis=0)

    def largest(self, rows: Floats) -> Floats:
        return np.maximum.reduceat(rows, self.starts, axis=0)
