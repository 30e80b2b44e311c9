"""What a set needs so that it can be asked with no options: each option's number, its unit, and a tolerance."""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from tsreason.synth.wording import Voice

_ROUND = (1, 1.5, 2, 2.5, 3, 4, 5, 6, 8)  # times a power of ten
FURTHER_DECIMALS = 4  # so that the key is as good as the true value
_SLACK = 1e-9  # for floating-point error


def widest_tolerance(values: Sequence[float], whole: bool) -> float:
    """The widest round figure that keeps the values apart."""
    half_gap = min(high - low for low, high in pairwise(sorted(values))) / 2
    power = math.floor(math.log10(half_gap))
    figures = [float(f"{digits}e{exponent}") for exponent in (power - 1, power) for digits in _ROUND]
    return max((one for one in figures if one < half_gap * (1 - _SLACK) and (one.is_integer() or not whole)), default=0)


def _tolerance(values: Sequence[float], found: Sequence[float], whole: bool) -> float | None:
    """0 if the numbers give the values exactly, or else the widest, if that is wide enough."""
    miss = max(abs(one - value) for one, value in zip(found, values, strict=True))
    if miss < _SLACK:
        return 0
    widest = widest_tolerance(values, whole) if len(set(values)) == len(values) else 0
    return widest if miss <= widest else None


def _entry(sort: str, values: Sequence[float], unit: str, tolerance: float | None, hint: str) -> dict[str, Any]:
    if tolerance is None:
        return {}
    return {"open": {"sort": sort, "values": list(values), "unit": unit, "tolerance": tolerance, "hint": hint}}


def open_number(values: Sequence[float], found: Sequence[float], unit: str, hint: str = "") -> dict[str, Any]:
    """The "open" entry of a query, or no entry if no tolerance is fair.

    `values` are the options' numbers, in order. `found` is what the readings give for each, before any rounding.
    """
    return _entry("number", values, unit, _tolerance(values, found, whole=False), hint)


def open_statistic(exact: Sequence[float], decimals: int, unit: str, hint: str, rounding: str) -> dict[str, Any]:
    """The same where the options are rounded, and the sentence `rounding` says so. An open answer is not rounded.

    It must be exact where the answers have no more `decimals` than the readings do.
    """
    is_exact = all(abs(one - round(one, decimals)) < _SLACK for one in exact)
    values = [round(one, decimals if is_exact else decimals + FURTHER_DECIMALS) + 0.0 for one in exact]
    entry = _entry("number", values, unit, 0 if is_exact else widest_tolerance(values, whole=False), hint)
    return {"open": entry["open"] | {"without": rounding}}


def open_time(steps: Sequence[float], found: Sequence[float]) -> dict[str, Any]:
    """The same for moments, as steps from the first reading."""
    tolerance = _tolerance(steps, found, whole=True)
    return _entry("time", [int(step) for step in steps], "", None if tolerance is None else int(tolerance), "")


def open_span(steps: Sequence[float], found: Sequence[float], voice: Voice, hint: str = "") -> dict[str, Any]:
    """The same for lengths of time. They are given in steps, and stored in the unit that the options use."""
    two_steps, unit = voice.span(2).split()
    size = int(two_steps) // 2
    return open_number([size * int(one) for one in steps], [size * one for one in found], unit, hint)
