"""A generated series' event as known covariates: what its caption says, given to TFT as numbers."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from tsreason.forecasters.effects import no_effect
from tsreason.forecasters.supervised.inputs import moments
from tsreason.options.training import TFTSettings
from tsreason.progress import progress
from tsreason.records import Covariates, Effect, History

COLUMNS = pd.Index(["event change", "event scale", "event floor", "event ceiling"])
FARTHEST_BOUND = 4.0  # in deviations; a bound farther off is as good as none
MOST_STEPS = 1_500_000  # in all the series drawn for training
VALIDATION_SERIES = 256


class Example(NamedTuple):
    history: History  # with its future
    origin: int
    scenario: str
    held_out: bool


def with_event(history: History, horizon: int, effect: Effect | None) -> History:
    """The values with the effect as their only covariates, measured in the history's deviations from its mean."""
    effect = effect or no_effect(len(history.values) + horizon)
    level, deviation = moments(history.values)
    sizes = np.stack([(effect.scale - 1) * level + effect.shift, effect.lower - level, effect.upper - level])
    change, floor, ceiling = sizes / (deviation or 1)
    bounds = np.clip([floor, ceiling], -FARTHEST_BOUND, FARTHEST_BOUND)
    known = pd.DataFrame(np.column_stack([np.arcsinh(change), np.arcsinh(effect.scale - 1), *bounds]), columns=COLUMNS)
    return History(history.values, covariates=Covariates(known=known))


def draw_examples(horizon: int, settings: TFTSettings) -> list[Example]:
    """Each series comes twice, with its event and without, so that the forecast with no event is trained as well."""
    from tsreason.tasks.context.items import draw

    longest = max(5 * horizon + 4, 64)  # the first four fifths of a generated series predict the rest
    lengths = tuple(sorted({max(longest * quarters // 4, 64) for quarters in (1, 2, 3, 4)}))
    wanted = min(max(settings.steps * settings.batch_size // 4, 64), MOST_STEPS // longest)
    counts = {"train": wanted, "validation": min(VALIDATION_SERIES, wanted) if settings.validation else 0}
    examples = []
    with progress("Drawing series to train on", sum(counts.values())) as advance:
        for split, count in counts.items():
            for series, item in draw(count, settings.seed, split, lengths):
                origin, ahead = item.target.origin, item.target.horizon
                for effect in (item.target.effect, None):
                    past = with_event(History(series.values[:origin]), ahead, effect)
                    whole = replace(past, values=series.values[: origin + ahead])
                    examples.append(Example(whole, origin, series.provenance.scenario, split != "train"))
                advance(1)
    return examples
