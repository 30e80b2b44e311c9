"""`tsreason eval`: ask models about a suite or dataset, store every answer, and report."""

import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import nullcontext
from functools import partial
from pathlib import Path
from typing import Any

from tsreason.api.data import examples_for, selected_by
from tsreason.api.samples import read_files, sample_of
from tsreason.errors import InputError, listing, tell
from tsreason.io.store.reading import read_dataset
from tsreason.llm.spending import Price, price_and_budget
from tsreason.options.evaluation import Asking, Backend, Rows, Selection, Source, Spending, Style, Tools
from tsreason.options.groups import flag_of, require_options
from tsreason.records import Dataset, ForecastTarget, Question
from tsreason.render.questions import Prompter
from tsreason.runs import runner
from tsreason.runs.conditions import Planner
from tsreason.runs.entrants.entrant import Entrant
from tsreason.runs.entrants.language import code_tool
from tsreason.runs.entrants.language.rows import rows_of
from tsreason.runs.entrants.language.setup import Setup
from tsreason.runs.entrants.language.speaker import Speaker
from tsreason.runs.entrants.replies import RepliesEntrant, Sample
from tsreason.runs.estimate import estimate
from tsreason.runs.folder import RunFolder, holds_run_on
from tsreason.runs.ladder.climb import JUDGED
from tsreason.runs.ladder.stages import Asked, Course, course
from tsreason.runs.manifest import MANIFEST
from tsreason.runs.plans import ForecastJob
from tsreason.runs.processes import Processes
from tsreason.runs.settings import Settings, is_unstated, may_have_changed
from tsreason.runs.store import Store
from tsreason.tasks.selection import part_of


def _as_its_run_has_it(data: Source | None, out: str | Path | None) -> Source | None:
    """A run's own items keep the fingerprint that it knows them by, which those of format 1 cannot prove."""
    if out is not None and isinstance(data, str | Path) and Path(data).resolve() == (Path(out) / "data").resolve():
        return read_dataset(Path(data), in_run=(Path(out) / MANIFEST).is_file())
    return data


def evaluate(model: Any, data: Source | None = None, out: str | Path | None = None, **options: Any) -> Any:
    """Evaluate one model, a list of them or a dict by name, and return the `Report`. The same call resumes.

    A model is a name, a function from prompt text to reply text, a `LanguageModel` or a `Forecaster`. It does the
    tasks that it can. `options` are those of `tsreason eval --help`, such as `suite=`, `limit=` and `base_url=`.
    If calls failed or a budget ran out, the report's `partial` is true.

    A dry run asks and writes nothing, and returns a DataFrame of the calls and tokens that are left: a row for each
    model, or on the ladder for each model and `level`. Under `accelerate launch`, every process must make this call,
    and all but the first return None.
    """
    require_options(options, Selection, Style, Asking, Tools, Backend, Spending)
    rows, others = Rows.among(options), {name: one for name, one in options.items() if name not in Rows.own(options)}
    selection = Selection.among(options | {"data": _as_its_run_has_it(data, out)})
    style, asking = Style.among(others | {"rendering": rows.renderings[0]}), Asking.among(others)
    tools, backend = Tools.among(options), Backend.among(options)
    models, planner, processes = runner.named(model), Planner(asking.conditions, asking.detail), Processes()
    price, budget = price_and_budget(Spending.among(options), processes.count)
    if out is None and not asking.dry_run:
        raise InputError("Give --out, the folder for the run.")
    files, selected = read_files(models), selected_by(selection)
    asked = selected.whole()
    _check_tools(tools, options, asked, models)
    samples = {
        name: sample_of(given, asked, selected.source, selection, asking.conditions) for name, given in files.items()
    }
    if len(samples) == len(models) and not (out is not None and holds_run_on(Path(out), asked)):
        asked = _answered_part(asked, samples.values())
    prompter = Prompter(asked, style, examples_for(selected, selection, style))
    folder = None if out is None else RunFolder(Path(out), asked, samples)
    # It starts before any model is paid for code that could not be run.
    with code_tool.interpreter(tools) if tools.tools and not asking.dry_run else nullcontext() as interpreter:
        setup = Setup(prompter, asking, tools, interpreter, processes)
        speaker = partial(Speaker, backend=backend, price=price, budget=budget)
        entrants = list(_entrants(models | samples, speaker, setup, rows, folder.stored if folder else {}))
        courses = _courses(entrants, list(planner.planned(asked)), setup, folder)
        if asking.dry_run or folder is None:
            return _dry_run(courses, asked, folder, price)
        for one in entrants:
            one.check()
        return _run(courses, folder, processes)


def _entrants(
    models: Mapping[str, Any],
    speaker: Callable[[Any], Speaker],
    setup: Setup,
    rows: Rows,
    stored: Mapping[str, Settings],
) -> Iterator[Entrant]:
    for name, source in models.items():
        if runner.is_language_model(source):
            yield from rows_of(name, speaker(source), setup, rows, stored)
        else:
            yield runner.entrant(name, source, setup)


def _run(courses: Iterable[Course], folder: RunFolder, processes: Processes) -> Any:
    processes.gather(None)  # each has now read the folder as it was
    if processes.is_main:
        folder.forget_outdated()
    for own in courses:
        reason = runner.run(own, folder, processes)
        if reason and processes.is_main:
            print(f"{own.model.name} stopped early. {reason}", file=sys.stderr)
    if not processes.is_main:
        return None
    from tsreason.api.report import report

    with folder.locked():
        return report(folder.path)


