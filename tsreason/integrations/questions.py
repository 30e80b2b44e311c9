"""Multiple-choice items with their prompts, exactly as `tsreason eval` would ask them."""

from collections.abc import Sequence
from dataclasses import replace

from tsreason.api.data import choices_of, examples_for, selected_by
from tsreason.errors import InputError, require_known
from tsreason.options.evaluation import Selection, Style
from tsreason.records import Dataset, Item, Prompt
from tsreason.records.targets.choice import Choice
from tsreason.render.questions import Prompter
from tsreason.runs.conditions import Planner

CHOICE_TASKS = ("etiology", "qa", "whatif")


def questions(
    selection: Selection, conditions: Sequence[str] | None, style: Style
) -> tuple[Dataset, list[tuple[Item[Choice], str, Prompt]]]:
    """The selection, and each of its items under each condition."""
    selection = replace(selection, tasks=selection.tasks or CHOICE_TASKS)
    for task in selection.tasks or ():
        require_known("multiple-choice task", task, CHOICE_TASKS)
    for condition in conditions or ():
        require_known("condition", condition, Choice.conditions)
    selected = selected_by(selection)
    data = selected.whole()
    choices = choices_of(data)
    if not (wanted := list(Planner(conditions).planned(choices))):
        raise InputError(f"{data.name} has no multiple-choice items that can be asked under these conditions.")
    prompter = Prompter(choices, style, examples_for(selected, selection, style))
    return data, [(item, condition, prompter.prompt(item, condition)) for item, condition in wanted]
