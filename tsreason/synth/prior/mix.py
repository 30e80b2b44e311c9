"""The pretraining prior: a mix of kinds of synthetic series, drawn as training runs."""

import math
from collections.abc import Callable, Mapping

import numpy as np

from tsreason.errors import InputError, require_known
from tsreason.records import Floats
from tsreason.synth.prior import parts
from tsreason.synth.prior.draws import Draws, held

SPLIT = "train"
SHORT = 300  # series up to this long are mostly yearly to monthly, and longer ones mostly daily or finer


def _mechanisms(draw: Draws) -> Floats:
    from tsreason.synth.families import sample_values

    length = max(draw.length, 256)  # a scenario needs room for its seasons and its event
    start = int(draw.rng.integers(length - draw.length + 1))
    values = sample_values(draw.count, length, int(draw.rng.integers(2**31)), split=SPLIT)
    return values[:, start : start + draw.length]


# Part: how it is drawn, and its share among short series and among long ones.
PARTS: dict[str, tuple[Callable[[Draws], Floats], float, float]] = {
    "growth": (parts.growth, 68, 9),
    "daily": (parts.daily, 6, 11),
    "activity": (parts.activity, 3, 27),
    "sensor": (parts.sensor, 2, 16),
    "shifts": (parts.shifts, 3, 11),
    "clockwork": (parts.clockwork, 1, 5),
    "stochastic": (parts.stochastic, 7, 8),
    "waves": (parts.waves, 3, 6),
    "composite": (parts.composite, 3, 3),
    "sparse": (parts.sparse, 3, 2),
    "energy": (parts.energy, 1, 10),
    "settings": (parts.settings, 2, 4),
    "mechanisms": (_mechanisms, 1, 2),
}


def check_emphasis(emphasis: Mapping[str, float]) -> None:
    for name, factor in emphasis.items():
        require_known("part of the prior", name, PARTS)
        if not 0 <= factor < math.inf:
            raise InputError(f"The weight of {name} must be zero or more, not {factor}.")
    if not any(emphasis.get(name, 1) for name in PARTS):
        raise InputError("Every part of the prior has a weight of zero.")


def scenarios(emphasis: Mapping[str, float]) -> list[str]:
    """The bundled scenarios that this mix draws on, so that a report can tell when a model is scored on them."""
    from tsreason.synth.catalogue import bundled_catalogue

    drawn_on = bundled_catalogue() if emphasis.get("mechanisms", 1) else ()
    return [scenario.name for scenario in drawn_on if scenario.split == SPLIT]


def sample(rng: np.random.Generator, count: int, length: int, emphasis: Mapping[str, float] | None = None) -> Floats:
    """`count` series of `length` steps. `emphasis` multiplies the share of some parts; 0 leaves one out."""
    emphasis, brief = emphasis or {}, length <= SHORT
    shares = np.array([(short if brief else long) * emphasis.get(name, 1) for name, (_, short, long) in PARTS.items()])
    counts = rng.multinomial(count, shares / shares.sum())
    drawn = [part(Draws(rng, rows, length)) for (part, _, _), rows in zip(PARTS.values(), counts, strict=True) if rows]
    return _recorded(Draws(rng, count, length), np.concatenate(drawn))


def _recorded(draw: Draws, values: Floats) -> Floats:
    """What recording does to a few series: coarse rounding, glitches, a stuck reading, a change of sign."""
    change = np.abs(np.nan_to_num(np.diff(values[:, :64]))).mean(axis=1, keepdims=True) + 1e-9
    rows, few = draw.some(0.06)
    step = change[rows] * few.size(0.2, 2)
    values[rows] = np.round(values[rows] / step) * step
    rows, few = draw.some(0.04)
    values[rows] += change[rows] * few.size(4, 40) * few.jumps(few.size(0.001, 0.02))
    rows, few = draw.some(0.03)
    values[rows] *= ~few.spells(few.size(0.001, 0.01), few.size(1, 20))
    rows, few = draw.some(0.03)
    values[rows] = held(values[rows], few.spells(few.size(0.001, 0.01), few.size(3, 40)))
    return values * draw.either(0.03, -1, 1)
