"""From an event to typed adjustments. A size or a start that the caption leaves open comes from the history."""

import re
from dataclasses import replace
from typing import cast

import numpy as np

from tsreason.errors import InputError
from tsreason.forecasters.adjustments import Adjustment, Change, Shape
from tsreason.forecasters.baselines.naive import season_of
from tsreason.forecasters.calendar import DAY, Calendar
from tsreason.forecasters.reader.events import WEEKDAYS, Event, Unusable, Window, placeable, window_of
from tsreason.forecasters.reader.patterns import Mention
from tsreason.forecasters.reader.times import MONTHS
from tsreason.forecasters.readings import OUTSIDE
from tsreason.records import Floats, History

# A change with no stated size is the smaller of a share of the level and a number of recent standard deviations.
GUESSES = {"slight": (0.1, 0.6), "plain": (0.25, 1.5), "strong": (0.5, 3.0)}
DOUBT = 0.6  # of a guess, as a share of it
JUMP = 3  # usual changes between readings, for a short past event to count as one
LEAST_READINGS = 3  # to measure a size from
REFUTED = "the readings so far contradict it"
OUT_OF_SCALE = 10  # times the largest reading, for an amount to be taken as one of something else
RECENT_WEEKS = 5  # that show what a weekday is like

# An event has no part for an exception, or for a rhythm other than the week's.
_INEXPRESSIBLE = re.compile(
    r"\b(except|apart from|other than|excluding|(all|every|each)( \w+)? but|every (other|second|third)|alternate"
    r"|fortnightly|respectively)\b|% (every|each|per) (week|month)\b|(?<=day) after next\b",
    re.IGNORECASE,
)
_TOTAL = re.compile(r"\b(in total|a total of|altogether|in all|spread (over|across))\b", re.IGNORECASE)


def _in_own_unit(size: Mention | None, history: History) -> Mention | None:
    """A series may itself count in millions, and then "2 million" is 2. The reading nearer to its magnitude wins."""
    if size is None or not size.value or size.scale == 1:
        return size
    nearer_bare = abs(size.value) > np.nanmax(np.abs(history.values)) * np.sqrt(size.scale) / 3
    return replace(size, value=size.value / size.scale) if nearer_bare else size


def _level(size: Mention, history: History) -> float | None:
    """The level that a size names, or None if it is a part of the usual level. "80%" can be either."""
    assert size.value is not None
    if size.percent:
        unit = (history.unit or history.setting).lower()
        in_percent = "%" in unit or "percent" in unit.replace(" ", "")
        in_percent |= bool(not history.unit and 1 < np.nanmax(history.values) <= 100 and np.nanmin(history.values) >= 0)
        return 100 * size.value if in_percent else None
    return None if size.kind in ("share", "multiple") else size.value


def _bound(size: Mention, history: History) -> float:
    level = _level(size, history)
    return float((size.value or 0) * np.nanmedian(history.values)) if level is None else level


def _stated(event: Event, history: History) -> list[tuple[Change, float]]:
    """Empty if the caption gives no size."""
    size = event.size
    if event.change in ("zero", "ignore"):
        return [("multiply" if event.change == "zero" else "ignore", 0.0)]
    if size is None or size.value is None:
        return []
    if event.change == "between" and event.extra and event.extra.value is not None:
        low, high = sorted(_bound(one, history) for one in (size, event.extra))
        return [("at_least", low), ("at_most", high)]
    if event.change in ("cap", "floor"):
        return [("at_most" if event.change == "cap" else "at_least", _bound(size, history))]
    if event.change in ("set", "share"):
        level = _level(size, history) if event.change == "set" or not size.percent else None
        return [("multiply", size.value) if level is None else ("set", level)]
    if event.change not in ("up", "down"):
        return []
    if size.kind == "multiple":
        return [("multiply", 1 / size.value if event.change == "down" and size.value > 1 else size.value)]
    signed = -abs(size.value) if event.change == "down" else size.value
    return [("multiply", max(1 + signed, 0)) if size.kind == "share" else ("add", signed)]


