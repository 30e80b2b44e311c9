"""Adjustments that a user types, such as "3 to 5 July: up 200%". No model reads them, and nothing is guessed."""

import re
from dataclasses import replace

from tsreason.errors import InputError
from tsreason.forecasters.adjustments import Adjustment
from tsreason.forecasters.calendar import Calendar
from tsreason.forecasters.reader.events import Event, Unusable
from tsreason.forecasters.reader.mentions import mentions, tidy
from tsreason.forecasters.reader.patterns import Mention
from tsreason.forecasters.reader.sizes import as_stated
from tsreason.records import History

EXAMPLE = 'Write WHEN: WHAT, such as "3 to 5 July: up 20%" or "from 8 July: at most 60".'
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
    return Event(str(change), shape=shape, size=size)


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


def typed_adjustments(text: str, history: History, calendar: Calendar) -> list[Adjustment]:
    """A remark in brackets is passed over, so that a printed reading can be pasted."""
    plain = re.sub(r" \(.*\)$", "", tidy(text).strip(" ."))
    parts = re.fullmatch(r"(.*)(?:(?<!\d):|:(?!\d\d))(.*)", plain)
    try:
        if parts is None:
            raise Unusable("it has no colon")
        event = _with_window(_with_change(parts[2].strip()), parts[1].strip())
        found = [as_stated(replace(event, past=past), history, calendar) for past in (False, True)]
        ahead, before = ([one for one in some if one.weights(calendar.steps).any()] for some in found)
        chosen = (before or ahead) if event.change == "ignore" else (ahead or before)
        if not chosen:
            raise Unusable("its time lies outside the history and the forecast")
    except Unusable as error:
        raise InputError(f"Cannot use the adjustment {text!r}: {error}. {EXAMPLE}") from None
    return chosen
