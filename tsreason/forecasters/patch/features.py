"""What the network reads at each patch, and the levels, slopes and templates from which it builds a forecast."""

from typing import NamedTuple

import torch
from torch import Tensor

from tsreason.forecasters.patch.past import TINY, Past
from tsreason.forecasters.patch.periods import CLUES, find_periods
from tsreason.forecasters.patch.seasons import MAIN_CYCLES, TEMPLATES, Seasons

RECENT_MEMORY = (0.01, 0.4, 0.7, 0.85, 0.95)  # of the levels taken within the last patch
SLOPE_WINDOWS = (1, 2, 4, 8, 16, 48)
BLOCKS = ((8, 12), (64, 10))  # older values, as the means of so many blocks of a size: (size, count)
SHOWN_TEMPLATES = (2, 7)  # the patch is also shown with these removed: a main one and a long one
LEVELS = len(RECENT_MEMORY) + 7
SLOPES = len(SLOPE_WINDOWS) + 5
SCALARS = 14
STEPS_AT_ONCE = 16_384  # so that the working arrays stay in the processor's cache


class Features(NamedTuple):
    """Each starts with (series, patches). All but `inputs` are for the origins asked for, in units of `scale`."""

    inputs: Tensor  # (..., input_size(patch))
    levels: Tensor  # (..., LEVELS), measured from `centre`
    level_seasons: Tensor  # (..., TEMPLATES, LEVELS): how much of each level is each template's doing
    slopes: Tensor  # (..., SLOPES)
    templates: Tensor  # (..., TEMPLATES, steps)
    trough: Tensor  # (..., 1): how far the main season dips below its mean
    scatter: Tensor  # (..., 2, steps), on a log scale


class Scaling(NamedTuple):
    """Reverses the normalisation: a value is `centre + scale * output`. Each is (series, origins) in float64."""

    centre: Tensor
    scale: Tensor  # zero while the series has been constant


def input_size(patch: int) -> int:
    blocks = sum(count for _, count in BLOCKS)
    return 5 * patch + blocks + MAIN_CYCLES + 4 * TEMPLATES + LEVELS + SLOPES + CLUES + SCALARS


