import json
from collections import Counter

import numpy as np
import pandas as pd
import pytest
from own_items import score

import tsreason
from tsreason.errors import InputError
from tsreason.io.importers import sources
from tsreason.options.evaluation import Style
from tsreason.render.questions import Prompter

OPTIONS = ["right", "wrong", "false", "untrue"]


def merrill(number, **more):
    metadata = {"start": "2020-01-01", "end": "2020-01-10", "units": "litres", "frequency": "1 day"}
    texts = {"description": " A tank\r\nfills. ", "description_short": "A tank.", "description_tiny": "Tank"}
    return {"uuid": f"u{number}", "series": list(range(number, number + 10)), "metadata": metadata, **texts, **more}


def write(path, rows):
    path.write_text("".join((row if isinstance(row, str) else json.dumps(row)) + "\r\n" for row in rows))
    return path


def prompt(data):
    return Prompter(data, Style()).prompt(data.items[0], "series").text


def test_merrill_etiology_is_shuffled_by_seed_and_shown_bare(tmp_path):
    code = f"```python\nopen({str(tmp_path / 'ran')!r}, 'w')\n```"
    data = sources.read_file(
        write(tmp_path / "test.json", [merrill(n, options=OPTIONS, generator=code) for n in range(200)])
    )
    assert {(item.task, item.traits.split, item.target.options[item.target.answer]) for item in data.items} == {
        ("etiology", "test", "right")
    }
    assert min(Counter(item.target.answer for item in data.items)[at] for at in range(4)) > 30
    assert "litres" not in prompt(data) and "2020" not in prompt(data) and "Tank" not in prompt(data)
    assert not (tmp_path / "ran").exists()
    for seed in (0, 1):
        (tmp_path / "seeded.yaml").write_text(f"dataset: test.json\nseed: {seed}")
        assert (sources.read_file(tmp_path / "seeded.yaml").fingerprint == data.fingerprint) == (seed == 0)


def test_merrill_questions_share_their_series_and_unusable_rows_are_named(tmp_path):
    asked = merrill(0, question="What?", options=OPTIONS, answer_index=2)
    rows = [
        "{broken",
        asked,
        asked | {"new_series": [5, 6, 7], "counterfactual": "It leaks."},
        asked | {"options": ["", "a", "b"]},
        asked | {"options": ["a", "b", " "]},
        asked | {"options": ["a", "b ", "b"]},
        asked | {"series": [[1], [2]]},
    ]
    data = sources.read_file(write(tmp_path / "qa.json", rows))
    found = [(item.id, item.task, item.target.answer) for item in data.items]
    assert found == [("row-2", "qa", 2), ("row-3", "whatif", 2), ("row-4", "qa", 2)]
    assert [len(series.values) for series in data.series.values()] == [10, 3]
    assert "Setting: Tank (litres), every day from 2020-01-01" in prompt(data)
    notes = " ".join(data.notes)
    assert all(words in notes for words in ("4 of 7", ": line 1.", "blank: line 5", "another: line 6", ": line 7."))


def test_merrill_metadata_that_gives_no_timestamps_is_shown_as_written(tmp_path):
    row = merrill(0, question="What?", options=OPTIONS, answer_index=1)
    row["metadata"]["start"] = "15 minutes"
    shown = prompt(sources.read_file(write(tmp_path / "qa.json", [row])))
    assert "Tank, frequency 1 day, start 15 minutes" in shown and "until" not in shown


@pytest.mark.parametrize(
    ("values", "shown"),
    [
        ([12.3456789012, 45.6789012345, -7.00000001], "12.35 45.68 -7"),
        ([0.000123456789, 0.000234567891], "0.0001235 0.0002346"),
        ([1234567.891, 2345678.912], "1234568 2345679"),
        ([100000.123456, 100000.345678], "100000.123 100000.346"),
        ([0.002, 0.00341, 80000.4, 0.001], "0.002 0.0034 80000.4 0.001"),
        ([20.011, 20.013, 20.012, 20.014, 90000], "20.011 20.013 20.012 20.014 90000"),
        ([1.5, 1e-16, -1.5], "1.5 0 -1.5"),
    ],
)
def test_merrill_values_are_shown_to_a_few_digits(tmp_path, values, shown):
    row = merrill(0, question="What?", options=OPTIONS, answer_index=1, series=values, new_series=[*values, values[0]])
    text = prompt(sources.read_file(write(tmp_path / "qa.json", [row])))
    assert f"\n{shown}\n" in text and f"\n{shown} {shown.split()[0]}\n" in text


def test_merrill_rows_without_options_forecast_their_last_fifth(tmp_path):
    path = write(tmp_path / "series.json", [merrill(0), merrill(1)])
    assert "whole series" in sources.read_file(path).notes[0]
    assert sources.read_file(path).items[0].target.captions["metadata"] == "Tank"
    report = tsreason.evaluate("naive", path, tmp_path / "run", references=False)
    assert score(report, "mae", condition="caption") == 1.5


