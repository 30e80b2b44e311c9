"""Water in catchments and soils, and substances in mixed volumes."""

import numpy as np

from tsreason.records import Floats
from tsreason.synth.mechanism import Drive, Mechanism, register_mechanism
from tsreason.synth.mechanisms.parts import RHYTHM, rhythm, rounds, scatter, settle, showers, wander


def _runoff(drive: Drive) -> Floats:
    """Discharge, with the usual flow between storms near 1."""
    params, levers = drive.params, drive.levers
    wet = levers["rain"] * rhythm(drive) * scatter(drive, wander(drive.normal[2], 0.8), 0.04)
    storms = params["storms"] * wet * showers(drive, wander(drive.normal[0], 0.3), params["dry"])
    quick = settle(0.6 * storms, params["recession"]) + settle(0.4 * storms, params["recession"] / 5)
    slow = settle((1 - params["regulated"]) * wet + params["recharge"] * levers["recharge"], params["seepage"])
    left = (1 - params["withdrawn"]) ** levers["withdrawal"]
    return (quick + slow + params["regulated"] * levers["release"]) * left * scatter(drive, drive.normal[1], 0.012)


def _soil(drive: Drive) -> Floats:
    """Water as a share of the pore space."""
    params, levers = drive.params, drive.levers
    watering = params["watering"] * levers["watering"] * rounds(drive)
    water = watering + params["rain"] * showers(drive, drive.normal[0], 1.0)
    keep = np.exp(-params["uptake"] * levers["uptake"] * scatter(drive, drive.normal[1], 0.15))
    drainage = params["drainage"] * levers["drainage"]
    moisture, path = np.full_like(drive.period, 0.4), np.empty_like(water)
    for step in range(len(path)):
        moisture = keep[step] * moisture / (1 + drainage[step] * moisture * moisture)
        path[step] = moisture = np.minimum(moisture + water[step], 1)
    return path + 0.004 * drive.noise * drive.normal[2]


def _tank(drive: Drive) -> Floats:
    """Concentration, with the source's usual share at 1."""
    params, levers = drive.params, drive.levers
    flush, removal = params["flush"] * levers["flush"], params["removal"] * levers["removal"]
    source = levers["source"] * rhythm(drive) * scatter(drive, wander(drive.normal[0], 0.3), 0.14)
    inflow = (params["flush"] + params["removal"]) * source + flush * params["background"]
    return settle(inflow / (flush + removal), flush + removal) * scatter(drive, drive.normal[1], 0.03)


register_mechanism(
    Mechanism(
        "runoff",
        "Storms drain through quick and slow stores into a river, which is also fed and drawn on by people.",
        _runoff,
        levers=("rain", "release", "withdrawal", "recharge", "cycle"),
        params={
            **RHYTHM,
            "storms": 1.2,
            "dry": 0.9,
            "recession": 0.45,
            "seepage": 0.4,
            "regulated": 0.4,
            "withdrawn": 0.2,
            "recharge": 0.0,
        },
        streams=3,
        bursty=True,
    )
)
register_mechanism(
    Mechanism(
        "soil",
        "Watering and showers fill the root zone; plants empty it, and it drains fastest when wet.",
        _soil,
        levers=("watering", "uptake", "drainage"),
        params={"watering": 0.05, "rain": 0.05, "uptake": 0.08, "drainage": 0.25},
        streams=3,
        bursty=True,
    )
)
register_mechanism(
    Mechanism(
        "tank",
        "A substance enters a well-mixed volume, and is flushed out or removed.",
        _tank,
        levers=("source", "flush", "removal", "cycle"),
        params={**RHYTHM, "flush": 0.5, "removal": 0.3, "background": 0.0},
    )
)
