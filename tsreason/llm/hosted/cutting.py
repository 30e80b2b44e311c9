"""Noticing a server that cuts long prompts without a word, as Ollama does.

The only sign is its count of the prompt's tokens, which sticks at one number. Where a count could be that number, the
prompt is sent once more with some words added. A count that does not grow with them is stuck.
"""

import re
from dataclasses import replace

from tsreason.llm.protocol import Reply, Request
from tsreason.llm.spending import IMAGE_TOKENS
from tsreason.records import Prompt

ADDED_WORDS = 64
SMALLEST_CONTEXT = 512
NEAR = 3  # servers cut to the context or to half of it, give or take a few tokens
TEMPLATE_TOKENS = 64  # the most that a chat template is taken to add
LONGER = 1.3  # a prompt this much longer than one that was read whole, with the same count, is checked anew

_COARSEST = re.compile(r"\w+|[^\w\s]+")  # no tokenizer joins two of these
_FINEST = re.compile(r" ?[a-zA-Z]{1,4}|.", re.S)  # and none cuts English and numbers much finer


def _text(request: Request) -> str:
    return request.prompt.text + request.prompt.tool_text


def is_too_few(count: int, request: Request) -> bool:
    """Whether a count could be a context's size, and no tokenizer could make so few tokens of the prompt."""
    text = _text(request)
    return SMALLEST_CONTEXT - NEAR <= count < len(text) and count < 0.9 * len(_COARSEST.findall(text))


def _is_round(count: int) -> bool:
    near_binary = count >= SMALLEST_CONTEXT - NEAR and (count + NEAR) % SMALLEST_CONTEXT <= 2 * NEAR
    near_thousands = count >= 2000 - NEAR and (count + NEAR) % 1000 <= 2 * NEAR
    return near_binary or near_thousands


def _most_tokens(request: Request) -> int:
    text = _text(request) + "".join(map(str, request.tools))
    return len(_FINEST.findall(text)) + TEMPLATE_TOKENS + 4 * IMAGE_TOKENS * len(request.prompt.images)


def lengthened(request: Request) -> Request:
    first, *later = request.prompt.messages
    return replace(request, prompt=Prompt((replace(first, parts=(*first.parts, " and" * ADDED_WORDS)), *later)))


def as_too_long(reply: Reply, count: int) -> Reply:
    """A reply to a prompt that was cut to `count` tokens. It is no answer, and keeps its cost."""
    reason = (
        f"The server read only {count:,} tokens of a longer prompt. Raise its context length "
        "(for Ollama, OLLAMA_CONTEXT_LENGTH or the model's num_ctx)."
    )
    return replace(reply, status="too_long", text=reason, logprobs=None)


class Counts:
    """What is known of one server's counts, so that each is checked once."""

    def __init__(self) -> None:
        self.stuck: set[int] = set()
        self._longest_whole: dict[int, int] = {}  # by count: the characters of a prompt that was read whole

    def needs_check(self, count: int, request: Request) -> bool:
        if count in self.stuck or len(_text(request)) <= LONGER * self._longest_whole.get(count, 0):
            return False
        return is_too_few(count, request) or (_is_round(count) and count <= _most_tokens(request))

    def learn(self, count: int, request: Request, lengthened_count: int | None) -> None:
        """`lengthened_count` is None if the server refused the longer prompt, which shows that it does not cut."""
        if lengthened_count is not None and abs(lengthened_count - count) < ADDED_WORDS / 2:
            self.stuck.add(count)
        else:
            self._longest_whole[count] = len(_text(request))
