"""The two ways a command fails, each with a one-line message for the user."""

from collections.abc import Collection
from difflib import get_close_matches


class InputError(ValueError):
    """The user's arguments or files are at fault. The command line exits with 2."""


class RunError(RuntimeError):
    """The input was fine, but the work failed or is incomplete. The command line exits with 1."""


def require_known(what: str, name: str, known: Collection[str]) -> None:
    """Raise an `InputError` that offers the choices, unless `name` is one of them."""
    if name in known:
        return
    close = get_close_matches(name, known, n=1)
    hint = f"Did you mean {close[0]!r}? " if close else ""
    choices = ", ".join(list(known)[:20]) + (", ..." if len(known) > 20 else "")
    raise InputError(f"Unknown {what} {name!r}. {hint}Choose from: {choices}.")
