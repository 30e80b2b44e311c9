"""`replies:FILE` as a model: answers that were made elsewhere, to some of the items."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tsreason.errors import InputError
from tsreason.llm.protocol import Reply, Request
from tsreason.records import Item, Question
from tsreason.render.questions import Prompter
from tsreason.runs.entrants.entrant import Entrant
from tsreason.runs.journal import key_of
from tsreason.runs.plans import Job
from tsreason.runs.settings import SAMPLE
from tsreason.runs.store import Store

SCHEME = "replies:"


def replies_file(source: object) -> Path | None:
    """The file that a model's name stands for, if it is of this sort."""
    if not (isinstance(source, str | Path) and str(source).startswith(SCHEME)):
        return None
    if not (name := str(source).removeprefix(SCHEME).strip()):
        raise InputError(f"Name the file of replies, as in {SCHEME}answers.jsonl.")
    return Path(name).expanduser()


@dataclass(frozen=True)
class Sample:
    """A file's replies to the items of a run."""

    texts: Mapping[tuple[str, str], str]  # by item id and condition


class RepliesEntrant(Entrant):
    def __init__(self, name: str, sample: Sample, prompter: Prompter) -> None:
        self.name, self._texts, self._prompter = name, sample.texts, prompter

    def settings(self) -> dict[str, Any]:
        return dict(SAMPLE)

    def answered(self) -> list[tuple[Item[Question], str]]:
        """Its items with their conditions, in the order of the data."""
        questions = self._prompter.data.having(Question).values()
        return [(item, name) for item in questions for name in Question.conditions if (item.id, name) in self._texts]

    def question(self, item: Item[Question], condition: str) -> Job:
        """Keyed by the item: siblings share a `blind` prompt, and may still have been given different replies."""
        return Job(item, condition, key_of(item.id, condition), (Request(self._prompter.prompt(item, condition)),))

    def work(self, jobs: Sequence[Job], store: Store) -> None:
        for job in jobs:
            store.add_reply(job.key, Reply("ok", self._texts[job.item.id, job.condition]))
