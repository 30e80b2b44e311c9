"""The second computation of exact answers: it agrees with every key, and catches one that is wrong."""

import json
from dataclasses import replace
from functools import cache
from pathlib import Path
from statistics import pstdev

import numpy as np
import pytest

from tsreason.io.store.reading import read_dataset
from tsreason.synth.families import caption_family, random_plans
from tsreason.synth.siblings import draw_siblings
from tsreason.synth.twins import draw_twins
from tsreason.synth.wording import Voice
from tsreason.tasks import measures
from tsreason.tasks.kind import checked_set, kinds
from tsreason.tasks.solver import solve

EXACT = [name for name in kinds() if name in measures.MEASURES]


@cache
def families():
    plans = random_plans(64, [64, 192], 0, "train")
    return [*map(caption_family, draw_siblings(plans)), *draw_twins(plans, "changed"), *draw_twins(plans, "delayed")]


def kept_sets(kind):
    """For each set that the kind poses, whether its solver agrees with all four keys."""
    own = [one for one in families() if bool(one.twins) == (kind.task == "whatif") and kind.fits(one)]
    posed = [(one, kind.pose(one, Voice.of(one.series[0], np.random.default_rng(0)))) for one in own]
    return [bool(checked_set(kind, family, one)) for family, one in posed if one]


@pytest.fixture
def kind_of(monkeypatch):
    """Makes the kind of a measure, and leaves the registered ones as they are."""
    made = []
    monkeypatch.setattr(measures, "register_kind", made.append)
    monkeypatch.setattr(measures, "MEASURES", dict(measures.MEASURES))

    def make(measure):
        measures.register_measure(measure)
        return made[-1]

    return make


@pytest.mark.parametrize("name", EXACT)
def test_a_check_agrees_with_every_key_and_catches_keys_from_the_wrong_readings(name, kind_of):
    measure = measures.MEASURES[name]
    kept = kept_sets(kinds()[name])
    # A cycle's length is found through the noise, so those kinds may lose a set.
    assert measure.check and kept and (np.mean(kept) > 0.5 if measure.cycles else all(kept))

    class Late(measures.Measure):
        def statistics(self, values, starts, width, terms):
            return super().statistics(np.roll(values, 3, axis=-1), starts, width, terms)

    if name != "share-beyond":  # it needs no order
        assert not all(kept_sets(kind_of(Late(**vars(measure)))))


def test_a_users_own_check_is_used_and_without_one_their_statistic_is(kind_of):
    what = ("the standard deviation of the readings {0}", "the spread of the values {0}")
    right = measures.Measure("deviation", "noise", what, lambda stretches, terms: stretches.std(-1), "amount")
    checked = replace(right, check=lambda asked: pstdev(asked.readings))
    wrong = replace(checked, statistic=lambda stretches, terms: 1.2 * stretches.std(-1))
    assert np.mean(kept_sets(kind_of(right))) == np.mean(kept_sets(kind_of(checked))) == 1
    assert np.mean(kept_sets(kind_of(wrong))) == 0


def test_items_of_generator_version_1_are_still_solved():
    data = read_dataset(Path(__file__).parents[1] / "stored" / "dataset-1")
    items = [item for item in data.items if item.kind in EXACT]
    assert items and not any("rounding" in json.loads(item.query) for item in items)
    for item in items:
        assert solve(item, [one.values for one in data.series_of(item)]) == item.target.answer


@pytest.mark.parametrize(
    ("kind", "steps", "options", "answer"),
    [
        ("extreme-time", 2, [1, 2, 3, 4], 2),
        ("after-extreme", 2, [2, 4, 6, 9], 0),
        ("before-extreme", 2, [2, 4, 5, 9], 1),
    ],
)
def test_version_1_asked_for_a_timestamp_or_the_reading_itself(kind, steps, options, answer):
    query = {"starts": [1], "sign": 1, "level": 0.0, "width": 5, "steps": steps, "options": options}
    assert kinds()[kind].solve([np.array([0.0, 3, 5, 9, 1, 2])], query) == answer
