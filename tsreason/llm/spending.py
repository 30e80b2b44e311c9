"""Tokens, what they cost, and the budget that stops a hosted run."""

import json
import math
import re
import threading
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache

from tsreason.errors import InputError
from tsreason.llm.protocol import Reply, Request
from tsreason.options.evaluation import Spending

BATCH_NOTES = "batch-*.json"  # in a run's folder: calls that are paid for and not yet answered
BUDGET_SPENT = "The budget is spent, and a higher one lets the run go on."
IMAGE_TOKENS = 800
CHAT_TOKENS = 7  # the chat format's own
_NOTHING = (math.inf, 0.0, 0.0)  # reserved
# Roughly how hosted tokenizers cut text: a word takes its leading space, and a number goes three digits at a time.
_PIECES = re.compile(r" ?[^\W\d_]{1,9}|\d{1,3}| ?[^\w\s]{1,2}|\s+|_")


@lru_cache(maxsize=256)
def _count(text: str) -> int:
    return len(_PIECES.findall(text))


def estimate_tokens(request: Request) -> int:
    """A request's input tokens, judged without the model's tokenizer."""
    prompt = request.prompt
    texts = [prompt.prefix, prompt.question, *([json.dumps(request.tools), prompt.tool_text] if request.tools else [])]
    return CHAT_TOKENS + sum(map(_count, texts)) + IMAGE_TOKENS * len(prompt.images)


@dataclass(frozen=True)
class Price:
    """Per million tokens. The user states it, since any table of ours would go stale."""

    input: float = 0.0
    output: float = 0.0
    cached: float | None = None  # input that the server's prefix cache held

    @classmethod
    def of(cls, figures: Sequence[float | str]) -> "Price":
        try:
            numbers = [float(figure) for figure in figures]
        except (TypeError, ValueError):
            numbers = []
        if len(numbers) not in (2, 3) or not all(0 <= number < math.inf for number in numbers):
            raise InputError("--price takes the price of a million input and output tokens, such as 2.5,10.")
        return cls(*numbers)

    def cost(self, tokens_in: float, tokens_out: float, cached: int = 0) -> float:
        saving = 0.0 if self.cached is None else cached * (self.input - self.cached)
        return (tokens_in * self.input + tokens_out * self.output - saving) / 1e6


def price_and_budget(spending: Spending, processes: int = 1) -> "tuple[Price | None, Budget | None]":
    price = None if spending.price is None else Price.of(spending.price)
    is_limited = spending.budget or spending.token_budget
    return price, Budget(spending.budget, spending.token_budget, price, processes) if is_limited else None


class Budget:
    """Admits a call only while what is spent, and what the calls in flight may come to, stays within the limits."""

    def __init__(self, money: float | None, tokens: int | None, price: Price | None, processes: int = 1) -> None:
        """Each of several processes keeps to an equal part."""
        if money is not None and price is None:
            raise InputError("--budget needs --price, the price of a million input and output tokens.")
        self._price, self._processes = price or Price(), processes
        self._money_left = (money or math.inf) / processes
        self._tokens_left = (tokens or math.inf) / processes
        self._reserved: dict[int, tuple[float, float, float]] = {}  # by call: estimated input, tokens, money
        self._input_ratio = 1.0  # the most that real input tokens have exceeded their estimate
        self._most_in = self._most_out = 0  # in any one call so far
        self._lock = threading.Lock()  # retries are admitted from the calls' own threads
        self._measured = 0  # calls whose real tokens are known

    def _charge(self, reply: Reply, part: float) -> None:
        self._tokens_left -= part * (reply.tokens_in + reply.tokens_out)
        self._money_left -= part * (reply.cost or self._price.cost(reply.tokens_in, reply.tokens_out))
        self._most_in, self._most_out = max(self._most_in, reply.tokens_in), max(self._most_out, reply.tokens_out)

    def charge_earlier(self, replies: Iterable[Reply]) -> None:
        """The budget is the run's, so a resumed command does not get it anew."""
        for reply in replies:
            self._charge(reply, 1 / self._processes)

    def admit(self, call: int, request: Request, max_tokens: int | None, start_slowly: bool = True) -> bool:
        """With `start_slowly`, no more calls are in flight than have returned, so few can be dearer than all before."""
        if start_slowly and len(self._reserved) >= max(self._measured, 1):
            return False
        estimate = estimate_tokens(request)
        # Some services do not hold hidden reasoning to the limit.
        tokens_in, tokens_out = max(estimate * self._input_ratio, self._most_in), max(max_tokens or 0, self._most_out)
        return self._reserve(call, estimate, tokens_in + tokens_out, self._price.cost(tokens_in, tokens_out))

    def admit_retry(self, call: int, billed: Reply) -> bool:
        """Another try at a call, whose last try was billed and gave no answer."""
        return self._reserve(call, math.inf, billed.tokens_in + billed.tokens_out, billed.cost)

    def _reserve(self, call: int, estimate: float, tokens: float, money: float) -> bool:
        with self._lock:
            if tokens > self._tokens_left or money > self._money_left:
                return False
            _, held_tokens, held_money = self._reserved.get(call, _NOTHING)
            self._reserved[call] = estimate, held_tokens + tokens, held_money + money
            self._tokens_left -= tokens
            self._money_left -= money
            return True

    def settle(self, call: int, reply: Reply) -> None:
        """A call that an earlier command submitted in a batch has nothing reserved."""
        with self._lock:
            estimate, tokens, money = self._reserved.pop(call, _NOTHING)
            self._tokens_left += tokens
            self._money_left += money
            self._charge(reply, 1)
        self._input_ratio = max(self._input_ratio, reply.tokens_in / estimate)
        self._measured += reply.tokens_in > 0
