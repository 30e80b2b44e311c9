"""Forecast items as histories, and a forecaster's part in a run."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, Any

import numpy as np

from tsreason import timeline
from tsreason.errors import InputError, RunError
from tsreason.forecasters.protocol import forecaster_identity, predict_records, reads_captions
from tsreason.forecasters.registry import load_forecaster
from tsreason.progress import progress
from tsreason.records import Context, Covariates, Dataset, Floats, History, Item
from tsreason.runs.conditions import WITHOUT_VALUES, forecast_text
from tsreason.runs.journal import key_of
from tsreason.runs.plans import Job
from tsreason.runs.store import Store

if TYPE_CHECKING:
    import pandas as pd

CHUNK_SIZES = (32, 1024)  # items forecast between two writes to the store
MOST_FAILURES_IN_A_ROW = 32  # more than the default windows of one series
_index = lru_cache(maxsize=1024)(timeline.index)


def context_of(item: Item) -> Context:
    assert item.context is not None
    return item.context


def _before(frame: pd.DataFrame | None, end: int) -> pd.DataFrame | None:
    return None if frame is None else frame.iloc[:end].copy()


def history_of(data: Dataset, item: Item, condition: str, detail: str) -> History:
    """All that may be seen of an item. Everything is copied, since a view would keep the future within reach."""
    context, series = context_of(item), data.series[item.series_ids[0]]
    covariates = data.covariates.get(series.id, Covariates())
    known = _before(covariates.known, context.origin + context.horizon)
    dated = series.start and series.freq
    return History(
        series.values[: context.origin].copy(),
        id=series.id,
        index=_index(series.start, series.freq, len(series.values))[: context.origin] if dated else None,
        season=context.season,
        setting=series.setting,
        unit=series.unit,
        caption=forecast_text(context, condition, detail),
        covariates=replace(covariates, known=known, observed=_before(covariates.observed, context.origin)),
    )


class ForecasterEntrant:
    """Does the forecast items, under the conditions that show values."""

    def __init__(self, name: str, source: Any, data: Dataset, detail: str) -> None:
        self.name, self._source, self._data, self._detail = name, source, data, detail
        self._failures = 0  # in a row

    @cached_property
    def _model(self) -> Any:
        return load_forecaster(self._source)

    @cached_property
    def _trains_on_events(self) -> bool:
        untrained = not getattr(self._model, "fitted", True) and hasattr(self._model, "fit_events")
        return untrained and any(item.context and item.context.effect for item in self._data.items)

    @cached_property
    def _takes_effects(self) -> bool:
        told = hasattr(self._model, "predict_with") and getattr(self._model, "reads_events", True)
        return told or self._trains_on_events

    def settings(self) -> dict[str, Any]:
        return {"method": "forecaster", "detail": self._detail, **forecaster_identity(self._model)}

    def job(self, item: Item, condition: str) -> Job | None:
        """A forecaster that ignores text has one key for all conditions, so its gain from a caption is exactly zero."""
        if not item.context or condition in WITHOUT_VALUES:
            return None
        told = self._takes_effects and condition == "caption" and item.context.effect is not None
        reads = reads_captions(self._model) and not self._takes_effects
        text = forecast_text(item.context, condition, self._detail) if reads else ""
        return Job(item, condition, key_of(item.id, text, told))

    def prepare(self, jobs: Sequence[Job]) -> None:
        """Train a model that needs it, on what comes before each series' first origin and nothing else."""
        if getattr(self._model, "fitted", True):
            return
        horizon = max(context_of(job.item).horizon for job in jobs)
        if self._trains_on_events:
            self._model.fit_events(horizon)
            return
        latest_first = sorted((job.item for job in jobs), key=lambda item: -context_of(item).origin)
        first = {item.series_ids[0]: item for item in latest_first}
        items = [first[id] for id in self._data.series if id in first]
        self._model.fit([history_of(self._data, item, "history", self._detail) for item in items], horizon)

    def _predict(self, jobs: Sequence[Job], horizon: int) -> Floats:
        histories = [history_of(self._data, job.item, job.condition, self._detail) for job in jobs]
        if self._takes_effects or not reads_captions(self._model):
            histories = [replace(history, caption="") for history in histories]
        if not self._takes_effects:
            return predict_records(self._model, histories, horizon)
        effects = [context_of(job.item).effect if job.condition == "caption" else None for job in jobs]
        return self._model.predict_with(histories, horizon, effects).quantiles

    def _store(self, jobs: Sequence[Job], horizon: int, store: Store) -> None:
        """An exception fails only the forecasts that cause it."""
        try:
            forecasts = self._predict(jobs, horizon)
        except (InputError, RunError):
            raise
        except Exception as error:
            if len(jobs) > 1:
                for job in jobs:
                    self._store([job], horizon, store)
                return
            reason = f"{type(error).__name__}: {error}"
            store.forecasts.add(jobs[0].key, status="failed", text=reason)
            self._failures += 1
            if self._failures == MOST_FAILURES_IN_A_ROW:
                raise RunError(f"{self.name} failed {self._failures} times in a row, last with {reason}") from error
            return
        self._failures = 0
        for job, deciles in zip(jobs, forecasts, strict=True):
            store.add_forecast(job.key, "ok", deciles)

    def work(self, jobs: Sequence[Job], store: Store) -> None:
        # Each condition is cut into the same batches, so that rounding cannot pass for the effect of a caption.
        groups: dict[tuple[int, str], list[Job]] = {}
        for job in jobs:
            groups.setdefault((context_of(job.item).horizon, job.condition), []).append(job)
        size = int(np.clip(len({job.item.id for job in jobs}) // 20, *CHUNK_SIZES))
        with progress(f"{self.name}: forecasts", len(jobs)) as advance:
            for (horizon, _), group in groups.items():
                for start in range(0, len(group), size):
                    chunk = group[start : start + size]
                    self._store(chunk, horizon, store)
                    advance(len(chunk))
