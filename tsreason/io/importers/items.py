"""A user's own items: JSON Lines, or a JSON array."""

import json
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import Any

from tsreason.errors import InputError, require_known
from tsreason.io.files import writing_text
from tsreason.io.importers import fields
from tsreason.io.importers.answer_key import FORMS, AnswerKey, option_with_value
from tsreason.io.importers.rows import Row, read_rows
from tsreason.io.store.columns import make_dataset
from tsreason.records import SPLITS, Channel, Dataset, Item, Question, Series, Traits
from tsreason.records.targets.choice import Choice
from tsreason.records.targets.target import question_sorts

MAX_SERIES = 16  # in one item
REQUIRED = ("series", "question", "answer")
_ABOUT_SERIES = ("setting", "unit", "start", "freq", "caption")
_ABOUT_ITEM = ("kind", "skill", "domain", "difficulty", "split", "evidence")
OPEN_FIELDS = tuple(field for sort in question_sorts() for field in sort.own_fields)
OPTIONAL = ("options", "id", "group", *_ABOUT_SERIES, *_ABOUT_ITEM, *OPEN_FIELDS)
_HOW_TO_SAY = (
    'Add "answers": "value" to the first item if answers are the options themselves, '
    '"answers": "index" if they count from 0, or "answers": "from-1"'
)

Entry = tuple[list[Series], Item[Any]]
ReadAnswer = Callable[[Any, tuple[str, ...]], int]


def _series(row: Mapping[str, Any]) -> list[Series]:
    given = fields.listed(row["series"])
    is_list = isinstance(given, list) and given
    has_channels = isinstance(given, dict) or (is_list and all(isinstance(one, dict) for one in given))
    about = {
        field: fields.text(row.get(field), field) for field in _ABOUT_SERIES if field != "unit" or not has_channels
    }
    about["start"], about["freq"] = fields.timing(about["start"], about["freq"])
    if has_channels:
        return [fields.series_of(fields.channels(given, fields.listed(row.get("unit") or row.get("units"))), about)]
    several = given if is_list and all(isinstance(fields.listed(one), list) for one in given) else [given]
    if len(several) > MAX_SERIES:
        raise InputError(f'"series" must be a list of numbers, or a list of at most {MAX_SERIES} such lists')
    channels = [Channel(fields.values(one, "series"), unit=about["unit"]) for one in several]
    return [fields.series_of([one], about | ({"caption": ""} if at else {})) for at, one in enumerate(channels)]


def _target(row: Mapping[str, Any], read_answer: ReadAnswer) -> Question:
    """Options make a choice. Any other sort is known by a field of its own, so that a lost field is never a guess."""
    if fields.listed(row.get("options")) not in (None, "", []):
        options = fields.options(row["options"])
        return Choice(options, read_answer(row["answer"], options))
    open_sorts = {sort.own_fields[0]: sort for sort in question_sorts() if sort.own_fields}
    for mark, sort in open_sorts.items():
        if row.get(mark) not in (None, ""):
            return sort.from_fields(row)
    others = "".join(f', or "{mark}" if the answer is {sort.form}' for mark, sort in open_sorts.items())
    raise InputError(f'"options" is missing: an item needs them{others}')


def read_item(row: Mapping[str, Any], number: int, read_answer: ReadAnswer = fields.answer) -> Entry:
    row = fields.by_plain_name(row)
    if missing := [field for field in REQUIRED if row.get(field) is None]:
        raise InputError(f'"{missing[0]}" is missing. An item needs {", ".join(REQUIRED)}')
    if not (question := fields.text(row["question"], "question")):
        raise InputError('"question" is blank')
    series = _series(row)
    about: dict[str, Any] = {field: fields.text(row.get(field), field) for field in _ABOUT_ITEM}
    kind, evidence, split = about.pop("kind") or "own", about.pop("evidence"), about["split"].lower()
    about["split"] = fields.SPLIT_NAMES.get(split, split)
    if split:
        require_known("split", about["split"], SPLITS)
    id = fields.text(row.get("id"), "id") or f"item-{number}"
    traits = Traits(fields.text(row.get("group"), "group") or fields.content_id(series[0].readings), **about)
    shown = tuple(one.id for one in series)
    return series, Item(id, "qa", kind, id, shown, _target(row, read_answer), traits, question, evidence=evidence)


def _entries(path: Path, rows: Iterable[Row], key: AnswerKey) -> Iterator[tuple[Row, Entry]]:
    """The user can mend their own file, so its first bad row is an error. `answers` holds for later items too."""
    ids = set()
    for number, row in enumerate(rows, start=1):
        try:
            if isinstance(form := fields.by_plain_name(row.fields()).get("answers"), str):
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
    with writing_text(out) as file:
        for row, (_, item) in _entries(source, read_rows(source), key):
            if item.id not in ids:
                continue
            given, added = fields.by_plain_name(row.content), {}
            if not fields.text(given.get("id"), "id"):
                added["id"] = item.id
            # The item that showed what the answers are may not be among these.
            if key.form or option_with_value(given["answer"], item.target.options) not in (None, item.target.answer):
                added["answers"] = key.form or "index"
            file.write(json.dumps(row.content | added) + "\n")
