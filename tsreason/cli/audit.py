"""`tsreason audit`."""

import json
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

import tsreason
from tsreason.cli.app import command
from tsreason.errors import RunError
from tsreason.options.evaluation import NOT_IN_AN_AUDIT, Asking, Backend, Selection, Spending, Style


@command("audit", Selection, Style, Asking, Backend, Spending, without=NOT_IN_AN_AUDIT)
def audit(
    path: Annotated[Path | None, Argument(help="The same as --data.")] = None,
    as_json: Annotated[bool, Option("--json", help="Print one JSON object, whose `leak` is true or false.")] = False,
    model: Annotated[str | None, Option(help="Also ask this language model, without the series.")] = None,
    filter: Annotated[
        Path | None, Option(metavar="OUT", help="Write the items that do not leak to a new folder or .jsonl file.")
    ] = None,
    seed: Annotated[int, Option(help="Deals the folds.")] = 0,
    out: Annotated[Path | None, Option(help="The run folder for --model. Default: audit-<fingerprint>.")] = None,
    **options: Any,
) -> None:
    """Find out whether a benchmark can be passed without reasoning about the series."""
    result = tsreason.audit(path, model=model, filter=filter, out=out, seed=seed, **options)
    if as_json:
        print(json.dumps(result.as_json(), indent=1, allow_nan=False))
    else:
        from tsreason.reporting.audit import show

        show(result)
    if result.partial:
        raise RunError("Some of the model's answers were lost, so the audit is partial. Its notes say why.")
    if filter is not None and result.filtered is None:
        raise RunError(f"Nearly every item leaks, so {filter} was not written.")
