import json
from collections import Counter
from pathlib import Path

import pytest
from own_items import cli, write_items
from small_ladder import ladder

import tsreason
from tsreason.api.data import examples_for, selected_by
from tsreason.errors import InputError
from tsreason.io.store.datasets import write_dataset
from tsreason.options.evaluation import Selection, Style

VERSION_1 = Path(__file__).parents[1] / "stored" / "dataset-1"


@pytest.fixture(params=["in memory", "in a folder"])
def data(request, tmp_path):
    if request.param == "in memory":
        return ladder(sets=3)
    write_dataset(ladder(sets=3), tmp_path / "data")
    return tmp_path / "data"


def chosen(data, **options):
    return selected_by(Selection(data=data, **options)).whole().items


def cells(items):
    return Counter((item.kind, item.traits.level) for item in items)


def test_kinds_in_any_letter_case_and_levels_select_their_items(data):
    assert cells(chosen(data, kinds="PEAK", levels="1-2")) == {("peak", 1): 12, ("peak", 2): 12}


def test_a_limit_is_spread_over_kinds_and_levels_from_the_lowest(data):
    assert cells(chosen(data, limit=23)) == dict.fromkeys(
        [("peak", 0), ("trough", 0), ("peak", 1), ("trough", 1), ("peak", 2)], 4
    )
    spread = cells(chosen(data, limit=56))
    assert len(spread) == 12 and {cell for cell, count in spread.items() if count == 8} == {("peak", 0), ("trough", 0)}
    assert cells(chosen(data, kinds="trough", levels="4-5", limit=8)) == {("trough", 4): 4, ("trough", 5): 4}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"kinds": "peek"}, "Unknown kind 'peek'.*Choose from: peak, trough"),
        ({"levels": "8-9"}, "no items at levels 8, 9, only at levels 0, 1"),
        ({"kinds": "peak", "tasks": "whatif"}, "no items for whatif of the kind peak"),
    ],
)
def test_a_selection_that_the_data_cannot_meet_says_what_it_has(data, options, message):
    with pytest.raises(InputError, match=message):
        chosen(data, **options)


def test_levels_that_the_data_lacks_are_noted(data, caplog):
    assert len(chosen(data, levels="5-6")) == 24 and "no items at level 6" in caplog.text


def test_kinds_work_on_data_with_no_levels_and_levels_are_refused(tmp_path):
    for data in VERSION_1, write_items(tmp_path / "items.jsonl", kind="Extremes"):
        kind = chosen(data)[0].kind
        assert {item.kind for item in chosen(data, kinds=[kind.upper()], limit=4)} == {kind}
        with pytest.raises(InputError, match=r"--levels selects items of the ladder, and .* has none"):
            chosen(data, levels=0)


def test_prompts_and_export_take_kinds_and_levels(tmp_path):
    write_dataset(ladder(split="train"), tmp_path / "data")
    selection = ["--data", tmp_path / "data", "--kinds", "Trough", "--levels", "2"]
    assert cli("prompts", *selection, "--out", tmp_path / "prompts.jsonl").returncode == 0
    exported = tsreason.export(tmp_path / "data", tmp_path, kinds="Trough", levels=2)
    for path in tmp_path / "prompts.jsonl", exported:
        ids = {json.loads(line)["id"] for line in path.read_text().splitlines()}
        assert ids == {f"train-trough-2-0-{sibling}" for sibling in range(4)}


def test_examples_for_the_ladder_are_of_the_same_kind_and_the_lowest_level():
    selection = Selection(data=ladder(beside=ladder(split="train")), split="test", levels=4)
    found = examples_for(selected_by(selection), selection, Style(shots=3))
    assert {key: cells(one.item for one in examples) for key, examples in found.items()} == {
        ("peak", "number"): {("peak", 0): 3},
        ("trough", "number"): {("trough", 0): 3},
    }
