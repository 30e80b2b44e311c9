"""The early stop: how far a model climbs each kind of the ladder.

The runner uses it to decide what to ask next, and `load_run` to say why the rest was not asked.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Literal

from tsreason.records import Answer, Item, Question, Status
from tsreason.runs.journal import ANSWERS

JUDGED = "series"  # the condition whose scores decide
WEAK = 0.15  # two levels in a row with a mean score under this end a climb

Level = list[Item[Question]]  # the items of one kind at one level
Verdict = Literal["weak", "passed", "unsettled", "too_long"]


def ladders(items: Iterable[Item[Question]]) -> list[list[Level]]:
    """For each kind of the ladder, its levels from the lowest."""
    kinds: dict[str, dict[int, Level]] = defaultdict(lambda: defaultdict(list))
    for item in items:
        if item.traits.level is not None:
            kinds[item.kind][item.traits.level].append(item)
    return [[levels[number] for number in sorted(levels)] for levels in kinds.values()]


def _verdict(level: Level, answers: Mapping[str, Answer]) -> Verdict:
    """A lost answer might have scored anything, so a level is weak only if it would be so with all of them right."""
    total, lost = 0.0, []
    for item in level:
        answer = answers.get(item.id)
        if answer is None or answer.status not in ANSWERS:
            lost.append(answer.status if answer else "missing")
        else:
            total += answer.score(item.target)
    if lost.count("too_long") == len(level):
        return "too_long"
    if round((total + len(lost)) / len(level), 9) < WEAK:
        return "weak"
    # Asking again will not make a prompt fit, so there is nothing to wait for. The climb is near its end anyway.
    return "passed" if round(total / len(level), 9) >= WEAK or "too_long" in lost else "unsettled"


def _end(levels: Sequence[Level], answers: Mapping[str, Answer]) -> tuple[int, Status]:
    """How many levels are due, and the status of those above."""
    before: Verdict = "passed"
    for count, level in enumerate(levels, start=1):
        verdict = _verdict(level, answers)
        if verdict == "too_long":  # higher levels are longer still
            return count, "too_long"
        if before == verdict == "weak":
            return count, "unreached"
        if "passed" not in (before, verdict):  # the lost answers will decide, and the next level may not be needed
            return count, "missing"
        before = verdict
    return len(levels), "missing"


def not_due(items: Iterable[Item[Question]], answers: Mapping[str, Answer]) -> dict[str, Status]:
    """The ids of the items above the end of each climb, each with the reason. `answers` are under `JUDGED`, by id."""
    found: dict[str, Status] = {}
    for levels in ladders(items):
        count, status = _end(levels, answers)
        found |= {item.id: status for level in levels[count:] for item in level}
    return found
