"""Numbers as verdicts, tables and figures spell them."""

import math
from typing import Literal

from tsreason.analysis.intervals import Estimate

Style = Literal["percent", "change", "error"]  # a change is a percentage with its sign


def number(value: float, style: Style) -> str:
    if math.isnan(value):
        return "n/a"
    if style == "error":
        return f"{value:,.0f}" if 1e3 <= abs(value) < 1e6 else f"{value:#.3g}".rstrip(".")
    shown = round(100 * value, 1) + 0.0  # no negative zero
    return format(shown, ("+" if style == "change" and shown else "") + (".1f" if abs(shown) < 1e5 else ".0e"))


def bounds(estimate: Estimate, style: Style) -> str:
    """Such as "20.4 to 29.6", or nothing where there is no interval."""
    if math.isnan(estimate.low) or math.isnan(estimate.high):
        return ""
    return f"{number(estimate.low, style)} to {number(estimate.high, style)}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
