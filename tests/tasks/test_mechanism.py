"""The kind `mechanism`: causes that move the level alike, and that only the dynamics tell apart."""

import json
import re
from collections import Counter
from functools import cache
from pathlib import Path

import cue_words
import numpy as np
import pytest
import yaml

import tsreason
from tsreason import timeline
from tsreason.api.generate import build_in_memory, design_of
from tsreason.errors import InputError
from tsreason.synth.catalogue import bundled_catalogue
from tsreason.tasks.building import build
from tsreason.tasks.kind import kinds
from tsreason.tasks.solver import solve

FORMS = {scenario.name: scenario.lookalike_form() for scenario in bundled_catalogue() if scenario.lookalikes}
DOCS = (Path(__file__).parents[2] / "docs" / "scenarios.md").read_text(encoding="utf-8")
EXAMPLE = "".join(part.split("```")[0] for part in DOCS.split("```yaml\n")[1:3])


@cache
def drawn():
    return build_in_memory(design_of(series=1920, seed=6, kinds=["cause", "mechanism"]))


def asked():
    """Each item of the kind, with its series."""
    series = {one.id: one for one in drawn().series}
    return [(item, series[item.series_ids[0]]) for item in drawn().items if item.kind == "mechanism"]


def own_design(tmp_path, spoil=lambda lookalikes: None):
    content = yaml.safe_load(EXAMPLE)
    spoil(content["scenarios"][0]["lookalikes"])
    (tmp_path / "mine.yaml").write_text(yaml.safe_dump(content), encoding="utf-8")
    return design_of(series=40, scenarios=tmp_path / "mine.yaml", kinds=["mechanism"])


def test_every_scenario_with_lookalikes_is_asked_and_few_sets_are_dropped():
    assert {item.traits.scenario for item, _ in asked()} == set(FORMS)
    assert drawn().tried["mechanism"] == 480 and drawn().dropped["mechanism"] < 0.06 * 480


def test_lookalikes_span_the_splits_domains_and_mechanisms():
    for split, domains, mechanisms in (("train", 11, 8), ("validation", 4, 3), ("test", 9, 8)):
        own = [form for form in FORMS.values() if form.split == split]
        assert len({form.domain for form in own}) >= domains and len({form.mechanism for form in own}) >= mechanisms


def test_no_option_has_a_word_on_duration_direction_or_shape():
    telling = r"until|for good|for a while|permanent|begins?|slowly|gradual|sudden|at once|swing|more|less|higher|lower"
    texts = [cause.text for form in FORMS.values() for cause in form.lookalikes.causes]
    assert [text for text in texts if re.search(rf"\b(?:{telling})", text)] == []


def test_all_causes_move_the_named_stretch_the_stated_way_and_by_a_like_amount():
    shifts = {}
    for item, series in asked():
        times = timeline.labels(series.start, series.freq, len(series.values))
        first, last = map(times.index, re.search(r"from (\d[\d: -]+) (?:to|through) (.+)\?", item.question).groups())
        query = json.loads(item.query)
        assert (first, last + 1) == (query["start"], query["stop"])
        up = re.search(r"(?:readings?|go|mean) (up|down) ", item.question)[1] == "up"
        shift = series.values[first : last + 1].mean() / series.values[: 2 * query["period"]].mean()
        shifts.setdefault(tuple(query["dynamics"][item.target.answer]), []).append(shift if up else 1 / shift)
    assert len(shifts) == 4
    for own in shifts.values():
        assert min(own) > 1.3 and np.mean(own) == pytest.approx(1.55, abs=0.05)


def test_the_key_is_the_lever_that_the_recipe_moved_in_that_stretch():
    for item, series in asked():
        facts = json.loads(series.provenance.recipe)["facts"]
        lever = facts["levers"][facts["onsets"].index(json.loads(item.query)["start"])]
        (cause,) = [cause for cause in FORMS[item.traits.scenario].lookalikes.causes if cause.lever == lever]
        assert item.target.options[item.target.answer].lower() == f"{cause.text}.".lower()
        assert cause.text in item.evidence and len(set(facts["levers"])) == 4


def test_no_reading_is_cut_off_by_a_bound():
    for item, series in asked():
        low, high = FORMS[item.traits.scenario].limits
        assert max(low, 0) < series.values.min() and series.values.max() < high


@pytest.mark.parametrize(("pace", "swings"), [(p, s) for p in ("sudden", "gradual") for s in ("same", "scaled")])
def test_the_solver_reads_pace_and_swings_from_made_up_readings(pace, swings):
    steps = np.arange(60)
    strength = ((steps >= 20) & (steps < 40)) * 1.0
    if pace == "gradual":
        strength = np.convolve(strength, 0.2 * 0.8**steps)[:60]
    values = 10 + 5 * strength + np.sin(np.pi * steps / 2) * (1 + 0.5 * strength * (swings == "scaled"))
    options = [["sudden", "same"], ["gradual", "same"], ["sudden", "scaled"], ["gradual", "scaled"]]
    query = {"start": 20, "stop": 40, "period": 4, "dynamics": options}
    assert options[kinds()["mechanism"].solve([values], query)] == [pace, swings]
    assert kinds()["mechanism"].solve([np.ones(60)], query) is None


def test_the_solver_needs_the_order_of_the_values():
    random = np.random.default_rng(0)
    right = [solve(item, [random.permutation(series.values)]) == item.target.answer for item, series in asked()]
    assert np.mean(right) < 0.3


def test_cue_words_and_sorted_values_solve_the_tagged_kind_and_not_this_one():
    guessers = {"rule": cue_words.fixed_rule, "cues": cue_words.learned_cues, "sorted": cue_words.order_blind}
    assert min(cue_words.accuracies(drawn(), "cause", guessers).values()) > 0.35 and kinds()["cause"].tags
    assert max(cue_words.accuracies(drawn(), "mechanism", guessers).values()) <= 0.3 and not kinds()["mechanism"].tags


def test_a_set_is_the_same_whatever_else_is_asked_and_however_many_families_are_drawn():
    alone = build(design_of(series=40, seed=6, kinds=["mechanism"]), 0)
    among = {one.id: one for one in drawn().series}
    assert Counter(one.provenance.role for one in alone.series)["lookalike"] >= 32
    for one in alone.series:
        np.testing.assert_array_equal(one.values, among[one.id].values)
    assert [(item.id, item.question, item.target.options) for item in alone.items] == [
        (item.id, item.question, item.target.options) for item, _ in asked()[: len(alone.items)]
    ]


def test_the_example_in_the_docs_gives_sets_whose_recipes_regenerate(tmp_path):
    block = build_in_memory(own_design(tmp_path))
    assert len(block.items) >= 32
    last = block.series[-1]
    np.testing.assert_array_equal(tsreason.regenerate(last.provenance.recipe, tmp_path / "mine.yaml"), last.values)


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda own: own["causes"].pop(), "at least 4"),
        (lambda own: own["causes"][0].update(swings="same"), "must differ"),
        (lambda own: own["causes"][0].update(lever="tap"), "tap"),
        (lambda own: own["causes"][0].update(lever="offset"), "pace is sudden"),
        (lambda own: own["params"].update(volume=2), "volume"),
        (lambda own: own.update(period=12), "32 cycles"),
        (lambda own: own.update(period=9), "needs a scenario with lookalikes"),
        (lambda own: own["causes"][1].update(lever="flush"), "'flush' cannot take the mean"),
    ],
)
def test_faulty_lookalikes_are_refused(tmp_path, spoil, message):
    with pytest.raises(InputError, match=message):
        build_in_memory(own_design(tmp_path, spoil))
