"""Running the network over passages, and keeping the events of which it is sure."""

from collections.abc import Sequence
from dataclasses import replace

import torch
from scipy.special import softmax

from tsreason.forecasters.reader.events import CHANGES, DEGREES, ENDS, LINKS, ROLES, SHAPES, STARTS, Event
from tsreason.forecasters.reader.network import Network, Scores
from tsreason.forecasters.reader.passages import Found, Passage
from tsreason.forecasters.reader.patterns import Mention
from tsreason.forecasters.reader.views import VIEWS, Shown, show
from tsreason.progress import progress
from tsreason.records import Floats

BATCH = 24
# Acting on a misread note costs more than passing over a true one.
SURE_OF_A_CHANGE = 0.8


def roles_of(mention: Mention) -> list[str]:
    """The parts that a mention is able to play."""
    able = {"length": mention.length, "size": mention.value, "extra": mention.weekdays or mention.value}
    if mention.moment and mention.moment.weekday is not None:
        able["extra"] = mention.moment.weekday
    return [role for role in ROLES if able.get(role, mention.moment) is not None]


class _Choices:
    """Picks the likeliest of some options again and again, and multiplies their probabilities."""

    def __init__(self) -> None:
        self.probability = 1.0

    def among(self, logits: Floats, options: Sequence[int]) -> int:
        odds = softmax(logits[options])
        self.probability *= float(odds.max())
        return options[int(odds.argmax())]

    def named(self, logits: Floats, names: Sequence[str], allowed: Sequence[str] | None = None) -> str:
        return names[self.among(logits, [names.index(name) for name in allowed or names])]


def _event(found: Sequence[Mention], at: int, scores: dict[str, Floats]) -> tuple[Event | None, float]:
    """The event that a mention anchors, if any, and its probability."""
    choose = _Choices()
    change = choose.named(scores["change"][at], CHANGES)
    if change == "none":
        return None, choose.probability
    if 1 - softmax(scores["change"][at])[0] < SURE_OF_A_CHANGE:
        choose.probability = 0.0
    own, linked = choose.named(scores["role"][at], ROLES, roles_of(found[at])), {}
    for number, link in enumerate(LINKS):
        wanted = "last" if link == "end" else link
        able = [other for other, mention in enumerate(found) if other == at or wanted in roles_of(mention)]
        if (best := choose.among(scores["links"][at, number], able)) != at:
            linked[link] = best
    linked["start" if own in STARTS else "end" if own in ENDS else own] = at
    guessed = change in ("up", "down") and "size" not in linked
    event = Event(
        change,
        degree=DEGREES[int(scores["degree"][at].argmax())] if guessed else "plain",
        past=bool(scores["past"][at].argmax()),
        shape=choose.named(scores["shape"][at], SHAPES),
        start_role=own if own in STARTS else "from",
        end_role=choose.named(scores["role"][linked["end"]], ROLES, ENDS) if "end" in linked else "last",
    )
    parts = {name: found[other] for name, other in linked.items()}
    return replace(event, **parts).simplified(), choose.probability  # type: ignore[arg-type]


def _in_context(event: Event, anchor: Mention, passage: Passage) -> Event:
    """With what the rest of its passage adds."""
    parts = [anchor, *(part for name in ("start", *LINKS) if (part := getattr(event, name)))]
    sentences = tuple(dict.fromkeys(map(passage.sentence_of, parts)))
    dates = [one for one in passage.mentions if one.kind == "time"]
    date = min(dates, key=lambda one: abs(one.start - anchor.start)).moment if dates else None
    hours = [one for one in passage.mentions if one.moment and one.moment.clock and one not in parts]
    loose_hours = any(passage.sentence_of(one) in sentences for one in hours)
    return replace(event, date=date, written=passage.written, sentences=sentences, loose_hours=loose_hours)


def _agreed(passage: Passage, views: Sequence[dict[str, Floats]], sure: float) -> Found:
    seen = passage.mentions[: min(len(scores["change"]) for scores in views)]
    events, doubted = [], []
    for at, anchor in enumerate(seen):
        read, probabilities = zip(*(_event(seen, at, scores) for scores in views), strict=True)
        if anchor.start not in passage.own or not any(read):
            continue
        # The tense and the degree only tip the balance of a year or a guess, so views may differ in them.
        same = all(read) and len({replace(event, past=False, degree="") for event in read}) == 1
        if same and min(probabilities) > sure:
            events.append(_in_context(max(read, key=read.count), anchor, passage))
        else:
            doubted.append(passage.sentence_of(anchor))
    # What it doubts in a sentence may be the end of a change that seems to have none.
    return Found([one for one in events if one.has_an_end or set(one.sentences).isdisjoint(doubted)], doubted)


def score(network: Network, texts: Sequence[Shown]) -> dict[Shown, dict[str, Floats]]:
    """Each text's logits, for the mentions that came within the token limit."""
    queue, scored = sorted(set(texts), key=lambda shown: (len(shown.text), shown.text)), {}
    with torch.inference_mode(), progress("Reading captions", len(queue)) as advance:
        for first in range(0, len(queue), BATCH):
            batch = network.batch_of(some := queue[first : first + BATCH])
            parts = dict(zip(Scores._fields, (part.cpu().numpy() for part in network(batch)), strict=True))
            for row, shown in enumerate(some):
                seen = int((batch.mentions[row] >= 0).cumprod(0).sum())
                scored[shown] = {name: part[row, :seen] for name, part in parts.items()}
            advance(len(some))
    return scored


class Reader:
    """Remembers what it has read, since a backtest shows the same notes in many windows."""

    def __init__(self, network: Network, views: Sequence[str], sure: float) -> None:
        """It acts on an event whose probability, with all its parts, is above `sure` in every view."""
        self.network, self.views, self.sure = network, [VIEWS[name] for name in views], sure
        self._scored: dict[Shown, dict[str, Floats]] = {}

    def read(self, passages: Sequence[tuple[Passage, str]]) -> list[Found]:
        """Each passage comes with what its series measures."""
        shown = [[show(one.text, one.mentions, subject, view) for view in self.views] for one, subject in passages]
        self._scored |= score(self.network, [text for texts in shown for text in texts if text not in self._scored])
        return [
            _agreed(passage, [self._scored[text] for text in texts], self.sure)
            for (passage, _), texts in zip(passages, shown, strict=True)
        ]
