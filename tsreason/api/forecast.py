"""Forecast every series of a user's table."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from tsreason.errors import InputError, RunError, listing, require_known, tell
from tsreason.forecasters.adjustments import Adjustment, forecast_adjusted
from tsreason.forecasters.baselines.naive import SeasonalNaive
from tsreason.forecasters.calendar import Calendar
from tsreason.forecasters.protocol import BaseForecaster, Forecaster, require_horizon
from tsreason.forecasters.readings import CaptionReader, Reading, corrected
from tsreason.forecasters.registry import as_forecaster, is_forecaster
from tsreason.io.tables.ids import Names
from tsreason.io.tables.reading import Table, read_table
from tsreason.io.tables.timing.frequency import future_index, spell
from tsreason.llm.registry import declared_scoring, is_language_model, load_model
from tsreason.options.evaluation import NOT_FOR_A_READER, Backend
from tsreason.options.groups import flag_of, require_options
from tsreason.options.tables import TableOptions
from tsreason.progress import progress
from tsreason.records import Floats, History
from tsreason.reporting.forecast_file import forecast_frame, write_forecast
from tsreason.reporting.readings import Row, adjustment_rows, lines, unused_rows

MAX_ROWS = 50_000_000  # series times horizon
PLOT_FORMATS = ("png", "svg", "pdf", "jpg")
_CHUNK = 1024

Texts = str | Sequence[str]


def refuse_oracle(model: Any) -> None:
    if model == "oracle":
        raise InputError("oracle needs the truth behind a caption, which only generated data has. Use it with eval.")


def _by_series(table: Table, given: Texts | Mapping[str, Texts]) -> list[list[str]]:
    """Each series' texts, from those for all series or for each id."""

    def listed(texts: Texts) -> list[str]:
        some = list(texts) if isinstance(texts, list | tuple) else [texts]
        if not all(isinstance(text, str) for text in some):
            raise InputError(f"A caption or an adjustment is text, and {texts!r} is not.")
        return some  # type: ignore[return-value]

    if not isinstance(given, Mapping):
        return [listed(given)] * len(table.histories)
    ids = [history.id for history in table.histories]
    names, found = Names(ids), {id: list[str]() for id in ids}
    for typed, texts in given.items():
        id = names.find(str(typed)) or str(typed)
        require_known("series", id, found)
        found[id] += listed(texts)
    return list(found.values())


def _captioned(table: Table, caption: str | Mapping[str, str] | None) -> Sequence[History]:
    if caption is None:
        return table.histories
    texts = _by_series(table, caption)
    # A text that is given for one series is about that one, whichever others it names.
    peers = frozenset(() if isinstance(caption, Mapping) else (history.id for history in table.histories))
    return [replace(one, caption="\n".join(own), peers=peers) for one, own in zip(table.histories, texts, strict=True)]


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


def _predict(
    forecaster: BaseForecaster, histories: Sequence[History], horizon: int, readings: Sequence[Reading]
) -> Floats:
    if not forecaster.fitted:
        forecaster.fit(histories, horizon)
    adjustments = [reading.adjustments for reading in readings]
    if forecaster.can.shows_progress:
        return forecast_adjusted(forecaster, histories, horizon, adjustments)
    parts = []
    with progress("Forecasting", len(histories)) as advance:
        for start in range(0, len(histories), _CHUNK):
            some = slice(start, start + _CHUNK)
            parts.append(forecast_adjusted(forecaster, histories[some], horizon, adjustments[some]))
            advance(len(parts[-1]))
    return np.concatenate(parts)


def _typed(table: Table, adjust: Texts | Mapping[str, Texts] | None, horizon: int) -> list[list[Adjustment]]:
    """The user's own adjustments of each series."""
    if adjust is None:
        return [[] for _ in table.histories]
    from tsreason.forecasters.reader.typed import typed_adjustments

    return [
        [one for text in dict.fromkeys(texts) for one in typed_adjustments(text, history, horizon)]
        for history, texts in zip(table.histories, _by_series(table, adjust), strict=True)
    ]


def _reader(name: Any, backend: Backend) -> CaptionReader:
    """A language model, or a forecaster that has a reader of its own."""
    if isinstance(name, str | Path) and is_forecaster(name):
        if (own := as_forecaster(name).parts()[0]) is None:
            raise InputError(f"{name} does not read captions. --reader takes patch-text, openai:NAME or hf:NAME.")
        return own
    from tsreason.forecasters.language.reader import LanguageReader

    label = name if isinstance(name, str) else "the reader"
    return LanguageReader(label, load_model(name, backend), bool(declared_scoring(name)), backend.max_tokens)


