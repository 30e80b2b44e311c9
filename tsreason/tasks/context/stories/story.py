"""What the writers of stories share: where events fall in time, and how an event takes hold of a mechanism."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from tsreason.records import Floats
from tsreason.synth.catalogue import Influence, Influences
from tsreason.synth.futures import Course
from tsreason.synth.mechanisms.parts import settle
from tsreason.synth.plans import SIBLINGS
from tsreason.tasks.context.announcements import Announcer

SHORTEST_SPELL = 3  # steps


@dataclass(frozen=True)
class Spell:
    """An event as a caption gives it: from one step to another, both included."""

    first: int
    last: int
    amount: float = 1.0  # in the unit of the caption, if it gives one
    cause: int = 0  # spells of one cause act by one law
    weekday: int | None = None  # on a holiday, the day that each day is like. Monday is 0.


@dataclass(frozen=True)
class Response:
    """How a cause moves its lever. No caption tells any of this: it shows in the history."""

    influence: Influence
    size: float  # the strength that the `full` amount reaches; at 1 the lever moves by the influence's change
    full: float = 1.0
    saturation: float = 0.0  # 0 for a strength in proportion to the amount
    delay: int = 0  # steps
    memory: float = 0.0  # steps in which the strength builds up, and fades, by a factor of e

    def lever(self, spell: Spell, length: int) -> Floats:
        """The lever's multiplier at each step."""
        share = spell.amount / self.full
        if self.saturation:
            share = np.expm1(-self.saturation * share) / np.expm1(-self.saturation)
        strength = np.zeros(length)
        strength[spell.first + self.delay : spell.last + self.delay + 1] = self.size * share
        if self.memory:
            strength = settle(strength, 1 / self.memory)
        return self.influence.change**strength


@dataclass(frozen=True)
class Telling:
    """One sibling's caption, and the plan that a careful reader takes from it."""

    text: str
    event: str
    planned: Spell


@dataclass(frozen=True)
class Story:
    past: Sequence[Spell]
    tellings: Sequence[Telling]  # one for each sibling
    responses: Sequence[Response] = ()  # by cause
    standing: Mapping[str, float] = field(default_factory=dict)  # multipliers of levers that hold throughout

    def course(self, spells: Iterable[Spell], length: int) -> Course:
        levers = {name: np.full(length, multiplier) for name, multiplier in self.standing.items()}
        clock = np.arange(length)
        for spell in spells:
            if spell.weekday is not None:
                clock[spell.first : spell.last + 1] = spell.weekday  # a daily record starts on a Monday
            else:
                response = self.responses[spell.cause]
                name = response.influence.lever
                levers[name] = levers.get(name, 1) * response.lever(spell, length)
        return Course(levers, clock)


@dataclass(frozen=True)
class Scene:
    """What a story is written from. It holds no reading, so no caption can give one away."""

    influences: Influences
    site: str  # the one that the story is about. A placebo's is not the series' own.
    other_site: str
    origin: int
    horizon: int
    voice: Announcer

    @property
    def random(self) -> np.random.Generator:
        return self.voice.random

    def steps(self, least: float, most: float) -> int:
        """A number of steps between two shares of the horizon."""
        return round(self.random.uniform(least, most) * self.horizon)

    def spell_from(self, first: int) -> Spell:
        return Spell(first, first + max(self.steps(0.2, 0.35), SHORTEST_SPELL) - 1)

    def past_spells(self, count: int) -> list[Spell]:
        """Each starts early in its own share of the history, so that its effect is over before the next."""
        starts = (np.arange(count) + self.random.uniform(0.1, 0.4, count)) * 0.95 * self.origin / count
        return [self.spell_from(int(first)) for first in starts]

    def planned_spells(self) -> list[Spell]:
        """One for each sibling, so that a sibling's caption is wrong in time."""
        ranks = self.random.permutation(SIBLINGS) / (SIBLINGS - 1)
        return [self.spell_from(self.origin + 1 + round(0.4 * rank * self.horizon)) for rank in ranks]

    def size(self) -> float:
        """It differs by family, so that a scenario's response cannot be known by heart."""
        return float(np.exp(self.random.uniform(np.log(0.7), np.log(1.4))))

    def window(self, spell: Spell) -> str:
        voice, first = self.voice, spell.first
        times = {"first": voice.when(first), "last": voice.when(spell.last), "at_first": voice.at(first)}
        return voice.phrase("spell", span=voice.span(spell.last - first + 1), **times)

    def say(self, slot: str, **facts: object) -> str:
        """A sentence about this scene's site."""
        return self.voice.sentence(slot, **{"site": self.site, **facts})


def listed(phrases: Sequence[str]) -> str:
    """With semicolons, since a date may hold a comma."""
    return f"{'; '.join(phrases[:-1])}; and {phrases[-1]}"
