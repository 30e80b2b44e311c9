"""How covariates and timestamps become numbers: the scalers and categories that a checkpoint carries."""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from pydantic import BaseModel

from tsreason.errors import InputError
from tsreason.forecasters.calendar import DAY
from tsreason.forecasters.protocol import as_history
from tsreason.records import Floats, History

LARGEST_SCORE = 1e4  # standard deviations; keeps a wild covariate from overflowing single precision


class CalendarField(NamedTuple):
    attribute: str
    longest_step: float  # in seconds; at a coarser frequency the field says nothing
    shortest_span: float  # with less data, the field would only let a model memorise dates
    categorical: bool = True


CALENDAR = {
    "second of minute": CalendarField("second", 30, 180),
    "minute of hour": CalendarField("minute", 1800, 3 * 3600),
    "hour of day": CalendarField("hour", DAY / 2, 2 * DAY),
    "day of week": CalendarField("day_of_week", 4 * DAY, 14 * DAY),
    "day of month": CalendarField("day", 16 * DAY, 180 * DAY, categorical=False),
    "month of year": CalendarField("month", 190 * DAY, 350 * DAY),
}


def moments(values: Floats) -> tuple[float, float]:
    """The mean and standard deviation of the readings, at any magnitude. A constant has a deviation of exactly 0."""
    readings = values[~np.isnan(values)]
    if not len(readings):
        return 0.0, 0.0
    changes = readings - readings[-1]
    size = np.abs(changes).max() or 1.0
    return float(readings[-1] + (changes / size).mean() * size), float((changes / size).std() * size)


def _label(value: Any) -> str:
    """A category's name. A blank cell turns a column of 1 and 2 into 1.0 and 2.0, and those are the same categories."""
    if pd.isna(value):
        return ""
    if isinstance(value, bool | np.bool_) or (isinstance(value, float | np.floating) and value.is_integer()):
        return str(int(value))
    return str(value)


def _numbers(name: str, column: pd.Series) -> Floats:
    try:
        values = column.to_numpy(dtype=np.float64, na_value=np.nan)
    except (TypeError, ValueError) as error:
        raise InputError(f"The covariate {name!r} held numbers in training, and now it does not: {error}.") from error
    if np.isinf(values).any():
        raise InputError(f"The covariate {name!r} holds an infinite value. Leave a missing reading blank.")
    return values


class Variable(BaseModel, frozen=True):
    """One input as training saw it: its categories, or else its scaler."""

    name: str
    categories: tuple[str, ...] | None = None
    mean: float = 0.0
    deviation: float = 0.0
    blanks: bool = False

    @classmethod
    def learn(cls, name: str, column: pd.Series, categorical: bool = False) -> "Variable":
        column, blanks = column.infer_objects(), bool(column.isna().any())
        if categorical or not pd.api.types.is_numeric_dtype(column):
            return cls(name=name, categories=tuple(sorted({_label(value) for value in column.unique()})), blanks=blanks)
        mean, deviation = moments(_numbers(name, column))
        return cls(name=name, mean=mean, deviation=deviation, blanks=blanks)

    @property
    def codes(self) -> int:
        """How many codes it takes, with 0 for an unseen category. A number takes none."""
        return 0 if self.categories is None else len(self.categories) + 1

    @cached_property
    def _code_of(self) -> dict[str, int]:
        return {label: code for code, label in enumerate(self.categories or (), 1)}

    def encode(self, column: pd.Series) -> Floats:
        if self.categories is not None:
            places, distinct = pd.factorize(column, use_na_sentinel=False)
            return np.array([self._code_of.get(_label(value), 0) for value in distinct], dtype=np.float64)[places]
        scores = (_numbers(self.name, column) - self.mean) / (self.deviation or np.inf)
        return np.clip(scores, -LARGEST_SCORE, LARGEST_SCORE)


class Schema(BaseModel, frozen=True):
    """A model's inputs beside its target."""

    series: Variable | None = None  # the series' id, which is a static category
    static: tuple[Variable, ...] = ()
    observed: tuple[Variable, ...] = ()
    known: tuple[Variable, ...] = ()
    calendar: tuple[Variable, ...] = ()
    step: float | None = None  # seconds between readings, where the calendar is used


def name_of(history: History) -> str:
    return f"series {history.id!r}" if history.id else "a series"


def named(histories: Sequence[Any]) -> tuple[list[History], list[str]]:
    """Checked histories to interpret, and a name for each: their ids, or their positions if those do not differ."""
    checked = [as_history(history, position) for position, history in enumerate(histories)]
    if not checked:
        raise InputError("Give at least one series to interpret.")
    ids = [history.id for history in checked]
    return checked, ids if all(ids) and len(set(ids)) == len(ids) else [str(at) for at in range(len(ids))]


