"""An audit, for a terminal."""

from collections.abc import Iterator, Sequence

from rich.console import Console
from rich.table import Table
from rich.text import Text

from tsreason.analysis.audit.findings import CLEAN, LEAK, LEVEL, MARGIN, Audit, Finding
from tsreason.analysis.wording import counted, number
from tsreason.reporting.tables.formats import printable

NAMED = 5


def _some(ids: Sequence[str]) -> str:
    return ", ".join(ids[:NAMED]) + " and more" * (len(ids) > NAMED)


def _table(findings: Sequence[Finding]) -> Table:
    table = Table(box=None, header_style="italic")
    for name in ("Probe", "Accuracy %", "Interval", "Chance %", "Verdict"):
        table.add_column(name, justify="right" if "%" in name else "left", overflow="fold")
    for one in findings:
        accuracy, low, high, chance = (number(v, "percent") for v in (one.accuracy, one.low, one.high, one.chance))
        cells = printable(one.name) + " *" * (not one.in_verdict), accuracy, f"{low} to {high}", chance, one.verdict
        table.add_row(*map(Text, cells), style="bold red" if one.verdict == LEAK else "")
    return table


def _remarks(audit: Audit) -> Iterator[str]:
    if not all(one.in_verdict for one in audit.probes):
        yield "* Outside the verdict: a model that is shown the series is not shown the caption."
    for one in audit.probes:
        if one.verdict == LEAK:
            kinds = ", ".join(f"{kind} ({number(accuracy, 'percent')}%)" for kind, accuracy in one.worst_kinds)
            worst = f"Worst items: {_some(one.worst_items)}." + f" Worst kinds: {kinds}." * bool(kinds)
            yield f"{one.name} sees only {one.sees}. {worst}"
    for fault, ids in (("Blank", audit.blank_options), ("Duplicate", audit.duplicate_options)):
        if ids:
            yield f"{fault} options in {counted(len(ids), 'item')}: {_some(ids)}."
    if shared := [" = ".join(one["items"]) for one in audit.shared_series]:
        yield f"Series shared between splits: {len(shared):,}, as in the items {_some(shared)}."
    yield from audit.notes
    if audit.run:
        yield f"The model's answers are in {audit.run}."


def _verdict(audit: Audit) -> str:
    if audit.leak:
        names = ", ".join(one.name for one in audit.probes if one.in_verdict and one.verdict == LEAK)
        return f"Leak: above chance without reasoning about the series, at the {LEVEL:.0%} level: {names}."
    if audit.verdict == CLEAN:
        return "No leak: no probe is clearly above chance."
    if audit.partial or audit.unanswered:
        return "No verdict: the probes found no leak, but the model's answers are too few to rule one out."
    return f"No leak found, but there are too few items to rule out one of {100 * MARGIN:.0f} points."


def show(audit: Audit) -> None:
    console = Console()

    def say(text: str, style: str = "") -> None:
        console.print(Text(printable(text), style), soft_wrap=True)

    sizes = f"{counted(audit.items, 'multiple-choice item')} in {counted(audit.clusters, 'cluster')}"
    say(f"{audit.name}: {sizes}" + f", written to {audit.path}" * bool(audit.path), "bold")
    console.print(_table(audit.probes), "")
    for remark in _remarks(audit):
        say(remark)
    say(_verdict(audit), "bold")
    if audit.filtered:
        console.print()
        show(audit.filtered)
