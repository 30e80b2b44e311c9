"""Heat in rooms and tanks."""

import numpy as np

from tsreason.records import Floats
from tsreason.synth.mechanism import Drive, Mechanism, register_mechanism


def _thermostat(drive: Drive) -> Floats:
    """Temperature above the mean outside one, with the usual setting at 1."""
    params, levers = drive.params, drive.levers
    outside = -params["daily"] * levers["weather"] * np.cos(2 * np.pi * (drive.phase - 0.15)) * (drive.period > 0)
    gusts = 0.01 * drive.noise * drive.normal[0]
    loss = np.minimum(params["loss"] * levers["loss"], 0.9)
    power = params["power"] * levers["power"]
    temperature, path = np.ones_like(drive.period), np.empty_like(gusts)
    for step in range(len(path)):
        heat = np.clip(params["loss"] + params["gain"] * (levers["setting"][step] - temperature), 0, power[step])
        path[step] = temperature = temperature + heat - loss[step] * (temperature - outside[step]) + gusts[step]
    return path + 0.004 * drive.noise * drive.normal[1]


register_mechanism(
    Mechanism(
        "thermostat",
        "A heater of limited power works against heat loss under proportional control.",
        _thermostat,
        levers=("setting", "loss", "power", "weather"),
        params={"loss": 0.2, "gain": 0.4, "power": 0.5, "daily": 0.15},
    )
)
