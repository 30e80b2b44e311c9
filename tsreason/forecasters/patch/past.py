"""A batch of histories as each patch may see it: scaled, with gaps weighted out, and with running statistics."""

import torch
from torch import Tensor
from torch.nn.functional import pad

GAP_WEIGHT = 1e-4  # a gap holds the reading before it, which counts only where a window has nothing else
TINY = 1e-12


class Past:
    """`values` is (series, patches * patch) in float64, NaN where missing.

    Values are moved and scaled by `start` and `unit` only so that float32 can hold them. Every feature is a ratio in
    which `unit` cancels, so no patch learns anything of what follows it.
    """

    def __init__(self, values: Tensor, patch: int) -> None:
        count, length = values.shape
        self.patch = patch
        values = _begun(values, patch)
        self.seen = ~values.isnan()
        steps = torch.arange(length)
        self.first = self.seen.byte().argmax(1, keepdim=True)
        self.start = values.gather(1, self.first)
        moved = (values - self.start).nan_to_num(0.0)
        reach = moved.abs().amax(1, keepdim=True)
        self.unit = reach.where(reach > 0, 1.0)
        self.zero = (-self.start / self.unit).clamp(-1e6, 1e6).float()  # where the series' own zero now lies
        exact = (moved / self.unit).gather(1, (steps * self.seen).cummax(1).values)
        weights = self.seen.double().clamp_min(GAP_WEIGHT) * (steps >= self.first)
        self._sums, self._totals = pad((exact * weights).cumsum(1), (1, 0)), pad(weights.cumsum(1), (1, 0))
        self.values, self.weights = exact.float(), weights.float()

        # From here on, one entry for each patch: (series, patches).
        self.ends = torch.arange(patch, length + 1, patch).expand(count, -1)  # one past the patch's last step
        self.span = self.ends - self.first
        totals = self._totals[:, patch::patch]
        variance = self.running(exact.square() * weights) / totals - (self._sums[:, patch::patch] / totals).square()
        self.varies = variance > TINY**2
        self.spread = variance.clamp_min(TINY**2).sqrt().float()
        self.last = self.values[:, patch - 1 :: patch]
        self.lowest = self.patches(self.values).amin(-1).cummin(-1).values
        self.moved = self.seen & (steps > self.first)
        self.changes = pad(exact.diff(), (1, 0)).float()
        self.moves = self.running(self.moved.float()).clamp_min(1)

    def patches(self, steps: Tensor) -> Tensor:
        return steps.unflatten(-1, (-1, self.patch))

    def running(self, steps: Tensor) -> Tensor:
        """The sum of (series, steps) up to the end of each patch."""
        return self.patches(steps).sum(-1).cumsum(-1)

    def mean(self, starts: Tensor, stops: Tensor) -> Tensor:
        """The mean of each window, shaped (series, ...). A window before the first reading gives that reading."""
        low, high = starts.flatten(1).clamp_min(0), stops.flatten(1).clamp_min(0)
        total = self._totals.gather(1, high) - self._totals.gather(1, low)
        return ((self._sums.gather(1, high) - self._sums.gather(1, low)) / (total + TINY)).float().view(starts.shape)


def _begun(values: Tensor, patch: int) -> Tensor:
    """Every statistic needs a reading to start from, so a wholly missing first patch borrows the next one."""
    empty = values[:, :patch].isnan().all(1)
    if empty.any():
        values, late = values.clone(), values[empty]
        values[empty, patch - 1] = late.gather(1, late.isnan().byte().argmin(1, keepdim=True))[:, 0].nan_to_num(0.0)
    return values
