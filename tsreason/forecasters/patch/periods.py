"""Three candidate periods for each patch, found from that patch's own past."""

from functools import lru_cache
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn.functional import pad

from tsreason.forecasters.patch.past import TINY, Past

LONGEST = 704  # a week of quarter hours fits
COMBED = 176  # periods up to here also draw evidence from their multiples
SHORT_LAGS = 14
# Periods that clocks and calendars make common, which therefore need less evidence.
CALENDAR = (4, 7, 12, 24, 48, 52, 96, 144, 168, 288, 336, 364, 365, 672)
DAYS = (24, 48, 96)  # seven of these are likely to be a week
CLUES = 2 * SHORT_LAGS + 3 * 11 + 5


class Periods(NamedTuple):
    """Each is (series, patches)."""

    main: Tensor  # such as a day
    long: Tensor  # a multiple of the main period, such as a week
    slow: Tensor  # the best period of the values themselves rather than of their changes, such as a year
    clues: Tensor  # (series, patches, CLUES): the evidence, for the network to weigh


def find_periods(past: Past) -> Periods:
    lags = min(LONGEST, max(past.values.shape[1], 32))
    searched, latest = _searches(past.ends.shape[1])
    span = past.span[:, searched, None]
    correlation = _correlations(past, searched, lags)  # (2, series, searches, lags + 1)
    candidates = torch.arange(1, lags + 1)
    of_changes, of_values = _lag_scores(correlation, candidates)

    comb, calendar, multiples = _tables(lags)
    pairs = (span.float() - candidates).clamp_min_(0)
    support = _combed(pairs, comb).add_(1e-3)
    doubt = support.rsqrt()
    strength = _combed((of_changes + of_values).mul_(pairs), comb).div_(support)
    barred = (pairs < (0.2 * candidates).clamp_min(3)) * -100.0
    barred[..., 0] = -200.0

    rarity = candidates / span  # a period seen only once or twice is easily a coincidence
    gain = torch.addcmul(strength, doubt, 2.2 * calendar - 2.6).add_(barred)
    proven = torch.addcmul(gain, rarity, 0.45 * calendar - 0.8)
    main = (proven.relu() * (candidates**-0.25 * (1 + 0.15 * calendar)) + 0.01 * (proven - rarity)).max(-1).indices + 1
    long = (torch.addcmul(gain, rarity, 0.1 * calendar - 0.1) + multiples[main]).max(-1).indices + 1
    smooth = torch.addcmul(of_values, doubt + 0.1 * rarity, calendar - 2.0).add_(barred)[..., 7:]
    slow = (smooth + (0.04 * calendar - 0.04 * candidates.log())[7:]).max(-1).indices + 8

    chosen = torch.stack([main, long, slow], -1)
    repeats = (chosen[..., None] * torch.arange(1, 4)).flatten(-2).clamp_max(lags).expand(2, -1, -1, -1)
    shown = torch.cat([correlation[..., 1 : SHORT_LAGS + 1], correlation.gather(-1, repeats)], -1)
    clues = [
        *(2 * shown),
        strength.gather(-1, chosen - 1),
        gain.gather(-1, chosen - 1).clamp_min(-1),
        calendar[chosen - 1],
        chosen.log() / 2 - 1.5,
        (span / chosen).log().clamp(-1, 4) / 2,
        torch.stack([main == 4, main == 7, main == 12, long == 7 * main, slow == main], -1).float(),
    ]
    return Periods(*(found[:, latest] for found in (main, long, slow, torch.cat(clues, -1))))


def _lag_scores(correlation: Tensor, candidates: Tensor) -> tuple[Tensor, Tensor]:
    """A period is a lag that matches better than the lags around it do. Smoothness or a trend alone scores nothing."""
    mismatch = 1 - correlation
    area = mismatch.cumsum(-1).sub_(mismatch, alpha=0.5)
    low = candidates // 2
    high = (low + candidates).clamp_max(len(candidates))
    before = area[0, ..., 1:] / candidates
    around = (area[1].index_select(-1, high) - area[1].index_select(-1, low)) / (high - low)
    of_changes = (1 - mismatch[0, ..., 1:] / (before + 1e-3)).clamp_min_(-0.3)
    of_values = (1 - mismatch[1, ..., 1:] / (around + 1e-3)).clamp_min_(-0.3)
    return of_changes, of_values


def _searches(patches: int) -> tuple[list[int], Tensor]:
    """Where to search afresh (1, 2, 3, 4, 6, 8, 12 and so on, and the last), and each patch's latest search."""
    searched = [count - 1 for count in range(1, patches + 1) if count == patches or count // (count & -count) in (1, 3)]
    return searched, torch.bucketize(torch.arange(patches), torch.tensor(searched), right=True) - 1


def _signals(past: Past) -> Tensor:
    """The changes, and the values less their recent mean: (2, series, steps), with outliers clipped."""
    drift = past.running(past.changes) / past.moves
    changes = (past.patches(past.changes) - drift[..., None]) * past.patches(past.moved)
    stops = torch.arange(1, past.values.shape[1] + 1).expand_as(past.values)
    swings = past.patches((past.values - past.mean(stops - 96, stops)) * past.moved)
    signals = torch.stack([changes, swings])
    size = signals.abs().sum(-1).cumsum(-1) / past.moves
    return (signals / (size[..., None] + TINY)).clamp(-4, 4).flatten(-2)


def _correlations(past: Past, searched: list[int], lags: int) -> Tensor:
    """Each signal's correlation with itself at lags 0 to `lags`, over all steps up to each searched patch's end."""
    signals = _signals(past)
    energy = pad(signals.square().cumsum(-1), (1, 0))
    skipped = energy.gather(-1, (past.first + torch.arange(lags + 1)).clamp_max(signals.shape[-1]).expand(2, -1, -1))
    correlations = signals.new_zeros(*signals.shape[:2], len(searched), lags + 1)
    for position, patch in enumerate(searched):
        end = (patch + 1) * past.patch
        reach = min(lags + 1, end)
        spectrum = torch.fft.rfft(signals[..., :end], 2 * end)
        products = torch.fft.irfft(spectrum * spectrum.conj(), 2 * end)[..., :reach]
        earlier = energy[..., end - reach + 1 : end + 1].flip(-1)
        later = (energy[..., end, None] - skipped[..., :reach]).clamp_min_(0)
        correlations[..., position, :reach] = products / (0.5 * (earlier + later) + 1e-2)
    return correlations


def _combed(by_lag: Tensor, comb: Tensor) -> Tensor:
    return torch.cat([by_lag @ comb, by_lag[..., comb.shape[1] :]], -1)


@lru_cache(maxsize=32)
def _tables(lags: int) -> tuple[Tensor, Tensor, Tensor]:
    """The weights that sum a period's multiples, the calendar's periods, and each main period's long candidates."""
    candidates = torch.arange(1, lags + 1)
    ratio = candidates[:, None] / candidates  # (lag, period)
    whole = candidates[:, None] % candidates == 0
    comb = (whole * 0.85 ** (ratio - 1))[:, :COMBED].contiguous()
    calendar = torch.isin(candidates, torch.tensor(CALENDAR)).float()
    week = (ratio == 7) * torch.where(torch.isin(candidates, torch.tensor(DAYS)), 0.3, 0.05)
    multiples = torch.where(whole & (ratio > 1), week + 0.04 * calendar[:, None] - 0.02 * ratio.log(), -50)
    return comb, calendar, pad(multiples.T, (0, 0, 1, 0)).contiguous()
