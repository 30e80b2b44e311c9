"""Which meters lie, given balances that the true flows obey?"""

from typing import Any

import numpy as np

from tsreason.records import Channel, Floats
from tsreason.records.targets.findings import Findings, Part
from tsreason.records.targets.number import Number
from tsreason.synth.mechanisms.parts import wander
from tsreason.synth.systems import ring
from tsreason.synth.systems.catalogue import Ring
from tsreason.synth.systems.levels import Level
from tsreason.tasks.ladder.fitting.balances import find_faults
from tsreason.tasks.ladder.kind import Case, LadderKind, Puzzle, Query, Random, Table, Working, whole_numbers
from tsreason.tasks.ladder.wording import listed, paragraphs, roughness

FAULTS = {
    "offset": "it reads too high or too low by a constant amount",
    "span": "it overstates or understates its swings about its usual flow, by a constant percentage",
    "drift": "it reads too high or too low by an amount that grows evenly from zero",
    "lag": "it is sluggish, and shows a weighted average of the flow now and a step ago",
}
CALIBRATION = (0.6, 1.4)
DRIFT_END, MOST_SHARE = 3.0, 0.6  # as a multiple of a fault's size; of the swings or of the last change


def pose_plain(system: Ring, random: Random) -> Puzzle:
    user = str(random.choice(system.users))

    def draw(random: Random) -> Case:
        flows = round(system.level * 0.6) + random.choice(round(system.level * 0.8), 8, replace=False)
        shown, first = flows.copy(), int(random.integers(2, 5))
        shown[first:] = flows[first]
        readings = whole_numbers(flows, system.supply, system.unit), whole_numbers(shown, user, system.unit)
        return Case(readings, Number(int(flows[first]), 0), f"From step {first + 1}, the meter at {user} is stuck.")

    return Puzzle(
        "Both meters measure the same flow, but one of them got stuck. At what reading is it stuck?", {}, draw
    )


def observe_plain(table: Table, query: Query) -> Working:
    name = min(table, key=lambda name: len(set(table[name])))
    values, counts = np.unique(table[name], return_counts=True)
    stuck = float(values[counts.argmax()])
    return Working([f"The meter at {name} shows {stuck:g} on {counts.max()} steps, while the other moves."], stuck)


def _error(fault: str, flows: Floats, first: int, size: float) -> Floats:
    """`flows` begins one step before the record, and `first` counts from 0. `size` is a usual error, signed."""
    now = flows[1:]
    if fault == "drift":
        return np.concatenate([np.zeros(first), np.linspace(0, DRIFT_END * size, len(now) - first)])
    swings, back = now - now.mean(), flows[:-1] - now
    errors = {
        "offset": size,
        "span": np.clip(size / swings.std(), -MOST_SHARE, MOST_SHARE) * swings,
        "lag": min(abs(size) / back.std(), MOST_SHARE) * back,
    }
    return np.where(np.arange(len(now)) >= first, errors[fault], 0)


def _apart(layout: ring.Layout, random: Random) -> list[int]:
    """Meters of which no two share a junction. Two faults at one junction can pass for one in another of its meters."""
    junctions = [{*entering, *leaving} for entering, leaving in layout.balances]
    found, barred = [], set[str]()
    for meter in random.permutation(len(layout.meters)).tolist():
        if (name := layout.meters[meter]) not in barred:
            found.append(meter)
            barred.update(*(own for own in junctions if name in own))
    return found


def _balances(layout: ring.Layout, level: Level, random: Random) -> str:
    balances = [layout.balances[at] for at in random.permutation(len(layout.mains))]
    if not level.is_rough:
        return "\n".join(f"- {' + '.join(entering)} = {' + '.join(leaving)}" for entering, leaving in balances)
    if level.is_entangled:
        return (
            f"there are {len(balances)} junctions in a ring, with a tie from each to the one opposite, so each joins "
            "four meters. The drawings are lost. A negative flow runs backwards."
        )
    return " ".join(
        f"At one junction, the flow from {listed(entering)} goes on to {listed(leaving)}."
        for entering, leaving in balances
    )


