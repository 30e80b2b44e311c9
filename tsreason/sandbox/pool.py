"""Keeping the workers of all sessions, running and idle, within the machine's memory."""

import threading
from collections.abc import Hashable
from contextlib import suppress
from pathlib import Path

import psutil

from tsreason.sandbox.worker import Worker

_CONTAINER_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")


def available_memory() -> int:
    amounts = [psutil.virtual_memory().available]
    for path in _CONTAINER_LIMITS:
        with suppress(OSError, ValueError):  # there is none
            amounts.append(int(Path(path).read_text()))
    return min(amounts)


class Pool:
    """Running workers may fill half of the memory that is available at the start, and idle ones a quarter."""

    def __init__(self, memory_each: int) -> None:
        available = available_memory()
        self.turn = threading.Semaphore(max(1, available // 2 // memory_each))  # held while a worker runs
        self._idle_budget = available // 4
        self._idle: dict[Hashable, Worker] = {}
        self._sizes: dict[Hashable, int] = {}
        self._lock = threading.RLock()

    def take(self, owner: Hashable) -> Worker | None:
        """The owner's idle worker, unless it was closed to make room."""
        with self._lock:
            self._sizes.pop(owner, None)
            return self._idle.pop(owner, None)

    def keep(self, owner: Hashable, worker: Worker) -> None:
        size = worker.memory()
        with self._lock:
            self._idle[owner], self._sizes[owner] = worker, size
            while sum(self._sizes.values()) > self._idle_budget:
                self.discard(max(self._sizes, key=self._sizes.__getitem__))

    def discard(self, owner: Hashable) -> None:
        if worker := self.take(owner):
            worker.close()

    def close(self) -> None:
        with self._lock:
            for owner in list(self._idle):
                self.discard(owner)
