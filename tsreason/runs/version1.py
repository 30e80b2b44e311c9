"""The migration of a version 1 run, as it is read. Its journals are only ever added to, so old lines stay in them."""

import hashlib
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from tsreason.llm.identity import UNSTATED
from tsreason.llm.local.source import folder_revision
from tsreason.runs.journal import Record


def manifest(stored: dict[str, Any]) -> dict[str, Any]:
    """The earliest runs have no checksums or prices, and none is on the ladder."""
    return {"checks": {}, "prices": {}, "stops_early": {}} | stored


def _sizes_and_dates(folder: Path) -> str:
    files = [(path.name, path.stat().st_size, path.stat().st_mtime_ns) for path in folder.iterdir() if path.is_file()]
    return hashlib.sha256(repr(sorted(files)).encode()).hexdigest()[:16]


def settings(stored: Mapping[str, Any]) -> dict[str, Any]:
    """A function was known by a hash of its code, which is no version that its user stated, and a folder by dates."""
    found = dict(stored)
    if {"object", "code"} <= found.keys():
        found["version"] = f"{UNSTATED}{found.pop('code')}"
    elif (folder := Path(str(found.get("weights")))).is_dir() and found.get("revision") == _sizes_and_dates(folder):
        found["revision"] = folder_revision(folder)
    return found


def forecast_status(forecast: Record, replies: Iterable[Record]) -> Any:
    """Before lines had checksums, a reply that was cut off passed for a malformed one."""
    was_misjudged = forecast["status"] == "unparsed" and "check" not in forecast
    return "cut" if was_misjudged and any(reply["status"] == "cut" for reply in replies) else forecast["status"]
