"""What a question kind is, and how one becomes a checked, matched set of items."""

import json
import pkgutil
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from typing import Any

from tsreason.records import Floats, Item, Series, Traits
from tsreason.records.targets.choice import Choice
from tsreason.synth.families import Family
from tsreason.synth.wording import Voice
from tsreason.tasks import kinds as bundled
from tsreason.tasks.faint import tags_at

Query = Mapping[str, Any]


@dataclass(frozen=True)
class Posed:
    """One question for all four siblings."""

    question: str
    options: Sequence[str]
    answers: Sequence[int]  # one for each sibling, all different
    query: Query  # the question and options in structured form: only what their text states or implies
    evidence: Sequence[str]


@dataclass(frozen=True)
class Kind:
    name: str
    task: str
    skill: str
    pose: Callable[[Family, Voice], Posed | None]  # None: the siblings do not differ clearly enough
    solve: Callable[[Sequence[Floats], Query], int | None]  # sees the series (and twin) and the query, nothing else
    applies: Callable[[Family], bool] | None = None  # decided by the plan, never by how the numbers came out
    tags: tuple[str, ...] = ()
    bare: bool = False
    shortest: int = 0  # a shorter series has no room for four clearly different answers

    def fits(self, family: Family) -> bool:
        return len(family.series[0].values) >= self.shortest and (self.applies is None or self.applies(family))


_KINDS: dict[str, Kind] = {}
_BUNDLED: dict[str, Kind] = {}


def register_kind(kind: Kind) -> Kind:
    """From now on this kind is asked too. It takes the place of any other with its name."""
    _KINDS[kind.name] = kind
    kinds.cache_clear()
    return kind


@cache
def _discover() -> None:
    own = {name: kind for name, kind in _KINDS.items() if not kind.pose.__module__.startswith(bundled.__name__)}
    for name in own:
        del _KINDS[name]
    for module in pkgutil.iter_modules(bundled.__path__):
        import_module(f"{bundled.__name__}.{module.name}")
    _BUNDLED.update(_KINDS)
    _KINDS.update(own)


@cache
def kinds() -> Mapping[str, Kind]:
    """Every question kind, in the order of their names."""
    _discover()
    return dict(sorted(_KINDS.items()))


def added_kinds() -> list[Kind]:
    """Those that a user has registered."""
    return [kind for name, kind in kinds().items() if _BUNDLED.get(name) is not kind]


def _shown(family: Family) -> list[tuple[Series, ...]]:
    return [(series, *family.twins[row : row + 1]) for row, series in enumerate(family.series)]


def checked_set(kind: Kind, family: Family, posed: Posed) -> list[Item]:
    """The four items, or none unless the solver finds every answer."""
    query = json.loads(json.dumps(posed.query))  # what a later reader of the dataset gets
    if sorted(posed.answers) != list(range(len(set(posed.options)))) or any(
        kind.solve([series.values for series in pair], query) != answer
        for pair, answer in zip(_shown(family), posed.answers, strict=True)
    ):
        return []
    return set_of(kind, family, posed, checked=True)


def set_of(kind: Kind, family: Family, posed: Posed, *, checked: bool) -> list[Item]:
    query = json.dumps(posed.query) if checked else ""
    first, options = family.series[0].provenance, tuple(posed.options)
    set_id = f"{first.family}-{kind.name}"
    return [
        Item(
            id=f"{set_id}-{row}",
            task=kind.task,
            kind=kind.name,
            set_id=set_id,
            series_ids=tuple(series.id for series in pair),
            target=Choice(options, int(posed.answers[row])),
            traits=Traits(
                group=first.scenario,
                family=first.family,
                domain=pair[0].provenance.domain,
                scenario=pair[0].provenance.scenario,
                split=first.split,
                skill=kind.skill,
                difficulty=family.difficulty,
                tags=kind.tags + tags_at(kind.name, len(pair[0].values)),
                matched=True,
                checked=checked,
            ),
            question=posed.question,
            bare=kind.bare,
            query=query,
            evidence=posed.evidence[row],
        )
        for row, pair in enumerate(_shown(family))
    ]
