"""A ladder that is small enough to reason about, and models that are good up to a chosen level of it."""

import re
from collections import defaultdict

import numpy as np
from own_items import answers

from tsreason.io.store.columns import make_dataset
from tsreason.records import Channel, Item, Series, Traits
from tsreason.records.targets.number import Number

KINDS = {"peak": ("qa", max), "trough": ("whatif", min)}


def ladder(levels=range(6), sets=1, split="test", beside=None):
    """For each kind and level, `sets` sets of four. `beside` is a dataset whose items come first."""
    series, items = (list(beside.series.values()), list(beside.items)) if beside else ([], [])
    for at, (kind, (task, pick)) in enumerate(KINDS.items()):
        for level in levels:
            for number in range(sets):
                name = f"{split}-{kind}-{level}-{number}"
                traits = Traits(f"system {number}", name, split=split, level=level)
                question = f"What is the {kind} at height {level}?"
                for sibling in range(4):
                    base = 100 * sibling + 1000 * number + 10_000 * at + 50_000 * (split == "train")
                    values, id = base + np.arange(1.0, 7 + level), f"{name}-{sibling}"
                    series.append(Series(id, (Channel(values, decimals=0),)))
                    target = Number(float(pick(values)), 0)
                    items.append(Item(id, task, kind, name, (id,), target, traits, question, query='{"plain": true}'))
    return make_dataset("small ladder", series, items)


def place(prompt):
    """The kind and level that a prompt asks about."""
    kind, level = re.findall(r"What is the (\w+) at height (\d+)", prompt)[-1]
    return kind, int(level)


def shown(prompt):
    """The values of the last series: rows on the ladder, and one line off it."""
    found = re.findall(r"^Series.*:\n((?:.+\n)+)", prompt, re.M)
    return [float(text) for text in re.sub(r"(?m)^\d+, ", "", found[-1]).split()] if found else []


class Climber:
    """Right at the levels given for a kind, and wrong at the others. It raises an error where `fails` says so."""

    name, version = "climber", "1"

    def __init__(self, peak=(), trough=(), wrong="-1", fails=lambda prompt: False):
        self.good, self.wrong, self.fails, self.prompts = {"peak": peak, "trough": trough}, wrong, fails, []

    def __call__(self, prompt, images=()):
        self.prompts.append(prompt)
        if self.fails(prompt):
            raise ConnectionError("No reply.")
        kind, level = place(prompt)
        return f"{KINDS[kind][1](shown(prompt)):.0f}" if shown(prompt) and level in self.good[kind] else self.wrong


def statuses(run, kind, condition="series", **wanted):
    """Level by level, the statuses of a kind's answers, such as "ok" or "failed+ok"."""
    found = defaultdict(set)
    for one in answers(run, condition=condition, **wanted):
        if f"-{kind}-" in one.item_id:
            found[int(one.item_id.split("-")[2])].add(one.status)
    return ["+".join(sorted(found[level])) for level in sorted(found)]
