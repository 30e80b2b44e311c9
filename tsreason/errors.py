"""The two ways a command fails, each with a one-line message, and the notes that a user is shown on the way."""

import logging
from collections.abc import Callable, Collection, Sequence
from difflib import get_close_matches


class InputError(ValueError):
    """The user's arguments or files are at fault. The command line exits with 2."""


class RunError(RuntimeError):
    """The input was fine, but the work failed or is incomplete. The command line exits with 1."""


def tell(notes: Sequence[str]) -> None:
    """Show what was skipped or assumed, on standard error unless the caller has set up logging."""
    for note in notes:
        logging.getLogger("tsreason").warning("Note: %s", note)


def listing(names: Sequence[str], most: int = 12, spell: Callable[[str], str] = repr) -> str:
    """Such as "'a', 'b' and 3 more"."""
    return ", ".join(map(spell, names[:most])) + (f" and {len(names) - most:,} more" if len(names) > most else "")


def require_known(what: str, name: str, known: Collection[str]) -> None:
    """Raise an `InputError` that offers the choices, unless `name` is one of them."""
    if name in known:
        return
    close = get_close_matches(name, known, n=1)
    hint = f"Did you mean {close[0]!r}? " if close else ""
    choices = ", ".join(list(known)[:20]) + (", ..." if len(known) > 20 else "")
    raise InputError(f"Unknown {what} {name!r}. {hint}Choose from: {choices}.")
