"""A moment on a series' calendar, which is right within a stated tolerance."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Self

from dateutil import parser

from tsreason.records.replies import SENTENCE_END, plain, visible
from tsreason.records.targets.target import Question, best_constant, register_target

PATTERN = "YYYY-MM-DD HH:MM:SS"  # a time is spelled as some first part of this, so its text sorts as it does


@register_target
@dataclass(frozen=True)
class Time(Question):
    sort = "time"
    form = "one date or time"

    answer: str
    earliest: str  # that is right
    latest: str
    tolerance: str = ""  # in words, such as "2 hours"

    @property
    def instruction(self) -> str:
        rule = f"It is right within {self.tolerance} of the true time." if self.tolerance else "It must be exact."
        return f"Give it as {PATTERN[: len(self.answer)]}. {rule}"

    def read(self, reply: str) -> str | None:
        return read_time(reply, len(self.answer))

    def spell(self, answer: str) -> str:
        return answer

    def score(self, answer: str) -> float:
        return float(self.earliest <= answer <= self.latest)

    def overlaps(self, other: Self) -> bool:
        return self.earliest <= other.latest and other.earliest <= self.latest

    def guess(self, draw: int) -> str:
        return f"{2000 + draw % 30}-01-01 00:00:00"[: len(self.answer)]

    @classmethod
    def chance(cls, targets: Sequence[Self]) -> list[float]:
        return [best_constant([(target.earliest, target.latest) for target in targets])] * len(targets)


_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?"
_DAY = r"\d\d?(?:st|nd|rd|th)?"
_CLOCK = r"(?:\d\d?:\d\d(?::\d\d)?(?: ?[ap]\.?m\b)?|\d\d? ?[ap]\.?m\b)"
_DATE = rf"\d{{4}}[-/]\d\d?(?:[-/]\d\d?)?|{_MONTH} (?:{_DAY},? )?\d{{4}}|{_DAY} (?:of )?{_MONTH},? \d{{4}}"
_MOMENT = rf"(?:{_CLOCK},? (?:on )?)?(?:{_DATE})(?:(?:T|,? (?:at )?){_CLOCK})?"
_YEAR = r"(?<![-/.])[12]\d{3}(?![-/]|\.\d)"
_QUARTER = re.compile(r"\bQ([1-4]),? (\d{4})\b|\b(\d{4})[ -]?Q([1-4])\b")
_ANNOUNCED = re.compile(r"\b(?:final_)?answer\"?(?: ?[:=\n]| (?:is|was|should be)\b)|\\boxed|<answer>", re.I)
_DOUBT = re.compile(r"\b(?:cannot|unable|not|if|either|or|unknown)\b|n't\b|\?", re.I)
_SIGNS = str.maketrans(dict.fromkeys("\u2010\u2011\u2013", "-") | dict.fromkeys("{}\\", ""))


def _first_month(quarter: re.Match[str]) -> str:
    return f"{quarter[2] or quarter[3]}-{3 * int(quarter[1] or quarter[4]) - 2:02}"


def _spelled(written: str, length: int) -> str | None:
    """None for a date that does not exist, or that lacks a part which was asked for."""
    defaults = datetime(2000, 1, 1, 0), datetime(2000, 3, 2, 1)
    try:
        first, second = (parser.parse(written, default=one).isoformat(" ")[:length] for one in defaults)
    except (ValueError, OverflowError):
        return None
    return first if first == second else None


def read_time(reply: str, length: int) -> str | None:
    """The time that a reply gives, in so many characters. The last explicit answer wins, and a hedge gives None."""
    *earlier, last = _ANNOUNCED.split(plain(visible(reply) or "").partition("\nQuestion: ")[0])
    text = _QUARTER.sub(_first_month, last.translate(_SIGNS)).strip(" :\n")
    moment = f"{_MOMENT}|{_YEAR}" if length == len("YYYY") else _MOMENT
    single = re.compile(rf"(?<![\w:])(?:{moment})(?![\d:])", re.I)
    stretch = re.compile(rf"\b(?:from|between) (?:{moment}) (?:to|and|through|until) (?:{moment})", re.I)
    sentences = SENTENCE_END.split(stretch.sub("", text))
    naming = [sentence for sentence in sentences if single.search(sentence)]
    if not naming:
        return None
    # With no announcement, a first sentence that is only a time is the answer, and the rest explains it.
    sentence = sentences[0] if earlier or single.fullmatch(sentences[0].rstrip(".")) else naming[-1]
    main = re.split(r",? (?:because|since|when|where|which)\b| \(", sentence)[0].rpartition("=")[2]
    sentence = main if single.search(main) else sentence
    found = {_spelled(written, length) for written in single.findall(sentence)}
    return found.pop() if len(found) == 1 and not _DOUBT.search(sentence) else None
