"""The parts of patch-text that are not learned: finding mentions, and placing an event on a calendar."""

import numpy as np
import pandas as pd
import pytest

from tsreason.errors import InputError
from tsreason.forecasters.adjustments import Adjustment, effect_of
from tsreason.forecasters.calendar import Calendar
from tsreason.forecasters.reader import settling
from tsreason.forecasters.reader.events import Event, window_of
from tsreason.forecasters.reader.mentions import mentions, tidy
from tsreason.records import History


def history(end="2024-02-29", freq="D", values=None, **rest):
    values = np.full(400, 100.0) if values is None else np.asarray(values, dtype=float)
    return History(values, index=pd.date_range(end=end, periods=len(values), freq=freq, **rest))


def adjust(events, past, horizon):
    return settling.adjust(events, past, horizon)[0]


def only(text):
    (mention,) = mentions(tidy(text))
    return mention


def event(text, change="zero", **rest):
    """One time is the event's own stretch. A second is its end, or its length."""
    first, *others = mentions(tidy(text))
    if others:
        rest["end" if others[0].moment else "length"] = others[0]
    return Event(change, start=first, **{"start_role": "from" if others else "on"} | rest)


def touched(one, past, horizon=60):
    """The first and last step that a closure touches."""
    window = window_of(one, Calendar(past, horizon))
    scale = effect_of([Adjustment("multiply", 0, window.begin, window.end)], len(past.values), horizon).scale
    times = pd.date_range(past.index[0], periods=len(scale), freq=past.index.freq)[scale < 1]
    return tuple(f"{time:%Y-%m-%d %H:%M}".removesuffix(" 00:00") for time in times[[0, -1]])


@pytest.mark.parametrize(
    ("text", "value"),
    [
        *[(text, 0.25) for text in ("25%", "25 per cent", "twenty-five percent", "a quarter", "20\N{EN DASH}30%")],
        *[(text, 3) for text in ("3x", "x3", "threefold", "three times", "a factor of 3", "tripled")],
        *[(text, 1200) for text in ("1,200", "$1200", "1.2k", "1.2e3", "one thousand two hundred")],
        ("\N{MINUS SIGN}3.5", -3.5),
        ("4-18 months", 18),
        ("two thirds", 2 / 3),
        ("one in five", 0.2),
        ("50p", 0.5),
        ("5 percentage points", 5),
        ("two and a half times", 2.5),
    ],
)
def test_numbers_are_found_however_they_are_written(text, value):
    assert only(text).value == pytest.approx(value)


@pytest.mark.parametrize(
    "text",
    [
        "3 to 5 March",
        "3\N{EN DASH}5 March",
        "March 3-5",
        "Mar. 3rd through Mar. 5th",
        "the third of March to the fifth of March",
        "Sunday 3 to Tuesday 5 March",
        "3 March to 5 March 2024",
        "2024-03-03 to 2024-03-05",
        "2024/3/3 to 2024/3/5",
        "2024-03-03T00:00:00 to 2024-03-05T00:00:00",
        "Sunday to Tuesday",
        "3 March for three days",
        "MARCH 3-MARCH 5",
        "sun to tues",
        "Sun 3/3 to Tue 5/3",
        "3 to 5 Marchh",
        "3 Mar for 3d",
    ],
)
def test_every_spelling_of_a_window_gives_the_same_days(text):
    assert touched(event(text), history(), 28) == ("2024-03-03", "2024-03-05")


