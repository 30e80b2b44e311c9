"""The openai SDK's client, set up for one endpoint: which key goes where, the rate limit, and waits made visible."""

import json
import os
import re
import sys
import threading
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import parse_qsl, urlsplit

import openai

from tsreason.errors import InputError

OPENAI_URL = "https://api.openai.com/v1"
SHOW_WAITS_EVERY_SECONDS = 5
UNREACHABLE_AFTER_ATTEMPTS = 3
# Values of `finish_reason`, as various services spell them. Any other means that the call broke off.
ENDED_PROPERLY = ("stop", "eos", "eos_token", "stop_sequence", "end_turn")
ENDED_SHORT = ("length", "model_length", "max_tokens")
_ENDED_FOR_GOOD = ("content_filter", "tool_calls", "function_call")  # no answer, and another try would end alike
# The SDK adds headers from OPENAI_* variables, keys among them. A server named by --base-url gets only these.
_NEUTRAL_HEADERS = re.compile(r"host|accept(-encoding)?|connection|content-(type|length)|user-agent|transfer-encoding")


@dataclass(frozen=True)
class Endpoint:
    url: str = field(repr=False)
    key: str = field(repr=False)
    key_variable: str  # empty when no key is sent
    foreign: bool  # named by --base-url, so nothing from the OPENAI_* variables is meant for it

    @property
    def shown(self) -> str:
        """The address without its query, which may hold a secret."""
        return self.url.partition("?")[0].rstrip("/")

    @property
    def query(self) -> dict[str, str]:
        """What goes with every request, such as Azure's `api-version`."""
        return dict(parse_qsl(urlsplit(self.url).query, keep_blank_values=True))

    def redact(self, text: str) -> str:
        return text.replace(self.key, "[key]") if len(self.key) >= 8 else text


def endpoint(base_url: str | None, api_key_env: str | None) -> Endpoint:
    """OPENAI_API_KEY goes only to OpenAI or OPENAI_BASE_URL. `base_url` gets a key only from `api_key_env`."""
    foreign = base_url is not None
    url = base_url.strip() if base_url is not None else os.environ.get("OPENAI_BASE_URL") or OPENAI_URL
    try:
        parts = urlsplit(url)
        valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0 and url.isprintable()
    except ValueError:
        valid = False
    if not valid:
        raise InputError("The base URL must be a web address, such as http://localhost:8000/v1.")
    if "@" in parts.netloc:
        raise InputError("The base URL holds a password. Put the key in a variable, and name that with --api-key-env.")
    variable = api_key_env or ("" if foreign else "OPENAI_API_KEY")
    key = os.environ.get(variable, "").strip() if variable else ""
    if not key and api_key_env:
        # What was typed may be the key itself, so it is repeated only if it looks like a name.
        name = api_key_env if re.fullmatch(r"[A-Z][A-Z_]{0,40}\d?", api_key_env) else "that --api-key-env names"
        raise InputError(f"The environment variable {name} is not set. Give the name of a variable, not the key.")
    if not key and not foreign and url == OPENAI_URL:
        raise InputError("OPENAI_API_KEY is not set. Set it, or name another server with --base-url.")
    if not (key.isascii() and key.isprintable()):
        raise InputError(f"{variable} holds characters that no key has. Copy the key again.")
    return Endpoint(url, key, variable if key else "", foreign)


def finish_reason(choice: Mapping[str, Any]) -> str:
    return "error" if choice.get("error") else str(choice.get("finish_reason") or "").lower()


class Halted(openai.OpenAIError):
    """Raised in place of a retry once the run has stopped."""


class Connection:
    """Retrying is left to the SDK. These hooks only pace it, watch it and tell it what else is a passing fault."""

    def __init__(self, target: Endpoint, connections: int, rate_limit: float | None, timeout: float, retries: int):
        self.endpoint = target
        self.halted = False
        self.heard = False  # whether the server has ever responded
        self._gap = 60 / rate_limit if rate_limit else 0.0
        self._lock = threading.Lock()
        self._thread = threading.local()
        self._next_slot = 0.0
        self._waits, self._wait_shown = 0, -float(SHOW_WAITS_EVERY_SECONDS)
        limits = type(openai.DEFAULT_CONNECTION_LIMITS)(max_connections=None, max_keepalive_connections=connections)
        hooks: dict[str, list[Any]] = {"request": [self._before_request], "response": [self._after_response]}
        self.client = openai.OpenAI(
            base_url=target.shown,
            default_query=target.query,
            api_key=target.key or "unused",  # the SDK insists on one; it is removed before sending
            timeout=openai.Timeout(timeout, connect=min(timeout, 10)),
            max_retries=retries,
            on_retry=self._before_wait,
            http_client=openai.DefaultHttpxClient(limits=limits, event_hooks=hooks),
        )

    def post(self, body: Mapping[str, Any], completions: list[Any], may_retry: Callable[[Any], bool]) -> None:
        """One call with its retries. Every completion that comes is billed, so each is added to `completions`.

        One that broke off is tried again only if `may_retry` says so of it.
        """
        self._thread.completions, self._thread.may_retry = completions, may_retry
        # The typed `chat.completions.create` spends longer on converting a body than on sending it.
        self.client.post("/chat/completions", body=body, cast_to=bytes)

    def _before_request(self, request: Any) -> None:
        if self.endpoint.foreign:
            signed = "authorization" in request.headers  # not so after a redirect to another host
            for name in [name for name in request.headers if not _NEUTRAL_HEADERS.fullmatch(name)]:
                del request.headers[name]
            if signed and self.endpoint.key:
                request.headers["authorization"] = f"Bearer {self.endpoint.key}"
                if "api-version" in self.endpoint.query:  # Azure's own header
                    request.headers["api-key"] = self.endpoint.key
        elif request.headers.get("authorization") == "Bearer unused":
            del request.headers["authorization"]
        if self._gap:
            with self._lock:
                slot = max(self._next_slot, time.monotonic())
                self._next_slot = slot + self._gap
            time.sleep(max(slot - time.monotonic(), 0))
        if self.halted:
            raise Halted

    def _after_response(self, response: Any) -> None:
        self.heard = True
        if response.status_code == 429 and b"insufficient_quota" in response.read():
            response.headers["x-should-retry"] = "false"
        if response.status_code == 402 and "retry-after" in response.headers:  # credit is held by the calls in flight
            response.headers["x-should-retry"] = "true"
        if response.status_code == 200 and response.request.url.path.endswith("/chat/completions"):
            try:
                completion = json.loads(response.read())
                choice = completion["choices"][0]
                ended = finish_reason(choice)
            except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
                response.status_code = 502
                return
            self._thread.completions.append(completion)
            has_text = isinstance(choice.get("message"), dict) and ended in ENDED_PROPERLY
            if not (has_text or ended in ENDED_SHORT + _ENDED_FOR_GOOD) and self._thread.may_retry(completion):
                response.status_code = 502

    def _before_wait(self, event: Any) -> None:
        with self._lock:
            self._waits += 1
            if event.reason == "connection" and not self.heard and event.attempt >= UNREACHABLE_AFTER_ATTEMPTS:
                self.halted = True
            if self.heard and time.monotonic() - self._wait_shown > SHOW_WAITS_EVERY_SECONDS:
                self._wait_shown = time.monotonic()
                cause = f"HTTP {event.status_code}" if event.reason == "http" else f"a {event.reason} error"
                wait = (
                    f"Waiting {event.planned_delay:.1f} s to retry after {cause} (retry {self._waits:,} of this run)."
                )
                print(wait, file=sys.stderr, flush=True)
