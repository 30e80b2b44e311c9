"""Series as a PNG for vision models."""

from collections.abc import Sequence
from io import BytesIO
from typing import Any, NamedTuple

import numpy as np

from tsreason.records import Channel

DPI = 100
HEIGHT, MORE_HEIGHT = 448, 140  # in pixels: for the first channel, and for each further one
BELOW, ABOVE, BETWEEN = 0.15, 0.08, 0.08  # margins, as shares of `HEIGHT`
WIDTHS = (896, 2048)  # in pixels; hosted models shrink anything wider
MOST_MARKERS = 128
TICK_PIXELS, STEP_PIXELS = 105, 40  # room for a date, and for the number of a step
MOST_IN_ONE_COLUMN = 6
ROUND_STRIDES = (1, 2, 5, 10, 20, 25, 50, 100, 200)
STRIDES = (1, 2, 3, 4, 6, 8, 12, 16, 24, 36, 48, 72, 96, 168, 240)  # in steps; most divide a day or a year
COLOURS = ("#0050b0", "#e06000", "#008050", "#b03090")


class Place(NamedTuple):
    column: int
    columns: int
    rows: int


def column_count(panels: int, labelled: bool) -> int:
    return 2 if labelled and panels > MOST_IN_ONE_COLUMN else 1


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


def _draw_column(figure: Any, panels: Sequence[Sequence[Channel]], names: Sequence[str], place: Place) -> list[Any]:
    """From the top, in the room of `place.rows` panels. Returns their axes, the lowest first."""
    width, height = figure.bbox.width, figure.bbox.height
    below, above, between = (share * HEIGHT / height for share in (BELOW, ABOVE, BETWEEN))
    each = (1 - below - above - between * (place.rows - 1)) / place.rows
    left, wide = place.column / place.columns + 96 / width, 1 / place.columns - 144 / width
    drawn: list[Any] = []
    for row, channels in enumerate(reversed(panels), start=place.rows - len(panels)):
        axes = figure.add_axes((left, below + row * (each + between), wide, each), sharex=next(iter(drawn), None))
        _draw_panel(axes, channels, names)
        axes.tick_params(labelbottom=not drawn)
        drawn.append(axes)
    return drawn


def _ticks(times: Sequence[str], width: int, are_steps: bool) -> range:
    """Steps that are to be named in an answer get round numbers, and more of them."""
    least = len(times) / (width // (STEP_PIXELS if are_steps else TICK_PIXELS))
    stride = next((one for one in (ROUND_STRIDES if are_steps else STRIDES) if one >= least), int(least) + 1)
    return range(stride - 1 if are_steps else 0, len(times), stride)


def plot(
    panels: Sequence[Sequence[Channel]],
    names: Sequence[str],
    times: Sequence[str],
    x_label: str,
    labelled: bool = False,
) -> bytes:
    """Draw every point. A panel holds one channel of each series in `names`. `times` names the longest one's steps.

    With `labelled`, many panels go in two columns, so that the image is not shrunk past reading.
    """
    from matplotlib import style
    from matplotlib.backends.backend_agg import FigureCanvasAgg
    from matplotlib.figure import Figure
    from PIL import Image

    columns = column_count(len(panels), labelled)
    rows, width = -(-len(panels) // columns), int(np.clip(2 * len(times), WIDTHS[0], WIDTHS[1] // columns))
    height = HEIGHT + MORE_HEIGHT * (rows - 1)
    ticks = _ticks(times, width, labelled)
    # The user's own matplotlib settings must not change a prompt, and simplifying a path could drop a point.
    with style.context(["default", {"path.simplify": False, "text.parse_math": False}]):
        figure = Figure(figsize=(columns * width / DPI, height / DPI), dpi=DPI)
        canvas = FigureCanvasAgg(figure)
        for column in range(columns):
            drawn = _draw_column(
                figure, panels[column * rows : (column + 1) * rows], names, Place(column, columns, rows)
            )
            drawn[0].set_xticks(ticks, [times[tick].replace(" ", "\n") for tick in ticks], fontsize=9)
            drawn[0].set_xlabel(x_label)
        if len(names) > 1:
            drawn[-1].legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=len(names), frameon=False, borderpad=0)
        canvas.draw()
    file = BytesIO()
    Image.fromarray(np.asarray(canvas.buffer_rgba())).convert("RGB").save(file, "PNG", compress_level=3)
    return file.getvalue()
