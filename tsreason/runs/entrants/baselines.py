"""The two models that need no weights: `solver`, which marks the top of the scale, and `random`, which marks chance."""

from collections.abc import Sequence
from typing import Any

from tsreason.llm.protocol import Reply, Request
from tsreason.progress import progress
from tsreason.records import Item, Question, Readings
from tsreason.render.questions import Prompter
from tsreason.runs.entrants.entrant import Entrant
from tsreason.runs.journal import key_of
from tsreason.runs.plans import Job, request_key
from tsreason.runs.store import Store

BASELINES = ("solver", "random")


def _guess(job: Job) -> str:
    """A function of the prompt alone, so it scores exactly chance under `blind`, as any model must."""
    return job.item.target.spell(job.item.target.guess(int(request_key(job.requests[0]), 16)))


class BaselineEntrant(Entrant):
    def __init__(self, name: str, baseline: str, prompter: Prompter) -> None:
        self.name, self._solves, self._prompter = name, baseline == "solver", prompter

    def settings(self) -> dict[str, Any]:
        return {"method": "computed from the numbers" if self._solves else "uniform guess"}

    def question(self, item: Item[Question], condition: str) -> Job:
        request = Request(self._prompter.prompt(item, condition))
        return Job(item, condition, key_of(request_key(request), item.query if self._solves else ""), (request,))

    def _solve(self, job: Job) -> Reply:
        from tsreason.tasks.kind import kinds
        from tsreason.tasks.solver import solve

        if not job.item.query:
            return Reply("ok", "This question has no structured form, so I cannot solve it.")
        if job.item.kind not in kinds():
            return Reply("failed", f"The kind {job.item.kind!r} is not registered in this process.")
        shown = job.prompt.messages[0].of_type(Readings)
        choice = solve(job.item, [channel.values for series in shown for channel in series.channels] or None)
        if choice is None:
            return Reply("ok", f"What is shown does not settle it, so I guess.\nAnswer: {_guess(job)}")
        return Reply("ok", job.item.target.spell(choice))

    def work(self, jobs: Sequence[Job], store: Store) -> None:
        with progress(f"{self.name}: questions", len(jobs)) as advance:
            for job in jobs:
                store.add_reply(job.key, self._solve(job) if self._solves else Reply("ok", _guess(job)))
                advance(1)
