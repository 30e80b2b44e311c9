"""What a model is shown of an item's series under each multiple-choice condition."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from tsreason import timeline
from tsreason.records import Floats, Series
from tsreason.render.numbers import scaled_digits, spell
from tsreason.render.plot import plot
from tsreason.render.templates import macros

RENDERINGS = ("values", "rows", "digits", "plot", "both")


@dataclass(frozen=True, eq=False)
class Shown:
    """The paragraphs before the question. One that the condition hides is empty."""

    setting: str = ""
    series: str = ""
    caption: str = ""
    values: tuple[Floats, ...] | None = None  # the numbers behind `series`, in the order shown
    images: tuple[bytes, ...] = ()

    @property
    def text(self) -> str:
        return "".join(f"{part}\n\n" for part in (self.setting, self.caption, self.series) if part)


def shuffled(series: Sequence[Series]) -> tuple[Floats, ...]:
    """The values in an order that only the first series' id decides.

    So all questions about a series still share one prefix, and a twin moves in step with its series.
    """
    seed = int.from_bytes(hashlib.sha256(series[0].id.encode()).digest()[:16])
    return tuple(one.values[np.random.default_rng(seed).permutation(len(one.values))] for one in series)


def _dated(series: Series) -> bool:
    return bool(series.start and series.freq)


def _times(series: Series) -> list[str]:
    if _dated(series):
        return timeline.labels(series.start, series.freq, len(series.values))
    return [str(step) for step in range(1, len(series.values) + 1)]


def _time(series: Series, step: int) -> str:
    if not _dated(series):
        return ""
    return timeline.label(series.start, series.freq, step) if timeline.is_plain(series.freq) else _times(series)[step]


def _setting(series: Series) -> str:
    step = timeline.step_name(series.freq)
    facts = series.setting, series.unit, step, _time(series, 0) or series.start
    return str(macros("parts.j2").setting(*facts)) if any(facts) else ""


def _numbered(series: Sequence[Series]) -> list[tuple[int, Series]]:
    """A lone series has the number 0, and is named without one."""
    return list(enumerate(series, start=1 if len(series) > 1 else 0))


def _written(series: Sequence[Series], rendering: str) -> list[str]:
    parts = macros("parts.j2")
    spelled = [spell(one.values, one.decimals) for one in series]
    if rendering == "digits":
        spelled, factor = scaled_digits(spelled)
    paragraphs = []
    for (number, one), texts in zip(_numbered(series), spelled, strict=True):
        if rendering == "rows":
            rows = "\n".join(map(", ".join, zip(_times(one), texts, strict=True)))
            paragraphs.append(parts.rows(number, rows, _dated(one)))
        elif rendering == "digits":
            paragraphs.append(parts.digits(number, " , ".join(texts), _time(one, len(texts) - 1), factor))
        else:  # spaces: one token each, and never mistaken for a thousands separator
            paragraphs.append(parts.values(number, " ".join(texts), _time(one, len(texts) - 1)))
    return paragraphs


def _drawn(series: Sequence[Series]) -> bytes:
    parts = macros("parts.j2")
    longest = max(series, key=lambda one: len(one.values))
    names = [parts.name(number) for number, _ in _numbered(series)]
    return plot([one.values for one in series], names, _times(longest), parts.axis(_dated(longest)), series[0].unit)


def show(series: Sequence[Series], bare: bool, condition: str, rendering: str, image_number: int = 0) -> Shown:
    """`blind` shows only what siblings share, which is what makes its prompt the same across a set."""
    parts = macros("parts.j2")
    if bare:
        series = [replace(one, setting="", unit="", start="", freq="") for one in series]
    setting = _setting(series[0])
    if condition == "blind":
        return Shown(setting)
    if condition == "caption":
        captions = [parts.caption(number, one.caption) for number, one in _numbered(series) if one.caption]
        return Shown(setting, caption="\n\n".join(captions))
    if condition == "shuffled":
        series = [replace(one, values=values) for one, values in zip(series, shuffled(series), strict=True)]
    images = (_drawn(series),) if rendering in ("plot", "both") else ()
    paragraphs = [parts.plot(image_number)] if images else []
    if rendering != "plot":
        paragraphs += _written(series, rendering)
    return Shown(setting, "\n\n".join(paragraphs), values=tuple(one.values for one in series), images=images)
