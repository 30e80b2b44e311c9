"""Every command that takes a group takes all of it, on the command line and in Python."""

import re
import sys
from dataclasses import fields

import pandas as pd
import pytest
from chat_server import ChatServer, completion
from own_items import cli, write_items

import tsreason
from tsreason.errors import InputError
from tsreason.options.evaluation import Backend, Selection, Spending
from tsreason.options.groups import flag_of

ASKS, SELECTS = ("eval", "backtest", "audit", "author"), ("eval", "prompts", "export", "audit", "quiz")


@pytest.mark.parametrize("command", sorted({*ASKS, *SELECTS}))
def test_help_shows_each_group_whole_under_its_heading(command):
    sections = dict(re.findall(r"^(\S.*):\n((?:  .*\n)+)", cli(command, "--help").stdout, re.M))
    for group in [Backend, Spending] * (command in ASKS) + [Selection] * (command in SELECTS):
        flags = {field.metadata["rule"].flag or flag_of(field.name) for field in fields(group)}
        renamed = {"--context"} if command == "backtest" else set()
        assert set(re.findall(r"^  (--[\w-]+)", sections[group.title], re.M)) == flags - renamed


def test_a_backtest_sends_the_back_ends_options_and_keeps_to_a_budget(tmp_path):
    pd.DataFrame({"y": range(60)}).to_csv(table := tmp_path / "table.csv", index=False)
    with ChatServer(lambda body: completion("No.", usage=(1000, 0))) as server:
        backend = "--base-url", server.url, "--param", "top_p=0.5", "--price", "1000,0", "--budget", 3.5
        done = cli(
            "backtest",
            table,
            "--horizon",
            2,
            "--model",
            "openai:m",
            "--no-references",
            "--out",
            tmp_path / "run",
            *backend,
        )
    assert done.returncode == 1 and "budget is spent" in done.stderr
    assert [body["top_p"] for body in server.bodies] == [0.5] * 3


@pytest.mark.skipif(sys.platform != "linux", reason="the sandbox needs Linux")
def test_an_authors_budget_counts_what_earlier_commands_spent(tmp_path):
    with ChatServer(lambda body: completion("No.", usage=(5000, 0))) as server:
        for _ in range(2):
            with pytest.raises(tsreason.RunError, match="budget is spent"):
                tsreason.author("openai:m", tmp_path / "made", base_url=server.url, token_budget=16_000)
    assert len(server.bodies) == 3


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"limt": 4}, "Did you mean 'limit'"),
        ({"limit": 0}, "--limit must be a whole number, 1 or more"),
        ({"limit": True}, "--limit must be a whole number"),
        ({"temperature": float("nan")}, "--temperature must be a number of 0 or more"),
        ({"timeout": 0}, "--timeout must be a number above zero"),
        ({"reasoning": "no"}, "--reasoning must be True or False"),
        ({"rendering": "row"}, "Did you mean 'rows'"),
    ],
)
def test_a_bad_option_is_named_before_any_work(tmp_path, options, words):
    with pytest.raises(InputError, match=words):
        tsreason.evaluate("random", write_items(tmp_path / "items.jsonl"), tmp_path / "run", **options)
    assert not (tmp_path / "run").exists()
