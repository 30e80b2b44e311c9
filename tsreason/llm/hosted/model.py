"""`openai:<name>`: a model behind OpenAI's API or any server that speaks it."""

import json
import threading
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from queue import SimpleQueue
from typing import Any

import openai

from tsreason.errors import InputError, RunError
from tsreason.llm.hosted import cutting
from tsreason.llm.hosted.batch import ask_in_batches
from tsreason.llm.hosted.chat import Chat, stopping_error, with_usage_of
from tsreason.llm.hosted.client import OPENAI_URL, Connection, endpoint
from tsreason.llm.protocol import Model, Reply, Request
from tsreason.llm.spending import BUDGET_SPENT, Budget, Price
from tsreason.options.evaluation import Backend

MOST_FAILURES_IN_A_ROW = 32
_OURS = ("model", "messages", "stream", "n")


class _Order:
    """Which request goes next. A server caches a prefix only once it has read it, so requests that share one wait
    for the first of them to return, as long as there is other work.
    """

    def __init__(self, requests: Sequence[Request]) -> None:
        groups: dict[object, list[int]] = {}
        for position, request in enumerate(requests):
            groups.setdefault((request.prompt.prefix, request.prompt.images), []).append(position)
        self._unstarted = deque(groups.values())
        self._held: dict[int, list[int]] = {}  # by the position of the request that they wait for
        self._ready: deque[int] = deque()

    def peek(self) -> int | None:
        if not self._ready and self._unstarted:
            first, *self._held[first] = self._unstarted.popleft()
            self._ready.append(first)
        while not self._ready and self._held:
            self.release(next(iter(self._held)))
        return self._ready[0] if self._ready else None

    def pop(self) -> int:
        return self._ready.popleft()

    def release(self, position: int) -> None:
        self._ready += self._held.pop(position, ())


