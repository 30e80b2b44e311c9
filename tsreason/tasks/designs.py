"""From the options of `generate`, or of a suite, to a checked design."""

from collections.abc import Callable, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

from tsreason.errors import InputError, require_known
from tsreason.options.generation import Content, Sources
from tsreason.options.groups import flag_of, whole_number
from tsreason.records import SPLITS, TASKS
from tsreason.synth.catalogue import (
    LOOKALIKE_CYCLES,
    MAX_LENGTH,
    MIN_LENGTH,
    E,
    Scenario,
    bundled_catalogue,
    read_catalogue,
)
from tsreason.synth.plans import NOISE, SIBLINGS
from tsreason.synth.systems.catalogue import System, bundled_systems, read_systems
from tsreason.tasks.building import Design
from tsreason.tasks.context.kinds import CONTEXTS, SHORTEST_STORY, suits
from tsreason.tasks.kind import kinds
from tsreason.tasks.ladder.building import LadderDesign
from tsreason.tasks.ladder.kind import ladder_kinds

LENGTHS = (64, 128, 192, 256)
LEVELS = tuple(range(10))
MOST_SETS = 100_000
_NOT_ON_THE_LADDER = ("length", "difficulty", "scenarios", "questions", "whatif_questions")


def _gathered(
    sources: Sources, bundled: Callable[[], Sequence[E]], read: Callable[[Path], Sequence[E]], noun: str
) -> tuple[E, ...]:
    listed = [sources] if isinstance(sources, str | PathLike) else sources or ["bundled"]
    found = [entry for one in listed for entry in (bundled() if one == "bundled" else read(Path(one)))]
    names = [entry.name for entry in found]
    if len(set(names)) < len(names):
        raise InputError(f"Two {noun} are named {next(name for name in names if names.count(name) > 1)!r}.")
    return tuple(found)


def scenarios_in(sources: Sources) -> tuple[Scenario, ...]:
    return _gathered(sources, bundled_catalogue, read_catalogue, "scenarios")


def systems_in(sources: Sources) -> tuple[System, ...]:
    return _gathered(sources, bundled_systems, read_systems, "systems")


def _names(what: str, given: Sequence[str] | None, known: Sequence[str]) -> tuple[str, ...]:
    names = [str(name).strip().lower() for name in given or known]
    for name in names:
        require_known(what, name, known)
    return tuple(name for name in known if name in names)


def _ladder_design(content: Content, has_series: bool) -> LadderDesign:
    for name in _NOT_ON_THE_LADDER:
        if getattr(content, name):
            raise InputError(f"{flag_of(name)} does not apply to the ladder, which has --levels and --systems.")
    if content.sets and has_series:
        raise InputError("--sets takes the place of --series. Give one option or the other.")
    splits, tasks = _names("split", content.split, SPLITS), _names("task", content.tasks, TASKS)
    systems = tuple(system for system in systems_in(content.systems) if system.split in splits)
    forms, among = {system.form for system in systems}, f"in {', '.join(splits)}"
    wanted = [ladder_kinds()[name] for name in _names("ladder kind", content.kinds, list(ladder_kinds()))]
    wanted = [kind for kind in wanted if kind.task in tasks]
    if not wanted:
        raise InputError(f"None of these ladder kinds belongs to {', '.join(tasks)}.")
    lacking = [kind for kind in wanted if kind.form not in forms]
    if lacking and (content.kinds or lacking == wanted):
        raise InputError(
            f"The kind {lacking[0].name} needs a system of the form {lacking[0].form}, and none is {among}."
        )
    names, levels = tuple(kind.name for kind in wanted if kind not in lacking), tuple(content.levels or LEVELS)
    given = [whole_number("--sets", one, 1, MOST_SETS) for one in content.sets or ()]
    sets = tuple(given[min(level, len(given) - 1)] for level in levels) if given else None
    families = len(names) * sum(sets) if sets else -(-content.series // SIBLINGS)
    return LadderDesign(systems, content.seed, names, levels, families, sets, content.pairs_only)


def _scenario_design(content: Content) -> Design:
    lengths = sorted({whole_number("--length", one, MIN_LENGTH, MAX_LENGTH) for one in content.length or LENGTHS})
    splits = _names("split", content.split, SPLITS)
    fitting = [scenario for scenario in scenarios_in(content.scenarios) if scenario.split in splits]
    if content.length:
        fitting = [scenario for scenario in fitting if any(one in scenario.lengths for one in lengths)]
    if not fitting:
        raise InputError(
            f"No scenario in {', '.join(splits)} can be drawn at a length of {', '.join(map(str, lengths))}."
        )
    if content.pairs_only and (content.tasks or content.kinds):
        raise InputError("With pairs only there are no tasks. Give one option or the other.")
    tasks, chosen = _names("task", content.tasks, TASKS), None
    if content.kinds:
        task_of = {name: kind.task for name, kind in kinds().items()} | dict.fromkeys(CONTEXTS, "forecast")
        chosen = _names("kind", content.kinds, [*ladder_kinds(), *task_of])
        if not (tasks := tuple(task for task in tasks if task in map(task_of.get, chosen))):
            raise InputError("None of these kinds belongs to those tasks.")
    design = Design(
        scenarios=tuple(fitting),
        seed=content.seed,
        families=-(-content.series // SIBLINGS),
        lengths=tuple(lengths),
        difficulties=_names("difficulty", content.difficulty, tuple(NOISE)),
        tasks=() if content.pairs_only else tasks,
        questions=content.questions,
        whatif_questions=content.whatif_questions,
        kinds=chosen,
    )
    if chosen == ("mechanism",) and not design.lookalike_forms():
        raise InputError(
            f"The kind mechanism needs a scenario with lookalikes, and a length that holds {LOOKALIKE_CYCLES} of their "
            "cycles. None of these scenarios has both."
        )
    for kind in design.contexts if chosen and "forecast" in tasks else ():
        if not any(suits(kind, scenario, length) for scenario in fitting for length in lengths):
            weekly = ", with daily readings and a weekly cycle" * (kind == "holiday")
            raise InputError(
                f"The kind {kind} needs at least {SHORTEST_STORY} readings of a scenario that has influences{weekly}. "
                "None of these scenarios gives that at these lengths."
            )
    return design


def design_of(**options: Any) -> Design | LadderDesign:
    """From the options that decide the content."""
    content = Content.checked(**options)
    names_its_kinds = any(str(name).strip().lower() in ladder_kinds() for name in content.kinds or ())
    if content.levels or content.sets or content.systems or names_its_kinds:
        return _ladder_design(content, has_series=options.get("series") is not None)
    return _scenario_design(content)
