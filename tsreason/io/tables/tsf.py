"""Monash's .tsf format: a header of `@` lines, then one series to a line."""

from dataclasses import replace
from datetime import datetime
from pathlib import Path

import numpy as np
import pandas as pd

from tsreason.errors import InputError
from tsreason.io.tables.timing.frequency import make_indexes
from tsreason.io.tables.timing.steps import Step, parse_step
from tsreason.io.text import read_text
from tsreason.records import Covariates, History


def _span(start: str, step: Step, length: int) -> tuple[int, Step, int]:
    first = pd.Timestamp(datetime.strptime(start, "%Y-%m-%d %H-%M-%S"))
    if step.unit in ("MS", "ME"):
        step = Step("MS" if first.day == 1 else "ME" if first.is_month_end else "M", step.count)
    return int(first.as_unit("us").asm8.view(np.int64)), step, length


def read_tsf(path: Path, freq: str | None = None) -> list[History]:
    """Each series, named by its `series_name`. Its other attributes become static covariates."""
    attributes: dict[str, str] = {}
    lines = enumerate(read_text(path).split("\n"), 1)
    for _, line in lines:
        words = line.split() or [""]
        if words[0].lower() == "@attribute" and len(words) == 3:
            attributes[words[1]] = words[2].lower()
        elif words[0].lower() == "@frequency" and len(words) == 2:
            freq = freq or words[1]
        elif words[0].lower() == "@data":
            break
    step = parse_step(freq) if freq and freq != "other" else None
    dated = next((name for name, kind in attributes.items() if kind == "date"), None)
    rows = [(number, line.strip().split(":")) for number, line in lines if line.strip() and not line.startswith("#")]
    if not rows:
        raise InputError(f"{path} has no series after a line that says @data.")
    for number, cells in rows:
        if len(cells) != len(attributes) + 1:
            raise InputError(
                f"{path}, line {number}: expected {len(attributes)} attributes and the values, between colons."
            )
    records = [dict(zip(attributes, map(str.strip, cells), strict=False)) for _, cells in rows]
    names = [record.get("series_name", "") for record in records]
    if len(set(names)) < len(names) or not all(names):
        names = ["/".join(record[name] for name in record if name != dated) for record in records]
    if len(set(names)) < len(names) or not all(names):
        names = [f"{name}/{count}".lstrip("/") for count, name in enumerate(names, 1)]

    histories, spans = [], []
    for (number, cells), record, name in zip(rows, records, names, strict=True):
        try:
            values = np.array(cells[-1].rstrip(",").replace("?", "nan").split(","), dtype=np.float64)
            spans += [_span(record[dated], step, len(values))] if dated and step else []
        except ValueError as error:
            raise InputError(f"{path}, line {number}: {error}") from error
        static = {key: value for key, value in record.items() if key not in (dated, "series_name")}
        histories.append(
            History(values, name, None, step.season if step else None, covariates=Covariates(static=static))
        )
    if not spans:
        return histories
    return [replace(history, index=index) for history, index in zip(histories, make_indexes(spans), strict=True)]
