"""Choosing among candidates so that shortcuts gain nothing.

Some candidates reward a shallow guesser and others mislead it. So a hand of candidates is dealt in which the gains
cancel and the options are about as plausible for every sibling, and the question is drawn from that hand.
"""

from collections.abc import Sequence

import numpy as np

from tsreason.records import Floats
from tsreason.synth.families import Family
from tsreason.tasks.posing.candidates import Candidates, Found, draw_candidates
from tsreason.tasks.posing.measure import Measure
from tsreason.tasks.posing.shortcuts import weigh

# The figures below were tuned against the guessers of benchmarks/shortcuts.py.
HAND = 8
OVERSHOOT = 0.3  # a hand seldom cancels all of the usual gain, so it aims at a loss of this share of it
HARMLESS = 1.5  # unevenness up to this costs nothing
UNEVEN_COST, DIFFICULTY_COST = 10.0, 4.0  # against the gains that a candidate leaves
UNEVEN_LEAK = 0.05  # what unevenness adds to a hand's leak
# By whether the measure is strict: the leak that ends the search, and the most draws that give any candidates.
_SEARCH = {False: (1.2, 2), True: (0.6, 4)}
LARGEST_LEAK = 2.4  # of a strict measure's set
_WANTED_GAP = {"easy": 1.0, "medium": 0.65, "hard": 0.25}  # as a rank among the candidates


def _deal(gains: Floats, unevenness: Floats, gaps: Floats, difficulty: str) -> tuple[list[int], float]:
    """A hand of candidates, each of which best cancels those before it, and how much it still leaks."""
    usual = gains.sum(0) / len(gains)
    misses = gains + OVERSHOOT * usual
    ranks = (gaps.argsort(kind="stable").argsort() + 0.5) / len(gaps)
    costs = np.square(misses).sum(1) + UNEVEN_COST * np.maximum(unevenness - HARMLESS, 0)
    costs += DIFFICULTY_COST * np.abs(ranks - _WANTED_GAP[difficulty])
    hand = []
    for _ in range(HAND):
        # Rounded, so that candidates which tie are dealt in the same order on every machine.
        hand.append(int(costs.round(6).argmin()))
        costs += misses @ (2 * misses[hand[-1]])
    left = gains[hand].sum(0) @ usual / (np.sqrt(usual @ usual) + 1e-9)
    return hand, float(max(left, 0) + UNEVEN_LEAK * unevenness[hand].sum()) / HAND


def _one_of(drawn: Sequence[Candidates], index: int) -> Found:
    first, *rest = drawn
    return first.one(index) if index < len(first.gaps) else _one_of(rest, index - len(first.gaps))


def choose(measure: Measure, family: Family, random: np.random.Generator) -> Found | None:
    """None if the siblings do not differ clearly enough anywhere, or only where a shortcut tells their answers."""
    small_leak, most_draws = _SEARCH[measure.strict]
    drawn, weighed = [], []
    for share in (*measure.widths, *measure.widths):  # a second round draws other stretches and terms
        if (found := draw_candidates(measure, family, share, random)) is None:
            continue
        drawn.append(found)
        weighed.append((*weigh(measure, family, found), found.gaps))
        gains, unevenness, gaps = map(np.concatenate, zip(*weighed, strict=True))
        hand, leak = _deal(gains, unevenness, gaps, family.difficulty)
        if leak < small_leak or len(drawn) == most_draws or "no-order" in measure.tags:
            break
    if drawn:
        LOG.append((measure.name, leak, len(drawn)))
    if not drawn or (measure.strict and leak > LARGEST_LEAK):
        return None
    return _one_of(drawn, hand[random.integers(HAND)])


LOG = []
