"""Series as one table of numbers, and the windows that TFT and TimesNet are trained and run on."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd
import torch
from numpy.typing import NDArray
from torch import Tensor

from tsreason.errors import InputError
from tsreason.forecasters.supervised import inputs
from tsreason.forecasters.supervised.inputs import Schema, Variable
from tsreason.records import Floats, History

Ints = NDArray[np.int64]


class Batch(NamedTuple):
    past: Tensor  # (batch, context, the target and the observed covariates)
    known: Tensor  # (batch, context + horizon, the known covariates and the calendar)
    static: Tensor  # (batch, the series' id and the static covariates)
    truth: Tensor  # (batch, horizon, as `past`), NaN where there is none or it is held out

    def to(self, device: torch.device) -> "Batch":
        return Batch(*(part.to(device) for part in self))


class Windows(NamedTuple):
    """Forecasts to make. Steps count from the start of each series."""

    series: Ints
    origins: Ints  # the first step to forecast
    stops: Ints  # the truth is withheld from this step on

    def take(self, chosen: Ints | slice) -> "Windows":
        return Windows(*(part[chosen] for part in self))


@dataclass(frozen=True)
class Panel:
    """The steps of all series, end to end. The last row stands for any step that a series does not have."""

    past: Tensor
    known: Tensor
    static: Tensor
    spans: Ints  # (series, 2): the steps that each series has here
    first_rows: Ints
    moments: Floats  # (series, 2): the mean and deviation by which each target was scaled

    def batch(self, windows: Windows, context: int, horizon: int) -> Batch:
        steps = windows.origins[:, None] + np.arange(-context, horizon)
        start, stop = self.spans[windows.series].T[..., None]
        rows = np.where((steps >= start) & (steps < stop), self.first_rows[windows.series, None] + steps - start, -1)
        truth = np.where(steps < windows.stops[:, None], rows, -1)[:, context:]
        return Batch(self.past[rows[:, :context]], self.known[rows], self.static[windows.series], self.past[truth])

    def with_truth(self, windows: Windows, horizon: int) -> Windows:
        """Those windows that have a reading of the target to forecast."""
        readings = np.append(0, np.cumsum(~self.past[:, 0].isnan().numpy()))
        offsets = self.first_rows[windows.series] - self.spans[windows.series, 0]
        ends = np.minimum(windows.origins + horizon, windows.stops)
        return windows.take(np.flatnonzero(readings[offsets + ends] > readings[offsets + windows.origins]))


def _table(variables: Sequence[Variable], rows: int) -> NDArray[np.float32]:
    """Blank rows: NaN for a number, and the unseen code for a category."""
    return np.tile(np.array([0 if variable.codes else np.nan for variable in variables], np.float32), (rows, 1))


def _require_calendar(histories: Sequence[History], step: float) -> None:
    for history in histories:
        if not inputs.same_step(step, found := inputs.step_of(history)):
            has = "no timestamps" if found is None else f"one every {pd.Timedelta(seconds=found)}"
            raise InputError(
                f"The model was trained on a reading every {pd.Timedelta(seconds=step)} and uses the calendar, "
                f"but {inputs.name_of(history)} has {has}."
            )


def _require_future(variable: Variable, blank: NDArray[np.bool_], histories: Sequence[History]) -> None:
    """`blank` is (series, horizon). A blank is only an input if training met blanks too."""
    unusable = blank.any(1) if not variable.blanks else blank.all(1) & (not variable.codes)
    if unusable.any():
        series = int(unusable.argmax())
        raise InputError(
            f"The known covariate {variable.name!r} of {inputs.name_of(histories[series])} is blank at step "
            f"{blank[series].argmax() + 1} of the horizon. Fill it in, or train with it as observed."
        )


def build_panel(schema: Schema, histories: Sequence[History], context: int | None = None, horizon: int = 0) -> Panel:
    """Whole series to train on or, given `context` and `horizon`, just what one forecast of each may see."""
    lengths = [len(history.values) for history in histories]
    seen = [range(max(length - (context or length), 0), length) for length in lengths]
    spans = [range(span.start, span.stop + horizon) for span in seen]
    ends = np.cumsum([len(span) for span in spans])
    ahead = ends[:, None] + np.arange(-horizon, 0)
    behind = np.delete(np.arange(ends[-1]), ahead.ravel())
    past = _table([Variable(name="target"), *schema.observed], ends[-1] + 1)
    known = _table(schema.known + schema.calendar, ends[-1] + 1)

    moments = np.array([inputs.moments(history.values) for history in histories])
    past[behind, 0] = np.concatenate(
        [
            (history.values[span.start :] - mean) / (deviation or 1)
            for history, span, (mean, deviation) in zip(histories, seen, moments, strict=True)
        ]
    )
    if schema.observed:
        rows = inputs.covariate_rows(histories, seen, "observed", [variable.name for variable in schema.observed])
        for column, variable in enumerate(schema.observed, 1):
            past[behind, column] = variable.encode(rows[variable.name])
    if schema.known:
        rows = inputs.covariate_rows(histories, spans, "known", [variable.name for variable in schema.known])
        for column, variable in enumerate(schema.known):
            if horizon:
                _require_future(variable, rows[variable.name].isna().to_numpy()[ahead], histories)
            known[:-1, column] = variable.encode(rows[variable.name])
    if schema.step is not None:
        _require_calendar(histories, schema.step)
        times = inputs.timestamps(histories, spans)
        for column, variable in enumerate(schema.calendar, len(schema.known)):
            known[:-1, column] = variable.encode(inputs.calendar_column(times, variable.name))

    static = [variable.encode(inputs.static_column(histories, variable.name)) for variable in schema.static]
    if schema.series is not None:
        static.insert(0, schema.series.encode(pd.Series([history.id for history in histories])))
    return Panel(
        torch.from_numpy(past),
        torch.from_numpy(known),
        torch.from_numpy(np.array(static, np.float32).reshape(-1, len(histories)).T),
        np.array([(span.start, span.stop) for span in spans]),
        np.append(0, ends[:-1]),
        moments,
    )


def sliding_windows(starts: Ints, stops: Ints, horizon: int) -> Windows:
    """Every origin from each series' start whose horizon ends by its stop, or else the first one alone."""
    counts = np.where(starts < stops, np.maximum(stops - horizon - starts + 1, 1), 0)
    series = np.repeat(np.arange(len(starts)), counts)
    places = np.arange(counts.sum()) - np.repeat(np.cumsum(counts) - counts, counts)
    return Windows(series, starts[series] + places, stops[series])


def split_windows(lengths: Ints, context: int, horizon: int, validation: float) -> tuple[Windows, Windows, Ints]:
    """Windows to train on, windows to validate on, and the step of each series that parts their truths.

    `validation` is a number of steps, or a share that is raised to one horizon where the series can spare that.
    """
    if 0 < validation < 1:
        held = np.maximum((lengths * validation).astype(np.int64), np.minimum(horizon, lengths // 4))
    else:
        held = np.minimum(int(min(validation, lengths.max())), lengths - 1)
    stops = lengths - held
    # A long series gives whole windows only. A short one also gives padded ones, or it would give too few.
    padded = np.clip(np.minimum(stops // 4, stops - horizon), 1, context)
    starts = np.where(stops >= 2 * (context + horizon), context, padded)
    return sliding_windows(starts, stops, horizon), sliding_windows(stops, lengths, horizon), stops
