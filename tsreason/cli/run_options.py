"""The options that `eval` and `prompts` share."""

from pathlib import Path
from typing import Annotated

from typer import Option

Suite = Annotated[str | None, Option(help="A named suite: quick, standard or long. Or your own suite's YAML file.")]
Data = Annotated[Path | None, Option(help="A dataset folder, or a file of items.")]
Tasks = Annotated[str | None, Option(help="Any of etiology,qa,whatif,forecast. Default: all.")]
Conditions = Annotated[
    str | None,
    Option(
        help="Any of series,blind,caption,shuffled and, for forecasts, "
        "history,caption,placebo,swapped,text-only,blind. Default: the first two of each."
    ),
]
Split = Annotated[str | None, Option(help="Only train, validation or test. Default: every split.")]
Limit = Annotated[int | None, Option(help="At most this many items, in whole sets.")]
Rendering = Annotated[str, Option(help="How a series is shown: values, rows, digits, plot or both.")]
Template = Annotated[Path | None, Option(help="Your own Jinja template for multiple-choice prompts.")]
Reasoning = Annotated[bool, Option("--reasoning", help="Ask for step-by-step reasoning before the answer.")]
Shots = Annotated[int, Option(help="Solved examples to show first, from the train split.")]
Examples = Annotated[Path | None, Option(help="Where to take those examples from. Default: the data itself.")]
Detail = Annotated[str, Option(help="The forecast caption's level of detail: metadata, short, long or numbers.")]
ForecastMethod = Annotated[
    str | None,
    Option(help="llmtime, llmtime-spaced, direct or guided. Default: llmtime for hf: models, otherwise direct."),
]
