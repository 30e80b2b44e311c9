"""The templates, styles and scripts in `web/`."""

from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

_LOADER = PackageLoader("tsreason.reporting", "web")
_ENVIRONMENT = Environment(
    loader=_LOADER, autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True, auto_reload=False
)


def _asset(name: str) -> Markup:
    return Markup(_LOADER.get_source(_ENVIRONMENT, name)[0])


def fill(template: str, /, **variables: Any) -> Markup:
    return Markup(_ENVIRONMENT.get_template(template).render(variables, asset=_asset))