class RemoteModel(Model):
    calls_tools = True

    def __init__(self, name: str, backend: Backend, price: Price | None = None, budget: Budget | None = None) -> None:
        params = dict(backend.params or {})
        if taken := [one for one in _OURS if one in params]:
            raise InputError(
                f"The parameter {taken[0]!r} cannot be set: each call is one unstreamed reply to our prompt."
            )
        target = endpoint(backend.base_url, backend.api_key_env)
        # OpenAI has retired the old name, and many other servers know no other.
        limit = "max_completion_tokens" if target.shown == OPENAI_URL else "max_tokens"
        named = {
            limit: backend.max_tokens,
            "temperature": backend.temperature,
            "reasoning_effort": backend.reasoning_effort,
        }
        parameters = {key: value for key, value in named.items() if value is not None} | params
        try:
            json.dumps(parameters, allow_nan=False)
        except (TypeError, ValueError) as error:
            raise InputError(f"The parameters must be JSON values: {error}.") from error
        self.name, self.price = f"openai:{name}", price
        self.chat = Chat(name, target, parameters, price or Price())
        if backend.batch and budget and self.chat.max_tokens is None:
            raise InputError("A batch cannot be stopped halfway, so a budget for one needs --max-tokens.")
        self.connection = Connection(target, backend.concurrency, backend.rate_limit, backend.timeout, backend.retries)
        self._concurrency, self._batch, self._budget = backend.concurrency, backend.batch, budget
        self._folder: Path | None = None
        self._has_answered = False
        self._counts, self._checking = cutting.Counts(), threading.Lock()

    def identity(self) -> dict[str, Any]:
        return {"model": self.chat.model, "endpoint": self.chat.endpoint.shown, "parameters": self.chat.parameters}

    def join_run(self, folder: Path, earlier: Iterable[Reply]) -> None:
        """Count what a run has spent, and keep track of submitted batches in its folder."""
        self._folder = folder
        if self._budget:
            self._budget.charge_earlier(earlier)

    def ask(self, requests: Sequence[Request]) -> Iterator[tuple[int, Reply]]:
        self.connection.halted = False
        left = dict(enumerate(requests))
        # Batches of an earlier command are paid for, so they are collected with or without --batch.
        yield from ask_in_batches(self.chat, self.connection.client, left, self._folder, self._budget, self._batch)
        positions = list(left)
        for index, reply in self._ask_at_once(list(left.values())):
            yield positions[index], reply

    def _send(self, position: int, request: Request) -> tuple[Reply, int]:
        """The reply, with the cost of any tries that broke off, and the server's count of the prompt's tokens."""
        completions: list[Any] = []
        body, failure = self.chat.sent(request), None

        def may_retry(broken: Any) -> bool:
            return self._budget is None or self._budget.admit_retry(position, self.chat.reply(request, broken))

        try:
            self.connection.post(body, completions, may_retry)
        except openai.APIStatusError as error:
            if "max_tokens" in body and self.chat.asks_to_rename_limit(error.body):
                self.chat.renames_limit = True
                return self._send(position, request)
            if not (completions and error.body == completions[-1]):  # otherwise that completion says why
                may_pass = "retry-after" in error.response.headers
                failure = self.chat.failure(
                    error.status_code, error.body or error.message, self._has_answered, may_pass
                )
        except openai.OpenAIError as error:
            if not self.connection.heard and not isinstance(error, openai.APITimeoutError):
                raise RunError(f"Cannot reach {self.chat.endpoint.shown}. Is the server running?") from None
            failure = Reply("failed", self.chat.endpoint.redact(f"{type(error).__name__}: {error}"))
        tries = [self.chat.reply(request, completion) for completion in completions]
        if failure:
            return with_usage_of(failure, *tries), 0
        self._has_answered = True
        count = tries[-1].tokens_in if (completions[-1].get("usage") or {}).get("prompt_tokens") else 0
        return with_usage_of(tries[-1], *tries[:-1]), count

    def _call(self, position: int, request: Request) -> Reply:
        """A reply counts only if the server read the whole prompt. OpenAI refuses a long one, and never cuts it."""
        reply, count = self._send(position, request)
        if reply.status == "failed" or self.chat.endpoint.shown == OPENAI_URL:
            return reply
        if self._counts.needs_check(count, request):
            with self._checking:
                if self._counts.needs_check(count, request):  # another thread may have found out meanwhile
                    check, new_count = self._send(position, cutting.lengthened(request))
                    if check.status == "failed":
                        return with_usage_of(check, reply)
                    self._counts.learn(count, request, None if check.status == "too_long" else new_count)
                    reply = with_usage_of(reply, check)
        if count in self._counts.stuck:
            return cutting.as_too_long(reply, count)
        return reply

    def _ask_at_once(self, requests: Sequence[Request]) -> Iterator[tuple[int, Reply]]:
        """Threads rather than asyncio, so that it also runs inside a notebook's event loop."""
        todo: SimpleQueue[int | None] = SimpleQueue()
        done: SimpleQueue[tuple[int, Reply | Exception]] = SimpleQueue()

        def serve() -> None:
            while (position := todo.get()) is not None:
                try:
                    done.put((position, self._call(position, requests[position])))
                except Exception as error:
                    done.put((position, error))

        order, budget = _Order(requests), self._budget
        threads = in_flight = failures = 0
        last_failure = ""
        fatal: Exception | None = None
        try:
            while True:
                while in_flight < self._concurrency and fatal is None and failures < MOST_FAILURES_IN_A_ROW:
                    position = order.peek()
                    # One call is enough to learn that a server gives no log-probabilities.
                    if position is None or (in_flight and requests[position].labels and not self._has_answered):
                        break
                    if budget and not budget.admit(position, requests[position], self.chat.max_tokens):
                        break
                    todo.put(order.pop())
                    in_flight += 1
                    if threads < in_flight:  # daemons, so that Ctrl-C does not wait for a hung call
                        threading.Thread(target=serve, daemon=True).start()
                        threads += 1
                if not in_flight:
                    break
                position, outcome = done.get()
                in_flight -= 1
                order.release(position)
                if isinstance(outcome, Exception):
                    fatal, self.connection.halted = fatal or outcome, True
                    if self._has_answered:  # the calls in flight may be paid for, so wait for them
                        continue
                    break
                if outcome.status == "failed":
                    failures, last_failure = failures + 1, outcome.text
                    fatal = fatal or stopping_error(outcome)
                elif outcome.status != "too_long":
                    failures = 0
                if budget:
                    budget.settle(position, outcome)
                yield position, outcome
        finally:
            self.connection.halted = True
            for _ in range(threads):
                todo.put(None)
        if fatal:
            raise fatal
        if order.peek() is not None:
            many = failures >= MOST_FAILURES_IN_A_ROW
            raise RunError(f"{failures} calls in a row failed, the last with {last_failure}" if many else BUDGET_SPENT)
