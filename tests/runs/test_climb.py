import json
import socket
import subprocess
import sys

import pytest
from chat_server import ChatServer, completion, error, prompt_of
from own_items import answers, cli, forecast_data, write_items
from small_ladder import KINDS, Climber, ladder, place, shown, statuses

import tsreason
from tsreason.io.importers.sources import read_file
from tsreason.io.store.datasets import write_dataset
from tsreason.runs.folder import load_run
from tsreason.runs.manifest import model_folder
from tsreason.tasks import solver
from tsreason.tasks.ladder.kind import LadderKind, Working


def evaluate(model, out, data=None, **options):
    return tsreason.evaluate(model, data or ladder(), out, **{"references": False} | options)


def reached(count, rest="unreached", levels=6):
    return ["ok"] * count + [rest] * (levels - count)


def served(model, **reply):
    return ChatServer(lambda body: completion(model(prompt_of(body)), **reply))


def test_each_kind_stops_after_two_weak_levels_in_a_row_under_every_condition(tmp_path):
    model = Climber(peak=[0, 2], trough=[])
    report = evaluate(model, tmp_path)
    for condition in ("series", "blind"):
        assert statuses(tmp_path, "peak", condition) == reached(5)
        assert statuses(tmp_path, "trough", condition) == reached(2)
    levels = [place(prompt)[1] for prompt in model.prompts]
    assert levels == sorted(levels) and len(levels) == (5 + 2) * (4 + 1)
    assert len(answers(tmp_path)) == 2 * len(ladder().items) and not report.partial


def test_replies_that_cannot_be_read_score_nothing(tmp_path):
    evaluate(Climber(wrong="I would rather not say."), tmp_path)
    assert statuses(tmp_path, "peak") == ["unparsed"] * 2 + ["unreached"] * 4


def test_a_climb_goes_through_the_selected_levels_from_the_lowest(tmp_path):
    evaluate(Climber(peak=[1]), tmp_path, levels="1,3,5")
    assert (statuses(tmp_path, "peak"), statuses(tmp_path, "trough")) == (["ok"] * 3, ["ok", "ok", "unreached"])


@pytest.mark.parametrize("options", [{"all_levels": True}, {"conditions": ["blind"]}])
def test_every_level_is_asked_on_request_or_with_no_series_to_judge_by(tmp_path, options):
    evaluate(Climber(), tmp_path, **options)
    assert {one.status for one in answers(tmp_path)} == {"ok"}


def test_no_prompt_or_plot_is_stored_for_a_level_that_was_not_reached(tmp_path):
    evaluate(Climber(), tmp_path, rendering="plot", kinds=["peak"])
    assert len(list((model_folder(tmp_path, "climber") / "images").iterdir())) == 2 * 4
    assert not any(one.prompt for one in answers(tmp_path, status="unreached"))


def test_a_resumed_run_asks_nothing_twice_and_all_levels_goes_on_from_it(tmp_path):
    model = Climber(peak=[0])
    evaluate(model, tmp_path)
    asked = len(model.prompts)
    evaluate(model, tmp_path)
    assert len(model.prompts) == asked and statuses(tmp_path, "peak") == reached(3)
    evaluate(model, tmp_path, all_levels=True, conditions=["series"])
    assert len(model.prompts) == len(set(model.prompts)) == 2 * 6 * (4 + 1)
    evaluate(model, tmp_path)
    assert {one.status for one in answers(tmp_path)} == {"ok"}


def test_a_control_that_is_added_later_is_asked_where_the_series_reached(tmp_path):
    evaluate(Climber(peak=[0]), tmp_path, conditions=["series"])
    evaluate(Climber(peak=[0]), tmp_path, conditions=["blind"])
    assert statuses(tmp_path, "peak", "blind") == reached(3)


def test_a_model_with_no_version_climbs_anew(tmp_path):
    for good, count in (range(6), 6), ([], 2):
        model = Climber(peak=good)
        model.version = None
        assert not evaluate(model, tmp_path).partial
        assert statuses(tmp_path, "peak") == reached(count)


def interrupt_at(level):
    def fails(prompt):
        if place(prompt)[1] == level:
            raise KeyboardInterrupt
        return False

    return fails


