"""Where a moment falls among the steps of a history and its horizon."""

import math
from copy import copy
from datetime import datetime, timedelta

import numpy as np

from tsreason.records import History

EPOCH = datetime(1970, 1, 1)
DAY = 86_400.0


def seconds(moment: datetime) -> float:
    return (moment - EPOCH).total_seconds()


class Calendar:
    """The wall-clock stretch that each step stands for. Steps with no timestamps are laid out as days."""

    def __init__(self, history: History, horizon: int) -> None:
        self.first_step, self.step_size = history.numbering
        self.origin, self.steps = len(history.values), len(history.values) + horizon
        self.dated = history.index is not None
        if history.index is None:
            self.stamps = DAY * np.arange(self.steps + 1)
            edges = self.stamps
        else:
            import pandas as pd

            index = pd.date_range(history.index[0], periods=self.steps + 1, freq=history.index.freq, unit="us")
            self.stamps = np.maximum.accumulate(index.tz_localize(None).asi8 / 1e6)  # clocks go back in autumn
            edges = self.stamps
            if np.diff(edges).min() >= DAY:  # a daily reading taken at 09:00 still stands for its day
                edges = edges // DAY * DAY
            if "End" in type(index.freq).__name__:  # 31 March stands for March
                edges = np.append(seconds((index[0] - index.freq).tz_localize(None)) // DAY * DAY, edges[:-1]) + DAY
            elif index.freqstr == "W-SUN":  # as in pandas, a Sunday stands for the week that it ends
                edges = edges - 6 * DAY
        gaps = np.diff(edges)
        self.step = float(np.median(gaps))
        self.starts = edges[:-1]
        # A Friday in a series of working days does not stand for its weekend.
        self.ends = np.where(gaps > 1.5 * self.step, self.starts + self.step, edges[1:])
        self.present = self.origin  # the first step that the writer of a text had not seen
        self.first, self.latest, self.now = self.start(0), self.start(self.origin - 1), self.start(self.origin)
        if self.step > DAY:  # "today" is the last day of the last week, month or year
            self.latest = self.now - timedelta(days=1)

    def as_of(self, written: datetime | None) -> "Calendar":
        """The same steps, for a text that was written before the forecast origin."""
        if written is None or not self.dated:
            return self
        then = copy(self)
        then.present = math.floor(self.position(written)) + 1
        then.latest, then.now = written, min(self.start(then.present), written + timedelta(days=1))
        return then

    def start(self, step: int) -> datetime:
        """When a step begins. Steps outside the history and horizon are taken to be equally long."""
        inside = min(max(step, 0), self.steps - 1)
        return EPOCH + timedelta(seconds=self.starts[inside] + (step - inside) * self.step)

    def moment(self, position: float, ending: bool = False) -> datetime:
        """The inverse of `position`, to the second. Between two steps with a gap, `ending` takes the earlier's end."""
        step = math.ceil(position) - 1 if ending else math.floor(position)
        inside = min(max(step, 0), self.steps - 1)
        length = self.ends[inside] - self.starts[inside]
        return self.start(step) + timedelta(seconds=round((position - step) * length))

    def step_number(self, moment: datetime) -> float:
        number = round(self.first_step + self.step_size * math.floor(self.position(moment)), 9)
        return number if number % 1 else int(number)

    def numbered(self, number: float) -> int:
        """The step that a table with no timestamps calls so."""
        return round((number - self.first_step) / self.step_size)

    def position(self, moment: datetime) -> float:
        """In steps, such that step `i` runs from `i` to `i + 1`."""
        at = seconds(moment)
        step = max(int(np.searchsorted(self.starts, at, side="right")) - 1, 0)
        part = (at - self.starts[step]) / max(self.ends[step] - self.starts[step], 1e-6)
        return float(step + (part if step == self.steps - 1 else min(part, 1.0)))

    def window(self, begin: datetime, end: datetime) -> tuple[float, float]:
        """The positions of a named time. The timestamp of a step names the whole of it."""
        low, high = self.position(begin), self.position(end)
        step = int(np.searchsorted(self.stamps, seconds(begin)))
        if step < self.steps and self.stamps[step] == seconds(begin):
            if end - begin > timedelta(days=1):  # so long from that step's beginning, though its timestamp is its end
                high = self.position(self.start(step) + (end - begin))
            return float(step), max(high, step + 1.0)
        return low, high
