"""What a language model is sent: messages, whose parts are text, images, series, and tool calls with their results."""

from dataclasses import dataclass
from typing import Literal, Self, TypeVar

from tsreason.records.series import Channel

P = TypeVar("P")


@dataclass(frozen=True, slots=True)
class Image:
    png: bytes


@dataclass(frozen=True, slots=True)
class Readings:
    """The numbers of one series that the text or an image shows, for a model that takes numbers as they are."""

    channels: tuple[Channel, ...]


@dataclass(frozen=True, slots=True)
class ToolCall:
    id: str
    name: str
    arguments: str  # JSON, as the model wrote it


@dataclass(frozen=True, slots=True)
class ToolResult:
    call_id: str
    text: str


@dataclass(frozen=True, slots=True)
class Echo:
    """A hosted model's turn as its service wrote it. Some services refuse a tool's result without their own fields."""

    json: str


Part = str | Image | Readings | ToolCall | ToolResult | Echo


@dataclass(frozen=True, slots=True)
class Message:
    role: Literal["user", "assistant", "tool"]
    parts: tuple[Part, ...]

    def of_type(self, kind: type[P]) -> list[P]:
        return [part for part in self.parts if isinstance(part, kind)]

    @property
    def text(self) -> str:
        return "".join(self.of_type(str))


@dataclass(frozen=True, slots=True)
class Prompt:
    """A conversation so far. Its first piece of text is the prefix: the part that many questions share."""

    messages: tuple[Message, ...]

    @classmethod
    def of(cls, prefix: str, question: str = "", *attached: Image | Readings) -> Self:
        """One message from the user. Images are shown before the text."""
        return cls((Message("user", (*attached, prefix, question)),))

    def then(self, *messages: Message) -> "Prompt":
        return Prompt(self.messages + messages)

    @property
    def text(self) -> str:
        return "".join([message.text for message in self.messages])

    @property
    def prefix(self) -> str:
        return self.messages[0].of_type(str)[0]

    @property
    def question(self) -> str:
        """All the text after the prefix."""
        return "".join([text for message in self.messages for text in message.of_type(str)][1:])

    @property
    def tool_text(self) -> str:
        """What the model sent to tools, and what it got back."""
        calls = [call.arguments for message in self.messages for call in message.of_type(ToolCall)]
        return "\n".join(calls + [result.text for message in self.messages for result in message.of_type(ToolResult)])

    @property
    def images(self) -> tuple[bytes, ...]:
        return tuple([image.png for message in self.messages for image in message.of_type(Image)])
