"""Small ladder runs whose right scores are known in advance."""

from dataclasses import replace

import numpy as np

from tsreason.io.store.columns import make_dataset
from tsreason.records import Answer, Channel, Item, Series, Traits
from tsreason.records.targets.findings import Findings, Part
from tsreason.records.targets.number import Number
from tsreason.runs.ladder.climb import not_due

KINDS = {"faults": "etiology", "links": "qa", "total": "whatif"}
FAULTS = ("leak", "jam")
WRONG_STEP = 500


def _target(kind, names, sibling):
    """Siblings share their second finding, so that one reply to them all earns partial credit."""
    if kind.startswith("total"):
        return Number(100.0 + 10 * sibling, 2, unit="L")
    if kind.startswith("links"):
        parts = Part("from", names), Part("to", names), Part("delay")
        return Findings(((names[0], names[1], 1 + sibling), (names[1], names[0], 9)), parts, subject=2)
    parts = Part("part", names), Part("fault", FAULTS), Part("step")
    return Findings(((names[0], "leak", 2 + sibling), (names[1], "jam", 7)), parts)


def ladder(levels=range(5), sets=3, kinds=KINDS, size=lambda level: (2 + level, 8 + 20 * level)):
    """`size` gives a level's numbers of channels and rows."""
    rng, series, items = np.random.default_rng(0), [], []
    for kind, task in kinds.items():
        for level in levels:
            count, rows = size(level)
            names = tuple(f"tank_{number}" for number in range(count))
            for name in (f"{kind}-{level}-{number}" for number in range(sets)):
                for sibling in range(4):
                    values = (50 + rng.normal(size=(count, rows)).cumsum(axis=1)).round(1)
                    values[-1, 3] = np.nan
                    channels = tuple(Channel(one, tank, "cm", 1) for one, tank in zip(values, names, strict=True))
                    series.append(Series(own := f"{name}-{sibling}", channels, "the levels of some tanks"))
                    traits, target = Traits(group=name, level=level, matched=True), _target(kind, names, sibling)
                    items.append(Item(own, task, kind, name, (own,), target, traits, f"What are the {kind}?"))
    return make_dataset("ladder", series, items)


def right(item):
    return item.target.answer


def wrong(item):
    truth = item.target.answer
    return tuple((*finding[:-1], WRONG_STEP) for finding in truth) if isinstance(truth, tuple) else 0.0


def half_right(item):
    """Half the findings of a list, and no number."""
    return (right(item)[0], wrong(item)[1]) if isinstance(item.target, Findings) else 0.0


def constant(item):
    """The first sibling's answer."""
    names = item.target.parts[0].words if isinstance(item.target, Findings) else ()
    return _target(item.kind, names, 0).answer


def up_to(top, above=wrong):
    return lambda item: right(item) if item.traits.level <= top else above(item)


def _answer(model, item, condition, choice):
    status = choice if isinstance(choice, str) else "unparsed" if choice is None else "ok"
    if status not in ("ok", "unparsed"):
        return Answer(model, item.id, condition, status)
    reply, tokens = f"I say {choice}", {"tokens_in": 100 * (1 + item.traits.level), "tokens_out": 5}
    return Answer(model, item.id, condition, status, choice, prompt=f"Read.\n\n{item.question}", reply=reply, **tokens)


def climber(data, model, stops=True, **by_condition):
    """Answers from a function of the item for each condition. It returns an answer, None to refuse, or a status."""
    items = [item for item in data.items if item.traits.level is not None]
    given = {
        condition: {item.id: _answer(model, item, condition, choose(item)) for item in items}
        for condition, choose in by_condition.items()
    }
    above = not_due(items, given["series"]) if stops else {}
    for condition, answers in given.items():
        yield from (Answer(model, id, condition, above[id]) if id in above else one for id, one in answers.items())


def only(data, keep):
    """The data of a sample."""
    return replace(data, items=tuple(filter(keep, data.items)))
