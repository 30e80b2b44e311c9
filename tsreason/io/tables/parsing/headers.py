"""Where a table begins and ends, among the titles, units, totals and remarks that people put around it."""

import re
from collections.abc import Collection, Sequence
from itertools import zip_longest

import pyarrow as pa

from tsreason.errors import InputError
from tsreason.io.tables.parsing.spellings import key, kind

HEAD_ROWS, _HEAD_COLUMNS = 100, 40  # where the header is looked for
_TOTAL = re.compile(r"(grand |sub)?(totals?|totale?|totaal|sum|summe|gesamt|mean|average)\b.{0,20}", re.IGNORECASE)
_UNIT = re.compile(r"[(\[].*[)\]]|units?|[^A-Za-z]+|[kmµ]?(g|m|l|w|wh|s)|°.|usd|eur|pcs|yyyy.*", re.IGNORECASE)


def _counts(row: Sequence[str]) -> bool:
    """Whether a row is a header made of numbers: a run of years, or pandas' 0, 1, 2 after a blank."""
    numbers = [int(cell) for cell in row if cell.isdecimal() and len(cell) < 5]
    if not numbers or numbers != list(range(numbers[0], numbers[0] + len(numbers))):
        return False
    whole = len(numbers) == sum(kind(cell) == "number" for cell in row)
    return whole and ((len(numbers) >= 3 and 1700 < numbers[0] < 2100) or (numbers[0] == 0 and not row[0]))


def find_header(name: str, head: list[list[str]], hints: Collection[str]) -> tuple[int | None, int]:
    """The positions of the header, if there is one, and of the first row of data."""
    kinds = [[kind(cell) for cell in row[:_HEAD_COLUMNS]] for row in head]
    filled = [at for at, row in enumerate(head) if any(row)]
    if not filled:
        raise InputError(f"{name} has no table in its first {HEAD_ROWS} rows.")
    expected: dict[int, str] = {}  # by position: the kind of each column that holds numbers or dates
    for position, column in enumerate(zip_longest(*(kinds[at] for at in filled), fillvalue="missing")):
        for part in (column[len(column) // 2 :], column):
            found = max(("number", "date"), key=part.count)
            if part.count(found) >= max(1, part.count("text")):
                expected.setdefault(position, found)
    if not expected:
        return filled[0], filled[0] + 1

    def seen(at: int) -> list[tuple[str, str]]:
        return [(expected[position], one) for position, one in enumerate(kinds[at]) if position in expected]

    def fits(at: int) -> int:
        return sum(wanted == one for wanted, one in seen(at))

    def labels(at: int) -> bool:
        if ("date", "text") in seen(at) or seen(at).count(("number", "date")) > fits(at):
            return True
        return not fits(at) and any(one != "missing" for _, one in seen(at))

    def figures(at: int) -> int:
        """Cells that may be readings with a fault, such as "about 12"."""
        return sum(re.search(r"(^|\s)\d", cell) is not None for cell in head[at])

    def merit(at: int) -> tuple[int, ...]:
        names = {key(cell) for cell in head[at] if cell}
        units = sum(_UNIT.fullmatch(cell) is not None for cell in head[at])
        return len(names), len(names.intersection(hints)), -figures(at), -units, at

    first = next((at for at in filled if not labels(at) and fits(at) >= min(2, len(expected))), filled[-1] + 1)
    above = [at for at in filled if at < first and labels(at)]
    block = [at for count, at in enumerate(reversed(above)) if at == above[-1] - count]
    header = max(block, key=merit, default=None)
    if first < len(head) and _counts(head[first]) and (header is None or 2 * merit(header)[0] < len(head[first]) + 2):
        return first, first + 1
    if header is None:
        return None, next((at for at in filled if fits(at)), filled[0])
    start = header + 1
    while start in block and not figures(start):  # a row of units
        start += 1
    return header, start


def footer_rows(columns: Sequence[pa.Array]) -> int:
    """How many rows at the end are totals or remarks."""
    tail = [list(row) for row in zip(*(column[-8:].to_pylist() for column in columns[:_HEAD_COLUMNS]), strict=True)]
    count = 0
    while len(tail) > 1:
        row = tail.pop()
        kinds = [kind(cell) for cell in row]
        label = next((cell for cell in row if _TOTAL.fullmatch(cell)), None)
        total = label and "date" not in kinds and label not in tail[-1]
        remark = len(row) > 1 and kinds[0] == "text" and not any(row[1:])
        if not (total or remark):
            break
        count += 1
    return count
