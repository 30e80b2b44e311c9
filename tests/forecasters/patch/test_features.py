import numpy as np
import pytest
import torch

from tsreason.forecasters.patch.features import featurise, input_size
from tsreason.forecasters.patch.past import Past
from tsreason.forecasters.patch.periods import find_periods
from tsreason.forecasters.patch.seasons import Seasons

STEPS = torch.arange(40)


def noise(*shape):
    return np.random.default_rng(0).normal(size=shape)


def cycle(period, length=1024):
    return np.resize(np.random.default_rng(period).normal(size=period), length)


def periods_of(values):
    found = find_periods(Past(torch.from_numpy(values)[None], 32))
    return int(found.main[0, -1]), int(found.long[0, -1])


@pytest.mark.parametrize("period", [3, 4, 7, 12, 13, 24, 25, 48, 61, 96, 200])
def test_a_period_is_found_under_noise_and_trend(period):
    assert periods_of(cycle(period) + 0.3 * noise(1024) + 0.02 * np.arange(1024))[0] == period


def test_a_day_and_a_week_are_found_together():
    assert periods_of(cycle(24) + 0.4 * cycle(168) + 0.3 * noise(1024)) == (24, 168)


def test_cycles_before_a_change_of_the_clocks_are_lined_up():
    values = np.delete(cycle(24, 513), 400) + 0.05 * noise(512)
    past = Past(torch.from_numpy(values)[None], 32)
    slips = Seasons(past, find_periods(past)).main.slips[0, -1].tolist()
    assert slips[:2] == [0, 0] and slips[4:] == [1] * 10


@pytest.mark.parametrize("patch", [8, 32])
def test_no_patch_sees_what_follows_it(patch):
    values = 10 + cycle(24, 512) + noise(6, 512).cumsum(axis=1) / 5
    values[1, :5] = values[2, 240:270] = values[3, ::3] = np.nan
    changed = values.copy()
    changed[:, 256:] = 50 * noise(6, 256)
    before, after = (featurise(torch.from_numpy(one), patch, STEPS, slice(None)) for one in (values, changed))
    assert before[0].inputs.shape == (6, 512 // patch, input_size(patch))
    for kept, moved in zip((*before[0], *before[1]), (*after[0], *after[1]), strict=True):
        torch.testing.assert_close(kept[:, : 256 // patch], moved[:, : 256 // patch], atol=2e-3, rtol=1e-3)
        assert not torch.allclose(kept[:, 256 // patch :], moved[:, 256 // patch :], atol=0.1)


def test_features_are_finite_whatever_is_missing_or_flat():
    values = noise(5, 96)
    values[0], values[1, :70], values[2, 1:], values[3] = np.nan, np.nan, np.nan, 3.0
    values[4, 50] = 1e30
    features, scaling = featurise(torch.from_numpy(values), 32, STEPS, slice(None))
    assert all(part.isfinite().all() for part in (*features, *scaling))
    assert (scaling.scale[:, -1] > 0).tolist() == [False, True, False, False, True]
