"""The laws of a response: inputs add to one output after a delay, through a stock that lingers and saturates.

Arrays are (steps, inputs) unless noted.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import cycle, islice

import numpy as np

from tsreason.records import Channel, Floats
from tsreason.synth.mechanisms.parts import settle, wander
from tsreason.synth.systems.catalogue import Input, Response, numbered
from tsreason.synth.systems.levels import Level

HIDDEN_MEMORY = 0.9
TOGETHER = 0.7  # the share of an input's variance that all of them have in common
NUDGE = 1e-5


@dataclass(frozen=True)
class Layout:
    system: Response
    inputs: tuple[Input, ...]
    level: Level

    @property
    def longest_delay(self) -> int:
        return 0 if self.level.number <= 2 else self.level.number // 2

    @property
    def lingers(self) -> bool:
        return self.level.number >= 3

    @property
    def period(self) -> int:
        """Of the season, which comes with a trend, or 0 for neither."""
        return self.system.period if self.level.number >= 4 else 0

    @property
    def saturates(self) -> bool:
        return self.level.is_rough

    @property
    def share(self) -> float:
        """What an input usually adds to the output."""
        return self.system.level / (2 + len(self.inputs))


@dataclass(frozen=True)
class Law:
    """Each field is (inputs,)."""

    gains: Floats
    rates: Floats  # a stock closes its gap to the input by exp(-rate) a step
    bends: Floats  # one over the stock at which the effect is half of its most
    delays: np.ndarray

    def effects(self, inputs: Floats) -> Floats:
        """What each input adds at each step. Before the first, it had long been at its first value."""
        stocks = settle(inputs, self.rates)
        earlier = np.maximum(np.arange(len(inputs))[:, None] - self.delays, 0)
        stocks = np.take_along_axis(stocks, earlier, axis=0)
        return self.gains * stocks / (1 + self.bends * stocks)


@dataclass(frozen=True)
class World:
    """One sibling, before the size of its noise is settled."""

    layout: Layout
    law: Law
    inputs: Floats
    background: Floats  # (steps,)
    noise: Floats  # (steps,), from shocks of unit variance

    @property
    def signal(self) -> Floats:
        return self.background + self.law.effects(self.inputs).sum(axis=1)

    def channels(self, output: Floats) -> tuple[Channel, ...]:
        system = self.layout.system
        own = zip(self.layout.inputs, self.inputs.T, strict=True)
        return Channel(output, system.output, system.unit, 0), *(Channel(v, one.name, one.unit, 0) for one, v in own)


def draw_layout(system: Response, count: int, level: Level, random: np.random.Generator) -> Layout:
    inputs = [system.inputs[at] for at in random.permutation(len(system.inputs))]
    names = islice(numbered([one.name for one in inputs]), count)
    named = [one.model_copy(update={"name": name}) for one, name in zip(cycle(inputs), names, strict=False)]
    return Layout(system, tuple(named), level)


def _terms(layout: Layout) -> Floats:
    """(steps, terms): a constant, and perhaps a trend and a wave."""
    steps = np.arange(layout.level.rows)
    if not layout.period:
        return np.ones((len(steps), 1))
    angle = 2 * np.pi * steps / layout.period
    return np.column_stack([np.ones(len(steps)), steps / len(steps), np.sin(angle), np.cos(angle)])


def draw_world(layout: Layout, random: np.random.Generator, plan: Floats | float = 1.0) -> World:
    """`plan` multiplies the inputs."""
    level, count, steps = layout.level, len(layout.inputs), layout.level.rows
    usual = np.array([one.level for one in layout.inputs])
    noise = level.shocks(random, steps)
    together = level.fading(0.0, TOGETHER, keep=0.7)
    moves = wander(random.standard_normal((steps, count + 1)), 0.5)
    moves = np.sqrt(together) * moves[:, :1] + np.sqrt(1 - together) * moves[:, 1:]
    if level.is_entangled:
        hidden = wander(noise, HIDDEN_MEMORY)
        noise = hidden / np.sqrt(1 - HIDDEN_MEMORY**2)
        moves[1:] += 0.5 * np.clip(hidden[:-1, None], -2, 2) * random.uniform(0.5, 1.5, count)
    inputs = np.round(usual * plan * np.exp(0.45 * np.clip(moves, -3, 3) - 0.1))
    keeps = random.uniform(0.3, 0.75, count) if layout.lingers else np.full(count, 1e-300)
    bends = random.uniform(0.4, 1.2, count) / usual * layout.saturates
    gains = layout.share * np.exp(random.uniform(-0.7, 0.7, count)) * (1 / usual + bends)
    law = Law(gains, -np.log(keeps), bends, random.integers(0, layout.longest_delay + 1, count))
    terms = _terms(layout)
    sizes = np.array([random.uniform(1.5, 2.5), *random.uniform(-0.4, 0.4, 3)])
    return World(layout, law, inputs, layout.share * terms @ sizes[: terms.shape[1]], noise)


def _slopes(world: World, measure: Callable[[Law], Floats]) -> Floats:
    """How a measure of each input moves with each unknown of that input's law, along a new last axis."""
    law, layout = world.law, world.layout
    unknowns = ["gains", *["rates"] * layout.lingers, *["bends"] * layout.saturates]
    nudged = [measure(replace(law, **{name: getattr(law, name) * (1 + NUDGE)})) for name in unknowns]
    return (np.stack(nudged, axis=-1) - measure(law)[..., None]) / NUDGE


def standard_errors(world: World, measure: Callable[[Law], Floats]) -> Floats:
    """For each input, the least error with which the readings settle a measure of it, if the shocks have size one.

    This is the Cramer-Rao bound. A kind sets the noise by it, so that its tolerance is what the data can settle.
    """
    of_output = _slopes(world, lambda law: law.effects(world.inputs))
    steps, count, unknowns = of_output.shape
    design = np.hstack([of_output.reshape(steps, -1), _terms(world.layout)])
    if world.layout.level.is_entangled:
        design = design[1:] - HIDDEN_MEMORY * design[:-1]
    sizes = np.linalg.norm(design, axis=0)
    covariance = np.linalg.inv((design / sizes).T @ (design / sizes)) / np.outer(sizes, sizes)
    blocks = covariance[: count * unknowns, : count * unknowns].reshape(count, unknowns, count, unknowns)
    of_measure = _slopes(world, measure)
    return np.sqrt(np.einsum("iu,iuiv,iv->i", of_measure, blocks, of_measure))


def readings(world: World, errors_allowed: float, random: np.random.Generator) -> Floats:
    """(steps,): the output. `errors_allowed` is the tolerance over the standard error for shocks of size one."""
    level = world.layout.level
    size = min(errors_allowed / level.fading(30.0, 2.5, keep=0.35), 0.12 * world.layout.share)
    # Three digits, so that the last bits of a matrix inverse cannot change a reading.
    return level.with_gaps(np.round(world.signal + float(f"{size:.3g}") * world.noise), random)
