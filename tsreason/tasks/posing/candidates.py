"""Candidates for a question: many stretches are tried at once, and kept where the four answers lie clearly apart."""

import math
from dataclasses import dataclass
from functools import cache
from itertools import combinations

import numpy as np

from tsreason.records import Floats
from tsreason.synth.families import Family
from tsreason.synth.plans import Steps
from tsreason.tasks.posing.measure import WORDS, Measure, Terms, stretches_of

CANDIDATES = 48  # single stretches tried at each width, and up to four times as many where they are short
READINGS = 4096  # in all the candidates together, up to which more are tried
BLOCKS = {2: 20, 3: 16, 4: 14}  # where a question names several stretches, they are chosen from this many
MOST_KEPT = 64
JITTER = 0.15  # of a width, so that no one width can be counted on
SMALLEST_GAP = 0.06  # between two options that are values, in standard deviations
MOST_STEPS = 0.25  # the largest `Terms.steps`, as a share of the width
LARGEST_DISTANCE = 0.3  # between a series and its twin that a question names, in standard deviations
# Fine digits would occur in the right sibling alone. So answers are rounded to a step of some standard deviations of
# all the answers, over the length of the series. Several readings then round to each option.
CROWD = (4, 14)
CROWDED_LENGTH = 256  # a longer series gets no finer step for its values, since its extremes are still few
ROUNDING_EDGE = 0.45  # of the rounding step: no exact answer lies farther from its option
OPEN_EDGE = 0.4  # likewise, of the smallest gap between options, which leaves room for an open answer's tolerance


@dataclass(frozen=True, eq=False)
class Found:
    """One question, and the siblings' answers to it."""

    starts: list[int]
    width: int
    terms: Terms
    rounding: float
    statistics: Floats  # (4, stretches)
    exact: Floats  # (4,)
    answers: Floats  # the same, rounded as the options show them


@dataclass(frozen=True, eq=False)
class Candidates:
    """Questions that share a width, a sign and a number of steps."""

    starts: Steps  # (candidates, stretches)
    width: int
    terms: Terms  # with a level for each candidate
    rounding: float
    statistics: Floats  # (4, candidates, stretches)
    exact: Floats  # (4, candidates)
    answers: Floats  # the same, rounded as the options show them
    gaps: Floats  # (candidates,) how far apart the closest two answers are
    typical: Floats  # (4, tried) each sibling's exact answers on all the stretches tried, or NaN
    spread: float  # their standard deviation

    def one(self, index: int) -> Found:
        terms = Terms(self.terms.sign, float(np.take(self.terms.level, index)), self.terms.steps)
        figures = self.statistics[:, index], self.exact[:, index], self.answers[:, index]
        return Found(self.starts[index].tolist(), self.width, terms, self.rounding, *figures)


@cache
def _choices(blocks: int, stretches: int) -> Steps:
    return np.array(list(combinations(range(blocks), stretches)), dtype=np.int64).reshape(-1, stretches)


def _digit(family: Family) -> float:
    return 10.0 ** -(family.series[0].decimals or 0)


