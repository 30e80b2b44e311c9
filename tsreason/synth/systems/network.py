"""The laws of a network: each part keeps some of its last value, and adds a share of earlier values of its parents.

Arrays are (steps, parts), in units of one part's own noise.
"""

from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

import numpy as np

from tsreason.records import Channel, Floats
from tsreason.synth.mechanism import WARM_UP
from tsreason.synth.mechanisms.parts import wander
from tsreason.synth.systems.catalogue import Network, numbered
from tsreason.synth.systems.levels import Level

KEEPS = (0.45, 0.7)  # from level 3. Parts that move smoothly make raw correlations peak at the wrong delay.
SOURCE_KEEP = 0.88  # the first tier moves slowly and widely, which hides what happens below it
SOURCE_NOISE = 3.0
HIDDEN_MEMORY, HIDDEN_DELAY = 0.6, 3
BACK_GAIN = 0.16
STABLE = 0.9  # the most that a signal may keep of itself on its way round the loops


class Link(NamedTuple):
    source: int
    target: int
    delay: int
    gain: float


@dataclass(frozen=True)
class Layout:
    """The parts of one family, in the order of their columns, which says nothing of their tiers."""

    names: tuple[str, ...]
    tiers: tuple[int, ...]

    @property
    def sources(self) -> list[int]:
        return [part for part, tier in enumerate(self.tiers) if tier == 0]

    @property
    def downstream(self) -> list[int]:
        return [part for part, tier in enumerate(self.tiers) if tier > 0]


def longest_delay(level: Level) -> int:
    return 3 + level.number // 2


def most_parents(level: Level) -> int:
    return 1 if level.number <= 2 else min(level.number // 2 + 1, 5)


def draw_layout(system: Network, level: Level, random: np.random.Generator) -> Layout:
    count, depth, parts = max(3, 2 * level.number), len(system.tiers), []
    for tier, names in enumerate(system.tiers):
        share = len(range(tier, count, depth))
        parts += [(name, tier) for name in islice(numbered(random.permutation(names).tolist()), share)]
    shuffled = [parts[at] for at in random.permutation(count)]
    return Layout(tuple(name for name, _ in shuffled), tuple(tier for _, tier in shuffled))


def _is_stable(links: list[Link], layout: Layout) -> bool:
    gains = np.zeros((len(layout.names),) * 2)
    for link in links:
        gains[link.target, link.source] = link.gain / (1 - KEEPS[1])
    return bool(np.abs(np.linalg.eigvals(gains)).max() < STABLE)


def draw_links(layout: Layout, level: Level, random: np.random.Generator) -> list[Link]:
    """Each part has a parent in the tier before it, and at higher levels more in any earlier tier."""
    tiers, most, links = np.array(layout.tiers), most_parents(level), []

    def delay() -> int:
        return int(random.integers(1, longest_delay(level) + 1))

    def gain(is_main: bool) -> float:
        least = min(level.fading(0.6, 0.06, keep=0.62), 0.11 if level.is_subtle else 1)
        return random.uniform(0.7, 1.0) if most == 1 else least + random.uniform(0, 0.3 if is_main else 0.12)

    for part in layout.downstream:
        first = int(random.choice(np.flatnonzero(tiers == tiers[part] - 1)))
        others = [other for other in random.permutation(np.flatnonzero(tiers < tiers[part])).tolist() if other != first]
        for parent in [first, *others][: random.integers(max(most - 2, 1), most + 1)]:
            links.append(Link(parent, part, delay(), gain(parent == first)))
    if level.is_entangled:
        inner = [link for link in links if tiers[link.source] > 0]
        for at in random.permutation(len(inner))[: level.number - 5]:
            back = Link(inner[at].target, inner[at].source, delay(), BACK_GAIN)
            links += [back] * _is_stable([*links, back], layout)
    return links


def _simulate(layout: Layout, links: list[Link], pushes: Floats, level: Level, random: np.random.Generator) -> Floats:
    """`pushes` are added to the parts' own laws, and so travel downstream as anything else does."""
    count, reach, steps = len(layout.names), longest_delay(level), WARM_UP + level.rows
    is_source = np.array(layout.tiers) == 0
    driving = level.shocks(random, steps, count) * np.where(is_source, SOURCE_NOISE, 1.0)
    driving[WARM_UP:] += pushes
    if level.is_subtle:
        hidden = wander(random.standard_normal(steps), HIDDEN_MEMORY)
        arrivals = np.arange(steps)[:, None] - random.integers(0, HIDDEN_DELAY + 1, count)
        driving += hidden[arrivals] * random.uniform(1.0, 2.0, count)
    weights = np.zeros((count, reach, count))  # on the last `reach` rows, oldest first
    keeps = np.where(is_source, SOURCE_KEEP, random.uniform(*KEEPS, count)) * (level.number > 2)
    weights[range(count), -1, range(count)] = keeps
    for link in links:
        weights[link.target, -link.delay, link.source] = link.gain
    flat, path = weights.reshape(count, -1), driving.ravel()
    for step in range(reach, steps):
        path[step * count : (step + 1) * count] += flat @ path[(step - reach) * count : step * count]
    return driving[WARM_UP:]


def channels(
    system: Network, layout: Layout, links: list[Link], pushes: Floats, level: Level, random: np.random.Generator
) -> tuple[Channel, ...]:
    """A simulated run as whole numbers, each part with a usual level of its own."""
    count, path = len(layout.names), _simulate(layout, links, pushes, level, random)
    scales = np.ones(count) if level.number <= 2 else random.uniform(1.2, 1.8, count)
    swings = path * scales * max(1.0, system.level / 500)
    usual = np.maximum(system.level * random.uniform(0.6, 1.4, count), -1.3 * swings.min(axis=0))
    readings = level.with_gaps(np.round(usual + swings), random)
    return tuple(Channel(column, name, system.unit, 0) for name, column in zip(layout.names, readings.T, strict=True))
