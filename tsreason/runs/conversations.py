"""The one loop that asks a language model. It serves single answers, samples, retries and tool calls alike.

A conversation is a generator: it yields the requests of a turn, by key, and is sent their replies. Each reply is stored
as it arrives and none is asked for twice, so a resumed conversation replays its stored turns and goes on from there.
"""

import sys
from collections import Counter
from collections.abc import Callable, Generator, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass

from tsreason.errors import InputError, RunError, require_known
from tsreason.llm.protocol import Model, Reply, Request
from tsreason.progress import progress
from tsreason.runs.store import Store

REPLY_STATUSES = ("ok", "cut", "too_long", "failed")

Turn = Mapping[str, Request]
Conversation = Generator[Turn, list[Reply], None]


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
            try:
                self._ask({key: request for turn in waiting.values() for key, request in turn.items()}, what)
            except RunError:  # the replies that were paid for still count
                self._next_turns(waiting)
                raise
            waiting, what = self._next_turns(waiting), "further turns"

    def _next_turns(self, waiting: Mapping[Conversation, Turn]) -> dict[Conversation, Turn]:
        """One that lacks a reply is left for the next command."""
        going_on = {}
        for conversation, turn in waiting.items():
            replies = [reply for key in turn if (reply := self.store.reply(key))]
            if len(replies) == len(turn):
                with suppress(StopIteration):
                    going_on[conversation] = conversation.send(replies)
        return going_on

    def _ask(self, requests: Turn, what: str) -> None:
        store = self.store
        keys = [key for key, request in requests.items() if self.is_due(key, request, store)]
        if not keys:
            return
        if not self.model.calls_tools and any(requests[key].tools for key in keys):
            raise InputError(f"{self.name} cannot call tools.")
        sharers = Counter(requests[key].prompt.prefix for key in keys)
        rank = {prefix: position for position, prefix in enumerate(sharers)}
        # Calls that failed before go last, so that a run which stops on them has done all the rest.
        keys.sort(key=lambda key: (key in store.replies.records, rank[requests[key].prompt.prefix]))
        prompts = (requests[key].prompt for key in keys)
        weights = [len(one.prefix) / sharers[one.prefix] + len(one.question) + 1 for one in prompts]
        with progress(f"{self.name}: {what}", sum(weights)) as advance:
            for position, reply in self.model.ask([requests[key] for key in keys]):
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
