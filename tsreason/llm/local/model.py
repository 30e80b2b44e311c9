"""A transformers model as a `LanguageModel`: requests become jobs, and finished jobs become replies."""

import hashlib
import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import groupby
from typing import Any

import numpy as np
import torch

from tsreason.errors import InputError
from tsreason.llm.local import hardware, loading
from tsreason.llm.local.calls import CallFormat, learn_format
from tsreason.llm.local.jobs import Engine, Images, Job, Scoring, Tokens, Writing
from tsreason.llm.local.paths import choose_engine
from tsreason.llm.local.precision import float32_logits
from tsreason.llm.local.source import Source, in_one_line
from tsreason.llm.local.text import Codec
from tsreason.llm.protocol import Model, Reply, Request
from tsreason.options.evaluation import Backend
from tsreason.records import Prompt

DEFAULT_MAX_TOKENS = 4096
WINDOW = 1024  # requests tokenised at a time, so that a long run starts at once and holds little
SMALLEST_BATCH = 64
THOUGHT_WORDS = ("think", "reasoning")  # in a chat template, they mean that a reply may need room before its answer
_TRIAL = Request(Prompt.of("The level rose from 12 to 47 in May, and then it fell to 30 in June", ""), raw=True)


@dataclass(frozen=True, eq=False)
class _Work:
    """A request's jobs, and how to read its reply off them."""

    jobs: Sequence[Job]
    reply: Callable[[], Reply]


