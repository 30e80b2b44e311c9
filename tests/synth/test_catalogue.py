"""The bundled catalogue is broad, its causes act as they say, and a user's own files are checked."""

import re
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
import yaml

from tsreason.errors import InputError
from tsreason.synth.catalogue import MAX_LENGTH, bundled_catalogue, read_catalogue
from tsreason.synth.marks import MARKS
from tsreason.synth.mechanism import mechanisms
from tsreason.synth.plans import SIBLINGS, Key, draw_plan
from tsreason.synth.reading import Reading
from tsreason.synth.siblings import draw_siblings
from tsreason.synth.simulation import Job, simulate

CATALOGUE = bundled_catalogue()
DOCS = (Path(__file__).parents[2] / "docs" / "scenarios.md").read_text(encoding="utf-8")
EXAMPLE = DOCS.split("```yaml\n")[1].split("```")[0]


def plan_of(scenario, index=0, length=None):
    return draw_plan(Key(scenario, 0, index, length or min(256, scenario.lengths[-1]), "medium"))


def held(scenario, lever, change, length=None):
    """A job with one lever held at `change` throughout."""
    plan = plan_of(scenario, length=length)
    return Job(plan, "test", {lever: np.full((SIBLINGS, plan.key.length), np.log(change))})


def test_the_catalogue_is_broad():
    assert len(CATALOGUE) >= 120 and len({scenario.domain for scenario in CATALOGUE}) >= 12
    units = {scenario.freq.lstrip("0123456789") for scenario in CATALOGUE}
    assert units == {"s", "min", "h", "D", "W", "MS", "QS", "YS"}
    assert {cause.mark for scenario in CATALOGUE for cause in scenario.causes} == set(MARKS)
    assert len({scenario.setting for scenario in CATALOGUE}) == len(CATALOGUE)


def test_each_mechanism_serves_three_scenarios_and_at_most_15_percent():
    counts = Counter(scenario.mechanism for scenario in CATALOGUE)
    assert set(counts) == {name for name, own in mechanisms().items() if own.simulate.__module__.startswith("tsreason")}
    assert min(counts.values()) >= 3 and max(counts.values()) <= 0.15 * len(CATALOGUE)


def test_each_domain_is_in_every_split_and_each_mechanism_in_train():
    assert len({(s.domain, s.split) for s in CATALOGUE}) == 3 * len({s.domain for s in CATALOGUE})
    assert {s.mechanism for s in CATALOGUE if s.split == "train"} == {s.mechanism for s in CATALOGUE}


def test_the_test_split_covers_short_and_long_series():
    lengths = [scenario.lengths for scenario in CATALOGUE if scenario.split == "test"]
    assert sum(64 in own and 96 in own for own in lengths) >= 20
    assert sum(MAX_LENGTH in own for own in lengths) >= 12
    assert any(32 in own for own in lengths)
    assert all({64, 128, 192, 256} & set(scenario.lengths) for scenario in CATALOGUE)


def test_each_cause_moves_the_level_the_way_that_its_mark_says():
    pairs = [(s, cause) for s in CATALOGUE for cause in s.causes if MARKS[cause.mark].aspect == "level"]
    moved = simulate([held(scenario, cause.lever, cause.change) for scenario, cause in pairs])
    usual = simulate([held(scenario, cause.lever, 1) for scenario, cause in pairs])
    for (scenario, cause), after, before in zip(pairs, moved, usual, strict=True):
        assert MARKS[cause.mark].sign * np.log(after.mean() / before.mean()) > 0.08, (scenario.name, cause.title)


def test_each_input_moves_the_level_both_ways_and_stays_stable_at_twice_its_change():
    powers = (-2, -1, 0, 1, 2)
    runs = simulate([held(s, s.input.lever, s.input.change**power) for s in CATALOGUE for power in powers])
    means = np.array([run.mean() for run in runs]).reshape(len(CATALOGUE), len(powers))
    for scenario, steps in zip(CATALOGUE, np.diff(np.log(means)), strict=True):
        assert abs(np.sign(steps).sum()) == 4 and np.abs(steps[1:3]).min() > 0.05, scenario.name
        assert np.abs(steps).max() < 2, scenario.name


def test_no_scenario_drifts_or_blows_up_over_the_longest_series():
    runs = simulate([held(scenario, "noise", 1, MAX_LENGTH) for scenario in CATALOGUE])
    for scenario, run in zip(CATALOGUE, runs, strict=True):
        early, late = np.split(run, 2, axis=1)
        assert late.mean() == pytest.approx(early.mean(), rel=0.05), scenario.name
        assert late.std() == pytest.approx(early.std(), rel=0.3), scenario.name


def test_marks_and_cycles_can_be_read_from_the_numbers_alone():
    marks, cycles = Counter(), Counter()
    for family in draw_siblings([plan_of(scenario, index) for scenario in CATALOGUE for index in range(3)]):
        plan, offered = family.plan, [cause.mark for cause in family.plan.causes]
        for values, mark, period in zip(family.values, offered, plan.period, strict=True):
            reading = Reading(values)
            marks[plan.key.scenario.name] += reading.best_mark(offered) != mark
            cycles[plan.key.scenario.name] += abs(reading.period - period) > 0.1 * period
    for misses in (marks, cycles):
        assert max(misses.values()) <= 2 and misses.total() < 0.015 * 3 * SIBLINGS * len(CATALOGUE), misses.most_common(
            3
        )


def test_the_docs_list_every_mark_and_mechanism_with_its_levers_and_parameters():
    rows = {line.split("`")[1]: set(re.findall(r"`(\w+)`", line)) for line in DOCS.splitlines() if line[:3] == "| `"}
    assert set(MARKS) <= set(rows)
    for name in {scenario.mechanism for scenario in CATALOGUE}:
        mechanism = mechanisms()[name]
        assert {*mechanism.levers, *mechanism.params} - {"peak", "width", "second", "second_peak"} <= rows[name], name


def test_the_example_in_the_docs_loads_and_its_marks_can_be_read(tmp_path):
    (tmp_path / "mine.yaml").write_text(EXAMPLE, encoding="utf-8")
    (scenario,) = read_catalogue(tmp_path)
    (family,) = draw_siblings([plan_of(scenario)])
    offered = [cause.mark for cause in family.plan.causes]
    assert [Reading(values).best_mark(offered) for values in family.values] == offered


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda entry: entry.update(mechanism="tanc"), "tanc"),
        (lambda entry: entry.update(params={"volume": 2}), "volume"),
        (lambda entry: entry.update(freq="fortnight"), "fortnight"),
        (lambda entry: entry.update(period=[8, 10]), "twice"),
        (lambda entry: entry.update(bounds=[0, 1]), "between the bounds"),
        (lambda entry: entry["causes"].pop(), "at least 4"),
        (lambda entry: entry["causes"][0].update(lever="tap"), "tap"),
        (lambda entry: entry["causes"][0].update(mark="gap"), "different mark"),
        (lambda entry: entry["causes"][0].update(mark="swing"), "needs a period"),
    ],
)
def test_a_faulty_scenario_is_refused_with_its_file_name_and_fault(tmp_path, spoil, message):
    content = yaml.safe_load(EXAMPLE)
    spoil(content["scenarios"][0])
    (tmp_path / "mine.yaml").write_text(yaml.safe_dump(content), encoding="utf-8")
    with pytest.raises(InputError, match=rf"mine\.yaml, scenario aquarium-nitrate.*{message}"):
        read_catalogue(tmp_path)
