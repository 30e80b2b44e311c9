"""Plots of what TFT attends to and of the periods that TimesNet finds."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
from matplotlib.figure import Figure

from tsreason.errors import require_known
from tsreason.reporting.plots import ACCENT, INK, finish_axes
from tsreason.reporting.tables.formats import printable

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes

    from tsreason.forecasters.tft.interpretation import Interpretation
    from tsreason.forecasters.timesnet.forecaster import Periods

SHOWN_VARIABLES = 12
SHOWN_PERIODS = 3
REGIME = "#d9822b"


def _short(name: str) -> str:
    name = printable(name)
    return name if len(name) <= 28 else name[:27] + "…"


def _finish(ax: Axes, title: str, xlabel: str = "", ylabel: str = "") -> None:
    finish_axes(ax, title)
    ax.set(xlabel=xlabel, ylabel=ylabel)
    ax.tick_params(labelsize=8)


def _importance(ax: Axes, rows: pd.DataFrame, group: str) -> None:
    shown = rows.head(SHOWN_VARIABLES)
    places = -np.arange(len(shown))
    ax.barh(places, shown["mean"], color=ACCENT, alpha=0.7)
    ax.hlines(places, shown["p10"], shown["p90"], color=INK, linewidth=1)
    ax.set_yticks(places, [_short(name) for name in shown["variable"]], parse_math=False)
    ax.set_ylim(0.4 - max(len(shown), 5), 0.6)
    ax.locator_params("x", nbins=5)
    count = f" ({len(shown)} of {len(rows)})" if len(rows) > len(shown) else ""
    _finish(ax, f"{group.capitalize()} inputs{count}", "selection weight")


def _regimes(values: Axes, distances: Axes, rows: pd.DataFrame, id: str) -> None:
    times = rows["ds"].infer_objects()
    if hasattr(times, "dt"):
        times = times.dt.tz_localize(None)
    values.plot(times, rows["y"], color=INK, linewidth=0.8)
    distances.plot(times, rows["distance"], color=ACCENT, linewidth=0.8)
    distances.axhline(rows["threshold"].iloc[0], color=REGIME, linewidth=1, linestyle="--")
    distances.set_ylim(0, 1)
    for ax in (values, distances):
        whole_height = ax.get_xaxis_transform()
        ax.fill_between(times, 0, 1, rows["regime"], step="mid", color=REGIME, alpha=0.25, transform=whole_height)
    _finish(values, f"Series {_short(id)}, with regimes shaded")
    _finish(distances, "Distance from the mean attention pattern, and the threshold")


def tft_plot(found: Interpretation, series: str | None = None) -> Figure:
    """Importance, attention and the regimes of one series: by default, the one that strays farthest."""
    regimes = found.regimes
    if series is None:
        series = regimes["unique_id"].iloc[int((regimes["distance"] - regimes["threshold"]).argmax())]
    require_known("series", series, dict.fromkeys(regimes["unique_id"]))
    figure = Figure(figsize=(11, 10), layout="constrained")
    top, middle, bottom = figure.subfigures(3, height_ratios=[3, 2.6, 3.4], squeeze=False)[:, 0]
    for ax, (group, rows) in zip(top.subplots(1, 3), found.importance.groupby("group", sort=False), strict=True):
        _importance(ax, rows, str(group))

    by_lag, by_horizon = middle.subplots(1, 2)
    attention, grid = found.attention, found.attention_by_horizon
    by_lag.fill_between(attention["lag"], attention["p10"], attention["p90"], color=ACCENT, alpha=0.2, linewidth=0)
    by_lag.plot(attention["lag"], attention["mean"], color=ACCENT)
    by_lag.invert_xaxis()
    _finish(by_lag, "Attention of the first step (mean, 10% to 90%)", "lag", "weight")
    extent = grid.columns[0] - 0.5, grid.columns[-1] + 0.5, len(grid) + 0.5, 0.5
    middle.colorbar(by_horizon.imshow(grid, aspect="auto", cmap="Blues", extent=extent))
    _finish(by_horizon, "Mean attention of each step", "steps after the last reading", "step of the horizon")

    values, distances = bottom.subplots(2, sharex=True)
    _regimes(values, distances, regimes[regimes["unique_id"] == series], series)
    return figure


def periods_plot(found: Periods, series: str | None = None) -> Figure:
    """One series' last window, the periods of each block, and the window folded by the strongest of them."""
    series = next(iter(found.windows)) if series is None else series
    require_known("series", series, found.windows)
    rows, window = found.table[found.table["unique_id"] == series], found.windows[series]
    figure = Figure(figsize=(11, 6), layout="constrained")
    top, bottom = figure.subfigures(2, squeeze=False)[:, 0]
    values, weights = top.subplots(1, 2, width_ratios=[2, 1])
    values.plot(np.arange(1 - len(window), 1), window, color=INK, linewidth=1)
    _finish(values, f"The end of series {_short(series)}", "steps after the last reading")
    by_period = rows.pivot_table("weight", "period", "block", "sum", fill_value=0)
    by_period.add_prefix("block ").plot.bar(ax=weights, rot=0, colormap="cividis")
    weights.legend(frameon=False, fontsize=8)
    _finish(weights, "Periods found", "period", "weight")

    strongest = by_period.sum(axis=1).nlargest(SHOWN_PERIODS).index
    for ax, period in zip(bottom.subplots(1, len(strongest), squeeze=False)[0], strongest, strict=True):
        ax.imshow(found.folded(series, period), aspect="auto", cmap="viridis")
        ax.locator_params(integer=True, min_n_ticks=1)
        _finish(ax, f"Folded by {period}", "step of the cycle", "cycle")
    return figure
