"""`tsreason prompts`: write out what a model would be asked, for use in another tool."""

import base64
import json
from pathlib import Path
from typing import Any

from tsreason.api.data import examples_for, selected_by
from tsreason.errors import InputError, tell
from tsreason.io.canary import canary
from tsreason.io.files import writing_text
from tsreason.options.evaluation import NOT_IN_A_PROMPT, Asking, Backend, Selection, Source, Style
from tsreason.options.groups import require_options
from tsreason.render.questions import Prompter
from tsreason.runs.conditions import Planner
from tsreason.runs.entrants.language.entrant import LanguageEntrant
from tsreason.runs.entrants.language.setup import Setup
from tsreason.runs.entrants.language.speaker import Speaker
from tsreason.runs.plans import ForecastJob, Job

_A_CHAT_MODEL = "openai:any"  # planning never loads it


def _row(job: Job) -> dict[str, Any]:
    item, prompt = job.item, job.prompt
    row: dict[str, Any] = {"id": item.id, "task": item.task, "condition": job.condition, "set_id": item.set_id}
    row |= {"prompt": prompt.text, "answer": None if isinstance(job, ForecastJob) else item.target.right_reply}
    row |= {"kind": item.kind, "level": item.traits.level}
    if prompt.images:
        row["images"] = [base64.b64encode(image).decode() for image in prompt.images]
    return row


def prompts(data: Source | None = None, out: str | Path | None = None, **options: Any) -> int:
    """Write one JSON line for each item and condition, and return how many. A forecast's `answer` is null.

    `options` are those of `tsreason prompts --help`.
    """
    require_options(options, Selection, Style, Asking, without=NOT_IN_A_PROMPT)
    selection, style = Selection.among(options | {"data": data}), Style.among(options)
    asking = Asking.among(options | {"samples": 1})
    if out is None or Path(out).is_dir():
        raise InputError("Give --out, the JSON Lines file to write.")
    for source in (data, style.examples, style.template):
        if isinstance(source, str | Path) and Path(source).resolve() == Path(out).resolve():
            raise InputError(f"--out would replace {source}, which is an input.")
    selected, written = selected_by(selection), 0
    tell(selected.source.notes)
    planner = Planner(asking.conditions, asking.detail, selected.parts)
    examples, speaker = examples_for(selected, selection, style), Speaker(_A_CHAT_MODEL, Backend())
    with writing_text(Path(out)) as file:
        for part in selected.parts("Writing prompts"):
            entrant = LanguageEntrant("prompts", speaker, Setup(Prompter(part, style, examples), asking))
            for job in filter(None, (entrant.job(item, condition) for item, condition in planner.planned(part))):
                file.write(
                    json.dumps(_row(job) | {"canary": canary(selected.source.fingerprint, selected.source.origin)})
                    + "\n"
                )
                written += 1
        if not written:
            selected.require_items()
            raise InputError("None of these items can be asked under these conditions.")
    return written
