"""The random ingredients of the pretraining prior, each drawn for a whole batch of series at once."""

from collections.abc import Mapping

import numpy as np
from scipy.linalg.blas import dtbsv

from tsreason.records import Floats

GRID = 96  # a cycle's shape is a table of this many points
HARMONICS = 14

Number = float | Floats


class Draws:
    """Settings come as columns (count, 1), one for each series, and paths as (count, length)."""

    def __init__(self, rng: np.random.Generator, count: int, length: int) -> None:
        self.rng, self.count, self.length = rng, count, length
        self.time = np.arange(length, dtype=np.float64)

    def uniform(self, low: Number = 0.0, high: Number = 1.0) -> Floats:
        return low + (high - low) * self.rng.random((self.count, 1))

    def size(self, low: Number, high: Number) -> Floats:
        """Uniform on a log scale."""
        return np.exp(self.uniform(np.log(low), np.log(high)))

    def normal(self, mean: Number, deviation: Number) -> Floats:
        return mean + deviation * self.rng.standard_normal((self.count, 1))

    def chance(self, probability: Number) -> np.ndarray:
        return self.uniform() < probability

    def some(self, share: float) -> tuple[np.ndarray, "Draws"]:
        """The rows of about a `share` of the series, and draws for those alone."""
        rows = np.flatnonzero(self.chance(share))
        return rows, Draws(self.rng, len(rows), self.length)

    def either(self, probability: Number, this: Number, that: Number) -> Floats:
        return np.where(self.chance(probability), this, that)

    def pick(self, weights: Mapping[float, float]) -> Floats:
        edges = np.cumsum(list(weights.values()))
        return np.array(list(weights), dtype=np.float64)[np.searchsorted(edges, self.uniform(0, edges[-1]))]

    def white(self) -> Floats:
        return self.rng.standard_normal((self.count, self.length))

    def shocks(self) -> Floats:
        """White noise, heavy-tailed in most series."""
        white = self.white()
        tail = self.uniform(-0.1, 0.25).clip(0)
        return white * (1 + tail * white * white) / (1 + 2.5 * tail)

    def events(self, rate: Number) -> np.ndarray:
        return self.rng.random((self.count, self.length), dtype=np.float32) < rate

    def jumps(self, rate: Number) -> Floats:
        """Zero, but for normal draws at random steps."""
        happens = self.events(rate)
        jumps = np.zeros(happens.shape)
        jumps[happens] = self.rng.standard_normal(np.count_nonzero(happens))
        return jumps

    def regimes(self, rate: Number) -> Floats:
        """A normal draw that is drawn afresh at random steps."""
        starts = self.events(rate)
        starts[:, 0] = True
        order = starts.cumsum().reshape(starts.shape) - 1
        return self.rng.standard_normal(order[-1, -1] + 1)[order]

    def spells(self, rate: Number, duration: Number) -> np.ndarray:
        """True during spells that start at `rate` and last about `duration` steps."""
        began = np.maximum.accumulate(np.where(self.events(rate), self.time, -np.inf), axis=1)
        return began > np.maximum.accumulate(np.where(self.events(1 / duration), self.time - 0.5, -1), axis=1)

    def wander(self, memory: Number, shocks: Floats | None = None) -> Floats:
        """A stationary AR(1) path of unit variance that forgets in about `memory` steps."""
        keep = np.exp(-1 / np.asarray(memory))
        shocks = self.white() if shocks is None else shocks
        scaled = shocks * np.sqrt(1 - keep**2)
        scaled[:, 0] = shocks[:, 0]
        return autoregress(scaled, keep)

    def smooth(self, scale: Number) -> Floats:
        """A smooth Gaussian process of about unit variance that bends every `scale` steps: a random spline."""
        position = self.time / np.maximum(scale, 1) + self.uniform()
        knot = position.astype(np.int64)
        within = position - knot
        knots = knot[:, -1:] + 3
        heights = 1.35 * self.rng.standard_normal(knots.sum())
        knot += knots.cumsum(0) - knots
        before, after = 0.5 * (1 - within) ** 2, 0.5 * within**2
        return heights[knot] * before + heights[knot + 1] * (1 - before - after) + heights[knot + 2] * after

    def oscillation(self, period: Floats, cycles: Floats) -> Floats:
        """An AR(2) path of about unit variance that keeps its phase for about so many `cycles`."""
        radius = np.exp(-1 / (period * cycles))
        first, second = 2 * radius * np.cos(2 * np.pi / period), -(radius**2)
        variance = (1 - second) / ((1 + second) * ((1 - second) ** 2 - first**2))
        lead_in = 160
        shocks = self.rng.standard_normal((self.count, self.length + lead_in))
        return autoregress(shocks, first, second)[:, lead_in:] / np.sqrt(variance)

    def echo(self, period: Floats, keep: Floats) -> Floats:
        """A seasonal AR(1) path of unit variance: each step keeps a share of the value one whole `period` earlier."""
        whole = np.minimum(period.round(), self.length).astype(np.int64)
        cycles = -(-self.length // whole)
        slots = np.arange((whole * cycles).max())  # all cycles of the first phase, then of the second, and so on
        kept = keep * (slots % cycles > 0)
        paths = autoregress(self.rng.standard_normal(kept.shape) * np.sqrt(1 - kept**2), kept)
        cycle, phase = np.divmod(np.arange(self.length), whole)
        return np.take_along_axis(paths, phase * cycles + cycle, axis=1)

    def shape(self, roughness: Floats) -> Floats:
        """A cycle (count, GRID) of unit variance, from a sine (roughness 0) to a jagged one (1), often with peaks."""
        parts = self.rng.standard_normal((self.count, HARMONICS, 2)) @ np.array([1, 1j])
        spectrum = parts * np.arange(1, HARMONICS + 1) ** (3.0 * (roughness - 1))
        wave = standardised(np.fft.irfft(np.pad(spectrum, ((0, 0), (1, 0))), GRID))
        return standardised(wave + self.either(0.5, self.normal(0.1, 0.25), 0) * wave * wave)

    def routine(self) -> Floats:
        """A day (count, GRID) of people's doing, from 0 to 1: a quiet night, a plateau and a few rush hours."""
        hour = np.arange(GRID) * 24 / GRID
        edge = self.size(0.4, 2.5)
        day = (1 + np.tanh((hour - self.uniform(5, 10)) / edge)) * (1 - np.tanh((hour - self.uniform(16, 23)) / edge))
        day *= self.uniform(0.02, 0.25)
        for earliest, latest in ((6, 10), (11, 16), (16, 21)):
            away = (hour - self.uniform(earliest, latest) + 12) % 24 - 12
            day += self.uniform(-0.3, 1).clip(0) * np.exp(-0.5 * (away / self.size(0.6, 4)) ** 2)
        return day / day.max(axis=1, keepdims=True)


def autoregress(shocks: Floats, *coefficients: Number) -> Floats:
    """Run each row through its own autoregression. All rows together are one banded triangular system."""
    bands = np.zeros((*shocks.shape, len(coefficients) + 1))
    for lag, coefficient in enumerate(coefficients, 1):
        bands[:, :-lag, lag] = -np.broadcast_to(coefficient, shocks.shape)[:, lag:]
    solved = dtbsv(len(coefficients), bands.reshape(shocks.size, -1).T, shocks.ravel(), lower=1, diag=1)
    return solved.reshape(shocks.shape)


def repeat(shape: Floats, cycles: Floats) -> Floats:
    """The value of each row's `shape` after so many `cycles`."""
    position = (cycles - np.floor(cycles)) * GRID
    point = position.astype(np.int64)
    table = np.concatenate([shape, shape[:, :2]], axis=1)
    index = point + np.arange(len(shape))[:, None] * table.shape[1]
    before = table.take(index)
    return before + (position - point) * (table.take(index + 1) - before)


def standardised(rows: Floats) -> Floats:
    return (rows - rows.mean(axis=1, keepdims=True)) / (rows.std(axis=1, keepdims=True) + 1e-12)


def by_row(table: Floats, positions: Floats) -> Floats:
    return np.take_along_axis(table, positions.astype(np.int64), axis=1)


def held(values: Floats, stuck: np.ndarray) -> Floats:
    """Repeat the last free value wherever a row is `stuck`."""
    return by_row(values, np.maximum.accumulate(np.arange(values.shape[1]) * ~stuck, axis=1))
