"""How English writes numbers, dates and units of time, as parts of patterns. None depends on letter case."""

import re

from dateutil.parser import parserinfo
from text_to_num import alpha2digit

from tsreason.forecasters.reader.times import MONTHS, SECONDS, Length

NAMES = parserinfo()
MONTH = "(?:" + "|".join(name for names in NAMES.MONTHS for name in reversed(names)) + r")\b"
_BEFORE_A_MONTH = "in from of for until till to through thru since by during early late mid next last this all and over"
_NO_VERB = "|".join(rf"(?<=\b{word}[ -])" for word in _BEFORE_A_MONTH.split())
# "May" is a verb too, and letter case cannot be trusted.
_MAY = rf"(?:{_NO_VERB})may(?! (?:be|not|well|have|also)\b)|may(?=\s?[-:]| \d{{4}}\b| (?:to|through|and|will|is)\b)"
LONE_MONTH = rf"(?:{_MAY}|(?!may){MONTH})\b"
FULL_WEEKDAY = "(?:" + "|".join(names[-1] for names in NAMES.WEEKDAYS) + ")"
WEEKDAY = rf"(?:{FULL_WEEKDAY}|mon|tues?|weds?|thu(?:rs?)?|fri|sat|sun)\b"
SMALL = "one|two|three|four|five|six|seven|eight|nine"
WORD = (
    rf"(?:zero|{SMALL}|ten|eleven|twelve|(?:thir|four|fif|six|seven|eigh|nine)teen"
    r"|(?:twen|thir|for|fif|six|seven|eigh|nine)ty|hundred|thousand)"
)
_WORDS = rf"(?:a (?=hundred|thousand))?{WORD}(?:(?:[ -]| point |(?<=[dn]d) and |(?<=red) and ){WORD}){{0,8}}"
DIGITS = r"(?:\d{1,3}(?:,\d{3}){1,5}(?!\d)|\d{1,18})(?:\.\d{1,20})?(?:e[-+]?\d{1,2})?|\.\d{1,20}"
NUMBER = rf"(?:(?:(?<![\w%)])[-+]|minus )?[$£€]?(?:{DIGITS}|{_WORDS}\b)(?: and a half)?)"
ORDINAL = (
    r"(?:(?:twenty|thirty)[ -])?(?:first|second|third|(?:four|fif|six|seven|eigh|nin|ten|eleven|twelf|twentie|thirtie"
    r"|(?:thir|four|fif|six|seven|eigh|nine)teen)th)"
)
DAY = rf"(?:(?:3[01]|[12]\d|0?[1-9])(?:st|nd|rd|th)?|{ORDINAL})\b(?![:.,]?\d| ?(?:%|[ap]\.?m\b))"
CLOCK = r"\d\d?(?::\d\d| ?[ap]\.?m\b)"
YEAR = r"(?:1[6-9]|2[01])\d\d\b(?![.,]\d| ?%)"
UNIT = (
    r"(?:(?:more|further|full|whole|straight|consecutive|working|business|calendar|forecast|time) )?"
    r"(?P<unit>sec(?:ond)?|min(?:ute)?|h(?:ou)?r|day|night|week|wk|mth|yr|fortnight|month|quarter|year|decade"
    r"|(?:time)?step|period|reading|observation|(?<=data )point)s?\b"
)
_AT_LEAST = r"(?:\d{1,3}(?:-| or |(?<!from \d)(?<!from \d\d) to )(?=\d))?"  # "4-18 months" is one length
COUNT = rf"{_AT_LEAST}(?P<count>{NUMBER}|half an?|a couple of|(?:a )?few|several|an?|another)"
LEAD = rf"(?:(?P<weekday>{WEEKDAY})\.?,? )?(?:the )?"
AND_YEAR = rf"(?:\.?(?:,? |-| of )(?P<year>{YEAR}))?"
TO = r"(?: ?- ?| (?:to|until|till|through|thru|and|or|&) |, (?:and )?)"
_LOOSE = {"half": 0.5, "couple": 2, "few": 3, "several": 4, "a": 1, "an": 1, "another": 1}
SHORT_UNITS = {"sec": "second", "min": "minute", "h": "hour", "hr": "hour", "d": "day", "night": "day"}
SHORT_UNITS |= {"wk": "week", "mo": "month", "mth": "month", "yr": "year"}

Match = re.Match[str]


def number_of(text: str) -> float:
    text = text.lower()
    half = 0.5 * text.endswith(" and a half")
    found = re.search(DIGITS, text) or re.search(DIGITS, alpha2digit(text.removeprefix("minus "), "en", 0))
    if found is None:
        return next(_LOOSE[word] for word in _LOOSE if word in text.split())
    return (float(found[0].replace(",", "")) + half) * (-1 if text.startswith(("-", "minus")) else 1)


def length_of(match: Match, sign: int = 1) -> Length:
    word = match["unit"].lower()
    unit = SHORT_UNITS.get(word, word)
    known = unit in MONTHS or unit in SECONDS
    return Length(sign * abs(number_of(match.groupdict().get("count") or "1")), unit if known else "step")
