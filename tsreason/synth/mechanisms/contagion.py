"""Things that spread: infections, products, and events that set off more events."""

import numpy as np

from tsreason.records import Floats
from tsreason.synth.mechanism import Drive, Mechanism, register_mechanism
from tsreason.synth.mechanisms.parts import RHYTHM, counted, rhythm, scatter


def _epidemic(drive: Drive) -> Floats:
    """Reported new cases, in tenths of the population."""
    params, levers = drive.params, drive.levers
    recovery, immune_keep = params["recovery"], 1 - params["waning"]
    contact = params["r0"] * recovery * levers["contact"] * rhythm(drive) * scatter(drive, drive.normal[0], 0.06)
    imports, ill_keep = params["imports"] * levers["imports"], 1 - recovery
    ill, immune, path = np.full_like(recovery, 0.05), np.full_like(recovery, 0.1), np.empty_like(contact)
    for step in range(len(path)):
        path[step] = cases = (ill + immune - 1) * np.expm1(-contact[step] * ill - imports[step])
        ill, immune = ill_keep * ill + cases, immune_keep * immune + recovery * ill
    return counted(10 * path * levers["reporting"], drive.noise * drive.normal[1] / np.sqrt(2 * params["count"]))


def _adoption(drive: Drive) -> Floats:
    """Active users as a share of the usual market."""
    params, levers = drive.params, drive.levers
    reach = params["advertising"] * levers["advertising"] * scatter(drive, drive.normal[0], 0.15)
    referral, market = params["referral"] * levers["referral"], levers["market"]
    keep = np.exp(-params["churn"] * levers["churn"] * scatter(drive, drive.normal[1], 0.05))
    users, path = np.full_like(drive.period, 0.4), np.empty_like(reach)
    for step in range(len(path)):
        joining = np.minimum(reach[step] + referral[step] * users, 1) * np.maximum(market[step] - users, 0)
        path[step] = users = keep[step] * users + joining
    return path * rhythm(drive) * scatter(drive, drive.normal[2], 0.008)


def _cascade(drive: Drive) -> Floats:
    """Events in a step, usually 1."""
    params, levers = drive.params, drive.levers
    background = (1 - params["branching"]) * levers["background"] * rhythm(drive)
    branching = np.minimum(params["branching"] * levers["branching"], 0.92)
    offspring = (1 - params["memory"]) * branching * scatter(drive, drive.normal[0], 0.4)
    jitter, memory = drive.noise * drive.normal[1] / np.sqrt(params["count"]), params["memory"]
    excitement, path = params["branching"], np.empty_like(background)
    for step in range(len(path)):
        path[step] = events = counted(background[step] + excitement, jitter[step])
        excitement = memory * excitement + offspring[step] * events
    return path


register_mechanism(
    Mechanism(
        "epidemic",
        "An endemic infection passes from the ill to the susceptible, and immunity wanes (SIRS).",
        _epidemic,
        levers=("contact", "imports", "reporting", "cycle"),
        params={**RHYTHM, "peak": 0.0, "r0": 0.9, "recovery": 0.8, "waning": 0.3, "imports": 0.02, "count": 200.0},
    )
)
register_mechanism(
    Mechanism(
        "adoption",
        "Advertising and word of mouth win users from a finite market, and some leave (Bass, with churn).",
        _adoption,
        levers=("advertising", "referral", "churn", "market", "cycle"),
        params={**RHYTHM, "advertising": 0.12, "referral": 0.3, "churn": 0.35},
        streams=3,
    )
)
register_mechanism(
    Mechanism(
        "cascade",
        "Events come at a background rate, and each sets off a random number of others (Hawkes).",
        _cascade,
        levers=("background", "branching", "cycle"),
        params={**RHYTHM, "branching": 0.45, "memory": 0.25, "count": 100.0},
        bursty=True,
    )
)
