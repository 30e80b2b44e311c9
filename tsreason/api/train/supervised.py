"""Train TFT or TimesNet on a user's table, and save a checkpoint with its interpretation."""

from pathlib import Path
from typing import Any, TypeAlias

import pandas as pd

from tsreason.errors import InputError, tell
from tsreason.forecasters.supervised.forecaster import Supervised
from tsreason.forecasters.tft import TFT
from tsreason.forecasters.timesnet.forecaster import TimesNet
from tsreason.io.files import write_text
from tsreason.io.tables.reading import read_table
from tsreason.options.tables import TableOptions
from tsreason.records import History
from tsreason.reporting.interpretation import periods_plot, tft_plot
from tsreason.reporting.plots import save_figure
from tsreason.reporting.tables.formats import csv_text
from tsreason.training.trainer import is_main_process

Source: TypeAlias = str | Path | pd.DataFrame | pd.Series


def _parted(options: dict[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
    """The model's settings, and the options that say how to read the table."""
    table = TableOptions.own(options)
    return {name: value for name, value in options.items() if name not in table}, table


def _fit(model: Supervised, file: Source, horizon: int, out: Path | None, table: dict[str, Any]) -> list[History]:
    data = read_table(file, **table)
    tell(data.notes)
    model.fit(data.histories, horizon, out)
    return list(data.histories)


def _write(frame: pd.DataFrame, path: Path) -> None:
    write_text(path, csv_text(list(frame.columns), frame.itertuples(index=False)))


def train_tft(
    file: Source | None = None, *, horizon: int, out: str | Path | None = None, events: bool = False, **options: Any
) -> TFT:
    """Train TFT on a table or, with `events`, on generated series with their events as covariates.

    `options` are the model's settings (`steps=`, `width=`) and the table's (`target=`, `known=`). With `out`, that
    folder gets the checkpoint, the losses, and the interpretation as tables and a plot.
    """
    settings, table = _parted(options)
    model, folder = TFT(**settings), None if out is None else Path(out)
    if events and (file is not None or table):
        raise InputError("--events trains on generated series, so it takes no file and no table options.")
    if events:
        model.fit_events(horizon, folder)
        return model
    if file is None:
        raise InputError("Give a file to train on, or --events to train on generated series.")
    histories = _fit(model, file, horizon, folder, table)
    if folder and is_main_process():
        found = model.interpret(histories)
        for name in ("importance", "attention", "regimes"):
            _write(getattr(found, name), folder / f"{name}.csv")
        save_figure(tft_plot(found), folder / "interpretation.png")
    return model


def train_timesnet(file: Source, *, horizon: int, out: str | Path | None = None, **options: Any) -> TimesNet:
    """Train TimesNet on a table. Its `observed=` columns are further channels, forecast together with the target.

    `options` are the model's settings (`steps=`, `width=`) and the table's. With `out`, that folder gets the
    checkpoint, the losses, and the periods found as a table and a plot.
    """
    settings, table = _parted(options)
    model, folder = TimesNet(**settings), None if out is None else Path(out)
    if table.get("known") or table.get("static") or table.get("categorical"):
        raise InputError("timesnet takes only --observed columns of numbers. For other covariates, train tft.")
    histories = _fit(model, file, horizon, folder, table)
    if folder and is_main_process():
        found = model.interpret(histories)
        _write(found.table, folder / "periods.csv")
        save_figure(periods_plot(found), folder / "periods.png")
    return model
