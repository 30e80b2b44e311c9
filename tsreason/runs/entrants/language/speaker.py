"""A language model that is loaded once it is needed, so that planning alone costs nothing."""

from functools import cached_property
from typing import Any

from tsreason.llm.protocol import Model, Request
from tsreason.llm.registry import declared_scoring, load_model
from tsreason.llm.spending import Budget, Price
from tsreason.options.evaluation import Backend
from tsreason.runs.conversations import Asker
from tsreason.runs.entrants.language import trial
from tsreason.runs.settings import token_limit
from tsreason.runs.store import Store

# A local model's limits when the user sets none: for a direct answer, and for one with reasoning.
DIRECT_TOKENS, REASONING_TOKENS = 256, 4096


class Speaker:
    """The rows of one model share it, and so its weights."""

    def __init__(
        self, source: object, backend: Backend, price: Price | None = None, budget: Budget | None = None
    ) -> None:
        self.backend = backend
        self._source, self._price, self._budget = source, price, budget

    @cached_property
    def model(self) -> Model:
        return load_model(self._source, self.backend, self._price, self._budget)

    @cached_property
    def is_local(self) -> bool:
        declared = declared_scoring(self._source)
        return self.model.scores_labels if declared is None else declared

    @cached_property
    def scores_texts(self) -> bool:
        declared = declared_scoring(self._source)
        return self.model.scores_texts if declared is None else declared

    @cached_property
    def may_think(self) -> bool:
        return self.is_local and self.model.may_think

    @cached_property
    def trial(self) -> dict[str, Any]:
        return trial.hold(self.model)

    def asker(self, name: str, store: Store) -> Asker:
        return Asker(name, self.model, store, self.is_due)

    def is_due(self, key: str, sent: Request, store: Store) -> bool:
        """A reply that was cut off is not asked for again under the same limit, unless that is a server's own."""
        earlier = store.reply(key)
        if earlier is None or earlier.status != "cut":
            return not store.replies.answered(key)
        chosen = {"max_tokens": self.backend.max_tokens, "parameters": self.backend.params}
        limit = sent.max_tokens if self.is_local else token_limit(chosen)
        return limit is None or earlier.tokens_out < limit
