"""A number with a sign, which a reply may give in words: "3 hours earlier" is -3."""

import re
from dataclasses import dataclass

from tsreason.records.replies import plain, visible
from tsreason.records.targets.number import Number, read_number
from tsreason.records.targets.target import register_target

_DOWN = r"(?:decreas|declin|drop|f[ae]ll|reduc)\w{0,5}"
_AMOUNTS = re.compile(
    rf"(?P<before>\b(?:{_DOWN}|down|lower|earlier) (?:by |of )(?:about |roughly )?)?(?P<sign>[-+])?(?P<size>\d[\d,.]*)"
    # With "than" it could be either series that is lower.
    rf"(?P<after> ?(?:[^\s\d,.;]+ ){{0,2}}(?:earlier|before|lower|less|fewer|decrease|drop|fall)\b(?! than))?",
    re.I,
)


@register_target
@dataclass(frozen=True)
class Change(Number):
    sort = "change"
    own_fields = ()

    def read(self, reply: str) -> float | None:
        value = super().read(reply)
        mentions = [one for one in _AMOUNTS.finditer(plain(visible(reply) or "")) if read_number(one["size"]) == value]
        is_down = mentions and not mentions[-1]["sign"] and (mentions[-1]["before"] or mentions[-1]["after"])
        return -value if value and is_down else value
