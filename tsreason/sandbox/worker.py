"""Our end of one locked-down process: sending it code, watching its limits, and pausing it between calls.

Nothing that the process says is trusted. Its output is only text, and its time and memory are read from the kernel.
"""

import json
import os
import secrets
import select
import signal
import socket
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import Any

import psutil

from tsreason.sandbox.forking import ForkServer, SandboxFailure
from tsreason.sandbox.output import Output

MOST_PRINTED = 10**7  # characters in one call; reading an endless stream would take our own processor time
_TICK = 0.05  # seconds between looks at the process
_SETUP_SECONDS = 60
_CHUNK = 2**20  # no less than a pipe holds


class Ended(Exception):
    """The code broke a limit, or its process. The message is for the model."""


class _Stopwatch:
    """The time that a process has spent computing or sleeping, but not waiting for a turn on the processor."""

    def __init__(self, process: psutil.Process) -> None:
        self._process = process
        self._computed_before = self._computed()
        self._slept = 0.0

    def _computed(self) -> float:
        times = self._process.cpu_times()
        return times.user + times.system

    def tick(self) -> float:
        if self._process.status() != psutil.STATUS_RUNNING:
            self._slept += _TICK
        return self._computed() - self._computed_before + self._slept


class Worker:
    def __init__(self, server: ForkServer, table: dict[str, Any]) -> None:
        self._server = server
        with _our_failures(), ExitStack() as ours:
            with ExitStack() as theirs:
                self._channel, their_channel = _connect(ours, theirs)
                self._output, their_output = os.pipe()
                ours.callback(os.close, self._output)
                theirs.callback(os.close, their_output)
                self._pid = server.fork(their_channel.fileno(), their_output)
            self._reaped = False
            ours.callback(self._kill)
            os.set_blocking(self._output, False)
            self._process = psutil.Process(self._pid)
            self._set_up(table)
            self._resources = ours.pop_all()

    def run(self, code: str, seconds: float, output: Output) -> None:
        """After any exception, the worker is good only for closing."""
        with _our_failures():
            self._process.resume()
            self._request({"code": code}, seconds, output)
            self._process.suspend()  # so that nothing of the code's runs between calls

    def memory(self) -> int:
        """The bytes that closing it would free."""
        with _our_failures():
            memory = self._process.memory_full_info()
        return memory.uss + memory.swap

    def close(self) -> None:
        self._resources.close()

    def _kill(self) -> None:
        if not self._reaped:
            with suppress(SandboxFailure):  # workers die with their server
                self._server.end(self._pid)

    def _set_up(self, table: dict[str, Any]) -> None:
        output = Output(500)
        try:
            self._request({"table": table}, _SETUP_SECONDS, output)
        except Ended as ended:
            raise SandboxFailure(output.text().strip() or "a new process did not answer") from ended

    def _request(self, request: dict[str, Any], seconds: float, output: Output) -> None:
        receipt = secrets.token_hex(8)
        unsent = json.dumps({**request, "receipt": receipt}).encode() + b"\n"
        stopwatch, next_look = _Stopwatch(self._process), time.monotonic() + _TICK
        events = select.poll()
        events.register(self._output, select.POLLIN)
        events.register(self._channel, select.POLLIN | select.POLLOUT)
        answer = b""
        while not answer:
            for descriptor, event in events.poll(max(0, next_look - time.monotonic()) * 1000):
                if event & select.POLLHUP:  # the process is ending, or closed it; the next look tells which
                    events.unregister(descriptor)
                elif event & select.POLLOUT:
                    unsent = self._send(unsent)
                    events.modify(descriptor, select.POLLIN | (select.POLLOUT if unsent else 0))
            # In this order, so that all that was printed before the answer is read.
            answer = _read(self._channel.fileno())
            output.add(_read(self._output))
            if output.length > MOST_PRINTED:
                raise Ended("The code was stopped because it printed too much.")
            if not answer and time.monotonic() >= next_look:
                self._require_alive(output)
                if stopwatch.tick() > seconds:
                    raise Ended(f"The code was stopped at its time limit of {seconds:g} s.")
                next_look = time.monotonic() + _TICK
        if answer != receipt.encode():
            raise Ended("The code was stopped because it wrote to a file descriptor that is not its own.")

    def _send(self, unsent: bytes) -> bytes:
        """Send what fits, and return the rest."""
        with suppress(BlockingIOError, ConnectionError):
            return unsent[self._channel.send(unsent, socket.MSG_NOSIGNAL) :]
        return unsent

    def _require_alive(self, output: Output) -> None:
        if self._process.status() != psutil.STATUS_ZOMBIE:
            return
        output.add(_read(self._output))
        self._reaped = True
        code = self._server.end(self._pid)
        if code == -signal.SIGKILL:  # the code cannot send signals, not even to itself
            raise SandboxFailure("its process was killed from outside, perhaps for lack of memory")
        how = signal.strsignal(-code) if code < 0 else f"exit code {code}"
        raise Ended(f"The Python process ended ({how}).")


def _connect(ours: ExitStack, theirs: ExitStack) -> tuple[socket.socket, socket.socket]:
    our_end, their_end = socket.socketpair()
    our_end.setblocking(False)
    their_end.setblocking(True)  # whatever default timeout the program has set
    return ours.enter_context(our_end), theirs.enter_context(their_end)


def _read(descriptor: int) -> bytes:
    """What is waiting, if anything."""
    with suppress(BlockingIOError, ConnectionError):
        return os.read(descriptor, _CHUNK)
    return b""


@contextmanager
def _our_failures() -> Iterator[None]:
    try:
        yield
    except psutil.NoSuchProcess as error:
        raise SandboxFailure("its process or its server has ended") from error
    except (psutil.Error, OSError) as error:
        raise SandboxFailure(str(error)) from error
