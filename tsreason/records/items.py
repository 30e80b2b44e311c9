"""An item is what is shown, and a target. A dataset holds items with their series."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

from tsreason.records.series import Series
from tsreason.records.targets.target import Target

TASKS = ("etiology", "qa", "whatif", "forecast")

T_co = TypeVar("T_co", bound=Target, covariant=True)


@dataclass(frozen=True, slots=True)
class Traits:
    """What items are selected, grouped and broken down by. No model is shown any of it."""

    group: str = ""  # the independent unit that intervals resample: a scenario, a user's series or a block of origins
    family: str = ""
    domain: str = ""
    scenario: str = ""
    split: str = ""
    skill: str = ""
    difficulty: str = ""  # "easy", "medium" or "hard"
    level: int | None = None  # from 0, for a kind that can be asked at several levels
    tags: tuple[str, ...] = ()  # shortcuts that solve this kind, such as "no-order"; reported apart
    matched: bool = False  # each option is right equally often within the set
    checked: bool = False  # the answer was computed from the numbers shown


@dataclass(frozen=True, eq=False, slots=True)
class Item(Generic[T_co]):
    """One question, or one forecast, about the series that `series_ids` names."""

    id: str
    task: str
    kind: str  # the question kind, or for a forecast the kind of context
    set_id: str  # an item outside any matched set is a set of one
    series_ids: tuple[str, ...]  # a what-if item has two: the series, then its twin
    target: T_co
    traits: Traits = field(default_factory=Traits)
    question: str = ""
    bare: bool = False  # shown with no setting, unit or dates (easy etiology)
    query: str = ""  # JSON: the question and options in structured form, for the solver
    evidence: str = ""  # why the answer is right, in a sentence or two


@dataclass(frozen=True, eq=False)
class Dataset:
    """Items, and the series that they refer to, by id."""

    name: str
    fingerprint: str  # of the content: equal fingerprints mean equal series and items
    series: Mapping[str, Series]
    items: tuple[Item[Any], ...]
    notes: tuple[str, ...] = ()  # what a reader should know, such as rows that could not be used
    origin: str = ""  # for a selection, the fingerprint of the whole

    def series_of(self, item: Item[Any]) -> list[Series]:
        return [self.series[id] for id in item.series_ids]

    def having(self, sort: type[T_co]) -> dict[int, Item[T_co]]:
        """The items with one sort of target, by position. Code that serves one sort is handed these."""
        return {at: item for at, item in enumerate(self.items) if isinstance(item.target, sort)}
