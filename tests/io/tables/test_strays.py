import numpy as np
import pandas as pd
import pytest

from tsreason.errors import InputError
from tsreason.io.tables.reading import read_table


def frame(times, name="a"):
    return pd.DataFrame({"sku": name, "ds": list(times), "y": np.arange(len(times)) + 1.0})


@pytest.mark.parametrize("freq", ["15min", "h", "D", "B", "W", "MS", "QS", "YS"])
@pytest.mark.parametrize(("at", "years"), [(0, -30), (20, -60), (20, 60), (39, 30)])
def test_a_date_with_a_wrong_year_is_named_by_its_row(freq, at, years):
    times = list(pd.date_range("2001-01-01", periods=40, freq=freq))
    others = [frame(times, name) for name in "bc"]
    times[at] += pd.DateOffset(years=years)
    with pytest.raises(InputError, match=rf"row {40 + at + 1}: {times[at].year}.*'a'.*--long-gaps"):
        read_table(pd.concat([others[0], frame(times), others[1]]))


@pytest.mark.parametrize("options", [{}, {"freq": "D"}, {"freq": "W", "combine": "sum"}, {"fill": 0}])
def test_a_wrong_year_that_lands_near_the_end_is_found_by_its_place_in_the_file(options):
    times = list(pd.date_range("2022-01-01", "2022-12-28"))
    times[4] = pd.Timestamp("2023-01-05")
    with pytest.raises(InputError, match="row 5: 2023-01-05"):
        read_table(frame(times), **options)


def test_a_fortnight_with_a_wrong_year_is_named_by_its_first_row():
    times = list(pd.date_range("2022-01-01", periods=100))
    times[30:44] = [time + pd.DateOffset(years=10) for time in times[30:44]]
    with pytest.raises(InputError, match="row 31: 2032-01-31"):
        read_table(frame(times))


def test_a_stray_in_a_short_series_does_not_stretch_the_others():
    rows = pd.concat([frame(pd.date_range("2022-01-01", periods=50)), frame([pd.Timestamp("2032-02-01")], "new")])
    with pytest.raises(InputError, match="row 51: 2032-02-01 in series 'new'"):
        read_table(rows, fill=0)


def test_a_wrong_date_that_every_series_shares_is_not_filled_up_to():
    times = [*pd.date_range("2022-01-01", periods=50), pd.Timestamp("2023-02-20")]
    with pytest.raises(InputError, match="row 51: 2023-02-20"):
        read_table(pd.concat([frame(times), frame(times, "b")]), fill=0)


def test_a_stray_step_number_is_named():
    with pytest.raises(InputError, match="row 30: step 300"):
        read_table(pd.DataFrame({"t": [*range(1, 30), 300], "y": 1}))


def test_a_real_gap_is_read():
    spring, autumn = pd.date_range("2022-03-01", periods=40), pd.date_range("2022-10-01", periods=40)
    assert len(read_table(frame([*spring, *autumn])).histories[0].values) == 254
    assert len(read_table(frame([*spring, autumn[0]]), long_gaps=True).histories[0].values) == 215


def test_a_lone_sale_is_no_stray_on_a_date_that_other_products_reach():
    days = pd.date_range("2022-01-01", periods=200)
    _, rare = read_table(pd.concat([frame(days), frame([*days[:30], days[180]], "b")]), fill=0).histories
    assert (len(rare.values), rare.values[180]) == (200, 31)


@pytest.mark.parametrize(("first", "days"), [("2021-07-01", 12), ("2021-01-18", 4), ("2021-12-01", 31)])
@pytest.mark.parametrize("newest_first", [False, True])
def test_a_new_year_that_was_typed_as_the_old_one_is_named_by_its_row(first, days, newest_first):
    times = [*pd.date_range(first, "2021-12-31"), *pd.date_range("2021-01-01", periods=days)]
    rows = frame(times[::-1] if newest_first else times)
    with pytest.raises(
        InputError, match=r"row \d+: 2021-.*--long-gaps" if newest_first else f"row {len(times) - days + 1}: 2021-01-01"
    ):
        read_table(rows)
    assert len(read_table(rows, long_gaps=True).histories[0].values) == 365


def test_a_real_gap_is_read_from_rows_in_another_order():
    days = [*pd.date_range("2022-03-01", periods=30), *pd.date_range("2022-10-01", periods=60)]
    for rows in (frame(days).sample(frac=1, random_state=0), frame(days[::-1]), frame([*days, *days])):
        assert len(read_table(rows, combine="sum").histories[0].values) == 274


def test_days_listed_newest_first_with_their_hours_in_order_are_read():
    days = pd.date_range("2022-03-01", periods=9)[::-1]
    times = [time for day in days for time in pd.date_range(day + pd.Timedelta(hours=9), periods=480, freq="min")]
    assert np.isfinite(read_table(frame(times)).histories[0].values).sum() == len(times)
