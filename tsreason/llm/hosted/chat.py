"""The chat completions format: a request as a body, and a completion or an error as a reply."""

import base64
import json
import math
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from tsreason.errors import InputError, RunError
from tsreason.llm.hosted.client import ENDED_PROPERLY, ENDED_SHORT, Endpoint, finish_reason
from tsreason.llm.hosted.logprobs import label_logprobs
from tsreason.llm.protocol import Reply, Request
from tsreason.llm.spending import Price, estimate_tokens
from tsreason.records import Echo, Image, Message, ToolCall, ToolResult

TOP_LOGPROBS = 20  # the most that OpenAI gives
CALLED_A_TOOL = (
    "The model called a tool that tsreason did not offer. Turn tools off in the server, or leave them out of --param. "
    "--tools python offers it one."
)
NO_LOGPROBS = "The server gave no log-probabilities. Use --method generate."
_TOO_LONG = re.compile(
    r"context[_ ](length|window|size|limit)|max(imum)? (allowed |model |input |context |prompt |sequence )*length"
    r"|max_model_len|too many (input )?tokens|(prompt|input|string|message)s? (is |are |was )?too (long|large)"
    r"|exceeds the maximum number of tokens|`inputs` tokens|(model|input|prompt) token limit|(input|prompt) length"
    r"|reduce the length",
    re.I,
)
_WANTS_NEW_LIMIT_NAME = re.compile(r"max_tokens.{0,80}not supported.{0,80}max_completion_tokens", re.S)
_NO_SUCH_MODEL = re.compile(
    r"model_not_found|(unknown|invalid|no such|not a valid) model|server is pinned to"
    r"|\bmodel\b.{0,200}(does not exist|not found|not a valid|is not a local folder)",
    re.I,
)
_BAD_KEY = re.compile(r"invalid[_ ]api[_ ]key|(incorrect|invalid) api key|api key (is )?(not valid|invalid)", re.I)


def _billed_output(usage: Mapping[str, Any]) -> int:
    """Some services count reasoning in the total or in the details, and not among the completion's tokens."""
    written = int(usage.get("completion_tokens") or 0)
    if usage.get("total_tokens") and usage.get("prompt_tokens"):
        written = max(written, int(usage["total_tokens"]) - int(usage["prompt_tokens"]))
    reasoning = int((usage.get("completion_tokens_details") or {}).get("reasoning_tokens") or 0)
    return written + reasoning if reasoning > written else written


def stopping_error(reply: Reply) -> Exception | None:
    """The error that ends a run once this reply is stored, since every other call would fail alike."""
    kind = {CALLED_A_TOOL: RunError, NO_LOGPROBS: InputError}.get(reply.text) if reply.status == "failed" else None
    return kind(reply.text) if kind else None


def with_usage_of(reply: Reply, *others: Reply) -> Reply:
    """A reply that also carries the tokens and cost of other calls that were made for it."""
    return replace(
        reply,
        tokens_in=reply.tokens_in + sum(other.tokens_in for other in others),
        tokens_out=reply.tokens_out + sum(other.tokens_out for other in others),
        cost=reply.cost + sum(other.cost for other in others),
    )


def _text(message: Mapping[str, Any]) -> str:
    content = message.get("content") or message.get("refusal") or ""
    if isinstance(content, list):
        content = "".join(part.get("text", "") for part in content)
    thinking = message.get("reasoning_content") or message.get("reasoning")
    return f"<think>{thinking}</think>{content}" if isinstance(thinking, str) and thinking else str(content)


def _turns(message: Message) -> list[dict[str, Any]]:
    """The chat format gives each tool result a turn of its own."""
    if results := message.of_type(ToolResult):
        return [{"role": "tool", "tool_call_id": result.call_id, "content": result.text} for result in results]
    if echoes := message.of_type(Echo):
        return [json.loads(echoes[0].json)]
    turn: dict[str, Any] = {"role": message.role, "content": message.text}
    if urls := [f"data:image/png;base64,{base64.b64encode(image.png).decode()}" for image in message.of_type(Image)]:
        images = [{"type": "image_url", "image_url": {"url": url}} for url in urls]
        turn["content"] = [*images, {"type": "text", "text": message.text}]
    return [turn]


def _calling(message: Mapping[str, Any], turn: int) -> tuple[tuple[ToolCall, ...], dict[str, Any]]:
    """A message's tool calls, and the message as it goes back. Some servers give no id, or arguments as an object."""
    calls, echoed = [], []
    for position, given in enumerate(message["tool_calls"]):
        function, id = given["function"], str(given.get("id") or f"call{turn:03}{position:02}")
        arguments = function.get("arguments") or "{}"
        call = ToolCall(id, str(function["name"]), arguments if isinstance(arguments, str) else json.dumps(arguments))
        calls.append(call)
        echoed.append(given | {"id": id, "type": "function", "function": function | {"arguments": call.arguments}})
    filled = {name: value for name, value in message.items() if value}
    return tuple(calls), {"role": "assistant", "content": "", **filled, "tool_calls": echoed}


def _one_line(text: str) -> str:
    """A server's words, fit to print: no line breaks and no terminal codes."""
    return "".join(filter(str.isprintable, " ".join(text.split())[:400]))


