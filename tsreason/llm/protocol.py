"""What a language model is to the rest of the package."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Protocol, runtime_checkable

from tsreason.records import Echo, Message, Prompt, ToolCall

if TYPE_CHECKING:
    from tsreason.llm.spending import Price


@dataclass(frozen=True)
class Request:
    """One call. With `labels` the model scores each of them as its reply; without, it generates."""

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
    # For a local model: its reply begins with these words, and is whole at `max_tokens` even if it would go on.
    # Labels are scored after them.
    opening: str = ""
    tools: tuple[Mapping[str, Any], ...] = ()  # that it may call, each with `name`, `description` and `parameters`


@dataclass(frozen=True)
class Reply:
    """The outcome of one request. "cut" means that the text ended at the token limit, and so is no answer."""

    status: Literal["ok", "cut", "too_long", "failed"]
    text: str = ""  # for "too_long" and "failed", the reason
    logprobs: tuple[float, ...] | None = None  # one for each label
    tokens_in: int = 0
    tokens_out: int = 0
    cost: float = 0.0
    tool_calls: tuple[ToolCall, ...] = ()
    echo: str = ""  # with tool calls, a hosted model's message as JSON

    @property
    def message(self) -> Message:
        """As the model's turn in a conversation that goes on."""
        return Message("assistant", (self.text, *self.tool_calls, *[Echo(self.echo)] * bool(self.echo)))


@runtime_checkable
class LanguageModel(Protocol):
    """An extension point. A plain function from prompt text to reply text is accepted too."""

    def identity(self) -> Mapping[str, Any]:
        """JSON for all that can change a reply (weights, revision, endpoint, dtype, parameters), and no secret."""
        ...

    def ask(self, requests: Sequence[Request]) -> Iterator[tuple[int, Reply]]:
        """Yield each request's position and reply as it is ready, in any order."""
        ...


class Model:
    """A language model as the package drives it. The attributes declare what it can do."""

    scores_labels = False  # it gives log-probabilities, and keeps to a request's limits, so it is asked in those ways
    scores_texts = False  # its labels may be whole texts, and not only letters
    may_think = False  # it may write its reasoning unasked, and needs room for that
    ends_its_turn = True  # a base model does not: after its answer it goes on to invent the next question
    calls_tools = False
    price: "Price | None" = None

    def identity(self) -> Mapping[str, Any]:
        raise NotImplementedError

    def ask(self, requests: Sequence[Request]) -> Iterator[tuple[int, Reply]]:
        raise NotImplementedError

    def join_run(self, folder: Path, earlier: Iterable[Reply]) -> None:
        """Before a run asks anything: a folder for its own notes, and the replies that the run holds already."""
