"""The fast path, for plain causal attention: many prompts in one sequence, every shared token read once."""

import inspect
from bisect import bisect
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np
import torch
from torch.nn.attention import sdpa_kernel

from tsreason.llm.local import attention, onednn
from tsreason.llm.local.hardware import MOST_LOGITS, PASS_TOKENS
from tsreason.llm.local.jobs import Group, Job, Tokens, common_length, grouped, in_token_order, step_with_all
from tsreason.llm.local.paged import Paged
from tsreason.llm.local.tree import plant

LIKELY_STEPS = 512  # most replies end far short of their limit, so a batch first makes room for only so many tokens


@dataclass(eq=False, kw_only=True)
class _Resumed(Job):
    """A job that outgrew its batch. What it has written is read again as part of its prompt."""

    job: Job

    def step(self, logits: torch.Tensor) -> int | None:
        return self.job.step(logits)


class Packed:
    name = "packed"

    def __init__(self, model: Any) -> None:
        self.model = model
        self.config = model.config.get_text_config(decoder=True)
        self.trims = "logits_to_keep" in inspect.signature(model.forward).parameters
        paged = onednn.suits(next(model.parameters()))
        self.memory: type[Paged | attention.Continuing] = Paged if paged else attention.Continuing

    @torch.inference_mode()
    def run(self, jobs: Sequence[Job], batch_tokens: int) -> Iterator[Job]:
        for batch in _batches_to_read(in_token_order([job for job in jobs if job.settled]), batch_tokens):
            yield from self._run([Group(batch, 0)], batch_tokens, [])
        outgrown: list[_Resumed] = []
        for groups in self._batches_to_write([job for job in jobs if not job.settled], LIKELY_STEPS, batch_tokens):
            yield from self._run(groups, batch_tokens, outgrown)
        originals: dict[Job, Job] = {resumed: resumed.job for resumed in outgrown}
        for groups in self._batches_to_write(outgrown, max((job.steps for job in outgrown), default=0), batch_tokens):
            yield from (originals[job] for job in self._run(groups, batch_tokens, []))

    def _batches_to_write(self, jobs: Sequence[Job], most_steps: int, batch_tokens: int) -> Iterator[list[Group]]:
        """Groups of like length go together, so that little is padding."""

        def fit(groups: Sequence[Group]) -> bool:
            steps = min(most_steps, max(group.steps for group in groups))
            rows = sum(len(group.jobs) for group in groups)
            return rows <= MOST_LOGITS and self.memory.held(groups, steps) <= batch_tokens

        batch: list[Group] = []
        for group in sorted(grouped(jobs, lambda one: self.memory.takes(one) and fit([one])), key=lambda g: -g.shared):
            if batch and not fit([*batch, group]):
                yield batch
                batch = []
            batch.append(group)
        if batch:
            yield batch

    def _room(self, groups: Sequence[Group], batch_tokens: int) -> int:
        """How many tokens each row has room for. A prompt that is alone gets all that it may write."""
        steps = max(group.steps for group in groups)
        if sum(len(group.jobs) for group in groups) == 1:
            return steps
        return bisect(range(1, steps + 1), batch_tokens, key=partial(self.memory.held, groups))

    def _run(self, groups: Sequence[Group], batch_tokens: int, outgrown: list[_Resumed]) -> Iterator[Job]:
        """Yield the jobs that finish, and add those that run out of room to `outgrown`."""
        jobs = [job for group in groups for job in group.jobs]
        forward = partial(self._forward, _head_for(self.model.get_output_embeddings(), jobs))
        tree = plant([job.known for job in jobs])
        steps_after: dict[int, list[Job]] = defaultdict(list)  # the jobs that want the logits after each slot
        for job, path in zip(jobs, tree.paths, strict=True):
            for slot in path[len(job.tokens) - 1 :].tolist():
                steps_after[slot].append(job)
        reading = attention.Reading(tree)
        written: dict[Job, list[int]] = {}
        size = min(PASS_TOKENS[self.model.device.type], batch_tokens)
        for start, stop, wanted in _passes(len(tree.tokens), np.array(sorted(steps_after)), size):
            reading.begin(start, stop)
            logits = forward(reading, tree.tokens[start:stop], tree.positions[start:stop], wanted - start)
            for slot, row in zip(wanted.tolist(), logits, strict=True):
                for job in steps_after[slot]:
                    if (token := step_with_all(job, row)) is None:
                        yield job
                    elif not job.settled:
                        written[job] = [token]
        if not written:
            return
        paths, room = dict(zip(jobs, tree.paths, strict=True)), self._room(groups, batch_tokens)
        memory = self.memory(reading, [[paths[job] for job in group.jobs] for group in groups], room)
        yield from _write(forward, memory, groups, written, room)
        for job, tokens in written.items():
            prompt = np.concatenate([job.tokens, tokens])
            outgrown.append(_Resumed(prompt, job.steps - len(tokens), vocabulary=job.vocabulary, job=job))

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
            with sdpa_kernel(attention.KERNELS):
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


def _write(
    forward: Callable[..., torch.Tensor],
    memory: Paged | attention.Continuing,
    groups: Sequence[Group],
    written: dict[Job, list[int]],
    steps: int,
) -> Iterator[Job]:
    """Add a token to each of `written` at each step, and remove the jobs that finish."""
    cells = {job: (place, row) for place, group in enumerate(groups) for row, job in enumerate(group.jobs)}
    for step in range(steps):
        if not (live := [job for job in cells if job in written]):
            return
        memory.begin([cells[job] for job in live])
        tokens, positions = np.array([(written[job][-1], len(job.tokens) + step) for job in live]).T.copy()
        for job, row in zip(live, forward(memory, tokens, positions, np.arange(len(live))), strict=True):
            if (token := step_with_all(job, row)) is None:
                del written[job]
                yield job
            else:
                written[job].append(token)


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
