"""Which meters lie, given balances that the true flows obey?"""

import numpy as np

from tsreason.records import Channel, Floats
from tsreason.records.targets.findings import Findings, Part
from tsreason.records.targets.number import Number
from tsreason.synth.systems import ring
from tsreason.synth.systems.catalogue import Ring
from tsreason.synth.systems.levels import Level
from tsreason.tasks.ladder.fitting.choosing import Candidates, choose, cost_of_one_in
from tsreason.tasks.ladder.fitting.hidden import filled
from tsreason.tasks.ladder.kind import (
    Case,
    LadderKind,
    Puzzle,
    Query,
    Random,
    Table,
    Working,
    listed,
    paragraphs,
    whole_numbers,
)
from tsreason.tasks.ladder.wording import roughness

FAULTS = {
    "offset": "it reads too high or too low by a constant amount",
    "scale": "it reads too high or too low by a constant percentage",
    "drift": "it reads too high or too low by an amount that grows evenly from zero",
    "late": "it shows the flow of the step before",
}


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
    """`flows` begins one step before the record, and `first` counts from 0."""
    now = flows[1:]
    if fault == "drift":
        return np.concatenate([np.zeros(first), np.linspace(0, 2 * size, len(now) - first)])
    errors = {"offset": size, "scale": size * now / now.mean(), "late": flows[:-1] - now}
    return np.where(np.arange(len(now)) >= first, errors[fault], 0)


def _balances(layout: ring.Layout, level: Level, random: Random) -> str:
    balances = [layout.balances[at] for at in random.permutation(len(layout.mains))]
    if not level.is_rough:
        return "\n".join(f"- {' + '.join(entering)} = {' + '.join(leaving)}" for entering, leaving in balances)
    return " ".join(
        f"At one junction, the flow from {listed(entering)} goes on to {listed(leaving)}."
        for entering, leaving in balances
    )


def pose(system: Ring, level: Level, random: Random) -> Puzzle:
    layout = ring.draw_layout(system, max(3, level.number + 1), random)
    meters, faults = layout.meters, tuple(FAULTS)[: 2 + level.number]
    noise = system.level * 0.04 * min(1, (level.number - 1) ** 2 / 9)
    size = system.level * level.fading(0.3, 0.11, keep=0.55)
    parts = Part("meter", meters), Part("fault", faults)

    def draw(random: Random) -> Case:
        flows = ring.simulate(system, layout, level.rows + 1, level, random)
        shown, answer, told = flows[1:] + noise * level.shocks(random, level.rows, len(meters)), [], []
        count = 1 if level.number <= 2 else level.number - 1 - int(random.integers(2)) * (level.number > 3)
        for meter in random.choice(len(meters), count, replace=False).tolist():
            fault, first = str(random.choice(faults)), int(level.rows * random.uniform(0.15, 0.55))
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
        f"Every junction also loses the same amount, which changes slowly and has no meter: {system.hidden}."
        * level.is_entangled,
        f"All meters have random noise of the same size. {roughness(level)}" * (noise > 0),
        f"{'Exactly one meter' if level.number <= 2 else 'More than one meter'} went wrong at some step, and stayed so. "
        "A meter has at most one of these faults:",
        *(f"- {fault}: {FAULTS[fault]}" for fault in faults),
        "Which went wrong, and how?",
    )
    return Puzzle(question, {"balances": layout.balances, "faults": faults, "hidden": level.is_entangled}, draw)


def _checks(names: list[str], query: Query) -> Floats:
    """(checks, meters): combinations of the balances whose noise is independent, and of one meter's size."""
    sums = np.array(
        [[(name in ins) - (name in outs) for name in names] for ins, outs in query["balances"]], dtype=float
    )
    if query["hidden"]:  # differences between junctions are free of the loss that they share
        sums = sums[1:] - sums[0]
    return np.linalg.qr(sums.T)[0].T


def observe(table: Table, query: Query) -> Working:
    names, readings = list(table), np.array([filled(values) for values in table.values()])
    checks, rows = _checks(names, query), np.flatnonzero(~np.isnan(table[names[0]]))
    misses = checks @ readings
    # Each flow as the other meters give it, so that a meter's own noise cannot pass for a fault.
    weights = np.square(checks).sum(axis=0)[:, None]
    flows = readings - checks.T @ misses / weights
    ones, step_back = np.ones_like(flows), -np.diff(flows, prepend=flows[:, :1])
    by_fault = {"offset": ones, "scale": flows / flows.mean(axis=1, keepdims=True), "drift": ones, "late": step_back}
    onsets = np.arange(1, readings.shape[1] * 3 // 4)
    age = rows - onsets[:, None]
    in_time = {fault: np.maximum(age, 0.0) if fault == "drift" else 1.0 * (age >= 0) for fault in query["faults"]}
    factors = {fault: by_fault[fault][:, rows] for fault in in_time}
    signs, shape = np.array([1.0, -1.0]), (2, len(in_time), len(onsets), len(names))

    def products(vectors: Floats) -> Floats:
        if vectors.ndim == 2:
            return np.column_stack([products(vector) for vector in vectors.T])
        by_meter = checks.T @ vectors.reshape(len(checks), -1)
        return np.outer(signs, [in_time[fault] @ (factors[fault] * by_meter).T for fault in in_time]).ravel()

    def column(candidate: int) -> Floats:
        sign, fault, onset, meter = np.unravel_index(candidate, shape)
        name = query["faults"][fault]
        return signs[sign] * np.outer(checks[:, meter], in_time[name][onset] * factors[name][meter]).ravel()

    squares = np.tile(np.ravel([in_time[fault] ** 2 @ (weights * factors[fault] ** 2).T for fault in in_time]), 2)
    groups, costs = np.arange(len(squares)) % len(names), np.full(len(squares), cost_of_one_in(len(squares)))
    values = misses[:, rows].ravel()
    fit = choose(values, np.empty((len(values), 0)), Candidates(products, column, squares), groups, costs, 0.3)
    steps, answer = ["I work out each junction's imbalance, and look for the meters that would explain them all."], []
    for candidate, size in zip(fit.chosen, fit.sizes, strict=True):
        sign, fault, onset, meter = np.unravel_index(candidate, shape)
        name, kind = names[meter], query["faults"][fault]
        how = {
            "offset": f"by a steady {size * signs[sign]:+.1f}",
            "scale": f"by {size * signs[sign] / flows[meter].mean():+.1%} of its flow",
            "drift": f"by a further {size * signs[sign]:+.2g} each step",
            "late": "in step with the change in its flow",
        }
        steps.append(f"From step {onsets[onset] + 1}, the balances with {name} are out {how[kind]}.")
        answer.append((name, kind))
    return Working([*steps, f"That leaves noise of about {fit.noise:.1f}."], answer)


KIND = LadderKind("sensors", "etiology", "consistency", "ring", pose_plain, observe_plain, pose, observe)