def pose(system: Ring, level: Level, random: Random) -> Puzzle:
    layout = ring.draw_layout(system, level, random)
    meters, faults = layout.meters, tuple(FAULTS)[: 3 if level.number <= 2 else 4]
    noise = max(system.level * 0.016, 1.0) * min(1, (level.number - 1) ** 2 / 9)
    # A fault must stand out of the noise by more where weights and an unrecorded cause have to be fitted beside it.
    clearance = 24 + 11 * level.is_subtle + 10 * level.is_entangled
    size = (
        system.level * min(level.fading(0.3, 0.0), 0.003 if level.is_subtle else 1)
        + noise * clearance / level.rows**0.5
    )
    parts = Part("meter", meters), Part("fault", faults)

    def draw(random: Random) -> Case:
        flows = ring.simulate(system, layout, level.rows + 1, level, random)
        flows *= random.uniform(*CALIBRATION, len(meters)) if level.is_subtle else 1
        shown, answer, told = flows[1:] + noise * level.shocks(random, level.rows, len(meters)), [], []
        if level.is_entangled:
            shown += (
                wander(random.standard_normal((level.rows, 1)), 0.7) * random.uniform(-4.5, 4.5, len(meters)) * noise
            )
        count = 1 if level.number <= 2 else (level.number + 2 + int(random.integers(2))) // 2
        for meter in _apart(layout, random)[:count]:
            fault, first = str(random.choice(faults)), int(level.rows * random.uniform(0.3, 0.65))
            signed = size * random.uniform(1, 1.3) * random.choice([-1, 1])
            shown[:, meter] += _error(fault, flows[:, meter], first, signed)
            answer.append((meters[meter], fault))
            told.append(f"{meters[meter]} ({fault}, from step {first + 1})")
        columns = level.with_gaps(np.round(shown) + 0.0, random).T
        readings = tuple(Channel(column, name, system.unit, 0) for name, column in zip(meters, columns, strict=True))
        return Case(readings, Findings(tuple(answer), parts), f"The faulty meters: {listed(told)}.")

    question = paragraphs(
        "Each channel is a meter. At every step, what truly flows into a junction flows out of it:",
        _balances(layout, level, random),
        "The meters were never calibrated, and that is no fault: all along, each has shown its own constant multiple "
        f"of the true flow, from {CALIBRATION[0]} to {CALIBRATION[1]}." * level.is_subtle,
        "One thing is not recorded: the temperature around the meters. It wanders about its mean, and moves all their "
        "readings, each up or down by an amount of its own." * level.is_entangled,
        f"All meters have random noise of the same size. {roughness(level)}" * (noise > 0),
        f"{'Exactly one meter' if level.number <= 2 else 'More than one meter'} went wrong at some step, and stayed "
        "so. A meter has at most one of these faults:",
        *(f"- {fault}: {FAULTS[fault]}" for fault in faults),
        "Which went wrong, and how?",
    )
    known: dict[str, Any] = {
        "balances": None if level.is_entangled else layout.balances,
        "calibrated": not level.is_subtle,
    }
    known |= {"hidden": level.is_entangled, "junctions": len(layout.mains), "joined": 3 + bool(layout.ties)}
    return Puzzle(question, {**known, "faults": faults, "jumps": level.is_rough, "only_one": level.number <= 2}, draw)


def observe(table: Table, query: Query) -> Working:
    found = find_faults(table, query)
    steps = ["I work out each junction's imbalance, and look for the meters that would explain them all."]
    for meter, fault, step, size in found:
        how = {
            "offset": f"by a steady {size:+.1f}",
            "span": f"by {size:+.1%} of its swings",
            "drift": f"by a further {size:+.2g} each step",
            "lag": f"by {size:.0%} of the last change in its flow",
        }
        steps.append(f"From step {step}, the balances with {meter} are out {how[fault]}.")
    return Working(steps, [(one.meter, one.fault) for one in found])


KIND = LadderKind("sensors", "etiology", "consistency", "ring", pose_plain, observe_plain, pose, observe)
