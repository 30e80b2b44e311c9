"""Time and peak memory of commands on part of a large dataset, and of the two that stream all of one.

python benchmarks/selection.py --series 100000 --data big

The dataset is generated if it is not there. That takes about 8 minutes on two cores, and is not timed.
"""

import argparse
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from measuring import measured

import tsreason

JOBS = (
    "eval solver --limit 100",
    "eval solver --limit 100 --tasks qa --split test",
    "prompts --limit 100",
    "export --limit 100",
    "quiz",
    "prompts --tasks etiology",
    "export --tasks caption,etiology",
)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--series", type=int, default=100_000)
    parser.add_argument("--data", type=Path, required=True)
    given = parser.parse_args()
    made = tsreason.generate(given.series, seed=1, out=given.data)
    print(f"{given.series:,} series, {sum(made.items.values()):,} items")
    for job in JOBS:
        with TemporaryDirectory() as folder:
            places = "--data", given.data, "--out", Path(folder) / ("quiz.html" if job == "quiz" else "out")
            seconds, memory = measured([sys.executable, "-m", "tsreason", *job.split(), *places])
        print(f"{job}: {seconds:.1f} s, {memory:.0f} MB", flush=True)


if __name__ == "__main__":
    main()