def _usual(history: History, clean: Floats) -> Floats:
    """A rough usual value for each step: the median of the clean readings at its point of the season."""
    season = season_of(history)
    usual = np.full(len(clean), np.nanmedian(clean))
    for phase in range(season if season <= len(clean) / 2 else 0):
        if not np.isnan(clean[phase::season]).all():
            usual[phase::season] = np.nanmedian(clean[phase::season])
    return usual


def _support(one: Adjustment, values: Floats, usual: Floats) -> Floats:
    """How much nearer each reading is to the changed usual value than to the usual one."""
    changed = {"multiply": usual * one.size, "add": usual + one.size}.get(one.change, one.size)
    return np.nan_to_num(np.abs(values - usual) - np.abs(values - changed))


def _found_start(one: Adjustment, history: History, past: bool) -> float:
    """Where the history shows a state to have begun. If it does not, the state is as old as the series, or new."""
    values, origin = history.values, len(history.values)
    if one.change not in ("multiply", "add", "set") or one.end <= 0:
        return -np.inf
    steps = np.arange(origin)
    clean = np.where(steps < origin / 2 if one.end >= origin else steps >= one.end, values, np.nan)
    if np.isnan(clean).all():
        return origin
    usual = _usual(history, clean)
    totals = np.cumsum(_support(one, values, usual)[: int(min(one.end, origin))][::-1])[::-1]
    if len(totals) and totals.max() > 4 * np.nanmean(np.abs(clean - usual)):
        return int(totals.argmax())
    return -np.inf if past and one.change != "set" and one.size else origin


def _unsized(event: Event, one: Adjustment, history: History, horizon: int) -> Adjustment:
    """Measure a change that has begun, and guess at one that has not."""
    values, sign = history.values, 1 if event.change == "up" else -1
    inside = one.weights(len(values)) > 0
    if one.end <= len(values) and inside.mean() < 0.5:
        return replace(one, change="ignore")
    clean = np.where(inside, np.nan, values)
    if min((~np.isnan(part)).sum() for part in (values[inside], clean)) >= LEAST_READINGS:
        change = float(np.nanmean((values - _usual(history, clean))[inside]))
        return replace(one, size=sign * max(sign * change, 0.0), remark="size measured from the readings")
    one = replace(one, remark="size guessed")
    share, deviations = GUESSES[event.degree]
    recent = values[~np.isnan(values)][-max(2 * horizon, 8) :]
    level, size = abs(float(recent.mean())), deviations * float(recent.std())
    if np.nanmin(values) >= 0 and level:
        size = min(size or np.inf, share * level)
        return replace(one, change="multiply", size=1 + sign * size / level, doubt=DOUBT * size)
    return replace(one, size=sign * size, doubt=DOUBT * size)


def _is_news(one: Adjustment, values: Floats) -> bool:
    """Whether it only reports an ordinary past reading ("the price rose to 3.20 on Monday"), which should stay."""
    if not (1 <= one.begin < one.end <= len(values) and one.end - one.begin <= 2):
        return False
    changes = np.nan_to_num(np.abs(np.diff(values)))
    return bool(changes[int(one.begin) - 1] <= JUMP * np.median(changes))


def _refuted(one: Adjustment, history: History) -> bool:
    """Whether the readings that it covers so far show that it is not so, as with an outlook that did not come true."""
    values, weights = history.values, one.weights(len(history.values))
    inside = (weights > (0 if one.change == "set" else 0.499)) & ~np.isnan(values)
    if one.change == "ignore" or one.doubt or one.like or one.shape != "step" or not inside.any():
        return False
    noise = float(np.median(np.nan_to_num(np.abs(np.diff(values))))) if len(values) > 1 else 0.0
    if one.change in ("at_most", "at_least", "set"):
        excess = values[inside] - one.size
        misses = {"at_most": excess, "at_least": -excess, "set": np.abs(excess)}[one.change]
        return bool(np.median(misses) > noise)
    first = int(inside.argmax())
    before = values[max(first - max(int(inside.sum()), season_of(history), 8), 0) : first]
    if np.isnan(before).all():
        return False
    level, seen = np.nanmean(before), values[inside].mean()
    stated = level * (one.size - 1) if one.change == "multiply" else one.size
    # Lenient, since a trend or a season can hide part of a true change.
    return bool(abs(seen - level - stated) > max(0.6 * abs(stated), 2 * np.nanstd(before)))


