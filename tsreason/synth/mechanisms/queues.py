"""Things that wait, travel or stay: queues, roads, occupied places and stock."""

import numpy as np

from tsreason.records import Floats
from tsreason.synth.mechanism import Drive, Mechanism, register_mechanism
from tsreason.synth.mechanisms.parts import RHYTHM, accumulate, counted, rhythm, scatter


def _queue(drive: Drive) -> Floats:
    """Jobs in the system or, with `wait`, the time that each spends there, in usual service times."""
    params, levers = drive.params, drive.levers
    offered = params["utilisation"] * levers["arrivals"] * rhythm(drive) * scatter(drive, drive.normal[0], 0.04)
    hold = 1 + params["impatience"] * params["speed"]
    arrivals, service = params["speed"] * offered / hold, params["speed"] * levers["service"] / hold
    # A server with n jobs is busy n / (1 + n) of the time. The step is implicit, which takes a quadratic's root.
    middle = (1 + service) / 2
    jobs, path = np.ones_like(drive.period), np.empty_like(arrivals)
    for step in range(len(path)):
        present = jobs / hold + arrivals[step]
        half = present / 2 - middle[step]
        path[step] = jobs = half + np.sqrt(half * half + present)
    return np.where(params["wait"] > 0, (1 + path) / levers["service"], path) * scatter(drive, drive.normal[1], 0.04)


def _traffic(drive: Drive) -> Floats:
    """Speed as a share of that on an empty road."""
    params, levers = drive.params, drive.levers
    entering = params["demand"] * levers["demand"] * rhythm(drive) * scatter(drive, drive.normal[0], 0.07)
    rate, limit = params["rate"], levers["limit"]
    inflow, crowding, stay = rate * entering, levers["lanes"] ** -3.0, 1 + rate * params["diversion"]
    vehicles, path = np.full_like(drive.period, 0.5), np.empty_like(inflow)
    speed = limit[0]
    for step in range(len(path)):
        vehicles = (vehicles + inflow[step]) / (stay + rate * speed)
        path[step] = speed = limit[step] / (1 + crowding[step] * vehicles * vehicles * vehicles)
    return path * scatter(drive, drive.normal[1], 0.015)


def _occupancy(drive: Drive) -> Floats:
    """Places taken, usually 1."""
    params, levers = drive.params, drive.levers
    jitter = drive.noise * drive.normal / np.sqrt(params["count"])
    arrivals = counted(levers["arrivals"] * rhythm(drive) / params["stay"], jitter[0])
    leaving = np.minimum(1 / (params["stay"] * levers["stay"]), 1)
    leaving = np.clip(leaving + np.sqrt(leaving * (1 - leaving)) * jitter[1], 0, 1)
    return accumulate(arrivals, 1 - leaving, 1.0)


def _stock(drive: Drive) -> Floats:
    """Stock on hand, with the usual order-up-to level at 1."""
    params, levers = drive.params, drive.levers
    sales = params["turnover"] / drive.period * levers["demand"] * scatter(drive, drive.normal[0], 0.3)
    delivered = (drive.phase == 0) * levers["supply"] * scatter(drive, drive.normal[1], 0.04)
    reviewed = np.round(drive.phase * drive.period) == drive.period - np.clip(params["lead"], 1, drive.period)
    target, path = levers["target"], np.empty_like(sales)
    stock, order = np.full_like(drive.period, 0.7), np.zeros_like(drive.period)
    for step in range(len(path)):
        path[step] = stock = np.maximum(stock + delivered[step] * order - sales[step], 0)
        order = np.where(reviewed[step], np.maximum(target[step] - stock, 0), order)
    return path


register_mechanism(
    Mechanism(
        "queue",
        "Jobs wait for a server near its capacity, and a few give up.",
        _queue,
        levers=("arrivals", "service", "cycle"),
        params={**RHYTHM, "utilisation": 0.72, "speed": 30.0, "impatience": 0.015, "wait": 1.0},
    )
)
register_mechanism(
    Mechanism(
        "traffic",
        "Vehicles slow down as a road fills, which keeps them on it longer, until some divert.",
        _traffic,
        levers=("demand", "lanes", "limit", "cycle"),
        params={**RHYTHM, "demand": 0.7, "rate": 5.0, "diversion": 0.4},
    )
)
register_mechanism(
    Mechanism(
        "occupancy",
        "People or things arrive at random, stay for a random time and leave.",
        _occupancy,
        levers=("arrivals", "stay", "cycle"),
        params={**RHYTHM, "stay": 2.5, "count": 200.0},
    )
)
register_mechanism(
    Mechanism(
        "stock",
        "Sales run stock down, and a regular order, delivered after a delay, tops it up to a target.",
        _stock,
        levers=("target", "demand", "supply"),
        params={"turnover": 0.35, "lead": 2.0},
        cycle="always",
    )
)
