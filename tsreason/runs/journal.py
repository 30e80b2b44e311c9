"""The answer store: records by key in JSON Lines files that are only ever appended to.

Each process writes a file of its own, so no two writers meet, even on a network drive. A kill or a full disk can
cut only the last line of a file, and reading skips it.
"""

import hashlib
import json
import os
import time
from collections.abc import Mapping
from io import FileIO
from pathlib import Path
from typing import Any
from uuid import uuid4

SYNC_EVERY_SECONDS = 1.0
_NOT_ANSWERS = ("failed", "too_long")  # tried again on resume: the server may have recovered, or grown its context


def key_of(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:32]


class Journal:
    def __init__(self, folder: Path, name: str) -> None:
        self.records: dict[str, Mapping[str, Any]] = {}
        self._folder, self._name = folder, name
        self._file: FileIO | None = None
        self._synced = time.monotonic()
        for path in sorted(folder.glob(f"{name}-*.jsonl")):
            with path.open("rb") as lines:
                for line in lines:
                    try:
                        self._keep(json.loads(line))
                    except (ValueError, KeyError, TypeError):
                        continue

    def _keep(self, record: Mapping[str, Any]) -> None:
        if record["status"] and not self.answered(record["key"]):  # the first answer stands
            self.records[record["key"]] = record

    def answered(self, key: str) -> bool:
        return key in self.records and self.records[key]["status"] not in _NOT_ANSWERS

    @property
    def has_answers(self) -> bool:
        return any(map(self.answered, self.records))

    def add(self, key: str, **fields: Any) -> None:
        """Hand one record to the operating system, so that it outlives this process."""
        if self._file is None:
            self._file = FileIO(self._folder / f"{self._name}-{time.time_ns()}-{uuid4().hex[:6]}.jsonl", "x")
        record = {"key": key, **fields}
        line = (json.dumps(record, ensure_ascii=False) + "\n").encode(errors="replace")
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
