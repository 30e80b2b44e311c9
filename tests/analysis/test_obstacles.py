"""A verdict or rank describes the model, and not a fallback, a server or our reading of its replies."""

from dataclasses import replace

import pytest
from made_runs import always_a, chooser, forecaster, forecasts, knows, questions, row, run

from tsreason import report

ASKED, AHEAD = questions(), forecasts()


def with_status(answers, status, every):
    return [replace(one, status=status) if position % every == 0 else one for position, one in enumerate(answers)]


def test_a_fallback_is_not_ranked_tested_judged_or_drawn_as_the_model(tmp_path):
    refuser = with_status(forecaster(AHEAD, "refuser", history=1, caption=1), "unparsed", every=1)
    result = report(run(AHEAD, refuser, forecaster(AHEAD, "patch", history=0)), out=tmp_path)
    assert result.leaderboard.query("model == 'refuser'")["rank"].isna().all()
    assert (result.leaderboard.model[0], result.leaderboard["rank"][0]) == ("patch", 1)
    assert list(result.verdicts.finding) == ["no verdict"] * 2 and result.comparisons.empty
    assert "100.0% of its forecasts could not be read, and a fallback" in result.verdicts.reason[0]
    figures = [path.read_text() for path in (tmp_path / "figures").iterdir()]
    assert figures and not any("refuser" in figure for figure in figures)
    assert "refuser (fallback)" in (tmp_path / "tables" / "forecasts.md").read_text().replace("\\", "")


@pytest.mark.parametrize(("every", "finding"), [(48, "better than patch"), (8, "no verdict")])
def test_a_rare_fallback_does_not_cost_a_model_its_verdict(every, finding):
    own = with_status(forecaster(AHEAD, "m", history=1), "unparsed", every)
    assert report(run(AHEAD, own, forecaster(AHEAD, "patch", history=0))).verdicts.finding.item() == finding


def test_the_guided_method_is_not_ranked_on_the_forecasts_that_patch_made_for_it():
    guided = run(AHEAD, forecaster(AHEAD, "m", history=0, caption=1), settings={"forecasts": {"name": "guided"}})
    result = report([guided, run(AHEAD, forecaster(AHEAD, "patch", history=0))])
    assert list(result.leaderboard.query("model == 'm'").condition) == ["caption"]
    assert list(result.verdicts.finding) == ["the caption helps"]


@pytest.mark.parametrize("status", ["failed", "too_long", "cut", "missing"])
@pytest.mark.parametrize(("every", "finding"), [(480, "uses the series"), (20, "no verdict")])
def test_many_lost_answers_leave_no_verdict(status, every, finding):
    result = report(run(ASKED, with_status(chooser(ASKED, "m", series=knows(1)), status, every)))
    assert row(result.verdicts, task="all").finding == finding
    assert row(result.scores, task="etiology", metric=status).value > 0


@pytest.mark.parametrize(
    ("choose", "readable", "finding"),
    [
        (knows(1), 2, "no verdict"),
        (knows(0.3), 6, "no verdict"),
        (always_a, 0, "no verdict"),
        (knows(1), 8, "uses the series"),
        (always_a, 8, "no better than chance"),
    ],
)
def test_replies_that_we_cannot_read_do_not_make_a_model_no_better_than_chance(choose, readable, finding):
    answers = chooser(ASKED, "m", series=lambda item: choose(item) if int(item.kind[4:]) < readable else None)
    result = report(run(ASKED, answers))
    assert row(result.verdicts, task="all").finding == finding
    assert result.leaderboard.query("task == 'all'")["rank"].isna().all() == (finding == "no verdict")
