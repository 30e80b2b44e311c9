"""Which meters lie, given balances that the true flows obey?"""

from itertools import combinations
from typing import NamedTuple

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
    """Meters of which no two share a junction. Two faults at one junction can pass for one in its third meter."""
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
        return f"there are {len(balances)} junctions in a ring, each joining three meters, but the drawings are lost."
    return " ".join(
        f"At one junction, the flow from {listed(entering)} goes on to {listed(leaving)}."
        for entering, leaving in balances
    )


def pose(system: Ring, level: Level, random: Random) -> Puzzle:
    layout = ring.draw_layout(system, max(3, level.number + 1), random)
    meters, faults = layout.meters, tuple(FAULTS)[: 3 if level.number <= 2 else 4]
    noise = system.level * 0.025 * min(1, (level.number - 1) ** 2 / 9)
    size = system.level * level.fading(0.3, 0.0, keep=0.5) + noise * (34 if level.is_rough else 22) / level.rows**0.5
    parts = Part("meter", meters), Part("fault", faults)

    def draw(random: Random) -> Case:
        flows = ring.simulate(system, layout, level.rows + 1, level, random)
        flows *= random.uniform(*CALIBRATION, len(meters)) if level.is_rough else 1
        shown, answer, told = flows[1:] + noise * level.shocks(random, level.rows, len(meters)), [], []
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
        f"of the true flow, from {CALIBRATION[0]} to {CALIBRATION[1]}." * level.is_rough,
        f"All meters have random noise of the same size. {roughness(level)}" * (noise > 0),
        f"{'Exactly one meter' if level.number <= 2 else 'More than one meter'} went wrong at some step, and stayed "
        "so. A meter has at most one of these faults:",
        *(f"- {fault}: {FAULTS[fault]}" for fault in faults),
        "Which went wrong, and how?",
    )
    known = {"balances": None if level.is_entangled else layout.balances, "calibrated": not level.is_rough}
    return Puzzle(question, {**known, "faults": faults, "jumps": level.is_rough, "only_one": level.number <= 2}, draw)


def _balances_in(names: list[str], readings: Floats, query: Query) -> Floats:
    """(junctions, meters): the weights with which the readings add up to nothing."""
    if query["calibrated"]:
        return np.array([[(name in ins) - (name in outs) for name in names] for ins, outs in query["balances"]], float)
    if query["balances"]:
        threes = np.array([[names.index(name) for name in ins + outs] for ins, outs in query["balances"]])
    else:
        threes = np.array(list(combinations(range(len(names)), 3)))
    # The weights of any three meters that come nearest to nothing, and how near. The nearest threes are the junctions.
    misses, weights = np.linalg.eigh((readings @ readings.T)[threes[:, :, None], threes[:, None]])
    nearest, found = misses[:, 0].argsort()[: len(names) // 2], np.zeros((len(names) // 2, len(names)))
    np.put_along_axis(found, threes[nearest], weights[nearest, :, 0], axis=1)
    return found


class _Found(NamedTuple):
    meter: int
    fault: str
    first: int  # the row, from 0
    size: float  # in the meter's unit; for span and lag, a share


def _faults_in(readings: Floats, rows: np.ndarray, balances: Floats, query: Query) -> list[_Found]:
    """`readings` is (meters, steps), and `rows` are the steps that count."""
    # Checks are blends of the balances whose noise is independent, and of one meter's size.
    blend = np.linalg.inv(np.linalg.cholesky(balances @ balances.T))
    checks, faults = blend @ balances, query["faults"]
    misses = checks @ readings
    # The nearest flows that balance. Their noise is independent of the misses, so it cannot pass for a fault.
    flows = readings - checks.T @ misses
    # Fitted weights have taken up part of each fault, so two of each junction's three are fitted again beside them.
    refitted = (
        [] if query["calibrated"] else [(at, one) for at, own in enumerate(balances) for one in own.nonzero()[0][1:]]
    )
    fixed = np.array([np.outer(blend[:, at], flows[meter, rows]).ravel() for at, meter in refitted])
    by_fault = {"span": flows - flows.mean(axis=1, keepdims=True), "lag": -np.diff(flows, prepend=flows[:, :1])}
    factors = [by_fault.get(fault, np.ones_like(flows))[:, rows] for fault in faults]
    onsets = np.arange(1, readings.shape[1] * 3 // 4)
    age = rows - onsets[:, None]
    courses = [np.maximum(age, 0.0) if fault == "drift" else 1.0 * (age >= 0) for fault in faults]
    # A candidate is a sign, a fault, an onset and a meter. It is that meter's course times its factor, in every check.
    signs, shape = np.array([1.0, -1.0]), (2, len(faults), len(onsets), len(readings))

    def products(vectors: Floats) -> Floats:
        if vectors.ndim == 2:
            return np.column_stack([products(vector) for vector in vectors.T])
        by_meter = checks.T @ vectors.reshape(len(checks), -1)
        rising = [course @ (factor * by_meter).T for course, factor in zip(courses, factors, strict=True)]
        return np.outer(signs, rising).ravel()

    def column(candidate: int) -> Floats:
        sign, fault, onset, meter = np.unravel_index(candidate, shape)
        return signs[sign] * np.outer(checks[:, meter], courses[fault][onset] * factors[fault][meter]).ravel()

    in_checks = np.square(checks).sum(axis=0)
    squares = np.tile(np.ravel([c**2 @ (f**2).T * in_checks for c, f in zip(courses, factors, strict=True)]), 2)
    groups, costs = np.arange(len(squares)) % len(readings), np.full(len(squares), cost_of_one_in(len(squares)))
    costs.reshape(shape)[1, [fault == "lag" for fault in faults]] = np.inf  # no meter runs ahead
    if query["only_one"]:
        groups, costs = 0 * groups, np.where(np.isinf(costs), costs, 0)
    values = misses[:, rows].ravel()
    fit = choose(
        values,
        fixed.reshape(-1, len(values)).T,
        Candidates(products, column, squares),
        groups,
        costs,
        0.3,
        query["jumps"],
    )
    chosen = zip(*np.unravel_index(np.array(fit.chosen, dtype=int), shape), fit.sizes, strict=True)
    return [
        _Found(meter, faults[fault], onsets[onset], signs[sign] * size) for sign, fault, onset, meter, size in chosen
    ]


def observe(table: Table, query: Query) -> Working:
    names, readings = list(table), np.array([filled(values) for values in table.values()])
    rows = np.flatnonzero(~np.isnan(table[names[0]]))
    found = _faults_in(readings, rows, _balances_in(names, readings, query), query)
    steps = ["I work out each junction's imbalance, and look for the meters that would explain them all."]
    for meter, fault, first, size in found:
        how = {
            "offset": f"by a steady {size:+.1f}",
            "span": f"by {size:+.1%} of its swings",
            "drift": f"by a further {size:+.2g} each step",
            "lag": f"by {size:.0%} of the last change in its flow",
        }
        steps.append(f"From step {first + 1}, the balances with {names[meter]} are out {how[fault]}.")
    return Working(steps, [(names[one.meter], one.fault) for one in found])


KIND = LadderKind("sensors", "etiology", "consistency", "ring", pose_plain, observe_plain, pose, observe)
