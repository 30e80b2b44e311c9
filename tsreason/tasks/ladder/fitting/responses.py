"""Fitting a response: every input's delay, lingering and saturation at once, beside the trend and season."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import least_squares
from scipy.signal import lfilter

from tsreason.records import Floats
from tsreason.tasks.ladder.fitting.choosing import ROUNDING, Candidates, choose
from tsreason.tasks.ladder.kind import Query, Table

FIRST_KEEPS = (0.3, 0.45, 0.6, 0.75)
FIRST_BEND = 0.7  # in units of an input's mean
FIRST_MEMORY = 0.85
NUDGE = 1e-6


def _shape(values: Floats, delay: int, keep: float, bend: float) -> Floats:
    late = np.concatenate([np.full(delay, values[0]), values[: len(values) - delay]])
    stock = values[0] + lfilter([1 - keep], [1, -keep], late - values[0])
    return stock / (1 + bend * stock)


@dataclass(frozen=True)
class Term:
    """One input's fitted law."""

    name: str
    delay: int
    gain: float
    keep: float
    bend: float

    def effect(self, values: Floats) -> Floats:
        return self.gain * _shape(values, self.delay, self.keep, self.bend)

    def __str__(self) -> str:
        told = [f"each unit of {self.name} adds {self.gain:.3g}"]
        told += [f"after a delay of {self.delay}"] * bool(self.delay)
        told += [f"through a stock that keeps {self.keep:.0%} a step"] * bool(self.keep)
        told += [f"with returns that are halved at a stock of {1 / max(self.bend, 1e-9):.3g}"] * (self.bend > 1e-6)
        return f"The fit says that {', '.join(told)}."


class _Problem:
    """Inputs are in units of their means. An input's unknowns are its gain, and perhaps its keep and its bend."""

    def __init__(self, table: Table, query: Query) -> None:
        self.query, self.output = query, table[query["output"]]
        self.means = {name: float(values.mean()) for name, values in table.items() if name != query["output"]}
        self.inputs = [table[name] / mean for name, mean in self.means.items()]
        steps, present = np.arange(len(self.output)), ~np.isnan(self.output)
        background = [np.ones(len(steps))]
        if query["period"]:
            angle = 2 * np.pi * steps / query["period"]
            background += [steps / len(steps), np.sin(angle), np.cos(angle)]
        self.background = np.column_stack(background)
        self.memory = FIRST_MEMORY * query["hidden"]  # of the noise
        self.rows = np.flatnonzero(present & np.roll(present, 1) & (steps > 0) if query["hidden"] else present)
        self.free = np.array([True, query["lingers"], query["saturates"]])

    def white(self, values: Floats) -> Floats:
        """With the part of the noise taken out that the row before foretells."""
        return values[self.rows] - self.memory * values[self.rows - 1] if self.memory else values[self.rows]

    def first_guess(self) -> tuple[list[int], Floats]:
        """The delays, and (inputs, 3) unknowns, from a grid."""
        bend, keeps = FIRST_BEND * self.query["saturates"], FIRST_KEEPS if self.query["lingers"] else (0.0,)
        delays = range(self.query["longest_delay"] + 1)
        grid = [(at, delay, keep) for at in range(len(self.inputs)) for delay in delays for keep in keeps]
        shapes = np.array([self.white(_shape(self.inputs[at], delay, keep, bend)) for at, delay, keep in grid])
        groups, costs = np.array([at for at, *_ in grid]), np.zeros(len(grid))
        fit = choose(
            self.white(self.output), self.white(self.background), Candidates.of(shapes), groups, costs, ROUNDING
        )
        found = {
            grid[one][0]: (grid[one][1], size, grid[one][2]) for one, size in zip(fit.chosen, fit.sizes, strict=True)
        }
        best = [found.get(at, (0, 1.0, keeps[0])) for at in range(len(self.inputs))]
        return [delay for delay, *_ in best], np.array([[gain, keep, bend] for _, gain, keep in best])

    def effects(self, delays: list[int], unknowns: Floats) -> Floats:
        own = zip(self.inputs, delays, unknowns, strict=True)
        return np.column_stack([gain * _shape(values, delay, keep, bend) for values, delay, (gain, keep, bend) in own])

    def refined(self, delays: list[int], start: Floats) -> Floats:
        """The unknowns that leave the least squared error."""
        basis = np.linalg.qr(self.white(self.background))[0]

        def beyond_background(values: Floats) -> Floats:
            white = self.white(values)
            return white - basis @ (basis.T @ white)

        def unpacked(flat: Floats) -> Floats:
            unknowns = start.copy()
            unknowns[:, self.free] = flat.reshape(len(start), -1)
            return unknowns

        def misses(flat: Floats) -> Floats:
            return beyond_background(self.effects(delays, unpacked(flat)).sum(axis=1) - self.output)

        def slopes(flat: Floats) -> Floats:
            unknowns = unpacked(flat)
            nudged = np.stack([self.effects(delays, unknowns + NUDGE * one) for one in np.eye(3)[self.free]], axis=-1)
            moves = (nudged - self.effects(delays, unknowns)[..., None]) / NUDGE
            return beyond_background(moves.reshape(len(moves), -1))

        low, high = (np.tile(np.array(ends)[self.free], len(start)) for ends in ([-np.inf, 0, 0], [np.inf, 0.95, 9]))
        found = least_squares(misses, start[:, self.free].ravel(), slopes, (low, high), x_scale="jac", ftol=1e-5)
        return unpacked(found.x)

    def learn_memory(self, delays: list[int], unknowns: Floats) -> None:
        left = self.output - self.effects(delays, unknowns).sum(axis=1)
        left -= self.background @ np.linalg.lstsq(self.white(self.background), self.white(left))[0]
        now, before = left[self.rows], left[self.rows - 1]
        self.memory = float(np.clip(now @ before / max(before @ before, 1e-9), 0.01, 0.98))


def fit_response(table: Table, query: Query) -> dict[str, Term]:
    problem = _Problem(table, query)
    delays, unknowns = problem.first_guess()
    unknowns = problem.refined(delays, unknowns)
    if query["hidden"]:
        problem.learn_memory(delays, unknowns)
        unknowns = problem.refined(delays, unknowns)
    own = zip(problem.means.items(), delays, unknowns.tolist(), strict=True)
    return {name: Term(name, delay, gain / mean, keep, bend / mean) for (name, mean), delay, (gain, keep, bend) in own}
