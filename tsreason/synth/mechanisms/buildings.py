"""Heat in rooms, cold stores and machines."""

import numpy as np

from tsreason.records import Floats
from tsreason.synth.mechanism import Drive, Mechanism, register_mechanism
from tsreason.synth.mechanisms.parts import RHYTHM, rhythm, scatter, settle, showers, wander


def _thermostat(drive: Drive) -> Floats:
    """Temperature above the mean outside one, with the usual setting at 1."""
    params, levers = drive.params, drive.levers
    outside = rhythm(drive) - 1 + 0.04 * drive.noise * wander(drive.normal[0], 0.6)
    keep = np.exp(-params["loss"] * levers["loss"])
    free = (1 - keep) * outside + params["gains"] * levers["gains"]
    usual = 1 - np.exp(-params["loss"]) - params["gains"]
    gain, limit, power = params["gain"], params["limit"] * usual, levers["power"]
    call = usual + gain * levers["setting"]
    temperature, path = np.ones_like(drive.period), np.empty_like(free)
    for step in range(len(path)):
        heat = np.minimum(np.maximum(call[step] - gain * temperature, 0), limit)
        path[step] = temperature = keep[step] * temperature + power[step] * heat + free[step]
    return path + 0.008 * drive.noise * drive.normal[1]


def _chiller(drive: Drive) -> Floats:
    """Temperature on a scale from far below the coil's (0) to the room's (1)."""
    params, levers = drive.params, drive.levers
    defrosting = (drive.period > 0) & (drive.phase < params["defrost"])
    cooling = params["cooling"] * levers["cooling"] * np.where(defrosting, 0.5, 1)
    leak = params["leak"] * levers["leak"] * (1 + 0.25 * showers(drive, drive.normal[0], 0.5))  # doors are opened
    balance = (leak + 0.3 * levers["setting"] * cooling) / (leak + cooling)
    return settle(balance, leak + cooling) + 0.005 * drive.noise * drive.normal[1]


def _heating(drive: Drive) -> Floats:
    """Temperature, with the usual rise over the surroundings at 1."""
    params, levers = drive.params, drive.levers
    load = levers["load"] * rhythm(drive) * scatter(drive, wander(drive.normal[0], 0.4), 0.04)
    surroundings = params["ambient"] * levers["ambient"]
    body = settle(surroundings + load**2 / levers["cooling"], params["rate"] * levers["cooling"])
    return body + 0.025 * drive.noise * drive.normal[1]


register_mechanism(
    Mechanism(
        "thermostat",
        "A heater of limited power works against heat loss under proportional control.",
        _thermostat,
        levers=("setting", "loss", "power", "gains", "cycle"),
        params={**RHYTHM, "peak": 0.62, "loss": 0.3, "gain": 0.3, "limit": 2.0, "gains": 0.03},
    )
)
register_mechanism(
    Mechanism(
        "chiller",
        "A cold coil works against heat that leaks in through walls and doors, and eases off to defrost.",
        _chiller,
        levers=("setting", "leak", "cooling"),
        params={"leak": 0.2, "cooling": 0.7, "defrost": 0.2},
    )
)
register_mechanism(
    Mechanism(
        "heating",
        "Losses that grow with the square of the load warm a body, which cools by Newton's law.",
        _heating,
        levers=("load", "cooling", "ambient", "cycle"),
        params={**RHYTHM, "rate": 0.7, "ambient": 0.6},
    )
)
