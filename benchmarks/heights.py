"""Do simulated models of known skill get heights in the right order, with intervals that cover the truth?

    python benchmarks/heights.py [--runs 1000] [--seed 0]

A model finds each part of an answer with a probability that falls with the level, along a logistic curve that differs
by kind. The four items of a set share an effect. Its replies go through the real targets, early stop and analysis.

The true height is the mean height over endless fresh draws of the suite, under the same rule for stopping. It is
worked out apart from the analysis, from 100,000 draws. With every level asked, it is the sum of the true mean scores.
"""

import argparse
from dataclasses import replace
from itertools import pairwise

import numpy as np
from scipy.special import expit

from tsreason.analysis.boards import Board
from tsreason.analysis.intervals import ALPHA
from tsreason.analysis.ladder.heights import scored
from tsreason.records import Answer, Dataset, Item, Traits
from tsreason.records.targets.findings import Findings, Part
from tsreason.records.targets.number import Number
from tsreason.runs.ladder.climb import WEAK, not_due

SETS = (6, 4, 3, 3, 3, 2, 2, 2, 2, 2)  # at each level
SIBLINGS = 4
# For each kind: how much harder than usual it is, in levels, and how steeply its curve falls. The last three ask for
# a number, and the others for a list.
SHIFTS = (-1.0, 0.5, 0.0, 1.0, -0.5, 0.3, -0.8, 0.8, -0.3)
SLOPES = (0.8, 1.2, 1.6, 1.0, 1.4, 0.9, 1.1, 1.5, 1.3)
LISTS = 6
SET_EFFECT = 1.0  # its standard deviation, in log odds
SKILLS = {"low": 0.5, "middling": 4.0, "high": 8.0}  # the level at which a usual kind's parts are found half the time
CELLS = [(kind, level) for kind in range(len(SHIFTS)) for level in range(len(SETS))]
PARTS = (Part("place"), Part("step"))


def parts_of(kind, level):
    return 1 + level // 2 if kind < LISTS else 1


def suite():
    items = []
    for kind, level in CELLS:
        truth = tuple((place, 1) for place in range(parts_of(kind, level)))
        target = Findings(truth, PARTS) if kind < LISTS else Number(1, 0)
        for name in (f"{kind}-{level}-{number}" for number in range(SETS[level])):
            traits = Traits(group=name, level=level)
            items += [Item(f"{name}-{at}", "qa", f"kind{kind}", name, (), target, traits) for at in range(SIBLINGS)]
    return Dataset("simulated", "", {}, tuple(items))


def found_parts(skill, kind, level, rng, runs):
    """How many parts of each item are found, shaped (runs, sets, siblings)."""
    odds = SLOPES[kind] * (skill - SHIFTS[kind] - level) + rng.normal(0, SET_EFFECT, (runs, SETS[level], 1))
    return rng.binomial(parts_of(kind, level), expit(odds), (runs, SETS[level], SIBLINGS))


def true_height(skill, stops, rng, runs):
    """A part that is missed is claimed wrongly, so F1 is the share that is found."""
    height = 0.0
    for kind in range(len(SHIFTS)):
        climbing, was_weak = np.ones(runs, dtype=bool), np.zeros(runs, dtype=bool)
        for level in range(len(SETS)):
            means = found_parts(skill, kind, level, rng, runs).mean(axis=(1, 2)) / parts_of(kind, level)
            height += (means * climbing).mean() / len(SHIFTS)
            weak = means.round(9) < WEAK
            climbing, was_weak = climbing & ~(stops & weak & was_weak), weak
    return height


def climb(data, skill, stops, rng):
    """One run's scores."""
    counts = np.concatenate([found_parts(skill, kind, level, rng, 1).ravel() for kind, level in CELLS]).tolist()
    answers = {}
    for item, count in zip(data.items, counts, strict=True):
        is_list = isinstance(item.target, Findings)
        choice = tuple((place, int(place < count)) for place, _ in item.target.answer) if is_list else count
        answers[item.id] = Answer("model", item.id, "series", "ok", choice)
    for name, status in not_due(data.items, answers).items() if stops else ():
        answers[name] = replace(answers[name], status=status, choice=None)
    return answers.values()


def simulate(runs, seed, stops=True, truth_runs=100_000):
    """For each skill, its true height and the scores of each run."""
    rng, board, found = np.random.default_rng(seed), Board(suite()), {}
    for name, skill in SKILLS.items():
        climbs = []
        for _ in range(runs):
            board.add("model", "run", {}, climb(board.data, skill, stops, rng))
            climbs.append(scored(board, board.entries.pop()))
        found[name] = true_height(skill, stops, rng, truth_runs), climbs
    return found


def coverage(truth, heights):
    return float(np.mean([height.low <= truth <= height.high for height in heights]))


def in_order(heights):
    """The share of runs in which each skill's height is above the last's. `heights` has a list for each skill."""
    return float(np.mean([all(a.value < b.value for a, b in pairwise(run)) for run in zip(*heights, strict=True)]))


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--runs", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=0)
    given = parser.parse_args()
    print("| Levels asked | Skill | True height | Mean height | Mean reach | Covered | Equals told apart |")
    print("|---|---|---:|---:|---:|---:|---:|")
    orders = []
    for stops, asked in ((True, "early stop"), (False, "all")):
        found = simulate(given.runs, given.seed, stops)
        heights = {name: [one.height() for one in climbs] for name, (_, climbs) in found.items()}
        for name, (truth, climbs) in found.items():
            mean, reach = np.mean([(one.value, (one.high - one.low) / 2) for one in heights[name]], axis=0)
            false = np.mean([first.less(second).height().p < ALPHA for first, second in pairwise(climbs)])
            covered = coverage(truth, heights[name])
            print(f"| {asked} | {name} | {truth:.2f} | {mean:.2f} | {reach:.2f} | {covered:.1%} | {false:.1%} |")
        orders.append(in_order(heights.values()))
    print(f"\nThe heights were in the right order in {np.mean(orders):.1%} of runs.")


if __name__ == "__main__":
    main()
