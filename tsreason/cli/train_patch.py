"""`tsreason train patch`."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from tsreason.cli.app import commas
from tsreason.cli.table_options import with_table_options
from tsreason.cli.train import train_app
from tsreason.errors import InputError


@train_app.command("patch")
@with_table_options
def train_patch(
    out: Annotated[Path, Option(help="The checkpoint folder. The same command resumes an interrupted run.")],
    files: Annotated[list[Path] | None, Argument(help="Your own series, to mix with the synthetic ones.")] = None,
    init: Annotated[str | None, Option(help="Start from 'patch' (the bundled weights) or a checkpoint folder.")] = None,
    preset: Annotated[str | None, Option(help="tiny, small (the default), 17m, 70m or 200m.")] = None,
    input_patch: Annotated[int | None, Option(help="Steps in an input patch. Default: the preset's.")] = None,
    output_patch: Annotated[int | None, Option(help="Steps forecast in one pass. Default: the preset's.")] = None,
    context: Annotated[int | None, Option(help="The most past steps that are read. Default: the preset's.")] = None,
    real_share: Annotated[float | None, Option(help="The share of series drawn from FILES. Default: 0.5.")] = None,
    prior: Annotated[str | None, Option(help="Multiply the shares of the prior's parts: growth=2,waves=0.")] = None,
    steps: Annotated[int | None, Option(help="Default: 10,000, or 300 with --init.")] = None,
    batch: Annotated[int, Option(help="Patches in a step, on each device.")] = 1024,
    learning_rate: Annotated[float | None, Option(help="Default: 0.003, or 0.0003 with --init.")] = None,
    decay: Annotated[float, Option(help="The last share of the steps, over which the rate falls to zero.")] = 0.5,
    precision: Annotated[str, Option(help="bf16, fp32, or auto: bf16 where the hardware has it.")] = "auto",
    seed: Annotated[int, Option(help="Decides the first weights and every batch.")] = 0,
    workers: Annotated[int, Option(help="Extra processes that prepare batches.")] = 0,
    **table: Any,
) -> None:
    """Pretrain the patch decoder on synthetic series, or fine-tune it on yours."""
    from tsreason.api.train.patch import train_patch
    from tsreason.training.trainer import is_main_process

    train_patch(
        files,
        out=out,
        init=init,
        preset=preset,
        input_patch=input_patch,
        output_patch=output_patch,
        context=context,
        real_share=real_share,
        prior=_factors(prior),
        steps=steps,
        batch=batch,
        learning_rate=learning_rate,
        decay=decay,
        precision=precision,
        seed=seed,
        workers=workers,
        **table,
    )
    if is_main_process():
        print(f"Saved the model and its loss plot in {out}. Use it with --model {out}")


def _factors(text: str | None) -> dict[str, float]:
    try:
        return {name.strip(): float(factor) for name, factor in (pair.split("=") for pair in commas(text) or [])}
    except ValueError:
        raise InputError(f"--prior takes pairs such as growth=2,waves=0, not {text!r}.") from None