def _cycle(event: Event, peak: float, history: History, calendar: Calendar) -> Adjustment:
    period = event.duration.steps(calendar) if event.duration else 0
    if period < 2 or event.start is None:
        raise Unusable("a cycle needs a length and the time of a peak or trough")
    one = Adjustment("add", 1.0, peak + period / 2 * (event.start_role == "trough"), shape="cycle", period=period)
    present = ~np.isnan(history.values)
    wave = one.weights(calendar.origin)[present]
    seen = float(np.cov(wave, history.values[present])[0, 1] / wave.var(ddof=1)) if wave.std() > 0.1 else 0.0
    if event.size is None or event.size.value is None:
        return replace(one, size=max(seen, 0.0), remark="size measured from the readings")
    size, is_share = abs(event.size.value) / (2 if event.change == "swing" else 1), event.size.kind == "share"
    if 2 * period <= calendar.origin and seen < 0.3 * size * (abs(np.nanmean(history.values)) if is_share else 1):
        raise Unusable(REFUTED)
    return replace(one, change="multiply", size=1 + size) if is_share else replace(one, size=size)


def _resembling(span: Adjustment, weekday: int, history: History, calendar: Calendar) -> Adjustment:
    """Each step takes the median of the latest readings at its time of day on `weekday`, and their spread."""
    days, clock = np.divmod(calendar.starts, DAY)
    on_that_day = ((days + 3) % 7 == weekday)[: calendar.origin] & ~np.isnan(history.values)
    steps = np.flatnonzero(span.weights(calendar.steps))
    levels, spreads = np.zeros(calendar.steps), [0.0]
    for time in np.unique(clock[steps]):
        readings = history.values[on_that_day & (clock[: calendar.origin] == time)][-RECENT_WEEKS:]
        if calendar.step > DAY or not len(readings):
            raise Unusable(f"the history does not show what a {WEEKDAYS[weekday]} is like")
        levels[clock == time] = np.median(readings)
        spreads.append(float(readings.std()))
    doubt = float(np.mean(spreads[1:] or spreads))
    return replace(span, change="set", shape="step", levels=levels, doubt=doubt, like=WEEKDAYS[weekday])


def _per_step(size: Mention | None, event: Event, calendar: Calendar) -> Mention | None:
    """Turn "80 a day" into so much for each step of the series."""
    if size is None or size.per is None or size.value is None or not calendar.dated:
        return size
    steps = size.per.steps(calendar)
    if abs(steps - 1) < 0.05:
        return size
    # A shop is not open for all hours of a day, and a limit on a day's total is none on an hour's.
    if (steps < 1 and size.per.unit not in ("day", "week", *MONTHS)) or (
        steps > 1 and event.change not in ("up", "down")
    ):
        raise Unusable(f"it gives an amount for each {size.per.unit}, which is not this series' step")
    return replace(size, value=size.value / steps)


def _placed(event: Event, history: History, calendar: Calendar) -> tuple[Event, Window, Adjustment]:
    """The event in the series' unit, its window, and that window as an adjustment of no size."""
    if not placeable(event, calendar):
        raise Unusable('the series has no timestamps, so count from its end: "for the next 3 steps"')
    size, extra = (_per_step(_in_own_unit(part, history), event, calendar) for part in (event.size, event.extra))
    try:
        window = window_of(event, calendar)
    except InputError:
        raise
    except (OverflowError, ValueError):  # a time beyond the years 1 to 9999
        window = None
    if window is None:
        raise Unusable("its dates do not exist, fall between two steps, or are out of order")
    if event.shape != "step" and not np.isfinite(window.end):
        raise Unusable("it does not say how long the gradual change takes")
    begin = calendar.present if window.begin is None else window.begin
    shape = cast(Shape, event.shape)
    span = Adjustment("add", 0.0, begin, window.end, shape, share=window.share, repeats=window.repeats)
    return replace(event, size=size, extra=extra), window, span


def _sized(event: Event, span: Adjustment, history: History, calendar: Calendar) -> list[Adjustment]:
    if event.change == "like" and event.extra and event.extra.moment and event.extra.moment.weekday is not None:
        return [_resembling(span, event.extra.moment.weekday, history, calendar)]
    return [replace(span, change=change, size=size) for change, size in _stated(event, history)]


