"""The checks of the kinds about a series and its twin, by the kind's name."""

from statistics import fmean

from tsreason.tasks.checks.asked import PLACES, Asked, Check, first_place, longest_spell


def _gaps(asked: Asked, stretch: int = 0) -> list[float]:
    """Series 2 minus Series 1."""
    return [twin - own for own, twin in zip(asked.stretches[stretch], asked.twins[stretch], strict=True)]


def _apart(asked: Asked) -> list[bool]:
    return [abs(gap) - asked.level > 10**-PLACES for gap in _gaps(asked)]


def _untouched_times(asked: Asked) -> int:
    earlier, later = ("same" if _gaps(asked, stretch) == [0] else "differ" for stretch in (0, 1))
    return [("same", "same"), ("same", "differ"), ("differ", "same"), ("differ", "differ")].index((earlier, later))


def _range_change(asked: Asked) -> float:
    return (max(asked.twin) - min(asked.twin)) - (max(asked.readings) - min(asked.readings))


CHECKS: dict[str, Check] = {
    "first-difference": lambda asked: first_place([gap != 0 for gap in _gaps(asked)]),
    "identical-count": lambda asked: _gaps(asked).count(0),
    "untouched-times": _untouched_times,
    "rejoin-time": lambda asked: len(asked.readings) - 1 - first_place(_apart(asked)[::-1]),
    "longest-agreement": lambda asked: longest_spell([not apart for apart in _apart(asked)]),
    "gap-at": lambda asked: _gaps(asked)[0],
    "mean-gap": lambda asked: fmean(asked.twin) - fmean(asked.readings),
    "largest-gap": lambda asked: max(_gaps(asked), key=abs),
    "percent-effect": lambda asked: 100 * sum(_gaps(asked)) / sum(asked.readings),
    "apart-count": lambda asked: sum(_apart(asked)),
    "extreme-change": lambda asked: asked.extreme(asked.twin) - asked.extreme(asked.readings),
    "range-change": _range_change,
    "threshold-effect": lambda asked: sum(asked.beyond(asked.twin)) - sum(asked.beyond(asked.readings)),
    "gap-at-extreme": lambda asked: _gaps(asked)[asked.place_of_extreme(asked.readings)],
    "gap-growth": lambda asked: fmean(_gaps(asked, 1)) - fmean(_gaps(asked, 0)),
}
