"""What a call of the code tool costs beyond the code itself, and what an idle session holds.

python benchmarks/code_tool.py [--sessions 100] [--readings 1024]
"""

import argparse
import time
from collections import defaultdict

import numpy as np
import pandas as pd
import psutil

from tsreason.sandbox.interpreter import Interpreter, Limits, Table

# The code does next to nothing, so the whole time of a call counts as its cost.
FIRST_CALLS = {
    "first call, with its fork": "len(data)",
    "first call, importing scipy.signal": "import scipy.signal\nlen(data)",
    "first call, importing statsmodels.api": "import statsmodels.api as sm\nlen(data)",
}


def milliseconds(session, code, expected):
    started = time.perf_counter()
    outcome = session.run(code)
    elapsed = time.perf_counter() - started
    if outcome.text != expected:
        raise RuntimeError(outcome.text)
    return 1000 * elapsed


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--sessions", type=int, default=100)
    parser.add_argument("--readings", type=int, default=1024)
    options = parser.parse_args()
    times = [moment.isoformat() for moment in pd.date_range("2024-01-01", periods=options.readings, freq="h")]
    values = np.random.default_rng(0).normal(size=(4, options.readings))
    table = Table(dict(zip("abcd", values, strict=True)), times, "time")

    costs = defaultdict(list)
    started = time.perf_counter()
    with Interpreter(Limits()) as interpreter:
        print(f"Starting takes {time.perf_counter() - started:.1f} s.")
        for name, code in FIRST_CALLS.items():
            sessions = [interpreter.session(table) for _ in range(options.sessions)]
            costs[name] = [milliseconds(session, code, str(options.readings)) for session in sessions]
            costs["later call"] += [milliseconds(session, "1 + 1", "2") for session in sessions]
            held = sum(process.memory_full_info().pss for process in psutil.Process().children(recursive=True))
            for session in sessions:
                started = time.perf_counter()
                session.close()
                costs["closing a session"].append(1000 * (time.perf_counter() - started))
    print(f"The server and {options.sessions} idle sessions hold {held / 2**20:.0f} MB.")
    print(f"{'ms':40}{'median':>8}{'95%':>8}{'most':>8}")
    for name, cost in costs.items():
        print(f"{name:40}" + "".join(f"{figure:8.1f}" for figure in np.percentile(cost, [50, 95, 100])))


if __name__ == "__main__":
    main()
