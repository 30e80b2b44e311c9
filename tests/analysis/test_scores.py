from dataclasses import replace

import numpy as np
import pytest
from made_runs import always_a, chooser, forecaster, forecasts, knows, questions, row, run

from tsreason import report
from tsreason.analysis.forecasts import metrics
from tsreason.analysis.forecasts.rcrps import rcrps
from tsreason.io.store.columns import make_dataset
from tsreason.records.targets.choice import Choice

DATA = questions()


def changed(data, change):
    return make_dataset(data.name, data.series.values(), [replace(item, **change(item)) for item in data.items])


def test_unparsed_replies_count_as_wrong_and_spoil_their_set():
    scores = report(
        run(DATA, chooser(DATA, "m", series=lambda i: None if i.id.endswith("-1-0") else i.target.answer))
    ).scores
    found = {metric: row(scores, task="qa", metric=metric) for metric in ("accuracy", "set_accuracy", "unparsed")}
    assert {metric: (one.value, one.n) for metric, one in found.items()} == {
        "accuracy": (372 / 384, 384),
        "set_accuracy": (84 / 96, 96),
        "unparsed": (12 / 384, 384),
    }


@pytest.mark.parametrize("status", ["failed", "too_long", "missing"])
def test_a_lost_answer_takes_its_set_out_of_every_condition_of_that_model(status):
    lossy = chooser(DATA, "m", series=lambda item: status if item.id == "set3-1-2" else 0, blind=always_a)
    result = report(run(DATA, lossy, chooser(DATA, "whole", series=always_a)))
    for condition in ("series", "blind"):
        accuracy = row(result.scores, model="m", task="qa", condition=condition, metric="accuracy")
        assert (accuracy.value, accuracy.n) == (0.25, 380)
        assert row(result.scores, model="m", task="qa", condition=condition, metric="partial").value == 4 / 384
    assert row(result.scores, metric=status).value == 1 / 384
    assert row(result.scores, model="whole", task="qa", metric="accuracy").n == 384
    assert result.partial
    assert row(result.comparisons, task="qa").n == 380
    assert np.isnan(row(result.leaderboard, model="m", task="qa")["rank"])


def test_a_model_with_no_answers_yet_has_no_score():
    result = report(run(DATA, chooser(DATA, "m", series=lambda item: "missing")))
    assert set(result.scores.metric) == {"partial", "missing"}
    assert set(result.verdicts.finding) == {"no verdict"}
    assert "partial" in result.html()


def test_chance_follows_the_option_counts():
    data = changed(DATA, lambda item: {"target": Choice(item.target.options[: 2 if item.task == "qa" else 4], 0)})
    leaders = report(run(data, chooser(data, "m", series=always_a))).leaderboard
    assert dict(zip(leaders.task, leaders.chance, strict=True)) == pytest.approx(
        {"all": 0.45, "etiology": 0.25, "qa": 0.5}
    )


def test_forecast_scores_are_the_means_of_each_items_errors():
    data = forecasts()
    answers = list(forecaster(data, "m", history=0.3))
    expected = []
    for answer in answers:
        values, median = data.series[answer.item_id].values, answer.quantiles[:, 4]
        truth, scale = values[48:], abs(np.diff(values[:48])).mean()
        inside = (answer.quantiles[:, 0] <= truth) & (truth <= answer.quantiles[:, 8])
        miss = abs(truth - median)
        crps = metrics.crps(truth, answer.quantiles) / scale
        expected.append([miss.mean(), (miss**2).mean(), miss.mean() / scale, crps, inside.mean(), 0])
    scores = report(run(data, answers)).scores
    assert list(scores.metric) == ["mae", "mse", "mase", "crps", "coverage", "unparsed"]
    assert list(scores.value) == pytest.approx(np.mean(expected, axis=0))
    assert ((scores.low <= scores.value) & (scores.value <= scores.high) & (scores.n == 48)).all()


