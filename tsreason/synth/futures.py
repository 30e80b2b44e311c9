"""One history and the futures that may follow it: runs of a mechanism that share their noise up to the origin."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from tsreason.records import DECILES, Floats
from tsreason.synth.mechanism import WARM_UP, Drive, mechanisms
from tsreason.synth.plans import Plan, Steps
from tsreason.synth.simulation import calibrate, phases, readout, resting_levers

# The k-th smallest of 49 draws lies at level k / 50, so every fifth is a decile, and needs no interpolation.
DRAWS = 49
_DECILE_RANKS = [round(level * (DRAWS + 1)) - 1 for level in DECILES]


@dataclass(frozen=True, eq=False)
class Course:
    """What is done to a system over the whole of a series. Arrays are (length,)."""

    levers: Mapping[str, Floats]  # multipliers; a lever left out stays at 1
    clock: Steps  # the step whose place in the cycle each step takes: its own, except on a holiday


@dataclass(frozen=True, eq=False)
class Outcome:
    """What a course leads to, in the scenario's readings."""

    values: Floats  # (length,) what happens
    calm: Floats  # (length,) the same history, and a future with no noise
    deciles: Floats  # (horizon, 9) of other futures, which share no noise with `values` after the origin


def _noise(plan: Plan, origin: int, streams: int) -> Floats:
    """(streams, steps, 2 + DRAWS): for the run that happens, the calm one, and the draws."""
    random, length = plan.key.random("futures"), plan.key.length
    past = random.standard_normal((streams, WARM_UP + origin, 1))
    future = random.standard_normal((streams, length - origin, 2 + DRAWS))
    future[..., 1] = 0
    return np.concatenate([np.repeat(past, 2 + DRAWS, axis=-1), future], axis=1)


def _run(plan: Plan, origin: int, courses: Sequence[Course]) -> Floats:
    """Raw output, (courses, 2 + DRAWS, length). Every run has the cycle and the noise level of the first sibling."""
    scenario, length = plan.key.scenario, plan.key.length
    mechanism = mechanisms()[scenario.mechanism]
    noise = _noise(plan, origin, mechanism.streams)
    steps, each = noise.shape[1:]
    runs = each * len(courses)
    levers, clock = resting_levers(mechanism, steps, runs), np.repeat(np.arange(-WARM_UP, length)[:, None], runs, 1)
    for position, course in enumerate(courses):
        columns = slice(each * position, each * (position + 1))
        clock[WARM_UP:, columns] = course.clock[:, None]
        for name, multipliers in course.levers.items():
            levers[name][:, columns] = np.pad(multipliers, (WARM_UP, 0), mode="edge")[:, None]
    gain, loudness = levers.pop("sensor"), levers.pop("noise")
    drive = Drive(
        levers=levers,
        params={name: np.full(runs, float(value)) for name, value in {**mechanism.params, **scenario.params}.items()},
        period=np.full(runs, float(plan.period[0])),
        phase=phases(plan.period[:1], plan.phase[:1], clock),
        noise=loudness * plan.noise[0] * scenario.noise,
        normal=np.tile(noise, len(courses)),
    )
    return readout(mechanism, drive, gain).reshape(len(courses), each, length)


def draw_futures(plan: Plan, origin: int, courses: Sequence[Course]) -> list[Outcome]:
    """The outcome of each course. They share their noise, so they differ only by what is done.

    The scale is fitted to the first one's history alone, so that its mean and spread say nothing of the future.
    """
    raw = _run(plan, origin, courses)
    readings = calibrate(plan, raw[0, :1, :origin], even=False).of_first()(raw)
    return [Outcome(runs[0], runs[1], np.sort(runs[2:, origin:], axis=0)[_DECILE_RANKS].T) for runs in readings]
