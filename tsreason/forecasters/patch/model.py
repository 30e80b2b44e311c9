"""The patch decoder: a residual MLP over each patch, a causal transformer, and a head that gives deciles."""

import math
from dataclasses import asdict, dataclass

import torch
from torch import Tensor, nn

from tsreason.errors import InputError
from tsreason.forecasters.patch.features import LEVELS, SLOPES, Features, input_size
from tsreason.forecasters.patch.seasons import TEMPLATES

# The distances between the deciles of a normal distribution, from the median outward, as shares of their sum.
NORMAL_GAPS = (0.198, 0.212, 0.247, 0.343)
# The fixed factors by which the head scales some of its controls. The bundled weights were trained with these.
EXTRA_GAIN, STRETCH_GAIN, SLOPE_GAIN, PATH_GAIN = 0.1, 0.2, 0.05, 0.3
MAX_SIZES = {"layers": 64, "width": 4096, "hidden": 16384, "patch": 256, "output_patch": 4096, "context": 16384}


@dataclass(frozen=True)
class PatchConfig:
    layers: int
    width: int
    hidden: int
    heads: int
    patch: int = 32
    output_patch: int = 256
    context: int = 2048

    def __post_init__(self) -> None:
        for name, size in asdict(self).items():
            limit = MAX_SIZES.get(name, self.width)
            if not isinstance(size, int) or not 1 <= size <= limit:
                raise InputError(f"The {name.replace('_', ' ')} must be from 1 to {limit:,}, not {size!r}.")
        if self.width % self.heads:
            raise InputError(f"The width ({self.width}) must be a multiple of the heads ({self.heads}).")
        if self.patch < 2 or self.context % self.patch:
            raise InputError(f"The patch ({self.patch}) must be at least 2, and divide the context ({self.context}).")


PRESETS = {
    "tiny": PatchConfig(layers=2, width=96, hidden=256, heads=2, context=1024),
    "small": PatchConfig(layers=4, width=160, hidden=512, heads=2),
    "17m": PatchConfig(layers=10, width=512, hidden=512, heads=16, output_patch=128),
    "70m": PatchConfig(layers=10, width=1024, hidden=1024, heads=16, output_patch=128),
    "200m": PatchConfig(layers=20, width=1280, hidden=1280, heads=16, output_patch=128),
}


def _normalised(states: Tensor) -> Tensor:
    return nn.functional.layer_norm(states, states.shape[-1:])


def _mlp(inputs: int, hidden: int, outputs: int) -> nn.Sequential:
    return nn.Sequential(nn.Linear(inputs, hidden), nn.SiLU(), nn.Linear(hidden, outputs, bias=False))


class Layer(nn.Module):
    def __init__(self, config: PatchConfig) -> None:
        super().__init__()
        self.heads = config.heads
        self.project = nn.Linear(config.width, 3 * config.width, bias=False)
        self.merge = nn.Linear(config.width, config.width, bias=False)
        self.mlp = _mlp(config.width, config.hidden, config.width)

    def forward(self, states: Tensor, bias: Tensor, origins: slice) -> Tensor:
        """`states` is (series, patches, width). Only the patches in `origins` are computed."""
        projected = self.project(_normalised(states)).unflatten(-1, (3, self.heads, -1))
        query, key, value = projected.permute(2, 0, 3, 1, 4).contiguous()
        # With so few patches, plain products are several times faster than the fused attention kernel.
        scores = (query[:, :, origins] @ key.mT).float() * key.shape[-1] ** -0.5 + bias[:, :, origins]
        attended = scores.softmax(-1) @ value
        states = states[:, origins] + self.merge(attended.transpose(1, 2).flatten(2))
        return states + self.mlp(_normalised(states))


