"""The laws of a ring main: what flows into a junction flows out of it.

Every flow joins its own pair of junctions, or one junction and the outside, so no two meters unbalance the same ones.
"""

from dataclasses import dataclass
from itertools import islice

import numpy as np

from tsreason.records import Floats
from tsreason.synth.mechanisms.parts import wander
from tsreason.synth.systems.catalogue import Ring, lettered, numbered
from tsreason.synth.systems.levels import Level

SWING = 0.45  # of demand over its cycle, as a share of the mean


@dataclass(frozen=True)
class Layout:
    """The supply enters at junction 0. Flow goes both ways round the ring, and meets at the junction `meeting`."""

    supply: str
    users: tuple[str, ...]  # at the junctions from 1 on
    mains: tuple[str, ...]  # each joins a junction to the next
    meeting: int
    ties: tuple[str, ...] = ()  # mains across the ring, from each junction of its first half to the one opposite

    @property
    def meters(self) -> tuple[str, ...]:
        return self.supply, *self.users, *self.mains, *self.ties

    @property
    def balances(self) -> list[tuple[list[str], list[str]]]:
        """For each junction, the meters on what flows in and on what flows out."""
        count = len(self.mains)
        found: list[tuple[list[str], list[str]]] = [([self.supply], []), *(([], [user]) for user in self.users)]
        for here, main in enumerate(self.mains):
            start, end = (here, here + 1) if here < self.meeting else ((here + 1) % count, here)
            found[start][1].append(main)
            found[end][0].append(main)
        for here, tie in enumerate(self.ties):
            found[here][1].append(tie)
            found[here + len(self.ties)][0].append(tie)
        return found


def draw_layout(system: Ring, level: Level, random: np.random.Generator) -> Layout:
    ties = (level.number + 1) // 2 * level.is_entangled
    junctions = 2 * ties or max(3, level.number + 1)
    users = tuple(islice(numbered(random.permutation(system.users).tolist()), junctions - 1))
    mains = tuple(random.permutation(lettered(system.main, junctions + ties)).tolist())
    meeting = junctions // 2 + int(random.integers(2)) * (junctions % 2)
    return Layout(system.supply, users, mains[:junctions], meeting, mains[junctions:])


def simulate(system: Ring, layout: Layout, steps: int, level: Level, random: np.random.Generator) -> Floats:
    """The true flows, as (steps, meters). They are whole numbers, and balance exactly."""
    count, meeting = len(layout.users), layout.meeting
    period = min(system.period, level.rows // 2)
    phases = random.random() + 0.08 * random.standard_normal(count)
    cycle = 1 + SWING * np.sin(2 * np.pi * (np.arange(steps)[:, None] / period + phases))
    own = np.exp(0.28 * wander(random.standard_normal((steps, count + 1)), 0.8))
    draws = np.round(system.level * random.uniform(0.6, 1.4, count) * cycle * own[:, :count])
    one_way = np.round(draws[:, [meeting - 1]] * np.minimum(0.5 * own[:, [count]], 0.85))
    leaving, ties = np.hstack([np.zeros((steps, 1)), draws]), np.empty((steps, 0))
    if layout.ties:
        ties = np.round(
            0.8 * system.level * np.exp(0.4 * wander(random.standard_normal((steps, len(layout.ties))), 0.6))
        )
        leaving += np.hstack([ties, -ties])
    before = np.hstack([leaving[:, 1:meeting], one_way])
    after = np.hstack([leaving[:, [meeting]] - one_way, leaving[:, meeting + 1 :]])
    mains = np.hstack([before[:, ::-1].cumsum(axis=1)[:, ::-1], after.cumsum(axis=1)])
    return np.hstack([mains[:, [0]] + mains[:, [-1]] + leaving[:, [0]], draws, mains, ties])
