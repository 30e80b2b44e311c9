"""Single dates, lengths of time and numbers, and the patterns that find them."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from difflib import get_close_matches
from typing import Any

from tsreason.forecasters.reader.holidays import FIXED, MOVABLE
from tsreason.forecasters.reader.spellings import (
    AND_YEAR,
    CLOCK,
    COUNT,
    DAY,
    DIGITS,
    FULL_WEEKDAY,
    LEAD,
    LONE_MONTH,
    MONTH,
    NAMES,
    NUMBER,
    SHORT_UNITS,
    SMALL,
    TO,
    UNIT,
    WEEKDAY,
    WORD,
    YEAR,
    Match,
    length_of,
    number_of,
)
from tsreason.forecasters.reader.times import ONE_DAY, ONE_STEP, Length, Moment, Part

KINDS = ("time", "clock", "length", "days", "number", "number or time", "share", "multiple")
_SCALES = {"k": 1e3, "thousand": 1e3, "million": 1e6, "billion": 1e9, "bn": 1e9, "m": 1e6}
_DAY_PARTS = {"morning": (6, 12), "afternoon": (12, 18), "evening": (18, 24), "night": (18, 30)}
_WORKING_DAYS = frozenset(range(5))
_MULTIPLES = {"doubl": 2, "twice": 2, "tripl": 3, "trebl": 3, "quadrupl": 4, "quintupl": 5, "halv": 0.5}


@dataclass(frozen=True)
class Mention:
    """Some words, with everything that they could mean: "2015" is a number and a year."""

    kind: str
    stand_in: str = ""  # what the network reads instead, so that it cannot lean on a spelling; empty keeps the words
    value: float | None = None
    moment: Moment | None = None
    length: Length | None = None
    weekdays: frozenset[int] | None = None
    percent: bool = False
    scale: float = 1.0  # the "million" of "2 million", which is part of `value`
    order: str = ""  # "day first" or "month first", where a date in figures shows which
    per: Length | None = None  # the "day" of "80 rides a day"
    start: int = 0
    stop: int = 0

    @property
    def is_half(self) -> bool:
        """In a word. To fall by it is to fall to it."""
        return self.kind == "share" and self.value == 0.5 and not self.stand_in


def time_mention(moment: Moment) -> Mention:
    return Mention("clock", "noon", moment=moment) if moment.clock_only else Mention("time", "tuesday", moment=moment)


def _date(match: Match) -> Mention:
    """From whichever of these groups the pattern has: year, quarter, month, day, weekday and lean."""
    parts = {name: text.lower() for name, text in match.groupdict().items() if text}
    year, day = (int(number_of(parts[name])) if name in parts else None for name in ("year", "day"))
    month = NAMES.month(parts["month"]) or int(parts["month"]) if "month" in parts else None
    length = Length(1, "month" if month and not day else "day")
    if "quarter" in parts:
        month, length = 3 * int(number_of(parts["quarter"])) - 2, Length(1, "quarter")
    weekday = NAMES.weekday(parts["weekday"][:3]) if "weekday" in parts else None
    if "weekend" in parts:
        weekday, length = 5, Length(2, "day")
    word = parts.get("lean", "")
    lean = -1 if word == "last" else int("next" in word or "coming" in word)
    return time_mention(Moment(year, month, day, weekday, length, lean=lean))


def _weekday(match: Match) -> Mention:
    """Its words are kept where they may be the sun, or that someone sat."""
    mention = _date(match)
    return replace(mention, stand_in="") if match[0].lower() in ("sun", "sat") else mention


def _misspelt_date(match: Match) -> Mention | None:
    names = [names[-1].lower() for names in NAMES.MONTHS]
    close = get_close_matches(match["word"].lower(), names, n=1, cutoff=0.85)
    return time_mention(Moment(None, names.index(close[0]) + 1, int(number_of(match["day"])))) if close else None


def _holiday(match: Match) -> Mention:
    name = next(name for name in (*FIXED, *MOVABLE) if re.fullmatch(name, match[0], re.IGNORECASE))
    return time_mention(Moment(None, *FIXED[name]) if name in FIXED else Moment(holiday=name))


def _beside_the_last(match: Match) -> Mention:
    """A time such as "the week after". `mentions` gives it the one before as its base."""
    words = match[0].lower()
    side: Any = "before" if "before" in words else "after" if re.search("after|following|next", words) else "around"
    if match["weekend"] or match["weekday"]:
        moment = _date(match).moment
        assert moment
        return time_mention(replace(moment, side=side, lean=0))
    return time_mention(Moment(length=length_of(match), side=side))


def _slashed(match: Match) -> Mention | None:
    day, month = int(match["first"]), int(match["second"])
    typed = match.groupdict().get("year")
    year = (int(typed) + 2000 * (len(typed) == 2)) if typed else None
    weekday = NAMES.weekday(match["weekday"][:3]) if match["weekday"] else None
    order = "" if max(day, month) <= 12 else "month first" if month > 12 else "day first"
    if month > 12:
        day, month = month, day
    if not (1 <= month <= 12 and 1 <= day <= 31) or match[0] == "24/7":
        return None
    return replace(time_mention(Moment(year, month, day, weekday, swappable=day <= 12 and day != month)), order=order)


def _ratio(match: Match) -> Mention | None:
    part, whole = number_of(match["part"]), number_of(match["whole"])
    return Mention("share", "a third", part / whole) if 0 < part < whole else None


def _clock(match: Match) -> Mention | None:
    parts = match.groupdict()
    hour = int(parts["hour"]) if parts.get("hour") else 0 if "night" in match[0].lower() else 12
    if parts.get("half"):
        hour = hour % 12 + 12 * (parts["half"].lower() == "p")
    begin = 3600 * hour + 60 * int(parts.get("minute") or 0) + int(parts.get("second") or 0)
    return time_mention(Moment(clock=(begin, begin + 1))) if hour <= 24 else None


def _part_of_day(match: Match) -> Mention:
    begin, end = _DAY_PARTS[match["part"].lower()]
    day = {"this ": 0, "to": 0, "last ": -1}.get((match["which"] or "").lower())
    moment = Moment() if day is None else Moment(relative="shift", length=Length(day, "day"))
    return time_mention(replace(moment, clock=(3600 * begin, 3600 * end)))


def _shifted(count: int, unit: str) -> Mention:
    return time_mention(Moment(relative="shift", length=Length(count, SHORT_UNITS.get(unit.lower(), unit.lower()))))


def _period_end(match: Match) -> Mention:
    unit = {"m": "month", "q": "quarter", "y": "year"}[(match["unit"] or match["letter"])[0].lower()]
    return time_mention(Moment(relative="shift", length=Length(0, unit), part=Part("last", ONE_DAY)))


def _weekdays(match: Match) -> Mention:
    text = match[0].lower()
    days = {NAMES.weekday(name) for name in re.findall(FULL_WEEKDAY, text, re.IGNORECASE)}
    days |= {5, 6} if "weekend" in text else _WORKING_DAYS if re.search("weekday|weeknight|working", text) else set()
    weekdays = frozenset(day for day in days or range(7) if day is not None)
    return Mention("days", "sundays" if days else "every day", weekdays=weekdays)


def _middle(match: Match) -> float:
    """A value, or the middle of a range."""
    value, low = number_of(match["value"]), match.groupdict().get("low")
    return (number_of(low) + value) / 2 if low else value


def _share(match: Match) -> Mention:
    return Mention("share", f"{_sign(match)}20%", _middle(match) / 100, percent=True)


def _sign(match: Match) -> str:
    return "-" if match[0].lower().startswith(("-", "minus")) else "+" * match[0].startswith("+")


def _multiple(match: Match) -> Mention:
    value = _middle(match)
    stand_in = "a factor of 3" if "factor" in match[0].lower() else "3 times"
    return Mention("multiple", stand_in if value >= 1 else stand_in.replace("3", "0.7"), value)


def _fraction(match: Match) -> Mention:
    part = match["part"].lower()
    value = number_of(match["count"]) / (4 if part == "quarter" else number_of(part))
    return Mention("share", "a third", value, length=Length(4 * value, "quarter") if part == "quarter" else None)


def _lasting(match: Match) -> Mention:
    """Also a size, since a series may be measured in minutes, and a time if "in" comes before it."""
    length, worded = length_of(match), match["count"].lower() in ("a", "an")
    ahead = match.string[max(match.start() - 4, 0) : match.start()].lower().split()[-1:] == ["in"]
    moment = Moment(relative="offset", length=length) if ahead else None
    return Mention("length", "" if worded else "3 days", None if worded else length.count, moment, length)


def _plain(match: Match) -> Mention:
    scale = _SCALES.get((match["scale"] or "").strip().lower(), 1)
    value = number_of(match["value"]) * scale
    if re.match(r"p\b| ?(?:pence|cents?)\b", match.string[match.end() : match.end() + 7], re.IGNORECASE):
        value /= 100
    if re.fullmatch(YEAR, match[0]):
        return Mention("number or time", "2015", value, Moment(int(value), length=Length(1, "year")))
    currency = "$" * bool(re.search("[$£€]", match[0]))
    stand_in = "" if match[0].lower() == "one" else f"{_sign(match)}{currency}20" if value else "zero"
    return Mention("number", stand_in, value, scale=scale)


_REPEATED = rf"(?:{FULL_WEEKDAY}|weekday|weekend)"
# Earlier patterns claim their words first.
_PATTERNS: list[tuple[str, Callable[[Match], Mention | None]]] = [
    (rf"{LEAD}(?P<year>\d{{4}})[-/.](?P<month>1[0-2]|0?[1-9])[-/.](?P<day>3[01]|[12]\d|0?[1-9])(?!\d)T?", _date),
    (r"(?:(?<=\dT)|(?<![\w:]))(?P<hour>\d\d?)(?::(?P<minute>[0-5]\d)(?::(?P<second>[0-5]\d)(?:\.\d+)?)?"
     r"|(?= ?[ap]\.?m\b| o'clock))(?: o'clock)?(?: ?(?P<half>[ap])(?:m\b|\.m\.?))?(?:Z\b| UTC\b)?", _clock),
    (r"(?<![,:/-])(?=0\d{3}\b|\d{4} ?hrs\b|\d\dh\d\d)(?P<hour>\d\d)h?(?P<minute>[0-5]\d)(?: ?hrs)?\b", _clock),
    (r"(?<![,:/])(?P<hour>1[0-2]|[1-9])(?= (?:tonight|(?:this|tomorrow) (?:morning|afternoon|evening))\b)", _clock),
    (r"(?:12 )?(?:noon|midday|midnight)\b", _clock),
    (rf"{LEAD}(?P<first>\d\d?)(?P<mark>[-/.])(?P<second>\d\d?)(?P=mark)(?P<year>\d{{4}}|\d\d)\b(?!/)", _slashed),
    (r"(?P<part>[1-4])/(?P<whole>[2-5])(?= (?:of|the|as|less|more|fewer|lower|higher|normal|usual|capacity)\b)",
     _ratio),
    (r"(?:(?<=\bup )|(?<=\bdown )|(?<=\babout )|(?<=\bapprox )|(?<=~))(?P<part>[1-3])/(?P<whole>[2-4])\b", _ratio),
    (rf"(?<!/){LEAD}(?P<first>\d\d?)/(?P<second>\d\d?)\b(?!/| {MONTH})", _slashed),
    (rf"(?P<part>[1-9]|{SMALL}) (?:in|out of) (?:every )?(?P<whole>10|20|[2-9]|ten|twenty|{SMALL})\b(?! {UNIT})",
     _ratio),
    (rf"(?P<year>{YEAR})[-/](?P<month>1[0-2]|0[1-9])\b", _date),
    (rf"{LEAD}(?P<day>{DAY})(?: of |\.? |-(?!{MONTH}\.? {DAY})|)(?P<month>{MONTH}){AND_YEAR}", _date),
    (rf"{LEAD}(?P<month>{MONTH})\.? (?:the )?(?P<day>{DAY})(?={TO}{DAY},? (?P<year>{YEAR}))", _date),
    (rf"{LEAD}(?P<month>{MONTH})\.? (?:the )?(?P<day>{DAY}){AND_YEAR}", _date),
    (rf"(?P<day>{DAY})(?: of)? (?P<word>[jfmasond][a-z]{{3,9}})\b", _misspelt_date),
    (rf"(?P<word>[jfmasond][a-z]{{3,9}}) (?P<day>{DAY})", _misspelt_date),
    (rf"(?:{'|'.join((*FIXED, *MOVABLE))})\b", _holiday),
    (r"easter weekend\b", lambda m: time_mention(Moment(holiday="good friday", length=Length(4, "day")))),
    (r"(?:mon(?:day)?(?: ?- ?| to | through | thru )fri(?:day)?)\b",
     lambda m: Mention("days", "mon-fri", moment=Moment(weekday=0, length=Length(5, "day")), weekdays=_WORKING_DAYS)),
    (rf"(?:the )?Q(?P<quarter>[1-4])\b{AND_YEAR}", _date),
    (rf"(?P<year>{YEAR})[ -]?Q(?P<quarter>[1-4])\b", _date),
    (rf"the (?P<quarter>first|second|third|fourth|[1-4](?:st|nd|rd|th)) quarter\b{AND_YEAR}", _date),
    (rf"(?:(?P<lean>next|last|this) )?(?P<month>{LONE_MONTH}){AND_YEAR}", _date),
    (rf"{LEAD}(?P<day>(?:3[01]|[12]\d|[1-9])(?:st|nd|rd|th))\b", _date),
    (rf"(?P<weekday>{WEEKDAY}),? (?P<day>{DAY})(?={TO})(?!{TO}{CLOCK})", _date),
    (rf"(?:(?:every|each) (?:{_REPEATED}|day|night)|{_REPEATED}s|weekday|weeknights"
     r"|(?<!\d )working days|daily|nightly)\b"
     rf"(?:(?:,| and| or) {_REPEATED}s?\b)*", _weekdays),
    (r"the day after (?:tomorrow|tmrw)\b", lambda m: _shifted(2, "day")),
    (r"the (?P<unit>week|month) after next\b", lambda m: _shifted(2, m["unit"])),
    (rf"(?:the following|that|the(?= {WEEKDAY})(?! sun\b)|the next(?= day\b)|the(?= (?:\S+ ){{1,2}}(?:after|before)\b))"
     rf" (?:(?P<weekday>{WEEKDAY})|(?P<weekend>weekend)\b|(?:{COUNT} )?{UNIT})(?: after\b| before\b)?",
     _beside_the_last),
    (rf"(?:(?P<lean>next|last|this coming|this|the coming) )?(?P<weekday>{WEEKDAY})", _weekday),
    (r"(?P<lean>next|last|this coming|this|the coming|the|all) (?P<weekend>weekend)\b", _date),
    (r"(?P<which>this |last |to|the )?(?P<part>morning|afternoon|evening|(?<!\d )night)\b", _part_of_day),
    (r"yesterday\b", lambda m: _shifted(-1, "day")),
    (r"today\b", lambda m: _shifted(0, "day")),
    (r"(?:tomm?orr?ow|tmrw?|tmw|tomoz?|2moro)\b", lambda m: _shifted(1, "day")),
    (r"further notice\b", lambda m: Mention("time", moment=Moment(relative="horizon"))),
    (r"(?:(?:the )?(?P<unit>month|quarter|year)[ -]end|eo(?P<letter>[mqy]))\b", _period_end),
    (r"the (?:whole |entire )?(?:(?:forecast|prediction) (?:period|horizon|window)|horizon|forecast(?=[.,;]|$))",
     lambda m: time_mention(Moment(relative="horizon"))),
    (rf"(?:the (?:next|coming|following|upcoming)|next(?= {NUMBER}))"
     rf"(?: {COUNT})?[ -]{UNIT}",
     lambda m: time_mention(Moment(relative="run", length=length_of(m)))),
    (rf"the first(?!.{{1,24}} (?:of|in) )(?: {COUNT})?[ -]{UNIT}",
     lambda m: replace(time_mention(Moment(length=length_of(m), side="from")), length=length_of(m), stand_in="")),
    (rf"the (?:past|previous|most recent|(?:last|final)(?!.{{1,24}} of (?!the (?:data|hist|record|series))))"
     rf"(?: {COUNT})?[ -]{UNIT}",
     lambda m: time_mention(Moment(relative="run", length=length_of(m, -1)))),
    (r"(?<!the )(?P<which>last|this|next|(?:(?<=end of )|(?<=rest of )|(?<=remainder of ))the)"
     r" (?P<unit>day|week|wk|month|quarter|year)\b",
     lambda m: _shifted({"last": -1, "next": 1}.get(m["which"].lower(), 0), m["unit"])),
    (rf"{COUNT} {UNIT}'? (?:(?P<ago>ago)|from (?:now|today)|ahead)\b",
     lambda m: time_mention(Moment(relative="offset", length=length_of(m, -1 if m["ago"] else 1)))),
    (r"(?:(?<=from )|(?<=of )|(?<=ing ))now\b|now(?= (?:until|till|to|through) )|immediately\b",
     lambda m: Mention("time", moment=Moment(relative="run", length=ONE_STEP))),
    (rf"(?P<value>{NUMBER})(?= ?(?:percentage |% )points?\b)(?P<scale>)", _plain),
    (rf"(?:(?<!from )(?P<low>{DIGITS})%?(?:-| to | or ))?(?P<value>{NUMBER}) ?(?:%|per ?cent\b|pct\b)", _share),
    (rf"(?:(?<!from )(?P<low>{DIGITS})x?(?:-| to | or ))?(?P<value>{NUMBER}|{WORD})(?: times\b| ?x\b|[ -]?fold\b)",
     _multiple),
    (rf"(?:a factor of |x(?=\d))(?P<value>{NUMBER}|(?<=x){DIGITS})",
     _multiple),
    (rf"(?P<stem>{'|'.join(_MULTIPLES)})(?:e[sd]?|ing)?\b",
     lambda m: Mention("multiple", value=_MULTIPLES[m["stem"].lower()])),
    (rf"(?P<count>an?|{SMALL})[ -](?P<part>third|quarter|fourth|fifth|sixth|eighth|tenth)s?\b", _fraction),
    (rf"{COUNT}[ -]{UNIT}", _lasting),
    (r"(?P<count>\d{1,3}) ?(?P<unit>h|d|hr|wk|min|mo)s?\b", _lasting),
    (rf"(?<!per )(?<!\ba ){UNIT} (?P<count>\d{{1,6}})\b(?![.,/]\d| ?%|{TO}{DAY} {MONTH})",
     lambda m: time_mention(Moment(relative="number", length=length_of(m)))),
    (r"(?:a |one[ -])?half\b", lambda m: Mention("share", value=0.5)),
    (r"(?:negative|positive)\b", lambda m: Mention("number", value=0.0)),
    (rf"(?P<value>{NUMBER})(?P<scale>k\b|bn\b|(?<=\.\d)m\b| (?:thousand|million|billion)\b)?", _plain),
]  # fmt: skip
_COMPILED = [
    (re.compile(rf"(?:(?<![\w.])|(?<=\dT)|(?<=[a-z]\.))(?:{pattern})", re.IGNORECASE), build)
    for pattern, build in _PATTERNS
]


def atoms(text: str) -> list[Mention]:
    found, claimed = [], bytearray(len(text))
    for pattern, build in _COMPILED:
        at = 0
        while match := pattern.search(text, at):
            start, stop = match.span()
            mention = None if any(claimed[start:stop]) else build(match)
            at = stop if mention else start + 1
            if mention:
                claimed[start:stop] = b"\1" * (stop - start)
                found.append(replace(mention, start=start, stop=stop))
    return sorted(found, key=lambda mention: mention.start)
