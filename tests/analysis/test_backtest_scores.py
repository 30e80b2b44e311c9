"""Ranks and intervals on users' tables, which hold odd series, or only a few."""

import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from made_runs import forecaster, forecasts, row, run, with_unit
from own_items import answers, forecast_data

import tsreason
from tsreason.analysis import intervals
from tsreason.analysis.boards import Board
from tsreason.io.store.columns import make_dataset
from tsreason.records import ForecastTarget, Item, Traits

DAYS = 196


def weekly(count, days=DAYS, seed=0):
    rng, week = np.random.default_rng(seed), np.resize([0, 4, 9, 14, 20, 32, 6], days)
    return {f"item {number}": 80 + week + rng.normal(0, 4, days) for number in range(count)}


def backtest(series, out, **options):
    dates = pd.date_range("2023-01-02", periods=len(next(iter(series.values()))))
    table = pd.concat(pd.DataFrame({"unique_id": name, "ds": dates, "y": values}) for name, values in series.items())
    return tsreason.backtest(table, horizon=14, model=["seasonal-naive", "naive"], references=False, out=out, **options)


ODD = {
    "launched": np.r_[np.zeros(DAYS - 29), 1, np.full(28, 300) + np.arange(28) % 5],
    "rounded": np.r_[np.resize([0.3, 0.1 + 0.2, 0.3, 0.3, 0.3], DAYS - 10), np.full(10, 0.7)],
    "in grams now": np.r_[weekly(1)["item 0"][:-9], np.full(9, 90_000)],
}


@pytest.mark.parametrize("count", [4, 30])
@pytest.mark.parametrize("odd", ODD)
def test_one_odd_series_changes_no_rank_and_is_named(tmp_path, count, odd):
    clean = backtest(weekly(count), tmp_path / "clean")
    mixed = backtest(weekly(count) | {odd: ODD[odd]}, tmp_path / "mixed")
    assert list(mixed.leaderboard["rank"]) == list(clean.leaderboard["rank"]) == [1, 2]
    assert list(mixed.leaderboard.value) == pytest.approx(list(clean.leaderboard.value), rel=0.15)
    assert (mixed.leaderboard.high < 3 * mixed.leaderboard.value).all()
    assert any(repr(odd) in caution for caution in mixed.results[0].cautions)
    assert not any("MASE" in caution for caution in clean.results[0].cautions)


def test_one_wild_forecast_counts_for_a_hundred_naive_errors_and_is_named():
    data = forecasts()
    wild, *rest = forecaster(data, "m", history=1)
    result = tsreason.report(run(data, [replace(wild, quantiles=wild.quantiles + 1e12), *rest]))
    history, truth = np.split(data.series[wild.item_id].values, [48])
    naive = np.abs(truth - history[-1]).mean() / np.abs(np.diff(history)).mean()
    assert row(result.answers, item_id=wild.item_id).mase == pytest.approx(100 * naive)
    assert row(result.answers, item_id=wild.item_id).mae > 1e11
    assert any(wild.item_id in caution for caution in result.results[0].cautions)


@pytest.mark.parametrize("count", [2, 3, 5, 9])
def test_more_series_never_tell_less_than_one(tmp_path, count):
    one, more = (backtest(weekly(n, days=1200), tmp_path / str(n)) for n in (1, count))
    assert one.verdicts.finding.item() == more.verdicts.finding.item() == "worse than seasonal-naive"
    width = [(result.comparisons.high - result.comparisons.low).item() for result in (one, more)]
    assert width[1] < width[0]


def test_copies_of_a_series_add_no_certainty(tmp_path):
    (values,) = weekly(1, days=21 * 14 * 4).values()
    results = [backtest(dict.fromkeys("abc"[:n], values), tmp_path / str(n), windows=21) for n in (1, 3)]
    by_blocks = [row(result.comparisons, condition="history") for result in results]
    assert by_blocks[1].high - by_blocks[1].low > 0.6 * (by_blocks[0].high - by_blocks[0].low)


def test_a_launch_in_the_last_of_many_windows_leaves_a_small_backtest_its_verdict(tmp_path):
    launch = np.r_[np.zeros(500), 1, np.zeros(294), np.full(5, 70)]
    result = backtest(weekly(2, days=800) | {"new": launch}, tmp_path)
    assert (result.verdicts.finding.item(), list(result.leaderboard["rank"])) == ("worse than seasonal-naive", [1, 2])


def test_a_change_that_a_note_announces_keeps_its_full_weight():
    data = forecasts()
    data.series["f0-0"].values[48:] += 100
    mases = [
        row(tsreason.report(run(one, forecaster(one, "m", history=0))).answers, item_id="f0-0").mase
        for one in (data, make_dataset("no notes", data.series.values(), forecasts(captions={}).items))
    ]
    assert mases[0] == pytest.approx(102.5 / np.abs(np.diff(data.series["f0-0"].values[:48])).mean(), rel=0.01)
    assert mases[1] < 5


