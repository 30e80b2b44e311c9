"""Question kinds whose answer is an exact statistic of some stretches of the series.

Posing one is a search for stretches where the four siblings' answers lie clearly apart. Those four answers are the
options, and difficulty decides how far apart they are.
"""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from tsreason.records import Floats
from tsreason.synth.families import Family
from tsreason.synth.wording import Voice
from tsreason.tasks.checks import one_series, pairs
from tsreason.tasks.checks.asked import Asked, Check, Unclear, option_of
from tsreason.tasks.kind import Kind, Posed, Query, register_kind
from tsreason.tasks.posing.balance import choose
from tsreason.tasks.posing.measure import Measure, Terms
from tsreason.tasks.posing.words import put_in_words

__all__ = ["MEASURES", "Measure", "Terms", "register_bundled", "register_measure"]

MEASURES: dict[str, Measure] = {}  # by name


def _own_statistic(measure: Measure) -> Check:
    """For a measure that brings no second computation."""

    def check(asked: Asked) -> float:
        shown = np.array([asked.stretches, asked.twins] if measure.task == "whatif" else asked.stretches)
        width, terms = shown.shape[-1], Terms(1 if asked.upward else -1, asked.level, asked.steps)
        starts = width * np.arange(len(asked.stretches))  # of the stretches laid end to end
        statistics = measure.statistics(shown.reshape(*shown.shape[:-2], -1), starts, width, terms)
        if np.isnan(answer := float(measure.answers(statistics, starts))):
            raise Unclear
        return answer

    return check


def register_measure(measure: Measure) -> None:
    def pose(family: Family, voice: Voice) -> Posed | None:
        found = choose(measure, family, voice.random)
        return None if found is None else put_in_words(measure, family, found, voice)

    def solve(values: Sequence[Floats], query: Query) -> int | None:
        check = measure.check or _own_statistic(measure)
        return option_of(check, values, query, measure.cycles, timed=measure.form in ("time", "offset"))

    MEASURES[measure.name] = measure
    about = measure.name, measure.task, measure.skill
    register_kind(Kind(*about, pose, solve, measure.applies, measure.tags, shortest=measure.shortest))


def register_bundled(
    name: str, skill: str, statistic: Callable[[Floats, Terms], Floats], form: Any, **rest: Any
) -> None:
    """A measure whose questions in generators/wording/questions.yaml and whose check in checks/ go by its name."""
    check = (one_series.CHECKS | pairs.CHECKS)[name]
    register_measure(Measure(name, skill, f"question-{name}", statistic, form, check=check, **rest))
