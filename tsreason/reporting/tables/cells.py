"""A table as a reader sees it, before it is written for a terminal, a page or a paper."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from tsreason.analysis.boards import ALL
from tsreason.analysis.intervals import Estimate
from tsreason.analysis.results import Results
from tsreason.analysis.scores import Score
from tsreason.analysis.wording import Style, bounds, number


@dataclass(frozen=True)
class Number:
    """A number in a table, with its interval if it has one."""

    estimate: Estimate
    style: Style
    minor: bool = False  # a narrow terminal leaves out the interval

    @property
    def text(self) -> str:
        return number(self.estimate.value, self.style)

    @property
    def interval(self) -> str:
        return bounds(self.estimate, self.style)

    @property
    def clear(self) -> bool:
        """Whether this is a change that its interval tells from zero."""
        return self.style in ("change", "lead") and (self.estimate.low > 0 or self.estimate.high < 0)


Cell = str | int | Number | None


@dataclass(frozen=True)
class Table:
    slug: str  # names its files
    title: str
    note: str
    header: tuple[str, ...]
    rows: tuple[tuple[Cell, ...], ...]

    @property
    def numeric(self) -> list[bool]:
        return [any(isinstance(one, int | Number) for one in column) for column in zip(*self.rows, strict=True)]

    def without_repeats(self) -> list[tuple[Cell, ...]]:
        """The rows, with a first cell left blank where it is the same text as the one above."""
        above = [None, *(row[0] for row in self.rows)]
        return [
            ("", *row[1:]) if isinstance(first, str) and row[0] == first else row
            for first, row in zip(above, self.rows, strict=False)
        ]


def table(slug: str, title: str, note: str, rows: Iterable[Mapping[str, Cell]]) -> list[Table]:
    """A table with the columns that hold anything, or none if there are no rows."""
    if not (listed := list(rows)):
        return []
    header = tuple(name for name in listed[0] if any(row[name] not in (None, "") for row in listed))
    return [Table(slug, title, note, header, tuple(tuple(row[name] for name in header) for row in listed))]


def cell(score: Score | None, style: Style, minor: bool = False) -> Number | None:
    return None if score is None else Number(score.estimate, style, minor)


def plain(value: float, style: Style) -> Number:
    """A number that has no interval."""
    return Number(Estimate(value), style)


def indexed(scores: Sequence[Score], *fields: str) -> dict[tuple[str, ...], Score]:
    return {tuple(getattr(score, name) for name in fields): score for score in scores}


def label(results: Results, model: str) -> str:
    """An entry's name, with what a reader must know about its scores."""
    return f"{model} ({', '.join(flags)})" if (flags := results.flags[model]) else model


def task_name(task: str) -> str:
    return "overall" if task == ALL else task
