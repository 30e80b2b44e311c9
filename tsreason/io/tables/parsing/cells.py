"""From a CSV, Excel or Parquet file, or a DataFrame, to named columns, leaving out titles and totals."""

import csv
import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from itertools import islice, zip_longest
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from tsreason.errors import InputError, require_known
from tsreason.io.tables.parsing.headers import HEAD_ROWS, find_header, footer_rows
from tsreason.io.tables.parsing.spellings import key, kind
from tsreason.io.text import read_text, require_file

MAX_CELLS = 200_000_000
MAX_COLUMNS = 100_000
MAX_ROW_CHARACTERS = 2**22
WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")


@dataclass
class Cells:
    """A table's columns. Text is trimmed and never null. Parquet and DataFrames may also give numbers and dates."""

    name: str
    columns: dict[str, pa.Array]
    rows: np.ndarray  # each row's number in the file, for messages
    separator: str = ","
    notes: list[str] = field(default_factory=list)

    def at(self, position: int, column: str) -> str:
        """The start of a message about one cell."""
        value = str(self.columns[column][position].as_py())
        shown = value if len(value) <= 40 else value[:40] + "..."
        return f"{self.name}, row {self.rows[position]}: {shown!r} in column {column!r}"

    def refuse(self, bad: np.ndarray, column: str, why: str) -> None:
        """Raise an error about a column's first `bad` cell, if it has one."""
        if bad.any():
            raise InputError(f"{self.at(int(bad.argmax()), column)} {why}")

    def find(self, wanted: str) -> str:
        """The column that the user means by `wanted`."""
        same = [wanted] if wanted in self.columns else [name for name in self.columns if key(name) == key(wanted)]
        if len(same) != 1:
            require_known(f"column in {self.name}:", wanted, self.columns)
        return same[0]

    def kind(self, name: str) -> str:
        """What most of a column's cells are: "number", "date" or "text", or "missing" if it has none."""
        column = self.columns[name]
        if not pa.types.is_string(column.type):
            filled = "date" if pa.types.is_temporal(column.type) else "number"
            return filled if column.null_count < len(column) else "missing"
        for sparse in (False, True):
            sample = column.unique()[:64] if sparse else column[:: max(1, len(column) // 16)]
            kinds = Counter(map(kind, sample.to_pylist()))
            del kinds["missing"]
            if kinds:
                return max(kinds, key=lambda one: (kinds[one], one != "text"))
        return "missing"

    def texts(self, name: str) -> pa.Array:
        """A column as text, such as identifiers, with one spelling of each accent and kind of space."""
        column = self.columns[name].cast(pa.string()).fill_null("")
        if pc.all(pc.string_is_ascii(column)).as_py():
            return column
        spellings, codes = distinct(column)
        return pa.array([re.sub(r"[^\S\t\n]", " ", unicodedata.normalize("NFC", one)) for one in spellings]).take(codes)

    def spellings(self, name: str) -> list[str]:
        """A column's `texts`, each once."""
        return self.texts(name).unique().to_pylist()


def distinct(texts: pa.Array) -> tuple[list[str], np.ndarray]:
    """Each spelling once, and which of them each cell has. A long table repeats few names, dates and times."""
    coded = texts.dictionary_encode()
    return coded.dictionary.to_pylist(), coded.indices.to_numpy()


def _require_size(name: str, rows: int, columns: int) -> None:
    if columns > MAX_COLUMNS or rows * columns > MAX_CELLS:
        raise InputError(
            f"{name} has {rows:,} rows and {columns:,} columns. "
            f"The limits are {MAX_COLUMNS:,} columns and {MAX_CELLS:,} cells."
        )


def _unique(names: Iterable[str]) -> list[str]:
    """A name for each column. Twins are told apart, so that neither is taken for the other."""
    listed = [" ".join(name.split()) or f"column {number}" for number, name in enumerate(names, 1)]
    counts = Counter(listed)
    return [f"{name} (column {number})" if counts[name] > 1 else name for number, name in enumerate(listed, 1)]


def _transposed(name: str, rows: list[list[str]]) -> list[pa.Array]:
    _require_size(name, len(rows), max(map(len, rows), default=0))
    return [pa.array(column, pa.string()) for column in zip_longest(*rows, fillvalue="")]


def _table(name: str, head: list[list[str]], header: int | None, start: int, body: list[pa.Array], mark: str) -> Cells:
    """Name the columns of `body`, which begins at row `start` of `head`, and drop what is not data."""
    body = [pc.utf8_trim(column, " \t\n\u00a0\u202f\u3000\ufeff") for column in body]
    filled = [pc.not_equal(column, "").to_numpy(zero_copy_only=False) for column in body]
    rows = np.flatnonzero(np.logical_or.reduce(filled)) if body else np.arange(0)
    if not len(rows):
        raise InputError(f"{name} has a header but no rows of data.")
    if len(rows) < len(body[0]):
        body = [column.take(rows) for column in body]
    kept = len(rows) - footer_rows(body)
    skipped = [at + 1 for at in range(start) if at != header and any(head[at])] + (rows[kept:] + start + 1).tolist()
    notes = [f"Rows outside the table were skipped: {', '.join(map(str, skipped))}."] if skipped else []
    titles = [*(head[header] if header is not None else ()), *[""] * len(body)][: len(body)]
    columns = {
        unique: column[:kept]
        for unique, title, column, cells in zip(_unique(titles), titles, body, filled, strict=True)
        if title or cells.any()
    }
    return Cells(name, columns, rows[:kept] + start + 1, mark, notes)


def _separator(text: str) -> str:
    sample = "\n".join(text[:20_000].lstrip("\n").split("\n")[:60])
    candidates = [mark for mark in ",;\t|" if mark in sample]
    if len(candidates) < 2:  # the detector takes a tenth of a second to import
        return candidates[0] if candidates else "\t"
    from clevercsv import Detector

    dialect = Detector().detect(sample, delimiters=candidates)
    return (dialect.delimiter or "\t") if dialect else ","


def _split(name: str, text: str, separator: str, rows: int | None = None) -> list[list[str]]:
    lines = (line[0] for line in re.finditer(".*\n", text))
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    found: list[list[str]] = []
    try:
        found += islice(reader, rows)
    except csv.Error as error:
        raise InputError(
            f"{name}, row {len(found) + 1}: a quote is out of place or never closed, or a cell is too long ({error})."
        ) from error
    return found


def _split_by_arrow(text: str, separator: str, skipped: list[list[str]], width: int) -> list[pa.Array] | None:
    """The columns below `skipped`. Arrow is ten times as fast as `csv`, but needs even rows and tidy quotes."""
    quoted = '"' in text
    untidy = quoted and (text.count('"') % 2 or f'{separator} "' in text)
    if untidy or any("\n" in cell for row in skipped for cell in row):
        return None
    names = list(map(str, range(width)))
    try:
        table = pyarrow.csv.read_csv(
            pa.BufferReader(text.encode()),
            pyarrow.csv.ReadOptions(column_names=names, skip_rows=len(skipped), block_size=MAX_ROW_CHARACTERS),
            pyarrow.csv.ParseOptions(delimiter=separator, newlines_in_values=quoted, ignore_empty_lines=False),
            pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string())),
        )
    except pa.ArrowInvalid:
        return None
    return [column.combine_chunks() for column in table.columns]


