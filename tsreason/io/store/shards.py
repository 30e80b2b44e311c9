"""A dataset as shards that are read one at a time, and only as far as they are wanted."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import Any, Protocol

from tsreason.records import Dataset, Item, Series

SetFacts = tuple[str, str, str, int]  # a set's id, task, group and number of items


@dataclass(frozen=True)
class Wanted:
    """Which items to read. None stands for all."""

    tasks: Collection[str] | None = None
    splits: Collection[str] | None = None
    sets: Collection[str] | None = None


class Shard(Protocol):
    """Some whole sets, and the series that they are about."""

    def __len__(self) -> int:
        """The number of its items."""

    def sets(self, wanted: Wanted) -> Iterable[SetFacts]: ...

    def items(self, wanted: Wanted) -> list[Item[Any]]: ...

    def series(self, ids: Collection[str] | None = None, splits: Collection[str] | None = None) -> list[Series]: ...


@dataclass(frozen=True)
class Sharded:
    name: str
    fingerprint: str
    notes: tuple[str, ...]
    shards: Sequence[Shard]

    def has_more_than(self, items: int) -> bool:
        return any(total > items for total in accumulate(map(len, self.shards)))


def _among(value: str, allowed: Collection[str] | None) -> bool:
    return allowed is None or value in allowed


@dataclass(frozen=True)
class _InMemory:
    data: Dataset

    def __len__(self) -> int:
        return len(self.data.items)

    def sets(self, wanted: Wanted) -> Iterable[SetFacts]:
        items = self.items(wanted)
        first = {item.set_id: item for item in reversed(items)}
        sizes = Counter(item.set_id for item in items)
        return [(id, first[id].task, first[id].traits.group, size) for id, size in sizes.items()]

    def items(self, wanted: Wanted) -> list[Item[Any]]:
        of_tasks = (item for item in self.data.items if _among(item.task, wanted.tasks))
        return [one for one in of_tasks if _among(one.traits.split, wanted.splits) and _among(one.set_id, wanted.sets)]

    def series(self, ids: Collection[str] | None = None, splits: Collection[str] | None = None) -> list[Series]:
        return [
            one for one in self.data.series.values() if _among(one.id, ids) and _among(one.provenance.split, splits)
        ]


def as_one_shard(data: Dataset) -> Sharded:
    return Sharded(data.name, data.fingerprint, data.notes, [_InMemory(data)])
