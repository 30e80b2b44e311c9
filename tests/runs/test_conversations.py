"""The one loop, with a conversation that calls a tool."""

import json
from contextlib import closing
from dataclasses import replace

import pytest
from chat_server import ChatServer, completion, hosted

from tsreason.errors import InputError
from tsreason.llm.protocol import Request
from tsreason.llm.registry import as_model
from tsreason.records import Message, Prompt, ToolResult
from tsreason.runs.conversations import Asker
from tsreason.runs.plans import request_key
from tsreason.runs.store import Store

DOUBLE = {"name": "double", "description": "Twice a number.", "parameters": {"type": "object"}}


def respond(body):
    """It has the first message's number doubled twice, and then answers."""
    last = body["messages"][-1]["content"]
    if len(body["messages"]) == 5:
        return completion(f"It is {last}.")
    call = {"id": f"c{len(body['messages'])}", "function": {"name": "double", "arguments": f'{{"n": {last}}}'}}
    return completion(None, "tool_calls", tool_calls=[call])


def doubling(number, answers, most_calls=9):
    request = Request(Prompt.of(str(number)), tools=(DOUBLE,))
    for _ in range(most_calls):
        (reply,) = yield {request_key(request): request}
        if not reply.tool_calls:
            answers[number] = reply.text
            return
        results = tuple(ToolResult(call.id, str(2 * json.loads(call.arguments)["n"])) for call in reply.tool_calls)
        request = replace(request, prompt=request.prompt.then(reply.message, Message("tool", results)))


def converse(model, folder, conversations):
    with closing(Store(folder)) as store:
        asker = Asker("m", model, store, lambda key, request, store: not store.replies.answered(key))
        asker.converse(conversations, "sums")


def test_a_conversation_that_was_stopped_between_turns_goes_on_and_repeats_no_call(tmp_path):
    answers = {}
    with ChatServer(respond) as server:
        converse(hosted(base_url=server.url), tmp_path, [doubling(n, answers, most_calls=2) for n in (3, 5)])
        assert (answers, len(server.bodies)) == ({}, 4)
        converse(hosted(base_url=server.url), tmp_path, [doubling(n, answers) for n in (3, 5)])
    assert (answers, len(server.bodies)) == ({3: "It is 12.", 5: "It is 20."}, 6)
    last = next(body for body in server.bodies[4:] if body["messages"][0]["content"] == "3")
    assert last["tools"] == [{"type": "function", "function": DOUBLE}]
    assert last["messages"][1]["tool_calls"][0]["function"] == {"name": "double", "arguments": '{"n": 3}'}
    assert last["messages"][2] == {"role": "tool", "tool_call_id": "c1", "content": "6"}


def test_a_stored_tool_call_is_under_its_lines_checksum(tmp_path):
    with ChatServer(respond) as server:
        converse(hosted(base_url=server.url), tmp_path, [doubling(3, {})])
    (path,) = tmp_path.glob("replies-*")
    path.write_text(path.read_text().replace("double", "treble"))
    with pytest.raises(InputError, match="was changed"):
        Store(tmp_path)


def test_a_model_that_does_not_declare_tools_is_not_offered_them(tmp_path):
    with pytest.raises(InputError, match="cannot call tools"):
        converse(as_model(lambda prompt: "6"), tmp_path, [doubling(3, {})])
