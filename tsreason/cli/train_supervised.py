"""`tsreason train tft` and `tsreason train timesnet`."""

import inspect
from collections.abc import Callable
from dataclasses import fields
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from tsreason.cli.table_options import with_table_options
from tsreason.cli.train import train_app
from tsreason.forecasters.supervised.settings import Settings, TFTSettings, TimesNetSettings

Command = Callable[..., None]
FILE_HELP = "A CSV, TSV, Excel, Parquet or .tsf file."
Horizon = Annotated[int, Option(help="The most steps that the model will forecast.")]
Out = Annotated[Path, Option(help="The checkpoint folder. The same command resumes an interrupted run.")]


def _with_settings(settings: type[Settings]) -> Callable[[Command], Command]:
    """Give a command that takes `**options` one option for each setting."""

    def decorate(command: Command) -> Command:
        *own, rest = inspect.signature(command).parameters.values()
        for setting in fields(settings):
            rule = setting.metadata
            option = Option(help=rule["help"], metavar="|".join(rule.get("choices", ())) or None)
            annotation: Any = Annotated[rule["kind"] | None, option]
            kind = inspect.Parameter.KEYWORD_ONLY
            own.append(inspect.Parameter(setting.name, kind, default=setting.default, annotation=annotation))
        command.__signature__ = inspect.Signature([*own, rest])  # type: ignore[attr-defined]
        return command

    return decorate


def _summarise(model: Any, out: Path, more: str) -> None:
    from tsreason.training.trainer import is_main_process

    if is_main_process():
        log = model.log
        kept = f", and kept step {log.best_step:,}, which did best on validation" if log.validations else ""
        print(f"Trained {model.kind} for {len(log.losses):,} steps with a context of {model.design.context}{kept}.")
        print(f"Saved the model and {more} in {out}. Use it with --model {out}")


@train_app.command("tft")
@with_table_options
@_with_settings(TFTSettings)
def train_tft(
    horizon: Horizon,
    out: Out,
    file: Annotated[Path | None, Argument(help=FILE_HELP)] = None,
    events: Annotated[
        bool, Option("--events", help="Train on generated series, with their events as covariates, for eval.")
    ] = False,
    **options: Any,
) -> None:
    """Train the Temporal Fusion Transformer on series with static, known and observed covariates."""
    from tsreason.api.train.supervised import train_tft as run

    model = run(file, horizon=horizon, out=out, events=events, **options)
    _summarise(model, out, "its losses" if events else "its interpretation")


@train_app.command("timesnet")
@with_table_options
@_with_settings(TimesNetSettings)
def train_timesnet(file: Annotated[Path, Argument(help=FILE_HELP)], horizon: Horizon, out: Out, **options: Any) -> None:
    """Train TimesNet on one channel, or on the target and its --observed columns together."""
    from tsreason.api.train.supervised import train_timesnet as run

    _summarise(run(file, horizon=horizon, out=out, **options), out, "the periods that it found")
