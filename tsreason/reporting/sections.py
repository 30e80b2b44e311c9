"""The order in which a report shows its tables and figures."""

from collections.abc import Iterable
from dataclasses import dataclass

from tsreason.analysis.results import Results
from tsreason.reporting import figures
from tsreason.reporting.figures import Figure
from tsreason.reporting.ladder import curves
from tsreason.reporting.tables import forecasts, ladder, questions
from tsreason.reporting.tables.cells import Table


@dataclass(frozen=True)
class Section:
    slug: str
    title: str
    figures: tuple[Figure, ...]
    tables: tuple[Table, ...]
    folded: tuple[Table, ...]  # shown on request


def _section(title: str, drawn: Iterable[Figure], shown: Iterable[Table], folded: Iterable[Table] = ()) -> Section:
    return Section(title.lower().replace(" ", "-"), title, tuple(drawn), tuple(shown), tuple(folded))


def sections(results: Results) -> list[Section]:
    breakdowns = list(questions.breakdowns(results))
    every = [
        _section(
            "Ladder",
            [*figures.heights(results), *curves.overall(results)],
            ladder.leaderboard(results) + ladder.by_level(results),
            ladder.controls(results) + ladder.comparisons(results) + ladder.answers(results),
        ),
        _section(
            "Kinds", curves.by_kind(results), ladder.heights_by(results, "kind"), ladder.heights_by(results, "task")
        ),
        _section(
            "Questions",
            figures.accuracy(results),
            questions.leaderboard(results) + questions.accuracy(results),
            questions.controls(results) + questions.comparisons(results, forecast=False),
        ),
        _section("Samples", (), questions.over_samples(results)),
        _section(
            "Forecasts",
            figures.forecasts(results),
            forecasts.errors(results),
            [*questions.comparisons(results, forecast=True), *forecasts.breakdowns(results)],
        ),
        _section(
            "Caption benefit",
            figures.gains(results),
            forecasts.main_benefits(results),
            (one for by in ("kind", "difficulty", "series") for one in forecasts.caption_benefit(results, by)),
        ),
        _section("Breakdowns", (), breakdowns[:2], breakdowns[2:]),
        _section(
            "Behaviour",
            figures.calibration(results),
            questions.calibration(results)
            + questions.letters(results)
            + questions.usage(results)
            + ladder.tokens(results),
        ),
    ]
    return [section for section in every if section.tables]
