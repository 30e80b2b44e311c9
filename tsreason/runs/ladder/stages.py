"""The stages in which a model is asked. There is one, unless it climbs the ladder: then each level is a stage."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from tsreason.progress import progress
from tsreason.records import Item
from tsreason.runs.entrants.entrant import Entrant
from tsreason.runs.ladder import climb
from tsreason.runs.plans import Job

Asked = tuple[Item, str]  # an item and a condition


@dataclass(frozen=True)
class Course:
    """Only the opening stage has its prompts written, since a later one may never be reached."""

    model: Entrant
    opening: list[Job]
    later: Sequence[Sequence[Asked]] = ()

    @property
    def stops_early(self) -> bool:
        return bool(self.later)


def plan(model: Entrant, wanted: Sequence[Asked]) -> list[Job]:
    jobs = []
    with progress(f"{model.name}: planning", len(wanted)) as advance:
        for item, condition in wanted:
            if job := model.job(item, condition):
                jobs.append(job)
            advance(1)
    return jobs


def _stages(wanted: Sequence[Asked]) -> list[list[Asked]]:
    """Each kind's lowest level, with all that is off the ladder. Then each kind's next level, and so on."""
    judged = [item for item, condition in wanted if condition == climb.JUDGED]
    numbers = {item.id: at for levels in climb.ladders(judged) for at, level in enumerate(levels) for item in level}
    stages: dict[int, list[Asked]] = defaultdict(list, {0: []})
    for item, condition in wanted:
        stages[numbers.get(item.id, 0)].append((item, condition))
    return [stages[number] for number in sorted(stages)]


def course(model: Entrant, wanted: Sequence[Asked], all_levels: bool) -> Course:
    """Low levels come first within a stage too, so that a budget is spent on them."""
    wanted = sorted(wanted, key=lambda asked: asked[0].traits.level or 0)
    first, *later = [wanted] if all_levels else _stages(wanted)
    opening = plan(model, first)
    is_on_the_ladder = any(job.item.traits.level is not None for job in opening)  # a forecaster is not
    return Course(model, opening, later if is_on_the_ladder else ())
