"""What a level of the ladder means for any system: its length, and which complications it has."""

from dataclasses import dataclass

import numpy as np

from tsreason.records import Floats

TAIL_FREEDOM = 4  # of Student's t
ROWS_FOR_A_GAP = 70


@dataclass(frozen=True)
class Level:
    """From 1 up. Level 0 has no laws to speak of, and each kind draws its own few numbers."""

    number: int

    @property
    def rows(self) -> int:
        return max(24 * self.number - 8, 80 * self.number - 140)

    @property
    def is_spelled_out(self) -> bool:
        """The question gives the links or coefficients, which siblings therefore share."""
        return self.number <= 3

    @property
    def is_subtle(self) -> bool:
        """What is to be found is small beside effects that have to be fitted first, such as an unrecorded cause."""
        return self.number >= 5

    @property
    def is_rough(self) -> bool:
        """Laws come in words alone, noise has heavy tails, and some readings are missing."""
        return self.number >= 6

    @property
    def is_entangled(self) -> bool:
        """Effects feed back on their causes, and every form of system has an unrecorded cause."""
        return self.number >= 7

    def fading(self, first: float, last: float, keep: float = 0.5) -> float:
        """A size that is `first` at level 1, and nears `last` as the levels go up."""
        return last + (first - last) * keep ** (self.number - 1)

    def shocks(self, random: np.random.Generator, *shape: int) -> Floats:
        """Independent noise of unit variance."""
        if not self.is_rough:
            return random.standard_normal(shape)
        return random.standard_t(TAIL_FREEDOM, shape) * np.sqrt(1 - 2 / TAIL_FREEDOM)

    def with_gaps(self, readings: Floats, random: np.random.Generator) -> Floats:
        """The readings, less some whole rows."""
        kept = readings.astype(float)
        if self.is_rough:
            kept[random.choice(np.arange(1, self.rows - 1), self.rows // ROWS_FOR_A_GAP, replace=False)] = np.nan
        return kept
