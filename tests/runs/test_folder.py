import json
import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import pytest
from chat_server import ChatServer, by_hash, completion, error, prompt_of
from own_items import answers, reader, score, stored_text, write_items

import tsreason
from tsreason.errors import InputError, RunError
from tsreason.llm.protocol import Reply, Request
from tsreason.records import Image as Picture
from tsreason.records import Prompt
from tsreason.runs.folder import load_run
from tsreason.runs.journal import Journal
from tsreason.runs.plans import request_key

STORED = Path(__file__).parents[1] / "stored" / "run"


@pytest.fixture
def items(tmp_path):
    return write_items(tmp_path / "items.jsonl")


@pytest.fixture
def out(tmp_path):
    return tmp_path / "run"


class Recorder:
    def __init__(self, stop_at=None):
        self.asked, self.stop_at = [], stop_at

    def identity(self):
        return {"version": 1}

    def __call__(self, prompt):
        if len(self.asked) == self.stop_at:
            raise KeyboardInterrupt
        self.asked.append(prompt)
        return reader(prompt)


def test_an_interrupted_run_is_partial_and_resumes_without_asking_anything_twice(items, out):
    first, second, third = Recorder(stop_at=5), Recorder(), Recorder()
    with pytest.raises(KeyboardInterrupt):
        tsreason.evaluate(first, items, out)
    assert tsreason.report(out).partial and len(answers(out, status="missing")) == 11
    report = tsreason.evaluate(second, items, out)
    tsreason.evaluate(third, items, out)
    assert (len(set(first.asked + second.asked)), len(second.asked), third.asked) == (16, 11, [])
    assert not report.partial and score(report, task="qa", condition="series") == 1


def test_identical_prompts_are_asked_and_counted_once(items, out):
    items.write_text(items.read_text() * 3)
    with ChatServer() as server:
        tsreason.evaluate("openai:m", items, out, base_url=server.url, price=[1, 1])
    stored = answers(out)
    assert (len(stored), len(server.calls)) == (48, 16)
    assert {one.prompt for one in stored} == set(map(prompt_of, server.bodies))
    assert sum(one.tokens_in for one in stored) == 1600 and sum(one.cost for one in stored) == pytest.approx(
        16 * 102e-6
    )


def test_a_line_that_a_crash_cut_short_is_skipped_and_harms_no_other(tmp_path):
    journal = Journal(tmp_path, "replies")
    journal.add("a", status="ok", text="A\u2028\ud800")
    journal.add("b", status="ok", text="B")
    journal.close()
    (path,) = tmp_path.iterdir()
    os.truncate(path, path.stat().st_size - 5)
    resumed = Journal(tmp_path, "replies")
    assert list(resumed.records) == ["a"]
    resumed.add("b", status="ok", text="C")
    resumed.add("b", status="ok", text="D")
    resumed.close()
    assert Journal(tmp_path, "replies").records["b"]["text"] == "C"


def test_the_key_of_a_call_covers_its_prompt_images_parameters_and_sample():
    base = Request(Prompt.of("a", "b"))
    changes = {"labels": ("A",), "max_tokens": 1, "temperature": 0.0, "sample": 1, "raw": True, "alphabet": "1"}
    changes |= {"stop_after": (",", 1), "prompt": Prompt.of("a", "b", Picture(b"png")), "tools": ({"name": "python"},)}
    changes |= {"opening": "Answer:"}
    assert changes.keys() == vars(base).keys()
    assert len({request_key(base), *(request_key(replace(base, **{k: v})) for k, v in changes.items())}) == 11


def test_a_changed_endpoint_setting_or_dataset_is_refused_and_another_model_is_asked_anew(items, out, tmp_path):
    with ChatServer() as server, ChatServer() as other:
        same = {"model": "openai:m", "data": items, "out": out, "base_url": server.url}
        tsreason.evaluate(**same)
        before = stored_text(out)
        for change, words in [
            ({"base_url": other.url}, "endpoint was"),
            ({"temperature": 1}, "temperature was"),
            ({"params": {"top_p": 0.5}}, "parameters was"),
            ({"rendering": "rows"}, "rendering was 'values' and is now 'rows'"),
            ({"limit": 2}, "other data"),
            ({"data": write_items(tmp_path / "other.jsonl", seed=1)}, "other data"),
        ]:
            with pytest.raises(InputError, match=words):
                tsreason.evaluate(**same | change)
        assert stored_text(out) == before
        tsreason.evaluate(**same | {"model": ["openai:m", "openai:n"], "concurrency": 3})
    assert [body["model"] for body in server.bodies] == ["m"] * 16 + ["n"] * 16


