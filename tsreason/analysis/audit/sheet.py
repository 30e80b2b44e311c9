"""Multiple-choice items laid out as arrays, with a row for every option, and which items belong together."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from tsreason.analysis.boards import Positions, codes
from tsreason.analysis.intervals import Groups
from tsreason.io.importers.fields import content_id
from tsreason.records import Dataset, Item

LEAST_CLUSTERS = 8  # of equal size. With fewer, folds would be too unlike each other to teach anything.


def worth(clusters: Groups) -> float:
    """How many equal clusters the real ones are worth."""
    return float(len(clusters) ** 2 / np.square(np.bincount(clusters)).sum())


def _joined(links: Iterable[Iterable[Hashable]]) -> Groups:
    """A number for each item, which is the same for any two that a chain of shared links connects."""
    first: dict[Hashable, int] = {}  # every item with a link is tied to the first that had it
    ties = ((at, first.setdefault(link, at)) for at, own in enumerate(links) for link in own)
    items, earlier = np.fromiter(ties, np.dtype((np.int32, 2))).T
    graph = sparse.coo_array((np.ones(len(items), bool), (items, earlier)), shape=(items[-1] + 1,) * 2)
    return codes(connected_components(graph, directed=False)[1].tolist())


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

    def _shown(self) -> Iterator[list[str]]:
        """Each item's options, as a prompt shows them."""
        return ([" ".join(option.split()) for option in item.target.options] for item in self.items)

    @cached_property
    def options(self) -> list[str]:
        return [option for own in self._shown() for option in own]

    @cached_property
    def wording(self) -> Groups:
        """A number for each row's text."""
        return codes(self.options)

    @cached_property
    def blank(self) -> NDArray[np.bool_]:
        return np.fromiter((not option for own in self._shown() for option in own), bool)

    @cached_property
    def repeated(self) -> NDArray[np.bool_]:
        return np.fromiter((own.count(option) > 1 for own in self._shown() for option in own), bool) & ~self.blank

    @cached_property
    def sets(self) -> Groups:
        return codes(item.set_id for item in self.items)

    @cached_property
    def contents(self) -> dict[str, str]:
        """By series id: a name for its values alone, whatever texts go with them."""
        return {id: content_id(series.readings + 0.0) for id, series in self.data.series.items()}

    def _links(self, item: Item, bond: str) -> Iterator[Hashable]:
        """What ties an item to others. Each bond takes in the narrower ones."""
        yield "set", item.set_id
        if bond != "set":
            yield from (self.contents[id] for id in item.series_ids)
        if bond == "group":
            bonds = {"group": item.traits.group, "family": item.traits.family}
            yield from ((name, value) for name, value in bonds.items() if value)

    @cached_property
    def _related(self) -> tuple[Groups, str]:
        for bond in ("group", "series", "set"):
            if worth(clusters := _joined(self._links(item, bond) for item in self.items)) >= LEAST_CLUSTERS:
                break
        return clusters, bond

    @property
    def clusters(self) -> Groups:
        """Related items, which share a fold and count as one in an interval."""
        return self._related[0]

    @property
    def related_by(self) -> str:
        """The widest bond that leaves enough clusters: "group", "series" or "set"."""
        return self._related[1]