class LocalModel(Model):
    scores_labels = scores_texts = True

    def __init__(self, source: Source, backend: Backend) -> None:
        self.source, self.batch_tokens, thinking = source, backend.batch_tokens, backend.thinking
        self.device = hardware.choose_device(backend.device)
        self.dtype = backend.dtype or hardware.choose_dtype(self.device)
        with source.reading():
            self.config = loading.read_config(source)
            self.loader = loading.choose_loader(source, self.config)
            tokenizer = loading.read_tokenizer(source, self.config)
            processor, self._why_blind = loading.read_processor(source, self.config, self.loader, tokenizer)
            tokenizer = processor.tokenizer if processor else tokenizer  # a processor may add tokens for images
            self.codec = Codec(tokenizer, processor, self.config.is_encoder_decoder, thinking)
            self.context = backend.context or loading.stated_context(self.config)
        self.may_think = thinking is not False and any(word in self.codec.template.lower() for word in THOUGHT_WORDS)
        self.ends_its_turn = bool(self.codec.template)
        self._image_engine: Engine | None = None
        self._vocabularies: dict[tuple[str, bool], torch.Tensor] = {}

    @cached_property
    def _call_format(self) -> CallFormat | None:
        return learn_format(self.codec)

    @property
    def calls_tools(self) -> bool:  # type: ignore[override]
        return self._call_format is not None

    def identity(self) -> Mapping[str, Any]:
        base = self.source.base
        return {
            "weights": self.source.name,
            "revision": self.source.version,
            **({"base": base.name, "base_revision": base.version} if base else {}),
            "device": hardware.kind_of(self.device),
            "dtype": self.dtype,
            "context": self.context,
            "chat_template": bool(self.codec.template),
            "thinking": self.codec.thinking,
        }

    @cached_property
    def network(self) -> Any:
        with self.source.reading():
            return loading.read_network(self.source, self.loader, self.device, self.dtype)

    @cached_property
    def engine(self) -> Engine:
        return self._choose_engine(self.codec.encode([_TRIAL])[0][0], None)

    def _choose_engine(self, sample: Tokens, images: Images | None) -> Engine:
        network = self.network
        try:
            return choose_engine(network, sample, images)
        except Exception as error:  # a model that needs sound or a second model beside the text may fail in any way
            if hardware.is_out_of_memory(error):
                raise
            raise InputError(
                f"hf:{self.source.name} is a {self.config.model_type} model, and transformers cannot run it on "
                f"{'text alone' if images is None else 'a plot'}: {in_one_line(error)}"
            ) from error

    @cached_property
    def _end_tokens(self) -> frozenset[int]:
        stated = self.network.generation_config.eos_token_id
        ends = [*(stated if isinstance(stated, list) else [stated]), self.codec.tokenizer.eos_token_id]
        return frozenset(token for token in ends if token is not None)

    def ask(self, requests: Sequence[Request]) -> Iterator[tuple[int, Reply]]:
        if self.codec.processor is None and any(request.prompt.images for request in requests):
            raise InputError(f"hf:{self.source.name} cannot see images. {self._why_blind}")
        for window in _windows(requests):
            prompts = self._encode([requests[place] for place in window])
            makers: dict[int, Callable[[], _Work]] = {}
            for place, (tokens, labels, thought, images) in zip(window, prompts, strict=True):
                request = requests[place]
                needed = len(tokens) + (
                    max(map(len, labels)) - 1 if labels and not self.config.is_encoder_decoder else 0
                )
                if self.context and needed > self.context:
                    yield place, self._too_long(f"The prompt has {needed:,} tokens")
                elif request.labels:
                    makers[place] = partial(self._scoring, tokens, images, labels)
                else:
                    makers[place] = partial(self._writing, tokens, images, request, thought)
            yield from self._complete(makers)

    def _encode(self, requests: Sequence[Request]) -> list[tuple[Tokens, list[Tokens], str, Images | None]]:
        """The requests of a window have the same images, which are processed once."""
        encoded = self.codec.encode(requests)
        if not requests[0].prompt.images:
            return [(*prompt, None) for prompt in encoded]
        results: list[tuple[Tokens, list[Tokens], str, Images | None]] = []
        seen = None
        for request, (tokens, labels, thought) in zip(requests, encoded, strict=True):
            if seen is None or not np.array_equal(tokens[: len(seen[0])], seen[0]):
                seen = self.codec.see(request)
            placeholder, expanded, images = seen
            results.append((np.concatenate([expanded, tokens[len(placeholder) :]]), labels, thought, images))
        return results

    def _engine_for(self, job: Job) -> Engine:
        if job.images is None:
            return self.engine
        if self._image_engine is None:
            sample = np.concatenate([job.tokens[: job.images.end], self.codec.encode([_TRIAL])[0][0][1:]])
            self._image_engine = self._choose_engine(sample, job.images)
        return self._image_engine

    def _complete(self, makers: dict[int, Callable[[], _Work]]) -> Iterator[tuple[int, Reply]]:
        """Run the work. After running out of memory, start what is left again in batches of half the size."""
        if not makers:
            return
        usual = self.batch_tokens = self.batch_tokens or hardware.affordable_tokens(self.network)
        while makers:
            yield from self._attempt(makers, self.batch_tokens)
            if not makers:
                return
            sizes = {place: sum(len(job.tokens) + job.steps for job in make().jobs) for place, make in makers.items()}
            if self.batch_tokens > SMALLEST_BATCH:
                self.batch_tokens = max(min(self.batch_tokens, sum(sizes.values())) // 2, SMALLEST_BATCH)
                continue
            # Batches were not the cause. Settle the largest request, and do not let it slow the others down.
            largest = max(sizes, key=sizes.__getitem__)
            alone = {largest: makers.pop(largest)}
            yield from self._attempt(alone, self.batch_tokens)
            if alone:
                yield largest, Reply("failed", f"Out of memory on {self.device}, even for this prompt alone.")
            self.batch_tokens = usual

    def _attempt(self, makers: dict[int, Callable[[], _Work]], batch_tokens: int) -> Iterator[tuple[int, Reply]]:
        """Remove each request from `makers` as it is answered, and stop if memory runs out."""
        works = {place: make() for place, make in makers.items()}
        places = {job: place for place, work in works.items() for job in work.jobs}
        left = {place: len(work.jobs) for place, work in works.items()}
        scored = {token for job in places if isinstance(job, Scoring) for token in (*job.ahead, *job.ends)}
        try:
            engine = self._engine_for(next(iter(places)))
            with float32_logits(self.network, scored):
                for job in engine.run(list(places), batch_tokens):
                    left[place := places[job]] -= 1
                    if not left[place]:
                        del makers[place]
                        yield place, works[place].reply()
        except (RuntimeError, MemoryError) as error:
            if not hardware.is_out_of_memory(error):
                raise
        if makers:  # outside the handler, whose traceback holds on to the tensors
            hardware.release_memory()

    def _too_long(self, what: str) -> Reply:
        return Reply("too_long", f"{what}, and the model's context is {self.context:,}.")

    def _not_numbers(self) -> Reply:
        return Reply("failed", f"The model's output was not finite in {self.dtype}. Try --dtype float32.")

    def _scoring(self, tokens: Tokens, images: Images | None, labels: Sequence[Tokens]) -> _Work:
        """Labels that differ only in their last token, as letters do, are one job."""
        jobs: dict[tuple[int, ...], Scoring] = {}
        places = []
        for *stem, end in (label.tolist() for label in labels):
            job = jobs.setdefault(tuple(stem), Scoring(tokens, len(stem) + 1, images, ahead=tuple(stem), ends=[]))
            places.append((job, len(job.ends)))
            job.ends.append(end)

        def reply() -> Reply:
            logprobs = tuple(job.logprobs[place] for job, place in places)
            if not all(map(math.isfinite, logprobs)):
                return self._not_numbers()
            return Reply("ok", logprobs=logprobs, tokens_in=len(tokens))

        return _Work(list(jobs.values()), reply)

    def _writing(self, tokens: Tokens, images: Images | None, request: Request, thought: str) -> _Work:
        wanted = request.max_tokens or DEFAULT_MAX_TOKENS
        room = self.context - len(tokens) + 1 if self.context and not self.config.is_encoder_decoder else wanted
        separator, count = request.stop_after or ("", 0)
        so_far = ""

        def is_last(token: int) -> bool:
            nonlocal so_far
            if separator and token < len(self.codec.pieces):
                so_far += self.codec.pieces[token]
                so_far = so_far.lstrip() if request.opening else so_far
            return token in self._end_tokens or bool(separator and so_far.count(separator) >= count)

        digest = hashlib.sha256(b"".join([tokens.tobytes(), *request.prompt.images, str(request.sample).encode()]))
        job = Writing(
            tokens,
            min(wanted, room),
            images,
            self._vocabulary(request.alphabet, may_end=not separator) if request.alphabet else None,
            temperature=request.temperature or 0.0,
            seed=int.from_bytes(digest.digest()[:7]),
            is_last=is_last,
        )

        def reply() -> Reply:
            if job.broken:
                return self._not_numbers()
            if not job.ended and room < wanted:
                return self._too_long(f"The prompt has {len(tokens):,} tokens, its reply needs over {room:,} more")
            text = self.codec.decode([token for token in job.written if token not in self._end_tokens])
            if request.opening:
                return Reply("ok", f"{request.opening} {text.strip()}", None, len(tokens), len(job.written))
            if separator and len(parts := text.split(separator, count)) > count:
                text = text.removesuffix(parts[-1])
            if not request.raw or request.prompt.text.endswith(" ") or self.config.is_encoder_decoder:
                text = text.removeprefix(" ")
            written = Reply("ok" if job.ended else "cut", thought + text, None, len(tokens), len(job.written))
            if request.tools and job.ended and self._call_format:
                return self._call_format.with_calls(written, request)
            return written

        return _Work([job], reply)

    def _vocabulary(self, alphabet: str, may_end: bool) -> torch.Tensor:
        if (alphabet, may_end) not in self._vocabularies:
            if not (allowed := self.codec.spelling(alphabet)):
                raise InputError(f"hf:{self.source.name} has no tokens that are made of {alphabet!r} alone.")
            self._vocabularies[alphabet, may_end] = torch.tensor(
                sorted({*allowed, *(self._end_tokens if may_end else ())})
            )
        return self._vocabularies[alphabet, may_end]


def _windows(requests: Sequence[Request]) -> Iterator[list[int]]:
    """Places of requests that are worth running together. One prefix's requests are never parted."""

    def shared(place: int) -> tuple[tuple[bytes, ...], str]:
        return requests[place].prompt.images, requests[place].prompt.prefix

    window: list[int] = []
    for (images, _), places in groupby(sorted(range(len(requests)), key=shared), key=shared):
        if window and (len(window) >= WINDOW or images != shared(window[0])[0]):
            yield window
            window = []
        window.extend(places)
    if window:
        yield window
