"""Score models on a user's table from rolling origins, with or without the user's notes."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from tsreason.api.backtest_models import CONTEXTS, Adapted, refuse_seen_windows, tuned_context
from tsreason.api.evaluate import evaluate
from tsreason.api.forecast import refuse_oracle
from tsreason.errors import InputError, tell
from tsreason.forecasters.protocol import BaseForecaster, Forecaster, require_horizon
from tsreason.forecasters.registry import as_forecaster, is_forecaster
from tsreason.io.tables.notes import read_notes
from tsreason.io.tables.reading import read_table
from tsreason.options.evaluation import NOT_IN_A_BACKTEST, Asking, Backend, Spending
from tsreason.options.groups import require_options, whole_number
from tsreason.options.tables import Backtest, TableOptions
from tsreason.progress import progress
from tsreason.records import Dataset
from tsreason.reporting.result import Report
from tsreason.runs.backtests.windows import rolling_dataset
from tsreason.runs.runner import named


def _lengths(context: Sequence[int | str] | None) -> list[int]:
    return list(CONTEXTS) if context == ("auto",) else [whole_number("--context", one) for one in context or ()]


def _entered(name: str, source: Any, data: Dataset, lengths: Sequence[int]) -> Any:
    """A model as it enters the run."""
    refuse_oracle(source)
    if not (is_forecaster(source) if isinstance(source, str | Path) else isinstance(source, Forecaster)):
        if lengths:
            raise InputError(f"--context limits forecasters, and {name} is not one.")
        return source
    model = as_forecaster(source)
    refuse_seen_windows(name, model, data)
    if model.can.trains:
        if lengths:
            tell([f"--context does not apply to {name}, whose input length is set when it is trained."])
        return Adapted(model)
    if len(lengths) < 2:
        return Adapted(model, lengths[0]) if lengths else model
    length = tuned_context(name, model, data, lengths)
    tell([f"{name} does best on the validation windows with a context of {length:,} steps."])
    return Adapted(model, length, context_chosen_from=list(lengths))


def backtest(
    file: str | Path | pd.DataFrame | pd.Series, horizon: int, model: Any = None, *, out: str | Path, **options: Any
) -> Report:
    """Forecast the last `windows` stretches of `horizon` steps of every series, `stride` steps apart, and score them.

    `model` is what `evaluate` takes. The default is `patch`, or `patch-text` with notes, beside `seasonal-naive`.
    Of the `notes` that ended at least `notes_delay` days before its origin, a forecast is shown those that can still
    bear on it, or else the latest `max_notes`. `options` are those of `tsreason backtest --help`.
    """
    require_horizon(horizon)
    require_options(options, Backtest, TableOptions, Asking, Backend, Spending, without=NOT_IN_A_BACKTEST)
    plan = Backtest.among(options)
    lengths = _lengths(plan.context)
    models = named(model or ["patch" if plan.notes is None else "patch-text", "seasonal-naive"])
    series, dated = read_table(file, **TableOptions.own(options)), None
    if plan.notes is not None:
        id_columns = () if plan.notes_id == ("none",) else plan.notes_id
        dated = read_notes(plan.notes, series, TableOptions.among(options), plan.notes_text, id_columns)
    with progress("Cutting windows", None):
        data = rolling_dataset(
            series, horizon, plan.windows, plan.stride or horizon, dated, plan.max_notes, plan.notes_delay
        )
    entered = {name: _entered(name, source, data, lengths) for name, source in models.items()}
    if dated and all(isinstance(one, BaseForecaster) and not one.can.reads_captions for one in entered.values()):
        tell(["None of these models reads notes. Add --model patch-text, or a language model."])
    asking = Asking.own(options) | Backend.own(options) | Spending.own(options) | {"context": plan.model_context}
    asking["conditions"] = asking.get("conditions") or (["history", "caption", "placebo"] if dated else ["history"])
    return evaluate(entered, data, out, **asking)
