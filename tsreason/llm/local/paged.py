"""Attention for writing on a CPU, where PyTorch's own kernel reads keys at a fifth of the speed of memory.

What a group's prompts share is laid out for oneDNN once, and meets all its rows in one product. What is a row's own
stands in pages. Both products with those are weighted sums of a table's lines, which is what `embedding_bag` takes.
"""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import torch
from torch.nn import functional

from tsreason.llm.local import attention, onednn
from tsreason.llm.local.hardware import MOST_LOGITS
from tsreason.llm.local.jobs import Group, Tokens, common_length

PAGE = 64  # tokens
SHARED_STEP = 16  # oneDNN writes a kernel for each shape and keeps a limited number, so lengths come in steps


def _pages(tokens: int) -> int:
    return -(-tokens // PAGE)


def _in_steps(shared: int) -> int:
    return shared - shared % SHARED_STEP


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
        self.shared: list[list[tuple[onednn.Heads, onednn.Heads] | None]] = []
        self.own: list[tuple[torch.Tensor, torch.Tensor]] = []  # (heads, pages, size, PAGE) and (heads, places, size)
        while reading.stores:  # layer by layer, so that the two copies never exist in full at once
            key, value = reading.stores.pop(0)
            self.shared.append(
                [
                    (onednn.Heads(key[:, part]), onednn.Heads(value[:, part].mT)) if len(part) else None
                    for part in map(torch.from_numpy, common)
                ]
            )
            keys = _zeros(key, len(key), size // PAGE, key.shape[-1], PAGE)
            self.own.append((keys, _zeros(value, len(value), size, value.shape[-1])))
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
        heads, rows, size = key.shape
        # (rows, repeats, heads, size): the heads of queries that share a head of keys act as further rows.
        queries = (query.unflatten(0, (heads, -1)).permute(2, 1, 0, 3) * scale).contiguous()
        if queries.shape not in self._bags:
            self._bags[queries.shape] = _Bags(self.starts[self.live], self.lengths[self.live], queries, keys.shape[1])
        bags = self._bags[queries.shape]
        weights = bags.scores(queries, keys)
        output = queries.new_zeros(*queries.shape[:3], values.shape[-1])
        for group, (first, last) in self.spans:
            own = weights[first:last]
            if (shared := self.shared[self.layer][group]) is None:
                torch.softmax(own, -1, out=own)
                continue
            both = torch.cat([shared[0].times(queries[first:last]), own], -1)
            torch.softmax(both, -1, out=both)
            own.copy_(both[..., -own.shape[-1] :])
            output[first:last] = shared[1].times(both[..., : -own.shape[-1]])
        output += bags.mix(weights, values)
        return output.transpose(1, 2).reshape(rows, len(query), -1)


class _Bags:
    """Which lines of the tables each query sums. It serves every layer of a step.

    All rows get as many columns as the longest. Those that a row lacks are masked, and name lines that it has.
    """

    def __init__(self, starts: Tokens, lengths: Tokens, queries: torch.Tensor, pages: int) -> None:
        _, repeats, heads, size = queries.shape
        self.pages = _pages(int(lengths.max()))
        columns = np.arange(self.pages * PAGE)
        self.mask = attention.additive(columns < lengths[:, None], queries)[:, None, None]
        places = starts[:, None] + np.minimum(columns, lengths[:, None] - 1)
        lines = torch.from_numpy(places[:, None, None] + PAGE * pages * np.arange(heads)[:, None])
        key_lines = (lines[..., ::PAGE] // PAGE * size)[..., None] + torch.arange(size)
        self.value_lines = lines.expand(-1, repeats, -1, -1).reshape(-1, len(columns))
        self.key_lines = key_lines.expand(-1, repeats, -1, -1, -1).reshape(-1, size)

    def scores(self, queries: torch.Tensor, keys: torch.Tensor) -> torch.Tensor:
        """(rows, repeats, heads, columns). A page's scores are its lines, each weighted by a number of the query."""
        weights = queries[..., None, :].expand(-1, -1, -1, self.pages, -1)
        return _sums(keys, self.key_lines, weights).view(*queries.shape[:3], -1).add_(self.mask)

    def mix(self, weights: torch.Tensor, values: torch.Tensor) -> torch.Tensor:
        return _sums(values, self.value_lines, weights).view(*weights.shape[:3], -1)


def _sums(table: torch.Tensor, lines: torch.Tensor, weights: torch.Tensor) -> torch.Tensor:
    flat = table.view(-1, table.shape[-1])
    return functional.embedding_bag(lines, flat, mode="sum", per_sample_weights=weights.reshape(lines.shape))


def _zeros(like: torch.Tensor, *shape: int) -> torch.Tensor:
    """From NumPy, which takes memory only as it is written, and asks for huge pages."""
    return torch.from_numpy(np.zeros(np.prod(shape) * like.itemsize, np.uint8)).view(like.dtype).view(shape)
