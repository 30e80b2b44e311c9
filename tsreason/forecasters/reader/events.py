"""An event as the network reads it, and the windows that its times mark out on a series' calendar."""

import math
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

import numpy as np

from tsreason.errors import InputError
from tsreason.forecasters.calendar import DAY, Calendar
from tsreason.forecasters.reader.patterns import Mention
from tsreason.forecasters.reader.times import Length, Moment, Stretch
from tsreason.records import Floats

# "set" names the new level, and "share" names it as a part of the usual one. A cycle's size is its amplitude, and a
# swing's the distance from trough to peak.
CHANGES = tuple("none zero up down set share cap floor between ignore cycle swing like".split())  # noqa: SIM905
SHAPES = ("step", "ramp", "fade")
DEGREES = ("plain", "slight", "strong")  # of a change with no stated size
STARTS = ("on", "from", "after", "peak", "trough")
ENDS = ("last", "stop")  # the last time affected, or the first that is not
ROLES = (*STARTS, *ENDS, "length", "size", "extra")
LINKS = ("end", "length", "size", "extra")
EITHER_ORDER = "could be day first or month first. Write it as 2024-03-05 or 5 March"
WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")


class Unusable(Exception):
    """An event that cannot be applied to a series. The message is the reason that the user is given."""


@dataclass(frozen=True)
class Event:
    change: str
    degree: str = "plain"
    past: bool = False  # it began before the forecast origin
    shape: str = "step"
    start: Mention | None = None
    start_role: str = "from"
    end: Mention | None = None
    end_role: str = "last"
    length: Mention | None = None  # how long it lasts, or a cycle's period
    size: Mention | None = None
    extra: Mention | None = (
        None  # the weekdays that it keeps to, the one that it is like, or the other bound of "between"
    )
    hours: tuple[Mention, Mention] | None = None  # of those weekdays, where the start and end are dates
    loose_hours: bool = False  # its sentence has times of day, and none plays a part in it
    date: Moment | None = None  # the nearest date in the caption, for a time of day that has none
    written: datetime | None = None  # of a dated note
    sentences: tuple[str, ...] = ()  # that it was read from

    def simplified(self) -> "Event":
        """One form for those that mean the same."""
        event = self
        if event.end and event.end == event.start:  # as "Monday to Friday" is one mention
            event = replace(event, end=None, start_role="on")
        if event.start and event.end and event.end.stand_in == "" and event.end.moment == Moment(relative="horizon"):
            event = replace(event, end=None, start_role="from")  # "until further notice"
        if event.end or event.length:  # "on Monday for three days" is from Monday
            event = replace(event, start_role="from") if event.start_role == "on" else event
        if event.change in ("zero", "ignore", "like"):
            event = replace(event, size=None)
        size = event.size
        if size and size.value is not None and event.change in ("up", "down", "set", "share"):
            if size.kind == "multiple" and size.value > 1 and event.change != "down":
                event = replace(event, change="up")
            elif (size.kind == "multiple" and size.value < 1) or (event.change != "up" and size.is_half):
                event = replace(event, change="share")
            elif size.value == 0 and event.change in ("set", "share"):
                event = replace(event, change="zero", size=None)
        return event

    @property
    def parts(self) -> list[Mention]:
        return [part for part in (self.start, self.end, self.length, self.size, self.extra) if part]

    @property
    def guessed(self) -> bool:
        return self.change in ("up", "down") and self.size is None

    @property
    def has_an_end(self) -> bool:
        return bool(self.start_role == "on" or self.end or self.length)

    @property
    def has_hours(self) -> bool:
        return any(part and part.moment and part.moment.clock for part in (self.start, self.end))

    @property
    def duration(self) -> Length | None:
        return self.length.length if self.length else None

    @property
    def weekdays(self) -> frozenset[int] | None:
        return self.extra.weekdays if self.extra and self.change != "like" else None


@dataclass(frozen=True, eq=False)
class Window:
    """Positions on the calendar. `begin` is None if the caption gives no start."""

    begin: float | None
    end: float
    share: Floats | float = 1.0
    repeats: str = ""  # what the share keeps to, in words

    @property
    def first(self) -> float:
        """The earliest position that is known to be in it."""
        return self.end - 1 if self.begin is None else self.begin


def _dated(moment: Moment, *others: Moment | None) -> Moment:
    """A bare time of day takes the first date on offer."""
    date = next((other for other in others if other and not other.clock_only), None)
    return replace(date, clock=moment.clock, part=None) if moment.clock_only and date else moment


def _stretches(event: Event, start: Moment | None, end: Moment | None, calendar: Calendar) -> list[list[Stretch]]:
    """Each possible pair of the start's stretch and the end's. A lone time is a pair of one."""
    if start is None or end is None:
        lone = start or end
        return [[one] for one in lone.stretches(calendar.now, calendar, event.past)] if lone else []
    if start.precision >= end.precision or (event.past and not start.precision):  # the surer one places the other
        return [
            [one, later[0]]
            for one in start.stretches(calendar.now, calendar, event.past)
            if (later := [other for other in end.stretches(one[0], calendar, False) if other[1] > one[0]])
        ]
    return [
        [earlier[-1], other]
        for other in end.stretches(calendar.now, calendar, False)
        if (earlier := [one for one in start.stretches(other[0], calendar, event.past) if one[0] < other[1]])
    ]


