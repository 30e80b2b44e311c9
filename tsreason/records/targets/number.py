"""A number, which is right within a stated tolerance."""

import math
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from itertools import accumulate
from typing import Any, Self

import numpy as np
from text_to_num import alpha2digit

from tsreason.errors import InputError
from tsreason.records.replies import plain, visible
from tsreason.records.targets.target import Question, register_target


@register_target
@dataclass(frozen=True)
class Number(Question):
    sort = "number"
    form = "one number"
    own_fields = ("tolerance", "answer_unit")

    answer: float
    tolerance: float
    in_percent: bool = False  # the tolerance is a percentage of the answer
    unit: str = ""

    @classmethod
    def from_fields(cls, fields: Mapping[str, Any]) -> Self:
        unit, written = " ".join(str(fields.get("answer_unit") or "").split()), str(fields["tolerance"]).strip()
        tolerance, in_percent = _field("tolerance", written.removeprefix("±").removesuffix("%")), written.endswith("%")
        if tolerance < 0:
            raise InputError('"tolerance" must be 0 or more')
        if in_percent and unit.lower() in ("%", "percent"):
            raise InputError(f'"tolerance" {written} could be points, or a share of the answer. Write it in points')
        return cls(_field("answer", fields["answer"]), tolerance, in_percent, unit)

    @property
    def instruction(self) -> str:
        asked = f"Give the number in {self.unit}." if self.unit else "Give a number."
        if not self.tolerance:
            return f"{asked} It must be exact."
        return f"{asked} It is right within {self.spell(self.tolerance)}{'%' * self.in_percent} of the true value."

    def read(self, reply: str) -> float | None:
        return read_number(reply, self.unit)

    def spell(self, answer: float) -> str:
        return np.format_float_positional(answer + 0.0, trim="-")

    def _bounds(self) -> tuple[Decimal, Decimal]:
        """In decimals, so that a reply at the very edge is right: in binary, 1.1 - 1 is more than 0.1."""
        answer, tolerance = Decimal(repr(self.answer)), Decimal(repr(self.tolerance))
        reach = tolerance * abs(answer) / 100 if self.in_percent else tolerance
        return answer - reach, answer + reach

    def score(self, answer: float) -> float:
        low, high = self._bounds()
        return float(low <= Decimal(repr(answer)) <= high)

    def guess(self, draw: int) -> float:
        return float(draw % 100)

    @classmethod
    def chance(cls, targets: Sequence[Self]) -> list[float]:
        """What the best single number scores if it is given to them all."""
        bounds = [target._bounds() for target in targets]
        edges = sorted([(low, False) for low, _ in bounds] + [(high, True) for _, high in bounds])
        most = max(accumulate(-1 if closes else 1 for _, closes in edges))
        return [most / len(targets)] * len(targets)


def _field(name: str, given: Any) -> float:
    with suppress(ValueError):
        if math.isfinite(number := float(str(given))):
            return number
    raise InputError(f'"{name}" is {given!r:.40}, which is not plainly a number. Write it like 1234.5')


