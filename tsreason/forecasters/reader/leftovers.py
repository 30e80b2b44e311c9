"""Mentions to which the network gave no part. They can show that it read only some of an event."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from tsreason.forecasters.reader.events import Event
from tsreason.forecasters.reader.passages import Passage
from tsreason.forecasters.reader.patterns import Mention

_DASH = re.compile(r" ?- ?")
_BETWEEN = re.compile(r"\bbetween \W?$", re.IGNORECASE)
_AND = re.compile(r" (and|&) \W?", re.IGNORECASE)


def leftovers(events: Sequence[Event], passage: Passage) -> list[Mention]:
    used = {part.start for event in events for part in event.parts}
    return [mention for mention in passage.mentions if mention.start not in used]


def drops_a_time(event: Event, left: Sequence[Mention], passage: Passage) -> bool:
    """Whether a time in its sentences, which no event took, may be its end or the hour of its start."""
    start, end = event.start, event.end
    if start is None:
        return False
    near = [one for one in left if one.start > start.start and passage.sentence_of(one) in event.sentences]
    if end:
        return any(one.kind == "clock" and one.start < end.start for one in near)
    later = [one.moment for one in near if one.kind == "time" and one.moment]
    return not event.has_an_end and event.extra is None and any(time.relative != "horizon" for time in later)


def _is_a_range(low: Mention, high: Mention, text: str) -> bool:
    if low.value is None or high.value is None or not 0 < low.value < high.value or low.kind != high.kind:
        return False
    between = _BETWEEN.search(text, 0, low.start) and _AND.fullmatch(text, low.stop, high.start)
    return bool(between or _DASH.fullmatch(text, low.stop, high.start))


def with_middle_of_range(event: Event, left: Sequence[Mention], passage: Passage) -> Event:
    """A rise of "400-600", or of "between 10% and 20%", is its middle, whichever end the network pointed at."""
    if event.size is None or event.change not in ("up", "down", "share"):
        return event
    for low, high in pairwise(passage.mentions):
        took_one_end = (low == event.size and high in left) or (high == event.size and low in left)
        if took_one_end and _is_a_range(low, high, passage.text):
            return replace(event, size=replace(high, value=((low.value or 0) + (high.value or 0)) / 2))
    return event
