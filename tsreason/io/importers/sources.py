"""From a path to a dataset, whatever kind of source it is. A file is known by its rows, and not by its name."""

from collections.abc import Iterator, Mapping
from itertools import chain, islice
from pathlib import Path
from typing import Any

from tsreason.errors import InputError
from tsreason.io.importers import cik, exam, items, merrill
from tsreason.io.importers.foreign import Reader, gather
from tsreason.io.importers.mapped import mapped_reader, mapped_rows, read_mapping
from tsreason.io.importers.rows import Row, read_rows
from tsreason.io.store.reading import open_dataset
from tsreason.io.store.shards import Sharded, as_one_shard
from tsreason.records import Dataset

_HEAD_ROWS = 20  # searched for one that can be read
_MAPPINGS = (".yaml", ".yml")


def _peek(rows: Iterator[Row]) -> tuple[Mapping[str, Any] | None, Iterator[Row]]:
    """The first row that is an object, and all the rows. The first is None if there are no rows at all."""
    head = list(islice(rows, _HEAD_ROWS))
    first = next((row.content for row in head if isinstance(row.content, dict)), {} if head else None)
    return first, chain(head, rows)


def _cik_entry(row: Mapping[str, Any], number: int) -> items.Entry:
    series, item = cik.read_forecast(row)
    return [series], item


def _benchmark(first: Mapping[str, Any], name: str) -> Reader | None:
    if cik.is_cik(first):
        return Reader(_cik_entry)
    if exam.is_exam(first):
        return exam.READER
    return merrill.reader(name) if merrill.is_merrill(first) else None


def _load_mapped(path: Path) -> Dataset:
    mapped = read_mapping(path)
    first, rows = _peek(mapped_rows(mapped, path.parent))
    if not first:
        raise InputError(f"{mapped.dataset} holds no rows that can be read.")
    known = None if mapped.columns or mapped.answers else _benchmark(first, mapped.split or Path(mapped.dataset).stem)
    return gather(path.stem, rows, known or mapped_reader(mapped, first), mapped.seed)


def is_own_items(path: Path) -> bool:
    if path.is_dir() or path.suffix.lower() in _MAPPINGS:
        return False
    rows = read_rows(path)
    first, _ = _peek(rows)
    rows.close()
    return not _benchmark(first or {}, path.stem)


def open_source(path: str | Path) -> Sharded:
    """A dataset folder is read as it is needed, and any file at once."""
    return open_dataset(Path(path)) if Path(path).is_dir() else as_one_shard(read_file(Path(path)))


def read_file(path: Path) -> Dataset:
    """A user's own items, another benchmark's file, or a YAML file that maps a dataset's columns."""
    if path.suffix.lower() in _MAPPINGS:
        return _load_mapped(path)
    if path.suffix.lower() in (".parquet", ".arrow", ".csv", ".xlsx") and path.exists():
        raise InputError(f"{path} is a table. Give a YAML file that names it and its columns, or items as JSON Lines.")
    first, rows = _peek(read_rows(path))
    if first is None:
        raise InputError(f"{path} holds no items.")
    reader = _benchmark(first, path.stem)
    return gather(path.stem, rows, reader, seed=0) if reader else items.read_items(path, rows)
