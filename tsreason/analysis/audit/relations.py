"""How an option's number relates to the values of a series, whatever their order."""

import re
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from tsreason.analysis.audit.sheet import Sheet
from tsreason.records import Floats

_NUMBER = re.compile(r"(?<![\w.])-?(?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+)?(?:e[-+]?\d+)?")
_TIMESTAMP = re.compile(r"\d{4}(?:-\d\d){1,2}(?:[ T]\d\d(?::\d\d){1,2})?")
PLACES = 9  # values are compared at so many decimals, so that 0.3 - 0.1 equals 0.2
NEARBY = 0.1  # standard deviations
DISTANCES = ("mean", "median", "maximum", "minimum", "range", "deviation", "mean size", "peak over mean", "sum")
COUNTS = ("count above", "count below", "percent above", "percent below")
RELATIONS = ("occurs", "occurrences", "nearby values", "nearest value", "rank from the middle", *DISTANCES, *COUNTS)
SHAPES = ("skew", "mean", "share of zeros", "upper tail", "lower tail", "share above")


def numbers_in(text: str) -> list[float]:
    return [float(found.replace(",", "")) for found in _NUMBER.findall(text.replace("\u2212", "-"))]


def _stated_numbers(question: str) -> list[float]:
    """Those that could be a threshold."""
    return numbers_in(_TIMESTAMP.sub("", question))


def _unordered(series: Sequence[Floats]) -> list[Floats]:
    """The sorted readings of the first series. For several, also those of the last and of the pair's differences."""
    views = [series[0]]
    if len(series) > 1:
        views += [series[-1], series[-1] - series[0] if len(series[0]) == len(series[-1]) else np.empty(0)]
    return [np.sort(view[np.isfinite(view)]).round(PLACES) for view in views]


def _threshold(values: Floats, stated: Sequence[float]) -> float:
    """The first of a question's numbers that lies among the sorted values, or NaN."""
    return next((number for number in stated if len(values) and values[0] <= number <= values[-1]), np.nan)


def _beyond(values: Floats, levels: Floats) -> tuple[Floats, Floats]:
    """How many values lie above each level, and how many below."""
    above, below = len(values) - np.searchsorted(values, levels, "right"), np.searchsorted(values, levels)
    return np.where(np.isnan(levels), np.nan, above), np.where(np.isnan(levels), np.nan, below)


def _relations(values: Floats, numbers: Floats, levels: Floats) -> Floats:
    """(options, RELATIONS) for sorted values. Each option has its number and its question's threshold, or NaN."""
    if not len(values):
        return np.full((len(numbers), len(RELATIONS)), np.nan)
    size, mean, deviation, low, high = len(values), values.mean(), values.std(), values[0], values[-1]
    first, stop = np.searchsorted(values, numbers), np.searchsorted(values, numbers, "right")
    reach = NEARBY * deviation
    nearby = np.searchsorted(values, numbers + reach, "right") - np.searchsorted(values, numbers - reach)
    nearest = np.abs(values.take([first - 1, first], mode="clip") - numbers).min(axis=0)
    summaries = mean, np.median(values), high, low, high - low, deviation, np.abs(values).mean(), high - mean
    above, below = _beyond(values, levels)
    guesses = [*summaries, values.sum(), above, below, 100 * above / size, 100 * below / size]
    columns = [stop > first, stop - first, nearby, nearest, np.abs((first + stop) / size - 1)]
    found = np.column_stack([*columns, *(np.abs(numbers - guess) for guess in guesses)])
    return np.where(np.isnan(numbers)[:, None], np.nan, found.round(PLACES))


def _shapes(values: Floats, levels: Floats) -> Floats:
    """(options, SHAPES): what the sorted values are like, with no unit. It may favour the higher or lower options."""
    if not len(values):
        return np.full((len(levels), len(SHAPES)), np.nan)
    deviation = values.std() or 1.0
    scores = (values - values.mean()) / deviation
    own = np.mean(scores**3), values.mean() / deviation, np.mean(values == 0), scores[-1], -scores[0]
    return np.column_stack([np.tile(own, (len(levels), 1)), _beyond(values, levels)[0] / len(values)])


def relate(sheet: Sheet, numbers: Floats, probed: Sequence[int]) -> tuple[Floats, Floats]:
    """(views, RELATIONS, options) and (views, SHAPES, options), for the `probed` items and NaN for the others."""
    rows_of: dict[tuple[str, ...], list[int]] = defaultdict(list)
    for at in probed:
        rows_of[sheet.items[at].series_ids] += range(sheet.starts[at], sheet.starts[at] + sheet.counts[at])
    stated = {question: _stated_numbers(question) for question in {item.question for item in sheet.items}}
    views = 3 if any(len(ids) > 1 for ids in rows_of) else 1
    related, shaped = (np.full((views, len(names), len(numbers)), np.nan) for names in (RELATIONS, SHAPES))
    for ids, rows in rows_of.items():
        items, place = np.unique(sheet.owner[rows], return_inverse=True)
        with np.errstate(all="ignore"):
            for view, values in enumerate(_unordered([sheet.data.series[id].values for id in ids])):
                levels = np.array([_threshold(values, stated[sheet.items[at].question]) for at in items])[place]
                related[view][:, rows] = _relations(values, numbers[rows], levels).T
                shaped[view][:, rows] = _shapes(values, levels).T
    return related, shaped
