"""A user's own multiple-choice items: JSON Lines, or a JSON array."""

import json
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import Any

from tsreason.errors import InputError, require_known
from tsreason.io.files import replacing
from tsreason.io.importers import fields
from tsreason.io.importers.answer_key import FORMS, AnswerKey, option_with_value
from tsreason.io.importers.rows import Row, read_rows
from tsreason.io.store.datasets import make_dataset
from tsreason.records import SPLITS, Dataset, Item, Series

MAX_SERIES = 16  # in one item
REQUIRED = ("series", "question", "options", "answer")
_ABOUT_SERIES = ("setting", "unit", "start", "freq", "caption")
_ABOUT_ITEM = ("kind", "skill", "domain", "difficulty", "split", "evidence")
OPTIONAL = ("id", "group", *_ABOUT_SERIES, *_ABOUT_ITEM)
_HOW_TO_SAY = (
    'Add "answers": "value" to the first item if answers are the options themselves, '
    '"answers": "index" if they count from 0, or "answers": "from-1"'
)

Entry = tuple[list[Series], Item]


def _series(row: Mapping[str, Any]) -> list[Series]:
    given = row["series"]
    several = isinstance(given, list) and given and all(map(_is_series, given))
    if several and len(given) > MAX_SERIES:
        raise InputError(f'"series" must be a list of numbers, or a list of at most {MAX_SERIES} such lists')
    about = {field: fields.text(row.get(field), field) for field in _ABOUT_SERIES}
    about["start"], about["freq"] = fields.timing(about["start"], about["freq"])
    return [
        fields.series_of(fields.values(one, "series"), **about | ({"caption": ""} if number else {}))
        for number, one in enumerate(given if several else [given])
    ]


def _is_series(given: Any) -> bool:
    return isinstance(given, list) or (isinstance(given, str) and given.lstrip().startswith("["))


def _by_plain_name(row: Mapping[str, Any]) -> dict[str, Any]:
    return {field.strip().lower(): value for field, value in row.items()}


def read_item(
    row: Mapping[str, Any], number: int, read_answer: Callable[[Any, tuple[str, ...]], int] = fields.answer
) -> Entry:
    row = _by_plain_name(row)
    if missing := [field for field in REQUIRED if row.get(field) is None]:
        raise InputError(f'"{missing[0]}" is missing. An item needs {", ".join(REQUIRED)}')
    options = fields.options(row["options"])
    if not (question := fields.text(row["question"], "question")):
        raise InputError('"question" is blank')
    series = _series(row)
    about: dict[str, Any] = {field: fields.text(row.get(field), field) for field in _ABOUT_ITEM}
    about["kind"], split = about["kind"] or "own", about["split"].lower()
    about["split"] = fields.SPLIT_NAMES.get(split, split)
    if split:
        require_known("split", about["split"], SPLITS)
    id = fields.text(row.get("id"), "id") or f"item-{number}"
    return series, Item(
        id,
        "qa",
        set_id=id,
        series_ids=tuple(one.id for one in series),
        question=question,
        options=options,
        answer=read_answer(row["answer"], options),
        group=fields.text(row.get("group"), "group") or fields.content_id(series[0].values),
        **about,
    )


def _entries(path: Path, rows: Iterable[Row], key: AnswerKey) -> Iterator[tuple[Row, Entry]]:
    """The user can mend their own file, so its first bad row is an error. `answers` holds for later items too."""
    ids = set()
    for number, row in enumerate(rows, start=1):
        try:
            if isinstance(form := _by_plain_name(row.fields()).get("answers"), str):
                require_known("form of answers", form, FORMS)
                key.form = form
            shown, item = read_item(row.fields(), number, partial(key.read, row.place))
            if item.id in ids:
                raise InputError(f"the id {item.id!r} is used twice")
        except (ValueError, TypeError, OverflowError) as error:
            raise InputError(f"{path}, {row.place}: {str(error).rstrip('.')}.") from error
        ids.add(item.id)
        yield row, (shown, item)
    key.require_clear(str(path))


def read_items(path: Path, rows: Iterable[Row]) -> Dataset:
    series: dict[str, Series] = {}
    items = []
    for _, (shown, item) in _entries(path, rows, AnswerKey(_HOW_TO_SAY)):
        series.update((one.id, one) for one in shown)
        items.append(item)
    return make_dataset(path.stem, series.values(), items)


def copy_items(source: Path, out: Path, ids: Collection[str]) -> None:
    """Write some of a file's items with every field that they had, and the `id` and `answers` that they went by."""
    key = AnswerKey(_HOW_TO_SAY)
    with replacing(out) as draft, draft.open("w", encoding="utf-8", newline="\n") as file:
        for row, (_, item) in _entries(source, read_rows(source), key):
            if item.id not in ids:
                continue
            given, added = _by_plain_name(row.content), {}
            if not fields.text(given.get("id"), "id"):
                added["id"] = item.id
            # The item that showed what the answers are may not be among these.
            if key.form or option_with_value(given["answer"], item.options) not in (None, item.answer):
                added["answers"] = key.form or "index"
            file.write(json.dumps(row.content | added) + "\n")
