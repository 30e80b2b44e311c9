"""Finding the dates, lengths of time and numbers in English text. What each one is for is left to the network."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace

from dateutil.parser import parserinfo
from text_to_num import alpha2digit

from tsreason.forecasters.reader.times import MONTHS, ONE_DAY, ONE_STEP, SECONDS, Length, Moment

KINDS = ("time", "clock", "length", "days", "number", "number or time", "share", "multiple")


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
    start: int = 0
    stop: int = 0


_NAMES = parserinfo()
_MONTH = "(?:" + "|".join(name for names in _NAMES.MONTHS for name in reversed(names)) + r")\b"
_LONE_MONTH = r"(?:(?-i:May|March|Mar)|(?!ma[ry])" + _MONTH + r")\b"  # "may" and "march" are verbs too
_FULL_WEEKDAY = "(?:" + "|".join(names[-1] for names in _NAMES.WEEKDAYS) + ")"
_WEEKDAY = rf"(?:{_FULL_WEEKDAY}|(?-i:Mon|Tues?|Wed|Thu(?:rs?)?|Fri|Sat|Sun))\b"
_SMALL = "one|two|three|four|five|six|seven|eight|nine"
_WORD = (
    rf"(?:zero|{_SMALL}|ten|eleven|twelve|(?:thir|four|fif|six|seven|eigh|nine)teen"
    r"|(?:twen|thir|for|fif|six|seven|eigh|nine)ty|hundred|thousand)"
)
_WORDS = rf"(?:a (?=hundred|thousand))?{_WORD}(?:(?:[ -]| point |(?<=[dn]d) and |(?<=red) and ){_WORD}){{0,8}}"
_DIGITS = r"(?:\d{1,3}(?:,\d{3}){1,5}(?!\d)|\d{1,18})(?:\.\d{1,20})?(?:e[-+]?\d{1,2})?|\.\d{1,20}"
_NUMBER = rf"(?:(?:(?<![\w%)])[-+]|minus )?[$£€]?(?:{_DIGITS}|{_WORDS}\b)(?: and a half)?)"
_ORDINAL = (
    r"(?:(?:twenty|thirty)[ -])?(?:first|second|third|(?:four|fif|six|seven|eigh|nin|ten|eleven|twelf|twentie|thirtie"
    r"|(?:thir|four|fif|six|seven|eigh|nine)teen)th)"
)
_DAY = rf"(?:(?:3[01]|[12]\d|0?[1-9])(?:st|nd|rd|th)?|{_ORDINAL})\b(?![:.,]?\d| ?(?:%|[ap]\.?m\b))"
_YEAR = r"(?:1[6-9]|2[01])\d\d\b(?![.,]\d| ?%)"
_UNIT = (
    r"(?:(?:more|further|full|whole|straight|consecutive|working|business|calendar|forecast|time) )?"
    r"(?P<unit>sec(?:ond)?|min(?:ute)?|h(?:ou)?r|day|night|week|fortnight|month|quarter|year|decade"
    r"|(?:time)?step|period|reading|observation|(?<=data )point)s?\b"
)
_AT_LEAST = r"(?:\d{1,3}(?:-| or |(?<!from \d)(?<!from \d\d) to )(?=\d))?"  # "4-18 months" is one length
_COUNT = rf"{_AT_LEAST}(?P<count>{_NUMBER}|half an?|a couple of|(?:a )?few|several|an?|another)"
_LEAD = rf"(?:(?P<weekday>{_WEEKDAY})\.?,? )?(?:the )?"
_AND_YEAR = rf"(?:\.?(?:,? |-| of )(?P<year>{_YEAR}))?"
_TO = r"(?: ?- ?| (?:to|until|till|through|thru|and|or|&) |, (?:and )?)"
_LOOSE = {"half": 0.5, "couple": 2, "few": 3, "several": 4, "a": 1, "an": 1, "another": 1}
_SCALES = {"k": 1e3, "thousand": 1e3, "million": 1e6, "billion": 1e9, "bn": 1e9}
_DAY_PARTS = {"morning": (6, 12), "afternoon": (12, 18), "evening": (18, 24), "night": (18, 30)}
_HOLIDAYS = {"christmas eve": (12, 24), "christmas day": (12, 25), "christmas": (12, 25), "boxing day": (12, 26)}
_HOLIDAYS |= {"new year's eve": (12, 31), "new year's day": (1, 1)}
_MULTIPLES = {"doubl": 2, "twice": 2, "tripl": 3, "trebl": 3, "quadrupl": 4, "quintupl": 5, "halv": 0.5}
_SPELLING = str.maketrans(dict.fromkeys(map(chr, [*range(0x2010, 0x2016), 0x2212]), "-") | {0x2019: "'", 0xD7: "x"})

Match = re.Match[str]


def tidy(text: str) -> str:
    """One kind of dash, apostrophe and space. A line break ends a sentence."""
    lines = [" ".join(line.split()) for line in text.translate(_SPELLING).splitlines()]
    return re.sub(r"(?<=[\w%)])\n(?![a-z])", ". ", "\n".join(filter(None, lines))).replace("\n", " ")


def _number(text: str) -> float:
    text = text.lower()
    half = 0.5 * text.endswith(" and a half")
    found = re.search(_DIGITS, text) or re.search(_DIGITS, alpha2digit(text.removeprefix("minus "), "en", 0))
    if found is None:
        return next(_LOOSE[word] for word in _LOOSE if word in text.split())
    return (float(found[0].replace(",", "")) + half) * (-1 if text.startswith(("-", "minus")) else 1)


def _length(match: Match, sign: int = 1) -> Length:
    word = match["unit"].lower()
    unit = {"sec": "second", "min": "minute", "hr": "hour", "night": "day"}.get(word, word)
    known = unit in MONTHS or unit in SECONDS
    return Length(sign * abs(_number(match.groupdict().get("count") or "1")), unit if known else "step")


def _time(moment: Moment) -> Mention:
    return Mention("clock", "noon", moment=moment) if moment.clock_only else Mention("time", "tuesday", moment=moment)


def _date(match: Match) -> Mention:
    """From whichever of these groups the pattern has: year, quarter, month, day, weekday and lean."""
    parts = {name: text.lower() for name, text in match.groupdict().items() if text}
    year, day = (int(_number(parts[name])) if name in parts else None for name in ("year", "day"))
    month = _NAMES.month(parts["month"]) or int(parts["month"]) if "month" in parts else None
    length = Length(1, "month" if month and not day else "day")
    if "quarter" in parts:
        month, length = 3 * int(_number(parts["quarter"])) - 2, Length(1, "quarter")
    weekday = _NAMES.weekday(parts["weekday"][:3]) if "weekday" in parts else None
    if "weekend" in parts:
        weekday, length = 5, Length(2, "day")
    word = parts.get("lean", "")
    lean = -1 if word == "last" else int("next" in word or "coming" in word)
    return _time(Moment(year, month, day, weekday, length, lean=lean))


def _slashed(match: Match) -> Mention | None:
    day, month = int(match["first"]), int(match["second"])
    year = (int(match["year"]) + 2000 * (len(match["year"]) == 2)) if match["year"] else None
    if month > 12:
        day, month = month, day
    valid = 1 <= month <= 12 and 1 <= day <= 31
    return _time(Moment(year, month, day, swappable=day <= 12 and day != month)) if valid else None


def _clock(match: Match) -> Mention | None:
    parts = match.groupdict()
    hour = int(parts["hour"]) if parts.get("hour") else 0 if "night" in match[0].lower() else 12
    if parts.get("half"):
        hour = hour % 12 + 12 * (parts["half"].lower() == "p")
    begin = 3600 * hour + 60 * int(parts.get("minute") or 0) + int(parts.get("second") or 0)
    return _time(Moment(clock=(begin, begin + 1))) if hour <= 24 else None


def _part_of_day(match: Match) -> Mention:
    begin, end = _DAY_PARTS[match["part"].lower()]
    day = {"this ": 0, "to": 0, "last ": -1}.get((match["which"] or "").lower())
    moment = Moment() if day is None else Moment(relative="shift", length=Length(day, "day"))
    return _time(replace(moment, clock=(3600 * begin, 3600 * end)))


def _shifted(count: int, unit: str) -> Mention:
    return _time(Moment(relative="shift", length=Length(count, unit.lower())))


def _weekdays(match: Match) -> Mention:
    text = match[0].lower()
    days = {_NAMES.weekday(name) for name in re.findall(_FULL_WEEKDAY, text, re.IGNORECASE)}
    days |= {5, 6} if "weekend" in text else {0, 1, 2, 3, 4} if "weekday" in text else set()
    weekdays = frozenset(day for day in days or range(7) if day is not None)
    return Mention("days", "sundays" if days else "every day", weekdays=weekdays)


def _share(match: Match) -> Mention:
    value = _number(match["value"])
    if match["low"]:
        value = (_number(match["low"]) + value) / 2
    return Mention("share", "+20%" if match[0][0] in "+-" else "20%", value / 100, percent=True)


def _fraction(match: Match) -> Mention:
    part = match["part"].lower()
    value = _number(match["count"]) / (4 if part == "quarter" else _number(part))
    return Mention("share", "a third", value, length=Length(4 * value, "quarter") if part == "quarter" else None)


def _lasting(match: Match) -> Mention:
    """Also a size, since a series may be measured in minutes, and a time if "in" comes before it."""
    length, worded = _length(match), match["count"].lower() in ("a", "an")
    ahead = match.string[max(match.start() - 4, 0) : match.start()].lower().split()[-1:] == ["in"]
    moment = Moment(relative="offset", length=length) if ahead else None
    return Mention("length", "" if worded else "3 days", None if worded else length.count, moment, length)


def _plain(match: Match) -> Mention:
    scale = _SCALES.get((match["scale"] or "").strip().lower(), 1)
    value = _number(match["value"]) * scale
    if re.fullmatch(_YEAR, match[0]):
        return Mention("number or time", "2015", value, Moment(int(value), length=Length(1, "year")))
    return Mention("number", "" if match[0].lower() == "one" else "20" if value else "zero", value, scale=scale)


_REPEATED = rf"(?:{_FULL_WEEKDAY}|weekday|weekend)"
# Earlier patterns claim their words first.
_PATTERNS: list[tuple[str, Callable[[Match], Mention | None]]] = [
    (rf"{_LEAD}(?P<year>\d{{4}})[-/.](?P<month>1[0-2]|0?[1-9])[-/.](?P<day>3[01]|[12]\d|0?[1-9])(?!\d)T?", _date),
    (r"(?:(?<=\dT)|(?<![\w:]))(?P<hour>\d\d?)(?::(?P<minute>[0-5]\d)(?::(?P<second>[0-5]\d)(?:\.\d+)?)?"
     r"|(?= ?[ap]\.?m\b| o'clock))(?: o'clock)?(?: ?(?P<half>[ap])(?:m\b|\.m\.?))?(?:Z\b| UTC\b)?", _clock),
    (r"(?:12 )?(?:noon|midday|midnight)\b", _clock),
    (r"(?P<first>\d\d?)(?P<mark>[-/.])(?P<second>\d\d?)(?P=mark)(?P<year>\d{4}|\d\d)\b", _slashed),
    (rf"(?P<year>{_YEAR})[-/](?P<month>1[0-2]|0[1-9])\b", _date),
    (rf"{_LEAD}(?P<day>{_DAY})(?: of |\.? |-)(?P<month>{_MONTH}){_AND_YEAR}", _date),
    (rf"{_LEAD}(?P<month>{_MONTH})\.? (?:the )?(?P<day>{_DAY})(?={_TO}{_DAY},? (?P<year>{_YEAR}))", _date),
    (rf"{_LEAD}(?P<month>{_MONTH})\.? (?:the )?(?P<day>{_DAY}){_AND_YEAR}", _date),
    (rf"(?:the )?Q(?P<quarter>[1-4])\b{_AND_YEAR}", _date),
    (rf"(?P<year>{_YEAR})[ -]?Q(?P<quarter>[1-4])\b", _date),
    (rf"the (?P<quarter>first|second|third|fourth|[1-4](?:st|nd|rd|th)) quarter\b{_AND_YEAR}", _date),
    (rf"(?:(?P<lean>next|last|this) )?(?P<month>{_LONE_MONTH}){_AND_YEAR}", _date),
    (rf"{_LEAD}(?P<day>(?:3[01]|[12]\d|[1-9])(?:st|nd|rd|th))\b", _date),
    (rf"(?P<weekday>{_WEEKDAY}),? (?P<day>{_DAY})(?={_TO})", _date),
    (rf"(?:(?:every|each) (?:{_REPEATED}|day|night)|{_REPEATED}s|daily|nightly)\b"
     rf"(?:(?:,| and| or) {_REPEATED}s?\b)*", _weekdays),
    (rf"(?:(?P<lean>next|last|this coming|this|the coming) )?(?P<weekday>{_WEEKDAY})", _date),
    (r"(?P<lean>next|last|this coming|this|the coming|the) (?P<weekend>weekend)\b", _date),
    (rf"(?:{'|'.join(_HOLIDAYS)})\b", lambda m: _time(Moment(None, *_HOLIDAYS[m[0].lower()]))),
    (r"(?P<which>this |last |to|the )?(?P<part>morning|afternoon|evening|(?<!\d )night)\b", _part_of_day),
    (r"the day after tomorrow\b", lambda m: _shifted(2, "day")),
    (r"(?:yesterday|today|tomorrow)\b", lambda m: _shifted(("yes", "tod", "tom").index(m[0][:3].lower()) - 1, "day")),
    (r"the (?:whole |entire )?(?:(?:forecast|prediction) (?:period|horizon|window)|horizon|forecast(?=[.,;]|$))",
     lambda m: _time(Moment(relative="horizon"))),
    (rf"(?:the (?:next|coming|following|upcoming)|next(?= {_NUMBER})|the first(?!.{{1,24}} of ))"
     rf"(?: {_COUNT})?[ -]{_UNIT}",
     lambda m: _time(Moment(relative="run", length=_length(m)))),
    (rf"the (?:past|previous|most recent|(?:last|final)(?!.{{1,24}} of (?!the (?:data|hist|record|series))))"
     rf"(?: {_COUNT})?[ -]{_UNIT}",
     lambda m: _time(Moment(relative="run", length=_length(m, -1)))),
    (r"(?<!the )(?P<which>last|this|next|(?:(?<=end of )|(?<=rest of ))the) (?P<unit>day|week|month|quarter|year)\b",
     lambda m: _shifted({"last": -1, "next": 1}.get(m["which"].lower(), 0), m["unit"])),
    (rf"{_COUNT} {_UNIT}'? (?:(?P<ago>ago)|from (?:now|today)|ahead)\b",
     lambda m: _time(Moment(relative="offset", length=_length(m, -1 if m["ago"] else 1)))),
    (r"(?:(?<=from )|(?<=of )|(?<=ing ))now\b|immediately\b",
     lambda m: Mention("time", moment=Moment(relative="run", length=ONE_STEP))),
    (rf"(?P<value>{_NUMBER})(?= ?(?:percentage |% )points?\b)(?P<scale>)", _plain),
    (rf"(?:(?<!from )(?P<low>{_DIGITS})%?(?:-| to ))?(?P<value>{_NUMBER}) ?(?:%|per ?cent\b|pct\b)", _share),
    (rf"(?P<value>{_NUMBER}|{_WORD})(?: times\b| ?x\b|[ -]?fold\b)",
     lambda m: Mention("multiple", "3 times", _number(m["value"]))),
    (rf"(?:a factor of |x(?=\d))(?P<value>{_NUMBER}|(?<=x){_DIGITS})",
     lambda m: Mention("multiple", "a factor of 3", _number(m["value"]))),
    (rf"(?P<stem>{'|'.join(_MULTIPLES)})(?:e[sd]?|ing)?\b",
     lambda m: Mention("multiple", value=_MULTIPLES[m["stem"].lower()])),
    (rf"(?P<count>an?|{_SMALL})[ -](?P<part>third|quarter|fourth|fifth|sixth|eighth|tenth)s?\b", _fraction),
    (rf"{_COUNT}[ -]{_UNIT}", _lasting),
    (rf"(?<!per ){_UNIT} (?P<count>\d{{1,6}})\b(?![.,]\d| ?%)",
     lambda m: _time(Moment(relative="number", length=_length(m)))),
    (r"(?:a |one[ -])?half\b", lambda m: Mention("share", value=0.5)),
    (r"(?:negative|positive)\b", lambda m: Mention("number", value=0.0)),
    (rf"(?P<value>{_NUMBER})(?P<scale>k\b|bn\b| (?:thousand|million|billion)\b)?", _plain),
]  # fmt: skip
_COMPILED = [
    (re.compile(rf"(?:(?<![\w.])|(?<=\dT)|(?<=[a-z]\.))(?:{pattern})", re.IGNORECASE), build)
    for pattern, build in _PATTERNS
]


def _atoms(text: str) -> list[Mention]:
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


_PART = re.compile(
    r"\b(?:(?P<vague>early |mid[ -]|late |the middle of )|the (?P<edge>start|beginning|end) of "
    rf"|the (?P<side>first|last|final)(?: {_COUNT})? {_UNIT} of )$",
    re.IGNORECASE,
)


def _with_part(text: str, mention: Mention) -> Mention:
    match = _PART.search(text, max(mention.start - 40, 0), mention.start)
    if match is None or mention.moment is None or mention.moment.clock or mention.moment.day:
        return mention
    words = match[0].lower()
    length = _length(match) if match["unit"] else ONE_DAY if match["edge"] else None
    if mention.moment.relative == "horizon" and match["edge"]:
        length = ONE_STEP
    side = "middle" if "mid" in words else "last" if re.search("late|end|last|final", words) else "first"
    moment = replace(mention.moment, part=(side, length))  # type: ignore[arg-type]
    return replace(_time(moment), start=match.start(), stop=mention.stop)


def _joined(gap: str, left: Mention, right: Mention) -> Mention | None:
    """A date with its time of day, in either order, and "2 hours" with "30 minutes"."""
    if left.length and right.length and gap in (" ", " and ") and {left.length.unit, right.length.unit} <= {*SECONDS}:
        total = sum(one.count * SECONDS[one.unit] for one in (left.length, right.length))
        return replace(left, length=Length(total, "second"), moment=None, stand_in="3 days", stop=right.stop)
    if {left.kind, right.kind} != {"time", "clock"}:
        return None
    date, clock, link = (left, right, r",? ?(?:at )?") if left.kind == "time" else (right, left, r",? (?:on |of )?")
    if date.moment is None or clock.moment is None or date.moment.clock or not re.fullmatch(link, gap):
        return None
    return replace(_time(replace(date.moment, clock=clock.moment.clock)), start=left.start, stop=right.stop)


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
    for mention in _atoms(text):
        mention = _with_part(text, mention)
        while found and found[-1].stop > mention.start:
            found.pop()
        while found and (joined := _joined(text[found[-1].stop : mention.start].lower(), found[-1], mention)):
            mention = joined
            found.pop()
        found.append(mention)
    linked = [at for at in range(len(found) - 1) if re.fullmatch(_TO, text[found[at].stop : found[at + 1].start], re.I)]
    for at in reversed(linked):
        if not re.match(_MONTH, text[found[at + 1].start :][:12], re.IGNORECASE):
            found[at] = _borrowed(found[at], found[at + 1].moment, before=True)
    for at in linked:
        if not re.search(rf"{_MONTH}(?:,? \d{{4}})?$|\d-\d\d$", text[found[at].start : found[at].stop], re.IGNORECASE):
            found[at + 1] = _borrowed(found[at + 1], found[at].moment, before=False)
    return found
