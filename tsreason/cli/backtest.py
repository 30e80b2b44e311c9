"""`tsreason backtest`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from tsreason.cli.app import app, commas
from tsreason.cli.run_options import ForecastMethod
from tsreason.cli.table_options import with_table_options
from tsreason.errors import RunError


@app.command()
@with_table_options
def backtest(
    file: Annotated[Path, typer.Argument(help="A CSV, TSV, Excel, Parquet or .tsf file.")],
    horizon: Annotated[int, typer.Option(help="Steps to forecast from each origin.")],
    out: Annotated[Path, typer.Option(help="The run folder. The same command resumes it.")],
    model: Annotated[
        list[str] | None,
        typer.Option(help="Repeat for each model. Default: patch (patch-text with notes) and seasonal-naive."),
    ] = None,
    windows: Annotated[
        int | None, typer.Option(help="Origins for each series. Default: those in its last quarter, up to 20.")
    ] = None,
    stride: Annotated[int | None, typer.Option(help="Steps between two origins. Default: the horizon.")] = None,
    context: Annotated[
        str | None, typer.Option(help="Past steps to show. Of several, or 'auto', a validation window picks one.")
    ] = None,
    notes: Annotated[Path | None, typer.Option(help="A table of dated notes, to be shown as captions.")] = None,
    notes_text: Annotated[
        str | None, typer.Option(metavar="COLS", help="The columns that hold the notes' text.")
    ] = None,
    notes_id: Annotated[
        str | None, typer.Option(metavar="COLS", help="The columns that name a note's series, or 'none'.")
    ] = None,
    max_notes: Annotated[
        int | None, typer.Option(help="Show only this many of the latest notes. Default: all that can still matter.")
    ] = None,
    notes_delay: Annotated[
        float, typer.Option(metavar="DAYS", help="How long after its end a note was published.")
    ] = 0,
    conditions: Annotated[
        str | None, typer.Option(help="Default: history, and with notes caption and placebo.")
    ] = None,
    references: Annotated[bool, typer.Option(help="Add patch as the reference row.")] = True,
    forecast_method: ForecastMethod = None,
    samples: Annotated[int | None, typer.Option(help="Replies for each forecast of a language model.")] = None,
    base_url: Annotated[str | None, typer.Option(help="The server of an openai: model.")] = None,
    api_key_env: Annotated[str | None, typer.Option(metavar="NAME", help="The variable that holds its key.")] = None,
    token_budget: Annotated[int | None, typer.Option(help="Stop before it uses more tokens than this.")] = None,
    **table: Any,
) -> None:
    """Score models on your own series from rolling origins, and measure what your notes add."""
    from tsreason.api.backtest import backtest as run
    from tsreason.reporting.terminal import show

    report = run(
        file,
        horizon,
        model,
        out=out,
        windows=windows,
        stride=stride,
        context=commas(context),
        notes=notes,
        notes_text=commas(notes_text),
        notes_id=commas(notes_id),
        max_notes=max_notes,
        notes_delay=notes_delay,
        conditions=commas(conditions),
        references=references,
        forecast_method=forecast_method,
        samples=samples,
        base_url=base_url,
        api_key_env=api_key_env,
        token_budget=token_budget,
        **table,
    )
    show(report)
    if report.partial:
        raise RunError("The run is partial: see report.html. The same command tries failed forecasts again.")