def test_exam_answers_are_values_and_options_keep_their_order(tmp_path):
    rows = [
        {"question": "Which?", "options": [1.0, 0.0], "answer": 1, "ts": [1, 2], "tid": 7, "id": 1},
        {"question": "Alike?", "options": ["B", "A"], "answer": "B", "ts1": [1, 2], "ts2": [3], "tid": 7, "id": 2},
    ]
    (tmp_path / "exam.json").write_text(json.dumps(rows))
    items = sources.read_file(tmp_path / "exam.json").items
    assert [(item.target.answer, len(item.series_ids), item.traits.group) for item in items] == [
        (0, n, "template-7") for n in (1, 2)
    ]


def test_a_bad_cik_row_is_counted_and_the_rest_load(tmp_path):
    days = {"past_time": {"2020-01-01": 1, "2020-01-02": 2}, "future_time": {"2020-01-03": 3}}
    row = {"name": "Ferry", "seed": 1, "weight": "1/2", "metric_scaling": 1}
    row |= {name: json.dumps({"y": values}) for name, values in days.items()}
    data = sources.read_file(write(tmp_path / "tasks.json", [row, row | {"seed": 2, "past_time": "{"}]))
    assert [item.target.horizon for item in data.items] == [1]
    assert "1 of 2" in data.notes[0] and "line 2" in data.notes[1]


TABLE = {"x": ["[1, 2]", "[3, 4]", "[]"], "q": ["Which?"] * 3, "a": ["None"] * 3, "b": ["1.50"] * 3, "key": [2, 1, 1]}
COLUMNS = "columns: {series: x, question: q, options: [a, b], answer: key}\n"


def mapped(tmp_path, text):
    (tmp_path / "map.yaml").write_text(text)
    return sources.read_file(tmp_path / "map.yaml")


@pytest.mark.parametrize("name", ["saved", "repository", "rows.parquet", "rows.csv", "rows.jsonl"])
def test_a_hugging_face_dataset_is_read_through_its_mapping(tmp_path, name):
    import datasets

    table = datasets.Dataset.from_dict(TABLE)
    (tmp_path / "repository").mkdir()
    save = {"saved": table.save_to_disk, "rows.csv": table.to_csv, "rows.jsonl": table.to_json}.get(name)
    (save or table.to_parquet)(str(tmp_path / name / "test.parquet" if name == "repository" else tmp_path / name))
    data = mapped(tmp_path, f"dataset: {name}\nanswers: from-1\n{COLUMNS}")
    assert [item.target.options[item.target.answer] for item in data.items] == ["1.50", "None"]
    assert data.items[0].traits.split == ("test" if name == "repository" else "")
    assert "1 of 3" in data.notes[0]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (f"dataset: rows.jsonl\n{COLUMNS}", "Say what answers are"),
        ("dataset: rows.jsonl\ncolumns: {series: y}", "Choose from: x, q"),
        ("dataset: rows.jsonl\ncolums: {}", "Did you mean 'columns'"),
        ("dataset: ./absent", "does not exist"),
        ("series: 48", "--suite"),
    ],
)
def test_a_mapping_that_would_misread_is_refused(tmp_path, text, words):
    write(tmp_path / "rows.jsonl", [dict(zip(TABLE, row, strict=True)) for row in zip(*TABLE.values(), strict=True)])
    with pytest.raises(InputError, match=words):
        mapped(tmp_path, text)


def test_mapped_answers_that_could_be_values_are_settled_as_the_message_says(tmp_path):
    write(tmp_path / "rows.jsonl", [{"x": [1, n], "q": "How many?", "a": 1, "b": 2, "key": 1} for n in range(3)])
    with pytest.raises(InputError, match=r"row 1.*`answers: value`.*`answers: index`"):
        mapped(tmp_path, f"dataset: rows.jsonl\n{COLUMNS}")
    for form, right in (("value", 0), ("index", 1)):
        data = mapped(tmp_path, f"dataset: rows.jsonl\nanswers: {form}\n{COLUMNS}")
        assert {item.target.options[item.target.answer] for item in data.items} == {str(right + 1)}


@pytest.mark.parametrize("suffix", ["csv", "parquet"])
def test_an_empty_option_cell_changes_no_other_option_and_is_named(tmp_path, suffix):
    options = {"A": 5, "B": [None, 6, 6], "C": 7, "D": [8, None, 8]}
    frame = pd.DataFrame({"series": "[1, 2]", "question": "How many?", **options, "answer": ["C", "A", "D"]})
    getattr(frame, f"to_{suffix}")(tmp_path / f"items.{suffix}")
    (tmp_path / "map.yaml").write_text(f"dataset: items.{suffix}\ncolumns:\n  options: [A, B, C, D]\n")
    data = sources.read_file(tmp_path / "map.yaml")
    assert [item.target.options for item in data.items] == [("5", "", "7", "8"), ("5", "6", "7"), ("5", "6", "7", "8")]
    assert data.notes[0].endswith("kept as released: 1 (row 1).")


def test_single_precision_numbers_are_shown_as_they_were_written(tmp_path):
    short = np.array([0.7, 1.1], dtype=np.float32)
    pd.DataFrame({"series": [short], "question": "Top?", "options": [short], "answer": short[1:]}).to_parquet(
        tmp_path / "items.parquet"
    )
    (tmp_path / "map.yaml").write_text("dataset: items.parquet\nanswers: value\n")
    data = sources.read_file(tmp_path / "map.yaml")
    assert "\n0.7 1.1\n" in prompt(data) and (data.items[0].target.options, data.items[0].target.answer) == (
        ("0.7", "1.1"),
        1,
    )
