"""Suites: named datasets that are drawn from the test split, and pinned by fingerprint."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import fields, replace
from importlib.resources import files
from os import PathLike
from pathlib import Path
from typing import Any

from tsreason.api.generate import build_in_memory
from tsreason.errors import InputError, require_known
from tsreason.io.store.columns import fingerprint, make_dataset
from tsreason.io.text import read_yaml
from tsreason.options.generation import Content
from tsreason.records import Dataset
from tsreason.tasks.designs import design_of


def suite_files() -> dict[str, Path]:
    return {path.stem: path for path in sorted((Path(str(files("tsreason_eval"))) / "suites").glob("*.yaml"))}


def load_suite(suite: str | PathLike[str], levels: Sequence[int] | None = None) -> Dataset:
    """A bundled suite by name, or the one that a YAML file describes with the arguments of `generate`.

    A ladder that gives its `sets` draws just the `levels` asked for, which may lie above its own.
    """
    path = Path(suite)
    if path.suffix.lower() not in (".yaml", ".yml"):
        require_known("suite", str(suite).lower(), suite_files())
        path = suite_files()[str(suite).lower()]
    content = read_yaml(path)
    if not isinstance(content, dict):
        raise InputError(f"{path} must map setting names to values, such as 'series: 48'.")
    settings: dict[str, Any] = {"seed": 0, "split": "test"}
    settings |= {str(k).strip().lower().replace("-", "_"): v for k, v in content.items()}
    name, pinned = f"{path.stem} v{settings.pop('version', 1)}", settings.pop("fingerprint", None)
    for setting in settings:
        require_known(f"setting in {path.name}", setting, [option.name for option in fields(Content)])
    if "series" not in settings and "sets" not in settings:
        raise InputError(f"{path} must give the number of series.")
    for catalogue in ("scenarios", "systems"):
        if sources := settings.get(catalogue):
            listed = sources if isinstance(sources, list) else [sources]
            settings[catalogue] = [one if one == "bundled" else path.parent / str(one) for one in listed]
    if levels and "sets" in settings:  # a level's sets are the same whichever other levels are drawn
        settings["levels"] = levels
    whole = build_in_memory(design_of(**settings))
    dataset = make_dataset(name, whole.series, whole.items)
    if not (altered := _altered(dataset, pinned)):
        return dataset
    note = f"These items are not those of {name} (fingerprint {altered}), so scores cannot be compared with its scores."
    return replace(dataset, name=f"{name} (altered)", notes=(note,))


def level_fingerprints(data: Dataset) -> dict[int | None, str]:
    by_level = defaultdict(list)
    for item in data.items:
        by_level[item.traits.level].append(item)
    return {
        level: fingerprint((one for item in items for one in data.series_of(item)), items)
        for level, items in by_level.items()
    }


def _altered(data: Dataset, pinned: Any) -> str:
    """The pinned fingerprint that the data does not have, if any. A ladder pins each of its levels."""
    if isinstance(pinned, dict):
        found = level_fingerprints(data)
        return next((str(one) for level, one in pinned.items() if found.get(level, str(one)) != str(one)), "")
    return "" if pinned is None or str(pinned) == data.fingerprint else str(pinned)
