"""Running the network over passages, and keeping the events of which it is sure."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations

import torch
from scipy.special import softmax

from tsreason.forecasters.reader.events import CHANGES, DEGREES, ENDS, LINKS, ROLES, SHAPES, STARTS, Event
from tsreason.forecasters.reader.leftovers import drops_a_time, leftovers, with_middle_of_range
from tsreason.forecasters.reader.network import Network, Scores
from tsreason.forecasters.reader.passages import Found, Passage, may_revise
from tsreason.forecasters.reader.patterns import Mention
from tsreason.forecasters.reader.views import VIEWS, Shown, View, show
from tsreason.progress import progress
from tsreason.records import Floats

BATCH = 24
# A mention with less chance of a change is not looked at again, in another view or in its sentence alone.
NOT_RULED_OUT = 0.3


@dataclass(frozen=True)
class _Candidate:
    """The likeliest event at a mention, if it anchors one."""

    event: Event
    any_change: float  # the probability that it does
    whole: float  # that of this event, with all its parts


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


def _candidate(found: Sequence[Mention], at: int, scores: dict[str, Floats]) -> _Candidate:
    choose = _Choices()
    any_change = 1 - float(softmax(scores["change"][at])[0])
    change = choose.named(scores["change"][at], CHANGES, CHANGES[1:])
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
    event = replace(event, **parts).simplified()  # type: ignore[arg-type]
    return _Candidate(event, any_change, any_change * choose.probability)


def _in_context(event: Event, anchor: Mention, passage: Passage) -> Event:
    """With what the rest of its passage adds."""
    parts = [anchor, *event.parts]
    sentences = tuple(dict.fromkeys(map(passage.sentence_of, parts)))
    dates = [one for one in passage.mentions if one.kind == "time"]
    date = min(dates, key=lambda one: abs(one.start - anchor.start)).moment if dates else None
    timed = [one for one in passage.mentions if one.moment and one.moment.clock]
    exact = [one for one in timed if one.moment and one.moment.is_an_instant] or timed
    loose_hours = any(passage.sentence_of(one) in sentences for one in exact) and set(exact).isdisjoint(parts)
    return replace(event, date=date, written=passage.written, sentences=sentences, loose_hours=loose_hours)


def _without_repeats(by_anchor: dict[Mention, list[_Candidate]]) -> dict[Mention, list[_Candidate]]:
    """In "6 July: up 25% that day" a view may anchor the one event at either time, so its surer choice counts."""
    merged = dict(by_anchor)
    for date, again in combinations(by_anchor, 2):
        if not (again in merged and again.moment and again.moment.repeats(date.moment)):
            continue
        moved = [replace(one, event=replace(one.event, start=date)) for one in by_anchor[again]]
        pairs = list(zip(by_anchor[date], moved, strict=True))
        if any(one.event == other.event and one.any_change > NOT_RULED_OUT for one, other in pairs):
            merged[date] = [max(pair, key=lambda one: one.whole) for pair in pairs]
            del merged[again]
    return merged


def _by_anchor(passage: Passage, views: Sequence[dict[str, Floats]]) -> dict[Mention, list[_Candidate]]:
    seen = passage.mentions[: min(len(scores["change"]) for scores in views)]
    own = [at for at, mention in enumerate(seen) if mention.start in passage.own]
    return _without_repeats({seen[at]: [_candidate(seen, at, scores) for scores in views] for at in own})


def _agreed(candidates: Sequence[_Candidate]) -> Event | None:
    """The tense and the degree only tip the balance of a year or a guess, so views may differ in them."""
    events = [candidate.event for candidate in candidates]
    same = len({replace(event, past=False, degree="") for event in events}) == 1
    return max(events, key=events.count) if same else None


def _outline(event: Event, start: int) -> list[object]:
    """What it says, with its parts by their place in a text that began `start` characters earlier."""
    parts = (getattr(event, name) for name in ("start", *LINKS))
    return [event.change, event.shape, event.start_role, event.end_role, *(one and one.start + start for one in parts)]


def _keeps_to_its_sentence(event: Event, anchor: Mention, passage: Passage) -> bool:
    """Whether the other sentences give it no part, and have no word that could take it back."""
    alone = len(_in_context(event, anchor, passage).sentences) == 1
    return alone and len(passage.sentences) > 1 and not may_revise(passage.text)


def score(network: Network, texts: Sequence[Shown]) -> dict[Shown, dict[str, Floats]]:
    """Each text's logits, for the mentions that came within the token limit."""
    if not texts:
        return {}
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

    def __init__(self, network: Network, views: Sequence[str], sure: float, of_whole: bool = True) -> None:
        """It acts where every view gives a probability over `sure`: to the whole event, or just to there being one."""
        self.network, self.views, self.sure, self.of_whole = network, [VIEWS[name] for name in views], sure, of_whole
        self._scored: dict[Shown, dict[str, Floats]] = {}

    def _views(self, passages: Sequence[tuple[Passage, str]], views: Sequence[View]) -> list[list[dict[str, Floats]]]:
        shown = [[show(one.text, one.mentions, subject, view) for view in views] for one, subject in passages]
        self._scored |= score(self.network, [text for texts in shown for text in texts if text not in self._scored])
        return [[self._scored[text] for text in texts] for texts in shown]

    def _candidates(self, passages: Sequence[tuple[Passage, str]]) -> list[dict[Mention, list[_Candidate]]]:
        """For each passage, what each view makes of its own mentions. One that the first rules out is read once."""
        firsts = self._views(passages, self.views[:1])
        open_cases = [
            asked
            for asked, views in zip(passages, firsts, strict=True)
            if any(some[0].any_change > NOT_RULED_OUT for some in _by_anchor(asked[0], views).values())
        ]
        scores = dict(zip(open_cases, self._views(open_cases, self.views), strict=True))
        return [_by_anchor(asked[0], scores[asked]) if asked in scores else {} for asked in passages]

    def _is_sure(self, candidates: Sequence[_Candidate]) -> bool:
        return all((one.whole if self.of_whole else one.any_change) > self.sure for one in candidates)

    def _is_sure_alone(self, event: Event, anchor: Mention, passage: Passage, subject: str) -> bool:
        """Whether its sentence, read by itself, surely gives the same event."""
        alone, start = passage.only_sentence_of(anchor)
        (by_anchor,) = self._candidates([(alone, subject)])
        candidates = next((some for one, some in by_anchor.items() if one.start + start == anchor.start), [])
        again = _agreed(candidates)
        return again is not None and _outline(again, start) == _outline(event, 0) and self._is_sure(candidates)

    def _accepted(self, candidates: list[_Candidate], anchor: Mention, passage: Passage, subject: str) -> Event | None:
        event = _agreed(candidates)
        if event is None or self._is_sure(candidates):
            return event
        # Among other sentences the network is less sure than of one alone.
        is_open = self.of_whole and all(one.any_change > NOT_RULED_OUT for one in candidates)
        if is_open and _keeps_to_its_sentence(event, anchor, passage):
            return event if self._is_sure_alone(event, anchor, passage, subject) else None
        return None

    def _found(self, by_anchor: dict[Mention, list[_Candidate]], passage: Passage, subject: str) -> Found:
        events, doubted = [], []
        for anchor, candidates in by_anchor.items():
            if event := self._accepted(candidates, anchor, passage, subject):
                events.append(_in_context(event, anchor, passage))
            elif any(one.any_change > 0.5 for one in candidates):
                doubted.append(passage.sentence_of(anchor))
        left = leftovers(events, passage)
        partial = [one for one in events if drops_a_time(one, left, passage)]
        # What it doubts in a sentence may be the end of a change that seems to have none.
        partial += [one for one in events if not (one.has_an_end or set(one.sentences).isdisjoint(doubted))]
        whole = [with_middle_of_range(one, left, passage) for one in events if one not in partial]
        return Found(whole, [*doubted, *(one.sentences[0] for one in partial)])

    def read(self, passages: Sequence[tuple[Passage, str]]) -> list[Found]:
        """Each passage comes with what its series measures."""
        distinct = list(dict.fromkeys(passages))
        found = {one: self._found(some, *one) for one, some in zip(distinct, self._candidates(distinct), strict=True)}
        return [found[one] for one in passages]
