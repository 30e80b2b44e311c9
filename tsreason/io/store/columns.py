"""Series and items as the columns of a stored dataset, and the fingerprint of that content."""

import hashlib
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import fields
from operator import attrgetter
from typing import Any

import numpy as np
import pyarrow as pa

from tsreason import timeline
from tsreason.errors import require_known
from tsreason.records import Channel, Dataset, Item, Provenance, Series, Texts, Traits
from tsreason.records.targets.target import Cells, sorts

Columns = dict[str, list[Any]]

# The columns of version 1, in the order in which a fingerprint takes them. The later ones count only where they are
# in use, so that the same content has the same fingerprint in every version.
_FIRST_SERIES = (
    *("id", "family", "role", "domain", "scenario", "split", "setting", "unit", "start", "freq", "decimals", "cause"),
    *("title", "short_caption", "caption", "characteristics", "forecast_caption", "caption_source", "recipe"),
)
_FIRST_ITEMS = (
    *("id", "task", "kind", "set_id", "series_ids", "question", "options", "answer", "group", "family", "domain"),
    *("scenario", "split", "skill", "difficulty", "tags", "matched", "checked", "bare", "query", "evidence"),
)
_TEXTS, _NUMBERS = pa.list_(pa.string()), pa.list_(pa.float64())
_CHANNEL = pa.struct({"values": _NUMBERS, "name": pa.string(), "unit": pa.string(), "decimals": pa.int8()})
_TYPES = {
    "values": _NUMBERS,
    "more_channels": pa.list_(_CHANNEL),
    "decimals": pa.int8(),
    **dict.fromkeys(("answer", "level"), pa.int32()),
    **dict.fromkeys(("characteristics", "series_ids", "options", "tags"), _TEXTS),
    **dict.fromkeys(("matched", "checked", "bare"), pa.bool_()),
}
_MAY_BE_EMPTY = ("decimals", "level")


def _schema(*names: str) -> pa.Schema:
    return pa.schema({name: _TYPES.get(name, pa.string()) for name in names})


SERIES = _schema("id", "values", *_FIRST_SERIES[1:], "channel", "more_channels")
ITEMS = _schema(*_FIRST_ITEMS, "context", "target", "truth", "level")


def _names(record: Any) -> list[str]:
    return [field.name for field in fields(record)]


def _spread(records: Sequence[Any], names: Iterable[str], inside: str = "") -> Columns:
    return {name: list(map(attrgetter(inside + name), records)) for name in names}


def _series_columns(series: Sequence[Series]) -> Columns:
    return {
        **_spread(series, ("id", "values", "unit", "decimals", "setting", "start", "freq")),
        **_spread(series, _names(Texts), "texts."),
        **_spread(series, _names(Provenance), "provenance."),
        "channel": [one.channels[0].name for one in series],
        "more_channels": [[{name: getattr(c, name) for name in _names(c)} for c in one.channels[1:]] for one in series],
    }


def _item_columns(items: Sequence[Item[Any]]) -> Columns:
    return {
        **_spread(items, [name for name in _names(Item) if name not in ("target", "traits")]),
        **_spread(items, _names(Traits), "traits."),
        **_spread([item.target.cells() for item in items], Cells._fields),
        "target": [item.target.sort for item in items],
    }


def _end(series: Series) -> str:
    length = len(series.values)
    return timeline.label_among(series.start, series.freq, length, length - 1) if series.start and series.freq else ""


def series_table(series: Sequence[Series]) -> pa.Table:
    table = pa.table(_series_columns(series), schema=SERIES)
    return table.append_column("end", pa.array([_end(one) for one in series], pa.string()))


def items_table(items: Sequence[Item[Any]]) -> pa.Table:
    return pa.table(_item_columns(items), schema=ITEMS)


def _shared(values: Iterable[Hashable]) -> list[Any]:
    """Equal values as one object. Siblings repeat nearly every cell, so this halves a dataset's memory."""
    first: dict[Hashable, Any] = {}
    return [first.setdefault(value, value) for value in values]


