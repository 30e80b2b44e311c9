"""A forecast with its intervals, drawn with matplotlib."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

from tsreason.errors import require_known
from tsreason.io.files import replacing
from tsreason.records import Floats

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

INK, ACCENT = "#1c2430", "#2458c5"


def finish_axes(ax: Axes, title: str) -> None:
    """The look that every plot has: a title on the left, short dates and an open frame."""
    from matplotlib.dates import ConciseDateFormatter, DateLocator

    if isinstance(locator := ax.xaxis.get_major_locator(), DateLocator):
        ax.xaxis.set_major_formatter(ConciseDateFormatter(locator))
    ax.set_title(title, loc="left", fontsize=10, parse_math=False)
    ax.spines[["top", "right"]].set_visible(False)


def forecast_plot(
    history: Floats,
    quantiles: Floats,
    *,
    past: Any,
    future: Any,
    title: str = "",
    unit: str = "",
    ax: Axes | None = None,
) -> Figure:
    """Draw the recent history and deciles shaped (horizon, 9). `past` and `future` are their times or steps."""
    from matplotlib.figure import Figure

    ax = ax or Figure(figsize=(8, 3.2), layout="constrained").subplots()
    horizon = len(quantiles)
    recent = slice(-max(4 * horizon, 100), None)
    ax.plot(past[recent], history[recent], color=INK, linewidth=1, label="history")
    for low, opacity, label in ((0, 0.15, "80% interval"), (2, 0.25, "40% interval")):
        band = future, quantiles[:, low], quantiles[:, -1 - low]
        if horizon == 1:  # an area needs two steps
            ax.vlines(*band, color=ACCENT, alpha=opacity, linewidth=6, label=label)
        else:
            ax.fill_between(*band, color=ACCENT, alpha=opacity, linewidth=0, label=label)
    marker = "." if horizon == 1 else ""
    ax.plot(future, quantiles[:, 4], color=ACCENT, linewidth=1.5, marker=marker, label="median")
    finish_axes(ax, title)
    ax.set_ylabel(unit, parse_math=False)
    ax.grid(axis="y", linewidth=0.4, alpha=0.5)
    ax.legend(frameon=False, fontsize=8, ncols=5, loc="upper left")
    assert isinstance(ax.figure, Figure)
    return ax.figure


def save_figure(figure: Figure, path: Path) -> None:
    """Write a figure in the format that its suffix names."""
    require_known("figure format", path.suffix.lower().removeprefix("."), figure.canvas.get_supported_filetypes())
    with replacing(path) as draft:
        figure.savefig(draft, dpi=150)