def test_changed_prompts_are_refused_and_a_further_condition_is_added(items, out, monkeypatch):
    tsreason.evaluate(reader, items, out)
    tsreason.evaluate(reader, items, out, conditions=["shuffled"])
    assert {one.condition for one in answers(out, status="ok")} == {"series", "blind", "shuffled"}
    monkeypatch.setattr("tsreason.render.numbers._shortest", "{:.3f}".format)
    with pytest.raises(InputError, match="series prompts differ"):
        tsreason.evaluate(reader, items, out)


def test_failed_and_too_long_calls_are_not_answers_and_are_tried_again(items, out):
    bad = [error(400, "Oops."), error(400, "Big.", "context_length_exceeded")]
    with ChatServer(lambda body: bad.pop() if bad else completion(reader(prompt_of(body)))) as server:
        asked = {"base_url": server.url, "conditions": ["series"], "concurrency": 1}
        report = tsreason.evaluate("openai:m", items, out, **asked)
        assert report.partial and score(report, task="qa") == 1
        assert len(answers(out, status="failed")) == len(answers(out, status="too_long")) == 1
        assert not tsreason.evaluate("openai:m", items, out, **asked).partial
    assert len(server.calls) == 10


def test_unparsed_replies_count_as_wrong(items, out):
    odd = [completion("I don't know."), completion(None), completion("A or B"), completion("<think>A")]
    with ChatServer(lambda body: odd.pop() if odd else completion(reader(prompt_of(body)))) as server:
        report = tsreason.evaluate("openai:m", items, out, base_url=server.url, conditions=["series"])
    assert (score(report, task="qa"), score(report, "unparsed", task="qa"), report.partial) == (0.5, 0.5, False)


def test_raw_replies_are_kept_and_read_anew_with_no_model(items, out, monkeypatch):
    tsreason.evaluate(lambda prompt: f"My vote: <{reader(prompt)}{reader(prompt)}>", items, out, conditions=["series"])
    assert score(tsreason.report(out), task="qa") == 0
    monkeypatch.setattr("tsreason.records.targets.choice.read_choice", lambda reply, options: "ABCD".index(reply[-2]))
    assert score(tsreason.report(out), task="qa") == 1


def test_log_probabilities_become_choices_and_ones_that_are_not_numbers_fail(items, out):
    class Scorer:
        scores_labels = True

        def identity(self):
            return {"version": 1}

        def ask(self, requests):
            odd = [(float("nan"), 0, 0, 0), (-float("inf"),) * 4]
            for position in reversed(range(len(requests))):
                yield position, Reply("ok", logprobs=odd.pop() if odd else (-2.0, -1.0, -float("inf"), -1.0))

    tsreason.evaluate(Scorer(), items, out, conditions=["series"])
    *good, failed, unparsed = answers(out)
    assert (failed.status, unparsed.status) == ("failed", "unparsed")
    assert {one.choice for one in good} == {1}
    assert good[0].probabilities == pytest.approx((0.1554, 0.4223, 0, 0.4223), abs=1e-4)


def test_the_written_letter_settles_a_tie_and_stands_where_the_letters_hold_almost_nothing(items, out):
    class Stored:
        scores_labels = True

        def identity(self):
            return {"version": 1}

        def ask(self, requests):
            for position in range(len(requests)):
                logprobs = (-0.7, -9.0, -0.7, -9.0) if position % 2 else (-9.0, -12.0, -13.0, -14.0)
                yield position, Reply("ok", "Answer: C", logprobs)

    tsreason.evaluate(Stored(), items, out, conditions=["series"])
    assert {one.choice for one in answers(out)} == {2}


def test_a_model_that_never_answered_leaves_no_trace_and_no_key_is_stored(items, out, monkeypatch):
    monkeypatch.setenv("MY_KEY", "sk-0123456789")
    with ChatServer(lambda body: by_hash(body) if body["model"] == "m" else error(404, "No.")) as server:
        with pytest.raises(InputError):
            tsreason.evaluate("openai:typo", items, out, base_url=server.url, limit=2)
        tsreason.evaluate("openai:m", items, out, base_url=server.url, api_key_env="MY_KEY")
    assert list(load_run(out).models) == ["openai:m"]
    assert "sk-0123456789" not in stored_text(out)


def test_a_function_that_always_raises_stops_with_its_error(items, out):
    with pytest.raises(RunError, match="ZeroDivisionError"):
        tsreason.evaluate(lambda prompt: 1 / 0, items, out)


