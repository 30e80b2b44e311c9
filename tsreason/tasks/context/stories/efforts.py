"""Efforts that come in amounts. The caption lists earlier ones, from which the response has to be learnt."""

from collections.abc import Sequence
from dataclasses import replace

from tsreason.tasks.context.stories.story import Response, Scene, Spell, Story, Telling, listed

MOST = 8  # the largest amount, counted in typical sources. The history always holds it, so no plan goes beyond.


def spelled(scene: Scene, amount: float) -> str:
    return f"{amount:,.0f} {scene.influences.effort.unit}"


def past_efforts(scene: Scene, sources: Sequence[int]) -> list[Spell]:
    """One for each of these numbers of typical sources, in any order."""
    amounts = scene.random.permutation(sources) * scene.influences.effort.each
    return [replace(one, amount=float(x)) for one, x in zip(scene.past_spells(len(amounts)), amounts, strict=True)]


def record_of(scene: Scene, past: Sequence[Spell]) -> str:
    efforts = listed([f"{spelled(scene, spell.amount)} {scene.window(spell)}" for spell in past])
    return scene.say("efforts-past", event=scene.influences.effort.event, efforts=efforts)


def slow_response(scene: Scene) -> Response:
    """In proportion to the amount, but late, and slow to come and go."""
    effort, delay, memory = scene.influences.effort, max(scene.steps(0.05, 0.2), 1), scene.steps(0.04, 0.12)
    return Response(effort, scene.size(), MOST * effort.each, delay=delay, memory=memory)


def planned_input(scene: Scene) -> Story:
    """The plan gives an amount that has not been tried, and the returns to the amount diminish."""
    effort, past = scene.influences.effort, past_efforts(scene, (1, 4, MOST))
    record, tellings = record_of(scene, past), []
    for sources, spell in zip(scene.random.permutation([2, 3, 5, 7]), scene.planned_spells(), strict=True):
        amount = float(sources * effort.each)
        plan = scene.say("effort", window=scene.window(spell), amount=spelled(scene, amount))
        tellings.append(Telling(f"{record} {plan}", effort.event, replace(spell, amount=amount)))
    return Story(past, tellings, [replace(slow_response(scene), saturation=scene.random.uniform(1.5, 4))])
