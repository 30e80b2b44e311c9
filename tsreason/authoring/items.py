"""From accepted scenarios to the series and items of an ordinary dataset."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from tsreason.authoring.vetting import Accepted
from tsreason.records import Channel, Floats, ForecastTarget, Item, Provenance, Series, Texts
from tsreason.synth.captions import HISTORY_SHARE
from tsreason.synth.families import Family
from tsreason.synth.mixes import bare
from tsreason.synth.plans import SIBLINGS
from tsreason.synth.wording import Voice
from tsreason.tasks.building import Block, Offer, ask
from tsreason.tasks.context.announcements import filler
from tsreason.tasks.context.items import forecast_item
from tsreason.tasks.kind import Posed, kinds, set_of


def _series(one: Accepted, name: str, split: str, twin: bool) -> tuple[Series, ...]:
    draft = one.draft
    runs: Floats = one.twins if twin and one.twins is not None else one.values
    family = f"{name}-twin" if twin else name
    # Code that ignores its seed gives one series, and not four.
    rows = [0] if len(np.unique(one.values, axis=0)) < SIBLINGS else range(SIBLINGS)
    texts = Texts(
        title=draft.title,
        short_caption=draft.summary,
        caption=f"{draft.description} {one.change}" if twin else draft.description,
        characteristics=() if twin else draft.characteristics,
        forecast_caption="" if twin else draft.known,
        caption_source="model-written",
    )
    series = []
    for row in rows:
        recipe = json.dumps({"code": one.variant if twin else draft.code, "seed": one.seeds[row]})
        provenance = Provenance(family, "twin" if twin else "sibling", "authored", name, split, recipe)
        channel = Channel(runs[row], unit=draft.unit, decimals=one.decimals)
        series.append(Series(f"{family}-{row}", (channel,), draft.setting, draft.start, draft.freq, texts, provenance))
    return tuple(series)


def _forecasts(families: Sequence[Sequence[Series]], random: np.random.Generator) -> Iterator[Item]:
    for position, family in enumerate(families):
        for series in family:
            origin, caption = int(HISTORY_SHARE * len(series.values)), series.texts.forecast_caption
            # Siblings share their caption here, so the wrong one comes from another scenario.
            wrong = families[position - 1][0].texts.forecast_caption if len(families) > 1 else ""
            texts = [caption, caption and filler(Voice.of(series, random), origin, len(caption)), caption and wrong]
            captions, placebos, swapped = ({"numbers": text} if text else {} for text in texts)
            target = ForecastTarget(origin, len(series.values) - origin, 1, captions, placebos, swapped)
            yield forecast_item(series, "authored", "", target)


def _etiology(block: Block, families: Sequence[Sequence[Series]], random: np.random.Generator) -> None:
    """Matched, but unchecked: no solver can tell whether the numbers bear out a model's description."""
    by_length = defaultdict(list)
    for family in families:
        by_length[len(family[0].values)].append(family)
    for same in by_length.values():
        for start in range(0, len(same) - 3, 4):
            for four in zip(*same[start : start + 4], strict=False):
                mixed = Family(tuple(bare(series, f"{four[0].id}-mixed") for series in four), "easy")
                order = random.permutation(4).tolist()
                question = Voice.of(four[0], random).sentence("etiology")
                options = [four[row].texts.short_caption for row in order]
                posed = Posed(question, options, [order.index(row) for row in range(4)], {}, [""] * 4)
                block.series += mixed.series
                block.items += set_of(kinds()["scenario"], mixed, posed, checked=False)


def build(accepted: Sequence[Accepted], seed: int, split: str) -> Block:
    block, random, families, offers = Block(), np.random.default_rng(seed), [], []
    for number, one in enumerate(accepted):
        name = f"authored-s{seed}-{number}"
        series = _series(one, name, split, twin=False)
        twins = () if one.twins is None else _series(one, name, split, twin=True)
        families.append(series)
        block.series += (*series, *twins)
        if len(series) == SIBLINGS:
            offers.append(Offer(Family(series), "qa", random))
            if twins:
                offers.append(Offer(Family(series, twins=twins), "whatif", random))
    ask(block, offers)
    # Nothing in a model's variant keeps its change from showing in one series alone.
    for at, item in enumerate(block.items):
        if item.task == "whatif":
            tags = tuple(sorted({*item.traits.tags, "one-series"}))
            block.items[at] = replace(item, traits=replace(item.traits, tags=tags))
    _etiology(block, families, random)
    block.items += _forecasts(families, random)
    return block
