"""A forecast as a target. How it is asked belongs to each forecaster, and its errors to `analysis.forecasts`."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np

from tsreason.records.forecasts import Effect, SimulatedEffect
from tsreason.records.series import Series
from tsreason.records.targets.target import Cells, Target, register_target

DETAILS = ("metadata", "short", "long", "numbers")
WITHOUT_VALUES = ("text-only", "blind")  # conditions that only a language model can meet

_NO_EFFECT = {"scale": 1.0, "shift": 0.0, "lower": -np.inf, "upper": np.inf}


@register_target
@dataclass(frozen=True, eq=False)
class ForecastTarget(Target):
    """`values[:origin]` predicts `values[origin:origin + horizon]`."""

    sort = "forecast"
    conditions = ("history", "caption", "placebo", "swapped", "text-only", "blind")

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

    def text(self, condition: str, detail: str) -> str:
        """The only text that a forecaster sees beside the setting. A series' `caption` describes its future too."""
        texts = {
            "caption": self.captions,
            "text-only": self.captions,
            "placebo": self.placebos,
            "swapped": self.swapped,
        }
        return texts.get(condition, {}).get(detail, "")

    def can_show(self, condition: str, detail: str, series: Sequence[Series]) -> bool:
        return condition in ("history", "blind") or bool(self.text(condition, detail))

    def cells(self) -> Cells:
        stored = dict(vars(self))
        if self.effect is not None:  # sparse, since most steps are untouched and JSON has no infinity
            stored["effect"] = {}
            for name, untouched in _NO_EFFECT.items():
                array = getattr(self.effect, name)
                steps = np.flatnonzero(array != untouched)
                stored["effect"][name] = [steps.tolist(), array[steps].tolist()]
        if isinstance(self.effect, SimulatedEffect):
            stored["effect"]["deciles"] = self.effect.deciles.tolist()
        return Cells(context=json.dumps(stored))

    @classmethod
    def from_cells(cls, cells: Cells) -> Self:
        stored = json.loads(cells.context)
        stored["affected"] = tuple(stored["affected"])
        if stored["effect"] is not None:
            length = stored["origin"] + stored["horizon"]
            arrays = {name: np.full(length, untouched) for name, untouched in _NO_EFFECT.items()}
            deciles = stored["effect"].pop("deciles", None)
            for name, (steps, values) in stored["effect"].items():
                arrays[name][steps] = values
            stored["effect"] = (
                Effect(**arrays) if deciles is None else SimulatedEffect(**arrays, deciles=np.array(deciles))
            )
        return cls(**stored)
