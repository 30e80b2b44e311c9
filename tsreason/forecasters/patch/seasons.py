"""Seasonal templates: what the last cycles of each candidate period, less their trend, say about a step."""

import torch
from torch import Tensor
from torch.nn.functional import pad

from tsreason.forecasters.patch.past import TINY, Past
from tsreason.forecasters.patch.periods import Periods

MAIN_CYCLES = 14
LONG_CYCLES = 5
SLOW_CYCLES = 3
SLIP = 3  # the most steps by which an old cycle is moved to line up with the present
MATCHED_STEPS = 48
# How fast each template forgets older cycles. The first is the last cycle alone.
MAIN_MEMORY = (0.02, 0.55, 0.8, 0.97)
LONG_MEMORY = (0.02, 0.85)
SLOW_MEMORY = (0.8,)
TEMPLATES = len(MAIN_MEMORY) + len(LONG_MEMORY) + len(SLOW_MEMORY) + 4  # three outlier-proof ones, and a growing one


class Cycles:
    """The cycles of one period that lead up to each patch's end, newest first. `period` is (series, patches)."""

    def __init__(self, past: Past, period: Tensor, count: int, memories: tuple[float, ...], align: bool) -> None:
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
        self.slips = self._slips() if align else torch.zeros_like(self.stops)
        self.memory = (torch.tensor(memories)[:, None] ** torch.arange(count)).clamp_min(1e-7)

    def _slips(self) -> Tensor:
        """How far each cycle is out of step, as after a change of the clocks or rows left out of a file.

        The latest changes are matched against those one cycle earlier, two cycles earlier and so on.
        """
        width = MATCHED_STEPS + 2 * SLIP
        stretches = pad(self.past.changes, (width, SLIP)).unfold(1, width, 1)  # each ends just before its index
        rows = torch.arange(len(stretches))[:, None, None]
        earlier = stretches[rows, (self.stops - self.period + SLIP).clamp_min(0)].unfold(-1, MATCHED_STEPS, 1)
        errors = (earlier - stretches[rows, self.ends][..., None, 2 * SLIP :]).square_().sum(-1)
        least, best = errors.min(-1)
        return (best - SLIP) * ((least < 0.55 * errors[..., SLIP]) & (self.period >= 20))

    def swings(self, offsets: Tensor, patches: slice, behind: bool, smooth: bool = False) -> tuple[Tensor, Tensor]:
        """Each cycle's departure from trend at the phase of `offsets` (0 is the first step ahead), with its weight.

        Both are (series, patches, cycles, offsets).
        """
        period = self.period[:, patches]
        back = (offsets % period - period)[..., None, :]
        slips = pad(self.slips[:, patches, :-1], (1, 0)) if behind else self.slips[:, patches]
        steps = torch.minimum((self.stops[:, patches] + slips)[..., None] + back, self.ends[:, patches, None] - 1)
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
        self.main = Cycles(past, periods.main, MAIN_CYCLES, MAIN_MEMORY, align=True)
        self.long = Cycles(past, periods.long, LONG_CYCLES, LONG_MEMORY, align=True)
        self.slow = Cycles(past, periods.slow, SLOW_CYCLES, SLOW_MEMORY, align=False)
        # Swings that grow with the level: how much each old cycle's must be enlarged to fit today's.
        sizes = (self.main.levels - past.zero[..., None]).abs() + 0.05 * past.spread[..., None]
        self.growth = (sizes[..., :1] / sizes).clamp(0.2, 5)

    def templates(self, offsets: Tensor, patches: slice, behind: bool) -> tuple[Tensor, Tensor]:
        """(series, patches, TEMPLATES, offsets), and the scatter of the main and long cycles (..., 2, offsets)."""
        swings, weights = self.main.swings(offsets, patches, behind)
        main, main_scatter = self.main.blend(swings, weights, behind)
        weights *= 0.85 ** torch.arange(MAIN_CYCLES)[:, None]
        if behind:
            weights[..., 0, :] *= 1e-5
        grown = (swings * weights * self.growth[:, patches, :, None]).sum(-2) / (weights.sum(-2) + TINY)
        long, long_scatter = self.long.blend(*self.long.swings(offsets, patches, behind), behind)
        slow, _ = self.slow.blend(*self.slow.swings(offsets, patches, behind, smooth=True), behind)
        return torch.cat([main, grown[..., None, :], long, slow], -2), torch.cat([main_scatter, long_scatter], -2)
