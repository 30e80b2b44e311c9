"""Numbers as people write them: decimal commas, thousands marks, currencies, units and marks for missing values."""

import re
from collections.abc import Collection

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tsreason.errors import InputError
from tsreason.io.tables.parsing.cells import Cells
from tsreason.io.tables.parsing.spellings import MISSING, NUMBER
from tsreason.records import Floats

_SENTINELS = (-999.0, -999.9, -999.99, -9999.0, -99999.0)
_CURRENCIES = "$€£¥₹"
_PLAIN = r"^[+-]?[\d.,]*\d[.,]?([eE][+-]?\d+)?$"
# For each decimal mark: the spellings that it allows. Groups of two are India's.
_VALID = {
    mark: rf"^(\d*|[1-9]\d{{0,2}}((\{other}\d{{2}})*(\{other}\d{{3}})+|([ ']\d{{3}})+))(\{mark}\d*)?$"
    for mark, other in (".,", ",.")
}


def _matches(texts: pa.Array, pattern: str) -> np.ndarray:
    return pc.match_substring_regex(texts, pattern).fill_null(False).to_numpy(zero_copy_only=False)


def _tidy(column: pa.Array, missing: Collection[str]) -> pa.Array:
    """One spelling of digits, spaces and minus signs, with null for a missing value."""
    if not pc.all(pc.string_is_ascii(column)).as_py():
        column = pc.replace_substring_regex(pc.utf8_normalize(column, "NFKC"), "[\u2212\u2012-\u2015]", "-")
        column = pc.replace_substring(column, "\u2019", "'")
    marks = pa.array([*MISSING, *(mark.lower() for mark in missing)], column.type)
    return pc.if_else(pc.is_in(pc.utf8_lower(column), marks), None, column)


def _shown_mark(digits: pa.Array) -> set[str]:
    """The decimal marks that some cell cannot be read without."""
    point, comma = _matches(digits, _VALID["."]), _matches(digits, _VALID[","])
    return {mark for mark, only in ((".", point & ~comma), (",", comma & ~point)) if only.any()}


def _decimal_mark(cells: Cells, name: str, digits: pa.Array) -> str:
    """The mark that this column shows, or else the rest of the table. "1,234" alone shows neither."""
    if shown := _shown_mark(digits):
        return min(shown, key=lambda mark: -_matches(digits, _VALID[mark]).sum())
    marked = _matches(digits, "[.,]")
    if not marked.any() or cells.separator == ",":  # who writes decimal commas does not separate with commas
        return "."
    only_points = not _matches(digits, ",").any()
    if cells.separator != ";" and only_points and marked.sum() == len(digits) - digits.null_count:
        return "."
    for column in list(cells.columns.values())[:100]:
        if pa.types.is_string(column.type):
            head = column[:1000]
            shown |= _shown_mark(pc.utf8_ltrim(head.filter(pc.match_substring_regex(head, _PLAIN)), "+-"))
    if len(shown) == 1:
        return shown.pop()
    at = int(marked.argmax())
    raise InputError(
        f"{cells.at(at, name)} could have a decimal mark or a thousands mark. "
        "Say which mark is the decimal one: --decimal point or --decimal comma."
    )


def _written(cells: Cells, name: str, texts: pa.Array, decimal: str | None) -> tuple[Floats, str]:
    """Read the spellings that are not plain. Return the numbers and their unit."""
    parts = pc.extract_regex(texts, f"^{NUMBER}$")
    present = texts.is_valid().to_numpy(zero_copy_only=False)

    def refuse(bad: np.ndarray, why: str) -> None:
        cells.refuse(bad & present, name, why)

    refuse(
        parts.is_null().to_numpy(zero_copy_only=False),
        "is not a number. Correct it or, if it marks a missing value, name it with --missing.",
    )
    part = dict(zip((field.name for field in parts.type), parts.flatten(), strict=True))
    units = pc.binary_join_element_wise(part["currency"], part["unit"], "")
    counted = pc.value_counts(units.drop_null()).to_pylist()
    unit = max(counted, key=lambda entry: entry["counts"])["values"] if counted else ""
    # "1.2k" among plain numbers is not 1.2. Only a currency, which scales nothing, may come and go.
    allowed = [unit, "", *_CURRENCIES] if unit in _CURRENCIES else [unit]
    differs = ~pc.is_in(units, pa.array(allowed)).to_numpy(zero_copy_only=False)
    refuse(differs, f"has another unit than the rest of its column, which has {repr(unit) if unit else 'none'}.")
    opened, closed = _matches(part["open"], r"\("), _matches(part["close"], r"\)")
    refuse(opened != closed, "is not a number.")

    mark = decimal or _decimal_mark(cells, name, part["digits"])
    word = "point" if mark == "." else "comma"
    reason = "--decimal says" if decimal else "the rest of its column is"
    refuse(~_matches(part["digits"], _VALID[mark]), f"is not a number with a decimal {word}, as {reason}.")
    digits = pc.replace_substring(pc.replace_substring_regex(part["digits"], rf"[^\d{mark}]", ""), ",", ".")
    sizes = pc.binary_join_element_wise(digits, part["exponent"], "").cast(pa.float64()).to_numpy(zero_copy_only=False)
    signs = pc.binary_join_element_wise(part["open"], part["sign"], part["close"], "")
    return np.where(_matches(signs, "[-(]"), -sizes, sizes), unit


def read_numbers(
    cells: Cells, name: str, decimal: str | None = None, missing: Collection[str] = ()
) -> tuple[Floats, str]:
    """A column as numbers, with NaN for the missing ones, and the unit typed beside them. `decimal` is "." or ","."""
    column, unit = cells.columns[name], ""
    if pa.types.is_temporal(column.type):
        raise InputError(f"{cells.name}: column {name!r} holds dates, and numbers are needed.")
    if pa.types.is_string(column.type):
        texts = _tidy(column, missing)
        try:
            values = texts.cast(pa.float64()).to_numpy(zero_copy_only=False)
            # "1.234" is plain, unless the table may be one that marks thousands with points.
            plain = decimal == "." or (decimal is None and cells.separator == ",") or np.isinf(values).any()
        except pa.ArrowInvalid:
            plain = False
        if not plain:
            values, unit = _written(cells, name, texts, decimal)
    else:
        values = column.cast(pa.float64(), safe=False).to_numpy(zero_copy_only=False)
    cells.refuse(np.isinf(values), name, "is infinite. Leave a missing reading empty.")

    codes = [float(mark) for mark in missing if re.fullmatch(r"-?\d+\.?\d*", mark)]
    lowest = np.fmin.reduce(values, initial=0.0)
    if not missing and lowest in _SENTINELS and not ((values > lowest) & (values < lowest / 10)).any():
        cells.notes.append(
            f"{lowest:g} in column {name!r} lies far below every other value, and was read as missing. "
            "To keep it, give --missing NA."
        )
        codes.append(lowest)
    return np.where(np.isin(values, codes), np.nan, values) if codes else values, unit
