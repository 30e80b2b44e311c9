import numpy as np
import pandas as pd
import pytest

from tsreason.errors import InputError
from tsreason.io.tables.reading import read_table


def resampled(times, freq, combine="sum", **options):
    table = read_table(pd.DataFrame({"ds": times, "y": 1.0}), freq=freq, combine=combine, **options)
    return table.histories[0], table.notes


@pytest.mark.parametrize(
    ("source", "first", "last", "freq", "dated", "sums"),
    [
        ("D", "2023-01-01", "2023-03-31", "MS", "2023-01-01", [31, 28, 31]),
        ("D", "2023-01-01", "2023-03-31", "ME", "2023-01-31", [31, 28, 31]),
        ("D", "2023-01-02", "2023-01-22", "W", "2023-01-02", [7, 7, 7]),
        ("D", "2023-01-01", "2023-09-30", "QE", "2023-03-31", [90, 91, 92]),
        ("D", "2023-01-01", "2023-02-14", "SMS", "2023-01-01", [14, 17, 14]),
        ("D", "2023-01-01", "2023-02-15", "SME", "2023-01-15", [15, 16, 15]),
        ("B", "2023-07-03", "2023-09-29", "MS", "2023-07-01", [21, 23, 21]),
        ("B", "2023-01-02", "2023-01-20", "W", "2023-01-02", [5, 5, 5]),
        ("W-WED", "2023-01-04", "2023-03-29", "MS", "2023-01-01", [4, 4, 5]),
        ("MS", "2023-01-01", "2023-09-01", "QS", "2023-01-01", [3, 3, 3]),
        ("ME", "2021-01-31", "2023-12-31", "YS", "2021-01-01", [12, 12, 12]),
        ("h", "2023-01-01 00:00", "2023-01-03 23:00", "D", "2023-01-01", [24, 24, 24]),
        ("bh", "2023-01-02 09:00", "2023-01-04 16:00", "D", "2023-01-02", [8, 8, 8]),
        ("5min", "2023-01-01 00:00", "2023-01-01 02:55", "h", "2023-01-01", [12, 12, 12]),
    ],
)
def test_a_period_that_lacks_one_reading_is_left_out_and_a_whole_one_is_not(source, first, last, freq, dated, sums):
    times = pd.date_range(first, last, freq=source)
    whole, notes = resampled(times, freq)
    assert (whole.values.tolist(), whole.index[0], notes) == (sums, pd.Timestamp(dated), ())
    for kept, part in ((slice(1, None), 0), (slice(-1), 2)):
        history, notes = resampled(times[kept], freq)
        assert (history.values.tolist(), list(history.index)) == (sums[kept], list(whole.index[kept]))
        assert notes[0].count(f"{whole.index[part]:%Y-%m-%d}") == 1


@pytest.mark.parametrize(
    ("combine", "months"), [("sum", [2, 3]), ("mean", [2, 3]), ("last", [1, 2, 3])], ids=lambda value: str(value)
)
@pytest.mark.parametrize("fill", [None, 0])
def test_only_a_last_reading_survives_a_late_start(combine, months, fill):
    history, _ = resampled(pd.date_range("2023-01-20", "2023-04-05"), "MS", combine, fill=fill)
    assert history.index.month.tolist() == months


def test_with_fill_only_the_tables_own_ends_cut_a_period():
    days = {"steady": pd.date_range("2023-01-01", "2023-04-04"), "brief": pd.date_range("2023-01-25", "2023-02-03")}
    frame = pd.concat(pd.DataFrame({"sku": name, "ds": times, "y": 1}) for name, times in days.items())
    found = read_table(frame, freq="MS", combine="sum", fill=0).histories
    assert [one.values.tolist() for one in found] == [[31, 28, 31], [7, 3, 0]]


def test_sales_at_random_times_lose_only_a_real_part():
    rng = np.random.default_rng(1)
    times = pd.Timestamp("2023-01-01") + pd.to_timedelta(np.sort(rng.integers(0, 181 * 86400, 900)), "s")
    assert resampled(times, "MS")[0].index.month.tolist() == [1, 2, 3, 4, 5, 6]
    assert resampled(times[times < "2023-06-20"], "MS")[0].index.month.tolist() == [1, 2, 3, 4, 5]