@pytest.mark.parametrize(
    ("text", "first", "last"),
    [
        ("tomorrow", "2024-03-01", "2024-03-01"),
        ("next week", "2024-03-04", "2024-03-10"),
        ("this weekend", "2024-03-02", "2024-03-03"),
        ("the next 5 days", "2024-03-01", "2024-03-05"),
        ("April", "2024-04-01", "2024-04-29"),
        ("the first week of April", "2024-04-01", "2024-04-07"),
        ("last week", "2024-02-19", "2024-02-25"),
        ("steps 2 to 4", "2024-03-02", "2024-03-04"),
        ("w/c 11 March", "2024-03-11", "2024-03-17"),
        ("the week of 3/13", "2024-03-11", "2024-03-17"),
        ("week ending 15 March", "2024-03-09", "2024-03-15"),
        ("week 12", "2024-03-18", "2024-03-24"),
        ("the week after next", "2024-03-11", "2024-03-17"),
        ("Tuesday next week", "2024-03-05", "2024-03-05"),
        ("the second week of April", "2024-04-08", "2024-04-14"),
        ("the first half of april", "2024-04-01", "2024-04-15"),
        ("Good Friday to Easter Monday", "2024-03-29", "2024-04-01"),
        ("the day after Easter Monday", "2024-04-02", "2024-04-02"),
        ("20 March to end of March", "2024-03-20", "2024-03-31"),
        ("28 February to 2 March", "2024-02-28", "2024-03-02"),
    ],
)
def test_relative_and_partial_times_count_from_the_origin(text, first, last):
    assert touched(event(text), history()) == (first, last)


@pytest.mark.parametrize(
    ("later", "first", "last"),
    [
        ("the Monday", "2024-03-18", "2024-03-18"),
        ("Tuesday", "2024-03-19", "2024-03-19"),
        ("the 20th", "2024-03-20", "2024-03-20"),
        ("the day after", "2024-03-18", "2024-03-18"),
        ("the Friday before", "2024-03-15", "2024-03-15"),
        ("the following week", "2024-03-18", "2024-03-24"),
    ],
)
def test_a_time_may_count_from_the_one_before_it(later, first, last):
    _, second = mentions(f"Marathon on Sun 17 March, and roadworks {later}")
    assert touched(Event("zero", start=second, start_role="on"), history()) == (first, last)


@pytest.mark.parametrize("text", ["Sales may rise", "SALES MAY RISE", "open 24/7 online"])
def test_words_that_only_look_like_dates_are_none(text):
    assert not any(mention.moment for mention in mentions(text))


@pytest.mark.parametrize(("freq", "size"), [("D", 80), ("W-MON", 560), ("h", 80 / 24)])
def test_an_amount_a_day_is_put_on_the_series_own_step(freq, size):
    amount = mentions("80 more rides a day")[0]
    (found,) = adjust([Event("up", start=only("next week"), size=amount)], history(freq=freq), 200)
    assert found.size == pytest.approx(size)


def test_the_tense_chooses_the_year():
    assert touched(event("3 to 5 March", past=True), history()) == ("2023-03-03", "2023-03-05")
    assert touched(event("30 December to 2 January"), history("2023-12-20")) == ("2023-12-30", "2024-01-02")


@pytest.mark.parametrize(
    ("past", "text", "first", "last"),
    [
        (history("2024-02-29 23:00", "h"), "2 March", "2024-03-02", "2024-03-02 23:00"),
        (history("2024-02-29 23:00", "h"), "2 to 4 pm on 2 March", "2024-03-02 14:00", "2024-03-02 16:00"),
        (history("2024-02-29 23:00", "h"), "1 March 22:00 to 02:00", "2024-03-01 22:00", "2024-03-02 02:00"),
        (history("2024-03-30", "h", tz="Europe/Paris"), "1 April", "2024-04-01", "2024-04-01 23:00"),
        (history("2024-02-29 09:00"), "3 to 5 March", "2024-03-03 09:00", "2024-03-05 09:00"),
        (history(freq="B"), "2 to 5 March", "2024-03-04", "2024-03-05"),
        (history(freq="ME"), "April to May 2024", "2024-04-30", "2024-05-31"),
        (history(freq="QS"), "2024-04 to 2024-07", "2024-04-01", "2024-07-01"),
        (history(freq="YS", values=[1] * 30), "2026 to 2027", "2026-01-01", "2027-01-01"),
    ],
)
def test_windows_fall_on_the_right_steps_at_any_frequency(past, text, first, last):
    assert touched(event(text), past, 100) == (first, last)


