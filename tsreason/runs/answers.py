"""Reading a model's answers out of its store, with no model."""

import base64
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from tsreason.errors import InputError
from tsreason.llm.protocol import Reply
from tsreason.llm.spending import Price
from tsreason.records import DECILES, Answer, ForecastTarget, Item, Question
from tsreason.records.answers import commonest
from tsreason.records.replies import is_looping
from tsreason.runs import plans
from tsreason.runs.conditions import CONDITIONS
from tsreason.runs.journal import ANSWERS, Record
from tsreason.runs.ladder.climb import JUDGED
from tsreason.runs.plans import ForecastJob, Job
from tsreason.runs.settings import SAMPLE, SAMPLES, Settings, method_of, tool_turns
from tsreason.runs.store import Store, Transcript


def _usage(records: Sequence[Record], price: Price) -> dict[str, Any]:
    tokens_in, tokens_out, cost = 0, 0, 0.0
    for record in records:
        used = record.get("tokens_in", 0), record.get("tokens_out", 0)
        tokens_in, tokens_out = tokens_in + used[0], tokens_out + used[1]
        cost += record.get("cost") or price.cost(*used)
    return {"tokens_in": tokens_in, "tokens_out": tokens_out, "cost": cost}


def _standing_for(samples: Sequence[Answer]) -> Answer:
    """Replies that are lost are seldom a random sample, so one of them takes out the whole answer."""
    lost = [one for one in samples if one.status not in ANSWERS]
    return (sorted(lost, key=lambda one: one.status == "missing") or commonest(samples) or samples)[0]


class Reader:
    """Replies are read anew each time, so a better reading rescores an old run."""

    def __init__(self, model: str, store: Store, settings: Settings) -> None:
        self._model, self._store, self._is_sample = model, store, settings == SAMPLE
        self._samples, self._tool_turns = settings.get(SAMPLES, 1), tool_turns(settings)
        self._by_text = method_of(settings) == "text"

    def _transcripts(self, key: str) -> list[Transcript]:
        return [self._store.transcript(one, self._tool_turns) for one in plans.sample_keys(key, self._samples)]

    def is_answered(self, job: Job) -> bool:
        if isinstance(job, ForecastJob):
            return self._store.forecast_status(job.key) in ANSWERS
        return all(one.last is not None and one.last.status in ANSWERS for one in self._transcripts(job.key))

    def judged(self, jobs: Sequence[Job]) -> dict[str, Answer]:
        """By item, the answers to those of these jobs that decide a climb. They have no prompt or cost."""
        deciding = (job for job in jobs if job.condition == JUDGED and job.item.traits.level is not None)
        return {
            job.item.id: Answer(self._model, job.item.id, JUDGED, **self._read(job.item, JUDGED, job.key)[0])
            for job in deciding
        }

    def answers(self, items: Mapping[str, Item], seals: Mapping[str, Any], price: Price) -> Iterator[Answer]:
        """Every planned answer. `price` is for the calls that were made before any was given."""
        store, counted, planned = self._store, set[str](), set[str]()
        for condition in CONDITIONS:
            rows = plans.read_plan(store.folder, condition, seals.get(condition))
            if not _fits(rows, items, self._is_sample):
                raise plans.damaged(store.folder, condition)
            for row in rows:
                found, calls = self._read(items[row.item], condition, row.key)
                fresh = [call for call in dict.fromkeys(calls) if call not in counted]
                counted.update(fresh)
                planned.add(row.key)
                usage = _usage([record for call in fresh for record in store.replies.tries.get(call, ())], price)
                yield Answer(self._model, row.item, condition, prompt=row.prefix + row.question, **usage, **found)
        # Until a forecast is settled, its replies belong to no planned key.
        settled = planned <= store.replies.records.keys() | store.forecasts.records.keys()
        unplanned = store.forecasts.records.keys() - planned or (settled and store.replies.records.keys() - counted)
        if not planned or (unplanned and not seals):
            raise InputError(
                f"A file of prompts is missing from {store.folder}, or was changed. Run the command that made the run."
            )

    def _read(self, item: Item[Any], condition: str, key: str) -> tuple[dict[str, Any], list[str]]:
        """The fields of an answer, and the keys of the calls behind it."""
        try:
            if isinstance(item.target, Question):
                return self._question(item, condition, key)
            return self._forecast(item.target, key), self._store.forecast_calls(key)
        except (KeyError, ValueError) as error:
            unfit = f"The answer to {item.id} in {self._store.folder} does not fit that item: one of them was changed."
            raise InputError(unfit) from error

    def _forecast(self, target: ForecastTarget, key: str) -> dict[str, Any]:
        status, record = self._store.forecast_status(key), self._store.forecasts.records.get(key, {})
        replies = [reply for call in record.get("calls", ()) if (reply := self._store.reply(call))]
        if status in ("failed", "too_long"):
            replies = [reply for reply in replies if reply.status == status][:1]
        fields: dict[str, Any] = {"status": status, "reply": record.get("text") or "\n\n".join(r.text for r in replies)}
        fields["cut_at"] = max((reply.tokens_out for reply in replies if reply.status == "cut"), default=0)
        if status in ANSWERS:
            numbers = np.frombuffer(base64.b64decode(record["deciles"]), "<f8")
            fields["quantiles"] = numbers.reshape(target.horizon, len(DECILES))
        return fields

    def _question(self, item: Item[Question], condition: str, key: str) -> tuple[dict[str, Any], list[str]]:
        transcripts = self._transcripts(key)
        calls = [call for one in transcripts for call in one.keys]
        drawn: list[dict[str, Any]] = [self._reply(item, one.last) | {"turns": one.turns} for one in transcripts]
        if len(drawn) == 1:
            return drawn[0], calls
        samples = tuple(Answer(self._model, item.id, condition, **fields) for fields in drawn)
        return drawn[samples.index(_standing_for(samples))] | {"samples": samples}, calls

    def _reply(self, item: Item[Question], reply: Reply | None) -> dict[str, Any]:
        if reply is None:
            return {"status": "missing"}
        if reply.status == "cut" and item.traits.level is not None and is_looping(reply.text):
            return {"status": "unparsed", "reply": reply.text}  # the model is at fault, not the limit
        if reply.status not in ANSWERS:
            return {"status": reply.status, "reply": reply.text, "cut_at": reply.tokens_out * (reply.status == "cut")}
        if reply.tool_calls:  # it was told that it had no turns left, and called again
            return {"status": "unparsed"}
        text, probabilities = reply.text, None
        if reply.logprobs is None:
            choice = item.target.read(text)
        elif self._by_text:
            choice, text = item.target.read_likelihoods(reply.logprobs)
        else:
            choice, probabilities = item.target.read_scored(text, reply.logprobs)
        status = "unparsed" if choice is None else "ok"
        return {"status": status, "choice": choice, "probabilities": probabilities, "reply": text}


def _fits(rows: Sequence[plans.Row], items: Mapping[str, Item], is_sample: bool) -> bool:
    """A condition is asked of every item of a task, once, or of none. The ladder is planned a level at a time."""
    asked = {row.item for row in rows}
    if len(asked) < len(rows) or not asked <= items.keys():
        return False
    tasks = {items[name].task for name in asked if items[name].traits.level is None}
    due = (name for name, item in items.items() if item.task in tasks and item.traits.level is None)
    return is_sample or not tasks or asked.issuperset(due)
