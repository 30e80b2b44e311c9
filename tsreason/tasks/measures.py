"""Question kinds whose answer is an exact statistic of some stretches of the series.

Posing one is a search: many stretches are tried at once, and one is picked where the four siblings' answers lie
clearly apart. Those four answers are the options. Difficulty decides how far apart they are.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import combinations
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from tsreason.records import Floats
from tsreason.synth.families import Family
from tsreason.synth.reading import read
from tsreason.synth.wording import Voice, capital
from tsreason.tasks.kind import Kind, Posed, Query, register_kind
from tsreason.tasks.open_answers import open_number, open_span, open_time
from tsreason.tasks.stretches import TIE

Steps = NDArray[np.int64]
Form = Literal["value", "amount", "change", "count", "count-change", "percent", "percent-change", "time", "span", "lag"]

CANDIDATES = 48  # single stretches tried at each width, and up to four times as many where they are short
READINGS = 4096  # in all the candidates together, up to which more are tried
BLOCKS = {2: 20, 3: 16, 4: 14}  # where a question names several stretches, they are chosen from this many
SMALLEST_GAP = 0.06  # between two options that are values, in standard deviations
_RANK = {"easy": 1.0, "medium": 0.65, "hard": 0.25}  # of the pick among the candidates, by their gap
MOST_STEPS = 0.25  # the largest `Terms.steps`, as a share of the width
# What the words in a question's braces become, by `Terms.sign`.
_OPPOSITES = {"highest": "lowest", "lowest": "highest", "above": "below", "rise": "fall", "higher": "lower"}
_WORDS = {1: {word: word for word in _OPPOSITES} | {"top": "maximum"}, -1: _OPPOSITES | {"top": "minimum"}}


@dataclass(frozen=True)
class Terms:
    """What a question states beside its stretches."""

    sign: int = 1  # -1 asks for the mirror image: lowest for highest, below for above
    level: Floats | float = 0.0  # a threshold, shaped to broadcast over the stretches
    steps: int = 1  # a number of steps, or the period

    def beyond(self, values: Floats) -> NDArray[np.bool_]:
        """Which values are strictly past the threshold, on the side that the question asks about."""
        return self.sign * (values - self.level) > TIE


@dataclass(frozen=True)
class Measure:
    """`statistic` takes stretches (..., width) to (...), and gives NaN where the answer is not clear.

    For a what-if kind the stretches have a first axis of two: the series and its twin.
    """

    name: str
    skill: str
    what: tuple[str, str]  # a noun phrase for the answer; the second is kept for the test split
    statistic: Callable[[Floats, Terms], Floats]
    form: Form | Literal["stretch"] | tuple[str, ...]  # a tuple lists fixed options
    widths: Sequence[float] = (0.2, 0.1, 0.35, 0.05, 0.03)  # tried in turn, as shares of the length; 0 is one reading
    stretches: int = 1
    # With several stretches: from their statistics (..., stretches) to the answer, and for a choice also its margin.
    combine: Callable[[Floats], Floats] | None = None
    margin: Callable[[Floats], Floats] | None = None
    cycles: int = 0  # if set, the stretch runs over so many cycles, whose length the question does not give
    task: str = "qa"
    applies: Callable[[Family], bool] | None = None
    tags: tuple[str, ...] = ()
    shortest: int = 0

    def mentions(self, *fields: str) -> bool:
        return any(f"{{{field}}}" in self.what[0] for field in fields)

    @property
    def chooses(self) -> bool:
        return self.form == "stretch" or isinstance(self.form, tuple)


@dataclass(frozen=True)
class _Found:
    starts: list[int]
    width: int
    terms: Terms
    answers: Floats  # (4,) as the options will show them
    statistics: Floats  # (4, stretches)


@cache
def _choices(blocks: int, stretches: int) -> Steps:
    return np.array(list(combinations(range(blocks), stretches)), dtype=np.int64).reshape(-1, stretches)


def _stretches(values: Floats, starts: Steps, width: int) -> Floats:
    return values.take(starts[:, None] + np.arange(width), axis=-1)


def _statistics(measure: Measure, values: Floats, starts: Steps, width: int, terms: Terms) -> Floats:
    stretches = _stretches(values, starts, width)
    with np.errstate(invalid="ignore", divide="ignore"):
        result = np.asarray(measure.statistic(stretches, terms), dtype=np.float64)
    missing = np.isnan(stretches.sum(-1))
    return np.where(missing[0] | missing[1] if measure.task == "whatif" else missing, np.nan, result)


def _answers(measure: Measure, statistics: Floats, starts: Steps) -> Floats:
    """From (..., stretches) to (...)."""
    if measure.combine is None:
        return statistics[..., 0] + (starts[..., 0] if measure.form == "time" else 0)
    with np.errstate(invalid="ignore", divide="ignore"):
        return np.where(np.isnan(statistics.sum(-1)), np.nan, measure.combine(statistics))


def _draw_terms(measure: Measure, family: Family, starts: Steps, width: int, random: np.random.Generator) -> Terms:
    sign = 1 - 2 * int(random.random() < 0.5 and measure.mentions(*_WORDS[1]))
    steps = 2 + int(random.random() * max(MOST_STEPS * width - 1, 0))
    decimals, shares = family.series[0].decimals or 0, random.random((len(starts), 1))
    if measure.mentions("level"):  # where it can, a threshold that every sibling crosses in the stretch
        stretches = _stretches(family.values, starts, width).reshape(-1, len(starts), width)
        low, high = stretches.min(-1).max(0)[:, None], stretches.max(-1).min(0)[:, None]
        return Terms(sign, (low + shares * (high - low)).round(decimals) + 0.0, steps)
    if measure.mentions("gap"):
        return Terms(sign, np.maximum(0.3 * shares * family.deviation, 10.0**-decimals).round(decimals), steps)
    return Terms(sign, 0.0, steps)


def _resolution(measure: Measure, family: Family, width: int) -> tuple[int, float]:
    """The decimals of the options, and the smallest gap between two of them."""
    decimals = family.series[0].decimals or 0
    if measure.chooses or measure.form in ("value", "amount", "change"):
        return decimals, max(SMALLEST_GAP * family.deviation, 2 * 10.0**-decimals)
    if measure.form == "percent-change":
        return 1, max(100 * SMALLEST_GAP * family.deviation / float(family.means.mean()), 0.2)
    return 0, 2 if measure.form == "percent" else max(1, width // (30 if measure.form == "time" else 60))


def _search(measure: Measure, family: Family, share: float, random: np.random.Generator) -> _Found | None:
    length = family.values.shape[-1]
    period = int(family.plan.period[0]) if measure.cycles and family.plan else 0
    width = measure.cycles * period + 1 if period or not share else min(max(round(share * length), 5), length)
    if measure.stretches == 1:
        starts = random.integers(length - width + 1, size=max(CANDIDATES, min(READINGS // width, 4 * CANDIDATES)))
    else:
        blocks = min(BLOCKS[measure.stretches], length // width)
        stride = length // blocks
        starts = np.arange(blocks) * stride + random.integers(length - (blocks - 1) * stride - width + 1)
    terms = Terms(steps=period) if period else _draw_terms(measure, family, starts, width, random)
    choices = _choices(len(starts), measure.stretches)
    statistics = _statistics(measure, family.values, starts, width, terms)[:, choices]
    decimals, smallest = _resolution(measure, family, width)
    answers = _answers(measure, statistics, starts[choices]).round(decimals)
    ordered = np.sort(answers, axis=0)
    gaps = (ordered[1:] - ordered[:-1]).min(0)
    if measure.margin is not None:
        gaps = np.where(gaps > 0, measure.margin(statistics).min(0), 0)
    valid = (gaps >= smallest * (1 - 1e-9)) & np.isfinite(ordered).all(0)
    if measure.form == "value":
        # Neither a sibling's range nor its mean may hint at its answer.
        low, high = family.shared_range
        nearest = np.abs(answers - family.means[:, None, None]).argmin(1)
        valid &= (ordered[0] >= low) & (ordered[-1] <= high) & ((nearest == np.arange(4)[:, None]).sum(0) == 1)
    candidates = np.flatnonzero(valid)
    if not len(candidates):
        return None
    by_gap = candidates[np.argsort(gaps[candidates], kind="stable")]
    pick = by_gap[round(_RANK[family.difficulty] * (len(by_gap) - 1))]
    level = float(terms.level[choices[pick, 0], 0]) if isinstance(terms.level, np.ndarray) else 0.0
    chosen = Terms(terms.sign, level, terms.steps)
    return _Found(starts[choices[pick]].tolist(), width, chosen, answers[:, pick], statistics[:, pick])


def _spell(form: str, number: float, voice: Voice) -> str:
    if form in ("value", "amount", "change"):
        return voice.value(number) if form == "value" else voice.amount(number, signed=form == "change")
    if form == "time":
        return voice.when(int(number))
    if form in ("span", "lag"):
        return voice.span(abs(int(number))) + ("" if form == "span" else " after" if number > 0 else " before")
    sign = "+" if form.endswith("change") and number > 0 else ""
    return f"{sign}{number + 0.0:.{int(form == 'percent-change')}f}{'%' if form.startswith('percent') else ''}"


def _open(measure: Measure, found: _Found, voice: Voice) -> Query:
    order = found.answers.argsort()
    values = (found.answers[order] + 0.0).tolist()
    exact = _answers(measure, found.statistics, np.array(found.starts))[order].tolist()
    if measure.form == "time":
        return open_time(values, exact)
    if measure.form in ("span", "lag"):
        return open_span(values, exact, voice, "After is positive, and before is negative." * (measure.form == "lag"))
    difference = "percentage points" if voice.unit == "%" else voice.unit
    units = {"value": voice.unit, "amount": difference, "change": difference, "percent": "%", "percent-change": "%"}
    hint = "A decrease is negative." * str(measure.form).endswith("change")
    return open_number(values, exact, units.get(str(measure.form), ""), hint)


def _what(measure: Measure, found: _Found, voice: Voice) -> str:
    places = [
        voice.at(start)
        if found.width == 1 or measure.cycles
        else voice.phrase("during", first=voice.when(start), last=voice.when(start + found.width - 1))
        for start in found.starts[:3]
    ]
    level = float(found.terms.level)
    return measure.what[voice.split == "test"].format(
        *places,
        level=voice.value(level),
        gap=voice.amount(level),
        span=voice.span(found.terms.steps),
        steps=found.terms.steps,
        step=voice.step,
        **_WORDS[found.terms.sign],
    )


def _pose(measure: Measure, family: Family, voice: Voice) -> Posed | None:
    shares = [*measure.widths, *measure.widths]  # a second round draws other stretches and terms
    found = next(filter(None, (_search(measure, family, share, voice.random) for share in shares)), None)
    if found is None:
        return None
    answers, terms = found.answers.tolist(), found.terms
    query = {"starts": found.starts, "sign": terms.sign, "level": terms.level}
    if not measure.cycles:
        query |= {"width": found.width, "steps": terms.steps}
    if isinstance(measure.form, tuple):
        options = list(measure.form)
    elif measure.form == "stretch":
        options = [f"{voice.when(start)} to {voice.when(start + found.width - 1)}" for start in found.starts]
    else:
        query |= {"options": sorted(answers), **_open(measure, found, voice)}
        options = [_spell(measure.form, number, voice) for number in sorted(answers)]
    what, right = _what(measure, found, voice), [sorted(answers).index(answer) for answer in answers]
    evidence = [
        f"{_working(measure, family, found, row, voice)}{capital(what)}: {options[right[row]]}." for row in range(4)
    ]
    question = voice.sentence("pick" if measure.form == "stretch" else "ask", what=what)
    return Posed(question, options, right, query, evidence)


def _summary(stretch: Floats, start: int, voice: Voice) -> str:
    def spell(number: float) -> str:
        return f"{number:.{voice.decimals}f}"

    if len(stretch) <= 6:
        return f"reads {', '.join(map(spell, stretch.tolist()))}"
    top, bottom = int(stretch.argmax()), int(stretch.argmin())
    return (
        f"runs from {spell(stretch[0])} to {spell(stretch[-1])} and averages {spell(stretch.sum() / len(stretch))}, "
        f"with a high of {spell(stretch[top])} {voice.at(start + top)} and a low of {spell(stretch[bottom])} "
        f"{voice.at(start + bottom)}"
    )


def _working(measure: Measure, family: Family, found: _Found, row: int, voice: Voice) -> str:
    """The numbers that lead to the answer."""
    if measure.stretches > 1:
        figures = (found.terms.sign * found.statistics[row]).round(voice.decimals) + 0.0
        return f"In time order, the figures to compare are {', '.join(f'{x:.{voice.decimals}f}' for x in figures)}. "
    start, stop = found.starts[0], found.starts[0] + found.width
    every = found.terms.steps if measure.cycles else 1
    stretches = np.atleast_2d(family.values[..., row, start:stop:every])
    names = ("Series 1", "Series 2") if family.twins else ("the series",)
    told = "; ".join(f"{name} {_summary(one, start, voice)}" for name, one in zip(names, stretches, strict=True))
    if measure.cycles:
        return f"The cycle is {voice.span(found.terms.steps)} long, and at those times {told}. "
    return f"{f'At reading {stop}' if found.width == 1 else f'Over readings {start + 1} to {stop}'}, {told}. "


def _solve(measure: Measure, values: Sequence[Floats], query: Query) -> int | None:
    steps = round(read(values[0]).period) if measure.cycles else query["steps"]
    width, starts = measure.cycles * steps + 1 if measure.cycles else query["width"], np.array(query["starts"])
    if not steps or starts[-1] + width > len(values[0]):
        return None
    shown = np.array(values) if measure.task == "whatif" else values[0]
    statistics = _statistics(measure, shown, starts, width, Terms(query["sign"], query["level"], steps))
    answer = float(_answers(measure, statistics, starts))
    if np.isnan(answer):
        return None
    return int(answer) if measure.chooses else nearest(query["options"], answer)


def nearest(options: Sequence[float], estimate: float) -> int:
    return min(range(len(options)), key=lambda position: abs(options[position] - estimate))


def register_measure(measure: Measure) -> None:
    def pose(family: Family, voice: Voice) -> Posed | None:
        return _pose(measure, family, voice)

    def solve(values: Sequence[Floats], query: Query) -> int | None:
        return _solve(measure, values, query)

    about = measure.name, measure.task, measure.skill
    register_kind(Kind(*about, pose, solve, measure.applies, measure.tags, shortest=measure.shortest))
