"""The names of series, which people type in more than one way: "Harbour", "harbour" and "Harbour "."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd

from tsreason.errors import InputError, listing
from tsreason.io.tables import columns
from tsreason.io.tables.parsing.cells import Cells
from tsreason.io.tables.timing.steps import Ints

_WHOLE_NUMBER = re.compile(r"0*(\d+)(?:\.0+)?")


def folded(name: str) -> str:
    """A name without its letter case and spaces."""
    return "".join(name.casefold().split())


def _loose(name: str) -> str:
    """A spreadsheet saves 007 as 7, and pandas saves 7 as 7.0 in a column that has a blank."""
    number = _WHOLE_NUMBER.fullmatch(folded(name))
    return number[1] if number else folded(name)


class Names:
    """Finds the name that a note or a caption means."""

    def __init__(self, names: Iterable[str]) -> None:
        self._alike: dict[str, list[str]] = defaultdict(list)
        for name in dict.fromkeys(names):
            self._alike[_loose(name)].append(name)

    def __contains__(self, typed: str) -> bool:
        return _loose(typed) in self._alike

    def find(self, typed: str) -> str | None:
        alike = self._alike.get(_loose(typed), [])
        if typed in alike:
            return typed
        if len(alike) > 1:
            raise InputError(f"{typed!r} could be any of the series {listing(alike)}. Write it as the table does.")
        return alike[0] if alike else None


def _are_one_series(spellings: Sequence[Ints], when: np.ndarray | None) -> bool:
    """`spellings` holds the rows of each way to write a name, the commonest first."""
    if when is None:  # only its rarity can show a spelling to be a slip
        return 4 * sum(map(len, spellings[1:])) < len(spellings[0])
    moments = [np.unique(when[rows]) for rows in spellings]
    if len(moments[0]) < 0.9 * len(spellings[0]):  # a list of transactions, where a shared timestamp shows nothing
        return True
    return len(np.unique(np.concatenate(moments))) == sum(map(len, moments))


def unify_spellings(cells: Cells, ids: Sequence[str], when: np.ndarray | None) -> None:
    """Respell ids that differ only in case or spacing in the commonest way, unless their rows clash in time."""
    if all(len(set(map(folded, names))) == len(names) for names in map(cells.spellings, ids)):
        return
    series = columns.group(cells, ids)
    rows_of = list(pd.Series(series).groupby(series).indices.values())
    texts = [cells.texts(column) for column in ids]

    def name(rows: Ints) -> str:
        return "/".join(column[rows[0]].as_py() for column in texts)

    variants: dict[str, list[Ints]] = defaultdict(list)
    for rows in sorted(rows_of, key=len, reverse=True):
        variants[folded(name(rows))].append(rows)
    source = np.arange(len(series))  # the row whose spelling each row takes
    joined: list[str] = []
    apart: list[str] = []
    for spellings in variants.values():
        if len(spellings) == 1:
            continue
        if _are_one_series(spellings, when):
            source[np.concatenate(spellings)] = spellings[0][0]
            joined += map(name, spellings[1:])
        else:
            apart += map(name, spellings)
    cells.columns.update({column: text.take(source) for column, text in zip(ids, texts, strict=True)})
    if joined:
        cells.notes.append(f"Ids were joined to the series that differs only in case or spacing: {listing(joined)}.")
    if apart:
        cells.notes.append(
            f"Ids that differ only in case or spacing have rows for the same steps, and stay apart: {listing(apart)}."
        )
