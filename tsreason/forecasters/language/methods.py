"""The ways for a language model to forecast, by name."""

from collections.abc import Callable
from functools import partial

from tsreason.errors import require_known
from tsreason.forecasters.language.guided import Guided
from tsreason.forecasters.language.method import Method
from tsreason.forecasters.language.numbers import Direct, LlmTime

METHODS: dict[str, Callable[..., Method]] = {
    "llmtime": LlmTime,
    "llmtime-spaced": partial(LlmTime, spaced=True),
    "direct": Direct,
    "guided": Guided,
}


def method(name: str, samples: int | None = None, local: bool = True) -> Method:
    """`samples` is the number of replies to a forecast. Pass `local=False` for a hosted model."""
    require_known("forecast method", name, METHODS)
    return METHODS[name](local=local) if samples is None else METHODS[name](samples=samples, local=local)
