"""Forecasts that a language model writes out as numbers: LLMTime's scaled digits, and timestamped rows."""

import re
from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tsreason.forecasters.language.method import Method, step_labels, texts
from tsreason.llm.protocol import Reply, Request
from tsreason.records import DECILES, Floats, History
from tsreason.render.numbers import MISSING, spaced_digits, spell

TEMPERATURE = 0.9
_NUMBER = r"-?\d{1,18}(?:\.\d{1,18})?(?:e[-+]?\d{1,2})?"
_LIST = re.compile(rf"(?<![\w.-])(?:{_NUMBER}|{MISSING})(?:\s*,\s*(?:{_NUMBER}|{MISSING}))*(?!\w)")


def plain(value: float) -> str:
    """A number with no exponent, and none of the digits that binary fractions add."""
    return np.format_float_positional(value + 0.0, precision=12, fractional=False, trim="-")


class _Sampled(Method):
    """Takes the deciles of sampled paths."""

    @abstractmethod
    def path(self, history: History, horizon: int, text: str, show_values: bool) -> Floats | None:
        """The values that one reply gives, or None unless it gives every one."""

    def read(self, history: History, horizon: int, replies: Sequence[Reply], show_values: bool) -> Floats | None:
        found = (
            self.path(history, horizon, text.replace("\N{MINUS SIGN}", "-"), show_values) for text in texts(replies)
        )
        paths = [path for path in found if path is not None and np.isfinite(path).all()][: self.samples]
        if 2 * len(paths) < self.samples:
            return None
        # The k-th of n draws lies at level k / (n + 1). NumPy's default would make few samples look too sure.
        return np.quantile(paths, DECILES, axis=0, method="weibull").T


@dataclass(frozen=True, kw_only=True)
class LlmTime(_Sampled):
    """The history as whole numbers, which the model continues (Gruver et al., 2023)."""

    name = "llmtime"
    samples: int = 5
    spaced: bool = False  # a space between digits, for tokenizers that would merge them, such as GPT-2's

    @staticmethod
    def scaling(values: Floats) -> tuple[float, float]:
        """An offset and a power of ten that spread the readings over 30 to 300 whole numbers.

        Both are round, and the offset is zero where it can be, so that the sizes in a caption stay legible.
        """
        low, high = np.nanmin(values), np.nanmax(values)
        unit = 10.0 ** np.floor(np.log10((high - low or abs(high) or 30) / 30))
        far = max(abs(low), abs(high)) >= 1000 * unit
        return (float(np.floor(low / unit / 100 - 1) * 100 * unit) if far else 0.0), float(unit)

    def _written(self, history: History) -> list[str]:
        offset, unit = self.scaling(history.values)
        return [MISSING if np.isnan(value) else str(round((value - offset) / unit)) for value in history.values]

    def requests(self, history: History, horizon: int, show_values: bool, attempt: int) -> list[Request]:
        if not show_values:  # even the scaling would tell the level
            prompt = self.prompt(history, horizon, numbers="")
            alphabet, width = "0123456789,.- ", 12
        else:
            offset, unit = self.scaling(history.values)
            written = self._written(history)
            numbers = ",".join(written) + ","
            if self.spaced:
                numbers = spaced_digits(numbers).replace(spaced_digits(MISSING), MISSING)
            prompt = self.prompt(history, horizon, numbers=numbers, offset=plain(offset), step=plain(unit))
            alphabet = "0123456789," + "-" * ("-" in numbers) + " " * self.spaced
            width = max(map(len, written)) + 3
        limits = {"raw": True, "alphabet": alphabet, "stop_after": (",", horizon)}
        return self.draws(prompt, attempt, width * horizon, TEMPERATURE, **limits)

    def path(self, history: History, horizon: int, text: str, show_values: bool) -> Floats | None:
        if self.spaced and show_values:
            text = re.sub(r"(?<=[\d-]) (?=\d)", "", text)
        lists = [re.split(r"\s*,\s*", found) for found in _LIST.findall(text)]
        written = self._written(history) if show_values else []
        past = f",{','.join(written)},"

        def likelihood(found: list[str]) -> tuple[bool, bool]:
            """A reply may quote the history beside its forecast."""
            return f",{','.join(found)}," not in past, len(found) == horizon

        numbers = max((found for found in reversed(lists) if len(found) >= horizon), key=likelihood, default=None)
        if numbers is None:
            return None
        if not show_values:
            return np.array(numbers[:horizon], dtype=np.float64)
        if len(numbers) > max(len(written), horizon) and numbers[: len(written)] == written:
            numbers = numbers[len(written) :]  # a chat model may repeat the history first
        offset, unit = self.scaling(history.values)
        return offset + unit * np.array(numbers[:horizon], dtype=np.float64) if len(numbers) >= horizon else None


@dataclass(frozen=True, kw_only=True)
class Direct(_Sampled):
    """Rows of a timestamp and a value in the series' own unit, asked for in words."""

    name = "direct"
    samples: int = 5

    def requests(self, history: History, horizon: int, show_values: bool, attempt: int) -> list[Request]:
        values = spell(history.values) if show_values else []
        width = len(step_labels(history, horizon)[-1]) + max(map(len, values), default=10) + 6
        return self.draws(self.prompt(history, horizon, values=values), attempt, width * horizon + 64, TEMPERATURE)

    def path(self, history: History, horizon: int, text: str, show_values: bool) -> Floats | None:
        values = []
        numbering = r"(?:\d+[.)] )?" * (history.index is not None)
        separator, unit = r"(?:[ ]*[,;|=\t]|:[ ]|[ ]-[ ]|[ ])", rf"(?: ?{re.escape(history.unit)})?"
        for label in step_labels(history, horizon)[-horizon:]:
            stamp = re.escape(label).replace(r"\ ", "[ T]") + r"(?::00)?" * (":" in label)
            row = rf"""^{numbering}[^\w\n]{{0,8}}{stamp}[*"'`]*{separator}[ \t*]*({_NUMBER}){unit}[^\w\n]{{0,8}}$"""
            found = re.findall(row, text, re.MULTILINE)
            if not found:
                return None
            values.append(float(found[-1]))
        return np.array(values)
