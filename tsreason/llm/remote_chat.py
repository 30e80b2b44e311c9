"""The chat completions format: a request as a body, and a completion or an error as a reply."""

import base64
import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from tsreason.errors import InputError, RunError
from tsreason.llm.protocol import Reply, Request
from tsreason.llm.remote_client import Endpoint
from tsreason.llm.spending import Price, estimate_tokens

TOP_LOGPROBS = 20  # the most that OpenAI gives
_AROUND_LABEL = " \n\t*_`$([.):]"
_TOO_LONG = re.compile(
    r"context[_ ](length|window|size)|maximum (model |input |context )?length|max_model_len|too many (input )?tokens"
    r"|(prompt|input|string) (is )?too long|exceeds the maximum number of tokens|`inputs` tokens",
    re.I,
)
_NO_SUCH_MODEL = re.compile(
    r"model_not_found|(unknown|invalid|no such|not a valid) model|server is pinned to"
    r"|\bmodel\b.{0,200}(does not exist|not found|not a valid|is not a local folder)",
    re.I,
)
_BAD_KEY = re.compile(r"invalid[_ ]api[_ ]key|(incorrect|invalid) api key|api key (is )?(not valid|invalid)", re.I)


def _label_logprobs(logprobs: Any, labels: Sequence[str]) -> tuple[float, ...] | None:
    """Each label's log-probability at the first token that is not markup. One outside the top few gets -inf."""
    tokens = (logprobs or {}).get("content") or []
    first = next((token for token in tokens if token["token"].strip(_AROUND_LABEL)), tokens[0] if tokens else None)
    if first is None or not first.get("top_logprobs"):
        return None
    masses = dict.fromkeys(labels, 0.0)
    for candidate in first["top_logprobs"]:
        if (label := candidate["token"].strip(_AROUND_LABEL)) in masses:
            masses[label] += math.exp(candidate["logprob"])
    return tuple(math.log(mass) if mass else -math.inf for mass in masses.values())


def _text(message: Mapping[str, Any]) -> str:
    content = message.get("content") or message.get("refusal") or ""
    if isinstance(content, list):
        content = "".join(part.get("text", "") for part in content)
    thinking = message.get("reasoning_content") or message.get("reasoning")
    return f"<think>{thinking}</think>{content}" if isinstance(thinking, str) and thinking else str(content)


def _one_line(text: str) -> str:
    """A server's words, fit to print: no line breaks and no terminal codes."""
    return "".join(filter(str.isprintable, " ".join(text.split())[:400]))


@dataclass(frozen=True)
class Chat:
    """One model at one endpoint, with the parameters that its user set and no others."""

    model: str
    endpoint: Endpoint
    parameters: Mapping[str, Any]
    price: Price

    @property
    def max_tokens(self) -> int | None:
        return self.parameters.get("max_completion_tokens", self.parameters.get("max_tokens"))

    def body(self, request: Request) -> dict[str, Any]:
        content: Any = request.prompt.text
        if request.prompt.images:
            urls = [f"data:image/png;base64,{base64.b64encode(image).decode()}" for image in request.prompt.images]
            content = [
                *({"type": "image_url", "image_url": {"url": url}} for url in urls),
                {"type": "text", "text": content},
            ]
        body: dict[str, Any] = {"model": self.model, "messages": [{"role": "user", "content": content}]}
        if request.labels:
            body |= {"logprobs": True, "top_logprobs": TOP_LOGPROBS}
        body |= self.parameters
        if isinstance(body.get("seed"), int):  # one seed would make every sample the same
            body["seed"] += request.sample
        return body

    def reply(self, request: Request, completion: Any) -> Reply:
        try:
            choice, usage = completion["choices"][0], completion.get("usage") or {}
            text = self.endpoint.redact(_text(choice["message"]))
            logprobs = _label_logprobs(choice.get("logprobs"), request.labels) if request.labels else None
            # Some servers count nothing, and a budget must still run out.
            tokens_in = int(usage.get("prompt_tokens") or estimate_tokens(request))
            tokens_out = int(usage.get("completion_tokens") or math.ceil(len(text) / 4))
            cached = int((usage.get("prompt_tokens_details") or {}).get("cached_tokens") or 0)
        except (LookupError, TypeError, ValueError, AttributeError, OverflowError):
            return Reply("failed", self.endpoint.redact(f"The reply was not a chat completion: {completion!r}")[:500])
        if request.labels and logprobs is None:
            if text and not choice["message"].get("refusal"):
                raise InputError(
                    f"{self.endpoint.shown} gave no log-probabilities for {self.model}. Use --method generate."
                )
            logprobs = (-math.inf,) * len(request.labels)
        cut = choice.get("finish_reason") in ("length", "content_filter") and not request.labels
        cost = self.price.cost(tokens_in, tokens_out, cached)
        return Reply("cut" if cut else "ok", text, logprobs, tokens_in, tokens_out, cost)

    def failure(self, status: int, error: Any, has_answered: bool) -> Reply:
        """A failed call as a reply. An error that every other call would meet too is raised."""
        where, details = self.endpoint.shown, self.endpoint.redact(str(error))[:2000]
        message = error.get("message") or error.get("detail") if isinstance(error, dict) else None
        reason = f"HTTP {status}: {_one_line(self.endpoint.redact(str(message or error)))}"
        if status == 401 or (status < 500 and _BAD_KEY.search(details)):  # the server's words may quote part of the key
            if self.endpoint.key_variable:
                raise InputError(f"{where} refused the key in {self.endpoint.key_variable} (HTTP {status}).")
            raise InputError(
                f"{where} wants a key (HTTP {status}). Name the variable that holds it with --api-key-env."
            )
        if status == 402 or "insufficient_quota" in details:
            raise RunError(f"The account at {where} has run out of credit.")
        if status == 413 or (status != 429 and _TOO_LONG.search(details)):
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
