"""The ladder's top, floor and speed: python benchmarks/ladder.py [--seed N] [--sets N] [scores|speed]

`scores` draws fresh items from the test systems, and keeps them all. `speed` times the suite.
"""

import argparse
import sys
import tempfile
import time
from pathlib import Path

import joblib
import numpy as np
from measuring import measured
from shallow_guessers import best_constant, best_shallow

from tsreason.api.generate import build_in_memory
from tsreason.records import Readings
from tsreason.tasks.designs import design_of
from tsreason.tasks.ladder import building
from tsreason.tasks.ladder.kind import ladder_kinds
from tsreason.tasks.solver import reply_of

LEVELS = range(10)
FIRST_HARD = 3  # below it, guessing is allowed to pay


def drawn(kind, level, sets, seed):
    design = design_of(kinds=kind, levels=level, sets=sets, seed=seed, split="test")
    blocks = [building.build(design, number) for number in range(design.blocks)]
    return [pair for block in blocks for pair in zip(block.items, block.series, strict=True)]


def observed(item, series):
    """Through the reply's text, as in a run."""
    answer = item.target.read(reply_of(item, [Readings(series.channels)]))
    return 0.0 if answer is None else item.target.score(answer)


def cell(kind, level, sets, seed):
    pairs = drawn(kind, level, sets, seed)
    found = {"observer": np.mean([observed(*pair) for pair in pairs])}
    if level >= FIRST_HARD:
        others = [item for item, _ in drawn(kind, level, 2 * sets, seed + 1)]
        found |= {"constant": best_constant(others, [item for item, _ in pairs]), "shallow": best_shallow(pairs)}
    return found


def scores(sets, seed):
    cells = [(kind, level) for kind in ladder_kinds() for level in LEVELS]
    found = joblib.Parallel(-1)(joblib.delayed(cell)(*one, sets, seed) for one in cells)
    by_cell = dict(zip(cells, found, strict=True))
    for who in ("observer", "constant", "shallow"):
        print(f"\n{who}, {4 * sets} items a cell\n{'':12}", *(f"{level:4}" for level in LEVELS))
        for kind in ladder_kinds():
            print(f"{kind:12}", *(f"{by_cell[kind, level].get(who, np.nan):4.2f}" for level in LEVELS))


def speed(seed):
    for kind in ladder_kinds():
        drawn(kind, 4, 1, seed)
        started = time.perf_counter()
        count = len(drawn(kind, 4, 50, seed))
        print(f"{kind}: a level 4 item is drawn in {1000 * (time.perf_counter() - started) / count:.1f} ms")
    started = time.perf_counter()
    count = len(build_in_memory(design_of(levels="0-9", series=3600, seed=seed)).items)
    print(f"{count:,} items of all levels, through Python: {time.perf_counter() - started:.1f} s")
    with tempfile.TemporaryDirectory() as folder:
        commands = {
            "generate 3,600 items": ["generate", "--levels", "0-9", "--series", "3600", "--out", "small"],
            "generate 36,000 items": ["generate", "--levels", "0-9", "--series", "36000", "--out", "large"],
            "write the suite's prompts": ["prompts", "--suite", "ladder", "--out", "prompts.jsonl"],
            "the observer on the suite, with the report": ["eval", "solver", "--suite", "ladder", "--out", "run"],
        }
        for name, words in commands.items():
            seconds, memory = measured([sys.executable, "-m", "tsreason", *words], Path(folder))
            print(f"{name}: {seconds:.1f} s, {memory:.0f} MB")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=["scores", "speed"])
    parser.add_argument("--seed", type=int, default=2027)
    parser.add_argument("--sets", type=int, default=24, help="of each kind at each level")
    options = parser.parse_args()
    if "scores" in options.parts:
        scores(options.sets, options.seed)
    if "speed" in options.parts:
        speed(options.seed)
