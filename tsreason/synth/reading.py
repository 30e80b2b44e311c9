"""Reading a series from its numbers alone: its cycle, its strays and the mark that fits it best.

Solvers answer from this, and a caption claims a shape only where this confirms it. It never sees a recipe.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import NDArray

from tsreason.records import Floats
from tsreason.synth.events import peakedness
from tsreason.synth.marks import MARKS, Shape, profile

BINS = 48  # marks are fitted to this many block means, so that the cost does not grow with the length
FAULT = 10.0  # the score of a sensor fault, which needs no statistics; other scores stay below it


@dataclass(frozen=True)
class Fit:
    """How well a mark explains a series. `score` is twice the log-likelihood gained per reading."""

    score: float
    onset: float = 0.0
    duration: float = 0.0
    drift: float = 0.0  # the straight-line change from start to end that is left once a level mark is taken out


@lru_cache(maxsize=64)
def _edges(length: int) -> NDArray[np.int64]:
    return np.linspace(0, length, min(BINS, length) + 1).round().astype(np.int64)


@lru_cache(maxsize=64)
def _windows(bins: int) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Every start and stop, in bins, that leaves some ordinary series on both sides."""
    start, stop = np.triu_indices(bins)
    keep = (
        (start >= 0.06 * bins) & (start <= 0.75 * bins) & (stop - start >= 0.07 * bins) & (stop - start <= 0.5 * bins)
    )
    return start[keep], stop[keep]


@lru_cache(maxsize=256)
def _templates(bins: int, shape: Shape) -> tuple[Floats, Floats, Floats, Floats, Floats]:
    """Unit templates with the mean and line taken out, (templates, bins); their onsets, durations, slopes, norms."""
    start, stop = _windows(bins)
    if shape in ("step", "ramp"):
        start = np.unique(start)
        stop = np.full_like(start, bins)
    onset, duration = start[:, None] * 1.0, (stop - start)[:, None] * 1.0
    shapes = profile(shape, np.arange(bins) + 0.5 - onset, duration, bins - onset)
    line = _line(bins)
    slope = shapes @ line
    shapes = shapes - shapes.mean(1, keepdims=True) - slope[:, None] * line
    norm = np.linalg.norm(shapes, axis=1)
    return shapes / norm[:, None], onset[:, 0], duration[:, 0], slope, norm


@lru_cache(maxsize=64)
def _line(length: int) -> Floats:
    line = np.arange(length) - (length - 1) / 2
    return line / np.linalg.norm(line)


