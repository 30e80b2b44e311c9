"""`patch-text`: the patch decoder, adjusted by what a trained reader finds in the caption."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tsreason.forecasters.adjustments import forecast_adjusted
from tsreason.forecasters.patch import forecaster as patch
from tsreason.forecasters.protocol import Abilities, BaseForecaster
from tsreason.forecasters.reader.checkpoint import KIND, load_network, read_design
from tsreason.forecasters.reader.passages import passages
from tsreason.forecasters.reader.settling import settle, subject_of
from tsreason.forecasters.readings import CaptionReader, Reading
from tsreason.records import Floats, History
from tsreason.training import checkpoints

if TYPE_CHECKING:
    from tsreason.forecasters.reader.reading import Reader


class PatchText(BaseForecaster):
    """With no caption, or one in which it finds nothing that bears on the series, it is its core exactly."""

    can = Abilities(reads_captions=True)

    def __init__(self, folder: Path, core: BaseForecaster) -> None:
        self.folder, self.core = folder, core
        self.config = checkpoints.read_config(folder, KIND)

    @cached_property
    def reader(self) -> Reader:
        from tsreason.forecasters.reader.reading import Reader

        return Reader(load_network(self.folder).for_reading(), **read_design(self.folder)["reader"])

    def read(self, histories: Sequence[History], horizon: int) -> list[Reading]:
        cut = {caption: list(passages(caption)) for caption in {history.caption for history in histories}}
        asked = [(passage, subject_of(history)) for history in histories for passage in cut[history.caption]]
        found = iter(self.reader.read(asked) if asked else ())
        return [settle({passage: next(found) for passage in cut[one.caption]}, one, horizon) for one in histories]

    def parts(self) -> tuple[CaptionReader, BaseForecaster]:
        return self, self.core

    def forecast(self, histories: Sequence[History], horizon: int) -> Floats:
        adjustments = [reading.adjustments for reading in self.read(histories, horizon)]
        return forecast_adjusted(self.core, [replace(one, caption="") for one in histories], horizon, adjustments)

    def identity(self) -> dict[str, Any]:
        return {
            "forecaster": KIND,
            "reader": checkpoints.digest(self.folder),
            "core": self.core.identity(),
            "trained_on": self.config.get("trained_on", []),
        }


def load(folder: Path | None = None) -> PatchText:
    return PatchText(folder or checkpoints.bundled(KIND), patch.load())
