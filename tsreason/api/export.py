"""`export`: a dataset as chat examples with worked answers, for fine-tuning."""

import hashlib
import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from tsreason.api.data import Source, listed, load_data
from tsreason.errors import InputError, require_known
from tsreason.io.files import replacing
from tsreason.progress import progress
from tsreason.records import LETTERS, SPLITS, Dataset, Item, Prompt, Series
from tsreason.render.choices import Prompter, Style
from tsreason.render.conditions import show
from tsreason.render.templates import render

EXPORTED = ("caption", "etiology", "qa", "whatif")


def _example(prompter: Prompter, source: Series | Item) -> tuple[str, Prompt, str]:
    """The task, the user's turn and the assistant's."""
    if isinstance(source, Series):
        shown = show([source], False, "series", prompter.style.rendering)
        return "caption", Prompt(render("describe.j2", shown=shown.text), "", shown.images), source.caption
    reply = f"{source.evidence}\nAnswer: {LETTERS[source.answer]}".lstrip()
    return source.task, prompter.prompt(source, "series"), reply


def _image(folder: Path, png: bytes) -> str:
    """Stored under its content's name, so that all the questions about a series share one file."""
    name = f"images/{hashlib.sha256(png).hexdigest()[:20]}.png"
    if not (folder / name).exists():
        with replacing(folder / name) as draft:
            draft.write_bytes(png)
    return name


def _rows(data: Dataset, sources: Sequence[Series | Item], style: Style, folder: Path) -> Iterator[dict[str, Any]]:
    prompter, family = Prompter(data, style), None
    for source in sources:
        if source.family != family:  # a prompter keeps all that it has drawn
            prompter, family = Prompter(data, style), source.family
        task, prompt, reply = _example(prompter, source)
        messages = [{"role": "user", "content": prompt.text}, {"role": "assistant", "content": reply}]
        row = {"id": source.id, "task": task, "messages": messages}
        yield row | {"images": [_image(folder, png) for png in prompt.images]} if prompt.images else row


def export(
    data: Source,
    out: str | Path,
    *,
    split: str = "train",
    tasks: Sequence[str] | None = None,
    rendering: str = "values",
) -> Path:
    """Write `out/<split>.jsonl`, and `out/images/` if the rendering has plots. Only train is exported unless asked."""
    require_known("split", split, SPLITS)
    tasks = listed(tasks) or EXPORTED
    for task in tasks:
        require_known("task to export", task, EXPORTED)
    style, path = Style(rendering, reasoning=True), Path(out) / f"{split}.jsonl"
    if path.exists():
        raise InputError(f"{path} exists already. Choose another folder, or delete that file yourself.")
    dataset = load_data(data)
    described = [s for s in dataset.series.values() if "caption" in tasks and s.role == "sibling" and s.caption]
    asked = [item for item in dataset.items if item.task in tasks]
    everything: list[Series | Item] = [*described, *asked]
    sources = [source for source in everything if (source.split or "train") == split]
    if not sources:
        raise InputError(f"{dataset.name} has nothing to export for {', '.join(tasks)} in the {split} split.")
    with (
        replacing(path) as draft,
        draft.open("w", encoding="utf-8", newline="\n") as file,
        progress("Exporting", len(sources)) as advance,
    ):
        for row in _rows(dataset, sources, style, path.parent):
            file.write(json.dumps(row, ensure_ascii=False) + "\n")
            advance(1)
    return path
