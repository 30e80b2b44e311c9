"""Forecast contexts whose effect has to be inferred: matched, fair, and with an honest oracle."""

from functools import cache

import contexts
import numpy as np
import pytest

import tsreason
from tsreason.api.suites import load_suite
from tsreason.io.store.columns import items_in, items_table, make_dataset
from tsreason.records import DECILES, DETAILS, ForecastTarget
from tsreason.runs.folder import load_run
from tsreason.synth import futures
from tsreason.synth.catalogue import bundled_catalogue
from tsreason.synth.mechanism import WARM_UP
from tsreason.synth.plans import Key
from tsreason.tasks.context.items import draw, forecast_items
from tsreason.tasks.context.kinds import INFERRED, suits

each_kind = pytest.mark.parametrize("kind", INFERRED)


def fresh(kind):
    """Each kind has a seed of its own, or they would all share their noise."""
    return draw(160, list(INFERRED).index(kind), "test", (64, 128), [kind])


@cache
def drawn(kind):
    return list(fresh(kind))


def sets(kind):
    return [drawn(kind)[start : start + 4] for start in range(0, len(drawn(kind)), 4)]


@each_kind
def test_a_set_has_one_history_four_captions_and_four_futures(kind):
    for members in sets(kind):
        origin = members[0][1].target.origin
        assert len({series.values[:origin].tobytes() for series, _ in members}) == 1
        assert len({series.values[origin:].tobytes() for series, _ in members}) == 4
        captions = {item.target.captions["numbers"] for _, item in members}
        assert len(captions) == 4 and captions == {item.target.swapped["numbers"] for _, item in members}
        assert all(item.target.swapped["numbers"] != item.target.captions["numbers"] for _, item in members)


@each_kind
def test_a_set_lies_within_one_of_the_groups_that_intervals_take_as_independent(kind):
    assert all(len({(item.set_id, item.traits.group) for _, item in members}) == 1 for members in sets(kind))


@each_kind
def test_siblings_differ_only_once_a_plan_begins(kind):
    for members in sets(kind):
        first = min(contexts.case_of(*pair).planned.first for pair in members)
        assert len({series.values[:first].tobytes() for series, _ in members}) == 1
        for series, item in members:
            assert item.target.origin + min(item.target.affected) >= contexts.case_of(series, item).planned.first


@each_kind
def test_nothing_but_the_future_depends_on_the_noise_after_the_origin(kind, monkeypatch):
    before, usual_noise = drawn(kind)[:8], futures._noise

    def other_future(plan, origin, streams):
        noise = usual_noise(plan, origin, streams)
        noise[:, WARM_UP + origin :, 0] *= -1
        return noise

    monkeypatch.setattr(futures, "_noise", other_future)
    for (series, item), (other, twin) in zip(before, fresh(kind), strict=False):
        origin = item.target.origin
        assert np.array_equal(series.values[:origin], other.values[:origin])
        assert not np.array_equal(series.values[origin:], other.values[origin:])
        assert item.target.cells() == twin.target.cells()  # every text, and the oracle's deciles
        assert series.texts.forecast_caption == other.texts.forecast_caption


def test_the_oracle_is_calibrated():
    pairs = [pair for kind in INFERRED for pair in drawn(kind)]
    truth = np.concatenate([series.values[item.target.origin :] for series, item in pairs])[:, None]
    deciles = np.concatenate([item.target.effect.deciles for _, item in pairs])
    # Readings are rounded, so a tie counts as half.
    assert ((truth < deciles) + (truth == deciles) / 2).mean(axis=0) == pytest.approx(DECILES, abs=0.03)


@each_kind
def test_the_text_alone_gets_under_half_of_the_gain_and_a_fit_to_the_history_most_of_it(kind):
    cases = [contexts.case_of(*pair) for pair in drawn(kind)]
    base, fits = contexts.patch_forecasts(cases), [contexts.fitted(case) for case in cases]
    guessed = [contexts.from_the_text(*pair, contexts.DEFAULT_GUESS) for pair in zip(cases, base, strict=True)]
    with_a_siblings_plan = [fits[at ^ 1] for at in range(len(fits))]
    text, fit, swapped = (
        contexts.share(cases, base, own, False).value for own in (guessed, fits, with_a_siblings_plan)
    )
    assert text < 0.5 and fit > 0.75 and swapped < 0.1


def test_every_scenario_with_influences_is_moved_by_each_plan_of_every_kind_that_it_suits():
    dealt = [
        (Key(scenario, 0, 0, max(64, scenario.lengths[0]), "medium"), kind)
        for scenario in bundled_catalogue()
        for kind in INFERRED
        if suits(kind, scenario, max(64, scenario.lengths[0]))
    ]
    assert {(key.scenario.split, kind) for key, kind in dealt} == {
        (split, kind) for split in ("train", "validation", "test") for kind in INFERRED
    }
    assert [item.id for _, item in forecast_items(dealt) if len(item.target.affected) < 2] == []


def test_a_stored_item_keeps_the_oracles_deciles():
    item = drawn("trigger")[0][1]
    (stored,) = items_in(items_table([item]))
    for name, array in vars(item.target.effect).items():
        np.testing.assert_array_equal(getattr(stored.target.effect, name), array)


@each_kind
def test_a_recipe_regenerates_the_series(kind):
    series, _ = drawn(kind)[6]
    np.testing.assert_array_equal(tsreason.regenerate(series.provenance.recipe), series.values)


@each_kind
def test_every_condition_can_be_shown_at_every_detail(kind):
    series, item = drawn(kind)[0]
    assert all(item.target.can_show(name, detail, [series]) for name in ForecastTarget.conditions for detail in DETAILS)
    assert len(set(item.target.captions.values())) == len(DETAILS)


def test_the_oracle_gives_the_mechanisms_deciles_under_caption_and_patchs_under_history(tmp_path):
    series, items = zip(*drawn("planned-input")[:4], strict=True)
    tsreason.evaluate("naive", make_dataset("d", series, items), tmp_path)
    found = {(one.model, one.condition, one.item_id): one.quantiles for one in load_run(tmp_path).answers}
    for item in items:
        assert found["oracle", "caption", item.id] == pytest.approx(item.target.effect.deciles, rel=1e-5)
        assert found["oracle", "history", item.id] == pytest.approx(found["patch", "history", item.id])


def test_the_oracle_is_left_out_under_swapped_since_it_is_not_told_the_siblings_plan(tmp_path):
    series, items = zip(*drawn("planned-input")[:4], strict=True)
    tsreason.evaluate(
        ["naive", "oracle"], make_dataset("d", series, items), tmp_path, conditions=["caption", "swapped"]
    )
    asked = {(one.model, one.condition) for one in load_run(tmp_path).answers}
    assert {("naive", "swapped"), ("oracle", "caption")} <= asked and ("oracle", "swapped") not in asked


def test_the_quick_suite_has_every_inferred_kind():
    kinds = [item.kind for item in load_suite("quick").items if item.task == "forecast"]
    assert len(kinds) == 40 and set(INFERRED) < set(kinds)
