"""The answer store: records by key in JSON Lines files that are only ever appended to.

Each process writes a file of its own, so no two writers meet, even on a network drive. A kill or a full disk can
cut only the last line of a file, and reading skips it. Any other damage is refused.
"""

import hashlib
import json
import os
import threading
import time
import zlib
from collections.abc import Iterator, Mapping
from io import FileIO
from pathlib import Path
from typing import Any
from uuid import uuid4

from tsreason.errors import InputError

Record = Mapping[str, Any]

SYNC_EVERY_SECONDS = 1.0
ANSWERS = ("ok", "unparsed")
LOSSES = ("failed", "too_long", "cut")  # tried again on resume: the server may have recovered, or a limit been raised
_ENCODER = json.JSONEncoder(ensure_ascii=False)
_TYPES: dict[str, Any] = {
    **dict.fromkeys(("key", "status", "text", "deciles"), str),
    **dict.fromkeys(("logprobs", "calls"), list),
    **dict.fromkeys(("tokens_in", "tokens_out", "cost"), (int, float)),
}
_SINCE_VERSION_2 = ("tool_calls", "echo", "state_lost")


def key_of(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:32]


def _line(content: object) -> bytes:
    return _ENCODER.encode(content).encode(errors="replace")


def _checksum(record: Record) -> str:
    """Of the fields that we read, so a field that a user adds changes nothing."""
    read = [record.get(name) for name in _TYPES] + [record[name] for name in _SINCE_VERSION_2 if name in record]
    return f"{zlib.crc32(_line(read)):08x}"


def _is_intact(record: Any) -> bool:
    if not isinstance(record, dict) or "key" not in record or record.get("status") not in ANSWERS + LOSSES:
        return False
    if "check" in record:
        return record["check"] == _checksum(record)
    typed = all(isinstance(record[name], kind) for name, kind in _TYPES.items() if name in record)
    return (
        typed
        and all(isinstance(one, int | float | None) for one in record.get("logprobs", ()))
        and all(isinstance(one, str) for one in record.get("calls", ()))
    )


def _records(path: Path) -> Iterator[Record]:
    with path.open("rb") as lines:
        for number, line in enumerate(lines, start=1):
            try:
                record = json.loads(line)
            except (ValueError, RecursionError):
                if line.isspace() or not line.endswith(b"\n"):
                    continue
                record = None
            if not _is_intact(record):
                raise InputError(
                    f"Line {number} of {path} was changed or damaged. Delete that line, and the command that made "
                    "the run asks for its answer again."
                )
            yield record


class Journal:
    def __init__(self, folder: Path, name: str, first_stands: bool = True) -> None:
        """With `first_stands`, a key keeps its first answer. Otherwise its latest record counts."""
        self.records: dict[str, Record] = {}
        self.tries: dict[str, list[Record]] = {}  # every record of a key, since lost answers are paid for too
        self.paths = sorted(folder.glob(f"{name}-*.jsonl"))
        self._folder, self._name, self._first_stands = folder, name, first_stands
        self._file: FileIO | None = None
        self._synced = time.monotonic()
        self._writing = threading.Lock()  # tools run side by side
        for path in self.paths:
            for record in _records(path):
                if record not in self.tries.get(record["key"], ()) or record["status"] in LOSSES:  # not a copied line
                    self._keep(record)

    def _keep(self, record: Record) -> None:
        self.tries.setdefault(record["key"], []).append(record)
        if not (self._first_stands and self.answered(record["key"])):
            self.records[record["key"]] = record

    def answered(self, key: str) -> bool:
        return key in self.records and self.records[key]["status"] in ANSWERS

    @property
    def has_answers(self) -> bool:
        """A reply that was cut off counts, since a higher limit goes on from it."""
        return any(one["status"] in (*ANSWERS, "cut") for one in self.records.values())

    def add(self, key: str, **fields: Any) -> None:
        """Hand one record to the operating system, so that it outlives this process."""
        record = {"key": key, **fields}
        record["check"] = _checksum(record)
        with self._writing:
            self._write(record)

    def _write(self, record: Record) -> None:
        if self._file is None:
            self._file = FileIO(self._folder / f"{self._name}-{time.time_ns()}-{uuid4().hex[:6]}.jsonl", "x")
        line = _line(record) + b"\n"
        while line:
            line = line[self._file.write(line) :]
        self._keep(record)
        if time.monotonic() - self._synced > SYNC_EVERY_SECONDS:
            os.fsync(self._file.fileno())
            self._synced = time.monotonic()

    def close(self) -> None:
        file, self._file = self._file, None
        if file is not None:
            with file:
                os.fsync(file.fileno())
