"""From accepted scenarios to the series and items of an ordinary dataset."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from tsreason.authoring.vetting import Accepted
from tsreason.records import Context, Floats, Item, Series
from tsreason.synth.captions import HISTORY_SHARE
from tsreason.synth.families import Family
from tsreason.synth.plans import SIBLINGS
from tsreason.synth.wording import Voice
from tsreason.tasks.building import Block, ask
from tsreason.tasks.context.items import filler, forecast_item
from tsreason.tasks.kind import Posed, kinds, set_of
from tsreason.tasks.kinds.etiology import bare


def _series(one: Accepted, name: str, split: str, twin: bool) -> tuple[Series, ...]:
    draft = one.draft
    runs: Floats = one.twins if twin and one.twins is not None else one.values
    family = f"{name}-twin" if twin else name
    # Code that ignores its seed gives one series, and not four.
    rows = [0] if len(np.unique(one.values, axis=0)) < SIBLINGS else range(SIBLINGS)
    return tuple(
        Series(
            id=f"{family}-{row}",
            values=runs[row],
            family=family,
            role="twin" if twin else "sibling",
            domain="authored",
            scenario=name,
            split=split,
            setting=draft.setting,
            unit=draft.unit,
            start=draft.start,
            freq=draft.freq,
            decimals=one.decimals,
            title=draft.title,
            short_caption=draft.summary,
            caption=f"{draft.description} {one.change}" if twin else draft.description,
            characteristics=() if twin else draft.characteristics,
            forecast_caption="" if twin else draft.known,
            caption_source="model-written",
            recipe=json.dumps({"code": one.variant if twin else draft.code, "seed": one.seeds[row]}),
        )
        for row in rows
    )


def _forecasts(families: Sequence[Sequence[Series]], random: np.random.Generator) -> Iterator[Item]:
    for position, family in enumerate(families):
        for series in family:
            origin, caption = int(HISTORY_SHARE * len(series.values)), series.forecast_caption
            # Siblings share their caption here, so the wrong one comes from another scenario.
            wrong = families[position - 1][0].forecast_caption if len(families) > 1 else ""
            texts = [caption, caption and filler(Voice.of(series, random), origin, len(caption)), caption and wrong]
            captions, placebos, swapped = ({"numbers": text} if text else {} for text in texts)
            context = Context(origin, len(series.values) - origin, 1, captions, placebos, swapped)
            yield forecast_item(series, "authored", "", context)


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
                options = [four[row].short_caption for row in order]
                posed = Posed(question, options, [order.index(row) for row in range(4)], {}, [""] * 4)
                block.series += mixed.series
                block.items += set_of(kinds()["scenario"], mixed, posed, checked=False)


def build(accepted: Sequence[Accepted], seed: int, split: str) -> Block:
    block, random, families = Block(), np.random.default_rng(seed), []
    for number, one in enumerate(accepted):
        name = f"authored-s{seed}-{number}"
        series = _series(one, name, split, twin=False)
        twins = () if one.twins is None else _series(one, name, split, twin=True)
        families.append(series)
        block.series += (*series, *twins)
        if len(series) == SIBLINGS:
            ask(block, Family(series), "qa", None, random)
            if twins:
                ask(block, Family(series, twins=twins), "whatif", None, random)
    # Nothing in a model's variant keeps its change from showing in one series alone.
    block.items = [
        replace(item, tags=tuple(sorted({*item.tags, "one-series"}))) if item.task == "whatif" else item
        for item in block.items
    ]
    _etiology(block, families, random)
    block.items += _forecasts(families, random)
    return block