@lru_cache(maxsize=64)
def _seconds(freq: Any) -> float:
    start = pd.Timestamp("2001-01-01") + freq
    return (start + 10 * freq - start).total_seconds() / 10


def step_of(history: History) -> float | None:
    return None if history.index is None or history.index.freq is None else _seconds(history.index.freq)


def same_step(first: float, second: float | None) -> bool:
    return second is not None and abs(second / first - 1) < 0.05


def timestamps(histories: Sequence[History], spans: Sequence[range]) -> pd.DatetimeIndex:
    """The wall-clock times of each history's span of steps, end to end. A span may run into the future."""
    parts = [
        pd.date_range(history.index[span.start], periods=len(span), freq=history.index.freq, unit="us")
        .tz_localize(None)
        .to_numpy()
        for history, span in zip(histories, spans, strict=True)
        if history.index is not None
    ]
    return pd.DatetimeIndex(np.concatenate(parts))


def calendar_column(times: pd.DatetimeIndex, name: str) -> pd.Series:
    return pd.Series(getattr(times, CALENDAR[name].attribute))


def covariate_rows(
    histories: Sequence[History], spans: Sequence[range], role: str, names: Sequence[str]
) -> pd.DataFrame:
    """Each history's span of its known or observed covariates, end to end. Nothing outside the spans is read."""
    parts = []
    for history, span in zip(histories, spans, strict=True):
        frame = getattr(history.covariates, role)
        for name in names:
            if frame is None or name not in frame.columns:
                raise InputError(f"The model needs the {role} covariate {name!r}, and {name_of(history)} has none.")
        if len(frame) < span.stop:
            ahead, listed = span.stop - len(history.values), ", ".join(map(repr, names))
            if ahead > 0:
                given = max(len(frame) - len(history.values), 0)
                raise InputError(
                    f"The forecast needs {ahead} future values of {listed}, and {name_of(history)} has {given}. "
                    "Add a row for each future step, with the known covariates filled in and the target blank."
                )
            raise InputError(
                f"The {role} covariates of {name_of(history)} have {len(frame)} rows, not one for each step."
            )
        parts.append(frame.iloc[span.start : span.stop])
    return pd.concat(parts, ignore_index=True)


def static_column(histories: Sequence[History], name: str) -> pd.Series:
    for history in histories:
        if name not in history.covariates.static:
            raise InputError(f"The model needs the static covariate {name!r}, and {name_of(history)} has none.")
    return pd.Series([history.covariates.static[name] for history in histories])


def learn_temporal(histories: Sequence[History], spans: Sequence[range], role: str) -> tuple[Variable, ...]:
    frames = [frame for history in histories if (frame := getattr(history.covariates, role)) is not None]
    names = list(dict.fromkeys(name for frame in frames for name in frame.columns))
    if not names:
        return ()
    if not all(isinstance(name, str) for name in names) or any(frame.columns.has_duplicates for frame in frames):
        raise InputError(f"Give each {role} covariate a name of its own, as text. The names are {names}.")
    rows = covariate_rows(histories, spans, role, names)
    # Joining category columns whose categories differ loses the type.
    return tuple(
        Variable.learn(name, rows[name], isinstance(frames[0][name].dtype, pd.CategoricalDtype)) for name in names
    )


def learn_static(histories: Sequence[History]) -> tuple[Variable, ...]:
    names = dict.fromkeys(name for history in histories for name in history.covariates.static)
    return tuple(Variable.learn(name, static_column(histories, name)) for name in names)


def learn_series(histories: Sequence[History]) -> Variable:
    """With one series there is nothing to tell apart, so its name must not matter."""
    ids = sorted({history.id for history in histories})
    return Variable(name="series", categories=tuple(ids) if len(ids) > 1 else ())


def learn_calendar(histories: Sequence[History], spans: Sequence[range], categorical: bool) -> tuple[Variable, ...]:
    """The fields that suit the data. There are none unless every series has timestamps, at one frequency."""
    step = step_of(histories[0])
    if step is None or not all(same_step(step, step_of(history)) for history in histories):
        return ()
    times = timestamps(histories, spans)
    seconds = times.nunique() * step
    return tuple(
        Variable.learn(name, calendar_column(times, name), categorical and field.categorical)
        for name, field in CALENDAR.items()
        if step <= field.longest_step and seconds >= field.shortest_span
    )