def featurise(values: Tensor, patch: int, steps: Tensor, origins: slice) -> tuple[Features, Scaling]:
    """Features of `values` (see `Past`), for forecasts of `steps` (0 is the next one) from the patches in `origins`."""
    chunks = values.chunk(-(-values.numel() // STEPS_AT_ONCE))
    features, scalings = zip(*(_featurise(chunk, patch, steps, origins) for chunk in chunks), strict=True)
    return Features(*map(torch.cat, zip(*features, strict=True))), Scaling(*map(torch.cat, zip(*scalings, strict=True)))


def _featurise(values: Tensor, patch: int, steps: Tensor, origins: slice) -> tuple[Features, Scaling]:
    past = Past(values, patch)
    periods = find_periods(past)
    seasons = Seasons(past, periods)
    behind, _ = seasons.templates(torch.arange(-patch, 0), slice(None), behind=True)
    ahead, scatter = seasons.templates(steps, origins, behind=False)

    spread, last = past.spread[..., None], past.last[..., None]
    scale = _typical_change(past)[..., None]
    recent = past.patches(past.values) - last
    weights = past.patches(past.weights)
    fading = (torch.tensor(RECENT_MEMORY) ** torch.arange(patch).flip(0)[:, None]).clamp_min(1e-9)
    total = weights @ fading + TINY
    levels = torch.cat([(recent * weights) @ fading / total, _long_levels(past, seasons) - last], -1)
    level_seasons = (behind * weights[..., None, :]) @ fading / total[..., None, :]
    level_seasons = torch.nn.functional.pad(level_seasons, (0, LEVELS - len(RECENT_MEMORY)))
    slopes = _slopes(past, seasons)

    blocks = [past.ends[..., None] - size * torch.arange(count) for size, count in BLOCKS]
    older = [past.mean(stops - size, stops) - last for stops, (size, _) in zip(blocks, BLOCKS, strict=True)]
    cycles = seasons.main.levels - seasons.main.levels[..., :1]
    middle = (spread * scale).sqrt()
    ratios = [recent / middle, past.patches(past.changes) / scale, torch.cat([*older, cycles], -1) / spread]
    ratios += [levels / middle, 3 * slopes / scale]
    inputs = [
        _squash(torch.cat(ratios, -1)),
        1 - past.patches(past.seen).float(),
        *_template_fits(past, recent, behind, scale),
        periods.clues,
        _scalars(past, scale[..., 0]),
    ]
    unit = scale[:, origins]
    features = Features(
        inputs=torch.cat(inputs, -1),
        levels=levels[:, origins] / unit,
        level_seasons=level_seasons[:, origins] / unit[..., None],
        slopes=slopes[:, origins] / unit,
        templates=ahead / unit[..., None],
        trough=behind[:, origins, SHOWN_TEMPLATES[0]].amin(-1, keepdim=True) / unit,
        scatter=(scatter / unit[..., None] + 0.1).log(),
    )
    centre = past.start + past.unit * past.last[:, origins]
    return features, Scaling(centre, past.unit * unit[..., 0] * past.varies[:, origins])


def _squash(ratios: Tensor) -> Tensor:
    """Near the identity for small ratios, and logarithmic for large ones."""
    return (ratios.abs() + 1).log_().copysign_(ratios)


def _typical_change(past: Past) -> Tensor:
    """The mean absolute change, with each patch counting for less than the next."""
    order = torch.arange(past.ends.shape[1])
    age = order - order[:, None]
    fading = (0.6 ** age.clamp(0, 30) + 0.002) * (age >= 0)
    moved = past.patches(past.changes.abs()).sum(-1) @ fading
    return moved / (past.patches(past.moved).float().sum(-1) @ fading + TINY) + 0.01 * past.spread


def _long_levels(past: Past, seasons: Seasons) -> Tensor:
    main, long = seasons.main.period, seasons.long.period
    windows = torch.cat([main, 3 * main, long, 3 * long, past.span[..., None]], -1)
    ends = past.ends[..., None].expand_as(windows)
    return torch.cat([past.mean(ends - windows, ends), seasons.slow.levels[..., :1], past.lowest[..., None]], -1)


def _slopes(past: Past, seasons: Seasons) -> Tensor:
    span = past.span[..., None]
    half = (span // 2).clamp_min(1)
    windows = torch.cat([torch.minimum(torch.tensor(SLOPE_WINDOWS), half), half], -1)
    ends = past.ends[..., None].expand_as(windows)
    rises = past.mean(ends - windows, ends) - past.mean(ends - 2 * windows, ends - windows)
    overall = past.last[..., None] / (span - 1).clamp_min(1)
    return torch.cat([rises / windows, overall, seasons.main.drift[..., [1, 3, -1]]], -1)


def _template_fits(past: Past, recent: Tensor, behind: Tensor, scale: Tensor) -> list[Tensor]:
    """How well each template explained the patch, and what two of them leave unexplained."""
    seen = past.patches(past.seen).float()[..., None, :]
    paired = seen[..., 1:] * seen[..., :-1]
    count = seen.sum(-1).clamp_min(1)

    def centred(steps: Tensor) -> Tensor:
        return (steps - ((steps * seen).sum(-1) / count)[..., None]).mul_(seen)

    def fit(actual: Tensor, template: Tensor) -> tuple[Tensor, Tensor]:
        floor = 0.02 * count
        error = ((actual - template).abs_().sum(-1) + floor) / (actual.abs().sum(-1) + floor)
        gain = (actual * template).sum(-1) / (template.square().sum(-1) + floor)
        return 2 * error.log(), gain.clamp(-1, 3)

    actual, template = centred((recent / scale)[..., None, :]), centred(behind / scale[..., None])
    left = actual - template[..., SHOWN_TEMPLATES, :]
    left = left / (left.abs().sum(-1) / count + 0.02)[..., None]
    return [*fit(actual, template), *fit(actual.diff() * paired, template.diff() * paired), _squash(left).flatten(-2)]


def _scalars(past: Past, scale: Tensor) -> Tensor:
    patches = past.patches(past.values)
    zero, lowest, highest = past.zero, past.lowest, patches.amax(-1).cummax(-1).values
    change = past.running(past.changes.abs()) / past.moves + 0.01 * past.spread
    root = (past.running(past.changes.square()) / past.moves).sqrt() + 0.01 * past.spread
    at_lowest = ((patches == lowest[..., None]) & past.patches(past.seen)).sum(-1) / past.span.clamp_max(past.patch)
    scalars = [
        past.span.log() / 1.5 - 3,
        8 / (past.span + 3),
        (scale / past.spread).log() + 1,
        2 * (scale / change).log(),
        3 * (root / change).log() - 1,
        _squash(((past.last - zero) / past.spread).clamp(-100, 100)) / 2,
        _squash(((lowest - zero) / past.spread).clamp(-100, 100)) / 2,
        (lowest >= zero).float(),
        _squash((highest - past.last) / past.spread),
        _squash((past.last - lowest) / past.spread),
        2 * at_lowest,
        2 * past.running((past.changes == 0) & past.moved) / past.moves,
        4 * past.running(past.changes > 0) / past.moves - 2,
        2 - 2 * (past.moves + 1) / past.span,
    ]
    return torch.stack(scalars, -1)
