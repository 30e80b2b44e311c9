"""The probes: each is a few shallow features of an item, which should tell nothing about its answer."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from tsreason.analysis.audit.encoding import (
    Matrix,
    bags,
    bins,
    category,
    damped,
    exact,
    extremes,
    paired,
    product,
    ranks,
    stack,
    thirds,
)
from tsreason.analysis.audit.learner import Features, Guesses, guess
from tsreason.analysis.audit.relations import numbers_in, relate
from tsreason.analysis.audit.sheet import Sheet
from tsreason.analysis.boards import Positions, codes
from tsreason.records import Floats
from tsreason.render.conditions import show

_DIGITS = re.compile(r"\d+")
CROSSED_WORDS = 8  # of an option, in a product with every word of the question
BINS = (4, 12, 36)
NO_ORDER = "no-order"  # the tag of items that are declared to need no order, and are reported apart for it
MOST_AT_ONCE, BATCH = 75_000, 25_000  # items: the most that are probed whole, and the rough size of a batch beyond that
STRETCH = 256  # neighbouring items that stay in one batch, so that the series which they share are read once


def _number(text: str) -> float:
    return next(iter(numbers_in(text)), np.nan)


class Clues:
    """What several probes are built from. Each method with no underscore makes the features of one probe."""

    def __init__(self, sheet: Sheet) -> None:
        self.sheet, self.owner = sheet, sheet.owner

    def _of_options(self, measure: Callable[[str], float]) -> Floats:
        return np.array([measure(text) for text in dict.fromkeys(self.sheet.options)], float)[self.sheet.wording]

    @cached_property
    def _settings(self) -> list[str]:
        """The only text beside the question and options that a model is shown with the series."""
        series, keys = self.sheet.data.series, [(item.series_ids[0], item.bare) for item in self.sheet.items]
        shown = {(id, bare): show([series[id]], bare, "blind", "values").setting for id, bare in set(keys)}
        return [shown[key] for key in keys]

    @cached_property
    def _questions(self) -> list[str]:
        return [item.question for item in self.sheet.items]

    @cached_property
    def _identity(self) -> Matrix:
        """An option's position and its whole text."""
        return stack(category(self.sheet.position), category(self.sheet.wording))

    @cached_property
    def _first_words(self) -> Matrix:
        return stack(damped(bags(self.sheet.options, most=CROSSED_WORDS)[0]))

    @cached_property
    def _template(self) -> Matrix:
        """The question without its numbers. A leak may point one way for one question, and the other for another."""
        return stack(exact([_DIGITS.sub("0", question) for question in self._questions]))

    @cached_property
    def _numbers(self) -> Floats:
        return self._of_options(_number)

    @cached_property
    def _summaries(self) -> list[Floats]:
        """Length, mean and spread, shaped (3, items): of each item's first series, and of its last if any has two."""
        by_id = {}
        with np.errstate(all="ignore"):
            for id in {id for item in self.sheet.items for id in item.series_ids}:
                values = self.sheet.data.series[id].values
                readings = values[~np.isnan(values)]
                # Rounded, since the last digits of a standardised series' mean are shown to nobody.
                by_id[id] = len(values), round(float(readings.mean()), 12), round(float(readings.std()), 12)
        ends = (0, -1) if any(len(item.series_ids) > 1 for item in self.sheet.items) else (0,)
        found = [np.array([by_id[item.series_ids[end]] for item in self.sheet.items]).T for end in ends]
        return [np.nan_to_num(one, posinf=1e300, neginf=-1e300) for one in found]

    def _ranked(self, *measures: Floats) -> Features:
        found = stack(*(ranks(self.sheet, values) for values in measures))
        return Features(stack(found, 0.5 * paired(product, self._template, found, self.owner)))

    def _shared(self, *shown: Sequence[str]) -> Features:
        options, *others = bags(self.sheet.options, *shown, pairs=True)
        rarity = np.log1p(len(self.owner) / np.maximum(options.sum(axis=0), 1))
        measures = []
        for texts in others:
            shared = paired(Matrix.multiply, texts, options, self.owner)
            measures += [shared @ rarity, shared.sum(axis=1) / np.maximum(options.sum(axis=1), 1)]
        return self._ranked(*(np.round(values, 9) for values in measures))

    def _crossed(self, contexts: Sequence[Matrix], rough: Sequence[Matrix], rows: Positions | None = None) -> Features:
        """What is known of each item, times each option's position, text and first words. `rows` is as in Features."""
        rows = np.arange(len(self.owner)) if rows is None else rows
        _, first, copies = np.unique(rows, return_index=True, return_counts=True)
        fine = paired(product, stack(*contexts), self._identity[first], self.owner[first])
        coarse = paired(product, 0.5 * stack(*rough), self._first_words[first], self.owner[first])
        return Features(stack(fine, coarse, copies=copies), stack(self._identity, self._first_words), rows)

    def position(self) -> Features:
        place, counts = category(self.sheet.position), self.sheet.counts[self.owner]
        last = Matrix((self.sheet.position == counts - 1).astype(float)[:, None])
        return Features(stack(place, last, product(category(counts), place)))

    def option_length(self) -> Features:
        return self._ranked(self._of_options(len), self._of_options(lambda text: len(text.split())))

    def option_number(self) -> Features:
        return self._ranked(self._numbers)

    def option_words(self) -> Features:
        words, whole = bags(self.sheet.options, pairs=True)[0], category(self.sheet.wording)
        return Features(stack(damped(words, 0.25), whole))

    def option_likeness(self) -> Features:
        (words,) = bags(self.sheet.options)
        unit = damped(words)
        together = category(self.owner).T @ unit
        return self._ranked(unit.multiply(Matrix(together)[self.owner]).sum(axis=1).round(9))

    def faulty_options(self) -> Features:
        return Features(Matrix(np.column_stack([self.sheet.blank, self.sheet.repeated]).astype(float)))

    def overlap(self) -> Features:
        return self._shared(self._questions, *([self._settings] if any(self._settings) else []))

    def question_words(self) -> Features:
        words = [damped(bags(texts, most=64)[0], 0.25) for texts in (self._questions, self._settings)]
        rough = damped(bags(self._questions, most=24)[0], 0.25)
        # Siblings differ only in their series, so their rows are built once.
        asked = codes(zip(self._questions, self._settings, strict=True))[self.owner]
        rows = codes(zip(asked.tolist(), self.sheet.position.tolist(), self.sheet.options, strict=True))
        return self._crossed([*words, exact(self._questions)], [rough], rows)

    def series_length(self) -> Features:
        lengths = [one[0] for one in self._summaries]
        same = [exact(one.tolist()) for one in lengths]
        found = self._crossed(same + [bins(one, BINS[:2]) for one in lengths], same)
        named = Matrix(np.column_stack([self._numbers == one[self.owner] for one in lengths]).astype(float))
        return Features(stack(found.own, 3 * named), found.given)

    def _binned(self, row: int) -> Features:
        measures = [one[row] for one in self._summaries]
        return self._crossed([bins(one, BINS) for one in measures], [bins(one, BINS[1:2]) for one in measures])

    def series_mean(self) -> Features:
        return self._binned(1)

    def series_spread(self) -> Features:
        return self._binned(2)

    def nearness(self) -> Features:
        gaps = [np.abs(self._numbers - one[row][self.owner]) for one in self._summaries for row in (1, 2)]
        return Features(self._ranked(*gaps).own, given=self.option_number().own)

    def unordered_values(self) -> Features:
        probed = [at for at, item in enumerate(self.sheet.items) if NO_ORDER not in item.traits.tags]
        related, shaped = (one.reshape(-1, len(self.owner)) for one in relate(self.sheet, self._numbers, probed))
        ends = [extremes(self.sheet, values) for values in related]
        # The shape of the values may favour the options with the larger numbers, or those with the smaller.
        sides = extremes(self.sheet, self._numbers)
        found = stack(*ends, *(product(thirds(values), sides) for values in shaped))
        own = stack(found, paired(product, self._template, found, self.owner))
        return Features(own, given=self.option_number().own)

    def caption_overlap(self) -> Features:
        series = self.sheet.data.series
        return self._shared([" ".join(series[id].texts.caption for id in item.series_ids) for item in self.sheet.items])


