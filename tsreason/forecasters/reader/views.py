"""Harmless rewritings of a passage. The network reads each one, and a reading counts only if they all agree."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from tsreason.forecasters.reader.patterns import KINDS, Mention

LONGEST_SUBJECT = 120  # characters


@dataclass(frozen=True)
class View:
    stand_ins: bool  # dates and numbers are swapped for others
    opening: str = ""
    closing: str = "."
    subject: bool = True  # it is told what the series measures


VIEWS = {
    "as written": View(stand_ins=False),
    "stand-ins": View(stand_ins=True),
    "in a message": View(stand_ins=True, opening="fyi: ", closing=", thanks"),
    "text alone": View(stand_ins=True, subject=False),
}


@dataclass(frozen=True)
class Shown:
    """A text for the network, with the first and last character of each mention, and its kind."""

    text: str
    spans: tuple[tuple[int, int, int], ...]


def _plain(words: str) -> str:
    """In lower case, with a space after each punctuation mark and none before it."""
    spaced = re.sub(r" ?([,;:.!?]+) ?", r"\1 ", words.lower())
    return " ".join(spaced.split())


def show(text: str, mentions: Sequence[Mention], subject: str, view: View) -> Shown:
    """Letter case, spacing and a final stop are taken out here, so they cannot change a reading."""
    about = _plain(subject.replace("_", " "))[:LONGEST_SUBJECT] or "unknown"
    shown, spans, at = f"series: {about}. note: {view.opening}" if view.subject else view.opening, [], 0
    for mention in mentions:
        shown = _joined(shown, _plain(text[at : mention.start]))
        written = re.sub(r" ?([%/-]) ?", r"\1", text[mention.start : mention.stop].lower())
        words = mention.stand_in if view.stand_ins and mention.stand_in else written
        shown = _joined(shown, words)
        spans.append((len(shown) - len(words), len(shown) - 1, KINDS.index(mention.kind)))
        at = mention.stop
    shown = _joined(shown, _plain(text[at:]).rstrip(" .!;,\N{HORIZONTAL ELLIPSIS}"))
    return Shown(shown if shown.endswith("?") else shown + view.closing, tuple(spans))


def _joined(left: str, right: str) -> str:
    return left.rstrip() + " " * bool(left and right and right[0] not in ",;:.!?") + right
