"""The day is like another: holidays run like a Sunday, and a working weekend like a Wednesday."""

from tsreason.synth.catalogue import Scenario
from tsreason.synth.mechanism import mechanisms
from tsreason.synth.plans import SIBLINGS
from tsreason.tasks.context.stories.story import Scene, Spell, Story, Telling

WEEK = 7
WEDNESDAY, THURSDAY, SATURDAY, SUNDAY = 2, 3, 5, 6  # a daily record starts on a Monday


def has_weeks(scenario: Scenario) -> bool:
    return scenario.freq == "D" and scenario.period == WEEK and "cycle" in mechanisms()[scenario.mechanism].levers


def _tell(scene: Scene, spell: Spell, event: str, like: str) -> Telling:
    plan = scene.say("holiday", event=event, window=scene.window(spell), weekday=like)
    return Telling(f"{plan} {scene.say('first-weekday', first=scene.voice.when(0))}", event, spell)


def holiday(scene: Scene) -> Story:
    """Three siblings have a holiday, on different weekdays, and the fourth has a working weekend."""
    starts = range(scene.origin, scene.origin + scene.horizon - 1)  # each leaves room for two days
    tellings = []
    for first in scene.random.choice([day for day in starts if day % WEEK <= THURSDAY], SIBLINGS - 1, replace=False):
        days = int(scene.random.integers(2, SATURDAY - first % WEEK + 1))  # it ends by Friday
        spell = Spell(int(first), min(int(first) + days - 1, starts.stop), weekday=SUNDAY)
        tellings.append(_tell(scene, spell, scene.voice.phrase("holiday-name"), "Sunday"))
    saturday = int(scene.random.choice([day for day in starts if day % WEEK == SATURDAY]))
    weekend = Spell(saturday, saturday + 1, weekday=WEDNESDAY)
    tellings.append(_tell(scene, weekend, scene.voice.phrase("working-weekend-name"), "Wednesday"))
    # In half of the families the week is turned over, so that only the history tells whether a Sunday is busy or quiet.
    swing = scene.size() * scene.random.choice([-1, 1])
    return Story((), [tellings[at] for at in scene.random.permutation(SIBLINGS)], standing={"cycle": swing})
