"""How far shallow guessers get on generated items. Chance is 25%.

python benchmarks/shortcuts.py [summaries] [quick] [standard] [long] [--families 1000]
"""

import argparse
import json
from collections import defaultdict
from dataclasses import replace

import blind_guessers
import numpy as np
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.model_selection import GroupKFold, cross_val_predict

from tsreason.api.generate import build_in_memory, design_of
from tsreason.synth.reading import read
from tsreason.tasks.faint import tags_at
from tsreason.tasks.kind import kinds
from tsreason.tasks.solver import solve

LENGTHS = {"quick": [64], "standard": [96, 128, 192, 256], "long": [1024, 2048, 4096]}


def _cross_validated(features, labels, groups):
    model = ExtraTreesClassifier(30, min_samples_leaf=3, random_state=0)
    guesses = cross_val_predict(model, np.nan_to_num(features), labels, groups=groups, cv=GroupKFold(2))
    return guesses == np.asarray(labels)


def cause_from_summary(series):
    """Accuracy and chance of a classifier on length, mean and spread, fitted per scenario, tested on other families."""
    by_scenario = defaultdict(list)
    for one in series:
        if one.provenance.role == "sibling":
            by_scenario[one.provenance.scenario].append(one)
    hits, chance = [], []
    for own in by_scenario.values():
        features = [(len(one.values), np.nanmean(one.values), np.nanstd(one.values)) for one in own]
        causes = [one.texts.cause for one in own]
        hits += list(_cross_validated(features, causes, [one.provenance.family for one in own]))
        chance += [1 / len(set(causes))] * len(own)
    return float(np.mean(hits)), float(np.mean(chance))


def _features(values, query):
    """The shape of one series, what it does in the stretches that the question names, and the options."""
    scale = values.std()
    z = (values - values.mean()) / scale
    parts = [z[start : start + query.get("width", len(z))] for start in (query.get("starts", [0]) * 2)[:2]]
    sign, options = query.get("sign", 1), np.array(query.get("options", np.zeros(4)))
    named = [f(part) for part in parts for f in (np.mean, np.ptp, np.max, np.min)]
    level = sign * (query.get("level", 0) - values.mean()) / scale
    return [*(part.mean() for part in np.array_split(z, 12)), *named, sign * named[0], level, *options / scale]


def _nearest_option(item):
    """With no rounding stated, the solver takes the option that is nearest to what it finds."""
    return replace(item, query=json.dumps({k: v for k, v in json.loads(item.query).items() if k != "rounding"}))


def one_series(series, items):
    """By what-if kind: the best accuracy of four guessers that see only the series, or only its twin.

    Two are the solver, given the visible series' mean and average cycle in place of the other. Two are learned.
    """
    values, by_kind = {one.id: one.values for one in series}, defaultdict(list)
    for item in items:
        if item.task == "whatif":
            by_kind[item.kind].append(item)
    best = {}
    for kind, own in by_kind.items():
        scores, answers = [], [item.target.answer for item in own]
        for side in (0, 1):
            visible = [values[item.series_ids[side]] for item in own]
            pairs = [(one, one.mean() + read(one).cycle)[:: 1 - 2 * side] for one in visible]
            scores.append(
                np.mean(
                    [
                        solve(_nearest_option(item), pair) == item.target.answer
                        for item, pair in zip(own, pairs, strict=True)
                    ]
                )
            )
            features = [_features(one, json.loads(item.query)) for item, one in zip(own, visible, strict=True)]
            scores.append(_cross_validated(features, answers, [item.set_id for item in own]).mean())
        best[kind] = float(max(scores))
    return best


def blind(suite, families, seed, only):
    """Prints a row for each kind: its sets, and the accuracy of each guesser in `blind_guessers`."""
    options = {"series": 4 * families, "seed": seed, "length": LENGTHS[suite], "tasks": ["qa", "whatif"], "kinds": only}
    train = blind_guessers.clues_of(build_in_memory(design_of(split="train", **options)))
    block = build_in_memory(design_of(split="test", **options))
    test = blind_guessers.clues_of(block)
    print(f"At the lengths of {suite}: test sets kept and tried, then a fixed rule and a learned model, in %, that are")
    print(" " * 30 + "".join(f"{sort:>16}" for sort in blind_guessers.SORTS))
    for kind in sorted(train.keys() & test.keys()):
        row = f"{kind:20}{block.tried[kind] - block.dropped[kind]:5}{block.tried[kind]:5}"
        for sort in blind_guessers.SORTS:
            splits = [(answers, clues[sort]) for answers, clues in (train[kind], test[kind])]
            row += f"{100 * blind_guessers.best_rule(*splits):10.1f}{100 * blind_guessers.learned(*splits):6.1f}"
        print(row, *kinds()[kind].tags, *tags_at(kind, LENGTHS[suite][0]), flush=True)


def summaries(count, seed):
    pairs = build_in_memory(design_of(series=4 * count, seed=seed, pairs_only=True))
    accuracy, chance = cause_from_summary(pairs.series)
    print(f"cause from length, mean and spread: {accuracy:.1%} (chance {chance:.1%})")
    whole = build_in_memory(design_of(series=count, seed=seed, tasks=["whatif"]))
    print("one series of a pair:")
    for kind, accuracy in sorted(one_series(whole.series, whole.items).items(), key=lambda pair: -pair[1]):
        print(f"  {kind:20} {accuracy:.1%}", *kinds()[kind].tags)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=["summaries", *LENGTHS], help="summaries, or a suite's name")
    parser.add_argument("--series", type=int, default=4800, help="for the summaries")
    parser.add_argument("--families", type=int, default=1000, help="in each of the train and test splits")
    parser.add_argument("--seed", type=int, default=7)
    parser.add_argument("--kinds", nargs="+", help="measure only these")
    given = parser.parse_args()
    for part in given.parts:
        if part == "summaries":
            summaries(given.series, given.seed)
        else:
            blind(part, given.families, given.seed, given.kinds)


if __name__ == "__main__":
    main()
