"""The promises of matched sets, checked on the prompts that really go out."""

import hashlib
import re
from collections import Counter, defaultdict

import numpy as np
import pytest
from own_items import score, shown_numbers

import tsreason
from tsreason.io.store.columns import make_dataset
from tsreason.io.store.reading import read_dataset
from tsreason.io.store.shards import as_one_shard
from tsreason.options.evaluation import Style
from tsreason.records.targets.choice import LETTERS
from tsreason.render.questions import Prompter
from tsreason.tasks.selection import select

CHOICE_TASKS = ["etiology", "qa", "whatif"]


@pytest.fixture(scope="module", params=[0, 1, 2])
def generated(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("generated")
    tsreason.generate(series=48, seed=request.param, out=folder, tasks=CHOICE_TASKS, workers=1)
    return read_dataset(folder)


def guesser(salt):
    def guess(prompt):
        letters = re.findall(r"^([A-Z])\. ", prompt.rpartition("Question:")[2], re.M)
        return letters[hashlib.sha256(f"{salt}{prompt}".encode()).digest()[0] % len(letters)]

    return guess


@pytest.mark.parametrize("limit", [None, 1, 37, 250])
@pytest.mark.parametrize("style", [Style(), Style("plot", reasoning=True)])
def test_every_function_of_the_blind_prompt_scores_exactly_chance(generated, limit, style):
    """Among the items of a kind that share a blind prompt, each letter is right equally often. So no function gains."""
    data = select(as_one_shard(generated), limit=limit).whole()
    prompter = Prompter(data, style)
    keys, prompts_of_set = defaultdict(Counter), defaultdict(set)
    for item in data.items:
        prompt = prompter.prompt(item, "blind")
        keys[item.kind, prompt, len(item.target.options)][item.target.answer] += 1
        prompts_of_set[item.set_id].add(prompt)
    assert {len(prompts) for prompts in prompts_of_set.values()} == {1}
    for (kind, _, options), counts in keys.items():
        assert len(counts) == options and len(set(counts.values())) == 1, kind


def test_the_length_of_what_is_shown_is_the_same_across_a_set(generated):
    prompter, lengths = Prompter(generated, Style()), defaultdict(set)
    for item in generated.items:
        lengths[item.set_id].add(len(shown_numbers(prompter.prompt(item, "series").text)))
    assert all(len(found) == 1 and min(found) >= 32 for found in lengths.values())


def test_guessers_score_exactly_chance_when_blind_and_refusing_is_not_using_the_series(generated, tmp_path):
    calls = []

    def refuses_when_blind(prompt):
        calls.append(prompt)
        return guesser("x")(prompt) if shown_numbers(prompt) else "I cannot see the series."

    models = {"hash": guesser("y"), "always C": lambda prompt: "C", "refuser": refuses_when_blind}
    report = tsreason.evaluate({**models, "solver": "solver", "random": "random"}, generated, tmp_path, limit=400)
    data = select(as_one_shard(generated), limit=400).whole()
    for task in CHOICE_TASKS:
        chances = [1 / len(item.target.options) for item in data.items if item.task == task]
        for model in ("hash", "solver", "random"):
            assert score(report, model=model, task=task, condition="blind") == pytest.approx(
                sum(chances) / len(chances)
            )
        assert score(report, model="solver", task=task, condition="series") == 1
        assert score(report, "unparsed", model="refuser", task=task, condition="blind") == 1
    assert len(calls) == len(set(calls)) <= len(data.items) + len({item.set_id for item in data.items})
    said = report.verdicts.astype(str).agg(" ".join, axis=1).str.lower()
    using = report.verdicts[said.str.contains("uses the series")]
    assert "solver" in set(using["model"]) and "refuser" not in set(using["model"])


def test_a_model_that_reads_the_numbers_in_the_prompt_beats_chance_only_when_it_sees_them(generated, tmp_path):
    def looks_up_the_value(prompt):
        values = shown_numbers(prompt)
        if not values:
            return "B"
        start, end, asked = (
            np.datetime64(re.search(rf"{before}(\d{{4}}(-\d\d)*( [\d:]+\d)?)", prompt, re.M)[1], "s")
            for before in (r"^Setting: .* from ", r"^Series \(until ", r"^Question: .*?")
        )
        value = values[round((asked - start) / (end - start) * (len(values) - 1))]
        options = [float(text) for text in re.findall(r"^[A-D]\. (-?[\d.]*\d)", prompt, re.M)]
        return LETTERS[np.abs(np.array(options) - value).argmin()]

    items = [item for item in generated.items if item.kind == "value-at"]
    data = make_dataset("look-ups", generated.series.values(), items)
    report = tsreason.evaluate(looks_up_the_value, data, tmp_path, conditions=["series", "blind", "shuffled"])
    assert len(items) >= 12
    assert [score(report, task="qa", condition=name) for name in ("series", "blind")] == [1, 0.25]
    assert score(report, task="qa", condition="shuffled") < 0.7
