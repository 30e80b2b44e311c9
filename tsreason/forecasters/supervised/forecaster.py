"""What TFT and TimesNet share: training on windows of a user's series, forecasting, and checkpoints."""

import hashlib
import json
from abc import abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any, ClassVar, Generic, Self, TypeVar

import numpy as np
import torch
from pydantic import BaseModel, Field, ValidationError
from torch import Tensor, nn

from tsreason.errors import InputError
from tsreason.forecasters.baselines.naive import season_of
from tsreason.forecasters.protocol import Abilities, BaseForecaster, as_history, require_horizon
from tsreason.forecasters.supervised.inputs import Schema
from tsreason.forecasters.supervised.windows import Batch, Panel, Windows, build_panel, split_windows
from tsreason.options.training import MAX_WINDOW, Settings
from tsreason.progress import progress
from tsreason.records import DECILES, Floats, History
from tsreason.training import checkpoints
from tsreason.training.seen_series import marks_of

LONGEST_DEFAULT_CONTEXT = 512
VALIDATION_WINDOWS = 512
STEPS_AT_ONCE = 8192  # of all the windows in one forecasting call; more would fall out of the CPU's cache
SERIES_AT_ONCE = 2048

S = TypeVar("S", bound=Settings)


class Design(BaseModel, frozen=True):
    """What training settled on. With the settings, it is all that a checkpoint needs beside its weights."""

    context: int = Field(ge=1, lt=MAX_WINDOW)
    horizon: int = Field(ge=1, lt=MAX_WINDOW)
    inputs: Schema
    scale_windows: bool = True  # or else the target keeps one scale for its whole series
    events: bool = False  # trained on generated series, with their events as covariates
    trained_on: tuple[str, ...] = ()  # the scenarios of those series


def quantile_loss(deciles: Tensor, truth: Tensor) -> tuple[Tensor, Tensor]:
    """The summed pinball loss of (batch, horizon, channels, 9) where there is a truth, and the number of truths."""
    truth = truth[..., : deciles.shape[2]]
    present = ~truth.isnan()
    misses = truth.nan_to_num()[..., None] - deciles
    losses = misses * (deciles.new_tensor(DECILES) - (misses < 0).to(misses.dtype))
    return (losses.mean(-1) * present).sum(), present.sum()


def _digest(tensors: Iterable[Tensor]) -> str:
    whole = hashlib.sha256()
    for tensor in tensors:
        whole.update(tensor.contiguous().numpy().tobytes())
    return whole.hexdigest()[:16]


