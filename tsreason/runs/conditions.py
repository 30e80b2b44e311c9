"""Which items are asked under which conditions."""

from collections.abc import Iterator, Sequence

from tsreason.errors import require_known
from tsreason.records import CHOICE_CONDITIONS, DETAILS, FORECAST_CONDITIONS, Context, Dataset, Item

DEFAULT_CHOICE_CONDITIONS = ("series", "blind")
DEFAULT_FORECAST_CONDITIONS = ("history", "caption")
WITHOUT_VALUES = ("text-only", "blind")  # forecast conditions that only a language model can meet


def check(conditions: Sequence[str] | None, detail: str) -> None:
    for condition in conditions or ():
        require_known("condition", condition, dict.fromkeys(CHOICE_CONDITIONS + FORECAST_CONDITIONS))
    require_known("level of detail", detail, DETAILS)


def forecast_text(context: Context, condition: str, detail: str) -> str:
    """The only text that a forecaster sees beside the setting. A series' `caption` describes its future too."""
    texts = {"caption": context.captions, "text-only": context.captions}
    return {**texts, "placebo": context.placebos, "swapped": context.swapped}.get(condition, {}).get(detail, "")


def _can_show(data: Dataset, item: Item, condition: str, detail: str) -> bool:
    if item.context:
        return condition in ("history", "blind") or bool(forecast_text(item.context, condition, detail))
    return condition != "caption" or any(data.series[id].caption for id in item.series_ids)


def planned(data: Dataset, conditions: Sequence[str] | None, detail: str) -> Iterator[tuple[Item, str]]:
    """Each item with each of the conditions that its task has.

    A condition is left out of a task where no item has the text that it shows. Otherwise every item of the task is
    asked under it, so that conditions are compared on the same items.
    """
    by_task: dict[str, list[str]] = {}
    for task in dict.fromkeys(item.task for item in data.items):
        items = [item for item in data.items if item.task == task]
        known = FORECAST_CONDITIONS if items[0].context else CHOICE_CONDITIONS
        wanted = conditions or (DEFAULT_FORECAST_CONDITIONS if items[0].context else DEFAULT_CHOICE_CONDITIONS)
        by_task[task] = [c for c in known if c in wanted and any(_can_show(data, item, c, detail) for item in items)]
    return ((item, condition) for item in data.items for condition in by_task[item.task])
