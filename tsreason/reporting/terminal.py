"""The report's verdicts and main tables, for a terminal."""

from collections.abc import Iterable, Sequence
from itertools import groupby

from rich.console import Console
from rich.padding import Padding
from rich.table import Table as Grid
from rich.text import Text

from tsreason.analysis.boards import ALL
from tsreason.analysis.results import Results
from tsreason.reporting.page import REFUSAL, cards, subject, summary
from tsreason.reporting.result import Report
from tsreason.reporting.tables import forecasts, ladder, questions
from tsreason.reporting.tables.cells import Cell, Number, Table
from tsreason.reporting.tables.formats import printable

GAP = 2
LOG_WIDTH = 200  # a file or pipe has no edge, so its lines need not fold


def _text(cell: Cell) -> Text:
    if isinstance(cell, Number):
        # With no space inside, an interval folds below its value as a whole.
        interval = f" [{cell.interval.replace(' to ', ',')}]" if cell.interval and not cell.minor else ""
        return Text.assemble((cell.text, "bold" if cell.clear else ""), (interval, "dim"))
    return Text(f"{cell:,}" if isinstance(cell, int) else printable(cell or ""))


def _widths(table: Table, room: int) -> list[int]:
    """Of the columns after the first: whole cells if they fit, and otherwise their longest words."""
    columns = [[_text(cell).plain for cell in column] for column in zip(table.header, *table.rows, strict=True)][1:]
    words = [max(len(word) for text in column for word in text.split() or [""]) for column in columns]
    whole = [max(word, *map(len, column[1:])) for word, column in zip(words, columns, strict=True)]
    if sum(whole) + GAP * len(whole) <= room:
        return whole
    return [word if numeric else width for word, width, numeric in zip(words, whole, table.numeric[1:], strict=True)]


def _print_table(console: Console, table: Table) -> None:
    """Each model's name has a line to itself, since names are long and terminals narrow."""
    widths = _widths(table, console.width)

    def print_rows(rows: Iterable[Sequence[Cell]], style: str = "") -> None:
        grid = Grid.grid(padding=(0, GAP))
        for width, numeric in zip(widths, table.numeric[1:], strict=True):
            grid.add_column(width=width, justify="right" if numeric else "left", overflow="fold")
        for row in rows:
            grid.add_row(*map(_text, row[1:]), style=style)
        console.print(Padding.indent(grid, GAP))

    console.print(Text(f"\n{table.title}", "bold"))
    print_rows([table.header], "italic")
    for model, rows in groupby(table.rows, key=lambda row: row[0]):
        console.print(_text(model), style="cyan")
        print_rows(rows)


def _print_sentence(console: Console, text: Text) -> None:
    if console.is_terminal:
        console.print(Padding.indent(text, GAP))
    else:  # whole lines can be searched for in a log
        console.print(" " * GAP + text.plain, markup=False, emoji=False, soft_wrap=True)


def _print_verdicts(console: Console, results: Results) -> None:
    for card in cards(results):
        console.print(Text("\n" + printable(card["name"]), "bold cyan"))
        for verdict in card["main"]:
            finding = f"{subject(results, verdict)}: {printable(verdict.finding)}. "
            _print_sentence(console, Text.assemble((finding, "bold"), printable(verdict.reason)))
            if (verdict.question, verdict.task) == ("series", ALL) and card["tasks"]:
                tasks = "; ".join(f"{one.task}: {one.finding}" for one in card["tasks"])
                _print_sentence(console, Text(f"By task, {tasks}.", "dim"))


def show(report: Report, console: Console | None = None) -> None:
    console = console or Console(width=None if Console().is_terminal else LOG_WIDTH)
    for results in report.results:
        console.print(Text(printable(summary(results)), "bold"))
        tables = ladder.heights(results) + ladder.by_level(results) + ladder.tokens(results)
        tables += questions.accuracy(results) + questions.over_samples(results)
        tables += forecasts.errors(results) + forecasts.main_benefits(results)
        for table in tables:
            _print_table(console, table)
        _print_verdicts(console, results)
        console.print()
        for caution in results.cautions:
            console.print(Text(printable(caution), "yellow"), soft_wrap=True)
    if len(report.results) > 1:
        console.print(Text(REFUSAL, "yellow"), soft_wrap=True)
    if report.path:
        console.print(Text(f"Report: {printable(str(report.path))}"), soft_wrap=True)
