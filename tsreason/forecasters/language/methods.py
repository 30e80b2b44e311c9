"""The ways for a language model to forecast, by name."""

from collections.abc import Callable
from functools import partial

from tsreason.errors import InputError, require_known
from tsreason.forecasters.language.guided import Guided
from tsreason.forecasters.language.method import Method, fallback
from tsreason.forecasters.language.numbers import Direct, LlmTime

__all__ = ["DEFAULT", "METHODS", "Method", "fallback", "method"]

DEFAULT = "llmtime"
MAX_SAMPLES = 1000
METHODS: dict[str, Callable[..., Method]] = {
    "llmtime": LlmTime,
    "llmtime-spaced": partial(LlmTime, spaced=True),
    "direct": Direct,
    "guided": Guided,
}


def method(name: str = DEFAULT, samples: int | None = None, local: bool = True) -> Method:
    """`samples` is the number of replies to a forecast. Pass `local=False` for a hosted model."""
    require_known("forecast method", name, METHODS)
    if samples is None:
        return METHODS[name](local=local)
    if not 1 <= samples <= MAX_SAMPLES:
        raise InputError(f"The number of forecast samples must be from 1 to {MAX_SAMPLES:,}, not {samples}.")
    return METHODS[name](samples=samples, local=local)
