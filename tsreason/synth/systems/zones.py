"""The laws of zones: each drifts towards its surroundings, while its device and a side input push it away.

Arrays are (steps, zones) unless noted.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from itertools import islice

import numpy as np

from tsreason.records import Floats
from tsreason.synth.mechanisms.parts import wander
from tsreason.synth.systems.catalogue import Zones, numbered


@dataclass(frozen=True)
class Layout:
    system: Zones
    names: tuple[str, ...]  # side by side, in this order
    fineness: int  # the gap is at least this many of a reading's last digit

    @property
    def gap(self) -> float:
        """From the surroundings to a usual reading. It is negative where the device cools."""
        return self.system.level - self.system.surroundings_level

    @property
    def decimals(self) -> int:
        return max(0, math.ceil(math.log10(self.fineness / abs(self.gap))))

    def rounded(self, values: Floats) -> Floats:
        return np.round(values, self.decimals) + 0.0


def draw_layout(system: Zones, count: int, random: np.random.Generator, fineness: int = 100) -> Layout:
    return Layout(system, tuple(islice(numbered(random.permutation(system.zones).tolist()), count)), fineness)


def draw_surroundings(layout: Layout, steps: int, swing: float, period: float, random: np.random.Generator) -> Floats:
    """(steps,): a wave and some weather. `swing` is a share of the gap."""
    wave = np.sin(2 * np.pi * (np.arange(steps) / period + random.random()))
    weather = wander(random.standard_normal(steps), 0.8)
    return layout.rounded(layout.system.surroundings_level + layout.gap * swing * (wave + 0.4 * weather))


def held(steps: int, count: int, random: np.random.Generator) -> Floats:
    """Settings from 0 to 1, each kept for a step or a few."""
    changes = (random.random((steps, count)) < 0.6).cumsum(axis=0)
    return np.take_along_axis(random.random((steps + 1, count)), changes, axis=0)


@dataclass(frozen=True)
class Laws:
    """A step adds exchange x (surroundings - reading), strength x device, rest, and coupling x neighbours' leads."""

    exchange: Floats
    strength: Floats
    rest: Floats  # the side input, steady gains and noise
    coupling: float = 0.0


Control = Callable[[int, Floats], Floats]  # from a step, and the rounded readings up to it, to the devices' settings


def simulate(layout: Layout, laws: Laws, surroundings: Floats, control: Control) -> tuple[Floats, Floats]:
    """The rounded readings, and the devices' settings. A row's settings act on the next row's readings."""
    count, scale = len(layout.names), 10.0**layout.decimals
    touching = np.eye(count, k=1) + np.eye(count, k=-1)
    mixing = laws.coupling * (touching - np.diag(touching.sum(axis=1)))
    keep, free = 1 - laws.exchange, laws.exchange * surroundings[:, None] + laws.rest
    readings, settings = np.empty((2, len(surroundings), count))
    state = np.full(count, layout.system.level)
    for step in range(len(surroundings)):
        readings[step] = np.rint(state * scale) / scale
        settings[step] = control(step, readings)
        state = keep[step] * state + free[step] + laws.strength[step] * settings[step] + mixing @ state
    return readings + 0.0, settings
