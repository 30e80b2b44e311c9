"""Timestamps of regular series, spelled one way in prompts, questions and captions."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    import pandas as pd

# Offset alias: its NumPy unit, how many of those make one step, and its name.
_STEPS = {
    "s": ("s", 1, "second"),
    "min": ("m", 1, "minute"),
    "h": ("m", 60, "hour"),
    "D": ("D", 1, "day"),
    "W": ("D", 7, "week"),
    "MS": ("M", 1, "month"),
    "QS": ("M", 3, "quarter"),
    "YS": ("Y", 1, "year"),
}
_OTHER_STEPS = {
    "ms": "millisecond",
    "bh": "business hour",
    "B": "business day",
    "W": "week",
    **dict.fromkeys(("SMS", "SME"), "half month"),
    **dict.fromkeys(("ME", "BMS", "BME"), "month"),
    **dict.fromkeys(("QS", "QE", "BQS", "BQE"), "quarter"),
    **dict.fromkeys(("YS", "YE", "BYS", "BYE"), "year"),
}
_ALIAS = re.compile(r"(\d*)(s|min|h|D|W|MS|QS|YS)")


def is_plain(freq: str) -> bool:
    """Whether `freq` is a whole number of seconds, minutes, hours, days, weeks, months, quarters or years."""
    return _ALIAS.fullmatch(freq) is not None


@lru_cache(maxsize=256)
def _step(freq: str) -> tuple[int, str, int, str]:
    match = _ALIAS.fullmatch(freq)
    if match is None:
        raise ValueError(f"{freq!r} is not a plain frequency")
    return int(match[1] or 1), *_STEPS[match[2]]


def index(start: str, freq: str, length: int) -> pd.DatetimeIndex:
    """The timestamps as a pandas index, for any pandas frequency."""
    import pandas as pd

    first = pd.Timestamp(start)
    if freq.endswith("W"):  # pandas would move a bare week to Sunday
        freq += "-" + first.day_name()[:3].upper()
    return pd.date_range(first, periods=length, freq=freq, unit="us")


def times(start: str, freq: str, steps: NDArray[np.int64]) -> NDArray[np.datetime64]:
    """The timestamps of some steps at a plain frequency, as precise as that frequency needs. Imports no pandas."""
    count, unit, size, _ = _step(freq)
    return np.datetime64(start).astype(f"datetime64[{unit}]") + steps * (count * size)


def label(start: str, freq: str, step: int) -> str:
    """One timestamp at a plain frequency: "2021-03-04 13:00", "2021-03-04", "2021-03" or "2021"."""
    count, unit, size, _ = _step(freq)
    return str(np.datetime64(start, unit) + int(step) * count * size).replace("T", " ")  # type: ignore[call-overload]


def labels(start: str, freq: str, length: int) -> list[str]:
    """Every timestamp, spelled as `label` spells it, for any pandas frequency."""
    if not is_plain(freq):
        return list(index(start, freq, length).astype(str))
    return [text.replace("T", " ") for text in np.datetime_as_string(times(start, freq, np.arange(length))).tolist()]


def label_among(start: str, freq: str, length: int, step: int) -> str:
    """One of `labels`. At a frequency that is not plain, the other timestamps decide how finely it is spelled."""
    return label(start, freq, step) if is_plain(freq) else labels(start, freq, length)[step]


def span(freq: str, steps: int = 1) -> str:
    """The time that some steps take: "1 day", "45 minutes". Other frequencies are counted in steps."""
    count, name = (steps * _step(freq)[0], _step(freq)[3]) if is_plain(freq) else (steps, "step")
    return f"{count} {name}{'' if count == 1 else 's'}"


def step_name(freq: str) -> str:
    """One step in words, for any frequency that has them: "1 day", "1 business day". Otherwise it is empty."""
    if is_plain(freq):
        return span(freq)
    match = re.fullmatch(r"(\d*)(\w+)(-\w+)?", freq)
    if match is None or match[2] not in _OTHER_STEPS:
        return ""
    count = int(match[1] or 1)
    return f"{count} {_OTHER_STEPS[match[2]]}{'' if count == 1 else 's'}"
