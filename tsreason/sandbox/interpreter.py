"""An isolated Python interpreter for a model's code, with NumPy, SciPy, pandas and statsmodels.

with Interpreter(Limits()) as interpreter:
    session = interpreter.session(Table({"flow": values}, range(len(values)), "step"))
    session.run("peak = data.flow.idxmax()")
    session.run("peak").text
"""

import threading
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from tsreason.errors import InputError, RunError
from tsreason.records import Floats
from tsreason.sandbox.forking import ForkServer, SandboxFailure
from tsreason.sandbox.launching import refusal
from tsreason.sandbox.output import Output
from tsreason.sandbox.pool import Pool
from tsreason.sandbox.worker import Ended, Worker

NO_OUTPUT = "The code ran and printed nothing."
STATE_LOST = "All variables are lost. The next call starts afresh, with `np`, `pd` and `data`."
_REPLAY_SLACK = 3  # a call that once ended just within its time must not fail when it is replayed


@dataclass(frozen=True)
class Limits:
    seconds: float = 30  # that one call may compute or sleep; waiting for a busy processor does not count
    memory: int = 2**30  # bytes for one session's code, beyond the preloaded libraries
    output: int = 4000  # characters of one call's output that go back to the model

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            if not value > 0:
                raise InputError(f"The code's limit on {name} must be above 0, and is {value}.")


@dataclass(frozen=True)
class Table:
    """What becomes the DataFrame `data`. It may have no columns."""

    columns: Mapping[str, Floats]
    index: Sequence[int] | Sequence[str]  # steps, or ISO timestamps that become a DatetimeIndex
    index_name: str


@dataclass(frozen=True)
class Outcome:
    text: str  # for the model
    state_lost: bool  # the process was ended; the next call starts afresh with `data`, and `text` says so


class Session:
    """Calls that share their variables. Different sessions may run in different threads at once."""

    def __init__(self, server: ForkServer, pool: Pool, limits: Limits, table: Table) -> None:
        self._server, self._pool, self._limits, self._table = server, pool, limits, table
        self._history: list[str] = []  # the calls that made the present state
        self._closed = False
        self._lock = threading.Lock()

    def run(self, code: str) -> Outcome:
        """Whatever the code does gives an `Outcome`. A failure of the sandbox itself raises `RunError`."""
        output = Output(self._limits.output)
        with self._lock, self._pool.turn:
            if self._closed:
                raise RunError("The Python session is closed.")
            try:
                self._run(code, output)
            except Ended as ended:
                self._history.clear()
                return Outcome(f"{output.text().rstrip()}\n{ended} {STATE_LOST}".lstrip("\n"), state_lost=True)
            self._history.append(code)
        return Outcome(output.text().rstrip() or NO_OUTPUT, state_lost=False)

    def close(self) -> None:
        """End the session's process, after any call that is running."""
        with self._lock:
            self._closed = True
            self._pool.discard(self)

    def _run(self, code: str, output: Output) -> None:
        kept = self._pool.take(self)
        worker = kept or Worker(self._server, _as_json(self._table))
        try:
            if not kept:
                self._replay(worker)
            worker.run(code, self._limits.seconds, output)
            self._pool.keep(self, worker)
        except BaseException:
            worker.close()
            raise

    def _replay(self, worker: Worker) -> None:
        try:
            for code in self._history:
                worker.run(code, self._limits.seconds * _REPLAY_SLACK, Output(self._limits.output))
        except Ended as ended:
            raise Ended("The code was not run, because the earlier calls failed when they were repeated.") from ended


class Interpreter:
    """Starts the fork server, and raises `RunError` at once if this system cannot isolate code."""

    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._server = ForkServer(limits.memory)
        self._pool = Pool(limits.memory)
        try:
            Worker(self._server, _as_json(Table({}, [], "step"))).close()
        except SandboxFailure as failure:
            self.close()
            raise refusal(failure.why) from failure

    def session(self, table: Table) -> Session:
        """This is cheap: the process is forked at the first run."""
        return Session(self._server, self._pool, self._limits, table)

    def close(self) -> None:
        """End every session's process. A call that is running raises `RunError`."""
        self._server.close()
        self._pool.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _as_json(table: Table) -> dict[str, Any]:
    """Columns go as their bytes in hexadecimal, which is many times faster than printing and parsing numbers."""
    columns = {name: np.asarray(values, dtype=np.float64).tobytes().hex() for name, values in table.columns.items()}
    return {"columns": columns, "index": np.asarray(table.index).tolist(), "index_name": table.index_name}
