"""The fork server: it loads the libraries once, then forks a locked-down worker for each session.

Standard input is a socket that carries one JSON message at a time. The first gives the settings. After that,
`{"fork": true}` comes with the worker's channel and output, and is answered with its process id, and `{"end": id}` is
answered with its exit code. Tables and code go straight to the workers, so no worker inherits another's.

A worker reads lines of JSON from its channel: first the table, then pieces of code. When it has dealt with one, it
writes back the receipt that came with it.
"""

import gc
import json
import os
import resource
import select
import signal
import socket
import traceback
from pathlib import Path
from typing import Any, NoReturn

from .libraries import Libraries
from .lockdown import COMPUTING, INTERPRETING, CallFilter, FileFilter, die_with, set_limits

_CHANNEL = 3  # a worker's only descriptor besides the standard three
_MOST_OPEN_FILES = 64
_LONGEST_MESSAGE = 2**17


class Server:
    def __init__(self, origins: dict[str, str], memory: int) -> None:
        libraries = Libraries(origins)
        libraries.install()
        self._calls = CallFilter([*COMPUTING, *INTERPRETING])
        self._files = FileFilter(libraries.readable())
        self._folders = {*libraries.folders(), str(Path(__file__).parent)}
        libraries.preload()
        from .notebook import Notebook  # it imports pandas, which must find no package but those offered

        self._notebook = Notebook
        self._memory = memory
        self._pid = os.getpid()
        self.workers: set[int] = set()
        self._warm_up()
        gc.freeze()  # or each worker's garbage collector would touch, and so copy, the libraries' memory

    def _warm_up(self) -> None:
        """Pay here for what pandas imports and caches at first use, and not in every worker."""
        days = ["2000-01-01", "2000-01-02", "2000-01-03"]
        table = {"columns": {"zeros": bytes(8 * len(days)).hex()}, "index": days, "index_name": "time"}
        self._notebook(table, self._folders).run("text = repr(data), repr(data.describe())")

    def fork(self, channel: int, output: int) -> int:
        pid = os.fork()
        if pid == 0:
            self._become_worker(channel, output)
        self.workers.add(pid)
        return pid

    def end(self, pid: int) -> int:
        """A worker is reaped only here, so its id is nobody else's for as long as the parent uses it."""
        self.workers.remove(pid)
        os.kill(pid, signal.SIGKILL)
        return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])

    def _become_worker(self, channel: int, output: int) -> NoReturn:
        try:
            os.dup2(output, 1)
            os.dup2(output, 2)
            self._lock_down(channel)
            self._answer_requests()
        except BaseException as error:
            os.write(2, traceback.format_exception_only(error)[-1].encode())
        finally:
            os._exit(1)  # never back into the server's loop

    def _lock_down(self, channel: int) -> None:
        die_with(self._pid)
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        loaded = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
        self._files.enforce()
        os.dup2(channel, _CHANNEL)
        os.closerange(_CHANNEL + 1, _MOST_OPEN_FILES)
        set_limits({resource.RLIMIT_AS: loaded + self._memory, resource.RLIMIT_NOFILE: _MOST_OPEN_FILES})
        self._calls.enforce()

    def _answer_requests(self) -> None:
        with open(_CHANNEL, "rb") as lines:
            for request in map(json.loads, lines):
                if "table" in request:
                    notebook = self._notebook(request["table"], self._folders)
                else:
                    notebook.run(request["code"])
                os.write(_CHANNEL, request["receipt"].encode())


def _receive(control: socket.socket, parent: int) -> tuple[dict[str, Any], list[int]]:
    """The next message and its descriptors. The message is empty once the parent has hung up or is gone."""
    while not select.select([control], [], [], 0.2)[0]:
        if os.getppid() != parent:  # a fork of the parent may still hold its end of the socket
            return {}, []
    message, descriptors, _, _ = socket.recv_fds(control, _LONGEST_MESSAGE, 2)
    return json.loads(message or "{}"), descriptors


def main() -> None:
    os.chdir("/")
    control = socket.socket(fileno=0)
    settings = json.loads(control.recv(_LONGEST_MESSAGE))
    try:
        server = Server(settings["origins"], settings["memory"])
    except Exception as error:
        control.send(json.dumps({"error": str(error)}).encode())
        return
    reply: dict[str, Any] = {"result": 0}
    while True:
        control.send(json.dumps(reply).encode())
        request, descriptors = _receive(control, settings["parent"])
        if not request:
            break
        try:
            reply = {"result": server.end(request["end"]) if "end" in request else server.fork(*descriptors)}
        except OSError as error:
            reply = {"error": str(error)}
        for descriptor in descriptors:
            os.close(descriptor)
    for pid in list(server.workers):
        server.end(pid)
    os._exit(0)  # unloading the libraries would keep the parent waiting


if __name__ == "__main__":
    main()
