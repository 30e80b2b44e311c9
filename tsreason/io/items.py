"""A user's own multiple-choice items, one JSON object to a line."""

import hashlib
import json
import math
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from tsreason import timeline
from tsreason.errors import InputError, require_known
from tsreason.io.datasets import make_dataset
from tsreason.io.text import read_text
from tsreason.records import LETTERS, SPLITS, Dataset, Floats, Item, Series

MAX_POINTS = 1_000_000
MAX_SERIES = 16  # in one item
MAX_LINE = 2**26  # characters
REQUIRED = ("series", "question", "options", "answer")
_ABOUT_SERIES = ("setting", "unit", "start", "freq", "caption")
_ABOUT_ITEM = ("kind", "skill", "domain", "difficulty", "split", "evidence")


def _text(row: Mapping[str, Any], field: str) -> str:
    value = row.get(field)
    if isinstance(value, list | dict | bool):
        raise InputError(f'"{field}" must be text')
    return "" if value is None else str(value).encode(errors="replace").decode().strip()


def _values(numbers: Any) -> Floats:
    if not isinstance(numbers, list) or not 0 < len(numbers) <= MAX_POINTS:
        raise InputError(f'"series" must be a list of 1 to {MAX_POINTS:,} numbers, or a list of such lists')
    if not set(map(type, numbers)) <= {int, float, type(None)}:
        odd = next(one for one in numbers if type(one) not in (int, float, type(None)))
        raise InputError(f'"series" holds {odd!r:.40}, which is not a number. Write null for a missing reading')
    values = np.array(numbers, dtype=np.float64)
    if np.isinf(values).any() or np.isnan(values).all():
        raise InputError('"series" holds an infinite value, or no readings at all')
    return values


def _series(row: Mapping[str, Any]) -> list[Series]:
    given = row["series"]
    several = isinstance(given, list) and 0 < len(given) <= MAX_SERIES and all(isinstance(one, list) for one in given)
    about: dict[str, Any] = {field: _text(row, field) for field in _ABOUT_SERIES}
    found = []
    for values in map(_values, given if several else [given]):
        if about["start"] and about["freq"]:
            try:
                np.datetime64(about["start"])
                timeline.labels(about["start"], about["freq"], 2)
            except ValueError as error:
                raise InputError(
                    '"start" must be like 2024-03-01 or 2024-03-01T09:00, and "freq" like D or 15min'
                ) from error
        # By content, so that a series which several items repeat is stored, and read by a local model, once.
        digest = hashlib.sha256(values.tobytes() + json.dumps(about).encode()).hexdigest()[:12]
        found.append(Series(f"series-{digest}", values, **about))
        about["caption"] = ""
    return found


def _answer(given: Any, options: tuple[str, ...]) -> int:
    if isinstance(given, float) and math.isfinite(given) and given.is_integer():
        given = int(given)
    if type(given) is int and 0 <= given < len(options):
        return given
    if isinstance(given, str):
        text = given.strip()
        by_letter = {letter: index for index, letter in enumerate(LETTERS[: len(options)])}
        meanings = {index for index, option in enumerate(options) if text in (option, str(index))}
        meanings |= {by_letter[text.upper()]} if text.upper() in by_letter else set()
        if len(meanings) == 1:
            return meanings.pop()
    raise InputError(f'"answer" must be the index of an option, from 0 to {len(options) - 1}, not {given!r:.40}')


def _item(row: Any, number: int) -> tuple[list[Series], Item]:
    if not isinstance(row, dict):
        raise InputError("each line must be one JSON object")
    row = {field.strip().lower(): value for field, value in row.items()}
    if missing := [field for field in REQUIRED if row.get(field) is None]:
        raise InputError(f'"{missing[0]}" is missing. An item needs {", ".join(REQUIRED)}')
    if not isinstance(row["options"], list) or not 2 <= len(row["options"]) <= len(LETTERS):
        raise InputError(f'"options" must be a list of 2 to {len(LETTERS)} texts')
    options = tuple(_text({"options": json.dumps(o) if isinstance(o, bool) else o}, "options") for o in row["options"])
    if not _text(row, "question"):
        raise InputError('"question" is blank')
    series = _series(row)
    about: dict[str, Any] = {field: _text(row, field) for field in _ABOUT_ITEM}
    about["kind"], about["split"] = about["kind"] or "own", about["split"].lower()
    if about["split"]:
        require_known("split", about["split"], SPLITS)
    id = _text(row, "id") or f"item-{number}"
    return series, Item(
        id,
        "qa",
        set_id=id,
        series_ids=tuple(one.id for one in series),
        question=_text(row, "question"),
        options=options,
        answer=_answer(row["answer"], options),
        group=_text(row, "group") or hashlib.sha256(series[0].values.tobytes()).hexdigest()[:12],
        **about,
    )


def read_items(path: Path) -> Dataset:
    series: list[Series] = []
    items: dict[str, Item] = {}
    for number, line in enumerate(read_text(path).split("\n"), start=1):
        if not line.strip():
            continue
        try:
            if len(line) > MAX_LINE:
                raise InputError(f"it is longer than {MAX_LINE:,} characters")
            shown, item = _item(json.loads(line), len(items) + 1)
            if items.setdefault(item.id, item) is not item:
                raise InputError(f"the id {item.id!r} is used twice")
        except json.JSONDecodeError as error:
            raise InputError(
                f"{path}, line {number}, is not valid JSON: {error.msg} at column {error.colno}."
            ) from error
        except RecursionError as error:
            raise InputError(f"{path}, line {number}, is nested too deeply.") from error
        except (ValueError, OverflowError) as error:
            raise InputError(f"{path}, line {number}: {str(error).rstrip('.')}.") from error
        series += shown
    if not items:
        raise InputError(f"{path} holds no items.")
    return make_dataset(path.stem, series, items.values())
