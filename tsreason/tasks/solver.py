"""The `solver` model: it answers from the numbers and the structured question, and never sees the key."""

import json
from collections.abc import Sequence

from tsreason.records import Floats, Item, Readings, Series
from tsreason.tasks.kind import kinds
from tsreason.tasks.ladder.kind import ladder_kinds


def solve(item: Item, values: Sequence[Floats] | None) -> int | None:
    """The option that the values as shown support, or None where there are none or they do not tell."""
    if values is None or not item.query or item.kind not in kinds():
        return None
    return kinds()[item.kind].solve(values, json.loads(item.query))


def can_solve(item: Item) -> bool:
    return item.kind in kinds() or item.kind in ladder_kinds()


def _has_observer(item: Item) -> bool:
    """The level is tested first, because loading the ladder's kinds is slow."""
    return item.traits.level is not None and item.kind in ladder_kinds()


def _observed(item: Item, series: Readings | Series) -> tuple[str, str]:
    """The observer's steps, and its answer."""
    table = {channel.name: channel.values for channel in series.channels}
    working = ladder_kinds()[item.kind].work(table, json.loads(item.query))
    return "\n".join(working.steps), item.target.spell(working.answer)


def reply_of(item: Item, series: Sequence[Readings]) -> str | None:
    """The solver's whole reply, or None where nothing is shown or it cannot tell."""
    if not series:
        return None
    if _has_observer(item):
        return "{}\nAnswer: {}".format(*_observed(item, series[0]))
    choice = solve(item, [channel.values for one in series for channel in one.channels])
    if choice is None:
        return None
    return item.target.spell(choice) if item.target.options else json.loads(item.query)["replies"][choice]


def worked(item: Item, series: Sequence[Series]) -> tuple[str, str]:
    """Working to learn from, and its answer. On the ladder it is the observer's, or none where the observer misses."""
    if not _has_observer(item) or not item.query:
        return item.evidence, item.target.right_reply
    steps, found = _observed(item, series[0])
    return (steps, found) if item.target.score(item.target.read(found)) == 1 else ("", item.target.right_reply)


def worked_answer(item: Item, series: Sequence[Series]) -> str:
    return "{}\nAnswer: {}".format(*worked(item, series)).lstrip()
