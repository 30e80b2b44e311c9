"""A set of findings, each of a few parts: a service, its fault and the step at which that began, say. Scored by F1."""

import json
import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

from tsreason.records.listings import read_findings
from tsreason.records.targets.target import Cells, Mark, Question, register_target

Finding = tuple[str | float, ...]


@dataclass(frozen=True)
class Part:
    """One of `words`, or with none of those a number."""

    name: str
    words: tuple[str, ...] = ()
    tolerance: float = 0

    def agrees(self, given: str | float, true: str | float) -> bool:
        if isinstance(given, str) or isinstance(true, str):
            return given == true
        return round(abs(given - true), 9) <= self.tolerance


def _spelled(value: str | float) -> str:
    return value if isinstance(value, str) else f"{value + 0.0:.12g}"


@register_target
@dataclass(frozen=True)
class Findings(Question):
    """The first `subject` parts say what a finding is about. The truth has at most one finding for each subject."""

    sort = "set"
    form = "a list"

    answer: tuple[Finding, ...]
    parts: tuple[Part, ...]
    subject: int = 1

    @classmethod
    def from_cells(cls, cells: Cells) -> Self:
        stored = json.loads(cells.truth)
        parts = tuple(Part(part["name"], tuple(part["words"]), part["tolerance"]) for part in stored["parts"])
        return cls(tuple(map(tuple, stored["answer"])), parts, stored["subject"])

    @property
    def instruction(self) -> str:
        lines = [f"Give one line for each, in the form: {', '.join(part.name for part in self.parts)}"]
        limits = [
            f"{part.name} within {_spelled(part.tolerance)}" if part.tolerance else f"{part.name} exactly"
            for part in self.parts
            if not part.words
        ]
        needed = f"A line is right only if all of it is: {', '.join(limits)}. " if limits else ""
        return "\n".join([*lines, f"{needed}Wrong lines and missing lines both lower the score."])

    def read(self, reply: str) -> tuple[Finding, ...] | None:
        return read_findings(reply, self.parts, self.subject, self.instruction)

    def spell(self, answer: Sequence[Finding]) -> str:
        return "\n".join(", ".join(map(_spelled, finding)) for finding in answer) or "none"

    def hits(self, answer: Sequence[Finding]) -> list[bool]:
        """Which of these findings are right. Of rival claims about one subject, none is: that would be a hedge."""
        truth = {finding[: self.subject]: finding for finding in self.answer}
        claims = Counter(finding[: self.subject] for finding in answer)
        return [
            claims[subject := finding[: self.subject]] == 1
            and subject in truth
            and all(map(Part.agrees, self.parts, finding, truth[subject]))
            for finding in answer
        ]

    def score(self, answer: Sequence[Finding]) -> float:
        distinct = list(dict.fromkeys(answer))
        return 2 * sum(self.hits(distinct)) / (len(distinct) + len(self.answer))

    def overlaps(self, other: Self) -> bool:
        twice_as_wide = tuple(replace(part, tolerance=2 * part.tolerance) for part in self.parts)
        return replace(self, parts=twice_as_wide).score(other.answer) == 1

    def marks(self, answer: Sequence[Finding]) -> list[Mark]:
        distinct, found = list(dict.fromkeys(answer)), []
        for finding, hit in zip(distinct, self.hits(distinct), strict=True):
            names = tuple(value for value in finding if isinstance(value, str))
            step = dict(zip((part.name for part in self.parts), finding, strict=False)).get("step")
            found.append(Mark(self.spell([finding]), hit, names, None if isinstance(step, str) else step))
        return found

    def guess(self, draw: int) -> tuple[Finding, ...]:
        dice = random.Random(draw)
        return (tuple(dice.choice(part.words) if part.words else dice.randrange(1, 10) for part in self.parts),)

    @classmethod
    def chance(cls, targets: Sequence[Self]) -> list[float]:
        """The share that are wholly right if the commonest answer is given to them all."""
        most = max(Counter(frozenset(target.answer) for target in targets).values())
        return [most / len(targets)] * len(targets)
