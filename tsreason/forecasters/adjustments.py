"""Typed adjustments, which an LLM or `patch-text` reads out of a caption, and forecasting under them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from tsreason.forecasters.baselines.naive import NORMAL_DECILES
from tsreason.forecasters.effects import forecast_under, no_effect
from tsreason.forecasters.protocol import Forecaster
from tsreason.records import Effect, Floats, History

Change = Literal["multiply", "add", "set", "at_most", "at_least", "ignore"]
Shape = Literal["step", "ramp", "fade", "cycle"]


@dataclass(frozen=True, eq=False)
class Adjustment:
    """One change over one window. Step `i` of the history and horizon runs from position `i` to `i + 1`."""

    change: Change
    size: float = 0.0
    begin: float = -np.inf
    end: float = np.inf
    shape: Shape = "step"  # a ramp reaches the size at the end, a fade starts at it, and a cycle peaks at `begin`
    period: float = 0.0  # of a cycle, in steps
    share: Floats | float = 1.0  # of each step, for a change that recurs within the window
    levels: Floats | None = None  # for each step, where "set" has no one size
    doubt: float = 0.0  # the standard deviation of a size that is a guess, in the series' unit
    # For telling the user of it:
    source: str = ""  # the sentences that it was read from
    repeats: str = ""  # what `share` keeps to, such as "on Sundays"
    like: str = ""  # the weekday that `levels` are those of
    remark: str = ""

    def weights(self, steps: int) -> Floats:
        """How much of the size each step gets."""
        at = np.arange(steps, dtype=np.float64)
        if self.shape == "cycle":
            return np.cos(2 * np.pi * (at - self.begin) / self.period) * np.atleast_1d(self.share)[:steps]
        covered = np.clip(np.minimum(at + 1, self.end) - np.maximum(at, self.begin), 0, 1)
        covered *= np.atleast_1d(self.share)[:steps]
        begin, end = (self.begin if np.isfinite(self.begin) else 0), (self.end if np.isfinite(self.end) else steps)
        if self.shape == "step" or end <= begin:
            return covered
        return covered * np.clip((at + 1 - begin if self.shape == "ramp" else end - at) / (end - begin), 0, 1)


def effect_of(adjustments: Sequence[Adjustment], origin: int, horizon: int) -> Effect | None:
    """The adjustments, applied in order. None if there are none."""
    if not adjustments:
        return None
    scale, shift, lower, upper = vars(no_effect(origin + horizon)).values()
    for one in adjustments:
        weights = one.weights(origin + horizon)
        if one.change == "at_most":
            upper = np.where(weights >= 0.5, np.minimum(upper, one.size), upper)
        elif one.change == "at_least":
            lower = np.where(weights >= 0.5, np.maximum(lower, one.size), lower)
        elif one.change == "ignore":  # a scale of zero hides the readings
            scale[:origin][weights[:origin] > 0] = 0.0
        else:
            factor = {"multiply": 1 + weights * (one.size - 1), "add": 1.0, "set": 1 - weights}[one.change]
            size = one.size if one.levels is None else one.levels
            scale, shift = scale * factor, shift * factor + (one.change != "multiply") * weights * size
    return Effect(scale, shift, np.minimum(lower, upper), upper)


def _widened(quantiles: Floats, adjustments: Sequence[Adjustment], values: Floats) -> Floats:
    """Deciles shaped (horizon, 9), with the doubt about guessed sizes added to their spread."""
    guesses = [one.doubt * one.weights(len(values) + len(quantiles))[len(values) :] for one in adjustments if one.doubt]
    if not guesses:
        return quantiles
    median, doubt = quantiles[:, 4:5], np.linalg.norm(guesses, axis=0)[:, None]
    wider = median + np.sign(NORMAL_DECILES) * np.hypot(quantiles - median, doubt * NORMAL_DECILES)
    floor = np.minimum(quantiles, 0) if np.nanmin(values) >= 0 else -np.inf
    return np.where((doubt > 0) & quantiles.any(axis=1, keepdims=True), np.maximum(wider, floor), quantiles)


def forecast_adjusted(
    core: Forecaster, histories: Sequence[History], horizon: int, adjustments: Sequence[Sequence[Adjustment]]
) -> Floats:
    """Deciles shaped (series, horizon, 9), under each series' own adjustments."""
    effects = [effect_of(own, len(one.values), horizon) for own, one in zip(adjustments, histories, strict=True)]
    quantiles = forecast_under(core, histories, horizon, effects)
    for row, own in enumerate(adjustments):
        quantiles[row] = _widened(quantiles[row], own, histories[row].values)
    return quantiles
