"""`tsreason eval`: ask models about a suite or dataset, store every answer, and report."""

import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from tsreason.api.data import examples_for, selected_by
from tsreason.errors import InputError
from tsreason.llm.spending import price_and_budget
from tsreason.options.evaluation import Asking, Backend, Selection, Source, Spending, Style
from tsreason.options.groups import require_options
from tsreason.records import ForecastTarget, Item
from tsreason.render.questions import Prompter
from tsreason.runs import runner
from tsreason.runs.conditions import Planner
from tsreason.runs.entrants.entrant import Entrant
from tsreason.runs.entrants.language import Setup
from tsreason.runs.estimate import estimate
from tsreason.runs.folder import RunFolder
from tsreason.runs.plans import ForecastJob, Job
from tsreason.runs.processes import Processes
from tsreason.runs.settings import is_unstated, may_have_changed
from tsreason.runs.store import Store


def evaluate(model: Any, data: Source | None = None, out: str | Path | None = None, **options: Any) -> Any:
    """Evaluate one model, a list of them or a dict by name, and return the `Report`. The same call resumes.

    A model is a name, a function from prompt text to reply text, a `LanguageModel` or a `Forecaster`. It does the
    tasks that it can. `options` are those of `tsreason eval --help`, such as `suite=`, `limit=` and `base_url=`.
    If calls failed or a budget ran out, the report's `partial` is true.

    A dry run asks and writes nothing, and returns a DataFrame of the calls and tokens that are left. Under
    `accelerate launch`, every process must make this call, and all but the first return None.
    """
    require_options(options, Selection, Style, Asking, Backend, Spending)
    selection, style = Selection.among(options | {"data": data}), Style.among(options)
    asking, backend = Asking.among(options), Backend.among(options)
    models, planner, processes = runner.named(model), Planner(asking.conditions, asking.detail), Processes()
    price, budget = price_and_budget(Spending.among(options), processes.count)
    if out is None and not asking.dry_run:
        raise InputError("Give --out, the folder for the run.")
    selected = selected_by(selection)
    prompter = Prompter(selected.whole(), style, examples_for(selected, selection, style))
    setup = Setup(prompter, asking, backend, price, budget)
    folder = None if out is None else RunFolder(Path(out), prompter.data)
    stored = folder.stored if folder else {}
    entrants = [runner.entrant(name, source, setup, stored.get(name)) for name, source in models.items()]
    plans = _plans(entrants, list(planner.planned(prompter.data)), setup, folder)
    if asking.dry_run or folder is None:
        import pandas as pd

        return pd.DataFrame([estimate(one, jobs, _reusable(folder, one), price) for one, jobs in plans])

    for one in entrants:  # a mistyped name, or a missing key, must not wait for the models before it
        one.settings()
    for one, jobs in plans:
        reason = runner.run(one, jobs, folder, processes)
        if reason and processes.is_main:
            print(f"{one.name} stopped early. {reason}", file=sys.stderr)
    if not processes.is_main:
        return None
    from tsreason.api.report import report

    with folder.locked():
        return report(folder.path)


def _starts_anew(folder: RunFolder, model: Entrant) -> bool:
    earlier = folder.stored.get(model.name, {})
    # `settings` loads the model, and a dry run must work with no key.
    return is_unstated(earlier) and may_have_changed(earlier, model.settings())


def _reusable(folder: RunFolder | None, model: Entrant) -> Store | None:
    return None if folder is None or _starts_anew(folder, model) else folder.store(model.name)


def _with_earlier(wanted: Sequence[tuple[Item, str]], folder: RunFolder, model: str) -> list[tuple[Item, str]]:
    """A model that is asked anew is asked under its earlier conditions too, or they would go missing."""
    items = {item.id: item for item in folder.data.items}
    earlier = folder.planned(model) - {(item.id, condition) for item, condition in wanted}
    return [*wanted, *((items[name], condition) for name, condition in sorted(earlier) if name in items)]


def _plans(
    entrants: list[Entrant], wanted: Sequence[tuple[Item, str]], setup: Setup, folder: RunFolder | None
) -> Iterator[tuple[Entrant, list[Job]]]:
    """Each model with its jobs, then the reference forecasters. Models leave the list, which frees their memory."""
    names, idle, forecasting = [one.name for one in entrants], [], False
    while entrants:
        one = entrants.pop(0)
        own = _with_earlier(wanted, folder, one.name) if folder and _starts_anew(folder, one) else wanted
        jobs = runner.plan(one, own)
        forecasting = forecasting or any(isinstance(job, ForecastJob) for job in jobs)
        if jobs:
            yield one, jobs
        else:
            idle.append(one.name)
    if idle:
        nothing = (
            f"{', '.join(idle)} can do none of these tasks under these conditions. Forecasters only forecast, "
            "solver and random only answer questions, and a caption condition needs data with captions."
        )
        if len(idle) == len(names):
            raise InputError(nothing)
        print(nothing, file=sys.stderr)
    if forecasting and setup.asking.references and not setup.asking.dry_run:
        data = setup.prompter.data
        generated = any(item.target.effect for item in data.having(ForecastTarget).values())
        for name, shown in {"patch": ["history"], **({"oracle": ["history", "caption"]} if generated else {})}.items():
            if name not in names:
                one = runner.entrant(name, name, setup)
                yield one, runner.plan(one, list(Planner(shown, setup.asking.detail).planned(data)))
