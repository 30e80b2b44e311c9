"""Forecasters as a backtest uses them: held to a context length, and trained on nothing past the first origin."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from tsreason.analysis.forecasts import metrics
from tsreason.analysis.forecasts.scaling import ODD
from tsreason.errors import InputError
from tsreason.forecasters.protocol import BaseForecaster
from tsreason.io.tables.timing.frequency import spell
from tsreason.progress import progress
from tsreason.records import Dataset, Floats, History
from tsreason.runs.entrants.forecasting import history_of
from tsreason.training.seen_series import steps_seen

CONTEXTS = (32, 64, 128, 256, 512, 1024, 2048)
VALIDATION_WINDOWS = 4


def _cut(history: History, start: int, stop: int, ahead: int) -> History:
    """Steps `start` to `stop`, with the known covariates of `ahead` more."""
    known, observed = (
        None if frame is None else frame.iloc[start:end].reset_index(drop=True)
        for frame, end in ((history.covariates.known, stop + ahead), (history.covariates.observed, stop))
    )
    return replace(
        history,
        values=history.values[start:stop],
        index=None if history.index is None else history.index[start:stop],
        covariates=replace(history.covariates, known=known, observed=observed),
    )


class Adapted(BaseForecaster):
    """`inner`, shown only the last `context` steps if that is given. `facts` join its identity."""

    def __init__(self, inner: BaseForecaster, context: int | None = None, **facts: Any) -> None:
        self.inner, self.context, self.facts = inner, context, facts
        self.can, self.fitted = replace(inner.can, takes_effects=False), inner.fitted  # a user's table has no effects

    def fit(self, histories: Sequence[History], horizon: int) -> None:
        """Series that end at different times are all cut at the earliest end, so none shows another's future."""
        indexes = [history.index for history in histories if history.index is not None]
        if indexes:
            first = min(index[-1] for index in indexes)
            stops = [int(index.searchsorted(first, side="right")) for index in indexes]
            kept = [_cut(history, 0, stop, horizon) for history, stop in zip(histories, stops, strict=True) if stop]
            if sum(stops) < 0.2 * sum(map(len, indexes)):
                raise InputError(
                    f"The series end at such different times that little is left to train on before the first origin, "
                    f"just after {spell(first)}. Remove those that end early or, if the series are unrelated, "
                    "give --time none."
                )
            histories = kept
        self.inner.fit(histories, horizon)
        self.fitted = True

    def _recent(self, history: History, horizon: int) -> History:
        if self.context is None:
            return history
        last_reading = int(np.flatnonzero(~np.isnan(history.values))[-1])
        return _cut(
            history, int(np.clip(len(history.values) - self.context, 0, last_reading)), len(history.values), horizon
        )

    def forecast(self, histories: Sequence[History], horizon: int) -> Floats:
        return self.inner.predict([self._recent(history, horizon) for history in histories], horizon).quantiles

    def identity(self) -> dict[str, Any]:
        limit = {"context": self.context} if self.context else {}
        return {**self.inner.identity(), **limit, **self.facts}


def refuse_seen_windows(name: str, model: BaseForecaster, data: Dataset) -> None:
    """A score on readings that a model was trained on says nothing about its forecasts."""
    first_origins = {item.series_ids[0]: item.target.origin for item in reversed(data.items)}
    for id, origin in first_origins.items():
        values = data.series[id].values
        if steps_seen(model.training_series, values) > origin:
            raise InputError(
                f"{name} was trained on readings of series {id!r} that this backtest would score it on. Train it on "
                f"the table without the last {len(values) - origin:,} steps of each series, or give fewer --windows. "
                "--model tft and --model timesnet train on what precedes the windows by themselves."
            )


def tuned_context(name: str, model: BaseForecaster, data: Dataset, lengths: Sequence[int]) -> int:
    """The context length with the least scaled CRPS on the windows just before each series' first origin."""
    firsts = {item.series_ids[0]: item for item in reversed(data.items)}
    horizon = data.items[0].target.horizon
    histories, truths = [], []
    for item in firsts.values():
        before = history_of(data, item, "history", "numbers")
        count = max(1, min(VALIDATION_WINDOWS, len(before.values) // (4 * horizon), 100 // len(firsts)))
        for origin in range(len(before.values) - horizon, 1, -horizon)[:count]:
            histories.append(_cut(before, 0, origin, horizon))
            truths.append(before.values[origin : origin + horizon])
    scales = np.array([metrics.seasonal_scale(history.values, history.season or 1) for history in histories])
    usable = np.isfinite(scales) & np.array([not np.isnan(truth).all() for truth in truths], dtype=bool)
    if not usable.any():
        raise InputError("No series has room for a validation window before its first origin. Give one --context.")
    longest = max(len(history.values) for history in histories)
    # Every length past the longest history gives the same forecasts. The largest stands for them, and wins ties.
    tried = sorted({max(lengths), *(length for length in lengths if length < longest)}, reverse=True)
    errors = []
    with progress(f"{name}: context length", len(tried)) as advance:
        for length in tried:
            quantiles = Adapted(model, length).predict(histories, horizon).quantiles
            errors.append((metrics.crps(np.array(truths), quantiles) / scales)[usable])
            advance(1)
    # One odd window, such as a product's launch, must not make the choice for all the others.
    sizes = np.mean(errors, axis=0)
    typical = max(float(np.median(sizes)), 1.0)
    weights = typical / np.where(sizes > ODD * typical, sizes, typical)
    return tried[int(np.argmin(np.array(errors) @ weights))]
