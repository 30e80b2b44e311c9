"""TimesNet (Wu et al., 2023), with periods chosen for each sample on its own."""

import math

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from tsreason.forecasters.supervised.layers import DecileHead, Dropout, standardise

VARIANCE_FLOOR = 1e-5
NEGLIGIBLE_WEIGHT = 1e-7  # below single precision, which a clear season's rivals often are


def find_periods(series: Tensor, count: int) -> tuple[Tensor, Tensor]:
    """The strongest periods of each sample in (batch, steps, width), and their weights: both (batch, count)."""
    steps = series.shape[1]
    # The paper's code also averages over the batch, which lets overlapping windows see each other's future.
    amplitudes = torch.fft.rfft(series.float().transpose(1, 2))[..., 1:].abs().mean(1)
    strongest, frequencies = amplitudes.topk(min(count, amplitudes.shape[1]))
    return steps // (frequencies + 1), strongest.softmax(1)


def fold(series: Tensor, period: int) -> Tensor:
    """(batch, steps, width) as (batch, width, cycles, period), channels last, with zeros ending the last cycle."""
    batch, steps, width = series.shape
    if steps % period:
        series = F.pad(series, (0, 0, 0, -steps % period))
    return series.reshape(batch, -1, period, width).permute(0, 3, 1, 2)


class Inception(nn.Module):
    """The mean of square convolutions of sizes 1, 3, 5 and so on, which is one convolution with the mean kernel."""

    def __init__(self, inputs: int, outputs: int, kernels: int, gain: float = 1.0) -> None:
        super().__init__()
        sizes = range(1, 2 * kernels, 2)
        self.kernels = nn.ParameterList(
            torch.randn(outputs, inputs, size, size) * gain * math.sqrt(2 / outputs) / size for size in sizes
        )
        self.biases = nn.Parameter(torch.zeros(kernels, outputs))

    def merged(self) -> tuple[Tensor, Tensor]:
        total = self.kernels[0]
        for kernel in list(self.kernels)[1:]:
            total = F.pad(total, (1, 1, 1, 1)) + kernel
        return (total / len(self.kernels)).contiguous(memory_format=torch.channels_last), self.biases.mean(0)


def convolve(grid: Tensor, kernel: Tensor, bias: Tensor) -> Tensor:
    """A convolution that keeps the grid's size, without the taps that could only ever meet padding."""
    centre = kernel.shape[-1] // 2
    down, across = (min(centre, size - 1) for size in grid.shape[2:])
    cropped = kernel[..., centre - down : centre + down + 1, centre - across : centre + across + 1]
    return F.conv2d(grid, cropped, bias, padding=(down, across))


class TimesBlock(nn.Module):
    def __init__(self, width: int, hidden: int, periods: int, kernels: int) -> None:
        super().__init__()
        self.periods = periods
        self.widen = Inception(width, hidden, kernels)
        self.narrow = Inception(hidden, width, kernels, gain=0.1)

    def forward(self, series: Tensor) -> Tensor:
        """(batch, steps, width) to the same shape. Samples that fold by the same period share a call."""
        periods, weights = find_periods(series, self.periods)
        (widen, widen_bias), (narrow, narrow_bias) = self.widen.merged(), self.narrow.merged()
        used = (~(weights.flatten() < NEGLIGIBLE_WEIGHT)).nonzero()[:, 0]
        sorted_periods, places = periods.flatten()[used].sort(stable=True)
        order = used[places]
        distinct, counts = sorted_periods.unique_consecutive(return_counts=True)
        samples = order // periods.shape[1]
        groups = series.index_select(0, samples).split(counts.tolist())
        unfolded = []
        for period, group in zip(distinct.tolist(), groups, strict=True):
            grid = fold(group, period)
            if grid.shape[2] > period:  # CPU kernels run twice as fast along rows, so a tall grid is laid on its side
                grid = grid.mT.contiguous(memory_format=torch.channels_last)
                grid = convolve(F.gelu(convolve(grid, widen.mT, widen_bias)), narrow.mT, narrow_bias).mT
            else:
                grid = convolve(F.gelu(convolve(grid, widen, widen_bias)), narrow, narrow_bias)
            unfolded.append(grid.permute(0, 2, 3, 1).flatten(1, 2)[:, : series.shape[1]])
        return series.index_add(0, samples, torch.cat(unfolded) * weights.flatten()[order, None, None])


