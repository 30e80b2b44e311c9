"""Score models on a user's table from rolling origins, with or without the user's notes."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from tsreason.api.backtest_models import CONTEXTS, Adapted, refuse_seen_windows, tuned_context
from tsreason.api.data import listed
from tsreason.api.evaluate import evaluate
from tsreason.api.forecast import refuse_oracle, tell
from tsreason.errors import InputError
from tsreason.forecasters.protocol import Forecaster, reads_captions, require_horizon
from tsreason.forecasters.registry import is_forecaster, load_forecaster
from tsreason.io.tables.columns import TableOptions
from tsreason.io.tables.notes import read_notes
from tsreason.io.tables.reading import read_table
from tsreason.progress import progress
from tsreason.records import Dataset
from tsreason.runs.backtests.windows import rolling_dataset
from tsreason.runs.runner import named

if TYPE_CHECKING:
    from tsreason.reporting.result import Report


def _require_count(option: str, value: Any) -> None:
    if isinstance(value, bool) or not isinstance(value, int | np.integer) or value < 1:
        raise InputError(f"--{option} must be a whole number, 1 or more, not {value!r}.")


def _lengths(context: Any) -> list[int]:
    listed = [] if context is None else [context] if isinstance(context, str | int) else list(context)
    if listed == ["auto"]:
        return list(CONTEXTS)
    lengths: list[Any] = [int(one) if isinstance(one, str) and one.isdecimal() else one for one in listed]
    for length in lengths:
        _require_count("context", length)
    return lengths


def _entered(name: str, source: Any, data: Dataset, lengths: Sequence[int]) -> Any:
    """A model as it enters the run."""
    refuse_oracle(source)
    if not (is_forecaster(source) if isinstance(source, str | Path) else isinstance(source, Forecaster)):
        if lengths:
            raise InputError(f"--context limits forecasters, and {name} is not one.")
        return source
    model = load_forecaster(source)
    refuse_seen_windows(name, model, data)
    if hasattr(model, "fit"):
        if lengths:
            tell([f"--context does not apply to {name}, whose input length is set when it is trained."])
        return Adapted(model)
    if len(lengths) < 2:
        return Adapted(model, lengths[0]) if lengths else model
    length = tuned_context(name, model, data, lengths)
    tell([f"{name} does best on the validation windows with a context of {length:,} steps."])
    return Adapted(model, length, context_chosen_from=list(lengths))


def backtest(
    file: str | Path | pd.DataFrame | pd.Series,
    horizon: int,
    model: Any = None,
    *,
    out: str | Path,
    windows: int | None = None,
    stride: int | None = None,
    context: int | str | Sequence[int | str] | None = None,
    notes: str | Path | pd.DataFrame | None = None,
    notes_text: str | Sequence[str] | None = None,
    notes_id: str | Sequence[str] | None = None,
    max_notes: int | None = None,
    notes_delay: float = 0,
    conditions: Sequence[str] | None = None,
    references: bool = True,
    forecast_method: str | None = None,
    samples: int | None = None,
    base_url: str | None = None,
    api_key_env: str | None = None,
    token_budget: int | None = None,
    **table: Any,
) -> Report:
    """Forecast the last `windows` stretches of `horizon` steps of every series, `stride` steps apart, and score them.

    `model` is what `evaluate` takes. The default is `patch`, or `patch-text` with notes, beside `seasonal-naive`.
    `context` limits the steps that a forecaster sees. Of several lengths, or "auto", a validation window picks one.
    Of the `notes` that ended at least `notes_delay` days before its origin, a forecast is shown those that can still
    bear on it, or else the latest `max_notes`. `notes_text` and `notes_id` name the columns of their words and series.
    The arguments from `conditions` on are those of `evaluate`.
    `table` holds the options that say how to read the file, such as `target=` and `known=`.
    """
    require_horizon(horizon)
    stride = horizon if stride is None else stride
    for option, value in (("windows", windows), ("stride", stride), ("max-notes", max_notes)):
        if value is not None:
            _require_count(option, value)
    if not 0 <= notes_delay <= 36_500:
        raise InputError(f"--notes-delay must be from 0 to 36,500 days, not {notes_delay}.")
    lengths = _lengths(context)
    models = named(model or ["patch" if notes is None else "patch-text", "seasonal-naive"])

    series, dated = read_table(file, **table), None
    if notes is not None:
        id_columns = [] if listed(notes_id) == ["none"] else listed(notes_id)
        dated = read_notes(notes, series, TableOptions.checked(**table), listed(notes_text), id_columns)
    with progress("Cutting windows", None):
        data = rolling_dataset(series, horizon, windows, stride, dated, max_notes, notes_delay)
    entered = {name: _entered(name, source, data, lengths) for name, source in models.items()}
    if dated and not any(not isinstance(one, Forecaster) or reads_captions(one) for one in entered.values()):
        tell(["None of these models reads notes. Add --model patch-text, or a language model."])
    conditions = conditions or (["history", "caption", "placebo"] if dated else ["history"])
    return evaluate(
        entered,
        data,
        out,
        conditions=conditions,
        references=references,
        forecast_method=forecast_method,
        samples=samples,
        base_url=base_url,
        api_key_env=api_key_env,
        token_budget=token_budget,
    )
