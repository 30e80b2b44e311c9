"""Prompts laid out as one sequence, in which the tokens that they share stand once."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from tsreason.llm.local.jobs import Tokens, common_length


@dataclass(frozen=True)
class Tree:
    """A trie in depth-first order. The token in slot `j` is seen by those in the slots from `j` to before `ends[j]`."""

    tokens: Tokens
    positions: Tokens
    ends: Tokens
    paths: list[Tokens]  # each prompt's slots

    def blocks(self, start: int, stop: int, size: int) -> Iterator[tuple[int, int]]:
        """Cut a range of slots into runs that see mostly the same tokens: a new series starts a new run."""
        positions = self.positions[start:stop]
        leaps = start + 1 + np.flatnonzero(positions[:-1] - positions[1:] > size)
        edges = [start, *leaps.tolist(), stop]
        for left, right in pairwise(edges):
            for first in range(left, right, size):
                yield first, min(first + size, right)

    def seen_by(self, start: int, stop: int) -> tuple[Tokens, NDArray[np.bool_]]:
        """The slots that a run of tokens sees, and which token sees which: (seen,) and (stop - start, seen)."""
        seen = np.flatnonzero(self.ends[:stop] > start)
        slots = np.arange(start, stop)[:, None]
        return seen, (seen <= slots) & (slots < self.ends[seen])


def plant(prompts: Sequence[Tokens]) -> Tree:
    """Any order of prompts is right. Token order shares the most."""
    fresh, positions, paths = [], [], []
    ends = np.zeros(sum(map(len, prompts)), dtype=np.int64)
    previous = path = np.empty(0, dtype=np.int64)
    size = 0
    for prompt in prompts:
        shared = common_length(previous, prompt)
        added = len(prompt) - shared
        path = np.concatenate([path[:shared], np.arange(size, size + added)])
        size += added
        ends[path] = size
        fresh.append(prompt[shared:])
        positions.append(np.arange(shared, len(prompt)))
        paths.append(path)
        previous = prompt
    return Tree(np.concatenate(fresh), np.concatenate(positions), ends[:size], paths)
