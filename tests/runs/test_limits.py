"""Replies that end at a token limit are lost answers, and a higher limit brings them back."""

import json
import re
import zlib

import pytest
from chat_server import ChatServer, completion, error, prompt_of
from own_items import answers, cli, forecast_data, reader, score, write_items

import tsreason
from tsreason.errors import InputError
from tsreason.llm.protocol import Reply

ROWS = "\n".join(f"2024-01-{day}, 7" for day in range(25, 29))


def needing(tokens, share=0.8, text=reader):
    """A model that is always right, but needs this many tokens for a share of the prompts."""

    def respond(body):
        is_long = zlib.crc32(prompt_of(body).encode()) % 100 < 100 * share
        if is_long and (limit := body.get("max_tokens", 64)) < tokens:
            return completion("Let me see. The answer is A, unless", "length", usage=(100, limit))
        return completion(text(prompt_of(body)))

    return respond


def test_a_model_that_is_cut_off_gets_no_verdict_or_rank_and_the_limit_is_named(tmp_path):
    items, out = write_items(tmp_path / "items.jsonl", series=40), tmp_path / "run"
    with ChatServer(needing(500)) as server:
        done = cli(
            "eval", "openai:m", "random", "--data", items, "--out", out, "--base-url", server.url, "--max-tokens", 90
        )
    assert done.returncode == 1 and "cut off at the token limit" in done.stderr
    report = tsreason.report(out)
    (verdict,) = report.verdicts.query("model == 'openai:m'").itertuples()
    assert verdict.finding == "no verdict"
    assert "The limit is 90 tokens" in verdict.reason and "--max-tokens" in verdict.reason
    assert report.leaderboard.query("model == 'openai:m'")["rank"].isna().all() and report.comparisons.empty
    assert score(report, model="openai:m", condition="series") == 1


@pytest.mark.parametrize("first", [None, 90])
def test_a_higher_limit_asks_again_for_the_cut_replies_alone_and_both_tries_are_paid_for(tmp_path, first):
    items, out = write_items(tmp_path / "items.jsonl", series=10), tmp_path / "run"
    with ChatServer(needing(500, share=0.5)) as server:
        same = {"model": "openai:m", "data": items, "out": out, "base_url": server.url}
        assert tsreason.evaluate(**same, max_tokens=first).partial
        cut = len(answers(out, status="cut"))
        if first:
            assert tsreason.evaluate(**same, max_tokens=first).partial and len(server.calls) == 40
            assert tsreason.evaluate(**same, max_tokens=first, dry_run=True).calls.item() == 0
        for _ in range(2):
            report = tsreason.evaluate(**same, max_tokens=500)
    assert not report.partial and score(report, condition="series") == 1
    assert 10 < cut == len(server.calls) - 40
    assert report.usage.tokens_in.item() == 100 * len(server.calls)


def test_the_limit_moves_for_every_model_once_one_was_cut_and_can_come_down_again(tmp_path):
    def respond(body):
        if body["max_tokens"] > 4000:
            return error(400, "At most 4000.")
        return needing(500, share=body["model"] == "slow")(body)

    with ChatServer(respond) as server:
        same = {"data": write_items(tmp_path / "items.jsonl"), "out": tmp_path / "run", "base_url": server.url}
        tsreason.evaluate("openai:quick", **same, max_tokens=90)
        with pytest.raises(InputError, match="max_tokens was 90"):
            tsreason.evaluate("openai:quick", **same, max_tokens=500)
        both = ["openai:quick", "openai:slow"]
        assert [tsreason.evaluate(both, **same, max_tokens=n).partial for n in (90, 9000, 500)] == [True, True, False]
    assert sum(body["model"] == "quick" for body in server.bodies) == 16


