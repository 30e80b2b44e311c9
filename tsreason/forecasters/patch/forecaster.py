"""`patch`: the pretrained patch decoder as a forecaster."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch

from tsreason.errors import InputError
from tsreason.forecasters.patch.cleaning import cleaned
from tsreason.forecasters.patch.features import Features, featurise
from tsreason.forecasters.patch.model import PatchConfig, PatchDecoder
from tsreason.forecasters.protocol import Abilities, BaseForecaster
from tsreason.records import DECILES, Floats, History
from tsreason.training import checkpoints
from tsreason.training.seen_series import Marks

KIND = "patch"
PATCHES_AT_ONCE = 2048
LAST_PATCH = slice(-1, None)
MEDIAN = len(DECILES) // 2


def load(folder: Path | None = None) -> "PatchForecaster":
    """The bundled model, or the one that `tsreason train patch` wrote to `folder`."""
    folder = folder or checkpoints.bundled(KIND)
    model, config = read_model(folder)
    identity = {"forecaster": KIND, "weights": checkpoints.digest(folder), "trained_on": config["trained_on"]}
    device = "cuda" if torch.cuda.is_available() else "cpu"
    return PatchForecaster(model.to(device), identity, config["training_series"])


def read_model(folder: Path) -> tuple[PatchDecoder, dict[str, Any]]:
    config = checkpoints.read_config(folder, KIND)
    try:
        shape = PatchConfig(**config["model"])
    except (KeyError, TypeError) as error:
        raise InputError(f"{folder / checkpoints.CONFIG} does not describe a patch decoder: {error}.") from error
    with torch.random.fork_rng(devices=[]):  # loading a model should not move the caller's random numbers
        model = PatchDecoder(shape)
    checkpoints.load_weights(folder, model)
    return model.eval(), config


class PatchForecaster(BaseForecaster):
    """Reads the values alone: it finds their periods itself, and needs no timestamps."""

    can = Abilities()

    def __init__(self, model: PatchDecoder, identity: dict[str, Any], training_series: Marks | None = None) -> None:
        self.model, self._identity, self.training_series = model, identity, training_series or {}

    def identity(self) -> dict[str, Any]:
        return self._identity

    def forecast(self, histories: Sequence[History], horizon: int) -> Floats:
        deciles = np.empty((len(histories), horizon, len(DECILES)))
        for rows, gap, values in self._batches(histories):
            deciles[rows] = self._roll_out(cleaned(values), gap + horizon)[:, gap:]
        return deciles

    def _batches(self, histories: Sequence[History]) -> Iterator[tuple[list[int], int, Floats]]:
        """Series with the same number of patches go together, so that none is padded to suit its batch mates.

        Missing values at the end of a history are forecast through: `gap` is their number.
        """
        patch, context = self.model.config.patch, self.model.config.context
        groups: dict[tuple[int, int], list[tuple[int, Floats]]] = defaultdict(list)
        for row, history in enumerate(histories):
            seen = np.flatnonzero(~np.isnan(history.values))
            kept = history.values[seen[np.searchsorted(seen, seen[-1] + 1 - context)] : seen[-1] + 1]
            groups[-(-len(kept) // patch), len(history.values) - 1 - int(seen[-1])].append((row, kept))
        for (patches, gap), members in groups.items():
            size = max(1, PATCHES_AT_ONCE // patches)
            for start in range(0, len(members), size):
                batch = members[start : start + size]
                values = np.full((len(batch), patches * patch), np.nan)
                for padded, (_, kept) in zip(values, batch, strict=True):
                    padded[-len(kept) :] = kept
                yield [row for row, _ in batch], gap, values

    def _roll_out(self, values: Floats, horizon: int) -> Floats:
        """Past one output patch, the median is fed back as if it had been observed."""
        config = self.model.config
        floor = np.where((values < 0).any(axis=1), -np.inf, 0.0)[:, None, None]  # what was never negative stays so
        blocks = [self._next_patch(values, min(horizon, config.output_patch))]
        for done in range(config.output_patch, horizon, config.output_patch):
            values = np.concatenate([values, np.maximum(blocks[-1], floor)[..., MEDIAN]], axis=1)[:, -config.context :]
            aligned = np.pad(values, ((0, 0), (-values.shape[1] % config.patch, 0)), constant_values=np.nan)
            block = self._next_patch(aligned, min(horizon - done, config.output_patch))
            blocks.append(block[..., MEDIAN, None] + _carried_spread(blocks[0], done, block.shape[1]))
        return np.maximum(np.concatenate(blocks, axis=1), floor)

    @torch.inference_mode()
    def _next_patch(self, values: Floats, length: int) -> Floats:
        steps = torch.arange(length)
        features, scaling = featurise(torch.from_numpy(values), self.model.config.patch, steps, LAST_PATCH)
        device = self.model.skip.weight.device
        deciles, _ = self.model(Features(*(part.to(device) for part in features)), steps.to(device), LAST_PATCH)
        return (scaling.centre[..., None] + scaling.scale[..., None] * deciles[:, 0].mT.cpu()).numpy()


def _carried_spread(first: Floats, done: int, length: int) -> Floats:
    """The deciles' distances from the median after `done` steps, growing on as they grew in the `first` output patch.

    A fed-back median has no noise, so the model's own spread there would be far too narrow.
    """
    size = first.shape[1]
    spread = first - first[..., MEDIAN, None]
    earlier, late = spread[:, size // 4 : size // 2 + 1].mean(axis=1), spread[:, size // 2 :].mean(axis=1)
    widths = [np.ptp(part, axis=1).clip(np.finfo(float).tiny) for part in (earlier, late)]
    power = (np.log2(widths[1]) - np.log2(widths[0])).clip(0, 1)
    growth = ((done + 1 + np.arange(length)) / (0.75 * size)) ** power[:, None]
    return late[:, None] * growth[..., None]
