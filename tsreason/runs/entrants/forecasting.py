"""Forecast items as histories, and a forecaster's part in a run."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, Any

import numpy as np

from tsreason import timeline
from tsreason.errors import InputError, RunError
from tsreason.forecasters.protocol import BaseForecaster
from tsreason.forecasters.registry import as_forecaster
from tsreason.progress import progress
from tsreason.records import WITHOUT_VALUES, Covariates, Dataset, Floats, ForecastTarget, History, Item
from tsreason.runs.entrants.entrant import Entrant
from tsreason.runs.journal import key_of
from tsreason.runs.plans import ForecastJob, Job
from tsreason.runs.store import Store

if TYPE_CHECKING:
    import pandas as pd

CHUNK_SIZES = (32, 1024)  # items forecast between two writes to the store
MOST_FAILURES_IN_A_ROW = 32  # more than the default windows of one series
_index = lru_cache(maxsize=1024)(timeline.index)


def _before(frame: pd.DataFrame | None, end: int) -> pd.DataFrame | None:
    return None if frame is None else frame.iloc[:end].copy()


def history_of(data: Dataset, item: Item[ForecastTarget], condition: str, detail: str) -> History:
    """All that may be seen of an item. Everything is copied, since a view would keep the future within reach."""
    target, series = item.target, data.series[item.series_ids[0]]
    covariates = series.covariates or Covariates()
    known = _before(covariates.known, target.origin + target.horizon)
    dated = series.start and series.freq
    return History(
        series.values[: target.origin].copy(),
        id=series.id,
        index=_index(series.start, series.freq, len(series.values))[: target.origin] if dated else None,
        season=target.season,
        setting=series.setting,
        unit=series.unit,
        caption=target.text(condition, detail),
        covariates=replace(covariates, known=known, observed=_before(covariates.observed, target.origin)),
    )


class ForecasterEntrant(Entrant):
    """Does the forecast items, under the conditions that show values."""

    def __init__(self, name: str, source: Any, data: Dataset, detail: str) -> None:
        self.name, self._source, self._data, self._detail = name, source, data, detail
        self._failures = 0  # in a row

    @cached_property
    def _model(self) -> BaseForecaster:
        return as_forecaster(self._source)

    @cached_property
    def _ids(self) -> frozenset[str]:
        return frozenset(self._data.series)

    @cached_property
    def _trains_on_events(self) -> bool:
        has_effects = any(item.target.effect for item in self._data.having(ForecastTarget).values())
        return self._model.can.learns_effects and not self._model.fitted and has_effects

    @cached_property
    def _takes_effects(self) -> bool:
        return self._model.can.takes_effects or self._trains_on_events

    def settings(self) -> dict[str, Any]:
        return {"method": "forecaster", "detail": self._detail, **self._model.identity()}

    def forecast(self, item: Item[ForecastTarget], condition: str) -> ForecastJob | None:
        """A forecaster that ignores text has one key for all conditions, so its gain from a caption is exactly zero."""
        if condition in WITHOUT_VALUES:
            return None
        can_be_told = self._takes_effects and item.target.effect is not None
        if can_be_told and condition == "swapped" and not self._model.can.reads_captions:
            return None  # an item holds no sibling's effect, and a gain of zero would say that a wrong plan is free
        told = can_be_told and condition == "caption"
        text = item.target.text(condition, self._detail) if self._model.can.reads_captions else ""
        return ForecastJob(item, condition, key_of(item.id, text, told))

    def prepare(self, jobs: Sequence[Job]) -> None:
        """Train a model that needs it, on what comes before each series' first origin and nothing else."""
        if self._model.fitted:
            return
        horizon = max(job.item.target.horizon for job in jobs)
        if self._trains_on_events:
            self._model.fit_events(horizon)
            return
        latest_first = sorted((job.item for job in jobs), key=lambda item: -item.target.origin)
        first = {item.series_ids[0]: item for item in latest_first}
        items = [first[id] for id in self._data.series if id in first]
        self._model.fit([history_of(self._data, item, "history", self._detail) for item in items], horizon)

    def _predict(self, jobs: Sequence[Job], horizon: int) -> Floats:
        histories = [history_of(self._data, job.item, job.condition, self._detail) for job in jobs]
        if self._model.can.reads_captions:
            histories = [replace(history, peers=self._ids) for history in histories]
        else:
            histories = [replace(history, caption="") for history in histories]
        if not self._takes_effects:
            return self._model.predict(histories, horizon).quantiles
        effects = [job.item.target.effect if job.condition == "caption" else None for job in jobs]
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
            groups.setdefault((job.item.target.horizon, job.condition), []).append(job)
        size = int(np.clip(len({job.item.id for job in jobs}) // 20, *CHUNK_SIZES))
        with progress(f"{self.name}: forecasts", len(jobs)) as advance:
            for (horizon, _), group in groups.items():
                for start in range(0, len(group), size):
                    chunk = group[start : start + size]
                    self._store(chunk, horizon, store)
                    advance(len(chunk))
