"""`--open`: the same questions with no options."""

import json
import re
from collections import defaultdict
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from own_items import reader, score, shown_numbers, write_items

import tsreason
from tsreason.api.data import selected_by
from tsreason.errors import InputError
from tsreason.options.evaluation import Selection
from tsreason.records import Question
from tsreason.runs.folder import load_run

ASKED = {"suite": "quick", "tasks": ["qa", "whatif"]}


@pytest.fixture(scope="module")
def closed_and_open():
    return [selected_by(Selection(**ASKED, open=is_open)).whole() for is_open in (False, True)]


def test_an_open_answer_is_unrounded_and_nearest_to_the_right_option(closed_and_open):
    closed, opened = closed_and_open
    choices = {item.id: item.target for item in closed.items}
    assert {item.target.sort for item in opened.items} == {"number", "change", "time"}
    assert not any("nearest" in item.question for item in opened.items)
    for item in (item for item in opened.items if item.kind != "event-duration"):  # one of its options has no number
        options, answer = list(map(item.target.read, choices[item.id].options)), item.target.answer
        nearest = options.index(answer) if answer in options else np.abs(np.subtract(options, answer)).argmin()
        assert nearest == choices[item.id].answer, item.id


def test_the_tolerance_of_a_mean_is_about_the_mean_of_the_readings(closed_and_open):
    opened = closed_and_open[1]
    means = [item for item in opened.items if item.kind == "mean"]
    for item in means:
        query = json.loads(item.query)
        mean = opened.series_of(item)[0].values[query["starts"][0] :][: query["width"]].mean()
        reach = item.target.tolerance
        assert [item.target.score(float(mean + share * reach)) for share in (-1.02, -0.98, 0.98, 1.02)] == [0, 1, 1, 0]
    assert means


def test_every_kind_with_numbers_or_times_for_options_is_asked(closed_and_open):
    closed, opened = closed_and_open
    numeric = {
        item.kind for item in closed.items if all(re.match(r"[-+]?\d(?!.* to )", o) for o in item.target.options)
    }
    assert {item.kind for item in opened.items} == numeric


def test_siblings_have_the_same_words_and_answers_that_exclude_each_other(closed_and_open):
    sets = defaultdict(list)
    for item in closed_and_open[1].having(Question).values():
        sets[item.set_id].append(item)
    for items in sets.values():
        assert (len(items), len({(item.question, item.target.instruction) for item in items})) == (4, 1)
        assert not any(one.target.overlaps(other.target) for one, other in combinations(items, 2))


def test_exported_prompts_can_be_answered_and_a_limit_counts_open_items(tmp_path):
    assert tsreason.prompts(out=tmp_path / "p.jsonl", open=True, limit=80, conditions=["series"], **ASKED) == 80
    rows = pd.read_json(tmp_path / "p.jsonl", lines=True, dtype=False)
    assert not rows.prompt.str.contains(r"\nA\. ").any()
    rows.rename(columns={"answer": "reply"}).to_json(tmp_path / "r.jsonl", orient="records", lines=True)
    report = tsreason.evaluate(f"replies:{tmp_path / 'r.jsonl'}", out=tmp_path / "run", open=True, **ASKED)
    assert set(report.answers.accuracy) == {1} and len(load_run(tmp_path / "run").answers) == 80


def test_a_guess_from_the_words_alone_never_uses_the_series_though_it_beats_every_constant(closed_and_open, tmp_path):
    first_siblings = {item.question: item.target.right_reply for item in reversed(closed_and_open[1].items)}

    def knows_the_words(prompt):
        return first_siblings[prompt.rpartition("Question: ")[2].split("\n")[0]] if "Series" in prompt else "No idea."

    report = tsreason.evaluate([knows_the_words, "solver"], out=tmp_path, open=True, **ASKED)
    findings = report.verdicts.query("task == 'all'").set_index("model").finding
    assert dict(findings) == {"knows_the_words": "no better than chance", "solver": "uses the series"}
    assert score(report, model="knows_the_words", task="qa", condition="series") > 0.2


def test_your_own_numeric_options_are_opened_too(tmp_path):
    def computes(prompt):
        return str((max if "largest" in prompt else min)(shown_numbers(prompt) or [999]))

    report = tsreason.evaluate(computes, write_items(tmp_path / "items.jsonl"), tmp_path / "run", open=True)
    assert (score(report, condition="series"), score(report, condition="blind")) == (1, 0)


def test_data_with_nothing_to_open_is_refused(tmp_path):
    row = {"series": [1, 2], "question": "Shape?", "options": ["up", "down"], "answer": "A"}
    (tmp_path / "items.jsonl").write_text(json.dumps(row))
    with pytest.raises(InputError, match="--open needs questions"):
        tsreason.evaluate(reader, tmp_path / "items.jsonl", tmp_path / "run", open=True)


@pytest.mark.parametrize(
    ("options", "unit"),
    [
        (["1,000 kg", "2,000 kg"], "kg"),
        (["2 or more", "4 or more"], None),
        (["2 am", "4 am"], None),
        (["2nd", "4th"], None),
    ],
)
def test_only_options_that_are_plain_amounts_are_opened(options, unit, tmp_path):
    rows = [{"series": [1, 2], "question": "Q?", "options": own, "answer": "A"} for own in (["1 m", "2 m"], options)]
    (tmp_path / "items.jsonl").write_text("\n".join(map(json.dumps, rows)))
    items = selected_by(Selection(data=tmp_path / "items.jsonl", open=True)).whole().items
    assert [item.target.unit for item in items] == (["m", unit] if unit else ["m"])
