import numpy as np
import pytest

from tsreason.forecasters.patch.cleaning import cleaned


def series_with(where, value):
    values = np.random.default_rng(0).uniform(-1, 5, (1, 300))
    values[0, where] = value
    return values


def test_a_stuck_stretch_is_masked_after_its_first_reading():
    masked = np.isnan(cleaned(series_with(slice(100, 124), 2.5))[0])
    assert np.flatnonzero(masked).tolist() == list(range(101, 124))


@pytest.mark.parametrize(
    ("where", "value"),
    [(slice(100, 124), 0), (slice(100, 124), 5), (slice(276, 300), 2.5), (slice(100, 105), 2.5), (slice(50, 150), 2.5)],
    ids=["a closure", "a limit", "still lasting", "short", "a habit"],
)
def test_a_flat_stretch_that_may_be_real_is_kept(where, value):
    values = series_with(where, value)
    np.testing.assert_array_equal(cleaned(values), values)
