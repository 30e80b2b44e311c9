"""Tables as CSV, Markdown and LaTeX. Whatever a name holds, it stays text in each."""

import csv
import io
import math
import re
from collections.abc import Callable, Iterable, Sequence

from tsreason.analysis.wording import IN_PERCENT
from tsreason.reporting.tables.cells import Cell, Number, Table

_LATEX = str.maketrans(
    {char: "\\" + char for char in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}"}
    | {char: "{" + char + "}" for char in "[*"}  # at the start of a row they would be read as part of the line break
)


def spreadsheet_text(text: str) -> str:
    """Text that a spreadsheet will not take for a formula."""
    return "'" + text if text.lstrip().startswith(("=", "+", "-", "@")) else text


def printable(text: str) -> str:
    """One line, without the control characters that would steer a terminal."""
    return "".join(char if char.isprintable() else " " for char in text)


def csv_text(header: Sequence[str], rows: Iterable[Iterable[object]]) -> str:
    def written(value: object) -> object:
        if isinstance(value, float) and math.isnan(value):
            return ""
        return spreadsheet_text(value) if isinstance(value, str) else value

    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(written, row) for row in (header, *rows))
    return text.getvalue()


def as_csv(table: Table) -> str:
    """Numbers in the table's own units, with each bound in a column of its own."""
    columns: list[tuple[str, list[object]]] = []
    for name, cells in zip(table.header, zip(*table.rows, strict=True), strict=True):
        numbers = [cell for cell in cells if isinstance(cell, Number)]
        if not numbers:
            columns.append((name, list(cells)))
            continue
        scale = 100 if numbers[0].style in IN_PERCENT else 1
        for part in ("value", "low", "high") if any(number.interval for number in numbers) else ("value",):
            values: list[object] = [
                float(f"{scale * getattr(cell.estimate, part):.6g}") if isinstance(cell, Number) else None
                for cell in cells
            ]
            columns.append((name if part == "value" else f"{name} {part}", values))
    return csv_text([name for name, _ in columns], zip(*(values for _, values in columns), strict=True))


def _written(cell: Cell, escape: Callable[[str], str], interval: str) -> str:
    if isinstance(cell, Number):
        return cell.text + (interval % cell.interval if cell.interval else "")
    return f"{cell:,}" if isinstance(cell, int) else escape(printable(cell or ""))


def _markdown(text: str) -> str:
    return re.sub(r"([\\`*_\[\]<>|&$~])", r"\\\1", text)


def as_markdown(table: Table) -> str:
    lines = [[_written(cell, _markdown, " (%s)") for cell in row] for row in (table.header, *table.rows)]
    lines.insert(1, ["---:" if numeric else "---" for numeric in table.numeric])
    body = "".join(f"| {' | '.join(line)} |\n" for line in lines)
    return f"**{table.title}.** {table.note}\n\n{body}"


def _latex(text: str) -> str:
    return text.translate(_LATEX)


def as_latex(table: Table) -> str:
    def written(cell: Cell) -> str:
        text = _written(cell, _latex, r" {\scriptsize (%s)}")
        return re.sub(r"(?<!e)-", "$-$", text) if isinstance(cell, Number) else text

    header, *rows = (" & ".join(map(written, row)) + r" \\" for row in (table.header, *table.without_repeats()))
    lines = [
        r"% Needs \usepackage{booktabs, graphicx}",
        r"\begin{table}",
        r"\centering",
        rf"\caption{{{_latex(table.title)}. {_latex(table.note)}}}",
        rf"\label{{tab:{table.slug}}}",
        r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
        rf"\begin{{tabular}}{{{''.join('r' if numeric else 'l' for numeric in table.numeric)}}}",
        r"\toprule",
        header,
        r"\midrule",
        *rows,
        r"\bottomrule",
        r"\end{tabular}}",
        r"\end{table}",
    ]
    return "\n".join(lines) + "\n"


FORMATS = {"md": as_markdown, "csv": as_csv, "tex": as_latex}
