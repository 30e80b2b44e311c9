"""From a multiple-choice item and a condition to its prompt."""

import hashlib
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from tsreason.errors import InputError, require_known
from tsreason.records import LETTERS, Dataset, Item, Prompt
from tsreason.render import examples
from tsreason.render.conditions import RENDERINGS, Shown, show
from tsreason.render.templates import UserTemplate, render

MAX_SHOTS = 64


@dataclass(frozen=True)
class Style:
    """How multiple-choice prompts are written."""

    rendering: str = "values"
    reasoning: bool = False
    shots: int = 0
    template: Path | None = None

    def __post_init__(self) -> None:
        require_known("rendering", self.rendering, RENDERINGS)
        if not isinstance(self.shots, int) or not 0 <= self.shots <= MAX_SHOTS:
            raise InputError(f"--shots must be a whole number from 0 to {MAX_SHOTS}, not {self.shots!r}.")


def _options(item: Item) -> str:
    return "\n".join(f"{letter}. {' '.join(text.split())}" for letter, text in zip(LETTERS, item.options, strict=False))


def _checked(template: UserTemplate, style: Style) -> UserTemplate:
    needs = [("shown", "series"), ("question",), ("options", "choices"), *([("examples",)] if style.shots else [])]
    for names in needs:
        if template.variables.isdisjoint(names):
            choices = " or ".join(f"`{name}`" for name in names)
            raise InputError(f"The template {template.path} never uses {choices}, so the model would not see it.")
    return template


class Prompter:
    """Writes the prompts of one dataset in one style. Prompts about one series share one prefix string."""

    def __init__(self, data: Dataset, style: Style, pool: Dataset | None = None) -> None:
        """Few-shot examples come from `pool`."""
        self.data, self.style, self._pool = data, style, pool or data
        self._template = _checked(UserTemplate(style.template), style) if style.template else None
        self._fill = self._template.render if self._template else partial(render, "choice.j2")
        tasks = dict.fromkeys(item.task for item in data.items if item.context is None) if style.shots else {}
        self._chosen = {task: examples.choose(self._pool, data, task, style.shots) for task in tasks}
        self._examples: dict[tuple[str, str], tuple[list[dict[str, str]], tuple[bytes, ...]]] = {}
        self._shown: dict[tuple[tuple[str, ...], bool, str], Shown] = {}
        self._prefixes: dict[str, str] = {}

    def settings(self) -> dict[str, Any]:
        """JSON for the style, with the template by its content."""
        settings = {"rendering": self.style.rendering, "reasoning": self.style.reasoning, "shots": self.style.shots}
        if self._template:
            settings["template"] = hashlib.sha256(self._template.source.encode()).hexdigest()[:12]
        return settings

    def shown(self, item: Item, condition: str) -> Shown:
        key = item.series_ids, item.bare, condition
        if key not in self._shown:
            self._shown[key] = self._show(self.data, item, condition, self.style.shots + 1 if self.style.shots else 0)
        return self._shown[key]

    def _show(self, data: Dataset, item: Item, condition: str, image_number: int) -> Shown:
        series = [data.series[id] for id in item.series_ids]
        return show(series, item.bare, condition, self.style.rendering, image_number)

    def _worked(self, task: str, condition: str) -> tuple[list[dict[str, str]], tuple[bytes, ...]]:
        """A task's examples under the same condition as the question, and their images."""
        if (task, condition) not in self._examples:
            worked = []
            images: list[bytes] = []
            for number, item in enumerate(self._chosen.get(task, ()), start=1):
                shown = self._show(self._pool, item, condition, number)
                evidence = item.evidence if condition == "series" else ""  # it cites what the other conditions hide
                texts = {"question": item.question, "options": _options(item), "answer": LETTERS[item.answer]}
                worked.append({"shown": shown.text, "evidence": evidence, **texts})
                images += shown.images
            self._examples[task, condition] = worked, tuple(images)
        return self._examples[task, condition]

    def prompt(self, item: Item, condition: str) -> Prompt:
        shown = self.shown(item, condition)
        worked, images = self._worked(item.task, condition)
        # Only text goes in, so that no template can reach the key, or the series under `blind`.
        text = self._fill(
            shown=shown.text,
            setting=shown.setting,
            series=shown.series,
            caption=shown.caption,
            question=item.question,
            options=_options(item),
            choices=list(zip(LETTERS, item.options, strict=False)),
            examples=worked,
            reasoning=self.style.reasoning,
            task=item.task,
            condition=condition,
        )
        if self._template and not (shown.series in text and shown.caption in text):
            hidden = "series" if shown.series else "caption"
            raise InputError(
                f"The template {self._template.path} leaves out `{hidden}` under the {condition} condition."
            )
        # The cut falls at the start of the question's line. A short question may recur in an option, so skip those.
        end = text.rfind(_options(item))
        cut = text.rfind("\n", 0, max(text.rfind(item.question, 0, end if end > 0 else None), 0)) + 1
        prefix = text[:cut]
        return Prompt(self._prefixes.setdefault(prefix, prefix), text[cut:], images + shown.images)
