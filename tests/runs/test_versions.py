"""A user's own model: its answers are reused only under a version that the user states."""

import shutil
from functools import partial, wraps
from pathlib import Path

import numpy as np
import pytest
from own_items import answers, forecast_data, reader, score, write_items

import tsreason
from tsreason.errors import InputError
from tsreason.llm.identity import name_of
from tsreason.llm.protocol import Reply
from tsreason.runs.folder import load_run


@pytest.fixture
def items(tmp_path):
    return write_items(tmp_path / "items.jsonl")


def counting(calls, version=None):
    def model(prompt):
        calls.append(prompt)
        return reader(prompt)

    model.version = version
    return model


def test_a_function_whose_dict_was_edited_is_asked_anew_and_its_old_answers_are_kept(items, tmp_path, capsys):
    config, out = {"reads": False}, tmp_path / "run"

    def model(prompt):
        return reader(prompt) if config["reads"] else "No idea."

    assert score(tsreason.evaluate(model, items, out), condition="series") == 0
    assert "version" not in capsys.readouterr().err
    config["reads"] = True
    assert tsreason.evaluate(model, items, out, dry_run=True).calls.item() == 16
    report = tsreason.evaluate(model, items, out, conditions=["shuffled"])
    assert (score(report, condition="series"), score(report, condition="shuffled"), report.partial) == (1, 1, False)
    assert "states no version" in capsys.readouterr().err
    (kept,) = out.glob("models/*/unstated-*/replies-*.jsonl")
    assert kept.read_text().count("No idea.") == 16


def test_a_function_that_is_asked_anew_does_not_stand_in_the_way_of_a_higher_limit(items, tmp_path):
    calls = []
    for limit in (90, 500):
        tsreason.evaluate(counting(calls), items, tmp_path / "run", max_tokens=limit)
    assert len(calls) == 32


def test_a_stated_version_resumes_and_another_is_refused(items, tmp_path):
    calls = []
    for _ in range(2):
        tsreason.evaluate(counting(calls, "2"), items, tmp_path / "run")
    assert len(calls) == 16
    for version in ("3", None):
        with pytest.raises(InputError, match="version was '2'"):
            tsreason.evaluate(counting(calls, version), items, tmp_path / "run")


@pytest.mark.parametrize(("claims", "asked"), [(True, 16), (False, 32)])
def test_only_the_version_that_the_run_recorded_claims_the_answers_of_an_unstated_one(items, tmp_path, claims, asked):
    calls = []
    tsreason.evaluate(counting(calls), items, tmp_path / "run")
    recorded = load_run(tmp_path / "run").models["model"]["version"]
    tsreason.evaluate(counting(calls, recorded if claims else "1"), items, tmp_path / "run")
    assert len(calls) == asked


def test_a_run_that_knew_a_function_by_its_code_goes_on(tmp_path):
    out = shutil.copytree(Path(__file__).parents[1] / "stored" / "run", tmp_path / "run")
    before, calls = load_run(out), []
    model = counting(calls, "unstated-" + before.models["reader"]["code"])
    model.name = "reader"
    report = tsreason.evaluate({"reader": model, "naive": "naive"}, before.data, out, references=False)
    assert (calls, report.partial) == ([], False)
    assert [one.reply for one in load_run(out).answers] == [one.reply for one in before.answers]


def test_a_forecaster_that_states_no_version_forecasts_anew(tmp_path):
    level = {"now": 1.0}

    class Flat:
        def predict(self, histories, horizon, captions=None):
            return np.full((len(histories), horizon, 9), level["now"])

    for level["now"] in (1.0, 2.0):
        tsreason.evaluate(Flat(), forecast_data(), tmp_path, references=False)
    assert {one.quantiles[0, 4] for one in answers(tmp_path)} == {2.0}


def test_a_wrapper_does_not_inherit_the_answers_with_the_version(items, tmp_path):
    tsreason.evaluate(inner := counting([], "1"), items, tmp_path / "run")
    with pytest.raises(InputError, match="other settings"):
        tsreason.evaluate(wraps(inner)(lambda prompt: "A"), items, tmp_path / "run")


class Own:
    scores_labels = True

    def __init__(self, reply, identity):
        self.reply, self.identity = reply, lambda: identity

    def ask(self, requests):
        return ((position, self.reply) for position in range(len(requests)))


def test_an_object_may_give_an_array_and_is_told_what_else_is_wrong(items, tmp_path):
    tsreason.evaluate(Own(Reply("ok", logprobs=np.array([-3.0, -1, -2, -4])), {}), items, tmp_path / "run")
    assert {one.choice for one in answers(tmp_path / "run")} == {1}
    for model, words in ((Own(Reply("error"), {}), "Unknown status"), (Own(Reply("ok"), "v1"), "must return a dict")):
        with pytest.raises(InputError, match=words):
            tsreason.evaluate(model, items, tmp_path / "other")


def test_a_model_is_named_after_its_function_or_class():
    class Holder:
        pass

    assert [name_of(one) for one in (partial(counting, []), Holder())] == ["counting", "Holder"]
