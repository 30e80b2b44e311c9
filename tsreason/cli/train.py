"""`tsreason train`, with one command for each model."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option, Typer

import tsreason
from tsreason.cli.app import app, command
from tsreason.cli.forecast import TABLE_FILE, TableFile
from tsreason.options.tables import TableOptions
from tsreason.options.training import PatchTraining, ReaderTraining, TFTSettings, TimesNetSettings

Horizon = Annotated[int, Option(help="The most steps that the model will forecast.")]
Out = Annotated[Path, Option(help="The checkpoint folder. The same command resumes an interrupted run.")]

train_app = Typer(help="Train or fine-tune a forecaster.", no_args_is_help=True, rich_markup_mode=None)
app.add_typer(train_app, name="train")


def _tell(out: Path, *sentences: str) -> None:
    from tsreason.training.trainer import is_main_process

    if is_main_process():
        print(*sentences, f"Use it with --model {out}")


def _summary(model: Any) -> str:
    log = model.log
    kept = f", and kept step {log.best_step:,}, which did best on validation" if log.validations else ""
    return f"Trained {model.kind} for {len(log.losses):,} steps with a context of {model.design.context}{kept}."


@command("patch", PatchTraining, TableOptions, parent=train_app)
def train_patch(
    out: Out,
    files: Annotated[list[Path] | None, Argument(help="Your own series, to mix with the synthetic ones.")] = None,
    **options: Any,
) -> None:
    """Pretrain the patch decoder on synthetic series, or fine-tune it on yours."""
    tsreason.train("patch", files, out=out, **options)
    _tell(out, f"Saved the model and its loss plot in {out}.")


@command("patch-text", ReaderTraining, parent=train_app)
def train_text(out: Out, **options: Any) -> None:
    """Train the reader that turns captions into adjustments for the patch decoder."""
    misread = min(score for _, score in tsreason.train("patch-text", out, **options).validations)
    _tell(out, f"Saved the model in {out}. It gets every label right in {1 - misread:.1%} of the validation notes.")


@command("tft", TFTSettings, TableOptions, parent=train_app)
def train_tft(
    horizon: Horizon,
    out: Out,
    file: Annotated[Path | None, TABLE_FILE] = None,
    events: Annotated[
        bool, Option("--events", help="Train on generated series, with their events as covariates, for eval.")
    ] = False,
    **options: Any,
) -> None:
    """Train the Temporal Fusion Transformer on series with static, known and observed covariates."""
    model = tsreason.train("tft", file, horizon=horizon, out=out, events=events, **options)
    _tell(out, _summary(model), f"Saved the model and its {'losses' if events else 'interpretation'} in {out}.")


@command("timesnet", TimesNetSettings, TableOptions, parent=train_app)
def train_timesnet(file: TableFile, horizon: Horizon, out: Out, **options: Any) -> None:
    """Train TimesNet on one channel, or on the target and its --observed columns together."""
    model = tsreason.train("timesnet", file, horizon=horizon, out=out, **options)
    _tell(out, _summary(model), f"Saved the model and the periods that it found in {out}.")
