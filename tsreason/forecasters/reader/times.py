"""Times as a caption gives them, partial or relative, and the stretches of a calendar that they can stand for."""

from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import Literal

from dateutil.relativedelta import relativedelta

from tsreason.forecasters.calendar import DAY, Calendar

Stretch = tuple[datetime, datetime]  # the end is not part of it

SECONDS = {"second": 1, "minute": 60, "hour": 3600, "day": DAY, "week": 7 * DAY, "fortnight": 14 * DAY}
MONTHS = {"month": 1, "quarter": 3, "year": 12, "decade": 120}


@dataclass(frozen=True)
class Length:
    count: float
    unit: str  # a key of SECONDS or MONTHS, or "step"

    def after(self, moment: datetime, calendar: Calendar, times: float = 1) -> datetime:
        """Where the series has no timestamps, every unit is a step."""
        count = self.count * times
        if self.unit == "step" or not calendar.dated:
            return calendar.start(round(calendar.position(moment) + count))
        if self.unit in SECONDS:
            return moment + timedelta(seconds=count * SECONDS[self.unit])
        months, part = divmod(count * MONTHS[self.unit], 1)
        return moment + relativedelta(months=int(months)) + timedelta(days=round(30 * part))

    def steps(self, calendar: Calendar) -> float:
        if self.unit == "step" or not calendar.dated:
            return self.count
        if self.unit in SECONDS:
            return self.count * SECONDS[self.unit] / calendar.step
        step = calendar.step / (365.25 / 12 * DAY)
        return self.count * MONTHS[self.unit] / (round(step) if step > 0.9 else step)


ONE_DAY, ONE_STEP = Length(1, "day"), Length(1, "step")


@dataclass(frozen=True)
class Moment:
    """A named time. What its words leave open is None."""

    year: int | None = None
    month: int | None = None
    day: int | None = None
    weekday: int | None = None
    length: Length = ONE_DAY
    clock: tuple[float, float] | None = None  # seconds from midnight
    # A time that counts from the forecast origin, by `length`: "the next 3 days" is a run, "in 3 days" an offset,
    # "next month" a shift by whole calendar units, and "day 3" a number.
    relative: Literal["", "run", "offset", "shift", "number", "horizon"] = ""
    lean: int = 0  # 1 for "next Friday", -1 for "last Friday"
    part: tuple[Literal["first", "last", "middle"], Length | None] | None = None  # "the end of", "the first week of"
    swappable: bool = False  # 3/5/2024, held with the day first

    @property
    def clock_only(self) -> bool:
        return self.clock is not None and replace(self, clock=None) == Moment()

    @property
    def fixed(self) -> bool:
        """Whether it stands for one stretch, whatever else the caption says."""
        return self.year is not None or bool(self.relative)

    def swapped(self) -> "Moment":
        return replace(self, month=self.day, day=self.month) if self.swappable else self

    def stretches(self, near: datetime, calendar: Calendar, past: bool) -> list[Stretch]:
        """In order, those within about a cycle of `near`."""
        if self.relative:
            whole = [self._counted(calendar, past)]
        else:
            whole = [(day, self.length.after(day, calendar)) for day in self._days(near)]
        return [self._narrowed(*stretch, calendar) for stretch in whole]

    def _days(self, near: datetime) -> list[datetime]:
        if self.year is None and self.month is None and self.day is None:
            days = (_floor(near, "day") + timedelta(days=count) for count in range(-8, 9))
            return [day for day in days if self.weekday in (None, day.weekday())]
        if self.year is not None:
            months = [(self.year, self.month or 1)]
        elif self.month is not None:
            months = [(near.year + count, self.month) for count in range(-2, 3)]
        else:
            months = [((other := near + relativedelta(months=count)).year, other.month) for count in range(-2, 3)]
        found = []
        for year, month in months:
            with suppress(ValueError):  # not every month has this day
                found.append(datetime(year, month, self.day or 1))
        return [day for day in found if day.weekday() == self.weekday] or found

    def _counted(self, calendar: Calendar, past: bool) -> Stretch:
        now, latest = calendar.now, calendar.latest
        count, one = self.length.count, Length(1, self.length.unit)
        if self.relative == "horizon":
            return calendar.start(calendar.origin), calendar.start(calendar.steps)
        if self.relative == "run":
            edge = self.length.after(now, calendar)
            return min(now, edge), max(now, edge)
        if self.relative == "number":  # of the horizon if it can be, and otherwise of the whole series
            ahead = not past and count * one.steps(calendar) <= calendar.steps - calendar.origin
            begin = one.after(now if ahead else calendar.first, calendar, count - 1)
        elif not calendar.dated:
            begin = one.after(latest if count or past else now, calendar, count)
        elif self.relative == "offset":
            begin, one = self.length.after(latest, calendar), ONE_STEP
            if self.length.unit not in ("second", "minute", "hour", "step"):
                begin, one = _floor(begin, "day"), ONE_DAY
        else:  # "today" is the day of the latest reading, but a week that has just ended is "last week"
            base = latest if count > 0 or (past and not count) or (count < 0 and one == ONE_DAY) else now
            begin = one.after(_floor(base, one.unit), calendar, count)
        return begin, one.after(begin, calendar)

    def _narrowed(self, begin: datetime, end: datetime, calendar: Calendar) -> Stretch:
        if self.clock is not None:
            return begin + timedelta(seconds=self.clock[0]), begin + timedelta(seconds=self.clock[1])
        if self.part is None:
            return begin, end
        side, length = self.part
        if length is None:
            third = timedelta(days=max((end - begin).days // 3, 1))
            low = {"first": begin, "middle": begin + third, "last": end - third}[side]
            return low, low + third
        return (begin, length.after(begin, calendar)) if side == "first" else (length.after(end, calendar, -1), end)


def _floor(moment: datetime, unit: str) -> datetime:
    midnight = datetime(moment.year, moment.month, moment.day)
    if unit in MONTHS:
        return midnight.replace(month=(moment.month - 1) // MONTHS[unit] * MONTHS[unit] + 1, day=1)
    if unit in ("week", "fortnight"):
        return midnight - timedelta(days=moment.weekday())
    return moment - (moment - midnight) % timedelta(seconds=SECONDS.get(unit, 1))