def test_a_forecast_does_not_rest_on_the_few_samples_that_were_short_enough(tmp_path):
    def respond(body):
        is_long = body["seed"] % 5 > 0 and body["max_tokens"] < 500
        return completion("Well", "length", usage=(9, 20)) if is_long else completion(ROWS)

    with ChatServer(respond) as server:
        same = {"data": forecast_data(), "out": tmp_path, "base_url": server.url, "references": False}
        assert tsreason.evaluate("openai:m", **same, max_tokens=20, params={"seed": 0}).usage.cut.item() == 6
        assert not tsreason.evaluate("openai:m", **same, max_tokens=500, params={"seed": 0}).partial


def test_a_forecast_that_is_cut_off_is_lost_and_not_replaced_by_the_fallback(tmp_path):
    with ChatServer(needing(500, share=1, text=lambda prompt: ROWS)) as server:
        same = {"data": forecast_data(), "out": tmp_path, "base_url": server.url, "samples": 2, "references": False}
        report = tsreason.evaluate("openai:m", **same, max_tokens=20)
        assert {one.status for one in answers(tmp_path)} == {"cut"} and len(server.calls) == 12
        assert set(report.verdicts.finding) == {"no verdict"} and "crps" not in set(report.scores.metric)
        assert not tsreason.evaluate("openai:m", **same, max_tokens=500).partial
    assert {one.quantiles[0, 4] for one in answers(tmp_path)} == {7}


def test_a_stored_fallback_that_stood_in_for_cut_replies_is_lost_too_and_is_asked_again(tmp_path):
    with ChatServer(lambda body: completion(ROWS if "max_tokens" in body else "Well")) as server:
        same = {"data": forecast_data(), "out": tmp_path, "base_url": server.url, "samples": 1, "references": False}
        tsreason.evaluate("openai:m", **same)
        for path in tmp_path.glob("models/*/*.jsonl"):  # as 0.1.0 stored them
            path.write_text(re.sub(r', "check": "\w+"', "", path.read_text()).replace('"ok"', '"cut"'))
        assert {one.status for one in answers(tmp_path)} == {"cut"}
        tsreason.evaluate("openai:m", **same, max_tokens=500)
    assert {one.status for one in answers(tmp_path)} == {"ok"}


class Thinker:
    """Stands for a local model that thinks for 3,000 tokens before it writes anything."""

    scores_labels = may_think = True

    def __init__(self):
        self.limits = set()

    def identity(self):
        return {"version": 1}

    def ask(self, requests):
        for position, request in enumerate(requests):
            self.limits.add(request.max_tokens)
            answer = json.dumps({"adjustments": []}) if "adjustments" in request.prompt.text else ROWS
            whole = Reply("ok", f"<think>Hm.</think>{answer}", tokens_in=9, tokens_out=3000)
            yield position, whole if request.max_tokens > 3000 else Reply("cut", "<think>", None, 9, request.max_tokens)


@pytest.mark.parametrize("method", ["direct", "guided"])
def test_a_thinking_model_has_room_to_think_before_a_forecast_and_max_tokens_is_obeyed(tmp_path, method):
    same = {"data": forecast_data(), "forecast_method": method, "conditions": ["caption"], "references": False}
    tsreason.evaluate(Thinker(), out=tmp_path / "default", **same)
    assert {one.status for one in answers(tmp_path / "default")} == {"ok"}
    tsreason.evaluate(limited := Thinker(), out=tmp_path / "limited", max_tokens=777, **same)
    assert limited.limits == {777} and {one.status for one in answers(tmp_path / "limited")} == {"cut"}


def test_a_real_local_model_goes_on_under_a_higher_limit(tmp_path):
    items = write_items(tmp_path / "items.jsonl", series=1, length=6)
    same = {"data": items, "out": tmp_path / "run", "method": "generate", "conditions": ["series"]}
    assert tsreason.evaluate("hf:openai-community/gpt2", **same, max_tokens=1).partial
    assert not tsreason.evaluate("hf:openai-community/gpt2", **same, max_tokens=64).partial
