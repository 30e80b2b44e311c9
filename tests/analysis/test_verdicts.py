import pytest
from made_runs import always_a, chooser, forecaster, forecasts, knows, questions, row, run, with_traits

from tsreason import report
from tsreason.io.store.columns import make_dataset

MATCHED, UNMATCHED = questions(), questions(matched=False, checked=False)


def verdict(data, **by_condition):
    return row(report(run(data, chooser(data, "m", **by_condition))).verdicts, task="all")


def refuse(item):
    return None


@pytest.mark.parametrize("data", [MATCHED, UNMATCHED])
def test_refusing_when_blind_and_guessing_otherwise_is_not_using_the_series(data):
    for seed in range(10):
        result = report(run(data, chooser(data, "m", series=knows(0, seed), blind=refuse)))
        assert row(result.controls, task="all").low > 0
        assert row(result.verdicts, task="all").finding == "no better than chance"


def test_a_model_at_chance_is_said_to_be_so():
    found = verdict(MATCHED, series=always_a, blind=always_a)
    assert found.finding == "no better than chance"
    assert "rules out a lead of 10 points" in found.reason


@pytest.mark.parametrize(("groups", "choose"), [(3, always_a), (1, knows(1))])
def test_a_small_sample_is_too_few_to_tell(groups, choose):
    assert verdict(questions(groups), series=choose).finding == "too few items to tell"


def test_beating_chance_on_matched_sets_is_using_the_series():
    assert verdict(MATCHED, series=knows(0.3)).finding == "uses the series"


@pytest.mark.parametrize(
    ("blind", "finding"),
    [
        ({"blind": knows(0)}, "uses the series"),
        ({"blind": knows(0.6, seed=1)}, "beats chance"),
        ({"blind": refuse}, "beats chance"),
        ({}, "beats chance"),
    ],
)
def test_unmatched_items_must_beat_real_blind_answers_too(blind, finding):
    assert verdict(UNMATCHED, series=knows(0.6), **blind).finding == finding


def test_sets_that_lost_members_are_no_longer_matched():
    filtered = make_dataset(
        "filtered", MATCHED.series.values(), [one for one in MATCHED.items if one.target.answer < 2]
    )
    assert verdict(filtered, series=always_a, blind=always_a).finding == "beats chance"


def test_a_lead_that_comes_from_shortcuts_is_said_to():
    items = [with_traits(item, tags=("no-order",) * (item.kind in ("kind1", "kind2"))) for item in MATCHED.items]
    data = make_dataset("tagged", MATCHED.series.values(), items)
    found = verdict(data, series=lambda item: item.target.answer if item.traits.tags else 0)
    assert "On kinds with no shortcut: 25.0% (20.4 to 30.2), no better than chance" in found.reason


def test_only_checked_items_are_called_checked():
    checked, unchecked = (
        report(run(data, chooser(data, "m", series=always_a))).html() for data in (MATCHED, UNMATCHED)
    )
    assert "480 checked questions" in checked
    assert "480 checked questions" not in unchecked
    assert "480 of 480 questions are unchecked" in unchecked


@pytest.mark.parametrize(("scenarios", "flagged"), [(["g1", "other"], True), (["other"], False)])
def test_a_model_scored_on_its_training_scenarios_is_flagged(scenarios, flagged):
    result = report(run(MATCHED, chooser(MATCHED, "m", series=always_a), settings={"trained_on": scenarios}))
    assert ("m (trained on this data)" in result.html()) == flagged


@pytest.mark.parametrize(
    ("groups", "foreseen", "finding"),
    [
        (12, 0.8, "the caption helps"),
        (12, -0.5, "the caption hurts"),
        (12, 0, "ignores the caption"),
        (1, 0.8, "too few items to tell"),
    ],
)
def test_the_caption_verdict_follows_the_gain(groups, foreseen, finding):
    data = forecasts(groups)
    assert (
        row(report(run(data, forecaster(data, "m", history=0, caption=foreseen))).verdicts, question="caption").finding
        == finding
    )


def test_a_change_that_is_surely_small_is_no_better():
    data = forecasts()
    above, below = (list(forecaster(data, "m", caption=share)) for share in (0.01, -0.01))
    result = report(run(data, forecaster(data, "m", history=0), above[:24], below[24:]))
    assert row(result.verdicts, question="caption").finding == "no better with the caption"


def test_a_gain_that_a_placebo_gives_too_is_said_to():
    data = forecasts()
    result = report(run(data, forecaster(data, "m", history=0, caption=0.5, placebo=0.5)))
    assert "cannot be told from a placebo" in row(result.verdicts, question="caption").reason


def test_forecasters_are_held_against_patch():
    data = forecasts()
    shares = {"good": 1, "patch": 0.5, "twin": 0.5, "bad": 0}
    found = report(run(data, *(forecaster(data, name, history=share) for name, share in shares.items()))).verdicts
    assert list(found.finding) == ["better than patch", "the same as patch", "worse than patch"]
