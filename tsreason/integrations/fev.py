"""Our forecasters as a model for fev: `task.evaluation_summary(TsreasonModel("patch").fit_predict(task), ...)`."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import datasets
import fev
import numpy as np
import pandas as pd

from tsreason.errors import InputError
from tsreason.forecasters.protocol import Forecaster
from tsreason.forecasters.registry import as_forecaster
from tsreason.records import DECILES, Covariates, Floats, Forecast, History


def _frame(columns: list[str], *parts: dict[str, Any]) -> pd.DataFrame | None:
    if not columns:
        return None
    frame = pd.DataFrame({name: np.concatenate([part[name] for part in parts]) for name in columns})
    return frame.astype({name: "category" for name in columns if not pd.api.types.is_numeric_dtype(frame[name])})


def _histories(task: fev.Task, window: fev.EvaluationWindow) -> list[History]:
    """Each target of each series is a history of its own, target by target."""
    # As Python values, since the NumPy format of `datasets` would round the readings to float32.
    past, future = (part.with_format(None).to_list() for part in window.get_input_data())
    series = []
    for before, after in zip(past, future, strict=True):
        times = before[task.timestamp_column]
        index = pd.date_range(times[0], periods=len(times), freq=task.freq)
        covariates = Covariates(
            _frame(task.known_dynamic_columns, before, after),
            _frame(task.past_dynamic_columns, before),
            {name: before[name] for name in task.static_columns},
        )
        # fev takes the frequency from its first series, and another may fall on other days.
        dated = index if index[-1] == times[-1] else None
        series.append(History(np.empty(0), before[task.id_column], dated, task.seasonality, covariates=covariates))
    return [
        replace(one, id=f"{one.id}/{target}", values=np.array(before[target], dtype=np.float64))
        for target in task.target_columns
        for one, before in zip(series, past, strict=True)
    ]


def _predictions(task: fev.Task, deciles: Floats) -> datasets.Dataset:
    """A level between two deciles is interpolated. The point forecast is the median."""
    columns = {"predictions": Forecast(deciles).median}
    for level in task.quantile_levels:
        columns[str(level)] = deciles @ np.array([np.interp(level, DECILES, one) for one in np.eye(len(DECILES))])
    return datasets.Dataset.from_dict(columns)


class TsreasonModel(fev.ForecastingModel):
    """`forecaster` is a name, a checkpoint folder or an object. tft and timesnet train on the first window's past."""

    def __init__(self, forecaster: str | Path | Forecaster = "patch") -> None:
        super().__init__()
        self.forecaster = forecaster

    def _fit_predict(self, task: fev.Task) -> list[datasets.DatasetDict]:
        if outside := [level for level in task.quantile_levels if not DECILES[0] <= level <= DECILES[-1]]:
            raise InputError(f"Forecasters give quantiles from 0.1 to 0.9, and this task asks for {outside[0]}.")
        model = as_forecaster(self.forecaster)  # anew, so that no task inherits another's training
        predictions = []
        for window in task.iter_windows():
            histories = _histories(task, window)
            if not model.fitted:
                with self._record_training_time():
                    model.fit(histories, task.horizon)
            with self._record_inference_time():
                deciles = model.predict(histories, task.horizon).quantiles
            by_target = zip(task.target_columns, np.split(deciles, len(task.target_columns)), strict=True)
            predictions.append(datasets.DatasetDict({name: _predictions(task, own) for name, own in by_target}))
        return predictions