class Head(nn.Module):
    """Mixes levels, slopes and seasonal templates, adds a free-form path, and sets the deciles around that median.

    Weights that vary along the horizon are given at steps 1, 2, 4, 8 and so on, and interpolated in between.
    """

    def __init__(self, config: PatchConfig) -> None:
        super().__init__()
        self.knots = max(2, math.ceil(math.log2(config.output_patch)) + 1)
        knots = self.knots
        self.sizes = [knots * LEVELS, knots * SLOPES, 2 * (TEMPLATES + 1), TEMPLATES, 5 * knots, 6, 8]
        self.controls = nn.Linear(config.width, sum(self.sizes))
        self.path = nn.Linear(config.width, config.output_patch, bias=False)
        for weight in self.parameters():
            nn.init.zeros_(weight)

    def forward(self, states: Tensor, features: Features, steps: Tensor) -> tuple[Tensor, Tensor]:
        """Deciles (series, origins, 9, steps), and the smooth part of their width (series, origins, steps)."""
        controls = self.controls(states).float()
        path = nn.functional.linear(states, self.path.weight[steps]).float()
        with torch.autocast(states.device.type, enabled=False):
            return self._deciles(controls, path, features, steps + 1.0)

    def _deciles(self, controls: Tensor, path: Tensor, features: Features, ahead: Tensor) -> tuple[Tensor, Tensor]:
        level_mix, slope_mix, season_mix, season_extra, curves, couplings, gaps = controls.split(self.sizes, -1)
        position = ahead.log2()
        # (knots, steps): a product with this takes values at the knots to values at the steps.
        between = (1 - (position - torch.arange(self.knots, device=ahead.device)[:, None]).abs()).relu()
        about_mean, about_trough, bend, below, above = (curves.unflatten(-1, (5, -1)) @ between).unbind(-2)

        # One mix of templates for near steps and one for far steps. The extra choice is "no season".
        mixes = season_mix.unflatten(-1, (2, -1)).softmax(-1)[..., 1:] + EXTRA_GAIN * season_extra[..., None, :]
        near, far = (mixes @ features.templates).unbind(-2)
        season = torch.lerp(near, far, position / (self.knots - 1))
        season = season + STRETCH_GAIN * (about_mean * season + about_trough * (season - features.trough))
        level = _level(level_mix, mixes[..., 0, :], features) @ between
        slope = (slope_mix.unflatten(-1, (SLOPES, -1)) * features.slopes[..., None]).sum(-2) @ between
        trend = SLOPE_GAIN * slope * (ahead + 2) / (1 + ahead / 32).sqrt()  # damped after about 32 steps

        log_widths = torch.stack([below, above], -2).clamp(-7, 7) + 0.2 * ahead.log()  # they start by growing slowly
        width = log_widths.detach().exp().mean(-2)
        median = level + trend + season + PATH_GAIN * width * (bend + path)

        # Noise often follows the season: quiet nights, uncertain peaks.
        phase = season.detach() / (season.detach().abs() + 2)
        drivers = torch.cat([phase[..., None, :], features.scatter], -2)
        sides = (log_widths + couplings.tanh().unflatten(-1, (2, 3)) @ drivers).exp()
        return median[..., None, :] + _reach(gaps) @ sides, width


def _level(mix: Tensor, templates: Tensor, features: Features) -> Tensor:
    """The level at each knot: a mix of the past's levels, less the season that these `templates` find in them."""
    levels = features.levels - (templates[..., None] * features.level_seasons).sum(-2)
    recent_first = mix.unflatten(-1, (LEVELS, -1)) - 0.4 * torch.arange(LEVELS, device=mix.device)[:, None]
    return (recent_first.softmax(-2) * levels[..., None]).sum(-2)


def _reach(gaps: Tensor) -> Tensor:
    """(..., 9, 2): each decile's distance from the median, as a share of the width below it and of that above."""
    shares = (gaps.unflatten(-1, (2, 4)) * 0.5 + gaps.new_tensor(NORMAL_GAPS).log()).softmax(-1).cumsum(-1)
    lower, upper = shares.unbind(-2)
    none = torch.zeros_like(gaps[..., :5])
    return torch.stack([torch.cat([-lower.flip(-1), none], -1), torch.cat([none, upper], -1)], -1)


class PatchDecoder(nn.Module):
    rates: Tensor

    def __init__(self, config: PatchConfig) -> None:
        super().__init__()
        self.config = config
        self.embed = _mlp(input_size(config.patch), config.hidden, config.width)
        self.skip = nn.Linear(input_size(config.patch), config.width, bias=False)
        self.layers = nn.ModuleList(Layer(config) for _ in range(config.layers))
        self.head = Head(config)
        # Made here, on the CPU: `logspace` has no kernel for Apple silicon.
        self.register_buffer("rates", torch.logspace(0, -6, config.heads, base=2), persistent=False)

    def forward(self, features: Features, steps: Tensor, origins: slice) -> tuple[Tensor, Tensor]:
        """See `Head.forward`. `steps` and `origins` are those that the features were made for."""
        states = self.embed(features.inputs) + self.skip(features.inputs)
        bias = self._bias(states.shape[1], states.device)
        for layer in self.layers:
            states = layer(states, bias, origins if layer is self.layers[-1] else slice(None))
        return self.head(0.5 * _normalised(states), features, steps)

    def _bias(self, patches: int, device: torch.device) -> Tensor:
        """Causal attention in which each head discounts old patches at its own rate (ALiBi)."""
        order = torch.arange(patches, device=device)
        age = order[:, None] - order
        return (-self.rates[:, None, None] * age).masked_fill(age < 0, -math.inf)[None]
