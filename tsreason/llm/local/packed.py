"""The fast path, for plain causal attention: many prompts in one sequence, every shared token read once."""

import inspect
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np
import torch

from tsreason.llm.local import attention
from tsreason.llm.local.hardware import MOST_LOGITS, PASS_TOKENS
from tsreason.llm.local.jobs import Group, Job, Tokens, common_length, grouped, in_token_order, step_with_all
from tsreason.llm.local.tree import plant

GROUP_ROWS = 8  # each row scores its whole group's keys, which costs little while reading them is the slow part


class Packed:
    name = "packed"

    def __init__(self, model: Any) -> None:
        self.model = model
        self.config = model.config.get_text_config(decoder=True)
        self.trims = "logits_to_keep" in inspect.signature(model.forward).parameters

    @torch.inference_mode()
    def run(self, jobs: Sequence[Job], batch_tokens: int) -> Iterator[Job]:
        def fits(group: Group) -> bool:
            return len(group.jobs) <= GROUP_ROWS and _held([group]) <= batch_tokens

        for batch in _batches_to_read(in_token_order([job for job in jobs if job.settled]), batch_tokens):
            yield from self._run([Group(batch, 0)], batch_tokens)
        for groups in _batches_to_write(grouped([job for job in jobs if not job.settled], fits), batch_tokens):
            yield from self._run(groups, batch_tokens)

    def _run(self, groups: Sequence[Group], batch_tokens: int) -> Iterator[Job]:
        jobs = [job for group in groups for job in group.jobs]
        forward = partial(self._forward, _head_for(self.model.get_output_embeddings(), jobs))
        tree = plant([job.known for job in jobs])
        steps_after: dict[int, list[Job]] = defaultdict(list)  # the jobs that want the logits after each slot
        for job, path in zip(jobs, tree.paths, strict=True):
            for slot in path[len(job.tokens) - 1 :].tolist():
                steps_after[slot].append(job)
        reading = attention.Reading(tree)
        feed: dict[Job, int] = {}
        size = min(PASS_TOKENS[self.model.device.type], batch_tokens)
        for start, stop, wanted in _passes(len(tree.tokens), np.array(sorted(steps_after)), size):
            reading.begin(start, stop)
            logits = forward(reading, tree.tokens[start:stop], tree.positions[start:stop], wanted - start)
            for slot, row in zip(wanted.tolist(), logits, strict=True):
                for job in steps_after[slot]:
                    if (token := step_with_all(job, row)) is None:
                        yield job
                    elif not job.settled:
                        feed[job] = token
        if feed:
            paths = dict(zip(jobs, tree.paths, strict=True))
            memory = attention.Continuing(
                reading, [[paths[job] for job in group.jobs] for group in groups], max(job.steps for job in feed)
            )
            yield from self._write(forward, memory, groups, feed)

    def _write(
        self,
        forward: Callable[..., torch.Tensor],
        memory: attention.Continuing,
        groups: Sequence[Group],
        feed: dict[Job, int],
    ) -> Iterator[Job]:
        cells = {job: (place, row) for place, group in enumerate(groups) for row, job in enumerate(group.jobs)}
        feed = {job: feed[job] for job in cells if job in feed}
        fed = 0
        while feed:
            memory.begin([cells[job] for job in feed])
            positions = np.array([len(job.tokens) + fed for job in feed])
            logits = forward(memory, np.array(list(feed.values())), positions, np.arange(len(feed)))
            fed += 1
            for job, row in zip(list(feed), logits, strict=True):
                if (token := step_with_all(job, row)) is None:
                    del feed[job]
                    yield job
                else:
                    feed[job] = token

    def _forward(
        self,
        head: Callable[..., torch.Tensor],
        memory: attention.Memory,
        tokens: Tokens,
        positions: Tokens,
        wanted: Tokens,
    ) -> torch.Tensor:
        """The logits after the `wanted` tokens: (wanted, vocabulary)."""
        kept = wanted.tolist()  # a tensor would be moved to the first of several GPUs, not the last
        layer = self.model.get_output_embeddings()
        usual = self.config._attn_implementation, layer.forward
        self.config._attn_implementation, layer.forward = attention.NAME, head
        try:
            output = self.model(
                input_ids=torch.from_numpy(tokens)[None].to(self.model.device),
                position_ids=torch.from_numpy(positions)[None].to(self.model.device),
                use_cache=False,
                tree_memory=memory,
                **({"logits_to_keep": kept} if self.trims else {}),
            )
        finally:
            self.config._attn_implementation, layer.forward = usual
        if memory.layer < self.config.num_hidden_layers:
            raise NotImplementedError("Some layers mix tokens by other means than attention.")
        return output.logits[0] if self.trims else output.logits[0, kept]


def _passes(slots: int, wanted: Tokens, size: int) -> Iterator[tuple[int, int, Tokens]]:
    """Ranges of at most `size` slots, each with those of its slots that get logits, of which there are few enough."""
    start = 0
    while start < slots:
        stop = int(wanted[MOST_LOGITS:].min(initial=min(start + size, slots)))
        yield start, stop, wanted[wanted < stop]
        start, wanted = stop, wanted[wanted >= stop]


def _head_for(head: Any, jobs: Sequence[Job]) -> Callable[..., torch.Tensor]:
    """The output layer, a fifth of a small model, cut down to the tokens that the jobs may choose from."""
    vocabulary = jobs[0].vocabulary
    alike = all(job.vocabulary is vocabulary for job in jobs)
    if vocabulary is None or not alike or type(head) is not torch.nn.Linear or head.weight.device.type != "cpu":
        return head.forward
    weight, bias = head.weight[vocabulary], None if head.bias is None else head.bias[vocabulary]

    def forward(states: torch.Tensor) -> torch.Tensor:
        logits = states.new_empty(*states.shape[:-1], head.out_features)
        return logits.index_copy_(-1, vocabulary, torch.nn.functional.linear(states, weight, bias))

    return forward


def _held(groups: Sequence[Group]) -> int:
    """The most tokens that `attention.Continuing` can come to hold for these groups, padding included."""
    read = max(group.read for group in groups)
    written = max(len(group.jobs) for group in groups) * max(group.steps for group in groups)
    return len(groups) * (read + written)


def _batches_to_read(jobs: Sequence[Job], batch_tokens: int) -> Iterator[list[Job]]:
    """A full batch is cut where its later prompts share least, so that a series is not read again in the next."""
    shared = [0, *(common_length(first.known, second.known) for first, second in pairwise(jobs))]
    start = 0
    while start < len(jobs):
        stop, held = start + 1, len(jobs[start].known)
        while stop < len(jobs) and (held := held + len(jobs[stop].known) - shared[stop]) <= batch_tokens:
            stop += 1
        if stop < len(jobs):
            stop = min(range(stop, start + (stop - start) // 2, -1), key=shared.__getitem__)
        yield list(jobs[start:stop])
        start = stop


def _batches_to_write(groups: Sequence[Group], batch_tokens: int) -> Iterator[list[Group]]:
    """Groups of like length go together, so that little of the grid is padding."""
    batch: list[Group] = []
    for group in sorted(groups, key=lambda group: -group.shared):
        if batch and (_held([*batch, group]) > batch_tokens or sum(len(g.jobs) for g in batch) >= MOST_LOGITS):
            yield batch
            batch = []
        batch.append(group)
    if batch:
        yield batch
