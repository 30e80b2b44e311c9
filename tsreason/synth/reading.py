"""Reading a series from its numbers alone: its cycle, its strays and the mark that fits it best.

Solvers answer from this, and a caption claims a shape only where this confirms it. It never sees a recipe.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import NDArray

from tsreason.gaps import interpolated
from tsreason.records import Floats
from tsreason.synth.events import peakedness
from tsreason.synth.marks import MARKS, Shape, profile

BINS = 48  # marks are fitted to this many block means, so that the cost does not grow with the length
FAULT = 10.0  # the score of a sensor fault, which needs no statistics; other scores stay below it
TILTS = np.array([[-0.14], [0.0], [0.14]])  # the slow drift, start to end, allowed beside a mark of height one
CURVES = (-1.1, -0.4, 0.3, 1.1)  # of ramps: below zero they level off, above it they steepen
PADDING = 8  # spectra are this much finer than the record resolves
ROUGH = 2.3  # noise that wanders flatters the level marks, so the evidence of roughness is weighted up
LAG = 0.6  # steps that a system takes to answer an event
OVERTONES = np.array([1.0, 0.9, 0.82, 0.75])  # their weights as evidence of a cycle, from the fundamental up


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
        (start >= 0.06 * bins) & (start <= 0.75 * bins) & (stop - start >= 0.07 * bins) & (stop - start <= 0.43 * bins)
    )
    return start[keep], stop[keep]


@lru_cache(maxsize=64)
def _window_steps(length: int) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """The same starts and stops, in steps."""
    edges = _edges(length)
    start, stop = _windows(len(edges) - 1)
    return edges[start], edges[stop]


@dataclass(frozen=True)
class _Templates:
    """One shape at every onset and duration. Each is split into its straight line and the rest."""

    bends: Floats  # (templates, bins), with no mean and no slope
    slopes: Floats  # (templates,)
    tilted: Floats  # (tilts, templates) the slopes with each of `TILTS` added
    norms: Floats  # (tilts, templates)
    onsets: Floats  # in bins
    durations: Floats


@lru_cache(maxsize=256)
def _templates(bins: int, shape: Shape, lag: float) -> _Templates:
    start, stop = _windows(bins)
    if shape in ("step", "ramp"):
        start = np.unique(start)
        stop = np.full_like(start, bins)
    onset, duration = start[:, None].astype(np.float64), (stop - start)[:, None].astype(np.float64)
    shapes = profile(shape, np.arange(bins) + 0.5 - onset, duration, bins - onset)
    if shape == "ramp":  # few systems answer a growing cause in a straight line
        shapes = np.concatenate([np.expm1(curve * shapes) / math.expm1(curve) for curve in CURVES])
        onset, duration = np.tile(onset, (len(CURVES), 1)), np.tile(duration, (len(CURVES), 1))
    for column in range(1, bins):
        shapes[:, column] += lag / (1 + lag) * (shapes[:, column - 1] - shapes[:, column])
    line = _line(bins)
    slopes = shapes @ line
    bends = shapes - shapes.mean(1, keepdims=True) - slopes[:, None] * line
    tilted = slopes + TILTS / (2 * line[-1])
    return _Templates(bends, slopes, tilted, np.sqrt((bends**2).sum(1) + tilted**2), onset[:, 0], duration[:, 0])


@lru_cache(maxsize=64)
def _harmonics(length: int) -> NDArray[np.int64]:
    """For cycles that fit six times or more, the places of their overtones in a padded spectrum; 0 if past its end."""
    places = np.arange(PADDING * 6, int(PADDING * length / 3.7)) * (1 + np.arange(len(OVERTONES)))[:, None]
    return np.where(places <= PADDING * length // 2, places, 0)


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
    best = int((breaks[1:] - breaks[:-1]).argmax())
    return int(breaks[best]), int(breaks[best + 1] - breaks[best] - 1)


class Reading:
    """What can be told about one series. Each part is worked out when first asked for."""

    def __init__(self, values: Floats) -> None:
        self.values, self.length = values, len(values)
        self.missing = np.isnan(values)
        self.filled = interpolated(values)
        self._fits: dict[str, Fit] = {}
        self._matches: dict[Shape, Floats] = {}

    @cached_property
    def period(self) -> float:
        """The length of the cycle in steps, or 0 if none stands out."""
        length, places = self.length, _harmonics(self.length)
        if not places.size:
            return 0.0
        # Partial differences flatten the spectrum, and leave of an event only a few jumps, which are clipped.
        fast = self.filled - _smooth(self.filled, max(length // 5, 5))
        fast = fast[1:] - 0.72 * fast[:-1]
        limit = 3 * np.abs(fast).mean()
        spectrum = np.fft.rfft(np.minimum(np.maximum(fast, -limit), limit), PADDING * length)
        power = spectrum.real**2 + spectrum.imag**2
        bands = 2 + (length >= 128) + (length >= 256)
        width = (len(power) - 3 * PADDING) // bands
        floors = np.partition(power[-bands * width :].reshape(bands, width), width // 2)[:, width // 2]
        centres = len(power) - width * np.arange(bands - 0.5, 0, -1)
        floor = np.interp(np.arange(len(power)), centres, floors) + 1e-9 * power.max() + 1e-300
        evidence = np.log(np.maximum(power / floor / 4, 1))  # noise seldom reaches four times its median
        evidence[0] = 0
        scores = OVERTONES @ evidence[places]
        best = int(scores.argmax())
        needed = 1.7 + 0.4 * math.log(length / 64)  # a longer record gives noise more tries
        if scores[best] < needed:
            return 0.0
        # Events and wandering leave power at slow cycles too, but spread out: a line towers over its neighbours.
        peak = int(places[evidence[places[:, best]].argmax(), best])
        if power[peak] < 5 * _median(power[max(peak - 5 * PADDING, peak // 2) : peak + 3 * PADDING]):
            return 0.0
        place = int(places[0, best])
        # A day with two or four peaks has its strongest lines at even overtones; the odd ones give it away.
        half = round(place / 2)
        doubled = half >= places[0, 0] and evidence[half] + evidence[round(1.5 * place)] > needed
        return PADDING * length / place * (2 if doubled else 1)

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
        if self.period:  # a cycle often grows and shrinks with the level
            level = _smooth(self.filled, round(self.period))
            linked = self.cycle * (level - level.mean())
            rest = rest - linked * (((self.filled - level - self.cycle) @ linked) / (linked @ linked + 1e-300))
        peaks = peakedness(rest)
        limit = 6 * _median(np.abs(rest[1:] - rest[:-1]))
        return rest - peaks + np.minimum(np.maximum(peaks, -limit), limit)

    @cached_property
    def _binned(self) -> tuple[Floats, float, float]:
        """Block means of `rest`, their slope, and the variance that a mark could explain."""
        edges, centred = _edges(self.length), self.rest - self.rest.sum() / self.length
        means = np.add.reduceat(centred, edges[:-1]) / (edges[1:] - edges[:-1])
        return means, float(means @ _line(len(means))), max(float(centred @ centred) / self.length, 1e-300)

    @cached_property
    def _jumps(self) -> Floats:
        jumps = np.abs(self.rest[1:] - self.rest[:-1])
        return np.concatenate([jumps[:1], jumps])

    @cached_property
    def _drifting(self) -> float:
        """The share of that variance that a straight line explains."""
        means, slope, variance = self._binned
        return min(slope**2 / len(means) / variance, 0.999)

    def _window_sums(self, values: Floats) -> tuple[Floats, float]:
        start, stop = _window_steps(self.length)
        total = np.concatenate([[0.0], values.cumsum()])
        return total[stop] - total[start], float(total[-1])

    def _window_fit(self, scores: Floats) -> Fit:
        best = int(scores.argmax())
        start, stop = (side[best] for side in _window_steps(self.length))
        # Level marks get credit for any slow drift that they take up, so the others get it too, if it is modest.
        score = scores[best] - math.log1p(-min(self._drifting, 0.55)) if scores[best] > 0 else 0.0
        return Fit(min(float(score), FAULT / 2), float(start), float(stop - start))

    def _level(self, shape: Shape, sign: int) -> Fit:
        means, slope, variance = self._binned
        bins = len(means)
        shapes = _templates(bins, shape, round(4 * LAG * bins / self.length) / 4)
        if shape not in self._matches:
            self._matches[shape] = (shapes.bends @ means + shapes.tilted * slope) / shapes.norms
        match = self._matches[shape]
        tilt, best = divmod(int(match.argmax() if sign > 0 else match.argmin()), match.shape[1])
        explained = min(max(sign * float(match[tilt, best]), 0) ** 2 / bins / variance, 0.999)
        bend = shapes.bends[best]
        height = (bend @ means) / (bend @ bend)
        drift = (slope - height * shapes.slopes[best]) * 2 * _line(bins)[-1]
        width = self.length / bins
        return Fit(-math.log1p(-explained), shapes.onsets[best] * width, shapes.durations[best] * width, float(drift))

    def _rough(self) -> Fit:
        (inside, total), (start, stop) = self._window_sums(self._jumps), _window_steps(self.length)
        count, tiny = stop - start, 1e-6 * total + 1e-300
        near, far = (inside + tiny) / count, (total - inside + tiny) / (self.length - count)
        share = count / self.length
        gain = 2 * (np.log((total + tiny) / self.length) - share * np.log(near) - (1 - share) * np.log(far))
        # Noise grows with the level on many scales, so a slightly noisier stretch is no evidence.
        return self._window_fit(np.where(near > 1.75 * far, ROUGH * gain, 0))

    def _swing(self, sign: int) -> Fit:
        if not self.period:
            return Fit(0.0)
        (match, _), (energy, total) = self._window_sums(self.rest * self.cycle), self._window_sums(self.cycle**2)
        level, _ = self._window_sums(self.cycle)
        match = match - level * self.rest.mean()
        gain = np.maximum(sign * match, 0) ** 2 / (energy * np.maximum(1 - energy / (total + 1e-300), 0.1) + 1e-300)
        unexplained = self.length * self._binned[2] * (1 - self._drifting)
        return self._window_fit(-np.log1p(-np.minimum(gain / unexplained, 0.999)))

    def _fault(self, mark: str) -> Fit:
        values = self.values
        if mark == "gap":
            start, count = longest_run(self.missing) if self.missing.any() else (0, 0)
            return Fit(3 * FAULT * (count > 1), start, count)
        if mark == "stuck":
            start, count = longest_run(values[1:] == values[:-1])
            return Fit(FAULT * (count + 1 >= max(0.09 * self.length, 3)), start, count + 1)
        late = self.filled[int(0.62 * self.length) :]
        ceiling = late.max()
        hits = np.flatnonzero(self.filled == ceiling)
        if np.count_nonzero(late == ceiling) < 0.15 * len(late) or hits[-1] - hits[0] < len(hits) + 1:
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

    def best_mark(self, marks: Sequence[str]) -> str | None:
        """The mark that fits clearly better than the others, if one does."""
        (second, _), (first, name) = sorted((self.fit(mark).score, mark) for mark in marks)[-2:]
        return name if first > 1.05 * second + 0.01 else None

    def event(self) -> tuple[str, Fit]:
        """The best fit of all marks, for questions that do not say which to expect."""
        # A sluggish system turns a box into something like a burst, so a burst has to win clearly.
        name = max(MARKS, key=lambda name: self.fit(name).score * (0.88 if MARKS[name].shape == "burst" else 1))
        return name, self.fit(name)

    def strays(self) -> list[int]:
        """The steps of single readings that stand far above both neighbours, and far more than any others do."""
        peaks = peakedness(self.filled)
        order = np.argsort(-peaks)[:7]
        heights = np.maximum(peaks[order], 1e-300)
        drops = heights[:-1] / heights[1:]
        count = int(drops.argmax()) + 1
        return sorted(order[:count].tolist()) if drops[count - 1] > 1.5 else []

    def noisiest_quarter(self) -> int | None:
        sizes = np.array([np.sort(part)[:-1].mean() for part in np.array_split(self._jumps, 4)])
        return int(sizes.argmax()) if sizes.max() > 1.15 * np.sort(sizes)[-2] else None


def read(values: Floats) -> Reading:
    """A reading, shared between all the questions about the same numbers."""
    return _read(values.tobytes())


@lru_cache(maxsize=64)
def _read(content: bytes) -> Reading:
    return Reading(np.frombuffer(content))
