"""Fitting many channels that an unrecorded cause moves together."""

from collections.abc import Callable

import numpy as np

from tsreason.records import Floats
from tsreason.tasks.ladder.fitting.choosing import Fit

ROUNDS = 5
ECHO = 2  # the hidden cause changes slowly, so this many earlier rows also tell of it

FitOne = Callable[[int, Floats], Fit]  # from a channel, and (rows, k) further terms to put last among its fixed ones


def _moved(values: Floats, later: int) -> Floats:
    """So many steps later, with zeros where nothing is known."""
    return np.roll(np.pad(values, abs(later)), later)[abs(later) : abs(later) + len(values)]


def fit_together(fit_one: FitOne, count: int, rows: np.ndarray, hidden_delay: int | None) -> list[Fit]:
    """What all the channels' laws leave unexplained alike is the hidden cause, so they are fitted again beside it.

    `hidden_delay` is the longest that it takes to reach a channel, or None if there is none.
    """
    fits = [fit_one(channel, np.empty((len(rows), 0))) for channel in range(count)]
    if hidden_delay is None:
        return fits
    traces = np.zeros((count, rows[-1] + 1))  # the cause as each channel shows it, with that channel's delay undone
    traces[:, rows] = [fit.residuals / max(fit.noise, 1e-9) for fit in fits]
    delays = np.arange(-hidden_delay, hidden_delay + ECHO + 1)
    for channel in list(range(count)) * ROUNDS:
        in_others = traces.sum(axis=0) - traces[channel]
        terms = np.column_stack([_moved(in_others, int(delay))[rows] for delay in delays])
        fits[channel] = fit = fit_one(channel, terms)
        own = np.zeros(traces.shape[1])
        own[rows] = fit.residuals + terms @ fit.fixed_sizes[-len(delays) :]
        delay = int(delays[(own[rows] @ terms)[: len(delays) - ECHO].argmax()])
        traces[channel] = _moved(own, -delay) / max(own.std(), 1e-9)
    return fits
