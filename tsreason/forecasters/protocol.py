"""What a forecaster is, and the checks that every bundled one shares."""

import sys
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, Protocol, runtime_checkable

import numpy as np

from tsreason.errors import InputError
from tsreason.llm.identity import stated_version
from tsreason.records import DECILES, Effect, Floats, Forecast, History
from tsreason.training.seen_series import Marks

if TYPE_CHECKING:
    from tsreason.forecasters.readings import CaptionReader

MAX_HORIZON = 100_000


@runtime_checkable
class Forecaster(Protocol):
    """An extension point. Histories are arrays, or pandas Series with a time index."""

    def predict(self, histories: Sequence[Any], horizon: int, captions: Sequence[str] | None = None) -> Forecast: ...


@dataclass(frozen=True)
class Abilities:
    """What a forecaster declares of itself."""

    reads_captions: bool = False
    uses_covariates: bool = False
    takes_effects: bool = False  # `predict_with` is told the truth behind a caption
    trains: bool = False  # on the user's series, by `fit`, which also settles how much of a history it sees
    learns_effects: bool = False  # by `fit_events`, after which it takes them
    may_fail: bool = False  # on some series, and then gives NaN
    shows_progress: bool = False  # a slow forecaster draws its own bar


class BaseForecaster(ABC):
    """Checks the input and sorts the deciles, so that a subclass only forecasts. It also takes `History` records."""

    can = Abilities(reads_captions=True)  # until it says otherwise, since hiding the text could fake a gain of zero
    fitted = True
    training_series: Marks = MappingProxyType({})

    def predict(self, histories: Sequence[Any], horizon: int, captions: Sequence[str] | None = None) -> Forecast:
        require_horizon(horizon)
        if hasattr(histories, "columns"):
            raise InputError("Pass a list of series. For a DataFrame, use tsreason.forecast.")
        checked = [as_history(history, position) for position, history in enumerate(histories)]
        if captions is not None:
            if isinstance(captions, str) or len(captions) != len(checked):
                raise InputError(f"Give a list with one caption for each of the {len(checked)} series.")
            checked = [replace(history, caption=text or "") for history, text in zip(checked, captions, strict=True)]
        if not checked:
            return Forecast(np.empty((0, horizon, len(DECILES))))
        return Forecast(np.sort(np.asarray(self.forecast(checked, int(horizon)), dtype=np.float64), axis=-1))

    @abstractmethod
    def forecast(self, histories: Sequence[History], horizon: int) -> Floats:
        """Deciles shaped (series, horizon, 9). Each history has at least one reading, and may have NaN gaps."""

    def identity(self) -> dict[str, Any]:
        """JSON for all that can change a forecast, such as a hash of the weights. "trained_on" lists scenarios."""
        return stated_version(self)

    def parts(self) -> "tuple[CaptionReader | None, BaseForecaster]":
        """What turns its captions into adjustments, if anything does, and the forecaster that those adjust."""
        return None, self

    def fit(self, histories: Sequence[History], horizon: int) -> None:
        raise NotImplementedError

    def fit_events(self, horizon: int) -> None:
        raise NotImplementedError

    def predict_with(self, histories: Sequence[Any], horizon: int, effects: Sequence[Effect | None]) -> Forecast:
        raise NotImplementedError


def require_horizon(horizon: Any) -> None:
    if isinstance(horizon, bool) or not isinstance(horizon, int | np.integer) or not 1 <= horizon <= MAX_HORIZON:
        raise InputError(f"The horizon must be a whole number from 1 to {MAX_HORIZON:,}, not {horizon!r}.")


def _from_pandas(source: Any, values: Floats, position: int) -> History:
    """A Series with a time index is sorted and made regular, with NaN in its gaps. Any other keeps its order."""
    import pandas as pd

    from tsreason.io.tables.timing.frequency import place, spell
    from tsreason.io.tables.timing.steps import step_of

    name, times = "" if source.name is None else str(source.name), source.index
    if isinstance(times, pd.PeriodIndex):
        times = times.to_timestamp()
    elif times.inferred_type in ("date", "datetime"):
        times = pd.DatetimeIndex(times)
    if not isinstance(times, pd.DatetimeIndex):
        return History(values, name)
    if times.freq is not None and times.is_monotonic_increasing:
        step = step_of(times.freq)
        return History(values, name, times, step.season if step else None)
    label = repr(name) if name else str(position)
    if times.hasnans:
        raise InputError(f"Series {label} has a reading with no timestamp.")
    if times.has_duplicates:
        raise InputError(f"Series {label} has a duplicate timestamp, {spell(times[times.duplicated()][0])}.")
    if len(times) < 2:
        return History(values, name)
    order = times.argsort()
    try:
        (placed,) = place(times[order], np.array([0, len(times)]), [label])
    except InputError as error:  # its remedy is an option of the table reader
        raise InputError(f"{str(error).partition(' Correct ')[0]} Resample it, or pass its bare values.") from error
    regular = np.full(len(placed.index), np.nan)
    regular[placed.positions] = values[order]
    return History(regular, name, placed.index, placed.step.season)


def as_history(source: Any, position: int) -> History:
    """Check one array, pandas Series or `History`."""
    if isinstance(source, History):
        history = source
    else:
        pandas = sys.modules.get("pandas")  # whoever passes a Series has imported it
        labelled = pandas is not None and isinstance(source, pandas.Series)
        try:
            values = source.to_numpy(np.float64, na_value=np.nan) if labelled else np.asarray(source, dtype=np.float64)
        except (TypeError, ValueError) as error:
            raise InputError(f"Series {position} is not a list of numbers: {error}.") from error
        history = _from_pandas(source, values, position) if labelled else History(values)
    name = repr(history.id) if history.id else position
    if history.values.ndim != 1:
        raise InputError(f"Series {name} must be one-dimensional. Pass a list of series, even for one.")
    if np.isinf(history.values).any():
        raise InputError(f"Series {name} holds an infinite value. Use NaN for a missing reading.")
    if np.isnan(history.values).all():
        raise InputError(f"Series {name} has no readings: it is empty or all missing.")
    return history
