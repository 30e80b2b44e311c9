"""A planned effort whose amount takes a few steps of arithmetic. What an amount does is in the history."""

from dataclasses import replace
from itertools import product

from tsreason.tasks.context.stories.efforts import MOST, past_efforts, record_of, slow_response, spelled
from tsreason.tasks.context.stories.story import Scene, Story, Telling

# The siblings' totals lie in these ranges, counted in typical sources.
_RANGES = ((1.5, 2.5), (3, 4), (4.5, 6), (6.5, MOST))
# Every total is (booked - lost) * rate * percent, or (some * rate + others * typical rate) * percent.
_DROPOUTS = list(product(range(5, 13), range(2, 6), (1, 2), (50, 75)))
_TWO_RATES = list(product(range(2, 7), range(2, 7), (2, 3), (25, 50, 75)))


def _dropouts(scene: Scene, least: float, most: float) -> tuple[float, str]:
    totals = {(booked, lost, rate, kept): (booked - lost) * rate * kept / 100 for booked, lost, rate, kept in _DROPOUTS}
    fitting = [numbers for numbers, total in totals.items() if least <= total <= most]
    booked, lost, rate, kept = numbers = fitting[scene.random.integers(len(fitting))]
    effort = scene.influences.effort
    each = spelled(scene, rate * effort.each)
    return totals[numbers], scene.say(
        "dropouts", booked=booked, sources=effort.sources, each=each, lost=lost, kept=kept
    )


def _two_rates(scene: Scene, least: float, most: float) -> tuple[float, str]:
    totals = {
        (some, others, rate, cut): (some * rate + others) * (1 - cut / 100) for some, others, rate, cut in _TWO_RATES
    }
    fitting = [numbers for numbers, total in totals.items() if least <= total <= most]
    some, others, rate, cut = numbers = fitting[scene.random.integers(len(fitting))]
    effort = scene.influences.effort
    rates = {"each": spelled(scene, rate * effort.each), "other_each": spelled(scene, effort.each)}
    return totals[numbers], scene.say("two-rates", some=some, sources=effort.sources, others=others, cut=cut, **rates)


def arithmetic(scene: Scene) -> Story:
    effort, past = scene.influences.effort, past_efforts(scene, (2, 5, MOST))
    record, tellings = record_of(scene, past), []
    for rank, spell in zip(scene.random.permutation(len(_RANGES)), scene.planned_spells(), strict=True):
        total, sums = (_dropouts, _two_rates)[scene.random.integers(2)](scene, *_RANGES[rank])
        plan = scene.say("next-effort", window=scene.window(spell))
        tellings.append(Telling(f"{record} {plan} {sums}", effort.event, replace(spell, amount=total * effort.each)))
    return Story(past, tellings, [slow_response(scene)])
