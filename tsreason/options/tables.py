"""The options that say how to read a user's table, and how to backtest on it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from tsreason.errors import require_known
from tsreason.options.groups import Group, Rule, amount, commas, one_of, option, path, several, switch, text, whole

DATE_ORDERS = ("dmy", "mdy", "ymd")
COMBINES = ("sum", "mean", "last")
_DECIMAL_MARKS = {"point": ".", "comma": ",", ".": ".", ",": ","}


def _columns(help: str, default: Any = (), metavar: str = "COLS") -> Any:
    """In Python a lone name is never cut, since it may hold a comma."""

    def check(flag: str, given: Any) -> list[str]:
        listed = [given] if isinstance(given, str | int | float) else list(given)
        return [] if listed == ["none"] and flag in ("--id", "--time") else list(dict.fromkeys(map(str, listed)))

    return option(Rule(help, check=check, metavar=metavar, parse=commas), default)


def _decimal_mark(flag: str, given: str) -> str:
    require_known(flag, given, _DECIMAL_MARKS)
    return _DECIMAL_MARKS[given]


@dataclass(frozen=True)
class TableOptions(Group):
    """None means "find out", and an empty list "there is none"."""

    title = "How to read the table"

    target: Sequence[str] | None = _columns("The columns to forecast, or 'all'. Default: y, or the only numbers.", None)
    id: Sequence[str] | None = _columns("The columns that tell series apart, or 'none'.", None)
    time: Sequence[str] | None = _columns("The column of timestamps, a date and an hour, or 'none'.", None)
    about: str | None = text("What the series measure, for whatever reads a caption. Default: the column's name.")
    known: Sequence[str] = _columns("Covariates that are known in advance.")
    observed: Sequence[str] = _columns("Covariates that are known only up to the origin.")
    static: Sequence[str] = _columns("Covariates that never change within a series.")
    categorical: Sequence[str] = _columns("Covariates whose numbers are codes, not amounts.")
    freq: str | None = text("The step, such as 15min, h, D, B, W or MS. Default: found from the timestamps.", "FREQ")
    season: int | None = whole("Steps in a season. Default: from the frequency.")
    date_order: str | None = one_of(DATE_ORDERS, "For dates such as 01/02/2024.")
    decimal: str | None = option(Rule("For numbers such as 1,234.", check=_decimal_mark, metavar="point|comma"))
    timezone: str | None = text("The zone of the timestamps, such as Europe/Berlin.", "ZONE")
    sheet: str | None = text("The sheet of a workbook.", "NAME")
    missing: Sequence[str] = _columns("More marks for a missing value, such as -1.", metavar="MARKS")
    combine: str | None = one_of(COMBINES, "Merges rows that fall in one step.")
    fill: float | None = amount("The value of a step with no reading, up to the table's end.", low=-math.inf)
    long_gaps: bool = switch("A date that lies far from the rest of its series is real, and no typing error.")

    @property
    def covariates(self) -> list[str]:
        return [*self.known, *self.observed, *self.static]


@dataclass(frozen=True)
class Backtest(Group):
    title = "Windows and notes"

    windows: int | None = whole("Origins for each series. Default: those in its last quarter, up to 20.")
    stride: int | None = whole("Steps between two origins. Default: the horizon.")
    context: Sequence[int | str] | None = several(
        "Past steps to show a forecaster. Of several, or 'auto', a validation window picks one.", "NUMBERS"
    )
    model_context: int | None = whole("hf: the context length in tokens, which other commands call --context.")
    notes: Any = path("A table of dated notes, to be shown as captions.")
    notes_text: Sequence[str] | None = several("The columns that hold the notes' text.", "COLS")
    notes_id: Sequence[str] | None = several("The columns that name a note's series, or 'none'.", "COLS")
    max_notes: int | None = whole("Show only this many of the latest notes. Default: all that can still matter.")
    notes_delay: float = amount("How many days after its end a note was published.", 0, 0, 36_500)
