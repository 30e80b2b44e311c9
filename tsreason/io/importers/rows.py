"""The rows of a JSON Lines file or a JSON array. Large files are streamed."""

import io
import json
from collections.abc import Generator, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tsreason.errors import InputError
from tsreason.io.text import read_text, require_file
from tsreason.progress import progress

MAX_BYTES = 2**38
STREAM_FROM = 2**26  # bytes. A larger file is a program's work, and must be UTF-8.
MAX_LINE = 2**26  # bytes
MAX_ARRAY = 2**29  # bytes. An array cannot be read a row at a time.


@dataclass(frozen=True)
class Row:
    """One record of a source, or the reason why it is none."""

    place: str  # such as "line 3"
    content: Any = None
    fault: str = ""

    def fields(self) -> dict[str, Any]:
        if self.fault or not isinstance(self.content, dict):
            raise InputError(self.fault or "it is not a JSON object")
        return self.content


def _parsed(place: str, text: str | bytes) -> Row:
    try:
        return Row(place, json.loads(text))
    except json.JSONDecodeError as error:
        line = f"line {error.lineno}, " if error.lineno > 1 else ""
        return Row(place, fault=f"it is not valid JSON ({error.msg} at {line}column {error.colno})")
    except RecursionError:
        return Row(place, fault="it is nested too deeply")
    except UnicodeDecodeError:
        return Row(place, fault="it is not UTF-8 text")
    except ValueError:
        return Row(place, fault="it holds a number with too many digits")


def _array(path: Path) -> Iterator[Row]:
    whole = _parsed("", read_text(path, MAX_ARRAY))
    if whole.fault:
        raise InputError(f"{path} begins like a JSON array, but {whole.fault}.")
    with progress(f"Reading {path.name}", len(whole.content)) as advance:
        for number, content in enumerate(whole.content, start=1):
            yield Row(f"row {number}", content)
            advance(1)


def read_rows(path: Path) -> Generator[Row, None, None]:
    """What the file is called does not matter: several benchmarks name their JSON Lines `.json`."""
    require_file(path, MAX_BYTES)
    size = path.stat().st_size
    with path.open("rb") if size >= STREAM_FROM else io.BytesIO(read_text(path).encode(errors="replace")) as file:
        if file.read(4096).lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"["):
            yield from _array(path)
            return
        file.seek(0)
        with progress(f"Reading {path.name}", size) as advance:
            for number, line in enumerate(iter(lambda: file.readline(MAX_LINE + 1), b""), start=1):
                if len(line) > MAX_LINE:
                    raise InputError(f"{path}, line {number}, is longer than {MAX_LINE // 2**20} MB.")
                if not line.isspace():
                    yield _parsed(f"line {number}", line.rstrip())
                advance(len(line))
