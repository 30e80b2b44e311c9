"""Files of labelled notes, in the format of data/patch-text/notes/README.md."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from tsreason.errors import InputError, require_known
from tsreason.forecasters.reader.events import CHANGES, DEGREES, ENDS, SHAPES, STARTS, Event
from tsreason.forecasters.reader.mentions import mentions, tidy
from tsreason.forecasters.reader.patterns import Mention
from tsreason.forecasters.reader.reading import roles_of
from tsreason.io.text import read_text

_ROLES = {role: role for role in (*STARTS, *ENDS, "length", "size")} | dict.fromkeys(("other", "days", "like"), "extra")
_MARK = re.compile(r"\{(\S+) ([^{}]+)\}")
# Marked words that a mention may leave out and still mean the same.
_SPARE = re.compile(
    r"\b(an?|about|all|approx|around|at|bank|day|entire|for|full|gone|hol|holiday|in|just|of|on|only|or|month|over|reading"
    r"|roughly|so|some|the|through|throughout|whole)\b|\W"
)


@dataclass(frozen=True, eq=False)
class Example:
    subjects: tuple[str, ...]
    text: str
    mentions: list[Mention]
    events: list[Event]
    unplaced: tuple[str, ...] = ()  # marked words that are no time or number that we know. The note then has no events.


@dataclass(frozen=True)
class _Mark:
    event: int
    role: str
    start: int
    stop: int


def _unmarked(line: str) -> tuple[str, list[_Mark]]:
    marked = tidy(line.replace("\\n", "\n"))
    text, marks, at = "", [], 0
    for match in _MARK.finditer(marked):
        text += marked[at : match.start()]
        for typed in match[1].split(","):
            role = typed.lstrip("123456789")
            require_known("role", role, _ROLES)
            marks.append(_Mark(int(typed.removesuffix(role) or 1) - 1, _ROLES[role], len(text), len(text + match[2])))
        text, at = text + match[2], match.end()
    return text + marked[at:], marks


def _event(words: Sequence[str]) -> Event:
    require_known("change", words[0], CHANGES[1:])
    for word in words[1:]:
        require_known("word after a change", word, ("past", *DEGREES[1:], *SHAPES[1:]))
    degree, shape = (next((word for word in words if word in known), known[0]) for known in (DEGREES, SHAPES))
    return Event(words[0], degree, "past" in words, shape)


def _ranges_apart(marks: Sequence[_Mark], found: Sequence[Mention]) -> Iterator[_Mark]:
    """A mark `on` around "3-5 July" stands for a first time and a last."""
    for mark in marks:
        within = [one for one in found if one.start < mark.stop and one.stop > mark.start]
        if mark.role == "on" and len(within) == 2 and all(one.moment for one in within):
            yield replace(mark, role="from", stop=within[0].stop)
            yield replace(mark, role="last", start=within[1].start)
        else:
            yield mark


def _mention_at(mark: _Mark, text: str, found: Sequence[Mention]) -> Mention | None:
    """The one mention that the marked words are, if it can play their role."""
    within = [one for one in found if one.start < mark.stop and one.stop > mark.start]
    if len(within) != 1 or mark.role not in roles_of(within[0]):
        return None
    left_out = f"{text[mark.start : within[0].start]} {text[within[0].stop : mark.stop]}".lower()
    is_number = mark.role in ("size", "extra")  # its unit may be anything
    return within[0] if is_number or not _SPARE.sub("", left_out) else None


def parse_note(line: str, subjects: tuple[str, ...]) -> Example:
    marked, _, listed = line.rpartition(" => ") if " => " in line else (line, "", "")
    text, marks = _unmarked(marked)
    events = [_event(words) for part in listed.split(";") if (words := part.split())]
    if {mark.event for mark in marks} != set(range(len(events))):
        raise InputError("Each event after => needs a mark, and each mark an event.")
    found, unplaced = mentions(text), []
    for mark in _ranges_apart(marks, found):
        if (mention := _mention_at(mark, text, found)) is None:
            unplaced.append(text[mark.start : mark.stop])
            continue
        part = "start" if mark.role in STARTS else "end" if mark.role in ENDS else mark.role
        fields: dict[str, Any] = {part: mention} | ({f"{part}_role": mark.role} if part != mark.role else {})
        events[mark.event] = replace(events[mark.event], **fields)
    return Example(subjects, text, found, [] if unplaced else [one.simplified() for one in events], tuple(unplaced))


def _examples(path: Path) -> Iterator[Example]:
    subjects: tuple[str, ...] = ("",)
    for number, line in enumerate(map(str.strip, read_text(path).splitlines()), 1):
        if line.startswith("##"):
            subjects = tuple(name.strip() for name in line[2:].split("|"))
        elif line:
            try:
                yield parse_note(line, subjects)
            except InputError as error:
                raise InputError(f"{path}, line {number}: {error}") from None


def note_files(source: Path) -> list[Path]:
    files = sorted(source.glob("*.txt")) if source.is_dir() else [source]
    if not (files and files[0].is_file()):
        raise InputError(f"{source} is not a file of labelled notes, or a folder with .txt files of them.")
    return files


def read_notes(source: Path) -> list[Example]:
    return [example for path in note_files(source) for example in _examples(path)]
