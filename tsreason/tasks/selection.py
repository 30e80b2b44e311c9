"""Choosing part of a dataset, with every set kept whole, and reading no more of it than that."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import count, zip_longest
from typing import NamedTuple, TypeVar
from zlib import crc32

from tsreason.errors import InputError, require_known, tell
from tsreason.io.store.columns import fingerprint, make_dataset
from tsreason.io.store.shards import Shard, Sharded, Wanted
from tsreason.progress import progress
from tsreason.records import SPLITS, TASKS, Dataset

T = TypeVar("T")


class _Set(NamedTuple):
    """Sets sort by a hash of their id, which shuffles them the same way every time."""

    hash: int
    position: int
    id: str
    size: int
    shard: int


# What a limit is shared among: a task, or on the ladder a task, a kind and a level.
_Share = tuple[str, str, int | None]


def _leading_sets(shards: Sequence[Shard], wanted: Wanted, most: int) -> dict[_Share, list[list[_Set]]]:
    """For each share and each of its groups, the first `most` sets. The others are forgotten as they come."""
    found: dict[_Share, dict[str, list[_Set]]] = defaultdict(lambda: defaultdict(list))
    last_kept: dict[tuple[_Share, str], int] = {}
    positions = count()
    for number, shard in enumerate(shards):
        for id, task, group, kind, level, size in shard.sets(wanted):
            hash, share = crc32(id.encode()), (task, "" if level is None else kind, level)
            if hash < last_kept.get((share, group), 2**32):
                own = found[share][group]
                own.append(_Set(hash, next(positions), id, size, number))
                if len(own) == 2 * most:
                    own[:] = sorted(own)[:most]
                    last_kept[share, group] = own[-1].hash
    return {share: [sorted(own) for own in groups.values()] for share, groups in found.items()}


def _groups_in_turn(groups: Sequence[Sequence[_Set]]) -> list[_Set]:
    """One share's sets, so that any start covers as many groups as it can."""
    return [one for _, one in sorted((turn, one) for own in groups for turn, one in enumerate(own))]


def _in_turn(queues: Iterable[Sequence[T]]) -> list[T]:
    """The first of each, then the second of each, and so on."""
    return [one for turn in zip_longest(*queues) for one in turn if one is not None]


def _up_the_ladder(sets: Mapping[_Share, list[_Set]]) -> list[_Set]:
    """A set of every kind at the lowest level, then at the next. None has a second until every level has one."""
    ordered: list[_Share] = []
    for level in sorted({level for _, _, level in sets if level is not None}):
        shares = sorted(share for share in sets if share[2] == level)
        ordered += _in_turn([share for share in shares if share[0] == task] for task in TASKS)
    return _in_turn(sets[share] for share in ordered)


def _first_sets(shards: Sequence[Shard], wanted: Wanted, limit: int) -> list[_Set]:
    """Tasks, and the ladder as one more, take turns until the next set would pass the limit. There is always one."""
    sets = {share: _groups_in_turn(groups) for share, groups in _leading_sets(shards, wanted, limit + 1).items()}
    of_tasks = [own for (_, _, level), own in sets.items() if level is None]
    kept: list[_Set] = []
    total = 0
    for one in _in_turn([*of_tasks, _up_the_ladder(sets)]):
        total += one.size
        if kept and total > limit:
            break
        kept.append(one)
    return kept


@dataclass(frozen=True)
class Selected:
    """The items of some tasks, splits, kinds and levels, up to a limit."""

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
            raise InputError(f"{self.source.name} has no items{of_tasks}{narrowing(self.wanted)}{in_splits}.")

    def whole(self) -> Dataset:
        if not (parts := list(self.parts("Reading items"))):
            self.require_items()
        series = {id: one for part in parts for id, one in part.series.items()}
        items = tuple(item for part in parts for item in part.items)
        found = self.source.fingerprint
        if self.source.has_more_than(len(items)):
            # The whole's fingerprint goes in where it covers what the records do not.
            found = fingerprint(series.values(), items, found if any(one.covariates for one in series.values()) else "")
        origin = self.source.origin or self.source.fingerprint
        return replace(parts[0], fingerprint=found, series=series, items=items, origin=origin)


def part_of(data: Dataset, ids: Collection[str]) -> Dataset:
    """Some items with their series, whether or not they make whole sets."""
    items = [item for item in data.items if item.id in ids]
    if len(items) == len(data.items):
        return data
    shown = {id for item in items for id in item.series_ids}
    part = make_dataset(data.name, [one for one in data.series.values() if one.id in shown], items, data.notes)
    return replace(part, origin=data.origin or data.fingerprint)


def _levels_in_words(levels: Collection[int]) -> str:
    return f"level{'s' * (len(levels) > 1)} {', '.join(map(str, sorted(levels)))}"


def narrowing(wanted: Wanted) -> str:
    """Such as " of the kind faults at levels 0, 1", for a message. Empty if every kind and level is wanted."""
    kinds = f" of the kind {' or '.join(wanted.kinds)}" if wanted.kinds else ""
    return kinds + (f" at {_levels_in_words(wanted.levels)}" if wanted.levels else "")


def _require_present(source: Sharded, kinds: Sequence[str], levels: Sequence[int]) -> None:
    """Shards are looked at only until each kind and level has been seen."""
    its_kinds: set[str] = set()
    its_levels: set[int] = set()
    for shard in source.shards:
        if its_kinds.issuperset(kinds) and its_levels.issuperset(levels):
            return
        held = shard.kinds_and_levels()
        its_kinds |= {kind.lower() for kind, _ in held}
        its_levels |= {level for _, level in held if level is not None}
    if not its_kinds:
        raise InputError(f"{source.name} has no items.")
    for kind in kinds:
        require_known("kind", kind, sorted(its_kinds))
    if levels and not its_levels:
        raise InputError(f"--levels selects items of the ladder, and {source.name} has none. Try --suite ladder.")
    if absent := set(levels) - its_levels:
        lack = f"{source.name} has no items at {_levels_in_words(absent)}, only at {_levels_in_words(its_levels)}."
        if its_levels.isdisjoint(levels):
            raise InputError(lack)
        tell([lack])


def of_kinds_and_levels(source: Sharded, kinds: Sequence[str] | None, levels: Sequence[int] | None) -> Wanted:
    """Refuses those that the source does not have."""
    names = list(dict.fromkeys(str(kind).lower() for kind in kinds or ()))
    if names or levels:
        _require_present(source, names, levels or ())
    return Wanted(kinds=names or None, levels=levels or None)


def select(
    source: Sharded,
    tasks: Sequence[str] | None = None,
    split: str | None = None,
    limit: int | None = None,
    kinds: Sequence[str] | None = None,
    levels: Sequence[int] | None = None,
) -> Selected:
    for task in tasks or ():
        require_known("task", task, TASKS)
    wanted = of_kinds_and_levels(source, kinds, levels)
    return Selected(source, replace(wanted, tasks=tasks or TASKS, splits=None if split is None else [split]), limit)
