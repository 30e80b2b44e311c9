"""Keeping an event that the caption gives to one series of a table away from the others.

The network is told only its own series. The names of the rest show for certain that "Leeds" is another one.
"""

import re
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise, zip_longest

from tsreason.forecasters.reader.events import Event
from tsreason.forecasters.reader.passages import Passage

LONGEST_NAME = 5  # words
_WORD = re.compile(r"[^\W_]+")
# A name such as "17" or "A" is one only after such a word.
_LABEL = re.compile(r"(\b(store|shop|branch|site|unit|line|meter|sku|item|id|no\.?|number) |#)$", re.IGNORECASE)
_JOINS_NAMES = re.compile(r"(,? (and|or|&|\+) |, ?| ?/ ?)(the )?", re.IGNORECASE)
_ENDS_A_CLAUSE = re.compile(r"[,;]")
# "All shops" reaches beyond the names, and "all day" does not.
_REACHES_FURTHER = re.compile(
    r"\b(all|every|each|both|others?|(every|else)where|the rest|same)\b"
    r"(?!( of| the| next| this)* (\w*day|night|week|month|year|morning|afternoon|evening|hour))",
    re.IGNORECASE,
)
_DENIES = re.compile(r"\bnot (at |in |the )?$", re.IGNORECASE)

Words = tuple[str, ...]


@dataclass(frozen=True)
class _Named:
    start: int
    stop: int
    words: Words


def _words(name: str) -> Words:
    return tuple(_WORD.findall(name.casefold()))


@lru_cache(maxsize=4)
def _columns(ids: frozenset[str]) -> list[frozenset[Words]]:
    """The names in each column of ids, as "Leeds/milk" has two."""
    return [frozenset(map(_words, names)) for names in zip_longest(*(id.split("/") for id in ids), fillvalue="")]


@lru_cache(maxsize=4096)
def _named(text: str, names: frozenset[Words]) -> list[_Named]:
    """Where the text has one of the names. The longest wins, so "New York" is not "York"."""
    tokens, found, at = list(_WORD.finditer(text)), [], 0
    while at < len(tokens):
        ahead = tuple(token[0].casefold() for token in tokens[at : at + LONGEST_NAME])
        words = next((ahead[:count] for count in range(len(ahead), 0, -1) if ahead[:count] in names), ())
        is_code = len(words) == 1 and (len(words[0]) == 1 or words[0].isdecimal())
        if words and (not is_code or _LABEL.search(text, 0, tokens[at].start())):
            found.append(_Named(tokens[at].start(), tokens[at + len(words) - 1].end(), words))
        at += max(len(words), 1)
    return found


def _clause_edges(passage: Passage, named: list[_Named]) -> list[int]:
    """Where clauses begin. The comma of "Leeds, York and Bath" ends none."""
    text = passage.text
    lists = [range(one.stop, other.start) for one, other in pairwise(named)]
    lists = [gap for gap in lists if _JOINS_NAMES.fullmatch(text, gap.start, gap.stop)]
    marks = [mark.end() for mark in _ENDS_A_CLAUSE.finditer(text) if not any(mark.start() in gap for gap in lists)]
    return [*marks, *(start for start, _ in passage.sentences)]


def _around(places: list[int], edges: list[int], end: int) -> range:
    """From the last edge before some places to the first one after them."""
    first = max(edge for edge in edges if edge <= min(places))
    return range(first, min((edge for edge in edges if edge > max(places)), default=end))


def _subjects(event: Event, passage: Passage, named: list[_Named]) -> list[_Named]:
    """The names in the event's own clauses, or else in the nearest clause that has any. Empty if it is about all."""
    places = [part.start for part in event.parts]
    edges, end = _clause_edges(passage, named), len(passage.text)
    clauses, sentences = _around(places, edges, end), _around(places, [at for at, _ in passage.sentences], end)
    if _REACHES_FURTHER.search(passage.text, sentences.start, sentences.stop):
        return []
    if within := [one for one in named if one.start in clauses]:
        return within
    note_start = passage.own.start if passage.written else 0
    before = [one for one in reversed(named) if note_start <= one.start < clauses.start]
    in_sentence = [one for one in (*before, *named) if one.start in sentences]
    if nearest := next(iter(in_sentence or before), None):
        return [one for one in named if one.start in _around([nearest.start], edges, end)]
    return []


def why_not_for(id: str, peers: frozenset[str], event: Event, passage: Passage) -> str | None:
    """The reason, if the event is about another of the series `peers`, and not about `id`."""
    for own, names in zip(map(_words, id.split("/")), _columns(peers), strict=False):
        if len(names) < 2 or not (named := _named(passage.text, names)):
            continue
        if any(one.words == own and _DENIES.search(passage.text, 0, one.start) for one in named):
            return "it says that it is not about this series"
        subjects = _subjects(event, passage, named)
        if subjects and own not in {one.words for one in subjects}:
            return f"it is about {passage.text[subjects[0].start : subjects[0].stop]}"
    return None