@dataclass
class Chat:
    """One model at one endpoint, with the parameters that its user set and no others."""

    model: str
    endpoint: Endpoint
    parameters: Mapping[str, Any]
    price: Price
    renames_limit: bool = field(default=False, init=False)  # the server has asked for the limit's newer name

    @property
    def max_tokens(self) -> int | None:
        return self.parameters.get("max_completion_tokens", self.parameters.get("max_tokens"))

    def body(self, request: Request) -> dict[str, Any]:
        turns = [turn for message in request.prompt.messages for turn in _turns(message)]
        body: dict[str, Any] = {"model": self.model, "messages": turns}
        if request.tools:
            body["tools"] = [{"type": "function", "function": dict(tool)} for tool in request.tools]
        if request.labels:
            body |= {"logprobs": True, "top_logprobs": TOP_LOGPROBS}
        body |= self.parameters
        if isinstance(body.get("seed"), int):  # one seed would make every sample the same
            body["seed"] += request.sample
        return body

    def sent(self, request: Request) -> dict[str, Any]:
        """The body as this server takes it."""
        body = self.body(request)
        if self.renames_limit and "max_tokens" in body:
            body["max_completion_tokens"] = body.pop("max_tokens")
        return body

    def asks_to_rename_limit(self, error: Any) -> bool:
        """Whether an error is the one with which Azure's reasoning models refuse `max_tokens`."""
        return "max_tokens" in self.parameters and bool(_WANTS_NEW_LIMIT_NAME.search(str(error)))

    def reply(self, request: Request, completion: Any) -> Reply:
        try:
            choice, usage = completion["choices"][0], completion.get("usage") or {}
            text = self.endpoint.redact(_text(choice.get("message") or {}))
            # Some servers count nothing, and a budget must still run out.
            tokens_in = int(usage.get("prompt_tokens") or estimate_tokens(request))
            tokens_out = _billed_output(usage) or math.ceil(len(text) / 4)
            cached = int((usage.get("prompt_tokens_details") or {}).get("cached_tokens") or 0)
            outcome = self._outcome(request, choice, text)
        except (LookupError, TypeError, ValueError, AttributeError, OverflowError):
            return Reply("failed", self.endpoint.redact(f"The reply was not a chat completion: {completion!r}")[:500])
        cost = self.price.cost(tokens_in, tokens_out, cached)
        return replace(outcome, tokens_in=tokens_in, tokens_out=tokens_out, cost=cost)

    def _outcome(self, request: Request, choice: Mapping[str, Any], text: str) -> Reply:
        """A reply is an answer only if the service says that it ended properly."""
        message, ended = choice.get("message") or {}, finish_reason(choice)
        if request.tools and message.get("tool_calls") and ended in ("tool_calls", *ENDED_PROPERLY):
            calls, echo = _calling(json.loads(self.endpoint.redact(json.dumps(message))), len(request.prompt.messages))
            return Reply("ok", text, tool_calls=calls, echo=json.dumps(echo))
        called = message.get("tool_calls") or message.get("function_call") or ended in ("tool_calls", "function_call")
        if called and not request.tools:
            return Reply("failed", CALLED_A_TOOL)
        if ended not in ENDED_PROPERLY + ENDED_SHORT:
            why = f"finish_reason {ended!r}" if ended else "no finish_reason"
            detail = f" {choice['error']}" if choice.get("error") else ""
            return Reply("failed", _one_line(self.endpoint.redact(f"The service did not finish ({why}).{detail}")))
        cut = ended in ENDED_SHORT
        if not (cut or isinstance(choice.get("message"), dict)):
            return Reply("failed", "The reply held no message.")
        if request.labels and message.get("content"):
            tokens = (choice.get("logprobs") or {}).get("content") or []
            if not any(token.get("top_logprobs") for token in tokens):
                return Reply("failed", NO_LOGPROBS)
            if logprobs := label_logprobs(tokens, text, request.labels, cut):
                return Reply("ok", text, logprobs)
        return Reply("cut" if cut else "ok", text)

    def failure(self, status: int, error: Any, has_answered: bool, may_pass: bool = False) -> Reply:
        """A failed call as a reply. An error that every other call would meet too is raised.

        `may_pass` means that the server named a time to try again.
        """
        where, details = self.endpoint.shown, self.endpoint.redact(str(error))[:2000]
        message = error.get("message") or error.get("detail") if isinstance(error, dict) else None
        reason = f"HTTP {status}: {_one_line(self.endpoint.redact(str(message or error)))}"
        if status == 401 or (status < 500 and _BAD_KEY.search(details)):  # the server's words may quote part of the key
            if self.endpoint.key_variable:
                raise InputError(f"{where} refused the key in {self.endpoint.key_variable} (HTTP {status}).")
            raise InputError(
                f"{where} wants a key (HTTP {status}). Name the variable that holds it with --api-key-env."
            )
        if (status == 402 and not may_pass) or "insufficient_quota" in details:
            raise RunError(f"The account at {where} has run out of credit.")
        if status == 413 or (status not in (402, 429) and _TOO_LONG.search(details)):
            return Reply("too_long", reason)
        if not has_answered:  # later, these can be about one prompt, or one bad replica
            if _NO_SUCH_MODEL.search(details):
                raise InputError(f"{where} has no model {self.model!r} ({reason}).")
            if status in (404, 405):
                raise InputError(f"{where} has no model {self.model!r}, or the address lacks its /v1 ({reason}).")
            if status == 403 and not re.search("moderat|flagged|policy|content", details, re.I):
                raise InputError(f"{where} denies this key access to {self.model!r} (HTTP 403).")
            if status in (400, 422) and re.search(
                r"unsupported[_ ](param|value)|unrecognized request arg", details, re.I
            ):
                raise InputError(f"{self.model} rejects a parameter ({reason}).")
        return Reply("failed", reason)
