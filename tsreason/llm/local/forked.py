"""Paths that leave attention to the model: for sliding windows, recurrent layers, images and encoder-decoders."""

import inspect
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import torch
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from tsreason.llm.local.hardware import MOST_LOGITS, PASS_TOKENS
from tsreason.llm.local.jobs import Group, Images, Job, Tokens, grouped, step_with_all

LEAST_FILLED = 0.8  # the share of a padded batch that must be real tokens


class _Rows:
    """A batch of sequences, with the model's own cache."""

    def __init__(self, model: Any, tokens_name: str = "input_ids") -> None:
        self.model, self.tokens_name = model, tokens_name
        self.accepted = inspect.signature(model.forward).parameters
        self.cache_name = next((n for n in ("cache", "cache_params") if n in self.accepted), "past_key_values")
        self.cache: Any = None
        if hasattr(model.base_model, "rope_deltas"):  # Qwen-VL keeps the last image's shift of positions on itself
            model.base_model.rope_deltas = None

    def feed(self, tokens: torch.Tensor, wanted: Sequence[int], **inputs: Any) -> torch.Tensor:
        """Take (rows, tokens), and return the logits at the `wanted` columns: (rows, wanted, vocabulary)."""
        trims = "logits_to_keep" in self.accepted
        inputs |= {self.tokens_name: tokens.to(self.model.device), self.cache_name: self.cache}
        if trims:
            inputs["logits_to_keep"] = list(wanted)
        output = self.model(**inputs, use_cache=True)
        self.cache = output[self.cache_name]
        return output.logits if trims else output.logits[:, wanted]

    def select(self, rows: Sequence[int]) -> None:
        """Keep these rows. One that is named twice is copied."""
        self.cache.reorder_cache(torch.tensor(rows, device=self.model.device))


def image_inputs(images: Images | None, length: int, model: Any) -> dict[str, Any]:
    """What a model needs beside the first `length` tokens of a prompt."""
    if images is None:
        return {}
    marks = {name: functional.pad(mark, (0, length - images.end)) for name, mark in images.marks.items()}
    return {
        name: value.to(model.device, model.dtype if value.is_floating_point() else None)
        if isinstance(value, torch.Tensor)
        else value
        for name, value in {**images.inputs, **marks}.items()
    }


class Forked:
    """Reads what a group shares once, then copies the model's cache for each member.

    Padding only ever follows the last token that is read, so no architecture has to mask it.
    """

    name = "forked"

    def __init__(self, model: Any) -> None:
        self.model = model

    @torch.inference_mode()
    def run(self, jobs: Sequence[Job], batch_tokens: int) -> Iterator[Job]:
        def fits(group: Group) -> bool:
            images = group.jobs[0].images
            room = len(group.jobs) * (group.longest + group.steps) <= batch_tokens
            return room and group.shared > (images.end if images else 1) and group.worth_joining

        for group in grouped(jobs, fits):
            first, rows = group.jobs[0], _Rows(self.model)
            whole = all(len(job.tokens) == group.shared for job in group.jobs)
            shared = group.shared if whole else min(group.shared, *(len(job.tokens) - 1 for job in group.jobs))
            logits = _read_in_parts(rows, first.tokens[:shared], first.images, batch_tokens)
            if len(group.jobs) > 1:
                rows.select([0] * len(group.jobs))
            rests = [job.tokens[shared:] for job in group.jobs]
            if all(job.settled for job in group.jobs):
                yield from _to_the_ends(rows, group.jobs, shared, logits[0])
            elif whole:
                yield from _in_step(rows, group.jobs, rests, logits.expand(len(rests), -1))
            else:
                even = min(map(len, rests))
                logits = rows.feed(torch.from_numpy(np.stack([rest[:even] for rest in rests])), [even - 1])[:, 0]
                yield from _in_step(rows, group.jobs, [rest[even:] for rest in rests], logits)


def _read_in_parts(rows: _Rows, tokens: Tokens, images: Images | None, batch_tokens: int) -> torch.Tensor:
    """Read one row, and return its last logits. Eager attention on all of it at once needs its length squared."""
    size = min(PASS_TOKENS[rows.model.device.type], batch_tokens)
    first = min(max(size, images.end + 1 if images else 0), len(tokens))  # an image's tokens may see each other
    row = torch.from_numpy(tokens)[None]
    logits = rows.feed(row[:, :first], [first - 1], **image_inputs(images, first, rows.model))
    for start in range(first, len(tokens), size):
        part = row[:, start : start + size]
        logits = rows.feed(part, [part.shape[1] - 1])
    return logits[:, 0]


