"""What TFT and TimesNet both promise, beyond what every forecaster does."""

import json
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import torch

from tsreason import InputError, load_forecaster
from tsreason.analysis.forecasts.metrics import crps
from tsreason.forecasters.supervised.forecaster import quantile_loss
from tsreason.forecasters.supervised.windows import build_panel, split_windows
from tsreason.forecasters.tft import TFT
from tsreason.forecasters.timesnet.forecaster import TimesNet
from tsreason.records import Covariates, History

HORIZON, ORIGIN = 5, 120
STORED = Path(__file__).parents[2] / "stored"
TINY = {
    "tft": lambda **more: TFT(**{"steps": 4, "width": 4, "heads": 2, "batch_size": 8, **more}),
    "timesnet": lambda **more: TimesNet(**{"steps": 4, "width": 4, "hidden": 4, "kernels": 2, "batch_size": 8, **more}),
}
both = pytest.mark.parametrize("kind", TINY)


def shop(seed, region="north"):
    """Its covariates run past the origin, as they do in a table that a backtest cuts."""
    rng = np.random.default_rng(seed)
    known = pd.DataFrame({"price": rng.normal(5, 1, 140), "offer": rng.choice(["none", "half"], 140)})
    observed = pd.DataFrame({"visits": rng.normal(50, 9, 140), "sky": rng.choice(["sun", "rain"], 140)})
    index = pd.date_range("2024-01-01", periods=ORIGIN, freq="D")
    values = 100 + 10 * np.sin(np.arange(ORIGIN) * 2 * np.pi / 7) + rng.normal(size=ORIGIN)
    return History(
        values, f"shop {seed}", index, 7, covariates=Covariates(known, observed, {"region": region, "area": seed})
    )


def changed(history, **covariates):
    return replace(history, covariates=replace(history.covariates, **covariates))


SHOPS = [shop(1), shop(2, "south")]


@cache
def trained(kind):
    model = TINY[kind]()
    model.fit(SHOPS, HORIZON)
    return model


def deciles(model, history, horizon=HORIZON):
    return model.predict([history], horizon).quantiles[0]


@both
def test_nothing_observed_after_the_origin_reaches_training_or_the_forecast(kind):
    altered = []
    for history in SHOPS:
        observed, known = history.covariates.observed.copy(), history.covariates.known.copy()
        observed.loc[ORIGIN:, ["visits", "sky"]] = 1e6, "hail"
        known.loc[ORIGIN + HORIZON :, ["price", "offer"]] = -1e6, "free"
        altered.append(changed(history, observed=observed, known=known))
    again = TINY[kind]()
    again.fit(altered, HORIZON)
    assert again.identity() == trained(kind).identity()
    np.testing.assert_array_equal(deciles(again, altered[0]), deciles(trained(kind), SHOPS[0]))


@both
def test_what_was_observed_before_the_origin_is_used(kind):
    observed = SHOPS[0].covariates.observed.copy()
    observed.loc[ORIGIN - 3 : ORIGIN - 1, "visits"] = 500
    assert not np.allclose(
        deciles(trained(kind), changed(SHOPS[0], observed=observed)), deciles(trained(kind), SHOPS[0]), 0, 1e-6
    )


@both
def test_covariates_and_timestamps_of_batch_mates_change_nothing(kind):
    short = replace(SHOPS[1], values=SHOPS[1].values[:9], index=SHOPS[1].index[:9])
    histories = [shop(7, "east"), short, SHOPS[0]]
    together = trained(kind).predict(histories, HORIZON).quantiles
    np.testing.assert_allclose(together, [deciles(trained(kind), history) for history in histories], atol=1e-3)


@both
def test_a_shorter_horizon_is_the_start_of_the_full_one_and_a_longer_one_is_refused(kind):
    np.testing.assert_allclose(deciles(trained(kind), SHOPS[0], 2), deciles(trained(kind), SHOPS[0])[:2], atol=1e-3)
    with pytest.raises(InputError, match="trained for a horizon of 5"):
        deciles(trained(kind), SHOPS[0], 6)


def test_unseen_categories_work_and_are_all_alike():
    def stranger(name):
        known = SHOPS[0].covariates.known.assign(offer=name)
        return replace(changed(SHOPS[0], known=known, static={"region": name, "area": 1}), id=name)

    first, second = deciles(trained("tft"), stranger("new")), deciles(trained("tft"), stranger("newer"))
    np.testing.assert_array_equal(first, second)
    assert np.isfinite(first).all() and not np.array_equal(first, deciles(trained("tft"), SHOPS[0]))


def test_a_category_is_the_same_as_a_whole_number_a_float_or_text():
    codes = np.arange(140) % 3
    model = TINY["tft"]()
    model.fit([changed(SHOPS[0], known=pd.DataFrame({"code": pd.Categorical(codes)}))], HORIZON)
    spellings = codes, codes.astype(float), codes.astype(str), codes + 1
    found = [deciles(model, changed(SHOPS[0], known=pd.DataFrame({"code": column}))) for column in spellings]
    assert [np.array_equal(found[0], other) for other in found[1:]] == [True, True, False]


