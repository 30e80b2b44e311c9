"""Buying and selling: demand, prices and their volatility."""

import numpy as np

from tsreason.records import Floats
from tsreason.synth.mechanism import Drive, Mechanism, register_mechanism
from tsreason.synth.mechanisms.parts import RHYTHM, accumulate, counted, rhythm, scatter, settle, wander


def _demand(drive: Drive) -> Floats:
    """Units taken in a step, usually 1."""
    params, levers = drive.params, drive.levers
    habit = settle(levers["price"] ** -params["elasticity"], params["habit"])
    mood = scatter(drive, wander(drive.normal[0], 0.6), 0.035)
    mean = levers["customers"] * habit * rhythm(drive) * mood
    return counted(mean, drive.noise * drive.normal[1] / np.sqrt(params["count"]))


def _market(drive: Drive) -> Floats:
    """The price, usually 1."""
    params, levers = drive.params, drive.levers
    glut = levers["supply"] * rhythm(drive) / levers["demand"]
    shocks = drive.noise * (0.03 * wander(drive.normal[0], 0.65) + 0.04 * np.maximum(drive.normal[1] - 1.3, 0))
    slope = params["supply_elasticity"] + params["demand_elasticity"]
    clearing = (params["supply_elasticity"] * np.log(levers["cost"]) - np.log(glut) + shocks) / slope
    rising, falling = params["rising"], params["falling"]
    price, path = clearing[0], np.empty_like(clearing)
    for step in range(len(path)):
        gap = clearing[step] - price
        path[step] = price = price + np.where(gap > 0, rising, falling) * gap
    return np.exp(path)


def _volatility(drive: Drive) -> Floats:
    """The realised deviation of returns within a step, usually 1."""
    params, levers = drive.params, drive.levers
    surprise = np.maximum(1 + np.minimum(drive.noise, 2) * (drive.normal[0] ** 2 - 1), 0)
    calm = 1 - params["reaction"] - params["persistence"]
    variance = accumulate(calm * levers["news"] ** 2, params["persistence"] + params["reaction"] * surprise, 1.0)
    return np.sqrt(variance / levers["depth"]) * scatter(drive, drive.normal[1], 0.07)


register_mechanism(
    Mechanism(
        "demand",
        "Customers follow the clock or the calendar, and change their habits when the price changes.",
        _demand,
        levers=("customers", "price", "cycle"),
        params={**RHYTHM, "elasticity": 1.0, "habit": 0.9, "count": 400.0},
    )
)
register_mechanism(
    Mechanism(
        "market",
        "A price moves towards the one that clears supply and demand, faster up than down.",
        _market,
        levers=("demand", "supply", "cost", "cycle"),
        params={**RHYTHM, "supply_elasticity": 0.5, "demand_elasticity": 0.4, "rising": 0.65, "falling": 0.4},
    )
)
register_mechanism(
    Mechanism(
        "volatility",
        "Large price moves beget more, on top of the flow of news (GARCH); a deep market absorbs them.",
        _volatility,
        levers=("news", "depth"),
        params={"reaction": 0.15, "persistence": 0.5},
        cycle="never",
        bursty=True,
    )
)
