"""The `solver` model: it answers from the numbers and the structured question, and never sees the key."""

import json
from collections.abc import Sequence

from tsreason.records import Floats, Item
from tsreason.tasks.kind import kinds


def solve(item: Item, values: Sequence[Floats] | None) -> int | None:
    """The option that the values as shown support, or None where there are none or they do not tell."""
    if values is None or not item.query or item.kind not in kinds():
        return None
    return kinds()[item.kind].solve(values, json.loads(item.query))
