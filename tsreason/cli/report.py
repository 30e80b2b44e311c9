"""`tsreason report`."""

from pathlib import Path
from typing import Annotated

import typer

from tsreason.cli.app import app


@app.command()
def report(
    runs: Annotated[list[Path], typer.Argument(help="Run folders, and any files of answers saved from a quiz.")],
    out: Annotated[
        Path | None, typer.Option(help="The folder to write. [default: the run's own, or `report` for several]")
    ] = None,
) -> None:
    """Score stored answers again, and compare runs in one report."""
    from tsreason.api.report import report
    from tsreason.reporting.terminal import show

    show(report(runs, out))
