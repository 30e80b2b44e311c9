"""Answers for the items of the ladder that a model was never asked, so that a run has one for every item."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from tsreason.records import Answer, Item
from tsreason.runs.journal import ANSWERS
from tsreason.runs.ladder import climb

_TOO_LONG = "Not asked: every prompt of a lower level was too long."


def with_unasked(model: str, stored: Sequence[Answer], items: Mapping[str, Item], stops: bool) -> Iterator[Answer]:
    """A model's stored answers, and the rest of each ladder that it began. `stops` says whether it stops early.

    Above the stop, an answer that a command with --all-levels paid for still counts.
    """
    by_place = {(one.item_id, one.condition): one for one in stored}
    begun = [one for one in stored if items[one.item_id].traits.level is not None]
    for kind, condition in dict.fromkeys((items[one.item_id].kind, one.condition) for one in begun):
        for item in items.values():
            if item.kind == kind and item.traits.level is not None:
                by_place.setdefault((item.id, condition), Answer(model, item.id, condition, "missing"))
    judged = {one.item_id: one for one in begun if one.condition == climb.JUDGED}
    reasons = climb.not_due(items.values(), judged) if stops else {}
    for answer in by_place.values():
        reason = reasons.get(answer.item_id)
        if reason == "unreached" and answer.status not in ANSWERS:
            yield replace(answer, status=reason, reply="", cut_at=0, samples=())
        elif reason == "too_long" and answer.status == "missing":
            yield replace(answer, status=reason, reply=_TOO_LONG)
        else:
            yield answer
