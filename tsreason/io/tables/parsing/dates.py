"""Timestamps as people write them: the order of day and month, times of day, offsets and clock changes."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import date, timedelta, timezone
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from tsreason.errors import InputError
from tsreason.io.tables.parsing.cells import Cells, distinct
from tsreason.io.tables.parsing.spellings import DATE_AND_TIME, MISSING, MONTHS, TIME, date_parts, plain
from tsreason.io.tables.timing.frequency import place, spell
from tsreason.io.tables.timing.steps import DAY, HOUR, MINUTE, SECOND, Ints, find_step
from tsreason.options.tables import DATE_ORDERS
from tsreason.records import Floats

NAT = np.iinfo(np.int64).min
_EPOCH = date(1970, 1, 1).toordinal()
_EARLIEST, _LATEST = np.array(["1000", "3000"], "datetime64[us]").view(np.int64)
_TIME = re.compile(TIME)
# Hours from UTC. Names that mean several zones (CST, IST, BST) are left out.
_ZONES = {"z": 0, "utc": 0, "gmt": 0, "wet": 0, "west": 1, "cet": 1, "cest": 2, "mez": 1, "mesz": 2, "eet": 2}
_ZONES |= {"eest": 3, "est": -5, "edt": -4, "mst": -7, "mdt": -6, "pst": -8, "pdt": -7, "jst": 9}


def _year(text: str) -> int:
    return int(text) + (0 if len(text) > 2 else 2000 if int(text) < 40 else 1900)


def _day(parts: dict[str, str] | None, order: str) -> int:
    """A date's clock reading, or `NAT` if there is no such date."""
    if parts is None:
        return NAT
    if "first" in parts:
        names = [{"d": "day", "m": "month", "y": "year"}[letter] for letter in order]
        parts = dict(zip(names, (parts["first"], parts["second"], parts["third"]), strict=True))
        if len(parts["year"]) == 1:
            return NAT
    try:
        if "week" in parts:
            found = date.fromisocalendar(int(parts["year"]), int(parts["week"]), 1)
        else:
            month = MONTHS.get(parts.get("name", "")) or int(parts.get("month") or 3 * int(parts["quarter"]) - 2)
            found = date(_year(parts["year"]), month, int(parts.get("day") or 1))
    except ValueError:
        return NAT
    return (found.toordinal() - _EPOCH) * DAY


def _time(text: str) -> tuple[int, int]:
    """A time of day, or `NAT` if it is none, and its offset from UTC, or `NAT` if it has none."""
    if not text:
        return 0, NAT
    match = _TIME.fullmatch(plain(text))
    if match is None or (match["zone"] or "z") not in _ZONES:
        return NAT, NAT
    hour, minute = int(match["hour"]), int(match["minute"] or 0)
    second = float((match["second"] or "0").replace(",", "."))
    if hour > (12 if match["half"] else 24) or minute > 59 or second > 60:
        return NAT, NAT
    if match["half"]:
        hour = hour % 12 + 12 * (match["half"] == "p")
    offset = _ZONES[match["zone"]] * HOUR if match["zone"] else NAT
    if match["offset"]:
        digits = match["offset"][1:].replace(":", "")
        hours, minutes = divmod(int(digits), 100) if len(digits) > 2 else (int(digits), 0)
        if hours > 14:
            return NAT, NAT
        offset = int(match["offset"][0] + "1") * (hours * HOUR + minutes * MINUTE)
    return hour * HOUR + minute * MINUTE + round(second * SECOND), offset


def _index(clock: Ints | Floats) -> pd.DatetimeIndex:
    """Clock readings as timestamps, with NaT for `NAT` or NaN."""
    return pd.DatetimeIndex(clock.astype("datetime64[us]"))


def _evenness(days: Ints) -> float:
    """The share of steps that have a reading, or 0 if there is no step."""
    days = np.unique(days)
    if find_step(days) is None:
        return 0.0
    try:
        return len(days) / len(place(_index(days), np.array([0, len(days)]), [""])[0].index)
    except InputError:
        return 0.0


