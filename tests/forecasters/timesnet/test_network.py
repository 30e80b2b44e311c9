import pytest
import torch
from torch.nn import functional as F

from tsreason.forecasters.supervised.layers import Dropout
from tsreason.forecasters.timesnet.network import TimesBlock, TimesNetNetwork, find_periods


def inception_as_published(layer, grid):
    pairs = zip(layer.kernels, layer.biases, strict=True)
    return torch.stack([F.conv2d(grid, kernel, bias, padding="same") for kernel, bias in pairs]).mean(0)


def block_as_published(block, series):
    """One sample, one period and one kernel at a time."""
    results = []
    for sample in series:
        steps, width = sample.shape
        amplitudes = torch.fft.rfft(sample, dim=0).abs().mean(1)
        frequencies = amplitudes[1:].topk(block.periods).indices + 1
        total = sample
        for frequency, weight in zip(frequencies.tolist(), amplitudes[frequencies].softmax(0), strict=True):
            period = steps // frequency
            grid = F.pad(sample.T, (0, -steps % period)).reshape(1, width, -1, period)
            grid = inception_as_published(block.narrow, F.gelu(inception_as_published(block.widen, grid)))
            total = total + weight * grid.reshape(width, -1).T[:steps]
        results.append(total)
    return torch.stack(results)


@pytest.mark.parametrize("steps", [12, 47, 96])
def test_merged_cropped_and_grouped_convolutions_equal_the_published_block(steps):
    torch.manual_seed(0)
    block = TimesBlock(width=4, hidden=6, periods=5, kernels=6)
    torch.nn.init.normal_(block.widen.biases)
    series = torch.randn(5, steps, 4, requires_grad=True)
    fast, plain = block(series), block_as_published(block, series)
    torch.testing.assert_close(fast, plain, atol=1e-4, rtol=1e-4)
    wanted = [series, *block.parameters()]
    gradients = [torch.autograd.grad(output.square().mean(), wanted) for output in (fast, plain)]
    torch.testing.assert_close(*gradients, atol=1e-4, rtol=1e-3)


def test_each_sample_finds_its_own_periods():
    steps = torch.arange(96.0)
    series = torch.stack([size * torch.sin(2 * torch.pi * steps / period) for period, size in [(24, 1), (8, 50)]])
    periods, weights = find_periods(series[..., None] + 100, 2)
    assert periods[:, 0].tolist() == [24, 8]
    torch.testing.assert_close(weights.sum(1), torch.ones(2))


def test_a_sample_depends_on_its_channels_and_not_on_its_batch_mates():
    torch.manual_seed(0)
    size = {"width": 8, "hidden": 8, "blocks": 2, "periods": 3, "kernels": 3, "dropout": 0.1}
    network = TimesNetNetwork(channels=3, marks=1, context=24, horizon=8, **size).eval()
    values, marks = torch.randn(6, 24, 3), torch.rand(6, 24, 1)
    together = network(values, marks)
    assert together.shape == (6, 8, 3, 9)
    torch.testing.assert_close(network(values[:1], marks[:1])[0], together[0], atol=1e-5, rtol=1e-5)
    values[0, :, 2] = torch.randn(24)
    assert (network(values, marks)[0, :, 0] - together[0, :, 0]).abs().max() > 1e-2


def test_dropout_drops_its_share_and_keeps_the_mean():
    torch.manual_seed(0)
    dropped = Dropout(0.1)(torch.ones(100_001))
    assert (dropped == 0).float().mean() == pytest.approx(0.1, abs=0.004)
    assert dropped.mean() == pytest.approx(1, abs=0.005)
    assert Dropout(0.1).eval()(torch.ones(9)).sum() == 9
