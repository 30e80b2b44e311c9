"""The small frozen types that every layer shares."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    import pandas as pd

Floats = NDArray[np.float64]

TASKS = ("etiology", "qa", "whatif", "forecast")
CHOICE_CONDITIONS = ("series", "blind", "caption", "shuffled")
FORECAST_CONDITIONS = ("history", "caption", "placebo", "swapped", "text-only", "blind")
SPLITS = ("train", "validation", "test")
DETAILS = ("metadata", "short", "long", "numbers")
LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
DECILES = (0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9)


@dataclass(frozen=True, eq=False)
class Covariates:
    """Inputs beside a target. The frames have one row per step, in order."""

    known: pd.DataFrame | None = None  # may run past the target, into the future
    observed: pd.DataFrame | None = None
    static: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Series:
    """Values with their setting and texts. A field that a source does not have is empty."""

    id: str
    values: Floats  # NaN marks a missing reading
    family: str = ""
    role: str = "sibling"  # or "actual" and "twin" (a what-if pair), "forecast", or "bare" (standardised)
    domain: str = ""
    scenario: str = ""
    split: str = ""
    setting: str = ""  # what is measured, as a noun phrase: "the water level of a farm pond"
    unit: str = ""
    start: str = ""  # ISO 8601
    freq: str = ""  # a pandas offset alias; with `start` it gives every timestamp
    decimals: int | None = None  # the values are rounded to this many places
    cause: str = ""
    title: str = ""
    short_caption: str = ""
    caption: str = ""
    characteristics: tuple[str, ...] = ()
    forecast_caption: str = ""
    caption_source: str = ""  # "checked" or "model-written"
    recipe: str = ""  # JSON that regenerates the values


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
class Context:
    """What makes an item a forecast: `values[:origin]` predicts `values[origin:origin + horizon]`."""

    origin: int
    horizon: int
    season: int = 1  # the period of MASE's scale and of `seasonal-naive`
    # Texts by level of detail (`DETAILS`). A source with one text stores it under "numbers", the default level.
    captions: Mapping[str, str] = field(default_factory=dict)
    placebos: Mapping[str, str] = field(default_factory=dict)
    swapped: Mapping[str, str] = field(default_factory=dict)
    affected: tuple[int, ...] = ()  # the steps of the horizon, from 0, that the caption bears on
    effect: Effect | None = None  # the truth behind the caption, for `oracle`; generated data only
    scoring: Mapping[str, Any] = field(default_factory=dict)  # JSON that another benchmark's own metric needs

    @property
    def has_rcrps(self) -> bool:
        """Whether it is scored as in Context is Key."""
        return self.scoring.get("metric") == "rcrps"


@dataclass(frozen=True, eq=False)
class Item:
    """One question, or one forecast, about the series that `series_ids` names."""

    id: str
    task: str
    kind: str  # the question kind, or for a forecast the kind of context
    set_id: str  # an item outside any matched set is a set of one
    series_ids: tuple[str, ...]  # a what-if item has two: the series, then its twin
    question: str = ""
    options: tuple[str, ...] = ()
    answer: int = -1  # an index into `options`
    group: str = ""  # the independent unit that intervals resample: a scenario, a user's series or a block of origins
    family: str = ""
    domain: str = ""
    scenario: str = ""
    split: str = ""
    skill: str = ""
    difficulty: str = ""  # "easy", "medium" or "hard"
    tags: tuple[str, ...] = ()  # shortcuts that solve this kind, such as "no-order"; reported apart
    matched: bool = False  # each option is right equally often within the set
    checked: bool = False  # the answer was computed from the numbers shown
    bare: bool = False  # shown with no setting, unit or dates (easy etiology)
    query: str = ""  # JSON: the question and options in structured form, for the solver
    evidence: str = ""  # why the answer is right, in a sentence or two
    context: Context | None = None  # forecast items only


@dataclass(frozen=True, eq=False)
class Dataset:
    """Items, and the series that they refer to, by id."""

    name: str
    fingerprint: str  # of the content: equal fingerprints mean equal series and items
    series: Mapping[str, Series]
    items: tuple[Item, ...]
    covariates: Mapping[str, Covariates] = field(default_factory=dict)  # by series id; users' tables only
    notes: tuple[str, ...] = ()  # what a reader should know, such as rows that could not be used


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


@dataclass(frozen=True, eq=False)
class Forecast:
    """Deciles that never cross, shaped (series, horizon, 9)."""

    quantiles: Floats

    @property
    def median(self) -> Floats:
        """Shaped (series, horizon)."""
        return self.quantiles[..., DECILES.index(0.5)]


@dataclass(frozen=True)
class Prompt:
    """A user message, cut where the part that many questions share (instructions, setting, series) ends."""

    prefix: str
    question: str
    images: tuple[bytes, ...] = ()  # PNG files, shown before the text

    @property
    def text(self) -> str:
        return self.prefix + self.question


# "ok" and "unparsed" are scored, the latter as wrong or by the fallback forecast. The others take their set out.
Status = Literal["ok", "unparsed", "failed", "too_long", "cut", "missing"]


@dataclass(frozen=True, eq=False)
class Answer:
    """One model's response to one item under one condition. Status "missing" means that it was not asked yet."""

    model: str
    item_id: str
    condition: str
    status: Status
    choice: int | None = None
    probabilities: tuple[float, ...] | None = None  # over the options
    quantiles: Floats | None = None  # (horizon, 9), forecast items only
    prompt: str = ""
    reply: str = ""  # the raw text, or the error of a failed call
    # A call that serves several items, as under `blind`, is counted on the first of them.
    tokens_in: int = 0
    tokens_out: int = 0
    cost: float = 0.0
    cut_at: int = 0  # the tokens of a reply that was cut off


@dataclass(frozen=True, eq=False)
class Run:
    """A run as analysis sees it: one `Answer` for every planned model, item and condition."""

    name: str
    data: Dataset  # the items that were selected, with the fingerprint of that selection
    # By name as typed: JSON that says how the model was asked. Reports read "method", "rendering" and "trained_on"
    # (scenario names), and show the rest as it stands.
    models: Mapping[str, Mapping[str, Any]]
    answers: tuple[Answer, ...]