def _read_days(cells: Cells, name: str, texts: pa.Array, order: str | None, regular: bool) -> Ints:
    spellings, codes = distinct(texts)
    parts = [date_parts(text) for text in spellings]
    wanted = np.array([text.lower() not in MISSING for text in spellings])
    unordered = any(one and "first" in one for one in parts)

    def cell(at: int) -> str:
        return cells.at(int((codes == at).argmax()), name)

    orders: Sequence[str] = [order] if order else DATE_ORDERS if unordered else ["ymd"]
    readings = {one: np.array([_day(part, one) for part in parts]) for one in orders}
    valid = {one: days for one, days in readings.items() if not (wanted & (days == NAT)).any()}
    if not valid:
        best = min(readings, key=lambda one: (readings[one] == NAT).sum())
        at = int((wanted & (readings[best] == NAT)).argmax())
        whose = "" if order else ", which the other dates have"
        hint = f" in the order {best}{whose}" if "first" in (parts[at] or ()) else ""
        raise InputError(
            f"{cell(at)} is not a date{hint}. Write it like 2024-01-31, or name another column with --time."
        )
    if "dmy" in valid and any(one and one.get("mark") == "." for one in parts):  # nobody dots a date month first
        return valid["dmy"][codes]
    if regular and len(valid) > 1:
        # 01/02/2020, 01/03/2020 ... 01/01/2021 are months, not twelve days of each January.
        evenness = {one: _evenness(days[wanted]) for one, days in valid.items()}
        if max(evenness.values()) > 0.6:
            valid = {one: days for one, days in valid.items() if evenness[one] > 0.3}
    days, *others = valid.values()
    for other in others:
        if (other != days).any():
            at = int((other != days).argmax())
            meanings = " or ".join(spell(np.datetime64(int(one[at]), "us")) for one in (days, other))
            options = " or ".join(f"--date-order {one}" for one in valid)
            raise InputError(f"{cell(at)} could be {meanings}. Say which with {options}.")
    return days[codes]


def read_clock(cells: Cells, name: str, texts: pa.Array) -> tuple[Ints, Ints]:
    """Times of day, and their offsets from UTC (`NAT` where there is none)."""
    spellings, codes = distinct(texts)
    clock, offsets = np.array([_time(text) for text in spellings]).T[:, codes]
    advice = "Write it like 14:30, or 14:30:00+01:00."
    cells.refuse(clock == NAT, name, f"has a time or a zone that cannot be read. {advice}")
    return clock, offsets


def _parsed(cells: Cells, name: str, order: str | None, regular: bool) -> pd.DatetimeIndex:
    column = cells.columns[name]
    if pa.types.is_temporal(column.type):
        return pd.DatetimeIndex(column.to_pandas()).as_unit("us")
    with suppress(pa.ArrowInvalid):  # ISO 8601 with no zone needs none of what follows
        return pd.DatetimeIndex(cells.texts(name).cast(pa.timestamp("us")).to_numpy())
    coded = cells.texts(name).dictionary_encode()
    whole = pc.replace_substring_regex(coded.dictionary, "[\\s\u00a0\u202f]+", " ")
    days, times = (part.take(coded.indices) for part in pc.extract_regex(whole, DATE_AND_TIME).flatten())
    local = _read_days(cells, name, days, order, regular)
    present = local != NAT
    clock, offsets = read_clock(cells, name, times)
    local = np.where(present, local + clock, NAT)
    zoned = offsets != NAT
    if not zoned.any():
        return _index(local)
    cells.refuse(present & ~zoned, name, "has no time zone, and other rows have.")
    if np.ptp(offsets[present]) and not np.ptp(clock[present]):  # the same local time, summer and winter
        return _index(local)
    instants = np.where(present, local - offsets, NAT)
    latest = timezone(timedelta(microseconds=int(offsets[instants.argmax()])))
    return _index(instants).tz_localize("UTC").tz_convert(latest)


