"""A language model's part in a run: its requests, asked once each, and its forecasts, retried when malformed."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

from tsreason.errors import InputError
from tsreason.llm.protocol import Model, Reply, Request
from tsreason.llm.registry import declared_scoring, load_model
from tsreason.llm.spending import Budget, Price
from tsreason.options.evaluation import Asking, Backend
from tsreason.records import Floats, History, Item, Status
from tsreason.records.targets.forecast import WITHOUT_VALUES, ForecastTarget
from tsreason.records.targets.target import Question
from tsreason.render.questions import Prompter
from tsreason.runs.conversations import Asker, Conversation
from tsreason.runs.entrants.entrant import Entrant
from tsreason.runs.entrants.forecasting import history_of
from tsreason.runs.journal import key_of
from tsreason.runs.plans import ForecastJob, Job, request_key
from tsreason.runs.settings import FIRST_LIMIT, Settings, first_limit, token_limit
from tsreason.runs.store import Store

if TYPE_CHECKING:
    from tsreason.forecasters.language.method import Method

# A local model's limits when the user sets none: for a direct answer, and for one with reasoning.
DIRECT_TOKENS, REASONING_TOKENS = 256, 4096
# The room for an answer that a local model gives at once, on the ladder: over twice what the longest right one takes.
ANSWER_TOKENS, ANSWER_TOKENS_A_LEVEL = 48, 112
CIK_SAMPLES = 25  # as Context is Key itself draws


@dataclass(frozen=True)
class Setup:
    """All that a command says of how its models are asked."""

    prompter: Prompter
    asking: Asking = field(default_factory=Asking)
    backend: Backend = field(default_factory=Backend)
    price: Price | None = None
    budget: Budget | None = None


class LanguageEntrant(Entrant):
    """Does every task. A named model is loaded only once it is needed, so planning alone costs nothing."""

    def __init__(self, name: str, source: object, setup: Setup, stored: Settings | None = None) -> None:
        """`stored` are its settings in the run that it resumes, if any."""
        self.name, self._source, self._setup = name, source, setup
        self._prompter, self._asking, self._backend = setup.prompter, setup.asking, setup.backend
        self._first_limit = self._backend.max_tokens if stored is None else first_limit(stored)
        if self._asking.method == "logprob" and self._prompter.style.reasoning:
            raise InputError("--reasoning needs the model to write, so it cannot go with --method logprob.")

    @cached_property
    def _model(self) -> Model:
        return load_model(self._source, self._backend, self._setup.price, self._setup.budget)

    @cached_property
    def _local(self) -> bool:
        declared = declared_scoring(self._source)
        return self._model.scores_labels if declared is None else declared

    @cached_property
    def _scores(self) -> bool:
        if self._asking.method is None:
            return self._local and not (self._prompter.style.reasoning or self._backend.thinking)
        return self._asking.method == "logprob"

    @cached_property
    def _method(self) -> Method:
        from tsreason.forecasters.language.methods import method

        # LLMTime needs a model that continues raw text, which a chat service does not.
        name = self._asking.forecast_method or ("llmtime" if self._local else "direct")
        is_cik = any(item.target.has_rcrps for item in self._prompter.data.having(ForecastTarget).values())
        samples = self._asking.samples or (CIK_SAMPLES if is_cik and name != "guided" else None)
        return method(name, samples=samples, local=self._local)

    def settings(self) -> dict[str, Any]:
        style, data = self._prompter.style, self._prompter.data
        words = ["log-probability" if self._scores else "generation"]
        questions = list(data.having(Question).values())
        if any(item.traits.level is not None for item in questions) and self._answers_at_once:
            questions = [item for item in questions if item.traits.level is None]
            words = [*words, "the answer at once on the ladder"] if questions else ["the answer at once"]
        if self._scores and not all(item.target.labels for item in questions):
            words.append("generation for open questions")
        words += ["with reasoning"] * style.reasoning + [f"{style.shots}-shot"] * bool(style.shots)
        settings = {"method": ", ".join(words), **self._prompter.settings()}
        chosen = {"max_tokens": self._backend.max_tokens, "temperature": self._backend.temperature}
        settings |= {name: value for name, value in chosen.items() if value is not None}
        if self._first_limit != self._backend.max_tokens:
            settings[FIRST_LIMIT] = self._first_limit
        if data.having(ForecastTarget):
            settings |= {"forecasts": self._method.identity(), "detail": self._asking.detail}
        identity = self._model.identity()
        return settings | {f"model {name}" if name in settings else name: value for name, value in identity.items()}

    def price(self) -> Price | None:
        return self._model.price

    @cached_property
    def _may_think(self) -> bool:
        return self._local and self._model.may_think

    @cached_property
    def _thinks(self) -> bool:
        return self._prompter.style.reasoning or self._may_think

    def _question_limit(self, chosen: int | None) -> int:
        return chosen or (REASONING_TOKENS if self._thinks else DIRECT_TOKENS)

    @cached_property
    def _answers_at_once(self) -> bool:
        """On the ladder, this stands in for scoring letters: with no working, the model cannot run out of room."""
        return self._local and self._scores and not self._thinks

    def _reply_limits(self, item: Item[Question]) -> dict[str, Any]:
        """A base model is stopped at the end of its line. On the ladder an answer may have several, so at a gap."""
        base = not self._thinks and self._local and not self._model.ends_its_turn
        end = "\n" if item.traits.level is None else "\n\n"
        limits = {"max_tokens": self._question_limit(self._first_limit), "stop_after": (end, 1) if base else None}
        if item.traits.level is not None and self._answers_at_once:
            return limits | {
                "max_tokens": ANSWER_TOKENS + ANSWER_TOKENS_A_LEVEL * item.traits.level,
                "opening": "Answer:",
            }
        return limits

    def _forecast_limit(self, planned: Request) -> int | None:
        """A method plans room for the forecast alone."""
        chosen = self._backend.max_tokens
        if planned.max_tokens is None:
            return chosen
        if planned.alphabet:  # it can write nothing but the numbers, and needs room for all of them
            return max(planned.max_tokens, chosen or 0)
        return chosen or planned.max_tokens + REASONING_TOKENS * self._may_think

    def as_sent(self, job: Job, planned: Request) -> Request:
        """A planned request with the token limit of this command, which its key does not depend on."""
        if planned.labels or planned.opening:
            return planned
        if isinstance(job, ForecastJob):
            return replace(planned, max_tokens=self._forecast_limit(planned))
        return replace(planned, max_tokens=self._question_limit(self._backend.max_tokens))

    def question(self, item: Item[Question], condition: str) -> Job:
        prompt = self._prompter.prompt(item, condition)
        if self._scores and item.target.labels:
            request = Request(prompt, labels=item.target.labels)
        else:
            request = Request(prompt, temperature=self._backend.temperature, **self._reply_limits(item))
        return Job(item, condition, request_key(request), (request,))

    def _view(self, item: Item[ForecastTarget], condition: str) -> tuple[History, int, bool]:
        """What a forecast method is given: the history, the horizon, and whether to show the values."""
        history = history_of(self._prompter.data, item, condition, self._asking.detail)
        return history, item.target.horizon, condition not in WITHOUT_VALUES

    def forecast(self, item: Item[ForecastTarget], condition: str) -> ForecastJob:
        history, horizon, show_values = self._view(item, condition)
        requests = tuple(self._method.requests(history, horizon, show_values, 0))
        key = key_of(item.id, history.caption, show_values, [request_key(request) for request in requests])
        return ForecastJob(item, condition, key, requests)

    def join(self, store: Store) -> None:
        self._model.join_run(store.folder, store.every_reply())

    def work(self, jobs: Sequence[Job], store: Store) -> None:
        asker = Asker(self.name, self._model, store, self.is_due)
        asker.converse((self._answering(job) for job in jobs if not isinstance(job, ForecastJob)), "questions")
        asker.converse((self._forecasting(job, store) for job in jobs if isinstance(job, ForecastJob)), "forecasts")

    def is_due(self, key: str, sent: Request, store: Store) -> bool:
        """A reply that was cut off is not asked for again under the same limit, unless that is a server's own."""
        earlier = store.reply(key)
        if earlier is None or earlier.status != "cut":
            return not store.replies.answered(key)
        chosen = {"max_tokens": self._backend.max_tokens, "parameters": self._backend.params}
        limit = sent.max_tokens if self._local else token_limit(chosen)
        return limit is None or earlier.tokens_out < limit

    def _answering(self, job: Job) -> Conversation:
        yield {job.key: self.as_sent(job, job.requests[0])}

    def _forecasting(self, job: Job, store: Store) -> Conversation:
        """Malformed replies are asked for again, until the method's attempts are spent."""
        keys: list[str] = []
        replies: list[Reply] = []
        for attempt in range(self._method.attempts):
            planned = self._method.requests(*self._view(job.item, job.condition), attempt) if attempt else job.requests
            turn = {request_key(request): self.as_sent(job, request) for request in planned}
            keys += turn
            replies += yield turn
            if outcome := self._outcome(job, replies, is_last=attempt == self._method.attempts - 1):
                store.add_forecast(job.key, *outcome, keys)
                return

    def _lacks_samples(self, job: Job, replies: Sequence[Reply]) -> bool:
        """Whether a limit left fewer finished replies than samples. Held to digits, a model has room enough."""
        held_to_digits = self._local and job.requests[0].alphabet
        return not held_to_digits and sum(reply.status == "ok" for reply in replies) < self._method.samples

    def _outcome(self, job: Job, replies: Sequence[Reply], is_last: bool) -> tuple[Status, Floats | None] | None:
        """The forecast that the replies so far decide, or None if it is worth another attempt."""
        statuses = {reply.status for reply in replies}
        if "failed" in statuses or "too_long" in statuses:
            return "too_long" if "too_long" in statuses else "failed", None
        history, horizon, show_values = self._view(job.item, job.condition)
        short = "cut" in statuses and self._lacks_samples(job, replies)
        deciles = None if short else self._method.read(history, horizon, replies, show_values)
        if deciles is not None:
            return "ok", deciles
        if statuses == {"cut"} or (is_last and "cut" in statuses):  # the limit is at fault, not the model
            return "cut", None
        return ("unparsed", self._method.fallback(history, horizon, show_values)) if is_last else None
