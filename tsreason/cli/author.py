"""`tsreason author`."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from tsreason.cli.app import app


def _reasons(counts: Mapping[str, int]) -> str:
    return ", ".join(f"{count} {reason}" for reason, count in sorted(counts.items())) or "none"


@app.command()
def author(
    model: Annotated[str, Argument(help="hf:<hub id or folder> or openai:<name>.")],
    out: Annotated[Path, Option(help="The dataset folder. The same command resumes it.")],
    attempts: Annotated[int, Option(help="How many scenarios to ask for.")] = 20,
    seed: int = 0,
    length: Annotated[int, Option(help="The number of readings to ask for.")] = 128,
    split: Annotated[str, Option(help="The split that the series are marked with.")] = "train",
    max_tokens: Annotated[int | None, Option(help="The longest reply. [default for hf: 1024]")] = None,
    temperature: Annotated[float | None, Option(help="[default for hf: 0.7]")] = None,
    base_url: Annotated[str | None, Option(help="openai: another server.")] = None,
    api_key_env: Annotated[str | None, Option(metavar="NAME", help="openai: the variable that holds the key.")] = None,
    device: Annotated[str | None, Option(help="hf: cpu, cuda or mps.")] = None,
    dtype: Annotated[str | None, Option(help="hf: such as bfloat16.")] = None,
) -> None:
    """Have a language model write scenarios as code, and run that in isolation."""
    arguments = dict(locals())
    from tsreason.api.author import author

    made = author(**arguments)
    print(f"Accepted {made.accepted} of {made.attempts} scenarios into {out}. Rejected: {_reasons(made.rejected)}.")
    print(f"What-if variants rejected: {_reasons(made.rejected_variants)}.")
