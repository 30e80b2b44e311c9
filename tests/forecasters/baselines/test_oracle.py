import numpy as np
import pytest

from tsreason import InputError, load_forecaster
from tsreason.forecasters.effects import no_effect, undo

USUAL = 50 + 10 * np.sin(np.arange(60) * 2 * np.pi / 12)


@pytest.fixture(scope="module")
def oracle():
    return load_forecaster("oracle")


def test_without_an_effect_it_is_patch(oracle):
    assert (
        oracle.predict_with([USUAL], 6, [None]).quantiles == load_forecaster("patch").predict([USUAL], 6).quantiles
    ).all()


def test_it_undoes_the_effect_in_the_history_and_applies_it_to_the_horizon(oracle):
    effect = no_effect(66)
    effect.scale[50:62], effect.shift[63], effect.upper[65] = 0.5, 7, 1
    usual = oracle.predict([USUAL], 6).quantiles[0]
    told = oracle.predict_with([USUAL * effect.scale[:60]], 6, [effect]).quantiles[0]
    assert told == pytest.approx(np.stack([usual[0] / 2, usual[1] / 2, usual[2], usual[3] + 7, usual[4], np.ones(9)]))


def test_readings_that_an_effect_hid_become_gaps():
    effect = no_effect(5)
    effect.scale[0], effect.upper[1:3], effect.lower[3:] = 0, 4, 2
    np.testing.assert_array_equal(undo(np.array([0.0, 4, 3, 2]), effect), [np.nan, np.nan, 3, 2])


def test_an_effect_of_the_wrong_length_is_refused(oracle):
    with pytest.raises(InputError, match="cover its history"):
        oracle.predict_with([USUAL], 6, [no_effect(60)])
