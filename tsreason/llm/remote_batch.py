"""The Batch API. Each batch leaves a note in the run's folder, so a resumed command never pays for it twice."""

import hashlib
import json
import sys
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import openai

from tsreason.errors import RunError
from tsreason.io.files import write_text
from tsreason.llm.protocol import Reply, Request
from tsreason.llm.remote_chat import Chat
from tsreason.llm.spending import BATCH_NOTES, BUDGET_SPENT, Budget

MAX_REQUESTS, MAX_BYTES = 50_000, 190_000_000  # OpenAI's limits for one batch
POLL_SECONDS = (0.5, 60.0)  # the first wait, and the longest
ROUTE = "/v1/chat/completions"
_ENDED = ("completed", "failed", "expired", "cancelled")


@dataclass
class _Batch:
    file: str  # the id of the uploaded requests
    calls: list[str]
    id: str = ""  # empty between the upload and the batch's creation

    def note(self, folder: Path | None) -> None:
        if folder is not None:
            path = folder / BATCH_NOTES.replace("*", hashlib.sha256(self.file.encode()).hexdigest()[:16])
            if self.calls:
                write_text(path, json.dumps(vars(self)))
            else:
                path.unlink(missing_ok=True)


class _Batches:
    def __init__(
        self, chat: Chat, client: openai.OpenAI, left: dict[int, Request], folder: Path | None, budget: Budget | None
    ) -> None:
        self.chat, self.client, self.left, self.folder, self.budget = chat, client, left, folder, budget
        self.positions: dict[str, list[int]] = {}  # by call, of the requests that have no reply yet
        for position, request in left.items():
            call = hashlib.sha256(json.dumps([chat.body(request), request.sample]).encode()).hexdigest()[:32]
            self.positions.setdefault(call, []).append(position)

    def create(self, batch: _Batch) -> None:
        # Not retried: a creation that timed out may have worked. A resumed command looks for it first.
        client = self.client.with_options(max_retries=0)
        batch.id = client.batches.create(input_file_id=batch.file, endpoint=ROUTE, completion_window="24h").id  # type: ignore[arg-type]
        batch.note(self.folder)

    def recover(self, batch: _Batch) -> None:
        batch.id = next((one.id for one in self.client.batches.list(limit=100) if one.input_file_id == batch.file), "")
        if not batch.id:
            self.create(batch)

    def files(self) -> Iterator[dict[str, bytes]]:
        """The lines of each file to upload, by call, for as many calls as the budget admits."""
        lines: dict[str, bytes] = {}
        size = 0
        for call, (position, *_) in self.positions.items():
            request = self.left[position]
            if self.budget and not self.budget.admit(position, request, self.chat.max_tokens, wait_for_first=False):
                break
            line = json.dumps({"custom_id": call, "method": "POST", "url": ROUTE, "body": self.chat.body(request)})
            if lines and (len(lines) == MAX_REQUESTS or size + len(line) >= MAX_BYTES):
                yield lines
                lines, size = {}, 0
            lines[call] = line.encode() + b"\n"
            size += len(lines[call])
        if lines:
            yield lines

    def submit(self, lines: dict[str, bytes]) -> _Batch:
        uploaded = self.client.files.create(file=("tsreason.jsonl", b"".join(lines.values())), purpose="batch")
        batch = _Batch(uploaded.id, list(lines))
        batch.note(self.folder)
        self.create(batch)
        return batch

    def results(self, state: Any) -> Iterator[dict[str, Any]]:
        for file in filter(None, (state.output_file_id, state.error_file_id)):
            for line in self.client.files.content(file).content.splitlines():
                try:
                    yield dict(json.loads(line))
                except (ValueError, TypeError):
                    continue  # its call counts as failed

    def deliver(self, call: str, reply: Reply) -> Iterator[tuple[int, Reply]]:
        positions = self.positions.pop(call)
        if self.budget:
            self.budget.settle(positions[0], reply)
        for position in positions:
            del self.left[position]
            yield position, reply

    def collect(self, batch: _Batch, state: Any) -> Iterator[tuple[int, Reply]]:
        """Answers come first, so that an error which stops the run loses none of them."""
        ours = {call for call in batch.calls if call in self.positions}
        errors: dict[str, tuple[int, Any]] = {}
        for result in self.results(state):
            call, response = str(result.get("custom_id")), result.get("response") or {}
            body = response.get("body") or {}
            if call in self.positions and response.get("status_code") == 200:
                yield from self.deliver(call, self.chat.reply(self.left[self.positions[call][0]], body))
            else:
                errors[call] = response.get("status_code", 500), result.get("error") or body.get("error") or body
        batch.calls = [call for call in batch.calls if call not in ours]  # the rest are another process's or stage's
        batch.note(self.folder)
        unanswered = [call for call in self.positions if call in ours]
        causes = [{"code": one.code, "message": one.message} for one in (state.errors and state.errors.data) or ()]
        whole = (400, causes[0]) if causes else (500, f"The batch ended as {state.status}, without this reply.")
        for call in unanswered:
            status, error = errors.get(call, whole)
            reply = self.chat.failure(status, error, has_answered=len(unanswered) < len(ours))
            yield from self.deliver(call, reply)

    def wait(self, batches: list[_Batch]) -> Iterator[tuple[int, Reply]]:
        pause = POLL_SECONDS[0]
        while batches:
            states = [(batch, self.client.batches.retrieve(batch.id)) for batch in batches]
            for batch, state in states:
                if state.status in _ENDED:
                    batches.remove(batch)
                    yield from self.collect(batch, state)
            if batches:
                if pause > 2:
                    finished = sum(state.request_counts.completed for _, state in states if state.request_counts)
                    total = sum(state.request_counts.total for _, state in states if state.request_counts)
                    status = f"{finished:,} of {total:,} calls done"
                    print(f"Waiting for the batch: {status}. It is safe to stop and resume later.", file=sys.stderr)
                time.sleep(pause)
                pause = min(pause * 1.5, POLL_SECONDS[1])


def ask_in_batches(
    chat: Chat,
    client: openai.OpenAI,
    left: dict[int, Request],
    folder: Path | None,
    budget: Budget | None,
    submit: bool,
) -> Iterator[tuple[int, Reply]]:
    """Collect the batches noted in `folder` and, with `submit`, send the rest. Each reply leaves `left` as it comes."""
    noted = [
        _Batch(**json.loads(path.read_text(encoding="utf-8"))) for path in (folder.glob(BATCH_NOTES) if folder else ())
    ]
    if not (noted or submit):
        return
    batches = _Batches(chat, client, left, folder, budget)
    try:
        noted = [batch for batch in noted if not batches.positions.keys().isdisjoint(batch.calls)]
        for batch in noted:
            if not batch.id:
                batches.recover(batch)
        yield from batches.wait(noted)
        while submit and left:  # short replies give back budget for another round
            sent = [batches.submit(lines) for lines in batches.files()]
            if not sent:
                raise RunError(BUDGET_SPENT)
            yield from batches.wait(sent)
    except openai.APIStatusError as error:
        if error.status_code in (404, 405):
            raise RunError(f"{chat.endpoint.shown} has no Batch API, or no longer has this run's batch.") from None
        raise RunError(f"The Batch API failed with {chat.failure(error.status_code, error.body, True).text}") from None
    except openai.OpenAIError:
        raise RunError(f"Cannot reach {chat.endpoint.shown}. Is the server running?") from None
