"""TimesNet as a forecaster. A sample's channels are its target and its numeric observed covariates."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import torch
from torch import Tensor, nn

from tsreason.forecasters.baselines.naive import season_of
from tsreason.forecasters.protocol import as_history, require_horizon
from tsreason.forecasters.supervised import inputs
from tsreason.forecasters.supervised.forecaster import Design, Supervised, batches
from tsreason.forecasters.supervised.windows import Batch
from tsreason.forecasters.timesnet.network import TimesNetNetwork
from tsreason.options.training import MAX_WINDOW, TimesNetSettings
from tsreason.records import DECILES, Floats, History

MARK_SCALE = 12**-0.5  # the paper's calendar marks run evenly from -0.5 to 0.5


@dataclass(frozen=True)
class Periods:
    """What TimesNet folded the end of each series by."""

    table: pd.DataFrame  # unique_id, block, rank, period, weight
    windows: dict[str, Floats]  # by id, the values that the forecast saw

    def folded(self, id: str, period: int) -> Floats:
        """A window with one cycle to a row, shaped (cycles, period). NaN fills the last row."""
        values = self.windows[id]
        return np.pad(values, (0, -len(values) % period), constant_values=np.nan).reshape(-1, period)


def _arguments(batch: Batch) -> tuple[Tensor, Tensor]:
    return batch.past, batch.known[:, : batch.past.shape[1]].nan_to_num() * MARK_SCALE


class TimesNet(Supervised[TimesNetSettings]):
    """The channels of one history inform each other. The histories in a call never do."""

    kind = "timesnet"
    settings_type = TimesNetSettings
    network: TimesNetNetwork

    def default_context(self, wanted: int, horizon: int, longest: History) -> int:
        """A period is found exactly only if it divides context plus horizon, so make that whole seasons."""
        context, season = super().default_context(wanted, horizon, longest), season_of(longest)
        longer = context + -(context + horizon) % season
        if longer <= min(len(longest.values) // 2, MAX_WINDOW - horizon):
            return longer
        return longer - season if longer >= 2 * season else context

    def learn(self, histories: Sequence[History], spans: Sequence[range], context: int, horizon: int) -> Design:
        observed = inputs.learn_temporal(histories, spans, "observed")
        calendar = inputs.learn_calendar(histories, spans, categorical=False) if self.settings.calendar else ()
        schema = inputs.Schema(
            observed=tuple(variable for variable in observed if not variable.codes),
            calendar=calendar,
            step=inputs.step_of(histories[0]) if calendar else None,
        )
        return Design(context=context, horizon=horizon, inputs=schema)

    def build(self, design: Design) -> nn.Module:
        size = {
            name: getattr(self.settings, name)
            for name in ("width", "hidden", "blocks", "periods", "kernels", "dropout")
        }
        channels, marks = 1 + len(design.inputs.observed), len(design.inputs.calendar)
        return TimesNetNetwork(channels=channels, marks=marks, context=design.context, horizon=design.horizon, **size)

    def deciles(self, network: nn.Module, batch: Batch) -> Tensor:
        return network(*_arguments(batch))

    @property
    def channels(self) -> list[str]:
        self.require_fitted()
        return ["target", *(variable.name for variable in self.design.inputs.observed)]

    def predict_channels(self, histories: Sequence[Any], horizon: int) -> Floats:
        """Deciles of every channel, in the order of `channels`: (series, channels, horizon, 9)."""
        require_horizon(horizon)
        checked = [as_history(history, position) for position, history in enumerate(histories)]
        if not checked:
            return np.empty((0, len(self.channels), horizon, len(DECILES)))
        return np.sort(self.forecast_channels(checked, int(horizon), len(self.channels)), axis=-1)

    def interpret(self, histories: Sequence[Any]) -> Periods:
        """The periods that each block finds when it forecasts from the end of each history."""
        self.require_fitted()
        checked, ids = inputs.named(histories)
        panel, latest = self.latest_windows(checked, 0)
        with torch.inference_mode():
            found = [self.network.periods(*_arguments(one)) for one in batches(panel, latest, self.design.context, 0)]
        periods, weights = (torch.cat(parts).numpy() for parts in zip(*found, strict=True))
        levels = [ids, range(1, periods.shape[1] + 1), range(1, periods.shape[2] + 1)]
        table = pd.MultiIndex.from_product(levels, names=["unique_id", "block", "rank"]).to_frame(index=False)
        windows = {id: history.values[-self.design.context :] for id, history in zip(ids, checked, strict=True)}
        return Periods(table.assign(period=periods.ravel(), weight=weights.ravel()), windows)


def load(folder: Path | None = None) -> TimesNet:
    return TimesNet() if folder is None else TimesNet.stored(folder)
