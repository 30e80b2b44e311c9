"""From timestamps to a regular index: the step between them, where each falls, and the season that it implies."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from pandas.tseries.frequencies import to_offset

from tsreason.errors import InputError

Ints = NDArray[np.int64]  # clock readings are microseconds since 1970

MAX_LENGTH = 10_000_000
SECOND, MINUTE, HOUR, DAY, WEEK = (10**6 * seconds for seconds in (1, 60, 3600, 86400, 7 * 86400))
_MONDAY = np.datetime64("1970-01-05")
_MONTHLY = ("MS", "ME", "BMS", "BME", "M")  # "M" keeps the day of the month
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


class Uneven(InputError):
    """A series whose timestamps give no step."""

    def __init__(self, fault: str, at: int | None = None) -> None:
        super().__init__(f"{fault} Correct that, or give --freq.")
        self.fault = fault
        self.at = at  # the position of the timestamp that is to blame, if one is


@dataclass(frozen=True)
class Step:
    """`count` microseconds ("us"), business days ("B"), half months ("SMS", "SME") or months (`_MONTHLY`)."""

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


@dataclass(frozen=True, eq=False)
class Placed:
    """Where the rows of one series fall."""

    index: pd.DatetimeIndex
    positions: Ints
    step: Step
    moved: int  # rows whose timestamp is not exactly that of their step
    reach: int  # the steps up to and including the moment that the index was asked to run through
    shortened: bool = False  # whether it took the table's step, though it keeps to a longer one of its own


def step_of(offset: Any) -> Step | None:
    """The step of a pandas offset, if it is one of ours."""
    name = offset.rule_code.split("-")[0] if type(offset) is not pd.DateOffset else "M"
    if name == "M":
        return Step("M", offset.n * offset.kwds["months"]) if set(offset.kwds) - {"day"} == {"months"} else None
    if name in _FIXED or name == "W":
        return Step("us", offset.n * _FIXED.get(name, WEEK))
    months = 3 if "Q" in name else 12 if "Y" in name else 1
    unit = name.replace("Q", "M").replace("Y", "M")
    return Step(unit, offset.n * months) if unit in (*_MONTHLY, "B", "SMS", "SME") else None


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


def _days(clock: Ints) -> NDArray[np.datetime64]:
    return (clock // DAY).astype("datetime64[D]")


def _periods(unit: str, days: NDArray[np.datetime64]) -> Ints:
    """The number of the business day, half month or month that holds each day."""
    if unit == "B":
        return np.busday_count(_MONDAY, np.busday_offset(days, 0, roll="backward"))
    months = days.astype("datetime64[M]")
    if unit in _MONTHLY:
        return months.astype(np.int64)
    return 2 * months.astype(np.int64) + ((days - months).astype(np.int64) >= (14 if unit == "SMS" else 15))


def _anchors(unit: str, periods: Ints, day: int) -> NDArray[np.datetime64]:
    """The day that stands for each period. `day` counts from 0, and serves "M"."""
    if unit == "B":
        return np.busday_offset(_MONDAY, periods)
    months = (periods if unit in _MONTHLY else periods // 2).astype("datetime64[M]")
    first, last = months.astype("datetime64[D]"), (months + 1).astype("datetime64[D]") - 1
    if unit in ("BMS", "BME"):
        return np.busday_offset(first, 0, "forward") if unit == "BMS" else np.busday_offset(last, 0, "backward")
    if unit in ("SMS", "SME"):
        return np.where(periods % 2, first + 14, first) if unit == "SMS" else np.where(periods % 2, last, first + 14)
    return {"MS": first, "ME": last, "M": np.minimum(first + day, last)}[unit]


def _usual_day(days: NDArray[np.datetime64]) -> int:
    return int(np.bincount((days - days.astype("datetime64[M]")).astype(np.int64)).argmax())


def _calendar_step(clock: Ints, least_share: float) -> Step | None:
    """The step in months or half months whose anchor days the most readings, and enough of them, are on."""
    days = _days(clock)
    day, best, found = _usual_day(days), 0.0, None
    for unit in (*_MONTHLY, "SMS", "SME"):
        periods = _periods(unit, days)
        gaps = np.diff(periods)
        share = float((_anchors(unit, periods, day) == days).mean())
        if gaps.all() and share >= least_share and share > best and (unit in _MONTHLY or gaps.min() == 1):
            best, found = share, Step(unit, int(np.gcd.reduce(gaps)))
        if best == 1:
            break
    return found


def _nearly_even(clock: Ints, size: int) -> tuple[int, Ints] | None:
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
        weekdays = shortest == DAY and len(sizes) > 1 and np.is_busday(_days(clock)).all()
        crosses_weekend = weekdays and np.ptp((_days(clock) - _MONDAY).astype(np.int64) // 7) > 0
        return Step("B") if crosses_weekend else Step("us", shortest)
    if shortest >= 12 * DAY and (step := _calendar_step(clock, 0.5)):
        return step
    usual = float(np.median(np.diff(clock)))
    unit = next(size for size in _FIXED.values() if size <= 1.1 * usual)
    size = round(usual / unit) * unit
    if len(clock) < 4 or not _nearly_even(clock, size):
        return None
    weekdays = size == DAY and clock[-1] - clock[0] > WEEK and np.is_busday(_days(clock)).all()
    return Step("B") if weekdays else Step("us", size)


def counted_from(moment: int, step: Step) -> Step:
    """The calendar has no fortnights or five-month periods, so these begin with a reading's week or month."""
    if step.unit == "us":
        if DAY % step.count == 0:
            return step
        begin, _ = period_of(moment, Step("us", DAY if step.count % WEEK else WEEK))
        return replace(step, phase=begin - period_of(begin, step)[0])
    if step.unit != "B" and (12 if step.unit in _MONTHLY else 24) % step.count == 0:
        return step
    number = int(_periods(step.unit, _days(np.array([moment])))[0])
    unit = next(months for months in (12, 3, 1) if step.count % months == 0) if step.unit in _MONTHLY else 1
    return replace(step, phase=(number - number % unit) % step.count)


