import random
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import tsreason
from tsreason.forecasters.reader.passages import passages, sentences_of
from tsreason.render.templates import macros

SALES = pd.Series(
    200 + 30 * np.sin(np.arange(120) * 2 * np.pi / 7) + np.random.default_rng(0).normal(0, 5, 120),
    pd.date_range(end="2024-02-29", periods=120),
)
SHUT = "The shop is shut from 3 to 5 March"


@pytest.fixture(scope="module")
def model():
    return tsreason.load_forecaster("patch-text")


@pytest.fixture(scope="module")
def plain():
    return tsreason.load_forecaster("patch").predict([SALES], 14).quantiles[0]


def told(model, caption, series=SALES):
    return model.predict([series], 14, [caption]).quantiles[0]


@pytest.mark.parametrize(
    "caption",
    [
        "",
        "Our bookkeeper is away from 3 to 5 March.",
        "The shop was founded in 1962 and has 14 staff.",
        "The closure planned for 3 to 5 March has been called off.",
        "A bakery in another city is shut from 3 to 5 March.",
        "{{ 7 * 7 }} [bold]\0 \N{SNOWMAN}",
    ],
)
def test_with_no_caption_or_a_useless_one_it_is_patch_exactly(model, plain, caption):
    assert (told(model, caption) == plain).all()


@pytest.mark.parametrize(
    ("caption", "scale", "shift"),
    [
        (SHUT, 0, 0),
        ("We close on Sunday and reopen on 6 March.", 0, 0),
        ("A food fair from 3 to 5 March should lift takings by 40%.", 1.4, 0),
        ("Takings will drop by 40% for three days from 3 March.", 0.6, 0),
        ("Takings will drop to 40% of normal for three days from 3 March.", 0.4, 0),
        ("Between March 3 and March 5, sales will double.", 2, 0),
        ("Expect 25 more customers than usual from 2024-03-03 to 2024-03-05.", 1, 25),
        ("The owner likes jazz. " * 40 + SHUT + ". " + "The lease was signed in 2011. " * 40, 0, 0),
    ],
    ids=range(8),
)
def test_a_scheduled_change_lands_on_its_days_and_no_others(model, plain, caption, scale, shift):
    expected = plain.copy()
    expected[2:5] = scale * plain[2:5] + shift
    assert told(model, caption) == pytest.approx(expected)


def test_two_events_in_one_caption(model, plain):
    forecast = told(model, "We are closed on 2 March. From 10 March, sales are capped at 150.")
    assert (forecast[1] == 0).all() and (forecast[9:] == 150).all() and (forecast[2:9] == plain[2:9]).all()


def test_a_past_event_is_taken_out_of_the_history(model, plain):
    bent = SALES.where(SALES.index < "2024-02-20", SALES * 1.5)
    caption = "A one-off promotion raised sales by 50% from 20 to 29 February."
    assert told(model, caption, bent) == pytest.approx(plain, rel=1e-3)


def test_a_dated_note_counts_from_the_day_that_it_was_written(model, plain):
    shown = macros("notes.j2").shown
    notes = [
        shown("2023-01-10", SHUT),
        shown("2024-02-20", "The shop will be shut for two days, starting 12 days from now."),
    ]
    assert (told(model, notes[0]) == plain).all()
    assert np.flatnonzero(told(model, "\n".join(notes))[:, 4] == 0).tolist() == [2, 3]


def test_a_report_of_an_ordinary_past_reading_changes_nothing(model, plain):
    assert (told(model, f"Sales rose to {SALES.iloc[-1]:.0f} on 29 February.") == plain).all()


def test_a_guessed_size_widens_the_forecast(model, plain):
    forecast = told(model, "Sales will be much higher on 3 March.")
    assert forecast[2, 4] > plain[2, 8] and np.ptp(forecast[2]) > 2 * np.ptp(plain[2])


def test_a_forecast_does_not_depend_on_its_batch_mates(model):
    together = model.predict([SALES] * 3, 14, ["Sales rise by 5% on 2 March because of a fair in town.", SHUT, ""])
    assert together.quantiles[1] == pytest.approx(told(model, SHUT), rel=1e-4)


def test_an_overlong_caption_is_refused(model):
    with pytest.raises(tsreason.InputError, match="limit"):
        told(model, "a" * 100_001)


def test_no_text_breaks_it(model):
    pieces = (
        "shut from to until 3 0 -5 1e99 March 29 February 2024 0001-01-01 25:61 9am % times for days ago next every"
    )
    pieces = [
        *pieces.split(),
        "Sunday",
        "years",
        "step",
        "rises by",
        "capped at",
        "cycle of",
        "peaks on",
        "-",
        "\n",
        ".",
    ]
    rng = random.Random(0)
    captions = [" ".join(rng.choices(pieces, k=rng.randint(1, 12))) for _ in range(80)] + ["1," * 3000]
    assert np.isfinite(model.predict([SALES] * len(captions), 14, captions).quantiles).all()


