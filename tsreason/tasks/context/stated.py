"""Forecasts with a stated effect: four ordinary runs of a scenario, each bent as its caption announces."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from tsreason.records import Floats, ForecastTarget
from tsreason.synth.captions import HISTORY_SHARE
from tsreason.synth.plans import SIBLINGS, Plan
from tsreason.synth.simulation import as_readings, calibrate
from tsreason.tasks.context.announcements import STATED, Announcer, Stage, filler, neutral_effect, out_of_time

PLACEBO_DRAFTS = 6  # the one nearest to the caption in length is kept


def _placebos(stage: Stage, kind: str, captions: dict[str, str]) -> dict[str, str]:
    drafts = [out_of_time(stage, kind) for _ in range(PLACEBO_DRAFTS)]
    nearest = min(drafts, key=lambda draft: abs(len(draft.numbers) - len(captions["numbers"])))
    short = filler(stage.voice, stage.origin, len(captions["short"]))
    return {"short": short, "long": nearest.long, "numbers": nearest.numbers}


def stated_siblings(plan: Plan, kind: str, voice: Announcer, raw: Floats) -> Iterator[tuple[Floats, ForecastTarget]]:
    """Each sibling's readings and target, from the mechanism's output, (4, length)."""
    scenario, length, origin = plan.key.scenario, plan.key.length, int(HISTORY_SHARE * plan.key.length)
    # Calibrated on the history alone, so that its mean and spread say nothing of the future.
    usual = calibrate(plan, raw[:, :origin], even=False, narrow=0.6)(raw)
    ranks, ups = voice.random.permutation(SIBLINGS) / (SIBLINGS - 1), voice.random.permutation(SIBLINGS) % 2
    placebo_voice = replace(voice, random=plan.key.random("placebos"))
    for row in range(SIBLINGS):
        effect = neutral_effect(length)
        stage = Stage(scenario, usual[row, :origin], length, voice, float(ranks[row]), bool(ups[row]), effect)
        told = STATED[kind](stage)
        effect.scale.round(6, out=effect.scale)  # so that the stored text is the same on every processor
        effect.shift.round(scenario.decimals + 2, out=effect.shift)
        values = as_readings(scenario, np.clip(effect.scale * usual[row] + effect.shift, effect.lower, effect.upper))
        captions = {"short": told.short, "long": told.long, "numbers": told.numbers}
        target = ForecastTarget(
            origin=origin,
            horizon=length - origin,
            season=int(plan.period[row]) or 1,
            captions=captions,
            placebos=_placebos(replace(stage, voice=placebo_voice), kind, captions),
            affected=tuple(step - origin for step in told.affected),
            effect=effect,
        )
        yield values, target
