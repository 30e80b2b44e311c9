"""Fitting a controller: the zone that it serves, the signal that it watches, and its two thresholds."""

from itertools import combinations, product
from typing import NamedTuple

import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.special import ndtr

from tsreason.records import Floats
from tsreason.tasks.ladder.kind import Query, Table

ODD_ROWS = 0.03  # the share of rows that may break any rule, as when a device is flipped by hand
MOST_WEIGHED = 15  # the signals that are looked at closely


class Signal(NamedTuple):
    """What a controller watches."""

    zone: str
    others: tuple[str, ...]  # zones whose mean is averaged with it
    less: str  # the surroundings, or nothing
    window: int
    delay: int

    def __str__(self) -> str:
        told = f"{self.zone}, averaged with {' and '.join(self.others)}" if self.others else self.zone
        told += f", minus {self.less}" * bool(self.less) + f", over {self.window} readings" * (self.window > 1)
        return f"{told}, with a delay of {self.delay}"


def _best_cuts(signals: Floats, switched: np.ndarray) -> tuple[Floats, Floats]:
    """For each signal, the threshold at or below which a switch is best expected, and how often that is wrong."""
    order = signals.argsort(axis=1)
    ranked = np.take_along_axis(signals, order, axis=1)
    wrong = np.where(switched, -1, 1)[order].cumsum(axis=1) + switched.sum()
    wrong[:, :-1][np.diff(ranked) < 1e-9] = len(switched)  # no threshold lies between equal values
    rows, cut = np.arange(len(signals)), wrong.argmin(axis=1)
    return (ranked[rows, cut] + ranked[rows, np.minimum(cut + 1, len(switched) - 1)]) / 2, wrong[rows, cut]


def _likeliest_cuts(signals: Floats, switched: np.ndarray, near: Floats, blur: float) -> tuple[Floats, Floats]:
    """For each signal, the threshold that makes the switches likeliest under this noise, and that log-likelihood."""
    tried = near[:, None] + blur * np.linspace(-1.5, 1.5, 41)
    expected = ndtr((tried[:, :, None] - signals[:, None]) / blur * np.where(switched, 1, -1))
    likelihoods = np.log(ODD_ROWS + (1 - 2 * ODD_ROWS) * expected).sum(axis=2)
    return tried[np.arange(len(tried)), likelihoods.argmax(axis=1)], likelihoods.max(axis=1)


def possible_signals(zone: str, table: Table, query: Query, rows: np.ndarray) -> tuple[list[Signal], Floats]:
    """And their values as (signals, rows), turned so that a low one switches on."""
    choices = combinations([other for other in query["zones"] if other != zone], query["other_zones"])
    references = ["", *[query["outside"]] * query["may_be_relative"]]
    signals, values = [], []
    for others, less, window in product(choices, references, range(1, query["longest_window"] + 1)):
        raw = (table[zone] + np.mean([table[one] for one in others or [zone]], axis=0)) / 2 - (
            table[less] if less else 0
        )
        averaged = query["way"] * np.convolve(raw, np.ones(window) / window)
        for delay in range(query["longest_delay"] + 1):
            signals.append(Signal(zone, others, less, window, delay))
            values.append(averaged[rows - delay])
    return signals, np.array(values)


def zones_served(table: Table, query: Query) -> list[str]:
    """Each device's zone: the one that moves while it is on, with the other devices allowed for."""
    if not query["any_zone"]:
        return query["zones"]
    states = np.column_stack([table[device] for device in query["devices"]])[:-1]
    pulls = []
    for zone in query["zones"]:
        terms = np.column_stack([states, (table[query["outside"]] - table[zone])[:-1], np.ones(len(states))])
        pulls.append(query["way"] * np.linalg.lstsq(terms, np.diff(table[zone]))[0][: states.shape[1]])
    return [query["zones"][at] for at in linear_sum_assignment(np.transpose(pulls), maximize=True)[1]]


def best_rule(values: Floats, was_on: np.ndarray, is_on: np.ndarray, blur: float) -> tuple[int, float, float]:
    """The row of `values` that fits the switches best, with its low and its high threshold."""
    while_off, while_on = (values[:, ~was_on], is_on[~was_on]), (-values[:, was_on], ~is_on[was_on])
    (lows, wrong_on), (highs, wrong_off) = _best_cuts(*while_off), _best_cuts(*while_on)
    close = (wrong_on + wrong_off).argsort(kind="stable")[:MOST_WEIGHED]
    lows, highs, best = lows[close], highs[close], 0
    if blur:
        lows, likely_on = _likeliest_cuts(while_off[0][close], while_off[1], lows, blur)
        highs, likely_off = _likeliest_cuts(while_on[0][close], while_on[1], highs, blur)
        best = int((likely_on + likely_off).argmax())
    return int(close[best]), float(lows[best]), -float(highs[best])
