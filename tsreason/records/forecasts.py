"""What a forecaster is given, and what it returns."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from tsreason.records.series import Covariates, Floats

if TYPE_CHECKING:
    import pandas as pd

DECILES = (0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9)


@dataclass(frozen=True, eq=False)
class History:
    """All that a forecaster may see of one series. Nothing here lies past the origin, except `covariates.known`."""

    values: Floats
    id: str = ""
    index: pd.DatetimeIndex | None = None  # regular, with its `freq` set
    season: int | None = None
    setting: str = ""
    unit: str = ""
    caption: str = ""
    covariates: Covariates = field(default_factory=Covariates)
    numbering: tuple[float, float] = (1, 1)  # with no index: the number of the first step, and from one to the next
    peers: frozenset[str] = frozenset()  # the ids of its table, which a caption may name


@dataclass(frozen=True, eq=False)
class Forecast:
    """Deciles that never cross, shaped (series, horizon, 9)."""

    quantiles: Floats

    @property
    def median(self) -> Floats:
        """Shaped (series, horizon)."""
        return self.quantiles[..., DECILES.index(0.5)]


@dataclass(frozen=True, eq=False)
class Effect:
    """What a caption's content does to a series: `clip(scale * usual + shift, lower, upper)`, step by step.

    Every array covers the history and the horizon. An absent bound is infinite.
    """

    scale: Floats
    shift: Floats
    lower: Floats
    upper: Floats


@dataclass(frozen=True, eq=False)
class SimulatedEffect(Effect):
    """An effect that passes through a mechanism. `shift` only sums it up: it is what the events add to a run."""

    deciles: Floats  # (horizon, 9), of futures that the mechanism drew from its state at the origin
