"""`--tools python`, with a scripted model on a loopback server and the real sandbox."""

import json
import subprocess
import sys

import numpy as np
import pytest
from chat_server import ChatServer, completion
from coding_model import calling, coder, results
from own_items import command, score, write_items

import tsreason
from tsreason.errors import InputError, RunError
from tsreason.io.store.columns import make_dataset
from tsreason.records import Channel, Item, Series
from tsreason.records.targets.choice import Choice
from tsreason.runs.folder import load_run


@pytest.fixture
def items(tmp_path):
    return write_items(tmp_path / "items.jsonl", series=6)


def evaluate(server, data, out, **options):
    return tsreason.evaluate("openai:m", data, out, base_url=server.url, **{"tools": "python"} | options)


def test_a_model_solves_items_only_through_the_tool_and_every_turn_is_kept_and_counted(items, tmp_path):
    with ChatServer(coder) as server:
        with_code = evaluate(server, items, tmp_path / "with")
        calls = len(server.bodies)
        without = evaluate(server, items, tmp_path / "without", tools=None)
    assert score(with_code, condition="series") == 1
    assert score(with_code, condition="blind") == score(without, condition="series") < 0.5
    (tool,) = server.bodies[0]["tools"]
    assert (tool["function"]["name"], list(tool["function"]["parameters"]["properties"])) == ("python", ["code"])
    used = with_code.usage.iloc[0]
    assert (calls, used.tokens_in, used.tool_calls) == (3 * 24, 100 * calls, 2 * 24)
    first, second = next(one for one in load_run(tmp_path / "with").answers if one.condition == "series").turns
    assert (first.text, json.loads(second.calls[0].arguments)) == ("Let me look.", {"code": "print(found)"})


@pytest.mark.parametrize("fatal_turn", [1, 2])
def test_a_run_that_is_killed_between_turns_repeats_no_stored_call_and_gets_its_variables_back(
    fatal_turn, items, tmp_path
):
    def killing(body):
        if len(results(body)) == fatal_turn and process.poll() is None:
            process.kill()
            process.wait()
        return coder(body)

    with ChatServer(killing) as server:
        options = ["--data", items, "--out", tmp_path / "run", "--base-url", server.url, "--conditions", "series"]
        process = subprocess.Popen(command("eval", "openai:m", "--tools", "python", *options))
        assert process.wait() < 0
    assert {one.status for one in load_run(tmp_path / "run").answers} == {"missing"}
    # The same address, since a run belongs to its endpoint.
    with ChatServer(coder, port=server.port) as again:
        assert list(evaluate(again, items, tmp_path / "run", conditions=["series"], dry_run=True).calls) == [12]
        report = evaluate(again, items, tmp_path / "run", conditions=["series"])
    assert score(report, condition="series") == 1
    assert sorted(len(results(body)) for body in again.bodies) == sorted([*range(fatal_turn, 3)] * 12)
    stored = [line for path in tmp_path.glob("run/models/*/tools-*") for line in path.read_text().splitlines()]
    assert len(stored) == 2 * 12


def test_turns_count_toward_the_budget_and_a_higher_one_goes_on_from_them(items, tmp_path):
    with ChatServer(coder) as server:
        report = evaluate(server, items, tmp_path / "run", conditions=["series"], token_budget=2500)
        assert report.partial and 12 < len(server.bodies) <= 2500 // 102
        assert report.usage.tokens_in[0] == 100 * len(server.bodies)
        report = evaluate(server, items, tmp_path / "run", conditions=["series"], token_budget=10**6)
    assert (report.partial, len(server.bodies), score(report, condition="series")) == (False, 36, 1)


def one_pair():
    calendar = {"start": "2024-02-28", "freq": "D"}
    series = [Series(name, (Channel(np.arange(6.0) * size),), **calendar) for name, size in (("a", 1), ("b", 10))]
    return make_dataset("pair", series, [Item("i", "whatif", "k", "i", ("a", "b"), Choice(("1", "2"), 0))])


