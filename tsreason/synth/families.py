"""Families: four captioned siblings that share a setting."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from tsreason.records import Channel, Floats, Provenance, Series, Texts
from tsreason.synth.captions import describe_sibling, voice_of
from tsreason.synth.catalogue import Cause, bundled_catalogue
from tsreason.synth.plans import NOISE, SIBLINGS, Key, Plan, draw_plan
from tsreason.synth.siblings import Siblings, draw_siblings

GENERATOR_VERSION = 2  # raise it whenever a seed would give other series, captions or items


@dataclass(frozen=True, eq=False)
class Family:
    """What questions are posed about. Families from outside the catalogue have no plan."""

    series: tuple[Series, ...]
    difficulty: str = "medium"
    plan: Plan | None = None
    causes: tuple[Cause, ...] = ()  # where the four come from four scenarios, the cause of each
    twins: tuple[Series, ...] = ()  # one for each sibling, in a what-if family
    delays: tuple[int, ...] = ()  # where the twins' inputs run late or early, by how many steps

    @cached_property
    def values(self) -> Floats:
        """(4, length), or for a what-if family (2, 4, length): the series, then their twins."""
        values = np.array([series.values for series in self.series])
        return np.array([values, [twin.values for twin in self.twins]]) if self.twins else values

    @cached_property
    def deviation(self) -> float:
        return float(np.nanstd(self.values, axis=-1).mean())

    @cached_property
    def means(self) -> Floats:
        return np.nanmean(self.values, axis=-1)

    @cached_property
    def shared_range(self) -> tuple[float, float]:
        """The values that lie within every sibling's range."""
        return float(np.nanmin(self.values, axis=-1).max()), float(np.nanmax(self.values, axis=-1).min())


def make_series(plan: Plan, part: str, role: str, row: int, values: Floats, texts: Texts, **facts: object) -> Series:
    """One series of a plan. `part` names which of the plan's families it is in; the main one has no name."""
    key, scenario = plan.key, plan.key.scenario
    family = f"{key.id}-{part}" if part else key.id
    recipe = {
        "generator": GENERATOR_VERSION,
        "scenario": scenario.name,
        "seed": key.seed,
        "index": key.index,
        "length": key.length,
        "difficulty": key.difficulty,
        "part": part,
        "sibling": row,
        "facts": {"period": int(plan.period[row]), **facts},
    }
    return Series(
        id=f"{family}-{row}",
        channels=(Channel(values, unit=scenario.unit, decimals=scenario.decimals),),
        setting=scenario.setting,
        start=plan.start,
        freq=scenario.freq,
        texts=replace(texts, caption_source="checked"),
        provenance=Provenance(family, role, scenario.domain, scenario.name, scenario.split, json.dumps(recipe)),
    )


def caption_family(siblings: Siblings) -> Family:
    plan, series = siblings.plan, []
    voice = voice_of(plan, "captions")
    for row, values in enumerate(siblings.values):
        texts = describe_sibling(plan, row, values, voice)
        series.append(make_series(plan, "", "sibling", row, values, texts, **plan.event(row)))
    return Family(tuple(series), plan.key.difficulty, plan)


def random_keys(count: int, lengths: Sequence[int], seed: int, split: str) -> list[Key]:
    """Keys for at least `count` series, from the bundled scenarios of one split that allow these lengths."""
    fitting = [(s, n) for s in bundled_catalogue() for n in lengths if s.split == split and n in s.lengths]
    random, difficulties = np.random.default_rng(seed), tuple(NOISE)
    picks = [fitting[pick] for pick in random.integers(len(fitting), size=-(-count // SIBLINGS))]
    return [
        Key(scenario, seed, index, length, difficulties[random.integers(len(difficulties))])
        for index, (scenario, length) in enumerate(picks)
    ]


def random_plans(count: int, lengths: Sequence[int], seed: int, split: str) -> list[Plan]:
    return [draw_plan(key) for key in random_keys(count, lengths, seed, split)]


def sample_values(count: int, length: int, seed: int, split: str = "train") -> Floats:
    """Readings with no text, (count, length), for pretraining. They may hold NaN."""
    drawn = draw_siblings(random_plans(count, [length], seed, split))
    return np.concatenate([siblings.values for siblings in drawn])[:count]
