"""Scoring and generating as one kind of work: read some tokens, then look at logits and name the next token."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from typing import Any, Protocol

import numpy as np
import torch
from numpy.typing import NDArray

Tokens = NDArray[np.int64]

OWN_TOKENS = 256  # a prompt joins a group if all but about so many of its tokens are the group's


@dataclass(frozen=True, eq=False)
class Images:
    """What a processor made of a prompt's images."""

    inputs: Mapping[str, Any]  # pixel values and the like
    marks: Mapping[str, torch.Tensor]  # inputs with an entry for each token, up to `end`
    end: int  # the tokens from here on are plain text


@dataclass(eq=False)
class Job:
    tokens: Tokens
    steps: int  # `step` is called at most so many times
    images: Images | None = None
    vocabulary: torch.Tensor | None = None  # `step` gets the logits of these tokens only
    ahead: tuple[int, ...] = ()  # if it is settled what `step` will return, a path may read that with the prompt

    @property
    def settled(self) -> bool:
        return self.steps == len(self.ahead) + 1

    @cached_property
    def known(self) -> Tokens:
        return np.concatenate([self.tokens, self.ahead]) if self.ahead else self.tokens

    def step(self, logits: torch.Tensor) -> int | None:
        """Take the next token's logits, and return the token to feed, or None when done."""
        raise NotImplementedError


@dataclass(eq=False, kw_only=True)
class Scoring(Job):
    """The log-probabilities of continuations that are `ahead` and then one of `ends`."""

    ends: list[int]
    logprobs: list[float] = field(default_factory=list)
    _fed: int = 0
    _so_far: float = 0.0

    def step(self, logits: torch.Tensor) -> int | None:
        logprobs = logits.float().log_softmax(-1)
        if self._fed == len(self.ahead):
            self.logprobs = [self._so_far + value for value in logprobs[self.ends].tolist()]
            return None
        token = self.ahead[self._fed]
        self._fed += 1
        self._so_far += float(logprobs[token])
        return token


@dataclass(eq=False, kw_only=True)
class Writing(Job):
    """Generation, with a random stream of its own so that other requests cannot change what it draws."""

    temperature: float
    seed: int
    is_last: Callable[[int], bool]  # told each token in turn
    written: list[int] = field(default_factory=list)
    ended: bool = False  # of its own accord, not at the limit
    broken: bool = False  # the logits were not numbers
    _random: torch.Generator | None = None

    def step(self, logits: torch.Tensor) -> int | None:
        if self.temperature > 0:
            if self._random is None:
                self._random = torch.Generator(logits.device).manual_seed(self.seed)
            # Gumbel-max. Unlike a cumulative sum, it lets rounding matter only when the two best draws nearly tie.
            uniform = torch.rand(len(logits), generator=self._random, device=logits.device)
            logits = logits.float() / self.temperature - uniform.log_().neg_().log_()
        best, place = logits.max(-1)
        self.broken = not math.isfinite(best)
        token = int(place if self.vocabulary is None else self.vocabulary[int(place)])
        self.written.append(token)
        self.ended = self.is_last(token)
        return None if self.ended or self.broken or len(self.written) == self.steps else token


class Engine(Protocol):
    name: str

    def run(self, jobs: Sequence[Job], batch_tokens: int) -> Iterator[Job]:
        """Step every job to its end, and yield each as it finishes."""
        ...


def step_with_all(job: Job, logits: torch.Tensor) -> int | None:
    """Step a job, given the logits of the whole vocabulary."""
    return job.step(logits if job.vocabulary is None else logits[job.vocabulary])


def common_length(first: Tokens, second: Tokens) -> int:
    length = min(len(first), len(second))
    differences = np.flatnonzero(first[:length] != second[:length])
    return int(differences[0]) if len(differences) else length


def in_token_order(jobs: Sequence[Job]) -> list[Job]:
    """Sorted so that prompts which begin alike are neighbours."""
    return sorted(jobs, key=lambda job: job.known.astype(">u4").tobytes())


@dataclass(eq=False)
class Group:
    """Jobs whose first `shared` tokens are the same: the questions about a series, or the samples of a forecast."""

    jobs: list[Job]
    shared: int

    @cached_property
    def read(self) -> int:
        """The tokens in the prompts, counting once those that neighbours share."""
        repeated = sum(common_length(first.tokens, second.tokens) for first, second in pairwise(self.jobs))
        return sum(len(job.tokens) for job in self.jobs) - repeated

    @property
    def worth_joining(self) -> bool:
        """Where only `shared` is held once, two series in one group would each be held once for every question."""
        return sum(len(job.tokens) - self.shared for job in self.jobs) <= 2 * self.read

    @cached_property
    def longest(self) -> int:
        return max(len(job.tokens) for job in self.jobs)

    @cached_property
    def steps(self) -> int:
        return max(job.steps for job in self.jobs)


def grouped(jobs: Sequence[Job], fits: Callable[[Group], bool]) -> list[Group]:
    """Jobs in token order, cut where neighbours share least until each part is alike and `fits`, or is one job."""
    ordered = in_token_order(jobs)
    shared = np.array(
        [common_length(a.tokens, b.tokens) if a.images is b.images else -1 for a, b in pairwise(ordered)], dtype=int
    )
    groups, parts = [], [(0, len(ordered))] if ordered else []
    while parts:
        start, stop = parts.pop()
        links = shared[start : stop - 1]
        group = Group(ordered[start:stop], int(links.min(initial=len(ordered[start].tokens))))
        alike = group.shared >= 0 and group.longest - group.shared <= max(OWN_TOKENS, group.longest // 8)
        if not len(links) or (alike and fits(group)):
            groups.append(group)
        else:
            weakest = np.flatnonzero(links == links.min())
            cut = start + 1 + int(weakest[len(weakest) // 2])
            parts += [(cut, stop), (start, cut)]
    return groups
