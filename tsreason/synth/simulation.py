"""Running mechanisms for many families at once, and turning their output into a scenario's readings."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from tsreason.errors import InputError
from tsreason.records import Floats
from tsreason.synth.catalogue import Scenario
from tsreason.synth.mechanism import COMMON_LEVERS, WARM_UP, Drive, Mechanism, mechanisms
from tsreason.synth.plans import SIBLINGS, Plan, Steps


@dataclass(frozen=True, eq=False)
class Job:
    """Four runs of a family's mechanism. Jobs with one plan and one `stream` share their noise."""

    plan: Plan
    stream: str
    levers: Mapping[str, Floats]  # (4, length) logarithms of the multipliers; a lever left out stays at 1


def simulate(jobs: Sequence[Job]) -> list[Floats]:
    """The raw output of each job, (4, length). The result of one job does not depend on the others."""
    batches = defaultdict(list)
    for position, job in enumerate(jobs):
        batches[job.plan.key.scenario.mechanism, job.plan.key.length].append(position)
    results: dict[int, Floats] = {}
    for (name, length), positions in batches.items():
        output = _run(mechanisms()[name], length, [jobs[position] for position in positions])
        results.update(zip(positions, output.reshape(-1, SIBLINGS, length), strict=True))
    return [results[position] for position in range(len(jobs))]


def resting_levers(mechanism: Mechanism, steps: int, runs: int) -> dict[str, Floats]:
    return {name: np.ones((steps, runs)) for name in (*mechanism.levers, *COMMON_LEVERS)}


def phases(period: Steps, phase: Floats, clock: Steps) -> Floats:
    """The position in the cycle at each step of a `clock`, (steps, runs). `period` and `phase` are (runs,)."""
    cycle = np.maximum(period, 1)
    return ((clock + np.floor(phase * cycle).astype(np.int64)) % cycle) / cycle


def readout(mechanism: Mechanism, drive: Drive, gain: Floats) -> Floats:
    """What a sensor of this `gain` reads after the warm-up, (runs, length)."""
    output = np.asarray(mechanism.simulate(drive), dtype=np.float64)
    if output.shape != gain.shape or not np.isfinite(output).all():
        raise InputError(f"The mechanism {mechanism.name!r} must return finite values shaped (steps, runs).")
    return np.ascontiguousarray((output * gain)[WARM_UP:].T)


def _run(mechanism: Mechanism, length: int, jobs: Sequence[Job]) -> Floats:
    steps, runs = WARM_UP + length, SIBLINGS * len(jobs)
    levers = resting_levers(mechanism, steps, runs)
    normal = np.empty((mechanism.streams, steps, runs))
    for position, job in enumerate(jobs):
        columns = slice(SIBLINGS * position, SIBLINGS * (position + 1))
        normal[..., columns] = job.plan.key.random(job.stream).standard_normal((mechanism.streams, steps, SIBLINGS))
        for name, logarithm in job.levers.items():
            levers[name][WARM_UP:, columns] = np.exp(logarithm).T
            levers[name][:WARM_UP, columns] = levers[name][WARM_UP, columns]
    plans = [job.plan for job in jobs]
    scenarios = [plan.key.scenario for plan in plans]
    period = np.concatenate([plan.period for plan in plans])
    gain, noise = levers.pop("sensor"), levers.pop("noise")
    drive = Drive(
        levers=levers,
        params={
            name: np.repeat([scenario.params.get(name, default) for scenario in scenarios], SIBLINGS).astype(np.float64)
            for name, default in mechanism.params.items()
        },
        period=period.astype(np.float64),
        phase=phases(period, np.concatenate([plan.phase for plan in plans]), np.arange(-WARM_UP, length)[:, None]),
        noise=noise * np.concatenate([plan.noise * plan.key.scenario.noise for plan in plans]),
        normal=normal,
    )
    return readout(mechanism, drive, gain)


@dataclass(frozen=True, eq=False)
class Calibration:
    """A rising map from a mechanism's output to readings: `offset + gain * raw ** power`, each (4, 1)."""

    scenario: Scenario
    offset: Floats
    gain: Floats
    power: Floats | None = None

    def __call__(self, raw: Floats) -> Floats:
        bent = raw if self.power is None else np.maximum(raw, 0) ** self.power
        return as_readings(self.scenario, self.offset + self.gain * bent)

    def of_first(self) -> "Calibration":
        """The first sibling's map, for any number of runs."""
        return Calibration(self.scenario, self.offset[0], self.gain[0], None if self.power is None else self.power[0])


def as_readings(scenario: Scenario, values: Floats) -> Floats:
    """Within the scenario's bounds and rounded as its instrument rounds."""
    return values.clip(*scenario.limits).round(scenario.decimals) + 0.0


def _moments(values: Floats, weights: Floats) -> tuple[Floats, Floats]:
    mean = (values * weights).sum(1, keepdims=True)
    return mean, np.sqrt(((values - mean) ** 2 * weights).sum(1, keepdims=True))


def calibrate(plan: Plan, raw: Floats, *, even: bool, narrow: float = 1.0) -> Calibration:
    """Fit raw output, (4, length), to the scenario's scale.

    With `even`, every sibling gets the mean and deviation that were drawn for it, so that neither tells its cause.
    On a scale with a true zero that takes a power, which keeps zero at zero. `narrow` shrinks a stated spread.
    """
    scenario = plan.key.scenario
    present = ~np.isnan(raw)
    weights, raw = present / present.sum(1, keepdims=True), np.where(present, raw, 0)
    if scenario.spread is None:
        raw = np.maximum(raw, 0)
    mean, deviation = _moments(raw, weights)
    if not (deviation > 0).all():
        raise InputError(f"The scenario {scenario.name!r} gives a constant series. Check its parameters and noise.")
    if scenario.spread is not None:
        gain = narrow * scenario.spread * plan.spread[:, None] / deviation
        level = scenario.level + 0.5 * scenario.spread * plan.level[:, None]
        return Calibration(scenario, level - gain * mean, gain)
    variation = deviation / mean
    typical = np.exp(np.log(variation).mean())
    level = scenario.level * np.exp(min(typical, 0.25) * plan.level[:, None])
    if not even:
        return Calibration(scenario, np.zeros_like(mean), level / mean)
    target, power = typical * plan.spread[:, None], np.ones_like(mean)
    for _ in range(4):
        power = np.clip(power * (target / variation) ** 0.9, 0.1, 12)
        mean, deviation = _moments(raw**power, weights)
        variation = deviation / mean
    return Calibration(scenario, np.zeros_like(mean), level / mean, power)
