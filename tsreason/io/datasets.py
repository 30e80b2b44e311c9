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
from tsreason.io.files import replacing, require_format, write_text
from tsreason.records import Context, Dataset, Effect, Item, Series

FORMAT = 1
MANIFEST = "tsreason.json"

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
    write_shard(folder, "all", list(dataset.series.values()), dataset.items)
    write_manifest(folder, complete=True, name=dataset.name, fingerprint=dataset.fingerprint, notes=dataset.notes)


def read_manifest(folder: Path) -> Mapping[str, Any]:
    try:
        manifest = json.loads((folder / MANIFEST).read_text(encoding="utf-8"))
    except (OSError, ValueError) as error:
        raise InputError(f"{folder} is not a tsreason dataset: it has no readable {MANIFEST}.") from error
    require_format("dataset", folder, manifest.get("format"), FORMAT)
    return manifest


def _columns(folder: Path, schema: pa.Schema) -> Iterable[dict[str, Any]]:
    for path in sorted(folder.glob("[!.]*.parquet")):
        try:
            table = pq.ParquetFile(path).read(schema.names).cast(schema)
        except (OSError, ValueError) as error:
            raise InputError(f"{path} is damaged: {error}") from error
        columns: dict[str, Any] = {}
        for field, column in zip(schema, table.columns, strict=True):
            if field.type == _NUMBERS:
                lists = column.combine_chunks()
                columns[field.name] = np.split(
                    lists.flatten().to_numpy(zero_copy_only=False), lists.offsets.to_numpy()[1:-1]
                )
            else:
                columns[field.name] = map(tuple, column.to_pylist()) if field.type == _TEXTS else column.to_pylist()
        yield columns


def read_dataset(folder: Path) -> Dataset:
    manifest = read_manifest(folder)
    if not manifest.get("complete"):
        raise InputError(f"{folder} is incomplete. Run the command that began it again, for every shard, to finish it.")
    series = {one.id: one for shard in _columns(folder / "series", _SERIES) for one in map(Series, *shard.values())}
    items: list[Item] = []
    for shard in _columns(folder / "items", _ITEMS):
        shard["context"] = map(_context, shard["context"])
        items += map(Item, *shard.values())
    name = manifest.get("name", folder.resolve().name)
    return Dataset(name, manifest["fingerprint"], series, tuple(items), notes=tuple(manifest.get("notes", ())))