def test_a_forecast_with_holes_is_a_failure_and_not_a_free_pass():
    data = forecasts()
    first, *rest = forecaster(data, "m", history=0, caption=1)
    result = report(run(data, [replace(first, quantiles=first.quantiles * np.nan), *rest]))
    assert result.partial
    assert row(result.scores, condition="caption", metric="mae").n == 47


def test_a_constant_history_is_counted_and_named():
    data = forecasts()
    data.series["f0-0"].values[:48] = 50
    result = report(run(data, forecaster(data, "m", history=0)))
    assert (row(result.scores, metric="mae").n, row(result.scores, metric="mase").n) == (48, 47)
    assert "leave out 1 forecast with a constant history" in result.html()


def test_rcrps_is_weighted_and_gives_a_malformed_forecast_five():
    def scored(item):
        scoring = {
            "metric": "rcrps",
            "weight": 1 if item.kind == "bound" else 0.2,
            "scaling": 0.1,
            "region": [],
            "bounds": [],
        }
        return {"target": replace(item.target, scoring=scoring)}

    data = changed(forecasts(), scored)
    answers = list(forecaster(data, "m", history=0))
    each = [
        rcrps(a.quantiles, data.series[a.item_id].values[48:], i.target.scoring)
        for a, i in zip(answers, data.items, strict=True)
    ]
    answers[0], each[0] = replace(answers[0], status="unparsed"), 5
    result = report(run(data, answers))
    assert row(result.scores, metric="rcrps").value == pytest.approx(np.average(each, weights=[0.2, 1] * 24))
    assert list(result.leaderboard.metric) == ["rcrps"]


def test_breakdowns_split_the_items_by_each_property():
    data = changed(
        DATA,
        lambda item: {"traits": replace(item.traits, tags=("no-order",) * (item.kind == "kind1"), difficulty="easy")},
    )
    answers = chooser(data, "m", series=lambda item: item.target.answer if item.traits.skill == "trend" else 0)
    found = report(run(data, answers, settings={"rendering": "plot"})).breakdowns
    assert (row(found, level="trend").value, row(found, level="noise").value) == (1, 0.25)
    assert (row(found, level="no-order").n, row(found, by="shortcut", level="none").n) == (48, 432)
    assert row(found, by="length").level == "33 to 64"
    assert row(found, by="rendering").level == "plot"
    sizes = found[found.by != "letter"].groupby("by").n.sum()
    assert set(sizes.index) == {"shortcut", "skill", "difficulty", "domain", "length", "checked", "kind", "rendering"}
    assert (sizes == 480).all()


def test_letter_bias_calibration_and_usage():
    answers = chooser(DATA, "m", series=always_a)
    extra = {"probabilities": (0.7, 0.1, 0.1, 0.1), "tokens_in": 10, "tokens_out": 1, "cost": 0.5}
    result = report(run(DATA, [replace(answer, **extra) for answer in answers]))
    assert list(row(result.breakdowns, by="letter", level="A")[["value", "chance"]]) == [1, 0.25]
    brier = 0.25 * (0.09 + 0.03) + 0.75 * (0.49 + 0.81 + 0.02)
    assert list(result.calibration.iloc[0][["confidence", "ece", "brier"]]) == pytest.approx([0.7, 0.45, brier])
    assert list(result.usage.iloc[0][["tokens_in", "tokens_out", "cost"]]) == [4800, 480, 240]


def test_models_that_cannot_be_told_apart_share_a_rank():
    models = {"best": knows(0.9), "one": knows(0.4, seed=1), "other": knows(0.4, seed=2), "guess": knows(0)}
    result = report(run(DATA, *(chooser(DATA, name, series=choose) for name, choose in models.items())))
    leaders = result.leaderboard[result.leaderboard.task == "all"]
    assert dict(zip(leaders.model, leaders["rank"], strict=True)) == {"best": 1, "one": 2, "other": 2, "guess": 4}
    tests = result.comparisons[result.comparisons.task == "all"].sort_values("p")
    assert list(tests.p_holm) == pytest.approx(np.maximum.accumulate(tests.p * [6, 5, 4, 3, 2, 1]).tolist())
