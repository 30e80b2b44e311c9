"""The one training loop: batches, validation, early stopping and exact resume."""

import time
from collections.abc import Callable, Mapping
from contextlib import nullcontext
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
import torch
from accelerate import Accelerator
from torch import nn
from torch.utils.data import DataLoader, Dataset

from tsreason.errors import InputError
from tsreason.progress import progress
from tsreason.training.state import Log, TrainingFolder
from tsreason.training.trainer import Loss, Objective, Schedule, Trainer, optimizers_for, shapes

SAVE_EVERY_SECONDS = 60

Draw = Callable[[np.random.Generator], Any]


def fit(
    model: nn.Module,
    draw: Draw,
    loss: Loss,
    schedule: Schedule,
    *,
    validate: Callable[[Any], float] | None = None,
    out: Path | None = None,
    identity: Mapping[str, Any] | None = None,
    description: str = "Training",
    workers: int = 0,
) -> Log:
    """Train `model` in place, and leave it on the CPU in eval mode with its best (or else its last) weights.

    `draw(rng)` makes one batch: tensors, in any nest of tuples, lists and dicts. Its generator depends only on the
    seed, the step and the process, which is what makes resuming exact. `loss(model, batch)` is a scalar, and
    `validate(model)` a score where lower is better. With `out`, the loop keeps its state and a loss plot there, and
    continues from that state if `identity` (JSON for the data and the model) and the schedule are unchanged.
    `workers` draws batches in that many other processes.
    """
    accelerator = Accelerator(cpu=not torch.accelerator.is_available())
    objective = Objective(model.to(accelerator.device), loss)
    optimizers = optimizers_for(model, schedule)
    objective, *optimizers = accelerator.prepare(objective, *optimizers)
    trainer = Trainer(accelerator, model, objective, optimizers, schedule)
    settings = {**asdict(schedule), **(identity or {}), "processes": accelerator.num_processes}
    folder = TrainingFolder(out, settings) if out else None
    main = accelerator.is_main_process

    with folder.claimed() if folder and main else nullcontext(), torch.random.fork_rng(devices=[]):
        if folder and (state := folder.read()):
            if shapes(state["model"]) != shapes(model.state_dict()):
                raise InputError(f"{out} holds the training of a model of other sizes. Choose another folder.")
            trainer.restore(state)
        accelerator.wait_for_everyone()
        log = trainer.log
        steps = range(len(log.losses), 0 if log.stopped_early else schedule.steps)
        batches = _Batches(draw, schedule.seed, accelerator.process_index)
        saved = time.monotonic()
        with progress(description, len(steps)) if main else nullcontext(lambda _: None) as advance:
            for batch in DataLoader(batches, None, sampler=steps, num_workers=workers, collate_fn=_unchanged):
                trainer.step(batch)
                done = len(log.losses)
                if validate and (done % schedule.validate_every == 0 or done == schedule.steps):
                    trainer.validate(validate)
                advance(1)
                if log.stopped_early:
                    break
                if folder and main and time.monotonic() - saved > SAVE_EVERY_SECONDS:
                    folder.write(trainer.state(), log)
                    saved = time.monotonic()
        if folder and main:
            folder.write(trainer.state(), log)
    model.load_state_dict(trainer.best or trainer.weights())
    model.cpu().eval()
    accelerator.wait_for_everyone()
    return log


class _Batches(Dataset):
    def __init__(self, draw: Draw, seed: int, process: int) -> None:
        self.draw, self.seed, self.process = draw, seed, process

    def __getitem__(self, step: int) -> Any:
        return self.draw(np.random.default_rng([self.seed, step, self.process]))


def _unchanged(batch: Any) -> Any:
    return batch
