"""Reading a dataset folder. It is known by its content: one that is not what its manifest states is refused."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from tsreason.errors import InputError
from tsreason.io.store import version1
from tsreason.io.store.columns import fingerprint, items_in, series_in
from tsreason.io.store.datasets import MANIFEST, WHOLE, checksum, read_manifest, seal
from tsreason.io.store.order import interleaved
from tsreason.io.store.shards import SetFacts, Sharded, Wanted, as_one_shard
from tsreason.records import SPLITS, Dataset, Item, Series


@dataclass(frozen=True)
class _StoredShard:
    """Two files of one name. One that would have no rows is absent. `check` is shown the bytes of each that is read."""

    folder: Path
    name: str
    check: Callable[[str, bytes], None] = lambda name, content: None

    @contextmanager
    def _opened(self, part: str, splits: Collection[str] | None = None, **how: Any) -> Iterator[pq.ParquetFile | None]:
        name, split = f"{part}/{self.name}.parquet", self.name.partition("-")[0]
        if not (self.folder / name).exists() or (splits is not None and split in SPLITS and split not in splits):
            yield None
            return
        self.check(name, content := (self.folder / name).read_bytes())
        try:
            yield pq.ParquetFile(pa.BufferReader(content), **how)
        except (OSError, ValueError, LookupError, TypeError, AttributeError, pa.ArrowException) as error:
            raise InputError(f"{self.folder / name} is damaged: {str(error).partition(chr(10))[0]}") from error

    def __len__(self) -> int:
        with self._opened("items") as file:
            return file.metadata.num_rows if file else 0

    def kinds_and_levels(self) -> set[tuple[str, int | None]]:
        with self._opened("items") as file:
            if file is None:
                return set()
            distinct = version1.with_level(file.read(["kind", "level"])).group_by(["kind", "level"]).aggregate([])
            return {(row["kind"], row["level"]) for row in distinct.to_pylist()}

    def sets(self, wanted: Wanted) -> Iterable[SetFacts]:
        with self._opened("items", wanted.splits, read_dictionary=["task", "group", "kind", "split"]) as file:
            if file is None:
                return []
            names = ["set_id", "task", "group", "kind", "split", "level", *(["id"] if wanted.ids is not None else [])]
            table = _wanted_rows(version1.with_level(file.read(names)), wanted)
            sets = table["set_id"].combine_chunks().dictionary_encode().indices.to_numpy()
            _, firsts, sizes = np.unique(sets, return_index=True, return_counts=True)
            leading = table.take(firsts)
            texts = (leading[name].to_numpy() for name in ("set_id", "task", "group", "kind"))
            return zip(*texts, leading["level"].to_pylist(), sizes.tolist(), strict=True)

    def items(self, wanted: Wanted) -> list[Item[Any]]:
        with self._opened("items", wanted.splits) as file:
            return items_in(_wanted_rows(version1.migrated(file.read()), wanted)) if file else []

    def series(self, ids: Collection[str] | None = None, splits: Collection[str] | None = None) -> list[Series]:
        with self._opened("series", splits) as file:
            return series_in(version1.migrated(_where(file.read(), id=ids, split=splits))) if file else []


def _where(table: pa.Table, **allowed: Collection[str] | None) -> pa.Table:
    for name, values in allowed.items():
        if values is not None:
            table = table.filter(pc.is_in(table[name], pa.array(list(values), pa.string())))
    return table


def _wanted_rows(items: pa.Table, wanted: Wanted) -> pa.Table:
    items = _where(items, task=wanted.tasks, split=wanted.splits, set_id=wanted.sets, id=wanted.ids)
    if wanted.kinds is not None:
        spellings = items["kind"].unique().to_pylist()
        items = _where(items, kind=[kind for kind in spellings if kind.lower() in wanted.kinds])
    if wanted.levels is not None:
        items = items.filter(pc.is_in(items["level"].cast(pa.int32()), pa.array(list(wanted.levels), pa.int32())))
    return items


def read_block(folder: Path, shards: Iterable[str]) -> tuple[list[Series], list[Item[Any]]]:
    """The records of one block's shards, of which there is one for each split."""
    stored = [_StoredShard(folder, name) for name in shards]
    return interleaved([(shard.series(), shard.items(Wanted())) for shard in stored])


