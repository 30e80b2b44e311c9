"""`tsreason audit`."""

import json
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from tsreason.cli import run_options as shared
from tsreason.cli.app import app, commas
from tsreason.errors import RunError


@app.command()
def audit(
    path: Annotated[Path | None, Argument(help="Anything that --data takes: a dataset, items or a mapping.")] = None,
    suite: shared.Suite = None,
    as_json: Annotated[bool, Option("--json", help="Print one JSON object, whose `leak` is true or false.")] = False,
    model: Annotated[str | None, Option(help="Also ask this language model, without the series.")] = None,
    filter: Annotated[
        Path | None, Option(metavar="OUT", help="Write the items that do not leak to a new folder or .jsonl file.")
    ] = None,
    tasks: shared.Tasks = None,
    split: shared.Split = None,
    limit: shared.Limit = None,
    seed: Annotated[int, Option(help="Deals the folds.")] = 0,
    out: Annotated[Path | None, Option(help="The run folder for --model. Default: audit-<fingerprint>.")] = None,
    base_url: Annotated[str | None, Option(help="openai: another server, such as http://localhost:8000/v1.")] = None,
    api_key_env: Annotated[str | None, Option(metavar="NAME", help="openai: the variable that holds the key.")] = None,
    max_tokens: Annotated[int | None, Option(help="The longest reply.")] = None,
    device: Annotated[str | None, Option(help="hf: cpu, mps, cuda:N, or auto to spread over every GPU.")] = None,
    dtype: Annotated[str | None, Option(help="hf: float32, bfloat16 or float16.")] = None,
) -> None:
    """Find out whether a benchmark can be passed without reasoning about the series."""
    from tsreason.api.audit import audit

    given = {
        "base_url": base_url,
        "api_key_env": api_key_env,
        "device": device,
        "dtype": dtype,
        "max_tokens": max_tokens,
    }
    options: dict[str, Any] = {name: value for name, value in given.items() if value is not None}
    options |= {"tasks": commas(tasks), "split": split, "limit": limit, "seed": seed}
    result = audit(path, suite=suite, model=model, filter=filter, out=out, **options)
    if as_json:
        print(json.dumps(result.as_json(), indent=1, allow_nan=False))
    else:
        from tsreason.reporting.audit import show

        show(result)
    if result.partial:
        raise RunError("Some of the model's answers were lost, so the audit is partial. Its notes say why.")
    if filter is not None and result.filtered is None:
        raise RunError(f"Nearly every item leaks, so {filter} was not written.")
