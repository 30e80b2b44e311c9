"""The dataset folder: Parquet shards of series and items beside a manifest."""

import hashlib
import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import fields
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from tsreason import timeline
from tsreason.errors import InputError
from tsreason.io.files import read_manifest_file, replacing, write_text
from tsreason.io.store.order import as_generated
from tsreason.records import Context, Dataset, Effect, Item, Series

FORMAT = 1
MANIFEST = "tsreason.json"
WHOLE = "all"  # the one shard of a dataset that was not written in blocks

_TEXTS, _NUMBERS = pa.list_(pa.string()), pa.list_(pa.float64())
_TYPES = {
    "values": _NUMBERS,
    "decimals": pa.int8(),
    "answer": pa.int32(),
    **dict.fromkeys(("characteristics", "series_ids", "options", "tags"), _TEXTS),
    **dict.fromkeys(("matched", "checked", "bare"), pa.bool_()),
}
_SERIES = pa.schema([(f.name, _TYPES.get(f.name, pa.string())) for f in fields(Series)])
_ITEMS = pa.schema([(f.name, _TYPES.get(f.name, pa.string())) for f in fields(Item)])
_ABSENT = {"scale": 1.0, "shift": 0.0, "lower": -np.inf, "upper": np.inf}


def _context_json(context: Context | None) -> str:
    if context is None:
        return ""
    stored = dict(vars(context))
    if context.effect is not None:  # sparse, since most steps are untouched and JSON has no infinity
        stored["effect"] = {}
        for name, absent in _ABSENT.items():
            array = getattr(context.effect, name)
            steps = np.flatnonzero(array != absent)
            stored["effect"][name] = [steps.tolist(), array[steps].tolist()]
    return json.dumps(stored)


def _context(text: str) -> Context | None:
    if not text:
        return None
    stored = json.loads(text)
    stored["affected"] = tuple(stored["affected"])
    if stored["effect"] is not None:
        arrays = {name: np.full(stored["origin"] + stored["horizon"], absent) for name, absent in _ABSENT.items()}
        for name, (steps, values) in stored["effect"].items():
            arrays[name][steps] = values
        stored["effect"] = Effect(**arrays)
    return Context(**stored)


def _end(series: Series) -> str:
    if not (series.start and series.freq):
        return ""
    if timeline.is_plain(series.freq):
        return timeline.label(series.start, series.freq, len(series.values) - 1)
    return timeline.labels(series.start, series.freq, len(series.values))[-1]


def series_table(series: Sequence[Series]) -> pa.Table:
    table = pa.table({name: [getattr(one, name) for one in series] for name in _SERIES.names}, schema=_SERIES)
    return table.append_column("end", pa.array([_end(one) for one in series], pa.string()))


def items_table(items: Sequence[Item]) -> pa.Table:
    columns = {name: [getattr(item, name) for item in items] for name in _ITEMS.names}
    columns["context"] = [_context_json(context) for context in columns["context"]]
    return pa.table(columns, schema=_ITEMS)


def fingerprint(series: Iterable[Series], items: Iterable[Item], salt: str = "") -> str:
    """A hash of the content, whatever file it came from."""
    digest = hashlib.sha256(salt.encode())
    for one in series:
        values = np.where(np.isnan(one.values), np.nan, one.values + 0.0)  # one spelling of NaN and of zero
        digest.update(values.astype("<f8").tobytes())
        digest.update(repr([getattr(one, name) for name in _SERIES.names if name != "values"]).encode())
    for item in items:
        digest.update(repr([getattr(item, name) for name in _ITEMS.names if name != "context"]).encode())
        digest.update(_context_json(item.context).encode())
    return digest.hexdigest()[:16]


def make_dataset(name: str, series: Iterable[Series], items: Iterable[Item], **rest: Any) -> Dataset:
    """A dataset in memory, with its fingerprint worked out."""
    by_id, listed = {one.id: one for one in series}, tuple(items)
    return Dataset(name, fingerprint(by_id.values(), listed), by_id, listed, **rest)


def write_shard(folder: Path, shard: str, series: Sequence[Series], items: Sequence[Item]) -> list[str]:
    """Write `series/<shard>.parquet` and `items/<shard>.parquet`, each only if it has rows, and list them."""
    written = []
    for part, table in (("series", series_table(series)), ("items", items_table(items))):
        if table.num_rows:
            written.append(f"{part}/{shard}.parquet")
            with replacing(folder / written[-1]) as draft:
                pq.write_table(table, draft, compression="zstd", row_group_size=4096)
    return written


def write_manifest(folder: Path, **facts: Any) -> None:
    write_text(folder / MANIFEST, json.dumps({"format": FORMAT, **facts}, indent=1) + "\n")


def write_dataset(dataset: Dataset, folder: Path) -> None:
    """Write a dataset that fits in memory. Covariates are not stored."""
    write_shard(folder, WHOLE, list(dataset.series.values()), dataset.items)
    # A selection's fingerprint can cover more than is stored, so what is stored has a checksum of its own.
    check = fingerprint(dataset.series.values(), dataset.items, dataset.fingerprint)
    facts = {"name": dataset.name, "fingerprint": dataset.fingerprint, "notes": dataset.notes, "check": check}
    write_manifest(folder, complete=True, **facts)


