"""Which description produced this series: among one scenario's causes, or among four unrelated scenarios."""

import json
from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations, product

import numpy as np

from tsreason.records import Channel, Floats, Series
from tsreason.synth.catalogue import Cause
from tsreason.synth.families import Family
from tsreason.synth.marks import MARKS
from tsreason.synth.reading import read
from tsreason.synth.wording import Voice, capital
from tsreason.tasks.kind import Kind, Posed, Query, register_kind


def _pose(causes: Sequence[Cause], texts: Sequence[str], voice: Voice) -> Posed:
    order = voice.random.permutation(len(causes)).tolist()
    return Posed(
        question=voice.sentence("etiology"),
        options=[texts[row] for row in order],
        answers=[order.index(row) for row in range(len(causes))],
        query={"marks": [causes[row].mark for row in order]},
        evidence=[
            f"The series {MARKS[cause.mark].words}. That fits when {cause.text}. {cause.why}" for cause in causes
        ],
    )


def _solve(values: Sequence[Floats], query: Query) -> int | None:
    mark = read(values[0]).best_mark(query["marks"])
    return None if mark is None else query["marks"].index(mark)


def _pose_cause(family: Family, voice: Voice) -> Posed:
    assert family.plan is not None
    return _pose(family.plan.causes, [f"{capital(cause.text)}." for cause in family.plan.causes], voice)


def standardise(values: Floats) -> Floats:
    return np.round((values - np.nanmean(values)) / np.nanstd(values), 2) + 0.0


def bare(series: Series, family: str) -> Series:
    """A copy with mean 0 and deviation 1, and no setting, unit or dates. Its texts keep no number that is now false."""
    told, origin = series.texts, series.provenance
    recipe = json.dumps({**json.loads(origin.recipe or "{}"), "part": "bare"})
    return Series(
        id=f"{series.id}-bare",
        channels=(Channel(standardise(series.values), decimals=2),),
        texts=replace(told, caption=told.short_caption, characteristics=(), forecast_caption=""),
        provenance=replace(origin, family=family, role="bare", recipe=recipe),
    )


def _unrelated(family: Family, voice: Voice) -> Posed:
    return _pose(family.causes, [series.texts.short_caption for series in family.series], voice)


def _likeness(one: Cause, other: Cause) -> int:
    first, second = MARKS[one.mark], MARKS[other.mark]
    return 100 if first == second else (first.sign == second.sign) * (1 + 2 * (first.lasting == second.lasting))


def mix(families: Sequence[Family], random: np.random.Generator) -> Family:
    """One sibling from each of four families of equal length, chosen so that their marks are least alike."""
    causes = [family.plan.causes for family in families if family.plan is not None]
    picks = random.permutation(list(product(range(4), repeat=4)))
    likeness = np.zeros(len(picks))
    for one, other in combinations(range(4), 2):
        table = np.array([[_likeness(a, b) for b in causes[other]] for a in causes[one]])
        likeness += table[picks[:, one], picks[:, other]]
    rows = picks[likeness.argmin()].tolist()
    name = f"{families[0].series[0].provenance.family}-mixed"
    series = tuple(bare(family.series[row], name) for family, row in zip(families, rows, strict=True))
    return Family(series, "easy", causes=tuple(own[row] for own, row in zip(causes, rows, strict=True)))


register_kind(Kind("cause", "etiology", "etiology", _pose_cause, _solve, lambda family: family.plan is not None))
register_kind(Kind("scenario", "etiology", "etiology", _unrelated, _solve, lambda f: bool(f.causes), bare=True))
