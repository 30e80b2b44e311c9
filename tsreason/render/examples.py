"""Choosing few-shot examples from the train split."""

import hashlib
from collections import Counter
from collections.abc import Iterable

from tsreason.errors import InputError
from tsreason.records import Dataset, Item


def _sources(item: Item) -> set[str]:
    """All through which an example could give away an answer."""
    return {f"series {id}" for id in item.series_ids} | {f"set {item.set_id}", f"family {item.family or item.set_id}"}


def choose(pool: Dataset, scored: Dataset, task: str, count: int) -> list[Item]:
    """The same examples for every item of a task, so that a set's prompts still match and share their prefix.

    They are unrelated to the scored items, and vary in their answer, kind and family as far as the pool allows.
    """
    taken = {source for item in scored.items for source in _sources(item)}
    seen = {series.values.tobytes() for series in scored.series.values()}  # another file may hold the same numbers

    def unrelated(item: Item) -> bool:
        if pool is scored or item in scored_items:
            return False
        shared = (pool.series[id].values.tobytes() in seen for id in item.series_ids)
        return not any(shared) and not (same_source and _sources(item) & taken)

    scored_items = set(scored.items)
    same_source = not scored_items.isdisjoint(pool.items)  # ids mean nothing across two files
    items = [item for item in pool.items if item.task == task and item.split == "train" and unrelated(item)]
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
