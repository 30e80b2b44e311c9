"""Adjustments that a user types, such as "3 to 5 July: up 200%". No model reads them, and nothing is guessed."""

import re
from dataclasses import replace

import numpy as np

from tsreason.errors import InputError
from tsreason.forecasters.adjustments import Adjustment
from tsreason.forecasters.calendar import Calendar
from tsreason.forecasters.reader.events import Event, Unusable
from tsreason.forecasters.reader.mentions import mentions, tidy
from tsreason.forecasters.reader.patterns import Mention
from tsreason.forecasters.reader.sizes import as_stated, in_proportion
from tsreason.forecasters.readings import OUTSIDE
from tsreason.records import History

EXAMPLE = 'Write WHEN: WHAT, such as "3 to 5 July: up 20%" or "from 8 July: at most 60".'
# "14:00-05:00" after a full date may be a zone or a range.
_ZONE = re.compile(r":\d\d(?:Z\b| ?UTC\b|\+\d\d)|\d{4}-\d\d-\d\d[ T][\d:]+-\d\d:?\d\d(?![-\d])", re.IGNORECASE)
# The words around the mentions, where @ stands for one of them, and the parts of an event that those are.
_WINDOWS = {
    r"throughout|always|": (),
    r"(?:on |in |at |for |during )?@": ("on",),
    r"(?:from|since) @(?: on| onwards?)?|@ (?:on|onwards?)": ("from",),
    r"(?:until|till|to|through) @": ("last",),
    r"(?:from )?@ ?(?:to|until|till|through|-) ?@|between @ and @": ("from", "last"),
}
_CHANGES = {
    r"zero|closed|shut": "zero",
    r"ignored?": "ignore",
    r"no change|none|unchanged": "none",
    r"(?:up|plus|add|\+)(?: by)? ?@": "up",
    r"(?:down|minus|-)(?: by)? ?@": "down",
    r"(?:times|\*) ?@|@ of (?:normal|usual)": "share",
    r"(?:set to|=) ?@": "set",
    r"(?:at most|<=) ?@": "cap",
    r"(?:at least|>=) ?@": "floor",
    r"like (?:an? )?@": "like",
}


def _outline(text: str) -> tuple[str, list[Mention]]:
    found, outline = mentions(text), text
    for mention in reversed(found):
        outline = f"{outline[: mention.start]}@{outline[mention.stop :]}"
    return outline.lower().strip(" ."), found


def _with_change(text: str) -> Event:
    bare = re.sub(r"^gradually |,? fading$", "", text, flags=re.IGNORECASE)
    shape = "step" if bare == text else "ramp" if text.endswith(bare) else "fade"
    outline, found = _outline(bare)
    size = found[0] if len(found) == 1 else None
    if outline == "@" and size and size.value is not None:  # "+20%", "x3", "double", "0"
        signed = {"+": "up", "-": "down"}.get(bare[0]) or ("share" if size.kind == "multiple" else None)
        change = signed or ("zero" if size.value == 0 else None)
    else:
        change = next((name for pattern, name in _CHANGES.items() if re.fullmatch(pattern, outline)), None)
    if change == "like" and size and size.moment and size.moment.weekday is not None:
        return Event(change, extra=size)
    if change in (None, "like") or (size and size.value is None):
        raise Unusable(
            f"{text!r} is not a change. Choose from: up N%, down N%, up N, down N, times N, zero, set to N, at most N, "
            "at least N, like a Sunday, ignore, no change"
        )
    if change == "share" and size and size.kind.startswith("number"):
        size = replace(size, kind="multiple")
    if change in ("set", "cap", "floor") and size and not size.kind.startswith("number"):
        raise Unusable(f"{text!r} may be a level or a share of the usual one. Give a plain number, or write times 0.5")
    return Event(str(change), shape=shape, size=size and replace(size, scale=1.0))  # "2k" is 2,000 at any level


def _with_window(event: Event, text: str) -> Event:
    outline, found = _outline(text.replace("..", " to "))
    if outline.endswith("@ from @ to @") and found[-3].weekdays:  # hours of each day
        *found, days, first, last = found
        event = replace(event, extra=days, hours=(first, last))
        outline = re.sub(r",? ?(?:on )?@ from @ to @$", "", outline)
    elif found and found[-1].weekdays and event.change != "like":
        event = replace(event, extra=found.pop())
        outline = re.sub(r",? ?(?:on )?@$", "", outline)
    roles = next((roles for pattern, roles in _WINDOWS.items() if re.fullmatch(pattern, outline)), None)
    if roles is None or not all(mention.moment for mention in found):
        raise Unusable(f"{text!r} is not a time, or a first and a last time")
    for role, mention in zip(roles, found, strict=True):
        event = replace(event, end=mention) if role == "last" else replace(event, start=mention, start_role=role)
    return event


def _placed(event: Event, history: History, calendar: Calendar) -> list[Adjustment]:
    """A partial date is in the forecast if it can be, and otherwise the nearest that fits."""
    moments = [part.moment for part in (event.start, event.end) if part and part.moment]
    numbered = any(one.relative == "number" and not (calendar.dated and one.length.unit == "week") for one in moments)
    if numbered and calendar.dated:
        raise Unusable("the series has timestamps, so give dates")
    if event.change == "ignore" and not moments:
        raise Unusable("it does not say which readings to ignore")
    (ahead, future), (before, past) = (
        as_stated(replace(event, past=past), history, calendar) for past in (False, True)
    )
    if not moments or (
        ahead.weights(calendar.steps)[calendar.origin :].any() and not numbered and event.change != "ignore"
    ):
        return future
    if numbered or abs(before.begin - calendar.origin) <= abs(ahead.begin - calendar.origin) or before.begin == -np.inf:
        return past
    if event.change == "ignore" and moments[0].precision:
        raise Unusable("only past readings can be ignored. If they are past, give the year")
    return past if event.change == "ignore" else future


def typed_adjustments(text: str, history: History, horizon: int) -> list[Adjustment]:
    """A remark in brackets is passed over, so that a printed reading can be pasted."""
    plain, calendar = re.sub(r" \(.*\)$", "", tidy(text).strip(" .")), Calendar(history, horizon)
    parts = re.fullmatch(r"(.*)(?:(?<!\d):|:(?!\d\d))(.*)", plain)
    try:
        if parts is None:
            raise Unusable("it has no colon")
        if _ZONE.search(parts[1]):
            raise Unusable("times are on the table's own clock, so leave out the zone")
        event = _with_window(_with_change(parts[2].strip()), parts[1].strip())
        found = _placed(event, history, calendar)
        if not any(one.weights(calendar.steps).any() for one in found):
            raise Unusable(OUTSIDE)
        return [in_proportion(one, event, calendar) for one in found]
    except Unusable as error:
        series = f" for series {history.id!r}" * bool(history.id)
        raise InputError(f"Cannot use the adjustment {text!r}{series}: {error}. {EXAMPLE}") from None