_SCALES = {"k": 1000, "thousand": 1000, "million": 10**6, "billion": 10**9}
_NUMBER = re.compile(
    r"(?<![\w.^/])(?<!\d,)(?P<sign>[-+]|minus |negative )?[€£¥]?"
    r"(?:(?P<grouped>[1-9]\d{0,2}(?:[,' ]\d{3}){1,9}(?:\.\d+)?)|(?P<comma>(?:\d+|\d{1,3}(?:\.\d{3}){1,9}),\d+)"
    r"|(?P<digits>\d+(?:\.\d+)?|\.\d+))(?![.,]?\d)"
    r"(?:(?:[eE]| ?[x×*] ?10\^)(?P<power>[-+]?\d{1,3})| ?/ ?(?P<divisor>[1-9]\d*)(?![.,]?\d))?"  # noqa: RUF001
    r"(?: ?(?P<scale>k|thousand|million|billion)\b)?"
)
# Applied in turn. They undo LaTeX, and take out what holds digits but no answer: dates, times, positions and margins.
_REWRITES = {
    r"\\d?frac\{(\d+)\}\{(\d+)\}": r"\1/\2",
    r"\{,\}|\\,(?=\d)": ",",
    r"\\times|\\cdot": "x",
    r"\\approx": "=",
    r"\\boxed": "Answer: ",
    r"(?:±|\+/-|\\pm) ?[\d.]+%?|\\[ ,;!]|[{}\\\"]": "",
    r"\b\d{4}-\d\d(?:-\d\d)?\b|T?\b\d\d?:\d\d(?::\d\d)?|\b\d+(?:st|nd|rd|th)\b": "",
    r"(?i)\b(?:series|step|position|index|row|channel) #?\d+\b(?![.,]\d)": "it",
}
_FILLER = r"[ \n:=≈~(\[]*(?:(?:about|approximately|approx\.|around|roughly|exactly|just|therefore|thus) )?[≈~]?"
_OPENING = re.compile(_FILLER, re.I)
_ANNOUNCED = re.compile(r"\b(?:final_)?answer(?: ?[:=≈\n]| (?:is|was|would be|should be)\b)", re.I)
_STATED = re.compile(
    rf"(?:[=≈:]|\b(?:is|was|are|were|be|equals|reach\w*|peak\w* at|comes to|get)\b)(?=({_FILLER}))", re.I
)
_HEDGE = re.compile(
    r" ?[^\s\d,;]{0,12} ?(?:,? ?(?:or|to|and)(?: maybe| perhaps)?|[-\u2013\u2014,;/+*x]) ?(?:about )?[-+]?\.?\d"
)
_DOUBT = re.compile(r"\b(?:not|cannot|unable|impossible|if|between|least|most|than|either)\b|n't\b|[<>≤≥?]", re.I)
_SENTENCE_END = re.compile(r"(?<=[.!?]) (?=[A-Z])|\n")


def _value(found: re.Match[str], unit: str) -> float | None:
    """None if it is one of several, as in "12 or 13" and "10-12"."""
    digits = found["digits"] or re.sub("[,' ]", "", found["grouped"] or "")
    number = Decimal(digits or found["comma"].replace(".", "").replace(",", "."))
    scale = 1 if (found["scale"] or "") in unit.lower() else _SCALES[found["scale"]]
    value = float(number.scaleb(int(found["power"] or 0)) * scale / Decimal(found["divisor"] or 1))
    if _HEDGE.match(found.string, found.end()) or not math.isfinite(value):
        return None
    return value if found["sign"] in (None, "+") else -value


def _opening(text: str) -> re.Match[str] | None:
    return _NUMBER.match(text, _OPENING.match(text).end())  # type: ignore[union-attr]


def _stated(text: str) -> re.Match[str] | None:
    """The last number that a sentence with no doubt in it puts forward, as in "the total is 12" and "3 + 9 = 12"."""
    for sentence in reversed(_SENTENCE_END.split(text)):
        found = [number for verb in _STATED.finditer(sentence) if (number := _NUMBER.match(sentence, verb.end(1)))]
        if found and not _DOUBT.search(sentence[: found[-1].end() + 1]):
            return found[-1]
    return None


def _alone(line: str) -> re.Match[str] | None:
    """A line that holds a number, and at most a unit."""
    found = _opening(line)
    return found if found and len(line[found.end() :].split()) <= 3 and not _NUMBER.search(line, found.end()) else None


def _unannounced(text: str) -> re.Match[str] | None:
    lines = text.split("\n")
    if len(lone := [found for line in lines if (found := _alone(line))]) == len(lines) > 1:
        return lone[0] if len({found[0] for found in lone}) == 1 else None
    return _alone(lines[-1]) or _alone(_SENTENCE_END.split(lines[0])[0]) or _stated(text)


def read_number(reply: str, unit: str = "") -> float | None:
    """The number that a reply gives as its answer. The last explicit answer wins, and a hedge gives None."""
    text = plain(visible(reply) or "").partition("\nQuestion: ")[0]  # a base model goes on to invent one
    for pattern, replacement in _REWRITES.items():
        text = re.sub(pattern, replacement, text)
    in_words = not _NUMBER.search(text)
    text = alpha2digit(text, "en", threshold=0) if in_words else text
    *earlier, last = _ANNOUNCED.split(text)
    if earlier:
        text = _SENTENCE_END.split(last.strip(" :\n"))[0]
        worked_out = re.sub(r"\([^()]*[a-z][^()]*\)", "", re.split(r", | because | since ", text)[0])
        found = _stated(worked_out) if "=" in worked_out else _opening(text) or _stated(text)
    else:
        found = _unannounced(text)
    numbers = list(_NUMBER.finditer(text))
    if not (found or in_words or _DOUBT.search(text)) and len(numbers) == 1:
        found = numbers[0]
    return _value(found, unit) if found else None