class Supervised(BaseForecaster, Generic[S]):
    """A forecaster that must be trained on the user's series first. Its keyword arguments are its settings."""

    can = Abilities(uses_covariates=True, trains=True)
    kind: ClassVar[str]
    settings_type: type[S]
    design: Design
    network: nn.Module

    def __init__(self, **settings: Any) -> None:
        self.settings = self.settings_type.checked(**settings)
        self.fitted = False

    @abstractmethod
    def learn(self, histories: Sequence[History], spans: Sequence[range], context: int, horizon: int) -> Design:
        """Choose the inputs, and find their scalers and categories, from each history's span alone."""

    @abstractmethod
    def build(self, design: Design) -> nn.Module: ...

    @abstractmethod
    def deciles(self, network: nn.Module, batch: Batch) -> Tensor:
        """(batch, horizon, channels, 9), on the scale of `batch.past`. The first channel is the target."""

    def fit(self, histories: Sequence[Any], horizon: int, out: str | Path | None = None) -> None:
        """Train from scratch. With `out`, training resumes from that folder and leaves a checkpoint there."""
        require_horizon(horizon)
        checked = [as_history(history, position) for position, history in enumerate(histories)]
        if not checked:
            raise InputError(f"{self.kind} needs at least one series to train on.")
        lengths = np.array([len(history.values) for history in checked])
        longest = checked[int(lengths.argmax())]
        wanted = min(max(3 * horizon, 2 * season_of(longest), 24), max(len(longest.values) // 2, 2))
        context = self.choose_context(self.default_context(wanted, horizon, longest), horizon)
        training, held_out, stops = split_windows(lengths, context, horizon, self.settings.validation)
        with progress("Encoding the series", None):
            design = self.learn(checked, [range(stop) for stop in stops], context, int(horizon))
            panel = build_panel(design.inputs, checked)
        self.training_series = marks_of(history.values for history in checked)
        self.train(design, panel, training, held_out, out)

    def default_context(self, wanted: int, horizon: int, longest: History) -> int:
        return min(wanted, LONGEST_DEFAULT_CONTEXT)

    def choose_context(self, default: int, horizon: int) -> int:
        context = self.settings.context or default
        if context + horizon > MAX_WINDOW:
            raise InputError(
                f"{self.kind} takes at most {MAX_WINDOW:,} steps of context and horizon together, not {context:,} and "
                f"{horizon:,}. Use a shorter one, a coarser frequency, or patch."
            )
        return context

    def train(self, design: Design, panel: Panel, training: Windows, held_out: Windows, out: str | Path | None) -> None:
        """Train on some windows, and keep the weights that did best on others."""
        from tsreason.forecasters.training import fit
        from tsreason.training.trainer import Schedule, is_main_process

        settings, context, horizon = self.settings, design.context, design.horizon
        training, held_out = panel.with_truth(training, horizon), panel.with_truth(held_out, horizon)
        count = len(training.series)
        # A step with no truth behind it would be forecast by weights that were never trained.
        reach = int((training.stops - training.origins).max(initial=0))
        if reach < horizon:
            raise InputError(
                f"The series are too short to train {self.kind} for a horizon of {horizon}: no training window has "
                f"more than {reach} steps to forecast. Use a shorter horizon, less validation, or patch."
            )
        chosen = np.random.default_rng(0).permutation(len(held_out.series))[:VALIDATION_WINDOWS]
        held_out = held_out.take(np.sort(chosen))

        def draw(rng: np.random.Generator) -> Batch:
            return panel.batch(training.take(rng.integers(count, size=settings.batch_size)), context, horizon)

        def loss(network: nn.Module, batch: Batch) -> Tensor:
            total, truths = quantile_loss(self.deciles(network, batch), batch.truth)
            return total / truths

        def validate(network: nn.Module) -> float:
            device = next(network.parameters()).device
            on_device = (batch.to(device) for batch in batches(panel, held_out, context, horizon))
            totals, truths = zip(
                *(quantile_loss(self.deciles(network, one), one.truth) for one in on_device), strict=True
            )
            return float(sum(totals) / sum(truths))

        every = int(np.clip(count // settings.batch_size, 10, 50))  # a small table is overfitted sooner
        schedule = Schedule(
            settings.steps,
            settings.learning_rate,
            warmup=min(20, settings.steps // 10),
            decay=0.7,
            average=0.98,
            validate_every=every,
            patience=-(-settings.patience // every),
            precision=settings.precision,
            seed=settings.seed,
        )
        with torch.random.fork_rng(devices=[]):
            torch.manual_seed(settings.seed)
            network = self.build(design)
        data = _digest([panel.past, panel.known, panel.static, torch.from_numpy(panel.spans)])
        self.log = fit(
            network,
            draw,
            loss,
            schedule,
            validate=validate if len(chosen) else None,
            out=None if out is None else Path(out),
            identity={"model": self.kind, **asdict(settings), "horizon": horizon, "data": data},
            description=f"Training {self.kind}",
        )
        self._become(design, network)
        if out is not None and is_main_process():
            self.save(out)

    def _become(self, design: Design, network: nn.Module) -> None:
        self.design, self.network, self.fitted = design, network, True
        self.can = replace(self.can, takes_effects=design.events)

    def require_fitted(self, horizon: int = 1) -> None:
        if not self.fitted:
            raise InputError(f"{self.kind} must be trained first: call fit(histories, horizon), or `tsreason train`.")
        if horizon > self.design.horizon:
            raise InputError(
                f"This {self.kind} was trained for a horizon of {self.design.horizon}, and cannot forecast {horizon} "
                "steps. Train it for the longest horizon that you need."
            )

    def forecast(self, histories: Sequence[History], horizon: int) -> Floats:
        return self.forecast_channels(histories, horizon, 1)[:, 0]

    def forecast_channels(self, histories: Sequence[History], horizon: int, channels: int) -> Floats:
        """Deciles shaped (series, channels, horizon, 9), each channel in its own unit."""
        self.require_fitted(horizon)
        others = [(variable.mean, variable.deviation) for variable in self.design.inputs.observed[: channels - 1]]
        parts = []
        for start in range(0, len(histories), SERIES_AT_ONCE):
            panel, latest = self.latest_windows(histories[start : start + SERIES_AT_ONCE], horizon)
            with torch.inference_mode():
                found = [
                    self.deciles(self.network, batch)[:, :horizon, :channels].transpose(1, 2)
                    for batch in batches(panel, latest, self.design.context, horizon)
                ]
            scalers = np.array([[target, *others] for target in panel.moments])
            mean, deviation = np.moveaxis(scalers, -1, 0)[..., None, None]
            parts.append(mean + deviation * torch.cat(found).numpy())
        return np.concatenate(parts)

    def latest_windows(self, histories: Sequence[History], horizon: int) -> tuple[Panel, Windows]:
        """One window for each history, with its origin just past the last value."""
        lengths = np.array([len(history.values) for history in histories])
        panel = build_panel(self.design.inputs, histories, self.design.context, horizon)
        return panel, Windows(np.arange(len(histories)), lengths, lengths)

    def identity(self) -> dict[str, Any]:
        identity = {"forecaster": self.kind, "settings": asdict(self.settings)}
        if not self.fitted:
            return identity
        design = torch.tensor(list(hashlib.sha256(self.design.model_dump_json().encode()).digest()))
        weights = _digest([design, *self.network.state_dict().values()])
        return {**identity, "weights": weights, "trained_on": list(self.design.trained_on)}

    def save(self, folder: str | Path) -> None:
        self.require_fitted()
        config = {"settings": asdict(self.settings), **json.loads(self.design.model_dump_json())}
        config["training_series"] = dict(self.training_series)
        checkpoints.save(Path(folder), self.kind, config, self.network.state_dict())

    @classmethod
    def stored(cls, folder: Path) -> Self:
        config = checkpoints.read_config(folder, cls.kind)
        try:
            design = Design.model_validate(config)
        except ValidationError as error:
            fault = error.errors()[0]
            place = ".".join(map(str, fault["loc"]))
            raise InputError(f"{folder / checkpoints.CONFIG} is damaged at {place}: {fault['msg']}.") from error
        if not isinstance(config.get("settings"), dict):
            raise InputError(f"{folder / checkpoints.CONFIG} is damaged: it has no settings.")
        model = cls(**config["settings"])
        model.training_series = config["training_series"]
        with torch.random.fork_rng(devices=[]):
            model._become(design, model.build(design).eval())
        checkpoints.load_weights(folder, model.network)
        return model


def batches(panel: Panel, windows: Windows, context: int, horizon: int) -> Iterator[Batch]:
    size = max(STEPS_AT_ONCE // (context + horizon), 1)
    for start in range(0, len(windows.series), size):
        yield panel.batch(windows.take(slice(start, start + size)), context, horizon)
