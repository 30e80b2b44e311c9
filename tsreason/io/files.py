"""Writing files so that a crash or a full disk never leaves half of one, and checking stored formats."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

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


def write_text(path: Path, text: str) -> None:
    with replacing(path) as draft:
        draft.write_text(text, encoding="utf-8")


def require_format(what: str, path: Path, found: object, supported: int) -> None:
    """Refuse a dataset, run or checkpoint that a later release wrote."""
    if not isinstance(found, int) or found < 1:
        raise InputError(f"{path} is not a tsreason {what}: it has no format version.")
    if found > supported:
        raise InputError(
            f"{path} has {what} format {found}, and this release reads up to {supported}. Upgrade tsreason."
        )
