"""The migration of a version 1 dataset's tables, as they are read."""

import pyarrow as pa
import pyarrow.compute as pc

from tsreason.io.store.columns import ITEMS, SERIES


def _with_column(table: pa.Table, field: pa.Field, value: object) -> pa.Table:
    return table.append_column(field, pa.repeat(pa.scalar(value, field.type), len(table)))


def with_level(table: pa.Table) -> pa.Table:
    """Some columns of items, none of which had a level then."""
    return table if "level" in table.column_names else _with_column(table, ITEMS.field("level"), None)


def migrated(table: pa.Table) -> pa.Table:
    """Then a series had one unnamed channel, and an item was a forecast if it had a context, or else a choice."""
    names = set(table.column_names)
    if "values" in names and names.isdisjoint(("channel", "more_channels")):
        return _with_column(_with_column(table, SERIES.field("channel"), ""), SERIES.field("more_channels"), [])
    if "context" in names and names.isdisjoint(("target", "truth", "level")):
        table = table.append_column("target", pc.if_else(pc.equal(table["context"], ""), "choice", "forecast"))
        return with_level(_with_column(table, ITEMS.field("truth"), ""))
    return table
