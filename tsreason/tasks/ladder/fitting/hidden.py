"""Fitting many channels that an unrecorded cause moves together."""

from collections.abc import Callable

import numpy as np

from tsreason.records import Floats
from tsreason.tasks.ladder.fitting.choosing import Fit

ROUNDS = 3

FitOne = Callable[[int, Floats], Fit]  # from a channel, and (rows, k) further terms to put last among its fixed ones


def _stand_ins(unexplained: Floats, channel: int) -> Floats:
    """The hidden cause as the other channels show it, and as they showed it on the two rows before."""
    others = np.delete(unexplained, channel, axis=1)
    now = (others / others.std(axis=0).clip(1e-9)).mean(axis=1)
    return np.column_stack([np.concatenate([np.zeros(back), now[: len(now) - back]]) for back in range(3)])


def fit_together(fit_one: FitOne, count: int, rows: int, has_hidden_cause: bool) -> list[Fit]:
    """What all the channels' laws leave unexplained at once is the hidden cause, so they are fitted again beside it."""
    fits = [fit_one(channel, np.empty((rows, 0))) for channel in range(count)]
    if has_hidden_cause:
        unexplained = np.column_stack([fit.residuals for fit in fits])
        for channel in list(range(count)) * ROUNDS:
            terms = _stand_ins(unexplained, channel)
            fits[channel] = fit = fit_one(channel, terms)
            unexplained[:, channel] = fit.residuals + terms @ fit.fixed_sizes[-terms.shape[1] :]
    return fits


def filled(values: Floats) -> Floats:
    """With a straight line across each gap."""
    steps, known = np.arange(len(values)), ~np.isnan(values)
    return np.interp(steps, steps[known], values[known])
