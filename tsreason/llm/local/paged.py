"""Attention for writing on a CPU, where PyTorch's own kernel reads keys at a fifth of the speed of memory.

What a group's prompts share is laid out for oneDNN once, and meets all its rows in one product. What is a row's own
stands in pages. Both products with those are weighted sums of a table's lines, which is what `embedding_bag` takes.
"""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import torch
from torch.nn import functional

from tsreason.llm.local import attention, onednn
from tsreason.llm.local.hardware import MOST_LOGITS
from tsreason.llm.local.jobs import Group, Tokens, common_length

PAGE = 64  # tokens
MOST_QUERIES = 24  # in one product with what a group shares
SHARED_STEP = 16  # oneDNN writes a kernel for each shape and keeps a limited number, so lengths come in steps


def _pages(tokens: int) -> int:
    return -(-tokens // PAGE)


def _in_steps(shared: int) -> int:
    return shared - shared % SHARED_STEP


class _Shared(NamedTuple):
    keys: onednn.Heads
    values: onednn.Heads


class Paged(attention.Memory):
    """Does the work of `attention.Continuing`. A row that has ended costs no time, and nothing is copied to drop it."""

    @staticmethod
    def takes(group: Group) -> bool:
        return len(group.jobs) <= MOST_LOGITS and group.worth_joining

    @staticmethod
    def held(groups: Sequence[Group], steps: int) -> int:
        total = 0
        for group in groups:
            shared = _in_steps(group.shared)
            total += shared + PAGE * sum(_pages(len(job.tokens) - shared + steps) for job in group.jobs)
        return total

    def __init__(self, reading: attention.Reading, groups: Sequence[Sequence[Tokens]], steps: int) -> None:
        super().__init__()
        common = [paths[0][: _in_steps(min(common_length(paths[0], path) for path in paths))] for paths in groups]
        own = [path[len(shared) :] for shared, paths in zip(common, groups, strict=True) for path in paths]
        self.first_rows = np.cumsum([0, *map(len, groups)])
        self.lengths = np.array([len(slots) for slots in own])
        *starts, size = PAGE * np.cumsum([0, *(_pages(len(slots) + steps) for slots in own)])
        self.starts = np.array(starts)
        places = torch.from_numpy(
            np.concatenate([at + np.arange(n) for at, n in zip(starts, self.lengths, strict=True)])
        )
        slots = torch.from_numpy(np.concatenate(own))
        self.shared: list[list[_Shared | None]] = []
        self.own: list[tuple[torch.Tensor, torch.Tensor]] = []  # (heads, pages, size, PAGE) and (heads, places, size)
        while reading.stores:  # layer by layer, so that the two copies never exist in full at once
            key, value = reading.stores.pop(0)
            self.shared.append(
                [
                    _Shared(onednn.Heads(key[:, part]), onednn.Heads(value[:, part].mT)) if len(part) else None
                    for part in map(torch.from_numpy, common)
                ]
            )
            keys = onednn.zeros(key, len(key), size // PAGE, key.shape[-1], PAGE)
            self.own.append((keys, onednn.zeros(value, len(value), size, value.shape[-1])))
            self._store(len(self.own) - 1, places // PAGE, places % PAGE, places, key[:, slots], value[:, slots])

    def _store(
        self,
        layer: int,
        pages: torch.Tensor,
        columns: torch.Tensor,
        places: torch.Tensor,
        key: torch.Tensor,
        value: torch.Tensor,
    ) -> None:
        keys, values = self.own[layer]
        keys[:, pages, :, columns] = key.transpose(0, 1)
        values[:, places] = value

    def begin(self, cells: Sequence[tuple[int, int]]) -> None:
        group, row = np.array(cells).T
        self.layer, self.live = 0, self.first_rows[group] + row
        places = torch.from_numpy(self.starts[self.live] + self.lengths[self.live])
        self.places = places // PAGE, places % PAGE, places
        self.lengths[self.live] += 1
        groups, firsts = np.unique(group, return_index=True)
        self.spans = list(zip(groups.tolist(), pairwise([*firsts.tolist(), len(cells)]), strict=True))
        self._bags: dict[tuple[int, ...], _Bags] = {}

    def attend(self, query: torch.Tensor, key: torch.Tensor, value: torch.Tensor, scale: float) -> torch.Tensor:
        self._store(self.layer, *self.places, key, value)
        keys, values = self.own[self.layer]
        heads, rows, _ = key.shape
        repeats = len(query) // heads  # the heads of queries that share a head of keys count as further rows
        queries = (query.unflatten(0, (heads, repeats)).permute(2, 1, 0, 3) * scale).flatten(0, 1).contiguous()
        if queries.shape not in self._bags:
            live = self.live.repeat(repeats)
            self._bags[queries.shape] = _Bags(self.starts[live], self.lengths[live], queries, keys.shape[1])
        bags = self._bags[queries.shape]
        weights = bags.scores(queries, keys)
        output = queries.new_zeros(len(queries), heads, values.shape[-1])
        for group, (first, last) in self.spans:
            for start in range(first * repeats, last * repeats, MOST_QUERIES):
                part = slice(start, min(start + MOST_QUERIES, last * repeats))
                _add_shared(self.shared[self.layer][group], queries[part], weights[part], output[part])
        output += bags.mix(weights, values)
        return output.unflatten(0, (rows, repeats)).transpose(1, 2).flatten(1, 2)


def _add_shared(shared: _Shared | None, queries: torch.Tensor, own: torch.Tensor, output: torch.Tensor) -> None:
    """Put the shared tokens' part of the result in `output`, and turn the `own` scores into weights."""
    if shared is None:
        torch.softmax(own, -1, out=own)
        return
    scores = torch.cat([shared.keys.times(queries), own], -1)
    torch.softmax(scores, -1, out=scores)
    own.copy_(scores[..., -own.shape[-1] :])
    output.copy_(shared.values.times(scores[..., : -own.shape[-1]]))


class _Bags:
    """Which lines of the tables each of the queries, (rows, heads, size), sums. It serves every layer of a step.

    All rows get as many columns as the longest. Those that a row lacks are masked, and name lines that it has.
    """

    def __init__(self, starts: Tokens, lengths: Tokens, queries: torch.Tensor, pages: int) -> None:
        _, heads, size = queries.shape
        self.pages = _pages(int(lengths.max()))
        columns = np.arange(self.pages * PAGE)
        self.mask = attention.additive(columns < lengths[:, None], queries)[:, None]
        places = starts[:, None] + np.minimum(columns, lengths[:, None] - 1)
        self.value_lines = torch.from_numpy(places[:, None] + PAGE * pages * np.arange(heads)[:, None])
        self.key_lines = (self.value_lines[..., ::PAGE] // PAGE * size)[..., None] + torch.arange(size)

    def scores(self, queries: torch.Tensor, keys: torch.Tensor) -> torch.Tensor:
        """(rows, heads, columns). A page's scores are its lines, each weighted by a number of the query."""
        weights = queries[:, :, None].expand(self.key_lines.shape)
        return _sums(keys, self.key_lines, weights).view(self.value_lines.shape).add_(self.mask)

    def mix(self, weights: torch.Tensor, values: torch.Tensor) -> torch.Tensor:
        return _sums(values, self.value_lines, weights).view(*weights.shape[:2], -1)


def _sums(table: torch.Tensor, lines: torch.Tensor, weights: torch.Tensor) -> torch.Tensor:
    lines, table, weights = (part.flatten(0, -2) for part in (lines, table, weights))
    return functional.embedding_bag(lines, table, mode="sum", per_sample_weights=weights)
