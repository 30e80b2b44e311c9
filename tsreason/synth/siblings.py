"""The readings of a family's four siblings."""

from collections.abc import Sequence
from dataclasses import dataclass

from tsreason.records import Floats
from tsreason.synth.events import event_levers, with_faults
from tsreason.synth.plans import Plan
from tsreason.synth.simulation import Calibration, Job, calibrate, simulate


@dataclass(frozen=True, eq=False)
class Siblings:
    plan: Plan
    raw: Floats  # the mechanism's output, (4, length)
    calibration: Calibration
    values: Floats  # the readings, (4, length)


def sibling_job(plan: Plan) -> Job:
    return Job(plan, "siblings", event_levers(plan))


def draw_siblings(plans: Sequence[Plan]) -> list[Siblings]:
    drawn = []
    for plan, raw in zip(plans, simulate([sibling_job(plan) for plan in plans]), strict=True):
        seen = with_faults(plan, raw, raw)
        calibration = calibrate(plan, seen, even=True)
        drawn.append(Siblings(plan, raw, calibration, calibration(seen)))
    return drawn
