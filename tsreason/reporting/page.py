"""The report as one HTML file that needs no network."""

import json
from collections.abc import Sequence
from typing import Any
from urllib.parse import quote

from tsreason import __version__
from tsreason.analysis import verdicts
from tsreason.analysis.boards import ALL, Board
from tsreason.analysis.ladder import climbs
from tsreason.analysis.ladder.results import Climb
from tsreason.analysis.results import Results
from tsreason.analysis.wording import bounds, counted, level_names, number
from tsreason.io.canary import canary
from tsreason.reporting import browser
from tsreason.reporting.sections import Section
from tsreason.reporting.tables.cells import Number, label
from tsreason.reporting.tables.formats import FORMATS
from tsreason.reporting.templates import fill

REFUSAL = (
    "These runs were made on different data, so they are not ranked or tested against each other. "
    "Each dataset has its own tables."
)
_SUBJECTS = {"series": "Questions", "reference": "Forecasts", "caption": "Captions"}
_TONES = {
    verdicts.USES_SERIES: "good",
    verdicts.HELPS: "good",
    **dict.fromkeys((verdicts.TOO_FEW, verdicts.BEATS_CHANCE, verdicts.NO_VERDICT, climbs.UNTESTED), "open"),
}


def _tone(finding: str) -> str:
    if finding == verdicts.HURTS or finding.startswith("worse than"):
        return "bad"
    return "good" if finding.startswith("better than") else _TONES.get(finding, "flat")


def subject(results: Results, verdict: verdicts.Verdict) -> str:
    return "Ladder" if verdict in results.ladder.verdicts else _SUBJECTS[verdict.question]


def headline(climb: Climb) -> tuple[str, str]:
    """A height, and the words that follow it."""
    height, most = number(climb.height.value if climb.height.n else 0, "score"), f"out of {len(climb.steps)}"
    if climb.is_lower_bound:
        return f"≥ {height}", most
    return height, f"{most} ({bounds(climb.height, 'score')})"


def _ladder_summary(board: Board) -> str:
    items = [board.data.items[at] for at in board.ladder.tolist()]
    kinds, sets = len({item.kind for item in items}), len(set(board.sets[board.ladder].tolist()))
    levels = level_names(sorted(set(board.strata.levels[board.ladder].tolist())))
    return (
        f"{counted(len(items), 'ladder question')} in {counted(sets, 'set')}, of {counted(kinds, 'kind')} at {levels}"
    )


def summary(results: Results) -> str:
    """One line on a board's data."""
    board = results.board
    if len(board.ladder) == len(board.data.items) > 0:
        return f"{board.data.name}: {_ladder_summary(board)}"
    sizes = [
        counted(len(items), noun)
        for noun, items in (("question", board.questions), ("forecast", board.forecasts))
        if len(items)
    ]
    if len(board.questions) and all(board.data.items[at].traits.checked for at in board.questions.tolist()):
        sizes[0] = counted(len(board.questions), "checked question")
    scenarios = {item.traits.group for item in board.data.items} <= {
        item.traits.scenario for item in board.data.items
    } - {""}
    groups = counted(len(set(board.groups[:, 0].tolist())), "scenario" if scenarios else "independent group")
    if len(board.ladder):
        sizes.append(counted(len(board.ladder), "ladder question"))
    return f"{board.data.name}: {' and '.join(sizes) or 'no items'} in {groups}"


def cards(results: Results) -> list[dict[str, Any]]:
    """Each model's verdicts. One for the tasks together leads, with those of the single tasks beside it."""
    found, ladder = [], results.ladder
    places = {standing.score.model: place for place, standing in enumerate(ladder.standings)}
    for entry in sorted(results.board.entries, key=lambda entry: places.get(entry.name, len(places))):
        own = [verdict for verdict in results.verdicts if verdict.model == entry.name]
        asked = [one for one in own if one.question == "series" and one not in ladder.verdicts]
        minor = asked[1:] if asked and asked[0].task == ALL else []
        if own:
            main, climb = (
                [verdict for verdict in own if verdict not in minor],
                ladder.climbs.get((entry.name, "series")),
            )
            card = {"name": label(results, entry.name), "main": main, "tasks": minor, "entry": entry}
            found.append(card | {"height": climb and headline(climb)})
    return found


def _link(text: str) -> str:
    return "data:text/plain;charset=utf-8," + quote(text, safe=" ,:=/()", errors="replace")


def page(boards: Sequence[tuple[Results, Sequence[Section]]], title: str) -> str:
    shown = [
        {
            "summary": summary(results),
            "results": results,
            "data": results.board.data,
            "canary": canary(results.board.data.fingerprint, results.board.data.origin),
            "cautions": results.cautions,
            "cards": cards(results),
            "sections": sections,
            "settings": {
                entry.name: json.dumps(dict(entry.settings), indent=1, default=str, ensure_ascii=False)
                for entry in results.board.entries
            },
            "packs": browser.packs(results),
        }
        for results, sections in boards
    ]
    return fill(
        "report.html",
        title=title,
        boards=shown,
        refusal=REFUSAL if len(boards) > 1 else "",
        version=__version__,
        margins=(verdicts.ACCURACY_MARGIN, verdicts.GAIN_MARGIN),
        formats=FORMATS,
        link=_link,
        subject=subject,
        has_ladder=any(len(results.board.ladder) for results, _ in boards),
        only_ladder=all(len(results.board.ladder) == len(results.board.data.items) for results, _ in boards),
        tone=_tone,
        is_number=lambda cell: isinstance(cell, Number),
    )
