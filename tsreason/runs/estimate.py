"""What a run would still ask and cost, worked out from its plan alone."""

from collections.abc import Sequence
from typing import Any

from tsreason.llm.protocol import Request
from tsreason.llm.spending import Price, estimate_tokens
from tsreason.runs.entrants.entrant import Entrant
from tsreason.runs.entrants.language import DIRECT_TOKENS, LanguageEntrant
from tsreason.runs.plans import ForecastJob, Job, request_key
from tsreason.runs.store import Store

# The length of a reply cannot be known in advance. These stand in for it.
LETTER_TOKENS, REASONED_TOKENS, TOKENS_PER_STEP = 2, 500, 12


def _reply_tokens(job: Job, request: Request) -> int:
    if isinstance(job, ForecastJob):
        return TOKENS_PER_STEP * job.item.target.horizon
    return LETTER_TOKENS if (request.max_tokens or 0) <= DIRECT_TOKENS else REASONED_TOKENS


def estimate(model: Entrant, jobs: Sequence[Job], store: Store | None, price: Price | None) -> dict[str, Any]:
    """One row of a dry run. Retries and a reasoning model's hidden tokens come on top."""
    calls: dict[str, tuple[Job, Request]] = {}
    left = []
    if isinstance(model, LanguageEntrant):
        calls = {request_key(one): (job, model.as_sent(job, one)) for job in jobs for one in job.requests}
        left = [call for key, call in calls.items() if store is None or model.is_due(key, call[1], store)]
    tokens_in = sum(estimate_tokens(request) for _, request in left)
    tokens_out = sum(_reply_tokens(*call) for call in left)
    return {
        "model": model.name,
        "answers": len(jobs),
        "stored": len(calls) - len(left),
        "calls": len(left),
        "tokens_in": tokens_in,
        "tokens_out": tokens_out,
        "cost": price.cost(tokens_in, tokens_out) if price else None,
    }
