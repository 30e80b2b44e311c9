from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tsreason.render.numbers import scaled_digits, spell

VALUES = st.lists(st.floats(allow_nan=False, allow_infinity=False), min_size=1, max_size=6)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(VALUES, st.none() | st.integers(-2, 6))
def test_every_spelling_reads_back_as_the_same_number(values, decimals):
    texts = spell(np.array(values), decimals)
    assert [float(text) for text in texts] == values
    (digits,), factor = scaled_digits([texts])
    assert [float(Fraction(int(text.replace(" ", "")), int(factor))) for text in digits] == values


@pytest.mark.parametrize(
    ("values", "decimals", "expected"),
    [
        ([1, -2.5, -0.0, np.nan], 1, "1.0 -2.5 0.0 NaN"),
        ([1, -2.5, 0.00001, 1e12], None, "1 -2.5 0.00001 1000000000000"),
        ([1200, 1300], -2, "1200 1300"),
        ([1.25, 2], 1, "1.25 2"),
    ],
)
def test_numbers_are_written_as_people_write_them(values, decimals, expected):
    assert " ".join(spell(np.array(values, dtype=float), decimals)) == expected


def test_two_series_share_one_scale():
    assert scaled_digits([["1.5", "NaN"], ["-0.25"]]) == ([["1 5 0", "NaN"], ["- 2 5"]], "100")
