"""A language model's part in a run: its requests, asked once each, and its forecasts, retried when malformed."""

from __future__ import annotations

import math
import sys
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

from tsreason.errors import InputError, RunError, require_known
from tsreason.llm.identity import identity_of
from tsreason.llm.protocol import LanguageModel, Reply, Request
from tsreason.llm.registry import LOCAL_OPTIONS, REMOTE_OPTIONS, load_model
from tsreason.progress import progress
from tsreason.records import LETTERS, History, Item
from tsreason.render.choices import Prompter
from tsreason.runs.conditions import WITHOUT_VALUES
from tsreason.runs.entrants.forecasting import context_of, history_of
from tsreason.runs.journal import key_of
from tsreason.runs.plans import Job, request_key
from tsreason.runs.settings import FIRST_LIMIT, Settings, first_limit, token_limit
from tsreason.runs.store import Store

if TYPE_CHECKING:
    from tsreason.forecasters.language.methods import Method

REPLY_STATUSES = ("ok", "cut", "too_long", "failed")
METHODS = ("logprob", "generate")
# A local model's limits when the user sets none: for a direct answer, and for one with reasoning.
DIRECT_TOKENS, REASONING_TOKENS = 256, 4096
CIK_SAMPLES = 25  # as Context is Key itself draws


@dataclass(frozen=True)
class Asking:
    """How language models are asked. None leaves the choice to the kind of model."""

    method: str | None = None
    forecast_method: str | None = None
    samples: int | None = None
    detail: str = "numbers"
    max_tokens: int | None = None
    temperature: float | None = None
    options: Mapping[str, Any] = field(default_factory=dict)  # for `load_model`

    def __post_init__(self) -> None:
        if self.method is not None:
            require_known("method", self.method, METHODS)
        for option in self.options:
            require_known("option", option, LOCAL_OPTIONS + REMOTE_OPTIONS)
        for option, count in (("--samples", self.samples), ("--max-tokens", self.max_tokens)):
            if count is not None and (not isinstance(count, int) or count < 1):
                raise InputError(f"{option} must be a whole number of at least 1, not {count!r}.")
        if self.temperature is not None and not 0 <= self.temperature < math.inf:
            raise InputError(f"--temperature must be 0 or more, not {self.temperature}.")


