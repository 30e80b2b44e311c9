"""Choosing part of a dataset, with every set kept whole."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import zip_longest
from zlib import crc32

from tsreason.errors import InputError, require_known
from tsreason.io.store.datasets import fingerprint
from tsreason.records import SPLITS, TASKS, Dataset, Item


def _spread(sets: Sequence[list[Item]]) -> list[list[Item]]:
    """One task's sets, with groups taking turns, so that any start covers as many groups as it can."""
    turns = Counter[str]()
    ranked = []
    for members in sorted(sets, key=lambda members: crc32(members[0].set_id.encode())):
        turns[members[0].group] += 1
        ranked.append((turns[members[0].group], members))
    return [members for _, members in sorted(ranked, key=lambda pair: pair[0])]


def _limited(items: Sequence[Item], limit: int) -> list[Item]:
    sets: dict[str, dict[str, list[Item]]] = defaultdict(lambda: defaultdict(list))
    for item in items:
        sets[item.task][item.set_id].append(item)
    kept: set[str] = set()
    for turn in zip_longest(*(_spread(list(own.values())) for own in sets.values())):
        for members in filter(None, turn):
            if kept and len(kept) + len(members) > limit:
                return [item for item in items if item.id in kept]
            kept.update(item.id for item in members)
    return list(items)


def select(
    dataset: Dataset, tasks: Sequence[str] | None = None, split: str | None = None, limit: int | None = None
) -> Dataset:
    """The items of some tasks and one split. `limit` caps their number, but never at less than one whole set."""
    for task in tasks or ():
        require_known("task", task, TASKS)
    if split is not None:
        require_known("split", split, sorted({*SPLITS, *(item.split for item in dataset.items if item.split)}))
    if limit is not None and limit < 1:
        raise InputError(f"The limit must be at least 1, not {limit}.")
    items = [item for item in dataset.items if item.task in (tasks or TASKS) and split in (None, item.split)]
    if not items:
        wanted = "".join([f" for {', '.join(tasks)}" if tasks else "", f" in the {split} split" if split else ""])
        raise InputError(f"{dataset.name} has no items{wanted}.")
    if limit is not None:
        items = _limited(items, limit)
    used = {name for item in items for name in item.series_ids}
    series = {name: one for name, one in dataset.series.items() if name in used}
    covariates = {name: own for name, own in dataset.covariates.items() if name in used}
    if len(items) == len(dataset.items):
        return replace(dataset, series=series, covariates=covariates)
    # The whole's fingerprint goes in as well, since it covers what the records do not, such as covariates.
    part = fingerprint(series.values(), items, dataset.fingerprint if covariates else "")
    return replace(dataset, fingerprint=part, series=series, items=tuple(items), covariates=covariates)
