"""Marks: the visible traces that a cause can leave on a series."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from tsreason.records import Floats

Shape = Literal["step", "box", "burst", "ramp"]


@dataclass(frozen=True)
class Mark:
    aspect: Literal["level", "noise", "cycle", "fault"]  # what it changes
    shape: Shape  # over time
    sign: int
    words: str  # completes "the series ..."

    @property
    def lasting(self) -> bool:
        return self.shape in ("step", "ramp")


MARKS = {
    "rise": Mark("level", "step", 1, "moves up to a higher level and stays there"),
    "fall": Mark("level", "step", -1, "moves down to a lower level and stays there"),
    "hump": Mark("level", "box", 1, "runs high for a while, then returns"),
    "dip": Mark("level", "box", -1, "runs low for a while, then returns"),
    "spike": Mark("level", "burst", 1, "shoots up, then fades back gradually"),
    "plunge": Mark("level", "burst", -1, "drops sharply, then recovers gradually"),
    "climb": Mark("level", "ramp", 1, "begins a gradual climb that goes on to the end"),
    "slide": Mark("level", "ramp", -1, "begins a gradual decline that goes on to the end"),
    "rough": Mark("noise", "box", 1, "becomes much more erratic for a while"),
    "swing": Mark("cycle", "box", 1, "swings more widely in its cycle for a while"),
    "damped": Mark("cycle", "box", -1, "swings much less in its cycle for a while"),
    "stuck": Mark("fault", "box", 0, "repeats one value for a while"),
    "gap": Mark("fault", "box", 0, "has no readings for a while"),
    "clipped": Mark("fault", "step", 0, "is cut off at a fixed ceiling from some point on"),
}


def profile(shape: Shape, since: Floats, duration: Floats | float, remaining: Floats | float) -> Floats:
    """An event's strength from 0 to 1, `since` its onset, with `remaining` steps from the onset to the last reading."""
    if shape == "step":
        return (since >= 0).astype(np.float64)
    if shape == "box":
        return ((since >= 0) & (since < duration)).astype(np.float64)
    if shape == "burst":
        return (since >= 0) * np.clip(1 - since / duration, 0, 1) ** 1.5
    return np.clip(since / remaining, 0, None)
