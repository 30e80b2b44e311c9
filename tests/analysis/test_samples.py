"""Questions that are asked more than once."""

from collections import Counter
from itertools import combinations, cycle

import numpy as np
import pandas as pd
import pytest
from chat_server import ChatServer, completion, error, prompt_of
from made_runs import questions, row
from own_items import write_items
from small_ladder import ladder
from tiny_models import save_tiny

import tsreason
from tsreason.errors import InputError


def scripted(replies):
    """Each prompt gets these replies in turn."""
    turns = {}

    def model(prompt):
        return next(turns.setdefault(prompt, cycle(replies)))

    model.version = "1"
    return model


def test_the_mean_the_vote_and_pass_at_k_are_those_worked_out_by_hand(tmp_path):
    replies = ["A", "B", "A", "no idea", "C"]
    scores = tsreason.evaluate(scripted(replies), questions(6, 2), tmp_path, samples=5).scores
    # Each letter is right on a quarter of the items.
    expected = {"accuracy": 0.2, "majority": 0.25, "unparsed": 0.2, "set_accuracy": 0}
    for k in (2, 4, 5):
        expected[f"pass@{k}"] = np.mean([right in drawn for right in "ABCD" for drawn in combinations(replies, k)])
    for condition in ("series", "blind"):
        found = scores[scores.condition == condition]
        assert dict(zip(found.metric, found.value, strict=True)) == pytest.approx(expected)


def test_a_tied_vote_is_shared_so_that_blind_stays_at_chance(tmp_path):
    report = tsreason.evaluate(scripted("AB"), questions(6, 2), tmp_path, samples=2)
    assert row(report.scores, task="qa", condition="blind", metric="majority").value == 0.25
    assert Counter(report.replies.query("condition == 'series'").choice) == {0: 48, 1: 48}


def test_repeating_an_answer_does_not_narrow_its_interval(tmp_path):
    def steady(prompt):
        return "ABCD"[sum(prompt.encode()) % 4]

    once, often = (
        row(
            tsreason.evaluate(steady, questions(6, 2), tmp_path / str(k), samples=k).scores,
            task="qa",
            condition="series",
            metric="accuracy",
        )
        for k in (1, 8)
    )
    assert (often.n, often.value, often.low, often.high) == (24, once.value, once.low, once.high)


def test_samples_are_separate_calls_that_resume_and_can_be_added_to(tmp_path):
    items, asked = write_items(tmp_path / "items.jsonl", series=2), {"conditions": ["series"], "retries": 0}

    def second_seed_fails(body):
        return error(400, "No.") if body["seed"] == 1 and "smallest" in prompt_of(body) else completion("A")

    with ChatServer(second_seed_fails) as server:
        asked |= {"base_url": server.url, "params": {"seed": 0}}
        report = tsreason.evaluate("openai:m", items, tmp_path / "run", samples=2, **asked)
        assert Counter(report.answers.status) == {"ok": 2, "failed": 2}
        server.respond = lambda body: completion("B")
        assert list(tsreason.evaluate("openai:m", items, tmp_path / "run", samples=3, dry_run=True, **asked).calls) == [
            6
        ]
        report = tsreason.evaluate("openai:m", items, tmp_path / "run", samples=3, **asked)
        fewer = tsreason.evaluate("openai:m", items, tmp_path / "run", samples=2, **asked)
    assert (len(fewer.replies), fewer.partial) == (8, False)
    assert Counter(body["seed"] for body in server.bodies) == {0: 4, 1: 6, 2: 4}
    assert (report.partial, report.usage.tokens_in[0]) == (False, 1200)


def test_a_local_models_samples_differ_and_are_the_same_in_every_run(tmp_path):
    save_tiny("llama", tmp_path / "tiny")
    items, options = write_items(tmp_path / "items.jsonl", series=1), {"samples": 3, "max_tokens": 6}
    first, again = (tsreason.evaluate(f"hf:{tmp_path / 'tiny'}", items, tmp_path / name, **options) for name in "ab")
    assert list(first.replies.reply) == list(again.replies.reply)
    assert first.replies.reply.nunique() == len(first.replies) == 12


def test_a_climb_is_judged_by_the_mean_of_its_samples(tmp_path):
    data = ladder(levels=range(4))
    right = {item.id: item.target.right_reply for item in data.items}
    tsreason.prompts(data, tmp_path / "prompts.jsonl", conditions=["series"])
    rows = pd.read_json(tmp_path / "prompts.jsonl", lines=True)
    turns = {one.prompt: cycle(["I cannot tell.", right[one.id]]) for one in rows.itertuples()}
    report = tsreason.evaluate(
        lambda prompt: next(turns[prompt]), data, tmp_path / "run", samples=2, conditions=["series"], references=False
    )
    found = report.scores[report.scores.metric.isin(["height", "majority", "pass@2"])]
    assert set(zip(found.metric, found.value, strict=True)) == {("height", 2), ("majority", 1), ("pass@2", 1)}


@pytest.mark.parametrize(
    ("options", "message"),
    [({"method": "logprob"}, "cannot go with --method logprob"), ({"temperature": 0}, "would be the same")],
)
def test_samples_are_never_silently_ignored(options, message, tmp_path):
    with pytest.raises(InputError, match=message):
        tsreason.evaluate("hf:any", questions(2, 1), tmp_path, samples=4, **options)
