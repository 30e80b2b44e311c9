"""`tsreason prompts`: write out what a model would be asked, for use in another tool."""

import base64
import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from tsreason.api.data import Source, listed, prompter_for
from tsreason.errors import InputError
from tsreason.io.files import replacing
from tsreason.progress import progress
from tsreason.records import LETTERS
from tsreason.render.choices import Style
from tsreason.runs import conditions as run_conditions
from tsreason.runs.entrants.language import Asking, LanguageEntrant
from tsreason.runs.plans import Job

_A_CHAT_MODEL = "openai:any"  # planning never loads it


def _row(job: Job) -> dict[str, Any]:
    item, prompt = job.item, job.prompt
    row: dict[str, Any] = {"id": item.id, "task": item.task, "condition": job.condition, "set_id": item.set_id}
    row |= {"prompt": prompt.text, "answer": None if item.context else LETTERS[item.answer]}
    if prompt.images:
        row["images"] = [base64.b64encode(image).decode() for image in prompt.images]
    return row


def prompts(
    data: Source | None = None,
    out: str | Path | None = None,
    *,
    suite: str | None = None,
    tasks: Sequence[str] | None = None,
    conditions: Sequence[str] | None = None,
    split: str | None = None,
    limit: int | None = None,
    rendering: str = "values",
    template: str | Path | None = None,
    reasoning: bool = False,
    shots: int = 0,
    examples: Source | None = None,
    detail: str = "numbers",
    forecast_method: str | None = None,
) -> int:
    """Write one JSON line for each item and condition, and return how many. A forecast's `answer` is null."""
    if out is None or Path(out).is_dir():
        raise InputError("Give --out, the JSON Lines file to write.")
    for source in (data, examples, template):
        if isinstance(source, str | Path) and Path(source).resolve() == Path(out).resolve():
            raise InputError(f"--out would replace {source}, which is an input.")
    conditions = listed(conditions)
    run_conditions.check(conditions, detail)
    style = Style(rendering, reasoning, shots, None if template is None else Path(template))
    prompter = prompter_for(data, suite, tasks, split, limit, style, examples)
    asking = Asking(forecast_method=forecast_method, samples=1, detail=detail)
    entrant = LanguageEntrant("prompts", _A_CHAT_MODEL, prompter, asking)
    wanted = list(run_conditions.planned(prompter.data, conditions, detail))
    if not wanted:
        raise InputError("None of these items can be asked under these conditions.")
    with (
        replacing(Path(out)) as draft,
        draft.open("w", encoding="utf-8", newline="\n") as file,
        progress("Writing prompts", len(wanted)) as advance,
    ):
        for item, condition in wanted:
            file.write(json.dumps(_row(entrant.job(item, condition))) + "\n")
            advance(1)
    return len(wanted)
