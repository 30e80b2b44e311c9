"""What a measure is: a question whose answer is an exact statistic of some stretches of the series."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from tsreason.records import Floats
from tsreason.synth.families import Family
from tsreason.synth.plans import Steps
from tsreason.synth.wording import wordings
from tsreason.tasks.checks.asked import Check
from tsreason.tasks.stretches import TIE

# A "time" is told as a timestamp, and an "offset" as the time since the stretch began.
Form = Literal[
    "value", "amount", "change", "count", "count-change", "percent", "percent-change", "time", "offset", "span", "lag"
]

# What the words in a question's braces become, by `Terms.sign`.
_OPPOSITES = {"highest": "lowest", "lowest": "highest", "above": "below", "rise": "fall", "higher": "lower"}
WORDS = {1: {word: word for word in _OPPOSITES} | {"top": "maximum"}, -1: _OPPOSITES | {"top": "minimum"}}


@dataclass(frozen=True)
class Terms:
    """What a question states beside its stretches."""

    sign: int = 1  # -1 asks for the mirror image: lowest for highest, below for above
    level: Floats | float = 0.0  # a threshold, shaped to broadcast over the stretches
    steps: int = 1  # a number of steps, or the period

    def beyond(self, values: Floats) -> NDArray[np.bool_]:
        """Which values are strictly past the threshold, on the side that the question asks about."""
        return self.sign * (values - self.level) > TIE


@dataclass(frozen=True)
class Measure:
    """`statistic` takes stretches (..., width) to (...), and gives NaN where the answer is not clear.

    For a what-if kind the stretches have a first axis of two: the series and its twin.
    """

    name: str
    skill: str
    # A noun phrase for the answer, and another for the test split. Or else the slot of its whole questions.
    what: tuple[str, str] | str
    statistic: Callable[[Floats, Terms], Floats]
    form: Form | Literal["stretch"] | tuple[str, ...]  # a tuple lists fixed options
    widths: Sequence[float] = (0.2, 0.1, 0.35, 0.05, 0.03)  # tried in turn, as shares of the length; 0 is one reading
    stretches: int = 1
    # With several stretches: from their statistics (..., stretches) to the answer, and for a choice also its margin.
    combine: Callable[[Floats], Floats] | None = None
    margin: Callable[[Floats], Floats] | None = None
    cycles: int = 0  # if set, the stretch runs over so many cycles, whose length the question does not give
    task: str = "qa"
    applies: Callable[[Family], bool] | None = None
    tags: tuple[str, ...] = ()
    shortest: int = 0
    check: Check | None = None  # a second computation of the answer. Without one, the solver uses `statistic`.
    # For answers that shortcuts hint at, a stricter search goes on longer, and drops a set that still leaks.
    search: Literal["plain", "strict", "strictest"] = "plain"

    def mentions(self, *fields: str) -> bool:
        text = wordings(self.what, "train")[0] if isinstance(self.what, str) else self.what[0]
        return any(f"{{{field}}}" in text for field in fields)

    @property
    def chooses(self) -> bool:
        return self.form == "stretch" or isinstance(self.form, tuple)

    @property
    def has_unit(self) -> bool:
        """Whether its answer is in the series' own unit."""
        return self.form in ("value", "amount", "change")

    def statistics(self, values: Floats, starts: Steps, width: int, terms: Terms) -> Floats:
        """From (..., length) to (..., starts). A stretch with a gap has none."""
        stretches = stretches_of(values, starts, width)
        with np.errstate(invalid="ignore", divide="ignore"):
            result = np.asarray(self.statistic(stretches, terms), dtype=np.float64)
        missing = np.isnan(stretches.sum(-1))
        return np.where(missing[0] | missing[1] if self.task == "whatif" else missing, np.nan, result)

    def answers(self, statistics: Floats, starts: Steps) -> Floats:
        """From (..., stretches) to (...), before any rounding."""
        if self.combine is None:
            return statistics[..., 0] + (starts[..., 0] if self.form == "time" else 0)
        with np.errstate(invalid="ignore", divide="ignore"):
            return np.where(np.isnan(statistics.sum(-1)), np.nan, self.combine(statistics))


def stretches_of(values: Floats, starts: Steps, width: int) -> Floats:
    return values.take(starts[:, None] + np.arange(width), axis=-1)
