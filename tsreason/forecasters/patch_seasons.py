"""Seasonal templates: what the last cycles of each candidate period, less their trend, say about a step."""

import torch
from torch import Tensor

from tsreason.forecasters.patch_past import TINY, Past
from tsreason.forecasters.patch_periods import Periods

MAIN_CYCLES = 14
LONG_CYCLES = 5
SLOW_CYCLES = 3
# How fast each template forgets older cycles. The first is the last cycle alone.
MAIN_MEMORY = (0.02, 0.55, 0.8, 0.97)
LONG_MEMORY = (0.02, 0.85)
SLOW_MEMORY = (0.8,)
TEMPLATES = len(MAIN_MEMORY) + len(LONG_MEMORY) + len(SLOW_MEMORY) + 4  # three outlier-proof ones, and a growing one


class Cycles:
    """The cycles of one period that lead up to each patch's end, newest first. `period` is (series, patches)."""

    def __init__(self, past: Past, period: Tensor, count: int, memories: tuple[float, ...]) -> None:
        self.past, self.period = past, period[..., None]
        self.ends = past.ends[..., None]
        self.stops = self.ends - self.period * torch.arange(count)
        # A cycle cut short by the start of the series takes its level from the first whole one.
        starts = torch.maximum(self.stops - self.period, past.first[..., None])
        stops = torch.minimum(starts + self.period, self.ends)
        self.levels = past.mean(starts, stops)
        centres = (starts + stops - 1) / 2
        newer, older = (torch.arange(count) - 1).clamp_min(0), (torch.arange(count) + 1).clamp_max(count - 1)
        run = torch.maximum(centres[..., newer] - centres[..., older], self.period / 2)
        self.slopes = (self.levels[..., newer] - self.levels[..., older]) / run
        self.at_stops = self.levels + self.slopes * (self.stops - centres)
        self.drift = (self.levels[..., :1] - self.levels) / torch.maximum(centres[..., :1] - centres, self.period / 2)
        self.memory = (torch.tensor(memories)[:, None] ** torch.arange(count)).clamp_min(1e-7)

    def swings(self, offsets: Tensor, patches: slice, smooth: bool = False) -> tuple[Tensor, Tensor]:
        """Each cycle's departure from trend at the phase of `offsets` (0 is the first step ahead), with its weight.

        Both are (series, patches, cycles, offsets).
        """
        period = self.period[:, patches]
        back = (offsets % period - period)[..., None, :]
        steps = self.stops[:, patches, :, None] + back
        inside = steps.clamp_min(0).flatten(1)
        weights = self.past.weights.gather(1, inside).view(steps.shape) * (steps >= 0)
        if smooth:
            reach = (period[..., None] // 20).clamp_min(1)
            values = self.past.mean(steps - reach, torch.minimum(steps + reach + 1, self.ends[:, patches, None]))
        else:
            values = self.past.values.gather(1, inside).view(steps.shape)
        trend = torch.addcmul(self.at_stops[:, patches, :, None], self.slopes[:, patches, :, None], back.float())
        return values.sub_(trend), weights

    def blend(self, swings: Tensor, weights: Tensor, behind: bool) -> tuple[Tensor, Tensor]:
        """One template for each memory, then an outlier-proof one; and how far the cycles disagree at each phase.

        Steps `behind` the origin are explained by the cycles before their own, as steps ahead must be.
        """
        memory = self.memory
        if behind:
            memory = torch.cat([torch.full_like(memory[:, :1], 1e-5), memory[:, :-1]], 1)
        means = (memory @ (swings * weights)) / (memory @ weights).add_(TINY)
        weights = weights * memory[-1, :, None]
        distance = (swings - means[..., -1:, :]).abs_()
        scatter = (distance * weights).sum(-2, keepdim=True) / weights.sum(-2, keepdim=True).add_(TINY)
        weights *= (scatter + TINY) / distance.add_(0.2 * scatter + TINY)
        robust = (swings * weights).sum(-2, keepdim=True) / weights.sum(-2, keepdim=True).add_(TINY)
        return torch.cat([means, robust], -2), scatter


class Seasons:
    def __init__(self, past: Past, periods: Periods) -> None:
        self.main = Cycles(past, periods.main, MAIN_CYCLES, MAIN_MEMORY)
        self.long = Cycles(past, periods.long, LONG_CYCLES, LONG_MEMORY)
        self.slow = Cycles(past, periods.slow, SLOW_CYCLES, SLOW_MEMORY)
        # Swings that grow with the level: how much each old cycle's must be enlarged to fit today's.
        zero = (past.start / past.unit).clamp(-1e6, 1e6).float()[..., None]
        sizes = (self.main.levels + zero).abs() + 0.05 * past.spread[..., None]
        self.growth = (sizes[..., :1] / sizes).clamp(0.2, 5)

    def templates(self, offsets: Tensor, patches: slice, behind: bool) -> tuple[Tensor, Tensor]:
        """(series, patches, TEMPLATES, offsets), and the scatter of the main and long cycles (..., 2, offsets)."""
        swings, weights = self.main.swings(offsets, patches)
        main, main_scatter = self.main.blend(swings, weights, behind)
        weights *= 0.85 ** torch.arange(MAIN_CYCLES)[:, None]
        if behind:
            weights[..., 0, :] *= 1e-5
        grown = (swings * weights * self.growth[:, patches, :, None]).sum(-2) / (weights.sum(-2) + TINY)
        long, long_scatter = self.long.blend(*self.long.swings(offsets, patches), behind)
        slow, _ = self.slow.blend(*self.slow.swings(offsets, patches, smooth=True), behind)
        return torch.cat([main, grown[..., None, :], long, slow], -2), torch.cat([main_scatter, long_scatter], -2)
