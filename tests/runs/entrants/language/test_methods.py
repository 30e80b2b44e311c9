"""Scoring by the options' text, choosing a method, and several rows of one model."""

import json

import numpy as np
import pytest
import torch
import transformers
from chat_server import ChatServer
from own_items import forecast_data, reader, score, write_items
from tiny_models import save_tiny

import tsreason
from tsreason.errors import InputError
from tsreason.io.store.columns import make_dataset
from tsreason.llm.protocol import Reply
from tsreason.records import Channel, Item, Series
from tsreason.records.targets.choice import Choice
from tsreason.runs.folder import load_run
from tsreason.tasks.easy import easy_questions

SMALL = "hf:HuggingFaceTB/SmolLM2-135M-Instruct"


@pytest.fixture(scope="module")
def highest(tmp_path_factory):
    """Six numbers, and four of them as the options, so that occurring in the series is no help."""
    rng, path = np.random.default_rng(8), tmp_path_factory.mktemp("highest") / "items.jsonl"
    with path.open("w") as file:
        for number in range(48):
            values = rng.choice(np.arange(10, 100), 6, replace=False).tolist()
            options = rng.choice(sorted(values)[:-1], 3, replace=False).tolist()
            options.insert(number % 4, max(values))
            row = {"series": values, "question": "What is the highest value?", "answer": "ABCD"[number % 4]}
            print(json.dumps(row | {"options": list(map(str, options))}), file=file)
    return path


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tiny")
    save_tiny("llama", folder)
    return folder


class Scorer:
    """Scores texts by a function of the prompt and the label, and counts its calls."""

    scores_labels = scores_texts = True

    def __init__(self, logprob):
        self.logprob, self.asked = logprob, []

    def identity(self):
        return {"version": 1}

    def ask(self, requests):
        self.asked += requests
        for position, one in enumerate(requests):
            yield position, Reply("ok", logprobs=tuple(self.logprob(one.prompt, label) for label in one.labels))


def knows_the_easy_ones(by_letter):
    data = easy_questions()
    right = {tuple(data.series_of(item)[0].values): item.target for item in data.items}

    def logprob(prompt, label):
        shown = [part.channels[0].values for part in prompt.messages[0].parts if hasattr(part, "channels")]
        target = right.get(tuple(shown[0])) if shown else None
        known = [target.texts[target.answer], target.right_reply if by_letter else "B"] if target else ["B"]
        return -1.0 if label in known else -50.0

    return Scorer(logprob)


def test_under_defaults_a_model_that_cannot_use_letters_is_found_to_use_the_series(highest, tmp_path):
    report = tsreason.evaluate(SMALL, highest, tmp_path)
    assert list(report.verdicts.finding) == ["uses the series"]
    trial = load_run(tmp_path).models[SMALL]["method_trial"]
    assert (trial["chosen"], trial["right by letter"], trial["commonest letter"]) == ("text", 0.25, 1)
    assert "likelihood of each option's text" in report.results[0].cautions[0]


def test_a_model_that_ignores_the_series_never_uses_it_and_blind_is_exactly_chance(highest, tmp_path):
    prefers_large = Scorer(lambda prompt, label: -1.0 / (1 + sum(map(ord, label[:1]))) * len(label))
    matched = tsreason.evaluate(prefers_large, suite="quick", tasks=["qa"], limit=200, out=tmp_path / "matched")
    assert {score(matched, condition=name) for name in ("series", "blind")} == {0.25}
    leaky = tsreason.evaluate(prefers_large, highest, tmp_path / "leaky")
    assert score(leaky, condition="series") > 0.6  # the largest option is the right one
    assert "uses the series" not in {*matched.verdicts.finding, *leaky.verdicts.finding}


@pytest.mark.parametrize(("by_letter", "method"), [(True, "log-probability"), (False, "likelihood of the option's")])
def test_the_method_is_chosen_once_on_examples_that_are_not_scored(by_letter, method, highest, tmp_path):
    model = knows_the_easy_ones(by_letter)
    assert tsreason.evaluate(model, highest, tmp_path).usage.method[0].startswith(method)
    assert len(model.asked) == 2 * len(easy_questions().items) + 2 * 48
    model.asked.clear()
    tsreason.evaluate(model, highest, tmp_path)
    tsreason.evaluate(model, highest, tmp_path, method="logprob" if by_letter else "text")
    tsreason.evaluate(model, highest, dry_run=True)
    assert model.asked == []


def test_one_letter_throughout_is_said_and_earns_no_verdict_where_we_only_compared_letters(highest, tmp_path):
    models = {"scored": knows_the_easy_ones(by_letter=False)}
    scored = tsreason.evaluate(models, highest, tmp_path / "a", method="logprob").verdicts.iloc[0]
    wrote = tsreason.evaluate(lambda prompt: "C", highest, tmp_path / "b").verdicts.iloc[0]
    assert scored.finding == "no verdict" and "B is 100.0%" in scored.reason and "--method text" in scored.reason
    assert wrote.finding != "no verdict" and "one letter throughout: C" in wrote.reason


