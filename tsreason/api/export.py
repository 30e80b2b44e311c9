"""`export`: a dataset as chat examples with worked answers, for fine-tuning."""

import hashlib
import json
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from typing import Any

from tsreason.api.data import source_of
from tsreason.errors import InputError, require_known, tell
from tsreason.io.canary import canary
from tsreason.io.files import replacing, writing_text
from tsreason.io.store.shards import Sharded, Wanted
from tsreason.options.evaluation import NOT_IN_AN_EXPORT, Selection, Source, Style
from tsreason.options.groups import require_options
from tsreason.records import SPLITS, Prompt, Series
from tsreason.render.conditions import show
from tsreason.render.questions import Prompter
from tsreason.render.templates import render
from tsreason.tasks.selection import Selected, narrowing, of_kinds_and_levels
from tsreason.tasks.solver import worked_answer

QUESTIONS = ("etiology", "qa", "whatif")
EXPORTED = ("caption", *QUESTIONS)

Example = tuple[str, str, Prompt, str]  # its id, its task, the user's turn and the assistant's


def _captioned(source: Sharded, splits: Sequence[str]) -> Iterator[Series]:
    series = (one for shard in source.shards for one in shard.series(splits=splits))
    return (one for one in series if one.provenance.role == "sibling" and one.texts.caption)


def _describing(series: Series, style: Style) -> Example:
    shown = show([series], False, "series", style.rendering)
    prompt = Prompt.of(render("describe.j2", shown=shown.text), "", *shown.images)
    return series.id, "caption", prompt, series.texts.caption


def _answering(selected: Selected, style: Style) -> Iterator[Example]:
    for part in selected.parts("Exporting questions"):
        prompter = Prompter(part, style)
        for item in part.items:
            reply = worked_answer(item, part.series_of(item))
            yield item.id, item.task, prompter.prompt(item, "series"), reply


def _examples(
    source: Sharded, wanted: Wanted, tasks: Sequence[str], split: str, limit: int | None, style: Style
) -> Iterator[Example]:
    """Under a limit, captions get their share as one task, and whatever the questions leave."""
    splits = [split, ""] if split == "train" else [split]  # what is in no split may be trained on
    captioned = _captioned(source, splits) if "caption" in tasks else iter(())
    wanted = replace(wanted, tasks=[task for task in tasks if task != "caption"], splits=splits)
    if limit is None:
        return chain((_describing(one, style) for one in captioned), _answering(Selected(source, wanted), style))
    described = list(islice(captioned, limit // len(tasks)))
    answered = list(_answering(Selected(source, wanted, limit - len(described)), style))
    described += islice(captioned, max(limit - len(described) - len(answered), 0))
    return chain((_describing(one, style) for one in described), answered)


def _image(folder: Path, png: bytes) -> str:
    """Stored under its content's name, so that all the questions about a series share one file."""
    name = f"images/{hashlib.sha256(png).hexdigest()[:20]}.png"
    if not (folder / name).exists():
        with replacing(folder / name) as draft:
            draft.write_bytes(png)
    return name


def export(data: Source | None = None, out: str | Path | None = None, **options: Any) -> Path:
    """Write `out/<split>.jsonl`, and `out/images/` if the rendering has plots. Only train is exported unless asked.

    `options` are those of `tsreason export --help`.
    """
    require_options(options, Selection, Style, without=NOT_IN_AN_EXPORT)
    selection, style = Selection.among(options | {"data": data}), Style.among(options | {"reasoning": True})
    usual = QUESTIONS if selection.kinds or selection.levels or selection.open else EXPORTED  # a caption has no kind
    split, tasks = selection.split or "train", selection.tasks or usual
    require_known("split", split, SPLITS)
    for task in tasks:
        require_known("task to export", task, EXPORTED)
    if out is None:
        raise InputError("Give --out, the folder for the examples.")
    if (path := Path(out) / f"{split}.jsonl").exists():
        raise InputError(f"{path} exists already. Choose another folder, or delete that file yourself.")
    source = source_of(selection)
    tell(source.notes)
    wanted = of_kinds_and_levels(source, selection.kinds, selection.levels)
    examples = _examples(source, wanted, tasks, split, selection.limit, style)
    if (first := next(examples, None)) is None:
        what = ", ".join(tasks) + narrowing(wanted)
        raise InputError(f"{source.name} has nothing to export for {what} in the {split} split.")
    with writing_text(path) as file:
        for id, task, prompt, reply in chain([first], examples):
            messages = [{"role": "user", "content": prompt.text}, {"role": "assistant", "content": reply}]
            images = {"images": [_image(path.parent, png) for png in prompt.images]} if prompt.images else {}
            row = {
                "id": id,
                "task": task,
                "messages": messages,
                **images,
                "canary": canary(source.fingerprint, source.origin),
            }
            file.write(json.dumps(row, ensure_ascii=False) + "\n")
    return path
