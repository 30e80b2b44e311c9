"""What a ladder kind is: one natural question about a form of system, at any level, and an observer that answers it."""

import pkgutil
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from typing import Any, NamedTuple

import numpy as np

from tsreason.records import TASKS, Channel, Floats, Question
from tsreason.synth.systems.levels import Level
from tsreason.tasks.ladder import kinds as bundled

Random = np.random.Generator
Table = Mapping[str, Floats]  # the readings as shown, by channel
Query = Mapping[str, Any]  # the question in structured form: only what its text states


class Case(NamedTuple):
    """One sibling."""

    channels: tuple[Channel, ...]
    target: Question
    story: str  # what really happened


class Puzzle(NamedTuple):
    """The words that four siblings share, and a way to draw one of them."""

    question: str
    query: Query
    draw: Callable[[Random], Case]


class Working(NamedTuple):
    steps: Sequence[str]
    answer: Any


Observer = Callable[[Table, Query], Working]


@dataclass(frozen=True)
class LadderKind:
    name: str
    task: str
    skill: str
    form: str  # of the systems that it asks about
    pose_plain: Callable[[Any, Random], Puzzle]  # level 0
    observe_plain: Observer
    pose: Callable[[Any, Level, Random], Puzzle]  # from level 1
    observe: Observer

    def puzzle(self, system: Any, level: int, random: Random) -> Puzzle:
        posed = self.pose(system, Level(level), random) if level else self.pose_plain(system, random)
        return posed._replace(query={**posed.query, "plain": not level})

    def work(self, table: Table, query: Query) -> Working:
        return (self.observe_plain if query["plain"] else self.observe)(table, query)


@cache
def ladder_kinds() -> Mapping[str, LadderKind]:
    """Each module in `kinds/` has one, as `KIND`. They come by task, and then by name."""
    found = [import_module(f"{bundled.__name__}.{one.name}").KIND for one in pkgutil.iter_modules(bundled.__path__)]
    return {kind.name: kind for kind in sorted(found, key=lambda kind: TASKS.index(kind.task))}


def whole_numbers(values: Any, name: str, unit: str) -> Channel:
    return Channel(np.round(np.asarray(values, dtype=float)) + 0.0, name, unit, 0)