def test_the_likelihoods_are_a_plain_passs_and_options_are_compared_by_the_character(tiny, tmp_path):
    options = ("It rises", "It rises and then falls for good.", "It falls", "It")
    item = Item("i", "qa", "k", "i", ("s",), Choice(options, 0), question="What does it do?")
    data = make_dataset("one", [Series("s", (Channel(np.arange(4.0)),))], [item])
    tsreason.evaluate(f"hf:{tiny}", data, tmp_path, method="text", conditions=["series"])
    (answer,) = load_run(tmp_path).answers
    assert answer.prompt.endswith("What does it do?\nAnswer:") and "rises" not in answer.prompt
    tokenizer = transformers.AutoTokenizer.from_pretrained(tiny)
    network, expected = transformers.AutoModelForCausalLM.from_pretrained(tiny), []
    for text in item.target.texts:
        start, tokens = len(tokenizer(answer.prompt).input_ids), tokenizer(f"{answer.prompt} {text}").input_ids
        with torch.no_grad():
            logprobs = network(torch.tensor([tokens])).logits[0].log_softmax(-1)
        expected.append(sum(float(logprobs[at - 1, tokens[at]]) for at in range(start, len(tokens))))
    (stored,) = tmp_path.glob("models/*/replies-*")
    assert json.loads(stored.read_text())["logprobs"] == pytest.approx(expected, abs=1e-3)
    assert answer.choice == np.argmax(np.divide(expected, list(map(len, item.target.texts))))


def test_a_long_option_is_not_at_a_loss_for_its_length():
    target = Choice(("No", "It rises slowly and then falls"), 1)
    assert target.read_likelihoods([-2.0 * len(target.texts[0]), -1.0 * len(target.texts[1])])[0] == 1


def test_a_hosted_model_is_refused_the_text_method(highest, tmp_path):
    with ChatServer() as server, pytest.raises(InputError, match="openai:m cannot give"):
        tsreason.evaluate("openai:m", highest, tmp_path, method="text", base_url=server.url)


def test_renderings_and_methods_are_rows_of_one_report_that_equal_separate_runs(tiny, tmp_path):
    items, name = write_items(tmp_path / "items.jsonl"), f"hf:{tiny}"
    both = tsreason.evaluate([name, "random"], items, tmp_path / "both", rendering="values,rows", method="logprob,text")
    rows = [f"{name} ({shown}, {method})" for shown in ("values", "rows") for method in ("logprob", "text")]
    assert list(both.usage.model) == [*rows, "random"]
    alone = tsreason.evaluate(name, items, tmp_path / "alone", rendering="rows", method="text").answers
    assert list(both.answers.query("model == @rows[3]").reply) == list(alone.reply)


def test_rows_make_a_models_forecasts_once(tmp_path):
    report = tsreason.evaluate(reader, forecast_data(), tmp_path, rendering=["values", "rows"], references=False)
    assert set(report.answers.model) == {"reader (values)"}


def test_the_labelled_control_shows_what_is_lost_to_counting(tmp_path):
    def cannot_count(prompt):
        rows = dict(line.split(", ") for line in prompt.split("\n") if line[:1].isdigit() and ", " in line)
        return rows.get("5", "0")

    rows = [
        {"series": list(range(n, n + 9)), "question": "The fifth?", "answer": n + 4, "tolerance": 0} for n in range(20)
    ]
    (path := tmp_path / "items.jsonl").write_text("\n".join(map(json.dumps, rows)))
    report = tsreason.evaluate(cannot_count, path, tmp_path / "run", conditions="series,labelled")
    assert list(report.controls.query("against == 'labelled'").value) == [-1]


def test_picking_the_longest_text_throughout_is_said_and_earns_no_verdict(tmp_path):
    options = ["Up", "Down", "Flat at first", "It goes round and round in circles"]
    rows = [{"series": [n, 2], "question": "Shape?", "options": options, "answer": "ABC"[n % 3]} for n in range(24)]
    (path := tmp_path / "items.jsonl").write_text("\n".join(map(json.dumps, rows)))
    verdict = tsreason.evaluate(Scorer(lambda prompt, label: -9.0), path, tmp_path / "run", method="text").verdicts
    assert verdict.finding[0] == "no verdict" and "the longest option" in verdict.reason[0]


def test_rows_that_a_spent_budget_leaves_unasked_are_still_reported(highest, tmp_path):
    with ChatServer() as server:
        options = {"base_url": server.url, "rendering": "values,rows,digits", "token_budget": 1000}
        report = tsreason.evaluate("openai:m", highest, tmp_path, **options)
    assert report.partial and list(report.usage.missing)[1:] == [96, 96]
