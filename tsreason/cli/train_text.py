"""`tsreason train patch-text`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from tsreason.api.train import text as api
from tsreason.cli.train import train_app


@train_app.command("patch-text")
def train_text(
    out: Annotated[Path, Option(help="The checkpoint folder. The same command resumes an interrupted run.")],
    init: Annotated[str | None, Option(help="Start from 'patch-text' (the bundled weights) or a folder.")] = None,
    wording: Annotated[Path | None, Option(help="Your own caption grammar. Default: the bundled one.")] = None,
    steps: Annotated[int, Option(help="Batches to train on.")] = api.STEPS,
    batch: Annotated[int, Option(help="Captions in a step, on each device.")] = api.BATCH,
    learning_rate: Annotated[float, Option(help="The highest rate.")] = api.LEARNING_RATE,
    precision: Annotated[str, Option(help="bf16, fp32, or auto: bf16 where the hardware has it.")] = "auto",
    seed: Annotated[int, Option(help="Decides the first weights and every batch.")] = 0,
) -> None:
    """Train the reader that turns captions into adjustments for the patch decoder."""
    from tsreason.training.trainer import is_main_process

    log = api.train_text(
        out,
        init=init,
        wording=wording,
        steps=steps,
        batch=batch,
        learning_rate=learning_rate,
        precision=precision,
        seed=seed,
    )
    if is_main_process():
        misread = min(score for _, score in log.validations)
        print(
            f"Saved the model in {out}. It misreads {misread:.1%} of the validation captions. Use it with --model {out}"
        )
