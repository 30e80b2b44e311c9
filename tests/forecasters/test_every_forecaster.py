"""The promises that every forecaster keeps."""

from functools import cache

import numpy as np
import pandas as pd
import pytest

from tsreason import InputError, load_forecaster
from tsreason.forecasters import registry

HORIZON = 6
rng = np.random.default_rng(0)
WAVE = 10 + 3 * np.sin(np.arange(60) * np.pi / 2) + rng.normal(0, 0.3, 60)
GAPPY = np.where(rng.random(60) < 0.25, np.nan, WAVE)
GAPPY[:3] = GAPPY[-2:] = np.nan
CASES = {
    "wave": WAVE,
    "one point": np.array([7.0]),
    "three points": np.array([7.0, 8.0, 6.0]),
    "constant": np.full(40, 7.0),
    "zeros": np.zeros(40),
    "gaps": GAPPY,
    "huge": WAVE * 1e12,
    "tiny": WAVE * 1e-9,
    "negative": -WAVE,
    "small changes at a huge level": WAVE + 1e12,
    "dated": pd.Series(WAVE, pd.date_range("2010-01-01", periods=60, freq="QS")),
}


@cache
def forecaster(name):
    if name in ("ets", "arima", "theta"):
        pytest.importorskip("statsforecast")
    model = load_forecaster(name)
    if model.can.trains:
        model = type(model)(steps=20, width=8, batch_size=8)
        model.fit([WAVE], HORIZON)
    return model


@cache
def forecasts(name):
    result = forecaster(name).predict(list(CASES.values()), HORIZON)
    assert result.quantiles.shape == (len(CASES), HORIZON, 9)
    np.testing.assert_array_equal(result.median, result.quantiles[..., 4])
    return dict(zip(CASES, result.quantiles, strict=True))


pytestmark = pytest.mark.parametrize("name", registry.names())


def test_deciles_are_finite_and_never_cross(name):
    for case, deciles in forecasts(name).items():
        assert deciles.dtype == np.float64 and np.isfinite(deciles).all(), case
        assert (np.diff(deciles, axis=-1) >= 0).all(), case


def test_one_point_or_a_constant_is_continued(name):
    for case, level in (("one point", 7), ("constant", 7), ("zeros", 0)):
        np.testing.assert_allclose(forecasts(name)[case][:, 4], level, atol=0.35, err_msg=case)


def test_the_median_stays_near_the_readings_at_any_level(name):
    for case in CASES.keys() - {"one point", "constant", "zeros"}:
        low, high = np.nanmin(CASES[case]), np.nanmax(CASES[case])
        median = forecasts(name)[case][:, 4]
        assert (low - (high - low) <= median).all() and (median <= high + (high - low)).all(), case


def test_a_noisy_series_gets_an_interval(name):
    for case in ("wave", "gaps", "huge", "tiny", "negative", "small changes at a huge level"):
        deciles = forecasts(name)[case]
        assert (deciles[:, 8] - deciles[:, 0] > 0.01 * np.nanstd(CASES[case])).all(), case


def test_a_change_of_unit_changes_only_the_unit(name):
    found = forecasts(name)
    np.testing.assert_allclose(found["huge"] / 1e12, found["wave"], atol=0.1)
    np.testing.assert_allclose(found["tiny"] / 1e-9, found["wave"], atol=0.1)


def test_a_forecast_does_not_depend_on_its_batch_mates(name):
    for case in ("wave", "three points", "gaps", "negative", "dated"):
        alone = forecaster(name).predict([CASES[case]], HORIZON).quantiles[0]
        np.testing.assert_allclose(alone, forecasts(name)[case], atol=1e-3, err_msg=case)


def test_the_callers_values_are_left_alone(name):
    values = GAPPY.copy()
    forecaster(name).predict([values], HORIZON)
    np.testing.assert_array_equal(values, GAPPY)


@pytest.mark.parametrize("empty", [[], [np.nan] * 5], ids=["empty", "all missing"])
def test_a_series_with_no_readings_gets_a_clear_error(name, empty):
    with pytest.raises(InputError, match="Series 1 has no readings"):
        forecaster(name).predict([WAVE, empty], HORIZON)
