"""How far shallow guessers get on generated items. Chance is 25%.

python benchmarks/shortcuts.py [--series 4800]
"""

import argparse
import json
from collections import defaultdict

import numpy as np
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.model_selection import GroupKFold, cross_val_predict

from tsreason.api.generate import build_in_memory, design_of
from tsreason.synth.reading import read
from tsreason.tasks.solver import solve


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


def nearest_the_mean(series, items):
    """By kind: the accuracy of picking the option whose number is nearest the series' mean."""
    means, hits = {one.id: np.nanmean(one.values) for one in series}, defaultdict(list)
    for item in (item for item in items if item.task != "forecast"):
        try:
            numbers = np.array([float(option.split()[0].rstrip("%")) for option in item.target.options])
        except ValueError:
            continue
        if len(set(numbers)) == 4:
            hits[item.kind].append(np.abs(numbers - means[item.series_ids[0]]).argmin() == item.target.answer)
    return {kind: float(np.mean(own)) for kind, own in hits.items()}


def _features(values, query):
    """The shape of one series, what it does in the stretches that the question names, and the options."""
    scale = values.std()
    z = (values - values.mean()) / scale
    parts = [z[start : start + query.get("width", len(z))] for start in (query.get("starts", [0]) * 2)[:2]]
    sign, options = query.get("sign", 1), np.array(query.get("options", np.zeros(4)))
    named = [f(part) for part in parts for f in (np.mean, np.ptp, np.max, np.min)]
    level = sign * (query.get("level", 0) - values.mean()) / scale
    return [*(part.mean() for part in np.array_split(z, 12)), *named, sign * named[0], level, *options / scale]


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
                np.mean([solve(item, pair) == item.target.answer for item, pair in zip(own, pairs, strict=True)])
            )
            features = [_features(one, json.loads(item.query)) for item, one in zip(own, visible, strict=True)]
            scores.append(_cross_validated(features, answers, [item.set_id for item in own]).mean())
        best[kind] = float(max(scores))
    return best


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--series", type=int, default=4800)
    count = parser.parse_args().series
    accuracy, chance = cause_from_summary(build_in_memory(design_of(series=4 * count, seed=7, pairs_only=True)).series)
    print(f"cause from length, mean and spread: {accuracy:.1%} (chance {chance:.1%})")
    whole = build_in_memory(design_of(series=count, seed=7, tasks=["qa", "whatif"]))
    tags = {item.kind: item.traits.tags for item in whole.items}
    for name, guesser in (("option nearest the mean", nearest_the_mean), ("one series of a pair", one_series)):
        print(f"{name}:")
        for kind, accuracy in sorted(guesser(whole.series, whole.items).items(), key=lambda pair: -pair[1]):
            print(f"  {kind:20} {accuracy:.1%} {' '.join(tags[kind])}")


if __name__ == "__main__":
    main()
