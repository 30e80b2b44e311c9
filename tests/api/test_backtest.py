import subprocess
import sys
from functools import partial
from importlib.resources import files

import numpy as np
import pandas as pd
import pytest

import tsreason
from tsreason import InputError, timeline
from tsreason.forecasters.baselines import classical
from tsreason.forecasters.baselines.naive import Naive
from tsreason.forecasters.protocol import Abilities
from tsreason.io.tables.reading import read_table
from tsreason.runs.backtests.windows import rolling_dataset
from tsreason.runs.folder import load_run

backtest = partial(tsreason.backtest, references=False)
EXAMPLES = files("tsreason_data") / "examples"


def table(lengths=(60,), freq="D"):
    rng = np.random.default_rng(0)
    return pd.concat(
        pd.DataFrame(
            {
                "unique_id": f"s{n}",
                "ds": pd.date_range("2024-01-01", periods=length, freq=freq),
                "y": rng.normal(size=length).cumsum(),
            }
        )
        for n, length in enumerate(lengths)
    ).reset_index(drop=True)


def score(report, model, metric, condition="history"):
    rows = report.scores.query("model == @model and metric == @metric and condition == @condition")
    (row,) = rows.itertuples()
    return row


class Spy(Naive):
    """Remembers what it was trained on and shown."""

    def __init__(self, fitted=True):
        self.fitted, self.shown, self.can = fitted, [], Abilities(reads_captions=True, trains=not fitted)
        if not fitted:
            self.fit = lambda histories, horizon: vars(self).update(trained=histories, fitted=True)

    def forecast(self, histories, horizon):
        self.shown += histories
        return super().forecast(histories, horizon)


def test_every_window_is_scored_as_by_hand(tmp_path):
    frame = table((60, 47, 12, 4))
    report = backtest(frame, 5, "naive", out=tmp_path, windows=7, stride=3)
    errors, scaled = [], []
    for _, series in frame.groupby("unique_id"):
        y = series["y"].to_numpy()
        for origin in range(len(y) - 5, 1, -3)[:7]:
            errors.append(np.abs(y[origin : origin + 5] - y[origin - 1]).mean())
            scaled.append(
                errors[-1] / np.abs(y[7:origin] - y[: origin - 7] if origin > 7 else np.diff(y[:origin])).mean()
            )
    assert score(report, "naive", "mae").n == len(errors) == 16
    assert score(report, "naive", "mae").value == pytest.approx(np.mean(errors), rel=1e-4)
    assert score(report, "naive", "mase").value == pytest.approx(np.mean(scaled), rel=1e-4)
    notes = " ".join(load_run(tmp_path).data.notes)
    assert "left out: 's3'" in notes and "have fewer: 's2'" in notes


def test_series_are_the_groups_or_else_blocks_of_origins():
    def groups(frame, stride):
        return [item.traits.group for item in rolling_dataset(read_table(frame), 4, 8, stride).items]

    assert groups(table((60, 60)), 4) == ["s0"] * 8 + ["s1"] * 8
    assert groups(table(), 4) == [f"block {n}" for n in (1, 1, 2, 2, 3, 3, 4, 4)]
    assert groups(table(), 1) == ["block 1"] * 4 + ["block 2"] * 4


@pytest.mark.parametrize(
    "freq", ["15min", "B", "W-THU", "2W-MON", "SMS", "ME", "2MS", "QS", "QS-FEB", "QE", "YS", "YE-JUN"]
)
def test_models_see_the_tables_own_timestamps(freq):
    frame = table((20,), freq)
    (series,) = rolling_dataset(read_table(frame), 2, 1, 1).series.values()
    assert list(timeline.index(series.start, series.freq, 20)) == list(frame["ds"])


def test_nothing_past_the_first_origin_is_trained_on(tmp_path):
    frame, spy = table((60, 50)).assign(price=range(110), rain=range(110)), Spy(fitted=False)
    backtest(frame, 5, {"spy": spy}, out=tmp_path, windows=2, known="price", observed="rain")
    assert [len(one.values) for one in spy.trained] == [40, 40]
    assert sorted(len(one.values) for one in spy.shown) == [40, 45, 50, 55]
    for one in (*spy.trained, *spy.shown):
        assert (len(one.covariates.observed), len(one.covariates.known)) == (len(one.values), len(one.values) + 5)


def test_a_run_does_not_resume_across_changed_covariates(tmp_path):
    backtest(table().assign(price=1.0), 5, {"spy": Spy(fitted=False)}, out=tmp_path, known="price")
    with pytest.raises(InputError, match="other data"):
        backtest(table().assign(price=2.0), 5, {"spy": Spy(fitted=False)}, out=tmp_path, known="price")


