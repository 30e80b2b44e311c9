"""Automatic ETS, ARIMA and Theta, fitted to each series by statsforecast."""

import time
import warnings
from collections.abc import Iterator, Sequence
from importlib.metadata import PackageNotFoundError, version
from typing import Any

import numpy as np

from tsreason.errors import InputError
from tsreason.forecasters.baselines.naive import repeat_season, season_of
from tsreason.forecasters.protocol import Abilities, BaseForecaster
from tsreason.gaps import interpolated
from tsreason.progress import progress
from tsreason.records import Floats, History

LEAST_READINGS = 8
CONTEXT = 1024  # or four seasons, if that is more
PARALLEL_AFTER_SECONDS = 20  # of work left. Each worker process takes a few seconds to start.
_COLUMNS = ("lo-80", "lo-60", "lo-40", "lo-20", "mean", "hi-20", "hi-40", "hi-60", "hi-80")


def _fit(model: str, longest_season: float, values: Floats, season: int, horizon: int) -> Floats | None:
    """One series' deciles, or None if the fit failed."""
    from statsforecast import models

    filled = interpolated(values[int(np.isnan(values).argmin()) :])[-max(CONTEXT, 4 * season) :]
    if np.count_nonzero(~np.isnan(values)) < LEAST_READINGS or not np.ptp(filled):
        return repeat_season(values, season, horizon)
    # Optimisers work best near 1. Zero stays where it is, for multiplicative models, unless it is very far away.
    scale = filled.std()
    shift = filled.mean() - 100 * scale if abs(filled.mean()) > 1e4 * scale else 0.0
    season = season if len(filled) >= 2 * season else 1
    build = getattr(models, model)
    chosen = (
        models.MSTL(season, trend_forecaster=_plain(build)) if season > longest_season else build(season_length=season)
    )
    try:
        with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
            found = chosen.forecast((filled - shift) / scale, horizon, level=[20, 40, 60, 80])
    except Exception:  # statsforecast raises bare `Exception` when no candidate model fits
        return None
    deciles = np.column_stack([found[column] for column in _COLUMNS]) * scale + shift
    return deciles if np.isfinite(deciles).all() else None


def _plain(build: Any) -> Any:
    """The model with no season, for a series whose season STL has taken out."""
    return build(model="ZZN") if build.__name__ == "AutoETS" else build()


class Classical(BaseForecaster):
    """A history that is constant, or has too few readings to fit, gets the seasonal-naive forecast.

    A fit that fails gives NaN, so that a run counts it as failed and scores nothing else in its place.
    """

    can = Abilities(may_fail=True, shows_progress=True)
    model: str
    longest_season: float  # STL takes out a longer one first: the model would drop it, or take minutes

    def __init__(self) -> None:
        try:
            self.version = version("statsforecast")
        except PackageNotFoundError as error:
            raise InputError("ets, arima and theta need statsforecast: pip install statsforecast") from error

    def identity(self) -> dict[str, Any]:
        return {"forecaster": self.model, "statsforecast": self.version}

    def _fits(self, jobs: list[tuple[Any, ...]]) -> Iterator[Floats | None]:
        """Fit in this process until the work that is left is worth spreading over every core."""
        yield _fit(*jobs[0])  # not timed, since it imports statsforecast
        started = time.monotonic()
        for done in range(1, len(jobs)):
            yield _fit(*jobs[done])
            spent = time.monotonic() - started
            if min(10 * spent, spent / done * (len(jobs) - done - 1)) > PARALLEL_AFTER_SECONDS:
                from joblib import Parallel, delayed

                yield from Parallel(n_jobs=-1, return_as="generator")(delayed(_fit)(*job) for job in jobs[done + 1 :])
                return

    def forecast(self, histories: Sequence[History], horizon: int) -> Floats:
        jobs = [(self.model, self.longest_season, one.values, season_of(one), horizon) for one in histories]
        forecasts: list[Floats] = []
        with progress(self.model, len(jobs)) as advance:
            for deciles in self._fits(jobs):
                forecasts.append(np.full((horizon, len(_COLUMNS)), np.nan) if deciles is None else deciles)
                advance(1)
        return np.stack(forecasts)


class Ets(Classical):
    model, longest_season = "AutoETS", 24


class Arima(Classical):
    model, longest_season = "AutoARIMA", 12


class Theta(Classical):
    model, longest_season = "AutoTheta", np.inf
