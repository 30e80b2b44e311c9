"""A language model as an entrant. It does every task."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

from tsreason.errors import InputError
from tsreason.llm.protocol import Request
from tsreason.llm.spending import Price
from tsreason.records import ForecastTarget, Item, Question
from tsreason.runs.conversations import Conversation, single_turn
from tsreason.runs.entrants.entrant import Entrant
from tsreason.runs.entrants.language import code_tool
from tsreason.runs.entrants.language.forecasts import Forecasts
from tsreason.runs.entrants.language.questions import Questions
from tsreason.runs.entrants.language.setup import Setup
from tsreason.runs.entrants.language.speaker import Speaker
from tsreason.runs.plans import ForecastJob, Job
from tsreason.runs.settings import Settings
from tsreason.runs.store import Store
from tsreason.sandbox.interpreter import Interpreter, Session, Table

TOOL_CONVERSATIONS = 128  # at once, since each holds a process


class LanguageEntrant(Entrant):
    def __init__(self, name: str, speaker: Speaker, setup: Setup, stored: Settings | None = None) -> None:
        """`stored` are its settings in the run that it resumes, if any."""
        self.name, self.speaker, self._setup = name, speaker, setup
        self._questions, self._forecasts = Questions(name, speaker, setup, stored), Forecasts(speaker, setup)

    def check(self) -> None:
        self.speaker.model.identity()
        self._forecasts.settings()
        if self._questions.tool_turns and not self.speaker.model.calls_tools:
            raise InputError(
                f"{self.name} cannot call tools. openai: models can, and hf: models whose chat template has them."
            )

    def settings(self) -> dict[str, Any]:
        settings, identity = self._questions.settings() | self._forecasts.settings(), self.speaker.model.identity()
        return settings | {f"model {name}" if name in settings else name: value for name, value in identity.items()}

    def price(self) -> Price | None:
        return self.speaker.model.price

    def question(self, item: Item[Question], condition: str) -> Job:
        return self._questions.job(item, condition)

    def forecast(self, item: Item[ForecastTarget], condition: str) -> ForecastJob | None:
        return self._forecasts.job(item, condition) if self._setup.forecasts else None

    def first_calls(self, job: Job) -> dict[str, Request]:
        """By key, as they are sent."""
        return self._forecasts.calls(job.requests) if isinstance(job, ForecastJob) else self._questions.calls(job)

    def is_due(self, key: str, sent: Request, store: Store) -> bool:
        """Whether the conversation that begins with this call has a call left to make."""
        transcript = store.transcript(key, self._questions.tool_turns)
        return transcript.last is None or self.speaker.is_due(transcript.keys[-1], sent, store)

    def join(self, store: Store) -> None:
        self.speaker.model.join_run(store.folder, store.every_reply())

    def work(self, jobs: Sequence[Job], store: Store) -> None:
        asker, backend = self.speaker.asker(self.name, store), self.speaker.backend
        questions = [job for job in jobs if not isinstance(job, ForecastJob)]
        if self._setup.interpreter:
            conversations = list(self._with_code(questions, store, self._setup.interpreter))
            at_once = len(conversations) if backend.batch else max(TOOL_CONVERSATIONS, backend.concurrency)
            asker.converse_in_turns(conversations, "questions", at_once)
        else:
            asker.converse((single_turn(self.first_calls(job)) for job in questions), "questions")
        forecasts = (self._forecasts.conversation(job, store) for job in jobs if isinstance(job, ForecastJob))
        asker.converse(forecasts, "forecasts")

    def _session(self, interpreter: Interpreter, job: Job) -> Session:
        return interpreter.session(Table(**vars(self._setup.prompter.frame(job.item, job.condition))))

    def _with_code(self, jobs: Sequence[Job], store: Store, interpreter: Interpreter) -> Iterator[Conversation]:
        turns, waits_long = self._questions.tool_turns, self.speaker.backend.batch
        for job in jobs:
            start = partial(self._session, interpreter, job)
            for key, request in self.first_calls(job).items():
                yield code_tool.conversation(key, request, start, store, turns, waits_long)
