"""Time `forecast` and `backtest` beside pandas with statsforecast, and check them on public files.

python benchmarks/forecasting.py                  # generated tables, each command in a fresh process
python benchmarks/forecasting.py --data-dir DIR   # the public files that docs/tables.md lists
"""

import argparse
import logging
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from measuring import measured

import tsreason

LENGTH, HORIZON, WINDOWS = 400, 14, 4
# Both sides use seasonal naive, so that the time is the tool's and not a model's.
PEER = f"""
import sys
import pandas as pd
from statsforecast import StatsForecast
from statsforecast.models import SeasonalNaive

job, file, out = sys.argv[1:]
table, models = pd.read_csv(file, parse_dates=["ds"]), StatsForecast([SeasonalNaive(7)], freq="D")
if job == "forecast":
    models.forecast(df=table, h={HORIZON}, level=[20, 40, 60, 80]).to_csv(out, index=False)
else:
    from functools import partial
    from utilsforecast import evaluation, losses

    found = models.cross_validation({HORIZON}, table, n_windows={WINDOWS}, step_size={HORIZON}, level=[20, 40, 60, 80])
    found.to_csv(out, index=False)
    metrics = [losses.mae, losses.mse, partial(losses.mase, seasonality=7), losses.scaled_crps]
    print(evaluation.evaluate(found, metrics, train_df=table, level=[20, 40, 60, 80], agg_fn="mean"))
"""

# File: its options, the number of series, and the first forecast step of its last series.
PUBLIC = {
    "bike/day.csv": ({"target": "cnt"}, 1, "2013-01-01"),
    "bike/hour.csv": ({"target": "cnt"}, 1, "2013-01-01 00:00"),
    "darts/AirPassengers.csv": ({}, 1, "1961-01-01"),
    "darts/ausbeer.csv": ({}, 1, "2008-10-01"),
    "darts/gasrate_co2.csv": ({"target": "CO2%"}, 1, 297),
    "darts/heart_rate.csv": ({}, 1, 1801),
    "darts/monthly-milk.csv": ({}, 1, "1976-01-01"),
    "darts/monthly-milk-incomplete.csv": ({}, 1, "1976-01-01"),
    "darts/monthly-sunspots.csv": ({}, 1, "1984-01-01"),
    "darts/wineind.csv": ({}, 1, "1994-09-01"),
    "darts/woolyrnq.csv": ({}, 1, "1994-10-01"),
    "ett/ETTh1.csv": ({"target": "all"}, 7, "2018-06-26 20:00"),
    "ett/ETTh2.csv": ({"target": "OT"}, 1, "2018-06-26 20:00"),
    "m4/Hourly-train.csv": ({"season": 24}, 414, 961),
    "m4/Hourly-test.csv": ({"season": 24}, 414, 49),
    "stallion/stallion.parquet": ({"target": "volume"}, 350, "2018-01-01"),
    "time_mmd/Energy.csv": ({"target": "OT"}, 1, "2024-05-06"),
    "tsf/UnitTest_Tsf_Loader.tsf": ({}, 3, "1978-01-01"),
    "tsf/UnitTest_Tsf_Loader_hierarchical.tsf": ({}, 3, "1978-01-01"),
    "tsf/UnitTest_Tsf_Loader_no_start_timestamp.tsf": ({}, 3, 6),
    "tsf/m1_yearly_dataset.tsf": ({}, 181, "2003-01-01"),
    "tsf/sample.tsf": ({}, 299, "2013-06-27 00:30"),
}


def readings(path: Path, target: str | None) -> np.ndarray:
    """Every reading of a public file, by a reader that shares nothing with ours."""
    if path.suffix == ".tsf":
        lines = path.read_text(encoding="cp1252").partition("@data")[2].strip().splitlines()
        return np.array([float(value) for line in lines for value in line.rpartition(":")[2].split(",")])
    if path.suffix == ".parquet":
        by_series = pd.read_parquet(path).sort_values("date", kind="stable").groupby(["agency", "sku"], observed=True)
        order = pd.read_parquet(path)[["agency", "sku"]].drop_duplicates().itertuples(index=False, name=None)
        return np.concatenate([by_series.get_group(key)[target] for key in order])
    numbers = pd.read_csv(path).select_dtypes("number")
    values = (numbers[[target]] if target in numbers else numbers).to_numpy(float)
    values = (values if path.parent.name == "m4" else values.T).ravel()
    return values[~np.isnan(values)]


def check_public(folder: Path, model: str) -> None:
    from tsreason.io.tables.reading import read_table

    logging.disable()
    forecaster = tsreason.load_forecaster(model)
    for name, (options, count, first_step) in PUBLIC.items():
        values = np.concatenate([history.values for history in read_table(folder / name, **options).histories])
        np.testing.assert_allclose(
            values[~np.isnan(values)], readings(folder / name, options.get("target")), rtol=1e-12
        )
        found = tsreason.forecast(folder / name, 3, forecaster, **options)
        expected = pd.Timestamp(first_step) if isinstance(first_step, str) else first_step
        assert (len(found), found["ds"].iloc[-3]) == (3 * count, expected), name
        print(f"{name:48} {count:4} series, next step {first_step!s:17}", *(f"--{k} {v}" for k, v in options.items()))


def measure(*arguments: object) -> tuple[float, float]:
    return measured([sys.executable, *map(str, arguments)])


def write_table(path: Path, series: int) -> None:
    rng, days = np.random.default_rng(0), pd.date_range("2022-01-01", periods=LENGTH).astype(str)
    with path.open("w") as file:
        file.write("unique_id,ds,y\n")
        for number in range(series):
            values = rng.poisson(100 + 20 * np.sin(np.arange(LENGTH) * 2 * np.pi / 7)).tolist()
            file.writelines(f"item {number},{day},{value}\n" for day, value in zip(days, values, strict=True))


def time_commands(sizes: list[int]) -> None:
    extra = {"forecast": ["--no-plot"], "backtest": ["--windows", WINDOWS, "--no-references"]}
    print(f"{'':9}{'series':>8}{'tsreason':>20}{'statsforecast':>20}")
    with tempfile.TemporaryDirectory() as folder:
        for series in sizes:
            write_table(file := Path(folder, "table.csv"), series)
            for job, options in extra.items():
                out = Path(folder, f"{job}{series}" + ".csv" * (job == "forecast"))
                ours = measure(
                    "-m",
                    "tsreason",
                    job,
                    file,
                    "--horizon",
                    HORIZON,
                    "--model",
                    "seasonal-naive",
                    "--out",
                    out,
                    *options,
                )
                peer = measure("-c", PEER, job, file, Path(folder, "peer.csv"))
                print(
                    f"{job:9}{series:8,}",
                    *(f"{seconds:8.1f} s {size:5.0f} MB" for seconds, size in (ours, peer)),
                    flush=True,
                )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--data-dir", type=Path)
    parser.add_argument("--model", default="patch", help="the forecaster for the public files")
    parser.add_argument("--series", type=int, nargs="+", default=[10, 2000])
    arguments = parser.parse_args()
    if arguments.data_dir:
        check_public(arguments.data_dir, arguments.model)
    else:
        time_commands(arguments.series)
