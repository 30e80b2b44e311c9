import shutil
import subprocess
import sys

import pytest
from made_runs import questions

import tsreason


def command(*arguments, cwd):
    return subprocess.run([sys.executable, "-m", "tsreason", *arguments], cwd=cwd, capture_output=True, text=True)


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("runs")
    for name, model in (("a", "random"), ("b", lambda prompt: "I cannot tell." if "thing 3" in prompt else "A")):
        tsreason.evaluate(model, data=questions(), out=folder / name)
    return folder


def test_a_run_is_scored_again_into_its_own_folder_with_the_same_result(runs, tmp_path):
    copy = shutil.copytree(runs / "a", tmp_path / "a")
    for name in ("scores.csv", "report.html"):
        (copy / name).unlink()
    assert tsreason.report(str(copy)).path == copy / "report.html"
    for name in ("scores.csv", "report.html"):
        assert (copy / name).read_bytes() == (runs / "a" / name).read_bytes()


def test_several_runs_get_a_joint_report_and_keep_their_own(runs, tmp_path):
    own = (runs / "a/scores.csv").read_text()
    done = command("report", runs / "a", runs / "b", cwd=tmp_path)
    assert done.returncode == 0
    assert done.stdout.count("Questions: no better than chance.") == 2
    assert "10.0% of its replies could not be read" in done.stdout
    assert (tmp_path / "report/comparisons.csv").exists()
    assert (runs / "a/scores.csv").read_text() == own


def test_the_quiz_command_writes_a_page_from_a_runs_data(runs, tmp_path):
    assert command("quiz", "--data", runs / "a/data", "--limit", "3", cwd=tmp_path).returncode == 0
    assert 'max="3"' in (tmp_path / "quiz.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("given", "out", "message"),
    [
        ([], None, "at least one run folder"),
        (["nowhere"], None, "does not exist"),
        (["a/data"], None, "not a tsreason run"),
        (["a/scores.csv"], None, "scores.csv is a file"),
        (["a", "a/scores.csv"], None, "neither a run folder nor"),
        (["a"], "a/scores.csv", "needs a folder"),
    ],
)
def test_what_is_not_a_run_gets_a_clear_message(runs, given, out, message):
    with pytest.raises(tsreason.InputError, match=message):
        tsreason.report([runs / name for name in given], out and runs / out)
