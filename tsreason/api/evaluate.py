"""`tsreason eval`: ask models about a suite or dataset, store every answer, and report."""

import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from tsreason.api.data import Source, listed, prompter_for
from tsreason.errors import InputError
from tsreason.llm.spending import Budget, Price
from tsreason.records import Item
from tsreason.render.choices import Prompter, Style
from tsreason.runs import conditions as run_conditions
from tsreason.runs import runner
from tsreason.runs.entrants.language import Asking
from tsreason.runs.estimate import estimate
from tsreason.runs.folder import RunFolder
from tsreason.runs.plans import Job
from tsreason.runs.processes import Processes
from tsreason.runs.settings import is_unstated, may_have_changed
from tsreason.runs.store import Store


def evaluate(
    model: Any,
    data: Source | None = None,
    out: str | Path | None = None,
    *,
    suite: str | None = None,
    tasks: Sequence[str] | None = None,
    conditions: Sequence[str] | None = None,
    split: str | None = None,
    limit: int | None = None,
    rendering: str = "values",
    template: str | Path | None = None,
    reasoning: bool = False,
    shots: int = 0,
    examples: Source | None = None,
    method: str | None = None,
    max_tokens: int | None = None,
    temperature: float | None = None,
    detail: str = "numbers",
    forecast_method: str | None = None,
    samples: int | None = None,
    references: bool = True,
    dry_run: bool = False,
    price: Sequence[float | str] | None = None,
    budget: float | None = None,
    token_budget: int | None = None,
    **options: Any,
) -> Any:
    """Evaluate one model, a list of them or a dict by name, and return the `Report`. The same call resumes.

    A model is a name, a function from prompt text to reply text, a `LanguageModel` or a `Forecaster`. It does the
    tasks that it can. `options` go to the back ends: `base_url`, `concurrency`, `device`, `dtype` and the rest of
    the command's. If calls failed or a budget ran out, the report's `partial` is true.

    A dry run asks and writes nothing, and returns a DataFrame of the calls and tokens that are left. Under
    `accelerate launch`, every process must make this call, and all but the first return None.
    """
    models = runner.named(model)
    conditions = listed(conditions)
    run_conditions.check(conditions, detail)
    if out is None and not dry_run:
        raise InputError("Give --out, the folder for the run.")
    processes = Processes()
    rates = None if price is None else Price.of(price)
    limited = budget is not None or token_budget is not None
    options |= {"price": rates, "budget": Budget(budget, token_budget, rates, processes.count) if limited else None}
    asking = Asking(method, forecast_method, samples, detail, max_tokens, temperature, options)
    style = Style(rendering, reasoning, shots, None if template is None else Path(template))
    prompter = prompter_for(data, suite, tasks, split, limit, style, examples)
    folder = None if out is None else RunFolder(Path(out), prompter.data, rates)
    wanted = list(run_conditions.planned(prompter.data, conditions, detail))
    stored = folder.stored if folder else {}
    entrants = [runner.entrant(name, source, prompter, asking, stored.get(name)) for name, source in models.items()]

    if dry_run or folder is None:
        import pandas as pd

        plans = _plans(entrants, wanted, prompter, asking, folder, references=False)
        return pd.DataFrame([estimate(one, jobs, _reusable(folder, one), rates) for one, jobs in plans])

    for one in entrants:  # a mistyped name, or a missing key, must not wait for the models before it
        one.settings()
    for one, jobs in _plans(entrants, wanted, prompter, asking, folder, references):
        reason = runner.run(one, jobs, folder, processes)
        if reason and processes.is_main:
            print(f"{one.name} stopped early. {reason}", file=sys.stderr)
    if not processes.is_main:
        return None

    from tsreason.api.report import report

    with folder.locked():
        return report(folder.path)


def _starts_anew(folder: RunFolder, model: runner.Entrant) -> bool:
    earlier = folder.stored.get(model.name, {})
    # `settings` loads the model, and a dry run must work with no key.
    return is_unstated(earlier) and may_have_changed(earlier, model.settings())


def _reusable(folder: RunFolder | None, model: runner.Entrant) -> Store | None:
    return None if folder is None or _starts_anew(folder, model) else folder.store(model.name)


def _with_earlier(wanted: Sequence[tuple[Item, str]], folder: RunFolder, model: str) -> list[tuple[Item, str]]:
    """A model that is asked anew is asked under its earlier conditions too, or they would go missing."""
    items = {item.id: item for item in folder.data.items}
    earlier = folder.planned(model) - {(item.id, condition) for item, condition in wanted}
    return [*wanted, *((items[name], condition) for name, condition in sorted(earlier) if name in items)]


def _plans(
    entrants: list[runner.Entrant],
    wanted: Sequence[tuple[Item, str]],
    prompter: Prompter,
    asking: Asking,
    folder: RunFolder | None,
    references: bool,
) -> Iterator[tuple[runner.Entrant, list[Job]]]:
    """Each model with its jobs, then the reference forecasters. Models leave the list, which frees their memory."""
    names, idle, forecasting = [one.name for one in entrants], [], False
    while entrants:
        one = entrants.pop(0)
        own = _with_earlier(wanted, folder, one.name) if folder and _starts_anew(folder, one) else wanted
        jobs = runner.plan(one, own)
        forecasting = forecasting or any(job.item.context for job in jobs)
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
    if forecasting and references:
        generated = any(item.context and item.context.effect for item in prompter.data.items)
        for name, shown in {"patch": ["history"], **({"oracle": ["history", "caption"]} if generated else {})}.items():
            if name not in names:
                one = runner.entrant(name, name, prompter, asking)
                yield one, runner.plan(one, list(run_conditions.planned(prompter.data, shown, asking.detail)))
