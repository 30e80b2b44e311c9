"""A number with a sign, which a reply may give in words: "3 hours earlier" is -3."""

import re
from dataclasses import dataclass

from tsreason.records.replies import plain, visible
from tsreason.records.targets.number import Number, read_number
from tsreason.records.targets.target import register_target

_DOWN = re.compile(
    r"\b(?:decreas|declin|drop|f[ae]ll|reduc|shr[aiu]nk|preced)"
    r"|\b(?:down|lower|less|fewer|below|smaller|earlier|sooner|before|prior)\b",
    re.I,
)
_UP = re.compile(r"\b(?:increas|r[io]se|gr[eo]w|gain)|\b(?:up|higher|more|above|larger|greater|later|after)\b", re.I)
_AGAINST = re.compile(r" than (?:in |that of )?series ([12])\b", re.I)  # a change is from Series 1 to Series 2
_CONVENTION = re.compile(r"\([^()]*\b(?:negative|positive)\b[^()]*\)", re.I)
_CLAUSE_END = re.compile(r"[.,;!](?!\d)|\n|\b(?:and|but|so|because|since|from)\b|\banswer\b", re.I)
_IN_TIME = re.compile(r" ?(?:second|minute|hour|day|week|month|quarter|year|step|reading)s? \(?", re.I)
_AMOUNT = re.compile(r"(?<![\w.,])([-+]?)(\d[\d,.]*)")


def _clause_of(value: float, text: str) -> str:
    """The last clause that holds this number, or nothing if the number has a sign there."""
    for clause in reversed(_CLAUSE_END.split(text)):
        if signs := [sign for sign, size in _AMOUNT.findall(clause) if read_number(size) == value]:
            return "" if signs[-1] else clause
    return ""


def _goes_down(clause: str, value: float) -> bool:
    """By the word of direction that is nearest to the number. "After" and "before" count only just behind it."""
    at = [one for one in _AMOUNT.finditer(clause) if read_number(one[2]) == value][-1].span() if clause else (0, 0)
    words = [
        (max(at[0] - found.end(), found.start() - at[1]), pattern is _DOWN)
        for pattern in (_DOWN, _UP)
        for found in pattern.finditer(clause)
        if found[0].lower() not in ("before", "after") or _IN_TIME.fullmatch(clause, at[1], found.start())
    ]
    return min(words, default=(0, False))[1]


@register_target
@dataclass(frozen=True)
class Change(Number):
    sort = "change"
    own_fields = ()

    def read(self, reply: str) -> float | None:
        shown = visible(reply) or ""
        value = super().read(_AGAINST.sub("", shown))
        if value is None or value <= 0:
            return value
        clause = _clause_of(value, _CONVENTION.sub("", plain(shown)))
        goes_down = _goes_down(clause, value)
        is_reversed = "2" in _AGAINST.findall(clause)
        return -value if goes_down != is_reversed else value
