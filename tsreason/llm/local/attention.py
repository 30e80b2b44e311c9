"""Attention over a tree of prompts, and over the text that is then written under them."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch.nn import functional
from transformers import AttentionInterface

from tsreason.llm.local import onednn
from tsreason.llm.local.jobs import Tokens
from tsreason.llm.local.tree import Tree

NAME = "tsreason_tree"
BLOCK_TOKENS = {"cpu": 128, "mps": 512, "cuda": 2048}
GROWTH = 64  # room for written tokens is added in steps of at least this


class Memory:
    """The keys and values of every layer. A forward pass calls `attend` once for each, in order."""

    def __init__(self) -> None:
        self.layer = 0

    def attend(self, query: torch.Tensor, key: torch.Tensor, value: torch.Tensor, scale: float) -> torch.Tensor:
        """From (heads, tokens, size), with perhaps fewer heads of keys and values, to (tokens, heads, size)."""
        raise NotImplementedError


def _attention(
    module: Any,
    query: torch.Tensor,
    key: torch.Tensor,
    value: torch.Tensor,
    attention_mask: torch.Tensor | None,
    *,
    tree_memory: Memory,
    scaling: float | None = None,
    **options: Any,
) -> tuple[torch.Tensor, None]:
    extras = ("softcap", "s_aux", "sliding_window", "position_bias", "indices")
    if attention_mask is not None or any(options.get(name) is not None for name in extras):
        raise NotImplementedError("This is not plain causal attention.")
    output = tree_memory.attend(query[0], key[0], value[0], query.shape[-1] ** -0.5 if scaling is None else scaling)
    tree_memory.layer += 1
    return output[None], None


AttentionInterface.register(NAME, _attention)


def _additive(visible: np.ndarray, like: torch.Tensor) -> torch.Tensor:
    hidden = torch.from_numpy(~visible).to(like.device)
    return like.new_zeros(visible.shape).masked_fill_(hidden, torch.finfo(like.dtype).min)


class Reading(Memory):
    """Reads a tree, a range of slots at a time. Each block of tokens gathers only the keys that it can see."""

    def __init__(self, tree: Tree) -> None:
        super().__init__()
        self.tree = tree
        self.stores: list[tuple[torch.Tensor, torch.Tensor]] = []  # for each layer, (heads, slots, size)

    def begin(self, start: int, stop: int) -> None:
        self.layer, self.start, self.stop = 0, start, stop
        self._blocks: dict[torch.device, list[tuple[slice, torch.Tensor, torch.Tensor]]] = {}

    def _blocks_for(self, query: torch.Tensor) -> list[tuple[slice, torch.Tensor, torch.Tensor]]:
        if query.device not in self._blocks:
            blocks = self._blocks[query.device] = []
            for first, last in self.tree.blocks(self.start, self.stop, BLOCK_TOKENS[query.device.type]):
                seen, visible = self.tree.seen_by(first, last)
                if onednn.suits(query):  # it needs no mask for the keys that every token sees
                    visible = visible[:, min(np.argmin(visible.all(0)), len(seen) - 1) :]
                rows = slice(first - self.start, last - self.start)
                blocks.append((rows, torch.from_numpy(seen).to(query.device), _additive(visible, query)))
        return self._blocks[query.device]

    def attend(self, query: torch.Tensor, key: torch.Tensor, value: torch.Tensor, scale: float) -> torch.Tensor:
        if self.layer == len(self.stores):
            shape = len(key), len(self.tree.tokens)
            self.stores.append((key.new_empty(*shape, key.shape[-1]), value.new_empty(*shape, value.shape[-1])))
        keys, values = self.stores[self.layer]
        keys[:, self.start : self.stop] = key
        values[:, self.start : self.stop] = value
        attend = onednn.attend if onednn.suits(query) else _attend
        output = query.new_empty(query.shape[1], len(query), value.shape[-1])
        for rows, seen, mask in self._blocks_for(query):
            block = attend(query[:, rows], keys.index_select(1, seen), values.index_select(1, seen), mask, scale)
            output[rows] = block.transpose(0, 1)
        return output


def _attend(
    query: torch.Tensor, key: torch.Tensor, value: torch.Tensor, mask: torch.Tensor, scale: float
) -> torch.Tensor:
    # With a mask, CUDA's fused kernels need as many heads of keys as of queries.
    if (repeats := len(query) // len(key)) > 1:
        key, value = key.repeat_interleave(repeats, 0), value.repeat_interleave(repeats, 0)
    return functional.scaled_dot_product_attention(query[None], key[None], value[None], mask, scale=scale)[0]


def _padded(rows: Sequence[Tokens]) -> tuple[torch.Tensor, np.ndarray]:
    lengths = np.array([len(row) for row in rows])
    real = np.arange(lengths.max()) < lengths[:, None]
    slots = np.zeros(real.shape, dtype=np.int64)
    slots[real] = np.concatenate(rows)
    return torch.from_numpy(slots), real


class Continuing(Memory):
    """Adds one token to each live row. Rows stand in a grid of groups, and a group's shared keys are read once.

    Shared keys are (groups, heads, tokens, size), and the rows' own are (groups, heads, rows, tokens, size).
    """

    def __init__(self, reading: Reading, groups: Sequence[tuple[int, Sequence[Tokens]]]) -> None:
        """Take over what was read. A group is the length that it shares, and the slots of each of its prompts."""
        super().__init__()
        self.width = max(len(paths) for _, paths in groups)
        nothing = [np.empty(0, dtype=np.int64)] * self.width
        shared, self.shared_real = _padded([paths[0][:length] for length, paths in groups])
        own, own_real = _padded(
            [row for length, paths in groups for row in ([path[length:] for path in paths] + nothing)[: self.width]]
        )
        own = own.view(len(groups), self.width, own.shape[1])
        self.own_real = own_real.reshape(own.shape)
        self.stores: list[list[torch.Tensor]] = []
        while reading.stores:  # layer by layer, so that the two copies never exist in full at once
            pair = reading.stores.pop(0)
            self.stores.append(
                [part[:, slots].transpose(0, 1).contiguous() for slots in (shared, own) for part in pair]
            )
        self.kept = np.arange(len(groups))

    def begin(self, cells: Sequence[tuple[int, int]]) -> None:
        """Name the group and the row of each token that the next pass feeds."""
        self.layer = 0
        group, row = np.array(cells).T
        live = np.unique(group)
        if len(live) <= 0.75 * len(self.kept):
            keep = np.searchsorted(self.kept, live)
            self.kept, self.shared_real, self.own_real = live, self.shared_real[keep], self.own_real[keep]
            for store in self.stores:
                store[:] = [part[torch.from_numpy(keep)] for part in store]
        self.cells = torch.from_numpy(np.stack([np.searchsorted(self.kept, group), row]))
        self.own_real = np.pad(self.own_real, ((0, 0), (0, 0), (0, 1)), constant_values=True)
        self._placed: dict[torch.device, tuple[torch.Tensor, torch.Tensor]] = {}

    def _placed_like(self, query: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        if query.device not in self._placed:
            shared = np.repeat(self.shared_real[:, None], self.width, 1)
            mask = _additive(np.concatenate([shared, self.own_real], -1), query)
            self._placed[query.device] = self.cells.to(query.device), mask[:, None, :, None]
        return self._placed[query.device]

    def attend(self, query: torch.Tensor, key: torch.Tensor, value: torch.Tensor, scale: float) -> torch.Tensor:
        (group, row), mask = self._placed_like(query)
        store, length = self.stores[self.layer], self.own_real.shape[-1]
        if store[2].shape[3] < length:
            store[2:] = [functional.pad(part, (0, 0, 0, max(GROWTH, length // 4))) for part in store[2:]]
        shared_keys, shared_values, own_keys, own_values = store
        own_keys[group, :, row, length - 1] = key.transpose(0, 1)
        own_values[group, :, row, length - 1] = value.transpose(0, 1)

        heads, tokens, size = query.shape
        grid = query.new_zeros(len(self.kept), len(key), self.width, heads // len(key), size)
        grid[group, :, row] = (query * scale).transpose(0, 1).unflatten(1, (len(key), -1))
        on_shared = (grid.flatten(2, 3) @ shared_keys.mT).unflatten(2, grid.shape[2:4])
        scores = torch.cat([on_shared, grid @ own_keys[:, :, :, :length].mT], -1).add_(mask)
        weights = scores.softmax(-1)
        output = (weights[..., :-length].flatten(2, 3) @ shared_values).unflatten(2, grid.shape[2:4])
        output += weights[..., -length:] @ own_values[:, :, :, :length]
        return output[group, :, row].reshape(tokens, heads, -1)
