"""TimesNet on ETTh1 and ETTh2 under the published protocol.

    python benchmarks/timesnet_ett.py --data-dir DIR [--horizons 96 192 336 720]

DIR holds ett/ETTh1.csv and ett/ETTh2.csv (github.com/zhouhaoyi/ETDataset). All 7 channels are forecast from 96 steps.
Rows up to 8,640 train, those up to 11,520 choose the weights, and every window up to 14,400 is scored, in units of the
training rows' standard deviation. With --validation-only no test row is read: use that to choose settings.
"""

import argparse
import time
from pathlib import Path

import numpy as np
import pandas as pd

from tsreason.analysis.forecasts import metrics
from tsreason.forecasters.timesnet.forecaster import TimesNet
from tsreason.records import Covariates, History

CONTEXT = 96
TRAINING_END, VALIDATION_END, TEST_END = 8640, 11520, 14400
WIDTHS = {"ETTh1": 16, "ETTh2": 32}


def sample(rows: pd.DataFrame) -> History:
    """The first column is the target, and the other six are further channels of the same sample."""
    return History(rows.iloc[:, 0].to_numpy(), index=rows.index, covariates=Covariates(observed=rows.iloc[:, 1:]))


def score(model: TimesNet, rows: pd.DataFrame, origins: range, horizon: int) -> str:
    deciles = model.predict_channels([sample(rows.iloc[origin - CONTEXT : origin]) for origin in origins], horizon)
    values = rows.to_numpy()
    truth = np.stack([values[origin : origin + horizon].T for origin in origins])
    assert truth.shape == deciles.shape[:3] == (len(origins), 7, horizon)
    mse, mae = metrics.mse(truth, deciles[..., 4]).mean(), metrics.mae(truth, deciles[..., 4]).mean()
    covered = metrics.coverage(truth, deciles).mean()
    return f"MSE {mse:.4f}  MAE {mae:.4f}  80% interval covers {covered:.0%}  ({len(origins):,} windows)"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--data-dir", type=Path, required=True)
    parser.add_argument("--sets", nargs="+", choices=WIDTHS, default=list(WIDTHS))
    parser.add_argument("--horizons", nargs="+", type=int, default=[96])
    parser.add_argument("--steps", type=int, default=400)
    parser.add_argument("--learning-rate", type=float, default=3e-4)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--validation-only", action="store_true")
    parser.add_argument("--out", type=Path, help="keep the checkpoints here, and reuse them")
    args = parser.parse_args()

    for name in args.sets:
        rows = pd.read_csv(args.data_dir / "ett" / f"{name}.csv", index_col="date", parse_dates=True).asfreq("h")
        rows = (rows - rows.iloc[:TRAINING_END].mean()) / rows.iloc[:TRAINING_END].std(ddof=0)
        for horizon in args.horizons:
            model = TimesNet(
                context=CONTEXT,
                width=WIDTHS[name],
                steps=args.steps,
                learning_rate=args.learning_rate,
                validation=VALIDATION_END - TRAINING_END,
                seed=args.seed,
            )
            started = time.process_time()
            model.fit([sample(rows.iloc[:VALIDATION_END])], horizon, args.out and args.out / f"{name}-{horizon}")
            seconds, log = time.process_time() - started, model.log
            print(f"{name}, horizon {horizon}: step {log.best_step} of {len(log.losses)} kept, {seconds:.0f} CPU s")
            if args.validation_only:
                print("  validation", score(model, rows, range(TRAINING_END, VALIDATION_END - horizon + 1, 5), horizon))
            else:
                print("  test", score(model, rows, range(VALIDATION_END, TEST_END - horizon + 1), horizon), flush=True)


if __name__ == "__main__":
    main()
