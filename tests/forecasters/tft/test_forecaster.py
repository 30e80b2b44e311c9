import numpy as np
import pandas as pd
import pytest

from tsreason import InputError
from tsreason.forecasters.effects import no_effect
from tsreason.forecasters.tft import TFT, is_steady
from tsreason.forecasters.tft.events import with_event
from tsreason.forecasters.tft.interpretation import regime_distance, regime_threshold
from tsreason.records import Covariates, History
from tsreason.synth.catalogue import bundled_catalogue


def test_a_planted_driver_is_used_and_ranked_first():
    rng = np.random.default_rng(0)
    known = pd.DataFrame(rng.normal(size=(604, 6)), columns=["a", "b", "c", "driver", "e", "f"])
    values = 10 + 2 * known["driver"].to_numpy() + rng.normal(0, 0.3, 604)
    history = History(values[:600], covariates=Covariates(known))
    model = TFT(steps=80, width=8, context=12, batch_size=32, learning_rate=0.02)
    model.fit([history], 4)
    assert np.abs(model.predict([history], 4).median[0] - values[600:]).mean() < 0.8

    found = model.interpret([history], windows=100)
    assert found.importance.query("group == 'future'")["variable"].iloc[0] == "driver"
    np.testing.assert_allclose(found.importance.groupby("group")["mean"].sum(), 1, atol=1e-5)
    assert found.attention["lag"].tolist() == list(range(13))
    np.testing.assert_allclose(found.attention["mean"][::-1], found.attention_by_horizon.loc[1, :1], atol=1e-5)


def test_a_planted_volatile_stretch_is_flagged():
    values = np.random.default_rng(0).normal(0, 0.2, 1500)
    values[800:900] *= 10
    for step in range(1, len(values)):
        values[step] += 0.7 * values[step - 1]
    model = TFT(steps=300, context=24)
    model.fit([values], 4)
    found = model.interpret([values], windows=400).regimes
    assert found.query("805 <= ds <= 900")["regime"].mean() > 0.6
    assert found.query("ds < 800 or ds > 930")["regime"].mean() < 0.02


def test_the_regime_distance_and_threshold_are_the_papers():
    attention = np.array([[[1.0, 0.0]], [[0.0, 1.0]], [[0.5, 0.5]]])
    np.testing.assert_allclose(regime_distance(attention), [(1 - 0.5**0.5) ** 0.5] * 2 + [0], atol=1e-7)
    assert regime_threshold(np.array([0.1, 0.11, 0.12, 0.9])) == 0.3
    assert 0.52 < regime_threshold(np.array([0.5, 0.51, 0.52, 0.9])) < 0.9


def test_only_a_steady_series_keeps_one_scale():
    noise = np.random.default_rng(0).normal(size=1000)
    assert is_steady(noise * np.repeat([1, 1, 8, 1], 250), 24)
    growing = np.linspace(1, 3, 1000) * (3 + noise)
    assert not any(is_steady(values, 24) for values in (noise.cumsum(), growing, noise[:100], np.ones(1000)))


def test_an_event_is_measured_in_the_historys_own_deviations():
    effect = no_effect(6)
    effect.shift[4], effect.scale[5], effect.upper[5] = 4, 0.5, 12
    known = with_event(History(np.array([8.0, 12, 8, 12])), 2, effect).covariates.known
    np.testing.assert_allclose(np.sinh(known["event change"]), [0, 0, 0, 0, 2, -2.5])
    assert known["event ceiling"].tolist() == [4, 4, 4, 4, 4, 1]


def test_events_are_learnt_from_the_train_split_and_reach_the_forecast():
    model, values = TFT(steps=3, width=4, batch_size=8), [np.random.default_rng(0).normal(size=50)]
    with pytest.raises(InputError, match="not trained on events"):
        model.predict_with(values, 12, [None])
    model.fit_events(12)
    trained_on = set(model.identity()["trained_on"])
    assert trained_on and trained_on <= {scenario.name for scenario in bundled_catalogue() if scenario.split == "train"}

    effect = no_effect(62)
    effect.shift[55:] = 5
    plain, told = model.predict_with(values * 2, 12, [None, effect]).quantiles
    np.testing.assert_allclose(plain, model.predict(values, 12).quantiles[0], atol=1e-5)
    np.testing.assert_allclose(told[:5], plain[:5], atol=1e-5)
    assert np.abs(told[5:] - plain[5:]).max() > 1e-3
