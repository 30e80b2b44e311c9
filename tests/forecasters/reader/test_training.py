"""Labelled notes, and training the reader on them."""

import json
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import yaml

import tsreason
from tsreason.forecasters.reader.notes import parse_note, read_notes
from tsreason.training import checkpoints

ROOT = Path(__file__).parents[3]
SMALL = "sentence-transformers/all-MiniLM-L6-v2"


@pytest.fixture(scope="module")
def bundled():
    folder = checkpoints.bundled("patch-text") / "notes"
    return read_notes(folder) + read_notes(folder / "plainest")


def words(text):
    return re.findall(r"[a-z]+|\d+", text.lower())


def test_a_note_gives_its_events_with_their_shared_parts():
    note = parse_note("Shut {from 3}-{last,2after 5 July}, then {2size 20%} up for {2length a week} => zero; up", ("",))
    shut, busy = note.events
    assert note.text == "Shut 3-5 July, then 20% up for a week"
    assert (shut.start.moment.day, shut.end.moment.day, busy.start, busy.start_role) == (3, 5, shut.end, "after")
    assert (busy.size.value, busy.length.length.unit) == (0.2, "week")


def test_a_note_whose_time_cannot_be_placed_teaches_it_not_to_act():
    note = parse_note("Shut from {from 3 July} until {last half term} => zero", ("",))
    assert (note.events, note.unplaced) == ([], ("half term",))


def test_nearly_all_marks_of_the_bundled_notes_land_on_mentions(bundled):
    assert len(bundled) > 5000 and np.mean([bool(note.unplaced) for note in bundled]) < 0.02


def test_the_test_notes_are_not_among_the_bundled_ones(bundled):
    rows = (ROOT / "benchmarks/notes/test.jsonl").read_text("utf-8").splitlines()
    trained = {tuple(words(note.text)) for note in bundled}
    assert len(rows) >= 300 and not [row for row in rows if tuple(words(json.loads(row)["note"])) in trained]


def test_no_bundled_note_has_six_words_in_a_row_of_the_generators_test_wording(bundled):
    def runs(text):
        return {tuple(found[at : at + 6]) for found in [words(text)] for at in range(len(found) - 5)}

    wordings = {}
    for name in ("forecasts", "stories"):
        wordings |= yaml.safe_load((ROOT / f"generators/wording/{name}.yaml").read_text("utf-8"))
    unseen = set().union(*(runs(text) for splits in wordings.values() for text in splits["test"]))
    assert len(unseen) > 50 and not unseen & set().union(*(runs(note.text) for note in bundled))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Shut {onn 3 July} => zero", "line 1: Unknown role 'onn'"),
        ("Shut {on 3 July} => closed", "Unknown change"),
        ("\nShut {on 3 July}", "line 2: Each event"),
        ("No dates here", "no note with a time or a number"),
    ],
)
def test_a_faulty_file_of_notes_gets_one_clear_line(tmp_path, text, message):
    (tmp_path / "own.txt").write_text(text)
    with pytest.raises(tsreason.InputError, match=message):
        tsreason.train("patch-text", tmp_path / "out", notes=tmp_path / "own.txt", encoder=SMALL)


def test_training_teaches_a_new_phrase(tmp_path, monkeypatch):
    monkeypatch.setattr("tsreason.forecasters.reader.training.HELD_OUT", 200)
    (tmp_path / "own.txt").write_text("## sales\nCode violet on {on 3 March} => zero\n")
    options = {"init": "patch-text", "notes": tmp_path / "own.txt", "steps": 20, "batch": 4, "learning_rate": 5e-4}
    tsreason.train("patch-text", tmp_path / "out", **options)
    sales = pd.Series(100.0, pd.date_range(end="2024-02-29", periods=60), name="sales")
    before, after = (
        tsreason.load_forecaster(name).predict([sales], 7, ["Code violet on 4 March."]).median[0, 3]
        for name in ("patch-text", tmp_path / "out")
    )
    assert (before, after) == (pytest.approx(100), 0)
