"""What each column of a table is for: the user's options first, then names and contents, and never a silent guess."""

import re
from collections.abc import Sequence
from itertools import combinations

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from tsreason.errors import InputError, listing
from tsreason.io.tables.parsing import dates
from tsreason.io.tables.parsing.cells import Cells, distinct
from tsreason.io.tables.parsing.numerals import read_numbers
from tsreason.io.tables.parsing.spellings import MONTHS, key, plain
from tsreason.io.tables.timing.steps import HOUR, MINUTE, Ints
from tsreason.options.tables import TableOptions
from tsreason.records import Floats

# Names are `key`s, best first.
TARGET_NAMES = ("y", "target", "value", "values")
ID_NAMES = ("uniqueid", "itemid", "seriesid", "seriesname", "series", "id")
DATE_NAMES = ("ds", "date", "datetime", "timestamp", "datum", "fecha", "dt")
_COUNTER_NAMES = ("t", "time", "timeidx", "timestep", "step", "index")
STEP_NAMES = (*_COUNTER_NAMES, "period", "day", "week", "month")
_PART_NAMES = {"jahr": "year", "monat": "month"} | {part: part for part in ("year", "quarter", "month", "week", "day")}
_CLOCK_NAMES = {"hour": HOUR, "hr": HOUR, "stunde": HOUR, "minute": MINUTE, "time": 0, "zeit": 0, "uhrzeit": 0}
_ID_LIKE = re.compile(
    r".*[a-z]I[Dd]|(?i:(.*[ _]id|store|shop|item|sku|product|dept|station|site|sensor)[ _]?(nbr|no|name)?)"
)


def header_hints(options: TableOptions) -> set[str]:
    """Names that a header is likely to hold."""
    given = [*(options.target or ()), *(options.id or ()), *(options.time or ()), *options.covariates]
    return {*TARGET_NAMES, *ID_NAMES, *DATE_NAMES, *map(key, given)}


def named(columns: Sequence[str], names: Sequence[str]) -> str | None:
    """The column that has the best of some usual names."""
    keys = {key(column): column for column in reversed(columns)}
    return next((keys[name] for name in names if name in keys), None)


def time_columns(cells: Cells, options: TableOptions, free: Sequence[str]) -> list[str]:
    """The columns that give each row's time: a date, its parts or a step number. `free` are not targets or ids."""
    if options.time is not None:
        return [cells.find(name) for name in options.time]
    dated = [name for name in free[:200] if cells.kind(name) == "date"]
    if len(dated) > 1 and not named(dated, DATE_NAMES):
        raise InputError(f"{cells.name} has several columns of dates: {listing(dated)}. Pick one with --time.")
    if dated:
        return [named(dated, DATE_NAMES) or dated[0]]
    if found := named(free, DATE_NAMES):
        return [found]
    parts = {_PART_NAMES[key(name)]: name for name in free if key(name) in _PART_NAMES}
    if "year" in parts:
        if "month" in parts:
            return [parts[part] for part in ("year", "month", "day") if part in parts]
        return [parts[part] for part in ("year", "week" if "week" in parts else "quarter") if part in parts]
    found = named([name for name in free if key(name) in STEP_NAMES and cells.kind(name) == "number"], STEP_NAMES)
    if found is None and cells.kind(first := next(iter(cells.columns))) == "text" and key(first) in STEP_NAMES:
        raise InputError(
            f"{cells.at(0, first)} is not a date. Write dates like 2024-01-31, "
            "or give --time none to take the rows in their order."
        )
    return [found] if found else []


def _part(cells: Cells, name: str) -> Floats:
    """A year, month, day or hour as a number."""
    if cells.kind(name) != "text":
        return read_numbers(cells, name)[0]
    spellings, codes = distinct(cells.texts(name))
    spelled = MONTHS | {f"q{number}": number for number in range(1, 5)}
    return np.array([spelled.get(plain(text).rstrip("."), 0) for text in spellings], dtype=np.float64)[codes]


def _clock_columns(cells: Cells, options: TableOptions, names: Sequence[str]) -> list[str]:
    """Other columns that give the time of day. "time" must be text such as 14:30, and minutes alone will not do."""
    wanted = _CLOCK_NAMES.keys() - {key(name) for name in options.target or ()}
    found = [name for name in cells.columns if key(name) in wanted and name not in names]
    found = [name for name in found if _CLOCK_NAMES[key(name)] or cells.kind(name) == "text"]
    return found if any(key(name) != "minute" for name in found) else []


