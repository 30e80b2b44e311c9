"""Generation speed and memory through the command line, start-up included.

python benchmarks/generation.py
"""

import json
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from measuring import measured

RUNS = (
    ("pairs of 256 points, one core", 2_000, ["--pairs-only", "--length", "256", "--workers", "1"]),
    ("pairs of 256 points, one core", 20_000, ["--pairs-only", "--length", "256", "--workers", "1"]),
    ("pairs of 256 points, all cores", 20_000, ["--pairs-only", "--length", "256"]),
    ("pairs of 256 points, all cores", 200_000, ["--pairs-only", "--length", "256"]),
    ("checked questions, all cores", 480, []),
    ("checked questions, all cores", 4_800, []),
)

if __name__ == "__main__":
    print("| Output | Series | Questions | Seconds | Series a second | Peak MB |\n" + "|---" * 6 + "|")
    for name, series, options in RUNS:
        with TemporaryDirectory() as folder:
            command = [sys.executable, "-m", "tsreason", "generate", "--series", str(series), "--seed", "9"]
            seconds, megabytes = measured([*command, "--out", folder, *options])
            items = json.loads(Path(folder, "tsreason.json").read_text())["items"]
        questions = sum(count for task, count in items.items() if task != "forecast")
        print(
            f"| {name} | {series:,} | {questions:,} | {seconds:.1f} | {series / seconds:,.0f} | {megabytes:.0f} |",
            flush=True,
        )
