import numpy as np
import pytest
from scipy.stats import norm

from tsreason.analysis.forecasts.rcrps import rcrps
from tsreason.records import DECILES

PLAIN = {"scaling": 0.1, "region": [], "bounds": []}


def certain(*values):
    return np.repeat(np.array(values, dtype=float)[:, None], 9, axis=1)


def test_the_region_of_interest_weighs_half():
    assert rcrps(certain(4, 1, 1, 1), np.zeros(4), PLAIN) == pytest.approx(0.175)
    assert rcrps(certain(4, 1, 1, 1), np.zeros(4), PLAIN | {"region": [0]}) == pytest.approx(0.25)


def test_a_broken_bound_costs_ten_times_its_mean_excess_over_the_steps_that_it_covers():
    forecast, truth = certain(4, -2), np.array([4.0, -2.0])
    floor, cap = {"side": "lower", "steps": None, "values": 0.0}, {"side": "upper", "steps": [0], "values": [1.0]}
    assert rcrps(forecast, truth, PLAIN | {"bounds": [floor]}) == pytest.approx(1.0)
    assert rcrps(forecast, truth, PLAIN | {"bounds": [floor, cap]}) == pytest.approx(4.0)


def test_it_matches_the_closed_form_for_a_normal_forecast():
    truth = norm.ppf((np.arange(2000) + 0.5) / 2000)
    quantiles = np.tile(norm.ppf(DECILES), (2000, 1))
    assert rcrps(quantiles, truth, PLAIN | {"scaling": 1.0}) == pytest.approx(1 / np.sqrt(np.pi), rel=0.01)


def test_failures_and_huge_errors_score_five():
    assert [rcrps(forecast, np.zeros(1), PLAIN) for forecast in (None, certain(np.nan), certain(1e6))] == [5, 5, 5]


def test_steps_are_drawn_independently_so_a_bound_that_is_often_broken_is_paid_for_in_full():
    """Over many independent steps every path breaks the bound by the same mean amount, and its CRPS is that amount."""
    quantiles, cap = np.tile(norm.ppf(DECILES), (2000, 1)), {"side": "upper", "steps": None, "values": 0.0}
    penalty = rcrps(quantiles, np.zeros(2000), PLAIN | {"bounds": [cap]}) - rcrps(quantiles, np.zeros(2000), PLAIN)
    mean_excess = np.maximum(np.interp(np.linspace(0, 1, 10_001), DECILES, norm.ppf(DECILES)), 0).mean()
    assert penalty == pytest.approx(0.1 * 10 * mean_excess, rel=0.03)
