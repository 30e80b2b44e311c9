"""How often bfloat16 changes a model's choice, and how often its two best letters tie.

python benchmarks/rounding.py [--model HUB_ID] [--series 8]
"""

import argparse

import numpy as np
from local_models import questions_by_series, timed
from tiny_models import load

from tsreason.options.evaluation import Style


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--model", default="HuggingFaceTB/SmolLM2-135M-Instruct")
    parser.add_argument("--series", type=int, default=8)
    options = parser.parse_args()
    requests = [request for series in questions_by_series(Style())[: options.series] for request in series]
    exact, rounded = (
        [np.array(reply.logprobs) for reply in timed(load(options.model, dtype=dtype), requests)[1]]
        for dtype in ("float32", "bfloat16")
    )
    changed = sum(one.argmax() != other.argmax() for one, other in zip(exact, rounded, strict=True))
    tied = sum((scores == scores.max()).sum() > 1 for scores in rounded)
    gap = max(np.abs(one - other).max() for one, other in zip(exact, rounded, strict=True))
    print(f"Of {len(requests)} choices, bfloat16 changes {changed} and ties {tied}.")
    print(f"It moves a log-probability by up to {gap:.2f}.")


if __name__ == "__main__":
    main()
