"""Fitting a ring of meters: the balances that hold between them, and the faults that upset those."""

from itertools import combinations
from typing import NamedTuple

import numpy as np

from tsreason.gaps import interpolated
from tsreason.records import Floats
from tsreason.tasks.ladder.fitting.choosing import ROUNDING, Candidates, choose, cost_of_one_in
from tsreason.tasks.ladder.kind import Query, Table

REFITS = 5
SIGNS = np.array([1.0, -1.0])


class MeterFault(NamedTuple):
    meter: str
    fault: str
    step: int
    size: float  # in the meter's unit; for span and lag, a share


def _junctions(readings: Floats, groups: np.ndarray, count: int) -> Floats:
    """Of these groups of meters, those that some weights bring nearest to nothing."""
    misses, weights = np.linalg.eigh((readings @ readings.T)[groups[:, :, None], groups[:, None]])
    found = np.zeros((0, len(readings)))
    for at in misses[:, 0].argsort():
        # No meter is at more than two junctions, and no two junctions share two meters.
        shared = found[:, groups[at]] != 0
        if shared.sum(axis=0).max() < 2 and shared.sum(axis=1).max(initial=0) < 2:
            found = np.vstack([found, np.bincount(groups[at], weights[at, :, 0], len(readings))])
        if len(found) == count:
            break
    return found


def _balances(names: list[str], readings: Floats, query: Query) -> Floats:
    """(junctions, meters): the weights with which the readings add up to nothing."""
    stated = query["balances"]
    if query["calibrated"]:
        return np.array([[(name in ins) - (name in outs) for name in names] for ins, outs in stated], float)
    every = combinations(range(len(names)), query["joined"])
    groups = np.array([[names.index(name) for name in ins + outs] for ins, outs in stated] if stated else list(every))
    found = _junctions(readings, groups, query["junctions"])
    for _ in range(REFITS * query["hidden"]):  # the course of the unrecorded cause bends the weights
        course = np.linalg.svd(found @ readings, full_matrices=False)[2][0]
        found = _junctions(readings - np.outer(readings @ course, course), groups, query["junctions"])
    return found


def _blend(balances: Floats, readings: Floats, has_hidden_cause: bool) -> Floats:
    """(checks, junctions). Checks are blends of the balances whose noise is independent, and of one meter's size."""
    blend = np.linalg.inv(np.linalg.cholesky(balances @ balances.T + 1e-9 * np.eye(len(balances))))
    if not has_hidden_cause:
        return blend
    # The direction in which they move most is the unrecorded cause, and is left out.
    return np.linalg.svd(np.diff(blend @ balances @ readings), full_matrices=False)[0][:, 1:].T @ blend


def _possible_faults(checks: Floats, courses: list[Floats], factors: list[Floats]) -> Candidates:
    """One for each sign, fault, onset and meter: that fault's course times that meter's factor, in every check.

    For each fault, a course is (onsets, rows) and a factor is (meters, rows).
    """
    shape, pairs = (2, len(courses), len(courses[0]), checks.shape[1]), list(zip(courses, factors, strict=True))

    def products(vectors: Floats) -> Floats:
        if vectors.ndim == 2:
            return np.column_stack([products(vector) for vector in vectors.T])
        by_meter = checks.T @ vectors.reshape(len(checks), -1)
        return np.outer(SIGNS, [course @ (factor * by_meter).T for course, factor in pairs]).ravel()

    def column(candidate: int) -> Floats:
        sign, fault, onset, meter = np.unravel_index(candidate, shape)
        return SIGNS[sign] * np.outer(checks[:, meter], courses[fault][onset] * factors[fault][meter]).ravel()

    squares = [course**2 @ (factor**2).T * np.square(checks).sum(axis=0) for course, factor in pairs]
    return Candidates(products, column, np.tile(np.ravel(squares), 2))


def find_faults(table: Table, query: Query) -> list[MeterFault]:
    names, faults = list(table), query["faults"]
    readings = np.array([interpolated(values) for values in table.values()])
    rows, onsets = np.flatnonzero(~np.isnan(table[names[0]])), np.arange(1, readings.shape[1] * 3 // 4)
    balances = _balances(names, readings, query)
    blend = _blend(balances, readings, query["hidden"])
    checks = blend @ balances
    misses = checks @ readings
    # The nearest flows that balance. Their noise is independent of the misses, so it cannot pass for a fault.
    flows, values = readings - checks.T @ misses, misses[:, rows].ravel()

    # Fitted weights have taken up part of each fault, so all but one of each junction's are fitted again beside them.
    refitted = [(at, meter) for at, own in enumerate(balances) for meter in own.nonzero()[0][1:]]
    fixed = [np.outer(blend[:, at], flows[meter, rows]).ravel() for at, meter in refitted if not query["calibrated"]]

    age = (rows - onsets[:, None]).astype(np.float64)
    courses = [np.maximum(age, 0.0) if fault == "drift" else (age >= 0).astype(np.float64) for fault in faults]
    follows = {"span": flows - flows.mean(axis=1, keepdims=True), "lag": -np.diff(flows, prepend=flows[:, :1])}
    factors = [follows.get(fault, np.ones_like(flows))[:, rows] for fault in faults]
    sign, fault, onset, meter = np.indices((2, len(faults), len(onsets), len(names))).reshape(4, -1)
    costs = np.full(len(meter), 0.0 if query["only_one"] else cost_of_one_in(len(meter)))
    costs[(SIGNS[sign] < 0) & (np.array(faults) == "lag")[fault]] = np.inf  # no meter runs ahead
    groups, candidates = meter * (not query["only_one"]), _possible_faults(checks, courses, factors)
    terms = np.reshape(fixed, (-1, len(values))).T
    fit = choose(values, terms, candidates, groups, costs, ROUNDING, query["jumps"], thorough=not query["only_one"])
    return [
        MeterFault(names[meter[one]], faults[fault[one]], int(onsets[onset[one]]) + 1, SIGNS[sign[one]] * size)
        for one, size in zip(fit.chosen, fit.sizes, strict=True)
    ]
