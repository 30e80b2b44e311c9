"""Turning facts into words: sentences by split, and numbers and times as a series spells them."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from pathlib import Path

import numpy as np

from tsreason import timeline
from tsreason.io.text import read_yaml
from tsreason.records import Series


@cache
def _slots() -> Mapping[str, Mapping[str, list[str]]]:
    folder = Path(str(files("tsreason_generators"))) / "wording"
    return {slot: by_split for path in sorted(folder.glob("*.yaml")) for slot, by_split in read_yaml(path).items()}


def wordings(slot: str, split: str) -> list[str]:
    return _slots()[slot][split or "train"]


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


@dataclass(frozen=True)
class Voice:
    """Speaks about series that share a setting."""

    split: str
    unit: str
    start: str
    freq: str
    decimals: int
    random: np.random.Generator

    @classmethod
    def of(cls, series: Series, random: np.random.Generator) -> "Voice":
        return cls(series.provenance.split, series.unit, series.start, series.freq, series.decimals or 0, random)

    def phrase(self, slot: str, **facts: object) -> str:
        choices = wordings(slot, self.split)
        return choices[int(self.random.random() * len(choices))].format_map(facts)

    def sentence(self, slot: str, **facts: object) -> str:
        return capital(self.phrase(slot, **facts))

    def when(self, step: int) -> str:
        return timeline.label(self.start, self.freq, step)

    def at(self, step: int) -> str:
        """A time with its preposition."""
        return f"{self.preposition} {self.when(step)}"

    @property
    def preposition(self) -> str:
        return "in" if self.freq.endswith("S") else "on" if self.freq.endswith(("D", "W")) else "at"

    def span(self, steps: int) -> str:
        return timeline.span(self.freq, int(steps))

    @property
    def step(self) -> str:
        """What follows "every": "hour", "15 minutes"."""
        return self.span(1).removeprefix("1 ")

    def value(self, number: float) -> str:
        return f"{round(number, self.decimals) + 0.0:.{self.decimals}f}{'' if self.unit == '%' else ' '}{self.unit}"

    def amount(self, number: float, signed: bool = False) -> str:
        """A difference between two values."""
        text = ("+" if signed and number > 0 else "") + self.value(number)
        return text[:-1] + " percentage points" if self.unit == "%" else text