def test_what_a_killed_run_had_yet_to_ask_is_missing(tmp_path):
    with pytest.raises(KeyboardInterrupt):
        evaluate(Climber(peak=range(6), fails=interrupt_at(3)), tmp_path)
    assert (statuses(tmp_path, "peak"), statuses(tmp_path, "trough")) == (reached(3, "missing"), reached(2))
    assert tsreason.report(tmp_path).partial


def test_a_killed_run_of_all_levels_is_partial_until_a_command_stops_early(tmp_path):
    with pytest.raises(KeyboardInterrupt):
        evaluate(Climber(fails=interrupt_at(3)), tmp_path, all_levels=True, conditions=["series"])
    assert statuses(tmp_path, "peak") == reached(3, "missing")
    assert not evaluate(model := Climber(), tmp_path, conditions=["series"]).partial
    assert statuses(tmp_path, "peak") == reached(3) and not model.prompts


def test_failed_calls_hold_a_climb_and_never_end_it(tmp_path, capsys):
    failing = Climber(peak=[0, 2], fails=lambda prompt: place(prompt) == ("peak", 2))
    assert evaluate(failing, tmp_path).partial
    assert statuses(tmp_path, "peak") == ["ok", "ok", "failed", "missing", "missing", "missing"]
    assert "climb further in: peak" in capsys.readouterr().err
    assert not evaluate(Climber(peak=[0, 2]), tmp_path).partial
    assert statuses(tmp_path, "peak") == reached(5)


def test_a_lost_answer_that_cannot_change_the_outcome_holds_nothing_up(tmp_path):
    evaluate(Climber(peak=range(6), fails=lambda prompt: shown(prompt)[:1] == [1]), tmp_path)
    assert statuses(tmp_path, "peak") == ["failed+ok"] * 6


def test_replies_that_were_cut_off_hold_a_climb_until_the_limit_is_raised(tmp_path):
    model = Climber(peak=[0])

    def respond(body):
        limit = body.get("max_tokens") or body["max_completion_tokens"]
        return completion(model(prompt_of(body)), "length" if limit < 10 else "stop", usage=(100, min(limit, 10)))

    with ChatServer(respond) as server:
        evaluate("openai:m", tmp_path, base_url=server.url, max_tokens=5)
        assert statuses(tmp_path, "peak") == ["cut"] * 2 + ["missing"] * 4
        evaluate("openai:m", tmp_path, base_url=server.url, max_tokens=50)
    assert statuses(tmp_path, "peak") == reached(3)


def test_a_level_that_is_too_long_ends_the_climb_as_too_long(tmp_path):
    model, refusal = Climber(peak=range(6)), error(400, "Over the maximum context length.", "context_length_exceeded")

    def respond(body):
        return refusal if len(shown(prompt_of(body))) >= 9 else completion(model(prompt_of(body)))

    with ChatServer(respond) as server:
        assert evaluate("openai:m", tmp_path, base_url=server.url).partial
    assert (statuses(tmp_path, "peak"), statuses(tmp_path, "trough")) == (reached(3, "too_long"), reached(2))
    assert max(place(prompt_of(body))[1] for body in server.bodies) == 3


def test_a_budget_counts_each_call_once_and_leaves_the_rest_missing(tmp_path):
    calls = (6 + 2) * (4 + 1)
    with served(Climber(peak=range(6))) as server:
        assert evaluate("openai:m", tmp_path, base_url=server.url, token_budget=102 * 26).partial
        assert statuses(tmp_path, "peak")[4:] == ["missing"] * 2 and 22 < len(server.calls) <= 26
        assert not evaluate("openai:m", tmp_path, base_url=server.url, token_budget=102 * (calls + 4)).partial
    assert len(server.calls) == calls


def test_the_batch_api_gets_one_batch_for_each_level(tmp_path):
    with served(Climber(peak=[0])) as server:
        evaluate("openai:m", tmp_path, base_url=server.url, batch=True)
    assert [len(server.files[batch["input_file_id"]]) for batch in server.batches.values()] == [10, 10, 5]
    assert statuses(tmp_path, "peak") == reached(3)


def test_items_off_the_ladder_are_all_asked(tmp_path):
    others = read_file(write_items(tmp_path / "items.jsonl"))
    climber = Climber()
    evaluate(lambda text: climber(text) if "at height" in text else "A", tmp_path / "run", ladder(beside=others))
    assert statuses(tmp_path / "run", "peak") == reached(2)
    assert [one.status for one in answers(tmp_path / "run") if one.item_id.startswith("item")] == ["ok"] * 16


