"""Finding the dates, lengths of time and numbers in English text. What each one is for is left to the network."""

import re
from dataclasses import replace
from typing import Any

from tsreason.forecasters.reader.patterns import Mention, atoms, time_mention
from tsreason.forecasters.reader.spellings import (
    CLOCK,
    COUNT,
    MONTH,
    TO,
    UNIT,
    Match,
    length_of,
)
from tsreason.forecasters.reader.times import ONE_DAY, ONE_STEP, SECONDS, Length, Moment, Part

_SPELLING = str.maketrans(dict.fromkeys(map(chr, [*range(0x2010, 0x2016), 0x2212]), "-") | {0x2019: "'", 0xD7: "x"})
_STRUCK_OUT = re.compile(r"~~[^~]+~~")
_OWN_HOUR = re.compile(rf" (?:at )?{CLOCK}", re.IGNORECASE)
_PART = re.compile(
    r"\b(?:(?P<vague>early |mid[ -]|late |the middle of )|(?:the )?(?P<edge>start|beginning|end) of "
    r"|(?:the )?(?P<rest>rest|remainder) of |(?:the )?(?P<half>first|second|1st|2nd) half of "
    rf"|(?:the )?(?P<side>first|second|third|last|final)(?: {COUNT})? {UNIT} (?:of|in) )$",
    re.IGNORECASE,
)
_NAMED_BY = re.compile(
    r"\b(?:the )?(?:(?P<short>w/?[cbe]|w\.c\.|wo):? ?|(?P<unit>week|wk|weekend|fortnight)[ /]"
    r"(?P<side>of|commencing|comm\.?|beginning|starting|ending) (?:on )?)$",
    re.IGNORECASE,
)
_RATE = re.compile(
    r"(?: ?[a-z²³']+\.?){0,3}?(?: ?/ ?| (?:a|an|per|each|every) )"
    r"(?P<unit>second|minute|hour|hr|day|d|night|week|wk|month|mo|quarter|year|yr)\b",
    re.IGNORECASE,
)


def tidy(text: str) -> str:
    """One kind of dash, apostrophe and space. A line break ends a sentence, and what is struck out is gone."""
    lines = [" ".join(_STRUCK_OUT.sub(" ", line).split()) for line in text.translate(_SPELLING).splitlines()]
    return re.sub(r"(?<=[\w%)}])\n", ". ", "\n".join(filter(None, lines))).replace("\n", " ").replace(" ,", ",")


def _part(match: Match, whole: Moment) -> Part:
    words = match[0].lower()
    if match["rest"]:
        return Part("rest")
    if match["half"]:
        return Part("first" if re.search("first|1st", words) else "last", share=0.5)
    length = length_of(match) if match["unit"] else ONE_DAY if match["edge"] else None
    if whole.relative == "horizon" and match["edge"]:
        length = ONE_STEP
    side: Any = "middle" if "mid" in words else "last" if re.search("late|end|last|final", words) else "first"
    return Part(side, length, skipped={"second": 1, "third": 2}.get((match["side"] or "").lower(), 0))


def _named_by(match: Match, day: Moment) -> Moment:
    words = match[0].lower()
    if "weekend" in words:
        return Moment(weekday=5, length=Length(2, "day"), base=day, side="around")
    side: Any = (
        "until" if re.search(r"ending|w/?e\b", words) else "around" if re.search(r"\bof\b|wo", words) else "from"
    )
    return Moment(length=Length(1, "fortnight" if "fortnight" in words else "week"), base=day, side=side)


def _widened(text: str, mention: Mention) -> Mention:
    """With the words before it that make it another time, or the ones after it that make it a rate."""
    moment, reach = mention.moment, (max(mention.start - 40, 0), mention.start)
    if mention.kind.startswith("number") and (rate := _RATE.match(text, mention.stop)):
        return replace(mention, kind="number", per=length_of(rate), moment=None)
    if moment is None or moment.clock:
        return mention
    if moment.day or moment.holiday:
        match = _NAMED_BY.search(text, *reach)
        if match and match[0].lower().strip() != "we":
            return replace(time_mention(_named_by(match, moment)), start=match.start(), stop=mention.stop)
        if re.match(r" week\b(?! (?:of|after|before))", text[mention.stop : mention.stop + 13], re.IGNORECASE):
            return replace(
                mention, moment=Moment(length=Length(1, "week"), base=moment, side="around"), stop=mention.stop + 5
            )
    elif match := _PART.search(text, *reach):
        return replace(time_mention(replace(moment, part=_part(match, moment))), start=match.start(), stop=mention.stop)
    return mention


def _in_part_of_day(hour: Moment, part: Moment) -> Moment:
    """The "10:00" of "10:00 tonight" is 22:00, and "2 am tonight" is tomorrow's."""
    assert hour.clock and part.clock
    same_hand = (hour.clock[0] + later * 3600 for later in (0, 12, 24))
    begin = next((time for time in same_hand if part.clock[0] <= time <= part.clock[1]), hour.clock[0])
    if hour.clock[0] < 6 * 3600 and part.clock[1] > 24 * 3600:
        begin = hour.clock[0] + 24 * 3600
    return replace(part, clock=(begin, begin + 1))


