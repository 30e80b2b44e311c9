"""One model's part of a run folder: its raw replies and its forecasts, and the answers that are read from them."""

import base64
import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import astuple, replace
from pathlib import Path
from typing import Any

import numpy as np

from tsreason.errors import InputError
from tsreason.llm.protocol import Reply
from tsreason.llm.spending import BATCH_NOTES, Price
from tsreason.records import DECILES, Answer, Floats, ForecastTarget, Item, Question, Status, ToolCall
from tsreason.records.replies import is_looping
from tsreason.runs import plans, version1
from tsreason.runs.conditions import CONDITIONS
from tsreason.runs.journal import ANSWERS, Journal, Record
from tsreason.runs.ladder.climb import JUDGED
from tsreason.runs.plans import ForecastJob, Job

_USAGE = ("tokens_in", "tokens_out", "cost")


def _reply(record: Record) -> Reply:
    logprobs = record.get("logprobs")
    if logprobs is not None:
        logprobs = tuple(-math.inf if one is None else one for one in logprobs)
    usage = {name: record.get(name, 0) for name in _USAGE}
    calls = tuple(ToolCall(*call) for call in record.get("tool_calls", ()))
    return Reply(record["status"], record.get("text", ""), logprobs, **usage, tool_calls=calls)


def _usage(records: Sequence[Record], price: Price) -> dict[str, Any]:
    tokens_in, tokens_out, cost = 0, 0, 0.0
    for record in records:
        used = record.get("tokens_in", 0), record.get("tokens_out", 0)
        tokens_in, tokens_out = tokens_in + used[0], tokens_out + used[1]
        cost += record.get("cost") or price.cost(*used)
    return {"tokens_in": tokens_in, "tokens_out": tokens_out, "cost": cost}


class Store:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.replies = Journal(folder, "replies")
        self.forecasts = Journal(folder, "forecasts", first_stands=False)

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

    def answered(self, job: Job) -> bool:
        return (
            self._forecast_status(job.key) in ANSWERS
            if isinstance(job, ForecastJob)
            else self.replies.answered(job.key)
        )

    def close(self) -> None:
        self.replies.close()
        self.forecasts.close()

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

    def _forecast_status(self, key: str) -> Status:
        record = self.forecasts.records.get(key)
        if record is None or not all(call in self.replies.records for call in record.get("calls", ())):
            return "missing"
        tries = (one for call in record.get("calls", ()) for one in self.replies.tries[call])
        return version1.forecast_status(record, tries)

    def _calls(self, key: str) -> list[str]:
        """The keys of the replies behind an answer: a forecast's calls, or a question's own."""
        return [key, *(call for record in self.forecasts.tries.get(key, ()) for call in record.get("calls", ()))]

    def answers(
        self, model: str, items: Mapping[str, Item], seals: Mapping[str, Any], price: Price, is_sample: bool
    ) -> Iterator[Answer]:
        """Every planned answer. Replies are read anew each time, so a better reader rescores an old run.

        `price` is for the calls that were made before any was given. A sample may cover any of the items.
        """
        counted: set[str] = set()
        planned: set[str] = set()
        for condition in CONDITIONS:
            rows = plans.read_plan(self.folder, condition, seals.get(condition))
            if not _fits(rows, items, is_sample):
                raise plans.damaged(self.folder, condition)
            for row in rows:
                item = items[row.item]
                fresh = [call for call in dict.fromkeys(self._calls(row.key)) if call not in counted]
                counted.update(fresh)
                planned.add(row.key)
                tries = [record for call in fresh for record in self.replies.tries.get(call, ())]
                usage = _usage(tries, price)
                found = self._read(item, row.key)
                yield Answer(model, row.item, condition, prompt=row.prefix + row.question, **usage, **found)
        # Until a forecast is settled, its replies belong to no planned key.
        settled = planned <= self.replies.records.keys() | self.forecasts.records.keys()
        unplanned = self.forecasts.records.keys() - planned or (settled and self.replies.records.keys() - counted)
        if not planned or (unplanned and not seals):
            raise InputError(
                f"A file of prompts is missing from {self.folder}, or was changed. Run the command that made the run."
            )

    def judged(self, model: str, jobs: Sequence[Job]) -> dict[str, Answer]:
        """By item, the answers to those of these jobs that decide a climb. They have no prompt or cost."""
        deciding = (job for job in jobs if job.condition == JUDGED and job.item.traits.level is not None)
        return {job.item.id: Answer(model, job.item.id, JUDGED, **self._read(job.item, job.key)) for job in deciding}

    def _read(self, item: Item[Any], key: str) -> dict[str, Any]:
        try:
            return self._reply(item, key) if isinstance(item.target, Question) else self._forecast(item.target, key)
        except (KeyError, ValueError) as error:
            unfit = f"The answer to {item.id} in {self.folder} does not fit that item: one of them was changed."
            raise InputError(unfit) from error

    def _forecast(self, target: ForecastTarget, key: str) -> dict[str, Any]:
        status, record = self._forecast_status(key), self.forecasts.records.get(key, {})
        replies = [reply for call in record.get("calls", ()) if (reply := self.reply(call))]
        if status in ("failed", "too_long"):
            replies = [reply for reply in replies if reply.status == status][:1]
        fields: dict[str, Any] = {"status": status, "reply": record.get("text") or "\n\n".join(r.text for r in replies)}
        fields["cut_at"] = max((reply.tokens_out for reply in replies if reply.status == "cut"), default=0)
        if status in ANSWERS:
            numbers = np.frombuffer(base64.b64decode(record["deciles"]), "<f8")
            fields["quantiles"] = numbers.reshape(target.horizon, len(DECILES))
        return fields

    def _reply(self, item: Item[Question], key: str) -> dict[str, Any]:
        reply, target = self.reply(key), item.target
        if reply is None:
            return {"status": "missing"}
        if reply.status == "cut" and item.traits.level is not None and is_looping(reply.text):
            return {"status": "unparsed", "reply": reply.text}  # the model is at fault, not the limit
        if reply.status not in ANSWERS:
            return {"status": reply.status, "reply": reply.text, "cut_at": reply.tokens_out * (reply.status == "cut")}
        if reply.logprobs is None:
            choice, probabilities = target.read(reply.text), None
        else:
            choice, probabilities = target.read_scored(reply.text, reply.logprobs)
        status = "unparsed" if choice is None else "ok"
        return {"status": status, "choice": choice, "probabilities": probabilities, "reply": reply.text}


def _fits(rows: Sequence[plans.Row], items: Mapping[str, Item], is_sample: bool) -> bool:
    """A condition is asked of every item of a task, once, or of none. The ladder is planned a level at a time."""
    asked = {row.item for row in rows}
    if len(asked) < len(rows) or not asked <= items.keys():
        return False
    tasks = {items[name].task for name in asked if items[name].traits.level is None}
    due = (name for name, item in items.items() if item.task in tasks and item.traits.level is None)
    return is_sample or not tasks or asked.issuperset(due)
