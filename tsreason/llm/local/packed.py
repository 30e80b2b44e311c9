"""The fast path, for plain causal attention: many prompts in one sequence, every shared token read once."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import torch

from tsreason.llm.local import attention
from tsreason.llm.local.hardware import PASS_TOKENS
from tsreason.llm.local.jobs import Group, Job, Tokens, common_length, grouped, step_with_all
from tsreason.llm.local.tree import plant

MOST_ROWS = 512  # written at once; each needs logits over the whole vocabulary


class Packed:
    name = "packed"

    def __init__(self, model: Any) -> None:
        self.model = model
        self.config = model.config.get_text_config(decoder=True)

    @torch.inference_mode()
    def run(self, jobs: Sequence[Job], batch_tokens: int) -> Iterator[Job]:
        def fits(group: Group) -> bool:
            return _grid_tokens([group]) <= batch_tokens

        for batch in _batches_to_read(grouped([job for job in jobs if job.steps == 1], fits), batch_tokens):
            yield from self._run(batch, batch_tokens)
        for batch in _batches_to_write(grouped([job for job in jobs if job.steps > 1], fits), batch_tokens):
            yield from self._run(batch, batch_tokens)

    def _run(self, groups: Sequence[Group], batch_tokens: int) -> Iterator[Job]:
        jobs = [job for group in groups for job in group.jobs]
        tree = plant([job.tokens for job in jobs])
        last_slots = np.array([path[-1] for path in tree.paths])
        reading = attention.Reading(tree)
        feed: dict[Job, int] = {}
        size = min(PASS_TOKENS[self.model.device.type], batch_tokens)
        for start in range(0, len(tree.tokens), size):
            stop = min(start + size, len(tree.tokens))
            ending = np.flatnonzero((start <= last_slots) & (last_slots < stop))
            wanted, rows = np.unique(last_slots[ending] - start, return_inverse=True)
            reading.begin(start, stop)
            logits = self._forward(reading, tree.tokens[start:stop], tree.positions[start:stop], wanted)
            for place, row in zip(ending, rows, strict=True):
                if (token := step_with_all(jobs[place], logits[row])) is None:
                    yield jobs[place]
                else:
                    feed[jobs[place]] = token
        if feed:
            paths = dict(zip(jobs, tree.paths, strict=True))
            memory = attention.Continuing(reading, [(g.shared, [paths[job] for job in g.jobs]) for g in groups])
            yield from self._write(memory, groups, feed)

    def _write(self, memory: attention.Continuing, groups: Sequence[Group], feed: dict[Job, int]) -> Iterator[Job]:
        cells = {job: (place, row) for place, group in enumerate(groups) for row, job in enumerate(group.jobs)}
        fed = 0
        while feed:
            memory.begin([cells[job] for job in feed])
            positions = np.array([len(job.tokens) + fed for job in feed])
            logits = self._forward(memory, np.array(list(feed.values())), positions, np.arange(len(feed)))
            fed += 1
            for job, row in zip(list(feed), logits, strict=True):
                if (token := step_with_all(job, row)) is None:
                    del feed[job]
                    yield job
                else:
                    feed[job] = token

    def _forward(self, memory: attention.Memory, tokens: Tokens, positions: Tokens, wanted: Tokens) -> torch.Tensor:
        """The logits after the `wanted` tokens: (wanted, vocabulary)."""
        usual, self.config._attn_implementation = self.config._attn_implementation, attention.NAME
        try:
            output = self.model(
                input_ids=torch.from_numpy(tokens)[None].to(self.model.device),
                position_ids=torch.from_numpy(positions)[None].to(self.model.device),
                logits_to_keep=torch.from_numpy(wanted),
                use_cache=False,
                tree_memory=memory,
            )
        finally:
            self.config._attn_implementation = usual
        if memory.layer < self.config.num_hidden_layers:
            raise NotImplementedError("Some layers mix tokens by other means than attention.")
        return output.logits[0]


def _grid_tokens(groups: Sequence[Group]) -> int:
    """The tokens that `attention.Continuing` comes to hold for these groups, padding included."""
    width = max(len(group.jobs) for group in groups)
    return len(groups) * (max(group.shared for group in groups) + width * max(group.own for group in groups))


def _batches_to_read(groups: Sequence[Group], batch_tokens: int) -> Iterator[list[Group]]:
    batch: list[Group] = []
    held = 0
    for group in groups:
        size = _grid_tokens([group])
        added = size - common_length(batch[-1].jobs[-1].tokens, group.jobs[0].tokens[: group.shared]) if batch else size
        if batch and held + added > batch_tokens:
            yield batch
            batch, held, added = [], 0, size
        batch.append(group)
        held += added
    if batch:
        yield batch


def _batches_to_write(groups: Sequence[Group], batch_tokens: int) -> Iterator[list[Group]]:
    """Groups of like shape go together, so that little of the grid is padding."""
    batch: list[Group] = []
    for group in sorted(groups, key=lambda group: (-len(group.jobs), -group.shared)):
        if batch and (_grid_tokens([*batch, group]) > batch_tokens or len(batch) * len(batch[0].jobs) >= MOST_ROWS):
            yield batch
            batch = []
        batch.append(group)
    if batch:
        yield batch