def test_the_code_gets_what_the_condition_shows_and_no_more(tmp_path):
    def showing(body):
        look = "print(list(data.columns), [str(t)[:10] for t in data.index[:3]], data.to_numpy().tolist())"
        return completion("A") if results(body) else calling(look)

    with ChatServer(showing) as server:
        evaluate(server, one_pair(), tmp_path, conditions=["series", "blind", "shuffled"])
    seen = {one.condition: one.turns[0].results[0].strip() for one in load_run(tmp_path).answers}
    rows, head = [[n, 10 * n] for n in np.arange(6.0).tolist()], "['Series 1', 'Series 2'] "
    head += "['2024-02-28', '2024-02-29', '2024-03-01'] "
    assert (seen["series"], seen["blind"]) == (f"{head}{rows}", "[] [] []")
    shuffled = json.loads(seen["shuffled"].removeprefix(head))
    assert shuffled != rows == sorted(shuffled)


def test_a_model_is_told_of_its_last_turn_and_of_bad_calls_and_calling_on_is_no_answer(tmp_path):
    def stubborn(body):
        turn = len([message for message in body["messages"] if message["role"] == "assistant"])
        return [calling("1", name="shell"), calling(*["print(7)"] * 9), calling("print(8)", text="Answer: A")][turn]

    with ChatServer(stubborn) as server:
        evaluate(server, one_pair(), tmp_path, conditions=["series"], tool_turns=2)
        evaluate(server, one_pair(), tmp_path, conditions=["series"], tool_turns=2)
    wrong_tool, *ran, ninth = results(server.bodies[-1])
    assert "The only tool is `python`" in wrong_tool and [text.strip() for text in ran] == ["7"] * 8
    assert "at most 8 calls" in ninth and "last turn" in ninth
    (answer,) = load_run(tmp_path).answers
    assert (len(server.bodies), answer.status, answer.turns[-1].results) == (3, "unparsed", ())


def test_a_services_own_fields_go_back_with_its_call(tmp_path):
    call = {"function": {"name": "python", "arguments": {"code": "print(2)"}}, "extra_content": {"signature": "s"}}

    def thinking(body):
        first = completion(None, "stop", tool_calls=[call], reasoning_content="Hm.")
        return completion("A") if results(body) else first

    with ChatServer(thinking) as server:
        evaluate(server, one_pair(), tmp_path, conditions=["series"])
    _, said, result = server.bodies[1]["messages"]
    (sent,) = said["tool_calls"]
    assert (said["content"], said["reasoning_content"], sent["extra_content"]) == ("", "Hm.", {"signature": "s"})
    assert (result["tool_call_id"], result["content"].strip()) == (sent["id"], "2")


def test_samples_each_have_a_session_of_their_own_in_batches_too(tmp_path):
    def counting(body):
        seen = results(body)
        return completion("A") if len(seen) == 2 else calling("n = globals().get('n', 0) + 1; print(n)")

    with ChatServer(counting) as server:
        evaluate(server, one_pair(), tmp_path, conditions=["series"], samples=3, batch=True)
    (answer,) = load_run(tmp_path).answers
    assert [[turn.results[0].strip() for turn in one.turns] for one in answer.samples] == [["1", "2"]] * 3


def test_nothing_is_asked_where_code_cannot_be_isolated(items, tmp_path, monkeypatch):
    with ChatServer(coder) as server, pytest.raises(RunError, match="only in isolation"):
        monkeypatch.setattr(sys, "platform", "darwin")
        evaluate(server, items, tmp_path / "run")
    assert not server.bodies and not (tmp_path / "run").exists()


@pytest.mark.parametrize(
    ("model", "options", "message"),
    [
        (lambda prompt: "A", {"tools": "python"}, "cannot call tools"),
        ("hf:HuggingFaceTB/SmolLM2-135M-Instruct", {"tools": "python"}, "cannot call tools"),
        ("solver", {"tools": "python"}, "asks for none"),
        ("openai:m", {"tools": "python", "method": "logprob"}, "cannot go with --method logprob"),
        ("openai:m", {"tool_turns": 3}, "only with --tools"),
    ],
)
def test_tools_are_never_silently_left_out(model, options, message, items, tmp_path):
    with pytest.raises(InputError, match=message):
        tsreason.evaluate(model, items, tmp_path / "run", **options)


@pytest.mark.parametrize(("journal", "word"), [("replies", "found"), ("tools", "printed")])
def test_a_stored_call_or_result_that_was_edited_is_noticed(journal, word, items, tmp_path):
    with ChatServer(coder) as server:
        evaluate(server, items, tmp_path / "run", limit=1)
    (path,) = tmp_path.glob(f"run/models/*/{journal}-*")
    path.write_text(path.read_text().replace(word, "other"))
    with pytest.raises(InputError, match="was changed"):
        load_run(tmp_path / "run")
