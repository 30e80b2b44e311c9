"""The two models that need no weights: `solver`, which marks the top of the scale, and `random`, which marks chance."""

from collections.abc import Sequence
from typing import Any

from tsreason.llm.protocol import Reply, Request
from tsreason.options.evaluation import Style
from tsreason.progress import progress
from tsreason.records import Item, Question, Readings
from tsreason.render.questions import Prompter
from tsreason.runs.entrants.entrant import Entrant
from tsreason.runs.journal import key_of
from tsreason.runs.plans import Job, request_key
from tsreason.runs.settings import SOLVER
from tsreason.runs.store import Store

BASELINES = ("solver", "random")


def _guess(job: Job) -> str:
    """A function of the prompt alone, so it scores exactly chance under `blind`, as any model must."""
    return job.item.target.spell(job.item.target.guess(int(request_key(job.requests[0]), 16)))


class BaselineEntrant(Entrant):
    def __init__(self, name: str, baseline: str, prompter: Prompter) -> None:
        self.name, self._solves, self._prompter = name, baseline == "solver", prompter
        # The solver goes up the whole ladder beside every model, and has no use for a plot of each level.
        self._ladder_prompter = Prompter(prompter.data, Style()) if self._solves else prompter

    def settings(self) -> dict[str, Any]:
        return dict(SOLVER) if self._solves else {"method": "uniform guess"}

    def question(self, item: Item[Question], condition: str) -> Job:
        prompter = self._prompter if item.traits.level is None else self._ladder_prompter
        request = Request(prompter.prompt(item, condition))
        return Job(item, condition, key_of(request_key(request), item.query if self._solves else ""), (request,))

    def _solve(self, job: Job) -> Reply:
        from tsreason.tasks.solver import can_solve, reply_of

        if not job.item.query:
            return Reply("ok", "This question has no structured form, so I cannot solve it.")
        if not can_solve(job.item):
            return Reply("failed", f"The kind {job.item.kind!r} is not registered in this process.")
        reply = reply_of(job.item, job.prompt.messages[0].of_type(Readings))
        if reply is None:
            return Reply("ok", f"What is shown does not settle it, so I guess.\nAnswer: {_guess(job)}")
        return Reply("ok", reply)

    def work(self, jobs: Sequence[Job], store: Store) -> None:
        with progress(f"{self.name}: questions", len(jobs)) as advance:
            for job in jobs:
                store.add_reply(job.key, self._solve(job) if self._solves else Reply("ok", _guess(job)))
                advance(1)
