"""The settings of TFT and TimesNet: defaults, limits and help. The command line reads it, so it imports little."""

from dataclasses import dataclass, field, fields
from numbers import Integral, Real
from typing import Any, Self

from tsreason.errors import InputError, require_known

MAX_WINDOW = 2048  # context plus horizon; attention and TimesNet's first layer grow with its square


def _number(default: float | None, low: float, high: float, text: str) -> Any:
    kind = float if isinstance(default, float) else int
    return field(default=default, metadata={"kind": kind, "low": low, "high": high, "help": text})


def _choice(choices: tuple[str, ...], text: str) -> Any:
    return field(default=choices[0], metadata={"kind": str, "choices": choices, "help": text})


@dataclass(frozen=True)
class Settings:
    context: int | None = _number(
        None, 2, MAX_WINDOW - 1, "Past steps that a forecast sees. Default: three horizons or two seasons."
    )
    dropout: float = _number(0.1, 0, 0.9, "The dropout rate.")
    steps: int = _number(1000, 1, 10**9, "The most training steps.")
    validation: float = _number(
        0.1, 0, 10**9, "The end of each series that decides when to stop: a share, a number of steps, or 0 for none."
    )
    patience: int = _number(250, 0, 10**9, "Stop after this many steps with no better validation, or 0 for never.")
    calendar: bool = field(default=True, metadata={"kind": bool, "help": "Use the hour, the weekday and so on."})
    precision: str = _choice(("fp32", "bf16", "auto"), "The precision of training. Forecasts are always fp32.")
    seed: int = _number(0, 0, 2**63 - 1, "Decides the first weights and every batch.")
    batch_size: int = _number(64, 1, 4096, "Windows in a step.")
    learning_rate: float = _number(3e-3, 1e-9, 1, "The peak rate, which then falls to zero.")

    @classmethod
    def checked(cls, **given: Any) -> Self:
        """Settings as a caller passes them, where None is the default."""
        rules = {setting.name: setting.metadata for setting in fields(cls)}
        for name in given:
            require_known("setting", name, rules)
        return cls(**{name: _checked(name, value, rules[name]) for name, value in given.items() if value is not None})


def _checked(name: str, value: Any, rule: Any) -> Any:
    kind = rule["kind"]
    if kind is str:
        require_known(name, str(value), rule["choices"])
    elif kind is bool:
        if value not in (True, False):
            raise InputError(f"{name} must be True or False, not {value!r}.")
    elif not isinstance(value, Integral if kind is int else Real) or not rule["low"] <= value <= rule["high"]:
        what = "a whole number" if kind is int else "a number"
        raise InputError(f"{name} must be {what} from {rule['low']:,} to {rule['high']:,}, not {value!r}.")
    return kind(value)


@dataclass(frozen=True)
class TFTSettings(Settings):
    width: int = _number(32, 2, 1024, "The size of every hidden vector.")
    heads: int = _number(4, 1, 64, "Attention heads.")
    scaling: str = _choice(
        ("auto", "series", "window"), "Divide the target by the deviation of its whole series, or of each window."
    )

    def __post_init__(self) -> None:
        if self.width % self.heads:
            raise InputError(f"The width, {self.width}, must be a multiple of the {self.heads} heads.")


@dataclass(frozen=True)
class TimesNetSettings(Settings):
    batch_size: int = _number(32, 1, 4096, "Windows in a step, each with all its channels.")
    learning_rate: float = _number(1e-3, 1e-9, 1, "The peak rate, which falls to zero by the last step.")
    width: int = _number(16, 2, 512, "The size of the vector that stands for a step.")
    hidden: int = _number(32, 1, 512, "Channels between a block's two convolutions.")
    blocks: int = _number(2, 1, 8, "Residual blocks.")
    periods: int = _number(5, 1, 16, "Periods that a block folds by.")
    kernels: int = _number(6, 1, 8, "Kernel sizes in a convolution: 1, 3, 5 and so on.")
