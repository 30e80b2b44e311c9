"""Machines and structures that wear and vibrate."""

import numpy as np

from tsreason.records import Floats
from tsreason.synth.mechanism import Drive, Mechanism, register_mechanism
from tsreason.synth.mechanisms.parts import accumulate, scatter


def _wear(drive: Drive) -> Floats:
    """A symptom of wear, with that of a new part under the usual load at 1."""
    params, levers = drive.params, drive.levers
    rate = params["wear"] * levers["wear"] * levers["load"] / drive.period
    damage = rate * scatter(drive, drive.normal[0], 0.5)  # mostly small, with the odd hard knock
    # A service multiplies the odds that a bit of damage is removed, so what it leaves stays between none and all.
    residue = params["residue"] / (1 + (1 - params["residue"]) * (levers["service"] - 1))
    keep = np.where(drive.phase == 0, residue, np.exp(params["feedback"] / drive.period))
    worn = accumulate(damage, keep)
    return levers["load"] * (levers["baseline"] + worn) * scatter(drive, drive.normal[1], 0.035)


def _oscillator(drive: Drive) -> Floats:
    """Displacement, with that under the usual steady load at 1."""
    params, levers = drive.params, drive.levers
    shaking = params["forcing"] * levers["forcing"] * np.sin(2 * np.pi * drive.phase)
    force = (levers["load"] + shaking + 0.025 * drive.noise * drive.normal[0]) / levers["stiffness"]
    damping = np.minimum(params["damping"] * levers["damping"], 0.95)
    natural = 2 * np.pi / drive.period * params["tuning"] * np.sqrt(levers["stiffness"])
    turning = np.sqrt(1 - damping**2)
    keep = np.exp(natural * (1j * turning - damping))  # the exact step of the one complex mode
    mode = accumulate((1 - keep) * force, keep, force[0])
    return mode.real + damping / turning * mode.imag + 0.02 * drive.noise * drive.normal[1]


register_mechanism(
    Mechanism(
        "wear",
        "Damage builds up, faster as it grows, until the next service removes most of it.",
        _wear,
        levers=("load", "wear", "baseline", "service"),
        params={"wear": 0.35, "feedback": 1.0, "residue": 0.08},
        cycle="always",
    )
)
register_mechanism(
    Mechanism(
        "oscillator",
        "A mass on a damped spring carries a steady load, and is shaken near its natural frequency.",
        _oscillator,
        levers=("load", "stiffness", "forcing", "damping"),
        params={"forcing": 0.06, "damping": 0.25, "tuning": 1.1},
        cycle="always",
    )
)
