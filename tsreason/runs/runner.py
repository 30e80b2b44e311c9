"""Taking one model through a run: plan, enter it in the folder, and ask for what is not stored yet, stage by stage."""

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
from tsreason.llm.spending import BUDGET_SPENT
from tsreason.records import Answer, Status
from tsreason.runs.answers import Reader
from tsreason.runs.entrants.baselines import BASELINES, BaselineEntrant
from tsreason.runs.entrants.entrant import Entrant
from tsreason.runs.entrants.forecasting import ForecasterEntrant
from tsreason.runs.entrants.language.entrant import LanguageEntrant
from tsreason.runs.entrants.language.setup import Setup
from tsreason.runs.entrants.replies import SCHEME, RepliesEntrant, Sample, replies_file
from tsreason.runs.folder import RunFolder
from tsreason.runs.ladder import climb
from tsreason.runs.ladder.stages import Course, plan
from tsreason.runs.plans import Job
from tsreason.runs.processes import Processes

_WAITING = (
    "Too many answers were lost to tell whether it should climb further in: {kinds}. It goes on once they are in, "
    "or with --all-levels."
)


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
    if isinstance(source, Sample) or replies_file(source):
        return RepliesEntrant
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
        known = [*language_models.names(), f"{SCHEME}<file>", *BASELINES, *forecasters.names()]
        require_known("model", str(source), known)
    return ForecasterEntrant


def is_language_model(source: Any) -> bool:
    return _kind(source) is LanguageEntrant


def entrant(name: str, source: Any, setup: Setup) -> Entrant:
    """For anything but a language model. A file of replies is given as its `Sample`."""
    kind = _kind(source)
    if kind is RepliesEntrant:
        return RepliesEntrant(name, source, setup.prompter)
    if kind is BaselineEntrant:
        return BaselineEntrant(name, source, setup.prompter)
    return ForecasterEntrant(name, source, setup.prompter.data, setup.asking.detail)


class _Runner:
    """One model's way through its stages. Every process takes it in step, and the first writes the plans."""

    def __init__(self, course: Course, folder: RunFolder, processes: Processes) -> None:
        self._course, self._model, self._folder, self._processes = course, course.model, folder, processes
        self._settings = course.model.settings()
        self._judged: dict[str, Answer] = {}  # the answers that decide a climb, by item

    def ask(self, jobs: Sequence[Job], is_opening: bool = False) -> str:
        """Do one stage's jobs. If the model stopped partway, return the reason."""
        model, folder, processes = self._model, self._folder, self._processes
        if processes.is_main:
            folder.enter(model.name, self._settings, jobs, model.price(), self._course.stops_early)
        processes.gather(None)
        with closing(folder.store(model.name)) as store:
            reader = Reader(model.name, store, self._settings)
            left = [job for job in processes.share(jobs) if not reader.is_answered(job)]
            reason = ""
            try:
                if is_opening:  # even with nothing left, so that a budget counts what this model spent
                    model.join(store)
                if any(processes.gather(bool(left))):
                    model.prepare(jobs)
                model.work(left, store)
            except BaseException as error:
                # A model whose budget the others have spent keeps its row, and the report shows it as not asked.
                is_crowded_out = str(error) == BUDGET_SPENT and folder.holds_others(model.name)
                withdrawn = processes.count == 1 and not is_crowded_out and folder.withdraw(model.name)
                if withdrawn or not isinstance(error, RunError):
                    raise
                reason = str(error)
        return next(filter(None, processes.gather(reason)), "")

    def not_due(self, done: Sequence[Job]) -> dict[str, Status]:
        """The items above the end of each climb, after one more stage. The first process decides for all."""
        if self._processes.is_main:
            name = self._model.name
            self._judged |= Reader(name, self._folder.store(name), self._settings).judged(done)
        return self._processes.gather(climb.not_due(self._folder.data.items, self._judged))[0]


def run(course: Course, folder: RunFolder, processes: Processes) -> str:
    """Take a model through its course. If it stopped partway, as on a budget or a dead server, return the reason."""
    runner, jobs, waiting = _Runner(course, folder, processes), course.opening, set[str]()
    with folder.locked(course.model.name) if processes.is_main else nullcontext():
        if reason := runner.ask(jobs, is_opening=True):
            return reason
        for stage in course.later:
            not_due = runner.not_due(jobs)
            waiting |= {item.kind for item, _ in stage if not_due.get(item.id) == "missing"}
            due = [(item, condition) for item, condition in stage if item.id not in not_due]
            if not due:
                break
            jobs = plan(course.model, due)
            if reason := runner.ask(jobs):
                return reason
    return _WAITING.format(kinds=", ".join(sorted(waiting))) if waiting else ""