def read_times(cells: Cells, names: list[str], options: TableOptions) -> pd.DatetimeIndex | Floats:
    """Each row's timestamp, or its step number. A column of hours that tells repeated dates apart joins `names`."""
    parts = {_PART_NAMES.get(key(name)): name for name in names}
    first, rest = names[0], names[1:]
    if cells.kind(first) == "missing":
        raise InputError(f"{cells.name}: column {first!r} is empty. Give --time none to take the rows in their order.")
    if "year" in parts:
        found = {part: _part(cells, name) for part, name in parts.items() if part}
        if len(found) == 1 and (found["year"][0] < 100 or (found["year"] % 1 > 0).any()):
            return found["year"]
        month = found.get("month", 3 * found["quarter"] - 2 if "quarter" in found else 1)
        times = dates.from_parts(cells, names[len(found) - 1], found["year"], month, found.get("day", 1))
        if "week" in found:  # ISO weeks: the first is the one that holds 4 January
            mondays = times + pd.to_timedelta(3 - (times.day_of_week + 3) % 7, "D")
            times = mondays + pd.to_timedelta(found["week"] - 1, "W")
        rest = [name for name in names if key(name) not in _PART_NAMES]
    elif cells.kind(first) == "number":
        numbers = read_numbers(cells, first, options.decimal)[0]
        times = dates.from_numbers(cells, first, numbers, key(first) not in _COUNTER_NAMES)
        steps_not_years = key(first) in ("ds", *STEP_NAMES) and np.isin(numbers, np.arange(10_000)).all()
        if times is None or steps_not_years:
            if rest:
                raise InputError(f"{cells.name}: column {first!r} holds no dates, so --time takes only that column.")
            return numbers
    else:
        times = dates.read_dates(cells, first, options.date_order)
    if options.time is None and times.dropna().is_normalized and times.has_duplicates:
        rest = _clock_columns(cells, options, names)
        names += rest
    for name in rest:
        if cells.kind(name) == "text":
            clock = dates.read_clock(cells, name, cells.texts(name))[0].astype(np.float64)
        else:
            clock = _part(cells, name) * (_CLOCK_NAMES.get(key(name)) or HOUR)
        cells.refuse(~((clock >= 0) & (clock <= 24 * HOUR)), name, "is not a time of day. Check --time.")
        times = times + np.rint(clock).astype("timedelta64[us]")
    return times


def group(cells: Cells, names: Sequence[str]) -> Ints:
    """For each row, the number of its combination of values in these columns, in order of first appearance."""
    codes = np.zeros(len(cells.rows), dtype=np.int64)
    for count, name in enumerate(names):
        coded = cells.texts(name).dictionary_encode()
        codes = codes * len(coded.dictionary) + coded.indices.to_numpy()
        codes = pd.factorize(codes)[0] if count else codes
    return codes


def id_columns(cells: Cells, options: TableOptions, free: Sequence[str], when: np.ndarray | None) -> list[str]:
    """The columns that tell series apart. `when` is each row's time as a number, if the table has times."""
    if options.id is not None:
        return [cells.find(name) for name in options.id]
    rows = len(cells.rows)

    def count(name: str) -> int:
        return pc.count_distinct(cells.columns[name]).as_py()

    usual = named(free, ID_NAMES)
    if usual and (key(usual) != "id" or count(usual) < rows):  # an `id` that never repeats numbers the rows
        return [usual]
    labels = [name for name in free[:40] if cells.kind(name) == "text" or _ID_LIKE.fullmatch(name)]
    labels = [name for name in labels if 1 < count(name) <= rows / 2]
    if when is None:
        if labels:
            raise InputError(
                f"{cells.name} has no time column, and {labels[0]!r} may name several series. "
                f"If it does, give --id {labels[0]!r}. If the rows are one series, give --id none."
            )
        return []
    moments, seen = pd.factorize(when)
    # A few repeated timestamps are a mistake to report, not a sign of several series.
    if len(seen) <= 0.8 * rows:
        for size in (1, 2, 3):
            for chosen in combinations(labels[:8], size):
                if len(pd.unique(group(cells, chosen) * len(seen) + moments)) > 0.98 * rows:
                    return list(chosen)
    # Two sensors that report in turn repeat no timestamp.
    return [name for name in labels if _ID_LIKE.fullmatch(name) and cells.kind(name) == "text"][:1]


def target_columns(cells: Cells, options: TableOptions, free: Sequence[str]) -> list[str]:
    """The columns to forecast. `free` are those that have no other use."""
    everything = options.target == ["all"] and "all" not in cells.columns
    if options.target and not everything:
        return [cells.find(name) for name in options.target]
    if not everything and (usual := named(free, TARGET_NAMES)):
        return [usual]
    numeric = [name for name in free if cells.kind(name) == "number"]
    if len(numeric) > 1 and (numeric[0] == "column 1" or key(numeric[0]) in ("id", "unnamed:0", "instant", "no")):
        counter = np.sort(read_numbers(cells, numeric[0])[0])
        numeric = numeric[1:] if (np.diff(counter) == 1).all() else numeric
    if not numeric:
        raise InputError(
            f"{cells.name} has no column of numbers to forecast. Its columns are {listing(list(cells.columns))}. "
            "Name one with --target."
        )
    if len(numeric) > 1 and not everything:
        raise InputError(
            f"{cells.name} has several columns of numbers: {listing(numeric)}. "
            "Say which to forecast with --target, or give --target all."
        )
    return numeric
