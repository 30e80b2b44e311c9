"""Attention over a tree of prompts, and over the text that is then written under them."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from torch.nn import functional
from torch.nn.attention import SDPBackend
from transformers import AttentionInterface

from tsreason.llm.local import onednn
from tsreason.llm.local.jobs import Group, Tokens
from tsreason.llm.local.tree import Tree

NAME = "tsreason_tree"
BLOCK_TOKENS = {"cpu": 128, "mps": 512, "cuda": 2048}
# Not cuDNN's, which plans anew for each length of keys, and here nearly every call has another.
KERNELS = [SDPBackend.FLASH_ATTENTION, SDPBackend.EFFICIENT_ATTENTION, SDPBackend.MATH]
GROUP_ROWS = 8  # each row scores its whole group's keys, which costs little while reading them is the slow part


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


def additive(visible: np.ndarray, like: torch.Tensor) -> torch.Tensor:
    hidden = torch.from_numpy(~visible).to(like.device)
    return like.new_zeros(visible.shape).masked_fill_(hidden, torch.finfo(like.dtype).min)


class _Block(NamedTuple):
    rows: slice  # of the pass
    runs: list[slice]  # the slots that they see
    mask: torch.Tensor


class Reading(Memory):
    """Reads a tree, a range of slots at a time. Each block of tokens gathers only the keys that it can see."""

    def __init__(self, tree: Tree) -> None:
        super().__init__()
        self.tree = tree
        self.stores: list[tuple[torch.Tensor, torch.Tensor]] = []  # for each layer, (heads, slots, size)

    def begin(self, start: int, stop: int) -> None:
        self.layer, self.start, self.stop = 0, start, stop
        self._blocks: dict[torch.device, list[_Block]] = {}

    def _blocks_for(self, query: torch.Tensor) -> list[_Block]:
        if query.device not in self._blocks:
            blocks = self._blocks[query.device] = []
            for first, last in self.tree.blocks(self.start, self.stop, BLOCK_TOKENS[query.device.type]):
                seen, visible = self.tree.seen_by(first, last)
                if onednn.suits(query):  # it needs no mask for the keys that every token sees
                    visible = visible[:, min(np.argmin(visible.all(0)), len(seen) - 1) :]
                runs = [slice(run[0], run[-1] + 1) for run in np.split(seen, np.flatnonzero(np.diff(seen) > 1) + 1)]
                blocks.append(_Block(slice(first - self.start, last - self.start), runs, additive(visible, query)))
        return self._blocks[query.device]

    def attend(self, query: torch.Tensor, key: torch.Tensor, value: torch.Tensor, scale: float) -> torch.Tensor:
        if self.layer == len(self.stores):
            shape = len(key), len(self.tree.tokens)
            empty = onednn.zeros if onednn.suits(key) else torch.Tensor.new_empty
            self.stores.append((empty(key, *shape, key.shape[-1]), empty(value, *shape, value.shape[-1])))
        store = self.stores[self.layer]
        store[0][:, self.start : self.stop] = key
        store[1][:, self.start : self.stop] = value
        attend = onednn.attend if onednn.suits(query) else _attend
        output = query.new_empty(query.shape[1], len(query), value.shape[-1])
        for rows, runs, mask in self._blocks_for(query):
            keys, values = (torch.cat([part[:, run] for run in runs], 1) for part in store)
            output[rows] = attend(query[:, rows], keys, values, mask, scale).transpose(0, 1)
        return output


def _attend(
    query: torch.Tensor, key: torch.Tensor, value: torch.Tensor, mask: torch.Tensor, scale: float
) -> torch.Tensor:
    # With a mask, CUDA's fused kernels need as many heads of keys as of queries.
    if (repeats := len(query) // len(key)) > 1:
        key, value = key.repeat_interleave(repeats, 0), value.repeat_interleave(repeats, 0)
    return functional.scaled_dot_product_attention(query[None], key[None], value[None], mask, scale=scale)[0]


class Continuing(Memory):
    """Adds one token to each live row. Rows stand in groups, and a group's keys are read once for all its rows.

    Keys are (groups, heads, columns, size): a group's prompts as a tree, then what its rows wrote, interleaved.
    """

    @staticmethod
    def takes(group: Group) -> bool:
        return len(group.jobs) <= GROUP_ROWS

    @staticmethod
    def held(groups: Sequence[Group], steps: int) -> int:
        """The tokens that it holds for these groups, padding included."""
        return len(groups) * (max(group.read for group in groups) + max(len(group.jobs) for group in groups) * steps)

    def __init__(self, reading: Reading, groups: Sequence[Sequence[Tokens]], steps: int) -> None:
        """Take over what was read, with room for so many steps. A group is the slots of each of its prompts."""
        super().__init__()
        held = [np.unique(np.concatenate(paths)) for paths in groups]
        self.width, self.length = max(map(len, groups)), max(map(len, held))
        columns = self.length + self.width * steps
        slots = np.zeros((len(groups), self.length), dtype=np.int64)
        visible = np.zeros((len(groups), self.width, columns), dtype=bool)
        for place, (paths, own) in enumerate(zip(groups, held, strict=True)):
            slots[place, : len(own)] = own
            for row, path in enumerate(paths):
                visible[place, row, np.searchsorted(own, path)] = True
        self.mask = additive(visible, reading.stores[0][0])
        self.stores: list[list[torch.Tensor]] = []
        while reading.stores:  # layer by layer, so that the two copies never exist in full at once
            gathered = (part[:, torch.from_numpy(slots)].transpose(0, 1) for part in reading.stores.pop(0))
            self.stores.append([_widened(part, columns) for part in gathered])
        self.kept = np.arange(len(groups))

    def begin(self, cells: Sequence[tuple[int, int]]) -> None:
        """Name the group and the row of each token that the next pass feeds, in rising order."""
        group, row = np.array(cells).T
        live, firsts, counts = np.unique(group, return_index=True, return_counts=True)
        if len(live) <= 0.6 * len(self.kept):
            keep, self.kept = torch.from_numpy(np.searchsorted(self.kept, live)), live
            self.mask = self.mask[keep]
            for store in self.stores:
                store[:] = [_widened(part[keep, :, : self.length], self.mask.shape[-1]) for part in store]
        column = self.length + np.arange(len(cells)) - np.repeat(firsts, counts)
        self.layer, self.start, self.length = 0, self.length, self.length + int(counts.max())
        self.cells = torch.from_numpy(np.stack([np.searchsorted(self.kept, group), row, column]))
        self.mask[tuple(self.cells)] = 0
        self._placed: dict[tuple[torch.device, int], tuple[torch.Tensor, torch.Tensor]] = {}

    def attend(self, query: torch.Tensor, key: torch.Tensor, value: torch.Tensor, scale: float) -> torch.Tensor:
        heads, tokens, size = query.shape
        repeats = heads // len(key)  # the heads of queries that share a head of keys become rows of one product
        if (query.device, repeats) not in self._placed:
            mask = self.mask[:, None, :, : self.length].to(query.device).repeat_interleave(repeats, 2)
            self._placed[query.device, repeats] = self.cells.to(query.device), mask
        (group, row, column), mask = self._placed[query.device, repeats]
        keys, values = (part[:, :, : self.length] for part in self.stores[self.layer])
        for part, new in ((keys, key), (values, value)):
            part[:, :, self.start :] = 0  # a mask does not hide a NaN in unwritten memory
            part[group, :, column] = new.transpose(0, 1)
        grid = query.new_zeros(len(self.kept), len(key), self.width, repeats, size)
        grid[group, :, row] = query.transpose(0, 1).unflatten(1, (len(key), repeats))
        output = functional.scaled_dot_product_attention(grid.flatten(2, 3), keys, values, mask, scale=scale)
        return output.unflatten(2, (self.width, repeats))[group, :, row].reshape(tokens, heads, -1)


def _widened(part: torch.Tensor, columns: int) -> torch.Tensor:
    wide = part.new_empty(*part.shape[:2], columns, part.shape[3])
    wide[:, :, : part.shape[2]] = part
    return wide
