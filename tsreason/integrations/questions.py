"""Multiple-choice items with their prompts, exactly as `tsreason eval` would ask them."""

from collections.abc import Sequence

from tsreason.api.data import Source, listed, prompter_for
from tsreason.errors import InputError, require_known
from tsreason.records import CHOICE_CONDITIONS, Dataset, Item, Prompt
from tsreason.render.choices import Style
from tsreason.runs.conditions import planned

CHOICE_TASKS = ("etiology", "qa", "whatif")


def questions(
    data: Source | None,
    suite: str | None,
    tasks: Sequence[str] | None,
    conditions: Sequence[str],
    split: str | None,
    limit: int | None,
    style: Style,
) -> tuple[Dataset, list[tuple[Item, str, Prompt]]]:
    """The selection, and each of its items under each condition."""
    tasks = listed(tasks) or CHOICE_TASKS
    for task in tasks:
        require_known("multiple-choice task", task, CHOICE_TASKS)
    for condition in conditions:
        require_known("condition", condition, CHOICE_CONDITIONS)
    prompter = prompter_for(data, suite, tasks, split, limit, style, None)
    if not (wanted := list(planned(prompter.data, conditions, "numbers"))):
        raise InputError(f"None of the items of {prompter.data.name} can be asked under {', '.join(conditions)}.")
    return prompter.data, [(item, condition, prompter.prompt(item, condition)) for item, condition in wanted]
