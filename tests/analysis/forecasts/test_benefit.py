from dataclasses import replace

import pytest
from made_runs import forecaster, forecasts, row, run

from tsreason import report

DATA = forecasts()


def benefit(*answers, data=DATA):
    return report(run(data, *answers)).caption_benefit


@pytest.mark.parametrize("rounding", [0, 1e-9])
def test_a_forecaster_that_ignores_text_gains_exactly_zero(rounding):
    found = benefit(forecaster(DATA, "m", history=0.2, caption=0.2 + rounding, placebo=0.2, swapped=0.2))
    gains = found[found.metric.str.endswith("_gain")]
    assert set(gains.condition) == {"caption", "placebo", "swapped"}
    assert set(gains.by) == {"", "kind", "series"}
    assert (gains[["value", "low", "high"]] == 0).all(axis=None)


def test_the_gain_is_the_share_of_the_error_removed_in_each_stretch():
    found = benefit(forecaster(DATA, "m", history=0, caption=0.5))
    gains = {}
    for stretch in ("whole", "affected"):
        before, after = (
            row(found, by="", stretch=stretch, metric="mase", condition=c).value for c in ("history", "caption")
        )
        gains[stretch] = row(found, by="", stretch=stretch, metric="mase_gain").value
        assert gains[stretch] == pytest.approx(1 - after / before)
    assert 0.3 < gains["whole"] < 0.5 < gains["affected"]


def test_text_only_is_held_against_blind():
    found = benefit(forecaster(DATA, "m", history=1, blind=0, **{"text-only": 0.5}))
    gain = row(found, by="", stretch="whole", metric="crps_gain")
    assert (gain.condition, gain.against, gain.low > 0) == ("text-only", "blind", True)


def test_the_share_is_measured_from_the_cores_error_and_not_the_models_own():
    found = benefit(
        forecaster(DATA, "m", history=-3, caption=0.6),
        forecaster(DATA, "patch", history=0.2, caption=0.2),
        forecaster(DATA, "oracle", caption=1),
    )
    whole = found[(found.by == "") & (found.stretch == "whole")]
    core, own, best = (
        row(whole, model=model, condition="caption", metric="crps").value for model in ("patch", "m", "oracle")
    )
    share = row(whole, model="m", metric="crps_oracle_share")
    assert share.low < share.value == pytest.approx((core - own) / (core - best))


def test_the_share_is_left_out_where_the_oracle_gains_nothing():
    def only_bounds(answer):
        return DATA.items[[item.id for item in DATA.items].index(answer.item_id)].kind == "bound"

    pairs = zip(forecaster(DATA, "oracle", caption=1), forecaster(DATA, "oracle", caption=0), strict=True)
    oracle = [knowing if only_bounds(knowing) else ignorant for knowing, ignorant in pairs]
    found = benefit(forecaster(DATA, "m", history=0, caption=0.5), forecaster(DATA, "patch", history=0), oracle)
    shares = found[(found.by == "kind") & (found.metric == "crps_oracle_share")]
    assert set(shares.level) == {"bound"}


def test_easy_and_hard_series_are_halves_that_the_future_does_not_decide():
    def sizes(data):
        found = benefit(forecaster(data, "m", history=0, caption=1), data=data)
        return found[(found.by == "series") & (found.metric == "crps") & (found.condition == "history")]

    before, moved = sizes(DATA), forecasts()
    moved.series["f0-0"].values[48:] += 20  # pure noise, and so among the hard
    after = sizes(moved)
    assert set(before.n) == {24}
    assert row(after, level="easy", stretch="whole").value == row(before, level="easy", stretch="whole").value
    assert row(after, level="hard", stretch="whole").value > row(before, level="hard", stretch="whole").value


def test_a_failure_under_one_condition_leaves_the_comparison_paired():
    *answers, last = forecaster(DATA, "m", history=0, caption=0.5)
    found = benefit([*answers, replace(last, status="failed", quantiles=None)])
    assert set(found[found.by == ""].n) == {47}
    assert found.partial.all()
