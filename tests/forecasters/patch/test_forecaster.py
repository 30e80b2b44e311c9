import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import torch

from tsreason import InputError, load_forecaster
from tsreason.analysis.forecasts import metrics
from tsreason.forecasters.patch import forecaster as patch
from tsreason.forecasters.patch.model import PRESETS, PatchDecoder
from tsreason.synth.prior import mix as prior
from tsreason.training import checkpoints

STORED = Path(__file__).parents[2] / "stored" / "patch-1"


@pytest.fixture(scope="module")
def model():
    return patch.load()


def week(length):
    hours = np.arange(length)
    return 20 + np.where(hours // 24 % 7 < 5, 8, 3) * np.sin(2 * np.pi * hours / 24)


def noisy(values, size=0.3):
    return values + np.random.default_rng(0).normal(0, size, values.shape)


def test_the_bundled_weights_are_small_and_saw_no_real_series():
    folder = checkpoints.bundled("patch")
    assert (folder / checkpoints.WEIGHTS).stat().st_size < 10_000_000
    assert {stage["real_share"] for stage in checkpoints.read_config(folder, "patch")["training"]} == {0}


@pytest.mark.parametrize("missing", [0, 0.3])
def test_weekends_are_foreseen_even_through_gaps(model, missing):
    history = noisy(week(1000))
    history[np.random.default_rng(1).random(1000) < missing] = np.nan
    assert metrics.mae(week(1168)[1000:], model.predict([history], 168).median[0]) < 0.5


def test_a_trend_is_continued(model):
    line = 100 + 2.0 * np.arange(72)
    assert metrics.mae(line[60:], model.predict([noisy(line[:60])], 12).median[0]) < 1.5


def test_the_deciles_are_calibrated_on_fresh_draws(model):
    values = prior.sample(np.random.default_rng(2**40), 600, 140, {"mechanisms": 0, "sparse": 0})
    deciles = model.predict(list(values[:, :120]), 20).quantiles
    below = (values[:, 120:, None] < deciles).mean(axis=(0, 1))
    np.testing.assert_allclose(below, np.arange(1, 10) / 10, atol=0.05)


def test_a_horizon_past_the_output_patch_keeps_its_season_and_its_doubt(model):
    walk = np.random.default_rng(0).normal(size=900).cumsum()
    season, wandering = model.predict([noisy(week(900)), walk], 700).quantiles
    assert metrics.mae(week(1600)[1400:], season[500:, 4]) < 1
    widths = wandering[:, 8] - wandering[:, 0]
    assert widths[600:].mean() >= widths[128:256].mean() > 2 * widths[0]


def test_a_longer_horizon_does_not_change_the_first_steps(model):
    short, long = (model.predict([noisy(week(300))], horizon).quantiles for horizon in (5, 600))
    np.testing.assert_allclose(short, long[:, :5], atol=1e-3)


def test_missing_values_at_the_end_are_forecast_through(model):
    history = noisy(week(300))
    late = model.predict([np.r_[np.nan, history, np.full(10, np.nan)]], 5).quantiles
    np.testing.assert_allclose(late, model.predict([history], 15).quantiles[:, 10:], atol=1e-4)


@pytest.mark.parametrize("typo", [9999, -1e9])
def test_one_wild_reading_does_not_spoil_the_forecast(model, typo):
    history = noisy(week(600))
    history[300] = typo
    assert metrics.mae(week(624)[600:], model.predict([history], 24).median[0]) < 1


def test_huge_spikes_that_recur_and_a_jump_at_the_end_are_taken_as_real(model):
    billed = noisy(5 + 1000.0 * (np.arange(240) % 24 == 2))
    spikes, jump = model.predict([billed, np.r_[noisy(np.full(100, 5.0)), 1000, 1000]], 3).quantiles
    assert spikes[2, 4] > 900 and jump[0, 8] > 900


def test_only_the_context_is_read(model):
    history = noisy(week(3000))
    cut = model.predict([history[-model.model.config.context :]], 8).quantiles
    np.testing.assert_array_equal(model.predict([history], 8).quantiles, cut)


def test_only_a_series_that_has_been_negative_is_forecast_below_zero(model):
    falling = noisy(np.linspace(50, 2, 60))
    positive, signed = model.predict([falling, falling - 3], 30).quantiles
    assert positive.min() == 0 and signed[-1, 4] < -5


def test_the_largest_preset_is_the_papers():
    with torch.device("meta"):
        size = sum(weight.numel() for weight in PatchDecoder(PRESETS["200m"]).parameters())
    assert 195e6 < size < 205e6


@pytest.mark.parametrize("change", [{"heads": 7}, {"patch": 0}, {"context": 1000}, {"width": 10**9}])
def test_impossible_sizes_are_refused(change):
    with pytest.raises(InputError, match="must be"):
        replace(PRESETS["small"], **change)


def test_a_checkpoint_of_format_1_still_gives_its_forecast():
    case = json.loads((STORED / "forecast.json").read_text())
    found = load_forecaster(str(STORED)).predict([case["history"]], len(case["deciles"])).quantiles[0]
    np.testing.assert_allclose(found, case["deciles"], atol=1e-3)
