"""Numbers as verdicts, tables and figures spell them."""

import math
from collections.abc import Sequence
from typing import Literal

from tsreason.analysis.intervals import Estimate

# A change is a percentage with its sign. A score or a height has two decimals, and a lead is one with its sign.
Style = Literal["percent", "change", "error", "score", "lead"]
IN_PERCENT = ("percent", "change")


def number(value: float, style: Style) -> str:
    if math.isnan(value):
        return "n/a"
    if style == "error":
        return f"{value:,.0f}" if 1e3 <= abs(value) < 1e6 else f"{value:#.3g}".rstrip(".")
    if style in ("score", "lead"):
        shown = round(value, 2) + 0.0
        return format(shown, "+.2f" if style == "lead" and shown else ".2f")
    shown = round(100 * value, 1) + 0.0  # no negative zero
    return format(shown, ("+" if style == "change" and shown else "") + (".1f" if abs(shown) < 1e5 else ".0e"))


def bounds(estimate: Estimate, style: Style) -> str:
    """Such as "20.4 to 29.6", or nothing where there is no interval."""
    if math.isnan(estimate.low) or math.isnan(estimate.high):
        return ""
    return f"{number(estimate.low, style)} to {number(estimate.high, style)}"


def with_bounds(estimate: Estimate, style: Style) -> str:
    interval = bounds(estimate, style)
    return number(estimate.value, style) + (f" ({interval})" if interval else "")


def level_span(levels: Sequence[int]) -> str:
    """Such as "0 to 9", or "2, 5 and 8". The levels are in order."""
    *rest, last = map(str, levels)
    if len(levels) > 2 and levels[-1] - levels[0] == len(rest):
        return f"{rest[0]} to {last}"
    return f"{', '.join(rest)} and {last}" if rest else last


def level_names(levels: Sequence[int]) -> str:
    return f"level{'s' * (len(levels) > 1)} {level_span(levels)}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
