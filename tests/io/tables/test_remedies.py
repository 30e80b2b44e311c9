"""The options in a message are cut out of it, and given to the reader as they stand."""

import re

import numpy as np
import pandas as pd
import pytest

from tsreason.errors import InputError
from tsreason.io.tables.reading import read_table

HOURS = pd.date_range("2022-01-01", periods=9000, freq="h")


def sensor(low, high, unit):
    gaps = np.random.default_rng(0).integers(low, high + 1, 400)
    return pd.Timestamp("2022-05-01") + pd.to_timedelta(gaps.cumsum(), unit)


def twice(times, repeated):
    return times.append(pd.DatetimeIndex([repeated])).sort_values()


def local(zone):
    return HOURS.tz_localize("UTC").tz_convert(zone).tz_localize(None)


CASES = {
    "uneven minutes": (sensor(2, 20, "min"), {}, {"freq": "20min", "combine": "mean"}),
    "uneven from one minute": (sensor(1, 12, "min"), {}, {"freq": "10min", "combine": "mean"}),
    "uneven seconds": (sensor(120, 1200, "s"), {}, {"freq": "20min", "combine": "mean"}),
    "uneven and repeated": (
        twice(sensor(2, 20, "min"), sensor(2, 20, "min")[9]),
        {},
        {"freq": "20min", "combine": "mean"},
    ),
    "uneven days": (sensor(2, 5, "D"), {}, {"freq": "D"}),
    "once a day at any hour": (
        pd.date_range("2022-05-01", periods=90)
        + pd.to_timedelta(np.random.default_rng(0).integers(360, 1320, 90), "min"),
        {},
        {"freq": "D"},
    ),
    "one reading off its hour": (twice(HOURS, "2022-03-03 10:20"), {}, {"freq": "h", "combine": "mean"}),
    "a repeated hour": (twice(HOURS, "2022-06-03 14:00"), {}, {"combine": "mean"}),
    "a repeated hour on an autumn night": (twice(HOURS, "2022-10-30 02:00"), {}, {"combine": "mean"}),
    "European clocks": (local("Europe/Paris"), {}, {"timezone": "Europe/Berlin"}),
    "American clocks": (local("America/Chicago"), {}, {"timezone": "America/New_York"}),
    "a coarser step": (HOURS, {"freq": "D"}, {"combine": "mean"}),
}


@pytest.mark.parametrize(("times", "given", "remedy"), CASES.values(), ids=CASES)
def test_the_options_in_the_message_work_at_once(times, given, remedy):
    frame = pd.DataFrame({"ds": times, "y": 5.0})
    with pytest.raises(InputError) as refusal:
        read_table(frame, **given)
    assert dict(re.findall(r"--(\w+) ([\w/]+)", str(refusal.value))) == remedy
    (history,) = read_table(frame, **given, **remedy).histories
    assert set(history.values[~np.isnan(history.values)]) == {5}


def test_the_column_that_tells_series_apart_is_named():
    frame = pd.DataFrame({"till": np.repeat([4, 9], 5), "price": 2.5, "ds": np.tile(HOURS[:5], 2), "y": range(10)})
    with pytest.raises(InputError, match=r"give --id till\.$"):
        read_table(frame)
    assert [one.id for one in read_table(frame, id="till").histories] == ["4", "9"]
    with pytest.raises(InputError, match="add a column that names them"):
        read_table(frame.assign(till=""))


@pytest.mark.parametrize("freq", ["MS", "ME", "QS"])
def test_a_date_that_is_off_the_months_step_is_named_by_its_row(freq):
    times = list(pd.date_range("2015-01-01", periods=20, freq=freq))
    times[-1] = times[10].replace(day=9)
    with pytest.raises(InputError, match=f"row 20: .*{times[-1]:%Y-%m-%d} is not on its usual day"):
        read_table(pd.DataFrame({"ds": times, "y": 5.0}))
