"""Our end of the fork server, `inside/server.py`."""

import json
import os
import socket
import subprocess
import threading
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from tsreason.errors import RunError
from tsreason.sandbox.launching import launch, refusal, require_linux
from tsreason.sandbox.offered import origins

_PATIENCE = 300  # seconds for an answer; the first waits for the libraries to load, perhaps from a network drive


class SandboxFailure(RunError):
    """The sandbox failed, through no fault of the code in it."""

    def __init__(self, why: str) -> None:
        super().__init__(f"The sandbox for the model's code failed: {why}.")
        self.why = why


class ForkServer:
    def __init__(self, memory: int) -> None:
        require_linux()
        self._lock = threading.Lock()
        self._control, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        self._control.settimeout(_PATIENCE)
        theirs.setblocking(True)  # whatever default timeout the program has set
        with theirs:
            self._process = launch("server", theirs.fileno(), subprocess.DEVNULL, subprocess.DEVNULL)
        try:
            self._ask({"origins": origins(), "memory": memory, "parent": os.getpid()})
        except SandboxFailure as failure:
            self.close()
            raise refusal(failure.why) from failure

    def fork(self, channel: int, output: int) -> int:
        """The process id of a new worker that has these two descriptors."""
        return self._ask({"fork": True}, [channel, output])

    def end(self, pid: int) -> int:
        """Kill a worker, unless it has ended, and return its exit code."""
        return self._ask({"end": pid})

    def close(self) -> None:
        """End the server and all of its workers."""
        with self._lock:
            self._control.close()
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(2)
        self._process.kill()
        self._process.wait()

    def _ask(self, request: dict[str, Any], descriptors: Sequence[int] = ()) -> int:
        with self._lock:
            answer = b""
            try:
                with suppress(OSError):
                    socket.send_fds(self._control, [json.dumps(request).encode()], descriptors)
                    answer = self._control.recv(2**16)
            finally:
                if not answer:  # also when interrupted, or a late answer would be taken for the next
                    self._control.close()
        reply: dict[str, Any] = json.loads(answer) if answer else {"error": "its server has ended"}
        if "error" in reply:
            raise SandboxFailure(reply["error"])
        return reply["result"]
