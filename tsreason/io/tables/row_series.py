"""Tables with one series to a row, as M4's files and many spreadsheets have."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa

from tsreason.io.tables import columns
from tsreason.io.tables.parsing.cells import Cells
from tsreason.io.tables.parsing.spellings import kind
from tsreason.options.tables import TableOptions


def _dated_steps(names: list[str]) -> list[str]:
    """The columns that are named by a date or a year, if they are most of the table or its end."""
    steps = [name for name in names if kind(name) == "date" or re.fullmatch(r"(1[7-9]|20)\d\d", name)]
    enough = len(steps) >= 3 and (len(steps) > len(names) / 2 or names[-len(steps) :] == steps)
    return steps if enough else []


def _numbered_steps(cells: Cells, options: TableOptions) -> list[str]:
    """The columns that are named like V2, V3 and V4, in that order."""
    names = list(cells.columns)
    stem = re.sub(r"\d+$", "", names[len(names) // 2])
    steps = [name for name in names if re.fullmatch(re.escape(stem) + r"\d+", name)]
    steps.sort(key=lambda name: int(name.removeprefix(stem)))
    if steps and (cells.kind(steps[0]) != "number" or steps[0] in map(cells.find, options.id or ())):
        return steps[1:]  # M4's V1 names the series
    return steps


def _row_ids(cells: Cells, options: TableOptions, labels: list[str], dated: bool) -> list[str]:
    """The first choice of columns that gives every row a name of its own."""
    if options.id:
        choices = [[cells.find(name) for name in options.id]]
    else:
        texts = [name for name in labels if cells.kind(name) == "text"]
        usual = columns.named(labels, columns.ID_NAMES)
        choices = [[usual] if usual else [], *([name] for name in texts), texts, labels[:1] if dated else []]
    for chosen in filter(None, choices):
        if columns.group(cells, chosen).max() + 1 == len(cells.rows):
            return chosen
    return []


def _stacked(cells: Cells, steps: Sequence[str], kept: Sequence[str], dated: bool) -> Cells:
    """One row for each cell of the `steps` columns, with its row's cells of the `kept` columns."""
    parts = [cells.columns[name] for name in steps]
    if len({part.type for part in parts}) > 1:
        parts = [cells.texts(name) for name in steps]
    row = np.tile(np.arange(len(cells.rows)), len(steps))
    long = {name: cells.columns[name].take(row) for name in kept} | {"value": pa.concat_arrays(parts)}
    if dated:
        long["date"] = pa.array(steps).take(np.repeat(np.arange(len(steps)), len(cells.rows)))
    return Cells(cells.name, long, cells.rows[row], cells.separator, [*cells.notes, "Each row was read as one series."])


def long_form(cells: Cells, options: TableOptions) -> tuple[Cells, TableOptions] | None:
    """The same table with one reading to a row, and the options that read it. None if its rows are not series."""
    names = list(cells.columns)
    if options.time or (options.target and options.target != ["all"]) or len(names) < 4:
        return None
    steps = _dated_steps(names)
    dated = bool(steps)
    steps = steps or _numbered_steps(cells, options)
    step_names = set(steps)
    labels = [name for name in names if name not in step_names]
    if any(cells.kind(name) == "date" for name in labels):
        return None
    if not dated:
        has_time = columns.named(labels, (*columns.DATE_NAMES, *columns.STEP_NAMES))
        if has_time or len(steps) < (2 if options.id else 6):
            return None
    ids = _row_ids(cells, options, labels, dated)
    if not ids and not (dated and len(cells.rows) == 1):
        return None
    long = _stacked(cells, steps, [*ids, *map(cells.find, options.static)], dated)
    return long, replace(options, target=["value"], id=ids, time=["date"] if dated else [])
