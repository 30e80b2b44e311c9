"""How far guessers with no knowledge of the domain get on each etiology kind. Chance is 25%.

python benchmarks/cue_words.py [--series 9600] [--seed 11]
"""

import argparse
import json
import re
import warnings
from collections import defaultdict
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.model_selection import GroupKFold

from tsreason.api.generate import build_in_memory, design_of
from tsreason.records import Item

# The first pattern that an option matches says which shape the fixed rule expects.
CUES = {
    "gap": r"lost|unplugged|dead|knocked out|cut off|spoiled|suspended|withdrawn|loses its",
    "flat": r"hangs|holds its|last (?:value|reading|result|count|figure)|freezes|jams|snags|\bcap\b|too small",
    "ramp": r"begins?|starts? to|(?:each|every) (?:day|week|month|year)|one after another|bit by bit|little by little",
    "burst": r"slowly|gradually|wears? off|tails? off|at first|all at once",
    "box": r"until|for a while|\bthen\b|later|during|comes and goes|spell|for a (?:trial|campaign|promotion)|short",
    "step": r"for good|permanent\w*|from (?:now|then) on|stays?|the rest of|lifelong|lasting",
}
DIRECTIONS = {
    1: r"more|extra|second|larger?|strong\w*|rais\w+|\bup\b|add\w*|opens?|opened|new|lift\w*|high\w*|heavy|faster",
    -1: r"less|fewer|small\w*|weak\w*|lower\w*|\bdown\b|cuts?|clos\w+|shuts?|stops?|limits?|ban\w*|block\w*|slower",
}
SHAPES = ("step", "box", "burst", "ramp", "gap", "flat")
BINS = 16


@cache
def _templates():
    """Each level shape at every rough start and length, and the same as rows with mean 0 and norm 1."""
    found, steps = [], np.arange(BINS)
    for start in range(1, BINS - 3):
        since = steps - start
        found += [("step", start, BINS - start, since >= 0), ("ramp", start, BINS - start, np.maximum(since, 0))]
        for length in range(2, min(7, BINS - start)):
            inside = (since >= 0) & (since < length)
            found += [("box", start, length, inside), ("burst", start, length, inside * (length - since))]
    rows = np.array([row - row.mean() for *_, row in found])
    return [about for *about, _ in found], rows / np.linalg.norm(rows, axis=1, keepdims=True)


def _block_means(values, count):
    return np.array([part.mean() for part in np.array_split(values, count)])


@dataclass(frozen=True)
class Case:
    item: Item
    values: np.ndarray

    @cached_property
    def standard(self):
        return np.nan_to_num((self.values - np.nanmean(self.values)) / np.nanstd(self.values))

    @cached_property
    def stretch(self):
        """The steps that the question names, if any."""
        query = json.loads(self.item.query)
        return slice(query["start"], query["stop"]) if "start" in query else None

    @cached_property
    def shape(self):
        """The coarse shape: its name, direction, rough start, rough length and size."""
        if self.stretch:
            start, stop, bins = self.stretch.start, self.stretch.stop, BINS / len(self.values)
            shift = self.standard[start:stop].mean() - self.standard[max(2 * start - stop, 0) : start].mean()
            return "box", np.sign(shift), round(start * bins), round((stop - start) * bins), round(abs(shift), 1)
        about, rows = _templates()
        matches = rows @ _block_means(self.standard, BINS)
        best = np.abs(matches).argmax()
        name, start, length = about[best]
        if np.isnan(self.values).any():
            name = "gap"
        elif (
            np.unique(self.values[self.values > self.values.min()], return_counts=True)[1].max() > len(self.values) / 11
        ):
            name = "flat"
        return name, np.sign(matches[best]), start, length, round(abs(matches[best]), 1)

    @property
    def coarse(self):
        return [*(self.shape[0] == name for name in SHAPES), *self.shape[1:]]

    @cached_property
    def unordered(self):
        """Quantiles on two scales, ties and gaps, and the place and direction of any stretch in question."""
        present = np.sort(self.values[~np.isnan(self.values)])
        quantiles = np.quantile(present, np.linspace(0, 1, 33))
        named = [self.stretch.start / len(self.values), self.shape[1]] if self.stretch else [0, 0]
        ties = np.unique(present, return_counts=True)[1].max() / len(present)
        scaled = [*(quantiles - present.mean()) / present.std(), *np.diff(quantiles) / present.std()]
        return [*scaled, *quantiles[::4], ties, len(self.values), len(self.values) - len(present), *named]

    @cached_property
    def ordered(self):
        return [*_block_means(self.standard, 32), *_block_means(np.abs(np.diff(self.standard)), 16), len(self.values)]


def cues_in(option):
    """How often an option has the cue words of each shape, then the words of each direction."""
    return [len(re.findall(rf"\b(?:{words})", option.lower())) for words in (*CUES.values(), *DIRECTIONS.values())]


