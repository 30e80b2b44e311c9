"""The Typer application that every command joins."""

import typer

app = typer.Typer(
    help="Measure whether language models can reason about time series.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)


def commas(text: str | None) -> list[str] | None:
    """The list that a comma-separated option stands for."""
    return None if text is None else [part.strip() for part in text.split(",") if part.strip()]
