"""A file of replies that were made elsewhere: one row for each prompt that was answered."""

import json
import math
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tsreason.errors import InputError, require_known
from tsreason.io.importers.rows import Row, read_rows
from tsreason.records.targets.target import sorts

_CONDITIONS = tuple(dict.fromkeys(condition for sort in sorts().values() for condition in sort.conditions))


@dataclass(frozen=True)
class GivenReply:
    file: Path
    line: str  # such as "line 3"
    id: str
    condition: str
    text: str

    @property
    def place(self) -> str:
        return f"{self.file}, {self.line}"


def _text(fields: dict[str, Any], name: str) -> str:
    value = fields.get(name)
    if value is None or (isinstance(value, float) and math.isnan(value)):  # pandas writes a gap as NaN
        raise InputError(f'"{name}" is missing or null. Each row needs an id and a reply')
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        raise InputError(f'"{name}" must be text or a number, not {json.dumps(value):.40}')
    return str(value)


def _reply(path: Path, row: Row) -> GivenReply:
    try:
        fields = row.fields()
        condition = "series" if fields.get("condition") is None else _text(fields, "condition").strip().lower()
        require_known("condition", condition, _CONDITIONS)
        return GivenReply(path, row.place, _text(fields, "id").strip(), condition, _text(fields, "reply"))
    except InputError as error:
        raise InputError(f"{path}, {row.place}: {str(error).rstrip('.')}.") from error


def read_replies(path: Path) -> list[GivenReply]:
    """A row that is repeated counts once. Keys other than `id`, `condition` and `reply` are ignored."""
    found: dict[tuple[str, str], GivenReply] = {}
    for row in read_rows(path):
        given = _reply(path, row)
        first = found.setdefault((given.id, given.condition), given)
        if first.text != given.text:
            raise InputError(
                f"{given.place}: {given.id!r} has another reply under {given.condition}, on {first.line}. Keep one."
            )
    if not found:
        raise InputError(f"{path} holds no replies.")
    return list(found.values())
