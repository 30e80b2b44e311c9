"""Runs that earlier releases stopped halfway: `half-run-1` is by 0.1.0, and the other has the later checksums."""

import json
import shutil
from pathlib import Path

import pytest
from tiring_model import Tiring

import tsreason
from tsreason.runs.folder import load_run

STORED = Path(__file__).parents[1] / "stored"
RUNS = ["half-run-1", "half-run-1-checked"]
OPTIONS = {"samples": 1, "references": False}


def files(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize("name", RUNS)
def test_it_opens_whole_and_is_left_as_it_was(name):
    before, run = files(STORED / name), load_run(STORED / name)
    assert (len(run.data.items), len(run.answers)) == (24, 48)
    assert [answer.status for answer in run.answers].count("missing") == 5
    assert all(answer.prompt for answer in run.answers) and files(STORED / name) == before


@pytest.mark.parametrize("name", RUNS)
def test_it_resumes_with_nothing_asked_twice_and_gets_the_scores_of_the_earlier_release(name, tmp_path):
    out = shutil.copytree(STORED / name, tmp_path / "run")
    tsreason.evaluate(whole := Tiring(), STORED / "dataset-1", tmp_path / "whole", **OPTIONS)
    report = tsreason.evaluate(resumed := Tiring(), STORED / "dataset-1", out, **OPTIONS)
    assert resumed.asked == whole.asked[-5:] and not report.partial
    assert (out / "scores.csv").read_text() == (STORED / "half-run-1-scores.csv").read_text()
    assert json.loads((out / "run.json").read_text())["format"] == 2
    tsreason.evaluate(again := Tiring(), STORED / "dataset-1", out, **OPTIONS)
    assert again.asked == []


@pytest.mark.parametrize("name", RUNS)
def test_it_resumes_from_its_own_items(name, tmp_path):
    out = shutil.copytree(STORED / name, tmp_path / "run")
    report = tsreason.evaluate(resumed := Tiring(), out / "data", out, **OPTIONS)
    assert len(resumed.asked) == 5 and not report.partial
    assert (out / "scores.csv").read_text() == (STORED / "half-run-1-scores.csv").read_text()
