"""Changes to a training note that leave its labels true."""

from dataclasses import replace

import numpy as np

from tsreason.forecasters.reader.events import LINKS, Event
from tsreason.forecasters.reader.notes import Example
from tsreason.forecasters.reader.patterns import Mention

UNTOLD_SHARE = 0.12  # a column is often just called y
# A table's series have ids, which most notes do not mention.
IDS = (
    "a",
    "b",
    "central",
    "store 4",
    "branch 17",
    "north",
    "east",
    "oakfield",
    "quay",
    "unit 2",
    "paris",
    "sku 9",
    "total",
)
ID_SHARE = 0.12
TYPO_SHARE = 0.15
BARE_SHARE = 0.1  # lose their commas and stops


def joined(first: Example, second: Example) -> Example:
    """Two notes as one. A note with itself stays as it is."""
    if first is second:
        return first
    opening = first.text + ("" if first.text[-1] in ".!?" else ".") + " "

    def moved(mention: Mention) -> Mention:
        return replace(mention, start=mention.start + len(opening), stop=mention.stop + len(opening))

    def later(event: Event) -> Event:
        parts = {part: moved(one) for part in ("start", *LINKS) if (one := getattr(event, part))}
        return replace(event, **parts)  # type: ignore[arg-type]

    mentions = [*first.mentions, *map(moved, second.mentions)]
    return Example(first.subjects, opening + second.text, mentions, [*first.events, *map(later, second.events)])


def varied(example: Example, rng: np.random.Generator) -> tuple[str, str]:
    """Its text, now and then with a slip outside its mentions, and one of the names of its series or none."""
    letters = list(example.text)
    free = set(range(len(letters))).difference(*(range(one.start, one.stop) for one in example.mentions))
    if rng.random() < TYPO_SHARE:
        inside_words = [
            at for at in sorted(free) if at >= 2 and at + 1 in free and example.text[at - 2 : at + 3].isalpha()
        ]
        if inside_words:
            at = inside_words[rng.integers(len(inside_words))]
            letters[at], letters[at + 1] = letters[at + 1], letters[at]
    if rng.random() < BARE_SHARE:
        letters = [" " if at in free and letter in ",.;:!" else letter for at, letter in enumerate(letters)]
    subject = "" if rng.random() < UNTOLD_SHARE else example.subjects[rng.integers(len(example.subjects))]
    if rng.random() < ID_SHARE and not any("," in name for name in example.subjects):
        subject = ", ".join(filter(None, [subject, IDS[rng.integers(len(IDS))]]))
    return "".join(letters), subject
