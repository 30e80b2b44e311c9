"""What-if families: each series beside a twin that shares its noise and differs by one intervention.

The scenario's input changes several times in both, by the same law. So one series alone, however closely it is
studied, does not show which of those changes the intervention touched.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tsreason.records import Floats
from tsreason.synth.captions import describe_plainly, voice_of
from tsreason.synth.events import trend_levers
from tsreason.synth.families import Family, make_series
from tsreason.synth.plans import SIBLINGS, Plan, Steps
from tsreason.synth.simulation import Job, calibrate, simulate

# Four overlapping stretches, as shares of the length. In each order of their ends, the last two to end hold just one
# of the first two to start, so that two moments exist at which the four twins differ from their series in four ways.
_STARTS = np.array([0.07, 0.19, 0.31, 0.43])
_ENDS = np.array([0.56, 0.66, 0.76, 0.86])
_END_ORDERS = ((0, 2, 1, 3), (0, 3, 1, 2), (1, 2, 0, 3), (2, 0, 1, 3), (3, 0, 1, 2), (1, 2, 3, 0), (2, 1, 3, 0))
# In units of the input's plain change. A larger change against this background would show its sign in one series.
_BACKGROUND = 0.9
_CHANGES = np.array([-0.2, -0.1, 0.1, 0.2])
_DELAYS = np.array([-0.1, -0.04, 0.04, 0.1])  # as shares of the length


@dataclass(frozen=True, eq=False)
class _Intervention:
    plan: Plan
    inputs: Floats  # (2, 4, length), without and with it
    stretches: Steps | None = None  # (4, 2): where the input is changed, from and up to
    changes: Floats | None = None
    delays: Steps | None = None


def _change(plan: Plan) -> _Intervention:
    length, random = plan.key.length, plan.key.random("change")
    edges = np.stack([_STARTS, _ENDS[list(_END_ORDERS[random.integers(len(_END_ORDERS))])]], axis=1)
    stretches = np.round((edges + random.uniform(-0.015, 0.015, edges.shape)) * length).astype(np.int64)
    boxes = ((np.arange(length) >= stretches[:, :1]) & (np.arange(length) < stretches[:, 1:])) * 1.0
    touched, changes = random.permutation(SIBLINGS), random.permutation(_CHANGES)
    halves = random.choice(_CHANGES, (SIBLINGS, SIBLINGS)) / 2  # an untouched stretch gets half a change too
    halves, rows = np.array([halves, halves]), np.arange(SIBLINGS)
    halves[:, rows, touched] = np.array([-changes, changes]) / 2
    background = random.uniform(-_BACKGROUND, _BACKGROUND, (SIBLINGS, SIBLINGS)) @ boxes
    inputs = np.clip(background, -2 * _BACKGROUND, 2 * _BACKGROUND) + halves @ boxes
    return _Intervention(plan, inputs, stretches[touched], changes)


def _delay(plan: Plan) -> _Intervention:
    length, random = plan.key.length, plan.key.random("delay")
    delays = random.permutation(np.sign(_DELAYS) * np.ceil(np.abs(_DELAYS) * length)).astype(np.int64)
    heights = random.uniform(0.4, 1, (SIBLINGS, 8)) * (-1) ** (np.arange(8) + random.integers(2, size=(SIBLINGS, 1)))
    steps = np.arange(length) - np.array([0 * delays, delays])[..., None]
    holds = (steps / (0.22 * length) + 1 + random.random((SIBLINGS, 1))).astype(np.int64)
    return _Intervention(plan, heights[np.arange(SIBLINGS)[:, None], holds], delays=delays)


def _jobs(intervention: _Intervention, part: str) -> list[Job]:
    moved, jobs = intervention.plan.key.scenario.input, []
    for inputs in intervention.inputs:
        levers = trend_levers(intervention.plan)
        levers[moved.lever] += np.log(moved.change) * inputs
        jobs.append(Job(intervention.plan, part, dict(levers)))
    return jobs


def _family(intervention: _Intervention, part: str, raw: Sequence[Floats]) -> Family:
    plan = intervention.plan
    calibration = calibrate(plan, (raw[0] + raw[1]) / 2, even=False)
    voice, series, twins = voice_of(plan, f"{part} captions"), [], []
    for row, (actual, other) in enumerate(zip(calibration(raw[0]), calibration(raw[1]), strict=True)):
        name = plan.key.scenario.input.name
        story = voice.sentence("adjusted", input=name)
        if intervention.delays is not None:
            delay = int(intervention.delays[row])
            facts = {"delay": delay}
            twist = voice.sentence(
                "twin-delayed", span=voice.span(abs(delay)), later="later" if delay > 0 else "earlier"
            )
        else:
            assert intervention.stretches is not None and intervention.changes is not None
            (first, stop), higher = intervention.stretches[row].tolist(), intervention.changes[row] > 0
            facts = {"onset": first, "duration": stop - first}
            when = {"first": voice.when(first), "last": voice.when(stop - 1)}
            twist = voice.sentence("twin-changed", input=name, higher="higher" if higher else "lower", **when)
        texts = describe_plainly(plan, actual, voice, "Changing input", story)
        series.append(make_series(plan, part, "actual", row, actual, texts))
        texts = describe_plainly(plan, other, voice, "What-if twin", f"{story} {twist}")
        twins.append(make_series(plan, f"{part}-twin", "twin", row, other, texts, **facts))
    delays = () if intervention.delays is None else tuple(intervention.delays.tolist())
    return Family(tuple(series), plan.key.difficulty, plan, twins=tuple(twins), delays=delays)


def draw_twins(plans: Sequence[Plan], part: str) -> list[Family]:
    """`part` is "changed" (the input is higher or lower for one stretch) or "delayed" (it runs late or early)."""
    interventions = [{"changed": _change, "delayed": _delay}[part](plan) for plan in plans]
    raw = simulate([job for intervention in interventions for job in _jobs(intervention, part)])
    return [_family(one, part, raw[2 * position : 2 * position + 2]) for position, one in enumerate(interventions)]
