"""What a model is shown of an item's series under each condition of a question."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from tsreason import timeline
from tsreason.records import Channel, Image, Readings, Series
from tsreason.render.numbers import MISSING, scaled_digits, spaced_digits, spell
from tsreason.render.plot import column_count, plot
from tsreason.render.templates import macros


@dataclass(frozen=True, eq=False)
class Shown:
    """The paragraphs before the question. One that the condition hides is empty."""

    setting: str = ""
    series: str = ""
    caption: str = ""
    readings: tuple[Readings, ...] = ()  # the numbers behind `series`, in the order shown
    images: tuple[Image, ...] = ()

    @property
    def text(self) -> str:
        return "".join(f"{part}\n\n" for part in (self.setting, self.caption, self.series) if part)


def _shuffled(series: Sequence[Series]) -> list[Series]:
    """The steps in an order that only the first series' id decides.

    So all questions about a series still share one prefix, and channels and twins move in step with each other.
    """
    seed = int.from_bytes(hashlib.sha256(series[0].id.encode()).digest()[:16])
    found = []
    for one in series:
        order = np.random.default_rng(seed).permutation(len(one.values))
        found.append(replace(one, channels=tuple(replace(own, values=own.values[order]) for own in one.channels)))
    return found


def _bare(series: Series) -> Series:
    return Series(series.id, tuple(replace(channel, unit="") for channel in series.channels), texts=series.texts)


def _dated(series: Series) -> bool:
    return bool(series.start and series.freq)


def _times(series: Series) -> list[str]:
    if _dated(series):
        return timeline.labels(series.start, series.freq, len(series.values))
    return [str(step) for step in range(1, len(series.values) + 1)]


def _time(series: Series, step: int) -> str:
    return timeline.label_among(series.start, series.freq, len(series.values), step) if _dated(series) else ""


def _setting(series: Series) -> str:
    parts, named = macros("parts.j2"), [(one.name, one.unit) for one in series.channels if one.name]
    facts = (
        series.setting,
        "" if named else series.unit,
        timeline.step_name(series.freq),
        _time(series, 0) or series.start,
    )
    lines = [parts.setting(*facts, len(series.channels))] if any(facts) else []
    return "\n".join([*lines, parts.channels(named)] if named else lines)


def _numbered(series: Sequence[Series]) -> list[tuple[int, Series]]:
    """A lone series has the number 0, and is named without one."""
    return list(enumerate(series, start=1 if len(series) > 1 else 0))


def _by_channel(series: Sequence[Series]) -> Iterator[tuple[Channel, ...]]:
    """Each channel, beside its like in the other series."""
    return zip(*(one.channels for one in series), strict=True)


def _as_rows(series: Sequence[Series], by_digit: bool) -> Iterator[str]:
    for number, one in _numbered(series):
        columns = [spell(channel.values, channel.decimals) for channel in one.channels]
        if by_digit:
            columns = [[text if text == MISSING else spaced_digits(text) for text in own] for own in columns]
        names = [channel.name for channel in one.channels]
        rows = "\n".join(map(", ".join, zip(_times(one), *columns, strict=True)))
        yield macros("parts.j2").rows(
            number, rows, _dated(one), [f'"{name}"' if "," in name else name for name in names]
        )


def _as_lines(series: Sequence[Series], by_digit: bool) -> Iterator[str]:
    parts = macros("parts.j2")
    for channels in _by_channel(series):
        spelled = [spell(channel.values, channel.decimals) for channel in channels]
        if by_digit:
            spelled, factor = scaled_digits(spelled)
        for (number, one), texts in zip(_numbered(series), spelled, strict=True):
            end = _time(one, len(texts) - 1)
            if by_digit:
                yield parts.digits(number, " , ".join(texts), end, factor, channels[0].name)
            else:  # spaces: one token each, and never mistaken for a thousands separator
                yield parts.values(number, " ".join(texts), end, channels[0].name)


def _drawn(series: Sequence[Series], labelled: bool) -> Image:
    parts = macros("parts.j2")
    longest = max(series, key=lambda one: len(one.values))
    names = [parts.name(number) for number, _ in _numbered(series)]
    return Image(plot(list(_by_channel(series)), names, _times(longest), parts.axis(_dated(longest)), labelled))


def show(
    series: Sequence[Series], bare: bool, condition: str, rendering: str, image_number: int = 0, labelled: bool = False
) -> Shown:
    """`blind` shows only what siblings share, which is what makes its prompt the same across a set.

    With `labelled`, numbers come as rows with their steps under any rendering.
    """
    parts = macros("parts.j2")
    if bare:
        series = [_bare(one) for one in series]
    setting = _setting(series[0])
    if condition == "blind":
        return Shown(setting)
    if condition == "caption":
        captions = [parts.caption(number, one.texts.caption) for number, one in _numbered(series) if one.texts.caption]
        return Shown(setting, caption="\n\n".join(captions))
    if condition == "shuffled":
        series = _shuffled(series)
    images = (_drawn(series, labelled),) if rendering in ("plot", "both") else ()
    channels = len(series[0].channels)
    paragraphs = [parts.plot(image_number, channels, column_count(channels, labelled))] if images else []
    if rendering != "plot" or condition == "labelled":
        by_digit = rendering == "digits"
        in_rows = labelled or condition == "labelled" or rendering == "rows"
        paragraphs += _as_rows(series, by_digit) if in_rows else _as_lines(series, by_digit)
    readings = tuple(Readings(one.channels) for one in series)
    return Shown(setting, "\n\n".join(paragraphs), readings=readings, images=images)
