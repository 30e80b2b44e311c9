"""The steps of training: their schedule, optimisers, mixed precision and weight averaging."""

import math
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, nullcontext
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
import torch
from accelerate import Accelerator, PartialState
from accelerate.utils import send_to_device
from torch import Tensor, nn

from tsreason.errors import RunError
from tsreason.training.muon import Muon
from tsreason.training.state import Log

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

    def rate(self, step: int) -> float:
        rising = (step + 1) / self.warmup if self.warmup else 1.0
        falling = (self.steps - step) / (self.decay * self.steps) if self.decay else 1.0
        halvings = step // self.halve_every if self.halve_every else 0
        return self.learning_rate * min(rising, 1.0, falling) * 0.5**halvings


def is_main_process() -> bool:
    """Under `accelerate launch`, only this process should write files and print."""
    return bool(PartialState(cpu=not torch.accelerator.is_available()).is_main_process)


def has_bf16(device: torch.device) -> bool:
    """Whether the hardware multiplies bf16 itself. Emulated bf16 is slower than fp32."""
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return device.type == "cpu" and torch.cpu._is_avx512_bf16_supported()


class Objective(nn.Module):
    """The loss as a forward pass, so that gradients are shared between devices whichever methods it calls."""

    def __init__(self, model: nn.Module, loss: Loss) -> None:
        super().__init__()
        self.model, self.loss = model, loss

    def forward(self, batch: Any) -> Tensor:
        return self.loss(self.model, batch)


def optimizers_for(model: nn.Module, schedule: Schedule) -> list[torch.optim.Optimizer]:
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


class Trainer:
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


def shapes(weights: Mapping[str, Tensor]) -> dict[str, torch.Size]:
    return {name: weight.shape for name, weight in weights.items()}


def _copied(weights: Mapping[str, Tensor]) -> dict[str, Tensor]:
    return {name: weight.detach().clone() for name, weight in weights.items()}
