"""Forecasting under a known effect: undo it in the history, forecast the usual course, apply it to the horizon."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from tsreason.errors import InputError
from tsreason.forecasters.protocol import Forecaster, as_history
from tsreason.records import Effect, Floats, History

# Dividing by a smaller scale would turn rounding into readings.
LEAST_SCALE = 0.05


def no_effect(steps: int) -> Effect:
    return Effect(np.ones(steps), np.zeros(steps), np.full(steps, -np.inf), np.full(steps, np.inf))


def checked_histories(histories: Sequence[Any], horizon: int, effects: Sequence[Effect | None]) -> list[History]:
    checked = [as_history(history, position) for position, history in enumerate(histories)]
    if len(effects) != len(checked):
        raise InputError(f"Give one effect, or None, for each of the {len(checked)} series.")
    for position, (history, effect) in enumerate(zip(checked, effects, strict=True)):
        if effect is not None and len(effect.scale) != len(history.values) + horizon:
            raise InputError(f"The effect of series {position} must cover its history and the horizon exactly.")
    return checked


def _arrays(effect: Effect) -> tuple[Floats, ...]:
    return effect.scale, effect.shift, effect.lower, effect.upper


def undo(values: Floats, effect: Effect) -> Floats:
    """What the history would have been without the effect, with NaN where the effect hid it."""
    scale, shift, lower, upper = (array[: len(values)] for array in _arrays(effect))
    hidden = np.abs(scale) < LEAST_SCALE
    # Readings held at a bound that still stands at the end are the best guide to the horizon, so they stay.
    hidden |= (values <= lower) & (lower > effect.lower[-1]) | (values >= upper) & (upper < effect.upper[-1])
    usual = np.where(hidden, np.nan, (values - shift) / np.where(hidden, 1.0, scale))
    return values if np.isnan(usual).all() else usual


def apply(quantiles: Floats, effect: Effect) -> Floats:
    """The effect's last steps, applied to deciles shaped (horizon, 9)."""
    scale, shift, lower, upper = (array[-len(quantiles) :, None] for array in _arrays(effect))
    return np.sort(np.clip(scale * quantiles + shift, lower, upper), axis=-1)


def forecast_under(
    core: Forecaster, histories: Sequence[History], horizon: int, effects: Sequence[Effect | None]
) -> Floats:
    """Deciles shaped (series, horizon, 9). A series with no effect gets the core's own forecast."""
    usual = [
        history if effect is None else replace(history, values=undo(history.values, effect))
        for history, effect in zip(histories, effects, strict=True)
    ]
    quantiles = core.predict(usual, horizon).quantiles
    for row, effect in enumerate(effects):
        if effect is not None:
            quantiles[row] = apply(quantiles[row], effect)
    return quantiles
