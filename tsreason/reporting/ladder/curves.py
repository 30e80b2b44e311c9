"""Curves of score against level as SVG: each model beside the observer and its own blind score."""

import re
from collections.abc import Iterator, Sequence
from itertools import cycle, pairwise
from textwrap import shorten, wrap
from typing import Any

from tsreason.analysis.ladder.results import Climb, Step
from tsreason.analysis.results import Results
from tsreason.analysis.wording import with_bounds
from tsreason.reporting.figures import Figure
from tsreason.reporting.tables.cells import label
from tsreason.reporting.tables.formats import printable
from tsreason.reporting.tables.ladder import climbs_in_order
from tsreason.reporting.templates import fill

LEFT, RIGHT, TOP, BOTTOM = 36, 352, 34, 194  # of the plotted area, in a figure 360 wide
NAME_WIDTH = 50  # characters
MOST_DODGE = 3.5  # models are set a little apart at each level, so that none hides another
MODEL_COLOURS = ("#2458c5", "#d9700a", "#0b7d6b", "#b0308f", "#7b4fd0", "#a8321f", "#6b7d0b", "#1596b8")
OBSERVER_COLOUR = "#1c2430"
# The sorts of point, in the words of the legend.
ASKED, SOME_STOPPED, UNREACHED, LOST = "asked", "some kinds stopped", "not reached", "lost"


def _state(step: Step) -> str:
    if step.taken_out:
        return LOST
    return UNREACHED if not step.asked else SOME_STOPPED if step.unreached else ASKED


def _y(score: float) -> float:
    return round(BOTTOM - (BOTTOM - TOP) * score, 1)


def _point(step: Step, x: float) -> dict[str, Any]:
    found, state = step.estimate, _state(step)
    if not step.asked:
        return {"x": x, "y": _y(0), "state": state, "span": None, "text": f"level {step.level}: {state}"}
    text = f"level {step.level}: {with_bounds(found, 'score')}"
    return {"x": x, "y": _y(found.value), "state": state, "span": (_y(found.low), _y(found.high)), "text": text}


def _colours(results: Results) -> dict[str, str]:
    """A model has the same colour in every figure."""
    palette, models = cycle(MODEL_COLOURS), dict.fromkeys(climb.model for climb in climbs_in_order(results))
    return {model: OBSERVER_COLOUR if model in results.ladder.observers else next(palette) for model in models}


def _figure(results: Results, slug: str, title: str, drawn: Sequence[tuple[Climb, Sequence[Step]]]) -> Figure:
    levels = sorted({step.level for _, steps in drawn for step in steps})
    width = (RIGHT - LEFT) / (levels[-1] - levels[0] + 1)
    colours = _colours(results)
    models = list(dict.fromkeys(climb.model for climb, _ in drawn))
    dodge = min(MOST_DODGE, width / 2 / len(models))

    def x(level: int, place: float = 0) -> float:
        return round(LEFT + width * (level - levels[0] + 0.5) + dodge * place, 1)

    curves: list[dict[str, Any]] = []
    for climb, steps in drawn:
        place, is_blind = models.index(climb.model) - (len(models) - 1) / 2, climb.condition == "blind"
        points = [_point(step, x(step.level, place)) for step in steps if step.asked or not is_blind]
        # A level that was lost says nothing of the model, so no line falls to it.
        links = [(one, other) for one, other in pairwise(points) if LOST not in (one["state"], other["state"])]
        has_bars = not is_blind and climb.model not in results.ladder.observers
        curves.append(
            {"colour": colours[climb.model], "blind": is_blind, "has_bars": has_bars, "points": points, "links": links}
        )
    states = {"blind" if curve["blind"] else point["state"] for curve in curves for point in curve["points"]}
    svg = fill(
        "curves.svg.j2",
        title=shorten(printable(title), NAME_WIDTH, placeholder="…"),
        frame=(LEFT, RIGHT, BOTTOM),
        scores=[(_y(score), f"{score:g}") for score in (0, 0.25, 0.5, 0.75, 1)],
        levels=[(x(level), level) for level in levels],
        curves=sorted(curves, key=lambda curve: not curve["blind"]),
        names=[(colours[model], wrap(printable(label(results, model)), NAME_WIDTH)) for model in models],
        keys=[key for key in ("blind", SOME_STOPPED, UNREACHED, LOST) if key in states],
    )
    return Figure(slug, svg)


def _climbs(results: Results) -> list[Climb]:
    return [climb for climb in climbs_in_order(results) if climb.condition in ("series", "blind")]


def overall(results: Results) -> Iterator[Figure]:
    if drawn := [(climb, climb.steps) for climb in _climbs(results)]:
        yield _figure(results, "curve", "Score by level, averaged over kinds", drawn)


def by_kind(results: Results) -> Iterator[Figure]:
    climbs = _climbs(results)
    for place, kind in enumerate(dict.fromkeys(kind for climb in climbs for kind in climb.by_kind), start=1):
        slug = f"curve-{kind if re.fullmatch(r'[a-z][a-z0-9_-]{0,60}', kind) else place}"  # it names a file
        yield _figure(results, slug, kind, [(climb, climb.by_kind[kind]) for climb in climbs if kind in climb.by_kind])
