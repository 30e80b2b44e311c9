"""A Hugging Face dataset, on the Hub or on disk, read through a YAML file that names its columns."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, fields
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from tsreason.errors import InputError, require_known
from tsreason.io.importers import fields as item_fields
from tsreason.io.importers.answer_key import FORMS, AnswerKey
from tsreason.io.importers.foreign import Reader
from tsreason.io.importers.items import OPEN_FIELDS, OPTIONAL, REQUIRED, Entry, read_item
from tsreason.io.importers.rows import Row, read_rows
from tsreason.io.text import read_yaml
from tsreason.progress import progress
from tsreason.records import SPLITS

ANSWER_FORMS = (*FORMS, "first")
_HOW_TO_SAY = (
    "Say what answers are with a line in the YAML file: `answers: value` if they are the options themselves, "
    "`answers: index` if they count from 0, `answers: from-1` or `answers: letter`"
)
JSON_SUFFIXES = (".json", ".jsonl")
_BUILDERS = {".parquet": "parquet", ".arrow": "arrow", ".csv": "csv"}
_SPLIT = "\0split"  # the key under which a row carries the name of its split


@dataclass(frozen=True)
class Mapped:
    """The settings of a mapping file."""

    dataset: str  # a Hub id, or a path from the mapping file's folder
    config: str | None = None
    split: str | None = None
    revision: str | None = None
    columns: Mapping[str, Any] = field(default_factory=dict)  # an item's field: the column, or columns, that hold it
    answers: str | None = None
    seed: int = 0


def read_mapping(path: Path) -> Mapped:
    content = read_yaml(path)
    if isinstance(content, dict):
        content = {str(name).strip().lower(): value for name, value in content.items() if value is not None}
    if not isinstance(content, dict) or not isinstance(content.get("dataset"), str):
        raise InputError(f"{path} must name a dataset, as in 'dataset: owner/name'. A suite's file goes after --suite.")
    for name in content:
        require_known(f"setting in {path.name}", name, [one.name for one in fields(Mapped)])
    if not isinstance(columns := content.get("columns", {}), dict) or type(content.get("seed", 0)) is not int:
        raise InputError(f"{path}: `columns` must hold lines such as 'question: prompt', and `seed` a whole number.")
    content["columns"] = columns = {str(name).strip().lower(): value for name, value in columns.items()}
    for name, value in columns.items():
        require_known(f"field in {path.name}", name, REQUIRED + OPTIONAL)
        if isinstance(value, list | dict) and name not in ("series", "options", "unit"):
            raise InputError(f"{path}: only `series` and `options` can come from several columns.")
        if isinstance(value, dict) and not all(isinstance(channel, str) for channel in value):
            raise InputError(f'{path}: put quotes around a channel name such as "NO" or "1", or YAML will change it.')
    content |= {name: str(content[name]) for name in ("config", "split", "revision", "answers") if name in content}
    if "answers" in content:
        require_known(f"form of answers in {path.name}", content["answers"], ANSWER_FORMS)
    return Mapped(**content)


def _splits(mapped: Mapped, local: Path) -> Mapping[str, Any]:
    """`datasets` 4 and later read data files only: they run no loading script."""
    import datasets

    if (local / "state.json").is_file() or (local / "dataset_dict.json").is_file():
        saved = datasets.load_from_disk(str(local))
        return saved if isinstance(saved, dict) else {"": saved}
    if local.is_file():
        require_known("kind of data file", local.suffix.lower(), [*_BUILDERS, *JSON_SUFFIXES])
        builder = _BUILDERS[local.suffix.lower()]
        # Left alone, pandas would read the option "None" as missing, and the option "1.50" as 1.5.
        plain = {"converters": dict.fromkeys(range(1024), str), "na_filter": False} if builder == "csv" else {}
        return {"": datasets.load_dataset(builder, data_files=str(local), split="train", streaming=True, **plain)}
    if not local.exists() and (
        mapped.dataset.count("/") != 1 or mapped.dataset[0] in "./~" or local.suffix in _BUILDERS
    ):
        raise InputError(f"{local} does not exist, and {mapped.dataset!r} is not a Hub id such as owner/name.")
    name = str(local.resolve()) if local.exists() else mapped.dataset
    return datasets.load_dataset(name, mapped.config, revision=mapped.revision, streaming=True)


def _short_floats(features: Any) -> dict[str, Any]:
    """The columns that hold numbers, or lists of them, in under 64 bits, each with its NumPy type."""
    import pyarrow as pa

    found = {}
    for column in features.arrow_schema if features else ():
        kind = column.type
        while hasattr(kind, "value_type") or hasattr(kind, "storage_type"):
            kind = kind.storage_type if hasattr(kind, "storage_type") else kind.value_type
        if kind in (pa.float16(), pa.float32()):
            found[column.name] = kind.to_pandas_dtype()
    return found


def _as_written(value: Any, kind: Any) -> Any:
    """The shortest decimals that give these short floats: 0.1, where widening gives 0.10000000149011612."""
    if value is None:
        return None
    if isinstance(value, list) and any(one is None or isinstance(one, list) for one in value):
        return [_as_written(one, kind) for one in value]
    return np.asarray(value, dtype=kind).astype(str).astype(np.float64).tolist()


def _streamed(mapped: Mapped, local: Path) -> Iterator[Row]:
    splits = _splits(mapped, local)
    if mapped.split:
        require_known(f"split of {mapped.dataset}", mapped.split, splits)
    for name in [mapped.split] if mapped.split else splits:
        # A class label is stored as a number, which need not be the index of an option.
        labels = {column: kind for column, kind in (splits[name].features or {}).items() if hasattr(kind, "int2str")}
        short_floats = _short_floats(splits[name].features)
        for number, row in enumerate(splits[name], start=1):
            for column, kind in short_floats.items():
                row[column] = _as_written(row[column], kind)
            for column, kind in labels.items():
                row[column] = None if row[column] is None or row[column] < 0 else kind.int2str(row[column])
            yield Row(f"{name} row {number}".lstrip(), row | {_SPLIT: str(name)})


def mapped_rows(mapped: Mapped, folder: Path) -> Iterator[Row]:
    local = folder / Path(mapped.dataset).expanduser()
    if local.suffix.lower() in JSON_SUFFIXES:
        if mapped.split:
            raise InputError(f"{local} is one file, so the mapping cannot choose a `split`. Use --split.")
        yield from read_rows(local)
        return
    with progress(f"Reading {mapped.dataset}", None):
        try:
            yield from _streamed(mapped, local)
        except InputError:
            raise
        except Exception as error:  # its readers and the Hub's client share no base class
            raise InputError(f"{mapped.dataset} could not be read: {str(error) or repr(error):.300}") from error


def _cells(row: Mapping[str, Any], columns: list[Any]) -> list[Any]:
    """Items differ in how many series or options they have, and leave the last columns empty."""
    cells = [row.get(str(column)) for column in columns]
    cells = [None if isinstance(cell, float) and np.isnan(cell) else cell for cell in cells]
    while cells and cells[-1] in (None, "", []):
        cells.pop()
    return cells


def _field(row: Mapping[str, Any], given: Any) -> Any:
    """What a row holds in a column, in a list of columns, or in columns by name."""
    if isinstance(given, dict):
        return {name: row.get(str(column)) for name, column in given.items()}
    return _cells(row, given) if isinstance(given, list) else row.get(str(given))


def _spelled_alike(options: list[Any]) -> list[Any]:
    """One empty cell turns a column's 4 into 4.0, which would stand out beside the 1 and 2 of other columns."""
    texts = [str(option).strip() for option in options]
    if not any(re.fullmatch(r"-?\d+", text) for text in texts):
        return options
    return [
        text[:-2] if re.fullmatch(r"-?\d+\.0", text) and text[:-2] not in texts else option
        for text, option in zip(texts, options, strict=True)
    ]


