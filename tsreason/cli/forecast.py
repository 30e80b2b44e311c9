"""`tsreason forecast`."""

import sys
from pathlib import Path
from typing import Annotated, Any

import typer

import tsreason
from tsreason.cli.app import command
from tsreason.options.evaluation import NOT_FOR_A_READER, Backend
from tsreason.options.tables import TableOptions

TABLE_FILE = typer.Argument(help="A CSV, TSV, Excel, Parquet or .tsf file.")
TableFile = Annotated[Path, TABLE_FILE]


@command("forecast", TableOptions, Backend, without=NOT_FOR_A_READER)
def forecast(
    file: TableFile,
    horizon: Annotated[int, typer.Option(help="Steps to forecast.")],
    model: Annotated[
        str | None,
        typer.Option(help="A forecaster or checkpoint folder. Default: patch, or patch-text with a caption."),
    ] = None,
    caption: Annotated[str | None, typer.Option(help="What you know in advance, in words.")] = None,
    reader: Annotated[
        str | None, typer.Option(help="Who reads the caption: openai:NAME, hf:NAME or patch-text (the default).")
    ] = None,
    adjust: Annotated[
        list[str] | None,
        typer.Option(help='A change of your own, such as "3 to 5 July: up 20%". It overrides the caption. Repeatable.'),
    ] = None,
    out: Annotated[
        Path | None, typer.Option(help="A .csv, .tsv or .parquet file. Default: CSV on standard output.")
    ] = None,
    plot: Annotated[Path | None, typer.Option(help="Where to save the plot. Default: a .png beside --out.")] = None,
    no_plot: Annotated[bool, typer.Option("--no-plot", help="Draw no plot.")] = False,
    **options: Any,
) -> None:
    """Forecast every series of a table, with deciles."""
    from tsreason.reporting.forecast_file import write_csv

    picture = not no_plot and (plot or True)
    frame = tsreason.forecast(file, horizon, model, caption, out, picture, reader, adjust or None, **options)
    if out is None:
        write_csv(frame, sys.stdout.buffer)
    else:
        drawn = "" if no_plot else f", and the plot to {plot or out.with_suffix('.png')}"
        print(f"Wrote {horizon:,} steps of {len(frame) // horizon:,} series to {out}{drawn}.")