class TimesNetNetwork(nn.Module):
    positions: Tensor

    def __init__(
        self,
        *,
        channels: int,
        marks: int,
        context: int,
        horizon: int,
        width: int,
        hidden: int,
        blocks: int,
        periods: int,
        kernels: int,
        dropout: float,
    ) -> None:
        super().__init__()
        self.horizon = horizon
        angles = torch.arange(context)[:, None] * 1e4 ** (-torch.arange(0, width, 2) / width)
        positions = torch.stack([angles.sin(), angles.cos()], -1).flatten(1)[:, :width]
        self.register_buffer("positions", positions, persistent=False)
        # A convolution of three steps over the values and a linear map of the calendar marks, as one product.
        self.embedding = nn.Parameter(torch.zeros(width, 3 * channels + marks))
        self.dropout = Dropout(dropout)
        self.extend = nn.Linear(context, context + horizon)
        self.blocks = nn.ModuleList(TimesBlock(width, hidden, periods, kernels) for _ in range(blocks))
        self.norm = nn.LayerNorm(width)
        self.head = DecileHead(width, channels)
        self._start_from_the_mean(channels, context)

    @torch.no_grad()
    def _start_from_the_mean(self, channels: int, context: int) -> None:
        """Start as a model that keeps the past as it is, and forecasts each channel by its own mean.

        From random weights, the first periods found are noise, and a channel's forecast keeps traces of the others.
        """
        directions = torch.randn(len(self.embedding), channels)
        if len(directions) >= channels + 2:  # clear of what layer normalisation removes and the positions add
            taken = torch.linalg.qr(torch.stack([torch.ones(len(directions)), self.positions.mean(0)], 1)).Q
            directions -= taken @ (taken.T @ directions)
        left, _, right = torch.linalg.svd(directions, full_matrices=False)
        self.embedding[:, channels : 2 * channels] = left @ right
        self.head.centre.weight.copy_((left @ right).T)
        self.extend.weight.copy_(torch.cat([torch.eye(context), torch.full((self.horizon, context), 1 / context)]))
        self.extend.bias.zero_()
        self.head.centre.bias.zero_()

    def forward(self, values: Tensor, marks: Tensor) -> Tensor:
        """Values (batch, context, channels) and marks (batch, context, marks) to (batch, horizon, channels, 9)."""
        scaled, mean, deviation = standardise(values, VARIANCE_FLOOR)
        series = self._embed(scaled, marks)
        for block in self.blocks:
            series = self.norm(block(series))
        return self.head(series[:, -self.horizon :]) * deviation[..., None] + mean[..., None]

    def periods(self, values: Tensor, marks: Tensor) -> tuple[Tensor, Tensor]:
        """The periods that each block folds by, and their weights: both (batch, blocks, periods)."""
        series = self._embed(standardise(values, VARIANCE_FLOOR)[0], marks)
        found = []
        for block in self.blocks:
            found.append(find_periods(series, block.periods))  # type: ignore[arg-type]
            series = self.norm(block(series))
        periods, weights = zip(*found, strict=True)
        return torch.stack(periods, 1), torch.stack(weights, 1)

    def _embed(self, scaled: Tensor, marks: Tensor) -> Tensor:
        scaled = scaled.nan_to_num()
        inputs = torch.cat([scaled.roll(1, 1), scaled, scaled.roll(-1, 1), marks], -1)
        embedded = self.dropout(F.linear(inputs, self.embedding) + self.positions)
        return self.extend(embedded.transpose(1, 2)).transpose(1, 2).float().contiguous()
