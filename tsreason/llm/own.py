"""A user's own object, or plain function from prompt text to reply text, as a model."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from tsreason.errors import InputError, RunError
from tsreason.llm.identity import identity_of, name_of
from tsreason.llm.protocol import LanguageModel, Model, Reply, Request

MOST_FAILURES_IN_A_ROW = 10


class OwnModel(Model):
    """Its user declares abilities by the same attributes, and may leave them out."""

    def __init__(self, inner: LanguageModel) -> None:
        self.inner = inner
        for ability in ("scores_labels", "scores_texts", "may_think", "calls_tools"):
            setattr(self, ability, getattr(inner, ability, False))

    def identity(self) -> dict[str, Any]:
        return identity_of(self.inner)

    def ask(self, requests: Sequence[Request]) -> Iterator[tuple[int, Reply]]:
        return self.inner.ask(requests)


class FunctionModel(Model):
    """Calls `function(text)`, or `function(text, images=[png, ...])` for a prompt with plots."""

    def __init__(self, function: Callable[..., str | None]) -> None:
        self.function = function
        self._identity = identity_of(function)

    def identity(self) -> dict[str, Any]:
        return self._identity

    def ask(self, requests: Sequence[Request]) -> Iterator[tuple[int, Reply]]:
        name = name_of(self.function)
        failures = 0
        for position, request in enumerate(requests):
            if request.labels:
                raise InputError(f"{name} is a function, and gives no log-probabilities. Use the generate method.")
            images = {"images": list(request.prompt.images)} if request.prompt.images else {}
            try:
                text = self.function(request.prompt.text, **images)
            except Exception as error:
                reason = f"{type(error).__name__}: {error}"
                if images and isinstance(error, TypeError) and "'images'" in reason:
                    raise InputError(f"To be shown plots, {name} must take `images`, a list of PNG files.") from error
                yield position, Reply("failed", reason)
                if (failures := failures + 1) == MOST_FAILURES_IN_A_ROW:
                    raise RunError(f"{name} failed {failures} times in a row, last with {reason}") from error
                continue
            if not isinstance(text, str | None):
                raise InputError(f"{name} must return its reply as text, such as 'B', not {type(text).__name__}.")
            failures = 0
            yield position, Reply("ok", text or "")
