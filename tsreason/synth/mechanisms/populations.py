"""Living populations that are eaten or harvested."""

import numpy as np

from tsreason.records import Floats
from tsreason.synth.mechanism import Drive, Mechanism, register_mechanism
from tsreason.synth.mechanisms.parts import RHYTHM, accumulate, rhythm, scatter


def _predation(drive: Drive) -> Floats:
    """Prey as a share of what the usual habitat could feed."""
    params, levers = drive.params, drive.levers
    growth = params["growth"] + rhythm(drive) - 1 + 0.035 * drive.noise * drive.normal[0]
    crowding, attack, response = params["growth"] / levers["habitat"], params["attack"], params["response"]
    support = levers["predators"] * scatter(drive, drive.normal[1], 0.1)
    prey = hunters = params["growth"] / (params["growth"] + attack)
    path = np.empty_like(growth)
    for step in range(len(path)):
        path[step] = after = prey * np.exp(growth[step] - crowding[step] * prey - attack * hunters)
        prey, hunters = after, hunters * (support[step] * prey / hunters) ** response
    return path * scatter(drive, drive.normal[2], 0.02)


def _harvest(drive: Drive) -> Floats:
    """The stock as a share of the usual unharvested one."""
    params, levers = drive.params, drive.levers
    growth = params["growth"] * levers["growth"]
    deaths = params["effort"] * levers["effort"] * rhythm(drive) + 0.05 * drive.noise * drive.normal[0]
    # Logistic growth is linear in the stock's reciprocal. The cap stands for a refuge that no harvest reaches.
    keep = np.minimum(np.exp(deaths - growth), 0.96)
    scarcity = accumulate(-np.expm1(-growth) * np.exp(deaths) / levers["capacity"], keep, 2.0)
    return scatter(drive, drive.normal[1], 0.04) / scarcity


register_mechanism(
    Mechanism(
        "predation",
        "Prey grow towards what their habitat feeds, and predators follow their numbers with a delay.",
        _predation,
        levers=("habitat", "predators", "cycle"),
        params={**RHYTHM, "growth": 0.7, "attack": 0.7, "response": 0.35},
        streams=3,
    )
)
register_mechanism(
    Mechanism(
        "harvest",
        "A stock grows logistically while a share of it is taken (Beverton-Holt).",
        _harvest,
        levers=("effort", "capacity", "growth", "cycle"),
        params={**RHYTHM, "growth": 1.0, "effort": 0.35},
    )
)
