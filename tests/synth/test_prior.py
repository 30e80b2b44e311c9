import numpy as np
import pytest
from scipy.signal import lfilter

from tsreason import InputError
from tsreason.synth.catalogue import bundled_catalogue
from tsreason.synth.prior import mix as prior
from tsreason.synth.prior.draws import Draws, autoregress


def only(part):
    return {name: float(name == part) for name in prior.PARTS}


@pytest.mark.parametrize("part", prior.PARTS)
@pytest.mark.parametrize("length", [3, 56, 2304])
def test_every_part_draws_distinct_series_of_any_length(part, length):
    values = prior.sample(np.random.default_rng(0), 12, length, only(part))
    assert values.shape == (12, length) and not np.isinf(values).any()
    assert np.isnan(values).mean() < 0.2
    assert len(np.unique(np.nan_to_num(values), axis=0)) > 6


def test_the_seed_decides_the_series():
    first, again, other = (prior.sample(np.random.default_rng(seed), 50, 100) for seed in (1, 1, 2))
    np.testing.assert_array_equal(first, again)
    assert not np.allclose(first, other)


def test_each_row_follows_its_own_autoregression_and_no_other_row():
    shocks = np.random.default_rng(0).normal(size=(3, 50))
    first, second = np.array([[0.9], [-0.5], [1.2]]), np.array([[0.0], [0.2], [-0.5]])
    for row, found in enumerate(autoregress(shocks, first, second)):
        np.testing.assert_allclose(found, lfilter([1], [1, -first[row, 0], -second[row, 0]], shocks[row]))


def test_an_echo_remembers_one_period_back_and_nothing_else():
    draw = Draws(np.random.default_rng(0), 400, 100)
    paths = draw.echo(np.full((400, 1), 7.0), np.full((400, 1), 0.8))
    assert [round(float((paths[:, lag:] * paths[:, :-lag]).mean()), 1) for lag in (1, 6, 7)] == [0, 0, 0.8]


def test_only_training_scenarios_are_drawn_on():
    splits = {scenario.name: scenario.split for scenario in bundled_catalogue()}
    assert {splits[name] for name in prior.scenarios({})} == {"train"}
    assert prior.scenarios({"mechanisms": 0}) == []


@pytest.mark.parametrize(
    ("emphasis", "message"),
    [({"wave": 1}, "Did you mean 'waves'"), ({"waves": -1}, "zero or more"), (only(None), "weight of zero")],
)
def test_a_bad_mix_is_refused(emphasis, message):
    with pytest.raises(InputError, match=message):
        prior.check_emphasis(emphasis)
