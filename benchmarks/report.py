"""How long a report takes to make, in Python and from the command line, and to open in Chromium.

Each run is a real one: generated items, real prompts under four conditions, and a model that guesses at once.
"""

import argparse
import math
import shutil
import subprocess
import sys
import time
import zlib
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import Browser, sync_playwright

import tsreason
from tsreason.io.store.reading import read_dataset
from tsreason.records import Question

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
TASKS = ["etiology", "qa", "whatif"]


def guesser(prompt: str) -> str:
    return f"The answer is {'ABCD'[zlib.crc32(prompt.encode()) % 4]}."


def make_run(folder: Path, answers: int, items_per_series: float) -> Path:
    series = 4 * math.ceil(1.05 * answers / len(Question.conditions) / items_per_series / 4)
    tsreason.generate(series=series, seed=0, out=folder / "data")
    tsreason.evaluate(guesser, data=folder / "data", out=folder / "run", tasks=TASKS, conditions=Question.conditions)
    return folder / "run"


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def measure(run: Path, browser: Browser) -> str:
    command = [sys.executable, "-m", "tsreason", "report", str(run)]
    from_shell = seconds(lambda: subprocess.run(command, check=True, capture_output=True))
    results = []
    in_python = seconds(lambda: results.append(tsreason.report(run)))
    answers, path = sum(used.answers for used in results[0].results[0].usage), results[0].path
    page = browser.new_page(offline=True)
    opened = seconds(lambda: (page.goto(path.resolve().as_uri()), page.wait_for_selector("body[data-ready]")))
    page.close()
    size = path.stat().st_size / 1e6
    return f"| {answers:,} | {in_python:.2f} s | {from_shell:.2f} s | {size:.1f} MB | {opened:.2f} s |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--answers", type=int, nargs="+", default=[1_000, 10_000, 100_000])
    parser.add_argument("--keep", type=Path, help="a folder in which to keep the runs, and to find them next time")
    arguments = parser.parse_args()
    with TemporaryDirectory() as scratch, sync_playwright() as playwright:
        tsreason.generate(series=64, seed=0, out=Path(scratch, "sample"))
        items_per_series = sum(item.task in TASKS for item in read_dataset(Path(scratch, "sample")).items) / 64
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)
        print("| Answers | Python | Command | Page | Opens in |\n|---:|---:|---:|---:|---:|")
        for answers in arguments.answers:
            folder = (arguments.keep or Path(scratch)) / str(answers)
            run = folder / "run" if (folder / "run").exists() else make_run(folder, answers, items_per_series)
            print(measure(run, browser), flush=True)


if __name__ == "__main__":
    main()