class _Folder:
    def __init__(self, path: Path, in_run: bool) -> None:
        self.path, self._in_run, self.manifest = path, in_run, read_manifest(path)
        if not self.manifest.get("complete"):
            raise InputError(
                f"{path} is incomplete. Run the command that began it again, for every shard, to finish it."
            )
        files = [file for part in ("series", "items") for file in (path / part).glob("[!.]*.parquet")]
        self.shards = sorted({file.stem for file in files})
        self._is_whole = self.shards == [WHOLE] and "generator" not in self.manifest
        # Version 1 has no checksums, and a file that was saved again has other bytes. Then the content decides.
        listed: Mapping[str, str] = self.manifest.get("checksums", {})
        differing = listed.keys() ^ {file.relative_to(path).as_posix() for file in files}
        self._changed = min(differing & listed.keys(), default="a file")
        self._checksums = listed if not differing and self.manifest.get("seal") == seal(self.manifest) else {}

    @property
    def is_vouched_for(self) -> bool:
        """Whether the manifest states something that the content can be checked against."""
        return "fingerprint" in self.manifest and (not self._is_whole or "check" in self.manifest)

    @cached_property
    def _content(self) -> str:
        """The fingerprint, from reading every block in turn."""
        stated = self.manifest.get("fingerprint")
        if stated is not None and "check" in self.manifest:
            found = stated if fingerprint(*read_block(self.path, self.shards), stated) == self.manifest["check"] else ""
        elif self._is_whole:  # the data of a run by 0.1.0 has no checksum, and keeps the fingerprint that it states
            return stated if self._in_run and stated else fingerprint(*read_block(self.path, self.shards))
        else:
            blocks: dict[str, list[str]] = {}
            for name in self.shards:
                blocks.setdefault(name.rpartition("-")[2], []).append(name)
            prints = (fingerprint(*read_block(self.path, blocks[number])) for number in sorted(blocks))
            found = fingerprint((), (), "".join(prints))
        if stated not in (None, found):
            remedy = (
                "Delete that folder, and the command that made the run writes it again."
                if self._in_run
                else f'Restore it or make it again. To use it as it now is, delete "fingerprint" from its {MANIFEST}.'
            )
            raise InputError(
                f"{self.path} is not the dataset that was stored: {self._changed} is missing or was changed. {remedy}"
            )
        return found

    def fingerprint(self) -> str:
        return self.manifest["fingerprint"] if self._checksums else self._content

    def check(self, name: str, content: bytes) -> None:
        if self._checksums and self._checksums[name] != checksum(content):
            self._checksums, self._changed = {}, name
            self.fingerprint()


def _loaded(source: Sharded) -> Dataset:
    series = {one.id: one for shard in source.shards for one in shard.series()}
    items = tuple(item for shard in source.shards for item in shard.items(Wanted()))
    return Dataset(source.name, source.fingerprint, series, items, source.notes, source.origin)


def _require_consistent(folder: Path, data: Dataset) -> None:
    if not data.series:
        raise InputError(f"{folder} is damaged: it has no series.")
    if len({item.id for item in data.items}) < len(data.items):
        raise InputError(f"{folder} is damaged: two items have the same id.")
    for item in data.items:
        if not (item.series_ids and all(name in data.series for name in item.series_ids)):
            raise InputError(f"{folder} is damaged: the series of item {item.id!r} is missing.")


def open_dataset(path: Path, in_run: bool = False) -> Sharded:
    """Files are read when they are needed. A dataset that was edited may have any layout, and is read at once."""
    folder = _Folder(path, in_run)
    name, notes = folder.manifest.get("name", path.resolve().name), tuple(map(str, folder.manifest.get("notes", ())))
    shards = [_StoredShard(path, shard, folder.check) for shard in folder.shards]
    source = Sharded(name, folder.fingerprint(), notes, shards, folder.manifest.get("origin", ""))
    if folder.is_vouched_for:
        return source
    _require_consistent(path, data := _loaded(source))
    return as_one_shard(data)


def read_dataset(path: Path, in_run: bool = False) -> Dataset:
    return _loaded(open_dataset(path, in_run))