def _window(event: Event, pair: list[Stretch], has_start: bool, calendar: Calendar) -> Window:
    length = event.duration
    low, high = calendar.window(*pair[-1])
    if not has_start:
        end = high if event.end_role == "last" else low
        return Window(end - length.steps(calendar) if length else None, end)
    begin, after = calendar.window(*pair[0])
    if event.start_role in ("peak", "trough"):
        return Window((begin + after - 1) / 2, after)
    if len(pair) == 2:
        return Window(after if event.start_role == "after" else begin, high if event.end_role == "last" else low)
    if event.start_role == "after":
        return Window(after, after + (length.steps(calendar) if length else np.inf))
    if length:
        return Window(begin, calendar.position(length.after(calendar.moment(begin), calendar)))
    if event.start_role == "on" and pair[0][1] - pair[0][0] <= timedelta(seconds=1) and after - begin < 1:
        if calendar.step > 3600:
            raise Unusable("it names a time of day, and not how long the change lasts")
        return Window(math.floor(begin), math.floor(begin) + 1)
    return Window(begin, after if event.start_role == "on" else np.inf)


def _likeliest(windows: list[Window], past: bool, lean: int, calendar: Calendar) -> Window | None:
    """Of the years, months or weeks that a partial date fits, the one that the tense points to."""

    def reach(window: Window) -> float:
        return window.end if np.isfinite(window.end) else window.first + 1

    before = [window for window in windows if window.first < calendar.present][-1:]
    ahead = [window for window in windows if reach(window) > calendar.present][:1]
    if windows and windows[0].begin is None:  # a state that is still to end, if it can be
        past = past and not (ahead and ahead[0].first < calendar.steps)
    order = before + ahead if lean < 0 or (past and not lean) else ahead + before
    seen = [window for window in order if reach(window) > 0 and window.first < calendar.steps]
    return next(iter(order if lean or not past else seen or order), None)


def _recurring(event: Event, start: Moment | None, end: Moment | None, calendar: Calendar) -> tuple[Floats, str]:
    """The share of each step that falls on the event's weekdays and, if it names hours, within them. Also in words."""
    assert event.weekdays
    low, high = 0.0, DAY
    if event.hours:
        start, end = (mention.moment for mention in event.hours)
    if start and start.clock and start.clock_only:
        low, high = start.clock[0], end.clock[1] if end and end.clock else start.clock[1]
        if event.duration:
            high = low + event.duration.steps(calendar) * calendar.step
    within = np.linspace(0, calendar.step, min(max(round(calendar.step / 3600), 1), 168), endpoint=False)
    days, clock = np.divmod(calendar.starts[:, None] + within - low, DAY)
    weekday = (days + 3) % 7  # 1 January 1970 was a Thursday
    share = (np.isin(weekday, list(event.weekdays)) & (clock < ((high - low) % DAY or DAY))).mean(axis=1)
    names = [f"{WEEKDAYS[day]}s" for day in sorted(event.weekdays)]
    days_in_words = {7: "every day"}.get(len(names), "on " + ", ".join(names))
    first, last = (f"{datetime.min + timedelta(seconds=time % DAY):%H:%M}" for time in (low, high - 1))
    return share, days_in_words + f" from {first} to {last}" * (high - low != DAY)


def placeable(event: Event, calendar: Calendar) -> bool:
    """A series with no timestamps can only place times that count from its origin."""
    moments = [mention.moment for mention in (event.start, event.end) if mention and mention.moment]
    return calendar.dated or (all(moment.relative and not moment.clock for moment in moments) and not event.weekdays)


def window_of(event: Event, calendar: Calendar) -> Window | None:
    """None if the times cannot be put in order."""
    start, end = (mention.moment if mention else None for mention in (event.start, event.end))
    share: Floats | float = 1.0
    repeats = ""
    if event.weekdays:
        share, repeats = _recurring(event, start, end, calendar)
        if start and start.clock_only:
            start, end, event = None, None, replace(event, length=None)
        if (
            start is None and end is None and not event.length
        ):  # it may have held throughout, and then the history already shows it
            return Window(-np.inf if event.past else calendar.present, np.inf, share, repeats)
    if start is None and end is None:
        steps = event.duration.steps(calendar) if event.duration else np.inf
        low, high = sorted((calendar.present, calendar.present + (-steps if event.past else steps)))
        return Window(low, high, share, repeats)
    if start and end and start.clock_only and end.clock and not end.clock_only and (start.clock or ()) > end.clock:
        start = Moment(clock=start.clock, base=replace(end, clock=None), side="before")  # "from 3 pm to 8 am on Friday"
    if start:
        start = _dated(start, end, event.date)
    elif end:
        end = _dated(end, event.date)
    found = []
    swappable = any(moment and moment.swapped() != moment for moment in (start, end))
    for swap in (False, True) if swappable else (False,):
        first, last = (moment.swapped() if moment and swap else moment for moment in (start, end))
        windows = [_window(event, pair, bool(start), calendar) for pair in _stretches(event, first, last, calendar)]
        lean = (start or end or Moment()).lean
        if first and last and not (first.precision or event.past or lean < 0):  # "Monday to Thursday" has yet to begin
            today = calendar.present - max(DAY / calendar.step - 1, 0)
            windows = [window for window in windows if window.first >= today] or windows
        if window := _likeliest(windows, event.past, lean, calendar):
            found.append(replace(window, share=share, repeats=repeats))
    return _one_order(found, event, calendar)


def _one_order(windows: list[Window], event: Event, calendar: Calendar) -> Window | None:
    """Choose between day-first and month-first, if only one of them puts the event where its tense says."""
    low, high = (0, calendar.present) if event.past else (calendar.present, calendar.steps)
    fitting = [window for window in windows if low <= window.first < high]
    fitting = [window for window in fitting if window.end <= high] or fitting
    if len(fitting) > 1:
        if any(part and part.moment and part.moment.year for part in (event.start, event.end)):
            raise InputError(f"A date in the caption {EITHER_ORDER}.")
        raise Unusable(f"a date in it {EITHER_ORDER}")
    return next(iter(fitting or windows), None)
