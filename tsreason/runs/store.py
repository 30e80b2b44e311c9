"""One model's part of a run folder: what it was to be asked, its raw replies and its forecasts."""

import base64
import hashlib
import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from tsreason.errors import InputError
from tsreason.io.files import replacing
from tsreason.llm.protocol import Reply, Request
from tsreason.llm.replies import read_choice
from tsreason.llm.spending import BATCH_NOTES
from tsreason.records import CHOICE_CONDITIONS, DECILES, FORECAST_CONDITIONS, Answer, Floats, Item, Prompt, Status
from tsreason.runs.journal import Journal, key_of

CONDITIONS = tuple(dict.fromkeys(("series", "history", *CHOICE_CONDITIONS, *FORECAST_CONDITIONS)))
_NO_PROMPT = Prompt("", "")
_PLAN = pa.schema(
    [
        *((name, pa.large_string()) for name in ("item", "key", "prefix", "question")),
        ("images", pa.list_(pa.string())),
    ]
)


@dataclass(frozen=True, eq=False)
class Job:
    """One item under one condition. Jobs with equal keys share one answer."""

    item: Item
    condition: str
    key: str
    requests: tuple[Request, ...] = ()  # one for a choice; the first attempt's for a language model's forecast

    @property
    def prompt(self) -> Prompt:
        return self.requests[0].prompt if self.requests else _NO_PROMPT


def _image_name(image: bytes) -> str:
    return hashlib.sha256(image).hexdigest()[:24] + ".png"


def request_key(request: Request) -> str:
    """Of the prompt, parameters and sample index. The model, revision and endpoint decide which store it is in."""
    asked = request.labels, request.max_tokens, request.temperature, request.sample
    writing = request.raw, request.alphabet, request.stop_after
    return key_of(request.prompt.text, [_image_name(image) for image in request.prompt.images], *asked, *writing)


