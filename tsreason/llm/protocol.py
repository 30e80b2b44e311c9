"""What a language model is to the rest of the package."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, Protocol, runtime_checkable

from tsreason.records import Prompt


@dataclass(frozen=True)
class Request:
    """One call. With `labels` the model scores them as its next token; without, it generates."""

    prompt: Prompt
    labels: tuple[str, ...] = ()
    # A hosted model is sent only what its user set when it was loaded, since reasoning models reject these two.
    max_tokens: int | None = None
    temperature: float | None = None  # None is greedy
    sample: int = 0  # tells repeated draws apart, and seeds a local model's
    # For writing numbers. Hosted models ignore these three, so the prompt must ask for the same in words.
    raw: bool = False  # continue the text as it stands, with no chat template
    alphabet: str = ""  # generate only tokens made of these characters
    stop_after: tuple[str, int] | None = None  # stop once this separator has been written so many times


@dataclass(frozen=True)
class Reply:
    """The outcome of one request. "cut" means that the text ended at the token limit, and so is no answer."""

    status: Literal["ok", "cut", "too_long", "failed"]
    text: str = ""  # for "too_long" and "failed", the reason
    logprobs: tuple[float, ...] | None = None  # one for each label
    tokens_in: int = 0
    tokens_out: int = 0
    cost: float = 0.0


@runtime_checkable
class LanguageModel(Protocol):
    """An extension point. A plain function from prompt text to reply text is accepted too.

    A model with `scores_labels = True` is asked for log-probabilities by default. Any other generates.
    """

    def identity(self) -> Mapping[str, Any]:
        """JSON for all that can change a reply (weights, revision, endpoint, dtype, parameters), and no secret."""
        ...

    def ask(self, requests: Sequence[Request]) -> Iterator[tuple[int, Reply]]:
        """Yield each request's position and reply as it is ready, in any order."""
        ...
