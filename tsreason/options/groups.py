"""What a group of options is, and the sorts of option that it can hold."""

import math
import re
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field, fields
from numbers import Integral, Real
from pathlib import Path
from typing import Any, ClassVar, Self

from tsreason.errors import InputError, require_known

TOP_LEVEL = 30  # the formula goes on, but a prompt at this level nears a million tokens
Check = Callable[[str, Any], Any]  # from an option's flag and a given value to the value that is kept


@dataclass(frozen=True)
class Rule:
    help: str
    kind: Any = str  # what the command line reads
    check: Check = lambda flag, value: value
    metavar: str | None = None
    parse: Callable[[Any], Any] = lambda typed: typed  # from what was typed to what Python would be given
    flag: str = ""  # if it is not made from the name


def flag_of(name: str) -> str:
    return "--" + name.replace("_", "-")


@dataclass(frozen=True)
class Group:
    """Options that travel together. They are checked when the group is made, and None stands for the default."""

    title: ClassVar[str]

    def __post_init__(self) -> None:
        for one in fields(self):
            given = getattr(self, one.name)
            kept = one.default if given is None else one.metadata["rule"].check(flag_of(one.name), given)
            object.__setattr__(self, one.name, kept)

    @classmethod
    def own(cls, options: Mapping[str, Any]) -> dict[str, Any]:
        """Those of a caller's options that belong to this group."""
        return {one.name: options[one.name] for one in fields(cls) if one.name in options}

    @classmethod
    def among(cls, options: Mapping[str, Any]) -> Self:
        return cls(**cls.own(options))

    @classmethod
    def checked(cls, **options: Any) -> Self:
        require_options(options, cls)
        return cls(**options)


def require_options(options: Iterable[str], *groups: type[Group], without: Collection[str] = ()) -> None:
    """Refuse a name that none of these groups has."""
    known = [one.name for group in groups for one in fields(group) if one.name not in without]
    for name in options:
        require_known("option", name, known)


def option(rule: Rule, default: Any = None) -> Any:
    return field(default=default, metadata={"rule": rule})


def commas(typed: str) -> list[str]:
    return [part.strip() for part in typed.split(",") if part.strip()]


def _listed(given: Any) -> Iterable[Any]:
    return commas(given) if isinstance(given, str) else given if isinstance(given, Iterable) else [given]


def whole_number(what: str, number: Any, low: int = 1, high: float = math.inf) -> int:
    if isinstance(number, str) and number.strip().isdecimal():  # as a YAML file may quote it
        number = int(number)
    if isinstance(number, bool) or not isinstance(number, Integral) or not low <= int(number) <= high:
        limits = f" from {low:,} to {high:,}" if high < math.inf else f", {low:,} or more"
        raise InputError(f"{what} must be a whole number{limits}, not {number!r}.")
    return int(number)


def whole(help: str, default: int | None = None, low: int = 1, high: float = math.inf) -> Any:
    return option(Rule(help, int, lambda flag, value: whole_number(flag, value, low, high)), default)


def amount(help: str, default: float | None = None, low: float | None = None, high: float = math.inf) -> Any:
    """A finite number. With no `low`, it must be above zero."""

    def check(flag: str, value: Any) -> float:
        is_number = isinstance(value, Real) and math.isfinite(value)
        if not (is_number and (value > 0 if low is None else value >= low) and value <= high):
            limits = " above zero" if low is None else f" of {low:g} or more" if low > -math.inf else " that is finite"
            limits += f" and at most {high:,.10g}" if high < math.inf else ""
            raise InputError(f"{flag} must be a number{limits}, not {value!r}.")
        return value if isinstance(value, int) else float(value)

    return option(Rule(help, float, check), default)


def switch(help: str, default: bool | None = False) -> Any:
    def check(flag: str, value: Any) -> bool:
        if value not in (True, False):
            raise InputError(f"{flag} must be True or False, not {value!r}.")
        return bool(value)

    return option(Rule(help, bool, check), default)


def text(help: str, metavar: str = "TEXT") -> Any:
    return option(Rule(help, metavar=metavar))


def one_of(choices: Collection[str], help: str, default: str | None = None) -> Any:
    def check(flag: str, value: Any) -> str:
        require_known(flag.removeprefix("--").replace("-", " "), str(value), choices)
        return str(value)

    return option(Rule(help, check=check, metavar="|".join(choices)), default)


def several(help: str, metavar: str = "NAMES") -> Any:
    """Typed with commas. Python takes that text too, or a list, or one value."""

    def check(flag: str, given: Any) -> tuple[Any, ...]:
        return tuple(_listed(given))

    return option(Rule(help, check=check, metavar=metavar))


def any_of(choices: Collection[str], help: str) -> Any:
    """One or more choices, typed as `several` are."""

    def check(flag: str, given: Any) -> tuple[str, ...]:
        names = [str(name) for name in _listed(given)]
        for name in names or [""]:
            require_known(flag.removeprefix("--"), name, choices)
        return tuple(dict.fromkeys(names))

    return option(Rule(help, check=check, metavar=",".join(choices)))


def level_numbers(help: str) -> Any:
    """Typed as 0-4 or 2,5,8. Python takes that text too, or a range, a list or one number."""

    def check(flag: str, given: Any) -> tuple[int, ...]:
        found: set[int] = set()
        for part in _listed(given):
            span = re.fullmatch(r"(\d+) ?(?:[-\u2013]|to|\.\.) ?(\d+)", part) if isinstance(part, str) else None
            first, last = (whole_number(flag, end, 0, TOP_LEVEL) for end in (span.groups() if span else (part, part)))
            if first > last:
                raise InputError(f"{flag} takes the lower level first, such as {last}-{first}.")
            found.update(range(first, last + 1))
        if not found:
            raise InputError(f"{flag} needs a level, such as 0-4 or 2,5,8.")
        return tuple(sorted(found))

    return option(Rule(help, check=check, metavar="0-4"))


def path(help: str) -> Any:
    """Python may give the data itself in its place."""
    return option(Rule(help, Path))
