"""The ladder as a dataset and as a suite."""

import base64
import io
import json

import numpy as np
import pytest
from PIL import Image

import tsreason
from tsreason.api.generate import regenerate
from tsreason.api.suites import level_fingerprints, load_suite, suite_files
from tsreason.errors import InputError
from tsreason.io.store.reading import read_dataset
from tsreason.io.text import read_yaml
from tsreason.records.replies import is_looping

SMALL = "hf:HuggingFaceTB/SmolLM2-135M-Instruct"


def prompts(tmp_path, **options):
    tsreason.prompts(out=tmp_path / "prompts.jsonl", suite="ladder", conditions="series", **options)
    return [json.loads(line) for line in (tmp_path / "prompts.jsonl").read_text().splitlines()]


def test_the_suite_is_the_pinned_one_and_holds_test_systems_alone():
    suite = load_suite("ladder")
    assert suite.name == "ladder v1" and len(suite.items) == 1044
    assert level_fingerprints(suite) == read_yaml(suite_files()["ladder"])["fingerprint"]
    assert {item.traits.split for item in suite.items} == {"test"}
    for kind in {item.kind for item in suite.items}:
        assert len({item.traits.scenario for item in suite.items if item.kind == kind}) == 3


def test_a_level_is_the_same_whatever_else_is_drawn_and_there_are_levels_above_the_suite():
    found = load_suite("ladder", [2, 11])
    assert found.name == "ladder v1" and {item.traits.level for item in found.items} == {2, 11}


def test_a_dataset_depends_on_its_seed_alone_and_its_recipes_give_its_readings(tmp_path):
    made = [
        tsreason.generate(400, seed, out=tmp_path / f"{seed}-{workers}", levels="0-3", workers=workers)
        for seed, workers in ((1, 1), (1, 2), (2, 1))
    ]
    assert made[0].fingerprint == made[1].fingerprint != made[2].fingerprint
    data = read_dataset(made[0].path)
    assert len({(item.kind, item.traits.level) for item in data.items}) == 36
    for series in list(data.series.values())[::37]:
        readings = np.column_stack([channel.values for channel in series.channels])
        assert np.array_equal(regenerate(series.provenance.recipe), readings)


def test_systems_can_be_written_as_captioned_pairs(tmp_path):
    tsreason.generate(8, out=tmp_path / "pairs", kinds="links", levels=3, split="train", pairs_only=True, workers=1)
    data = read_dataset(tmp_path / "pairs")
    assert not data.items and len(data.series) == 8
    for series in data.series.values():
        first = series.channels[0]
        assert f"{first.name} runs from {first.values.min():g} to {first.values.max():g}" in series.texts.caption
    lines = tsreason.export(tmp_path / "pairs", tmp_path / "chat").read_text().splitlines()
    assert len(lines) == 8 and "with a delay of" in json.loads(lines[0])["messages"][1]["content"]


def test_kinds_also_pick_among_the_other_questions(tmp_path):
    tsreason.generate(8, out=tmp_path / "data", kinds="cause", workers=1)
    assert {item.kind for item in read_dataset(tmp_path / "data").items} == {"cause"}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"levels": "0-31"}, "from 0 to 30"),
        ({"levels": "4-2"}, "lower level first"),
        ({"levels": 1, "kinds": "lnks"}, "Did you mean 'links'"),
        ({"levels": 1, "length": 64}, "--length does not apply"),
        ({"levels": 1, "sets": 2, "series": 8}, "one option or the other"),
        ({"kinds": "links", "tasks": "whatif"}, "None of these ladder kinds"),
    ],
)
def test_options_that_cannot_be_met_are_refused_before_anything_is_written(tmp_path, options, message):
    with pytest.raises(InputError, match=message):
        tsreason.generate(out=tmp_path / "data", **options)
    assert not (tmp_path / "data").exists()


@pytest.mark.parametrize("rendering", ["values", "rows", "digits", "both"])
def test_rows_have_their_steps_under_every_rendering_of_numbers(tmp_path, rendering):
    prompt = prompts(tmp_path, levels=1, kinds="links", limit=4, rendering=rendering)[0]["prompt"]
    assert all(f"\n{step}, " in prompt for step in range(1, 17))


def test_many_channels_are_plotted_in_two_columns(tmp_path):
    row = prompts(tmp_path, levels=9, kinds="links", limit=4, rendering="plot")[0]
    width, height = Image.open(io.BytesIO(base64.b64decode(row["images"][0]))).size
    assert height < width <= 2048 and "the left column first" in row["prompt"]


def test_examples_are_of_the_same_kind_and_from_other_systems(tmp_path):
    for row in prompts(tmp_path, levels="0,2", kinds="links", limit=8, shots=2):
        *examples, own = row["prompt"].split("Setting: ")[1:]
        assert len(examples) == 2 and own.split(",")[0] not in [example.split(",")[0] for example in examples]
        assert all(("from, to, delay" in example) == (row["level"] > 0) for example in examples)


def test_a_small_model_answers_at_once_and_so_gets_a_height_however_it_rambles(tmp_path):
    report = tsreason.evaluate(SMALL, suite="ladder", kinds="changes", levels="0-1", limit=24, out=tmp_path)
    own = report.answers.query("model != 'solver'")
    assert not report.partial and own.reply.str.startswith("Answer:").all()
    assert own.query("level == 0 and condition == 'series'").score.mean() > 0.5
    assert report.usage.method.iloc[0] == "the answer at once"


def test_only_a_reply_that_repeats_itself_is_a_loop():
    assert is_looping("The answer is 1" + "0" * 250) and is_looping("It is due to" + " the effect of" * 20)
    assert not is_looping(", ".join(map(str, range(200)))) and not is_looping("Residuals: " + "0, " * 30)


def test_a_ladder_whose_items_changed_does_not_pass_for_the_pinned_one(tmp_path):
    (tmp_path / "mine.yaml").write_text(suite_files()["ladder"].read_text().replace("seed: 1401", "seed: 7"))
    assert load_suite(tmp_path / "mine.yaml", [1]).name == "mine v1 (altered)"


def test_the_observer_needs_the_readings_in_their_order(tmp_path):
    tsreason.generate(out=tmp_path / "data", levels="4,6", sets=1, workers=1)
    report = tsreason.evaluate("solver", tmp_path / "data", tmp_path / "run", conditions="series,blind,shuffled")
    scores = report.ladder.groupby("condition").score.mean()
    assert scores["series"] > 0.9 and scores["shuffled"] < 0.15 and scores["blind"] < 0.1
