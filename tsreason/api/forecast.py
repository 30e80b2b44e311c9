"""Forecast every series of a user's table."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from tsreason.errors import InputError, RunError, listing, require_known, tell
from tsreason.forecasters.baselines.naive import SeasonalNaive
from tsreason.forecasters.protocol import BaseForecaster, Forecaster, require_horizon
from tsreason.forecasters.registry import as_forecaster, is_forecaster
from tsreason.io.tables.ids import Names
from tsreason.io.tables.reading import Table, read_table
from tsreason.io.tables.timing.frequency import future_index, spell
from tsreason.llm.registry import is_language_model
from tsreason.progress import progress
from tsreason.records import Floats, History
from tsreason.reporting.forecast_file import forecast_frame, write_forecast

MAX_ROWS = 50_000_000  # series times horizon
PLOTTED = 6
PLOT_FORMATS = ("png", "svg", "pdf", "jpg")
_CHUNK = 1024


def refuse_oracle(model: Any) -> None:
    if model == "oracle":
        raise InputError("oracle needs the truth behind a caption, which only generated data has. Use it with eval.")


def _captioned(table: Table, caption: str | Mapping[str, str] | None) -> Sequence[History]:
    if caption is None:
        return table.histories
    if isinstance(caption, str):
        return [replace(history, caption=caption) for history in table.histories]
    ids = [history.id for history in table.histories]
    names, texts = Names(ids), dict.fromkeys(ids, "")
    for typed, text in caption.items():
        id = names.find(str(typed)) or str(typed)
        require_known("series", id, texts)
        texts[id] = f"{texts[id]}\n{text}" if texts[id] else text
    return [replace(history, caption=texts[history.id]) for history in table.histories]


def _ended_early(table: Table) -> list[str]:
    """A remark on series whose forecast is for dates that other series already have readings for."""
    indexes = {history.id: history.index for history in table.histories if history.index is not None}
    ends = {id: (index.asi8[-1], index.freq) for id, index in indexes.items()}
    if len(set(ends.values())) < 2:
        return []
    one_of_each = {end: indexes[id] for id, end in ends.items()}
    latest = max(index[-1] for index in one_of_each.values())
    passed = {end for end, index in one_of_each.items() if future_index(index, 1)[0] <= latest}
    early = [id for id, end in ends.items() if end in passed]
    table_end, last = spell(table.last_reading or latest), "whole step" if table.period else "reading"
    remark = (
        f"These series end before the table does on {table_end}, and are forecast from their own last {last}: "
        f"{listing(early)}. If an absent row means zero, give --fill 0."
    )
    return [remark] if early else []


def _outputs(source: Any, out: str | Path | None, plot: str | Path | bool) -> tuple[Path | None, Path | None]:
    """Checked before the work, so that none is lost."""
    table = None if out is None else Path(out)
    picture = (table and table.with_suffix(".png")) if plot is True else Path(plot) if plot else None
    if table:
        require_known("format of --out", table.suffix.lower().removeprefix("."), ("csv", "tsv", "parquet"))
    if picture:
        require_known("format of --plot", picture.suffix.lower().removeprefix("."), PLOT_FORMATS)
    if table and table.exists() and isinstance(source, str | Path) and Path(source).exists() and table.samefile(source):
        raise InputError(f"--out would overwrite the input, {source}. Choose another name.")
    return table, picture


def _predict(forecaster: BaseForecaster, histories: Sequence[History], horizon: int) -> Floats:
    if not forecaster.fitted:
        forecaster.fit(histories, horizon)
    if forecaster.can.shows_progress:
        return forecaster.predict(histories, horizon).quantiles
    parts = []
    with progress("Forecasting", len(histories)) as advance:
        for start in range(0, len(histories), _CHUNK):
            parts.append(forecaster.predict(histories[start : start + _CHUNK], horizon).quantiles)
            advance(len(parts[-1]))
    return np.concatenate(parts)


def _draw(table: Table, quantiles: Floats, frame: pd.DataFrame, path: Path) -> None:
    from matplotlib.figure import Figure

    from tsreason.reporting.plots import forecast_plot, save_figure

    shown, horizon = table.histories[:PLOTTED], quantiles.shape[1]
    figure = Figure(figsize=(8, 0.6 + 2.4 * len(shown)))
    margin = 0.45 / figure.get_figheight()  # fixed margins: a layout engine would draw everything twice
    figure.subplots_adjust(left=0.1, right=0.98, top=1 - margin, bottom=margin, hspace=0.4)
    for at, (history, ax) in enumerate(zip(shown, figure.subplots(len(shown), squeeze=False)[:, 0], strict=True)):
        future = pd.Index(frame["ds"].iloc[at * horizon : (at + 1) * horizon])
        if history.index is None:
            first, size = table.numbering[history.id]
            past = first + size * np.arange(len(history.values))
        else:
            past, future = history.index.tz_localize(None), future.tz_localize(None)
        count = f" (series {at + 1} of {len(table.histories):,})" if len(table.histories) > PLOTTED else ""
        title = history.id + count
        forecast_plot(history.values, quantiles[at], past=past, future=future, title=title, unit=history.unit, ax=ax)
    save_figure(figure, path)


def forecast(
    file: str | Path | pd.DataFrame | pd.Series,
    horizon: int,
    model: str | Path | Forecaster | None = None,
    caption: str | Mapping[str, str] | None = None,
    out: str | Path | None = None,
    plot: str | Path | bool = True,
    **table: Any,
) -> pd.DataFrame:
    """Forecast `horizon` steps past each series' last reading: `unique_id`, `ds`, `median` and `q0.1` to `q0.9`.

    The model is `patch`, or `patch-text` when there is a caption: one text for all series, or one for each id.
    With `out`, the forecast is saved there and its plot beside it, unless `plot` is False or another path.
    `table` holds the options that say how to read the file, such as `target=` and `date_order=`.
    """
    require_horizon(horizon)
    out, picture = _outputs(file, out, plot)
    refuse_oracle(model)
    if isinstance(model, str) and not is_forecaster(model) and is_language_model(model):
        raise InputError(f"{model} is a language model, and forecast takes forecasters. Score it with backtest.")
    data = read_table(file, **table)
    if len(data.histories) * horizon > MAX_ROWS:
        raise InputError(f"{len(data.histories):,} series of {horizon:,} steps pass the limit of {MAX_ROWS:,} rows.")
    histories = _captioned(data, caption)
    has_text = any(history.caption.strip() for history in histories)
    name = model or ("patch-text" if has_text else "patch")
    forecaster = as_forecaster(name)
    if has_text and not forecaster.can.reads_captions:
        raise InputError(f"{name} does not read captions. Leave out --model, or use --model patch-text.")
    tell([*data.notes, *_ended_early(data)])
    if not forecaster.can.uses_covariates and (table.get("known") or table.get("observed")):
        tell([f"{name} does not use covariates. tft does."])

    quantiles = _predict(forecaster, histories, horizon)
    failed = np.flatnonzero(~np.isfinite(quantiles).all(axis=(1, 2)))
    if len(failed):
        unfitted = [histories[at] for at in failed.tolist()]
        if not forecaster.can.may_fail:
            raise RunError(f"{name} gave no finite forecast for series {unfitted[0].id!r}.")
        tell([f"{name} could not be fitted to {listing([one.id for one in unfitted])}, which get seasonal-naive."])
        quantiles[failed] = SeasonalNaive().predict(unfitted, horizon).quantiles
    frame = forecast_frame(data, quantiles)
    if out:
        with progress("Writing the forecast", None):
            write_forecast(frame, out)
    if picture:
        _draw(data, quantiles, frame, picture)
    return frame
