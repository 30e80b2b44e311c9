"""Forecast items: four for each family, with the texts that each condition shows."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from tsreason.errors import InputError, require_known
from tsreason.records import Floats, ForecastTarget, Item, Series, Traits
from tsreason.synth.captions import describe_plainly
from tsreason.synth.catalogue import bundled_catalogue
from tsreason.synth.events import trend_levers
from tsreason.synth.families import make_series, random_keys
from tsreason.synth.plans import SIBLINGS, Key, Plan, draw_plan
from tsreason.synth.simulation import Job, simulate
from tsreason.tasks.context.announcements import STATED, Announcer, filler
from tsreason.tasks.context.inferred import inferred_siblings
from tsreason.tasks.context.kinds import CONTEXTS, deal_context
from tsreason.tasks.context.stated import stated_siblings

STATED_EFFECT = "stated-effect"  # a tag: the caption says what happens to the readings, so parsing it is enough


def forecast_item(series: Series, kind: str, difficulty: str, target: ForecastTarget) -> Item[ForecastTarget]:
    own, tags = series.provenance, (STATED_EFFECT,) if kind in STATED else ()
    traits = Traits(own.scenario, own.family, own.domain, own.scenario, own.split, "forecasting", difficulty, tags=tags)
    return Item(f"{series.id}-ahead", "forecast", kind, f"{own.family}-ahead", (series.id,), target, traits)


def _family(plan: Plan, kind: str, ordinary: Floats | None) -> list[tuple[Series, Item]]:
    """A stated effect is applied to the `ordinary` runs. The other kinds run the mechanism themselves."""
    scenario, random = plan.key.scenario, plan.key.random("announcements")
    style = int(random.integers(3))
    voice = Announcer(scenario.split, scenario.unit, plan.start, scenario.freq, scenario.decimals, random, style)
    metadata = voice.sentence("metadata", setting=scenario.setting, unit=voice.unit, step=voice.step)
    if ordinary is None:
        siblings = list(inferred_siblings(plan, kind, voice))
    else:
        siblings = [(values, target, "") for values, target in stated_siblings(plan, kind, voice, ordinary)]
    pairs = []
    for row, (values, target, query) in enumerate(siblings):
        caption = target.captions["numbers"]
        texts = describe_plainly(plan, values, voice, f"{kind.capitalize()} context", caption, caption)
        period = int(plan.period[0 if ordinary is None else row])
        series = make_series(plan, "forecast", "forecast", row, values, texts, context=kind, period=period)
        complete = replace(
            target,
            captions={"metadata": metadata, **target.captions},
            placebos={"metadata": filler(voice, target.origin, len(metadata)), **target.placebos},
            swapped={"metadata": metadata, **siblings[row - 1][1].captions},
        )
        pairs.append((series, replace(forecast_item(series, kind, plan.key.difficulty, complete), query=query)))
    return pairs


def forecast_items(dealt: Sequence[tuple[Key, str]]) -> list[tuple[Series, Item]]:
    """Four series and their items for each key and its kind of context."""
    plans = [(draw_plan(key), kind) for key, kind in dealt]
    stated = [plan for plan, kind in plans if kind in STATED]
    runs = simulate([Job(plan, "forecast", dict(trend_levers(plan))) for plan in stated])
    ordinary = dict(zip(stated, runs, strict=True))
    return [pair for plan, kind in plans for pair in _family(plan, kind, ordinary.get(plan))]


def draw(
    count: int, seed: int, split: str, lengths: Sequence[int] = (64, 128, 192, 256), kinds: Sequence[str] = CONTEXTS
) -> Iterator[tuple[Series, Item]]:
    """Forecast items from the bundled scenarios of one split, for training and validating forecasters."""
    for kind in kinds:
        require_known("kind", kind, CONTEXTS)
    keys, chunk = random_keys(count, lengths, seed, split), 64
    for start in range(0, len(keys), chunk):
        dealt = [deal_context(key, bundled_catalogue(), kinds) for key in keys[start : start + chunk]]
        if None in dealt:
            raise InputError(f"Some of these lengths suit none of the kinds {', '.join(kinds)} in the {split} split.")
        yield from forecast_items(list(filter(None, dealt)))[: count - start * SIBLINGS]