@pytest.mark.parametrize("shared", [0.0, 0.5])
def test_series_that_move_together_make_no_false_winner_and_independent_ones_lose_no_power(shared):
    """Both forecasts are off by the same amount, one up and one down, on noise that 15 series partly share."""
    rng, count, windows = np.random.default_rng(0), 15, 20
    items = [
        Item(f"{name}@{at}", "forecast", "backtest", f"{name}@{at}", (name,), ForecastTarget(at, 1), Traits(name))
        for name in map(str, range(count))
        for at in range(10, 10 + windows)
    ]
    groups = Board(make_dataset("panel", [], items)).groups
    noises = [
        (shared**0.5 * rng.normal(size=windows) + (1 - shared) ** 0.5 * rng.normal(size=(count, windows))).ravel()
        for _ in range(1000)
    ]
    false_winners = np.mean([intervals.gain(abs(one + 0.5), abs(one - 0.5), groups).p < 0.05 for one in noises])
    assert false_winners < 0.1  # with series as the only grouping, it is over 0.3
    assert np.mean([intervals.gain(abs(one + 1), abs(one), groups).low > 0 for one in noises]) > (
        0.7 if shared else 0.99
    )


def test_a_model_too_erratic_to_be_told_from_any_other_does_not_rank_above_better_ones():
    data = forecasts(4)
    first, *rest = forecaster(data, "erratic", history=1)
    erratic = [replace(first, quantiles=first.quantiles + 1e9), *rest]
    result = tsreason.report(
        run(data, erratic, forecaster(data, "good", history=1), forecaster(data, "poor", history=0))
    )
    assert list(zip(result.leaderboard.model, result.leaderboard["rank"], strict=True)) == [
        ("good", 1),
        ("poor", 2),
        ("erratic", 2),
    ]


def test_a_forecaster_that_raises_on_one_series_fails_there_alone(tmp_path):
    class Picky:
        def predict(self, histories, horizon, captions=None):
            if any(one.name == "s1" for one in histories):
                raise ZeroDivisionError("no luck")
            return np.zeros((len(histories), horizon, 9))

    result = tsreason.evaluate([Picky(), "naive"], forecast_data(), tmp_path, conditions=["history"], references=False)
    assert [one.status for one in answers(tmp_path, model="Picky")] == ["ok", "failed", "ok"]
    assert "ZeroDivisionError: no luck" in row(result.verdicts, model="Picky").reason


def test_errors_in_different_units_get_no_interval():
    data = forecasts()
    series = [with_unit(one, ("cm", "kg")[position % 2]) for position, one in enumerate(data.series.values())]
    for dataset, has_interval in ((data, True), (make_dataset("mixed", series, data.items), False)):
        scores = tsreason.report(run(dataset, forecaster(dataset, "m", history=0))).scores.set_index("metric")
        assert list(scores.low[["mae", "mse", "crps"]].notna()) == [has_interval, has_interval, True]


def write_context_is_key(path):
    def readings(days):
        return json.dumps({"y": {f"2020-01-0{day}": float(day) for day in days}})

    shared = {"seed": 1, "background": "Tickets.", "past_time": readings([1, 2, 3]), "future_time": readings([4, 5])}
    rows = [
        shared | {"name": name, "weight": weight, "metric_scaling": 1} for name, weight in (("a", "1/4"), ("b", "3/4"))
    ]
    path.write_text("".join(json.dumps(one) + "\n" for one in rows))
    return path


def test_a_failed_forecast_scores_five_in_context_is_key(tmp_path):
    class HalfBroken:
        def predict(self, histories, horizon, captions=None):
            return np.array([[[4.0] * 9, [5.0] * 9] if one.name == "a-1" else [[np.nan] * 9] * 2 for one in histories])

    data = write_context_is_key(tmp_path / "tasks.json")
    result = tsreason.evaluate(HalfBroken(), data, tmp_path / "run", conditions=["history"], references=False)
    found = row(result.scores, metric="rcrps")
    assert (found.value, found.n) == (0.25 * 0 + 0.75 * 5, 2)


@pytest.mark.parametrize(("samples", "drawn"), [(None, 25), (3, 3)])
def test_context_is_key_draws_25_samples_by_default(tmp_path, samples, drawn):
    data, rows = write_context_is_key(tmp_path / "tasks.json"), "2020-01-04, 4\n2020-01-05, 5"
    tsreason.evaluate(lambda prompt: rows, data, tmp_path / "run", samples=samples, references=False)
    assert {one.reply.count(rows) for one in answers(tmp_path / "run")} == {drawn}
