"""Reading a trained TFT as its paper does: variable importance, attention by lag, and regimes."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
import torch

from tsreason.errors import InputError
from tsreason.forecasters.supervised.forecaster import Design, batches
from tsreason.forecasters.supervised.windows import Batch, Windows, build_panel
from tsreason.forecasters.tft.network import Weights
from tsreason.progress import progress
from tsreason.records import Floats, History

REGIME_THRESHOLD = 0.3
WINDOWS_PER_SERIES = 20  # with fewer, a series has no usual pattern to depart from
MOST_WEIGHTS = 2**25  # attention weights held at once


@dataclass(frozen=True)
class Interpretation:
    importance: pd.DataFrame  # group (static, past, future), variable, mean, p10, p50, p90; most important first
    attention: pd.DataFrame  # lag, mean, p10, p50, p90: what the first step of a forecast attends to
    attention_by_horizon: pd.DataFrame  # the mean weight, for each step of the horizon (rows) and position (columns)
    regimes: pd.DataFrame  # unique_id, ds (the first step forecast), y (its value), distance, threshold, regime


def regime_distance(attention: Floats) -> Floats:
    """How far each window's attention is from the mean pattern, from 0 to 1: (windows, horizon, steps) to (windows,).

    It is the root of one minus the Bhattacharyya coefficient, averaged over the horizon.
    """
    overlap = np.einsum("whs,hs->wh", np.sqrt(attention), np.sqrt(attention.mean(0)))
    return np.sqrt(np.clip(1 - overlap, 0, 1)).mean(1)


def regime_threshold(distances: Floats) -> float:
    """The paper's 0.3, unless the series' usual windows reach that: attention that follows a season always moves."""
    usual = np.median(distances)
    deviation = 1.4826 * np.median(np.abs(distances - usual))  # the standard deviation, were they normal
    return float(max(REGIME_THRESHOLD, usual + 3 * deviation))


def _summary(weights: Floats) -> pd.DataFrame:
    """Of (samples, columns), one row for each column."""
    p10, p50, p90 = np.percentile(weights, [10, 50, 90], axis=0)
    return pd.DataFrame({"mean": weights.mean(0, dtype=np.float64), "p10": p10, "p50": p50, "p90": p90})


def _importance(design: Design, weights: dict[str, Floats]) -> pd.DataFrame:
    schema = design.inputs
    future = [*(variable.name for variable in schema.known + schema.calendar), "position"]
    names = {
        "static": ["series", *(variable.name for variable in schema.static)],
        "past": ["target", *(variable.name for variable in schema.observed), *future],
        "future": future,
    }
    groups = [
        _summary(weights[group]).assign(group=group, variable=variables).sort_values("mean", ascending=False)
        for group, variables in names.items()
    ]
    return pd.concat(groups, ignore_index=True)[["group", "variable", "mean", "p10", "p50", "p90"]]


def _spread(count: int, most: int) -> np.ndarray:
    """Up to `most` of `count` places, one from each even stretch. A fixed stride could lock on to a season."""
    edges = np.linspace(0, count, min(count, most) + 1).astype(np.int64)
    return np.random.default_rng(0).integers(edges[:-1], edges[1:])


def interpret(
    weigh: Callable[[Batch], Weights], design: Design, histories: Sequence[History], ids: Sequence[str], limit: int
) -> Interpretation:
    context, horizon = design.context, design.horizon
    if limit < 1:
        raise InputError(f"Interpretation needs at least one window, not {limit}.")
    usable = [at for at, history in enumerate(histories) if len(history.values) > horizon]
    if not usable:
        raise InputError(f"Interpretation needs a series that is longer than the horizon, {horizon}.")
    chosen = [usable[at] for at in _spread(len(usable), max(limit // WINDOWS_PER_SERIES, 1))]
    each = min(limit // len(chosen), max(MOST_WEIGHTS // (horizon * (context + horizon)), WINDOWS_PER_SERIES))
    panel = build_panel(design.inputs, [histories[at] for at in chosen])

    selection: dict[str, list[Floats]] = {"static": [], "past": [], "future": []}
    first_steps, regimes, total = [], [], np.zeros((horizon, context + horizon))
    with progress("Interpreting", len(chosen)) as advance, torch.inference_mode():
        for place, at in enumerate(chosen):
            history = histories[at]
            last = len(history.values) - horizon
            first = min(context, last)  # padding would look like a regime
            origins = first + _spread(last - first + 1, each)
            windows = Windows(np.full_like(origins, place), origins, origins)
            found = []
            for batch in batches(panel, windows, context, horizon):
                found.append(weigh(batch))
                advance(len(batch.past) / len(origins))
            *weights, attention = (torch.cat(parts).numpy() for parts in zip(*found, strict=True))
            for parts, part in zip(selection.values(), weights, strict=True):
                parts.append(part.reshape(-1, part.shape[-1]))
            first_steps.append(attention[:, 0, context::-1].copy())
            total += attention.sum(0)
            times = origins if history.index is None else history.index[origins]
            row = {"unique_id": ids[at], "ds": times, "y": history.values[origins]}
            distance = regime_distance(attention)
            regimes.append(pd.DataFrame({**row, "distance": distance, "threshold": regime_threshold(distance)}))

    distances = pd.concat(regimes, ignore_index=True)
    steps = pd.RangeIndex(1, horizon + 1, name="step")
    positions = pd.RangeIndex(1 - context, horizon + 1, name="position")
    return Interpretation(
        _importance(design, {group: np.concatenate(parts) for group, parts in selection.items()}),
        _summary(np.concatenate(first_steps)).rename_axis("lag").reset_index(),
        pd.DataFrame(total / len(distances), steps, positions),
        distances.assign(regime=distances["distance"] > distances["threshold"]),
    )
