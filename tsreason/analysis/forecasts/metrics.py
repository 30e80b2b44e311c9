"""Forecast errors. Each is a mean over the horizon that leaves out missing truths, and NaN if all are missing.

`truth` and `point` are shaped (..., horizon), `quantiles` (..., horizon, 9), and every result (...).
"""

import numpy as np

from tsreason.records import DECILES, Floats

DUST = 1e-13  # of a value: a change this small is the rounding of binary fractions, as in 0.1 + 0.2


def _mean(errors: Floats, truth: Floats) -> Floats:
    """Only a missing truth is left out: a missing forecast makes the result NaN."""
    present = np.broadcast_to(~np.isnan(truth), errors.shape)
    with np.errstate(invalid="ignore"):
        return np.where(present, errors, 0.0).sum(axis=-1) / present.sum(axis=-1)


def mae(truth: Floats, point: Floats) -> Floats:
    return _mean(np.abs(truth - point), truth)


def mse(truth: Floats, point: Floats) -> Floats:
    return _mean(np.square(truth - point), truth)


def seasonal_scale(history: Floats, season: int = 1) -> float:
    """MASE's denominator: the mean absolute change over one season of the history.

    A history too short to have such a change, or one that repeats exactly, uses the change between neighbouring
    readings. A constant history has no scale, and gives NaN.
    """
    for values, lag in ((history, season), (history[~np.isnan(history)], 1)):
        changes = np.abs(values[lag:] - values[:-lag])
        if (changes > DUST * np.abs(values[lag:])).any():
            return float(changes[~np.isnan(changes)].mean())
    return float("nan")


def mase(truth: Floats, point: Floats, scale: Floats | float) -> Floats:
    """MAE over the `seasonal_scale` of each series."""
    return mae(truth, point) / scale


def crps(truth: Floats, quantiles: Floats) -> Floats:
    """Twice the mean pinball loss of the deciles, in the series' unit. It equals MAE when the deciles coincide."""
    levels = np.array(DECILES)
    misses = truth[..., None] - quantiles
    return _mean(2 * np.maximum(levels * misses, (levels - 1) * misses).mean(axis=-1), truth)


def coverage(truth: Floats, quantiles: Floats, level: float = 0.8) -> Floats:
    """The share of truths in the central interval, ends included. The deciles give levels 0.2, 0.4, 0.6 and 0.8."""
    low = DECILES.index(round((1 - level) / 2, 6))
    inside = (quantiles[..., low] <= truth) & (truth <= quantiles[..., -1 - low])
    return _mean(inside.astype(np.float64), truth)
