"""From a question and a condition to its prompt."""

import hashlib
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from tsreason.errors import InputError
from tsreason.options.evaluation import Style
from tsreason.records import Dataset, Image, Item, Prompt, Question, Series
from tsreason.render.conditions import Shown, show
from tsreason.render.examples import Examples, topic
from tsreason.render.frames import Frame, frame_of
from tsreason.render.templates import UserTemplate, macros, render

_GAP = "\0"  # stands for any question, to find where a template first depends on it
IN_FULL = "the answer alone"  # the form of a reply to a choice whose options are not listed


def _checked(template: UserTemplate, style: Style, data: Dataset) -> UserTemplate:
    needs = [("shown", "series"), ("question",), ("options", "choices"), *([("examples",)] if style.shots else [])]
    if not all(item.target.options for item in data.having(Question).values()):
        needs += [("form",), ("options",)]  # what an open question wants for an answer
    for names in needs:
        if template.variables.isdisjoint(names):
            choices = " or ".join(f"`{name}`" for name in names)
            raise InputError(f"The template {template.path} never uses {choices}, so the model would not see it.")
    return template


def _working(item: Item[Question], series: Sequence[Series]) -> str:
    if item.traits.level is None:
        return item.evidence
    from tsreason.tasks.solver import worked

    return worked(item, series)[0]


class Prompter:
    """Writes the prompts of one dataset in one style. Prompts about one series share one prefix string."""

    def __init__(self, data: Dataset, style: Style, examples: Examples | None = None) -> None:
        self.data, self.style, self._examples = data, style, examples or {}
        self._template = _checked(UserTemplate(Path(style.template)), style, data) if style.template else None
        self._fill = self._template.render if self._template else partial(render, "choice.j2")
        self._worked: dict[tuple[str, str, str, bool], tuple[list[dict[str, str]], list[Image]]] = {}
        self._shown: dict[tuple[tuple[str, ...], bool, str], Shown] = {}
        self._prefixes: dict[tuple[Shown, str, str, bool, int], str] = {}

    def in_rendering(self, rendering: str) -> "Prompter":
        if rendering == self.style.rendering:
            return self
        return Prompter(self.data, replace(self.style, rendering=rendering), self._examples)

    def settings(self) -> dict[str, Any]:
        """JSON for the style, with the template by its content."""
        settings = {"rendering": self.style.rendering, "reasoning": self.style.reasoning, "shots": self.style.shots}
        if self._template:
            settings["template"] = hashlib.sha256(self._template.source.encode()).hexdigest()[:12]
        return settings

    def _show(self, item: Item[Question], series: Sequence[Series], condition: str, image_number: int) -> Shown:
        # On the ladder, rows always have their steps, so that counting is never the difficulty.
        labelled = item.traits.level is not None
        return show(series, item.bare, condition, self.style.rendering, image_number, labelled)

    def shown(self, item: Item[Question], condition: str) -> Shown:
        key = item.series_ids, item.bare, condition
        if key not in self._shown:
            image_number = self.style.shots + 1 if self.style.shots else 0
            self._shown[key] = self._show(item, self.data.series_of(item), condition, image_number)
        return self._shown[key]

    def frame(self, item: Item[Question], condition: str) -> Frame:
        """What code is given: the readings that the condition shows, and no others."""
        return frame_of(self.shown(item, condition).readings, self.data.series_of(item), item.bare)

    def _worked_examples(
        self, about: str, sort: str, condition: str, in_full: bool
    ) -> tuple[list[dict[str, str]], list[Image]]:
        """The examples under the same condition as the question, and their images."""
        if (key := (about, sort, condition, in_full)) not in self._worked:
            worked, images = self._worked[key] = [], []
            for number, (item, series) in enumerate(self._examples.get((about, sort), ()), start=1):
                shown, target = self._show(item, series, condition, number), item.target
                # The evidence cites what the other conditions hide.
                evidence = _working(item, series) if condition in ("series", "labelled") else ""
                texts = {"options": target.instruction, "answer": target.right_reply}
                if in_full:
                    texts = {"options": "", "answer": target.texts[target.answer].strip()}
                worked.append({"shown": shown.text, "question": item.question, "evidence": evidence, **texts})
                images += shown.images
        return self._worked[key]

    def _tool_note(self, item: Item[Question], condition: str, turns: int) -> str:
        frame = self.frame(item, condition)
        return macros("tool.j2").note([repr(name) for name in frame.columns], frame.index_name, turns)

    def prompt(self, item: Item[Question], condition: str, in_full: bool = False, tool_turns: int = 0) -> Prompt:
        """With `in_full` no options are listed, and the answer is an option's text. `tool_turns` may run code."""
        shown, target = self.shown(item, condition), item.target
        worked, images = self._worked_examples(topic(item), target.sort, condition, in_full)
        # Only text goes in, so that no template can reach the key, or the series under `blind`.
        fill = partial(
            self._fill,
            shown=shown.text,
            setting=shown.setting,
            series=shown.series,
            caption=shown.caption,
            form=IN_FULL if in_full else target.form,
            tool=self._tool_note(item, condition, tool_turns) if tool_turns else "",
            examples=worked,
            reasoning=self.style.reasoning,
            task=item.task,
            condition=condition,
        )
        choices = [] if in_full else list(zip(target.labels, target.options, strict=True))
        text = fill(question=item.question, options="" if in_full else target.instruction, choices=choices)
        if self._template and not (shown.series in text and shown.caption in text):
            hidden = "series" if shown.series else "caption"
            raise InputError(
                f"The template {self._template.path} leaves out `{hidden}` under the {condition} condition."
            )
        if (key := (shown, topic(item), target.sort, in_full, tool_turns)) not in self._prefixes:
            before = fill(question=_GAP, options=_GAP, choices=[(_GAP, _GAP)] * len(choices)).partition(_GAP)[0]
            self._prefixes[key] = "".join(before.rpartition("\n")[:2])
        # A user's template may begin otherwise for some questions.
        prefix = self._prefixes[key] if text.startswith(self._prefixes[key]) else ""
        return Prompt.of(prefix, text[len(prefix) :], *images, *shown.images, *shown.readings)
