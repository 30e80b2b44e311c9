"""`tsreason prompts`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from tsreason.cli import run_options as shared
from tsreason.cli.app import app, commas


@app.command()
def prompts(
    out: Annotated[Path, Option(help="The JSON Lines file to write.")],
    suite: shared.Suite = None,
    data: shared.Data = None,
    tasks: shared.Tasks = None,
    conditions: shared.Conditions = None,
    split: shared.Split = None,
    limit: shared.Limit = None,
    rendering: shared.Rendering = "values",
    template: shared.Template = None,
    reasoning: shared.Reasoning = False,
    shots: shared.Shots = 0,
    examples: shared.Examples = None,
    detail: shared.Detail = "numbers",
    forecast_method: shared.ForecastMethod = None,
) -> None:
    """Write the exact prompts, with their answers, one row for each item and condition."""
    arguments = {**locals(), "tasks": commas(tasks), "conditions": commas(conditions)}
    from tsreason.api.prompts import prompts

    print(f"Wrote {prompts(**arguments):,} prompts to {out}.")
