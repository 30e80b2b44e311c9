"""A model of any sort, as the runner drives it."""

from collections.abc import Sequence
from typing import Any

from tsreason.llm.spending import Price
from tsreason.records import ForecastTarget, Item, Question
from tsreason.runs.plans import ForecastJob, Job
from tsreason.runs.store import Store


class Entrant:
    """It can do neither questions nor forecasts until a subclass plans a job for them."""

    name: str

    def settings(self) -> dict[str, Any]:
        """JSON for all that can change an answer. A run refuses the same name under other settings."""
        raise NotImplementedError

    def check(self) -> None:
        """Fail now on a mistyped name or a missing key, before the models ahead of it have had their turn."""
        self.settings()

    def price(self) -> Price | None:
        return None

    def job(self, item: Item[Any], condition: str) -> Job | None:
        return self.question(item, condition) if isinstance(item.target, Question) else self.forecast(item, condition)

    def question(self, item: Item[Question], condition: str) -> Job | None:
        return None

    def forecast(self, item: Item[ForecastTarget], condition: str) -> ForecastJob | None:
        return None

    def join(self, store: Store) -> None:
        """Called once in every process, before any work, with what the run holds of this model."""

    def prepare(self, jobs: Sequence[Job]) -> None:
        """Called in every process, with all the jobs of a stage, if any work is left."""

    def work(self, jobs: Sequence[Job], store: Store) -> None:
        raise NotImplementedError