KNOWN = SHOPS[0].covariates.known


@pytest.mark.parametrize(
    ("history", "message"),
    [
        (
            changed(SHOPS[0], known=KNOWN[: ORIGIN + 2]),
            "needs 5 future values of 'price', 'offer', and series 'shop 1' has 2",
        ),
        (changed(SHOPS[0], known=KNOWN.drop(columns="price")), "needs the known covariate 'price'"),
        (changed(SHOPS[0], known=KNOWN.drop(ORIGIN + 2).reindex(KNOWN.index)), "'price' .* is blank at step 3"),
        (changed(SHOPS[0], known=KNOWN.assign(price="dear")), "'price' held numbers in training"),
        (changed(SHOPS[0], known=KNOWN.assign(price=np.inf)), "infinite"),
        (changed(SHOPS[0], observed=None), "needs the observed covariate 'visits'"),
        (changed(SHOPS[0], static={}), "needs the static covariate 'region'"),
        (replace(SHOPS[0], index=None), "has no timestamps"),
        (replace(SHOPS[0], index=pd.date_range("2024-01-01", periods=ORIGIN, freq="h")), "has one every 0 days 01:00"),
    ],
)
def test_a_missing_or_changed_input_gets_a_clear_error(history, message):
    with pytest.raises(InputError, match=message):
        deciles(trained("tft"), history)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: TFT(steps=0), "steps must be a whole number from 1"),
        (lambda: TFT(learning_rate=np.nan), "learning-rate must be a number"),
        (lambda: TFT(width=30), "multiple of the 4 heads"),
        (lambda: TimesNet(stps=3), "Did you mean 'steps'"),
        (lambda: TFT().predict([[1.0, 2.0]], 1), "must be trained first"),
        (lambda: TFT().fit([], 3), "at least one series"),
        (lambda: TimesNet().fit([np.arange(6.0)], 12), "too short to train"),
        (lambda: TFT().fit([np.arange(9000.0)], 2000), "at most 2,048 steps"),
    ],
)
def test_bad_settings_and_data_are_refused(call, message):
    with pytest.raises(InputError, match=message):
        call()


@both
def test_a_checkpoint_carries_the_scalers_and_categories(kind, tmp_path):
    trained(kind).save(tmp_path)
    loaded = load_forecaster(tmp_path)
    assert loaded.fitted and loaded.identity() == trained(kind).identity()
    np.testing.assert_array_equal(deciles(loaded, SHOPS[1]), deciles(trained(kind), SHOPS[1]))

    config = json.loads((tmp_path / "config.json").read_text())
    (tmp_path / "config.json").write_text(json.dumps({**config, "context": "long"}))
    with pytest.raises(InputError, match="damaged at context"):
        load_forecaster(tmp_path)


@both
def test_a_stored_checkpoint_still_gives_its_forecast(kind):
    expected = json.loads((STORED / f"{kind}-1" / "forecast.json").read_text())
    np.testing.assert_allclose(deciles(load_forecaster(STORED / f"{kind}-1"), SHOPS[1]), expected, atol=2e-3)


def test_no_training_window_sees_a_validation_step_or_another_series():
    lengths = np.array([200, 9, 1, 40])
    histories = [History(1000.0 * at + np.arange(length)) for at, length in enumerate(lengths)]
    panel = build_panel(trained("timesnet").design.inputs.model_construct(), histories)
    training, held_out, stops = split_windows(lengths, 12, 4, 0.1)
    assert stops.tolist() == [180, 7, 1, 36]
    assert np.bincount(held_out.series).tolist() == [17, 1, 0, 1]
    for windows, ends in ((training, stops), (held_out, lengths)):
        batch = panel.batch(windows, 12, 4)
        mean, deviation = panel.moments[windows.series].T[..., None]
        found = torch.cat([batch.past, batch.truth], 1)[..., 0].numpy() * deviation + mean
        steps = windows.origins[:, None] + np.arange(-12, 4)
        inside = (steps >= 0) & (steps < ends[windows.series, None])
        np.testing.assert_allclose(found, np.where(inside, 1000 * windows.series[:, None] + steps, np.nan), atol=1e-3)


def test_the_training_loss_is_half_the_crps():
    torch.manual_seed(0)
    forecast, truth = torch.randn(1, 8, 1, 9), torch.randn(1, 8, 1)
    truth[0, 3] = torch.nan
    total, count = quantile_loss(forecast, truth)
    assert float(total / count) == pytest.approx(crps(truth.flatten().numpy(), forecast[0, :, 0].numpy()) / 2)


def test_training_on_noise_stops_early_and_keeps_the_best_step():
    model = TINY["timesnet"](steps=400, patience=20, learning_rate=0.03)
    model.fit([np.random.default_rng(0).normal(size=80)], HORIZON)
    assert model.log.stopped_early and len(model.log.losses) == model.log.best_step + 20