def _account(table: Table, readings: Sequence[Reading], horizon: int) -> dict[str, list[Row]]:
    account: dict[str, list[Row]] = {"adjustments": [], "unused": []}
    for history, reading in zip(table.histories, readings, strict=True):
        if reading.adjustments:
            account["adjustments"] += adjustment_rows(history.id, reading, Calendar(history, horizon))
        account["unused"] += unused_rows(history.id, reading)
    return account


def forecast(
    file: str | Path | pd.DataFrame | pd.Series,
    horizon: int,
    model: str | Path | Forecaster | None = None,
    caption: str | Mapping[str, str] | None = None,
    out: str | Path | None = None,
    plot: str | Path | bool = True,
    reader: Any = None,
    adjust: Texts | Mapping[str, Texts] | None = None,
    **options: Any,
) -> pd.DataFrame:
    """Forecast `horizon` steps past each series' last reading: `unique_id`, `ds`, `median` and `q0.1` to `q0.9`.

    The model is `patch`, or `patch-text` when there is a caption: one text for all series, or one for each id.
    `reader` is a language model to read the caption instead. `adjust` gives changes directly, such as
    "3 to 5 July: up 20%". The result's `attrs` list the "adjustments" that were made and the "unused" sentences.
    With `out`, the forecast is saved there and its plot beside it, unless `plot` is False or another path.
    `options` say how to read the file, such as `target=` and `date_order=`, and how to reach the reader.
    """
    require_horizon(horizon)
    require_options(options, TableOptions, Backend, without=NOT_FOR_A_READER)
    out, picture = _outputs(file, out, plot)
    refuse_oracle(model)
    if isinstance(model, str) and not is_forecaster(model) and is_language_model(model):
        raise InputError(
            f"{model} is a language model. To have it read the caption, give --reader {model}. "
            "To score its own forecasts, use backtest."
        )
    if reader is None and (stray := Backend.own(options)):
        raise InputError(f"{flag_of(next(iter(stray)))} is for the language model of --reader, and none is given.")
    data = read_table(file, **TableOptions.own(options))
    if data.histories[0].index is None:
        data = replace(data, histories=tuple(replace(one, numbering=data.numbering[one.id]) for one in data.histories))
    if len(data.histories) * horizon > MAX_ROWS:
        raise InputError(f"{len(data.histories):,} series of {horizon:,} steps pass the limit of {MAX_ROWS:,} rows.")
    histories, given = _captioned(data, caption), _typed(data, adjust, horizon)
    has_text = any(history.caption.strip() for history in histories)
    if reader is not None and not has_text:
        raise InputError("--reader has nothing to read. Give --caption too.")
    name = model or ("patch-text" if has_text and reader is None else "patch")
    own_reader, forecaster = as_forecaster(name).parts()
    caption_reader = own_reader if reader is None else _reader(reader, Backend.among(options))
    if has_text and not (caption_reader or forecaster.can.reads_captions):
        raise InputError(f"{name} does not read captions. Leave out --model, or add --reader patch-text.")
    tell([*data.notes, *_ended_early(data)])
    if not forecaster.can.uses_covariates and (options.get("known") or options.get("observed")):
        tell([f"{name} does not use covariates. tft does."])

    readings = [Reading()] * len(histories)
    if caption_reader and has_text:
        readings, histories = caption_reader.read(histories, horizon), data.histories
    readings = [
        corrected(reading, own, len(history.values) + horizon)
        for reading, own, history in zip(readings, given, histories, strict=True)
    ]
    account = _account(data, readings, horizon)
    tell(lines(account["adjustments"], account["unused"], len(histories)))

    quantiles = _predict(forecaster, histories, horizon, readings)
    failed = np.flatnonzero(~np.isfinite(quantiles).all(axis=(1, 2)))
    if len(failed):
        unfitted = [histories[at] for at in failed.tolist()]
        if not forecaster.can.may_fail:
            raise RunError(f"{name} gave no finite forecast for series {unfitted[0].id!r}.")
        tell([f"{name} could not be fitted to {listing([one.id for one in unfitted])}, which get seasonal-naive."])
        quantiles[failed] = _predict(SeasonalNaive(), unfitted, horizon, [readings[at] for at in failed.tolist()])
    frame = forecast_frame(data, quantiles)
    if out:
        with progress("Writing the forecast", None):
            write_forecast(frame, out)
    if picture:
        from tsreason.reporting.forecast_figure import draw_forecasts

        draw_forecasts(data, quantiles, frame, readings, picture)
    frame.attrs = dict(account)
    return frame