def test_every_series_is_resampled_to_the_same_weeks():
    days = {"daily": pd.date_range("2023-01-02", periods=21), "rare": pd.to_datetime(["2023-01-04", "2023-01-18"])}
    frame = pd.concat(pd.DataFrame({"sku": name, "ds": times, "y": 1}) for name, times in days.items())
    daily, rare = read_table(frame, freq="W", combine="sum", fill=0).histories
    assert (list(rare.index), rare.values.tolist()) == (list(daily.index), [1, 0, 1])


def test_a_sum_that_lacks_many_of_its_rows_is_counted():
    days = pd.date_range("2023-01-01", "2023-05-31")
    assert "or more: 1." in resampled(days.delete(range(62, 80)), "MS")[1][0]


@pytest.mark.parametrize(("freq", "cause"), [("YS", "no whole step"), ("QS-FEB", "calendar quarters")])
def test_periods_that_cannot_be_formed_are_refused(freq, cause):
    with pytest.raises(InputError, match=cause):
        resampled(pd.date_range("2023-01-01", "2023-10-31"), freq)


def occasional(last):
    days = pd.date_range("2022-01-01", last)
    sold = np.random.default_rng(4).random(len(days)) < 0.1
    sold[[0, -1]] = True
    return days[sold]


@pytest.mark.parametrize("fill", [None, 0])
@pytest.mark.parametrize(
    ("last", "month", "words"),
    [("2023-05-11", 4, "left out: '2023-05-01'"), ("2023-05-25", 5, "end on 2023-05-25"), ("2023-05-31", 5, None)],
)
def test_sparse_sales_that_stop_within_a_month_lose_it_or_get_a_remark(fill, last, month, words):
    history, notes = resampled(occasional(last), "MS", fill=fill)
    notes = [note for note in notes if "no reading" not in note]
    assert history.index[-1].month == month and (words in notes[0] if words else not notes)


def test_a_rare_sale_in_the_tables_part_period_is_left_out_with_it():
    days = {"steady": pd.date_range("2023-01-01", "2023-04-09"), "new": pd.to_datetime(["2023-04-05"])}
    frame = pd.concat(pd.DataFrame({"sku": name, "ds": times, "y": 1}) for name, times in days.items())
    table = read_table(frame, freq="MS", combine="sum")
    assert [one.id for one in table.histories] == ["steady"] and "no whole step were left out: 'new'" in table.notes[1]


@pytest.mark.parametrize("source", ["D", "B"])
def test_a_year_that_lacks_only_its_usual_holidays_is_whole(source):
    days = pd.date_range("2018-01-01", "2020-12-31", freq=source)
    days = days[~days.strftime("%m-%d").isin(["01-01", "12-31"])]
    history, notes = resampled(days, "YS")
    assert (history.values.tolist(), notes) == (days.year.value_counts(sort=False).tolist(), ())
    assert resampled(days[:-1], "YS")[0].index.year.tolist() == [2018, 2019]


def test_one_earlier_outage_does_not_make_a_month_whole():
    days = pd.date_range("2022-01-01", "2023-06-10")
    assert resampled(days[(days < "2022-06-11") | (days > "2022-06-30")], "MS")[0].index[-1].month == 5


@pytest.mark.parametrize(
    ("freq", "first", "last", "sums"),
    [
        ("2W", "2023-01-02", "2023-01-29", [14, 14]),
        ("2W", "2023-01-09", "2023-02-05", [14, 14]),
        ("3D", "2023-01-02", "2023-01-07", [3, 3]),
        ("5MS", "2023-03-01", "2023-12-31", [153, 153]),
        ("2YS", "2021-01-01", "2024-12-31", [730, 731]),
    ],
)
def test_periods_that_the_calendar_lacks_begin_with_the_table(freq, first, last, sums):
    history, notes = resampled(pd.date_range(first, last), freq, fill=0)
    assert (history.values.tolist(), history.index[0], notes) == (sums, pd.Timestamp(first), ())


def test_the_remark_says_which_series_lost_which_periods():
    days = {"steady": pd.date_range("2023-01-01", "2023-04-30"), "brief": pd.date_range("2023-01-25", "2023-03-31")}
    frame = pd.concat(pd.DataFrame({"sku": name, "ds": times, "y": 1}) for name, times in days.items())
    assert read_table(frame, freq="MS", combine="sum").notes[0].endswith(": '2023-01-01' of 'brief'.")
