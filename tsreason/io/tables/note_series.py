"""Which series each note is about."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

from tsreason.errors import InputError, listing
from tsreason.io.tables.columns import ID_NAMES
from tsreason.io.tables.ids import Names
from tsreason.io.tables.parsing.cells import Cells
from tsreason.io.tables.parsing.spellings import MISSING, key
from tsreason.io.tables.reading import Table

_EVERY_SERIES = re.compile(r"(all|every)( \w+)?|any|both|alle|tous|toutes|todos|todas", re.IGNORECASE)
_SERIES_WORDS = (
    *("store", "shop", "branch", "outlet", "filiale", "item", "sku", "product", "article", "dept", "department"),
    *("station", "site", "location", "region", "city", "country", "sensor", "device", "meter", "series", "ticker"),
)
_ID_ENDING = re.compile(r"(?<=...)(ids?|no|nr|nbr|num|number|names?|code|key|#)\.?$")
_PUNCTUATION = re.compile(r"\s*[,;|]\s*")
_AND = re.compile(r"\s*(?:[&+]|\band\b)\s*")
ROW_COUNTERS = ("column1", "unnamed:0", "index", "no", "noteid")


class Naming:
    """One way to name series: by one of the id columns, by their target, or by their whole id."""

    def __init__(self, pairs: Iterable[tuple[str, str]]) -> None:
        self.members: dict[str, set[str]] = defaultdict(set)
        for name, series in pairs:
            self.members[name].add(series)
        self.names = Names(self.members)

    def split(self, cell: str) -> list[str]:
        """The names in a cell, which may list several. There are none if it stands for every series."""
        if cell and cell in self.names:
            return [cell]
        if cell.lower() in MISSING or _EVERY_SERIES.fullmatch(cell):
            return []
        listed = [name for part in _PUNCTUATION.split(cell) if part for name in self._joined(part)]
        return listed if any(name in self.names for name in listed) else [cell]

    def _joined(self, part: str) -> list[str]:
        """Two names in "Mill and Park", and one in "Marks and Spencer"."""
        names = [name for name in _AND.split(part) if name]
        return names if part not in self.names and any(name in self.names for name in names) else [part]

    def hits(self, cells: Iterable[str], expected: bool = False) -> int:
        """A list with an unknown name counts only where names are `expected`. Elsewhere it may be a sentence."""
        known = ([name in self.names for name in self.split(cell)] for cell in cells)
        return sum(sum(listed) for listed in known if expected or all(listed))


def _namings(table: Table) -> list[Naming]:
    """Those of the id columns come first, in their order."""
    parts = table.id_parts
    width = len(next(iter(parts.values())))
    namings = [Naming((own[at], series) for series, own in parts.items()) for at in range(width)]
    for count in range(2, width + 1):
        namings.append(Naming(("/".join(own[:count]), series) for series, own in parts.items()))
    return namings


def _stem(column: str) -> str:
    """The same for "shop", "Shops", "Shop No" and "shop_id"."""
    return _ID_ENDING.sub("", key(column)).removesuffix("s")


def _sounds_like_series(column: str, table: Table) -> bool:
    usual = key(column) in ID_NAMES and key(column) != "id"
    return usual or _stem(column) in map(_stem, (*_SERIES_WORDS, *table.id_columns))


def _naming_of(cells: Cells, column: str, table: Table, namings: Sequence[Naming], expected: bool) -> Naming | None:
    """The naming whose names a column holds. Where several fit, the column's own name decides."""
    values = cells.spellings(column)
    hits = [naming.hits(values, expected) for naming in namings]
    for at, id in enumerate(table.id_columns):
        if hits[at] and _stem(id) in key(column):
            return namings[at]
    if max(hits) and hits.count(max(hits)) > 1:
        raise InputError(
            f"{cells.name}: column {column!r} could hold any of {listing(table.id_columns)}. Name it as the table does."
        )
    return namings[hits.index(max(hits))] if max(hits) else None


def _constant_naming(cells: Cells, column: str, table: Table) -> Naming | None:
    """A table of one shop has no id for it, but may name it in every row. Notes on other shops are then not its own."""
    values = cells.spellings(column)
    for name, value in table.constants.items():
        naming = Naming((value, series) for series in table.id_parts)
        if _stem(name) == _stem(column) or (_sounds_like_series(name, table) and naming.hits(values, expected=True)):
            return naming
    return None


def _unmatched(cells: Cells, column: str, table: Table, named: Sequence[str]) -> InputError:
    return InputError(
        f"{cells.name}: column {column!r} seems to name each note's series, but the table has no {listing(named[:3])}. "
        f"Its series are {listing(list(table.id_parts)[:3])}. Write the names as the table does, or check --id. "
        "If every note is about every series, give --notes-id none."
    )


def _without_chance_matches(cells: Cells, table: Table, found: dict[str, Naming]) -> dict[str, Naming]:
    """A priority from 1 to 3 matches shops 1 to 3 by chance, and an author may be called as a shop is."""
    sure = {}
    for column, naming in found.items():
        values = cells.spellings(column)
        mostly_ids = len(found) == 1 or 2 * naming.hits(values) >= len(values)
        if _sounds_like_series(column, table) or (cells.kind(column) == "text" and mostly_ids):
            sure[column] = naming
    if found and not sure:
        column = next(iter(found))
        raise InputError(
            f"{cells.name}: column {column!r} may name each note's series. "
            f"If it does, give --notes-id {column!r}. If not, give --notes-id none."
        )
    return sure


def series_columns(cells: Cells, table: Table, free: Sequence[str], given: Sequence[str] | None) -> dict[str, Naming]:
    """The columns that name a note's series: those `given`, or else those of `free` that hold the table's ids."""
    namings, found = _namings(table), {}
    candidates = [name for name in free if key(name) not in ROW_COUNTERS] if given is None else map(cells.find, given)
    unmatched = []
    for column in candidates:
        expected = given is not None or _sounds_like_series(column, table)
        naming = _naming_of(cells, column, table, namings, expected)
        if naming := naming or (_constant_naming(cells, column, table) if expected else None):
            found[column] = naming
        elif expected:
            named = [cell for cell in cells.spellings(column) if namings[0].split(cell)]
            # Notes on one shop, with a table of one unnamed series, need no matching.
            if len(named) > (1 if len(table.histories) == 1 and not table.id_columns else 0):
                unmatched.append(_unmatched(cells, column, table, named))
    if given is None:
        found = _without_chance_matches(cells, table, found)
    if unmatched and (given is not None or not found):
        raise unmatched[0]
    return found


def series_of_notes(
    cells: Cells, namings: dict[str, Naming], rows: Sequence[int]
) -> tuple[list[set[str] | None], list[str]]:
    """The series of the note in each row, or None for all of them, and the names that the table does not have."""
    about: list[set[str] | None] = [None] * len(rows)
    strangers = []
    for column, naming in namings.items():
        for at, cell in enumerate(cells.texts(column).take(rows).to_pylist()):
            if not (names := naming.split(cell)):
                continue
            members: set[str] = set()
            for name in names:
                if (known := naming.names.find(name)) is None:
                    strangers.append(name)
                else:
                    members |= naming.members[known]
            so_far = about[at]
            about[at] = members if so_far is None else so_far & members
    return about, list(dict.fromkeys(strangers))