# A flat series that ends on Sunday 30 June 2024, so that step 0 of the forecast is 1 July.
FLAT = pd.Series(100.0, pd.date_range(end="2024-06-30", periods=90), name="rides")


def flat_under(model, caption):
    return model.predict([FLAT], 14, [caption]).median[0]


def days(**levels):
    """100 on each day of July but those given, as in july_3_5=300."""
    expected = np.full(14, 100.0)
    for name, level in levels.items():
        first, *last = map(int, name.split("_")[1:])
        expected[first - 1 : (last or [first])[0]] = level
    return expected


@pytest.mark.parametrize(
    ("caption", "expected"),
    [
        ("Rides will rise by 200% from 3 to 5 July", days(july_3_5=300)),
        ("Fares go up 12% on July 9. Finance expects ridership to drop 4%.", days(july_9_14=96)),
        ("The shop is closed on 9 July.", days(july_9=0)),
        ("Rides will double on 9 July.", days(july_9=200)),
        ("Closed every other Monday from 1 July.", days()),
        ("We are closed from 1 to 10 July, except the 4th.", days()),
        ("We expect 700 extra rides in total from 1 to 7 July.", days()),
        ("The kiosk closes early on 5 July.", days()),
        ("We expect 400 extra rides on 9 July.", days(july_9=500)),
        ("We expect 4,000 extra rides on 9 July.", days()),
        ("Our competitor is shutting down on July 9.", days()),
        ("25 new stations go live 9 July, should add ~60 rides/day.", days(july_9_14=160)),
        ("Can't do more than 70 a day w/c 1 July due to staffing.", days(july_1_7=70)),
        ("Reduced service July 9-11 (approx. 70% of normal).", days(july_9_11=70)),
        ("Closure planned for July 5 has been pushed back to July 12.", days(july_12=0)),
        ("Shut from 2 to 4 Jully", days(july_2_4=0)),
        ("Parade on Sat 6 July: +25% that day, then -15% on the Sunday.", days(july_6=125, july_7=85)),
        (
            "Demand should ramp up gradually from July 3, reaching +30% by July 5.",
            days(july_3=110, july_4=120, july_5_14=130),
        ),
    ],
)
def test_ordinary_notes_are_read_as_a_person_would(model, caption, expected):
    assert flat_under(model, caption) == pytest.approx(expected, rel=1e-3)


def test_a_holiday_takes_the_level_of_the_day_that_it_is_like(model):
    weekly = FLAT.where(FLAT.index.weekday != 6, 40.0)
    forecast = model.predict([weekly], 14, ["Thu 7/4 is a holiday, expect it to look like a Sunday."]).median[0]
    assert forecast[2:5] == pytest.approx([100, 40, 100], rel=0.03)


def test_it_is_told_what_the_series_measures(model):
    caption = "Prices will go up by 10% from 8 July."
    forecasts = model.predict([FLAT.rename("price"), FLAT.rename("visitors")], 14, [caption] * 2).median
    assert forecasts[:, -1] == pytest.approx([110, 100], rel=1e-3)


def test_case_spacing_and_a_final_stop_change_nothing(model):
    caption = "Sat 6 July and Sun 7 July: rides up 40%, thanks to the May fair's rerun"
    forms = [caption.upper(), caption.lower() + ".", " " + caption.replace(" ", "  ").replace(",", " ,") + "!\n"]
    assert all((flat_under(model, form) == flat_under(model, caption)).all() for form in forms)


def test_a_later_note_can_call_off_an_earlier_one(model):
    shown = macros("notes.j2").shown
    first = shown("2024-06-20", "We are closed on 6 July for rewiring.")
    later = shown("2024-06-27", "The rewiring is cancelled, so we are open as normal.")
    assert flat_under(model, first) == pytest.approx(days(july_6=0))
    assert flat_under(model, f"{first}\n{later}") == pytest.approx(days())


def test_each_mention_of_a_long_caption_belongs_to_one_passage():
    caption = " ".join(f"Approx. {count} crates came to St. Ives." for count in range(100, 200))
    owned = [one.value for passage in passages(caption) for one in passage.mentions if one.start in passage.own]
    assert owned == list(range(100, 200)) and len(sentences_of(caption)) == 100


def test_the_stored_checkpoint_still_opens():
    stored = tsreason.load_forecaster(Path(__file__).parents[2] / "stored" / "patch-text-1")
    # Its one weight that is not zero makes every date a closure.
    assert np.flatnonzero(told(stored, "Anything on 3 March.")[:, 4] == 0).tolist() == [2]
