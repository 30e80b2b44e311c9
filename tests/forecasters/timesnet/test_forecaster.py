import numpy as np
import pandas as pd
import pytest

from tsreason.forecasters.timesnet.forecaster import TimesNet
from tsreason.records import Covariates, History


def test_every_channel_is_forecast_in_its_own_unit_and_the_period_is_found():
    rng = np.random.default_rng(0)
    angles = np.arange(412) * 2 * np.pi / 12
    waves = np.stack([np.sin(angles), np.cos(angles)]) + rng.normal(0, 0.05, (2, 412))
    target, other = 5 + waves[0], -1e6 + 1e3 * waves[1]
    history = History(target[:400], "pump", covariates=Covariates(observed=pd.DataFrame({"flow": other[:400]})))
    model = TimesNet(steps=60, context=36, width=8, hidden=8, kernels=2, periods=2, batch_size=16, learning_rate=0.01)
    model.fit([history], 12)

    assert model.channels == ["target", "flow"]
    (deciles,) = model.predict_channels([history], 12)
    np.testing.assert_array_equal(deciles[0], model.predict([history], 12).quantiles[0])
    assert np.abs(deciles[0, :, 4] - target[400:]).mean() < 0.2
    assert np.abs(deciles[1, :, 4] - other[400:]).mean() < 200

    found = model.interpret([history])
    assert found.table.query("rank == 1")["period"].tolist() == [12, 12]
    np.testing.assert_array_equal(found.folded("pump", 12)[-1], target[388:400])


@pytest.mark.parametrize(("length", "context"), [(300, 32), (60, 25)])
def test_the_default_context_lets_a_week_be_found_whatever_the_horizon(length, context):
    weekly = np.sin(np.arange(length) * 2 * np.pi / 7) + np.random.default_rng(0).normal(0, 0.05, length)
    history = History(weekly, "shop", season=7)
    model = TimesNet(steps=80, width=8, hidden=8, kernels=2, periods=2, batch_size=16, learning_rate=0.01)
    model.fit([history], 10)
    assert model.design.context == context
    assert 7 in model.interpret([history]).table["period"].tolist()  # no whole part of 30 + 10 steps is 7