def test_a_budget_is_the_runs_and_a_dry_run_counts_what_is_left(items, out):
    with ChatServer() as server:
        same = {"model": "openai:m", "data": items, "out": out, "base_url": server.url, "price": [1e4, 0]}
        first = tsreason.evaluate(**same, dry_run=True).iloc[0]
        assert (first.calls, server.calls, out.exists()) == (16, [], False)
        assert first.cost == pytest.approx(first.tokens_in / 100) and 40 < first.tokens_in / 16 < 120
        assert tsreason.evaluate(**same, budget=5.5).partial
        spent = len(server.calls)
        assert tsreason.evaluate(**same, budget=5.5).partial and len(server.calls) == spent in (4, 5)
        assert tsreason.evaluate(**same, dry_run=True).calls.item() == 16 - spent
        assert not tsreason.evaluate(**same, budget=20).partial
    assert len(server.calls) == 16


def test_a_price_that_is_given_late_covers_the_earlier_calls(items, out):
    with ChatServer() as server:
        tsreason.evaluate("openai:m", items, out, base_url=server.url, conditions=["series"])
        report = tsreason.evaluate("openai:m", items, out, base_url=server.url, price=[1, 50])
    assert report.usage.cost.item() == pytest.approx(16 * (100 + 2 * 50) / 1e6)


@pytest.mark.parametrize("batch", [False, True])
def test_the_remedy_for_a_server_without_log_probabilities_works(items, out, batch):
    with ChatServer() as server:
        with pytest.raises(InputError, match="--method generate"):
            tsreason.evaluate("openai:m", items, out, base_url=server.url, method="logprob", batch=batch)
        assert not tsreason.evaluate("openai:m", items, out, base_url=server.url, method="generate").partial


def test_a_resumed_budget_counts_the_models_that_have_finished(items, out):
    with ChatServer() as server:
        for _ in range(2):
            assert tsreason.evaluate(
                ["openai:m", "openai:n"], items, out, base_url=server.url, token_budget=2000
            ).partial
    assert 16 < len(server.calls) <= 2000 // 102


def test_a_batch_outlives_an_interrupted_command(items, out, monkeypatch):
    def interrupt(seconds):
        raise KeyboardInterrupt

    with ChatServer() as server:
        server.batch_status = "in_progress"
        with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
            patch.setattr("tsreason.llm.hosted.batch.time.sleep", interrupt)
            tsreason.evaluate("openai:m", items, out, base_url=server.url, batch=True)
        server.batch_status = "completed"
        assert not tsreason.evaluate("openai:m", items, out, base_url=server.url).partial
    assert (len(server.batches), server.calls) == (1, [])


def test_commands_at_once_in_one_folder_ask_nothing_twice(items, out):
    with ChatServer(delay=0.05) as server, ThreadPoolExecutor() as pool:
        models = ["openai:m", "openai:m", "openai:n"]
        list(pool.map(lambda model: tsreason.evaluate(model, items, out, base_url=server.url), models))
    assert len(server.calls) == len(answers(out, status="ok")) == 32


def test_deleting_a_models_folder_takes_it_out_of_the_run(items, out):
    tsreason.evaluate(["random", reader], items, out)
    shutil.rmtree(next((out / "models").glob("random-*")))
    assert set(tsreason.report(out).scores["model"]) == {"reader"}


def test_a_folder_with_other_contents_is_left_alone(items, out):
    (out / "data").mkdir(parents=True)
    with pytest.raises(InputError, match="not a tsreason run"):
        tsreason.evaluate("random", items, out)
    assert [path.name for path in out.rglob("*")] == ["data"]


def test_a_run_of_format_1_opens_and_a_later_format_is_refused(out):
    shutil.copytree(STORED, out)
    found = {(one.model, one.item_id, one.condition): one for one in load_run(out).answers}
    assert found["reader", "item-1", "series"].choice == load_run(out).data.items[0].target.answer
    assert found["naive", "f0", "history"].quantiles[:, 4].tolist() == [9.15] * 4
    manifest = json.loads((out / "run.json").read_text())
    (out / "run.json").write_text(json.dumps(manifest | {"format": 99}))
    with pytest.raises(InputError, match="Upgrade"):
        load_run(out)


def test_a_condition_that_forecasts_already_have_can_be_added_for_questions(tmp_path):
    def captioned(**options):
        options |= {"suite": "quick", "tasks": ["qa", "forecast"], "limit": 8, "references": False}
        scores = tsreason.evaluate(lambda prompt: "A", out=tmp_path, **options).scores
        return set(scores[scores.condition == "caption"].task)

    assert captioned() == {"forecast"}
    assert captioned(conditions=["caption"]) == {"forecast", "qa"}
    assert captioned() == {"forecast", "qa"}
