"""`tsreason export` and `tsreason gallery`: a dataset's content in other forms."""

from pathlib import Path
from typing import Annotated

from typer import Option

from tsreason.cli.app import app, commas


@app.command()
def export(
    data: Annotated[Path, Option(help="A dataset folder.")],
    out: Annotated[Path, Option(help="The folder for <split>.jsonl and images.")],
    split: Annotated[str, Option(help="Training on the test split spoils the suites.")] = "train",
    tasks: Annotated[str | None, Option(help="Any of caption,etiology,qa,whatif.")] = None,
    rendering: Annotated[str, Option(help="values, rows, digits, plot or both.")] = "values",
) -> None:
    """Write chat examples with worked answers, for fine-tuning."""
    from tsreason.api.export import export

    print(f"Wrote {export(data, out, split=split, tasks=commas(tasks), rendering=rendering)}.")


@app.command()
def gallery(
    out: Annotated[Path, Option(help="The folder for gallery.md and its pictures.")],
    scenarios: Annotated[list[str] | None, Option(help="A YAML file or folder of your own.")] = None,
    series: Annotated[int, Option(help="How many to draw, for the shares of sets dropped.")] = 1000,
) -> None:
    """Write a page that shows every mechanism and question kind."""
    from tsreason.api.gallery import gallery

    print(f"Wrote {gallery(out, scenarios=scenarios, series=series)}.")