def read_manifest(folder: Path) -> Mapping[str, Any]:
    types = {"name": str, "fingerprint": str, "check": str, "notes": list}
    return read_manifest_file("dataset", folder / MANIFEST, FORMAT, types)


def _columns(path: Path, schema: pa.Schema) -> dict[str, Any]:
    table = pq.ParquetFile(path).read(schema.names).cast(schema)
    columns: dict[str, Any] = {}
    for field, column in zip(schema, table.columns, strict=True):
        if column.null_count and field.name != "decimals":
            raise ValueError(f"its column {field.name!r} has an empty cell")
        if field.type == _NUMBERS:
            lists = column.combine_chunks()
            numbers = lists.flatten().to_numpy(zero_copy_only=False)
            columns[field.name] = np.split(numbers, lists.offsets.to_numpy()[1:-1])
        else:
            columns[field.name] = map(tuple, column.to_pylist()) if field.type == _TEXTS else column.to_pylist()
    return columns


def _read_part(path: Path) -> list[Any]:
    """The series or items of one file. A shard with no rows of that sort has no such file."""
    if not path.exists():
        return []
    try:
        if path.parent.name == "series":
            return list(map(Series, *_columns(path, _SERIES).values()))
        columns = _columns(path, _ITEMS)
        return list(map(Item, *(columns | {"context": map(_context, columns["context"])}).values()))
    except (OSError, ValueError, LookupError, TypeError, AttributeError, pa.ArrowException) as error:
        raise InputError(f"{path} is damaged: {str(error).partition(chr(10))[0]}") from error


def read_block(folder: Path, shards: Iterable[str]) -> tuple[list[Series], list[Item]]:
    """The records of one block's shards, of which there is one for each split."""
    files = [f"{shard}.parquet" for shard in shards]
    return as_generated([(_read_part(folder / "series" / one), _read_part(folder / "items" / one)) for one in files])


def _shards_by_block(folder: Path) -> dict[str, list[str]]:
    names = {path.stem for part in ("series", "items") for path in (folder / part).glob("[!.]*.parquet")}
    blocks: dict[str, list[str]] = {}
    for name in sorted(names):
        blocks.setdefault(name.rpartition("-")[2], []).append(name)
    return dict(sorted(blocks.items()))


def _in_file_order(records: Iterable[Any]) -> list[Any]:
    """A generated dataset lists its records split by split."""
    return sorted(records, key=lambda record: record.split)


def _require_consistent(folder: Path, series: Mapping[str, Series], items: Sequence[Item]) -> None:
    if not series:
        raise InputError(f"{folder} is damaged: it has no series.")
    if len({item.id for item in items}) < len(items):
        raise InputError(f"{folder} is damaged: two items have the same id.")
    for item in items:
        if not (item.series_ids and all(name in series for name in item.series_ids)):
            raise InputError(f"{folder} is damaged: the series of item {item.id!r} is missing.")
        if item.context is None and not 0 <= item.answer < len(item.options):
            raise InputError(f"{folder} is damaged: the answer of item {item.id!r} is none of its options.")


def read_dataset(folder: Path, in_run: bool = False) -> Dataset:
    """A dataset is known by its content: one that is not what its manifest states is refused.

    A run's own data from 0.1.0 has no checksum, and so keeps the fingerprint that it states.
    """
    manifest = read_manifest(folder)
    if not manifest.get("complete"):
        raise InputError(f"{folder} is incomplete. Run the command that began it again, for every shard, to finish it.")
    shards = _shards_by_block(folder)
    blocks = [read_block(folder, names) for names in shards.values()]
    series, items = [one for block in blocks for one in block[0]], [item for block in blocks for item in block[1]]
    stated = manifest.get("fingerprint")
    if stated is not None and "check" in manifest:
        found, intact = stated, fingerprint(series, items, stated) == manifest["check"]
    elif list(shards) == [WHOLE] and "generator" not in manifest:
        found, intact = stated if in_run and stated else fingerprint(series, items), True
    else:
        found = fingerprint((), (), "".join(fingerprint(*block) for block in blocks))
        intact, series, items = stated in (None, found), _in_file_order(series), _in_file_order(items)
    if not intact:
        remedy = (
            "Delete that folder, and the command that made the run writes it again."
            if in_run
            else f'Restore it or make it again. To use it as it now is, delete "fingerprint" from its {MANIFEST}.'
        )
        raise InputError(f"{folder} is not the dataset that was stored: a file is missing or was changed. {remedy}")
    by_id = {one.id: one for one in series}
    _require_consistent(folder, by_id, items)
    notes = tuple(map(str, manifest.get("notes", ())))
    return Dataset(manifest.get("name", folder.resolve().name), found, by_id, tuple(items), notes=notes)
