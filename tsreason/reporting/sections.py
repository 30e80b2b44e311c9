"""The order in which a report shows its tables and figures."""

from collections.abc import Iterable
from dataclasses import dataclass

from tsreason.analysis.results import Results
from tsreason.reporting import figures
from tsreason.reporting.figures import Figure
from tsreason.reporting.tables import forecasts as forecast_tables
from tsreason.reporting.tables import questions as choice_tables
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
    breakdowns = list(choice_tables.breakdowns(results))
    every = [
        _section(
            "Questions",
            figures.accuracy(results),
            choice_tables.leaderboard(results) + choice_tables.accuracy(results),
            choice_tables.controls(results) + choice_tables.comparisons(results, forecast=False),
        ),
        _section(
            "Forecasts",
            figures.forecasts(results),
            forecast_tables.errors(results),
            [*choice_tables.comparisons(results, forecast=True), *forecast_tables.breakdowns(results)],
        ),
        _section(
            "Caption benefit",
            figures.gains(results),
            forecast_tables.caption_benefit(results),
            (one for by in forecast_tables.SORTINGS for one in forecast_tables.caption_benefit(results, by)),
        ),
        _section("Breakdowns", (), breakdowns[:2], breakdowns[2:]),
        _section(
            "Behaviour",
            figures.calibration(results),
            choice_tables.calibration(results) + choice_tables.letters(results) + choice_tables.usage(results),
        ),
    ]
    return [section for section in every if section.tables]
