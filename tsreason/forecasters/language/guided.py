"""Guiding the core: a language model turns the caption into typed adjustments to the patch decoder's forecast."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from pydantic import BaseModel, ConfigDict

from tsreason.forecasters.adjustments import Adjustment, Change, Shape, effect_of
from tsreason.forecasters.calendar import Calendar
from tsreason.forecasters.effects import apply, forecast_under
from tsreason.forecasters.language.method import Method, fallback, texts
from tsreason.forecasters.language.numbers import plain
from tsreason.forecasters.protocol import BaseForecaster
from tsreason.llm.protocol import Reply, Request
from tsreason.records import Floats, History

MAX_SIZE = 1e30
# A line such as 'Otherwise it would be {"adjustments": []}' is not the model's answer.
_SUPPOSED = re.compile(r"^\W*(?:otherwise|if|had)\b.*\bwould\b.*\"adjustments\".*$", re.I | re.M)
_ZONE = re.compile(r"(:\d\d)(?:Z|[-+]\d\d:?\d\d)$")


class _Stated(BaseModel):
    """An adjustment as the prompt asks for it."""

    model_config = ConfigDict(extra="ignore", allow_inf_nan=False, coerce_numbers_to_str=True)

    change: Change
    size: float | None = None
    start: str | None = None
    end: str | None = None
    shape: Shape | None = None
    period: float | None = None
    sentences: Any = None  # their numbers, where the prompt asks for them


@cache
def _core() -> BaseForecaster:
    from tsreason.forecasters.patch import forecaster as patch

    return patch.load()


def _window(label: str, calendar: Calendar) -> tuple[float, float]:
    if not calendar.dated:
        return (step := calendar.numbered(float(label))), step + 1
    # The prompt shows the local clock, so a zone is the model's own addition.
    moment = np.datetime64(_ZONE.sub(r"\1", label.strip()))  # as precise as it was written: a date is a whole day
    begin, end = (edge.astype("datetime64[us]").item() for edge in (moment, moment + 1))
    return calendar.window(begin, end)


def _adjustment(stated: _Stated, calendar: Calendar, sentences: Sequence[str]) -> Adjustment:
    if stated.change != "ignore" and (stated.size is None or abs(stated.size) > MAX_SIZE):
        raise ValueError("no size")
    begin = _window(stated.start, calendar)[0] if stated.start else -np.inf
    end = _window(stated.end, calendar)[1] if stated.end else np.inf
    if stated.shape == "cycle":
        if not (stated.start and (stated.period or 0) >= 2 and stated.change in ("add", "multiply")):
            raise ValueError("a cycle needs a peak, a period and an amplitude")
    elif end <= begin:
        raise ValueError("the window ends before it starts")
    cited = stated.sentences if isinstance(stated.sentences, list) else [stated.sentences]
    source = " ".join(sentence for number, sentence in enumerate(sentences, 1) if number in cited)
    size, period = stated.size or 0.0, stated.period or 0.0
    return Adjustment(stated.change, size, begin, end, stated.shape or "step", period, source=source)


def parse(text: str, calendar: Calendar, sentences: Sequence[str] = ()) -> list[Adjustment] | None:
    """The last list under the key "adjustments", or None if there is none or any entry is malformed."""
    text = _SUPPOSED.sub("", text)
    _, key, rest = text.rpartition('"adjustments"')
    try:
        listed, _ = json.JSONDecoder().raw_decode(rest.lstrip(" \t\r\n:"))
        if not key or not isinstance(listed, list):
            return None
        return [_adjustment(_Stated.model_validate(entry), calendar, sentences) for entry in listed]
    except (ValueError, TypeError, OverflowError, RecursionError):
        return None


@dataclass(frozen=True, kw_only=True)
class Guided(Method):
    """With no caption the model is not asked. With no values there is no core, and the adjustments apply to zeros."""

    name = "guided"

    def requests(
        self, history: History, horizon: int, show_values: bool, attempt: int, **details: Any
    ) -> list[Request]:
        """`details` has the model cite the caption's `sentences`, and tells it the series' `id` and last `weekday`."""
        if not history.caption.strip():
            return []
        summary = [plain(value) for value in np.nanquantile(history.values, [0, 0.5, 1])] if show_values else []
        temperature = 0.7 if attempt or self.samples > 1 else 0.0  # a greedy retry would repeat its mistake
        return self.draws(self.prompt(history, horizon, summary=summary, details=details), attempt, 256, temperature)

    def read(self, history: History, horizon: int, replies: Sequence[Reply], show_values: bool) -> Floats | None:
        if not history.caption.strip():
            return self.fallback(history, horizon, show_values)
        calendar = Calendar(history, horizon)
        readings = [found for text in texts(replies) if (found := parse(text, calendar)) is not None][: self.samples]
        if 2 * len(readings) < self.samples:
            return None
        effects = [effect_of(reading, calendar.origin, horizon) for reading in readings]
        if show_values:
            forecasts = forecast_under(_core(), [history] * len(effects), horizon, effects)
        else:
            zeros = fallback(history, horizon, show_values)
            forecasts = np.array([zeros if effect is None else apply(zeros, effect) for effect in effects])
        return forecasts.mean(axis=0) if np.isfinite(forecasts).all() else None

    def fallback(self, history: History, horizon: int, show_values: bool) -> Floats:
        """The core's own forecast, so that a failure shows as no gain."""
        return _core().predict([history], horizon).quantiles[0] if show_values else fallback(history, horizon, False)

    def identity(self) -> dict[str, Any]:
        return super().identity() | {"core": _core().identity()}
