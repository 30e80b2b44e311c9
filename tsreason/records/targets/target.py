"""What every sort of target provides, and the list of sorts."""

import json
import pkgutil
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from functools import cache
from importlib import import_module
from itertools import accumulate
from typing import Any, ClassVar, NamedTuple, Self, TypeVar

from tsreason.records import targets as bundled
from tsreason.records.series import Series


class Cells(NamedTuple):
    """A target's columns in a stored dataset. A sort leaves empty those that are not its own."""

    options: tuple[str, ...] = ()
    answer: int = -1
    context: str = ""
    truth: str = ""


class Mark(NamedTuple):
    """One claim of an answer, as it is drawn on a plot of the series."""

    text: str
    right: bool
    names: tuple[str, ...] = ()  # it belongs to the last of these that names a channel
    step: float | None = None  # counting from 1
    value: float | None = None  # on a scale of its own
    band: tuple[float, float] | None = None  # the values on that scale that are right


class Target:
    """A subclass is a frozen dataclass, and is stored as JSON unless it has columns of its own."""

    __slots__ = ()
    sort: ClassVar[str]
    conditions: ClassVar[tuple[str, ...]]  # in the order of a report; the first two are the default

    def can_show(self, condition: str, detail: str, series: Sequence[Series]) -> bool:
        """Whether the item has the text, if any, that a condition shows."""
        raise NotImplementedError

    def cells(self) -> Cells:
        return Cells(truth=json.dumps(asdict(self)))  # type: ignore[call-overload]

    @classmethod
    def from_cells(cls, cells: Cells) -> Self:
        return cls(**json.loads(cells.truth))


class Question(Target):
    """A target that one reply meets, wholly or in part."""

    __slots__ = ()
    conditions = ("series", "blind", "caption", "shuffled", "labelled")
    form: ClassVar[str]  # of a reply, to end "Answer the question with": "one letter"
    own_fields: ClassVar[tuple[str, ...]] = ()  # in a user's file, beside `answer`. The first marks the sort.
    answer: Any
    options: tuple[str, ...] = ()  # none for an open question

    def can_show(self, condition: str, detail: str, series: Sequence[Series]) -> bool:
        return condition != "caption" or any(one.texts.caption for one in series)

    @classmethod
    def from_fields(cls, fields: Mapping[str, Any]) -> Self:
        """From one of a user's own items. Raises an `InputError` that names the field at fault."""
        raise NotImplementedError

    @property
    def labels(self) -> tuple[str, ...]:
        """The replies whose log-probabilities can be compared. With none, a model has to write."""
        return ()

    @property
    def texts(self) -> tuple[str, ...]:
        """The same for a prompt that lists no options: each answer in full, as it follows "Answer:"."""
        return ()

    @property
    def instruction(self) -> str:
        """The lines after the question. They must not depend on the answer."""
        raise NotImplementedError

    def read(self, reply: str) -> Any:
        """The answer that a person would take a reply to give, or None for a refusal or an ambiguous reply."""
        raise NotImplementedError

    def read_scored(self, reply: str, logprobs: Sequence[float]) -> tuple[Any, tuple[float, ...] | None]:
        """The answer, and the probability of each label, given their log-probabilities."""
        raise ValueError("an open question has no labels to score")

    def read_likelihoods(self, logprobs: Sequence[float]) -> tuple[Any, str]:
        """The answer, and how it came about in words, given the log-probabilities of `texts`."""
        raise ValueError("an open question has no texts to score")

    def spell(self, answer: Any) -> str:
        """A reply that `read` takes for this answer."""
        raise NotImplementedError

    def score(self, answer: Any) -> float:
        """From 0 to 1."""
        raise NotImplementedError

    def overlaps(self, other: Self) -> bool:
        """Whether one reply could be wholly right for both."""
        return bool(self.answer == other.answer)

    def marks(self, answer: Any) -> list[Mark]:
        """How to draw an answer. The marks of `self.answer` draw the truth."""
        return [Mark(self.spell(answer), self.score(answer) == 1)]

    def guess(self, draw: int) -> Any:
        """The answer of the `random` model, for a large random number."""
        raise NotImplementedError

    @classmethod
    def chance(cls, targets: Sequence[Self]) -> Sequence[float]:
        """The score on each of these that takes no knowledge of the item."""
        raise NotImplementedError

    @property
    def right_reply(self) -> str:
        return self.spell(self.answer)


def best_constant(bounds: Sequence[tuple[Any, Any]]) -> float:
    """The largest share of some ranges that one answer lies in. Their ends belong to them."""
    edges = sorted([(low, False) for low, _ in bounds] + [(high, True) for _, high in bounds])
    return max(accumulate(-1 if closes else 1 for _, closes in edges)) / len(bounds)


S = TypeVar("S", bound=type[Target])
_SORTS: dict[str, type[Target]] = {}


def register_target(sort: S) -> S:
    _SORTS[sort.sort] = sort
    return sort


@cache
def sorts() -> Mapping[str, type[Target]]:
    for module in pkgutil.iter_modules(bundled.__path__):
        import_module(f"{bundled.__name__}.{module.name}")
    return _SORTS


def question_sorts() -> list[type[Question]]:
    return [sort for sort in sorts().values() if issubclass(sort, Question)]
