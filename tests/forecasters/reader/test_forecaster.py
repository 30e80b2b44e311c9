import random
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import torch

import tsreason
from tsreason.forecasters.reader.mentions import mentions, tidy
from tsreason.forecasters.reader.network import ENCODER, Network, batch_of
from tsreason.forecasters.reader.wording import Wording
from tsreason.render.templates import macros
from tsreason.training import checkpoints

WORDING = checkpoints.bundled("patch-text") / "wording.yaml"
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
    notes = [shown("2023-01-10", SHUT), shown("2024-02-20", "The shop is shut in 12 days for two days.")]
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
    captions = [" ".join(rng.choices(pieces, k=rng.randint(1, 12))) for _ in range(150)] + ["1," * 3000]
    assert np.isfinite(model.predict([SALES] * len(captions), 14, captions).quantiles).all()


def test_the_untrained_encoder_is_the_published_one():
    from transformers import AutoModel

    batch = batch_of([("A short text.", []), ("A rather longer text, which needs padding.", [])])
    with torch.no_grad():
        theirs = AutoModel.from_pretrained(ENCODER)(batch.tokens[batch.padded[0, :6], 0][None]).last_hidden_state[0]
        assert torch.allclose(Network().encode(batch)[-1][:6], theirs, atol=1e-4)


@pytest.mark.parametrize("split", ["training", "validation"])
def test_the_labels_of_the_bundled_grammar_land_on_mentions(split):
    wording, rng = Wording(WORDING, split, ["kettle"]), random.Random(0)
    drawn = [wording.attempt(rng) for _ in range(400)]
    assert sum(example is None and bool(mentions(tidy(text))) for text, example in drawn) <= 4


@pytest.mark.parametrize("rule", ["(open", "<missing>", "<caption> <caption>", "[shut]", "no dates here"])
def test_a_faulty_grammar_gets_one_clear_line(tmp_path, rule):
    (tmp_path / "own.yaml").write_text(f'training:\n  caption: "{rule}"\n')
    with pytest.raises(tsreason.InputError):
        Wording(tmp_path / "own.yaml", "training", []).draw(random.Random(0))


def test_training_teaches_a_new_phrase(tmp_path, model, monkeypatch):
    monkeypatch.setattr("tsreason.forecasters.reader.training.VALIDATION_CAPTIONS", 8)
    (tmp_path / "own.yaml").write_text('training:\n  caption: "[zero]Code violet on {on:3 March}."\n')
    tsreason.train("patch-text", tmp_path / "out", init="patch-text", wording=tmp_path / "own.yaml", steps=12, batch=2)
    caption = "Code violet on 4 March."
    assert told(model, caption)[3].all() and not told(tsreason.load_forecaster(tmp_path / "out"), caption)[3].any()


def test_the_stored_checkpoint_still_opens():
    stored = tsreason.load_forecaster(Path(__file__).parents[2] / "stored" / "patch-text-1")
    # Its one weight that is not zero makes every date a closure.
    assert np.flatnonzero(told(stored, "Anything on 3 March.")[:, 4] == 0).tolist() == [2]
