"""The settings of TFT and TimesNet, with their defaults and limits. It imports no torch, so `--help` can read it."""

from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, Field, ValidationError, model_validator

from tsreason.errors import InputError, require_known

MAX_WINDOW = 2048  # context plus horizon; attention and TimesNet's first layer grow with its square


class Settings(BaseModel, frozen=True, extra="forbid", allow_inf_nan=False):
    context: Annotated[int, Field(ge=2, lt=MAX_WINDOW)] | None = Field(
        None, description="Past steps that a forecast sees. Default: three horizons or two seasons."
    )
    width: int = Field(32, ge=2, le=1024, description="The size of the vector that stands for a step.")
    dropout: float = Field(0.1, ge=0, lt=1, description="The dropout rate.")
    steps: int = Field(1000, ge=1, description="The most training steps.")
    batch_size: int = Field(64, ge=1, le=4096, description="Windows in a step.")
    learning_rate: float = Field(3e-3, gt=0, description="The peak rate, which then falls to zero.")
    validation: float = Field(
        0.1, ge=0, description="The end of each series that decides when to stop: a share, a number of steps, or 0."
    )
    patience: int = Field(250, ge=0, description="Stop after this many steps with no better validation; 0 for never.")
    calendar: bool = Field(True, description="Use the hour, weekday and so on, where there are timestamps.")
    precision: Literal["fp32", "bf16", "auto"] = Field("fp32", description="Of training. Forecasts are always fp32.")
    seed: int = Field(0, ge=0, lt=2**63, description="Fixes the first weights and the order of the windows.")

    @classmethod
    def checked(cls, **given: Any) -> Self:
        for name in given:
            require_known("setting", name, cls.model_fields)
        try:
            return cls(**{name: value for name, value in given.items() if value is not None})
        except ValidationError as error:
            fault = error.errors()[0]
            what = f"{fault['loc'][0]}={fault['input']!r}" if fault["loc"] else "these settings"
            raise InputError(f"Cannot use {what}: {fault['msg'].removeprefix('Value error, ')}.") from error


class TFTSettings(Settings, frozen=True):
    heads: int = Field(4, ge=1, description="Attention heads.")

    @model_validator(mode="after")
    def _heads_divide_the_width(self) -> Self:
        if self.width % self.heads:
            raise ValueError(f"the width, {self.width}, must be a multiple of the {self.heads} heads")
        return self


class TimesNetSettings(Settings, frozen=True):
    width: int = Field(16, ge=2, le=512, description=Settings.model_fields["width"].description)
    batch_size: int = Field(32, ge=1, le=4096, description=Settings.model_fields["batch_size"].description)
    hidden: int = Field(32, ge=1, le=512, description="Channels between a block's two convolutions.")
    blocks: int = Field(2, ge=1, le=8, description="Residual blocks.")
    periods: int = Field(5, ge=1, le=16, description="Periods that a block folds by.")
    kernels: int = Field(6, ge=1, le=8, description="Kernel sizes in a convolution: 1, 3, 5 and so on.")
