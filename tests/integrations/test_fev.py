import numpy as np
import pandas as pd
import pytest

from tsreason.errors import InputError

fev = pytest.importorskip("fev")

from tsreason.forecasters.tft import TFT  # noqa: E402
from tsreason.integrations.fev import TsreasonModel  # noqa: E402


@pytest.fixture(scope="module")
def task(tmp_path_factory):
    """Two series of two targets, each a weekly cycle plus a trend of 1 a week."""
    path, days = tmp_path_factory.mktemp("fev") / "sales.parquet", np.arange(140)
    cycle = np.array([0, 5, 9, 4, 20, 30, 2.0])[days % 7] + days // 7
    shared = {"timestamp": pd.date_range("2024-01-01", periods=140), "open": days % 7 > 0, "sky": "clear", "town": "X"}
    frames = [pd.DataFrame({"id": id, "a": cycle + level, "b": 9 * level - cycle, **shared}) for id, level in LEVELS]
    pd.concat(frames).to_parquet(path, index=False)
    settings = {"horizon": 7, "num_windows": 2, "seasonality": 7, "target": ["a", "b"], "eval_metric": "MAE"}
    return lambda **more: fev.Task(dataset_path=str(path), **settings, **more)


LEVELS = (("north", 100), ("south", 300))


def error(model, task):
    return task.evaluation_summary(TsreasonModel(model).fit_predict(task), model_name="ours")["test_error"]


def test_fev_scores_each_forecast_against_its_own_series(task):
    assert error("seasonal-naive", task(quantile_levels=[0.1, 0.25, 0.9])) == pytest.approx(1)
    assert error("patch", task()) < error("naive", task()) / 4


def test_a_supervised_model_trains_first_with_the_covariates(task):
    model = TFT(steps=3, width=8)
    covariates = {"known_dynamic_columns": ["open"], "past_dynamic_columns": ["sky"], "static_columns": ["town"]}
    assert error(model, task(**covariates)) < 100
    assert model.fitted


def test_a_quantile_beyond_the_deciles_is_refused(task):
    with pytest.raises(InputError, match=r"0\.99"):
        error("naive", task(quantile_levels=[0.99]))
