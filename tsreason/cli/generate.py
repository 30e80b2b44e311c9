"""`tsreason generate`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from tsreason.cli.app import app, commas
from tsreason.errors import InputError


@app.command()
def generate(
    out: Annotated[Path, Option(help="The dataset folder: new, empty, or unfinished with the same settings.")],
    series: Annotated[int, Option(help="How many captioned series, in families of four.")] = 1000,
    seed: int = 0,
    pairs_only: Annotated[bool, Option("--pairs-only", help="Series and captions, with no questions.")] = False,
    length: Annotated[str | None, Option(help="From 32 to 4096, with commas. [default: 64,128,192,256]")] = None,
    difficulty: Annotated[str | None, Option(help="Any of easy,medium,hard.")] = None,
    tasks: Annotated[str | None, Option(help="Any of etiology,qa,whatif,forecast.")] = None,
    split: Annotated[str | None, Option(help="Only scenarios of these splits: train,validation,test.")] = None,
    scenarios: Annotated[
        list[str] | None, Option(help="A YAML file or folder of your own, or 'bundled'. Repeat it to combine them.")
    ] = None,
    questions: Annotated[int | None, Option(help="Questions for each series. [default: every kind]")] = None,
    whatif_questions: Annotated[int | None, Option(help="Questions for each what-if pair.")] = None,
    shard: Annotated[str | None, Option(help="i/n, from 0/n: write only this machine's share.")] = None,
    workers: Annotated[int | None, Option(help="Processes. [default: all cores]")] = None,
) -> None:
    """Write a dataset of captioned series and checked questions."""
    from tsreason.api.generate import generate

    try:
        lengths = [int(text) for text in commas(length) or ()] or None
    except ValueError as error:
        raise InputError(f"--length takes whole numbers with commas between them, not {length!r}.") from error
    made = generate(
        series,
        seed,
        out=out,
        shard=shard,
        workers=workers,
        pairs_only=pairs_only,
        length=lengths,
        difficulty=commas(difficulty),
        tasks=commas(tasks),
        split=commas(split),
        scenarios=scenarios,
        questions=questions,
        whatif_questions=whatif_questions,
    )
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
