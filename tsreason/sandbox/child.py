"""The program inside the sandbox: it gives up every right, then runs untrusted code.

It is started as a script and imports nothing of the package. Its request comes as JSON on standard input. It writes
one line once it is locked down, and one with the result.
"""

import json
import sys
from typing import Any

# All that is left: memory, the clock, writing to the open output, and leaving. There is no way to open a file or a
# socket, start a process or thread, send a signal, or change a limit.
ALLOWED = (
    *("brk", "mmap", "mprotect", "mremap", "munmap", "madvise", "futex"),
    *("clock_gettime", "gettimeofday", "getrandom", "write", "exit", "exit_group", "rt_sigreturn"),
)
# Nothing can be imported once files are out of reach.
PRELOADED = (
    *("numpy", "numpy.fft", "numpy.linalg", "numpy.ma", "numpy.polynomial", "numpy.random", "numpy.typing"),
    *("calendar", "collections", "datetime", "_strptime", "functools", "inspect", "itertools", "math", "random"),
    "statistics",
)


def lock_down(limits: dict[str, int]) -> None:
    import errno
    import resource
    import signal

    import pyseccomp

    rules = pyseccomp.SyscallFilter(pyseccomp.ERRNO(errno.EPERM))
    rules.set_attr(pyseccomp.Attr.CTL_TSYNC, 1)  # for every thread that a library may have started
    for name in ALLOWED:
        rules.add_rule(pyseccomp.ALLOW, name)
    for limit, value in (
        (resource.RLIMIT_CPU, limits["seconds"]),
        (resource.RLIMIT_AS, limits["memory"]),
        (resource.RLIMIT_FSIZE, limits["output"]),
        (resource.RLIMIT_CORE, 0),
    ):
        resource.setrlimit(limit, (value, value))
    signal.alarm(limits["wall"])  # ends code that waits without using the processor, even if the parent is gone
    rules.load()


def run(code: str, seed: int, longest: int) -> list[float]:
    import inspect
    import random

    import numpy as np

    random.seed(seed)
    np.random.seed(seed)
    scope: dict[str, Any] = {"__name__": "scenario", "np": np}
    exec(compile(code, "scenario", "exec"), scope)
    function = scope["generate"]
    result = function(np.random.default_rng(seed)) if inspect.signature(function).parameters else function()
    values = np.asarray(result, dtype=np.float64)
    if values.ndim != 1:
        raise ValueError(f"generate() returned an array of shape {values.shape}, and not one series")
    return values[: longest + 1].tolist()  # one more than the limit shows that it was passed


def main() -> None:
    import io
    from importlib import import_module

    request = json.load(sys.stdin)
    sys.path[:] = request["path"]
    for module in PRELOADED:
        import_module(module)
    output, sys.stdout, sys.stderr = sys.stdout, io.StringIO(), io.StringIO()
    try:
        lock_down(request["limits"])
    except Exception as error:
        print(error, file=output, flush=True)
        return
    print("locked", file=output, flush=True)
    result: dict[str, Any]
    try:
        result = {"series": [run(request["code"], seed, request["limits"]["length"]) for seed in request["seeds"]]}
    except MemoryError:
        result = {"reason": "out of memory"}
    except BaseException as error:
        result = {"reason": "error", "detail": f"{type(error).__name__}: {error}"[:300]}
    print(json.dumps(result), file=output, flush=True)


if __name__ == "__main__":
    main()
