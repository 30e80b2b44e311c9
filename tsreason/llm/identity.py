"""Naming a user's own function or object, and telling when it has changed, so that a run never mixes two of them."""

import dis
import hashlib
import inspect
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from pathlib import PurePath
from types import CodeType
from typing import Any


def name_of(model: object) -> str:
    """What a user's object is called in scores: its `name`, or else its function's or class's."""
    if isinstance(model, partial):
        return name_of(model.func)
    name = getattr(model, "name", None) or getattr(model, "__name__", None)
    return name if isinstance(name, str) else type(model).__name__


def _codes(code: CodeType) -> list[CodeType]:
    """A function's code, and that of the functions and comprehensions inside it."""
    return [code, *(inner for one in code.co_consts if isinstance(one, CodeType) for inner in _codes(one))]


def _traits(model: object, seen: set[int]) -> object:
    """The code of a function or object, and the plain values and helper functions that it uses.

    Lists, dicts and whatever it assigns to are left out: those are logs and counters, which change as it runs.
    """
    if model is None or isinstance(model, str | bytes | int | float | PurePath):
        return model
    if isinstance(model, tuple | frozenset):
        parts = [repr(_traits(one, seen)) for one in model]
        return parts if isinstance(model, tuple) else sorted(parts)
    if isinstance(model, partial):
        return _traits((model.func, model.args, tuple(model.keywords.items())), seen)
    if inspect.ismethod(model):
        return [model.__name__, _object_traits(model.__self__, seen)]
    if not inspect.isfunction(model) or id(model) in seen:
        return None
    seen.add(id(model))
    codes = _codes(model.__code__)
    used = {name: model.__globals__[name] for code in codes for name in code.co_names if name in model.__globals__}
    for name, cell in zip(model.__code__.co_freevars, model.__closure__ or (), strict=True):
        with suppress(ValueError):  # not assigned yet
            used[name] = cell.cell_contents
    changing = _assigned(codes)
    own = [
        (name, value)
        for name, value in used.items()
        if name not in changing
        and (name not in model.__globals__ or getattr(value, "__module__", None) in (None, model.__module__))
    ]
    defaults = model.__defaults__, tuple((model.__kwdefaults__ or {}).items())
    return _traits((tuple((code.co_code, code.co_names, code.co_consts) for code in codes), tuple(own), defaults), seen)


def _assigned(codes: Sequence[CodeType]) -> set[str]:
    stores = ("STORE_ATTR", "STORE_DEREF", "STORE_GLOBAL")
    return {step.argval for code in codes for step in dis.get_instructions(code) if step.opname in stores}


def _object_traits(model: object, seen: set[int]) -> object:
    members = {name: one for kind in reversed(type(model).__mro__[:-1]) for name, one in vars(kind).items()}
    methods = [
        one for name, one in members.items() if inspect.isfunction(one) and name not in ("__init__", "__post_init__")
    ]
    changing = _assigned([code for method in methods for code in _codes(method.__code__)])
    held = members | getattr(model, "__dict__", {})
    kept = [
        (name, one) for name, one in held.items() if name not in changing and (name == "__call__" or name[:2] != "__")
    ]
    return [type(model).__qualname__, _traits(tuple(kept), seen)]


def identity_of(model: object, own: bool = True) -> dict[str, Any]:
    """An object's own `identity()`, or else a hash that changes when the user edits it."""
    if own and callable(identity := getattr(model, "identity", None)):
        return dict(identity())
    traits = _traits(model, set()) or _object_traits(model, set())
    return {"object": name_of(model), "code": hashlib.sha256(repr(traits).encode()).hexdigest()[:12]}
