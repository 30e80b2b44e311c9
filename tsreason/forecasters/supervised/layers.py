"""The pieces that TFT and TimesNet share: window scaling, dropout and the decile output."""

from statistics import NormalDist

import torch
from torch import Tensor, nn

from tsreason.records import DECILES


def standardise(window: Tensor, floor: float) -> tuple[Tensor, Tensor, Tensor]:
    """Scale (batch, steps, channels) by each sample's own mean and deviation, and return those too. NaN stays NaN.

    `floor` is added to the variance. A window with under two readings keeps the scale that it came in.
    """
    mean = window.nanmean(1, keepdim=True).nan_to_num()
    variance = (window - mean).square().nanmean(1, keepdim=True)
    readings = (~window.isnan()).sum(1, keepdim=True)
    deviation = torch.where(readings > 1, (variance + floor).sqrt(), 1.0)
    return (window - mean) / deviation, mean, deviation


class Dropout(nn.Module):
    """Dropout that cuts each 64-bit random number into four draws, since drawing is most of its cost on a CPU."""

    def __init__(self, rate: float) -> None:
        super().__init__()
        self.rate = rate

    def forward(self, values: Tensor) -> Tensor:
        if not self.training or not self.rate or values.device.type != "cpu":
            return nn.functional.dropout(values, self.rate, self.training)
        words = torch.empty(-(-values.numel() // 4), dtype=torch.int64).random_(-(2**63), None)
        draws = words.view(torch.int16)[: values.numel()].view(values.shape)
        kept = draws.ge_(round(self.rate * 2**16) - 2**15)
        return values * kept.to(values.dtype).div_(1 - self.rate)


class DecileHead(nn.Module):
    """A linear map from (..., width) to (..., channels, 9), written as a centre and each decile's offset from it.

    The offsets start as a normal distribution's, so that even a short training gives sensible intervals.
    """

    def __init__(self, width: int, channels: int) -> None:
        super().__init__()
        self.centre = nn.Linear(width, channels)
        self.offset_weight = nn.Parameter(torch.zeros(channels, len(DECILES), width))
        spread = NormalDist(0, 0.6)
        self.offset_bias = nn.Parameter(torch.tensor([spread.inv_cdf(level) for level in DECILES]).repeat(channels, 1))

    def forward(self, features: Tensor) -> Tensor:
        weight = (self.centre.weight[:, None] + self.offset_weight).flatten(0, 1)
        bias = (self.centre.bias[:, None] + self.offset_bias).flatten()
        return nn.functional.linear(features, weight, bias).float().unflatten(-1, (-1, len(DECILES)))
