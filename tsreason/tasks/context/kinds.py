"""The kinds of forecast context, and which family gets which."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from tsreason.synth.catalogue import Scenario
from tsreason.synth.plans import Key
from tsreason.tasks.context.announcements import STATED
from tsreason.tasks.context.stories.arithmetic import arithmetic
from tsreason.tasks.context.stories.efforts import planned_input
from tsreason.tasks.context.stories.holiday import has_weeks, holiday
from tsreason.tasks.context.stories.precedent import precedent
from tsreason.tasks.context.stories.story import Scene, Story
from tsreason.tasks.context.stories.thread import thread
from tsreason.tasks.context.stories.trigger import trigger

INFERRED: dict[str, Callable[[Scene], Story]] = {
    "precedent": precedent,
    "holiday": holiday,
    "planned-input": planned_input,
    "trigger": trigger,
    "arithmetic": arithmetic,
    "thread": thread,
}
CONTEXTS = (*INFERRED, *STATED)
SHORTEST_STORY = 64  # readings: fewer leave no room for the earlier events that a story is read from


def suits(kind: str, scenario: Scenario, length: int) -> bool:
    if kind in STATED:
        return True
    if scenario.influences is None or length < SHORTEST_STORY or length not in scenario.lengths:
        return False
    return kind != "holiday" or has_weeks(scenario)


def deal_context(key: Key, scenarios: Sequence[Scenario], kinds: Sequence[str] = CONTEXTS) -> tuple[Key, str] | None:
    """A family's kind of context, and the key that its forecasts are drawn from. The `kinds` take turns.

    A scenario that does not suit the kind gives way to one of its split that does. If none does, the turn passes to
    another kind, and if no kind is left the family has no forecasts.
    """
    split = [scenario for scenario in scenarios if scenario.split == key.scenario.split]
    suitable = {kind: [scenario for scenario in split if suits(kind, scenario, key.length)] for kind in kinds}
    if not (possible := [kind for kind in kinds if suitable[kind]]):
        return None
    kind = kinds[key.index % len(kinds)]
    if kind not in possible:
        kind = possible[key.index % len(possible)]
    if suits(kind, key.scenario, key.length):
        return key, kind
    return replace(key, scenario=suitable[kind][key.random("stand-in").integers(len(suitable[kind]))]), kind
