"""Training and forecasting speed of TFT and TimesNet beside neuralforecast's, at equal size, batch and threads.

    python benchmarks/supervised_speed.py --data-dir DIR

DIR holds bike/hour.csv and ett/ETTh1.csv. Both sides run through their own fit and predict, with nine quantiles. A
training step is the median time between optimiser steps, so it includes drawing the batch and leaves out start-up.
"""

import argparse
import logging
import time
import warnings
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pandas as pd
import torch
from neuralforecast import NeuralForecast, models
from neuralforecast.losses.pytorch import MQLoss
from torch.optim.optimizer import register_optimizer_step_post_hook

from tsreason.forecasters.tft import TFT
from tsreason.forecasters.timesnet.forecaster import TimesNet
from tsreason.records import DECILES, Covariates, History

ROWS, SERIES, WARM_UP = 8000, 256, 2
QUIET = dict.fromkeys(("logger", "enable_checkpointing", "enable_progress_bar", "enable_model_summary"), False)


@dataclass(frozen=True)
class Case:
    kind: str
    rows: pd.DataFrame  # y and the covariates
    context: int
    horizon: int
    width: int
    batch: int
    known: list[str] = field(default_factory=list)
    observed: list[str] = field(default_factory=list)

    def starts(self) -> range:
        return range(0, SERIES * 29, 29)


def step_seconds(fit: Callable[[], object]) -> float:
    times: list[float] = []
    with register_optimizer_step_post_hook(lambda *_: times.append(time.perf_counter())):
        fit()
    return float(np.median(np.diff(times)[WARM_UP:]))


def best_seconds(predict: Callable[[], object]) -> float:
    times = []
    for _ in range(2):
        started = time.perf_counter()
        predict()
        times.append(time.perf_counter() - started)
    return min(times)


def ours(case: Case, steps: int, precision: str) -> tuple[int, float, Callable[[], object]]:
    def history(rows: pd.DataFrame, length: int) -> History:
        covariates = Covariates(rows[case.known], rows[case.observed].iloc[:length]) if case.known else Covariates()
        return History(rows["y"].to_numpy(float)[:length], covariates=covariates)

    size = {"context": case.context, "width": case.width, "batch_size": case.batch}
    model = {"tft": TFT, "timesnet": TimesNet}[case.kind](**size, steps=steps, validation=0, precision=precision)
    step = step_seconds(lambda: model.fit([history(case.rows, ROWS)], case.horizon))
    histories = [history(case.rows.iloc[at : at + case.context + case.horizon], case.context) for at in case.starts()]
    return sum(map(torch.numel, model.network.parameters())), step, lambda: model.predict(histories, case.horizon)


def theirs(case: Case, steps: int, precision: str) -> tuple[int, float, Callable[[], object]]:
    shared = {"h": case.horizon, "input_size": case.context, "hidden_size": case.width, "max_steps": steps}
    shared |= {"windows_batch_size": case.batch, "loss": MQLoss(quantiles=list(DECILES)), "accelerator": "cpu", **QUIET}
    shared |= {"precision": "bf16-mixed" if precision == "bf16" else "32-true"}
    if case.kind == "tft":
        model = models.TFT(futr_exog_list=case.known, hist_exog_list=case.observed, **shared)
    else:
        model = models.TimesNet(conv_hidden_size=TimesNet().settings.hidden, **shared)
    peer = NeuralForecast([model], freq=1)
    step = step_seconds(lambda: peer.fit(case.rows.assign(unique_id=0, ds=np.arange(ROWS))))
    length = case.context + case.horizon
    windows = pd.concat(
        case.rows.iloc[at : at + length].assign(unique_id=at, ds=np.arange(length)) for at in case.starts()
    )
    past, future = windows[windows["ds"] < case.context], windows[windows["ds"] >= case.context]
    given = {"futr_df": future} if case.known else {}
    return sum(map(torch.numel, model.parameters())), step, lambda: peer.predict(past, **given)


def cases(folder: Path) -> dict[str, Case]:
    known, observed = ["hr", "weekday", "workingday", "weathersit", "temp"], ["casual", "windspeed"]
    bike = pd.read_csv(folder / "bike" / "hour.csv", nrows=ROWS).rename(columns={"cnt": "y"})[["y", *known, *observed]]
    noise = pd.DataFrame(np.random.default_rng(0).normal(size=(ROWS, bike.shape[1])), columns=bike.columns)
    oil = pd.read_csv(folder / "ett" / "ETTh1.csv", nrows=ROWS)[["OT"]].rename(columns={"OT": "y"})
    return {
        "TFT, bike, width 32": Case("tft", bike, 168, 24, 32, 64, known, observed),
        "TFT, bike, width 128": Case("tft", bike, 168, 24, 128, 32, known, observed),
        # Our worst case: a variable's network runs once for each distinct value, and here no reading repeats.
        "TFT, random numbers, width 32": Case("tft", noise, 168, 24, 32, 64, known, observed),
        "TimesNet, ETTh1 OT, width 16": Case("timesnet", oil, 96, 96, 16, 32),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--data-dir", type=Path, required=True)
    parser.add_argument("--steps", type=int, default=8)
    parser.add_argument("--precisions", nargs="+", choices=("fp32", "bf16"), default=["fp32", "bf16"])
    args = parser.parse_args()
    for name in ("pytorch_lightning", "lightning_fabric"):
        logging.getLogger(name).setLevel(logging.ERROR)
    warnings.simplefilter("ignore")

    print(f"{torch.get_num_threads()} threads. Each pair is tsreason, then neuralforecast.")
    for title, case in cases(args.data_dir).items():
        for precision in args.precisions:
            sizes, steps, predictions = zip(
                *(side(case, args.steps, precision) for side in (ours, theirs)), strict=True
            )
            print(f"{title}, {precision}: {sizes[0]:,} and {sizes[1]:,} parameters")
            print(f"  ms a step: {steps[0] * 1e3:.0f} and {steps[1] * 1e3:.0f} ({steps[1] / steps[0]:.1f} times)")
            if precision == "fp32":
                rates = [SERIES / best_seconds(predict) for predict in predictions]
                print(f"  forecasts a second: {rates[0]:,.0f} and {rates[1]:,.0f} ({rates[0] / rates[1]:.1f} times)")


if __name__ == "__main__":
    main()