def period_edges(moment: int, step: Step, count: int) -> Ints:
    """Where the period that holds a clock reading begins, and where it and those after it end, `count` in all."""
    if step.unit == "us":
        zero = step.phase + (0 if step.count % WEEK else 4 * DAY)  # weeks begin on Monday
        begin = moment - (moment - zero) % step.count
        return begin + step.count * np.arange(count + 1)
    number = int(_periods(step.unit, _days(np.array([moment])))[0])
    edges = number - (number - step.phase) % step.count + step.count * np.arange(count + 1)
    if step.unit == "SME":
        days = _anchors("SME", edges - 1, 0) + 1
    else:
        days = _anchors("MS" if step.unit in _MONTHLY else step.unit, edges, 0)
    return days.astype(np.int64) * DAY


def period_of(moment: int, step: Step) -> tuple[int, int]:
    """The beginning and the end of the calendar's hour, week or quarter, say, that holds a clock reading."""
    begin, end = period_edges(moment, step, 1)
    return int(begin), int(end)


def steps_between(edges: Ints, start: int, step: Step) -> Ints:
    """How many steps lie between each edge and the next, of those that run both ways from the clock reading `start`."""
    if step.unit == "us":
        return np.diff((edges - 1 - start) // step.count)
    first_day = _days(np.array([start]))
    periods = _periods(step.unit, _days(edges))
    latest_before = periods - (_anchors(step.unit, periods, _usual_day(first_day)) >= _days(edges))
    return np.diff((latest_before - _periods(step.unit, first_day)[0]) // step.count)


def neighbours(clock: Ints, step: Step) -> tuple[int, int]:
    """When the readings before the first and after the last would be."""
    if step.unit == "us":
        return int(clock[0]) - step.count, int(clock[-1]) + step.count
    periods = _periods(step.unit, _days(clock[[0, -1]])) + np.array([-step.count, step.count])
    before, after = _anchors(step.unit, periods, _usual_day(_days(clock))).astype(np.int64) * DAY
    return int(before), int(after)


def _locate(clock: Ints, step: Step, resampling: bool = False) -> tuple[int, Ints, int]:
    """The first step's clock reading, the step that holds each reading, and how many are not exactly on theirs.

    Steps keep the phase of the readings if they can. When `resampling`, they are the calendar's periods.
    """
    if step.unit == "us":
        start, (positions, rest) = int(clock[0]), np.divmod(clock - clock[0], step.count)
        if resampling or rest.any():
            start, _ = period_of(start, step)
            near = None if resampling else _nearly_even(clock, step.count)
            start, positions = near or (start, (clock - start) // step.count)
        return start, positions, int((start + positions * step.count != clock).sum())
    days = _days(clock)
    periods = _periods(step.unit, days)
    first = periods[0]
    on_the_calendar = resampling or ((periods - first) % step.count).any()
    if on_the_calendar:
        first -= (first - step.phase) % step.count
    positions = (periods - first) // step.count
    if on_the_calendar and step.unit in ("ME", "BME"):
        first += step.count - 1
    anchors = _anchors(step.unit, first + positions * step.count, _usual_day(days)).astype(np.int64) * DAY
    anchors += 0 if resampling or np.ptp(clock % DAY) else clock[0] % DAY
    return int(anchors[0]), positions, int((anchors != clock).sum())


def _steps_through(start: int, step: Step, moment: int, resampling: bool) -> int:
    """How many steps there are from `start` up to and including the one that holds `moment`."""
    if step.unit == "us":
        early = 0 if resampling else step.count // 10  # a logger's reading may come just before its step
        return (moment + early - start) // step.count + 1
    first, last = _periods(step.unit, _days(np.array([start, moment])))
    if resampling:
        first -= (first - step.phase) % step.count
    return int(last - first) // step.count + 1


def _offset(first: pd.Timestamp, step: Step) -> Any:
    if step.unit == "us":
        if step.count % WEEK == 0:
            return pd.offsets.Week(step.count // WEEK, weekday=first.weekday())
        name, size = next((name, size) for name, size in _FIXED.items() if step.count % size == 0)
        return to_offset(f"{step.count // size}{name}")
    if step.unit == "M":
        return pd.DateOffset(months=step.count, day=first.day)  # the 30th comes back after February
    for letter, months in (("Y", 12), ("Q", 3)):
        if step.unit in _MONTHLY and step.count % months == 0:
            month = _MONTH_NAMES[(first.month - 1) % months + (12 - months) * step.unit.endswith("E")]
            return to_offset(f"{step.count // months}{step.unit.replace('M', letter)}-{month}")
    return to_offset(f"{step.count}{step.unit}")


def alias(step: Step) -> str:
    """A step as --freq takes it."""
    unit = "MS" if step.unit == "M" else step.unit
    return str(_offset(pd.Timestamp("2001-01-01"), Step(unit, step.count)).freqstr).partition("-")[0]


def _range(first: pd.Timestamp, offset: Any, length: int) -> pd.DatetimeIndex:
    try:
        index = pd.date_range(first, periods=length, freq=offset, unit="us")
        if len(index) == length and index[-1].year <= 9999:
            return index
    except (ValueError, OverflowError):
        pass
    raise InputError(f"{length:,} steps from {spell(first)} run past the year 9999.")


def _index(start: int, step: Step, length: int, zone: Any) -> pd.DatetimeIndex:
    first = pd.Timestamp(np.datetime64(start, "us"))
    offset = _offset(first, step)
    if zone is not None and _counts_real_time(step):
        return _range(first.tz_localize("UTC").tz_convert(zone), offset, length)
    return _range(first.tz_localize(zone, ambiguous=True, nonexistent="shift_forward"), offset, length)


def make_indexes(spans: Sequence[tuple[int, Step, int]], zone: Any = None) -> list[pd.DatetimeIndex]:
    """An index for each start, step and length. A start is in UTC for steps under a day, and else in local time."""
    # pandas walks a calendar one step at a time, so spans on one calendar are cut from one range.
    calendars: dict[object, list[tuple[int, tuple[int, Step, int]]]] = defaultdict(list)
    for span in dict.fromkeys(spans):
        start, step, _ = span
        if step.unit == "us":
            number, phase = divmod(start, step.count) if step.count >= DAY else (0, start)
            calendars[step, phase].append((number, span))
        else:
            days = _days(np.array([start]))
            number, phase = divmod(int(_periods(step.unit, days)[0]), step.count)
            calendars[step, phase, start % DAY, step.unit == "M" and _usual_day(days)].append((number, span))
    made = {}
    for members in calendars.values():
        first, (start, step, _) = min(members, key=lambda member: member[0])
        whole = _index(start, step, max(number + span[2] for number, span in members) - first, zone)
        made.update({span: whole[number - first : number - first + span[2]] for number, span in members})
    return [made[span] for span in spans]


def future_index(index: pd.DatetimeIndex, horizon: int) -> pd.DatetimeIndex:
    """The timestamps that follow a regular index."""
    return _range(index[-1], index.freq, horizon + 1)[1:]


def spell(stamp: Any) -> str:
    """A timestamp for a message."""
    return str(pd.Timestamp(stamp)).removesuffix(" 00:00:00")


def _off_the_calendar(clock: Ints) -> int | None:
    """The position of the first reading that is not on the day of the month that most readings keep to."""
    if np.median(np.diff(np.unique(clock))) < 12 * DAY:
        return None
    days = _days(clock)
    fits = (_anchors(unit, _periods(unit, days), _usual_day(days)) == days for unit in _MONTHLY)
    best = max(fits, key=np.sum)
    if best.mean() < 0.75:
        best = max((_anchors(unit, _periods(unit, days), 0) == days for unit in ("SMS", "SME")), key=np.sum)
    return int(best.argmin()) if 0.75 <= best.mean() < 1 else None


def _uneven(times: pd.DatetimeIndex, name: str, first: int) -> Uneven:
    """`first` is the position of the series' first timestamp in its table."""
    if times[0] < times[-1] and (odd := _off_the_calendar(times.tz_localize(None).asi8)) is not None:
        fault = f"Series {name} is not evenly spaced: {spell(times[odd])} is not on its usual day of the month."
        return Uneven(fault, first + odd)
    times = times.unique()
    if len(times) == 1:
        return Uneven(f"Series {name} has only one timestamp, so its frequency is unknown.")
    gaps = pd.Series(times[1:] - times[:-1])
    usual = gaps.mode().iloc[0]
    odd = int((gaps != usual).to_numpy().argmax())
    if (off_the_step := (gaps % usual != pd.Timedelta(0)).to_numpy()).any():
        odd = int(off_the_step.argmax())
    commonest = str(usual).removeprefix("0 days ").removesuffix(" 00:00:00")
    return Uneven(
        f"Series {name} is not evenly spaced: its commonest step is {commonest}, "
        f"but {spell(times[odd])} is followed by {spell(times[odd + 1])}."
    )


def _counts_real_time(step: Step | None) -> bool:
    """A day is not 24 hours when the clocks change, so steps of a day or more count local time."""
    return step is not None and step.unit == "us" and step.count < DAY


def clock_of(times: pd.DatetimeIndex, step: Step) -> Ints:
    """Timestamps as the clock readings that a step counts."""
    return (times if _counts_real_time(step) else times.tz_localize(None)).as_unit("us").asi8


def _could_be_gaps(own: Step, common: Step) -> bool:
    """Whether a series' `own` step could be the `common` one with absent rows, as for sales on Mondays only.

    Months among days, and days among hours, are more likely another kind of series.
    """
    return own.unit in ("us", "B") and (common.length >= DAY or own.length < DAY)


def place(
    times: pd.DatetimeIndex,
    bounds: Ints,
    names: Sequence[str],
    step: Step | None = None,
    *,
    resampling: bool = False,
    through: pd.Timestamp | None = None,
    long_gaps: bool = False,
) -> list[Placed]:
    """Lay each series on a regular index. Series `i` is `times[bounds[i]:bounds[i + 1]]`, which is sorted.

    Each series finds its own step. One that is too short or sparse to be sure takes the step that most others have.
    An index runs to its series' last timestamp, or `through` a later moment. Absent rows are then expected, and a
    series takes the others' step wherever it can.
    """
    times = times.as_unit("us")
    instants, local = times.asi8, times.tz_localize(None).asi8
    # Series with the same timestamps, the usual case, share the work and the result.
    patterns: dict[bytes, int] = {}
    twins = [patterns.setdefault(instants[bounds[i] : bounds[i + 1]].tobytes(), i) for i in range(len(names))]
    spans = {i: slice(bounds[i], bounds[i + 1]) for i in patterns.values()}

    def clock(i: int, chosen: Step | None) -> Ints:
        return (instants if _counts_real_time(chosen) else local)[spans[i]]

    @cache
    def last_moment(chosen: Step) -> int:
        return int(clock_of(pd.DatetimeIndex([through]), chosen)[0])

    def own_step(i: int) -> Step | None:
        stamps = instants[spans[i]]
        hourly = times.tz is not None and len(stamps) > 1 and np.median(np.diff(stamps)) < 22 * HOUR
        readings = stamps if hourly else local[spans[i]]
        return find_step(readings[np.concatenate([[True], readings[1:] > readings[:-1]])])

    steps = {i: step or own_step(i) for i in spans}
    votes: Counter[Step | None] = Counter()
    for i in twins:
        votes[steps[i]] += int(bounds[i + 1] - bounds[i]) if steps[i] else 0
    common = votes.most_common(1)[0][0]
    if (
        through is not None
        and common == Step("B")
        and Step("us", DAY) in votes
        and not np.is_busday(_days(local)).all()
    ):
        common = Step("us", DAY)

    wanted, located = [], []
    for i, span in spans.items():
        chosen, shortened = steps[i], False
        if common and chosen != common:
            count = span.stop - span.start
            sure = chosen and count >= 6 and _locate(clock(i, chosen), chosen)[1][-1] < 1.25 * count
            gappy = through is not None and chosen is not None and _could_be_gaps(chosen, common)
            if (gappy or not sure) and not _locate(clock(i, common), common)[2]:
                chosen, shortened = common, bool(sure)
        if chosen is None:
            raise _uneven(times[span], names[i], span.start)
        start, positions, moved = _locate(clock(i, chosen), chosen, resampling)
        reach = 0 if through is None else _steps_through(start, chosen, last_moment(chosen), resampling)
        length = max(int(positions[-1]) + 1, reach)
        if length > MAX_LENGTH:
            raise InputError(f"Series {names[i]} spans {length:,} steps, and the limit is {MAX_LENGTH:,}.")
        if step is None and not long_gaps and positions[-1] >= 1000 + 50 * len(positions):
            at = span.start + int(np.diff(positions).argmax())
            raise InputError(
                f"Series {names[i]} jumps from {spell(times[at])} to {spell(times[at + 1])}, which leaves it nearly "
                "empty. Correct the date or, if the gap is real, give --long-gaps."
            )
        wanted.append((start, chosen, length))
        located.append((positions, chosen, moved, reach, shortened))
    indexes = make_indexes(wanted, times.tz)
    placed = {i: Placed(index, *rest) for i, index, rest in zip(spans, indexes, located, strict=True)}
    return [placed[i] for i in twins]
