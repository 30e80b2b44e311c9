"""The two baselines that repeat the past, with the normal intervals of a (seasonal) random walk."""

from collections.abc import Sequence
from statistics import NormalDist

import numpy as np

from tsreason.forecasters.protocol import Abilities, BaseForecaster
from tsreason.gaps import interpolated
from tsreason.records import DECILES, Floats, History

NORMAL_DECILES = np.array([NormalDist().inv_cdf(level) for level in DECILES])
MAX_FOUND_SEASON = 400


def season_of(history: History) -> int:
    """The stated season. For bare values, the first strong peak in the autocorrelation of their changes, or 1."""
    if history.season is not None:
        return history.season
    changes = np.diff(interpolated(history.values[-10 * MAX_FOUND_SEASON :]))
    longest = min(len(changes) // 2, MAX_FOUND_SEASON)
    if longest < 3 or not changes.std():
        return 1
    spectrum = np.fft.rfft((changes - changes.mean()) / changes.std(), 2 * len(changes))
    correlation = np.fft.irfft(np.abs(spectrum) ** 2)[: longest + 2] / len(changes)
    inner = correlation[2:-1]
    peaks = np.where((inner > correlation[1:-2]) & (inner >= correlation[3:]), inner, 0.0)
    if peaks.max() < max(0.3, 3.5 / np.sqrt(len(changes))):
        return 1
    return 2 + int(np.argmax(peaks >= 0.9 * peaks.max()))  # a multiple of the season can win by a little


def repeat_season(values: Floats, season: int, horizon: int) -> Floats:
    """Deciles, shaped (horizon, 9), around the latest reading at the same point of the season."""
    steps = np.flatnonzero(~np.isnan(values))
    changes = values[season:] - values[:-season]
    changes = changes[~np.isnan(changes)]
    if len(values) < season:
        return repeat_season(values, 1, horizon)
    if not len(changes):
        changes = np.diff(values[steps])
    spread = np.sqrt(np.square(changes).mean()) if len(changes) else 0.0
    latest = np.full(season, -1)
    np.maximum.at(latest, steps % season, steps)
    latest[latest < 0] = steps[-1]  # a point of the season that was never read
    future = np.arange(len(values), len(values) + horizon)
    source = latest[future % season]
    return values[source, None] + spread * np.sqrt(np.ceil((future - source) / season))[:, None] * NORMAL_DECILES


class Naive(BaseForecaster):
    """Repeats the last reading."""

    can = Abilities()
    version = "1"

    def forecast(self, histories: Sequence[History], horizon: int) -> Floats:
        return np.stack([repeat_season(history.values, 1, horizon) for history in histories])


class SeasonalNaive(BaseForecaster):
    """Repeats the last season, or the last reading of a history that is shorter than one season."""

    can = Abilities()
    version = "1"

    def forecast(self, histories: Sequence[History], horizon: int) -> Floats:
        return np.stack([repeat_season(history.values, season_of(history), horizon) for history in histories])
