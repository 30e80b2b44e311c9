"""Taking one model through a run: plan, enter it in the folder, and ask for what is not stored yet."""

from collections.abc import Mapping, Sequence
from contextlib import closing, nullcontext
from pathlib import Path
from typing import Any

from tsreason.errors import InputError, RunError, require_known
from tsreason.forecasters import registry as forecasters
from tsreason.forecasters.protocol import Forecaster
from tsreason.llm import registry as language_models
from tsreason.llm.identity import name_of
from tsreason.llm.protocol import LanguageModel
from tsreason.progress import progress
from tsreason.records import Item
from tsreason.runs.entrants.baselines import BASELINES, BaselineEntrant
from tsreason.runs.entrants.entrant import Entrant
from tsreason.runs.entrants.forecasting import ForecasterEntrant
from tsreason.runs.entrants.language import LanguageEntrant, Setup
from tsreason.runs.folder import RunFolder
from tsreason.runs.plans import Job
from tsreason.runs.processes import Processes
from tsreason.runs.settings import Settings


def named(model: Any) -> dict[str, Any]:
    """One model, a list of them or a dict by name, as a dict by name. Unknown names are refused before any work."""
    if isinstance(model, Mapping):
        models = {str(name): one for name, one in model.items()}
    else:
        models = {}
        for one in model if isinstance(model, list | tuple) else [model]:
            name = str(one) if isinstance(one, str | Path) else name_of(one)
            if models.setdefault(name, one) != one:
                raise InputError(f"Two models are called {name!r}. Name them: pass a dict from name to model.")
    if not models:
        raise InputError("Name at least one model.")
    for one in models.values():
        _kind(one)
    return models


def _kind(source: Any) -> type:
    if not isinstance(source, str | Path):
        if isinstance(source, Forecaster) and not isinstance(source, LanguageModel):
            return ForecasterEntrant
        language_models.as_model(source)
        return LanguageEntrant
    if source in BASELINES:
        return BaselineEntrant
    if isinstance(source, str) and language_models.is_language_model(source):
        return LanguageEntrant
    if not forecasters.is_forecaster(source):
        if "/" in str(source):
            raise InputError(f"Unknown model {str(source)!r}: it is no checkpoint folder. Did you mean hf:{source}?")
        require_known("model", str(source), [*language_models.names(), *BASELINES, *forecasters.names()])
    return ForecasterEntrant


def entrant(name: str, source: Any, setup: Setup, stored: Settings | None = None) -> Entrant:
    kind = _kind(source)
    if kind is BaselineEntrant:
        return BaselineEntrant(name, source, setup.prompter)
    if kind is ForecasterEntrant:
        return ForecasterEntrant(name, source, setup.prompter.data, setup.asking.detail)
    return LanguageEntrant(name, source, setup, stored)


def plan(model: Entrant, wanted: Sequence[tuple[Item, str]]) -> list[Job]:
    jobs = []
    with progress(f"{model.name}: planning", len(wanted)) as advance:
        for item, condition in wanted:
            if job := model.job(item, condition):
                jobs.append(job)
            advance(1)
    return jobs


def run(model: Entrant, jobs: Sequence[Job], folder: RunFolder, processes: Processes) -> str:
    """Do a model's jobs. If it stopped partway, on a budget or a dead server, return the reason."""
    settings = model.settings()
    with folder.locked(model.name) if processes.is_main else nullcontext():
        if processes.is_main:
            folder.enter(model.name, settings, jobs, model.price())
        processes.gather(None)
        with closing(folder.store(model.name)) as store:
            left = [job for job in processes.share(jobs) if not store.answered(job)]
            reason = ""
            try:
                if any(processes.gather(bool(left))):
                    model.prepare(jobs)
                model.work(left, store)  # even with nothing left, so that a budget counts what this model spent
            except BaseException as error:
                withdrawn = processes.count == 1 and folder.withdraw(model.name)
                if withdrawn or not isinstance(error, RunError):
                    raise
                reason = str(error)
        return next(filter(None, processes.gather(reason)), "")
