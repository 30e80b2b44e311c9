from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from own_items import answers, forecast_data, score

import tsreason
from tsreason.errors import InputError
from tsreason.forecasters.baselines.naive import Naive
from tsreason.io.store.columns import make_dataset
from tsreason.records import Covariates, Effect, ForecastTarget
from tsreason.runs.entrants.forecasting import history_of
from tsreason.runs.folder import load_run

DATA = forecast_data()
GOOD = "\n".join(f"2024-01-{day}, 7" for day in range(25, 29))


def evaluate(model, out, data=DATA, **options):
    return tsreason.evaluate(model, data, out, references=False, **options)


class Mine:
    def __init__(self):
        self.seen = []

    def predict(self, histories, horizon, captions=None):
        self.seen += zip(histories, captions or [""] * len(histories), strict=True)
        return np.zeros((len(histories), horizon, 9))


def with_covariates(**frames):
    return replace(DATA, series={**DATA.series, "s0": replace(DATA.series["s0"], covariates=Covariates(**frames))})


def test_a_history_holds_nothing_past_the_origin_but_known_covariates():
    frame = pd.DataFrame({"x": range(40)})
    data = with_covariates(known=frame, observed=frame)
    history = history_of(data, data.items[0], "history", "numbers")
    lengths = map(len, (history.values, history.index, history.covariates.observed, history.covariates.known))
    assert (list(lengths), history.caption) == ([24, 24, 24, 28], "")
    assert not np.shares_memory(history.values, data.series["s0"].values)


def test_a_users_forecaster_sees_each_conditions_text_and_never_the_full_caption(tmp_path):
    evaluate(model := Mine(), tmp_path, forecast_data(series=1), conditions=ForecastTarget.conditions)
    assert [caption for _, caption in model.seen] == ["", "A pump adds 5 cm.", "The pond is round.", "A leak opens."]
    assert {history.index[-1] for history, _ in model.seen} == {pd.Timestamp("2024-01-24")}


def test_detail_picks_the_captions_level(tmp_path):
    evaluate(model := Mine(), tmp_path, conditions=["caption"], detail="short")
    assert {caption for _, caption in model.seen} == {"A pump runs."}


def test_a_forecaster_that_ignores_text_gains_exactly_nothing(tmp_path):
    report = evaluate("naive", tmp_path)
    errors = [np.abs(series.values[24:] - series.values[23]).mean() for series in DATA.series.values()]
    assert score(report, "mae", condition="history") == score(report, "mae", condition="caption")
    assert score(report, "mae", condition="history") == pytest.approx(np.mean(errors))


def test_an_untrained_model_is_fitted_once_on_what_precedes_the_first_origin(tmp_path):
    class Learner(Naive):
        fitted, fits = False, []

        def fit(self, histories, horizon):
            self.fits.append(([len(history.values) for history in histories], horizon))

    earlier = replace(DATA.items[0], id="g", set_id="g", target=replace(DATA.items[0].target, origin=10, horizon=6))
    data = make_dataset("d", DATA.series.values(), [*DATA.items, earlier])
    evaluate(Learner(), tmp_path, data)
    evaluate(Learner(), tmp_path, data)
    assert Learner.fits == [([10, 24, 24], 6)]


def test_other_covariates_are_other_data(tmp_path):
    evaluate("naive", tmp_path, with_covariates(known=pd.DataFrame({"x": [1] * 28})))
    with pytest.raises(InputError, match="other data"):
        evaluate("naive", tmp_path, with_covariates(known=pd.DataFrame({"x": [2] * 28})))


def test_a_forecast_that_is_not_finite_fails_and_is_not_scored(tmp_path):
    class Broken(Mine):
        def predict(self, histories, horizon, captions=None):
            return np.array([np.full((horizon, 9), np.nan if one.iloc[0] == 10 else 1.0) for one in histories])

    assert evaluate(Broken(), tmp_path, conditions=["history"]).partial
    assert [one.status for one in answers(tmp_path)] == ["failed", "ok", "ok"]


def test_a_malformed_forecast_is_retried_then_scored_by_the_fallback(tmp_path):
    calls = []

    def model(prompt):
        calls.append(prompt)
        return GOOD if ", 10\n" in prompt or (", 20\n" in prompt and calls.count(prompt) > 1) else "No."

    model.version = 1
    for _ in range(2):
        report = evaluate(model, tmp_path, conditions=["history"], samples=1)
    stored = answers(tmp_path)
    assert [calls.count(one.prompt) for one in stored] == [1, 2, 3]
    assert [one.status for one in stored] == ["ok", "ok", "unparsed"] and not report.partial
    assert [one.quantiles[0, 4] for one in stored] == [7, 7, DATA.series["s2"].values[23]]
    assert stored[1].reply == f"No.\n\n{GOOD}"


def test_text_only_and_blind_show_a_language_model_no_values(tmp_path):
    evaluate(lambda prompt: GOOD, tmp_path, conditions=["text-only", "blind"], samples=1)
    assert not any("10.84" in one.prompt or "happened" in one.prompt for one in answers(tmp_path))
    assert {(one.condition, "pump" in one.prompt) for one in answers(tmp_path)} == {
        ("text-only", True),
        ("blind", False),
    }


def test_patch_and_oracle_join_a_forecast_run_and_only_the_caption_tells_the_oracle(tmp_path):
    effect = Effect(np.ones(28), np.r_[np.zeros(26), 50, 50], np.full(28, -np.inf), np.full(28, np.inf))
    items = [replace(item, target=replace(item.target, effect=effect)) for item in DATA.items]
    tsreason.evaluate("naive", make_dataset("d", DATA.series.values(), items), tmp_path)
    assert list(load_run(tmp_path).models) == ["naive", "patch", "oracle"]
    (patch,), (told,) = (
        answers(tmp_path, model="patch", item_id="f0"),
        answers(tmp_path, model="oracle", item_id="f0", condition="caption"),
    )
    assert (told.quantiles - patch.quantiles)[:, 4] == pytest.approx([0, 0, 50, 50], abs=1e-3)
    assert answers(tmp_path, model="oracle", item_id="f0", condition="history")[0].quantiles == pytest.approx(
        patch.quantiles
    )


def test_a_model_that_can_do_none_of_the_tasks_is_refused(tmp_path):
    with pytest.raises(InputError, match="solver can do none"):
        evaluate("solver", tmp_path)
