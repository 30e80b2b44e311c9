"""What models answered, as analysis sees it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from tsreason.records.items import Dataset
from tsreason.records.messages import ToolCall
from tsreason.records.series import Floats
from tsreason.records.targets.target import Question

# "ok" and "unparsed" are scored, the latter as wrong or by the fallback forecast. "unreached" lies above the level at
# which a climb of the ladder stopped, and scores 0. The others take their set out.
Status = Literal["ok", "unparsed", "unreached", "failed", "too_long", "cut", "missing"]


class ToolTurn(NamedTuple):
    """A turn in which a model called tools: its words, its calls, and the results of those that were run."""

    text: str
    calls: tuple[ToolCall, ...]
    results: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Answer:
    """One model's response to one item under one condition. Status "missing" means that it was not asked yet."""

    model: str
    item_id: str
    condition: str
    status: Status
    choice: Any = None  # what a question's target read in the reply: an option's index, say, or a number
    probabilities: tuple[float, ...] | None = None  # over the options
    quantiles: Floats | None = None  # (horizon, 9), forecast items only
    prompt: str = ""
    reply: str = ""  # the raw text, or the error of a failed call
    # A call that serves several items, as under `blind`, is counted on the first of them.
    tokens_in: int = 0
    tokens_out: int = 0
    cost: float = 0.0
    cut_at: int = 0  # the tokens of a reply that was cut off
    turns: tuple[ToolTurn, ...] = ()  # those before the reply
    # Where a question was asked several times. The status, choice and reply above are then those of the sample that
    # stands for all: one that was lost, or else one with the commonest answer.
    samples: tuple["Answer", ...] = ()

    @property
    def draws(self) -> tuple["Answer", ...]:
        """Its samples, or itself if it was asked once."""
        return self.samples or (self,)

    def scores(self, target: Question) -> list[float]:
        """One for each draw."""
        return [target.score(one.choice) if one.status == "ok" else 0.0 for one in self.draws]

    def score(self, target: Question) -> float:
        return sum(self.scores(target)) / len(self.draws)


def commonest(draws: Sequence[Answer]) -> list[Answer]:
    """A draw for each answer that has the most votes. A reply that could not be read has no vote."""
    voters: dict[Any, list[Answer]] = {}
    for one in (one for one in draws if one.status == "ok"):
        vote = frozenset(one.choice) if isinstance(one.choice, tuple) else one.choice  # findings come in any order
        voters.setdefault(vote, []).append(one)
    most = max(map(len, voters.values()), default=0)
    return [alike[0] for alike in voters.values() if len(alike) == most]


@dataclass(frozen=True, eq=False)
class Run:
    """A run as analysis sees it: one `Answer` for every planned model, item and condition."""

    name: str
    data: Dataset  # the items that were selected, with the fingerprint of that selection
    # By name as typed: JSON that says how the model was asked. Reports read "method", "rendering" and "trained_on"
    # (scenario names), and show the rest as it stands.
    models: Mapping[str, Mapping[str, Any]]
    answers: tuple[Answer, ...]
