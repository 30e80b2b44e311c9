"""Series as a PNG for vision models."""

from collections.abc import Sequence
from io import BytesIO

import numpy as np

from tsreason.records import Floats

DPI = 100
HEIGHT = 448
WIDTHS = (896, 2048)  # in pixels; hosted models shrink anything wider
MOST_MARKERS = 128
TICK_PIXELS = 105  # room for a date
STRIDES = (1, 2, 3, 4, 6, 8, 12, 16, 24, 36, 48, 72, 96, 168, 240)  # in steps; most divide a day or a year
COLOURS = ("#0050b0", "#e06000", "#008050", "#b03090")


def plot(series: Sequence[Floats], names: Sequence[str], times: Sequence[str], x_label: str, y_label: str) -> bytes:
    """Draw every point of each series on one pair of axes. `times` names the steps of the longest."""
    from matplotlib import style
    from matplotlib.backends.backend_agg import FigureCanvasAgg
    from matplotlib.figure import Figure
    from matplotlib.ticker import MaxNLocator
    from PIL import Image

    width = int(np.clip(2 * len(times), *WIDTHS))
    # The user's own matplotlib settings must not change a prompt, and simplifying a path could drop a point.
    with style.context(["default", {"path.simplify": False, "text.parse_math": False}]):
        figure = Figure(figsize=(width / DPI, HEIGHT / DPI), dpi=DPI)
        canvas = FigureCanvasAgg(figure)
        axes = figure.add_axes((96 / width, 0.15, 1 - 144 / width, 0.77))
        for number, (values, name) in enumerate(zip(series, names, strict=True)):
            gaps = np.pad(np.isnan(values), 1, constant_values=True)
            marked = (gaps[:-2] & gaps[2:]) | (len(values) <= MOST_MARKERS)  # a line leaves out a lone reading
            dashes = "--" if number else "-"  # a twin often lies exactly on its series
            colour = COLOURS[number % len(COLOURS)]
            axes.plot(values, dashes, color=colour, linewidth=1.2, marker=".", markevery=marked.tolist(), label=name)
        least = len(times) / (width // TICK_PIXELS)
        ticks = range(0, len(times), next((stride for stride in STRIDES if stride >= least), int(least) + 1))
        axes.set_xticks(ticks, [times[tick].replace(" ", "\n") for tick in ticks], fontsize=9)
        axes.yaxis.set_major_locator(MaxNLocator(10, steps=[1, 2, 5, 10]))
        axes.ticklabel_format(axis="y", useOffset=False, scilimits=(-5, 8))
        axes.set(xlabel=x_label, ylabel=y_label)
        axes.grid(color="0.88")
        if len(series) > 1:
            axes.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=len(series), frameon=False, borderpad=0)
        canvas.draw()
    file = BytesIO()
    Image.fromarray(np.asarray(canvas.buffer_rgba())).convert("RGB").save(file, "PNG", compress_level=3)
    return file.getvalue()
