"""What a mechanism is: dynamics that turn levers and noise into a series."""

import pkgutil
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cache
from importlib import import_module
from importlib.metadata import entry_points
from typing import Literal

from tsreason.records import Floats
from tsreason.synth import mechanisms as bundled

WARM_UP = 64  # steps simulated before the first reading, so that no series shows its initial state
COMMON_LEVERS = ("noise", "sensor")  # every mechanism has these: the size of its noise, and the gain of its sensor


@dataclass(frozen=True)
class Drive:
    """The inputs of many independent runs. Arrays are (steps, runs) unless noted, and steps include the warm-up."""

    levers: Mapping[str, Floats]  # multipliers that events move; 1 is business as usual
    params: Mapping[str, Floats]  # (runs,)
    period: Floats  # (runs,) steps in a cycle, or 0 for none
    phase: Floats  # the position in the cycle, in [0, 1). On a calendar, 0 is midnight, Monday or January.
    noise: Floats  # multiplies every random disturbance; about 1
    normal: Floats  # (streams, steps, runs) standard normal draws: the only randomness that a mechanism may use


@dataclass(frozen=True)
class Mechanism:
    """`simulate` returns (steps, runs). It must be causal, and no run may depend on another."""

    name: str
    summary: str
    simulate: Callable[[Drive], Floats]
    levers: tuple[str, ...]
    params: Mapping[str, float] = field(default_factory=dict)  # defaults, which a scenario may override
    streams: int = 2
    cycle: Literal["never", "optional", "always"] = "optional"
    bursty: bool = False  # its ordinary noise comes in bursts, so an outlier or a noisy stretch is not planted in it
    settles: bool = True  # once a lever is back at 1, the series soon returns to what it would have been


_REGISTERED: dict[str, Mechanism] = {}


def register_mechanism(mechanism: Mechanism) -> Mechanism:
    """Make a mechanism available to scenarios under its name."""
    _REGISTERED[mechanism.name] = mechanism
    return mechanism


@cache
def _discover() -> None:
    own = dict(_REGISTERED)
    for module in pkgutil.iter_modules(bundled.__path__):
        import_module(f"{bundled.__name__}.{module.name}")
    for entry in entry_points(group="tsreason.mechanisms"):
        register_mechanism(entry.load())
    _REGISTERED.update(own)


def mechanisms() -> Mapping[str, Mechanism]:
    """Every mechanism by name: bundled, installed under an entry point, or registered."""
    _discover()
    return _REGISTERED
