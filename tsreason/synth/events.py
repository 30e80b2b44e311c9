"""What happens to the siblings of a plan: levers before the simulation, sensor faults after it."""

from collections import defaultdict

import numpy as np

from tsreason.records import Floats
from tsreason.synth.marks import MARKS, profile
from tsreason.synth.plans import SIBLINGS, Plan, Steps

TREND = 0.3  # the steepest trend, from start to end, as a share of the input's plain change
JITTER = 1.5  # in a noisy quarter, the added noise over the mean move of the roughest quarter without it


def trend_levers(plan: Plan) -> defaultdict[str, Floats]:
    """Logarithms of the levers, each (4, length), with the slow trend and nothing else."""
    length, moved = plan.key.length, plan.key.scenario.input
    levers: defaultdict[str, Floats] = defaultdict(lambda: np.zeros((SIBLINGS, length)))
    if plan.trend.any():
        levers[moved.lever] += TREND * np.log(moved.change) * plan.trend[:, None] * (np.arange(length) / length - 0.5)
    return levers


def event_levers(plan: Plan) -> dict[str, Floats]:
    """The same, with each sibling's cause."""
    length, levers = plan.key.length, trend_levers(plan)
    steps = np.arange(length, dtype=np.float64)
    for row, cause in enumerate(plan.causes):
        if MARKS[cause.mark].aspect != "fault":
            onset, shape = plan.onset[row], cause.shape or MARKS[cause.mark].shape
            strength = profile(shape, steps - onset, plan.duration[row], length - onset)
            levers[cause.lever][row] += np.log(cause.change) * plan.size[row] * strength
    return dict(levers)


def _jitter(plan: Plan, quarters: Steps, raw: Floats) -> Floats:
    length = plan.key.length
    noise = plan.key.random("jitter").standard_normal(raw.shape)
    for row, (values, period) in enumerate(zip(raw, plan.period, strict=True)):
        moves = np.abs(np.diff(values[period:] - values[:-period] if period else values))
        noise[row] *= JITTER * max(part.mean() for part in np.array_split(moves, 4))
    return noise * (np.arange(length) * 4 // length == quarters[:, None])


def _ceiling(values: Floats) -> float:
    """Low enough to cut off many readings, and not down at the nights of a series that rests at zero."""
    return float(np.quantile(values[values > values.min()], 0.55))


def with_faults(plan: Plan, raw: Floats) -> Floats:
    """Raw output, (4, length), as a faulty sensor reports it."""
    seen = raw.copy() if plan.noisy_quarter is None else raw + _jitter(plan, plan.noisy_quarter, raw)
    for row, cause in enumerate(plan.causes):
        onset, end = plan.onset[row], plan.onset[row] + plan.duration[row]
        if cause.mark == "stuck":
            seen[row, onset:end] = seen[row, onset]
        elif cause.mark == "gap":
            seen[row, onset:end] = np.nan
        elif cause.mark == "clipped":
            seen[row, onset:] = np.minimum(seen[row, onset:], _ceiling(raw[row, onset:]))
        if plan.outliers[row]:
            steps = np.array(plan.outliers[row])
            height = max(1.5 * raw[row].std(), 3 * np.abs(peakedness(raw[row])).max())
            seen[row, steps] = np.maximum(seen[row, steps - 1], seen[row, steps + 1]) + height
    return seen


def peakedness(values: Floats) -> Floats:
    """How far each reading lies above both of its neighbours (positive) or below both (negative)."""
    inner = values[1:-1] - np.clip(values[1:-1], np.fmin(values[:-2], values[2:]), np.fmax(values[:-2], values[2:]))
    return np.concatenate([[0.0], inner, [0.0]])
