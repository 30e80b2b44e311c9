"""The parts that mechanisms are built from: stores, calendar shapes and kinds of noise. Arrays are (steps, runs)."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from tsreason.records import Floats
from tsreason.synth.mechanism import Drive

# The parameters of `rhythm`. Positions and the width are shares of the cycle.
RHYTHM = {"cycle": 0.3, "peak": 0.55, "width": 0.16, "second": 0.0, "second_peak": 0.78}


def accumulate(source: NDArray[Any], keep: NDArray[Any] | float, start: NDArray[Any] | float = 0.0) -> NDArray[Any]:
    """A leaky store, `x[t] = keep[t] * x[t - 1] + source[t]`, in log2(steps) passes instead of one call a step."""
    total, factor = np.array(source), np.array(np.broadcast_to(keep, source.shape))
    total[0] += factor[0] * start
    reach = 1
    while reach < len(total):
        total[reach:] += factor[reach:] * total[:-reach]
        factor[reach:] = factor[reach:] * factor[:-reach]
        reach *= 2
    return total


def settle(target: Floats, rate: Floats | float) -> Floats:
    """First-order approach to a moving target: the gap shrinks by `exp(-rate)` a step."""
    keep = np.exp(-rate)
    return accumulate((1 - keep) * target, keep, target[0])


def wander(normal: Floats, memory: Floats | float) -> Floats:
    """Noise of unit variance whose correlation from one step to the next is `memory`."""
    return accumulate(np.sqrt(1 - memory**2) * normal, memory)


def scatter(drive: Drive, normal: Floats, size: Floats | float) -> Floats:
    """A positive random factor with mean one and a relative deviation of about `size`."""
    deviation = np.minimum(size * drive.noise, 1.2)
    return np.exp(deviation * (normal - deviation / 2))


def counted(mean: Floats, jitter: Floats) -> Floats:
    """Counts whose variance is proportional to their mean. `jitter` is a normal draw over the root of the usual count.

    The root of a Poisson count is nearly normal. Unlike a true draw, this moves smoothly with the mean, so twins
    share their noise.
    """
    return (np.sqrt(mean) + jitter / 2) ** 2


def showers(drive: Drive, normal: Floats, dry: Floats | float) -> Floats:
    """Intermittent, skewed amounts: zero unless a normal draw exceeds `dry`."""
    return drive.noise * np.maximum(normal - dry, 0) ** 1.5


def bump(phase: Floats, peak: Floats | float, width: Floats | float) -> Floats:
    """A smooth hill of height one around `peak` in each cycle, less its mean."""
    sharpness = 1 / (2 * np.pi * np.asarray(width)) ** 2
    return np.exp(sharpness * (np.cos(2 * np.pi * (phase - peak)) - 1)) - np.i0(sharpness) * np.exp(-sharpness)


def rhythm(drive: Drive) -> Floats:
    """The shape of a day, week or year, with mean one: a peak (or a trough, if `cycle` < 0) and perhaps a second."""
    params = drive.params
    if not drive.period.any():
        return np.ones_like(drive.phase)
    shape = bump(drive.phase, params["peak"], params["width"])
    if params["second"].any():
        shape = shape + params["second"] * bump(drive.phase, params["second_peak"], params["width"])
    return np.maximum(1 + params["cycle"] * (drive.period > 0) * drive.levers["cycle"] * shape, 0.02)


def rounds(drive: Drive) -> Floats:
    """A supply of one a step, given all at once at the start of each cycle, or evenly if there is none."""
    return (drive.phase == 0) * np.maximum(drive.period, 1)