def _read(table: pa.Table, schema: pa.Schema) -> Columns:
    columns: Columns = {}
    for field in schema:
        column = table[field.name].cast(field.type).combine_chunks()
        if column.null_count and field.name not in _MAY_BE_EMPTY:
            raise ValueError(f"its column {field.name!r} has an empty cell")
        if field.type == _NUMBERS:
            numbers = column.flatten().to_numpy(zero_copy_only=False)
            columns[field.name] = np.split(numbers, np.cumsum(column.value_lengths().to_numpy()))[:-1]
        elif field.name == "more_channels":
            columns[field.name] = column.to_pylist()
        else:
            columns[field.name] = _shared(
                map(tuple, column.to_pylist()) if field.type == _TEXTS else column.to_pylist()
            )
    return columns


def _gathered(record: Any, columns: Columns) -> list[Any]:
    return list(map(record, *(columns[name] for name in _names(record))))


def _channels(first: Channel, more: Iterable[dict[str, Any]]) -> tuple[Channel, ...]:
    others = [Channel(np.array(one.pop("values"), dtype=np.float64), **one) for one in more]
    if any(other.values.shape != first.values.shape for other in others):
        raise ValueError("the channels of a series differ in length")
    return first, *others


def series_in(table: pa.Table) -> list[Series]:
    columns = _read(table, SERIES)
    first = _gathered(Channel, columns | {"name": columns["channel"]})
    columns["channels"] = list(map(_channels, first, columns["more_channels"]))
    columns |= {"texts": _gathered(Texts, columns), "provenance": _gathered(Provenance, columns)}
    return _gathered(Series, columns | {"covariates": [None] * len(first)})


def items_in(table: pa.Table) -> list[Item[Any]]:
    columns, known = _read(table, ITEMS), sorts()
    for sort in set(columns["target"]):
        require_known("sort of target", sort, known)
    cells = map(Cells, *(columns[name] for name in Cells._fields))
    targets = [known[sort].from_cells(own) for sort, own in zip(columns["target"], cells, strict=True)]
    traits = list(zip(*(columns[name] for name in _names(Traits)), strict=True))
    distinct = {values: Traits(*values) for values in set(traits)}
    return _gathered(Item, columns | {"target": targets, "traits": [distinct[values] for values in traits]})


def _bytes(values: Any) -> bytes:
    """With one spelling of NaN and of zero."""
    return np.where(np.isnan(values), np.nan, values + 0.0).astype("<f8").tobytes()


def fingerprint(series: Iterable[Series], items: Iterable[Item[Any]], salt: str = "") -> str:
    """A hash of the content, whatever file it came from."""
    digest, listed = hashlib.sha256(salt.encode()), list(series)
    columns = _series_columns(listed)
    for one, *cells in zip(listed, *(columns[name] for name in _FIRST_SERIES), strict=True):
        digest.update(_bytes(one.values) + repr(cells).encode())
        for channel in one.channels if one.channels[0].name or len(one.channels) > 1 else ():
            digest.update(_bytes(channel.values) + repr([channel.name, channel.unit, channel.decimals]).encode())
    columns = _item_columns(list(items))
    names = ("context", "target", "truth", "level", *_FIRST_ITEMS)
    for context, target, truth, level, *cells in zip(*(columns[name] for name in names), strict=True):
        later = repr([target, truth, level]) if truth or level is not None else ""
        digest.update((repr(cells) + context + later).encode())
    return digest.hexdigest()[:16]


def make_dataset(name: str, series: Iterable[Series], items: Iterable[Item[Any]], notes: Iterable[str] = ()) -> Dataset:
    """A dataset in memory, with its fingerprint worked out."""
    by_id, listed = {one.id: one for one in series}, tuple(items)
    return Dataset(name, fingerprint(by_id.values(), listed), by_id, listed, tuple(notes))
