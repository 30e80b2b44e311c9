"""The picture that `forecast` saves: its first series, each with the adjustments that were made to it."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from textwrap import shorten

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from tsreason.forecasters.calendar import Calendar
from tsreason.forecasters.readings import Reading, in_words
from tsreason.io.tables.reading import Table
from tsreason.records import Floats
from tsreason.reporting.plots import forecast_plot, save_figure

PLOTTED = 6
NEAR = 0.03  # of the width: marks that are closer share a label
MOST_MARKS = 8
MARK = "#b4560a"
WIDTH, PLOT, ABOVE, BELOW, LINE = 8, 2.0, 0.42, 0.45, 0.15  # inches


def _shade(ax: Axes, reading: Reading, times: pd.Index) -> None:
    """Shade and number the steps of each adjustment. `times` covers the history and the horizon."""
    limits, at = ax.get_xlim(), np.asarray(ax.xaxis.convert_units(times.to_numpy()), dtype=float)
    edges = np.concatenate([[1.5 * at[0] - at[1] / 2], (at[:-1] + at[1:]) / 2, [1.5 * at[-1] - at[-2] / 2]])
    edges, full_height = np.clip(edges, *limits), ax.get_xaxis_transform()
    labels: dict[float, list[str]] = defaultdict(list)
    for number, one in enumerate(reading.adjustments[:MOST_MARKS], 1):
        touched = (one.weights(len(at)) != 0) & (np.diff(edges) > 0)
        runs = np.flatnonzero(np.diff(touched, prepend=False, append=False)).reshape(-1, 2)
        bars = [(edges[first], edges[stop] - edges[first]) for first, stop in runs]
        ax.broken_barh(bars, (0, 1), transform=full_height, color=MARK, alpha=0.13, linewidth=0)
        for left, width in bars[:1]:
            middle = left + width / 2
            near = next((place for place in labels if abs(place - middle) < NEAR * np.ptp(limits)), middle)
            labels[near].append(str(number))
    for place, numbers in labels.items():
        ax.text(place, 1.01, ", ".join(numbers), transform=full_height, color=MARK, fontsize=8, ha="center")
    ax.set_xlim(limits)


def _key(reading: Reading, calendar: Calendar) -> list[str]:
    """The lines under a plot."""
    lines = [f"({number}) {in_words(one, calendar)}" for number, one in enumerate(reading.adjustments, 1)]
    unused = [f'Not used: "{shorten(one.sentence, 110, placeholder="...")}"' for one in reading.unused]
    for some, most in ((lines, MOST_MARKS), (unused, 3)):
        some[most:] = [f"and {len(some) - most:,} more"] * (len(some) > most)
    return lines + unused


def draw_forecasts(
    table: Table, quantiles: Floats, frame: pd.DataFrame, readings: Sequence[Reading], path: Path
) -> None:
    shown, horizon = table.histories[:PLOTTED], quantiles.shape[1]
    keys = [_key(readings[at], Calendar(history, horizon)) for at, history in enumerate(shown)]
    # Fixed margins: a layout engine would draw everything twice.
    heights = [ABOVE + PLOT + BELOW + LINE * len(key) for key in keys]
    figure, whole = Figure(figsize=(WIDTH, sum(heights))), sum(heights)
    for at, history in enumerate(shown):
        bottom = whole - sum(heights[:at]) - ABOVE - PLOT
        ax = figure.add_axes((0.1, bottom / whole, 0.88, PLOT / whole))
        future = pd.Index(frame["ds"].iloc[at * horizon : (at + 1) * horizon])
        if history.index is None:
            first, size = history.numbering
            past = pd.Index(first + size * np.arange(len(history.values)))
        else:
            past, future = history.index.tz_localize(None), future.tz_localize(None)
        count = f" (series {at + 1} of {len(table.histories):,})" if len(table.histories) > PLOTTED else ""
        title = history.id + count
        forecast_plot(history.values, quantiles[at], past=past, future=future, title=title, unit=history.unit, ax=ax)
        _shade(ax, readings[at], past.append(future))
        top = (bottom - BELOW + LINE / 2) / whole
        figure.text(0.1, top, "\n".join(keys[at]), va="top", color=MARK, fontsize=8, parse_math=False)
    save_figure(figure, path)