def test_a_forecaster_does_the_forecasts_beside_a_ladder(tmp_path):
    evaluate("seasonal-naive", tmp_path, ladder(beside=forecast_data()))
    assert {(one.item_id[0], one.status) for one in answers(tmp_path)} == {("f", "ok")}


def test_two_processes_stop_where_one_does(tmp_path):
    write_dataset(ladder(sets=2), tmp_path / "data")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    launch = ["-m", "accelerate.commands.launch", "--multi_gpu", "--num_processes", 2, "--main_process_port", port]
    with served(model := Climber(peak=[0, 1])) as server:
        line = ["-m", "tsreason", "eval", "openai:m", "--base-url", server.url, "--no-references"]
        line += ["--data", tmp_path / "data", "--out", tmp_path / "run"]
        done = subprocess.run([sys.executable, *map(str, launch + line)], capture_output=True, text=True, timeout=600)
    assert done.returncode == 0, done.stderr
    assert (statuses(tmp_path / "run", "peak"), statuses(tmp_path / "run", "trough")) == (reached(4), reached(2))
    assert len(model.prompts) == len(set(model.prompts))


@pytest.fixture
def observers(monkeypatch):
    def kind(name, task, pick):
        def observe(table, query):
            return Working(["I look at every reading."], pick(table[""]))

        return LadderKind(name, task, "", "", None, observe, None, observe)

    monkeypatch.setattr(solver, "ladder_kinds", lambda: {name: kind(name, *rest) for name, rest in KINDS.items()})


def test_the_solver_stands_beside_the_models_at_every_level_and_draws_no_plot(tmp_path, observers):
    evaluate(Climber(), tmp_path, references=True, rendering="plot", kinds=["peak"])
    items = {item.id: item for item in load_run(tmp_path).data.items}
    solved = answers(tmp_path, model="solver")
    assert [(one.condition, items[one.item_id].target.score(one.choice)) for one in solved] == [("series", 1)] * 24
    assert not (model_folder(tmp_path, "solver") / "images").exists()


def test_the_solver_answers_just_the_items_of_a_sample_as_it_grows(tmp_path, observers):
    ids = ["test-peak-0-0-1", "test-trough-4-0-2"]
    for count in 1, 2:
        (tmp_path / "file").write_text("".join(json.dumps({"id": id, "reply": 1}) + "\n" for id in ids[:count]))
        assert not evaluate(f"replies:{tmp_path / 'file'}", tmp_path / "run", references=True).partial
        assert [one.item_id for one in answers(tmp_path / "run", model="solver")] == ids[:count]


def test_no_solver_is_added_for_kinds_that_it_does_not_know(tmp_path, caplog):
    assert not evaluate(Climber(), tmp_path, references=True).partial
    assert list(json.loads((tmp_path / "run.json").read_text())["models"]) == ["climber"]
    assert "does not know these kinds: 'peak', 'trough'" in caplog.text


def test_a_dry_run_gives_the_calls_of_each_level_that_may_still_be_reached(tmp_path):
    before = evaluate(Climber(), tmp_path, dry_run=True, price=[1, 2])
    assert before["level"].tolist() == list(range(6)) and before["calls"].tolist() == [10] * 6
    assert before["tokens_in"].is_monotonic_increasing and (before["tokens_out"] > 10 * 10).all()
    assert before["cost"].tolist() == pytest.approx(((before["tokens_in"] + 2 * before["tokens_out"]) / 1e6).tolist())
    evaluate(Climber(), tmp_path)
    assert evaluate(Climber(), tmp_path, dry_run=True)["calls"].sum() == 0
    assert evaluate(Climber(), tmp_path, dry_run=True, all_levels=True)["calls"].tolist() == [0, 0, 10, 10, 10, 10]


def test_the_command_prints_the_most_that_a_climb_can_cost_and_each_level(tmp_path):
    write_dataset(ladder(beside=read_file(write_items(tmp_path / "items.jsonl"))), tmp_path / "data")
    printed = cli("eval", "openai:m", "--data", tmp_path / "data", "--dry-run", "--price", "1000,2000").stdout
    assert "openai:m: at most 76 calls" in printed and "costing about" in printed
    rows = [line.split()[:2] for line in printed.splitlines()[2:9]]
    assert rows == [["none", "16"], *([str(level), "10"] for level in range(6))]
