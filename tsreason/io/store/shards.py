"""A dataset as shards that are read one at a time, and only as far as they are wanted."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import Any, Protocol

from tsreason.records import Dataset, Item, Series

SetFacts = tuple[str, str, str, str, int | None, int]  # a set's id, task, group, kind, level and number of items


@dataclass(frozen=True)
class Wanted:
    """Which items to read. None stands for all."""

    tasks: Collection[str] | None = None
    splits: Collection[str] | None = None
    sets: Collection[str] | None = None
    kinds: Collection[str] | None = None  # in lower case
    levels: Collection[int] | None = None
    ids: Collection[str] | None = None


class Shard(Protocol):
    """Some whole sets, and the series that they are about."""

    def __len__(self) -> int:
        """The number of its items."""

    def kinds_and_levels(self) -> set[tuple[str, int | None]]: ...

    def sets(self, wanted: Wanted) -> Iterable[SetFacts]: ...

    def items(self, wanted: Wanted) -> list[Item[Any]]: ...

    def series(self, ids: Collection[str] | None = None, splits: Collection[str] | None = None) -> list[Series]: ...


@dataclass(frozen=True)
class Sharded:
    name: str
    fingerprint: str
    notes: tuple[str, ...]
    shards: Sequence[Shard]
    origin: str = ""  # as a `Dataset` has it

    def has_more_than(self, items: int) -> bool:
        return any(total > items for total in accumulate(map(len, self.shards)))


def set_facts(items: Sequence[Item[Any]]) -> list[SetFacts]:
    first = {item.set_id: item for item in reversed(items)}
    sizes = Counter(item.set_id for item in items)
    sized = ((first[id], size) for id, size in sizes.items())
    return [(one.set_id, one.task, one.traits.group, one.kind, one.traits.level, size) for one, size in sized]


def _among(value: object, allowed: Collection[object] | None) -> bool:
    return allowed is None or value in allowed


def _is_wanted(item: Item[Any], wanted: Wanted) -> bool:
    return (
        _among(item.task, wanted.tasks)
        and _among(item.traits.split, wanted.splits)
        and _among(item.set_id, wanted.sets)
        and _among(item.kind.lower(), wanted.kinds)
        and _among(item.traits.level, wanted.levels)
        and _among(item.id, wanted.ids)
    )


@dataclass(frozen=True)
class _InMemory:
    data: Dataset

    def __len__(self) -> int:
        return len(self.data.items)

    def kinds_and_levels(self) -> set[tuple[str, int | None]]:
        return {(item.kind, item.traits.level) for item in self.data.items}

    def sets(self, wanted: Wanted) -> Iterable[SetFacts]:
        return set_facts(self.items(wanted))

    def items(self, wanted: Wanted) -> list[Item[Any]]:
        return [item for item in self.data.items if _is_wanted(item, wanted)]

    def series(self, ids: Collection[str] | None = None, splits: Collection[str] | None = None) -> list[Series]:
        return [
            one for one in self.data.series.values() if _among(one.id, ids) and _among(one.provenance.split, splits)
        ]


def as_one_shard(data: Dataset) -> Sharded:
    return Sharded(data.name, data.fingerprint, data.notes, [_InMemory(data)], data.origin)
