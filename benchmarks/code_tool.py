"""What a call of the code tool costs beyond the code itself, and what an idle session holds.

python benchmarks/code_tool.py [--sessions 100] [--readings 1024]
"""

import argparse
import time
from pathlib import Path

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


def processor_seconds():
    """Used so far by this process, the server and the workers. Other work on the machine changes it little."""
    others = psutil.Process().children(recursive=True)
    nanoseconds = sum(int(Path(f"/proc/{process.pid}/schedstat").read_text().split()[0]) for process in others)
    return time.process_time() + nanoseconds / 1e9


def report(name, sessions, code, expected):
    before, elapsed = processor_seconds(), []
    for session in sessions:
        started = time.perf_counter()
        outcome = session.run(code)
        elapsed.append(time.perf_counter() - started)
        if outcome.text != expected:
            raise RuntimeError(outcome.text)
    figures = [*np.percentile(elapsed, [50, 95, 100]), (processor_seconds() - before) / len(sessions)]
    print(f"{name:40}" + "".join(f"{1000 * figure:10.1f}" for figure in figures))


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--sessions", type=int, default=100)
    parser.add_argument("--readings", type=int, default=1024)
    options = parser.parse_args()
    times = [moment.isoformat() for moment in pd.date_range("2024-01-01", periods=options.readings, freq="h")]
    values = np.random.default_rng(0).normal(size=(4, options.readings))
    table = Table(dict(zip("abcd", values, strict=True)), times, "time")

    started = time.perf_counter()
    with Interpreter(Limits()) as interpreter:
        print(f"Starting takes {time.perf_counter() - started:.1f} s.")
        print(f"{'ms':40}{'median':>10}{'95%':>10}{'most':>10}{'processor':>10}")
        sessions = []
        for name, code in FIRST_CALLS.items():
            for session in sessions:
                session.close()
            sessions = [interpreter.session(table) for _ in range(options.sessions)]
            report(name, sessions, code, str(options.readings))
        report("later call", sessions, "1 + 1", "2")
        held = sum(process.memory_full_info().pss for process in psutil.Process().children(recursive=True))
        print(f"The server and {options.sessions} idle sessions hold {held / 2**20:.0f} MB.")


if __name__ == "__main__":
    main()
