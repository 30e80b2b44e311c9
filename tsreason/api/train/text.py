"""`tsreason.train("patch-text", ...)`: teach the caption reader, from a pretrained encoder or from a checkpoint."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from tsreason.forecasters.reader.checkpoint import KIND
from tsreason.forecasters.reader.training import train
from tsreason.options.training import ReaderTraining
from tsreason.training import checkpoints
from tsreason.training.state import Log
from tsreason.training.trainer import Schedule

ENCODER = "FacebookAI/roberta-base"
OWN_SHARE, PLAINEST_SHARE = 0.3, 0.15  # of a batch


def _schedule(plan: ReaderTraining, steps: int, rate: float, seed: int) -> Schedule:
    shape = {"warmup": steps // 25, "decay": 0.7, "weight_decay": 0.02, "validate_every": min(steps, 1000)}
    return Schedule(steps, rate, precision=plan.precision, seed=seed, **shape)  # type: ignore[arg-type]


def train_text(out: str | Path, **options: Any) -> Log:
    """Train on labelled notes, and write a checkpoint folder. The same call resumes.

    `options` are those of `tsreason train patch-text --help`.
    """
    plan, out, bundled = ReaderTraining.checked(**options), Path(out), checkpoints.bundled(KIND)
    own = {Path(plan.notes): OWN_SHARE} if plan.notes else {}
    if plan.init:
        start = bundled if plan.init == KIND else Path(plan.init)
        return train(
            out, own, _schedule(plan, plan.steps or 200, plan.learning_rate or 3e-4, plan.seed), plan.batch, start
        )
    # Most notes are hard on purpose, which leaves it unsure of the plainest. A second round stresses those.
    steps, rate, first = plan.steps or 4000, plan.learning_rate or 1e-3, out / "first-round"
    train(first, own, _schedule(plan, steps, rate, plan.seed), plan.batch, plan.encoder or ENCODER)
    second = replace(_schedule(plan, max(3 * steps // 4, 1), 0.4 * rate, plan.seed + 1), average=0.998)
    return train(out, own | {bundled / "notes" / "plainest": PLAINEST_SHARE}, second, plan.batch, first)
