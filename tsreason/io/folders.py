"""A new folder that appears whole or not at all, and never takes the place of anything."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from tsreason.errors import InputError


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
