"""Reading tool calls out of what a local model writes.

Every family of models marks a call in its own way. So the format is learnt from the model's chat template, by having
it write a made-up call. That works for tools with one argument that is text.
"""

import json
import re
from dataclasses import dataclass, replace

from jinja2 import TemplateError

from tsreason.llm.local.text import Codec
from tsreason.llm.protocol import Reply, Request
from tsreason.records import Message, Prompt, ToolCall, ToolResult
from tsreason.records.replies import visible

_NAME, _ARGUMENT, _DESCRIPTION, _RESULT = "tsreasonname", "tsreasonargument", "TSREASONTOOL", "TSREASONRESULT"
_VALUE = 'TSREASON"VALUE'  # its quote shows whether the template writes JSON
_TOOL = {
    "name": _NAME,
    "description": _DESCRIPTION,
    "parameters": {
        "type": "object",
        "properties": {_ARGUMENT: {"type": "string", "description": "Any text."}},
        "required": [_ARGUMENT],
    },
}
_MARKER = re.compile(r"<[^<>\n]+>|\[[A-Z_]+\]|\S")  # a tag, a control word, or else one character
_JSON = json.JSONDecoder(strict=False)  # models put real line breaks in strings


def _loosely(text: str) -> str:
    """A pattern for this text with any spacing."""
    return r"\s*".join(map(re.escape, "".join(text.split())))


@dataclass(frozen=True)
class CallFormat:
    opening: str  # the marker with which a call begins
    joint: str  # between the argument's name and its value
    closing: str  # the marker after a value that is written as it stands, and empty where it is a JSON string

    def _value(self, text: str) -> str | None:
        """The value with which a text begins."""
        if self.closing:
            value, closed, _ = text.partition(self.closing)
            return value.strip("\n") if closed else None
        try:
            value = _JSON.raw_decode(text.lstrip())[0]
        except (ValueError, RecursionError):
            return None
        return value if isinstance(value, str) else None

    def _start(self, said: str, name: str, argument_at: int) -> int:
        """Where a call begins. A bare brace opens the arguments too, so there it is the one before the tool's name."""
        before = argument_at if len(self.opening) > 1 else said.rfind(name, 0, argument_at)
        return max(said.rfind(self.opening, 0, before), 0)

    def with_calls(self, reply: Reply, request: Request) -> Reply:
        """A reply with its calls taken out of its text. A call that is garbled has no arguments."""
        (tool,) = request.tools
        (argument,) = tool["parameters"]["properties"]
        said = visible(reply.text) or ""
        values = (
            list(re.finditer(rf"(?<![\w</]){argument}{_loosely(self.joint)}", said)) if tool["name"] in said else []
        )
        is_marked = len(self.opening) > 1 and self.opening in said
        if not (values or is_marked):
            return reply
        found = [self._value(said[one.end() :]) for one in values] or [None]
        turn = len(request.prompt.messages)
        calls = [
            # Some templates take only ids of nine letters and digits.
            ToolCall(f"call{turn:03}{at:02}", tool["name"], json.dumps({} if value is None else {argument: value}))
            for at, value in enumerate(found)
        ]
        start = self._start(said, tool["name"], values[0].start()) if values else said.find(self.opening)
        return replace(reply, text=reply.text.removesuffix(said[start:]).rstrip(), tool_calls=tuple(calls))


def learn_format(codec: Codec) -> CallFormat | None:
    """None unless the chat template shows a tool, a call to it and the result."""
    if not codec.template:
        return None
    call = ToolCall("call00000", _NAME, json.dumps({_ARGUMENT: _VALUE}))
    calling = Prompt.of("Call it.").then(Message("assistant", ("", call)))
    answered = calling.then(Message("tool", (ToolResult(call.id, _RESULT),)))
    try:
        turn, whole = codec.last_turn(Request(calling, tools=(_TOOL,))), codec.text(Request(answered, tools=(_TOOL,)))
    except (TypeError, TemplateError):
        return None
    written = re.search(rf"{_ARGUMENT}(\W*?)({re.escape(json.dumps(_VALUE))}|{_VALUE})(.*)", turn, re.S)
    if written is None or _DESCRIPTION not in whole or _RESULT not in whole:
        return None
    joint, value, rest = written.groups()
    opening, closing = _MARKER.search(visible(turn) or turn), _MARKER.search(rest)
    if opening is None or closing is None:
        return None
    return CallFormat(opening[0], joint, closing[0] if value == _VALUE else "")
