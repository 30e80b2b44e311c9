"""A few very easy questions from the train split, on which ways of asking a model can be tried."""

from collections.abc import Callable, Iterator
from functools import cache

import numpy as np

from tsreason.io.store.columns import make_dataset
from tsreason.records import Channel, Dataset, Floats, Item, Series
from tsreason.records.targets.choice import Choice
from tsreason.synth.catalogue import bundled_catalogue
from tsreason.synth.plans import SIBLINGS
from tsreason.tasks.building import Design, build

SEED, SETS, READINGS = 2**40, 8, 6
_QUESTIONS: dict[str, Callable[[Floats], float]] = {
    "What is the highest reading?": np.max,
    "What is the last reading?": lambda values: values[-1],
    "What is the lowest reading?": np.min,
    "What is the first reading?": lambda values: values[0],
}


def _families() -> Iterator[list[Series]]:
    """Each series cut down to a few readings, as whole numbers under 100."""
    scenarios = tuple(one for one in bundled_catalogue() if one.split == "train")
    series = build(Design(scenarios, SEED, families=4 * SETS, lengths=(64,), tasks=()), 0).series
    for first in range(0, len(series), SIBLINGS):
        family = series[first : first + SIBLINGS]
        values = np.array([one.values[np.linspace(0, len(one.values) - 1, READINGS, dtype=int)] for one in family])
        if np.isfinite(values).all() and np.ptp(values):
            values = np.round(10 + 89 * (values - values.min()) / np.ptp(values))
            yield [Series(one.id, (Channel(own, decimals=0),)) for one, own in zip(family, values, strict=True)]


@cache
def easy_questions() -> Dataset:
    """Matched sets, always the same."""
    series: list[Series] = []
    items: list[Item[Choice]] = []
    for family in _families():
        question, answer_of = list(_QUESTIONS.items())[len(items) // SIBLINGS % len(_QUESTIONS)]
        options = tuple(f"{answer_of(one.values):.0f}" for one in family)
        if len(set(options)) == SIBLINGS and len(items) < SETS * SIBLINGS:
            series += family
            items += [
                Item(one.id, "qa", "easy", family[0].id, (one.id,), Choice(options, row), question=question)
                for row, one in enumerate(family)
            ]
    return make_dataset("easy questions", series, items)
