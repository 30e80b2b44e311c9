"""Labelled training captions, drawn from a grammar. Its syntax is explained at the top of the bundled wording.yaml."""

import random
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from tsreason.errors import InputError
from tsreason.forecasters.reader.events import CHANGES, DEGREES, ENDS, ROLES, STARTS, Event
from tsreason.forecasters.reader.mentions import Mention, mentions
from tsreason.forecasters.reader.reading import PASSAGE, roles_of
from tsreason.io.text import read_yaml

MAX_DEPTH, MAX_PIECES, MAX_TRIES = 40, 2000, 200
FORMS = ("base", "s", "past", "done", "ing")
TAGS = (*CHANGES, *DEGREES, "past", "new", "void")

_TOKEN = re.compile(r"\\.|<\w+(?:\.\w+)?>|\[\w+\]|\{\w+:|~[a-z]+|[()|}]|[^\\<\[{~()|}]+|.", re.DOTALL)
Choice = list[list[Any]]  # alternatives, each a list of tokens and nested choices


@dataclass(frozen=True)
class Example:
    text: str
    mentions: list[Mention]
    events: list[Event]


@cache
def _parse(text: str) -> Choice:
    stack: list[Choice] = [[[]]]
    for token in _TOKEN.findall(text):
        if token == "(":
            stack.append([[]])
        elif token == "|":
            stack[-1].append([])
        elif token == ")" and len(stack) > 1:
            inner = stack.pop()
            stack[-1][-1].append(inner)
        else:
            stack[-1][-1].append(token)
    if len(stack) > 1 or ")" in stack[0][-1]:
        raise InputError(f"The brackets do not match in the wording {text[:80]!r}.")
    return stack[0]


@dataclass
class _Span:
    """The characters that play one role in an event."""

    role: str
    start: int
    stop: int


@dataclass
class _Draft:
    """The text so far, and each event's tags and spans."""

    text: str = ""
    events: list[tuple[list[str], list[_Span]]] = field(default_factory=lambda: [([], [])])
    pieces: int = 0


class Wording:
    def __init__(self, path: Path, split: str, words: Sequence[str]) -> None:
        """`words` fill the rule <word>."""
        stored = read_yaml(path)
        try:
            rules = {**stored["training"], **(stored.get(split) or {})}
            self.irregular: Mapping[str, Sequence[str]] = stored.get("irregular", {})
            texts = {name: rule if isinstance(rule, str) else "|".join(rule) for name, rule in rules.items()}
        except (KeyError, TypeError, AttributeError) as error:
            raise InputError(f"{path} needs rules under `training`, each a text or a list of texts.") from error
        self.rules = {name: _parse(text) for name, text in texts.items()}
        self.rules["word"] = [[word] for word in words]
        self.path = path

    def _inflect(self, verb: str, form: str) -> str:
        if form == "base":
            return verb
        if form in ("past", "done") and verb in self.irregular:
            return self.irregular[verb][form == "done"]
        stem = re.sub("(?<![aeiou])y$", "y" if form == "ing" else "ie", verb)
        if form == "s":
            return stem + ("es" if verb.endswith(("s", "sh", "ch", "x", "o")) else "s")
        stem += verb[-1] * bool(re.fullmatch("[^aeiou]+[aeiou][^aeiouwxy]", verb))
        return (stem if verb == "see" else stem.removesuffix("e")) + ("ing" if form == "ing" else "ed")

    def _expand(self, choice: Choice, form: str, draft: _Draft, rng: random.Random, depth: int = 0) -> None:
        for token in rng.choice(choice):
            draft.pieces += 1
            if depth > MAX_DEPTH or draft.pieces > MAX_PIECES:
                raise InputError(f"A rule in {self.path} expands without end.")
            tags, spans = draft.events[-1]
            if isinstance(token, list):
                self._expand(token, form, draft, rng, depth + 1)
            elif token == "}" and spans:
                spans[-1].stop = len(draft.text)
            elif len(token) == 1 or token[0] not in "<[{~\\":
                draft.text += token.lstrip(" ") if draft.text[-1:] in ("", " ") else token
            elif token[0] in "~\\":
                draft.text += self._inflect(token[1:], form) if token[0] == "~" else token[1]
            elif token[0] == "<" and (name := token[1:-1].partition("."))[0] in self.rules and name[2] in ("", *FORMS):
                self._expand(self.rules[name[0]], name[2] or form, draft, rng, depth + 1)
            elif token == "[new]":
                draft.events.append(([], []))
            elif token[0] == "[" and token[1:-1] in TAGS:
                tags.append(token[1:-1])
            elif token[0] == "{" and token[1:-1] in ROLES:
                spans.append(_Span(token[1:-1], len(draft.text), len(draft.text)))
            else:
                raise InputError(f"{self.path} uses {token}, which is not a known rule, form, tag or role.")

    def attempt(self, rng: random.Random) -> tuple[str, Example | None]:
        """A caption, with its labels unless a mention that they name cannot be found in it."""
        draft = _Draft()
        self._expand(_parse("<caption>"), "base", draft, rng)
        found = mentions(draft.text)
        events = [_events(tags, spans, found) for tags, spans in draft.events]
        if None in events or not found or len(draft.text) > PASSAGE:
            return draft.text, None
        return draft.text, Example(draft.text, found, [event for some in events for event in some or ()])

    def draw(self, rng: random.Random) -> Example:
        for _ in range(MAX_TRIES):
            if example := self.attempt(rng)[1]:
                return example
        raise InputError(f"{self.path} gives no caption whose labelled words are dates, lengths or numbers.")


def _events(tags: Sequence[str], spans: Sequence[_Span], found: Sequence[Mention]) -> list[Event] | None:
    """One event for each start. The last change that is tagged holds."""
    changes = [tag for tag in tags if tag in CHANGES]
    if "void" in tags or not changes:
        return []
    shared: dict[str, Any] = {"change": changes[-1], "past": "past" in tags}
    shared["degree"] = next((tag for tag in tags if tag in DEGREES), "plain")
    starts: list[dict[str, Any]] = []
    for span in spans:
        role, mention = span.role, next((one for one in found if one.start < span.stop and span.start < one.stop), None)
        if mention is None or role not in roles_of(mention):
            return None
        if role in STARTS:
            starts.append({"start": mention, "start_role": role})
        else:
            shared |= {"end": mention, "end_role": role} if role in ENDS else {role: mention}
    return [Event(**shared, **start) for start in starts or [{}]]
