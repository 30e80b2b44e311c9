"""Sunlight and stored charge."""

import numpy as np

from tsreason.records import Floats
from tsreason.synth.mechanism import Drive, Mechanism, register_mechanism
from tsreason.synth.mechanisms.parts import scatter, wander


def _solar(drive: Drive) -> Floats:
    """Output as a share of that under an overhead sun with no air."""
    params, levers = drive.params, drive.levers
    height = (params["daylight"] + np.cos(2 * np.pi * (drive.phase - params["peak"]))) / (params["daylight"] + 1)
    clear = np.maximum(height, 0) * np.exp(-params["haze"] * levers["haze"] / np.maximum(height, 0.3))
    thickness = params["cloud"] * levers["cloud"] * scatter(drive, wander(drive.normal[0], 0.6), 0.9)
    return levers["capacity"] * clear / (1 + thickness) * scatter(drive, drive.normal[1], 0.02)


def _battery(drive: Drive) -> Floats:
    """Charge as a share of the capacity."""
    params, levers = drive.params, drive.levers
    window = np.maximum(np.cos(2 * np.pi * (drive.phase - params["peak"])), 0) * np.pi / drive.period
    supply = params["charging"] * levers["charging"] * window * scatter(drive, wander(drive.normal[0], 0.5), 0.15)
    drain = params["drain"] * levers["load"] / drive.period * scatter(drive, drive.normal[1], 0.25)
    taper, full = -np.expm1(-supply), params["limit"] * levers["limit"]
    charge, path = np.full_like(drive.period, 0.6), np.empty_like(drain)
    for step in range(len(path)):
        room = np.maximum(np.minimum(full[step], 1) - charge, 0)
        path[step] = charge = np.maximum(charge + taper[step] * room - drain[step], 0)
    return path


register_mechanism(
    Mechanism(
        "solar",
        "The sun's height sets the light, which haze and passing cloud cut down.",
        _solar,
        levers=("capacity", "haze", "cloud"),
        params={"daylight": 0.3, "peak": 0.5, "haze": 0.12, "cloud": 0.35},
        cycle="always",
        bursty=True,
    )
)
register_mechanism(
    Mechanism(
        "battery",
        "A load drains a battery, which charges for part of each cycle, more slowly as it fills.",
        _battery,
        levers=("charging", "load", "limit"),
        params={"peak": 0.5, "charging": 2.0, "drain": 0.36, "limit": 0.85},
        cycle="always",
    )
)