class Store:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.replies = Journal(folder, "replies")
        self.forecasts = Journal(folder, "forecasts")

    @property
    def has_answers(self) -> bool:
        """Counting those that a submitted batch has yet to bring."""
        return self.replies.has_answers or self.forecasts.has_answers or any(self.folder.glob(BATCH_NOTES))

    def answered(self, job: Job) -> bool:
        return (self.forecasts if job.item.context else self.replies).answered(job.key)

    def close(self) -> None:
        self.replies.close()
        self.forecasts.close()

    def add_reply(self, key: str, reply: Reply) -> None:
        if reply.logprobs is not None and any(math.isnan(one) or one == math.inf for one in reply.logprobs):
            reply = replace(reply, status="failed", text="The log-probabilities were not numbers.", logprobs=None)
        fields = {name: value for name, value in vars(reply).items() if value}
        if reply.logprobs is not None:  # JSON has no infinity
            fields["logprobs"] = [None if one == -math.inf else float(one) for one in reply.logprobs]
        self.replies.add(key, **fields)

    def reply(self, key: str) -> Reply | None:
        if key not in self.replies.records:
            return None
        fields = {name: value for name, value in self.replies.records[key].items() if name != "key"}
        if "logprobs" in fields:
            fields["logprobs"] = tuple(-math.inf if one is None else one for one in fields["logprobs"])
        return Reply(**fields)

    def add_forecast(self, key: str, status: Status, deciles: Floats | None, calls: Sequence[str] = ()) -> None:
        """`calls` are the keys of the replies that a language model's forecast was read from."""
        fields: dict[str, Any] = {"calls": list(calls)} if calls else {}
        if deciles is not None and not np.isfinite(deciles).all():
            status, fields["text"] = "failed", "The forecast held values that are not finite."
        elif deciles is not None:
            fields["deciles"] = base64.b64encode(np.sort(deciles, axis=-1).astype("<f8").tobytes()).decode()
        self.forecasts.add(key, status=status, **fields)

    def _plan(self, condition: str, columns: Sequence[str]) -> list[list[Any]] | None:
        path = self.folder / f"prompts-{condition}.parquet"
        if not path.exists():
            return None
        try:
            return [column.to_pylist() for column in pq.ParquetFile(path).read(columns).columns]
        except (OSError, ValueError) as error:
            raise InputError(f"{path} is damaged: {error}") from error

    def write_plan(self, jobs: Sequence[Job], name: str) -> None:
        """Store the prompts that are new, and check that the others are the ones already stored.

        A condition can gain items later: `caption` is a default for forecasts, and not for multiple choice.
        """
        plans = {}
        for condition in CONDITIONS:
            planned = [job for job in jobs if job.condition == condition]
            columns = self._plan(condition, ["item", "key"]) if planned else None
            stored = dict(zip(*columns, strict=True)) if columns else {}
            if any(stored.get(job.item.id, job.key) != job.key for job in planned):
                raise InputError(
                    f"The {condition} prompts differ from those that {name} was asked in {self.folder.parents[1]}: "
                    "the examples, a template or tsreason itself has changed. Choose another --out."
                )
            if new := [job for job in planned if job.item.id not in stored]:
                plans[condition] = new
        for condition in plans:
            prompts = [job.prompt for job in plans[condition]]
            names = {image: _image_name(image) for image in {image for one in prompts for image in one.images}}
            for image, file in names.items():
                with replacing(self.folder / "images" / file) as draft:
                    draft.write_bytes(image)
            rows: list[list[Any]] = [
                [job.item.id for job in plans[condition]],
                [job.key for job in plans[condition]],
                [one.prefix for one in prompts],
                [one.question for one in prompts],
                [[names[image] for image in one.images] for one in prompts],
            ]
            if earlier := self._plan(condition, _PLAN.names):
                rows = [old + added for old, added in zip(earlier, rows, strict=True)]
            with replacing(self.folder / f"prompts-{condition}.parquet") as draft:
                pq.write_table(pa.table(rows, schema=_PLAN), draft, compression="zstd")

    def answers(self, model: str, items: Mapping[str, Item]) -> Iterator[Answer]:
        """Every planned answer. Replies are read anew each time, so a better reader rescores an old run."""
        counted: set[str] = set()
        for condition in CONDITIONS:
            columns = self._plan(condition, ["item", "key", "prefix", "question"]) or []
            for item_id, key, prefix, question in zip(*columns, strict=True):
                item = items[item_id]
                calls = self.forecasts.records.get(key, {}).get("calls", ()) if item.context else (key,)
                replies = {call: reply for call in calls if (reply := self.reply(call))}
                fresh = [reply for call, reply in replies.items() if call not in counted]
                counted.update(replies)
                yield Answer(
                    model,
                    item_id,
                    condition,
                    prompt=prefix + question,
                    tokens_in=sum(reply.tokens_in for reply in fresh),
                    tokens_out=sum(reply.tokens_out for reply in fresh),
                    cost=sum(reply.cost for reply in fresh),
                    **(
                        self._forecast(key, list(replies.values())) if item.context else _choice(item, replies.get(key))
                    ),
                )

    def _forecast(self, key: str, replies: Sequence[Reply]) -> dict[str, Any]:
        record = self.forecasts.records.get(key, {"status": "missing"})
        fields = {"status": record["status"], "reply": record.get("text") or "\n\n".join(one.text for one in replies)}
        if "deciles" in record:
            fields["quantiles"] = np.frombuffer(base64.b64decode(record["deciles"]), "<f8").reshape(-1, len(DECILES))
        return fields


def _choice(item: Item, reply: Reply | None) -> dict[str, Any]:
    if reply is None:
        return {"status": "missing"}
    if reply.status in ("failed", "too_long"):
        return {"status": reply.status, "reply": reply.text}
    choice, probabilities = None, None
    if reply.logprobs is None:
        choice = None if reply.status == "cut" else read_choice(reply.text, item.options)
    elif (best := max(reply.logprobs)) > -math.inf:
        weights = [math.exp(one - best) for one in reply.logprobs]
        choice, probabilities = reply.logprobs.index(best), tuple(weight / sum(weights) for weight in weights)
    status = "unparsed" if choice is None else "ok"
    return {"status": status, "choice": choice, "probabilities": probabilities, "reply": reply.text}
