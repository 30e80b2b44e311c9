"""The readings of a family's four siblings."""

from collections.abc import Sequence
from dataclasses import dataclass

from tsreason.records import Floats
from tsreason.synth.events import event_levers, with_faults
from tsreason.synth.plans import Plan
from tsreason.synth.simulation import Job, calibrate, simulate


@dataclass(frozen=True, eq=False)
class Siblings:
    plan: Plan
    values: Floats  # (4, length)


def draw_siblings(plans: Sequence[Plan]) -> list[Siblings]:
    drawn = []
    for plan, raw in zip(plans, simulate([Job(plan, "siblings", event_levers(plan)) for plan in plans]), strict=True):
        seen = with_faults(plan, raw)
        drawn.append(Siblings(plan, calibrate(plan, seen, even=True)(seen)))
    return drawn
