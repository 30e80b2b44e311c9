"""What all other people's files need: unusable rows counted and named, and an answer that is always first moved."""

import hashlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from tsreason.errors import InputError, listing
from tsreason.io.importers.answer_key import AnswerKey, UnclearAnswer
from tsreason.io.importers.items import Entry
from tsreason.io.importers.rows import Row
from tsreason.io.store.columns import make_dataset
from tsreason.records import Dataset, ForecastTarget, Item, Series
from tsreason.records.targets.choice import Choice

MAX_REASONS, MAX_PLACES = 20, 50  # named in the notes


@dataclass(frozen=True)
class Reader:
    """How one source's rows become items."""

    read: Callable[[Mapping[str, Any], int], Entry]  # from a row and its number
    keeps_order: bool = False  # of its options, wherever the answers fall
    forecast_note: str = ""
    key: AnswerKey | None = None  # where the source does not fix what its answers are


def _require_answerable(target: Choice) -> None:
    """A blank or repeated wrong option stays as it was released, for the audit to find."""
    if not target.options[target.answer]:
        raise InputError("its right option is blank")
    if target.options.count(target.options[target.answer]) > 1:
        raise InputError("its right option is a duplicate of another")


def _has_a_faulty_option(options: Sequence[str]) -> bool:
    return not all(options) or len(set(options)) < len(options)


def _shuffled(item: Item[Choice], seed: int) -> Item[Choice]:
    """The order depends on the seed and the item's own content, and so not on which other rows a file holds."""
    options = item.target.options
    content = repr((seed, item.series_ids, item.question, options))
    order = sorted(range(len(options)), key=lambda at: hashlib.sha256(f"{at}{content}".encode()).digest())
    return replace(item, target=Choice(tuple(options[at] for at in order), order.index(item.target.answer)))


def _unusable(faults: Mapping[str, Sequence[str]], total: int) -> list[str]:
    notes = [f"{sum(map(len, faults.values())):,} of {total:,} rows could not be used, and are left out."]
    for reason, places in sorted(faults.items(), key=lambda fault: -len(fault[1]))[:MAX_REASONS]:
        notes.append(f"Unusable, since {reason}: {listing(places, MAX_PLACES, str)}.")
    if rest := sum(sorted(map(len, faults.values()), reverse=True)[MAX_REASONS:]):
        notes.append(f"{rest:,} more rows are unusable for other reasons.")
    return notes


def gather(name: str, rows: Iterable[Row], reader: Reader, seed: int) -> Dataset:
    series: dict[str, Series] = {}
    found: dict[str, Item] = {}
    faults: dict[str, list[str]] = defaultdict(list)
    places = []
    number = 0
    for number, row in enumerate(rows, start=1):
        try:
            shown, item = reader.read(row.fields(), number)
            if isinstance(item.target, Choice):
                _require_answerable(item.target)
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
            places.append(row.place)
    if reader.key:
        reader.key.require_clear(name)
    if not found:
        raise InputError(f"{name} has no usable rows. " + " ".join(_unusable(faults, number)[1:2]))

    notes = _unusable(faults, number) if faults else []
    data = Dataset(name, "", series, tuple(found.values()))
    items, choices = list(data.items), data.having(Choice)
    if faulty := [places[at] for at, item in choices.items() if _has_a_faulty_option(item.target.options)]:
        named = listing(faulty, MAX_PLACES, str)
        notes.append(f"Items with a blank or duplicate wrong option, kept as released: {len(faulty):,} ({named}).")
    first = {item.task for item in choices.values()} - {item.task for item in choices.values() if item.target.answer}
    if first and not reader.keeps_order:
        for at, item in choices.items():
            items[at] = _shuffled(item, seed) if item.task in first else item
        notes.append(f"The answer always came first, so the options are shuffled (seed {seed}).")
    if reader.forecast_note and data.having(ForecastTarget):
        notes.append(reader.forecast_note)
    return make_dataset(name, series.values(), items, notes)
