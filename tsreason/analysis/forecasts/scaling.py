"""What each forecast's errors are divided by, and the two limits that keep one odd case from deciding every score."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from tsreason.analysis.forecasts import metrics
from tsreason.records import Dataset, Floats, ForecastTarget, Item

ODD = 10  # times the scaled error that a naive forecast has in the usual series' worst window
# Odd series are rescaled only if they hold this much of all scaled error. A large benchmark keeps its usual MASE.
ONE_OUTWEIGHS, ALL_OUTWEIGH = 0.05, 0.25
WILD = 100  # times a naive forecast's error: no scaled error counts for more, as in fev


@dataclass(frozen=True, eq=False)
class Scaling:
    """Arrays have a place for every item, with NaN for a question and for a constant history."""

    scales: Floats
    ceilings: Floats  # of a scaled error
    odd_series: tuple[str, ...]


def parts(data: Dataset, item: Item[ForecastTarget]) -> tuple[Floats, Floats]:
    """A forecast item's history and truth."""
    values, origin = data.series[item.series_ids[0]].values, item.target.origin
    return values[:origin], values[origin : origin + item.target.horizon]


def _naive_error(history: Floats, truth: Floats, season: int) -> float:
    """The MAE of repeating the last season. It judges how hard an item is, and depends on no model in the run."""
    last = history[-season:] if len(history) >= season else history[-1:]
    repeated = last[np.arange(len(truth)) % len(last)]
    if np.isnan(repeated).any():
        repeated = np.where(np.isnan(repeated), history[~np.isnan(history)][-1], repeated)
    errors = np.abs(truth - repeated)
    errors = errors[~np.isnan(errors)]
    return float(errors.mean()) if len(errors) else np.nan


def _growth(data: Dataset, naive: Floats) -> Floats:
    """By how much each window's scale must grow so that no odd series outweighs the rest. It is 1 for most.

    A product that is launched in the last window has a scale near zero, and would otherwise decide every score.
    """
    growth, by_series = np.ones(len(naive)), defaultdict(list)
    for position in np.flatnonzero(~np.isnan(naive)).tolist():
        by_series[data.items[position].series_ids[0]].append(position)
    if not by_series:
        return growth
    worst = sorted(naive[own].max() for own in by_series.values())
    usual_worst, typical = max(worst[(len(worst) - 1) // 2], 1.0), max(float(np.nanmedian(naive)), 1.0)
    # A window's text may announce its large change, and that is what a caption's benefit is made of.
    captioned = [at for at, item in data.having(ForecastTarget).items() if item.target.captions]
    factors = np.where(np.isin(np.arange(len(naive)), captioned), WILD, ODD)
    is_odd = naive > factors * usual_worst
    odd = [own for own in by_series.values() if is_odd[own].any()]
    shares = np.array([naive[own].sum() for own in odd]) / np.nansum(naive)
    if (shares > ONE_OUTWEIGHS).any() or shares.sum() > ALL_OUTWEIGH:
        windows = np.concatenate(odd)
        growth[windows] = np.maximum(naive[windows] / typical, 1.0)
    return growth


def scaling(data: Dataset) -> Scaling:
    scales, naive = np.full((2, len(data.items)), np.nan)
    forecasts = data.having(ForecastTarget)
    for position, item in forecasts.items():
        history, truth = parts(data, item)
        scales[position] = scale = metrics.seasonal_scale(history, item.target.season)
        if scale > 0:
            naive[position] = _naive_error(history, truth, item.target.season) / scale
    # In generated data, large errors are the planted effects that the task is about.
    planted = any(item.target.effect for item in forecasts.values())
    growth = np.ones(len(naive)) if planted else _growth(data, naive)
    odd = dict.fromkeys(data.items[position].series_ids[0] for position in np.flatnonzero(growth > 1).tolist())
    return Scaling(scales * growth, WILD * np.fmax(naive / growth, 1.0), tuple(odd))