def _delimited(name: str, text: str, separator: str, hints: Collection[str]) -> Cells:
    head = [[cell.strip() for cell in row] for row in _split(name, text, separator, HEAD_ROWS)]
    header, start = find_header(name, head, hints)
    width = len(head[start if header is None else header])
    _require_size(name, text.count("\n"), width)
    body = _split_by_arrow(text, separator, head[:start], width)
    body = body or _transposed(name, _split(name, text, separator)[start:])
    if separator == "," and header is not None:
        named = max(position for position, title in enumerate(head[header]) if title) + 1
        spilled = pc.index(pc.match_substring_regex(body[named], r"^\d"), True).as_py() if body[named:] else -1
        if spilled >= 0 and named == 1:  # one column, with decimal commas
            return _delimited(name, text, ";", hints)
        if spilled >= 0:
            raise InputError(
                f"{name}, row {start + spilled + 1} has more cells than the header. "
                "Name every column, and put quotes around a number or text that holds a comma."
            )
    return _table(name, head, header, start, body, separator)


def _read_csv(path: Path, hints: Collection[str]) -> Cells:
    text = read_text(path)
    if "\0" in text[:4096] and re.search("[\x01-\x08]", text[:4096]):
        raise InputError(f"{path} is not text. Give a CSV, TSV, Excel, Parquet or .tsf file with its usual extension.")
    text = text.replace("\0", "").rstrip().removesuffix("```").rstrip("\n") + "\n"
    declared = re.match(r'"?sep=(.)"?[,;\t]*\n', text)
    text = re.sub(r"\A(```.*|\"?sep=.*)", "", text, count=1)
    if comments := re.match(r"(#.*\n)+(?=#)", text):  # the last may be the header
        text = "\n" * comments[0].count("\n") + text[comments.end() :]
    if '"' in text and '\n""\n' in text:  # how a table of one column spells an empty cell, as against a blank row
        text = re.sub(r'(?m)^""$', "NA", text)
    if not text.strip():
        raise InputError(f"{path} is empty.")
    if any(text.find("\n", at, at + MAX_ROW_CHARACTERS) < 0 for at in range(0, len(text), MAX_ROW_CHARACTERS // 8)):
        raise InputError(f"{path} has a row of more than {MAX_ROW_CHARACTERS:,} characters, which is the limit.")
    return _delimited(str(path), text, declared[1] if declared else _separator(text), hints)


def _spelled(cell: Any) -> str:
    return str(int(cell)) if isinstance(cell, float) and cell.is_integer() else str(cell).strip()


def _read_workbook(path: Path, sheet: str | None, hints: Collection[str]) -> Cells:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        with CalamineWorkbook.from_path(path) as book:
            if sheet is not None:
                require_known(f"sheet in {path}:", sheet, book.sheet_names)
            names = [sheet] if sheet else book.sheet_names
            sheets = [book.get_sheet_by_name(name, load_merged_cells=False) for name in names]
    except CalamineError as error:
        raise InputError(f"{path} cannot be read as a workbook: {error}.") from error
    sheets = [one for one in sheets if one.height]
    if len(sheets) > 1:  # a cover or a page of remarks has no column of numbers or dates
        tables = [one for one in sheets if sum(not isinstance(c, str) for r in one.to_python(nrows=50) for c in r) > 2]
        sheets = tables or sheets
    if not sheets:
        raise InputError(f"{path} is empty.")
    if len(sheets) > 1:
        raise InputError(f"{path} has several sheets: {', '.join(one.name for one in sheets)}. Pick one with --sheet.")
    _require_size(str(path), sheets[0].height, sheets[0].width)
    rows = [list(map(_spelled, row)) for row in sheets[0].to_python(skip_empty_area=False)]
    head = rows[:HEAD_ROWS]
    header, start = find_header(str(path), head, hints)
    return _table(str(path), head, header, start, _transposed(str(path), rows[start:]), ",")


def _typed(column: pd.Series) -> pa.Array:
    if isinstance(column.dtype, pd.PeriodDtype):
        column = column.dt.to_timestamp()
    if column.dtype.kind not in "iufM":
        column = column.astype("string").str.strip().fillna("")
    array = pa.array(column, pa.string() if column.dtype == "string" else None, from_pandas=True)
    return array.combine_chunks() if isinstance(array, pa.ChunkedArray) else array


def _from_frame(frame: pd.DataFrame, name: str) -> Cells:
    if frame.empty:
        raise InputError(f"{name} has no rows of data.")
    _require_size(name, *frame.shape)
    titles = [" ".join(map(str, title)) if isinstance(title, tuple) else str(title) for title in frame.columns]
    columns = [column for _, column in frame.items()]
    for level in reversed(range(frame.index.nlevels)):
        labels = frame.index.get_level_values(level)
        if (labels.name is not None or labels.dtype.kind not in "iu") and labels.name not in titles:
            titles.insert(0, "" if labels.name is None else str(labels.name))
            columns.insert(0, pd.Series(labels))
    return Cells(name, dict(zip(_unique(titles), map(_typed, columns), strict=True)), np.arange(1, len(frame) + 1))


def _read_parquet(path: Path) -> Cells:
    import pyarrow.parquet as pq

    try:
        stored = pq.read_metadata(path)
        _require_size(str(path), stored.num_rows, stored.num_columns)
        frame = pd.read_parquet(path)
    except pa.ArrowException as error:
        raise InputError(f"{path} cannot be read as Parquet: {error}") from error
    return _from_frame(frame, str(path))


def read_cells(source: Any, sheet: str | None = None, hints: Collection[str] = ()) -> Cells:
    """The columns of a file or DataFrame. `hints` are the `key`s of names that the header is likely to have."""
    if isinstance(source, pd.Series):
        source = source.to_frame("y" if source.name is None else source.name)
    if isinstance(source, pd.DataFrame):
        return _from_frame(source, "The DataFrame")
    if not isinstance(source, str | Path):
        raise InputError(f"A table is a file's path or a pandas DataFrame, not {type(source).__name__}.")
    path = Path(source)
    require_file(path)
    if path.suffix.lower() in WORKBOOKS:
        return _read_workbook(path, sheet, hints)
    return _read_parquet(path) if path.suffix.lower() in (".parquet", ".pq") else _read_csv(path, hints)
