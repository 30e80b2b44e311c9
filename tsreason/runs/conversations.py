"""The one loop that asks a language model. It serves single answers, samples, retries and tool calls alike.

A conversation is a generator: it yields the requests of a turn, by key, and is sent their replies. Each reply is stored
as it arrives and none is asked for twice, so a resumed conversation replays its stored turns and goes on from there.
"""

import sys
from collections import Counter
from collections.abc import Callable, Generator, Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, nullcontext, suppress
from dataclasses import dataclass
from itertools import islice
from os import cpu_count

from tsreason.errors import InputError, RunError, require_known
from tsreason.llm.protocol import Model, Reply, Request
from tsreason.progress import progress
from tsreason.runs.store import Store

REPLY_STATUSES = ("ok", "cut", "too_long", "failed")

Turn = Mapping[str, Request]
Conversation = Generator[Turn, list[Reply], None]
Mapper = Callable[..., Iterable[Turn | None]]  # `map`, or one that runs side by side


def single_turn(turn: Turn) -> Conversation:
    yield turn


def _weights(requests: Sequence[Request]) -> list[float]:
    """Each request's part of the work, where a prefix is read once."""
    sharers = Counter(request.prompt.prefix for request in requests)
    prompts = (request.prompt for request in requests)
    return [len(one.prefix) / sharers[one.prefix] + len(one.question) + 1 for one in prompts]


@dataclass(frozen=True)
class Asker:
    name: str
    model: Model
    store: Store
    is_due: Callable[[str, Request, Store], bool]  # whether a request has yet to be made

    def converse(self, conversations: Iterable[Conversation], what: str) -> None:
        """Take them all to their end. Each round's requests go out together, so that a model can batch them."""
        waiting = {conversation: next(conversation) for conversation in conversations}
        while waiting:
            waiting, what = self._round(waiting, what, map), "further turns"

    def converse_in_turns(self, conversations: Sequence[Conversation], what: str, at_once: int) -> None:
        """The same, for conversations that run tools: only so many are under way, and their tools run side by side."""
        unstarted, waiting = iter(conversations), dict[Conversation, Turn]()
        pool = ThreadPoolExecutor(cpu_count())
        with ExitStack() as stack, progress(f"{self.name}: {what}", len(conversations)) as advance:
            stack.callback(pool.shutdown, wait=False, cancel_futures=True)  # Ctrl-C does not wait for running code
            while waiting := waiting | {one: next(one) for one in islice(unstarted, at_once - len(waiting))}:
                going_on = self._round(waiting, "", pool.map)
                advance(len(waiting) - len(going_on))
                waiting = going_on

    def _round(self, waiting: Mapping[Conversation, Turn], what: str, each: Mapper) -> dict[Conversation, Turn]:
        """Ask for one turn of each, and return the next turns. Without `what`, there is no progress bar."""
        try:
            self._ask({key: request for turn in waiting.values() for key, request in turn.items()}, what)
        except RunError:  # the replies that were paid for still count
            list(each(self._next_turn, waiting, waiting.values()))
            raise
        turns = each(self._next_turn, waiting, waiting.values())
        return {conversation: turn for conversation, turn in zip(waiting, turns, strict=True) if turn is not None}

    def _next_turn(self, conversation: Conversation, turn: Turn) -> Turn | None:
        """One that lacks a reply is left for the next command."""
        replies = [reply for key in turn if (reply := self.store.reply(key))]
        if len(replies) == len(turn):
            with suppress(StopIteration):
                return conversation.send(replies)
        conversation.close()
        return None

    def _ask(self, requests: Turn, what: str) -> None:
        store = self.store
        keys = [key for key, request in requests.items() if self.is_due(key, request, store)]
        if not keys:
            return
        rank = {prefix: position for position, prefix in enumerate(Counter(requests[k].prompt.prefix for k in keys))}
        # Calls that failed before go last, so that a run which stops on them has done all the rest.
        keys.sort(key=lambda key: (key in store.replies.records, rank[requests[key].prompt.prefix]))
        due = [requests[key] for key in keys]
        weights = _weights(due)
        with progress(f"{self.name}: {what}", sum(weights)) if what else nullcontext(lambda _: None) as advance:
            for position, reply in self.model.ask(due):
                require_known(f"status of a reply from {self.name}:", reply.status, REPLY_STATUSES)
                if reply.logprobs is not None and len(reply.logprobs) != len(due[position].labels):
                    raise InputError(f"{self.name} must return one log-probability for each label, or None.")
                store.add_reply(keys[position], reply)
                advance(weights[position])
        self._tell_of_trouble(list(filter(None, map(store.reply, keys))))

    def _tell_of_trouble(self, replies: Sequence[Reply]) -> None:
        if failed := [reply.text for reply in replies if reply.status == "failed"]:
            print(f"{self.name}: {len(failed):,} calls failed, the last with {failed[-1][:300]!r}.", file=sys.stderr)
        if cut := sum(reply.status == "cut" for reply in replies):
            print(f"{self.name}: {cut:,} replies were cut off at the token limit.", file=sys.stderr)
