"""Forecast items: a scenario's ordinary run, bent by an effect that a caption announces."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from tsreason.records import DETAILS, Effect, Floats, ForecastTarget, Item, Series, Traits
from tsreason.synth.captions import HISTORY_SHARE, describe_plainly
from tsreason.synth.events import trend_levers
from tsreason.synth.families import make_series, random_plans
from tsreason.synth.plans import SIBLINGS, Plan
from tsreason.synth.simulation import Job, as_readings, calibrate, simulate
from tsreason.tasks.context.announcements import CONTEXTS, Announcer, Stage, filler


def _family(plan: Plan, raw: Floats) -> list[tuple[Series, Item]]:
    key, scenario, random = plan.key, plan.key.scenario, plan.key.random("announcements")
    kind, origin = list(CONTEXTS)[key.index % len(CONTEXTS)], int(HISTORY_SHARE * key.length)
    # Calibrated on the history alone, so that its mean and spread say nothing of the future.
    usual = calibrate(plan, raw[:, :origin], even=False, narrow=0.6)(raw)
    ranks, ups = random.permutation(SIBLINGS) / (SIBLINGS - 1), random.permutation(SIBLINGS) % 2
    style = int(random.integers(3))
    voice = Announcer(scenario.split, scenario.unit, plan.start, scenario.freq, scenario.decimals, random, style)
    metadata = voice.sentence("metadata", setting=scenario.setting, unit=voice.unit, step=voice.step)
    drawn = []
    for row in range(SIBLINGS):
        effect = Effect(*(np.full(key.length, neutral) for neutral in (1.0, 0.0, -np.inf, np.inf)))
        stage = Stage(scenario, usual[row, :origin], key.length, voice, float(ranks[row]), bool(ups[row]), effect)
        told = CONTEXTS[kind](stage)
        effect.scale.round(6, out=effect.scale)  # so that the stored text is the same on every processor
        effect.shift.round(scenario.decimals + 2, out=effect.shift)
        values = as_readings(scenario, np.clip(effect.scale * usual[row] + effect.shift, effect.lower, effect.upper))
        captions = dict(zip(DETAILS, (metadata, told.short, told.long, told.numbers), strict=True))
        target = ForecastTarget(
            origin=origin,
            horizon=key.length - origin,
            season=int(plan.period[row]) or 1,
            captions=captions,
            placebos={detail: filler(stage.voice, stage.origin, len(text)) for detail, text in captions.items()},
            affected=tuple(step - origin for step in told.affected),
            effect=effect,
        )
        texts = describe_plainly(plan, values, voice, f"{kind.capitalize()} context", told.numbers, told.numbers)
        drawn.append((make_series(plan, "forecast", "forecast", row, values, texts), target))
    return [
        (series, forecast_item(series, kind, key.difficulty, replace(target, swapped=drawn[row - 1][1].captions)))
        for row, (series, target) in enumerate(drawn)
    ]


def forecast_item(series: Series, kind: str, difficulty: str, target: ForecastTarget) -> Item[ForecastTarget]:
    own = series.provenance
    traits = Traits(own.scenario, own.family, own.domain, own.scenario, own.split, "forecasting", difficulty)
    return Item(f"{series.id}-ahead", "forecast", kind, f"{own.family}-ahead", (series.id,), target, traits)


def forecast_items(plans: Sequence[Plan]) -> list[list[tuple[Series, Item]]]:
    """Four series and their items for each plan."""
    raw = simulate([Job(plan, "forecast", dict(trend_levers(plan))) for plan in plans])
    return [_family(plan, output) for plan, output in zip(plans, raw, strict=True)]


def draw(
    count: int, seed: int, split: str, lengths: Sequence[int] = (64, 128, 192, 256)
) -> Iterator[tuple[Series, Item]]:
    """Forecast items from the bundled scenarios of one split, for training and validating forecasters."""
    plans, chunk = random_plans(count, lengths, seed, split), 512
    for start in range(0, len(plans), chunk):
        pairs = [pair for family in forecast_items(plans[start : start + chunk]) for pair in family]
        yield from pairs[: count - start * SIBLINGS]