def mapped_reader(mapped: Mapped, first: Mapping[str, Any]) -> Reader:
    """`first` is a row, which shows the columns. A field that is not mapped is looked for under its own name."""
    needed = [name for name in REQUIRED if name != "answer" or mapped.answers != "first"]
    # A choice has options and a number a tolerance, and the first row shows only one of the two.
    either = {name: name for name in ("options", *OPEN_FIELDS)}
    if either.keys().isdisjoint({*first, *mapped.columns}):
        needed.append("options")
    columns = {name: name for name in needed} | dict(mapped.columns)
    units = columns.pop("unit") if isinstance(columns.get("unit"), dict) else None  # these are no columns
    for given in columns.values():
        for column in given.values() if isinstance(given, dict) else given if isinstance(given, list) else [given]:
            require_known(f"column of {mapped.dataset}", str(column), [name for name in first if name != _SPLIT])
    key = AnswerKey(_HOW_TO_SAY, "index" if mapped.answers == "first" else mapped.answers)

    def entry(row: Mapping[str, Any], number: int) -> Entry:
        split = item_fields.SPLIT_NAMES.get(row.get(_SPLIT, ""), row.get(_SPLIT))
        own: dict[str, Any] = {"split": split if split in SPLITS else None, "unit": units}
        own |= {name: _field(row, given) for name, given in ({"answer": "answer"} | either | columns).items()}
        if isinstance(columns.get("options"), list):
            own["options"] = _spelled_alike(own["options"])
        if isinstance(own["series"], dict):  # a table gives every row the others' channels too, with nothing in them
            own["series"] = {name: values for name, values in own["series"].items() if values not in (None, "")}
        options, answer = item_fields.listed(own["options"]), own["answer"]
        if options and isinstance(answer, str) and re.fullmatch(r"\d+\.0", answer) and answer not in options:
            own["answer"] = answer.removesuffix(".0")  # a column that also holds numbers spells an index so
        own |= {"answer": 0} if mapped.answers == "first" and options else {}
        return read_item(own, number, partial(key.read, f"row {number}"))

    return Reader(entry, key=key)
