"""`patch-text`: the patch decoder, adjusted by what a small trained reader finds in the caption."""

from __future__ import annotations

import warnings
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from tsreason.errors import InputError
from tsreason.forecasters.adjustments import Adjustment, effect_of
from tsreason.forecasters.baselines.naive import NORMAL_DECILES
from tsreason.forecasters.calendar import Calendar
from tsreason.forecasters.effects import forecast_under
from tsreason.forecasters.patch import forecaster as patch
from tsreason.forecasters.protocol import Abilities, BaseForecaster
from tsreason.forecasters.reader.events import Event, placeable
from tsreason.forecasters.reader.sizes import adjustments_of
from tsreason.records import Floats, History
from tsreason.training import checkpoints

if TYPE_CHECKING:
    from tsreason.forecasters.reader.network import Network

KIND = "patch-text"


def adjust(events: Sequence[Event], history: History, horizon: int) -> list[Adjustment]:
    """The adjustments that some events call for. A caption that says one thing twice changes the series once."""
    if not events:
        return []
    calendar = Calendar(history, horizon)
    found: dict[tuple[Any, ...], Adjustment] = {}
    for event in sorted(events, key=lambda event: event.size is None):
        if not placeable(event, calendar):
            warnings.warn(
                "The caption names a date, but the series has no timestamps, so that event is left out. Give it "
                'a time index, or count from the origin: "for the next 3 steps".',
                stacklevel=2,
            )
            continue
        for one in adjustments_of(event, history, calendar):
            bound = one.change if one.change in ("at_most", "at_least") else ""
            key = bound, one.begin, one.end, np.asarray(one.share).tobytes()
            if not (one.doubt and any(other.begin == one.begin for other in found.values())):  # guesses do not stack
                found.setdefault(key, one)
    return list(found.values())


def _widened(quantiles: Floats, adjustments: Sequence[Adjustment], values: Floats) -> Floats:
    """Deciles shaped (horizon, 9), with the doubt about guessed sizes added to their spread."""
    guesses = [one.doubt * one.weights(len(values) + len(quantiles))[len(values) :] for one in adjustments if one.doubt]
    if not guesses:
        return quantiles
    median, doubt = quantiles[:, 4:5], np.linalg.norm(guesses, axis=0)[:, None]
    wider = median + np.sign(NORMAL_DECILES) * np.hypot(quantiles - median, doubt * NORMAL_DECILES)
    floor = np.minimum(quantiles, 0) if np.nanmin(values) >= 0 else -np.inf
    return np.where(doubt > 0, np.maximum(wider, floor), quantiles)


class PatchText(BaseForecaster):
    """With no caption, or one in which it finds nothing that bears on the series, it is its core exactly."""

    can = Abilities(reads_captions=True)

    def __init__(self, folder: Path, core: BaseForecaster) -> None:
        self.folder, self.core = folder, core
        self.config = checkpoints.read_config(folder, KIND)

    @cached_property
    def network(self) -> Network:
        from tsreason.forecasters.reader.network import Network

        try:
            network = Network(**self.config["network"])
        except (KeyError, TypeError) as error:
            raise InputError(f"{self.folder / checkpoints.CONFIG} does not describe a patch-text network.") from error
        checkpoints.load_weights(self.folder, network)
        return network.eval()

    def adjustments(self, histories: Sequence[History], horizon: int) -> list[list[Adjustment]]:
        if not any(history.caption.strip() for history in histories):
            return [[] for _ in histories]
        from tsreason.forecasters.reader.reading import read

        events = read(self.network, [history.caption for history in histories])
        return [adjust(some, history, horizon) for some, history in zip(events, histories, strict=True)]

    def forecast(self, histories: Sequence[History], horizon: int) -> Floats:
        found = self.adjustments(histories, horizon)
        effects = [effect_of(some, len(one.values), horizon) for some, one in zip(found, histories, strict=True)]
        quantiles = forecast_under(self.core, histories, horizon, effects)
        return np.stack(
            [_widened(*row) for row in zip(quantiles, found, (one.values for one in histories), strict=True)]
        )

    def identity(self) -> dict[str, Any]:
        return {
            "forecaster": KIND,
            "reader": checkpoints.digest(self.folder),
            "core": self.core.identity(),
            "trained_on": self.config.get("trained_on", []),
        }


def load(folder: Path | None = None) -> PatchText:
    return PatchText(folder or checkpoints.bundled(KIND), patch.load())
