"""The one place where users' text files are decoded, with the limits on their size and nesting."""

import unicodedata
from pathlib import Path
from typing import Any

import yaml

from tsreason.errors import InputError

MAX_BYTES = 2**31
MAX_YAML_BYTES = 2**22
MAX_YAML_NODES = 1_000_000  # with aliases expanded
MAX_NESTING = 32

_Loader: Any = getattr(yaml, "CSafeLoader", yaml.SafeLoader)


def require_file(path: Path, limit: int = MAX_BYTES) -> None:
    """Refuse a path that is absent, a folder, or larger than `limit` bytes."""
    if not path.exists():
        raise InputError(f"{path} does not exist.")
    if path.is_dir():
        raise InputError(f"{path} is a folder, and a file is needed here.")
    if (size := path.stat().st_size) > limit:
        raise InputError(f"{path} is too large: {size / 2**20:,.0f} MB, and the limit is {limit / 2**20:,.0f} MB.")


def read_text(path: str | Path, limit: int = MAX_BYTES) -> str:
    """A file in UTF-8, UTF-16 or Windows-1252, with no byte-order mark, Unix line ends and composed accents."""
    from bs4 import UnicodeDammit

    path = Path(path)
    require_file(path, limit)
    data = path.read_bytes()
    text = data and UnicodeDammit(data, user_encodings=["utf-8", "windows-1252", "latin-1"]).unicode_markup
    return unicodedata.normalize("NFC", text or "").replace("\r\n", "\n").replace("\r", "\n")


def _check_yaml(text: str, path: Path) -> None:
    """Walk the events, which needs no recursion, before anything is built from them."""
    nodes = 0
    sizes: dict[str | None, int] = {}  # by anchor: the nodes that an alias to it stands for
    opened: list[tuple[str | None, int]] = []
    for event in yaml.parse(text, _Loader):
        if isinstance(event, yaml.AliasEvent):
            if any(anchor == event.anchor for anchor, _ in opened):
                raise InputError(f"{path}: the alias *{event.anchor} is used inside itself.")
            nodes += sizes.get(event.anchor, 1)
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, before = opened.pop()
            sizes[anchor] = nodes - before
        elif isinstance(event, yaml.NodeEvent):
            if isinstance(event, yaml.CollectionStartEvent):
                opened.append((event.anchor, nodes))
            nodes += 1
        if len(opened) > MAX_NESTING:
            raise InputError(f"{path} is nested more than {MAX_NESTING} levels deep.")
        if nodes > MAX_YAML_NODES:
            raise InputError(f"{path} holds more than {MAX_YAML_NODES:,} values once its aliases are expanded.")


class _UniqueKeys(_Loader):
    """PyYAML keeps the last of two equal keys and says nothing."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> Any:
        seen = set()
        for key, _ in node.value:
            if isinstance(key, yaml.ScalarNode) and key.value != "<<":
                if key.value in seen:
                    raise yaml.MarkedYAMLError(problem=f"{key.value!r} is given twice", problem_mark=key.start_mark)
                seen.add(key.value)
        return super().construct_mapping(node, deep)


def read_yaml(path: str | Path) -> Any:
    """The plain data in a YAML file, or None if it is empty."""
    path = Path(path)
    text = read_text(path, MAX_YAML_BYTES)
    try:
        _check_yaml(text, path)
        return yaml.load(text, _UniqueKeys)
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark
        where = f", line {mark.line + 1}" if mark else ""
        tabbed = mark and text.split("\n")[mark.line : mark.line + 1] and "\t" in text.split("\n")[mark.line]
        hint = " Indent with spaces, not tabs." if tabbed else ""
        raise InputError(f"{path}{where} is not valid YAML: {error.problem}.{hint}") from error
    except InputError:
        raise
    except (yaml.YAMLError, ValueError) as error:  # a control character, or a date such as 2024-02-30
        raise InputError(f"{path} is not valid YAML: {error}") from error
