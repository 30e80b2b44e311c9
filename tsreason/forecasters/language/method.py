"""What the ways of forecasting with a language model share. They only write requests and read replies."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any, ClassVar

import numpy as np

from tsreason import timeline
from tsreason.forecasters.baselines.naive import repeat_season, season_of
from tsreason.llm.protocol import Reply, Request
from tsreason.records import DECILES, Floats, History, Prompt
from tsreason.records.replies import visible
from tsreason.render.templates import render


def fallback(history: History, horizon: int, show_values: bool) -> Floats:
    """Seasonal naive. A model that was shown no values gets zeros, so that failing cannot reveal them."""
    if not show_values:
        return np.zeros((horizon, len(DECILES)))
    return repeat_season(history.values, season_of(history), horizon)


def step_labels(history: History, horizon: int) -> list[str]:
    """The timestamps of the history and the horizon on the local clock, or their step numbers."""
    steps = len(history.values) + horizon
    if history.index is None:
        first, size = history.numbering
        return [f"{first + size * step:.15g}" for step in range(steps)]
    import pandas as pd

    times = pd.date_range(history.index[0], periods=steps, freq=history.index.freq, unit="us").tz_localize(None)
    freq = str(history.index.freqstr)
    if timeline.is_plain(freq) and history.index.tz is None:
        return timeline.labels(times[0].isoformat(), freq, steps)
    return list(times.astype(str))


@dataclass(frozen=True, kw_only=True)
class Method(ABC):
    """One way to ask for a forecast. The caller asks, stores and, while `read` gives None, asks again."""

    name: ClassVar[str]
    samples: int = 1
    attempts: int = 3
    local: bool = True  # a hosted model keeps its own temperature and token limit, since some reject any other

    @abstractmethod
    def requests(self, history: History, horizon: int, show_values: bool, attempt: int) -> list[Request]:
        """The calls of one attempt, counted from 0."""

    @abstractmethod
    def read(self, history: History, horizon: int, replies: Sequence[Reply], show_values: bool) -> Floats | None:
        """Deciles shaped (horizon, 9) from all replies so far, or None if too many are malformed."""

    def fallback(self, history: History, horizon: int, show_values: bool) -> Floats:
        """What is scored once the attempts are spent."""
        return fallback(history, horizon, show_values)

    def identity(self) -> dict[str, Any]:
        return {"name": self.name, **asdict(self)}

    def prompt(self, history: History, horizon: int, **variables: Any) -> Prompt:
        labels, origin = step_labels(history, horizon), len(history.values)
        text = render(
            f"forecast/{self.name}.j2",
            setting=history.setting,
            unit=history.unit,
            caption=history.caption.strip(),
            dated=history.index is not None,
            past=labels[:origin],
            future=labels[origin:],
            **variables,
        )
        return Prompt.of(text, "")

    def draws(self, prompt: Prompt, attempt: int, max_tokens: int, temperature: float, **rest: Any) -> list[Request]:
        if self.local:
            rest |= {"max_tokens": max_tokens, "temperature": temperature or None}
        return [Request(prompt, sample=attempt * self.samples + draw, **rest) for draw in range(self.samples)]


def texts(replies: Sequence[Reply]) -> list[str]:
    """The finished replies, without their reasoning."""
    return [visible(reply.text) or "" for reply in replies if reply.status == "ok"]
