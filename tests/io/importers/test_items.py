import json

import numpy as np
import pytest

from tsreason import timeline
from tsreason.errors import InputError
from tsreason.io.importers import items, rows, sources

ITEM = {"series": [1234.5, None, -3], "question": "Café?", "options": ["up", "down"], "answer": 1}
ITEM |= {"start": "2024-03-25", "freq": "D"}


def load(tmp_path, *items, text=None, encoding="utf-8"):
    text = "".join(json.dumps(item) + "\n" for item in items) if text is None else text
    (tmp_path / "items.jsonl").write_bytes(text.encode(encoding))
    return sources.read_file(tmp_path / "items.jsonl")


@pytest.mark.parametrize(
    "spelling",
    [
        {"series": ["1234.5", "n/a", "-3"]},
        {"series": ["1.234,5", "", "\u22123"]},
        {"series": "[1234.5, null, -3]"},
        {"series": [[1234.5, None, -3]]},
        {"options": {"B": "down", "A": "up"}},
        {"answer": "b"},
        {"answer": "down"},
        {"answer": 1.0},
        {"freq": "daily"},
    ],
)
def test_other_spellings_give_the_same_item(tmp_path, spelling):
    assert load(tmp_path, ITEM | spelling).fingerprint == load(tmp_path, ITEM).fingerprint


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_an_array_or_a_windows_file_gives_the_same_item(tmp_path, encoding):
    clean = load(tmp_path, ITEM).fingerprint
    for text in (json.dumps([ITEM], indent=2, ensure_ascii=False), f"\r\n{json.dumps(ITEM, ensure_ascii=False)}\r\n"):
        assert load(tmp_path, text=text, encoding=encoding).fingerprint == clean


def test_a_streamed_file_gives_the_same_item(tmp_path, monkeypatch):
    clean = load(tmp_path, ITEM).fingerprint
    monkeypatch.setattr(rows, "STREAM_FROM", 1)
    assert load(tmp_path, ITEM, encoding="utf-8-sig").fingerprint == clean


@pytest.mark.parametrize("start", ["25/03/2024", "March 25, 2024", "2024-03-25T00:00:00Z"])
def test_a_start_is_read_as_people_write_it(tmp_path, start):
    (series,) = load(tmp_path, ITEM | {"start": start}).series.values()
    assert np.datetime64(series.start) == np.datetime64("2024-03-25")


@pytest.mark.parametrize(
    ("fault", "words"),
    [
        ({"answer": 2}, "from 0 to 1"),
        ({"options": ["1", "0"], "answer": "1"}, "could mean option A or B"),
        ({"series": [1, "lots"]}, "'lots'"),
        ({"series": [1, "1,234"]}, "'1,234'"),
        ({"series": [None]}, "no readings"),
        ({"start": "01/02/2024"}, "not plainly one date"),
        ({"freq": "often"}, "'often'"),
        ({"question": None}, '"question" is missing'),
        ({"id": "item-1"}, "used twice"),
    ],
)
def test_a_bad_item_is_named_by_its_line(tmp_path, fault, words):
    with pytest.raises(InputError, match=f"line 2: .*{words}"):
        load(tmp_path, ITEM, ITEM | fault)


def counting(*answers):
    return [ITEM | {"options": [1, 2, 3], "answer": answer} for answer in answers]


def right_options(data):
    return [item.target.options[item.target.answer] for item in data.items]


@pytest.mark.parametrize("answers", [(2, 1), (2.0, 1.0), ("2", "1"), (2, 3)])
def test_answers_that_could_be_values_are_settled_as_the_message_says(tmp_path, answers):
    first, second = counting(*answers)
    with pytest.raises(InputError, match='"answers": "value" to the first item'):
        load(tmp_path, first, second)
    assert right_options(load(tmp_path, first | {"answers": "value"}, second)) == [str(int(one)) for one in answers]


def test_one_answer_that_is_no_option_shows_that_all_are_indexes(tmp_path):
    assert right_options(load(tmp_path, *counting(2, 0))) == ["3", "1"]
    assert right_options(load(tmp_path, ITEM | {"options": [0, 1, 2], "answer": 2})) == ["2"]


@pytest.mark.parametrize(("first", "right"), [({"answer": 0}, "3"), ({"answers": "value"}, "2")])
def test_a_copied_item_keeps_the_meaning_of_its_answer(tmp_path, first, right):
    load(tmp_path, counting(1)[0] | first, *counting(2))
    items.copy_items(tmp_path / "items.jsonl", tmp_path / "kept.jsonl", {"item-2"})
    assert right_options(sources.read_file(tmp_path / "kept.jsonl")) == [right]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("freq", "first", "step"),
    [("M", "2024-03", "1 month"), ("2H", "2024-03-25 00:00", "2 hours"), ("B", "2024-03-25", "1 business day")],
)
def test_a_series_begins_at_its_start_whatever_the_alias(tmp_path, freq, first, step):
    (series,) = load(tmp_path, ITEM | {"freq": freq}).series.values()
    assert (timeline.labels(series.start, series.freq, 2)[0], timeline.step_name(series.freq)) == (first, step)


@pytest.mark.parametrize(("freq", "first"), [("ME", "2024-03-31"), ("W-FRI", "2024-03-29")])
def test_a_start_that_is_off_its_frequency_is_refused(tmp_path, freq, first):
    with pytest.raises(InputError, match=f"not a step.*such as {first}"):
        load(tmp_path, ITEM | {"freq": freq})
