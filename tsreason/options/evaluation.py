"""The options of the commands that select items or ask a model."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tsreason.errors import InputError
from tsreason.options.groups import (
    Group,
    Rule,
    amount,
    any_of,
    level_numbers,
    one_of,
    option,
    path,
    several,
    switch,
    text,
    whole,
)
from tsreason.records import DETAILS, Dataset

Source = str | Path | Dataset
RENDERINGS = ("values", "rows", "digits", "plot", "both")
METHODS = ("logprob", "text", "generate")


@dataclass(frozen=True)
class Selection(Group):
    title = "Which items"

    suite: str | None = text("A named suite: quick, standard, long or ladder. Or your own suite's YAML file.", "NAME")
    data: Source | None = path("A dataset folder, a file of items, or a YAML file that names a dataset's columns.")
    tasks: Sequence[str] | None = several("Any of etiology,qa,whatif,forecast. Default: all.")
    kinds: Sequence[str] | None = several("Only these kinds of question. Default: all.")
    levels: Sequence[int] | None = level_numbers("Only these levels of the ladder, such as 0-4 or 2,5,8.")
    split: str | None = text("Only train, validation or test. Default: every split.", "NAME")
    limit: int | None = whole("At most this many items, in whole sets.")
    open: bool = switch("Ask for numbers, times and counts with no options, and leave out the other choices.")


@dataclass(frozen=True)
class Style(Group):
    title = "How questions are written"

    rendering: str = one_of(RENDERINGS, "How a series is shown.", "values")
    reasoning: bool = switch("Ask for step-by-step reasoning before the answer.")
    shots: int = whole("Solved examples to show first, from the train split.", 0, 0, 64)
    examples: Source | None = path("Where to take those examples from. Default: the data itself.")
    template: str | Path | None = path("Your own Jinja template.")


_METHOD_HELP = (
    "logprob scores letters, text scores each option's own text, and generate reads a written reply. "
    "Default: for hf: models, logprob or text, whichever suits the model; otherwise generate."
)


@dataclass(frozen=True)
class Rows(Group):
    """`eval` takes lists for these two options of `Style` and `Asking`."""

    title = "Several ways of asking one model, each a row of the report"

    rendering: Sequence[str] | None = any_of(RENDERINGS, "How a series is shown. Default: values.")
    method: Sequence[str] | None = any_of(METHODS, _METHOD_HELP)

    @property
    def renderings(self) -> Sequence[str]:
        return self.rendering or [Style.rendering]


@dataclass(frozen=True)
class Asking(Group):
    title = "How models are asked"

    conditions: Sequence[str] | None = several(
        "Any of series,blind,caption,shuffled,labelled and, for forecasts, "
        "history,caption,placebo,swapped,text-only,blind. Default: the first two of each."
    )
    detail: str = one_of(DETAILS, "The level of detail of a forecast's caption.", "numbers")
    method: str | None = one_of(METHODS, _METHOD_HELP)
    forecast_method: str | None = text(
        "llmtime, llmtime-spaced, direct or guided. Default: llmtime for hf: models, otherwise direct.", "NAME"
    )
    samples: int | None = whole("Replies to draw for each question and forecast of a language model.", None, 1, 1000)
    all_levels: bool = switch("Ask every level of the ladder, with no early stop.")
    references: bool = switch("Add solver on the ladder, and beside forecasts patch and (if generated) oracle.", True)
    dry_run: bool = switch("Show the calls, tokens and cost, and ask nothing.")


@dataclass(frozen=True)
class Tools(Group):
    title = "Running a model's code"

    tools: str | None = one_of(("python",), "Let the model run Python on the readings, in a sandbox.")
    tool_turns: int = whole("The most turns in which it may do so, for one question.", 10, 1, 100)
    tool_seconds: int = whole("The most processor time for one call.", 30, 1, 3600)
    tool_memory: int = whole("The most memory for one question's code, in MB.", 1024, 64, 2**20)
    tool_output: int = whole("The most characters of one call's output that go back to the model.", 4000, 100, 10**6)


def _request_fields(pairs: list[str]) -> dict[str, Any]:
    found = {}
    for pair in pairs:
        name, equals, value = pair.partition("=")
        if not (name.strip() and equals):
            raise InputError("--param takes NAME=VALUE, such as top_p=0.9.")
        try:
            found[name.strip()] = json.loads(value)
        except (ValueError, RecursionError):
            if value.lstrip().startswith(("{", "[")) or value in ("True", "False", "None"):
                raise InputError(f"The value of --param {name} is not valid JSON.") from None
            found[name.strip()] = value
    return found


_PARAM = Rule("openai: another request field.", list[str], metavar="NAME=JSON", parse=_request_fields, flag="--param")


@dataclass(frozen=True)
class Backend(Group):
    """Each back end takes the options that are its own."""

    title = "The language model's back end"

    max_tokens: int | None = whole("The longest reply.")
    temperature: float | None = amount("Default: greedy for hf:, the server's own for openai:.", low=0)
    base_url: str | None = text("openai: another server, such as http://localhost:8000/v1.", "URL")
    api_key_env: str | None = text("openai: the variable that holds the key.", "NAME")
    reasoning_effort: str | None = text("openai: sent as it stands, such as low or high.")
    params: Mapping[str, Any] | None = option(_PARAM)
    concurrency: int = whole("openai: the most calls in flight.", 64, 1, 1024)
    rate_limit: float | None = amount("openai: the most requests a minute.")
    timeout: float = amount("openai: seconds to wait for a reply.", 600)
    retries: int = whole("openai: further tries before a call counts as failed.", 5, 0)
    batch: bool = switch("openai: use the Batch API.")
    device: str | None = text("hf: cpu, mps, cuda:N, or auto to spread over every GPU.", "NAME")
    dtype: str | None = text("hf: float32, bfloat16 or float16.", "NAME")
    revision: str | None = text("hf: a branch, tag or commit.", "NAME")
    trust_remote_code: bool = switch("hf: run the model's own code.")
    batch_tokens: int | None = whole("hf: the most tokens whose keys and values are held at once.")
    context: int | None = whole("hf: the context length, if not the one that the model states.")
    thinking: bool | None = switch("hf: the chat template's switch.", None)


@dataclass(frozen=True)
class Spending(Group):
    title = "The budget, for openai: models"

    price: Sequence[float | str] | None = several("The price of a million tokens.", "IN,OUT[,CACHED]")
    budget: float | None = amount("Stop before the run costs more than this.")
    token_budget: int | None = whole("Stop before the run uses more tokens than this.")


# Options that would have no effect on a command, which therefore refuses them.
NOT_IN_A_PROMPT = ("method", "samples", "all_levels", "references", "dry_run")
NOT_IN_AN_EXPORT = (*NOT_IN_A_PROMPT, "detail", "forecast_method", "reasoning", "shots", "examples", "template")
NOT_IN_AN_AUDIT = ("conditions", "detail", "forecast_method", "samples", "all_levels", "references", "dry_run")
NOT_IN_A_BACKTEST = ("detail", "method", "all_levels")
NOT_FOR_A_READER = ("batch", "temperature")
