"""What was read from a caption: its adjustments, in words too, and the sentences that led to none."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import Protocol

import numpy as np

from tsreason.forecasters.adjustments import Adjustment
from tsreason.forecasters.calendar import DAY, Calendar
from tsreason.records import History
from tsreason.records.targets.number import MONTH_NAMES

NO_CHANGE = "found no change to this series"
OUTSIDE = "its time lies outside the history and the forecast"
NEAR = timedelta(days=150)  # a date that is nearer than this to the origin needs no year


@dataclass(frozen=True)
class Unused:
    sentence: str
    reason: str = NO_CHANGE


@dataclass(frozen=True)
class Reading:
    adjustments: tuple[Adjustment, ...] = ()
    unused: tuple[Unused, ...] = ()


class CaptionReader(Protocol):
    def read(self, histories: Sequence[History], horizon: int) -> list[Reading]: ...


def _displaces(own: Adjustment, read: Adjustment) -> bool:
    """A bound goes on top of a rise, a fall or a stop."""
    return own.change not in ("at_most", "at_least") or read.change not in ("multiply", "add")


def corrected(reading: Reading, given: Sequence[Adjustment], steps: int) -> Reading:
    """With a user's own adjustments, which take the place of the caption's at the steps that they cover."""
    if not given:
        return reading
    uncovered = [(own, replace(own, shape="step").weights(steps) == 0) for own in given]
    kept, unused = [], list(reading.unused)
    for one in reading.adjustments:
        free = np.prod([outside for own, outside in uncovered if _displaces(own, one)], axis=0)
        left = one.weights(steps) * free
        if not left.any():
            unused.append(Unused(one.source, "your adjustment takes its place"))
        elif (left == one.weights(steps)).all():
            kept.append(one)
        else:
            kept.append(replace(one, share=one.share * free, remark="but for the times that you adjusted"))
    return Reading((*kept, *given), tuple(unused))


def _number(value: float) -> str:
    return np.format_float_positional(value, 6, fractional=False, trim="-") if abs(value) < 1e6 else f"{value:.0f}"


def _change_in_words(one: Adjustment) -> str:
    if one.like:
        return f"like a {one.like}"
    if one.change == "ignore":
        return "ignore"
    if one.change in ("set", "at_most", "at_least"):
        return f"{'set to' if one.change == 'set' else one.change.replace('_', ' ')} {_number(one.size)}"
    if one.change == "multiply" and one.size == 0:
        return "zero"
    if one.change == "multiply" and one.size < 0:
        return f"times {_number(one.size)}"
    moved = 100 * (one.size - 1) if one.change == "multiply" else one.size
    size = _number(float(f"{abs(moved):.2g}") if one.doubt else abs(moved)) + "%" * (one.change == "multiply")
    return f"{'up' if moved > 0 else 'down'} {size}" if moved else "no change"


def _time_in_words(moment: datetime, calendar: Calendar, with_clock: bool, with_year: bool) -> str:
    if not calendar.dated:
        return f"step {calendar.step_number(moment)}"
    month = MONTH_NAMES[moment.month - 1]
    year = f" {moment.year}" * with_year
    return f"{moment.day} {month}{year}" + f" {moment:%H:%M:%S}".removesuffix(":00") * with_clock


def bounds(one: Adjustment, calendar: Calendar) -> tuple[datetime | None, datetime | None]:
    """The first and last time affected, to the day or the step, whichever is finer. An open side is None."""
    grain = timedelta(seconds=min(calendar.step, DAY))
    first = calendar.moment(one.begin) if np.isfinite(one.begin) else None
    last = calendar.moment(one.end, ending=True) - grain if np.isfinite(one.end) else None
    return first, max(first, last) if first and last else last


def _window_in_words(one: Adjustment, calendar: Calendar) -> str:
    edges = (calendar.moment(edge) for edge in (one.begin, one.end) if np.isfinite(edge))
    with_clock = any(edge.time() != datetime.min.time() for edge in edges)
    moments = bounds(one, calendar)
    with_year = any(abs(moment - calendar.now) > NEAR for moment in moments if moment)
    first, last = (moment and _time_in_words(moment, calendar, with_clock, with_year) for moment in moments)
    if not (first and last):
        return f"from {first}" if first else f"until {last}" if last else "throughout"
    if first == last:
        return first
    day, _, month = first.partition(" ")
    return f"{day if month == last.partition(' ')[2] and calendar.dated and not with_clock else first} to {last}"


def in_words(one: Adjustment, calendar: Calendar) -> str:
    """Such as "3 to 5 July: up 200%". `--adjust` takes the same words."""
    change = _change_in_words(one)
    if one.shape == "cycle":
        peak = _time_in_words(calendar.start(round(one.begin)), calendar, calendar.step < DAY, with_year=True)
        return f"a cycle of {_number(one.period)} steps: {change} at its peak on {peak}"
    window = _window_in_words(one, calendar) + (f", {one.repeats}" if one.repeats else "")
    change = {"ramp": f"gradually {change}", "fade": f"{change}, fading"}.get(one.shape, change)
    return f"{window}: {change}" + (f" ({one.remark})" if one.remark else "")
