"""What all other people's files need: unusable rows counted and named, and an answer that is always first moved."""

import hashlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from tsreason.errors import InputError
from tsreason.io.importers.answer_key import AnswerKey, UnclearAnswer
from tsreason.io.importers.items import Entry
from tsreason.io.importers.rows import Row
from tsreason.io.store.datasets import make_dataset
from tsreason.records import Dataset, Item, Series

MAX_REASONS, MAX_PLACES = 20, 50  # named in the notes


@dataclass(frozen=True)
class Reader:
    """How one source's rows become items."""

    read: Callable[[Mapping[str, Any], int], Entry]  # from a row and its number
    keeps_order: bool = False  # of its options, wherever the answers fall
    forecast_note: str = ""
    key: AnswerKey | None = None  # where the source does not fix what its answers are


def _require_answerable(item: Item) -> None:
    """A blank or repeated wrong option stays as it was released, for the audit to find."""
    if item.options and not item.options[item.answer]:
        raise InputError("its right option is blank")
    if item.options and item.options.count(item.options[item.answer]) > 1:
        raise InputError("its right option is a duplicate of another")


def _shuffled(item: Item, seed: int) -> Item:
    """The order depends on the seed and the item's own content, and so not on which other rows a file holds."""
    content = repr((seed, item.series_ids, item.question, item.options))
    order = sorted(range(len(item.options)), key=lambda at: hashlib.sha256(f"{at}{content}".encode()).digest())
    return replace(item, options=tuple(item.options[at] for at in order), answer=order.index(item.answer))


def _named(places: Sequence[str]) -> str:
    more = f" and {len(places) - MAX_PLACES:,} more" if len(places) > MAX_PLACES else ""
    return ", ".join(places[:MAX_PLACES]) + more


def _unusable(faults: Mapping[str, Sequence[str]], total: int) -> list[str]:
    notes = [f"{sum(map(len, faults.values())):,} of {total:,} rows could not be used, and are left out."]
    for reason, places in sorted(faults.items(), key=lambda fault: -len(fault[1]))[:MAX_REASONS]:
        notes.append(f"Unusable, since {reason}: {_named(places)}.")
    if rest := sum(sorted(map(len, faults.values()), reverse=True)[MAX_REASONS:]):
        notes.append(f"{rest:,} more rows are unusable for other reasons.")
    return notes


def gather(name: str, rows: Iterable[Row], reader: Reader, seed: int) -> Dataset:
    series: dict[str, Series] = {}
    found: dict[str, Item] = {}
    faults: dict[str, list[str]] = defaultdict(list)
    faulty = []
    number = 0
    for number, row in enumerate(rows, start=1):
        try:
            shown, item = reader.read(row.fields(), number)
            _require_answerable(item)
            if found.setdefault(item.id, item) is not item:
                raise InputError("an earlier row has its id")
        except UnclearAnswer as error:
            raise InputError(f"{name}, {row.place}: {error}.") from error
        except KeyError as error:
            faults[f"it has no {error}"].append(row.place)
        except (ValueError, TypeError, IndexError, AttributeError, ArithmeticError, RecursionError) as error:
            faults[str(error).partition(". ")[0].rstrip(".")].append(row.place)
        else:
            series.update((one.id, one) for one in shown if one.id not in series)
            if not all(item.options) or len(set(item.options)) < len(item.options):
                faulty.append(row.place)
    if reader.key:
        reader.key.require_clear(name)
    if not found:
        raise InputError(f"{name} has no usable rows. " + " ".join(_unusable(faults, number)[1:2]))

    notes = _unusable(faults, number) if faults else []
    items = list(found.values())
    if faulty:
        notes.append(
            f"Items with a blank or duplicate wrong option, kept as released: {len(faulty):,} ({_named(faulty)})."
        )
    first = {item.task for item in items if item.options} - {item.task for item in items if item.answer}
    if first and not reader.keeps_order:
        items = [_shuffled(item, seed) if item.task in first else item for item in items]
        notes.append(f"The answer always came first, so the options are shuffled (seed {seed}).")
    if reader.forecast_note and any(item.context for item in items):
        notes.append(reader.forecast_note)
    return make_dataset(name, series.values(), items, notes=tuple(notes))
