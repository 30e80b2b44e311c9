"""What a user's own function or object is called, and which version of it a run's answers are from."""

from collections.abc import Mapping
from functools import partial
from typing import Any
from uuid import uuid4

from tsreason.errors import InputError

UNSTATED = "unstated-"  # leads the version that we make up for a model that states none


def name_of(model: object) -> str:
    """What a user's object is called in scores: its `name`, or else its function's or class's."""
    if isinstance(model, partial):
        return name_of(model.func)
    name = getattr(model, "name", None) or getattr(model, "__name__", None)
    return name if isinstance(name, str) else type(model).__name__


def identity_of(model: object) -> dict[str, Any]:
    """An object's own `identity()`, or else its name and `version`."""
    if not callable(identity := getattr(model, "identity", None)):
        return stated_version(model)
    if not isinstance(stated := identity(), Mapping):
        raise InputError(f"{name_of(model)}.identity() must return a dict, such as {{'version': 1}}.")
    return dict(stated)


def stated_version(model: object) -> dict[str, Any]:
    """Nothing can tell whether a function still behaves as it did, since a dict, a file or a server may decide that.

    So one that states no version gets a new one each time.
    """
    version = getattr(model, "version", None)
    if not isinstance(version, str | int | float):
        return {"object": name_of(model), "version": UNSTATED + uuid4().hex[:12]}
    found = {"object": name_of(model), "version": str(version)}
    inner = getattr(model, "__wrapped__", None)
    if getattr(inner, "version", None) == version:  # `functools.wraps` copied it, so the user stated none for this one
        return found | {"wraps": identity_of(inner)}
    return found
