"""Height, its interval, and what may be said of a climb."""

from dataclasses import replace

import heights
import numpy as np
import pytest
from made_ladders import climber, constant, half_right, ladder, only, right, up_to, wrong
from made_runs import always_a, chooser, knows, questions, row, run

from tsreason import report
from tsreason.io.store.columns import make_dataset

DATA = ladder(range(6))
SAMPLE = {"sample": True}


def refuses(item):
    return None


def height(result, model="m", condition="series"):
    return row(result.scores, model=model, task="all", condition=condition, metric="height")


def test_height_sums_the_levels_mean_scores_with_partial_credit():
    result = report(run(DATA, climber(DATA, "m", series=up_to(1, above=half_right))))
    assert height(result).value == pytest.approx(2 + 4 * (0.5 + 0.5 + 0) / 3)
    assert row(result.scores, task="qa", metric="score").value == pytest.approx((2 + 4 * 0.5) / 6)
    assert row(result.scores, task="qa", metric="accuracy").value == pytest.approx(2 / 6)
    assert row(result.scores, task="all", metric="score").value == pytest.approx(result.answers.score.mean())
    assert set(result.scores.query("task == 'all'").metric) == {"height", "score"}
    assert row(result.answers, item_id="links-3-0-0")[["level", "score", "accuracy"]].tolist() == [3, 0.5, 0]
    assert result.leaderboard.chance.isna().all()


def test_height_can_be_worked_out_from_the_cells_that_were_asked():
    result = report(run(DATA, climber(DATA, "m", series=up_to(1, above=half_right), blind=constant)))
    cells = result.ladder
    assert list(cells) == ["model", "condition", "kind", "level", "score", "low", "high", "n"]
    assert list(cells.query("kind == 'total' and condition == 'series'").level) == [0, 1, 2, 3]
    assert ((cells.low <= cells.score) & (cells.score <= cells.high) & (cells.low < cells.high)).all()
    for condition, own in cells.groupby("condition"):
        assert own.score.sum() / 3 == pytest.approx(height(result, condition=condition).value)


def test_items_not_reached_score_nothing_and_are_neither_lost_nor_answers():
    result = report(run(DATA, climber(DATA, "m", series=up_to(0, above=refuses))))
    assert not result.partial and result.leaderboard["rank"].item() == 1
    assert set(result.answers.query("status == 'unreached'").score) == {0}
    assert row(result.scores, task="qa", metric="unparsed")[["value", "n"]].tolist() == [pytest.approx(2 / 3), 36]
    assert result.usage.answers.item() == 3 * 3 * 12


@pytest.mark.parametrize("sets", [1, 3])
@pytest.mark.parametrize(("answer", "value"), [(right, 6), (wrong, 0)])
def test_a_height_of_all_or_nothing_still_has_an_interval(answer, value, sets):
    data = ladder(range(6), sets)
    found = height(report(run(data, climber(data, "m", series=answer))))
    assert found.value == value and 0 <= found.low <= value <= found.high <= 6
    assert found.high - found.low > 0.5 / sets


def test_siblings_that_agree_count_as_one_set():
    def by(part):
        answers = climber(DATA, "m", series=lambda item: (right, wrong)[item.id.split("-")[part] == "0"](item))
        found = height(report(run(DATA, answers)))
        return found.high - found.low

    assert by(part=2) > 2 * by(part=3)


def test_a_selection_says_which_levels_it_covers_and_averages_the_kinds_present():
    data = only(DATA, lambda item: item.traits.level == 2 or (item.traits.level, item.kind) == (5, "faults"))
    result = report(run(data, climber(data, "m", series=half_right)))
    assert height(result).value == pytest.approx(1 / 3 + 1 / 2)
    assert "out of 2, over levels 2 and 5" in result.verdicts.reason.item()


def test_paired_tests_of_height_rank_the_models_and_not_the_observer():
    tops = {"solver": 5, "low": 0, "high": 3, "twin": 3}
    result = report(run(DATA, *(climber(DATA, name, series=up_to(top)) for name, top in tops.items())))
    assert list(result.leaderboard.model) == ["high", "twin", "low", "solver"]
    assert list(result.leaderboard["rank"].fillna(0)) == [1, 1, 3, 0]
    test = row(result.comparisons, model="high", against="low", metric="height_difference")
    assert test.value == 3 and test.p < test.p_holm < 0.001 and len(result.comparisons) == 3


@pytest.mark.parametrize("levels", [range(1), range(6)])
def test_the_lead_over_blind_is_given_in_height_and_at_each_level_asked(levels):
    data = ladder(levels)
    controls = report(run(data, climber(data, "m", series=up_to(0), blind=constant))).controls
    found = row(controls, against="blind", metric="score_difference", level=0)
    assert found.value == pytest.approx(1 - (0.625 + 0.625 + 0.25) / 3) and found.low > 0 and found.p < 0.05
    assert set(controls.level.dropna()) == set(levels[:3])
    assert row(controls, against="blind", metric="height_difference").value == pytest.approx(1 - 0.5 * len(levels[:3]))


@pytest.mark.parametrize("blind", [refuses, wrong])
def test_a_constant_reply_does_not_use_the_series_however_it_does_blind(blind):
    data = ladder(range(3), sets=12)
    result = report(run(data, climber(data, "m", series=constant, blind=blind)))
    assert row(result.controls, against="blind", metric="height_difference").low > 0
    assert row(result.controls, against="siblings", metric="height_difference").value == 0
    assert result.verdicts.finding.item() == "no better than guessing"


