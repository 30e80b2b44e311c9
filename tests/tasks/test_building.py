import json
import re
from collections import Counter, defaultdict
from dataclasses import replace
from functools import cache

import numpy as np
import pytest
import shortcuts
from hypothesis import given, settings
from hypothesis import strategies as st

import tsreason
from tsreason.api.generate import build_in_memory, design_of
from tsreason.io.store.columns import make_dataset
from tsreason.io.store.shards import as_one_shard
from tsreason.synth.catalogue import bundled_catalogue
from tsreason.synth.families import caption_family, random_plans
from tsreason.synth.mixes import standardise
from tsreason.synth.siblings import draw_siblings
from tsreason.synth.wording import Voice, _slots
from tsreason.tasks.context.announcements import STATED
from tsreason.tasks.context.kinds import CONTEXTS
from tsreason.tasks.kind import checked_set, kinds
from tsreason.tasks.measures import MEASURES
from tsreason.tasks.selection import select
from tsreason.tasks.solver import solve


@cache
def whole():
    return build_in_memory(design_of(series=4 * len(bundled_catalogue()), seed=3))


@cache
def dataset():
    return make_dataset("all", whole().series, whole().items)


def sets_of(items):
    sets = defaultdict(list)
    for item in items:
        sets[item.set_id].append(item)
    return sets.values()


def test_one_round_covers_every_scenario_and_kind():
    assert {one.provenance.scenario for one in whole().series} == {scenario.name for scenario in bundled_catalogue()}
    assert {item.kind for item in whole().items} == {*kinds(), *CONTEXTS}
    tasks = Counter(kind.task for kind in kinds().values())
    assert tasks["qa"] >= 30 and tasks["whatif"] >= 12
    assert max(len(one.values) for one in whole().series) == 256
    assert len(dataset().series) == len(whole().series)
    assert len({item.id for item in whole().items}) == len(whole().items)


def test_every_sibling_is_asked_at_least_eight_questions():
    asked = Counter(item.series_ids[0] for item in whole().items if item.task == "qa")
    assert min(asked[one.id] for one in whole().series if one.provenance.role == "sibling") >= 8


def test_a_set_shares_its_words_and_has_each_option_right_once():
    for members in sets_of(item for item in whole().items if item.task != "forecast"):
        assert len({(item.question, item.target.options, item.query) for item in members}) == 1
        assert sorted(item.target.answer for item in members) == [0, 1, 2, 3]
        assert len(set(members[0].target.options)) == 4
        shown = [dataset().series[item.series_ids[0]] for item in members]
        assert len({(one.setting, one.unit, one.start, one.freq, len(one.values)) for one in shown}) == 1


def test_the_solver_finds_every_answer_and_cannot_without_the_values():
    for item in [item for item in whole().items if item.task != "forecast"][::7]:
        hidden = replace(item, target=None, evidence="")
        assert solve(hidden, [dataset().series[name].values for name in item.series_ids]) == item.target.answer
        assert solve(hidden, None) is None


def test_a_set_with_a_wrong_key_is_dropped():
    family = caption_family(draw_siblings(random_plans(4, [128], 0, "train"))[0])
    first, kind = family.series[0], kinds()["value-at"]
    posed = kind.pose(
        family, Voice("train", first.unit, first.start, first.freq, first.decimals, np.random.default_rng(0))
    )
    assert len(checked_set(kind, family, posed)) == 4
    assert checked_set(kind, family, replace(posed, answers=np.roll(posed.answers, 1).tolist())) == []


def test_no_common_kind_loses_a_fifth_of_its_sets_unless_shortcuts_hint_at_its_answers():
    shares = {kind: whole().dropped[kind] / count for kind, count in whole().tried.items() if count >= 60}
    assert len(shares) >= 42
    limits = {name: 0.45 for name, measure in MEASURES.items() if measure.search != "plain"}
    assert {kind: share for kind, share in shares.items() if share > limits.get(kind, 0.2)} == {}


def test_options_that_are_values_lie_within_every_siblings_range():
    levels = {"value-at", "extreme-value", "mean", "median", "seasonal-mean"}
    for item in (item for item in whole().items if item.kind in levels):
        values, numbers = dataset().series[item.series_ids[0]].values, json.loads(item.query)["options"]
        assert np.nanmin(values) <= min(numbers) and max(numbers) <= np.nanmax(values)


def test_length_mean_and_spread_do_not_tell_the_cause():
    series = build_in_memory(design_of(series=2400, seed=1, pairs_only=True, split="validation")).series
    accuracy, chance = shortcuts.cause_from_summary(series)
    assert abs(accuracy - chance) < 0.05


def test_easy_etiology_shows_four_standardised_series_from_four_scenarios():
    for members in sets_of(item for item in whole().items if item.kind == "scenario"):
        assert (
            len({item.traits.scenario for item in members}) == 4 and len({item.traits.group for item in members}) == 1
        )
        for item in members:
            one = dataset().series[item.series_ids[0]]
            assert item.bare and not (one.setting or one.unit or one.start)
            assert abs(np.nanmean(one.values)) < 0.01 and abs(np.nanstd(one.values) - 1) < 0.01


def test_easy_etiology_shows_series_that_no_other_item_shows():
    siblings = {standardise(one.values).tobytes() for one in whole().series if one.provenance.role == "sibling"}
    bare = [one.values.tobytes() for one in whole().series if one.provenance.role == "bare"]
    assert len(set(bare)) == len(bare) >= 80 and siblings.isdisjoint(bare)


