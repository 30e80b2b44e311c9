"""The options of each model that can be trained."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from tsreason.errors import InputError
from tsreason.options.groups import Group, Rule, amount, commas, one_of, option, path, switch, text, whole

MAX_WINDOW = 2048  # context plus horizon; attention and TimesNet's first layer grow with its square
PRECISIONS = ("auto", "bf16", "fp32")


@dataclass(frozen=True)
class Training(Group):
    title = "Training"

    precision: str = one_of(PRECISIONS, "auto is bf16 where the hardware has it.", "auto")
    seed: int = whole("Decides the first weights and every batch.", 0, 0, 2**63 - 1)


def _factors(typed: str) -> dict[str, float]:
    try:
        return {name.strip(): float(factor) for name, factor in (pair.split("=") for pair in commas(typed))}
    except ValueError:
        raise InputError(f"--prior takes pairs such as growth=2,waves=0, not {typed!r}.") from None


_PRIOR = Rule("Multiply the shares of the prior's parts: growth=2,waves=0.", parse=_factors)


@dataclass(frozen=True)
class PatchTraining(Training):
    init: str | Path | None = text("Start from 'patch' (the bundled weights) or a checkpoint folder.")
    preset: str | None = text("tiny, small (the default), 17m, 70m or 200m.")
    input_patch: int | None = whole("Steps in an input patch. Default: the preset's.")
    output_patch: int | None = whole("Steps forecast in one pass. Default: the preset's.")
    context: int | None = whole("The most past steps that are read. Default: the preset's.")
    real_share: float | None = amount("The share of series drawn from your own. Default: 0.5.", None, 0, 1)
    prior: Mapping[str, float] | None = option(_PRIOR)
    steps: int | None = whole("Default: 10,000, or 300 with --init.")
    batch: int = whole("Patches in a step, on each device.", 1024, 1, 1_000_000)
    learning_rate: float | None = amount("Default: 0.003, or 0.0003 with --init.")
    decay: float = amount("The last share of the steps, over which the rate falls to zero.", 0.5, 0, 1)
    workers: int = whole("Extra processes that prepare batches.", 0, 0)


@dataclass(frozen=True)
class ReaderTraining(Training):
    init: str | Path | None = text("Start from 'patch-text' (the bundled weights) or a checkpoint folder.")
    encoder: str | None = text("The pretrained encoder's hub id or folder. Default: the bundled reader's.", "NAME")
    notes: str | Path | None = path("A file or folder of your own labelled notes, to mix with the bundled ones.")
    steps: int | None = whole("Default: 4,000, with three quarters as many in a second round, or 200 with --init.")
    batch: int = whole("Notes in a step, on each device.", 16, 1, 4096)
    learning_rate: float | None = amount("Default: 0.001, or 0.0003 with --init.")

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.init and self.encoder:
            raise InputError("A checkpoint has its own encoder. Give --init or --encoder, and not both.")


@dataclass(frozen=True)
class Settings(Training):
    """What TFT and TimesNet share."""

    precision: str = one_of(PRECISIONS, "The precision of training. Forecasts are always fp32.", "fp32")
    context: int | None = whole("Past steps to see. Default: three horizons or two seasons.", None, 2, MAX_WINDOW - 1)
    dropout: float = amount("The dropout rate.", 0.1, 0, 0.9)
    steps: int = whole("The most training steps.", 1000, 1, 10**9)
    validation: float = amount(
        "The end of each series that decides when to stop: a share, a number of steps, or 0 for none.", 0.1, 0, 10**9
    )
    patience: int = whole("Stop after this many steps with no better validation, or 0 for never.", 250, 0, 10**9)
    calendar: bool = switch("Use the hour, the weekday and so on.", True)
    batch_size: int = whole("Windows in a step.", 64, 1, 4096)
    learning_rate: float = amount("The peak rate, which then falls to zero.", 3e-3, high=1)


@dataclass(frozen=True)
class TFTSettings(Settings):
    width: int = whole("The size of every hidden vector.", 32, 2, 1024)
    heads: int = whole("Attention heads.", 4, 1, 64)
    scaling: str = one_of(
        ("auto", "series", "window"), "Divide the target by the deviation of its series, or of each window.", "auto"
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.width % self.heads:
            raise InputError(f"The width, {self.width}, must be a multiple of the {self.heads} heads.")


@dataclass(frozen=True)
class TimesNetSettings(Settings):
    batch_size: int = whole("Windows in a step, each with all its channels.", 32, 1, 4096)
    learning_rate: float = amount("The peak rate, which falls to zero by the last step.", 1e-3, high=1)
    width: int = whole("The size of the vector that stands for a step.", 16, 2, 512)
    hidden: int = whole("Channels between a block's two convolutions.", 32, 1, 512)
    blocks: int = whole("Residual blocks.", 2, 1, 8)
    periods: int = whole("Periods that a block folds by.", 5, 1, 16)
    kernels: int = whole("Kernel sizes in a convolution: 1, 3, 5 and so on.", 6, 1, 8)
