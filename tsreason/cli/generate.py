"""The commands that make data: `generate`, `author` and `gallery`."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

import tsreason
from tsreason.cli.app import command
from tsreason.options.evaluation import Backend, Spending
from tsreason.options.generation import Authoring, Content


@command("generate", Content)
def generate(
    out: Annotated[Path, Option(help="The dataset folder: new, empty, or unfinished with the same settings.")],
    shard: Annotated[str | None, Option(help="i/n, from 0/n: write only this machine's share.")] = None,
    workers: Annotated[int | None, Option(help="Processes. Default: all cores.")] = None,
    **options: Any,
) -> None:
    """Write a dataset of captioned series and checked questions."""
    made = tsreason.generate(out=out, shard=shard, workers=workers, **options)
    if not made.complete:
        print(
            f"Shard {shard} is in {out}. Once every shard's files are there, run any shard's command again to finish."
        )
        return
    print(f"Wrote {made.rows['sibling']:,} captioned series to {out} (fingerprint {made.fingerprint}).")
    if made.items:
        extra = sum(made.rows.values()) - made.rows["sibling"]
        counts = ", ".join(f"{count:,} {task}" for task, count in made.items.items())
        print(f"Items: {counts}. They use {extra:,} more series. README.md there gives the sets dropped for each kind.")


def _reasons(counts: Mapping[str, int]) -> str:
    return ", ".join(f"{count} {reason}" for reason, count in sorted(counts.items())) or "none"


@command("author", Authoring, Backend, Spending)
def author(
    model: Annotated[str, Argument(help="hf:<hub id or folder> or openai:<name>.")],
    out: Annotated[Path, Option(help="The dataset folder. The same command resumes it.")],
    **options: Any,
) -> None:
    """Have a language model write scenarios as code, and run that in isolation.

    Unless you set them, an hf: model writes up to 1,024 tokens at a temperature of 0.7.
    """
    made = tsreason.author(model, out, **options)
    print(f"Accepted {made.accepted} of {made.attempts} scenarios into {out}. Rejected: {_reasons(made.rejected)}.")
    print(f"What-if variants rejected: {_reasons(made.rejected_variants)}.")


@command("gallery")
def gallery(
    out: Annotated[Path, Option(help="The folder for gallery.md and its pictures.")],
    scenarios: Annotated[list[str] | None, Option(help="A YAML file or folder of your own.")] = None,
    series: Annotated[int, Option(help="How many to draw, for the shares of sets dropped.")] = 1000,
) -> None:
    """Write a page that shows every mechanism and question kind."""
    print(f"Wrote {tsreason.gallery(out, scenarios=scenarios, series=series)}.")
