import numpy as np
import pytest
from scipy import stats

from tsreason.analysis import intervals

SIZES = {"quick": (12, 4), "smallest quick": (10, 2), "standard": (30, 8)}


def grouped(groups, each):
    return np.repeat(np.arange(groups), each)


def student(rng, groups):
    """Scenarios differ in size, and each condition has a scenario effect and noise of its own, all heavy-tailed."""
    size = rng.lognormal(size=groups.max() + 1)[groups]
    return [
        size * (abs(rng.standard_t(3, groups.max() + 1))[groups] + abs(rng.standard_t(3, len(groups)))) for _ in "ab"
    ]


def lognormal(rng, groups):
    def effect(spread):
        return rng.lognormal(0, spread, groups.max() + 1)[groups] * rng.lognormal(0, spread, len(groups))

    size = effect(0.7)
    return size * effect(0.4), size * effect(0.4)


def additive(rng, groups):
    before = 100 + rng.random(len(groups))
    return before, abs(before + rng.standard_t(3, groups.max() + 1)[groups] + rng.standard_t(3, len(groups)))


@pytest.mark.parametrize("size", SIZES)
@pytest.mark.parametrize("null", [student, lognormal, additive])
def test_a_null_gain_is_covered_92_to_98_times_in_100(size, null):
    rng, groups = np.random.default_rng(0), grouped(*SIZES[size])
    gains = [intervals.gain(*null(rng, groups), groups) for _ in range(1000)]
    covered = np.mean([not (gain.low > 0 or gain.high < 0) for gain in gains])  # no interval claims no gain
    print(f"{size}, {null.__name__}: {covered:.1%}")
    assert 0.92 <= covered <= 0.98


def test_a_real_gain_is_covered_and_found():
    rng, groups = np.random.default_rng(0), grouped(*SIZES["standard"])
    gains = [
        intervals.gain(before, after / 2, groups) for before, after in (lognormal(rng, groups) for _ in range(400))
    ]
    assert np.mean([gain.low <= 0.5 <= gain.high for gain in gains]) >= 0.92
    assert np.mean([gain.low > 0 for gain in gains]) >= 0.9


@pytest.mark.parametrize(("groups", "each"), [(4, 12), (12, 48), (30, 120), (200, 1)])
@pytest.mark.parametrize("truth", [0.25, 0.9])
def test_accuracy_is_covered_when_scenarios_differ(groups, each, truth):
    rng, labels = np.random.default_rng(0), grouped(groups, each)
    draws = (rng.random(len(labels)) < rng.beta(8 * truth, 8 * (1 - truth), groups)[labels] for _ in range(400))
    found = [intervals.rate(right.astype(float), labels) for right in draws]
    assert np.mean([one.low <= truth <= one.high for one in found]) >= 0.92


def test_independent_items_get_wilsons_interval():
    right = (np.arange(1000) < 300).astype(float)
    found, wilson = intervals.rate(right, np.arange(1000)), stats.binomtest(300, 1000).proportion_ci(method="wilson")
    assert (found.low, found.high) == pytest.approx(wilson, abs=2e-4)


def test_a_difference_gets_the_paired_t_test_of_its_groups():
    rng, groups = np.random.default_rng(0), grouped(20, 50)
    first, second = ((rng.random(1000) < rng.random(20)[groups]).astype(float) for _ in "ab")
    found = intervals.rate_difference(first, second, groups)
    test = stats.ttest_rel(first.reshape(20, 50).mean(axis=1), second.reshape(20, 50).mean(axis=1))
    assert (found.low, found.high, found.p) == pytest.approx((*test.confidence_interval(), test.pvalue))


@pytest.mark.parametrize("pattern", [(1, 0, 0, 0), (1, 1, 1, 1), (0, 0, 0, 0)])
def test_groups_that_all_score_the_same_give_no_certainty(pattern):
    widths = []
    for count in (1, 3, 12, 30):
        right, groups = np.tile(pattern, 250 * count).astype(float), grouped(count, 1000)
        rate, difference = intervals.rate(right, groups), intervals.rate_difference(right, right, groups)
        assert rate.low <= rate.value <= rate.high
        assert difference.low < 0 < difference.high
        widths.append(rate.high - rate.low)
    assert widths[0] == 1
    assert widths == sorted(widths, reverse=True)
    assert widths[2] > 0.04


def test_an_error_that_never_varies_still_has_an_interval():
    found = intervals.mean_error(np.full(12, 2.0), grouped(4, 3))
    assert found.low < found.value == 2 < found.high


def test_one_group_gives_no_interval_for_an_error():
    found = intervals.gain(np.array([2.0, 3.0]), np.array([1.0, 1.5]), grouped(1, 2))
    assert found.value == 0.5
    assert np.isnan([found.low, found.high]).all()


def test_errors_of_zero_are_handled():
    groups, some, none = grouped(6, 1), np.arange(1.0, 7), np.zeros(6)
    assert intervals.gain(none, none, groups).value == 0
    assert 0 < intervals.gain(some, none, groups).low < intervals.gain(some, none, groups).value == 1
    assert intervals.gain(none, some, groups).value == -np.inf
    assert intervals.mean_error(none, groups).value == 0


@pytest.mark.parametrize("spread", [0.5, 1.0])
def test_a_skewed_mean_error_is_covered(spread):
    rng, groups = np.random.default_rng(0), grouped(*SIZES["quick"])
    draws = (rng.lognormal(0, spread, 12)[groups] * rng.lognormal(0, 0.5, 48) for _ in range(1000))
    found = [intervals.mean_error(errors, groups) for errors in draws]
    given = [one for one in found if not np.isnan(one.low)]
    assert len(given) > 900
    covered = np.mean([one.low <= np.exp((spread**2 + 0.25) / 2) <= one.high for one in given])
    print(f"mean, spread {spread}: {covered:.1%}")
    assert covered >= 0.9


def test_matching_the_oracle_on_every_item_is_no_certainty():
    gains = np.arange(1.0, 41)
    found = intervals.ratio(gains, gains, grouped(10, 4))
    assert found.low < 0.95 < found.value == 1


def test_an_interval_that_spans_orders_of_magnitude_is_not_given_unless_it_settles_something():
    groups, errors = grouped(10, 4), np.r_[np.ones(36), np.full(4, 1e6)]
    mean, unsettled = intervals.mean_error(errors, groups), intervals.gain(errors, errors[::-1].copy(), groups)
    assert mean.value == pytest.approx(100_000.9)
    assert np.isnan([mean.low, mean.high, unsettled.low, unsettled.high]).all()
    assert intervals.gain(np.ones(3), np.array([1e-9, 1e-8, 3e-9]), grouped(3, 1)).low > 0.99
