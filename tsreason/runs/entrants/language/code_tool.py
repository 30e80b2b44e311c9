"""The `python` tool: a conversation in which a model runs code on an item's readings before it answers."""

import json
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from tsreason.llm.protocol import Request
from tsreason.options.evaluation import Tools
from tsreason.records import Message, ToolCall, ToolResult
from tsreason.render.templates import macros
from tsreason.runs.conversations import Conversation
from tsreason.runs.store import Store
from tsreason.sandbox.interpreter import Interpreter, Limits, Session

NAME, ARGUMENT = "python", "code"
MOST_CALLS_A_TURN = 8


def declaration(tools: Tools) -> dict[str, Any]:
    words = macros("tool.j2")
    argument = {"type": "string", "description": words.argument()}
    return {
        "name": NAME,
        "description": words.description(tools.tool_seconds, tools.tool_memory, tools.tool_output),
        "parameters": {"type": "object", "properties": {ARGUMENT: argument}, "required": [ARGUMENT]},
    }


def interpreter(tools: Tools) -> Interpreter:
    return Interpreter(Limits(tools.tool_seconds, tools.tool_memory * 2**20, tools.tool_output))


def code_of(call: ToolCall) -> str | None:
    """None unless the call is to this tool, and well formed."""
    try:
        code = json.loads(call.arguments, strict=False)[ARGUMENT]
    except (ValueError, TypeError, KeyError, RecursionError):
        return None
    return code if call.name == NAME and isinstance(code, str) else None


class _Notebook:
    """One conversation's session. Stored calls are run again only when a new call needs the state that they left."""

    def __init__(self, start: Callable[[], Session], store: Store) -> None:
        self._start, self._store = start, store
        self._session: Session | None = None
        self._history: list[str] = []  # the code behind the present state

    def result(self, key: str, position: int, call: ToolCall) -> str:
        code = code_of(call) if position < MOST_CALLS_A_TURN else None
        if (result := self._store.tool_result(key)) is None:
            result = self._run(code) if code is not None else (self._refusal(position), False)
            self._store.add_tool_result(key, *result)
        text, state_lost = result
        if state_lost:
            self._history.clear()
        elif code is not None:
            self._history.append(code)
        return text

    def _refusal(self, position: int) -> str:
        words = macros("tool.j2")
        return words.malformed(NAME, ARGUMENT) if position < MOST_CALLS_A_TURN else words.too_many(MOST_CALLS_A_TURN)

    def _run(self, code: str) -> tuple[str, bool]:
        if self._session is None:
            self._session = self._start()
            for earlier in self._history:
                self._session.run(earlier)
        outcome = self._session.run(code)
        return outcome.text, outcome.state_lost

    def close(self) -> None:
        if self._session is not None:
            self._session.close()
            self._session = None


def conversation(
    key: str, request: Request, start: Callable[[], Session], store: Store, turns: int, waits_long: bool
) -> Conversation:
    """It ends with a reply that calls nothing, or with the reply after the last turn that may.

    With `waits_long`, as for a batch, no process is kept between turns.
    """
    notebook = _Notebook(start, store)
    try:
        for turns_left in range(turns - 1, -2, -1):
            (reply,) = yield {key: request}
            if reply.status != "ok" or not reply.tool_calls or turns_left < 0:
                return
            places = enumerate(zip(store.result_keys(key), reply.tool_calls, strict=True))
            texts = [notebook.result(result_key, position, call) for position, (result_key, call) in places]
            if not turns_left:
                texts[-1] += f"\n\n{macros('tool.j2').last_turn()}"
            results = tuple(ToolResult(call.id, text) for call, text in zip(reply.tool_calls, texts, strict=True))
            key = store.next_key(key)
            request = replace(request, prompt=request.prompt.then(reply.message, Message("tool", results)))
            if waits_long:
                notebook.close()
    finally:
        notebook.close()
