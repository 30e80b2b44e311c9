"""Choosing part of a dataset, with every set kept whole, and reading no more of it than that."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import count, zip_longest
from typing import NamedTuple
from zlib import crc32

from tsreason.errors import InputError, require_known
from tsreason.io.store.columns import fingerprint
from tsreason.io.store.shards import Shard, Sharded, Wanted
from tsreason.progress import progress
from tsreason.records import SPLITS, TASKS, Dataset


class _Set(NamedTuple):
    """Sets sort by a hash of their id, which shuffles them the same way every time."""

    hash: int
    position: int
    id: str
    size: int
    shard: int


def _leading_sets(shards: Sequence[Shard], wanted: Wanted, most: int) -> list[list[list[_Set]]]:
    """For each task and each of its groups, the first `most` sets. The others are forgotten as they come."""
    found: dict[str, dict[str, list[_Set]]] = defaultdict(lambda: defaultdict(list))
    last_kept: dict[tuple[str, str], int] = {}
    positions = count()
    for number, shard in enumerate(shards):
        for id, task, group, size in shard.sets(wanted):
            hash = crc32(id.encode())
            if hash < last_kept.get((task, group), 2**32):
                own = found[task][group]
                own.append(_Set(hash, next(positions), id, size, number))
                if len(own) == 2 * most:
                    own[:] = sorted(own)[:most]
                    last_kept[task, group] = own[-1].hash
    return [[sorted(own) for own in groups.values()] for groups in found.values()]


def _groups_in_turn(groups: Sequence[Sequence[_Set]]) -> list[_Set]:
    """One task's sets, so that any start covers as many groups as it can."""
    return [one for _, one in sorted((turn, one) for own in groups for turn, one in enumerate(own))]


def _first_sets(shards: Sequence[Shard], wanted: Wanted, limit: int) -> list[_Set]:
    """Tasks take turns until the next set would pass the limit. There is always one set."""
    kept: list[_Set] = []
    total = 0
    for turn in zip_longest(*map(_groups_in_turn, _leading_sets(shards, wanted, limit + 1))):
        for one in filter(None, turn):
            total += one.size
            if kept and total > limit:
                return kept
            kept.append(one)
    return kept


@dataclass(frozen=True)
class Selected:
    """The items of some tasks and splits, up to a limit."""

    source: Sharded
    wanted: Wanted
    limit: int | None = None

    @cached_property
    def _needed(self) -> list[tuple[Shard, Wanted]]:
        if self.limit is None:
            return [(shard, self.wanted) for shard in self.source.shards]
        sets = defaultdict(set)
        for one in _first_sets(self.source.shards, self.wanted, self.limit):
            sets[one.shard].add(one.id)
        return [(self.source.shards[number], replace(self.wanted, sets=sets[number])) for number in sorted(sets)]

    def parts(self, activity: str = "") -> Iterator[Dataset]:
        """Some whole sets at a time, with their series. A part has no fingerprint. `activity` names a progress bar."""
        with progress(activity, len(self._needed)) if activity else nullcontext(lambda _: None) as advance:
            for shard, wanted in self._needed:
                if items := shard.items(wanted):
                    series = {one.id: one for one in shard.series({id for item in items for id in item.series_ids})}
                    yield Dataset(self.source.name, "", series, tuple(items), self.source.notes)
                advance(1)

    def require_items(self) -> None:
        if next(self.parts(), None) is None:
            for split in self.wanted.splits or ():
                require_known("split", split, SPLITS)
            tasks, splits = self.wanted.tasks, self.wanted.splits
            of_tasks = f" for {', '.join(tasks)}" if tasks and tasks != TASKS else ""
            in_splits = f" in the {', '.join(splits)} split" if splits else ""
            raise InputError(f"{self.source.name} has no items{of_tasks}{in_splits}.")

    def whole(self) -> Dataset:
        if not (parts := list(self.parts("Reading items"))):
            self.require_items()
        series = {id: one for part in parts for id, one in part.series.items()}
        items = tuple(item for part in parts for item in part.items)
        found = self.source.fingerprint
        if self.source.has_more_than(len(items)):
            # The whole's fingerprint goes in where it covers what the records do not.
            found = fingerprint(series.values(), items, found if any(one.covariates for one in series.values()) else "")
        return replace(parts[0], fingerprint=found, series=series, items=items)


def select(
    source: Sharded, tasks: Sequence[str] | None = None, split: str | None = None, limit: int | None = None
) -> Selected:
    for task in tasks or ():
        require_known("task", task, TASKS)
    return Selected(source, Wanted(tasks or TASKS, None if split is None else [split]), limit)
