"""The options that say how to read a table, shared by every command that takes one."""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Annotated, Any

import typer

from tsreason.cli.app import commas

# Name: the placeholder, the type, and the help. A placeholder in the plural takes a comma-separated list.
_OPTIONS: dict[str, tuple[str, type, str]] = {
    "target": ("COLS", str, "The columns to forecast, or 'all'. Default: y, or the only column of numbers."),
    "id": ("COLS", str, "The columns that tell series apart, or 'none'."),
    "time": ("COLS", str, "The column of timestamps, a date and an hour, or 'none'."),
    "known": ("COLS", str, "Covariates that are known in advance."),
    "observed": ("COLS", str, "Covariates that are known only up to the origin."),
    "static": ("COLS", str, "Covariates that never change within a series."),
    "categorical": ("COLS", str, "Covariates whose numbers are codes, not amounts."),
    "freq": ("FREQ", str, "The step, such as 15min, h, D, B, W or MS. Default: found from the timestamps."),
    "season": ("N", int, "Steps in a season. Default: from the frequency."),
    "date_order": ("ORDER", str, "dmy, mdy or ymd, for dates such as 01/02/2024."),
    "decimal": ("MARK", str, "point or comma, for numbers such as 1,234."),
    "timezone": ("ZONE", str, "The zone of the timestamps, such as Europe/Berlin."),
    "sheet": ("NAME", str, "The sheet of a workbook."),
    "missing": ("MARKS", str, "More marks for a missing value, such as -1."),
    "combine": ("HOW", str, "sum, mean or last: merges rows that fall in one step."),
    "fill": ("VALUE", float, "The value of a step with no reading, up to the table's end. Default: missing."),
    "long_gaps": ("", bool, "A date that lies far from the rest of its series is real, and no typing error."),
}


def with_table_options(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command that takes `**table` the options above. It receives only those that the user set."""

    @wraps(command)
    def wrapped(**arguments: Any) -> None:
        for name, (placeholder, _, _) in _OPTIONS.items():
            if (value := arguments.pop(name)) is not None:
                arguments[name] = commas(value) if placeholder.endswith("S") else value
        command(**arguments)

    own = inspect.signature(command, eval_str=True).parameters.values()
    parameters = [parameter for parameter in own if parameter.kind is not parameter.VAR_KEYWORD]
    for name, (placeholder, kind, text) in _OPTIONS.items():
        option = typer.Option(f"--{name.replace('_', '-')}", metavar=placeholder or None, help=text)
        annotation: Any = Annotated[kind | None, option]
        parameters.append(inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=annotation))
    wrapped.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    wrapped.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return wrapped
