"""TFT on real data with covariates, beside TFT without them, patch, the naive forecasts and neuralforecast's TFT.

    python benchmarks/tft_accuracy.py --data-dir DIR [--sets bike stallion] [--models tft patch ...]

DIR holds bike/hour.csv (UCI Bike Sharing) and stallion/stallion.parquet (github.com/sktime/pytorch-forecasting).
Every model trains once, on the rows before the first origin. With --validation-only the test rows are dropped first and
the origins move back: use that to choose settings.
"""

import argparse
import logging
import time
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd

from tsreason import load_forecaster
from tsreason.analysis.forecasts import metrics
from tsreason.forecasters.tft import TFT
from tsreason.io.tables.reading import read_table
from tsreason.records import DECILES, Covariates, Floats, History

MODELS = ("tft", "tft-without-covariates", "neuralforecast", "patch", "seasonal-naive", "naive")
HOLIDAYS = "easter_day good_friday new_year christmas labor_day independence_day revolution_day_memorial beer_capital"


@dataclass(frozen=True)
class Task:
    file: str
    columns: dict
    context: int
    horizon: int
    origins: int  # one horizon apart, at the end of every series


TASKS = {
    # The recorded weather stands in for a weather forecast. An hour with no row had no rentals.
    "bike": Task(
        "bike/hour.csv",
        {
            "target": "cnt",
            "time": ["dteday", "hr"],
            "known": ["workingday", "holiday", "weathersit", "temp", "hum", "windspeed"],
            "observed": ["casual"],
            "fill": 0.0,
        },
        context=72,
        horizon=24,
        origins=90,
    ),
    "stallion": Task(
        "stallion/stallion.parquet",
        {
            "target": "volume",
            "id": ["agency", "sku"],
            "static": ["agency", "sku", "avg_population_2017", "avg_yearly_household_income_2017"],
            "known": ["price_regular", "discount_in_percent", *HOLIDAYS.split()],
            "observed": ["industry_volume", "soda_volume", "avg_max_temp"],
        },
        context=24,
        horizon=6,
        origins=1,
    ),
}


def before(history: History, origin: int, horizon: int) -> History:
    given = history.covariates
    covariates = replace(given, known=given.known.iloc[: origin + horizon], observed=given.observed.iloc[:origin])
    return replace(history, values=history.values[:origin], index=history.index[:origin], covariates=covariates)


def neuralforecast_tft(series: list[History], task: Task, end: int, args: argparse.Namespace) -> Floats:
    """The same inputs, size, batch, steps, quantiles, rate and validation rows. It keeps its default window scaler."""
    from neuralforecast import NeuralForecast
    from neuralforecast.losses.pytorch import MQLoss
    from neuralforecast.models import TFT as PeerTFT

    logging.getLogger("pytorch_lightning").setLevel(logging.ERROR)
    (history,) = series
    times, given, ours = history.index[:end], history.covariates, TFT().settings
    known = given.known.iloc[:end].assign(hour=times.hour, weekday=times.dayofweek, day=times.day, month=times.month)
    observed = given.observed.iloc[:end].fillna(0)
    rows = pd.concat([known, observed], axis=1).astype(float).assign(unique_id=0, ds=times, y=history.values[:end])
    model = PeerTFT(
        h=task.horizon,
        input_size=task.context,
        futr_exog_list=list(known),
        hist_exog_list=list(observed),
        hidden_size=ours.width,
        n_head=ours.heads,
        dropout=ours.dropout,
        loss=MQLoss(quantiles=list(DECILES)),
        max_steps=args.steps,
        learning_rate=ours.learning_rate,
        num_lr_decays=3,
        windows_batch_size=ours.batch_size,
        val_check_steps=args.steps,
        random_seed=args.seed,
        logger=False,
        enable_checkpointing=False,
        enable_progress_bar=False,
        enable_model_summary=False,
    )
    held = int((end - task.origins * task.horizon) * ours.validation)
    found = NeuralForecast([model], freq=times.freq).cross_validation(
        rows, n_windows=task.origins, step_size=task.horizon, val_size=held
    )
    np.testing.assert_allclose(found["y"], history.values[end - task.origins * task.horizon : end])
    return np.sort(found.filter(like="TFT").to_numpy().reshape(task.origins, task.horizon, len(DECILES)))


def forecast(name: str, series: list[History], task: Task, origins: range, args: argparse.Namespace) -> Floats:
    if name == "neuralforecast":
        return neuralforecast_tft(series, task, origins.stop, args)
    histories = [before(history, origin, task.horizon) for origin in origins for history in series]
    if name != "tft":
        histories = [replace(history, covariates=Covariates()) for history in histories]
    if name.startswith("tft"):
        model = TFT(context=task.context, steps=args.steps, seed=args.seed, scaling=args.scaling)
        model.fit(histories[: len(series)], task.horizon)
    else:
        model = load_forecaster(name)
    return model.predict(histories, task.horizon).quantiles


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--data-dir", type=Path, required=True)
    parser.add_argument("--sets", nargs="+", choices=TASKS, default=list(TASKS))
    parser.add_argument("--models", nargs="+", choices=MODELS, default=MODELS)
    parser.add_argument("--steps", type=int, default=500)
    parser.add_argument("--scaling", choices=("series", "window"))
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--validation-only", action="store_true")
    args = parser.parse_args()

    for title in args.sets:
        task = TASKS[title]
        series = list(read_table(args.data_dir / task.file, **task.columns).histories)
        (length,), span = {len(history.values) for history in series}, task.origins * task.horizon
        end = length - span * args.validation_only
        origins = range(end - span, end, task.horizon)
        truth = np.stack([one.values[origin : origin + task.horizon] for origin in origins for one in series])
        print(f"{title}: {len(truth)} forecasts of {task.horizon} steps")
        print(f"  {'model':24}{'quantile loss':>14}{'MAE':>9}{'80% covers':>12}{'CPU s':>7}")
        for name in args.models:
            if name == "neuralforecast" and len(series) > 1:
                continue  # that comparison is on the bike data
            started = time.process_time()
            deciles = forecast(name, series, task, origins, args)
            loss, mae = metrics.crps(truth, deciles).mean() / 2, metrics.mae(truth, deciles[..., 4]).mean()
            covered, seconds = metrics.coverage(truth, deciles).mean(), time.process_time() - started
            print(f"  {name:24}{loss:14.2f}{mae:9.2f}{covered:12.0%}{seconds:7.0f}", flush=True)


if __name__ == "__main__":
    main()