@pytest.mark.parametrize(
    ("freq", "delay", "last_known"),
    [
        ("D", 0, "2024-02-24"),
        ("D", 3, "2024-02-21"),
        ("W", 0, "2025-01-19"),
        ("MS", 0, "2028-07-31"),
        ("ME", 0, "2028-07-31"),
    ],
)
def test_only_notes_that_ended_before_the_origin_are_shown(tmp_path, freq, delay, last_known):
    days = pd.date_range("2024-01-01", "2029-01-01")
    notes, spy = pd.DataFrame({"start_date": days[0], "end_date": days, "text": "Calm."}), Spy()
    options = {"windows": 1, "notes": notes, "max_notes": 1, "notes_delay": delay}
    backtest(table(freq=freq), 5, {"spy": spy}, out=tmp_path, **options)
    none, caption, placebo = (one.caption for one in spy.shown)
    assert (none, caption) == ("", f"Note of {last_known}: Calm.")
    assert placebo and "Calm" not in placebo


def test_notes_that_no_window_can_see_are_refused(tmp_path):
    notes = pd.DataFrame({"date": ["2030-01-01"], "note": ["Late."]})
    with pytest.raises(InputError, match="earliest note ends on 2030-01-01"):
        backtest(table(), 5, "naive", out=tmp_path, notes=notes)


def test_the_context_length_is_chosen_before_the_first_origin(tmp_path):
    class Mean:
        def predict(self, histories, horizon, captions=None):
            return np.array([np.full((horizon, 9), np.mean(one)) for one in histories])

    # A short context is best on the validation windows, and a long one would be on the test window.
    frame = pd.DataFrame({"y": [0.0] * 50 + [10.0] * 30 + [0.0] * 5})
    report = backtest(frame, 5, {"mean": Mean()}, out=tmp_path, windows=1, context=[4, 64])
    assert load_run(tmp_path).models["mean"]["context"] == 4
    assert score(report, "mean", "mae").value == 10


def test_the_command_measures_what_the_example_notes_add(tmp_path):
    arguments = [EXAMPLES / "sales.csv", "--notes", EXAMPLES / "notes.csv", "--horizon", 14, "--out", tmp_path]
    done = subprocess.run(
        [sys.executable, "-m", "tsreason", "backtest", *map(str, arguments)], capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    crps = pd.read_csv(tmp_path / "scores.csv").query("metric == 'crps'").set_index(["model", "condition"])["value"]
    assert crps["patch-text", "caption"] < 0.9 * crps["patch-text", "history"]
    assert crps["seasonal-naive", "caption"] == crps["seasonal-naive", "history"]
    assert (tmp_path / "report.html").is_file()


@pytest.mark.parametrize("name", ["tft", "timesnet"])
def test_a_trained_models_forecast_ignores_all_that_follows_its_origin(tmp_path, name):
    frame, forecasts = table((60, 60)).assign(price=np.sin(range(120)), rain=np.cos(range(120))), []
    for shock in (0, 1000):
        frame.loc[frame["ds"] >= "2024-02-25", ["y", "rain"]] += shock
        model = type(tsreason.load_forecaster(name))(steps=5, width=8, batch_size=8)
        backtest(frame, 5, {name: model}, out=tmp_path / str(shock), windows=1, known="price", observed="rain")
        forecasts.append([answer.quantiles for answer in load_run(tmp_path / str(shock)).answers])
    assert np.shape(forecasts) == (2, 2, 5, 9)
    np.testing.assert_array_equal(*forecasts)


def test_a_checkpoint_is_not_scored_on_readings_that_it_was_trained_on(tmp_path):
    frame, folder = table((100,)), str(tmp_path / "model")
    tsreason.train("timesnet", frame[:95], horizon=5, out=folder, steps=1, width=8, batch_size=8)
    with pytest.raises(InputError, match=r"trained on readings of series 's0'.*last 10 steps"):
        backtest(frame, 5, folder, out=tmp_path / "run", windows=2)
    assert score(backtest(frame, 5, folder, out=tmp_path / "run", windows=1), folder, "mae").n == 1


def test_the_report_counts_the_forecasts_that_seasonal_naive_made_for_a_classical_model(tmp_path):
    pytest.importorskip("statsforecast")
    cautions = backtest(table((12, 40)), 5, "theta", out=tmp_path, windows=1).results[0].cautions
    assert "theta cannot be fitted to fewer than 8 readings, so seasonal naive made 1 of its 2 forecasts." in cautions


def test_a_classical_fit_that_fails_is_not_scored_as_that_model(tmp_path, monkeypatch, caplog):
    pytest.importorskip("statsforecast")
    monkeypatch.setattr(classical, "_fit", lambda *job: None)
    backtest(table((12,)), 5, "ets", out=tmp_path, windows=1)
    assert [answer.status for answer in load_run(tmp_path).answers] == ["failed"]
    assert tsreason.forecast(table((12,)), 1, "ets")["median"][0] == table((12,))["y"][5]
    assert "could not be fitted to 's0'" in caplog.text
