"""A table of dated notes, and which of them were known at a forecast's origin."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from tsreason.errors import InputError
from tsreason.io import columns, dates
from tsreason.io.cells import Cells, read_cells
from tsreason.io.columns import TableOptions, listing
from tsreason.io.frequency import Ints
from tsreason.io.numerals import read_numbers
from tsreason.io.spellings import MISSING, date_parts, key
from tsreason.io.tables import Table

MAX_NOTE_CHARACTERS = 20_000
_END_NAMES = ("enddate", "end", "endtime", "until", "to")
_TEXT_NAMES = ("text", "note", "notes", "caption", "fact", "preds")


@dataclass(frozen=True, eq=False)
class Notes:
    """Sorted by the moment at which each is over. A note with no series is about all of them."""

    ends: pd.DatetimeIndex
    labels: Sequence[str]  # the last day or moment that each covers, as a model is told it
    texts: Sequence[str]
    positions: dict[str, Ints]  # by series id, or "" for all

    def before(self, series: str, origins: pd.DatetimeIndex, count: int) -> list[list[int]]:
        """For each origin, the positions of the latest `count` notes on this series that were over by then."""
        if self.ends.tz is None:  # such notes are in the series' local time
            origins = origins.tz_localize(None)
        elif origins.tz is None:
            raise InputError("The notes have a time zone and the series have none. Give --timezone.")
        # "shop/sales" is one of several targets of "shop".
        parts = [self.positions.get(name) for name in {"", series, series.rpartition("/")[0]}]
        own = np.sort(np.concatenate([np.arange(0), *(part for part in parts if part is not None)]))
        stops = np.searchsorted(self.ends.asi8[own], origins.as_unit("us").asi8, side="right")
        return [own[max(0, stop - count) : stop].tolist() for stop in stops]


def _end_column(cells: Cells) -> str:
    names = list(cells.columns)
    dated = [name for name in names if cells.kind(name) == "date"]
    found = columns.named(names, _END_NAMES) or (dated[0] if len(dated) == 1 else None)
    found = found or (None if dated else columns.named(names, (*columns.DATE_NAMES, "year")))
    if found is None:
        problem = f"several columns of dates, {listing(dated)}" if dated else "no column of dates"
        raise InputError(f"{cells.name} has {problem}. Call the one that says when a note ends end_date.")
    return found


def _extent(spelling: str) -> Any:
    """How long a date with no time of day lasts: a note of "March 2024" is not over until April."""
    parts = date_parts(spelling) or {"day": "1"}
    if spelling.isdecimal() and len(spelling) in (4, 6):
        return pd.DateOffset(months=12 if len(spelling) == 4 else 1)
    if "week" in parts or "quarter" in parts:
        return pd.DateOffset(days=7) if "week" in parts else pd.DateOffset(months=3)
    return pd.DateOffset(days=1) if parts.get("day") or "first" in parts else pd.DateOffset(months=1)


def _times(cells: Cells, name: str, options: TableOptions) -> pd.DatetimeIndex:
    numeric = cells.kind(name) == "number"
    times = dates.from_numbers(cells, name, read_numbers(cells, name)[0], dated=True) if numeric else None
    if times is None:
        times = dates.read_dates(cells, name, options.date_order, regular=False)
    return dates.in_zone(times, options.timezone, np.arange(len(times))) if options.timezone else times


def _owner_columns(cells: Cells, table: Table, free: Sequence[str]) -> list[str]:
    """The columns that say which series a note is about: those named as in the table, or one that holds its ids."""
    by_key = {key(name): name for name in free}
    owners = [by_key[key(name)] for name in table.id_columns if key(name) in by_key]
    if 0 < len(owners) < len(table.id_columns):
        wanted = listing(table.id_columns)
        raise InputError(f"{cells.name} must name a note's series with all of {wanted}, or with none of them.")
    ids = {history.id for history in table.histories}
    matching = [name for name in free if cells.kind(name) == "text" and ids & set(cells.texts(name).to_pylist())]
    usual = columns.named(free, [name for name in columns.ID_NAMES if name != "id"])
    return owners or ([usual] if usual else matching[:1])


def read_notes(source: Any, table: Table, options: TableOptions, text: Sequence[str] | None = None) -> Notes:
    """The notes on `table`, from a file or DataFrame with a date, or a start and an end, and the columns `text`."""
    cells = read_cells(source, hints={*_END_NAMES, *_TEXT_NAMES, *options.hints()})
    names, end = list(cells.columns), _end_column(cells)
    owners = _owner_columns(cells, table, names)
    wordy = [name for name in names if name not in (end, *owners) and cells.kind(name) == "text"]
    chosen = list(map(cells.find, text)) if text else [name for name in wordy if key(name) in _TEXT_NAMES] or wordy
    if not chosen:
        raise InputError(f"{cells.name} has no column of text. Its columns are {listing(names)}.")
    if len(chosen) > 1 and not text and key(chosen[0]) not in _TEXT_NAMES:
        raise InputError(f"{cells.name} has several columns of text: {listing(chosen)}. Pick with --notes-text.")

    def joined(wanted: Sequence[str], between: str) -> list[str]:
        rows = zip(*(cells.texts(name).to_pylist() for name in wanted), strict=True)
        return [between.join(" ".join(cell.split()) for cell in row if cell.lower() not in MISSING) for row in rows]

    texts, times = joined(chosen, " "), _times(cells, end, options)
    kept = np.flatnonzero([bool(one) for one in texts])
    if not len(kept):
        raise InputError(f"{cells.name} has no notes: its text is empty.")
    for at in kept[times.isna()[kept]][:1]:
        raise InputError(f"{cells.name}, row {cells.rows[at]} has a note, but column {end!r} is empty.")
    for at in (at for at in kept if len(texts[at]) > MAX_NOTE_CHARACTERS):
        raise InputError(f"{cells.name}, row {cells.rows[at]}: a note may have {MAX_NOTE_CHARACTERS:,} characters.")

    spellings, instant = cells.texts(end).to_pylist(), np.timedelta64(1, "us")
    extents = {spelling: _extent(spelling) for spelling in set(spellings)}
    stamps = list(zip(times[kept], (times == times.normalize())[kept], kept, strict=True))
    ends = pd.DatetimeIndex(
        [time + (extents[spellings[at]] if day else instant) for time, day, at in stamps], dtype=times.dtype
    )
    labels = [
        f"{last:%Y-%m-%d}" if day else f"{last:%Y-%m-%d %H:%M}"
        for last, (_, day, _) in zip(ends - instant, stamps, strict=True)
    ]
    order = np.argsort(ends, kind="stable")
    series = ["/".join(parts) for parts in zip(*(cells.texts(name).to_pylist() for name in owners), strict=True)]
    named = pd.Series([series[at] if series and series[at].strip("/") else "" for at in kept[order]])
    positions = named.groupby(named).indices
    return Notes(ends[order].as_unit("us"), [labels[at] for at in order], [texts[at] for at in kept[order]], positions)
