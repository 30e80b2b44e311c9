"""The reference for a caption's worth: the patch decoder, told the truth behind the caption."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from tsreason.forecasters.effects import checked_histories, forecast_under
from tsreason.forecasters.protocol import Abilities, BaseForecaster
from tsreason.records import Effect, Floats, Forecast, History


class Oracle(BaseForecaster):
    """Reads no text. Without an effect it is its core."""

    can = Abilities(takes_effects=True)

    def __init__(self, core: BaseForecaster) -> None:
        self.core = core

    def forecast(self, histories: Sequence[History], horizon: int) -> Floats:
        return self.core.forecast(histories, horizon)

    def predict_with(self, histories: Sequence[Any], horizon: int, effects: Sequence[Effect | None]) -> Forecast:
        checked = checked_histories(histories, horizon, effects)
        return Forecast(forecast_under(self.core, checked, horizon, effects))

    def identity(self) -> dict[str, Any]:
        return {"forecaster": "oracle", "core": self.core.identity()}


def load(folder: Path | None = None) -> Oracle:
    from tsreason.forecasters.patch import forecaster as patch

    return Oracle(patch.load(folder))
