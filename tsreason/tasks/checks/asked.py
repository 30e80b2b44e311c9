"""A question as a check gets it, and the option that the check's answer picks."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from tsreason.records import Floats
from tsreason.synth.reading import read

PLACES = 9  # figures are compared at so many decimals, so that 0.3 - 0.1 equals 0.2


class Unclear(Exception):
    """The readings give no one answer, as with a tie."""


@dataclass(frozen=True)
class Asked:
    """The readings in the stretches that a question names, and the terms that it states."""

    stretches: list[list[float]]
    twins: list[list[float]]  # the same stretches of Series 2, in a what-if question
    upward: bool  # it asks for the highest, above or a rise, and not for the lowest, below or a fall
    level: float  # a threshold
    steps: int  # a number of steps, or the length of a cycle
    form: str  # of the answer, such as "value" or "amount". It is empty for a choice, and in generator version 1.

    @property
    def readings(self) -> list[float]:
        """Of the first stretch."""
        return self.stretches[0]

    @property
    def twin(self) -> list[float]:
        return self.twins[0]

    def extreme(self, figures: Sequence[float]) -> float:
        return max(figures) if self.upward else min(figures)

    def place_of_extreme(self, figures: Sequence[float]) -> int:
        return only_place(figures, self.extreme(figures))

    def beyond(self, readings: Sequence[float]) -> list[bool]:
        return [one > self.level if self.upward else one < self.level for one in readings]

    def move(self, earlier: float, later: float) -> float:
        """The size of the rise, or of the fall if that is what is asked for."""
        return later - earlier if self.upward else earlier - later


# It gives a figure, a time as steps from the stretch's start, or for a choice the number of the option.
Check = Callable[[Asked], float]


def only_place(figures: Sequence[float], wanted: float) -> int:
    places = [place for place, one in enumerate(figures) if abs(one - wanted) < 10**-PLACES]
    if len(places) != 1:
        raise Unclear
    return places[0]


def first_place(flags: Sequence[bool]) -> int:
    if True not in flags:
        raise Unclear
    return flags.index(True)


def longest_spell(flags: Sequence[bool]) -> int:
    longest = current = 0
    for flag in flags:
        current = current + 1 if flag else 0
        longest = max(longest, current)
    return longest


def _asked(values: Sequence[Floats], query: Mapping[str, Any], cycles: int) -> Asked:
    steps = round(read(values[0]).period) if cycles else query["steps"]
    width = cycles * steps + 1 if cycles else query["width"]
    own, twin = ([one[start : start + width].tolist() for start in query["starts"]] for one in (values[0], values[-1]))
    if not steps or any(len(stretch) < width or math.isnan(sum(stretch)) for stretch in (*own, *twin)):
        raise Unclear
    return Asked(own, twin, query["sign"] > 0, query["level"], steps, query.get("form", ""))


def option_of(check: Check, values: Sequence[Floats], query: Mapping[str, Any], cycles: int, timed: bool) -> int | None:
    """The option that a check's answer rounds to, or None. `timed` says that its answer is a time."""
    try:
        answer = check(_asked(values, query, cycles))
    except (Unclear, ZeroDivisionError):
        return None
    if "options" not in query:
        return int(answer)
    if timed and query.get("form") != "offset":  # the options are timestamps
        answer += query["starts"][0]
    misses = [abs(option - answer) for option in query["options"]]
    # Datasets of generator version 1 do not state their rounding.
    return misses.index(min(misses)) if min(misses) < query.get("rounding", math.inf) / 2 else None
