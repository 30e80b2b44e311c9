"""The reference for a caption's worth: a forecaster that is told the truth behind the caption."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from tsreason.forecasters.effects import checked_histories, forecast_under
from tsreason.forecasters.protocol import Abilities, BaseForecaster
from tsreason.records import Effect, Floats, Forecast, History, SimulatedEffect


class Oracle(BaseForecaster):
    """Reads no text. It applies a stated effect to its core's forecast, and gives the mechanism's own deciles for a
    simulated one. Without an effect it is its core.
    """

    can = Abilities(takes_effects=True)

    def __init__(self, core: BaseForecaster) -> None:
        self.core = core

    def forecast(self, histories: Sequence[History], horizon: int) -> Floats:
        return self.core.forecast(histories, horizon)

    def predict_with(self, histories: Sequence[Any], horizon: int, effects: Sequence[Effect | None]) -> Forecast:
        checked = checked_histories(histories, horizon, effects)
        quantiles = forecast_under(self.core, checked, horizon, effects)
        for row, effect in enumerate(effects):
            if isinstance(effect, SimulatedEffect):
                quantiles[row] = effect.deciles
        return Forecast(quantiles)

    def identity(self) -> dict[str, Any]:
        return {"forecaster": "oracle", "core": self.core.identity()}


def load(folder: Path | None = None) -> Oracle:
    from tsreason.forecasters.patch import forecaster as patch

    return Oracle(patch.load(folder))
