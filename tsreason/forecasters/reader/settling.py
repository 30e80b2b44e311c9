"""From the events of a caption to one reading for a series, which accounts for every sentence."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from tsreason.forecasters.adjustments import Adjustment
from tsreason.forecasters.calendar import Calendar
from tsreason.forecasters.reader.events import Event, Unusable
from tsreason.forecasters.reader.passages import Found, Passage, sentences_of
from tsreason.forecasters.reader.sites import why_not_for
from tsreason.forecasters.reader.sizes import adjustments_of
from tsreason.forecasters.readings import NO_CHANGE, Reading, Unused
from tsreason.io.tables.columns import TARGET_NAMES
from tsreason.records import History

UNSURE = "not sure how to read it"
_CODE = re.compile(r"\d{3}|^\d+$")  # an id such as "s7-000123" says nothing


def subject_of(history: History) -> str:
    """What the reader is told of a series: what it measures, and which one it is."""
    names = [name for name in history.id.split("/") if not _CODE.search(name) and name.lower() not in TARGET_NAMES]
    return ", ".join(dict.fromkeys(filter(None, [history.setting, *names])))


def _same_steps(one: Adjustment, other: Adjustment) -> bool:
    bounds = {one.change, other.change} & {"at_most", "at_least"}
    if bounds and one.change != other.change:
        return False
    return (one.begin, one.end) == (other.begin, other.end) and np.array_equal(one.share, other.share)


def _within(inner: Adjustment, outer: Adjustment) -> bool:
    """Whether it only says again what holds for a longer time."""
    same = (inner.change, inner.size, inner.shape, inner.repeats) == (outer.change, outer.size, "step", outer.repeats)
    return same and not inner.like and outer.begin <= inner.begin and inner.end <= outer.end


def _add(kept: list[Adjustment], one: Adjustment) -> None:
    """A thing that is said twice changes the series once, and the later size holds. A guess yields to any other."""
    if one.doubt and not one.like and any(other.begin == one.begin for other in kept):
        return
    if not any(_within(one, other) for other in kept):
        kept[:] = [other for other in kept if not (_same_steps(one, other) or _within(other, one))]
        kept.append(one)


def adjust(events: Sequence[Event], history: History, horizon: int) -> tuple[list[Adjustment], dict[Event, str]]:
    """The adjustments that some events call for, and why any event led to none."""
    calendar = Calendar(history, horizon)
    kept: list[Adjustment] = []
    reasons = {}
    for event in sorted(events, key=lambda event: event.guessed):
        try:
            for one in adjustments_of(event, history, calendar):
                _add(kept, replace(one, source=" ".join(event.sentences)))
        except Unusable as error:
            reasons[event] = str(error)
    return kept, reasons


def settle(found: Mapping[Passage, Found], history: History, horizon: int) -> Reading:
    refusals = {
        event: why_not_for(history.id, history.peers, event, passage)
        for passage, some in found.items()
        for event in some.events
    }
    events = [event for event, reason in refusals.items() if reason is None]
    adjustments, reasons = adjust(events, history, horizon) if events else ([], {})
    reasons |= {event: reason for event, reason in refusals.items() if reason}
    used = {sentence for event in events if event not in reasons for sentence in event.sentences}
    why = {sentence: reason for event, reason in reasons.items() for sentence in event.sentences[:1]}
    why |= {sentence: UNSURE for some in found.values() for sentence in some.doubted if sentence not in why}
    unused = [
        Unused(sentence, f"in part, {why[sentence]}" if sentence in used else why.get(sentence, NO_CHANGE))
        for sentence in dict.fromkeys(sentences_of(history.caption))
        if sentence not in used or sentence in why
    ]
    return Reading(tuple(sorted(adjustments, key=_order)), tuple(unused))


def _order(one: Adjustment) -> tuple[bool, float]:
    """A stop or a level comes last, so that no amount is added to it."""
    return one.change == "set" or (one.change == "multiply" and one.size == 0), one.begin
