import numpy as np
import pandas as pd
import pytest

import tsreason
from tsreason.io.tables.notes import read_notes
from tsreason.io.tables.reading import read_table
from tsreason.options.tables import TableOptions
from tsreason.runs.backtests.windows import rolling_dataset
from tsreason.runs.folder import load_run

SALES = pd.DataFrame({"ds": pd.date_range("2021-01-01", "2023-09-14"), "y": 100.0})  # the window is 1 to 14 September
NOTICES = ["Please keep the yard tidy.", "Locker {n} has a new key.", "The window cleaner comes tomorrow."]


def window(notes, **options):
    table = read_table(SALES)
    dated = read_notes(pd.DataFrame(notes, columns=["date", "note"]), table, TableOptions())
    data = rolling_dataset(table, 14, 1, 14, dated, **options)
    return data.items[0].target.captions["numbers"], " ".join(data.notes)


def notices(count):
    days = pd.date_range(end="2023-08-30", periods=count, freq="8h")
    return [(f"{day:%Y-%m-%d}", NOTICES[n % 3].format(n=n)) for n, day in enumerate(days)]


@pytest.mark.parametrize(
    "text",
    [
        "We are closed from 4 to 6 September.",
        "Closed 2023-09-05.",
        "Closed on 09/05/2023.",
        "The road is dug up from 1 January to 30 September.",
        "We close for five weeks from 10 August.",
        "Works begin on 10 August. They should take about five weeks.",
        "Expect half the usual trade in September.",
        "We close for a day in 7 months.",
    ],
)
def test_a_note_about_the_window_outlasts_any_number_of_later_ones(text):
    caption, remarks = window([("2023-02-03", text), *notices(600)])
    assert caption.startswith(f"Note of 2023-02-03: {text}\n")
    assert len(caption) < 9000 and "for lack of room" in remarks


@pytest.mark.parametrize(
    "text",
    [
        "We can serve at most 2000 a day.",
        "Prices are higher from 1 March.",
        "The terrace is shut until further notice.",
        "Closed on Sundays.",
        "Building work will halve trade for the next 12 months.",
    ],
)
def test_a_lasting_note_outlasts_later_chatter(text):
    chatter = [(day, text) for day, text in notices(600) if "Locker" not in text]
    assert text in window([("2023-02-03", text), *chatter])[0]


def test_nothing_is_left_out_or_remarked_on_while_there_is_room():
    notes = [("2023-05-02", "Shut over the school holidays."), ("2023-08-01", "A fair doubled sales on 20 July.")]
    caption, remarks = window([*notes, *notices(12)])
    assert caption.count("Note of") == 14 and "left out" not in remarks


def test_of_years_of_weekly_reports_only_the_latest_are_shown():
    report = (
        "The price rose to 3.20 on {day:%B %d, %Y}. Stocks fell last week to 7% above the five year average. "
        "Prices may rise over the next 18 months, though much depends on the weather and on demand abroad."
    )
    days = pd.date_range("2021-01-01", "2023-08-25", freq="W-FRI")
    caption, _ = window([(f"{day:%Y-%m-%d}", report.format(day=day)) for day in days])
    shown = [pd.Timestamp(line[8:18]) for line in caption.split("\n")]
    assert shown == list(days[-len(shown) :]) and len(caption) <= 3000


def test_what_is_left_out_is_counted():
    notes = [("2021-08-20", "Closed on 5 September."), *notices(5), ("2023-09-03", "Closed today.")]
    caption, remarks = window(notes)
    assert (
        "Closed" not in caption
        and "were over: 1." in remarks
        and "too late for the windows of their series: 1." in remarks
    )
    caption, remarks = window(notes, max_notes=2)
    assert caption.count("Note of") == 2 and "by --max-notes 2: 4." in remarks


def test_last_years_closure_is_not_forecast_again(tmp_path):
    sales = SALES.assign(y=100 + np.random.default_rng(0).normal(size=len(SALES)))
    notes = {
        "2022-09-05": "The shop is shut on 5 September.",
        "2022-09-07": "The shop is shut from 7 September.",
        "2023-03-01": "The shop is shut from 11 to 12 September.",
    }
    notes = pd.DataFrame([*notes.items(), *notices(9)], columns=["date", "note"])
    tsreason.backtest(sales, 14, "patch-text", out=tmp_path, windows=1, notes=notes, references=False)
    (told,) = (answer for answer in load_run(tmp_path).answers if answer.condition == "caption")
    assert (np.flatnonzero(told.quantiles[:, 4] < 50) + 1).tolist() == [11, 12]


@pytest.mark.parametrize(
    "text",
    [
        "The Sun lounge is ready.",
        "Our Friday menu is popular.",
        "The board chose on 1 February to dig up the yard next autumn.",
        "Closed on Monday in week 36.",
        "Free delivery all year, as promised on 1 February.",
        "A rival opened on 1 February.",
        "We doubled the seating on 1 February.",
        "We move to the high street on 10 February.",
    ],
)
def test_a_note_that_may_still_hold_is_shown(text):
    caption, remarks = window([("2023-02-03", text), ("2023-02-03", "Closed on Monday.")])
    assert caption == f"Note of 2023-02-03: {text}" and "were over: 1." in remarks


@pytest.mark.parametrize(
    ("freq", "last_day", "last_seen"),
    [
        ("W", "2023-09-10", "2023-09-03"),
        ("2W", "2023-09-10", "2023-08-27"),
        ("ME", "2023-08-31", "2023-07-31"),
        ("BMS", "2023-07-31", "2023-06-30"),
    ],
)
@pytest.mark.parametrize("zone", [None, "Europe/Berlin"])
def test_resampled_steps_see_every_note_up_to_their_first_day_and_none_after(freq, last_day, last_seen, zone):
    days = pd.date_range("2023-01-02", last_day)
    table = read_table(pd.DataFrame({"ds": days, "y": 1.0}), freq=freq, combine="sum", timezone=zone)
    notes = read_notes(pd.DataFrame({"date": days, "note": "Calm."}), table, TableOptions())
    (item,) = rolling_dataset(table, 1, 1, 1, notes, max_notes=1).items
    assert item.target.captions["numbers"] == f"Note of {last_seen}: Calm."
