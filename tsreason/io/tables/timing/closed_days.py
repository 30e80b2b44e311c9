"""The days on which a daily table never has a row, such as Sundays and 1 January."""

import numpy as np

from tsreason.io.tables.timing.steps import DAY, Ints

_DATES = 12 * 31


def _dates(days: Ints) -> Ints:
    """A number for each day of the year, which is the same in every year."""
    months = days.astype("datetime64[D]").astype("datetime64[M]")
    return months.astype(np.int64) % 12 * 31 + days - months.astype("datetime64[D]").astype(np.int64)


def closed_time(clock: Ints, edge: int, inward: int, period: int) -> int:
    """For how long the table is closed from the `edge` of a period, going forward (`inward` is 1) or back (-1).

    `clock` holds its sorted readings. A date is closed if other years lack it too, on weekdays that are otherwise open.
    """
    days = np.unique(clock // DAY)
    if len(days) < 2 or days[-1] - days[0] < 300 or (np.diff(days) == 1).mean() < 0.6:
        return 0
    by_weekday = np.bincount(days % 7, minlength=7)
    open_weekdays = by_weekday > by_weekday.max() / 10
    spanned = np.arange(days[0], days[-1] + 1)
    years_closed = np.bincount(_dates(spanned[open_weekdays[spanned % 7]]), minlength=_DATES)
    years_closed[_dates(days)] = 0

    walked = np.arange(edge // DAY, days[0]) if inward > 0 else np.arange(edge // DAY - 1, days[-1], -1)

    def closed_in(years: int) -> int:
        closed = ~open_weekdays[walked % 7] | (years_closed[_dates(walked)] >= years)
        return int(np.logical_and.accumulate(closed).sum()) * DAY

    # A long gap in one other year may be an outage.
    return closed_in(1) if closed_in(1) <= max(period // 10, 3 * DAY) else closed_in(2)
