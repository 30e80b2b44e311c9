"""`tsreason forecast`."""

import sys
from pathlib import Path
from typing import Annotated, Any

import typer

import tsreason
from tsreason.cli.app import command
from tsreason.options.tables import TableOptions

TABLE_FILE = typer.Argument(help="A CSV, TSV, Excel, Parquet or .tsf file.")
TableFile = Annotated[Path, TABLE_FILE]


@command("forecast", TableOptions)
def forecast(
    file: TableFile,
    horizon: Annotated[int, typer.Option(help="Steps to forecast.")],
    model: Annotated[
        str | None,
        typer.Option(help="A forecaster or checkpoint folder. Default: patch, or patch-text with a caption."),
    ] = None,
    caption: Annotated[str | None, typer.Option(help="What you know in advance, in words.")] = None,
    out: Annotated[
        Path | None, typer.Option(help="A .csv, .tsv or .parquet file. Default: CSV on standard output.")
    ] = None,
    plot: Annotated[Path | None, typer.Option(help="Where to save the plot. Default: a .png beside --out.")] = None,
    no_plot: Annotated[bool, typer.Option("--no-plot", help="Draw no plot.")] = False,
    **table: Any,
) -> None:
    """Forecast every series of a table, with deciles."""
    from tsreason.reporting.forecast_file import write_csv

    frame = tsreason.forecast(file, horizon, model, caption, out, not no_plot and (plot or True), **table)
    if out is None:
        write_csv(frame, sys.stdout.buffer)
    else:
        drawn = "" if no_plot else f", and the plot to {plot or out.with_suffix('.png')}"
        print(f"Wrote {horizon:,} steps of {len(frame) // horizon:,} series to {out}{drawn}.")
