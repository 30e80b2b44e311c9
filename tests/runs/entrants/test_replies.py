import json

import pytest
from own_items import answers, cli, forecast_data, reader, write_items
from small_ladder import Climber, ladder

import tsreason
from tsreason.errors import InputError
from tsreason.runs.folder import load_run

PEAK, OTHER, HIGH = "test-peak-0-0-0", "test-peak-0-0-1", "test-trough-5-0-2"


def write(path, *rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return f"replies:{path}"


def read(run, **wanted):
    return {(one.item_id, one.condition): one.choice for one in answers(run, **wanted)}


def test_the_rows_of_prompts_with_a_reply_added_are_scored(tmp_path):
    items = write_items(tmp_path / "items.jsonl")
    tsreason.prompts(items, tmp_path / "prompts.jsonl")
    rows = [json.loads(line) for line in (tmp_path / "prompts.jsonl").read_text().splitlines()]
    model = write(tmp_path / "replies.jsonl", *(row | {"reply": reader(row["prompt"])} for row in rows))
    done = cli("eval", model, "--data", items, "--out", tmp_path / "run")
    assert done.returncode == 0, done.stderr
    tsreason.evaluate(reader, items, tmp_path / "asked")
    assert read(tmp_path / "run") == read(tmp_path / "asked")
    assert [one.prompt for one in answers(tmp_path / "run")] == [one.prompt for one in answers(tmp_path / "asked")]


def test_a_sample_covers_its_own_items_alone_with_no_whole_sets_and_no_early_stop(tmp_path):
    rows = [{"id": f"test-peak-{level}-0-0", "reply": -1} for level in range(6)]
    model = write(tmp_path / "replies.jsonl", *rows)
    assert not tsreason.evaluate(model, ladder(), tmp_path / "run").partial
    run = load_run(tmp_path / "run")
    assert [item.id for item in run.data.items] == [row["id"] for row in rows] and run.models[model]["sample"] is True
    assert [(one.status, one.condition, one.choice) for one in run.answers] == [("ok", "series", -1)] * 6


def test_a_sample_stands_beside_a_model_on_the_whole_data_in_one_command_or_two(tmp_path):
    model = write(tmp_path / "replies.jsonl", {"id": HIGH, "reply": "7"})
    tsreason.evaluate([model, Climber()], ladder(), tmp_path / "one")
    tsreason.evaluate(Climber(), ladder(), tmp_path / "two")
    tsreason.evaluate(model, ladder(), tmp_path / "two")
    for run in tmp_path / "one", tmp_path / "two":
        assert read(run, model=model) == {(HIGH, "series"): 7} and len(answers(run, model="climber")) == 96


def test_siblings_that_share_a_blind_prompt_are_each_scored_by_their_own_row(tmp_path):
    rows = [{"id": id, "condition": "blind", "reply": reply} for id, reply in ((PEAK, 6), (OTHER, 106.5))]
    tsreason.evaluate(write(tmp_path / "replies.jsonl", *rows), ladder(), tmp_path / "run")
    assert read(tmp_path / "run") == {(PEAK, "blind"): 6, (OTHER, "blind"): 106.5}


def test_the_same_command_scores_a_file_as_it_is_now(tmp_path):
    for replies in {PEAK: 1}, {PEAK: 2}, {PEAK: 3, HIGH: 4}, {HIGH: 5}:
        model = write(tmp_path / "replies.jsonl", *({"id": id, "reply": reply} for id, reply in replies.items()))
        tsreason.evaluate(model, ladder(), tmp_path / "run", dry_run=True)
        tsreason.evaluate(model, ladder(), tmp_path / "run")
        assert read(tmp_path / "run") == {(id, "series"): reply for id, reply in replies.items()}


def test_a_file_never_replaces_the_answers_of_another_model(tmp_path):
    first = write(tmp_path / "first.jsonl", {"id": PEAK, "reply": 1})
    second = write(tmp_path / "second.jsonl", {"id": HIGH, "reply": 2})
    tsreason.evaluate(first, ladder(), tmp_path / "run")
    with pytest.raises(InputError, match="Name its files of replies in this command too"):
        tsreason.evaluate(second, ladder(), tmp_path / "run")
    tsreason.evaluate([first, second], ladder(), tmp_path / "run")
    assert read(tmp_path / "run") == {(PEAK, "series"): 1, (HIGH, "series"): 2}
    tsreason.evaluate(Climber(), ladder(), tmp_path / "asked")
    with pytest.raises(InputError, match="under other settings"):
        tsreason.evaluate({"climber": first}, ladder(), tmp_path / "asked")


def test_a_byte_order_mark_windows_line_ends_blank_lines_and_repeats_are_accepted(tmp_path):
    row = json.dumps({"id": PEAK, "condition": None, "reply": "6"})
    (tmp_path / "replies.jsonl").write_bytes(f"\ufeff{row}\r\n\r\n{row}\r\n".encode())
    tsreason.evaluate(f"replies:{tmp_path / 'replies.jsonl'}", ladder(), tmp_path / "run")
    assert read(tmp_path / "run") == {(PEAK, "series"): 6}


@pytest.mark.parametrize("selection", [{"kinds": "peak"}, {"levels": "0-1"}, {"tasks": "qa"}])
def test_rows_outside_the_selection_are_left_out_with_a_note(tmp_path, caplog, selection):
    model = write(tmp_path / "replies.jsonl", {"id": PEAK, "reply": 6}, {"id": HIGH, "reply": 1})
    tsreason.evaluate(model, ladder(), tmp_path / "run", **selection)
    assert read(tmp_path / "run") == {(PEAK, "series"): 6} and "left out: 1 of 2" in caplog.text


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ({"id": "nothing", "reply": "1"}, "no item 'nothing'. The suite, levels or data may differ"),
        ({"id": OTHER, "condition": "blnd", "reply": "1"}, "Unknown condition 'blnd'"),
        ({"id": OTHER, "condition": "history", "reply": "1"}, "Unknown condition of a question 'history'"),
        ({"id": PEAK, "reply": "7"}, "another reply under series, on line 1"),
        ({"id": OTHER}, '"reply" is missing or null'),
        ({"id": OTHER, "reply": None}, '"reply" is missing or null'),
        ({"id": OTHER, "reply": ["6"]}, '"reply" must be text or a number'),
        ({"reply": "6"}, '"id" is missing'),
        ({"id": "f0", "condition": "history", "reply": "1 2 3 4"}, "'f0' is a forecast"),
        ("6", "not a JSON object"),
    ],
)
def test_a_bad_row_is_refused_by_its_line_before_anything_is_written(tmp_path, row, message):
    model = write(tmp_path / "replies.jsonl", {"id": PEAK, "reply": "6"}, row)
    with pytest.raises(InputError, match=f"replies.jsonl, line 2: .*{message}"):
        tsreason.evaluate(model, ladder(beside=forecast_data()), tmp_path / "run")
    assert not (tmp_path / "run").exists()


def test_a_file_that_is_absent_or_empty_is_refused(tmp_path):
    for model, message in (
        (f"replies:{tmp_path / 'absent.jsonl'}", "does not exist"),
        (write(tmp_path / "empty.jsonl"), "holds no replies"),
        ("replies:", "Name the file"),
    ):
        with pytest.raises(InputError, match=message):
            tsreason.evaluate(model, ladder(), tmp_path / "run")
