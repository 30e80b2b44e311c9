"""Writing files and folders so that a crash or a full disk never leaves half of one, and checking stored formats."""

import json
import os
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TextIO

from tsreason.errors import InputError


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a hidden path to write to. It takes the place of `path` only if the block succeeds."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{os.getpid()}.{path.name}")
    try:
        yield draft
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def writing_text(path: Path) -> Iterator[TextIO]:
    with replacing(path) as draft, draft.open("w", encoding="utf-8", newline="\n") as file:
        yield file


def write_text(path: Path, text: str) -> None:
    with replacing(path) as draft:
        draft.write_text(text, encoding="utf-8")


def require_new(path: Path) -> None:
    """Only an empty folder may be there."""
    if path.is_symlink() or (path.exists() and (not path.is_dir() or any(path.iterdir()))):
        raise InputError(f"{path} exists already. Choose another name, or delete it yourself.")


@contextmanager
def new_folder(path: Path) -> Iterator[Path]:
    """Yield a hidden folder to fill. It becomes `path` only if the block succeeds."""
    path = path.resolve()
    draft = path.with_name(f".{os.getpid()}.{path.name}")
    draft.mkdir(parents=True)
    try:
        yield draft
        require_new(path)
        if path.exists():
            path.rmdir()
        draft.rename(path)
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def require_format(what: str, path: Path, found: object, supported: int) -> None:
    """Refuse a dataset, run or checkpoint that a later release wrote."""
    if not isinstance(found, int) or found < 1:
        raise InputError(f"{path} is not a tsreason {what}: it has no format version.")
    if found > supported:
        raise InputError(
            f"{path} has {what} format {found}, and this release reads up to {supported}. Upgrade tsreason."
        )


def read_manifest_file(what: str, path: Path, supported: int, types: Mapping[str, type]) -> dict[str, Any]:
    """The JSON object that describes the dataset or run in `path`'s folder. A key in `types` may be absent."""
    try:
        manifest = json.loads(path.read_text(encoding="utf-8"))
    except (OSError, ValueError, RecursionError) as error:
        raise InputError(f"{path.parent} is not a tsreason {what}: it has no readable {path.name}.") from error
    if not isinstance(manifest, dict):
        raise InputError(f"{path} is damaged: it holds no JSON object.")
    require_format(what, path.parent, manifest.get("format"), supported)
    for name, kind in types.items():
        if name in manifest and not isinstance(manifest[name], kind):
            raise InputError(f"{path} is damaged: its {name!r} is {manifest[name]!r:.40}.")
    return manifest
