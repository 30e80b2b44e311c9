"""Series as a PNG for vision models."""

from collections.abc import Sequence
from io import BytesIO
from typing import Any

import numpy as np

from tsreason.records import Channel

DPI = 100
HEIGHT, MORE_HEIGHT = 448, 140  # in pixels: for the first channel, and for each further one
BELOW, ABOVE, BETWEEN = 0.15, 0.08, 0.08  # margins, as shares of `HEIGHT`
WIDTHS = (896, 2048)  # in pixels; hosted models shrink anything wider
MOST_MARKERS = 128
TICK_PIXELS = 105  # room for a date
STRIDES = (1, 2, 3, 4, 6, 8, 12, 16, 24, 36, 48, 72, 96, 168, 240)  # in steps; most divide a day or a year
COLOURS = ("#0050b0", "#e06000", "#008050", "#b03090")


def _draw_panel(axes: Any, channels: Sequence[Channel], names: Sequence[str]) -> None:
    from matplotlib.ticker import MaxNLocator

    for number, (channel, name) in enumerate(zip(channels, names, strict=True)):
        values = channel.values
        gaps = np.pad(np.isnan(values), 1, constant_values=True)
        marked = (gaps[:-2] & gaps[2:]) | (len(values) <= MOST_MARKERS)  # a line leaves out a lone reading
        dashes = "--" if number else "-"  # a twin often lies exactly on its series
        colour = COLOURS[number % len(COLOURS)]
        axes.plot(values, dashes, color=colour, linewidth=1.2, marker=".", markevery=marked.tolist(), label=name)
    axes.yaxis.set_major_locator(MaxNLocator("auto" if channels[0].name else 10, steps=[1, 2, 5, 10]))
    axes.ticklabel_format(axis="y", useOffset=False, scilimits=(-5, 8))
    name, unit = channels[0].name, channels[0].unit
    if name:
        axes.set_title(f"{name} ({unit})" if unit else name, fontsize=10, pad=4)
    else:
        axes.set_ylabel(unit)
    axes.grid(color="0.88")


def plot(panels: Sequence[Sequence[Channel]], names: Sequence[str], times: Sequence[str], x_label: str) -> bytes:
    """Draw every point. A panel holds one channel of each series in `names`. `times` names the longest one's steps."""
    from matplotlib import style
    from matplotlib.backends.backend_agg import FigureCanvasAgg
    from matplotlib.figure import Figure
    from PIL import Image

    width, height = int(np.clip(2 * len(times), *WIDTHS)), HEIGHT + MORE_HEIGHT * (len(panels) - 1)
    below, above, between = (share * HEIGHT / height for share in (BELOW, ABOVE, BETWEEN))
    each = (1 - below - above - between * (len(panels) - 1)) / len(panels)
    # The user's own matplotlib settings must not change a prompt, and simplifying a path could drop a point.
    with style.context(["default", {"path.simplify": False, "text.parse_math": False}]):
        figure = Figure(figsize=(width / DPI, height / DPI), dpi=DPI)
        canvas = FigureCanvasAgg(figure)
        lowest = None
        for place, channels in enumerate(reversed(panels)):
            axes = figure.add_axes((96 / width, below + place * (each + between), 1 - 144 / width, each), sharex=lowest)
            _draw_panel(axes, channels, names)
            axes.tick_params(labelbottom=lowest is None)
            lowest = lowest or axes
        least = len(times) / (width // TICK_PIXELS)
        ticks = range(0, len(times), next((stride for stride in STRIDES if stride >= least), int(least) + 1))
        figure.axes[0].set_xticks(ticks, [times[tick].replace(" ", "\n") for tick in ticks], fontsize=9)
        figure.axes[0].set_xlabel(x_label)
        if len(names) > 1:
            axes.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=len(names), frameon=False, borderpad=0)
        canvas.draw()
    file = BytesIO()
    Image.fromarray(np.asarray(canvas.buffer_rgba())).convert("RGB").save(file, "PNG", compress_level=3)
    return file.getvalue()
