"""What each forecast's errors are divided by, and the two limits that keep one odd case from deciding every score."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from tsreason.analysis import metrics
from tsreason.records import Context, Dataset, Floats, Item

ODD = 10  # times the typical series' scaled error under a naive forecast
# Odd series are rescaled only if they hold this much of all scaled error. A large benchmark keeps its usual MASE.
ONE_OUTWEIGHS, ALL_OUTWEIGH = 0.05, 0.25
WILD = 100  # times a naive forecast's error: no scaled error counts for more, as in fev


@dataclass(frozen=True, eq=False)
class Scaling:
    """Arrays have a place for every item, with NaN for a question and for a constant history."""

    scales: Floats
    ceilings: Floats  # of a scaled error
    odd_series: tuple[str, ...]


def parts(data: Dataset, item: Item) -> tuple[Context, Floats, Floats]:
    """A forecast item's context, history and truth."""
    context, values = item.context, data.series[item.series_ids[0]].values
    assert context is not None
    return context, values[: context.origin], values[context.origin : context.origin + context.horizon]


def _naive_error(history: Floats, truth: Floats, season: int) -> float:
    """The MAE of repeating the last season. It judges how hard an item is, and depends on no model in the run."""
    last = history[-season:] if len(history) >= season else history[-1:]
    repeated = last[np.arange(len(truth)) % len(last)]
    if np.isnan(repeated).any():
        repeated = np.where(np.isnan(repeated), history[~np.isnan(history)][-1], repeated)
    errors = np.abs(truth - repeated)
    errors = errors[~np.isnan(errors)]
    return float(errors.mean()) if len(errors) else np.nan


def _odd_series(data: Dataset, naive: Floats) -> dict[str, float]:
    """By how much each odd series' scale must grow for it to count like a typical one.

    A product that is launched in the last window has a scale near zero, and would otherwise outweigh all the rest.
    """
    by_series = defaultdict(list)
    for item, error in zip(data.items, naive.tolist(), strict=True):
        if not np.isnan(error):
            by_series[item.series_ids[0]].append(error)
    means = {name: sum(errors) / len(errors) for name, errors in by_series.items()}
    if not means:
        return {}
    typical = max(sorted(means.values())[(len(means) - 1) // 2], 1.0)
    odd = {name: mean / typical for name, mean in means.items() if mean > ODD * typical}
    shares = np.array([sum(by_series[name]) for name in odd]) / np.nansum(naive)
    return odd if (shares > ONE_OUTWEIGHS).any() or shares.sum() > ALL_OUTWEIGH else {}


def scaling(data: Dataset) -> Scaling:
    scales, naive = np.full((2, len(data.items)), np.nan)
    for position, item in enumerate(data.items):
        if item.context:
            context, history, truth = parts(data, item)
            scales[position] = scale = metrics.seasonal_scale(history, context.season)
            if scale > 0:
                naive[position] = _naive_error(history, truth, context.season) / scale
    # In generated data, large errors are the planted effects that the task is about.
    planted = any(item.context and item.context.effect for item in data.items)
    odd = {} if planted else _odd_series(data, naive)
    growth = np.array([odd.get(item.series_ids[0], 1.0) for item in data.items])
    return Scaling(scales * growth, WILD * np.fmax(naive / growth, 1.0), tuple(odd))
