"""`--open`: choices whose answer is a number, a time or a count, asked with no options."""

import json
import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from tsreason import timeline
from tsreason.io.store.columns import fingerprint
from tsreason.io.store.shards import SetFacts, Shard, Sharded, Wanted, set_facts
from tsreason.records import Item, Question, Series
from tsreason.records.targets.change import Change
from tsreason.records.targets.choice import Choice
from tsreason.records.targets.number import Number
from tsreason.records.targets.time import Time
from tsreason.tasks.open_answers import widest_tolerance

# A plain number, and perhaps its unit.
_AMOUNT = re.compile(
    r"([-+]?(?:\d{1,15}|[1-9]\d{0,2}(?:,\d{3}){1,4})(?:\.\d{1,15})?)"
    r" ?(?! |or |and |[ap]m$|st$|nd$|rd$|th$)([^\d.,+]{0,20})",
    re.I,
)


def _times(form: Any, series: Series) -> list[Question]:
    reach, at = form["tolerance"], partial(timeline.label, series.start, series.freq)
    words = timeline.span(series.freq, reach) if reach else ""
    return [Time(at(step), at(step - reach), at(step + reach), words) for step in form["values"]]


def _numbers(form: Any) -> list[Question]:
    sort = Change if form["hint"] else Number  # a hint says which direction is negative
    return [sort(float(value), float(form["tolerance"]), unit=form["unit"]) for value in form["values"]]


def _read_from(options: Sequence[str]) -> dict[str, Any] | None:
    """The open form of someone else's item. A reply is right if it is clearly nearest to the right option."""
    amounts = [found for text in options if (found := _AMOUNT.fullmatch(text.strip()))]
    values, units = [float(found[1].replace(",", "")) for found in amounts], {found[2] for found in amounts}
    if len(set(values)) < max(len(options), 2) or len(units) > 1:
        return None
    tolerance = widest_tolerance(values, whole=all(value.is_integer() for value in values))
    return {"sort": "number", "values": values, "unit": units.pop(), "tolerance": tolerance, "hint": ""}


def _form(item: Item[Choice]) -> dict[str, Any] | None:
    if not item.query:
        return _read_from(item.target.options)
    return json.loads(item.query).get("open") if '"open"' in item.query else None


def _opened(item: Item[Choice], form: Any, series: Series) -> Item[Question]:
    targets = _times(form, series) if form["sort"] == "time" else _numbers(form)
    # The solver picks an option, as ever, and needs to know how that one is written.
    query = item.query and json.dumps(json.loads(item.query) | {"replies": [one.right_reply for one in targets]})
    question = " ".join(filter(None, [item.question.removesuffix(form.get("without", "")).strip(), form["hint"]]))
    return replace(item, target=targets[item.target.answer], question=question, query=query)  # type: ignore[arg-type]


@dataclass(frozen=True)
class _Opened:
    """A shard without the choices that have no open form. What is open already stays, and so do forecasts."""

    inner: Shard

    def __len__(self) -> int:
        return len(self.inner)  # at most

    def kinds_and_levels(self) -> set[tuple[str, int | None]]:
        return self.inner.kinds_and_levels()

    def series(self, ids: Collection[str] | None = None, splits: Collection[str] | None = None) -> list[Series]:
        return self.inner.series(ids, splits)

    def _kept(self, wanted: Wanted) -> list[tuple[Item[Any], Any]]:
        """Each item that stays, with its open form if it is a choice."""
        every = ((item, isinstance(item.target, Choice) and _form(item)) for item in self.inner.items(wanted))
        return [(item, form) for item, form in every if form is not None]

    def sets(self, wanted: Wanted) -> Iterable[SetFacts]:
        return set_facts([item for item, _ in self._kept(wanted)])

    def items(self, wanted: Wanted) -> list[Item[Any]]:
        kept = self._kept(wanted)
        series = {one.id: one for one in self.series({item.series_ids[0] for item, form in kept if form})}
        return [_opened(item, form, series[item.series_ids[0]]) if form else item for item, form in kept]


def opened(source: Sharded) -> Sharded:
    found, shards = fingerprint((), (), f"{source.fingerprint} open"), [_Opened(shard) for shard in source.shards]
    return Sharded(f"{source.name} (open form)", found, source.notes, shards, source.origin or source.fingerprint)