def _rule_score(option, shape):
    *counts, up, down = cues_in(option)
    expected = next((name for name, count in zip(CUES, counts, strict=True) if count), "step")
    alike = {expected, shape[0]} in ({"step", "ramp"}, {"box", "burst"})
    return 4 * (expected == shape[0]) + 2 * alike + np.sign(up - down) * shape[1]


def fixed_rule(train, test):
    """Picks the option whose cue words name the coarse shape, and then the one whose words name its direction."""
    return [np.argmax([_rule_score(option, case.shape) for option in case.item.target.options]) for case in test]


def _learned(train, test, of_option, of_case):
    """Scores each option beside the series, as learned on other scenarios and wordings."""
    of_option = cache(of_option)

    def rows(cases):
        return [[*of_option(option), *of_case(case)] for case in cases for option in case.item.target.options]

    right = [position == case.item.target.answer for case in train for position in range(4)]
    # In matched sets no feature helps alone, so trees that split greedily would never start.
    model = ExtraTreesClassifier(60, min_samples_leaf=5, max_features=0.3, random_state=0).fit(rows(train), right)
    return model.predict_proba(rows(test))[:, 1].reshape(-1, 4).argmax(1)


def _all_words(train):
    """From an option to its cue words, its length, and which of the train split's common words it has."""
    options = sorted({option for case in train for option in case.item.target.options})
    words = CountVectorizer(max_features=100, binary=True).fit(options)
    return lambda option: [*cues_in(option), len(option), *words.transform([option]).toarray()[0]]


def learned_cues(train, test):
    return _learned(train, test, cues_in, lambda case: case.coarse)


def learned_words(train, test):
    return _learned(train, test, _all_words(train), lambda case: case.coarse)


def order_blind(train, test):
    return _learned(train, test, _all_words(train), lambda case: case.unordered)


def _remembering(cases, of_case):
    """Learns each scenario's own options from its other sets, which is more than any reader of one prompt could."""
    by_scenario, guesses = defaultdict(list), np.zeros(len(cases), int)
    for position, case in enumerate(cases):
        by_scenario["" if case.item.bare else case.item.traits.scenario].append(position)
    for positions in map(np.array, by_scenario.values()):
        items, features = [cases[at].item for at in positions], np.array([of_case(cases[at]) for at in positions])
        right = np.array([item.target.options[item.target.answer] for item in items])
        sets = [item.set_id for item in items]
        for known, asked in GroupKFold(min(4, len(set(sets)))).split(features, groups=sets):
            model = ExtraTreesClassifier(60, min_samples_leaf=2, random_state=0).fit(features[known], right[known])
            for at, chances in zip(asked, model.predict_proba(features[asked]), strict=True):
                chance_of = dict(zip(model.classes_, chances, strict=True))
                guesses[positions[at]] = np.argmax([chance_of.get(one, 0) for one in items[at].target.options])
    return guesses


def order_blind_with_memory(train, test):
    return _remembering(test, lambda case: case.unordered)


def question_blind_with_memory(train, test):
    return _remembering(test, lambda case: case.ordered)


GUESSERS = {
    "cue words and coarse shape, by a fixed rule": fixed_rule,
    "cue words and coarse shape, learned": learned_cues,
    "all words and coarse shape, learned": learned_words,
    "all words and sorted values, learned": order_blind,
    "sorted values, learned for each scenario": order_blind_with_memory,
    "the series without the question, learned for each scenario": question_blind_with_memory,
}


def accuracies(block, kind, guessers=GUESSERS):
    """Each guesser's accuracy on the test split's items of one kind."""
    values, by_split = {one.id: one.values for one in block.series}, defaultdict(list)
    for item in block.items:
        if item.kind == kind:
            by_split[item.traits.split].append(Case(item, values[item.series_ids[0]]))
    train, test = by_split["train"], by_split["test"]
    answers = [case.item.target.answer for case in test]
    return {name: float(np.mean(np.equal(guess(train, test), answers))) for name, guess in guessers.items()}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--series", type=int, default=9600)
    parser.add_argument("--seed", type=int, default=11)
    options = parser.parse_args()
    warnings.filterwarnings("ignore", "The number of unique classes")  # `scenario` does have that many options
    block = build_in_memory(design_of(series=options.series, seed=options.seed, tasks=["etiology"]))
    for kind, tags in sorted({(item.kind, item.traits.tags) for item in block.items}):
        tested = sum(item.kind == kind and item.traits.split == "test" for item in block.items)
        dropped = block.dropped[kind] / block.tried[kind]
        print(f"{kind} ({', '.join(tags) or 'untagged'}): {tested} test items, {dropped:.1%} of sets dropped")
        for name, accuracy in accuracies(block, kind).items():
            print(f"  {name:60} {accuracy:.1%}", flush=True)


if __name__ == "__main__":
    main()
