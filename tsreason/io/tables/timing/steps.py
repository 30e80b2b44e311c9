"""The step between readings: finding it from their timestamps, its calendar periods, and the season that it implies."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from pandas.tseries.frequencies import to_offset

from tsreason.errors import InputError

Ints = NDArray[np.int64]  # clock readings are microseconds since 1970
SECOND, MINUTE, HOUR, DAY, WEEK = (10**6 * seconds for seconds in (1, 60, 3600, 86400, 7 * 86400))
_MONDAY = np.datetime64("1970-01-05")
MONTHLY = ("MS", "ME", "BMS", "BME", "M")  # "M" keeps the day of the month
_MONTH_NAMES = ("JAN", "FEB", "MAR", "APR", "MAY", "JUN", "JUL", "AUG", "SEP", "OCT", "NOV", "DEC")
_FIXED = {"D": DAY, "h": HOUR, "min": MINUTE, "s": SECOND, "ms": 1000, "us": 1}
_WORDS = {
    "yearly": "YS",
    "annual": "YS",
    "quarterly": "QS",
    "monthly": "MS",
    "weekly": "W",
    "business": "B",
    "daily": "D",
    "hourly": "h",
    "half_hourly": "30min",
    "minutely": "min",
}
_OLD_ALIASES = {"H": "h", "T": "min", "S": "s", "M": "ME", "Q": "QE", "Y": "YE", "A": "YE", "d": "D", "w": "W"}


@dataclass(frozen=True)
class Step:
    """`count` microseconds ("us"), business days ("B"), half months ("SMS", "SME") or months (`MONTHLY`)."""

    unit: str
    count: int = 1
    phase: int = 0  # shifts where periods of several units begin, by so many of the `unit`

    @property
    def length(self) -> int:
        """In microseconds, roughly."""
        return self.count * {"us": 1, "B": DAY, "SMS": 15 * DAY, "SME": 15 * DAY}.get(self.unit, 30 * DAY)

    @property
    def season(self) -> int:
        """Steps in the shortest calendar cycle that is longer than a step, or 1 if they do not divide it."""
        if self.unit != "us":
            cycle = {"B": 5, "SMS": 24, "SME": 24}.get(self.unit, 12)
        elif self.count < MINUTE:
            cycle = MINUTE if self.count <= SECOND else HOUR
        else:
            cycle = DAY if self.count < DAY else WEEK if self.count < WEEK else 52 * WEEK
        return cycle // self.count if cycle % self.count == 0 else 1


def step_of(offset: Any) -> Step | None:
    """The step of a pandas offset, if it is one of ours."""
    name = offset.rule_code.split("-")[0] if type(offset) is not pd.DateOffset else "M"
    if name == "M":
        return Step("M", offset.n * offset.kwds["months"]) if set(offset.kwds) - {"day"} == {"months"} else None
    if name in _FIXED or name == "W":
        return Step("us", offset.n * _FIXED.get(name, WEEK))
    months = 3 if "Q" in name else 12 if "Y" in name else 1
    unit = name.replace("Q", "M").replace("Y", "M")
    return Step(unit, offset.n * months) if unit in (*MONTHLY, "B", "SMS", "SME") else None


def parse_step(freq: str) -> Step:
    """A step from a pandas alias such as "15min", or from a word such as "weekly"."""
    count = freq[: len(freq) - len(freq.lstrip("0123456789"))]
    name = freq[len(count) :].strip(" _")
    name = _WORDS.get(name.lower()) or {"seconds": "s", "minutes": "min", "hours": "h"}.get(name, name)
    try:
        step = step_of(to_offset(count + _OLD_ALIASES.get(name, name)))
    except (ValueError, OverflowError):
        step = None
    if step is None or not 0 < step.count <= 366 * DAY:
        raise InputError(f"{freq!r} is not a frequency. Use one such as 15min, h, D, B, W, MS, ME, QS or YS.")
    return step


def require_calendar_periods(freq: str) -> None:
    """Refuse to resample to periods such as years from July, which would silently become calendar years."""
    name, _, anchor = freq.partition("-")
    usual = ("MON", "SUN") if name.endswith("W") else ("JAN",) if name.endswith("S") else ("DEC",)
    if anchor and anchor.upper() not in usual:
        raise InputError(
            f"Rows are resampled to weeks from Monday and to calendar quarters and years, not to {freq}. "
            f"Give --freq {name}, or resample the table first."
        )


def days_of(clock: Ints) -> NDArray[np.datetime64]:
    return (clock // DAY).astype("datetime64[D]")


def period_numbers(unit: str, days: NDArray[np.datetime64]) -> Ints:
    """The number of the business day, half month or month that holds each day."""
    if unit == "B":
        return np.busday_count(_MONDAY, np.busday_offset(days, 0, roll="backward"))
    months = days.astype("datetime64[M]")
    if unit in MONTHLY:
        return months.astype(np.int64)
    return 2 * months.astype(np.int64) + ((days - months).astype(np.int64) >= (14 if unit == "SMS" else 15))


def anchor_days(unit: str, periods: Ints, day: int) -> NDArray[np.datetime64]:
    """The day that stands for each period. `day` counts from 0, and serves "M"."""
    if unit == "B":
        return np.busday_offset(_MONDAY, periods)
    months = (periods if unit in MONTHLY else periods // 2).astype("datetime64[M]")
    first, last = months.astype("datetime64[D]"), (months + 1).astype("datetime64[D]") - 1
    if unit in ("BMS", "BME"):
        return np.busday_offset(first, 0, "forward") if unit == "BMS" else np.busday_offset(last, 0, "backward")
    if unit in ("SMS", "SME"):
        return np.where(periods % 2, first + 14, first) if unit == "SMS" else np.where(periods % 2, last, first + 14)
    return {"MS": first, "ME": last, "M": np.minimum(first + day, last)}[unit]


def usual_day(days: NDArray[np.datetime64]) -> int:
    return int(np.bincount((days - days.astype("datetime64[M]")).astype(np.int64)).argmax())


def _calendar_step(clock: Ints, least_share: float) -> Step | None:
    """The step in months or half months whose anchor days the most readings, and enough of them, are on."""
    days = days_of(clock)
    day, best, found = usual_day(days), 0.0, None
    for unit in (*MONTHLY, "SMS", "SME"):
        periods = period_numbers(unit, days)
        gaps = np.diff(periods)
        share = float((anchor_days(unit, periods, day) == days).mean())
        if gaps.all() and share >= least_share and share > best and (unit in MONTHLY or gaps.min() == 1):
            best, found = share, Step(unit, int(np.gcd.reduce(gaps)))
        if best == 1:
            break
    return found


def nearly_even(clock: Ints, size: int) -> tuple[int, Ints] | None:
    """The first step and the positions, if every reading is near a step of its own, as a logger's are."""
    positions = np.concatenate([[0], np.rint(np.diff(clock) / size).astype(np.int64).cumsum()])
    starts = clock - positions * size
    if not np.diff(positions).all() or np.ptp(starts) > 0.45 * size:
        return None
    start = int(np.sort(starts[-9:])[len(starts[-9:]) // 2])  # the latest readings set the phase of the forecast
    unit = min(size, DAY)
    rounded = (start + unit // 2) // unit * unit
    return (rounded if abs(rounded - start) <= unit // 30 else start), positions


def find_step(clock: Ints) -> Step | None:
    """The step between sorted, distinct readings, some of which may be absent."""
    if len(clock) < 2:
        return None
    sizes, counts = np.unique(np.diff(clock), return_counts=True)
    shortest = int(sizes[0])
    if shortest >= 12 * DAY and (step := _calendar_step(clock, 1.0)):
        return step
    # The shortest gap must be common: one stray reading does not halve the step.
    common = counts[0] >= min(counts.max(), max(3, counts.max() / 4))
    # Times that are written to the minute are all whole minutes apart, however unevenly they come.
    only_rounded = shortest < 5 * MINUTE and len(clock) > 20 and counts[0] < len(clock) / 4
    if not (sizes % shortest).any() and common and not only_rounded:
        weekdays = shortest == DAY and len(sizes) > 1 and np.is_busday(days_of(clock)).all()
        crosses_weekend = weekdays and np.ptp((days_of(clock) - _MONDAY).astype(np.int64) // 7) > 0
        return Step("B") if crosses_weekend else Step("us", shortest)
    if shortest >= 12 * DAY and (step := _calendar_step(clock, 0.5)):
        return step
    usual = float(np.median(np.diff(clock)))
    unit = next(size for size in _FIXED.values() if size <= 1.1 * usual)
    size = round(usual / unit) * unit
    if len(clock) < 4 or not nearly_even(clock, size):
        return None
    weekdays = size == DAY and clock[-1] - clock[0] > WEEK and np.is_busday(days_of(clock)).all()
    return Step("B") if weekdays else Step("us", size)


def counted_from(moment: int, step: Step) -> Step:
    """The calendar has no fortnights or five-month periods, so these begin with a reading's week or month."""
    if step.unit == "us":
        if DAY % step.count == 0:
            return step
        begin, _ = period_of(moment, Step("us", DAY if step.count % WEEK else WEEK))
        return replace(step, phase=begin - period_of(begin, step)[0])
    if step.unit != "B" and (12 if step.unit in MONTHLY else 24) % step.count == 0:
        return step
    number = int(period_numbers(step.unit, days_of(np.array([moment])))[0])
    unit = next(months for months in (12, 3, 1) if step.count % months == 0) if step.unit in MONTHLY else 1
    return replace(step, phase=(number - number % unit) % step.count)


def period_edges(moment: int, step: Step, count: int) -> Ints:
    """Where the period that holds a clock reading begins, and where it and those after it end, `count` in all."""
    if step.unit == "us":
        zero = step.phase + (0 if step.count % WEEK else 4 * DAY)  # weeks begin on Monday
        begin = moment - (moment - zero) % step.count
        return begin + step.count * np.arange(count + 1)
    number = int(period_numbers(step.unit, days_of(np.array([moment])))[0])
    edges = number - (number - step.phase) % step.count + step.count * np.arange(count + 1)
    if step.unit == "SME":
        days = anchor_days("SME", edges - 1, 0) + 1
    else:
        days = anchor_days("MS" if step.unit in MONTHLY else step.unit, edges, 0)
    return days.astype(np.int64) * DAY


def period_of(moment: int, step: Step) -> tuple[int, int]:
    """The beginning and the end of the calendar's hour, week or quarter, say, that holds a clock reading."""
    begin, end = period_edges(moment, step, 1)
    return int(begin), int(end)


def steps_between(edges: Ints, start: int, step: Step) -> Ints:
    """How many steps lie between each edge and the next, of those that run both ways from the clock reading `start`."""
    if step.unit == "us":
        return np.diff((edges - 1 - start) // step.count)
    first_day = days_of(np.array([start]))
    periods = period_numbers(step.unit, days_of(edges))
    latest_before = periods - (anchor_days(step.unit, periods, usual_day(first_day)) >= days_of(edges))
    return np.diff((latest_before - period_numbers(step.unit, first_day)[0]) // step.count)


def neighbours(clock: Ints, step: Step) -> tuple[int, int]:
    """When the readings before the first and after the last would be."""
    if step.unit == "us":
        return int(clock[0]) - step.count, int(clock[-1]) + step.count
    periods = period_numbers(step.unit, days_of(clock[[0, -1]])) + np.array([-step.count, step.count])
    before, after = anchor_days(step.unit, periods, usual_day(days_of(clock))).astype(np.int64) * DAY
    return int(before), int(after)


def offset_of(first: pd.Timestamp, step: Step) -> Any:
    if step.unit == "us":
        if step.count % WEEK == 0:
            return pd.offsets.Week(step.count // WEEK, weekday=first.weekday())
        name, size = next((name, size) for name, size in _FIXED.items() if step.count % size == 0)
        return to_offset(f"{step.count // size}{name}")
    if step.unit == "M":
        return pd.DateOffset(months=step.count, day=first.day)  # the 30th comes back after February
    for letter, months in (("Y", 12), ("Q", 3)):
        if step.unit in MONTHLY and step.count % months == 0:
            month = _MONTH_NAMES[(first.month - 1) % months + (12 - months) * step.unit.endswith("E")]
            return to_offset(f"{step.count // months}{step.unit.replace('M', letter)}-{month}")
    return to_offset(f"{step.count}{step.unit}")


def alias(step: Step) -> str:
    """A step as --freq takes it."""
    unit = "MS" if step.unit == "M" else step.unit
    return str(offset_of(pd.Timestamp("2001-01-01"), Step(unit, step.count)).freqstr).partition("-")[0]
