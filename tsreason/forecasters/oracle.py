"""The reference for a caption's worth: the patch decoder, told the truth behind the caption."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from tsreason.errors import InputError
from tsreason.forecasters.effects import forecast_under
from tsreason.forecasters.protocol import BaseForecaster, as_history
from tsreason.records import Effect, Floats, Forecast, History


class Oracle(BaseForecaster):
    """Reads no text. Without an effect it is its core."""

    def __init__(self, core: BaseForecaster) -> None:
        self.core = core

    def forecast(self, histories: Sequence[History], horizon: int) -> Floats:
        return self.core.forecast(histories, horizon)

    def predict_with(self, histories: Sequence[Any], horizon: int, effects: Sequence[Effect | None]) -> Forecast:
        checked = [as_history(history, position) for position, history in enumerate(histories)]
        if len(effects) != len(checked):
            raise InputError(f"Give one effect, or None, for each of the {len(checked)} series.")
        for position, (history, effect) in enumerate(zip(checked, effects, strict=True)):
            if effect is not None and len(effect.scale) != len(history.values) + horizon:
                raise InputError(f"The effect of series {position} must cover its history and the horizon exactly.")
        return Forecast(forecast_under(self.core, checked, horizon, effects))

    def identity(self) -> dict[str, Any]:
        return {"forecaster": "oracle", "core": self.core.identity()}


def load(folder: Path | None = None) -> Oracle:
    from tsreason.forecasters import patch

    return Oracle(patch.load(folder))
