"""Damaging a stored folder in one place: a file, key or row removed or changed."""

import json

import pyarrow as pa
import pyarrow.parquet as pq


def _changed(value, rng):
    """Mostly a near miss of the same type, which is the hardest to notice."""
    if rng.random() < 0.25 or value is None:
        return rng.choice([one for one in (None, 7, "x", [], {}, [1], {"a": 1}) if one != value])
    return _nudged(value, rng)


def _nudged(value, rng):
    if isinstance(value, bool):
        return not value
    if isinstance(value, int | float):
        return value - 1 if value > 0 else 1
    if isinstance(value, str):
        return {"A": "B", "B": "C", "ok": "unparsed"}.get(value, value[:-1] + ("0" if value[-1:] != "0" else "1"))
    if isinstance(value, list) and value:
        place = rng.randrange(len(value))
        return [*value[:place], *([_nudged(value[place], rng)] if rng.random() < 0.7 else []), *value[place + 1 :]]
    return None


def _damage_object(content, rng):
    key = rng.choice(list(content))
    if isinstance(content[key], dict) and content[key] and rng.random() < 0.8:
        return f"{key}/{_damage_object(content[key], rng)}"
    how = rng.choice(["removed", "changed", "changed", "given a neighbour"])
    if how == "removed":
        del content[key]
    elif how == "changed":
        content[key] = _changed(content[key], rng)
    else:
        content["remark"] = "mine"
    return f"{key} {how}"


def _damage_rows(rows, rng, change):
    place, how = rng.randrange(len(rows)), rng.choice(["removed", "repeated", "changed", "changed", "changed"])
    if how == "changed":
        return f"row {place}: {change(rows[place])}"
    rows[place : place + 1] = [rows[place]] * 2 * (how == "repeated")
    return f"row {place} {how}"


def _damage_table(path, rng):
    table = pq.read_table(path)
    rows, column = table.to_pylist(), rng.choice(table.column_names)

    def change(row):
        row[column] = None if rng.random() < 0.1 else _nudged(row[column], rng)
        return f"{column} changed"

    if rng.random() < 0.1:
        table, what = table.drop_columns([column]), f"column {column} removed"
    else:
        what = _damage_rows(rows, rng, change)
        table = pa.Table.from_pylist(rows, table.schema)
    pq.write_table(table, path)
    return what


def damage(folder, rng):
    """Returns what was done."""
    files = [path for path in sorted(folder.rglob("*")) if path.suffix in (".json", ".jsonl", ".parquet")]
    path, how = rng.choice(files), rng.random()
    if how < 0.12:
        path.unlink()
        what = "removed"
    elif how < 0.2:
        path.write_bytes(rng.choice([b"", b"[]\n", b"\xff\x00\n", path.read_bytes()[: path.stat().st_size // 2]]))
        what = "overwritten"
    elif path.suffix == ".parquet":
        what = _damage_table(path, rng)
    elif path.suffix == ".json":
        what = _damage_object(content := json.loads(path.read_text()), rng)
        path.write_text(json.dumps(content))
    else:
        rows = [json.loads(line) for line in path.read_text().splitlines()]
        what = _damage_rows(rows, rng, lambda row: _damage_object(row, rng))
        path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return f"{path.relative_to(folder)}: {what}"
