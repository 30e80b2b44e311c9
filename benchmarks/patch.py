"""Zero-shot accuracy, coverage and speed of `patch`, beside TimesFM 2.5 and Chronos-Bolt tiny in the same run.

    python benchmarks/patch.py --data-dir DIR

See development_sets.py for what DIR holds. Each peer runs through its makers' own package.
"""

import argparse
import time
from pathlib import Path

import development_sets
import numpy as np
import torch
from development_sets import Predict

from tsreason import load_forecaster
from tsreason.progress import progress
from tsreason.synth.prior import mix as prior

TIMESFM, BOLT = "TimesFM 2.5", "Chronos-Bolt tiny"
SPEED_CONTEXT, SPEED_HORIZON = 512, 64


def timesfm() -> Predict:
    """With the settings of its README. It pads to the context that it is set up for, so that follows the data."""
    import timesfm as package

    model = package.TimesFM_2p5_200M_torch.from_pretrained("google/timesfm-2.5-200m-pytorch", torch_compile=False)

    def predict(histories, horizon):
        settings = package.ForecastConfig(
            max_context=32 * -(-max(map(len, histories)) // 32),
            max_horizon=128 * -(-horizon // 128),
            per_core_batch_size=min(32, len(histories)),
            normalize_inputs=True,
            use_continuous_quantile_head=True,
            force_flip_invariance=True,
            infer_is_positive=True,
            fix_quantile_crossing=True,
        )
        model.compile(settings)
        return model.forecast(horizon, list(histories))[1][..., 1:]

    return predict


def bolt() -> Predict:
    from chronos import BaseChronosPipeline

    pipeline = BaseChronosPipeline.from_pretrained("amazon/chronos-bolt-tiny", device_map="cpu")

    def predict(histories, horizon):
        tensors = [torch.tensor(history, dtype=torch.float32) for history in histories]
        batches = [pipeline.predict(tensors[start : start + 64], horizon) for start in range(0, len(tensors), 64)]
        return torch.cat(batches).mT.numpy()

    return predict


def ours(name: str) -> Predict:
    model = load_forecaster(name)
    return lambda histories, horizon: model.predict(histories, horizon).quantiles


def accuracy(name: str, predict: Predict, sets: dict) -> dict[str, float]:
    row, coverages = {}, []
    with progress(name, len(sets)) as advance:
        for title, subsets in sets.items():
            row[title], coverage = development_sets.summarise([subset.score(predict) for subset in subsets])
            coverages.append(coverage)
            advance(1)
    return row | {"80% coverage": float(np.mean(coverages))}


def series_per_second(predict: Predict, count: int, repeats: int) -> float:
    histories = list(prior.sample(np.random.default_rng(0), count, SPEED_CONTEXT, {"mechanisms": 0}))
    predict(histories[:2], SPEED_HORIZON)
    seconds = []
    for _ in range(repeats):
        started = time.perf_counter()
        predict(histories, SPEED_HORIZON)
        seconds.append(time.perf_counter() - started)
    return count / float(np.median(seconds))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--data-dir", type=Path, help="without it, only speed is measured")
    parser.add_argument("--model", action="append", help="a forecaster or checkpoint folder; default: patch")
    parser.add_argument("--no-peers", action="store_true")
    arguments = parser.parse_args()

    sets = development_sets.load(arguments.data_dir) if arguments.data_dir else None
    models = {name: ours(name) for name in arguments.model or ["patch"]}
    if not arguments.no_peers:
        models |= {BOLT: bolt(), TIMESFM: timesfm()}
    rows = {name: accuracy(name, predict, sets) if sets else {} for name, predict in models.items()}
    for name, predict in models.items():
        rows[name]["series/s"] = series_per_second(predict, *((32, 3) if name == TIMESFM else (1024, 5)))
        rows[name]["one series, ms"] = 1000 / series_per_second(predict, 1, 3 if name == TIMESFM else 31)

    print(f"Speed is at context {SPEED_CONTEXT} and horizon {SPEED_HORIZON}, on {torch.get_num_threads()} threads.\n")
    columns = list(next(iter(rows.values())))
    print("| Model | " + " | ".join(columns) + " |\n|---" + "|---" * len(columns) + "|")
    for name, row in rows.items():
        figures = (f"{value:,.1f}" if "series" in column else f"{value:.3f}" for column, value in row.items())
        print(f"| {name} | " + " | ".join(figures) + " |")


if __name__ == "__main__":
    main()
