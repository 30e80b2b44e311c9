"""The options that make a table with repeated or uneven timestamps readable. Each is tried before it is offered."""

import shlex
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from tsreason.errors import InputError
from tsreason.io.tables import columns
from tsreason.io.tables.layout import Repeated, Rows, lay_out
from tsreason.io.tables.parsing import dates
from tsreason.io.tables.timing.frequency import Uneven
from tsreason.io.tables.timing.steps import DAY, WEEK, parse_step
from tsreason.options.tables import TableOptions

_FREQUENCIES = (
    *("ms", "10ms", "100ms", "s", "2s", "5s", "10s", "15s", "30s"),
    *("min", "2min", "5min", "10min", "15min", "20min", "30min", "h", "2h", "3h", "6h", "12h"),
    *("D", "W", "2W", "MS", "QS", "YS"),
)
# One zone for each common rule by which clocks change.
_ZONES = ("Europe/Berlin", "Europe/London", "Europe/Athens", "America/New_York", "Australia/Sydney", "Pacific/Auckland")


def _works(rows: Rows, options: TableOptions) -> bool:
    try:
        lay_out(rows, options)
    except InputError:
        return False
    return True


def _telling_column(rows: Rows, unused: Sequence[str]) -> str | None:
    """A column that sorts the rows into a few series, none of which repeats a timestamp."""
    for name in unused[:40]:
        labels = columns.group(rows.cells, [name])[rows.order]
        repeats = pd.DataFrame({"series": rows.series, "label": labels, "when": rows.when}).duplicated()
        if labels.max() < len(labels) / 2 and not repeats.any():
            return name
    return None


def _zone(rows: Rows, options: TableOptions) -> str | None:
    """A zone whose clocks went back at every repeated time."""
    if not rows.dated or rows.times.tz is not None:
        return None
    for zone in _ZONES:
        try:
            times = dates.in_zone(rows.times, zone, rows.series)
        except InputError:
            continue
        by = np.lexsort((times.asi8, rows.series))
        if _works(replace(rows, order=rows.order[by], times=times[by], read=rows.read[by]), options):
            return zone
    return None


def _frequencies(rows: Rows, options: TableOptions) -> Iterator[str]:
    """From the shortest that leaves few steps empty. Rows go to days, and not to weeks, unless they are far apart."""
    gaps = rows.gaps
    far_apart = WEEK if options.fill is None else 4 * WEEK
    usual = float(np.quantile(gaps, 0.8, method="lower")) if len(gaps) else DAY
    if len(gaps) and np.median(gaps) < far_apart:
        usual = DAY if rows.times.is_normalized else min(usual, DAY)
    yield from (freq for freq in _FREQUENCIES[:-1] if 1.05 * parse_step(freq).length >= usual)
    yield _FREQUENCIES[-1]


def _step_options(rows: Rows, options: TableOptions) -> str | None:
    """As few as will do of --freq and --combine."""
    if not options.combine and _works(rows, replace(options, combine="mean")):
        return "--combine mean"
    if not rows.dated or options.freq:
        return None
    for freq in _frequencies(rows, options):
        if _works(rows, replace(options, freq=freq)):
            return f"--freq {freq}"
        if _works(rows, replace(options, freq=freq, combine="mean")):
            return f"--freq {freq} --combine mean"
    return None


def with_remedy(
    fault: Repeated | Uneven, rows: Rows, options: TableOptions, ids: Sequence[str], unused: Sequence[str]
) -> InputError:
    """The fault, followed by options that work on this table. `unused` are the columns that have no role yet."""
    cause = str(fault)
    if isinstance(fault, Uneven):
        row = "" if fault.at is None else f", row {rows.number(fault.at)}"
        cause = f"{rows.cells.name}{row}: {fault.fault}"
    many_repeats = len(rows.gaps) + len(rows.names) < 0.9 * len(rows.order)
    if many_repeats and (column := _telling_column(rows, unused)):
        named = shlex.quote(",".join([*ids, column]))
        return InputError(f"{cause} Column {column!r} seems to tell several series apart. If so, give --id {named}.")
    if isinstance(fault, Repeated) and (zone := _zone(rows, options)):
        return InputError(
            f"{cause} The clocks went back then: give --timezone {zone}, or your own zone if it changes with that one."
        )
    remedy = _step_options(rows, options)
    if remedy is None:
        return InputError(f"{cause} Correct that, or give --time none to take the rows in their order.")
    choice = " (or sum in place of mean, for amounts that add up)" if "--combine" in remedy else ""
    mend = (
        "If the table holds several series, add a column that names them. If not,"
        if many_repeats
        else "Correct that, or"
    )
    return InputError(f"{cause} {mend} give {remedy}{choice}.")
