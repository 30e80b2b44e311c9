"""Matching `replies:` files to the items of a command."""

from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import Any

from tsreason.api.data import open_data
from tsreason.errors import InputError, require_known, tell
from tsreason.io.importers.replies import GivenReply, read_replies
from tsreason.io.store.shards import Sharded, Wanted
from tsreason.options.evaluation import Selection
from tsreason.records import Dataset, Question
from tsreason.runs.entrants.replies import Sample, replies_file


def read_files(models: Mapping[str, Any]) -> dict[str, list[GivenReply]]:
    """By the name of each model that is a file of replies."""
    paths: dict[str, Path | None] = {name: replies_file(source) for name, source in models.items()}
    return {name: read_replies(path) for name, path in paths.items() if path is not None}


def _absent(source: Sharded, ids: Collection[str]) -> set[str]:
    left = set(ids)
    for shard in source.shards:
        if left:
            left -= {item.id for item in shard.items(Wanted(ids=left))}
    return left


def _require_known_ids(outside: Sequence[GivenReply], source: Sharded, selection: Selection) -> None:
    unknown = _absent(source, {row.id for row in outside})
    if unknown and selection.suite is not None and selection.levels:  # only those levels were drawn
        unknown = _absent(open_data(None, selection.suite), unknown)
    if unknown:
        first = next(row for row in outside if row.id in unknown)
        others = f", nor {len(unknown) - 1:,} more of the file's ids" if len(unknown) > 1 else ""
        raise InputError(
            f"{first.place}: {source.name} has no item {first.id!r}{others}. The suite, levels or data may differ "
            "from those that the prompts were written from."
        )


def sample_of(
    rows: Sequence[GivenReply], data: Dataset, source: Sharded, selection: Selection, conditions: Sequence[str] | None
) -> Sample:
    """`data` is the selected part of `source`. Rows about the rest of it are left out, with a note."""
    items = {item.id: item for item in data.items}
    _require_known_ids([row for row in rows if row.id not in items], source, selection)
    kept = [row for row in rows if row.id in items and (not conditions or row.condition in conditions)]
    for row in kept:
        if not isinstance(items[row.id].target, Question):
            raise InputError(
                f"{row.place}: {row.id!r} is a forecast, and only replies to questions can be scored. "
                "--tasks etiology,qa,whatif leaves such rows out."
            )
        try:
            require_known("condition of a question", row.condition, Question.conditions)
        except InputError as error:
            raise InputError(f"{row.place}: {error}") from error
    file = rows[0].file
    if not kept:
        raise InputError(f"None of the replies in {file} is to the selected items and conditions.")
    if left_out := len(rows) - len(kept):
        tell([f"Replies in {file} that are outside the selection are left out: {left_out:,} of {len(rows):,}."])
    return Sample({(row.id, row.condition): row.text for row in kept})
