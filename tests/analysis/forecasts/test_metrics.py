import numpy as np
import pandas as pd
import pytest
from sklearn import metrics as sklearn

from tsreason.analysis.forecasts import metrics
from tsreason.records import DECILES

rng = np.random.default_rng(0)
HISTORY, TRUTH = rng.normal(size=(3, 40)).cumsum(axis=1), rng.normal(size=(3, 12))
QUANTILES = np.sort(rng.normal(size=(3, 12, 9)), axis=-1)
MEDIAN = QUANTILES[..., 4]


def test_errors_agree_with_scikit_learn():
    truth, each = TRUTH.T, {"multioutput": "raw_values"}
    pinball = [sklearn.mean_pinball_loss(truth, QUANTILES[..., n].T, alpha=q, **each) for n, q in enumerate(DECILES)]
    np.testing.assert_allclose(metrics.mae(TRUTH, MEDIAN), sklearn.mean_absolute_error(truth, MEDIAN.T, **each))
    np.testing.assert_allclose(metrics.mse(TRUTH, MEDIAN), sklearn.mean_squared_error(truth, MEDIAN.T, **each))
    np.testing.assert_allclose(metrics.crps(TRUTH, QUANTILES), 2 * np.mean(pinball, axis=0))


@pytest.mark.parametrize("season", [1, 7])
def test_mase_and_coverage_agree_with_utilsforecast(season):
    losses = pytest.importorskip("utilsforecast.losses")

    def long(values, start, **more):
        ids, steps = np.indices(values.shape).reshape(2, -1)
        return pd.DataFrame({"unique_id": ids, "ds": start + steps, "y": values.ravel(), **more})

    bounds = {"m-lo-80": QUANTILES[..., 0].ravel(), "m-hi-80": QUANTILES[..., 8].ravel()}
    test = long(TRUTH, 40, m=MEDIAN.ravel(), **bounds)
    scales = np.array([metrics.seasonal_scale(history, season) for history in HISTORY])
    np.testing.assert_allclose(
        metrics.mase(TRUTH, MEDIAN, scales), losses.mase(test, ["m"], season, long(HISTORY, 0))["m"]
    )
    np.testing.assert_allclose(metrics.coverage(TRUTH, QUANTILES), losses.coverage(test, ["m"], 80)["m"])


@pytest.mark.parametrize("name", ["mae", "mse", "crps", "coverage"])
def test_a_missing_truth_is_left_out(name):
    metric, forecast = getattr(metrics, name), MEDIAN if name in ("mae", "mse") else QUANTILES
    truth = TRUTH.copy()
    truth[:, 5:], truth[2] = np.nan, np.nan
    found = metric(truth, forecast)
    np.testing.assert_allclose(found[:2], metric(TRUTH[:2, :5], forecast[:2, :5]))
    assert np.isnan(found[2])


def test_a_missing_forecast_is_not_left_out():
    assert np.isnan(metrics.mae(np.ones(2), np.array([1, np.nan])))


def test_the_scale_skips_gaps_and_falls_back_to_neighbours():
    assert metrics.seasonal_scale(np.array([1, 5, np.nan, 8, 2, 9]), 2) == 2
    assert metrics.seasonal_scale(np.array([1.0, 4.0]), 12) == 3
    assert metrics.seasonal_scale(np.array([1.0, 3.0] * 4), 2) == 2
    assert np.isnan(metrics.seasonal_scale(np.ones(9), 2))
