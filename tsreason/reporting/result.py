"""A finished report: its files, its DataFrames and its view in a notebook."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from html import escape
from pathlib import Path
from typing import TYPE_CHECKING

from tsreason.analysis.results import Results
from tsreason.errors import InputError
from tsreason.io.files import replacing, write_text
from tsreason.reporting.page import headline, page
from tsreason.reporting.sections import Section, sections
from tsreason.reporting.tables.formats import FORMATS, csv_text
from tsreason.reporting.tables.frames import ANSWERS, FRAMES, REPLIES, Frame
from tsreason.runs.manifest import MANIFEST

if TYPE_CHECKING:
    import pandas as pd

PAGE = "report.html"
# Lists the files of the last report in a folder, so that the next replaces or removes those and no others.
WRITTEN = ".report-files"


def _frame(frame: Frame) -> cached_property[pd.DataFrame]:
    def build(report: Report) -> pd.DataFrame:
        import pandas as pd

        return pd.DataFrame(list(frame.rows(report.results)), columns=frame.header(report.results))

    return cached_property(build)


def _findings(results: Results) -> Iterator[str]:
    for verdict in results.verdicts:
        name, height = verdict.model + " (sample)" * ("sample" in results.flags[verdict.model]), ""
        if verdict in results.ladder.verdicts:
            height = f"height {' '.join(headline(results.ladder.climbs[verdict.model, 'series']))}, "
        yield f"  {name}, {verdict.task}: {height}{verdict.finding}"


@dataclass(frozen=True, eq=False, repr=False)
class Report:
    """The results of some runs. Each DataFrame but `answers` and `replies` is also written as a CSV file."""

    title: str
    results: Sequence[Results]  # one for each distinct dataset
    path: Path | None = None  # of report.html

    scores = _frame(FRAMES["scores"])
    ladder = _frame(FRAMES["ladder"])
    verdicts = _frame(FRAMES["verdicts"])
    leaderboard = _frame(FRAMES["leaderboard"])
    controls = _frame(FRAMES["controls"])
    comparisons = _frame(FRAMES["comparisons"])
    breakdowns = _frame(FRAMES["breakdowns"])
    caption_benefit = _frame(FRAMES["caption_benefit"])
    calibration = _frame(FRAMES["calibration"])
    usage = _frame(FRAMES["usage"])
    answers = _frame(ANSWERS)
    replies = _frame(REPLIES)

    @property
    def partial(self) -> bool:
        """Whether any answer failed, was too long, was cut off or is not asked yet."""
        return any(entry.partial for results in self.results for entry in results.board.entries)

    @cached_property
    def _laid_out(self) -> list[tuple[Results, list[Section]]]:
        return [(results, sections(results)) for results in self.results]

    def html(self) -> str:
        return page(self._laid_out, self.title)

    def _files(self) -> Iterator[tuple[str, str]]:
        for name, frame in FRAMES.items():
            if (rows := list(frame.rows(self.results))) or name == "scores":
                yield f"{name}.csv", csv_text(frame.header(self.results), rows)
        for results, parts in self._laid_out:
            prefix = f"{results.board.data.fingerprint[:8]}-" if len(self.results) > 1 else ""
            for section in parts:
                yield from ((f"figures/{prefix}{figure.slug}.svg", figure.svg) for figure in section.figures)
                for table in section.tables + section.folded:
                    yield from ((f"tables/{prefix}{table.slug}.{end}", write(table)) for end, write in FORMATS.items())
        yield PAGE, self.html()

    def write(self, folder: Path) -> Report:
        files, ledger = dict(self._files()), folder / WRITTEN
        before = ledger.read_text(encoding="utf-8").splitlines() if ledger.is_file() else []
        foreign = [name for name in files if name not in before and (folder / name).exists()]
        if foreign and not (folder / MANIFEST).exists():
            raise InputError(
                f"{folder / foreign[0]} is not from a report, and would be replaced. Choose another --out."
            )
        write_text(ledger, "\n".join(dict.fromkeys([*before, *files])))
        for name, text in files.items():
            with replacing(folder / name) as draft:
                draft.write_bytes(text.encode(errors="replace"))  # a name may hold half of a surrogate pair
        for path in (path for pattern in ("*.csv", "tables/*", "figures/*") for path in folder.glob(pattern)):
            if (name := path.relative_to(folder).as_posix()) in before and name not in files:
                path.unlink(missing_ok=True)
        write_text(ledger, "\n".join(files))
        return replace(self, path=folder / PAGE)

    def __repr__(self) -> str:
        findings = [line for results in self.results for line in _findings(results)]
        return "\n".join([f"Report of {self.title}" + " (partial)" * self.partial, *findings])

    def _repr_html_(self) -> str:
        frame = 'sandbox="allow-scripts allow-downloads" style="width:100%;height:720px;border:0"'
        # Without a base of its own, a link within the page would load the notebook into the frame.
        inner = str(self.html()).replace("<head>", '<head><base href="about:srcdoc">', 1)
        return f'<iframe title="tsreason report" {frame} srcdoc="{escape(inner)}"></iframe>'
