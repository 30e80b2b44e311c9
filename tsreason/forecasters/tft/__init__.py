"""The Temporal Fusion Transformer as a forecaster, for series with static, known and observed covariates."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from tsreason.errors import InputError
from tsreason.forecasters.effects import checked_histories
from tsreason.forecasters.protocol import Abilities, require_horizon
from tsreason.forecasters.supervised import inputs
from tsreason.forecasters.supervised.forecaster import LONGEST_DEFAULT_CONTEXT, Design, Supervised
from tsreason.forecasters.supervised.windows import Batch, Windows, build_panel
from tsreason.forecasters.tft import events as tft_events
from tsreason.forecasters.tft import interpretation as tft_interpretation
from tsreason.forecasters.tft.network import TFTNetwork, Weights
from tsreason.options.training import TFTSettings
from tsreason.records import Effect, Floats, Forecast, History

STEADY_WINDOWS = 12  # fewer cannot show that a series is steady


def is_steady(values: Floats, context: int) -> bool:
    """Whether one scale suits the whole series: its level does not wander, and its swings do not follow its level."""
    mean, deviation = inputs.moments(values)
    scores = (values[len(values) % context :] - mean) / (deviation or 1)
    windows = scores.reshape(-1, context)
    windows = windows[np.isnan(windows).mean(1) < 0.5]
    if len(windows) < STEADY_WINDOWS or not deviation:
        return False
    levels, spreads = np.nanmean(windows, 1), np.nanstd(windows, 1)
    ranks = np.argsort(np.argsort([levels, spreads]))
    return bool(levels.var() < 0.5 and abs(np.corrcoef(ranks[0], ranks[1])[0, 1]) < 0.5)


def run(network: nn.Module, batch: Batch) -> tuple[Tensor, Weights]:
    """Each step's distance from the origin joins the known inputs, so there is always at least one."""
    size, context, steps = *batch.past.shape[:2], batch.known.shape[1]
    position = (torch.arange(steps, device=batch.known.device) - context) * (2 / context)
    known = torch.cat([batch.known, position[:, None].expand(size, steps, 1)], -1)
    return network(batch.past[..., :1], batch.past[..., 1:], known, batch.static)


class TFT(Supervised[TFTSettings]):
    can = Abilities(uses_covariates=True, trains=True, learns_effects=True)
    kind = "tft"
    settings_type = TFTSettings

    def learn(self, histories: Sequence[History], spans: Sequence[range], context: int, horizon: int) -> Design:
        calendar = inputs.learn_calendar(histories, spans, categorical=True) if self.settings.calendar else ()
        schema = inputs.Schema(
            series=inputs.learn_series(histories),
            static=inputs.learn_static(histories),
            observed=inputs.learn_temporal(histories, spans, "observed"),
            known=inputs.learn_temporal(histories, spans, "known"),
            calendar=calendar,
            step=inputs.step_of(histories[0]) if calendar else None,
        )
        scale_windows = self.settings.scaling == "window"
        if self.settings.scaling == "auto":
            trained = [history.values[: span.stop] for history, span in zip(histories, spans, strict=True)]
            scale_windows = sum(len(values) * (1 if is_steady(values, context) else -1) for values in trained) <= 0
        return Design(context=context, horizon=horizon, inputs=schema, scale_windows=scale_windows)

    def build(self, design: Design) -> nn.Module:
        schema = design.inputs
        return TFTNetwork(
            static=[variable.codes for variable in (schema.series, *schema.static) if variable],
            observed=[variable.codes for variable in schema.observed],
            known=[variable.codes for variable in schema.known + schema.calendar] + [0],
            scale_windows=design.scale_windows,
            width=self.settings.width,
            heads=self.settings.heads,
            dropout=self.settings.dropout,
        )

    def deciles(self, network: nn.Module, batch: Batch) -> Tensor:
        return run(network, batch)[0]

    def interpret(self, histories: Sequence[Any], windows: int = 2000) -> tft_interpretation.Interpretation:
        """Variable importance, attention by lag and regimes, from up to `windows` forecasts inside the histories."""
        self.require_fitted()
        checked, ids = inputs.named(histories)
        return tft_interpretation.interpret(
            lambda batch: run(self.network, batch)[1], self.design, checked, ids, windows
        )

    def fit_events(self, horizon: int, out: str | Path | None = None) -> None:
        """Train on generated series of the train split, with each one's event as known covariates.

        A suite's own histories cannot teach this, since a scheduled event has not yet happened in any of them.
        """
        require_horizon(horizon)
        context = self.choose_context(min(4 * (horizon + 1), LONGEST_DEFAULT_CONTEXT), horizon)
        examples = tft_events.draw_examples(horizon, self.settings)
        histories = [example.history for example in examples]
        origins, stops = np.array([(example.origin, len(example.history.values)) for example in examples]).T
        windows = Windows(np.arange(len(examples)), origins, stops)
        held = np.array([example.held_out for example in examples])
        known = inputs.learn_temporal(
            histories, [range(0 if unseen else stop) for stop, unseen in zip(stops, held, strict=True)], "known"
        )
        design = Design(
            context=context,
            horizon=int(horizon),
            inputs=inputs.Schema(series=inputs.learn_series(histories), known=known),
            scale_windows=self.settings.scaling != "series",
            events=True,
            trained_on=tuple(sorted({example.scenario for example in examples if not example.held_out})),
        )
        panel = build_panel(design.inputs, histories)
        self.train(design, panel, windows.take(np.flatnonzero(~held)), windows.take(np.flatnonzero(held)), out)

    def forecast(self, histories: Sequence[History], horizon: int) -> Floats:
        if self.can.takes_effects:
            histories = [tft_events.with_event(history, horizon, None) for history in histories]
        return super().forecast(histories, horizon)

    def predict_with(self, histories: Sequence[Any], horizon: int, effects: Sequence[Effect | None]) -> Forecast:
        """As `oracle` does: forecast knowing each series' effect, or with None, knowing of no event."""
        require_horizon(horizon)
        if not self.can.takes_effects:
            raise InputError("This tft was not trained on events. Call fit_events, or `tsreason train tft --events`.")
        checked = checked_histories(histories, horizon, effects)
        told = [
            tft_events.with_event(history, horizon, effect) for history, effect in zip(checked, effects, strict=True)
        ]
        return Forecast(np.sort(super().forecast(told, horizon), axis=-1)) if told else self.predict([], horizon)


def load(folder: Path | None = None) -> TFT:
    return TFT() if folder is None else TFT.stored(folder)
