"""`tsreason.train("patch-text", ...)`: teach the caption reader, from nothing or from a checkpoint."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from tsreason.errors import InputError

if TYPE_CHECKING:
    from tsreason.training.state import Log

STEPS, BATCH, LEARNING_RATE = 3000, 24, 2e-3


def train_text(
    out: str | Path,
    *,
    steps: int = STEPS,
    batch: int = BATCH,
    learning_rate: float = LEARNING_RATE,
    wording: str | Path | None = None,
    init: str | Path | None = None,
    precision: str = "auto",
    seed: int = 0,
) -> Log:
    """Train on captions drawn from the grammar in `wording`, and write a checkpoint folder. The same call resumes.

    `init` is a checkpoint folder to go on from, or "patch-text" for the bundled one.
    """
    from tsreason.forecasters.reader.forecaster import KIND
    from tsreason.forecasters.reader.training import train
    from tsreason.training import checkpoints
    from tsreason.training.trainer import Schedule

    if not 1 <= batch <= 4096:
        raise InputError(f"The batch size must be from 1 to 4,096, not {batch}.")
    schedule = Schedule(
        steps,
        learning_rate,
        warmup=steps // 25,
        decay=0.6,
        weight_decay=0.02,
        validate_every=250,
        precision=precision,
        seed=seed,
    )
    bundled = checkpoints.bundled(KIND)
    source = None if init is None else bundled if init == KIND else Path(init)
    return train(Path(out), Path(wording or bundled / "wording.yaml"), schedule, batch, source)
