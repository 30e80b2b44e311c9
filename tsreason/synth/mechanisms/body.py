"""Substances in the blood."""

import numpy as np

from tsreason.records import Floats
from tsreason.synth.mechanism import Drive, Mechanism, register_mechanism
from tsreason.synth.mechanisms.parts import accumulate, rounds, scatter, settle


def _dosing(drive: Drive) -> Floats:
    """Concentration, with its usual mean at 1."""
    params, levers = drive.params, drive.levers
    usual = np.log(2) / params["half_life"]
    timing = 1 + (rounds(drive) - 1) * np.minimum(levers["bolus"], 1)  # the share that is not spread evenly
    doses = levers["dose"] * timing * scatter(drive, drive.normal[0], 0.07)
    absorbed = settle(doses, params["absorption"])
    blood = accumulate(-np.expm1(-usual) * absorbed, np.exp(-usual * levers["clearance"]), 1.0)
    return blood * scatter(drive, drive.normal[1], 0.03)


def _glucose(drive: Drive) -> Floats:
    """Blood glucose, with the usual fasting level at 1. Rates are by the hour, and a cycle is a day."""
    params, levers = drive.params, drive.levers
    hours = 24 / drive.period
    clock, eaten = 24 * drive.phase, np.zeros_like(drive.phase)
    for hour, size in ((7.5, params["breakfast"]), (12.5, params["lunch"]), (19.0, params["dinner"])):
        eaten += size * ((clock >= hour) & (clock - hours < hour))
    gut = settle(eaten * levers["meals"] * scatter(drive, drive.normal[0], 0.2), 0.8 * hours)
    inflow = gut + 0.5 * hours * levers["liver"] * scatter(drive, drive.normal[1], 0.06)
    fade, stay = np.exp(-0.7 * hours), 1 + 0.15 * hours
    response = (1 - fade) * 0.35 * hours * levers["insulin"]
    glucose, action, path = np.ones_like(hours), 0.35 * hours, np.empty_like(inflow)
    for step in range(len(path)):
        path[step] = glucose = (glucose + inflow[step]) / (stay + action)
        action = fade * action + response[step] * glucose
    return path * scatter(drive, drive.normal[2], 0.025)


register_mechanism(
    Mechanism(
        "dosing",
        "Regular doses, or a drip, are absorbed into one compartment and cleared with a half-life.",
        _dosing,
        levers=("dose", "clearance", "bolus"),
        params={"half_life": 4.0, "absorption": 0.9},
    )
)
register_mechanism(
    Mechanism(
        "glucose",
        "Meals and the liver add glucose, and insulin, which follows it with a delay, takes it away.",
        _glucose,
        levers=("meals", "liver", "insulin"),
        params={"breakfast": 0.9, "lunch": 1.0, "dinner": 1.5},
        streams=3,
        cycle="always",
    )
)
