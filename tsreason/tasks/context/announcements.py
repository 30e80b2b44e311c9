"""The kinds of context with a stated effect: what each does to the readings, and the caption that announces it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import datetime

import numpy as np

from tsreason.records import Effect, Floats
from tsreason.records.targets.number import MONTH_NAMES
from tsreason.synth.catalogue import Scenario
from tsreason.synth.wording import Voice, wordings


@dataclass(frozen=True)
class Announcer(Voice):
    """Spells times as a notice might: as the series does (style 0), or in words with the day or the month first."""

    style: int = 0
    later: int = 0  # steps by which every time is moved, to speak of times outside the record

    def when(self, step: int) -> str:
        label = super().when(step + self.later)
        if not self.style or len(label) == 4:
            return label
        date = datetime.fromisoformat(label if len(label) > 7 else f"{label}-01")
        month = MONTH_NAMES[date.month - 1]
        if len(label) == 7:
            return f"{month} {date.year}"
        day = f"{date.day} {month} {date.year}" if self.style == 1 else f"{month} {date.day}, {date.year}"
        return f"{label[11:]} on {day}" if len(label) > 10 else day


@dataclass(frozen=True, eq=False)
class Stage:
    """What an announcement is drawn from. It holds no value from after the origin."""

    scenario: Scenario
    past: Floats
    length: int
    voice: Announcer
    rank: float  # 0, 1/3, 2/3 or 1, dealt to the siblings, so that a sibling's caption is wrong in time
    up: bool  # dealt too, so that it is often wrong in direction
    effect: Effect  # neutral at first; the announcement fills it in

    @property
    def origin(self) -> int:
        return len(self.past)

    @property
    def horizon(self) -> int:
        return self.length - self.origin


@dataclass(frozen=True)
class Announcement:
    short: str
    long: str
    numbers: str
    affected: range  # steps of the series


def _two_figures(number: float, decimals: int) -> float:
    return max(round(float(f"{number:.2g}"), decimals), 10.0**-decimals)


def _room(stage: Stage, up: bool) -> float:
    low, high = stage.scenario.limits
    return float(high - stage.past.max() if up else stage.past.min() - low)


def _event(stage: Stage, first: int, last: int) -> tuple[str, str, str]:
    """Apply a passing event to some steps. Returns its name, and its size without and with a number."""
    scenario, voice, random, steps = stage.scenario, stage.voice, stage.voice.random, slice(first, last + 1)
    wanted = float(stage.past.std()) * random.uniform(2.5, 5)
    up = stage.up
    if scenario.spread is not None and _room(stage, up) < min(wanted, _room(stage, not up)):
        up = not up
    elif scenario.spread is None and _room(stage, True) < 2 * stage.past.max():
        up = False
    way, name = "up" if up else "down", scenario.notices.up if up else scenario.notices.down
    vague = voice.phrase(f"vague-{way}")
    if scenario.spread is not None:
        amount = _two_figures(max(min(wanted, 0.9 * _room(stage, up)), wanted / 3), scenario.decimals)
        stage.effect.shift[steps] = amount if up else -amount
        return name, vague, voice.phrase(f"amount-{way}", amount=voice.amount(amount))
    if not up and scenario.notices.stop and scenario.limits[0] == 0 and random.random() < 0.4:
        stage.effect.scale[steps] = 0
        return scenario.notices.stop, vague, voice.phrase("zero")
    if up and random.random() < 0.3:
        stage.effect.scale[steps] = times = float(random.choice([1.5, 2, 2.5, 3]))
        return name, vague, voice.phrase("multiple", times=f"{times:g}")
    percent = 5 * int(random.integers(6, 21 if up else 16))
    stage.effect.scale[steps] = 1 + (percent if up else -percent) / 100
    return name, vague, voice.phrase(f"percent-{way}", percent=percent)


def _announce_event(stage: Stage, slot: str, first: int, last: int, affected: range) -> Announcement:
    voice = stage.voice
    name, vague, size = _event(stage, first, last)
    times = {"first": voice.when(first), "last": voice.when(last), "at_first": voice.at(first)}
    facts = {"event": name, "window": voice.phrase("window", span=voice.span(last - first + 1), **times), **times}
    texts = [voice.sentence(slot, size=text, **facts) for text in (vague, size)]
    return Announcement(voice.sentence(f"{slot}-short", event=name), texts[0], texts[1], affected)


def _scheduled(stage: Stage) -> Announcement:
    first = stage.origin + round((0.05 + 0.5 * stage.rank) * stage.horizon)
    last = min(first + max(round(stage.voice.random.uniform(0.2, 0.4) * stage.horizon), 2), stage.length) - 1
    return _announce_event(stage, "scheduled", first, last, range(first, last + 1))


def _one_off(stage: Stage) -> Announcement:
    last = stage.origin - 1 - round(0.06 * stage.rank * stage.origin)
    first = last - max(round(stage.voice.random.uniform(0.1, 0.25) * stage.origin), 2)
    return _announce_event(stage, "one-off", first, last, range(stage.origin, stage.length))


def _temporary(stage: Stage) -> Announcement:
    first = stage.origin - round(stage.voice.random.uniform(0.15, 0.4) * stage.origin)
    last = stage.origin + round((0.1 + 0.5 * stage.rank) * stage.horizon)
    return _announce_event(stage, "temporary", first, last, range(last + 1, stage.length))


def _bound(stage: Stage) -> Announcement:
    voice, first = stage.voice, stage.origin + round(0.4 * stage.rank * stage.horizon)
    recent, share = stage.past[-stage.origin // 2 :], voice.random.uniform(0.1, 0.4)
    floor = stage.up and _room(stage, False) > 0  # nothing props up a series that rests at its lower bound
    bottom, top = np.quantile(recent, [0.02, 0.98])
    limit = round(float(top - share * (top - bottom) if floor else bottom + share * (top - bottom)), voice.decimals)
    (stage.effect.lower if floor else stage.effect.upper)[first:] = limit
    facts = {"first": voice.when(first), "at_first": voice.at(first), "bound": "a minimum" if floor else "a maximum"}
    short, long = voice.sentence("bound-short", **facts), voice.sentence("bound-long", **facts)
    numbers = voice.sentence("floor" if floor else "cap", limit=voice.value(limit), **facts)
    return Announcement(short, long, numbers, range(first, stage.length))


def _long_cycle(stage: Stage) -> Announcement:
    voice, scenario = stage.voice, stage.scenario
    period = round((1.1 + 0.4 * stage.rank) * stage.origin)
    # The wave turns near the origin, so that the history points the wrong way.
    peak = round(stage.origin * voice.random.uniform(0.88, 1)) - (0 if stage.up else period // 2)
    wave = np.cos(2 * np.pi * (np.arange(stage.length) - peak) / period)
    if scenario.spread is None:
        share = min(voice.random.uniform(0.3, 0.6), _room(stage, True) / stage.past.max())
        percent = max(5 * int(20 * share), 5)
        stage.effect.scale[:], swing = 1 + percent / 100 * wave, f"{percent}%"
    else:
        wanted = float(stage.past.std()) * voice.random.uniform(2.5, 4)
        room = 0.9 * min(_room(stage, True), _room(stage, False))
        amount = _two_figures(max(min(wanted, room), wanted / 4), scenario.decimals)
        stage.effect.shift[:], swing = amount * wave, voice.amount(amount)
    facts = {"span": voice.span(period), "at_peak": voice.at(peak), "swing": swing}
    short, long, numbers = (voice.sentence(f"long-cycle{end}", **facts) for end in ("-short", "-long", ""))
    return Announcement(short, long, numbers, range(stage.origin, stage.length))


def filler(voice: Voice, origin: int, size: int) -> str:
    """True and useless sentences, as near to `size` characters as they come."""
    number = int(voice.random.integers(2, origin))
    facts = {"at_start": voice.at(0), "count": origin, "gap": voice.span(1), "unit": voice.unit}
    sentences = [
        text.format(number=number, when=voice.when(number - 1), **facts) for text in wordings("irrelevant", voice.split)
    ]
    subsets = (np.arange(1, 2 ** len(sentences))[:, None] >> np.arange(len(sentences))) & 1
    chosen = subsets[np.abs(subsets @ [len(text) + 1 for text in sentences] - 1 - size).argmin()]
    return " ".join(sentences[position] for position in voice.random.permutation(np.flatnonzero(chosen)))


def neutral_effect(length: int) -> Effect:
    return Effect(*(np.full(length, neutral) for neutral in (1.0, 0.0, -np.inf, np.inf)))


def out_of_time(stage: Stage, kind: str = "") -> Announcement:
    """An announcement of something before the record or after the horizon, which therefore changes nothing.

    A state or a cycle is in force by its nature, so another writer stands in for those two kinds.
    """
    moves = {"scheduled": stage.horizon, "bound": stage.horizon, "one-off": -stage.origin}
    if kind not in moves:
        kind = list(moves)[stage.voice.random.integers(len(moves))]
    moved = replace(stage, voice=replace(stage.voice, later=moves[kind]), effect=neutral_effect(stage.length))
    told = STATED[kind](moved)
    # The short wordings give no time, and so would be taken to bear on the horizon.
    return replace(told, short=filler(stage.voice, stage.origin, len(told.short)), affected=range(0))


STATED: dict[str, Callable[[Stage], Announcement]] = {
    "scheduled": _scheduled,
    "temporary": _temporary,
    "bound": _bound,
    "one-off": _one_off,
    "long-cycle": _long_cycle,
    "irrelevant": out_of_time,
}
