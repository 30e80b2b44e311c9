"""People's quiz answers, kept in a run so that every later report has their rows."""

import hashlib
import os
from collections.abc import Iterator
from pathlib import Path

from tsreason.errors import InputError
from tsreason.io.files import replacing

FOLDER = "people"
CHECKSUM_LENGTH = 12


def _checksum(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:CHECKSUM_LENGTH]


def keep(run: Path, saved: Path) -> None:
    """Every quiz saves under the same name, so the copy's is led by its checksum. A read-only run is left as it is."""
    if os.access(run, os.W_OK) and saved.parent.resolve() != (run / FOLDER).resolve():
        content = saved.read_bytes()
        with replacing(run / FOLDER / f"{_checksum(content)}-{saved.name}") as draft:
            draft.write_bytes(content)


def kept(run: Path) -> Iterator[tuple[Path, str]]:
    """Each file, and the name under which it was given."""
    for path in sorted((run / FOLDER).glob("[0-9a-f]" * CHECKSUM_LENGTH + "-*")):
        checksum, _, name = path.name.partition("-")
        if _checksum(path.read_bytes()) != checksum:
            raise InputError(f"{path} was changed. Move it out of the run, and give it to `tsreason report` again.")
        yield path, name
