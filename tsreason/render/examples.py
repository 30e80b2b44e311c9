"""Choosing few-shot examples from the train split."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from tsreason.errors import InputError
from tsreason.records import Dataset, Item, Question, Series


class Example(NamedTuple):
    item: Item[Question]
    series: list[Series]


Examples = Mapping[tuple[str, str], list[Example]]  # by topic and sort of target


def topic(item: Item[Question]) -> str:
    """What an item's examples have in common with it: its task, or on the ladder its kind."""
    return item.task if item.traits.level is None else item.kind


def _content(series: Series) -> bytes:
    """A name for its numbers, whatever the order of its channels."""
    return hashlib.sha256(b"".join(sorted(channel.values.tobytes() for channel in series.channels))).digest()


def _with_relations(parts: Iterable[Dataset]) -> Iterator[tuple[Example, set[object]]]:
    """Each question, and all through which it could give away another. Another file may hold the same numbers."""
    for part in parts:
        numbers = {id: _content(one) for id, one in part.series.items()}
        for item in part.items:
            relations: set[object] = {*map(numbers.get, item.series_ids), item.traits.family}
            yield Example(item, part.series_of(item)), relations - {""}


def _rank(example: Example) -> bytes:
    return hashlib.sha256(example.item.id.encode()).digest()


def _lowest_levels(examples: list[Example], count: int) -> list[Example]:
    """No higher than is needed to have `count` of them, since prompts grow fast with the level."""
    top = max(sorted(example.item.traits.level or 0 for example in examples)[:count], default=0)
    return [example for example in examples if (example.item.traits.level or 0) <= top]


def _leading(examples: list[Example], count: int) -> list[Example]:
    """Those that may still be chosen once a further part of the pool is read: the first of each answer and kind."""
    seen: Counter[object] = Counter()
    kept = []
    for example in sorted(_lowest_levels(examples, count), key=_rank):
        alike = example.item.target.right_reply, example.item.kind
        seen[alike] += 1
        if seen[alike] <= count:
            kept.append(example)
    return kept


def _varied(examples: list[Example], count: int) -> list[Example]:
    used: Counter[tuple[str, object]] = Counter()

    def traits(example: Example) -> Iterable[tuple[str, object]]:
        item = example.item
        return (
            ("answer", item.target.right_reply),
            ("family", item.traits.family or item.series_ids),
            ("kind", item.kind),
        )

    left, chosen = sorted(_lowest_levels(examples, count), key=_rank), []
    for _ in range(count):
        chosen.append(min(left, key=lambda example: [used[trait] for trait in traits(example)]))
        left.remove(chosen[-1])
        used.update(traits(chosen[-1]))
    return chosen


def choose(pool: Iterable[Dataset], pool_name: str, scored: Iterable[Dataset], count: int) -> Examples:
    """The same examples for all items of a topic and sort, so that a set's prompts still match and share their prefix.

    They are unrelated to the scored items, and vary in their answer, kind and family as far as the pool allows.
    """
    taken: set[object] = set()
    found: dict[tuple[str, str], list[Example]] = {}
    for (item, _), relations in _with_relations(scored):
        taken |= relations
        if isinstance(item.target, Question):
            found.setdefault((topic(item), item.target.sort), [])
    for part in pool:
        found = {key: _leading(examples, count) for key, examples in found.items()}
        for example, relations in _with_relations([part]):
            if (key := (topic(example.item), example.item.target.sort)) in found and taken.isdisjoint(relations):
                found[key].append(example)
    for (about, sort), examples in found.items():
        if len(examples) < count:
            raise InputError(
                f"--shots {count} needs {count} {about} items ({sort}) from the train split that are not being "
                f"scored, and {pool_name} has {len(examples)}. Score another split with --split, or name a source "
                "with --examples."
            )
    return {key: _varied(examples, count) for key, examples in found.items()}
