"""`tsreason.train("patch-text", ...)`: teach the caption reader, from a pretrained encoder or from a checkpoint."""

from pathlib import Path
from typing import Any

from tsreason.forecasters.reader.checkpoint import KIND
from tsreason.forecasters.reader.training import train
from tsreason.options.training import ReaderTraining
from tsreason.training import checkpoints
from tsreason.training.state import Log
from tsreason.training.trainer import Schedule

ENCODER = "FacebookAI/roberta-base"


def train_text(out: str | Path, **options: Any) -> Log:
    """Train on labelled notes, and write a checkpoint folder. The same call resumes.

    `options` are those of `tsreason train patch-text --help`.
    """
    plan = ReaderTraining.checked(**options)
    steps = plan.steps or (200 if plan.init else 4000)
    schedule = Schedule(
        steps,
        plan.learning_rate or (3e-4 if plan.init else 1e-3),
        warmup=steps // 25,
        decay=0.7,
        weight_decay=0.02,
        validate_every=500,
        precision=plan.precision,
        seed=plan.seed,
    )
    start: Path | str = plan.encoder or ENCODER
    if plan.init:
        start = checkpoints.bundled(KIND) if plan.init == KIND else Path(plan.init)
    return train(Path(out), Path(plan.notes) if plan.notes else None, schedule, plan.batch, start)