def _one_time(gap: str, left: Moment, right: Moment) -> Moment | None:
    """Two times that name one: "Easter Monday, 21 April", "the day after Christmas", "Tuesday next week"."""
    if left.side in ("after", "before") and not left.base and gap == " ":
        return replace(left, base=right)
    if right.day and right.month and (left.holiday or left.relative == "shift") and gap in (" ", ", ", " ("):
        return right if left.holiday or left.length.unit == "day" else None
    for hour, part in ((left, right), (right, left)):
        if hour.clock_only and hour.is_an_instant and part.clock and not part.is_an_instant:
            return _in_part_of_day(hour, part) if gap in (" ", " at ", " in ", " on ", ", ") else None
    for day, week in ((left, right), (right, left)):
        is_week = week.relative == "shift" and week.length.unit == "week" and not week.part
        if is_week and day.weekday is not None and day.precision == 0 and gap in (" ", " of ", " on "):
            return replace(day, base=week, side="around", lean=0)
    return None


def _joined(text: str, left: Mention, right: Mention) -> Mention | None:
    """A date with its time of day, in either order, and "2 hours" with "30 minutes"."""
    gap = text[left.stop : right.start].lower()
    if left.kind == "clock" and gap == ", " and _OWN_HOUR.match(text, right.stop):  # "until 4pm, Friday 1pm"
        return None
    if left.length and right.length and gap in (" ", " and ") and {left.length.unit, right.length.unit} <= {*SECONDS}:
        total = sum(one.count * SECONDS[one.unit] for one in (left.length, right.length))
        return replace(left, length=Length(total, "second"), moment=None, stand_in="3 days", stop=right.stop)
    both_times = {left.kind, right.kind} <= {"time", "clock", "days"}
    if both_times and left.moment and right.moment and (one := _one_time(gap, left.moment, right.moment)):
        return replace(time_mention(one), start=left.start, stop=right.stop)
    if {left.kind, right.kind} != {"time", "clock"}:
        return None
    date, clock, link = (left, right, r",? ?(?:at )?") if left.kind == "time" else (right, left, r",? (?:on |of )?")
    if date.moment is None or clock.moment is None or date.moment.clock or not re.fullmatch(link, gap):
        return None
    return replace(time_mention(replace(date.moment, clock=clock.moment.clock)), start=left.start, stop=right.stop)


def _borrowed(number: Mention, other: Moment | None, before: bool) -> Mention:
    """The 3 of "3 to 5 March" and the 5 of "March 3 to 5" may be days, and the 2 of "2 to 4 pm" an hour."""
    own = number.moment
    if own and other and own.day and other.day and not own.month and before == (own.day < other.day):
        return replace(number, moment=replace(own, year=other.year, month=other.month))  # "the 3rd and 5th of March"
    if number.kind != "number" or other is None or not (number.value or 0) >= 1 or (number.value or 0) % 1:
        return number
    value = int(number.value or 0)
    if other.relative == "number" and not before and value > other.length.count:
        moment = replace(other, length=Length(value, other.length.unit))
    elif other.clock and before and value <= 12:
        hour = value % 12 + 12 * (3600 * (value % 12 + 12) < other.clock[0])
        moment = Moment(clock=(3600 * hour, 3600 * hour + 1))
    elif other.day and not other.clock and value <= 31 and before == (value < other.day):
        moment = replace(other, day=value, weekday=None)
    else:
        return number
    return replace(number, kind="number or time", moment=moment)


def mentions(text: str) -> list[Mention]:
    """In order, from text that `tidy` has been over."""
    found: list[Mention] = []
    for mention in atoms(text):
        mention = _widened(text, mention)
        while found and found[-1].stop > mention.start:
            found.pop()
        while found and (joined := _joined(text, found[-1], mention)):
            mention = joined
            found.pop()
        found.append(mention)
    linked = [at for at in range(len(found) - 1) if re.fullmatch(TO, text[found[at].stop : found[at + 1].start], re.I)]
    for at in reversed(linked):
        if not re.match(MONTH, text[found[at + 1].start :][:12], re.IGNORECASE):
            found[at] = _borrowed(found[at], found[at + 1].moment, before=True)
    for at in linked:
        if not re.search(rf"{MONTH}(?:,? \d{{4}})?$|\d-\d\d$", text[found[at].start : found[at].stop], re.IGNORECASE):
            found[at + 1] = _borrowed(found[at + 1], found[at].moment, before=False)
    return _with_bases(text, _in_one_order(found))


def _in_one_order(found: list[Mention]) -> list[Mention]:
    """A writer of 7/15 means July by 7/4 too."""
    orders = {mention.order for mention in found if mention.order}
    if len(orders) != 1:
        return found

    def settled(moment: Moment) -> Moment:
        return replace(moment.swapped() if orders == {"month first"} else moment, swappable=False)

    return [replace(one, moment=settled(one.moment)) if one.moment and one.moment.swappable else one for one in found]


def _with_bases(text: str, found: list[Mention]) -> list[Mention]:
    """Times such as "the week after" count from the time before them. With none, few can be placed."""
    based, base, base_stop = [], None, 0
    for mention in found:
        moment = mention.moment
        if moment and moment.side and not moment.base:
            alone = replace(moment, side="") if moment.weekday is not None and moment.side == "around" else None
            if moment.side == "from":  # "the first two weeks", of the forecast if of nothing else
                alone = Moment(relative="run", length=moment.length)
            mention = replace(mention, moment=replace(moment, base=base) if base else alone)
        elif moment and mention.kind == "time":
            is_bare_day = (moment.day or moment.weekday is not None) and moment.precision < 2 and not moment.lean
            if is_bare_day and base and (base.month or base.holiday) and ". " not in text[base_stop : mention.start]:
                mention = replace(mention, moment=replace(moment, base=base, side="soon after"))
            else:
                base, base_stop = moment, mention.stop
        based.append(mention)
    return based
