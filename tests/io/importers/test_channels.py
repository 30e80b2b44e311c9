"""A user's own items with named channels."""

import base64
import json
from io import BytesIO

import numpy as np
import pandas as pd
import pytest
from PIL import Image

import tsreason
from tsreason.errors import InputError
from tsreason.io.importers.sources import read_file
from tsreason.runs.folder import load_run

HEATER, ROOM = [0, 2.5, 2, 1], [17.25, 18, None, 19]
ITEM = {"series": {"heater": HEATER, "room": ROOM}, "unit": {"heater": "kW", "room": "°C"}}
ITEM |= {"start": "2024-01-08", "freq": "D", "question": "Why?", "options": ["heater", "sun"], "answer": 0}


def write(tmp_path, **changes):
    (path := tmp_path / "items.jsonl").write_text(json.dumps(ITEM | changes))
    return path


def prompt(tmp_path, condition="series", **options):
    tsreason.prompts(write(tmp_path), tmp_path / "prompts.jsonl", conditions=condition, **options)
    return json.loads((tmp_path / "prompts.jsonl").read_text())


@pytest.mark.parametrize(
    ("rendering", "shown"),
    [
        ("values", "of heater (until 2024-01-11):\n0 2.5 2 1\n\nSeries of room (until 2024-01-11):\n17.25 18 NaN 19\n"),
        ("rows", "Series (time, heater, room):\n2024-01-08, 0, 17.25\n2024-01-09, 2.5, 18\n2024-01-10, 2, NaN\n"),
        ("digits", "of room (digit by digit, each value times 100, until 2024-01-11):\n1 7 2 5 , 1 8 0 0 , NaN"),
    ],
)
def test_every_channel_is_shown_with_its_name_and_unit(tmp_path, rendering, shown):
    text = prompt(tmp_path, rendering=rendering)["prompt"]
    assert shown in text and "every day from 2024-01-08.\nChannels: heater (kW), room (°C).\n" in text


def test_blind_shows_the_names_and_shuffling_keeps_each_step_together(tmp_path):
    blind = prompt(tmp_path, "blind")["prompt"]
    assert "room (°C)" in blind and "17.25" not in blind
    rows = [
        line[12:] for line in prompt(tmp_path, "shuffled", rendering="rows")["prompt"].split("\n") if line[:2] == "20"
    ]
    assert rows != (in_order := ["0, 17.25", "2.5, 18", "2, NaN", "1, 19"]) and sorted(rows) == sorted(in_order)


def test_a_plot_has_a_panel_for_each_channel(tmp_path):
    pixels = np.asarray(Image.open(BytesIO(base64.b64decode(prompt(tmp_path, rendering="plot")["images"][0]))))
    in_line_colour = (pixels == (0, 0x50, 0xB0)).all(axis=-1).any(axis=1)
    assert all(half.any() for half in np.array_split(in_line_colour, 2)) and len(pixels) > 448


@pytest.mark.parametrize(
    "spelled",
    [
        {
            "series": [
                {"name": "heater", "values": HEATER, "unit": "kW"},
                {"Name": "room", "Values": ROOM, "Unit": "°C"},
            ]
        },
        {"series": {"heater": {"values": HEATER, "unit": "kW"}, "room": {"values": ROOM, "unit": "°C"}}},
        {"series": json.dumps(ITEM["series"]), "units": {"Room": "°C", "HEATER": "kW"}},
    ],
)
def test_other_spellings_give_the_same_dataset(tmp_path, spelled):
    assert read_file(write(tmp_path)).fingerprint == read_file(write(tmp_path, unit=None, **spelled)).fingerprint


def test_a_run_stores_every_channel_and_any_change_to_one_is_other_data(tmp_path):
    tsreason.evaluate("random", write(tmp_path), tmp_path / "run")
    (series,) = load_run(tmp_path / "run").data.series.values()
    assert [(one.name, one.unit) for one in series.channels] == [("heater", "kW"), ("room", "°C")]
    np.testing.assert_array_equal(series.channels[1].values, np.array(ROOM, float))
    for change in ({"series": {"heater": HEATER, "room": [1, 2, 3, 4]}}, {"unit": {"heater": "kW", "room": "K"}}):
        with pytest.raises(InputError, match="other data"):
            tsreason.evaluate("random", write(tmp_path, **change), tmp_path / "run")


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"series": {"heater": HEATER, "room": [1, 2]}}, "'room' has 2 readings, and 'heater' has 4"),
        ({"unit": {"rom": "°C"}}, "Did you mean 'room'"),
        ({"series": [{"values": HEATER}, {"values": ROOM}]}, "each with a name of its own"),
        ({"series": {str(name): [1] for name in range(33)}}, "1 to 32 channels"),
    ],
)
def test_a_fault_in_the_channels_is_named(tmp_path, change, words):
    with pytest.raises(InputError, match=words):
        read_file(write(tmp_path, **change))


def test_a_mapped_table_keeps_rows_that_differ_in_their_channels_and_their_sort_of_answer(tmp_path):
    choice = {"t": HEATER, "r": ROOM, "question": "Why?", "A": "heater", "B": "sun", "answer": 1, "tolerance": None}
    number = choice | {"r": None, "A": None, "B": None, "answer": 2.5, "tolerance": 0.1}
    pd.DataFrame([choice, number]).to_parquet(tmp_path / "rows.parquet")
    columns = "{series: {heater: t, room: r}, unit: {heater: kW}, options: [A, B]}"
    (tmp_path / "map.yaml").write_text(f"dataset: rows.parquet\ncolumns: {columns}")
    data = read_file(tmp_path / "map.yaml")
    assert [item.target.right_reply for item in data.items] == ["B", "2.5"]
    assert [[(one.name, one.unit) for one in series.channels] for series in data.series.values()] == [
        [("heater", "kW"), ("room", "")],
        [("heater", "kW")],
    ]


def test_an_item_with_its_channels_in_another_order_is_no_example(tmp_path):
    twin = ITEM | {"series": {"room": ROOM, "heater": HEATER}, "split": "train"}
    (items := tmp_path / "items.jsonl").write_text(json.dumps([ITEM | {"split": "test"}, twin]))
    with pytest.raises(InputError, match="has 0"):
        tsreason.prompts(items, tmp_path / "prompts.jsonl", split="test", shots=1)


def test_a_number_keeps_its_answer_where_the_right_option_always_comes_first(tmp_path):
    choice = {"series": "[1, 2]", "question": "Why?", "options": '["a", "b"]', "answer": "", "tolerance": ""}
    pd.DataFrame([choice, choice | {"options": "[]", "answer": 4, "tolerance": 0}]).to_csv(tmp_path / "rows.csv")
    (tmp_path / "map.yaml").write_text("dataset: rows.csv\nanswers: first")
    chosen, number = (item.target for item in read_file(tmp_path / "map.yaml").items)
    assert (chosen.options[chosen.answer], number.answer) == ("a", 4)


def test_a_channel_name_that_yaml_would_change_is_refused(tmp_path):
    (tmp_path / "map.yaml").write_text("dataset: rows.csv\ncolumns: {series: {NO: a, NO2: b}}")
    with pytest.raises(InputError, match="put quotes around"):
        read_file(tmp_path / "map.yaml")


def test_channels_that_differ_only_in_case_keep_their_own_units(tmp_path):
    data = read_file(write(tmp_path, series={"P": HEATER, "p": ROOM}, unit={"P": "kW", "p": "bar"}))
    assert [one.unit for series in data.series.values() for one in series.channels] == ["kW", "bar"]
