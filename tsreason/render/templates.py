"""The Jinja templates in `prompts/`, and users' own, all in one sandbox."""

from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

from jinja2 import FunctionLoader, StrictUndefined, Template, TemplateSyntaxError, meta
from jinja2.sandbox import ImmutableSandboxedEnvironment

from tsreason.errors import InputError
from tsreason.io.text import read_text

MAX_TEMPLATE_BYTES = 2**20


def _bundled(name: str) -> str | None:
    if ".." in name or name.startswith(("/", "\\")) or ":" in name:  # a user's template may include ours, and no more
        return None
    file = files("tsreason_prompts").joinpath(name)
    return file.read_text(encoding="utf-8") if file.is_file() else None


_SANDBOX = ImmutableSandboxedEnvironment(
    loader=FunctionLoader(_bundled), undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True, auto_reload=False
)


def render(template: str, /, **variables: Any) -> str:
    """Fill a template from `prompts/`, named like "forecast/direct.j2"."""
    return _SANDBOX.get_template(template).render(variables)


@cache
def macros(template: str) -> Any:
    """A bundled template's macros, as functions that return text."""
    return _SANDBOX.get_template(template).module


class UserTemplate:
    """A template file of the user's. Whatever goes wrong in it is reported as their input."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.source = read_text(path, MAX_TEMPLATE_BYTES)
        try:
            parsed = _SANDBOX.parse(self.source)
            self.variables = meta.find_undeclared_variables(parsed)
            self._template: Template = _SANDBOX.from_string(parsed)
        except TemplateSyntaxError as error:
            raise InputError(f"{path}, line {error.lineno}, is not a valid template: {error.message}") from error
        except RecursionError as error:
            raise InputError(f"{path} is nested too deeply to be a template.") from error

    def render(self, **variables: Any) -> str:
        try:
            return self._template.render(variables)
        except Exception as error:
            raise InputError(f"The template {self.path} failed: {type(error).__name__}: {error}") from error
