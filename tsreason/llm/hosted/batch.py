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

from tsreason.errors import InputError, RunError
from tsreason.io.files import write_text
from tsreason.llm.hosted import cutting
from tsreason.llm.hosted.chat import Chat, stopping_error
from tsreason.llm.protocol import Reply, Request
from tsreason.llm.spending import BATCH_NOTES, BUDGET_SPENT, Budget

MAX_REQUESTS, MAX_BYTES = 50_000, 190_000_000  # OpenAI's limits for one batch
POLL_SECONDS = (0.5, 60.0)  # the first wait, and the longest
ROUTE = "/v1/chat/completions"
_ENDED = ("completed", "failed", "expired", "cancelled")
_QUEUE_FULL = "token_limit_exceeded"  # the account may have only so many tokens waiting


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


def _noted(path: Path) -> _Batch:
    try:
        note = json.loads(path.read_bytes())
        return _Batch(str(note["file"]), list(note["calls"]), str(note["id"]))
    except (ValueError, TypeError, KeyError) as error:
        raise InputError(f"{path} is damaged. Delete it, and the calls of its batch are sent again.") from error


class _Batches:
    def __init__(
        self, chat: Chat, client: openai.OpenAI, left: dict[int, Request], folder: Path | None, budget: Budget | None
    ) -> None:
        self.chat, self.client, self.left, self.folder, self.budget = chat, client, left, folder, budget
        self.most_calls: int | None = None  # set once the queue has refused a batch: they then go one at a time
        self.fatal: Exception | None = None  # raised once the replies that were paid for are delivered
        self.positions: dict[str, list[int]] = {}  # by call, of the requests that have no reply yet
        for position, request in left.items():
            call = hashlib.sha256(json.dumps([chat.body(request), request.sample]).encode()).hexdigest()[:32]
            self.positions.setdefault(call, []).append(position)

    def create(self, batch: _Batch) -> None:
        # Not retried: a creation that timed out may have worked. A resumed command looks for it first.
        client = self.client.with_options(max_retries=0)
        try:
            batch.id = client.batches.create(input_file_id=batch.file, endpoint=ROUTE, completion_window="24h").id  # type: ignore[arg-type]
        except openai.APIStatusError as error:
            if _QUEUE_FULL not in str(error.body):
                raise
            self.shrink(batch)
        batch.note(self.folder)

    def take_back(self, call: str) -> None:
        """A call that was not run waits for the next round, and holds none of the budget meanwhile."""
        if self.budget and call in self.positions:
            self.budget.settle(self.positions[call][0], Reply("failed"))

    def shrink(self, refused: _Batch) -> None:
        """Forget a batch that the queue had no room for, and make the next ones half its size."""
        self.most_calls = min(len(refused.calls) // 2, self.most_calls or MAX_REQUESTS)
        for call in refused.calls:
            self.take_back(call)
        refused.calls = []

    def recover(self, batch: _Batch) -> None:
        batch.id = next((one.id for one in self.client.batches.list(limit=100) if one.input_file_id == batch.file), "")
        if not batch.id:
            self.create(batch)

    def files(self) -> Iterator[dict[str, bytes]]:
        """The lines of each file to upload, by call, for as many calls as the budget admits."""
        lines: dict[str, bytes] = {}
        size = 0
        for call, (position, *_) in list(self.positions.items())[: self.most_calls]:
            request = self.left[position]
            if self.budget and not self.budget.admit(position, request, self.chat.max_tokens, start_slowly=False):
                break
            line = json.dumps({"custom_id": call, "method": "POST", "url": ROUTE, "body": self.chat.sent(request)})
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

    def reply(self, call: str, completion: Any) -> Reply:
        request = self.left[self.positions[call][0]]
        reply = self.chat.reply(request, completion)
        self.fatal = self.fatal or stopping_error(reply)
        if reply.status != "failed" and cutting.is_too_few(reply.tokens_in, request):
            return cutting.as_too_long(reply, reply.tokens_in)
        return reply

    def collect(self, batch: _Batch, state: Any, renamed: bool) -> Iterator[tuple[int, Reply]]:
        """Answers come first, so that an error which stops the run loses none of them.

        `renamed` says whether the batch already gave the token limit its newer name.
        """
        causes = [{"code": one.code, "message": one.message} for one in (state.errors and state.errors.data) or ()]
        if any(cause["code"] == _QUEUE_FULL for cause in causes):
            self.shrink(batch)
            batch.note(self.folder)
            return
        ours = {call for call in batch.calls if call in self.positions}
        errors: dict[str, tuple[int, Any]] = {}
        for result in self.results(state):
            call, response = str(result.get("custom_id")), result.get("response") or {}
            body = response.get("body") or {}
            if call in self.positions and response.get("status_code") == 200:
                yield from self.deliver(call, self.reply(call, body))
            else:
                errors[call] = response.get("status_code", 500), result.get("error") or body.get("error") or body
        batch.calls = [call for call in batch.calls if call not in ours]  # the rest are another process's or stage's
        batch.note(self.folder)
        unanswered = [call for call in self.positions if call in ours]
        whole = (400, causes[0]) if causes else (500, f"The batch ended as {state.status}, without this reply.")
        for call in unanswered:
            status, error = errors.get(call, whole)
            if not renamed and self.chat.asks_to_rename_limit(error):
                self.chat.renames_limit = True
                self.take_back(call)
            else:
                yield from self.deliver(call, self.chat.failure(status, error, len(unanswered) < len(ours)))

    def wait(self, batches: list[_Batch]) -> Iterator[tuple[int, Reply]]:
        pause, renamed = POLL_SECONDS[0], self.chat.renames_limit
        batches = [batch for batch in batches if batch.calls]  # the queue refused the others at once
        while batches:
            states = [(batch, self.client.batches.retrieve(batch.id)) for batch in batches]
            for batch, state in states:
                if state.status in _ENDED:
                    batches.remove(batch)
                    yield from self.collect(batch, state, renamed)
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
    noted = [_noted(path) for path in (folder.glob(BATCH_NOTES) if folder else ())]
    if not (noted or submit):
        return
    batches = _Batches(chat, client, left, folder, budget)
    try:
        noted = [batch for batch in noted if not batches.positions.keys().isdisjoint(batch.calls)]
        for batch in noted:
            if not batch.id:
                batches.recover(batch)
        yield from batches.wait(noted)
        # There is another round when the queue refused a batch, or when short replies gave back budget.
        while submit and left and not batches.fatal:
            if batches.most_calls == 0:
                raise RunError(
                    f"The batch queue at {chat.endpoint.shown} has no room for even one call. "
                    "Run the same command when the account's other batches have ended."
                )
            sent = [batches.submit(lines) for lines in batches.files()]
            if not sent:
                raise RunError(BUDGET_SPENT)
            yield from batches.wait(sent)
        if batches.fatal:
            raise batches.fatal
    except openai.APIStatusError as error:
        if error.status_code in (404, 405):
            raise RunError(f"{chat.endpoint.shown} has no Batch API, or no longer has this run's batch.") from None
        raise RunError(f"The Batch API failed with {chat.failure(error.status_code, error.body, True).text}") from None
    except openai.OpenAIError:
        raise RunError(f"Cannot reach {chat.endpoint.shown}. Is the server running?") from None
