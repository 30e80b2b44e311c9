"""A language model's forecasts, which are asked for again when they are malformed."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

from tsreason.llm.protocol import Reply, Request
from tsreason.records import Floats, History, Item, Status
from tsreason.records.targets.forecast import WITHOUT_VALUES, ForecastTarget
from tsreason.runs.conversations import Conversation
from tsreason.runs.entrants.forecasting import history_of
from tsreason.runs.entrants.language.setup import Setup
from tsreason.runs.entrants.language.speaker import REASONING_TOKENS, Speaker
from tsreason.runs.journal import key_of
from tsreason.runs.plans import ForecastJob, Job, request_key
from tsreason.runs.store import Store

if TYPE_CHECKING:
    from tsreason.forecasters.language.method import Method

CIK_SAMPLES = 25  # as Context is Key itself draws


class Forecasts:
    def __init__(self, speaker: Speaker, setup: Setup) -> None:
        self._speaker, self._asking, self._data = speaker, setup.asking, setup.prompter.data

    @cached_property
    def _method(self) -> Method:
        from tsreason.forecasters.language.methods import method

        # LLMTime needs a model that continues raw text, which a chat service does not.
        name = self._asking.forecast_method or ("llmtime" if self._speaker.is_local else "direct")
        is_cik = any(item.target.has_rcrps for item in self._data.having(ForecastTarget).values())
        samples = self._asking.samples or (CIK_SAMPLES if is_cik and name != "guided" else None)
        return method(name, samples=samples, local=self._speaker.is_local)

    def settings(self) -> dict[str, Any]:
        if not self._data.having(ForecastTarget):
            return {}
        return {"forecasts": self._method.identity(), "detail": self._asking.detail}

    def _view(self, item: Item[ForecastTarget], condition: str) -> tuple[History, int, bool]:
        """What a forecast method is given: the history, the horizon, and whether to show the values."""
        history = history_of(self._data, item, condition, self._asking.detail)
        return history, item.target.horizon, condition not in WITHOUT_VALUES

    def job(self, item: Item[ForecastTarget], condition: str) -> ForecastJob:
        history, horizon, show_values = self._view(item, condition)
        requests = tuple(self._method.requests(history, horizon, show_values, 0))
        key = key_of(item.id, history.caption, show_values, [request_key(request) for request in requests])
        return ForecastJob(item, condition, key, requests)

    def _limit(self, planned: Request) -> int | None:
        """A method plans room for the forecast alone."""
        chosen = self._speaker.backend.max_tokens
        if planned.max_tokens is None:
            return chosen
        if planned.alphabet:  # it can write nothing but the numbers, and needs room for all of them
            return max(planned.max_tokens, chosen or 0)
        return chosen or planned.max_tokens + REASONING_TOKENS * self._speaker.may_think

    def calls(self, planned: Sequence[Request]) -> dict[str, Request]:
        """By key, with the token limit of this command, which the key does not depend on."""
        return {request_key(request): replace(request, max_tokens=self._limit(request)) for request in planned}

    def conversation(self, job: Job, store: Store) -> Conversation:
        """It goes on until the method's attempts are spent."""
        keys: list[str] = []
        replies: list[Reply] = []
        for attempt in range(self._method.attempts):
            planned = self._method.requests(*self._view(job.item, job.condition), attempt) if attempt else job.requests
            turn = self.calls(planned)
            keys += turn
            replies += yield turn
            if outcome := self._outcome(job, replies, is_last=attempt == self._method.attempts - 1):
                store.add_forecast(job.key, *outcome, keys)
                return

    def _lacks_samples(self, job: Job, replies: Sequence[Reply]) -> bool:
        """Whether a limit left fewer finished replies than samples. Held to digits, a model has room enough."""
        held_to_digits = self._speaker.is_local and job.requests[0].alphabet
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
