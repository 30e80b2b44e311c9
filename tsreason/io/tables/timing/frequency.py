"""From timestamps to a regular index, and where each reading falls on it."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
import pandas as pd

from tsreason.errors import InputError
from tsreason.io.tables.timing.steps import (
    DAY,
    HOUR,
    MONTHLY,
    Ints,
    Step,
    anchor_days,
    days_of,
    find_step,
    nearly_even,
    offset_of,
    period_numbers,
    period_of,
    usual_day,
)

MAX_LENGTH = 10_000_000


class Uneven(InputError):
    """A series whose timestamps give no step."""

    def __init__(self, fault: str, at: int | None = None) -> None:
        super().__init__(f"{fault} Correct that, or give --freq.")
        self.fault = fault
        self.at = at  # the position of the timestamp that is to blame, if one is


@dataclass(frozen=True, eq=False)
class Placed:
    """Where the rows of one series fall."""

    index: pd.DatetimeIndex
    positions: Ints
    step: Step
    moved: int  # rows whose timestamp is not exactly that of their step
    reach: int  # the steps up to and including the moment that the index was asked to run through
    shortened: bool = False  # whether it took the table's step, though it keeps to a longer one of its own


def _locate(clock: Ints, step: Step, resampling: bool = False) -> tuple[int, Ints, int]:
    """The first step's clock reading, the step that holds each reading, and how many are not exactly on theirs.

    Steps keep the phase of the readings if they can. When `resampling`, they are the calendar's periods.
    """
    if step.unit == "us":
        start, (positions, rest) = int(clock[0]), np.divmod(clock - clock[0], step.count)
        if resampling or rest.any():
            start, _ = period_of(start, step)
            near = None if resampling else nearly_even(clock, step.count)
            start, positions = near or (start, (clock - start) // step.count)
        return start, positions, int((start + positions * step.count != clock).sum())
    days = days_of(clock)
    periods = period_numbers(step.unit, days)
    first = periods[0]
    on_the_calendar = resampling or ((periods - first) % step.count).any()
    if on_the_calendar:
        first -= (first - step.phase) % step.count
    positions = (periods - first) // step.count
    if on_the_calendar and step.unit in ("ME", "BME"):
        first += step.count - 1
    anchors = anchor_days(step.unit, first + positions * step.count, usual_day(days)).astype(np.int64) * DAY
    anchors += 0 if resampling or np.ptp(clock % DAY) else clock[0] % DAY
    return int(anchors[0]), positions, int((anchors != clock).sum())


def _steps_through(start: int, step: Step, moment: int, resampling: bool) -> int:
    """How many steps there are from `start` up to and including the one that holds `moment`."""
    if step.unit == "us":
        early = 0 if resampling else step.count // 10  # a logger's reading may come just before its step
        return (moment + early - start) // step.count + 1
    first, last = period_numbers(step.unit, days_of(np.array([start, moment])))
    if resampling:
        first -= (first - step.phase) % step.count
    return int(last - first) // step.count + 1


def _range(first: pd.Timestamp, offset: Any, length: int) -> pd.DatetimeIndex:
    try:
        index = pd.date_range(first, periods=length, freq=offset, unit="us")
        if len(index) == length and index[-1].year <= 9999:
            return index
    except Exception as error:  # for a clock change, pandas 2 raises pytz's errors, and pandas 3 a ValueError
        if first.tz is not None:
            _range(first.tz_localize(None), offset, length)
            raise InputError(
                f"Of {length:,} steps from {spell(first)}, one falls in an hour that a clock change in {first.tz} "
                "skips or repeats. Give the dates without their time of day, or leave out the time zone."
            ) from error
    raise InputError(f"{length:,} steps from {spell(first)} run past the year 9999.")


def _index(start: int, step: Step, length: int, zone: Any) -> pd.DatetimeIndex:
    first = pd.Timestamp(np.datetime64(start, "us"))
    offset = offset_of(first, step)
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
            days = days_of(np.array([start]))
            number, phase = divmod(int(period_numbers(step.unit, days)[0]), step.count)
            calendars[step, phase, start % DAY, step.unit == "M" and usual_day(days)].append((number, span))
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
    days = days_of(clock)
    fits = (anchor_days(unit, period_numbers(unit, days), usual_day(days)) == days for unit in MONTHLY)
    best = max(fits, key=np.sum)
    if best.mean() < 0.75:
        best = max((anchor_days(unit, period_numbers(unit, days), 0) == days for unit in ("SMS", "SME")), key=np.sum)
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


def _common_step(steps: Sequence[Step | None], counts: Ints, local: Ints, filling: bool) -> Step | None:
    """The step that most rows keep to. `counts` are each series' rows, and `local` the clock readings of all."""
    votes: Counter[Step | None] = Counter()
    for step, count in zip(steps, counts.tolist(), strict=True):
        votes[step] += count if step else 0
    common, daily = votes.most_common(1)[0][0], Step("us", DAY)
    # Where rows may be absent, series of business days may be daily ones that have none at weekends.
    if filling and common == Step("B") and daily in votes and not np.is_busday(days_of(local)).all():
        return daily
    return common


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
    common = _common_step([steps[i] for i in twins], np.diff(bounds), local, filling=through is not None)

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
