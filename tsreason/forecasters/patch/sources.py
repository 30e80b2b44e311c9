"""Where the patch decoder's training series come from: the prior, and a share of the user's own."""

import hashlib
from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np

from tsreason.errors import InputError
from tsreason.records import Floats, History
from tsreason.synth.prior import mix as prior

FEWEST_READINGS = 3  # two to give a scale, and one to forecast


class RealSeries:
    """Windows of real series. Each frequency is drawn equally often, and within it a series by its length."""

    def __init__(self, histories: Sequence[History], patch: int) -> None:
        self.patch = patch
        by_frequency = defaultdict(list)
        for history in histories:
            readings = history.values[~np.isnan(history.values)]
            if len(readings) >= FEWEST_READINGS and np.ptp(readings[:-1]) > 0:
                by_frequency[_frequency(history)].append(history.values)
        if not by_frequency:
            raise InputError(f"There is nothing to learn from: no series has {FEWEST_READINGS} readings that vary.")
        self.groups = list(by_frequency.values())
        self.edges = [np.cumsum([len(values) for values in group]) for group in self.groups]

    def fingerprint(self) -> str:
        digest = hashlib.sha256(repr([edges.tolist() for edges in self.edges]).encode())
        for group in self.groups:
            digest.update(np.concatenate(group).tobytes())
        return digest.hexdigest()[:16]

    def windows(self, rng: np.random.Generator, count: int, context: int, future: int) -> Floats:
        """(count, context + future), NaN beyond a series' ends, with a reading in every first patch."""
        windows = np.full((count, context + future), np.nan)
        for window, group in zip(windows, rng.integers(len(self.groups), size=count), strict=True):
            edges = self.edges[group]
            values = self.groups[group][np.searchsorted(edges, rng.integers(edges[-1]), side="right")]
            latest = max(len(values) - context - 1, min(0, len(values) - self.patch - 1))
            start = int(rng.integers(2 - self.patch, latest + 1))
            if np.isnan(values[max(start, 0) : start + self.patch]).all():
                start = int(rng.choice(np.flatnonzero(~np.isnan(values))))
            part = values[max(start, 0) : start + len(window)]
            window[max(-start, 0) :][: len(part)] = part
        return windows


class Mixture:
    """A `training.Source` in which each series is real with probability `real_share`."""

    def __init__(self, emphasis: Mapping[str, float], real: RealSeries | None = None, real_share: float = 0.0) -> None:
        prior.check_emphasis(emphasis)
        self.emphasis, self.real, self.real_share = emphasis, real, real_share

    def __call__(self, rng: np.random.Generator, count: int, context: int, future: int) -> Floats:
        parts = []
        if self.real is not None:
            parts.append(self.real.windows(rng, int(rng.binomial(count, self.real_share)), context, future))
            count -= len(parts[0])
        if count:
            parts.append(prior.sample(rng, count, context + future, self.emphasis))
        return np.concatenate(parts)


def _frequency(history: History) -> str:
    """Weeks that end on different days are one frequency. Series without timestamps are told apart by their season."""
    if history.index is None:
        return f"season {history.season}"
    return str(history.index.freqstr).split("-")[0]
