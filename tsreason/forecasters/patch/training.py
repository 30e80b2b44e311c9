"""Batches and the loss for training the patch decoder."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from tsreason.forecasters.patch.features import Features, featurise
from tsreason.forecasters.patch.model import PatchConfig, PatchDecoder
from tsreason.records import DECILES, Floats
from tsreason.synth.prior.draws import Draws

SCORED_STEPS = 24  # of each output patch, drawn afresh for every batch, so that a long output patch costs no more
SHORT_CONTEXTS: dict[float, float] = {32: 20, 64: 32, 96: 20, 128: 18, 192: 10}
LONG_CONTEXTS: dict[float, float] = {320: 12, 512: 22, 1024: 46, 2048: 20}
SHORT_SHARE = 0.35  # of the patches in a batch
EVERY_PATCH = slice(None)

# (generator, count, context, future) to (count, context + future) values, NaN where missing.
Source = Callable[[np.random.Generator, int, int, int], Floats]


class Group(NamedTuple):
    """Series of one length."""

    features: Features
    steps: Tensor  # the scored steps of the output patch
    truth: Tensor  # (series, patches, steps), normalised
    weights: Tensor  # the same shape; zero where there is no truth


def draw_batch(rng: np.random.Generator, config: PatchConfig, source: Source, patches: int) -> list[Group]:
    """A group of short series and one of long ones, with about so many `patches` in all."""
    groups = []
    for contexts, share in ((SHORT_CONTEXTS, SHORT_SHARE), (LONG_CONTEXTS, 1 - SHORT_SHARE)):
        wanted = int(Draws(rng, 1, 1).pick(contexts)[0, 0])
        if wanted == max(LONG_CONTEXTS):
            wanted = config.context
        each = -(-min(wanted, config.context) // config.patch)
        context = each * config.patch
        future = min(config.output_patch, context // 2 + 8 if contexts is SHORT_CONTEXTS else config.output_patch)
        values = source(rng, max(1, round(patches * share / each)), context, future)
        groups.append(_group(rng, values, context, config.patch))
    return groups


def _group(rng: np.random.Generator, values: Floats, context: int, patch: int) -> Group:
    future = values.shape[1] - context
    odds = 1 / (np.arange(future) + 4.0)  # near steps matter most
    steps = torch.from_numpy(np.sort(rng.choice(future, min(future, SCORED_STEPS), replace=False, p=odds / odds.sum())))
    features, scaling = featurise(torch.from_numpy(_masked(rng, values[:, :context], patch)), patch, steps, EVERY_PATCH)
    later = torch.from_numpy(values)[:, torch.arange(patch, context + 1, patch)[:, None] + steps]
    truth = (later - scaling.centre[..., None]) / scaling.scale[..., None]
    usable = truth.isfinite()
    return Group(features, steps, truth.where(usable, 0).clamp(-1e4, 1e4).float(), usable.float())


def _masked(rng: np.random.Generator, values: Floats, patch: int) -> Floats:
    """Hide the start of the first patch, so that every context length is seen, and put gaps in some series."""
    draw = Draws(rng, *values.shape)
    hidden = np.zeros(values.shape, dtype=bool)
    rows, few = draw.some(0.1)
    hidden[rows] = few.either(0.5, few.events(few.size(0.01, 0.5)), few.spells(few.size(0.002, 0.03), few.size(2, 50)))
    start = np.floor(draw.uniform(0, patch - 1))
    masked = np.where((draw.time < start) | (hidden & (draw.time > start)), np.nan, values)
    return np.where(np.isnan(masked[:, :patch]).all(axis=1, keepdims=True), values, masked)


def batch_loss(model: PatchDecoder, groups: list[Group]) -> Tensor:
    """Pinball loss at every patch, in units of the forecast's own width.

    That gives an easy series as much say as a hard one. The width is held fixed and depends only on the past, so the
    best deciles are still the true ones. Its logarithm has no gradient: it makes the loss fall as forecasts sharpen.
    """
    totals = []
    for features, steps, truth, weights in groups:
        deciles, width = model(features, steps, EVERY_PATCH)
        width = width + 0.08
        errors = ((truth[..., None, :] - deciles) / width[..., None, :]).float()
        levels = errors.new_tensor(DECILES)[:, None]
        losses = 4 * (errors * (levels - (errors < 0).float())).mean(-2)
        shown = losses.detach()
        losses = losses - shown + shown.clamp_max(10) + width.log()  # one wild value should not drown the curve
        totals.append((losses * weights).sum())
    return torch.stack(totals).sum() / sum((group.weights.sum() for group in groups), 1e-6)
