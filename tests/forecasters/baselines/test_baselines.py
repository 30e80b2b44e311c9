"""The naive and classical forecasters, and TimesFM, against the libraries that they wrap or follow."""

import numpy as np
import pytest

from tsreason import load_forecaster
from tsreason.analysis.forecasts.metrics import mae
from tsreason.forecasters.baselines import classical
from tsreason.records import History

rng = np.random.default_rng(0)


def wave(length, season):
    return 50 + 10 * np.sin(np.arange(length) * 2 * np.pi / season)


def noisy(length, season):
    return wave(length, season) + rng.normal(0, 0.5, length)


@pytest.mark.parametrize("name", ["naive", "seasonal-naive"])
def test_naive_deciles_are_those_of_statsforecast(name):
    models = pytest.importorskip("statsforecast.models")
    values = noisy(40, 7)
    peer = (models.Naive() if name == "naive" else models.SeasonalNaive(7)).forecast(values, 16, level=[80])
    ours = load_forecaster(name).predict([History(values, season=7)], 16).quantiles[0]
    np.testing.assert_allclose(ours[:, [0, 4, 8]].T, [peer["lo-80"], peer["mean"], peer["hi-80"]], rtol=1e-5)


def test_seasonal_naive_reaches_back_over_a_gap():
    history = History(np.array([1, 2, 3, 4, np.nan, 6, 7]), season=3)
    assert load_forecaster("seasonal-naive").predict([history], 4).median.tolist() == [[2, 6, 7, 2]]


def test_bare_values_are_searched_for_a_season():
    seasonal, walk = np.tile(rng.normal(size=12), 8) + rng.normal(0, 0.05, 96), rng.normal(size=96).cumsum()
    medians = load_forecaster("seasonal-naive").predict([seasonal, walk], 12).median
    np.testing.assert_array_equal(medians, [seasonal[-12:], np.full(12, walk[-1])])


@pytest.mark.parametrize("name", ["ets", "arima", "theta"])
@pytest.mark.parametrize("season", [4, 52])
def test_classical_models_follow_short_and_long_seasons(name, season):
    pytest.importorskip("statsforecast")
    median = load_forecaster(name).predict([History(noisy(6 * season, season), season=season)], season).median[0]
    assert mae(wave(season, season), median) < 1


def test_classical_fits_are_the_same_in_worker_processes(monkeypatch):
    pytest.importorskip("statsforecast")
    histories = [noisy(30, 5) for _ in range(4)]
    here = load_forecaster("theta").predict(histories, 3).quantiles
    monkeypatch.setattr(classical, "PARALLEL_AFTER_SECONDS", 0)
    np.testing.assert_array_equal(load_forecaster("theta").predict(histories, 3).quantiles, here)


@pytest.fixture(scope="module")
def timesfm():
    return load_forecaster("timesfm")


def test_timesfm_agrees_with_the_librarys_own_forward(timesfm):
    import torch

    values = noisy(70, 12) - 45
    with torch.inference_mode():
        theirs = timesfm.network(
            [torch.tensor(values, dtype=torch.float32, device=timesfm.device)], forecast_context_len=128
        )
    expected = np.sort(theirs.full_predictions[0, :, 1:].cpu().numpy())
    np.testing.assert_allclose(timesfm.predict([values], 128).quantiles[0], expected, atol=0.01)


def test_timesfm_goes_past_128_steps_and_clamps_each_series_alone(timesfm):
    falling = np.linspace(60, 1, 96)
    quantiles = timesfm.predict([wave(96, 12), falling, falling - 2], 200).quantiles
    assert mae(wave(200, 12)[128:], quantiles[0, 128:, 4]) < 1
    assert quantiles[1].min() == 0 and quantiles[2].min() < -3
