"""What `forecast` says of the adjustments that it made: as records, and as lines of text."""

from collections import defaultdict
from collections.abc import Sequence
from textwrap import shorten
from typing import Any

from tsreason.errors import listing
from tsreason.forecasters.calendar import Calendar
from tsreason.forecasters.readings import Reading, bounds, in_words

MOST_LINES = 60

Row = dict[str, Any]


def adjustment_rows(id: str, reading: Reading, calendar: Calendar) -> list[Row]:
    rows = []
    for one in reading.adjustments:
        edges = (None, None) if one.shape == "cycle" else bounds(one, calendar)
        start, end = (edge and (edge.isoformat() if calendar.dated else calendar.step_number(edge)) for edge in edges)
        change = {"change": "like", "size": None} if one.like else {"change": one.change, "size": float(one.size)}
        row = {"unique_id": id, "text": in_words(one, calendar), "start": start, "end": end, **change}
        rows.append(row | {"shape": one.shape, "source": one.source})
    return rows


def unused_rows(id: str, reading: Reading) -> list[Row]:
    return [{"unique_id": id, "sentence": one.sentence, "reason": one.reason} for one in reading.unused]


def lines(adjustments: Sequence[Row], unused: Sequence[Row], series: int) -> list[str]:
    """What holds for several series is said once."""
    ids: dict[tuple[str, str], list[str]] = defaultdict(list)
    for row in adjustments:
        ids["Adjusted", row["text"]].append(row["unique_id"])
    for row in unused:
        ids["Not used", f"{shorten(row['sentence'], 200, placeholder='...')!r} ({row['reason']})"].append(
            row["unique_id"]
        )
    said = [
        f"{verb}{'' if len(set(own)) == series else ' for ' + listing(own, 4)}: {text}"
        for (verb, text), own in ids.items()
    ]
    if len(said) > MOST_LINES:
        said[MOST_LINES:] = [f"And {len(said) - MOST_LINES:,} more. In Python, the result's attrs hold them all."]
    return said
