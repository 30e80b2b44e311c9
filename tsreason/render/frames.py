"""An item's readings as one table, for a model's code."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from tsreason import timeline
from tsreason.records import Floats, Readings, Series
from tsreason.render.templates import macros


@dataclass(frozen=True)
class Frame:
    columns: Mapping[str, Floats]
    index: Sequence[int] | Sequence[str]  # steps from 1, or timestamps
    index_name: str


def _named(shown: Sequence[Readings]) -> dict[str, Floats]:
    """As the prompt names them."""
    if len(shown) == 1:
        return {channel.name or "value": channel.values for channel in shown[0].channels}
    name = macros("parts.j2").name
    numbered = enumerate(shown, start=1)
    return {name(number, channel.name): channel.values for number, one in numbered for channel in one.channels}


def frame_of(shown: Sequence[Readings], series: Sequence[Series], bare: bool) -> Frame:
    """The numbers come from what is `shown`, and only the calendar from the series."""
    columns = _named(shown)
    length = max(map(len, columns.values()), default=0)
    columns = {name: np.pad(own, (0, length - len(own)), constant_values=np.nan) for name, own in columns.items()}
    (start, freq), *other_calendars = {(one.start, one.freq) for one in series}
    if bare or other_calendars or not (start and freq and length):
        return Frame(columns, list(range(1, length + 1)), "step")
    return Frame(columns, timeline.labels(start, freq, length), "time")