def test_part_of_a_step_gets_part_of_the_change():
    effect = effect_of(adjust([event("1 to 15 April")], history(freq="MS"), 3), 400, 3)
    assert effect.scale[400:] == pytest.approx([1, 0.5, 1])


def test_a_weekly_closure_keeps_to_its_weekdays():
    effect = effect_of(adjust([Event("zero", extra=only("Sundays"))], history(), 14), 400, 14)
    assert np.flatnonzero(effect.scale == 0).tolist() == [402, 409]


@pytest.mark.parametrize("text", ["3/4/2024 to 3/5/2024", "04.03.24 to 05.03.24"])
def test_the_horizon_settles_whether_the_day_comes_first(text):
    assert touched(event(text), history(), 28) == ("2024-03-04", "2024-03-05")


def test_a_date_that_fits_both_orders_is_refused():
    with pytest.raises(InputError, match="day first or month first"):
        adjust([event("03/04/2024")], history(), 60)


def test_the_start_of_a_state_is_found_in_the_history_when_only_its_end_is_given():
    past = history(values=[100] * 50 + [70] * 10)
    (found,) = adjust([Event("down", past=True, end=only("5 March"), size=only("30%"))], past, 14)
    assert (found.begin, found.end, found.size) == (50, 65, pytest.approx(0.7))


def test_a_size_that_is_not_stated_is_measured_if_the_change_has_begun():
    past = history(values=[100] * 50 + [70] * 10)
    (found,) = adjust([event("20 February to 5 March", "down", past=True)], past, 14)
    assert (found.change, found.size) == ("add", -30)


@pytest.mark.parametrize(("change", "size"), [("zero", None), ("up", "50%"), ("set", "140"), ("cap", "60")])
def test_a_change_that_the_readings_refute_is_left_out(change, size):
    claimed = event("20 February to 5 March", change, size=size and only(size))
    assert adjust([claimed], history(), 14) == []


@pytest.mark.parametrize(("level", "bound"), [(3, 2), (3e6, 2e6)])
def test_a_series_may_itself_count_in_millions(level, bound):
    (found,) = adjust([Event("floor", size=only("2 million"))], history(values=[level] * 9), 7)
    assert found.size == bound


def test_saying_a_thing_twice_changes_the_series_once():
    twice = [event("3 March", "up"), event("3 March", "up", size=only("50%"))]
    assert [(one.change, one.size) for one in adjust(twice, history(), 7)] == [("multiply", 1.5)]


def test_a_series_with_no_timestamps_counts_steps_and_says_why_a_date_is_not_used():
    bare = History(np.ones(20))
    assert [(one.begin, one.end) for one in adjust([event("the next 3 hours")], bare, 7)] == [(20, 23)]
    adjustments, reasons = settling.adjust([dated := event("3 March")], bare, 7)
    assert adjustments == [] and "no timestamps" in reasons[dated]


@pytest.mark.parametrize("text", ["31 February", "0000-01-01", "3 March for 999999999999 years", "9999-12-31"])
def test_impossible_times_change_nothing(text):
    assert adjust([event(text)], history(), 7) == []


def test_what_is_struck_out_is_not_read():
    assert only("~~Closed 18 June~~ Closed 25 June").moment.day == 25


def test_an_amount_a_year_is_spread_over_its_months():
    size, _, start = mentions("120k a year from September")
    (one,) = adjust([Event("up", start=start, size=size)], history("2024-06-01", "MS", [80_000] * 36), 12)
    assert one.size == pytest.approx(10_000)


def test_hours_after_a_weekday_belong_to_it():
    day, first, _ = mentions("Friday 8-10am")
    assert day.moment.day is None and first.moment.clock[0] == 8 * 3600
    text = "Monday 1pm-4pm, Wednesday 2pm-5pm"
    assert [text[one.start : one.stop] for one in mentions(text)] == ["Monday 1pm", "4pm", "Wednesday 2pm", "5pm"]


def test_a_space_before_a_comma_changes_nothing():
    assert tidy("Shut on 3 , 4  and 5 Oct") == "Shut on 3, 4 and 5 Oct"
