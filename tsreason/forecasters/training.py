"""The one training loop: accelerate, mixed precision, exact resume, early stopping and weight averaging."""

import math
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, nullcontext
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
from accelerate import Accelerator, PartialState
from accelerate.utils import send_to_device
from torch import Tensor, nn
from torch.utils.data import DataLoader, Dataset

from tsreason.errors import InputError, RunError, require_known
from tsreason.forecasters.muon import Muon
from tsreason.forecasters.training_state import Log, TrainingFolder
from tsreason.progress import progress

PRECISIONS = ("auto", "bf16", "fp32")
SAVE_EVERY_SECONDS = 60

Draw = Callable[[np.random.Generator], Any]
Loss = Callable[[Any, Any], Tensor]


@dataclass(frozen=True)
class Schedule:
    """How to train. The rate rises over `warmup` steps, holds, and falls to zero over the last `decay` of all steps."""

    steps: int
    learning_rate: float = 1e-3
    warmup: int = 0
    decay: float = 0.3
    halve_every: int = 0  # also halve the rate after every so many steps
    weight_decay: float = 0.0
    clip: float = 1.0  # the largest gradient norm; 0 for no limit
    muon: tuple[str, ...] = ()  # matrices whose names start with one of these use Muon; the rest use AdamW
    average: float = 0.0  # keep a moving average of the weights with this memory, such as 0.99, and end with it
    validate_every: int = 100
    patience: int = 0  # stop after this many validations with no new best; 0 never stops early
    precision: str = "auto"  # bf16 where the hardware has it
    seed: int = 0

    def __post_init__(self) -> None:
        require_known("precision", self.precision, PRECISIONS)
        if self.steps < 1:
            raise InputError(f"Training needs at least one step, not {self.steps}.")
        if not 0 < self.learning_rate < math.inf:
            raise InputError(f"The learning rate must be above zero, not {self.learning_rate}.")
        if not 0 <= self.decay <= 1:
            raise InputError(f"The decay is a share of the steps, from 0 to 1, not {self.decay}.")
        if self.seed < 0:
            raise InputError(f"The seed must not be negative, not {self.seed}.")

    def rate(self, step: int) -> float:
        rising = (step + 1) / self.warmup if self.warmup else 1.0
        falling = (self.steps - step) / (self.decay * self.steps) if self.decay else 1.0
        halvings = step // self.halve_every if self.halve_every else 0
        return self.learning_rate * min(rising, 1.0, falling) * 0.5**halvings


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
    objective = _Objective(model.to(accelerator.device), loss)
    optimizers = _optimizers(model, schedule)
    objective, *optimizers = accelerator.prepare(objective, *optimizers)
    trainer = _Trainer(accelerator, model, objective, optimizers, schedule)
    settings = {**asdict(schedule), **(identity or {}), "processes": accelerator.num_processes}
    folder = TrainingFolder(out, settings) if out else None
    main = accelerator.is_main_process

    with folder.claimed() if folder and main else nullcontext(), torch.random.fork_rng(devices=[]):
        if folder and (state := folder.read()):
            if _shapes(state["model"]) != _shapes(model.state_dict()):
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


def is_main_process() -> bool:
    """Under `accelerate launch`, only this process should write files and print."""
    return bool(PartialState(cpu=not torch.accelerator.is_available()).is_main_process)


def has_bf16(device: torch.device) -> bool:
    """Whether the hardware multiplies bf16 itself. Emulated bf16 is slower than fp32."""
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return device.type == "cpu" and torch.cpu._is_avx512_bf16_supported()


class _Objective(nn.Module):
    """The loss as a forward pass, so that gradients are shared between devices whichever methods it calls."""

    def __init__(self, model: nn.Module, loss: Loss) -> None:
        super().__init__()
        self.model, self.loss = model, loss

    def forward(self, batch: Any) -> Tensor:
        return self.loss(self.model, batch)


class _Batches(Dataset):
    def __init__(self, draw: Draw, seed: int, process: int) -> None:
        self.draw, self.seed, self.process = draw, seed, process

    def __getitem__(self, step: int) -> Any:
        return self.draw(np.random.default_rng([self.seed, step, self.process]))


def _unchanged(batch: Any) -> Any:
    return batch


