"""Shortcuts that once solved whole kinds. benchmarks/shortcuts.py measures every kind, and more closely."""

from functools import cache

import blind_guessers
import pytest

from tsreason.api.generate import build_in_memory, design_of

KINDS = ["value-at", "extreme-value", "median", "extreme-time", "widest-stretch", "mean-gap"]


@cache
def clues():
    return blind_guessers.clues_of(build_in_memory(design_of(series=600, seed=2, length=128, kinds=KINDS)))


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("sort", ["order-blind", "question-blind"])
def test_no_fixed_rule_gets_far_above_chance(kind, sort):
    answers, by_sort = clues()[kind]
    items = answers, by_sort[sort]
    # The best of a hundred rules on 150 sets is lucky by some points. "It occurs in the series" got 60%.
    assert len(answers) > 300 and blind_guessers.best_rule(items, items) < 0.35
