"""`tsreason eval`."""

import json
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from tsreason.cli import run_options as shared
from tsreason.cli.app import app, commas
from tsreason.errors import InputError, RunError

_UNFINISHED = {
    "failed": "failed",
    "missing": "not asked",
    "too_long": "too long for the model",
    "cut": "cut off at the token limit",
}


def _params(pairs: list[str]) -> dict[str, Any]:
    params = {}
    for pair in pairs:
        name, equals, value = pair.partition("=")
        if not (name.strip() and equals):
            raise InputError("--param takes NAME=VALUE, such as top_p=0.9.")
        try:
            params[name.strip()] = json.loads(value)
        except (ValueError, RecursionError):
            if value.lstrip().startswith(("{", "[")) or value in ("True", "False", "None"):
                raise InputError(f"The value of --param {name} is not valid JSON.") from None
            params[name.strip()] = value
    return params


def _show_estimate(estimate: Any) -> None:
    for row in estimate.itertuples():
        cost = "" if row.cost is None else f", costing about {row.cost:,.2f}"
        print(
            f"{row.model}: {row.calls:,} calls for {row.answers:,} answers ({row.stored:,} more are stored), "
            f"with about {row.tokens_in:,} tokens in and {row.tokens_out:,} out{cost}."
        )
    print("Nothing was asked. Retries, and the hidden tokens of a reasoning model, would come on top.")


@app.command("eval")
def evaluate(
    model: Annotated[
        list[str],
        Argument(metavar="MODEL...", help="hf:<hub id or folder>, openai:<name>, solver, random or a forecaster."),
    ],
    out: Annotated[Path | None, Option(help="The run folder. The same command resumes it.")] = None,
    suite: shared.Suite = None,
    data: shared.Data = None,
    tasks: shared.Tasks = None,
    conditions: shared.Conditions = None,
    split: shared.Split = None,
    limit: shared.Limit = None,
    rendering: shared.Rendering = "values",
    template: shared.Template = None,
    reasoning: shared.Reasoning = False,
    shots: shared.Shots = 0,
    examples: shared.Examples = None,
    method: Annotated[
        str | None, Option(help="logprob or generate. Default: logprob for hf: models, otherwise generate.")
    ] = None,
    max_tokens: Annotated[int | None, Option(help="The longest reply.")] = None,
    temperature: Annotated[float | None, Option(help="Default: greedy for hf:, the server's own for openai:.")] = None,
    detail: shared.Detail = "numbers",
    forecast_method: shared.ForecastMethod = None,
    samples: Annotated[int | None, Option(help="Replies to draw for each forecast of a language model.")] = None,
    references: Annotated[bool, Option(help="Add patch, and oracle on generated data, beside any forecasts.")] = True,
    dry_run: Annotated[bool, Option("--dry-run", help="Show the calls, tokens and cost, and ask nothing.")] = False,
    base_url: Annotated[str | None, Option(help="openai: another server, such as http://localhost:8000/v1.")] = None,
    api_key_env: Annotated[str | None, Option(metavar="NAME", help="openai: the variable that holds the key.")] = None,
    reasoning_effort: Annotated[str | None, Option(help="openai: sent as it stands, such as low or high.")] = None,
    params: Annotated[
        list[str] | None, Option("--param", metavar="NAME=VALUE", help="openai: any other request field, as JSON.")
    ] = None,
    concurrency: Annotated[int, Option(help="openai: the most calls in flight.")] = 64,
    rate_limit: Annotated[float | None, Option(help="openai: the most requests a minute.")] = None,
    timeout: Annotated[float, Option(help="openai: seconds to wait for a reply.")] = 600,
    retries: Annotated[int, Option(help="openai: further tries before a call counts as failed.")] = 5,
    batch: Annotated[bool, Option("--batch", help="openai: use the Batch API.")] = False,
    price: Annotated[
        str | None, Option(metavar="IN,OUT[,CACHED]", help="openai: the price of a million tokens.")
    ] = None,
    budget: Annotated[float | None, Option(help="openai: stop before the run costs more than this.")] = None,
    token_budget: Annotated[int | None, Option(help="openai: stop before the run uses more tokens than this.")] = None,
    device: Annotated[str | None, Option(help="hf: cpu, mps, cuda:N, or auto to spread over every GPU.")] = None,
    dtype: Annotated[str | None, Option(help="hf: float32, bfloat16 or float16.")] = None,
    revision: Annotated[str | None, Option(help="hf: a branch, tag or commit.")] = None,
    trust_remote_code: Annotated[bool, Option("--trust-remote-code", help="hf: run the model's own code.")] = False,
    batch_tokens: Annotated[int | None, Option(help="hf: the most tokens held at once.")] = None,
    context: Annotated[int | None, Option(help="hf: the context length, if not the one that the model states.")] = None,
    thinking: Annotated[bool | None, Option("--thinking/--no-thinking", help="hf: the chat template's switch.")] = None,
) -> None:
    """Evaluate models on a suite or dataset, and write the report."""
    lists = {"tasks": commas(tasks), "conditions": commas(conditions), "price": commas(price)}
    arguments = {**locals(), **lists, "params": _params(params or [])}
    del arguments["lists"]
    from tsreason.api.evaluate import evaluate

    result = evaluate(**arguments)
    if dry_run:
        _show_estimate(result)
    elif result is not None:
        from tsreason.reporting.terminal import show

        show(result)
        if result.partial:
            counts = result.answers["status"].value_counts()
            causes = ", ".join(
                f"{counts[status]:,} {words}" for status, words in _UNFINISHED.items() if status in counts
            )
            hint = " The same command resumes it." if {"failed", "missing"} & set(counts.index) else ""
            hint += " A higher --max-tokens asks again for those that were cut off." * ("cut" in counts)
            raise RunError(f"The run is partial: {causes}.{hint}")
