"""`tsreason.train`: one entry point for every model that can be trained."""

from importlib import import_module
from typing import Any

from tsreason.errors import require_known

# Model: the module of this package that trains it, and the function there.
_TRAINERS = {
    "patch": ("patch", "train_patch"),
    "patch-text": ("text", "train_text"),
    "tft": ("supervised", "train_tft"),
    "timesnet": ("supervised", "train_timesnet"),
}


def train(model: str, *arguments: Any, **options: Any) -> Any:
    """Train `patch`, `patch-text`, `tft` or `timesnet`, with the options of `tsreason train MODEL`."""
    require_known("model to train", model, _TRAINERS)
    module, function = _TRAINERS[model]
    return getattr(import_module(f"{__name__}.{module}"), function)(*arguments, **options)
