"""How a number, a date and a missing value can be spelled in one cell. The patterns suit both `re` and Arrow."""

import re
import unicodedata

MISSING = frozenset(
    {"", "-", "--", "---", "?", ".", "..", "...", ":", "*", "\\n", "<na>", "(null)", "(blank)", "\u2013", "\u2014"}
    | {"na", "n/a", "n.a.", "n.a", "n/d", "nd", "k.a.", "nan", "-nan", "nat", "null", "none", "nil", "missing"}
    | {"#n/a", "#na", "#nv", "#div/0!", "#value!", "#ref!", "#num!", "#name?", "#null!"}
)

NUMBER = (
    r"(?P<open>[-+(]?) ?(?P<currency>[A-Z]{0,2}[$€£¥₹]|(?:USD|EUR|GBP|CHF|JPY) ?|) ?(?P<sign>[-+(]?)"
    r"(?P<digits>\d[\d.,' ]*\d[.,]?|\d[.,]?|[.,]\d+)(?P<exponent>[eE][-+]?\d+|)"
    r" ?(?P<unit>[^-+\d\s().,':/][^\s()\-]{0,7}|) ?(?P<close>[-)]?)"
)

# English, German, French, Spanish, Italian, Portuguese and Dutch, without accents.
_MONTHS = (
    "jan january januar janner janv janvier ene enero gen gennaio janeiro januari",
    "feb february februar fev fevr fevrier febrero febbraio fevereiro februari",
    "mar march marz mrz mars marzo marco mrt maart",
    "apr april avr avril abr abril aprile",
    "may mai mayo mag maggio maio mei",
    "jun june juni juin junio giu giugno junho",
    "jul july juli juil juillet julio lug luglio julho",
    "aug august aout ago agosto augustus",
    "sep sept september septembre septiembre set settembre setembro",
    "oct october okt oktober octobre octubre ott ottobre out outubro",
    "nov november novembre noviembre novembro",
    "dec december dez dezember decembre dic diciembre dicembre dezembro",
)
MONTHS = {name: number for number, names in enumerate(_MONTHS, 1) for name in names.split()}

TIME = (
    r"(?P<hour>\d{1,2})(?::(?P<minute>\d\d)(?::(?P<second>\d\d(?:[.,]\d+)?))?|(?= ?[ap]\.?m)) ?"
    r"(?:(?P<half>[ap])\.?m\.?)? ?(?P<zone>[a-z]{1,4})? ?(?P<offset>[-+]\d\d?(?::?\d\d)?)?"
)
# Cuts a timestamp before its time of day.
DATE_AND_TIME = r"^(?P<date>.*?)(?:(?:,? +(?:at )?|T|_)(?P<time>\d{1,2}(?::\d\d| ?[AaPp]\.?[Mm]\b).*))?$"

_WEEKDAY = re.compile(r"^(mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? ")
_MONTH = "(?P<name>" + "|".join(MONTHS) + r")\.?"
_ORDINAL = r"(?P<day>\d\d?)(?:st|nd|rd|th|er|\.)?"
_YEAR, _SHORT_YEAR, _GAP = r"(?P<year>\d{4})", r"'?(?P<year>\d{4}|\d\d)", r"(?:[-/ ]|, ?| de )?"
DATES = [
    re.compile(pattern)
    for pattern in (
        _YEAR + r"[-/.年] ?(?P<month>\d\d?)[-/.月] ?(?P<day>\d\d?)[.日]?",
        r"(?P<first>\d\d?)(?P<mark>[-/.]) ?(?P<second>\d\d?)[-/.] ?(?P<third>\d{4}|\d\d)\.?",
        _YEAR + r"(?:[-/年]|-?m)(?P<month>\d\d?)月?",
        r"(?P<month>\d\d?)[-/]" + _YEAR,
        _YEAR + r"[- /]?q(?P<quarter>[1-4])",
        r"q(?P<quarter>[1-4])[- /]?" + _YEAR,
        _YEAR + r"[- ]?w(?P<week>\d\d?)",
        _MONTH + _GAP + _SHORT_YEAR,
        _YEAR + _GAP + _MONTH + f"(?:{_GAP}{_ORDINAL})?",
        _ORDINAL + _GAP + _MONTH + _GAP + _SHORT_YEAR,
        _MONTH + _GAP + _ORDINAL + r"(?:[-/ ]|, ?)" + _SHORT_YEAR,
    )
]

_NUMBER, _DATE_AND_TIME = re.compile(NUMBER), re.compile(DATE_AND_TIME, re.DOTALL)


def plain(text: str) -> str:
    """Lower case, with no accents or full-width forms."""
    if text.isascii():
        return text.lower()
    return "".join(char for char in unicodedata.normalize("NFKD", text.lower()) if not unicodedata.combining(char))


def date_parts(text: str) -> dict[str, str] | None:
    """The named parts of a date that has no time of day."""
    text = _WEEKDAY.sub("", plain(text))
    return next((match.groupdict() for pattern in DATES if (match := pattern.fullmatch(text))), None)


def kind(cell: str) -> str:
    """What a cell looks like: "missing", "number", "date" or "text"."""
    if cell.lower() in MISSING:
        return "missing"
    if len(cell) > 64:
        return "text"
    cell = unicodedata.normalize("NFKC", cell).replace("\u2212", "-")
    if not cell.isdigit() and (cut := _DATE_AND_TIME.match(cell)) and date_parts(cut["date"]):
        return "date"
    return "number" if _NUMBER.fullmatch(cell) or cell.lower().lstrip("+-") in ("inf", "infinity") else "text"


def key(name: str) -> str:
    """A column's name as it is compared: case, accents, spaces and underscores do not count."""
    return re.sub(r"[\s_-]", "", plain(name))
