"""The checks of the kinds about one series, by the kind's name."""

from collections.abc import Sequence
from itertools import accumulate, pairwise
from statistics import fmean, linear_regression, median

from tsreason.tasks.checks.asked import Asked, Check, Unclear, first_place, longest_spell, only_place


def _moves(asked: Asked) -> list[float]:
    return [asked.move(earlier, later) for earlier, later in pairwise(asked.readings)]


def _place_of_largest(figures: Sequence[float]) -> int:
    return only_place(figures, max(figures))


def _fitted_change(asked: Asked) -> float:
    count = len(asked.readings)
    return linear_regression(range(count), asked.readings).slope * (count - 1)


def _farthest_reading(asked: Asked) -> int:
    middle = median(asked.readings)
    return _place_of_largest([abs(one - middle) for one in asked.readings])


def _peak_to_trough(asked: Asked) -> int:
    return _place_of_largest(asked.readings) - only_place(asked.readings, min(asked.readings))


def _largest_swing(asked: Asked) -> float:
    best_start, largest = asked.readings[0], 0.0
    for reading in asked.readings:
        swing = asked.move(best_start, reading)
        if swing < 0:
            best_start = reading
        largest = max(largest, swing)
    return largest


def _recovery_time(asked: Asked) -> int:
    worst = only_place(asked.readings, min(asked.readings) if asked.upward else max(asked.readings))
    return first_place(asked.beyond(asked.readings[worst:]))


def _from_extreme(asked: Asked, figure: float) -> float:
    """How far a figure lies from the extreme. Generator version 1 asked for the figure itself."""
    return abs(asked.extreme(asked.readings) - figure) if asked.form == "amount" else figure


def _after_extreme(asked: Asked) -> float:
    place = asked.place_of_extreme(asked.readings) + asked.steps
    if place >= len(asked.readings):
        raise Unclear
    return _from_extreme(asked, asked.readings[place])


def _before_extreme(asked: Asked) -> float:
    place = asked.place_of_extreme(asked.readings)
    if place < asked.steps:
        raise Unclear
    return _from_extreme(asked, fmean(asked.readings[place - asked.steps : place]))


def _best_run(asked: Asked) -> int:
    totals = list(accumulate((one - asked.readings[0] for one in asked.readings), initial=0.0))
    means = [(end - start) / asked.steps for start, end in zip(totals, totals[asked.steps :], strict=False)]
    return asked.place_of_extreme(means)


def _mean_excess(asked: Asked) -> float:
    excesses = [asked.move(asked.level, one) for one in asked.readings]
    return sum(one for one in excesses if one > 0) / sum(one > 0 for one in excesses)


def _direction_pattern(asked: Asked) -> int:
    first, second, third = map(fmean, asked.stretches)
    patterns = [("up", "up"), ("up", "down"), ("down", "up"), ("down", "down")]
    return patterns.index(("up" if second > first else "down", "up" if third > second else "down"))


CHECKS: dict[str, Check] = {
    "value-at": lambda asked: asked.readings[0],
    "extreme-value": lambda asked: asked.extreme(asked.readings),
    "extreme-time": lambda asked: asked.place_of_extreme(asked.readings),
    "mean": lambda asked: fmean(asked.readings),
    "median": lambda asked: median(asked.readings),
    "count-beyond": lambda asked: sum(asked.beyond(asked.readings)),
    "share-beyond": lambda asked: 100 * sum(asked.beyond(asked.readings)) / len(asked.readings),
    "first-crossing": lambda asked: first_place(asked.beyond(asked.readings)),
    "sharpest-move": lambda asked: _place_of_largest(_moves(asked)) + 1,
    "fitted-change": _fitted_change,
    "moves-one-way": lambda asked: sum(move > 0 for move in _moves(asked)),
    "seasonal-change": lambda asked: asked.readings[asked.steps] - asked.readings[0],
    "seasonal-mean": lambda asked: fmean(asked.readings[cycle * asked.steps] for cycle in range(3)),
    "farthest-reading": _farthest_reading,
    "range": lambda asked: max(asked.readings) - min(asked.readings),
    "mean-move": lambda asked: fmean([abs(move) for move in _moves(asked)]),
    "turning-points": lambda asked: sum(before > 0 > after for before, after in pairwise(_moves(asked))),
    "peak-to-trough": _peak_to_trough,
    "warning-time": lambda asked: asked.place_of_extreme(asked.readings) - first_place(asked.beyond(asked.readings)),
    "peak-excess": lambda asked: abs(asked.extreme(asked.readings) - fmean(asked.readings)),
    "largest-swing": _largest_swing,
    "recovery-time": _recovery_time,
    "longest-spell": lambda asked: longest_spell(asked.beyond(asked.readings)),
    "after-extreme": _after_extreme,
    "before-extreme": _before_extreme,
    "best-run": _best_run,
    "mean-excess": _mean_excess,
    "net-change": lambda asked: asked.stretches[1][0] - asked.stretches[0][0],
    "direction-pattern": _direction_pattern,
    "level-change": lambda asked: fmean(asked.stretches[1]) - fmean(asked.stretches[0]),
    "peak-growth": lambda asked: 100 * (max(asked.stretches[1]) / max(asked.stretches[0]) - 1),
    "extreme-stretch": lambda asked: asked.place_of_extreme([fmean(one) for one in asked.stretches]),
    "widest-stretch": lambda asked: _place_of_largest([max(one) - min(one) for one in asked.stretches]),
    "steepest-stretch": lambda asked: _place_of_largest([asked.move(one[0], one[-1]) for one in asked.stretches]),
}