@pytest.mark.parametrize(("series", "finding"), [(up_to(0, refuses), "uses the series"), (refuses, "no verdict")])
def test_unreadable_replies_cost_a_verdict_only_at_the_lowest_level(series, finding):
    result = report(run(DATA, climber(DATA, "m", series=series, blind=refuses)))
    assert result.verdicts.finding.item() == finding
    assert result.leaderboard["rank"].isna().item() == (finding == "no verdict")


@pytest.mark.parametrize(("status", "cause"), [("too_long", "too long"), ("cut", "cut off"), ("missing", "not asked")])
def test_cells_that_were_lost_leave_a_lower_bound_with_its_cause_and_no_rank(status, cause):
    lossy = climber(DATA, "m", series=up_to(3, above=lambda item: status))
    result = report(run(DATA, lossy, climber(DATA, "other", series=up_to(0))))
    verdict = row(result.verdicts, model="m")
    assert verdict.finding == "no verdict" and result.comparisons.empty
    assert all(words in verdict.reason for words in ("at least 4.00", "lower bound", "first at level 4", cause))
    assert (height(result).value, height(result).high) == (4, 6)
    assert np.isnan(row(result.leaderboard, model="m")["rank"])
    assert result.ladder.query("model == 'm'").level.max() == 3


def test_a_run_with_nothing_answered_has_no_height():
    result = report(run(DATA, climber(DATA, "m", series=lambda item: "failed")))
    assert result.verdicts.finding.item() == "no verdict" and "height" not in set(result.scores.metric)


def test_answers_lost_when_blind_leave_the_height_and_rank_as_they_are():
    result = report(run(DATA, climber(DATA, "m", series=up_to(2), blind=lambda item: "cut")))
    assert result.partial and height(result).value == 3 and result.leaderboard["rank"].item() == 1
    assert "180 of 180 items under blind" in result.results[0].cautions[0]


@pytest.mark.parametrize(
    ("blind", "finding"),
    [(wrong, "uses the series"), (refuses, "not tested blind"), (lambda item: (), "not tested blind")],
)
def test_a_sample_of_broken_sets_must_beat_real_blind_replies(blind, finding):
    data = only(DATA, lambda item: item.id.endswith("-0") and item.kind != "total")
    result = report(run(data, climber(data, "m", False, series=constant, blind=blind), settings=SAMPLE))
    assert result.verdicts.finding.item() == finding
    assert "set_accuracy" not in set(result.scores.metric) and "siblings" not in set(result.controls.against)


@pytest.mark.parametrize("data_is_cut", [False, True])
def test_a_sample_of_choices_claims_nothing_for_its_broken_sets(data_is_cut):
    whole = questions()
    picked = only(whole, lambda item: item.target.answer == 0 or item.set_id == "set0-1")
    result = report(run(picked if data_is_cut else whole, chooser(picked, "m", series=always_a), settings=SAMPLE))
    assert row(result.verdicts, task="all").finding == "beats chance"
    assert row(result.scores, metric="set_accuracy").n == 1
    assert result.leaderboard["sample"].all() and "m (sample)" in repr(result)


def test_a_sample_of_whole_sets_keeps_their_guarantee():
    whole = questions()
    picked = only(whole, lambda item: item.kind == "kind1")
    result = report(run(whole, chooser(picked, "m", series=knows(1)), settings=SAMPLE))
    assert row(result.verdicts, task="all").finding == "uses the series"


def test_ladder_items_change_nothing_about_the_other_questions_of_a_dataset(tmp_path):
    plain = questions()
    both = make_dataset("both", [*plain.series.values(), *DATA.series.values()], plain.items + DATA.items)
    chosen = list(chooser(plain, "m", series=knows(0.5)))
    apart = report(run(plain, chosen))
    mixed = report(run(both, chosen, climber(both, "m", series=up_to(1))), tmp_path)
    assert "level" not in apart.answers and apart.ladder.empty
    assert len(mixed.scores.merge(apart.scores)) == len(apart.scores)
    assert not mixed.scores.duplicated(["model", "task", "condition", "metric"]).any()
    assert list(mixed.verdicts.task) == ["ladder", *apart.verdicts.task] and height(mixed).value == 2


def test_an_observer_that_two_runs_share_is_one_row():
    runs = [run(DATA, climber(DATA, name, series=wrong), climber(DATA, "solver", series=right)) for name in "ab"]
    result = report([replace(one, name=str(place)) for place, one in enumerate(runs)])
    assert list(result.leaderboard.model) == ["a", "b", "solver"]


def test_simulated_heights_are_in_order_and_their_intervals_cover_the_truth():
    found = heights.simulate(runs=100, seed=0, truth_runs=4000)
    estimates = [[climb.height() for climb in climbs] for _, climbs in found.values()]
    covered = [heights.coverage(truth, own) for (truth, _), own in zip(found.values(), estimates, strict=True)]
    assert heights.in_order(estimates) == 1
    assert 0.92 <= np.mean(covered) <= 0.98 and min(covered) >= 0.9


def test_a_cell_that_was_lost_counts_as_nothing_in_the_lead_over_blind_too():
    def fails_at_level_1_in_one_kind(item):
        return "failed" if (item.traits.level, item.kind) == (1, DATA.items[0].kind) else right(item)

    result = report(run(DATA, climber(DATA, "m", series=fails_at_level_1_in_one_kind, blind=refuses)))
    lead = row(result.controls, against="blind", metric="height_difference")
    assert lead.value == pytest.approx(height(result).value) and lead.value < 6 and lead.high == 6