def _smooth(values: Floats, width: int) -> Floats:
    """A centred moving average, held level at both ends."""
    total = np.concatenate([[0.0], values.cumsum()])
    means = (total[width:] - total[:-width]) / width
    return means.take(np.arange(len(values)) - (width - 1) // 2, mode="clip")


def _median(values: Floats) -> float:
    middle = len(values) // 2
    return float(np.partition(values, middle)[middle])


def longest_run(flags: NDArray[np.bool_]) -> tuple[int, int]:
    """The start and length of the longest run of true flags."""
    breaks = np.flatnonzero(~np.concatenate([[False], flags, [False]]))
    best = int(np.diff(breaks).argmax())
    return int(breaks[best]), int(breaks[best + 1] - breaks[best] - 1)


class Reading:
    """What can be told about one series. Each part is worked out when first asked for."""

    def __init__(self, values: Floats) -> None:
        self.values, self.length = values, len(values)
        self.missing = np.isnan(values)
        self.filled = values
        if self.missing.any():
            steps = np.arange(self.length)
            self.filled = np.interp(steps, steps[~self.missing], values[~self.missing])
        self._fits: dict[str, Fit] = {}

    @cached_property
    def period(self) -> float:
        """The length of the cycle in steps, or 0 if none stands out."""
        length = self.length
        fast = self.filled - _smooth(self.filled, max(length // 5, 5))
        limit = 2.5 * np.sqrt(fast @ fast / length)
        spectrum = np.fft.rfft(np.clip(fast, -limit, limit), 8 * length)
        power = spectrum.real**2 + spectrum.imag**2
        lowest, highest = 8 * 6, int(8 * length / 3.5)  # from six cycles in the record, to cycles of four steps
        peak = lowest + int(power[lowest:highest].argmax())
        # A line must tower over the spectrum on its slow side, where events and wandering put their power.
        floor = _median(power[int(0.55 * peak) : int(1.3 * peak)])
        if power[peak] < 9 * floor:
            return 0.0
        for harmonic in (3, 2):  # the strongest line may be an overtone
            base = round(peak / harmonic)
            if (
                base >= lowest
                and power[base] > 0.3 * power[peak]
                and power[base] > 9 * _median(power[base // 2 : peak])
            ):
                return 8 * length * harmonic / peak
        return 8 * length / peak

    @cached_property
    def cycle(self) -> Floats:
        """The average cycle, repeated along the series, with mean zero."""
        if not self.period:
            return np.zeros(self.length)
        whole = round(self.period)
        fast = self.filled - _smooth(self.filled, whole)
        steps, best = np.arange(self.length), np.zeros(self.length)
        for period in (whole, self.period):
            phase = (steps * (whole / period) + 0.5).astype(np.int64) % whole
            cycle = (np.bincount(phase, fast, whole) / np.maximum(np.bincount(phase, minlength=whole), 1))[phase]
            if cycle @ cycle > 1.1 * (best @ best):
                best = cycle
        return best

    @cached_property
    def rest(self) -> Floats:
        """The series without its cycle, and with single stray readings pulled in."""
        rest = self.filled - self.cycle
        peaks = peakedness(rest)
        limit = 6 * _median(np.abs(rest[1:] - rest[:-1]))
        return rest - peaks + np.clip(peaks, -limit, limit)

    @cached_property
    def _binned(self) -> tuple[Floats, float, float]:
        """Block means of `rest` less their line; that line's slope; and the variance that a mark could explain."""
        edges = _edges(self.length)
        means = np.add.reduceat(self.rest, edges[:-1]) / (edges[1:] - edges[:-1])
        slope = float(means @ _line(len(means)))
        centred = self.rest - self.rest.sum() / self.length
        variance = (centred @ centred - (centred @ _line(self.length)) ** 2) / self.length
        return means - slope * _line(len(means)), slope, max(float(variance), 1e-300)

    def _window_sums(self, values: Floats) -> tuple[Floats, float]:
        edges = _edges(self.length)
        total = np.concatenate([[0.0], values.cumsum()])[edges]
        start, stop = _windows(len(edges) - 1)
        return total[stop] - total[start], float(total[-1])

    def _window_fit(self, scores: Floats) -> Fit:
        edges, best = _edges(self.length), int(scores.argmax())
        start, stop = (edges[side[best]] for side in _windows(len(edges) - 1))
        return Fit(min(float(scores[best]), FAULT / 2), float(start), float(stop - start))

    def _level(self, shape: Shape, sign: int) -> Fit:
        means, slope, variance = self._binned
        bins = len(means)
        templates, onsets, durations, slopes, norms = _templates(bins, shape)
        match = sign * (templates @ means)
        best = int(match.argmax())
        explained = min(max(match[best], 0) ** 2 / bins / variance, 0.999)
        drift = (slope - sign * match[best] / norms[best] * slopes[best]) * 2 * _line(bins)[-1]
        width = self.length / bins
        return Fit(-float(np.log1p(-explained)), onsets[best] * width, durations[best] * width, float(drift))

    def _rough(self) -> Fit:
        jumps = np.abs(np.diff(self.rest, prepend=self.rest[1]))
        (inside, total), (count, _) = self._window_sums(jumps), self._window_sums(np.ones(self.length))
        tiny = 1e-6 * total + 1e-300
        near, far = (inside + tiny) / count, (total - inside + tiny) / (self.length - count)
        share = count / self.length
        gain = 2 * (np.log((total + tiny) / self.length) - share * np.log(near) - (1 - share) * np.log(far))
        return self._window_fit(np.where(near > far, gain, 0))

    def _swing(self, sign: int) -> Fit:
        if not self.period:
            return Fit(0.0)
        (match, _), (energy, total) = self._window_sums(self.rest * self.cycle), self._window_sums(self.cycle**2)
        level, _ = self._window_sums(self.cycle)
        match = match - level * self.rest.mean()
        gain = np.maximum(sign * match, 0) ** 2 / (energy * (1 - energy / total) + 1e-300)
        return self._window_fit(-np.log1p(-np.minimum(gain / self.length / self._binned[2], 0.999)))

    def _fault(self, mark: str) -> Fit:
        values = self.values
        if mark == "gap":
            start, count = longest_run(self.missing)
            return Fit(3 * FAULT * (count > 1), start, count)
        if mark == "stuck":
            start, count = longest_run(values[1:] == values[:-1])
            return Fit(FAULT * (count + 1 >= max(0.09 * self.length, 3)), start, count + 1)
        late = self.filled[int(0.62 * self.length) :]
        ceiling = late.max()
        hits = np.flatnonzero(self.filled == ceiling)
        if (late == ceiling).mean() < 0.15 or hits[-1] - hits[0] < len(hits) + 1:
            return Fit(0.0)
        above = np.flatnonzero(self.filled > ceiling)
        onset = int(hits[hits > above[-1]][0] if len(above) else hits[0])
        return Fit(2 * FAULT, onset, self.length - onset)

    def fit(self, name: str) -> Fit:
        if name not in self._fits:
            mark = MARKS[name]
            if mark.aspect == "level":
                self._fits[name] = self._level(mark.shape, mark.sign)
            elif mark.aspect == "fault":
                self._fits[name] = self._fault(name)
            else:
                self._fits[name] = self._rough() if mark.aspect == "noise" else self._swing(mark.sign)
        return self._fits[name]

    def best_mark(self, marks: Sequence[str] = tuple(MARKS)) -> str | None:
        """The mark that fits clearly better than the others, if one does."""
        (second, _), (first, name) = sorted((self.fit(mark).score, mark) for mark in marks)[-2:]
        return name if first > 1.05 * second + 0.01 else None

    def event(self) -> tuple[str, Fit]:
        """The best fit of all marks, for questions that do not say which to expect."""
        return max(((name, self.fit(name)) for name in MARKS), key=lambda pair: pair[1].score)

    def strays(self) -> list[int]:
        """The steps of single readings that stand far above both neighbours, and far more than any others do."""
        peaks = peakedness(self.filled)
        order = np.argsort(-peaks)[:7]
        heights = np.maximum(peaks[order], 1e-300)
        drops = heights[:-1] / heights[1:]
        count = int(drops.argmax()) + 1
        return sorted(order[:count].tolist()) if drops[count - 1] > 1.5 else []

    def noisiest_quarter(self) -> int | None:
        jumps = np.abs(np.diff(self.rest, prepend=self.rest[1]))
        sizes = np.array([np.sort(part)[:-1].mean() for part in np.array_split(jumps, 4)])
        return int(sizes.argmax()) if sizes.max() > 1.15 * np.sort(sizes)[-2] else None


def read(values: Floats) -> Reading:
    """A reading, shared between all the questions about the same numbers."""
    return _read(values.tobytes())


@lru_cache(maxsize=64)
def _read(content: bytes) -> Reading:
    return Reading(np.frombuffer(content))
