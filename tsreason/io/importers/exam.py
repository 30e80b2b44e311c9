"""The file of TimeSeriesExam (Cai et al., 2024): one or two bare series to a question."""

from collections.abc import Mapping
from typing import Any

from tsreason.io.importers import fields
from tsreason.io.importers.foreign import Reader
from tsreason.io.importers.items import Entry, read_item


def is_exam(row: Mapping[str, Any]) -> bool:
    return "series" not in row and {"question", "options", "answer"} <= row.keys() and ("ts" in row or "ts1" in row)


def _entry(row: Mapping[str, Any], number: int) -> Entry:
    own = {field: row.get(field) for field in ("question", "options", "answer", "difficulty")}
    own |= {
        "series": [row["ts"]] if row.get("ts") else [row["ts1"], row["ts2"]],
        "id": f"exam-{row.get('id', number)}",
        "skill": row.get("category"),
        "kind": row.get("subcategory") or row.get("category") or "exam",
        # Questions from one template stand or fall together.
        "group": None if row.get("tid") is None else f"template-{row['tid']}",
    }
    return read_item(own, number, fields.answer_by_value)


READER = Reader(_entry, keeps_order=True)