@dataclass(frozen=True)
class Probe:
    name: str
    sees: str
    features: Callable[[Clues], Features]
    shown: bool = True  # it sees only what a model is shown under `series`, and so counts toward the verdict

    def guesser(self, clues: Clues, rng: np.random.Generator) -> Callable[[Positions], Guesses]:
        """A function from each item's fold to the probe's guesses."""
        if len(clues.sheet.items) > MOST_AT_ONCE:
            return partial(self._in_batches, clues.sheet, rng)
        return partial(guess, clues.sheet, self.features(clues))

    def _in_batches(self, sheet: Sheet, rng: np.random.Generator, folds: Positions) -> Guesses:
        """Each random batch of whole sets learns from its own other folds, so only its features are in memory."""
        _, first_of_set = np.unique(sheet.sets, return_index=True)
        stretches = first_of_set[sheet.sets] // STRETCH
        batches = rng.permutation(stretches.max() + 1)[stretches] % (len(folds) // BATCH)
        found = np.empty((len(Guesses._fields), len(folds)))
        for batch in np.unique(batches):
            members = np.flatnonzero(batches == batch)
            part = Sheet(sheet.data, [sheet.items[at] for at in members.tolist()])
            found[:, members] = guess(part, self.features(Clues(part)), folds[members])
        return Guesses(*found)


PROBES = (
    Probe("position", "each option's place in the list", Clues.position),
    Probe("option-length", "how long each option is beside the others", Clues.option_length),
    Probe("option-number", "how each option's number ranks among the others", Clues.option_number),
    Probe("option-words", "the words of each option", Clues.option_words),
    Probe("option-likeness", "how many words each option shares with the others", Clues.option_likeness),
    Probe("faulty-options", "which options are blank or duplicates", Clues.faulty_options),
    Probe("overlap", "the words that each option shares with the question and setting", Clues.overlap),
    Probe("question-words", "the words of the question and setting, beside each option", Clues.question_words),
    Probe("series-length", "the number of points, beside each option", Clues.series_length),
    Probe("series-mean", "the series' mean, beside each option", Clues.series_mean),
    Probe("series-spread", "the series' standard deviation, beside each option", Clues.series_spread),
    Probe("nearness", "how near each option's number is to the series' mean or spread", Clues.nearness),
    Probe("unordered-values", "how each option's number relates to the sorted values", Clues.unordered_values),
)
CAPTION_OVERLAP = Probe(
    "caption-overlap", "the words that each option shares with the caption", Clues.caption_overlap, shown=False
)
