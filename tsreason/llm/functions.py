"""A user's plain function, from prompt text to reply text, as a language model."""

import hashlib
import inspect
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from types import CodeType
from typing import Any

from tsreason.errors import InputError, RunError
from tsreason.llm.protocol import Reply, Request

MOST_FAILURES_IN_A_ROW = 10


def name_of(model: object) -> str:
    """What a user's object is called in scores: its `name`, or else its function's or class's."""
    if isinstance(model, partial):
        return name_of(model.func)
    name = getattr(model, "name", None) or getattr(model, "__name__", None)
    return name if isinstance(name, str) else type(model).__name__


def _code(code: CodeType) -> list[object]:
    constants = [
        _code(one) if isinstance(one, CodeType) else sorted(map(repr, one)) if isinstance(one, frozenset) else one
        for one in code.co_consts
    ]
    return [code.co_code, code.co_names, constants]


def _traits(model: object) -> list[object]:
    """The code of a function or object, and the texts and fractions that it was set up with.

    Whole numbers and containers that it holds are left out: those are counters and logs, which change as it runs.
    """
    if isinstance(model, partial):
        given = [*model.args, *model.keywords.values()]
        return [_traits(model.func), [value for value in given if isinstance(value, str | int | float)]]
    if inspect.ismethod(model):
        return [_traits(model.__self__), _traits(model.__func__)]
    if inspect.isfunction(model):
        held = [*inspect.getclosurevars(model).nonlocals.values(), *(model.__defaults__ or ())]
        code: list[object] = _code(model.__code__)
    else:
        held = list(getattr(model, "__dict__", {}).values())
        methods = (getattr(type(model), name, None) for name in ("__call__", "ask", "predict", "forecast"))
        code = [type(model).__qualname__, *(_code(one.__code__) for one in methods if inspect.isfunction(one))]
    return [code, [value for value in held if isinstance(value, str | float)]]


def identity_of(model: object, own: bool = True) -> dict[str, Any]:
    """An object's own `identity()`, or else a hash that changes when the user edits it."""
    if own and callable(identity := getattr(model, "identity", None)):
        return dict(identity())
    return {"object": name_of(model), "code": hashlib.sha256(repr(_traits(model)).encode()).hexdigest()[:12]}


class FunctionModel:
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
