"""Measure whether language models can reason about time series. Each command is a function here."""

from importlib import import_module
from typing import Any

__version__ = "0.1.0"

# Imported on first use, so that a command pays only for its own libraries.
_HOMES = {
    "Drive": "synth.mechanism",
    "Forecast": "records",
    "Forecaster": "forecasters.protocol",
    "InputError": "errors",
    "LanguageModel": "llm.protocol",
    "Mechanism": "synth.mechanism",
    "RunError": "errors",
    "audit": "api.audit",
    "author": "api.author",
    "backtest": "api.backtest",
    "evaluate": "api.evaluate",
    "export": "api.export",
    "forecast": "api.forecast",
    "gallery": "api.gallery",
    "generate": "api.generate",
    "load_forecaster": "forecasters.registry",
    "prompts": "api.prompts",
    "quiz": "api.quiz",
    "regenerate": "api.generate",
    "register_mechanism": "synth.mechanism",
    "report": "api.report",
    "train": "api.train",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'tsreason' has no attribute {name!r}")
    return getattr(import_module(f"tsreason.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
