"""Every command at three sizes: small, usual, and ten times that. Inputs are drawn afresh from `--seed`.

    python benchmarks/everything.py [--only forecast,report] [--seed N]

Each job runs as a command in a fresh process, start-up included, and then as a Python call in this warm one.
"""

import argparse
import itertools
import json
import sys
import time
from contextlib import chdir, redirect_stderr
from functools import cache
from io import StringIO
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from measuring import measured

import tsreason

CAPTION = "Sales will be 30% lower from 10 to 14 February."
SEED = int(time.time())
_names = itertools.count()


def new(suffix=""):
    return f"out{next(_names)}{suffix}"


@cache
def dataset(series):
    return str(tsreason.generate(series, SEED, out=new(), split="train").path)


@cache
def run(series):
    tsreason.evaluate("solver", data=dataset(series), out=(out := new()))
    return out


@cache
def table(series):
    random, days, name = np.random.default_rng(SEED), pd.date_range("2023-01-01", periods=400), new(".csv")
    values = random.gamma(4, 20, (series, 1)) * (2 + np.sin(days.day_of_week.values) + random.random((series, 400)))
    columns = {"unique_id": np.repeat(range(series), 400), "ds": np.tile(days, series), "y": values.round(1).ravel()}
    pd.DataFrame(columns).to_csv(name, index=False)
    return name


@cache
def own_items(count):
    random, path = np.random.default_rng(SEED), Path(new(".jsonl"))
    rows = (
        {"series": random.random(128).round(3).tolist(), "question": "Which?", "options": list("wxyz"), "answer": n % 4}
        for n in range(count)
    )
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return str(path)


# Name, what the size counts, the small and the usual size, and the command with its arguments at a size.
JOBS = (
    ("generate", "series", 8, 240, lambda n: ("generate", [], {"series": n, "out": new()})),
    ("generate pairs", "series", 8, 2000, lambda n: ("generate", [], {"series": n, "pairs_only": True, "out": new()})),
    ("gallery", "series", 8, 96, lambda n: ("gallery", [], {"series": n, "out": new()})),
    ("export", "series", 4, 48, lambda n: ("export", [], {"data": dataset(n), "out": new()})),
    ("prompts", "series", 4, 48, lambda n: ("prompts", [], {"data": dataset(n), "out": new(".jsonl")})),
    (
        "prompts with plots",
        "items",
        4,
        16,
        lambda n: ("prompts", [], {"data": dataset(48), "limit": n, "rendering": "plot", "out": new(".jsonl")}),
    ),
    ("eval solver", "series", 4, 48, lambda n: ("eval", ["solver"], {"data": dataset(n), "out": new()})),
    ("eval, resumed", "series", 4, 48, lambda n: ("eval", ["solver"], {"data": dataset(n), "out": run(n)})),
    ("eval, own items", "items", 10, 1000, lambda n: ("eval", ["random"], {"data": own_items(n), "out": new()})),
    ("report", "series", 4, 48, lambda n: ("report", [run(n)], {})),
    ("audit", "series", 16, 48, lambda n: ("audit", [dataset(n)], {})),
    ("quiz", "series", 4, 48, lambda n: ("quiz", [], {"data": dataset(n), "out": new(".html")})),
    ("forecast", "series", 1, 200, lambda n: ("forecast", [table(n)], {"horizon": 14, "out": new(".csv")})),
    (
        "forecast with a caption",
        "series",
        1,
        200,
        lambda n: ("forecast", [table(n)], {"horizon": 14, "caption": CAPTION, "out": new(".csv")}),
    ),
    ("backtest", "series", 1, 100, lambda n: ("backtest", [table(n)], {"horizon": 14, "out": new()})),
    ("train patch", "steps", 1, 3, lambda n: ("train", ["patch"], {"steps": n, "out": new()})),
    ("train tft", "steps", 1, 10, lambda n: ("train", ["tft", table(20)], {"horizon": 14, "steps": n, "out": new()})),
    (
        "train timesnet",
        "steps",
        1,
        10,
        lambda n: ("train", ["timesnet", table(20)], {"horizon": 14, "steps": n, "out": new()}),
    ),
)


def as_command(name, arguments, options):
    flags = [
        [f"--{option.replace('_', '-')}", *([] if value is True else [str(value)])] for option, value in options.items()
    ]
    return measured([sys.executable, "-m", "tsreason", name, *arguments, *itertools.chain(*flags)])


def as_call(name, arguments, options):
    function = getattr(tsreason, {"eval": "evaluate"}.get(name, name))
    started = time.perf_counter()
    function(*arguments, **options)
    return time.perf_counter() - started


def main():
    global SEED
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", default="", help="jobs whose names start with one of these, with commas")
    parser.add_argument("--seed", type=int, default=SEED)
    given = parser.parse_args()
    SEED = given.seed
    print("Seconds as a command / seconds in Python / peak MB of the command.")
    print("`--help`: {:.2f} s, {:.0f} MB\n".format(*as_command("--help", [], {})))
    print("| Job | Sizes | Small | Usual | Ten times |\n|---|---|---|---|---|")
    with TemporaryDirectory() as folder, chdir(folder), redirect_stderr(StringIO()):
        for name, counted, small, usual, job in JOBS:
            if name.startswith(tuple(given.only.split(","))):
                as_call(*job(small))  # pays for the imports
                cells = []
                for size in (small, usual, 10 * usual):
                    seconds, megabytes = as_command(*job(size))
                    cells.append(f"{seconds:.1f} / {as_call(*job(size)):.2f} / {megabytes:.0f}")
                print(f"| {name} | {small}, {usual:,}, {10 * usual:,} {counted} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