def _check_tools(tools: Tools, options: Mapping[str, Any], data: Dataset, models: Mapping[str, Any]) -> None:
    if not tools.tools and (given := [name for name, value in Tools.own(options).items() if value is not None]):
        raise InputError(f"{flag_of(given[0])} applies only with --tools python.")
    if tools.tools and not (data.having(Question) and any(map(runner.is_language_model, models.values()))):
        raise InputError("--tools is for a language model's answers to questions, and this command asks for none.")


def _answered_part(data: Dataset, samples: Iterable[Sample]) -> Dataset:
    return part_of(data, {id for sample in samples for id, _ in sample.texts})


def _dry_run(courses: Iterable[Course], data: Dataset, folder: RunFolder | None, price: Price | None) -> Any:
    import pandas as pd

    by_level = any(item.traits.level is not None for item in data.items)
    rows = []
    for own in courses:
        stored = folder.stored.get(own.model.name, {}) if folder else {}
        rows += estimate(own, _reusable(folder, own.model), stored, price, by_level)
    return pd.DataFrame(rows).astype({"level": "Int64"} if by_level else {})


def _starts_anew(folder: RunFolder, model: Entrant) -> bool:
    earlier = folder.stored.get(model.name, {})
    # `settings` loads the model, and a dry run must work with no key.
    return is_unstated(earlier) and may_have_changed(earlier, model.settings())


def _reusable(folder: RunFolder | None, model: Entrant) -> Store | None:
    if folder is None or model.name in folder.outdated or _starts_anew(folder, model):
        return None
    return folder.store(model.name)


def _with_earlier(wanted: Sequence[Asked], folder: RunFolder, model: Entrant) -> list[Asked]:
    """A model is asked under its earlier conditions too where they would go missing.

    That is everywhere if it is asked anew, and on the ladder, where it may now reach further levels.
    """
    items, is_anew = {item.id: item for item in folder.data.items}, _starts_anew(folder, model)
    ladder = [item for item in folder.data.items if item.traits.level is not None]
    if model.name not in folder.stored or not (ladder or is_anew):
        return list(wanted)
    planned = {(id, condition) for id, condition in folder.planned(model.name) if id in items}
    earlier = set(planned) if is_anew else set()
    for kind, condition in {(items[id].kind, name) for id, name in planned if items[id].traits.level is not None}:
        earlier |= {(item.id, condition) for item in ladder if item.kind == kind}
    earlier -= {(item.id, condition) for item, condition in wanted}
    return [*wanted, *((items[id], condition) for id, condition in sorted(earlier))]


def _course(model: Entrant, wanted: Sequence[Asked], folder: RunFolder | None, all_levels: bool) -> Course:
    if isinstance(model, RepliesEntrant):
        return course(model, model.answered(), all_levels=True)
    return course(model, wanted if folder is None else _with_earlier(wanted, folder, model), all_levels)


def _observed(data: Dataset) -> list[Asked]:
    """What the reference solver is asked: all of the ladder, if it can do all of it."""
    ladder = [item for item in data.items if item.traits.level is not None]
    if not ladder:
        return []
    from tsreason.tasks.solver import can_solve

    if unknown := sorted({item.kind for item in ladder if not (item.query and can_solve(item))}):
        tell([f"The solver is not added, since it does not know these kinds: {listing(unknown)}."])
        return []
    return [(item, JUDGED) for item in ladder]


def _references(setup: Setup, forecasting: bool, on_the_ladder: bool) -> dict[str, list[Asked]]:
    """By name, what each reference is asked, given what the models were."""
    data, detail, found = setup.prompter.data, setup.asking.detail, {}
    if on_the_ladder and (observed := _observed(data)):
        found["solver"] = observed
    if forecasting:
        found["patch"] = list(Planner(["history"], detail).planned(data))
        if any(item.target.effect for item in data.having(ForecastTarget).values()):
            found["oracle"] = list(Planner(["history", "caption"], detail).planned(data))
    return found


def _courses(
    entrants: list[Entrant], wanted: Sequence[Asked], setup: Setup, folder: RunFolder | None
) -> Iterator[Course]:
    """Each model's course, then those of the references. Models leave the list, which frees their memory."""
    names, idle, forecasting, on_the_ladder = [one.name for one in entrants], [], False, False
    while entrants:
        own = _course(entrants.pop(0), wanted, folder, setup.asking.all_levels)
        forecasting = forecasting or any(isinstance(job, ForecastJob) for job in own.opening)
        on_the_ladder = on_the_ladder or any(job.item.traits.level is not None for job in own.opening)
        if own.opening:
            yield own
        else:
            idle.append(own.model.name)
    if idle:
        nothing = (
            f"{', '.join(idle)} can do none of these tasks under these conditions. Forecasters only forecast, "
            "solver and random only answer questions, and a caption condition needs data with captions."
        )
        if len(idle) == len(names):
            raise InputError(nothing)
        print(nothing, file=sys.stderr)
    if setup.asking.references and not setup.asking.dry_run:
        for name, asked in _references(setup, forecasting, on_the_ladder).items():
            if name not in names:
                yield _course(runner.entrant(name, name, setup), asked, folder, all_levels=True)
