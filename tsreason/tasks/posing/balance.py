"""Choosing among candidates so that shortcuts gain nothing.

Some candidates reward a shallow guesser and others mislead it. So a hand of candidates is dealt in which the gains
cancel and the options are about as plausible for every sibling, and the question is drawn from that hand.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tsreason.records import Floats
from tsreason.synth.families import Family
from tsreason.tasks.posing.candidates import Candidates, Found, draw_candidates
from tsreason.tasks.posing.measure import Measure
from tsreason.tasks.posing.shortcuts import weigh


@dataclass(frozen=True)
class _Search:
    most_draws: int  # that give any candidates
    small_leak: float  # ends the search
    largest_leak: float  # beyond which the set is dropped
    uneven_cost: float  # this and the next are weighed against the gains that a candidate leaves
    difficulty_cost: float


# These figures were tuned against the guessers of benchmarks/shortcuts.py.
SEARCHES = {
    "plain": _Search(most_draws=2, small_leak=1.5, largest_leak=math.inf, uneven_cost=2, difficulty_cost=60),
    "strict": _Search(most_draws=5, small_leak=0.5, largest_leak=2.4, uneven_cost=10, difficulty_cost=4),
    "strictest": _Search(most_draws=8, small_leak=0.2, largest_leak=1.0, uneven_cost=10, difficulty_cost=4),
}
HAND = 8
OVERSHOOT = 0.5  # a hand seldom cancels all of the usual gain, so it aims at a loss of this share of it
HARMLESS = 1.0  # unevenness up to this costs nothing
UNEVEN_LEAK = 0.05  # what unevenness adds to a hand's leak
_WANTED_GAP = {"easy": 1.0, "medium": 0.65, "hard": 0.25}  # as a rank among the candidates


def _deal(gains: Floats, unevenness: Floats, gaps: Floats, difficulty: str, search: _Search) -> tuple[list[int], float]:
    """A hand of candidates, each of which best cancels those before it, and how much it still leaks."""
    usual = gains.sum(0) / len(gains)
    misses = gains + OVERSHOOT * usual
    ranks = (gaps.argsort(kind="stable").argsort() + 0.5) / len(gaps)
    costs = np.square(misses).sum(1) + search.uneven_cost * np.maximum(unevenness - HARMLESS, 0)
    costs += search.difficulty_cost * np.abs(ranks - _WANTED_GAP[difficulty])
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
    search = SEARCHES[measure.search]
    drawn, weighed = [], []
    for share in (*measure.widths, *measure.widths):  # a second round draws other stretches and terms
        if (found := draw_candidates(measure, family, share, random)) is None:
            continue
        drawn.append(found)
        weighed.append((*weigh(measure, family, found), found.gaps))
        gains, unevenness, gaps = map(np.concatenate, zip(*weighed, strict=True))
        hand, leak = _deal(gains, unevenness, gaps, family.difficulty, search)
        if leak < search.small_leak or len(drawn) == search.most_draws or "no-order" in measure.tags:
            break
    if not drawn or leak > search.largest_leak:
        return None
    return _one_of(drawn, hand[random.integers(HAND)])