def test_the_options_of_easy_etiology_share_one_frame():
    settings = {scenario.name: scenario.setting for scenario in bundled_catalogue()}
    for members in sets_of(item for item in whole().items if item.kind == "scenario"):
        frames = set()
        for item in members:
            option, cause = item.target.options[item.target.answer], dataset().series[item.series_ids[0]].texts.cause
            frames.add(option.replace(settings[item.traits.scenario], "{setting}").replace(cause, "{cause}"))
        assert len(frames) == 1 and frames <= set(_slots()["short"][members[0].traits.split])


def test_punctuation_follows_a_setting_in_every_wording_so_that_its_last_clause_is_closed():
    texts = [text for by_split in _slots().values() for own in by_split.values() for text in own if "{setting}" in text]
    assert len(texts) > 15
    assert [text for text in texts if not re.search(r". \{setting\}[,;.]", text)] == []


def test_a_twin_equals_its_series_until_the_intervention():
    for item in (item for item in whole().items if item.kind == "gap-at"):
        actual, twin = (dataset().series[name] for name in item.series_ids)
        onset = json.loads(twin.provenance.recipe)["facts"]["onset"]
        assert np.array_equal(actual.values[:onset], twin.values[:onset])


def test_a_recipe_regenerates_a_series_of_every_role():
    by_role = {one.provenance.role: one for one in whole().series}
    assert set(by_role) == {"sibling", "actual", "twin", "forecast", "bare", "lookalike"}
    for one in [*by_role.values(), *whole().series[::197]]:
        np.testing.assert_array_equal(tsreason.regenerate(one.provenance.recipe), one.values)


def test_readings_respect_their_scenario():
    scenarios = {scenario.name: scenario for scenario in bundled_catalogue()}
    for one in (one for one in whole().series if one.provenance.role != "bare"):
        low, high = scenarios[one.provenance.scenario].limits
        assert low <= np.nanmin(one.values) < np.nanmax(one.values) <= high
        np.testing.assert_array_equal(one.values, one.values.round(one.decimals))


def test_a_captions_figures_are_those_of_its_series():
    for one in (one for one in whole().series if one.provenance.role == "sibling"):
        numbers = {float(text) for text in re.findall(r"-?\d+(?:\.\d+)?", one.texts.caption)}
        assert {np.nanmin(one.values), np.nanmax(one.values)} <= numbers
        assert one.texts.cause in one.texts.caption and one.texts.cause in one.texts.short_caption
        assert 1 <= len(one.texts.title.split()) <= 3 and 1 <= len(one.texts.characteristics) <= 5
        assert "{" not in one.texts.caption + one.texts.forecast_caption


def test_a_caption_claims_no_shape_that_the_numbers_lack():
    siblings = draw_siblings(random_plans(40, [256], 0, "train"))
    claimed = [sum(len(one.texts.characteristics) for one in caption_family(family).series) for family in siblings]
    noise = np.random.default_rng(0).normal(size=(len(siblings), 4, 256))
    scrambled = [caption_family(replace(family, values=values)) for family, values in zip(siblings, noise, strict=True)]
    # Two characteristics, the cause and the range, hold for any numbers.
    assert sum(claimed) >= 3 * 40
    assert sum(len(one.texts.characteristics) for family in scrambled for one in family.series) <= 2 * 40 + 4


def test_no_wording_is_in_two_splits():
    for slot, by_split in _slots().items():
        assert set(by_split) == {"train", "validation", "test"}, slot
        texts = [text for own in by_split.values() for text in own]
        assert len(texts) == len(set(texts)), slot


def test_a_stated_effect_is_true_of_the_future():
    stated = [item for item in whole().items if "stated-effect" in item.traits.tags]
    assert {item.kind for item in stated} == set(STATED)
    for item in stated:
        context, values = item.target, dataset().series[item.series_ids[0]].values
        effect, caption = context.effect, context.captions["numbers"]
        assert context.origin == int(0.8 * len(values)) and context.origin + context.horizon == len(values)
        assert (effect.lower <= values).all() and (values <= effect.upper).all()
        assert (values[effect.scale == 0] == 0).all()
        if item.kind == "scheduled":
            touched = np.flatnonzero((effect.scale != 1) | (effect.shift != 0))
            assert (touched - context.origin).tolist() == list(context.affected)
            if percent := re.search(r"(\d+)(?:%| percent )", caption):
                size = abs(effect.shift[touched[0]]) or 100 * abs(effect.scale[touched[0]] - 1)
                assert size == pytest.approx(float(percent[1]))
        assert context.swapped["numbers"] != caption


@settings(max_examples=15, derandomize=True, deadline=None)
@given(st.integers(1, 3000), st.sampled_from([None, "train", "test"]), st.sampled_from([None, ["qa", "forecast"]]))
def test_a_selection_keeps_sets_whole(limit, split, tasks):
    chosen = select(as_one_shard(dataset()), tasks, split, limit).whole()
    assert max(limit - 3, 4) <= len(chosen.items) <= max(limit, 4)
    assert {len(members) for members in sets_of(chosen.items)} == {4}
    assert set(chosen.series) == {name for item in chosen.items for name in item.series_ids}
    assert chosen.fingerprint != dataset().fingerprint


def test_a_limit_spreads_over_tasks_and_scenarios():
    items = select(as_one_shard(dataset()), limit=320).whole().items
    assert Counter(item.task for item in items) == dict.fromkeys(("etiology", "qa", "whatif", "forecast"), 80)
    assert len({item.traits.group for item in items if item.task == "qa"}) == 20


@pytest.mark.parametrize("length", [32, 4096])
def test_the_shortest_and_longest_series_get_every_task(length):
    block = build_in_memory(design_of(series=8, seed=0, length=length, questions=8, whatif_questions=3))
    assert {len(one.values) for one in block.series} == {length}
    assert {item.task for item in block.items} == {"etiology", "qa", "whatif", "forecast"}