def in_proportion(one: Adjustment, event: Event, calendar: Calendar) -> Adjustment:
    """Some days of a week or a month get their part of a change, which an amount with no rate does not have."""
    covered = replace(one, shape="step", share=1.0).weights(calendar.steps).max()
    if calendar.step <= DAY or covered > 0.99 or one.change not in ("multiply", "add"):
        return one
    if one.change == "add" and event.size and event.size.per is None:
        raise Unusable("its amount is for part of a step, which may be a total or a mean. Name the whole week or month")
    return replace(one, remark=", ".join(filter(None, [one.remark, "for that part of the step"])))


def as_stated(event: Event, history: History, calendar: Calendar) -> tuple[Adjustment, list[Adjustment]]:
    """Its window, and just what it says, with nothing filled in or checked against the readings."""
    event, window, span = _placed(event, history, calendar)
    undoes = event.change == "none" and event.start is None
    if undoes or (window.begin is None and (event.change == "ignore" or window.end <= calendar.origin)):
        span = replace(span, begin=-np.inf)
    return span, [span] if event.change == "none" else _sized(event, span, history, calendar)


def _timeless(event: Event, span: Adjustment, calendar: Calendar) -> Adjustment:
    """With no time, a past change is over, and an old note's is too loose to act on. Only a bound may stand."""
    over = event.past and event.change != "ignore"
    if (over or event.written) and event.change not in ("cap", "floor", "between"):
        raise Unusable("it does not say when")
    if over:
        span = replace(span, begin=calendar.origin, end=np.inf)
    if event.written:  # so that the readings can refute it
        span = replace(span, begin=min(span.begin, calendar.origin - 1))
    return span


def adjustments_of(event: Event, history: History, calendar: Calendar) -> list[Adjustment]:
    """Raises `Unusable` if there are none."""
    calendar = calendar.as_of(event.written)
    if words := _INEXPRESSIBLE.search(" ".join(event.sentences)):
        raise Unusable(f"it cannot follow {words[0].lower()!r}")
    event, window, span = _placed(event, history, calendar)
    if event.change in ("cycle", "swing"):
        return [_cycle(event, window.begin or 0.0, history, calendar)]
    if calendar.step < DAY and event.loose_hours:
        raise Unusable("not sure which hours it means")
    if calendar.step >= DAY and event.has_hours and span.weights(calendar.steps).max() * calendar.step < DAY:
        raise Unusable("it is about some hours of a day, and the series does not show what those hold")
    if not (event.start or event.end or event.length or event.weekdays):
        span = _timeless(event, span, calendar)
    if event.change in ("up", "down", "set") and _is_news(span, history.values):
        raise Unusable("it reports an ordinary past reading")
    found = _sized(event, span, history, calendar)
    if event.guessed:
        found = [_unsized(event, span, history, calendar.steps - calendar.origin)]
    if not found:
        raise Unusable("it gives no size")
    largest = np.nanmax(np.abs(history.values))
    if any(one.change in ("add", "set") and abs(one.size) > OUT_OF_SCALE * largest > 0 for one in found):
        raise Unusable(f"its amount is over {OUT_OF_SCALE} times any reading, so it may count something else")
    is_amount = event.size is not None and event.size.kind.startswith("number") and event.size.per is None
    if is_amount and span.end - span.begin > 1 and _TOTAL.search(" ".join(event.sentences)):
        raise Unusable("its amount is a total, and not one for each step")
    # "Stays shut for the next 3 days" gives the end of a state, and not its start.
    open_start = window.begin is None or (event.past and window.begin == calendar.present < window.end)
    if open_start and event.shape == "step" and event.change != "like":
        found = [replace(one, begin=_found_start(one, history, event.past)) for one in found]
    if event.shape == "ramp":  # what has built up stays
        found += [replace(one, shape="step", begin=one.end, end=np.inf) for one in found]
    if not (found := [one for one in found if one.weights(calendar.steps).any()]):
        raise Unusable(OUTSIDE)
    if any(_refuted(one, history) for one in found):
        raise Unusable(REFUTED)
    return [in_proportion(one, event, calendar) for one in found]
