"""What `forecast` says of a caption, a user's own adjustments, and a language model as the reader."""

import json
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from chat_server import ChatServer, completion, prompt_of

import tsreason
from tsreason import InputError, RunError

FLAT = pd.DataFrame({"date": pd.date_range(end="2024-06-30", periods=90), "sales": 100.0})
HOURLY = pd.DataFrame({"date": pd.date_range(end="2024-06-30 23:00", periods=200, freq="h"), "sales": 100.0})
CAPTION = "Sales will rise by 200% from 3 to 5 July. The owner likes jazz."


def adjusted(adjust, table=FLAT, horizon=7):
    return tsreason.forecast(table, horizon, "naive", adjust=adjust)


def spaced(freq, end):
    return FLAT.assign(date=pd.date_range(end=end, periods=90, freq=freq))


def texts(frame):
    return [row["text"] for row in frame.attrs["adjustments"]]


def test_the_command_says_what_it_read_and_did_not_use_and_marks_the_plot(tmp_path):
    FLAT.to_csv(tmp_path / "t.csv", index=False)
    options = ["--horizon", "14", "--caption", CAPTION, "--adjust", "8 July: zero", "--plot", "f.svg"]
    done = subprocess.run(
        [sys.executable, "-m", "tsreason", "forecast", "t.csv", *options], cwd=tmp_path, capture_output=True, text=True
    )
    assert done.stdout.startswith("unique_id,ds,median") and len(done.stdout.splitlines()) == 15
    for said in (done.stderr, (tmp_path / "f.svg").read_text()):
        assert all(words in said for words in ("3 to 5 July: up 200%", "8 July: zero", "Not used", "likes jazz"))


def test_the_result_holds_the_reading():
    attrs = tsreason.forecast(FLAT, 14, caption=CAPTION).attrs
    (row,) = attrs["adjustments"]
    assert (row["start"][:10], row["end"][:10], row["change"], row["size"]) == (
        "2024-07-03",
        "2024-07-05",
        "multiply",
        3,
    )
    assert row["source"].startswith("Sales will rise")
    assert [row["sentence"] for row in attrs["unused"]] == ["The owner likes jazz."]
    assert json.loads(json.dumps(attrs)) == attrs


def test_an_event_outside_the_forecast_is_said_to_be():
    (row,) = tsreason.forecast(FLAT, 7, caption="We are shut from 3 to 5 September.").attrs["unused"]
    assert "outside" in row["reason"]


def test_an_adjustment_takes_the_place_of_the_caption_only_where_it_applies():
    frame = tsreason.forecast(FLAT, 7, caption=CAPTION, adjust=["4 July: no change", "5 to 6 July: down 10%"])
    assert frame["median"].tolist() == pytest.approx([100, 100, 300, 100, 90, 90, 100])


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("3 to 5 July: up 200%", [100, 100, 300, 300, 300, 100, 100]),
        ("2024-07-03..2024-07-05: +200%", [100, 100, 300, 300, 300, 100, 100]),
        ("JULY 3-5 : x3", [100, 100, 300, 300, 300, 100, 100]),
        ("3 July: times 0.5", [100, 100, 50, 100, 100, 100, 100]),
        ("3 July: -20", [100, 100, 80, 100, 100, 100, 100]),
        ("from 6 July: at most 60", [100, 100, 100, 100, 100, 60, 60]),
        ("tomorrow: set to 1,250", [1250, 100, 100, 100, 100, 100, 100]),
        ("from 1 July, on Tuesdays, Sundays: zero", [100, 0, 100, 100, 100, 100, 0]),
        ("1 to 4 July: gradually up 40", [110, 120, 130, 140, 100, 100, 100]),
        ("1 to 4 July: down 40%, fading", [60, 70, 80, 90, 100, 100, 100]),
        ("until 3 July: up 20%", [120, 120, 120, 100, 100, 100, 100]),
        ("3 July: set to 2k", [100, 100, 2000, 100, 100, 100, 100]),
        ("3 July: times -1", [100, 100, -100, 100, 100, 100, 100]),
        ("throughout: at least 120", [120] * 7),
    ],
)
def test_a_typed_adjustment_is_applied_and_its_printed_form_can_be_pasted(typed, expected):
    frame = adjusted(typed)
    assert frame["median"].tolist() == pytest.approx(expected)
    assert adjusted(texts(frame))["median"].tolist() == pytest.approx(expected)


@pytest.mark.parametrize(
    ("table", "typed", "steps"),
    [
        (HOURLY, "1 July 02:00 to 1 July 04:00: zero", [2, 3, 4]),
        (HOURLY, "1 July 02:30: zero", [2]),
        (spaced("W-SUN", "2024-06-30"), "next week: zero", [0]),
        (spaced("W-SUN", "2024-06-30"), "8 to 14 July: zero", [1]),
        (spaced("W-MON", "2024-06-24"), "w/c 8 July: zero", [1]),
        (spaced("YS", "2024-01-01"), "2025 to 2026: zero", [0, 1]),
        (HOURLY, "from 1 July, every day from 05:00 to 06:00: zero", [5, 6]),
        (pd.DataFrame({"step": range(50), "y": 100.0}), "step 51 to step 52: zero", [1, 2]),
        (FLAT.assign(date=pd.date_range(end="2024-06-01", periods=90, freq="MS")), "August to September: zero", [1, 2]),
    ],
)
def test_adjustments_land_on_hours_months_and_numbered_steps(table, typed, steps):
    frame = adjusted(typed, table)
    assert frame["median"].tolist() == [0 if step in steps else 100 for step in range(7)]
    assert adjusted(texts(frame), table)["median"].equals(frame["median"])


