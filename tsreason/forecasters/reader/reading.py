"""Running the network over captions of any length, and turning its scores into events."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

import torch

from tsreason.errors import InputError
from tsreason.forecasters.reader.events import CHANGES, DEGREES, ENDS, LINKS, ROLES, STARTS, Event
from tsreason.forecasters.reader.mentions import Mention, mentions, tidy
from tsreason.forecasters.reader.network import Network, Scores, batch_of
from tsreason.progress import progress

MAX_CHARACTERS = 100_000
PASSAGE = 420  # characters read at once: about the longest training caption
BATCH = 32
SURE = 0.8  # acting on a misread caption costs more than passing over a true one

# How a backtest heads each of the user's notes (prompts/notes.j2). The date is when it was written, and no event's.
_NOTE = re.compile(r"^Note of (\d{4}-\d\d-\d\d(?: \d\d:\d\d(?::\d\d)?)?): ", re.MULTILINE)
_SENTENCE = re.compile(rf".{{1,{PASSAGE}}}?(?:[.!?] (?=[A-Z\"'(])|$)|.{{1,{PASSAGE}}} |.{{1,{PASSAGE}}}")


@dataclass(frozen=True, eq=False)
class Passage:
    """Text that is read at once. It answers for the events anchored in `own`, and the rest is their context."""

    text: str
    mentions: list[Mention]
    own: range
    written: datetime | None


def passages(caption: str) -> Iterator[Passage]:
    if len(caption) > MAX_CHARACTERS:
        raise InputError(f"A caption has {len(caption):,} characters, and the limit is {MAX_CHARACTERS:,}.")
    undated, *notes = _NOTE.split(caption)
    yield from _passages(tidy(undated), None)
    for date, text in zip(notes[::2], notes[1::2], strict=True):
        try:
            written = datetime.fromisoformat(date)
        except ValueError as error:
            raise InputError(f"A note is dated {date}, which is not a date.") from error
        yield from _passages(tidy(text), written)


def _passages(text: str, written: datetime | None) -> Iterator[Passage]:
    edges = [0, *(sentence.end() for sentence in _SENTENCE.finditer(text))]
    spans: dict[tuple[int, int], list[int]] = {}
    for own in range(len(edges) - 1):
        low, high = own, own + 1
        # Take in the sentences on either side while they fit: all of a short text's, and else up to three each way.
        for _ in range(len(edges) if len(text) <= PASSAGE else 3):
            if high + 1 < len(edges) and edges[high + 1] - edges[low] <= PASSAGE:
                high += 1
            if low > 0 and edges[high] - edges[low - 1] <= PASSAGE:
                low -= 1
        spans.setdefault((edges[low], edges[high]), []).append(own)
    for (start, stop), owned in spans.items():
        words = text[start:stop]
        passage = Passage(words, mentions(words), range(edges[owned[0]] - start, edges[owned[-1] + 1] - start), written)
        if any(mention.start in passage.own for mention in passage.mentions):
            yield passage


def roles_of(mention: Mention) -> list[str]:
    """The parts that a mention is able to play."""
    able = {"length": mention.length, "size": mention.value, "extra": mention.weekdays or mention.value}
    return [role for role in ROLES if able.get(role, mention.moment) is not None]


def _events(passage: Passage, scores: Scores, row: int) -> Iterator[Event]:
    found = passage.mentions
    role_scores, links = scores.role[row].numpy(), scores.links[row].numpy()

    def role(at: int, among: Sequence[str]) -> str:
        return max(among, key=lambda name: role_scores[at, ROLES.index(name)])

    for at, anchor in enumerate(found):
        odds = scores.change[row, at].softmax(-1).numpy()
        if anchor.start not in passage.own or 1 - odds[0] < SURE:
            continue
        own = role(at, roles_of(anchor))
        linked = {}
        for number, link in enumerate(LINKS):
            wanted = "last" if link == "end" else link
            able = [other for other, mention in enumerate(found) if other == at or wanted in roles_of(mention)]
            if (best := max(able, key=lambda other: links[at, number, other])) != at:
                linked[link] = best
        linked["start" if own in STARTS else "end" if own in ENDS else own] = at
        dates = [one for one in found if one.kind == "time" and one.moment]
        date = min(dates, key=lambda one: abs(one.start - anchor.start)).moment if dates else None
        event = Event(
            CHANGES[1 + int(odds[1:].argmax())],
            DEGREES[int(scores.degree[row, at].argmax())],
            bool(scores.past[row, at].argmax()),
            start_role=own if own in STARTS else "from",
            end_role=role(linked["end"], ENDS) if "end" in linked else "last",
            date=date,
            written=passage.written,
        )
        yield replace(event, **{name: found[other] for name, other in linked.items()})  # type: ignore[arg-type]


def read(network: Network, captions: Sequence[str]) -> list[list[Event]]:
    """The events of each caption, in the order that it gives them."""
    split = {caption: list(passages(caption)) for caption in dict.fromkeys(captions)}
    queue = sorted((passage for some in split.values() for passage in some), key=lambda passage: len(passage.text))
    events: dict[Passage, list[Event]] = {}
    with torch.inference_mode(), progress("Reading captions", len(queue)) as advance:
        for first in range(0, len(queue), BATCH):
            some = queue[first : first + BATCH]
            batch = batch_of([(passage.text, passage.mentions) for passage in some])
            scores = Scores(*(part.cpu() for part in network(batch)))
            for row, passage in enumerate(some):
                seen = int((batch.mentions[row] >= 0).sum())
                events[passage] = list(_events(replace(passage, mentions=passage.mentions[:seen]), scores, row))
            advance(len(some))
    return [[event for passage in split[caption] for event in events[passage]] for caption in captions]
