import pandas as pd
import pytest

from tsreason.io.tables.reading import read_table


def means(times, freq="MS", fill=0, **options):
    table = read_table(pd.DataFrame({"ds": times, "y": 12.0}), freq=freq, combine="mean", fill=fill, **options)
    return table.histories[0].values.tolist(), " ".join(table.notes)


@pytest.mark.parametrize(
    ("source", "first", "last", "freq", "due"),
    [
        ("D", "2023-02-01", "2023-04-30", "MS", 28),
        ("B", "2023-02-01", "2023-04-30", "ME", 20),
        ("W-WED", "2023-03-01", "2023-06-30", "MS", 5),
        ("ME", "2021-01-01", "2023-12-31", "YS", 12),
        ("h", "2023-03-26", "2023-03-28 23:00", "D", 23),
    ],
)
@pytest.mark.parametrize("fill", [0, 5])
def test_an_absent_row_counts_in_its_mean(source, first, last, freq, due, fill):
    times = pd.date_range(first, last, freq=source, tz="Europe/Berlin")
    assert means(times, freq, fill)[1] == ""
    found, remarks = means(times.delete(2), freq, fill)
    assert found[:2] == pytest.approx([(12 * (due - 1) + fill) / due, 12]) and f"absent row as {fill}" in remarks


def test_scattered_dates_are_days():
    found, _ = means(pd.to_datetime(["2023-04-01", "2023-04-12", "2023-04-19", "2023-06-30"]), long_gaps=True)
    assert found == pytest.approx([36 / 30, 0, 12 / 30])


@pytest.mark.parametrize("second", ["2023-04-01 00:00", "2023-04-09 10:17"])
def test_the_mean_of_transactions_is_over_those_that_there_are(second):
    times = pd.to_datetime(["2023-04-01 00:00", second, "2023-04-15 00:00", "2023-06-30 00:00"])
    found, remarks = means(times, long_gaps=True)
    assert found == [12, 0, 12] and "over the rows that there are" in remarks
