"""Google's TimesFM 2.5, through transformers.

The library's own `forward` clamps by the minimum of a whole batch, pads to 16,384 points, stops at 128 steps and
takes no NaN. This module drives the same decoder and heads without those limits.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np
import torch

from tsreason.errors import RunError
from tsreason.forecasters.protocol import Abilities, BaseForecaster
from tsreason.gaps import interpolated
from tsreason.progress import progress
from tsreason.records import DECILES, Floats, History

WEIGHTS = "google/timesfm-2.5-200m-transformers"
BATCH_PATCHES = 512
_MEDIAN = DECILES.index(0.5)


class TimesFm(BaseForecaster):
    """Reads the last `context` points, with the settings that its makers advise: flip invariance, the long
    quantile head, and no negative forecast for a series that was never negative."""

    can = Abilities(shows_progress=True)

    def __init__(self, weights: str = WEIGHTS, context: int = 1024) -> None:
        from transformers import TimesFm2_5ModelForPrediction

        self.weights, self.context = weights, context
        self.device = "cuda" if torch.cuda.is_available() else "cpu"
        try:
            network: Any = TimesFm2_5ModelForPrediction.from_pretrained(weights, dtype=torch.float32)
        except OSError as error:
            raise RunError(f"Could not load {weights} (a download of 0.9 GB): {error}") from error
        self.network = network.to(self.device).eval()

    def identity(self) -> dict[str, Any]:
        revision = getattr(self.network.config, "_commit_hash", None)
        return {"forecaster": "timesfm", "weights": self.weights, "revision": revision, "context": self.context}

    def _decode(self, values: torch.Tensor, padding: torch.Tensor, horizon: int) -> torch.Tensor:
        """From (batch, length) to (batch, horizon, 9). Past the output patch, medians are fed back."""
        config, medians, spreads = self.network.config, [], None
        for _ in range(0, horizon, config.horizon_length):
            state = self.network.model(past_values=values, past_values_padding=padding)
            last, centre, scale = state.last_hidden_state[:, -1], state.context_mu[:, -1:], state.context_sigma[:, -1:]
            shape = len(values), -1, 1 + len(DECILES)  # a mean comes before the deciles
            if spreads is None:
                wide = self.network.output_projection_quantiles(last).view(shape)[..., 1:] * scale[..., None]
                spreads = wide - wide[..., _MEDIAN, None]
            medians.append(self.network.output_projection_point(last).view(shape)[..., 1 + _MEDIAN] * scale + centre)
            values = torch.cat([values, medians[-1]], dim=1)[:, -2 * self.context :]
            padding = torch.cat([padding, torch.zeros_like(medians[-1])], dim=1)[:, -2 * self.context :]
        assert spreads is not None
        steps = torch.arange(horizon, device=self.device).clamp(max=spreads.shape[1] - 1)  # the head ends at 1,024
        return torch.cat(medians, dim=1)[:, :horizon, None] + spreads[:, steps]

    @torch.inference_mode()
    def _batch(self, series: Sequence[Floats], length: int, horizon: int) -> Floats:
        values, padding = np.zeros((len(series), length)), np.ones((len(series), length))
        centres, scales = (np.array([statistic(one) for one in series]) for statistic in (np.mean, np.std))
        for row, one in enumerate(series):  # in float64: float32 cannot see a change of 1 at a level of 1e9
            values[row, -len(one) :], padding[row, -len(one) :] = (one - centres[row]) / (scales[row] or 1), 0
        both = (np.concatenate([values, -values]), np.concatenate([padding, padding]))
        inputs, mask = (torch.tensor(array, dtype=torch.float32, device=self.device) for array in both)
        plain, flipped = self._decode(inputs, mask, horizon).chunk(2)
        standard = ((plain - flipped.flip(-1)) / 2).cpu().numpy()
        floors = np.array([0.0 if one.min() >= 0 else -np.inf for one in series])
        return np.maximum(standard * scales[:, None, None] + centres[:, None, None], floors[:, None, None])

    def forecast(self, histories: Sequence[History], horizon: int) -> Floats:
        patch = self.network.config.patch_length
        series, by_patches = [], defaultdict(list)
        for at, history in enumerate(histories):
            first = int(np.isnan(history.values).argmin())
            series.append(interpolated(history.values[first:])[-self.context :])
            by_patches[-(-len(series[-1]) // patch)].append(at)
        quantiles = np.empty((len(series), horizon, len(DECILES)))
        with progress("TimesFM", len(series)) as advance:
            for patches, members in by_patches.items():
                size = max(1, BATCH_PATCHES // (2 * patches))
                for start in range(0, len(members), size):
                    batch = members[start : start + size]
                    quantiles[batch] = self._batch([series[at] for at in batch], patches * patch, horizon)
                    advance(len(batch))
        return quantiles
