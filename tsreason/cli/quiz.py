"""`tsreason quiz`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from tsreason.cli import run_options as shared
from tsreason.cli.app import app, commas


@app.command()
def quiz(
    suite: shared.Suite = None,
    data: shared.Data = None,
    out: Annotated[Path, Option(help="The HTML file to write.")] = Path("quiz.html"),
    tasks: shared.Tasks = None,
    split: shared.Split = None,
    limit: Annotated[int, Option(help="The number of questions.")] = 40,
    seed: Annotated[int, Option(help="Decides which items are drawn.")] = 0,
) -> None:
    """Write a page of plotted questions for a person to answer, as a human baseline."""
    from tsreason.api.quiz import quiz

    path = quiz(data, suite=suite, out=out, tasks=commas(tasks), split=split, limit=limit, seed=seed)
    print(f"Wrote {path}. Score the file saved from it with: tsreason report RUN tsreason-answers.json")
