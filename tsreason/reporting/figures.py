"""Figures of scores as SVG, one column of a paper wide. A template draws them far faster than a plotting library."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from textwrap import wrap

from markupsafe import Markup

from tsreason.analysis.forecasts import benefit
from tsreason.analysis.results import Results
from tsreason.analysis.scores import Score
from tsreason.analysis.wording import IN_PERCENT, Style, level_names, number
from tsreason.reporting.tables.cells import label, task_name
from tsreason.reporting.tables.formats import printable
from tsreason.reporting.templates import fill

LEFT, RIGHT = 78, 312  # of the plotted area, in a figure 360 wide
LINE = 16
NAME_WIDTH = 52  # characters
COLOURS = {"series": "#2458c5", "history": "#1c2430", "caption": "#0b7d6b", "blind": "#7a8494"}
OTHER_COLOUR = "#b4590c"


@dataclass(frozen=True)
class Figure:
    slug: str  # names its file
    svg: Markup


def _ticks(low: float, high: float) -> list[float]:
    """Round values that take in the range in about five steps."""
    rough = (high - low) / 5
    power = 10 ** math.floor(math.log10(rough))
    step = next(size * power for size in (1, 2, 2.5, 5, 10) if size * power >= rough)
    return [step * count for count in range(math.floor(low / step + 1e-9), math.ceil(high / step - 1e-9) + 1)]


def _intervals(
    results: Results, slug: str, title: str, scores: Sequence[Score], ticks: Sequence[float], style: Style, mark: float
) -> Figure:
    """A dot and a line for each score, under its model's name, with a dashed line at `mark`."""

    def x(value: float) -> float:
        share = (value - ticks[0]) / (ticks[-1] - ticks[0])
        return round(LEFT + (RIGHT - LEFT) * min(max(share, 0), 1), 1)

    names, rows, y = [], [], 26
    for model in dict.fromkeys(score.model for score in scores):
        y += 8
        for line in wrap(printable(label(results, model)), NAME_WIDTH):
            y += LINE
            names.append((y, line))
        for score in (one for one in scores if one.model == model):
            y += LINE
            found = score.estimate
            rows.append(
                {
                    "y": y,
                    "name": score.condition,
                    "colour": COLOURS.get(score.condition, OTHER_COLOUR),
                    "x": x(found.value),
                    "span": None if math.isnan(found.low + found.high) else (x(found.low), x(found.high)),
                    "beyond": (found.low < ticks[0], found.high > ticks[-1]),
                    "text": number(found.value, style),
                }
            )
    axis = [(x(tick), f"{100 * tick if style in IN_PERCENT else tick:g}") for tick in ticks]
    marked = None if math.isnan(mark) else x(mark)
    radius = 2.5 if style == "score" else 4  # a height's interval is short, and must show beside its dot
    layout = {"names": names, "rows": rows, "axis": axis, "mark": marked, "bottom": y + 12, "radius": radius}
    return Figure(slug, fill("intervals.svg.j2", title=title, **layout))


def _span(scores: Sequence[Score]) -> tuple[float, float]:
    """The range of the intervals, where an unbounded one may not squeeze the rest."""
    values = [0.0, *(score.estimate.value for score in scores if math.isfinite(score.estimate.value))]
    reach = max(max(values) - min(values), 0.1)
    ends = [end for score in scores for end in (score.estimate.low, score.estimate.high) if not math.isnan(end)]
    return max(min(values + ends), min(values) - reach), min(max(values + ends), max(values) + reach)


def heights(results: Results) -> Iterator[Figure]:
    ladder = results.ladder
    order = [standing.score.model for standing in ladder.standings]
    if scores := [one for model in order for one in ladder.scores if (one.model, one.metric) == (model, "height")]:
        levels = sorted({step.level for climb in ladder.climbs.values() for step in climb.steps})
        title = f"Height out of {len(levels)}, over {level_names(levels)}"
        yield _intervals(results, "height", title, scores, _ticks(0, len(levels)), "score", math.nan)


def accuracy(results: Results) -> Iterator[Figure]:
    for task in results.board.question_tasks:
        if scores := [score for score in results.scores if (score.task, score.metric) == (task, "accuracy")]:
            title = f"Accuracy (%) against chance: {task_name(task)}"
            chance = max(scores, key=lambda score: score.estimate.n).chance
            yield _intervals(results, f"accuracy-{task}", title, scores, (0, 0.25, 0.5, 0.75, 1), "percent", chance)


def _own(results: Results, scores: Sequence[Score]) -> list[Score]:
    """A fallback's errors are not drawn under a model's name."""
    return [s for s in scores if results.fallbacks.isdisjoint({(s.model, s.condition), (s.model, s.against)})]


def forecasts(results: Results) -> Iterator[Figure]:
    for metric in ("rcrps", "crps", "mase"):
        if scores := [score for score in _own(results, results.scores) if score.metric == metric]:
            ticks = _ticks(0, max(_span(scores)[1], 1e-3))
            yield _intervals(results, metric, f"{metric.upper()}, lower is better", scores, ticks, "error", math.nan)


def gains(results: Results) -> Iterator[Figure]:
    for effect in benefit.effects_apart(results.benefits) or [""]:
        yield from _gains(results, effect)


def _gains(results: Results, effect: str) -> Iterator[Figure]:
    """On the items with this sort of effect, or if it is empty on all."""
    cell, suffix, remark = (("effect", effect), f"-{effect}", f", {effect} effects") if effect else (("", ""), "", "")
    chosen = [s for s in _own(results, results.benefits) if (s.by, s.level) == cell]
    chosen = [score for score in chosen if score.against == benefit.BASES.get(score.condition)]
    for stretch, words in (("whole", "whole horizon"), ("affected", "affected stretch")):
        metric = benefit.main_metric(results.board) if stretch == "whole" else "crps"
        if scores := [score for score in chosen if (score.stretch, score.metric) == (stretch, f"{metric}_gain")]:
            low, high = _span(scores)
            ticks = _ticks(min(low, -0.05), max(high, 0.05))
            title = f"{metric.upper()} removed by text (%), {words}{remark}"
            yield _intervals(results, f"gain-{stretch}{suffix}", title, scores, ticks, "change", 0)


def calibration(results: Results) -> Iterator[Figure]:
    for place, found in enumerate(results.calibrations, start=1):
        name = wrap(printable(label(results, found.model)), NAME_WIDTH)
        yield Figure(f"calibration-{place}", fill("calibration.svg.j2", name=name, bins=found.bins))
