"""Fitting a network: each part from its own last value, earlier values of the others, and perhaps one event."""

from typing import NamedTuple

import numpy as np

from tsreason.gaps import interpolated
from tsreason.records import Floats
from tsreason.tasks.ladder.fitting.choosing import ROUNDING, Candidates, Fit, choose, cost_of_one_in
from tsreason.tasks.ladder.fitting.hidden import fit_together
from tsreason.tasks.ladder.kind import Query, Table


class PartFit(NamedTuple):
    name: str
    parents: list[tuple[str, int, float]]  # each with its delay and gain
    event: int | None  # the row of `events` that it needs
    event_size: float
    noise: float

    @property
    def law(self) -> str:
        terms = [f"{gain:.2f} times {name} at a delay of {delay}" for name, delay, gain in self.parents]
        return f"{self.name} moves with {' and '.join(terms) or 'no other channel'}"


def fit_network(table: Table, query: Query, events: Floats | None = None) -> list[PartFit]:
    """Every part but the sources. `events` is (candidates, steps): the shapes of which a part may have one."""
    names, reach, known = list(table), query["longest_delay"], query.get("links")
    readings = np.array([interpolated(values) for values in table.values()])
    readings -= readings.mean(axis=1, keepdims=True)
    present = ~np.isnan(table[names[0]])
    rows = np.flatnonzero(present & np.roll(present, 1) & (np.arange(len(present)) >= reach))
    lags = [(source, delay) for source in range(len(names)) for delay in range(1, reach + 1)]
    shapes = np.empty((0, len(rows))) if events is None else events[:, rows]
    candidates = Candidates.of(np.vstack([[readings[source, rows - delay] for source, delay in lags], shapes]))
    groups = np.array([source for source, _ in lags] + [len(names)] * len(shapes))
    sources, one_parent = groups.copy(), query.get("one_parent")
    groups *= not one_parent
    parts = [at for at, name in enumerate(names) if name not in query.get("sources", ())]

    def costs_for(part: int) -> Floats:
        costs = np.full(len(groups), cost_of_one_in(max(len(shapes), 1) * len(parts), doubt=3.0))
        costs[: len(lags)] = cost_of_one_in(len(lags) * len(parts), doubt=1.0 if events is None else -3.0)
        if known is not None:
            costs[: len(lags)] = [0 if [names[s], names[part], delay] in known else np.inf for s, delay in lags]
        costs[sources == part] = np.inf
        return costs

    costs_by_place = [costs_for(part) for part in parts]

    def fit_one(place: int, more: Floats) -> Fit:
        own = readings[parts[place]]
        fixed = np.column_stack([np.ones(len(rows)), *[own[rows - 1]] * query["keeps"], more])
        return choose(own[rows], fixed, candidates, groups, costs_by_place[place], ROUNDING, query["jumps"])

    found = []
    for part, fit in zip(parts, fit_together(fit_one, len(parts), rows, query["hidden"]), strict=True):
        terms = sorted(zip(fit.chosen, fit.sizes.tolist(), strict=True))
        parents = [(names[lags[one][0]], lags[one][1], size) for one, size in terms if one < len(lags)]
        event, size = next(((one - len(lags), size) for one, size in terms if one >= len(lags)), (None, 0.0))
        found.append(PartFit(names[part], parents, event, size, fit.noise))
    return found
