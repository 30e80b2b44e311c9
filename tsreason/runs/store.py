"""One model's part of a run folder: its raw replies, the results of its tool calls, and its forecasts."""

import base64
import math
from collections.abc import Iterator, Sequence
from dataclasses import astuple, replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from tsreason.llm.protocol import Reply
from tsreason.llm.spending import BATCH_NOTES
from tsreason.records import Floats, Status, ToolCall, ToolTurn
from tsreason.runs import version1
from tsreason.runs.journal import Journal, Record, key_of

_USAGE = ("tokens_in", "tokens_out", "cost")


class Transcript(NamedTuple):
    """One conversation about a question, as far as it is stored."""

    keys: list[str]  # of its calls to the model
    turns: tuple[ToolTurn, ...]
    last: Reply | None  # None until it has ended


def _reply(record: Record) -> Reply:
    logprobs = record.get("logprobs")
    if logprobs is not None:
        logprobs = tuple(-math.inf if one is None else one for one in logprobs)
    usage = {name: record.get(name, 0) for name in _USAGE}
    calls = tuple(ToolCall(*call) for call in record.get("tool_calls", ()))
    texts = {name: record.get(name, "") for name in ("text", "echo")}
    return Reply(record["status"], logprobs=logprobs, tool_calls=calls, **texts, **usage)


class Store:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.replies = Journal(folder, "replies")
        self.forecasts = Journal(folder, "forecasts", first_stands=False)
        self.results = Journal(folder, "tools")

    @property
    def has_answers(self) -> bool:
        """Counting those that a submitted batch has yet to bring."""
        return self.replies.has_answers or self.forecasts.has_answers or any(self.folder.glob(BATCH_NOTES))

    @property
    def was_ever_cut(self) -> bool:
        return any(reply.status == "cut" for reply in self.every_reply())

    @property
    def was_billed(self) -> bool:
        return any(reply.tokens_in for reply in self.every_reply())

    def close(self) -> None:
        self.replies.close()
        self.forecasts.close()
        self.results.close()

    def add_reply(self, key: str, reply: Reply) -> None:
        if reply.logprobs is not None and any(math.isnan(one) or one == math.inf for one in reply.logprobs):
            reply = replace(reply, status="failed", text="The log-probabilities were not numbers.", logprobs=None)
        fields = {name: value for name, value in vars(reply).items() if name != "logprobs" and value}
        if reply.logprobs is not None:  # JSON has no infinity
            fields["logprobs"] = [None if one == -math.inf else float(one) for one in reply.logprobs]
        if reply.tool_calls:
            fields["tool_calls"] = [list(astuple(call)) for call in reply.tool_calls]
        self.replies.add(key, **fields)

    def reply(self, key: str) -> Reply | None:
        return _reply(self.replies.records[key]) if key in self.replies.records else None

    def every_reply(self) -> Iterator[Reply]:
        """Also those that were lost and asked for again."""
        return (_reply(record) for tries in self.replies.tries.values() for record in tries)

    def add_forecast(self, key: str, status: Status, deciles: Floats | None, calls: Sequence[str] = ()) -> None:
        """`calls` are the keys of the replies that a language model's forecast was read from."""
        fields: dict[str, Any] = {"calls": list(calls)} if calls else {}
        if deciles is not None and not np.isfinite(deciles).all():
            status, fields["text"] = "failed", "The forecast held values that are not finite."
        elif deciles is not None:
            fields["deciles"] = base64.b64encode(np.sort(deciles, axis=-1).astype("<f8").tobytes()).decode()
        self.forecasts.add(key, status=status, **fields)

    def forecast_status(self, key: str) -> Status:
        record = self.forecasts.records.get(key)
        if record is None or not all(call in self.replies.records for call in record.get("calls", ())):
            return "missing"
        tries = (one for call in record.get("calls", ()) for one in self.replies.tries[call])
        return version1.forecast_status(record, tries)

    def forecast_calls(self, key: str) -> list[str]:
        """The keys of the replies behind a forecast, in all its tries."""
        return [call for record in self.forecasts.tries.get(key, ()) for call in record.get("calls", ())]

    def add_tool_result(self, key: str, text: str, state_lost: bool) -> None:
        self.results.add(key, status="ok", text=text, state_lost=state_lost)

    def tool_result(self, key: str) -> tuple[str, bool] | None:
        """What the model was sent, and whether the call ended its process."""
        record = self.results.records.get(key)
        return None if record is None else (record["text"], record["state_lost"])

    # A conversation's keys follow from what was said so far, so a turn that is asked again starts a new branch.

    def result_keys(self, key: str) -> list[str]:
        """One for each tool call in a reply."""
        reply = self.replies.records[key]
        return [key_of(key, reply.get("check"), position) for position in range(len(reply.get("tool_calls", ())))]

    def next_key(self, key: str) -> str:
        """Of the call that follows a reply and its results."""
        return key_of(key, [(one, self.results.records[one].get("check")) for one in self.result_keys(key)])

    def transcript(self, key: str, tool_turns: int) -> Transcript:
        """From a conversation's first call. The model may call tools in so many turns."""
        keys, turns = [key], list[ToolTurn]()
        while (reply := self.reply(keys[-1])) and reply.status == "ok" and reply.tool_calls:
            results = [result[0] for one in self.result_keys(keys[-1]) if (result := self.tool_result(one))]
            turns.append(ToolTurn(reply.text, reply.tool_calls, tuple(results)))
            if len(turns) > tool_turns:
                break
            if len(results) < len(reply.tool_calls):
                return Transcript(keys, tuple(turns), None)
            keys.append(self.next_key(keys[-1]))
        return Transcript(keys, tuple(turns), reply)
