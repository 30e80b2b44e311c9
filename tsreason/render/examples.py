"""Choosing few-shot examples from the train split."""

import hashlib
from collections import Counter
from collections.abc import Iterable

from tsreason.errors import InputError
from tsreason.records import Dataset, Item


def _relations(data: Dataset, item: Item) -> set[object]:
    """All through which an example could give away an answer. Another file may hold the same numbers."""
    return {data.series[id].values.tobytes() for id in item.series_ids} | ({item.family} - {""})


def choose(pool: Dataset, scored: Dataset, task: str, count: int) -> list[Item]:
    """The same examples for every item of a task, so that a set's prompts still match and share their prefix.

    They are unrelated to the scored items, and vary in their answer, kind and family as far as the pool allows.
    """
    taken = {relation for item in scored.items for relation in _relations(scored, item)}
    train = (item for item in pool.items if item.task == task and item.split == "train")
    items = [item for item in train if taken.isdisjoint(_relations(pool, item))]
    if len(items) < count:
        raise InputError(
            f"--shots {count} needs {count} {task} items from the train split that are not being scored, and "
            f"{pool.name} has {len(items)}. Score another split with --split, or name a source with --examples."
        )
    items.sort(key=lambda item: hashlib.sha256(item.id.encode()).digest())
    used: Counter[tuple[str, object]] = Counter()

    def traits(item: Item) -> Iterable[tuple[str, object]]:
        return ("answer", item.answer), ("family", item.family or item.series_ids), ("kind", item.kind)

    chosen: list[Item] = []
    for _ in range(count):
        chosen.append(min(items, key=lambda item: [used[trait] for trait in traits(item)]))
        items.remove(chosen[-1])
        used.update(traits(chosen[-1]))
    return chosen