def read_dates(cells: Cells, name: str, order: str | None = None, regular: bool = True) -> pd.DatetimeIndex:
    """A column of dates, with NaT for an empty cell. `regular` says that they should be evenly spaced."""
    times = _parsed(cells, name, order, regular)
    # Databases write 0001-01-01 and 9999-12-31 for "no date".
    outside = (times.asi8 != NAT) & ((times.asi8 < _EARLIEST) | (times.asi8 >= _LATEST))
    cells.refuse(outside, name, "is not between the years 1000 and 2999.")
    return times


def from_parts(cells: Cells, name: str, year: Floats, month: Floats | int, day: Floats | int) -> pd.DatetimeIndex:
    """Dates from their parts. `name` is the column to blame for a date that does not exist."""
    present = ~np.isnan(year + month + day)
    years, numbers, dates = (
        np.where(present, part, 2000 if part is year else 1).astype(np.int64) for part in (year, month, day)
    )
    months = ((years - 1970) * 12 + numbers - 1).astype("datetime64[M]")
    days = months.astype("datetime64[D]") + (dates - 1)
    bad = (years < 1000) | (years > 2999) | (numbers < 1) | (numbers > 12) | (days.astype("datetime64[M]") != months)
    cells.refuse(bad, name, "gives a date that does not exist.")
    return _index(np.where(present, days.astype(np.int64) * DAY, NAT))


def from_numbers(cells: Cells, name: str, numbers: Floats, dated: bool) -> pd.DatetimeIndex | None:
    """Numbers that stand for dates: 20240131, 202401 or Unix time, and in a `dated` column years and serial days.

    Any others count steps, and give None.
    """
    known = numbers[~np.isnan(numbers)]
    low, high, whole = known.min(), known.max(), not (known % 1).any()
    if whole and low >= 1500_01_01 and high <= 2200_12_31 and (known // 100 % 100).max() <= 12:
        return from_parts(cells, name, numbers // 10_000, numbers // 100 % 100, numbers % 100)
    if whole and low >= 1500_01 and high <= 2200_12 and (known % 100).max() <= 12:
        return from_parts(cells, name, numbers // 100, numbers % 100, 1)
    if dated and low >= 1000 and high <= 2200:
        months = (known % 1 * 100).round(6)
        if whole or (np.isin(months, np.arange(1, 13)).all() and (months % 10).any()):  # 2024, or 2024.01
            return from_parts(cells, name, numbers // 1, 1 if whole else np.rint(numbers % 1 * 100), 1)
    if dated and low >= 15_000 and high <= 80_000:
        cells.notes.append(f"Column {name!r} was read as a spreadsheet's serial dates.")
        return _index(np.rint((numbers - 25_569) * 86_400) * SECOND)  # their day 25,569 is 1 January 1970
    for scale in (1, 1e3, 1e6, 1e9):
        if low >= 1e8 * scale and high < 5e9 * scale:
            return _index(np.rint(numbers * (SECOND / scale))).tz_localize("UTC")
    return None


def in_zone(times: pd.DatetimeIndex, zone: str, series: Ints) -> pd.DatetimeIndex:
    """Timestamps in a named zone. Of a local time that a series has twice, the earlier row is summer time."""
    try:
        found = ZoneInfo(zone)
    except (ZoneInfoNotFoundError, ValueError, OSError) as error:
        raise InputError(f"Unknown time zone {zone!r}. Use a name such as Europe/Berlin or UTC.") from error
    if times.tz is not None:
        return times.tz_convert(found)
    if times.is_normalized:
        return times
    newest_first = (np.diff(times.asi8) < 0).mean() > 0.5 if len(times) > 1 else False
    again = pd.DataFrame({"series": series, "time": times}).duplicated(keep="last" if newest_first else "first")
    zoned = times.tz_localize(found, ambiguous=~again.to_numpy(), nonexistent="NaT")
    if (skipped := zoned.isna() & times.notna()).any():
        raise InputError(
            f"{spell(times[skipped][0])} does not exist in {zone}: the clocks went forward. Check --timezone."
        )
    return zoned
