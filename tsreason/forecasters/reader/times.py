"""Times as a caption gives them, partial or relative, and the stretches of a calendar that they can stand for."""

from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import Literal

from dateutil.relativedelta import relativedelta

from tsreason.forecasters.calendar import DAY, Calendar
from tsreason.forecasters.reader.holidays import day_of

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
class Part:
    """Of a longer time: "the end of", "the second week of", "the rest of"."""

    side: Literal["first", "last", "middle", "rest"]
    length: Length | None = None
    share: float = 1 / 3  # if it has no length
    skipped: int = 0  # lengths that come before it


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
    part: Part | None = None
    holiday: str = ""  # one that moves from year to year
    # A time that is named by another: "the week of 8 July", "the day after", "that Thursday".
    base: "Moment | None" = None
    side: Literal["", "from", "until", "around", "after", "before", "soon after"] = ""
    swappable: bool = False  # 3/5/2024, held with the day first

    @property
    def clock_only(self) -> bool:
        return self.clock is not None and replace(self, clock=None) == Moment()

    @property
    def is_an_instant(self) -> bool:
        """As "9 am" is, and "the morning" is not."""
        return self.clock is not None and self.clock[1] - self.clock[0] <= 1

    @property
    def precision(self) -> int:
        """How seldom it recurs: 0 for each week, then each month, each year and never."""
        if self.base and self.side != "soon after":
            return self.base.precision
        return 3 if self.fixed else 2 if self.month or self.holiday else 1 if self.day else 0

    @property
    def fixed(self) -> bool:
        """Whether it stands for one stretch, whatever else the caption says."""
        return self.year is not None or bool(self.relative)

    def repeats(self, other: "Moment | None") -> bool:
        """As "that day" repeats the date before it."""
        return other is not None and self == Moment(length=other.length, base=other, side="around")

    def swapped(self) -> "Moment":
        if self.base:
            return replace(self, base=self.base.swapped())
        return replace(self, month=self.day, day=self.month) if self.swappable else self

    def stretches(self, near: datetime, calendar: Calendar, past: bool) -> list[Stretch]:
        """In order, those within about a cycle of `near`."""
        if self.base and self.side == "soon after":
            return self._soon_after(self.base, near, calendar, past)
        if self.base:
            whole = [self._beside(*stretch, calendar) for stretch in self.base.stretches(near, calendar, past)]
        elif self.relative:
            whole = [self._counted(calendar, past)]
        else:
            whole = [(day, self.length.after(day, calendar)) for day in self._days(near)]
        return [self._narrowed(*stretch, calendar) for stretch in whole]

    def _soon_after(self, base: "Moment", near: datetime, calendar: Calendar, past: bool) -> list[Stretch]:
        """A bare day goes with a coming date before it in its sentence: in its month, or within three days."""
        alone = replace(self, base=None, side="")
        coming = [stretch for stretch in base.stretches(calendar.now, calendar, False) if stretch[1] > calendar.now]
        if coming and not past and coming[0][0] - calendar.now < timedelta(days=120):
            begin, end = coming[0]
            for day in alone.stretches(begin, calendar, past):
                in_month = day[0] >= begin and (day[0].year, day[0].month) == (begin.year, begin.month)
                if in_month if self.day else timedelta(0) <= day[0] - end < timedelta(days=3):
                    return [day]
        return alone.stretches(near, calendar, past)

    def _beside(self, begin: datetime, end: datetime, calendar: Calendar) -> Stretch:
        """From the stretch of its base."""
        day = _floor(begin, "day")
        if self.weekday is not None:
            nearest = day if end - begin > timedelta(days=3) else day - timedelta(days=3)
            after = _floor(end - timedelta(seconds=1), "day") + timedelta(days=1)
            earliest = {"after": after, "before": day - timedelta(days=7)}.get(self.side, nearest)
            first = earliest + timedelta(days=(self.weekday - earliest.weekday()) % 7)
        elif self.side == "around":  # "the week of" a Sunday begins on it, as American weeks do
            first = day if day.weekday() == 6 and self.length.unit == "week" else _floor(day, self.length.unit)
        elif self.side in ("until", "before"):
            first = self.length.after(end if self.side == "until" else day, calendar, -1)
        else:
            first = end if self.side == "after" else day
        return first, self.length.after(first, calendar)

    def _days(self, near: datetime) -> list[datetime]:
        if self.holiday:
            years = range(near.year - 2, near.year + 3)
            return [datetime.combine(day_of(self.holiday, year), datetime.min.time()) for year in years]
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
        if self.relative == "number" and calendar.dated and one.unit == "week" and 1 <= count <= 53:
            firsts = (datetime.fromisocalendar(now.year + apart, 1, 1) for apart in (-1, 0, 1))
            begin = min((one.after(first, calendar, count - 1) for first in firsts), key=lambda day: abs(day - now))
        elif self.relative == "number":  # of the horizon if it can be, and otherwise of the whole series
            ahead = not past and count * one.steps(calendar) <= calendar.steps - calendar.origin
            begin = one.after(now if ahead else calendar.first, calendar, count - 1)
            step = calendar.numbered(count)
            if not calendar.dated and (not ahead or calendar.origin <= step < calendar.steps):
                begin = calendar.start(step)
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
        side, length = self.part.side, self.part.length
        if side == "rest":
            return min(max(begin, calendar.now), end), end
        if length is None:
            piece = timedelta(days=max(int((end - begin).days * self.part.share), 1))
            low = {"first": begin, "middle": begin + piece, "last": end - piece}[side]
            return low, low + piece
        if side == "last":
            return length.after(end, calendar, -1), end
        return length.after(begin, calendar, self.part.skipped), length.after(begin, calendar, self.part.skipped + 1)


def _floor(moment: datetime, unit: str) -> datetime:
    midnight = datetime(moment.year, moment.month, moment.day)
    if unit in MONTHS:
        return midnight.replace(month=(moment.month - 1) // MONTHS[unit] * MONTHS[unit] + 1, day=1)
    if unit in ("week", "fortnight"):
        return midnight - timedelta(days=moment.weekday())
    return moment - (moment - midnight) % timedelta(seconds=SECONDS.get(unit, 1))
