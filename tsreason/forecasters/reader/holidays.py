"""Days that notes call by name. Those that differ by country are the United States'."""

from datetime import date, timedelta

from dateutil.easter import easter
from dateutil.relativedelta import MO, TH, relativedelta

# A pattern for the name, and its month and day.
FIXED = {
    r"(?:christmas|xmas) eve": (12, 24),
    r"(?:christmas|xmas)(?: day)?": (12, 25),
    r"boxing day": (12, 26),
    r"new year'?s eve|nye": (12, 31),
    r"new year'?s day": (1, 1),
    r"valentine'?s(?: day)?": (2, 14),
    r"st\.? patrick'?s day": (3, 17),
    r"juneteenth": (6, 19),
    r"hallowe'?en": (10, 31),
    r"veterans'? day": (11, 11),
}
# Days after Easter Sunday.
_OF_EASTER = {"maundy thursday": -3, "good friday": -2, "easter saturday": -1, "easter sunday": 0, "easter monday": 1}
_OF_EASTER |= {"ascension day": 39, "whit monday": 50}
# The month, which Monday or Thursday of it, and days after that.
_OF_A_WEEKDAY = {
    r"(?:mlk|martin luther king(?: jr\.?)?) day": (1, MO(3), 0),
    r"president'?s'? day": (2, MO(3), 0),
    r"memorial day": (5, MO(-1), 0),
    r"labor day": (9, MO(1), 0),
    r"columbus day": (10, MO(2), 0),
    r"thanksgiving(?: day)?": (11, TH(4), 0),
    r"black friday": (11, TH(4), 1),
    r"cyber monday": (11, TH(4), 4),
}
MOVABLE = (*_OF_EASTER, *_OF_A_WEEKDAY)


def day_of(holiday: str, year: int) -> date:
    """`holiday` is one of MOVABLE."""
    if holiday in _OF_EASTER:
        return easter(year) + timedelta(days=_OF_EASTER[holiday])
    month, weekday, later = _OF_A_WEEKDAY[holiday]
    counted_from = date(year, month, 1 if weekday.n > 0 else 31)
    return counted_from + relativedelta(weekday=weekday) + timedelta(days=later)
