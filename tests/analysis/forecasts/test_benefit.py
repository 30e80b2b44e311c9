import io
import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from made_runs import forecaster, forecasts, row, run
from rich.console import Console

from tsreason import report
from tsreason.forecasters.effects import no_effect
from tsreason.io.store.columns import make_dataset
from tsreason.records import SimulatedEffect
from tsreason.reporting.terminal import show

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


def with_effects(data):
    """Its `bound` items get an inferred effect, and the others a stated one, with no tag, as in older data."""
    items = []
    for item in data.items:
        effect = no_effect(item.target.origin + item.target.horizon)
        if item.kind == "bound":
            effect = SimulatedEffect(**vars(effect), deciles=np.zeros((item.target.horizon, 9)))
        items.append(replace(item, target=replace(item.target, effect=effect)))
    return make_dataset("both", data.series.values(), items)


def test_inferred_and_stated_effects_are_reported_apart(tmp_path):
    data = with_effects(DATA)
    stated = {item.id for item in data.items if item.kind != "bound"}
    pairs = zip(forecaster(data, "m", history=0, caption=1), forecaster(data, "m", history=0, caption=0), strict=True)
    parser = [reading if reading.item_id in stated else blind for reading, blind in pairs]
    references = forecaster(data, "patch", history=0), forecaster(data, "oracle", caption=1)
    result = report(run(data, parser, *references), out=tmp_path)

    written = pd.read_csv(tmp_path / "caption_benefit.csv")
    shares = written[(written.by == "effect") & (written.metric == "crps_oracle_share") & (written.stretch == "whole")]
    assert dict(zip(shares.level, shares.value, strict=True)) == pytest.approx({"inferred": 0, "stated": 1})
    reason = row(result.verdicts, model="m", question="caption").reason
    assert re.search(r"is inferred, [^W]* gain is 0\.0%.*is stated, .* gain is 100\.0%", reason)
    console = Console(width=200, record=True, file=io.StringIO())
    show(result, console)
    for shown in (console.export_text(), (tmp_path / "report.html").read_text()):
        assert "Caption benefit for inferred and stated effects" in shown
