"""`tsreason.train("patch-text", ...)`: teach the caption reader, from nothing or from a checkpoint."""

from pathlib import Path
from typing import Any

from tsreason.forecasters.reader.forecaster import KIND
from tsreason.forecasters.reader.training import train
from tsreason.options.training import ReaderTraining
from tsreason.training import checkpoints
from tsreason.training.state import Log
from tsreason.training.trainer import Schedule


def train_text(out: str | Path, **options: Any) -> Log:
    """Train on captions drawn from a grammar, and write a checkpoint folder. The same call resumes.

    `options` are those of `tsreason train patch-text --help`.
    """
    plan, bundled = ReaderTraining.checked(**options), checkpoints.bundled(KIND)
    schedule = Schedule(
        plan.steps,
        plan.learning_rate,
        warmup=plan.steps // 25,
        decay=0.6,
        weight_decay=0.02,
        validate_every=250,
        precision=plan.precision,
        seed=plan.seed,
    )
    source = None if plan.init is None else bundled if plan.init == KIND else Path(plan.init)
    return train(Path(out), Path(plan.wording or bundled / "wording.yaml"), schedule, plan.batch, source)
