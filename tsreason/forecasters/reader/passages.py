"""Cutting a caption into sentences, and into the passages that the network reads at once."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import accumulate, pairwise
from textwrap import wrap

from tsreason.errors import InputError
from tsreason.forecasters.reader.events import Event
from tsreason.forecasters.reader.mentions import mentions, tidy
from tsreason.forecasters.reader.patterns import Mention

MAX_CHARACTERS = 100_000
PASSAGE = 500  # characters read at once: about the longest training note
NEIGHBOURS = 12  # a note can revise one of so many before it

# How a backtest heads each of the user's notes (prompts/notes.j2). The date is when it was written, and no event's.
_NOTE = re.compile(r"^Note of (\d{4}-\d\d-\d\d(?: \d\d:\d\d(?::\d\d)?)?): ", re.MULTILINE | re.IGNORECASE)
_STOP = re.compile(r"(?<!\bapprox)(?<!\b[a-z])(?<!\b(?:st|dr|mr|vs|no))(?<!\b(?:est|eff|inc|max|min))[.!?]+ ", re.I)
# These words only decide which notes are read together. What a note revises, if anything, is for the network to say.
_REVISES = re.compile(
    r"\b(cancel|postpon|resched|correct|scra[pt]|withdr[ae]w|exten[ds]|shorten|revis|amend|updat|delay|defer|shelv"
    r"|abandon|disregard|mistake|(moved|pushed|brought|slipped|instead|actually|no longer|off|after all|not)\b)",
    re.IGNORECASE,
)

Parts = tuple[list[str], list[str], list[str]]  # the sentences before its own, its own, and those after


@dataclass(frozen=True, eq=False)
class Note:
    """A caption, or one of the dated notes that it is made of."""

    text: str
    written: datetime | None

    def sentences(self) -> list[str]:
        """One that is too long to read at once is cut between words."""
        edges = [0, *(stop.end() for stop in _STOP.finditer(self.text)), len(self.text)]
        return [part for start, stop in pairwise(edges) for part in wrap(self.text[start:stop], PASSAGE)]


@dataclass(frozen=True, eq=False)
class Passage:
    """Text that is read at once. It answers for the events anchored in `own`, and the rest is their context."""

    text: str
    mentions: list[Mention]
    own: range
    written: datetime | None
    sentences: list[tuple[int, str]]  # where each begins

    def _around(self, mention: Mention) -> tuple[int, str]:
        return next(placed for placed in reversed(self.sentences) if placed[0] <= mention.start)

    def sentence_of(self, mention: Mention) -> str:
        return self._around(mention)[1]

    def only_sentence_of(self, mention: Mention) -> tuple["Passage", int]:
        """That sentence as a passage, and where it begins in this one."""
        start, sentence = self._around(mention)
        return _passage([sentence], range(1), self.written), start


@dataclass(frozen=True)
class Found:
    """What the network makes of a passage."""

    events: list[Event]
    doubted: list[str]  # sentences in which it saw an event, but not surely


def may_revise(text: str) -> bool:
    return bool(_REVISES.search(text))


def notes_of(caption: str) -> list[Note]:
    if len(caption) > MAX_CHARACTERS:
        raise InputError(f"A caption has {len(caption):,} characters, and the limit is {MAX_CHARACTERS:,}.")
    undated, *dated = _NOTE.split(caption)
    notes = [Note(tidy(undated), None)]
    for date, text in zip(dated[::2], dated[1::2], strict=True):
        try:
            notes.append(Note(tidy(text), datetime.fromisoformat(date)))
        except ValueError as error:
            raise InputError(f"A note is dated {date}, which is not a date.") from error
    return [note for note in notes if note.text]


def sentences_of(caption: str) -> list[str]:
    return [sentence for note in notes_of(caption) for sentence in note.sentences()]


def passages(caption: str) -> Iterator[Passage]:
    """Those that have a time or a number of their own."""
    notes = notes_of(caption)
    for at, note in enumerate(notes):
        for before, own, after in [_with_revisions(notes, at)] if len(note.text) <= PASSAGE else _stretches(note):
            passage = _passage([*before, *own, *after], range(len(before), len(before) + len(own)), note.written)
            if any(mention.start in passage.own for mention in passage.mentions):
                yield passage


def _passage(sentences: Sequence[str], own: range, written: datetime | None) -> Passage:
    closed = [sentence + (" " if sentence[-1] in ".!?" else ". ") for sentence in sentences]
    starts, text = [0, *accumulate(map(len, closed))], "".join(closed).rstrip(". ")
    own_characters = range(starts[own.start], starts[own.stop])
    return Passage(text, mentions(text), own_characters, written, list(zip(starts, sentences, strict=False)))


def _with_revisions(notes: Sequence[Note], own: int) -> Parts:
    """A short note, among those that it may revise or that may revise it. The ones with most words in common go in."""

    def words(at: int) -> set[str]:
        return set(re.findall(r"\w{4,}|\d+", notes[at].text.lower()))

    near = range(max(own - NEIGHBOURS, 0), min(own + NEIGHBOURS + 1, len(notes)))
    related = [at for at in near if at != own and may_revise(notes[max(at, own)].text)]
    chosen, size = [own], len(notes[own].text)
    for at in sorted(related, key=lambda at: (-len(words(at) & words(own)), abs(at - own))):
        if size + len(notes[at].text) <= PASSAGE:
            chosen.append(at)
            size += len(notes[at].text)
    before = [sentence for at in sorted(chosen) if at < own for sentence in notes[at].sentences()]
    after = [sentence for at in sorted(chosen) if at > own for sentence in notes[at].sentences()]
    return before, notes[own].sentences(), after


def _stretches(note: Note) -> Iterator[Parts]:
    """A long note, some sentences at a time, with those on either side while they fit."""
    sentences = note.sentences()
    starts, first = [0, *accumulate(map(len, sentences))], 0
    while first < len(sentences):
        stop = max(bisect_right(starts, starts[first] + PASSAGE // 2) - 1, first + 1)
        low, high = first, stop
        for _ in range(3):
            if high < len(sentences) and starts[high + 1] - starts[low] <= PASSAGE:
                high += 1
            if low > 0 and starts[high] - starts[low - 1] <= PASSAGE:
                low -= 1
        yield sentences[low:first], sentences[first:stop], sentences[stop:high]
        first = stop
