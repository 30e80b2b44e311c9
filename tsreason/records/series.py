"""A series: named channels on one calendar, kept apart from what is written about them and where they came from."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    import pandas as pd

Floats = NDArray[np.float64]

SPLITS = ("train", "validation", "test")


@dataclass(frozen=True, eq=False, slots=True)
class Channel:
    """The readings of one quantity. A series' only channel needs no name."""

    values: Floats  # NaN marks a missing reading
    name: str = ""
    unit: str = ""
    decimals: int | None = None  # the values are rounded to this many places


@dataclass(frozen=True, slots=True)
class Texts:
    """What is written about a series. All but `forecast_caption` describe the whole of it, and so can give it away."""

    cause: str = ""
    title: str = ""
    short_caption: str = ""
    caption: str = ""
    characteristics: tuple[str, ...] = ()
    forecast_caption: str = ""
    caption_source: str = ""  # "checked" or "model-written"


@dataclass(frozen=True, slots=True)
class Provenance:
    """Where a series came from. No model is shown any of it."""

    family: str = ""
    role: str = "sibling"  # or "actual" and "twin" (a what-if pair), "forecast", "lookalike" or "bare" (standardised)
    domain: str = ""
    scenario: str = ""
    split: str = ""
    recipe: str = ""  # JSON that regenerates the values


@dataclass(frozen=True, eq=False)
class Covariates:
    """A forecaster's other inputs. Unlike channels, they may be categories. The frames have one row for each step."""

    known: pd.DataFrame | None = None  # may run past the series, into the future
    observed: pd.DataFrame | None = None
    static: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True, eq=False, slots=True)
class Series:
    """Channels of equal length. `values`, `unit` and `decimals` are those of the first, usually the only one."""

    id: str
    channels: tuple[Channel, ...]
    setting: str = ""  # what is measured, as a noun phrase: "the water level of a farm pond"
    start: str = ""  # ISO 8601
    freq: str = ""  # a pandas offset alias; with `start` it gives every timestamp
    texts: Texts = field(default_factory=Texts)
    provenance: Provenance = field(default_factory=Provenance)
    covariates: Covariates | None = None  # from a user's table, and never stored

    @property
    def values(self) -> Floats:
        return self.channels[0].values

    @property
    def unit(self) -> str:
        return self.channels[0].unit

    @property
    def decimals(self) -> int | None:
        return self.channels[0].decimals

    @property
    def readings(self) -> Floats:
        """The values of every channel, one channel after another."""
        return np.concatenate([channel.values for channel in self.channels])
