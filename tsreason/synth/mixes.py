"""Families for easy etiology: four standardised series from four scenarios, which no other item shows."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations, product

import numpy as np

from tsreason.records import Channel, Floats, Series, Texts
from tsreason.synth.catalogue import Cause
from tsreason.synth.families import Family, make_series
from tsreason.synth.marks import MARKS
from tsreason.synth.plans import SIBLINGS, Key, draw_plan
from tsreason.synth.siblings import Siblings, draw_siblings
from tsreason.synth.wording import wordings

APART = "apart"  # the branch that they are drawn on
_PICKS = np.array(list(product(range(SIBLINGS), repeat=SIBLINGS)))  # every way to take one sibling from each family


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


def _fours(keys: Sequence[Key]) -> Iterator[list[Key]]:
    """Fours of equal split and length, from four different scenarios."""
    waiting: dict[tuple[str, int], dict[str, Key]] = defaultdict(dict)
    for key in keys:
        group = waiting[key.scenario.split, key.length]
        group.setdefault(key.scenario.name, key)
        if len(group) == SIBLINGS:
            yield list(group.values())
            group.clear()


def _likeness(one: Cause, other: Cause) -> int:
    first, second = MARKS[one.mark], MARKS[other.mark]
    return 100 if first == second else (first.sign == second.sign) * (1 + 2 * (first.lasting == second.lasting))


def _least_alike(causes: Sequence[Sequence[Cause]], random: np.random.Generator) -> list[int]:
    """One cause from each family, chosen so that their marks differ most."""
    picks = random.permutation(_PICKS)
    likeness = np.zeros(len(picks))
    for one, other in combinations(range(SIBLINGS), 2):
        table = np.array([[_likeness(a, b) for b in causes[other]] for a in causes[one]])
        likeness += table[picks[:, one], picks[:, other]]
    return picks[likeness.argmin()].tolist()


def _mix(four: Sequence[Siblings]) -> Family:
    first = four[0].plan.key
    random = first.random("mix")
    rows = _least_alike([siblings.plan.causes for siblings in four], random)
    frames = wordings("short", first.scenario.split)
    frame = frames[random.integers(len(frames))]  # one for all four, so that no option stands out by its form
    series, causes = [], []
    for siblings, row in zip(four, rows, strict=True):
        plan, cause = siblings.plan, siblings.plan.causes[row]
        told = frame.format(setting=plan.key.scenario.setting, cause=cause.text)
        texts = Texts(cause=cause.text, title=cause.title, short_caption=told)
        whole = make_series(plan, APART, "bare", row, siblings.values[row], texts, **plan.event(row))
        series.append(bare(whole, f"{first.id}-mixed"))
        causes.append(cause)
    return Family(tuple(series), "easy", causes=tuple(causes))


def draw_mixes(keys: Sequence[Key]) -> list[tuple[Key, Family]]:
    """A mixed family for every four of these keys that go together, with the key of its first series."""
    drawn = draw_siblings([draw_plan(replace(key, branch=APART)) for four in _fours(keys) for key in four])
    return [(drawn[at].plan.key, _mix(drawn[at : at + SIBLINGS])) for at in range(0, len(drawn), SIBLINGS)]