def _draw_starts(measure: Measure, length: int, width: int, random: np.random.Generator) -> Steps:
    if measure.stretches == 1:
        count = max(CANDIDATES, min(READINGS // width, 4 * CANDIDATES))
        if measure.mentions("level", "gap"):  # a stretch can be tried again, with another threshold
            return random.integers(length - width + 1, size=count)
        return random.permutation(length - width + 1)[:count]
    blocks = min(BLOCKS[measure.stretches], length // width)
    stride = length // blocks
    return np.arange(blocks) * stride + random.integers(length - (blocks - 1) * stride - width + 1)


def _draw_terms(measure: Measure, family: Family, starts: Steps, width: int, random: np.random.Generator) -> Terms:
    sign = 1 - 2 * int(random.random() < 0.5 and measure.mentions(*WORDS[1]))
    steps = 2 + int(random.random() * max(MOST_STEPS * width - 1, 0))
    shares = random.random((len(starts), 1))
    if measure.mentions("level"):  # where it can, a threshold that every sibling crosses in the stretch
        stretches = stretches_of(family.values, starts, width).reshape(-1, len(starts), width)
        low, high = stretches.min(-1).max(0)[:, None], stretches.max(-1).min(0)[:, None]
        level = low + shares * (high - low)
    elif measure.mentions("gap"):
        level = LARGEST_DISTANCE * shares * family.deviation
    else:
        return Terms(sign, 0.0, steps)
    # Halfway between two possible readings, so that none is ever exactly at it.
    return Terms(sign, ((np.floor(level / _digit(family)) + 0.5) * _digit(family)).round(9), steps)


def _rounding(measure: Measure, family: Family, spread: float, random: np.random.Generator) -> float:
    """The step to which answers are rounded: the readings' last digit, or 5, 10, 20, 50 … times that."""
    if not measure.has_unit and measure.form != "percent-change":
        return 1
    digit = _digit(family) if measure.has_unit else 0.1
    length = family.values.shape[-1]
    digits = (
        random.uniform(*CROWD) * spread / (min(length, CROWDED_LENGTH) if measure.form == "value" else length) / digit
    )
    if digits <= 1.5:
        return digit
    decade = 10 ** math.floor(math.log10(digits))
    # Not two digits, since every other reading would lie on the edge between two options.
    return round(digit * next(one * decade for one in (1, 2, 5, 10) if one * decade >= max(digits, 5)), 9)


def _smallest_gap(measure: Measure, family: Family, width: int) -> float:
    if measure.chooses or measure.has_unit:
        return max(SMALLEST_GAP * family.deviation, 2 * _digit(family))
    if measure.form == "percent-change":
        return max(100 * SMALLEST_GAP * family.deviation / float(family.means.mean()), 0.2)
    return 2 if measure.form == "percent" else max(1, width // (30 if measure.form in ("time", "offset") else 60))


def draw_candidates(measure: Measure, family: Family, share: float, random: np.random.Generator) -> Candidates | None:
    """Of stretches whose width is a share of the length. None if no stretch gives four clear answers."""
    length = family.values.shape[-1]
    period = int(family.plan.period[0]) if measure.cycles and family.plan else 0
    share *= 1 if share == 1 else random.uniform(1 - JITTER, 1 + JITTER)
    width = measure.cycles * period + 1 if period or not share else min(max(round(share * length), 5), length)
    starts = _draw_starts(measure, length, width, random)
    terms = Terms(steps=period) if period else _draw_terms(measure, family, starts, width, random)
    choices = _choices(len(starts), measure.stretches)
    statistics = measure.statistics(family.values, starts, width, terms)[:, choices]
    exact = measure.answers(statistics, starts[choices])
    known = np.isfinite(exact)
    if not known.all(0).any():
        return None
    exact, spread = np.where(known, exact, np.nan), float(exact[known].std())
    rounding = _rounding(measure, family, spread, random)
    answers = (np.rint(exact / rounding) * rounding).round(9) + 0.0
    ordered = np.sort(answers, axis=0)
    gaps = (ordered[1:] - ordered[:-1]).min(0)
    clear = np.abs(exact - answers).max(0) <= np.minimum(ROUNDING_EDGE * rounding, OPEN_EDGE * gaps)
    if measure.margin is not None:
        gaps = np.where(gaps > 0, measure.margin(statistics).min(0), 0)
    clear &= gaps >= _smallest_gap(measure, family, width) * (1 - 1e-9)
    if measure.form == "value":
        low, high = family.shared_range
        clear &= (ordered[0] >= low) & (ordered[-1] <= high)
    kept = random.permutation(np.flatnonzero(clear))[:MOST_KEPT]
    if not len(kept):
        return None
    levels = np.broadcast_to(terms.level, (len(starts), 1))[choices[kept, 0], 0]
    return Candidates(
        starts[choices[kept]],
        width,
        Terms(terms.sign, levels, terms.steps),
        rounding,
        statistics[:, kept],
        exact[:, kept],
        answers[:, kept],
        gaps[kept],
        exact,
        spread,
    )
