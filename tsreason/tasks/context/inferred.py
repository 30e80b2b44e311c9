"""Forecasts whose effect has to be inferred: one history, four captions, and the four futures that they lead to."""

import json
from collections.abc import Iterator
from dataclasses import asdict, replace

import numpy as np

from tsreason.errors import InputError
from tsreason.records import Floats, ForecastTarget, SimulatedEffect
from tsreason.synth.captions import HISTORY_SHARE
from tsreason.synth.futures import draw_futures
from tsreason.synth.plans import Plan
from tsreason.tasks.context.announcements import Announcer, neutral_effect
from tsreason.tasks.context.kinds import INFERRED
from tsreason.tasks.context.stories.story import Scene, Telling

FELT = 0.1  # a step is affected if the plan moves it by this share of the most that it moves any


def _by_detail(scene: Scene, telling: Telling) -> dict[str, str]:
    return {
        "short": scene.say("expected-short", event=telling.event),
        "long": scene.say("expected-long", event=telling.event, window=scene.window(telling.planned)),
        "numbers": telling.text,
    }


def inferred_siblings(plan: Plan, kind: str, voice: Announcer) -> Iterator[tuple[Floats, ForecastTarget, str]]:
    """Each sibling's readings, its target, and as JSON what a careful reader takes from its caption."""
    scenario, length, origin = plan.key.scenario, plan.key.length, int(HISTORY_SHARE * plan.key.length)
    assert scenario.influences is not None
    other, third = voice.random.permutation(scenario.influences.elsewhere).tolist()
    scene = Scene(scenario.influences, scenario.influences.site, other, origin, length - origin, voice)
    # A placebo is another story of the same kind, about a site that has no bearing on this one.
    far_scene = replace(scene, site=third, voice=replace(voice, random=plan.key.random("placebos")))
    story, far_story = INFERRED[kind](scene), INFERRED[kind](far_scene)

    spells = [story.past, (), *([*story.past, telling.planned] for telling in story.tellings)]
    unplanned, uneventful, *outcomes = draw_futures(plan, origin, [story.course(own, length) for own in spells])
    if all(np.array_equal(outcome.calm, unplanned.calm) for outcome in outcomes):
        raise InputError(
            f"No plan of the kind {kind} moves the readings of the scenario {scenario.name}. "
            "Give it more decimals, or give its influences a larger change or another lever."
        )
    for telling, placebo, outcome in zip(story.tellings, far_story.tellings, outcomes, strict=True):
        moved = np.abs(outcome.calm - unplanned.calm)[origin:]
        shift = (outcome.calm - uneventful.calm).round(scenario.decimals) + 0.0
        target = ForecastTarget(
            origin=origin,
            horizon=length - origin,
            season=int(plan.period[0]) or 1,
            captions=_by_detail(scene, telling),
            placebos=_by_detail(far_scene, placebo),
            affected=tuple(np.flatnonzero(moved > FELT * moved.max()).tolist()),
            effect=SimulatedEffect(**vars(neutral_effect(length)) | {"shift": shift}, deciles=outcome.deciles),
        )
        facts = {"past": [asdict(spell) for spell in story.past], "planned": asdict(telling.planned)}
        yield outcome.values, target, json.dumps(facts)
