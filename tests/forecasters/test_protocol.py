import numpy as np
import pandas as pd
import pytest

import tsreason
from tsreason import InputError, load_forecaster
from tsreason.forecasters.protocol import as_history
from tsreason.forecasters.registry import as_forecaster
from tsreason.records import History


def test_a_pandas_series_is_sorted_and_its_gaps_become_missing():
    history = as_history(pd.Series([4, 1, 2], pd.to_datetime(["2024-04-30", "2024-01-31", "2024-02-29"])), 0)
    np.testing.assert_array_equal(history.values, [1, 2, np.nan, 4])
    assert (history.index.freqstr, history.index[2], history.season) == ("ME", pd.Timestamp("2024-03-31"), 12)


@pytest.mark.parametrize(
    ("index", "season"),
    [
        (pd.date_range("2024-01-01", periods=9, freq="15min", tz="Asia/Tokyo"), 96),
        (pd.date_range("2024-01-01", periods=9, freq="B"), 5),
        (pd.date_range("2024-01-01", periods=9, freq="W")[::-1], 52),
        (pd.period_range("2024-01", periods=9, freq="Q"), 4),
        (pd.Index(pd.date_range("2024-01-01", periods=9).date), 7),
        (pd.RangeIndex(9), None),
    ],
)
def test_the_season_comes_from_the_frequency(index, season):
    history = as_history(pd.Series([1, 2, 3, 4, None, 6, 7, 8, 9], index, dtype="Int64"), 0)
    assert history.season == season
    assert len(history.values) == 9 and np.isnan(history.values[4])


@pytest.mark.parametrize(
    ("histories", "horizon", "cause"),
    [
        ([pd.Series([1, 2], pd.to_datetime(["2024-01-01"] * 2))], 1, "duplicate timestamp, 2024-01-01"),
        ([pd.Series([1, 2, 3], pd.to_datetime([0, 7, 18], unit="m"))], 1, "not evenly spaced.*Resample it"),
        ([1.0, 2.0], 1, "list of series"),
        (pd.DataFrame({"y": [1.0]}), 1, "tsreason.forecast"),
        ([["a"]], 1, "not a list of numbers"),
        ([[1, np.inf]], 1, "infinite"),
        ([[1.0]], 0, "horizon"),
        ([[1.0]], 10**6, "horizon"),
    ],
)
def test_bad_input_gets_its_cause(histories, horizon, cause):
    with pytest.raises(InputError, match=cause):
        load_forecaster("naive").predict(histories, horizon)


def test_a_users_forecaster_must_return_deciles():
    class Flat:
        def predict(self, histories, horizon, captions=None):
            return np.zeros((len(histories), horizon))

    with pytest.raises(InputError, match=r"shaped \(1, 2, 9\), not \(1, 2\)"):
        as_forecaster(Flat()).predict([History(np.ones(3))], 2)


@pytest.mark.parametrize("declared", [False, True])
def test_a_users_forecaster_gets_covariates_up_to_the_origin_if_it_declares_them(tmp_path, declared):
    seen = []

    class Mine:
        uses_covariates = declared

        def predict(self, histories, horizon, captions=None, covariates=None):
            seen.append(covariates)
            return np.zeros((len(histories), horizon, 9))

    frame = pd.DataFrame({"y": np.arange(30.0), "price": np.arange(30.0), "rain": np.arange(30.0)})
    tsreason.backtest(frame, 3, Mine(), out=tmp_path, windows=1, known="price", observed="rain", references=False)
    found = [(len(one.known), one.observed["rain"].iloc[-1]) for one in seen[0] or ()]
    assert found == ([(30, 26)] if declared else [])


def test_known_covariates_that_end_with_the_history_are_refused():
    class Mine:
        uses_covariates = True

        def predict(self, histories, horizon, captions=None, covariates=None):
            return np.zeros((len(histories), horizon, 9))

    with pytest.raises(InputError, match="must cover the 2 steps"):
        tsreason.forecast(pd.DataFrame({"y": [1.0, 2], "price": [3, 4]}), 2, Mine(), known="price")
