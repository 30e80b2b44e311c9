"""The program that runs a scenario's code, once it has given up every right.

Its request comes as JSON on standard input. It writes one line once it is locked down, and one with the result.
"""

import json
import os
import signal
import sys
from resource import RLIMIT_AS, RLIMIT_CPU, RLIMIT_FSIZE
from typing import Any

from .lockdown import COMPUTING, CallFilter, set_limits

# Nothing can be imported once files are out of reach.
PRELOADED = (
    *("numpy", "numpy.fft", "numpy.linalg", "numpy.ma", "numpy.polynomial", "numpy.random", "numpy.typing"),
    *("calendar", "collections", "datetime", "_strptime", "functools", "inspect", "itertools", "math", "random"),
    "statistics",
)


def lock_down(limits: dict[str, int]) -> None:
    calls = CallFilter(COMPUTING)
    set_limits({RLIMIT_CPU: limits["seconds"], RLIMIT_AS: limits["memory"], RLIMIT_FSIZE: limits["output"]})
    signal.alarm(limits["wall"])  # ends code that waits without using the processor, even if the parent is gone
    calls.enforce()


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
    os.chdir("/")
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