def test_past_readings_can_be_ignored():
    faulty = FLAT.assign(sales=FLAT["sales"].where(FLAT["date"] < "2024-06-29", 0))
    assert adjusted("29 to 30 June: ignore", faulty)["median"].tolist() == [100] * 7


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("up 20%", "no colon"),
        ("3 July: 20%", "not a change"),
        ("the week before the fair: zero", "not a time"),
        ("3 July 2031: zero", "outside"),
        ("31 June: zero", "do not exist"),
        ("from 20 July: zero", "outside"),
        ("3 to 6 July: ignore", "only past readings"),
        ("3 July: set to 50%", "a level or a share"),
        ("3 July 14:00: up 20%", "how long"),
        ("2024-07-03 14:00 UTC: zero", "leave out the zone"),
        ("2024-07-03 14:00-05:00: zero", "leave out the zone"),
        ("step 3: zero", "give dates"),
    ],
)
def test_an_unclear_adjustment_is_refused(typed, message):
    with pytest.raises(InputError, match=message):
        adjusted(typed, pd.DataFrame({"date": pd.date_range(end="2024-06-30", periods=400), "sales": 100.0}))


def test_a_day_like_another_takes_its_level_whatever_the_model_makes_of_the_week():
    weekly = FLAT.assign(sales=np.where(FLAT["date"].dt.weekday == 6, 20.0, 100.0))
    assert adjusted("2 July: like a Monday", weekly)["median"].tolist() == [20, 100, 20, 20, 20, 20, 20]


def test_a_reading_that_began_in_the_past_can_be_undone_whole():
    reply = json.dumps({"adjustments": [{"start": "2024-06-25", "end": "2024-07-05", "change": "multiply", "size": 2}]})
    frame = tsreason.forecast(FLAT, 7, "naive", CAPTION, reader=lambda prompt: reply, adjust="throughout: no change")
    assert frame["median"].tolist() == [100] * 7


def test_a_reader_sees_the_tables_step_numbers_and_its_duplicates_count_once():
    reply = json.dumps({"adjustments": [{"start": 1051, "end": 1052, "change": "multiply", "size": 2}] * 2})
    table = pd.DataFrame({"step": range(1000, 1050), "y": 100.0})
    frame = tsreason.forecast(table, 4, "naive", "Doubles", reader=lambda text: reply * ("steps 1000 to 1049" in text))
    assert frame["median"].tolist() == [100, 200, 200, 100]


def test_adjustments_can_be_given_for_one_series():
    shops = pd.concat([FLAT.assign(shop=name) for name in ("Mill", "Park")])
    frame = adjusted({"park": "1 July: zero"}, shops, 1)
    assert frame["median"].tolist() == [100, 0] and frame.attrs["adjustments"][0]["unique_id"] == "Park"


def test_a_language_model_can_do_the_reading():
    entry = {"start": "2024-07-03", "end": "2024-07-05", "change": "multiply", "size": 3, "sentences": [1]}
    replies = iter(["I am not sure.", json.dumps({"adjustments": [entry]})])
    with ChatServer(lambda body: completion(next(replies))) as server:
        frame = tsreason.forecast(FLAT, 7, caption=CAPTION, reader="openai:m", base_url=server.url, about="ice creams")
    assert frame["median"].tolist() == pytest.approx([100, 100, 300, 300, 300, 100, 100])
    assert texts(frame) == ["3 to 5 July: up 200%"] and frame.attrs["unused"][0]["sentence"] == "The owner likes jazz."
    assert all(words in prompt_of(server.bodies[0]) for words in ("ice creams", "Sunday", "2. The owner likes jazz."))


def test_a_reader_that_gives_no_reading_gives_no_forecast():
    with pytest.raises(RunError, match="no usable reading in 3 tries: it wrote 'Hmm'"):
        tsreason.forecast(FLAT, 7, caption=CAPTION, reader=lambda prompt: "Hmm")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"model": "openai:m", "caption": CAPTION}, "give --reader openai:m"),
        ({"reader": "openai:m"}, "nothing to read"),
        ({"reader": "naive", "caption": CAPTION}, "does not read captions"),
        ({"base_url": "unused", "caption": CAPTION}, "--reader"),
    ],
)
def test_options_that_would_do_nothing_are_refused(options, message):
    with pytest.raises(InputError, match=message):
        tsreason.forecast(FLAT, 7, **options)


def test_a_caption_on_one_shop_leaves_the_others_alone():
    shops = pd.concat([FLAT.assign(store=name) for name in ("Leeds", "York", "Bath")])
    frame = tsreason.forecast(shops, 7, caption="Leeds: closed 3 July")
    assert frame.loc[frame["median"] == 0, "unique_id"].tolist() == ["Leeds"]


def test_a_typed_bound_goes_on_top_of_a_rise_in_the_caption():
    frame = tsreason.forecast(FLAT, 5, caption=CAPTION, adjust="from 4 July: at most 250")
    assert frame["median"].tolist() == pytest.approx([100, 100, 300, 250, 250], rel=1e-3)


def test_part_of_a_week_gets_its_part_of_a_share_and_an_amount_for_it_is_refused():
    weekly = spaced("W-MON", "2024-06-24")
    for typed, first in {"3 July: up 70%": 110, "week of 1 July: up 50": 150}.items():
        assert adjusted(typed, weekly, 2)["median"].tolist() == pytest.approx([first, 100])
    assert texts(adjusted("3 July: up 70%", weekly)) == ["3 July: up 70% (for that part of the step)"]
    with pytest.raises(InputError, match="whole week or month"):
        adjusted("3 July: up 50", weekly)
