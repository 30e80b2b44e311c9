"""What models answered, as analysis sees it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

from tsreason.records.items import Dataset
from tsreason.records.series import Floats

# "ok" and "unparsed" are scored, the latter as wrong or by the fallback forecast. "unreached" lies above the level at
# which a climb of the ladder stopped, and scores 0. The others take their set out.
Status = Literal["ok", "unparsed", "unreached", "failed", "too_long", "cut", "missing"]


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


@dataclass(frozen=True, eq=False)
class Run:
    """A run as analysis sees it: one `Answer` for every planned model, item and condition."""

    name: str
    data: Dataset  # the items that were selected, with the fingerprint of that selection
    # By name as typed: JSON that says how the model was asked. Reports read "method", "rendering" and "trained_on"
    # (scenario names), and show the rest as it stands.
    models: Mapping[str, Mapping[str, Any]]
    answers: tuple[Answer, ...]