def _optimizers(model: nn.Module, schedule: Schedule) -> list[torch.optim.Optimizer]:
    trained = {name: weight for name, weight in model.named_parameters() if weight.requires_grad}
    hidden = [trained.pop(name) for name in list(trained) if name.startswith(schedule.muon) and trained[name].ndim == 2]
    groups = [
        {"params": [weight for weight in trained.values() if weight.ndim > 1], "weight_decay": schedule.weight_decay},
        {"params": [weight for weight in trained.values() if weight.ndim <= 1], "weight_decay": 0.0},
    ]
    optimizers: list[torch.optim.Optimizer] = [torch.optim.AdamW(groups, betas=(0.9, 0.99), fused=True)]
    if hidden:
        dtype = torch.bfloat16 if has_bf16(hidden[0].device) else torch.float32
        optimizers.append(Muon(hidden, schedule.weight_decay, dtype))
    return optimizers


class _Trainer:
    """Everything that changes from step to step."""

    def __init__(
        self, accelerator: Accelerator, model: nn.Module, objective: nn.Module, optimizers: list, schedule: Schedule
    ) -> None:
        self.accelerator, self.model, self.objective = accelerator, model, objective
        self.optimizers, self.schedule = optimizers, schedule
        self.log = Log()
        self.best: dict[str, Tensor] = {}
        self.trained = {name: weight for name, weight in model.named_parameters() if weight.requires_grad}
        self.averaged = _copied(self.trained) if schedule.average else {}
        wanted = schedule.precision == "bf16" or (schedule.precision == "auto" and has_bf16(accelerator.device))
        self.bf16 = wanted and accelerator.mixed_precision == "no"  # a precision given to accelerate itself wins
        objective.train()

    def step(self, batch: Any) -> None:
        accelerator, schedule, step = self.accelerator, self.schedule, len(self.log.losses)
        entropy = np.random.SeedSequence([schedule.seed, step, accelerator.process_index, 1])
        seed_dropout = torch.default_generator.manual_seed if accelerator.device.type == "cpu" else torch.manual_seed
        seed_dropout(int(entropy.generate_state(1)[0]))
        with torch.autocast(accelerator.device.type, torch.bfloat16) if self.bf16 else nullcontext():
            loss = self.objective(send_to_device(batch, accelerator.device))
        value = accelerator.reduce(loss.detach().float(), "mean").item()
        if not math.isfinite(value):
            raise RunError(f"The training loss became {value} at step {step + 1}. Try a lower learning rate.")
        accelerator.backward(loss)
        if schedule.clip:
            accelerator.clip_grad_norm_(self.trained.values(), schedule.clip)
        for optimizer in self.optimizers:
            for group in optimizer.param_groups:
                group["lr"] = schedule.rate(step)
            optimizer.step()
            optimizer.zero_grad()
        memory = min(schedule.average, step / (step + 9))  # a short run must not remember its random start
        for name, mean in self.averaged.items():
            mean.lerp_(self.trained[name].detach(), 1 - memory)
        self.log.losses.append(value)

    def validate(self, score: Callable[[Any], float]) -> None:
        with self._evaluating():
            value = torch.tensor(float(score(self.model)), device=self.accelerator.device)
        self.log.validations.append((len(self.log.losses), self.accelerator.reduce(value, "mean").item()))
        since_best = sum(step > self.log.best_step for step, _ in self.log.validations)
        if since_best == 0:
            self.best = _copied(self.weights())
        self.log.stopped_early = 0 < self.schedule.patience <= since_best

    @contextmanager
    def _evaluating(self) -> Iterator[None]:
        live = _copied({name: self.trained[name] for name in self.averaged})
        self.model.load_state_dict(self.averaged, strict=False)
        self.model.eval()
        with torch.no_grad():
            yield
        self.model.train()
        self.model.load_state_dict(live, strict=False)

    def weights(self) -> dict[str, Tensor]:
        return {**self.model.state_dict(), **self.averaged}

    def state(self) -> dict[str, Any]:
        scaler = self.accelerator.scaler
        return {
            "model": self.model.state_dict(),
            "optimizers": [optimizer.state_dict() for optimizer in self.optimizers],
            "scaler": scaler.state_dict() if scaler else None,
            "averaged": self.averaged,
            "best": self.best,
            "log": asdict(self.log),
        }

    def restore(self, state: Mapping[str, Any]) -> None:
        self.model.load_state_dict(state["model"])
        for optimizer, stored in zip(self.optimizers, state["optimizers"], strict=True):
            optimizer.load_state_dict(stored)
        if self.accelerator.scaler and state["scaler"]:
            self.accelerator.scaler.load_state_dict(state["scaler"])
        self.averaged = send_to_device(state["averaged"], self.accelerator.device)
        self.best, self.log = state["best"], Log(**state["log"])


def _shapes(weights: Mapping[str, Tensor]) -> dict[str, torch.Size]:
    return {name: weight.shape for name, weight in weights.items()}


def _copied(weights: Mapping[str, Tensor]) -> dict[str, Tensor]:
    return {name: weight.detach().clone() for name, weight in weights.items()}
