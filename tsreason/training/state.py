"""What a training run keeps in its folder: the state to resume from, and its losses as a table and a plot."""

import io
import json
import math
import pickle
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import torch
from filelock import FileLock, Timeout

from tsreason.errors import InputError
from tsreason.io.files import replacing, require_format, write_text
from tsreason.training.checkpoints import CONFIG, WEIGHTS

FORMAT = 1
STATE = "training-state.pt"


@dataclass
class Log:
    """The loss of every step so far, and each validation as (step, score)."""

    losses: list[float] = field(default_factory=list)
    validations: list[tuple[int, float]] = field(default_factory=list)
    stopped_early: bool = False

    @property
    def best_step(self) -> int:
        """The step whose weights are kept."""
        scored = [(score, step) for step, score in self.validations if math.isfinite(score)]
        return min(scored)[1] if scored else len(self.losses)


class TrainingFolder:
    """The output folder of one run. It is never continued under other settings, and never overwrites another model."""

    def __init__(self, path: Path, settings: Mapping[str, Any]) -> None:
        self.path = path
        self.settings = json.loads(json.dumps(settings))

    @contextmanager
    def claimed(self) -> Iterator[None]:
        if not (self.path / STATE).exists() and any((self.path / name).exists() for name in (CONFIG, WEIGHTS)):
            raise InputError(f"{self.path} already holds a model. Choose another folder, or delete that one.")
        self.path.mkdir(parents=True, exist_ok=True)
        try:
            lock = FileLock(self.path / ".lock").acquire(blocking=False)
        except Timeout:
            raise InputError(f"Another process is training in {self.path}.") from None
        with lock:
            yield

    def read(self) -> dict[str, Any] | None:
        if not (self.path / STATE).exists():
            return None
        try:
            state = torch.load(self.path / STATE, map_location="cpu", weights_only=True)
        except (RuntimeError, EOFError, pickle.UnpicklingError) as error:
            raise InputError(f"{self.path / STATE} is damaged. Train into another folder.") from error
        require_format("training state", self.path / STATE, state.get("format"), FORMAT)
        changed = [name for name, value in self.settings.items() if state["settings"].get(name) != value]
        if changed:
            raise InputError(
                f"{self.path} holds a training run with other settings ({', '.join(changed)}). "
                "Repeat its command to resume it, or choose another folder."
            )
        return state

    def write(self, state: Mapping[str, Any], log: Log) -> None:
        # Through memory, since torch reports a full disk as an obscure RuntimeError.
        buffer = io.BytesIO()
        torch.save({"format": FORMAT, "settings": self.settings, **state}, buffer)
        with replacing(self.path / STATE) as draft:
            draft.write_bytes(buffer.getbuffer())
        scores = dict(log.validations)
        rows = (f"{step},{loss:.6g},{scores.get(step, '')}\n" for step, loss in enumerate(log.losses, 1))
        write_text(self.path / "loss.csv", "step,loss,validation\n" + "".join(rows))
        _plot(log, self.path / "loss.png")


def _plot(log: Log, path: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(7, 3.5), layout="constrained")
    axes = figure.subplots()
    stretches = np.array_split(np.arange(len(log.losses)), min(len(log.losses), 200))
    losses = np.asarray(log.losses)
    axes.plot([steps[-1] + 1 for steps in stretches], [losses[steps].mean() for steps in stretches], label="training")
    if log.validations:
        axes.plot(*zip(*log.validations, strict=True), marker="o", markersize=3, label="validation")
    axes.set(xlabel="step", ylabel="loss")
    axes.legend(frameon=False)
    axes.spines[["top", "right"]].set_visible(False)
    with replacing(path) as draft:
        figure.savefig(draft, dpi=110)