class LanguageEntrant:
    """Does every task. A named model is loaded only once it is needed, so planning alone costs nothing."""

    def __init__(
        self, name: str, source: object, prompter: Prompter, asking: Asking, stored: Settings | None = None
    ) -> None:
        """`stored` are its settings in the run that it resumes, if any."""
        self.name, self._source, self._prompter, self._asking = name, source, prompter, asking
        self._data = prompter.data
        self._first_limit = asking.max_tokens if stored is None else first_limit(stored)
        if asking.method == "logprob" and prompter.style.reasoning:
            raise InputError("--reasoning needs the model to write, so it cannot go with --method logprob.")

    @cached_property
    def _model(self) -> LanguageModel:
        sampling = {"max_tokens": self._asking.max_tokens, "temperature": self._asking.temperature}
        return load_model(self._source, **sampling, **self._asking.options)

    @cached_property
    def _local(self) -> bool:
        if isinstance(self._source, str) and self._source.startswith(("hf:", "openai:")):
            return self._source.startswith("hf:")
        return getattr(self._model, "scores_labels", False)

    @cached_property
    def _scores(self) -> bool:
        if self._asking.method is None:
            return self._local and not (self._prompter.style.reasoning or self._asking.options.get("thinking"))
        return self._asking.method == "logprob"

    @cached_property
    def _method(self) -> Method:
        from tsreason.forecasters.language.methods import method

        # LLMTime needs a model that continues raw text, which a chat service does not.
        name = self._asking.forecast_method or ("llmtime" if self._local else "direct")
        samples = self._asking.samples
        if (
            samples is None
            and name != "guided"
            and any(one.context and one.context.has_rcrps for one in self._data.items)
        ):
            samples = CIK_SAMPLES
        return method(name, samples=samples, local=self._local)

    def settings(self) -> dict[str, Any]:
        style, asking = self._prompter.style, self._asking
        words = ["log-probability" if self._scores else "generation"]
        words += ["with reasoning"] * style.reasoning + [f"{style.shots}-shot"] * bool(style.shots)
        settings = {"method": ", ".join(words), **self._prompter.settings()}
        settings |= {
            name: value for name in ("max_tokens", "temperature") if (value := getattr(asking, name)) is not None
        }
        if self._first_limit != asking.max_tokens:
            settings[FIRST_LIMIT] = self._first_limit
        if any(item.context for item in self._data.items):
            settings |= {"forecasts": self._method.identity(), "detail": asking.detail}
        identity = identity_of(self._model)
        return settings | {f"model {name}" if name in settings else name: value for name, value in identity.items()}

    @cached_property
    def _may_think(self) -> bool:
        return self._local and getattr(self._model, "may_think", False)

    @cached_property
    def _thinks(self) -> bool:
        return self._prompter.style.reasoning or self._may_think

    def _question_limit(self, chosen: int | None) -> int:
        return chosen or (REASONING_TOKENS if self._thinks else DIRECT_TOKENS)

    @cached_property
    def _reply_limits(self) -> dict[str, Any]:
        # A base model has no end of turn: after its answer it would go on to invent the next question.
        base = not self._thinks and self._local and self._model.identity().get("chat_template") is False
        return {"max_tokens": self._question_limit(self._first_limit), "stop_after": ("\n", 1) if base else None}

    def _forecast_limit(self, planned: Request) -> int | None:
        """A method plans room for the forecast alone."""
        chosen = self._asking.max_tokens
        if planned.max_tokens is None:
            return chosen
        if planned.alphabet:  # it can write nothing but the numbers, and needs room for all of them
            return max(planned.max_tokens, chosen or 0)
        return chosen or planned.max_tokens + REASONING_TOKENS * self._may_think

    def as_sent(self, job: Job, planned: Request) -> Request:
        """A planned request with the token limit of this command, which its key does not depend on."""
        if planned.labels:
            return planned
        limit = self._forecast_limit(planned) if job.item.context else self._question_limit(self._asking.max_tokens)
        return replace(planned, max_tokens=limit)

    def _question(self, item: Item, condition: str) -> Request:
        prompt = self._prompter.prompt(item, condition)
        if self._scores:
            return Request(prompt, labels=tuple(LETTERS[: len(item.options)]))
        return Request(prompt, temperature=self._asking.temperature, **self._reply_limits)

    def _view(self, item: Item, condition: str) -> tuple[History, int, bool]:
        """What a forecast method is given: the history, the horizon, and whether to show the values."""
        history = history_of(self._data, item, condition, self._asking.detail)
        return history, context_of(item).horizon, condition not in WITHOUT_VALUES

    def job(self, item: Item, condition: str) -> Job:
        if not item.context:
            request = self._question(item, condition)
            return Job(item, condition, request_key(request), (request,))
        history, horizon, show_values = self._view(item, condition)
        requests = tuple(self._method.requests(history, horizon, show_values, 0))
        key = key_of(item.id, history.caption, show_values, [request_key(request) for request in requests])
        return Job(item, condition, key, requests)

    def prepare(self, jobs: Sequence[Job]) -> None:
        """There is nothing to train."""

    def work(self, jobs: Sequence[Job], store: Store) -> None:
        if join_run := getattr(self._model, "join_run", None):
            join_run(store.folder, store.every_reply())
        questions = {job.key: self.as_sent(job, job.requests[0]) for job in jobs if not job.item.context}
        self._ask(questions, store, "questions")
        self._forecast([job for job in jobs if job.item.context], store)

    def is_due(self, key: str, sent: Request, store: Store) -> bool:
        """A reply that was cut off is not asked for again under the same limit, unless that is a server's own."""
        earlier = store.reply(key)
        if earlier is None or earlier.status != "cut":
            return not store.replies.answered(key)
        chosen = {"max_tokens": self._asking.max_tokens, "parameters": self._asking.options.get("params")}
        limit = sent.max_tokens if self._local else token_limit(chosen)
        return limit is None or earlier.tokens_out < limit

    def _ask(self, requests: Mapping[str, Request], store: Store, what: str) -> None:
        """Store the reply to each request that has none, as it arrives."""
        keys = [key for key, request in requests.items() if self.is_due(key, request, store)]
        if not keys:
            return
        sharers = Counter(requests[key].prompt.prefix for key in keys)
        rank = {prefix: position for position, prefix in enumerate(sharers)}
        # Calls that failed before go last, so that a run which stops on them has done all the rest.
        keys.sort(key=lambda key: (key in store.replies.records, rank[requests[key].prompt.prefix]))
        prompts = (requests[key].prompt for key in keys)
        weights = [len(one.prefix) / sharers[one.prefix] + len(one.question) + 1 for one in prompts]
        with progress(f"{self.name}: {what}", sum(weights)) as advance:
            for position, reply in self._model.ask([requests[key] for key in keys]):
                request = requests[keys[position]]
                require_known(f"status of a reply from {self.name}:", reply.status, REPLY_STATUSES)
                if reply.logprobs is not None and len(reply.logprobs) != len(request.labels):
                    raise InputError(f"{self.name} must return one log-probability for each label, or None.")
                store.add_reply(keys[position], reply)
                advance(weights[position])
        self._tell_of_trouble(list(filter(None, map(store.reply, keys))))

    def _tell_of_trouble(self, replies: Sequence[Reply]) -> None:
        if failed := [reply.text for reply in replies if reply.status == "failed"]:
            print(f"{self.name}: {len(failed):,} calls failed, the last with {failed[-1][:300]!r}.", file=sys.stderr)
        if cut := sum(reply.status == "cut" for reply in replies):
            print(f"{self.name}: {cut:,} replies were cut off at the token limit.", file=sys.stderr)

    def _forecast(self, jobs: Sequence[Job], store: Store) -> None:
        calls: dict[Job, list[str]] = {job: [] for job in jobs}  # the open forecasts, and their calls so far
        for attempt in range(self._method.attempts if jobs else 0):
            requests: dict[str, Request] = {}
            for job, keys in calls.items():
                again = (
                    self._method.requests(*self._view(job.item, job.condition), attempt) if attempt else job.requests
                )
                asked = {request_key(one): self.as_sent(job, one) for one in again}
                keys.extend(asked)
                requests |= asked
            last = attempt == self._method.attempts - 1
            try:
                self._ask(requests, store, "retries" if attempt else "forecasts")
            except RunError:  # the replies that were paid for still count
                self._settle(calls, store, last)
                raise
            calls = self._settle(calls, store, last)

    def _lacks_samples(self, job: Job, replies: Sequence[Reply]) -> bool:
        """Whether a limit left fewer finished replies than samples. Held to digits, a model has room enough."""
        held_to_digits = self._local and job.requests[0].alphabet
        return not held_to_digits and sum(reply.status == "ok" for reply in replies) < self._method.samples

    def _settle(self, calls: Mapping[Job, list[str]], store: Store, last: bool) -> dict[Job, list[str]]:
        """Store each forecast that its replies decide, and return the ones to try again."""
        malformed = {}
        for job, keys in calls.items():
            replies = [reply for key in keys if (reply := store.reply(key))]
            statuses = {reply.status for reply in replies}
            if len(replies) < len(keys):
                continue
            if "failed" in statuses or "too_long" in statuses:
                store.add_forecast(job.key, "too_long" if "too_long" in statuses else "failed", None, keys)
                continue
            history, horizon, show_values = self._view(job.item, job.condition)
            short = "cut" in statuses and self._lacks_samples(job, replies)
            deciles = None if short else self._method.read(history, horizon, replies, show_values)
            if deciles is not None:
                store.add_forecast(job.key, "ok", deciles, keys)
            elif statuses == {"cut"} or (last and "cut" in statuses):  # the limit is at fault, not the model
                store.add_forecast(job.key, "cut", None, keys)
            elif last:
                store.add_forecast(job.key, "unparsed", self._method.fallback(history, horizon, show_values), keys)
            else:
                malformed[job] = keys
        return malformed
