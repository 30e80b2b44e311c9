"""The Typer application, and how a command joins it with its groups of options."""

import inspect
from collections import defaultdict
from collections.abc import Callable, Collection
from dataclasses import Field, fields
from typing import Annotated, Any

import typer
from typer.core import TyperCommand

from tsreason.options.groups import Group, flag_of

Command = Callable[..., None]

app = typer.Typer(
    help="Measure whether language models can reason about time series.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)


class _WithSections(TyperCommand):
    """Typer's plain help lists all options under one heading."""

    def format_options(self, ctx: Any, formatter: Any) -> None:
        sections = defaultdict(list)
        parameters: list[Any] = self.get_params(ctx)
        for parameter in parameters:
            usual = "Arguments" if parameter.param_type_name == "argument" else "Options"
            sections[parameter.rich_help_panel or usual].append(parameter.get_help_record(ctx))
        for title, rows in sections.items():
            with formatter.section(title):
                formatter.write_dl(rows)


def _parameter(field: Field[Any], title: str) -> inspect.Parameter:
    rule = field.metadata["rule"]
    flag, default = rule.flag or flag_of(field.name), None if field.default == () else field.default
    if rule.kind is bool:
        flag += f"/--no-{flag.removeprefix('--')}" * (default is not False)
    option = typer.Option(flag, help=rule.help, metavar=rule.metavar, rich_help_panel=title)
    annotation: Any = Annotated[rule.kind | None, option]
    return inspect.Parameter(field.name, inspect.Parameter.KEYWORD_ONLY, default=default, annotation=annotation)


def command(
    name: str, *groups: type[Group], without: Collection[str] = (), parent: typer.Typer = app
) -> Callable[[Command], Command]:
    """Register a command. Its `**options` get those of the groups' options that were changed from their defaults.

    Where a name comes twice, the command's own parameter, or the earlier group's option, is the one that is offered.
    """

    def register(function: Command) -> Command:
        own = inspect.signature(function).parameters.values()
        parameters = {one.name: one for one in own if one.kind is not one.VAR_KEYWORD}
        rules = {}
        for group in groups:
            for field in fields(group):
                if field.name not in (*parameters, *without):
                    parameters[field.name], rules[field.name] = _parameter(field, group.title), field.metadata["rule"]

        def run(**typed: Any) -> None:
            for option, rule in rules.items():
                if (value := typed.pop(option)) != parameters[option].default:
                    typed[option] = rule.parse(value)
            function(**typed)

        run.__signature__ = inspect.Signature(list(parameters.values()))  # type: ignore[attr-defined]
        run.__annotations__ = {one.name: one.annotation for one in parameters.values()}
        parent.command(name, cls=_WithSections, help=function.__doc__)(run)
        return function

    return register