def _to_the_ends(rows: _Rows, jobs: Sequence[Job], read: int, last_logits: torch.Tensor) -> Iterator[Job]:
    """Finish settled jobs, of which `read` tokens are read. Short rows leave before a long one pads them much."""
    for job in jobs:
        if len(job.tokens) == read:
            step_with_all(job, last_logits)
    while True:
        yield from (job for job in jobs if len(job.known) <= read)
        if not (kept := [place for place, job in enumerate(jobs) if len(job.known) > read]):
            return
        if len(kept) < len(jobs):
            rows.select(kept)
            jobs = [jobs[place] for place in kept]
        lengths = np.array([len(job.known) - read for job in jobs])
        width = max(end for end in lengths if np.minimum(lengths, end).mean() >= LEAST_FILLED * end)
        stepped = [range(max(len(job.tokens) - 1 - read, 0), len(job.known) - read) for job in jobs]
        wanted = sorted({column for columns in stepped for column in columns})
        width = int(min([width, *wanted[max(MOST_LOGITS // len(jobs), 1) :]]))
        wanted = [column for column in wanted if column < width] or [0]
        tokens = pad_sequence([torch.from_numpy(job.known[read : read + width]) for job in jobs], batch_first=True)
        for job, columns, logits in zip(jobs, stepped, rows.feed(tokens, wanted), strict=True):
            for column, row in zip(wanted, logits, strict=True):
                if column in columns:
                    step_with_all(job, row)
        read += width


def _in_step(
    rows: _Rows, jobs: Sequence[Job], rests: Sequence[Tokens], logits: torch.Tensor, **inputs: Any
) -> Iterator[Job]:
    """Advance all rows a token at a time. A row reads the rest of its prompt while the others already write."""
    unread = {job: rest.tolist() for job, rest in zip(jobs, rests, strict=True)}
    while True:
        kept, tokens = [], []
        for place, (job, row) in enumerate(zip(list(unread), logits, strict=True)):
            if (token := unread[job].pop(0) if unread[job] else step_with_all(job, row)) is None:
                del unread[job]
                yield job
            else:
                kept.append(place)
                tokens.append(token)
        if not kept:
            return
        if len(kept) < len(logits):
            rows.select(kept)
            inputs = {name: _select(value, kept) for name, value in inputs.items()}
        logits = rows.feed(torch.tensor(tokens)[:, None], [0], **inputs)[:, 0]


def _select(value: Any, rows: list[int]) -> Any:
    return value[rows] if isinstance(value, torch.Tensor) else type(value)(value.last_hidden_state[rows])


class Alone:
    """One prompt at a time. Without `cached`, each step is a plain pass, which the other paths are checked against."""

    name = "alone"

    def __init__(self, model: Any, cached: bool = True) -> None:
        self.model, self.cached = model, cached

    @torch.inference_mode()
    def run(self, jobs: Sequence[Job], batch_tokens: int) -> Iterator[Job]:
        for job in jobs:
            rows = _Rows(self.model)
            if self.cached and not job.settled:
                length = len(job.tokens)
                inputs = image_inputs(job.images, length, self.model)
                logits = rows.feed(torch.from_numpy(job.tokens)[None], [length - 1], **inputs)[:, 0]
                yield from _in_step(rows, [job], [job.tokens[:0]], logits)
                continue
            written = list(job.ahead) if self.cached else []
            count = len(written) + 1
            last = {"logits_to_keep": count} if "logits_to_keep" in rows.accepted else {}
            while True:
                logits = self.model(**self._inputs(job, written), **last, use_cache=False).logits
                *_, token = (step_with_all(job, row) for row in logits[0, -count:])
                if token is None:
                    break
                written.append(token)
            yield job

    def _inputs(self, job: Job, written: list[int]) -> dict[str, Any]:
        prompt = job.tokens.tolist()
        if self.model.config.is_encoder_decoder:
            texts = {"input_ids": prompt, "decoder_input_ids": _decoder_start(self.model) + written}
        else:
            texts = {"input_ids": prompt + written}
        inputs = {name: torch.tensor([tokens], device=self.model.device) for name, tokens in texts.items()}
        return inputs | image_inputs(job.images, len(prompt) + len(written), self.model)


def _decoder_start(model: Any) -> list[int]:
    """BART and its kin begin every text with a fixed token after the decoder's own start."""
    settings = model.generation_config
    start = [token for token in (settings.decoder_start_token_id, settings.forced_bos_token_id) if token is not None]
    return start or [settings.bos_token_id]


class EncoderDecoder:
    """An encoder reads both ways, so the question changes how the series is read and only equal prompts share work."""

    name = "encoder-decoder"

    def __init__(self, model: Any) -> None:
        self.model = model

    @torch.inference_mode()
    def run(self, jobs: Sequence[Job], batch_tokens: int) -> Iterator[Job]:
        waiting = sorted(jobs, key=lambda job: (-len(job.tokens), job.tokens.tobytes()))
        most_steps = max((job.steps for job in jobs), default=0)
        while waiting:
            count = max(batch_tokens // (len(waiting[0].tokens) + most_steps), 1)
            yield from self._run(waiting[:count], batch_tokens)
            del waiting[:count]

    def _run(self, jobs: Sequence[Job], batch_tokens: int) -> Iterator[Job]:
        from transformers.modeling_outputs import BaseModelOutput

        device = self.model.device
        tokens = pad_sequence([torch.from_numpy(job.tokens) for job in jobs], batch_first=True, padding_value=-1)
        distinct, rows = tokens.unique(dim=0, return_inverse=True)
        size = max(min(PASS_TOKENS[device.type], batch_tokens) // tokens.shape[1], 1)
        states = [
            self.model.get_encoder()(input_ids=part.clamp(min=0), attention_mask=(part >= 0).long()).last_hidden_state
            for part in distinct.to(device).split(size)
        ]
        inputs = {
            "encoder_outputs": BaseModelOutput(torch.cat(states)[rows]),  # type: ignore[arg-type]
            "attention_mask": (tokens >= 0).long().to(device),
        }
        start = _decoder_start(self.model)
        decoder = _Rows(self.model, "decoder_input_ids")
        logits = decoder.feed(torch.tensor([start] * len(jobs)), [len(start) - 1], **inputs)[:, 0]
        yield from _in_step(decoder, jobs, [job.tokens[:0] for job in jobs], logits, **inputs)
