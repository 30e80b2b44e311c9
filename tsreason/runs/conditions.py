"""Which items are asked under which conditions."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain

from tsreason.errors import require_known
from tsreason.records import Dataset, Item, Question
from tsreason.records.targets.target import sorts

_EVERY = [condition for sort in sorts().values() for condition in sort.conditions]
# A call that serves several conditions is counted on the first of them, so the main ones lead.
CONDITIONS = tuple(dict.fromkeys(("series", "history", *Question.conditions, *_EVERY)))


@dataclass
class Planner:
    """A condition is left out of a task where no item has the text that it shows.

    Otherwise every item of the task is asked under it, so that conditions are compared on the same items. For data
    that is planned a part at a time, `parts` gives them all.
    """

    conditions: Sequence[str] | None
    detail: str = "numbers"
    parts: Callable[[], Iterable[Dataset]] = tuple
    _by_task: dict[str, list[str]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        for condition in self.conditions or ():
            require_known("condition", condition, CONDITIONS)

    def _any_can_show(self, data: Dataset, task: str, condition: str) -> bool:
        return any(
            item.target.can_show(condition, self.detail, part.series_of(item))
            for part in chain([data], self.parts())
            for item in part.items
            if item.task == task
        )

    def planned(self, data: Dataset) -> Iterator[tuple[Item, str]]:
        for item in data.items:
            if item.task not in self._by_task:
                known = item.target.conditions
                wanted = [name for name in known if name in (self.conditions or known[:2])]
                self._by_task[item.task] = [name for name in wanted if self._any_can_show(data, item.task, name)]
            yield from ((item, condition) for condition in self._by_task[item.task])
