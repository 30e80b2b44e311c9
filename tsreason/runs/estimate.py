"""What a run would still ask and cost, worked out from its plan alone."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from tsreason.llm.protocol import Request
from tsreason.llm.spending import Price, estimate_tokens
from tsreason.runs.answers import Reader
from tsreason.runs.entrants.entrant import Entrant
from tsreason.runs.entrants.language.entrant import LanguageEntrant
from tsreason.runs.entrants.language.speaker import DIRECT_TOKENS
from tsreason.runs.ladder import climb
from tsreason.runs.ladder.stages import Course, plan
from tsreason.runs.plans import ForecastJob, Job
from tsreason.runs.settings import Settings
from tsreason.runs.store import Store

# The length of a reply cannot be known in advance. These stand in for it.
LETTER_TOKENS, REASONED_TOKENS, TOKENS_PER_STEP = 2, 500, 12
SENTENCE_TOKENS, CHARACTERS_PER_TOKEN = 30, 2  # an open answer comes with some words, and is mostly numbers and commas


def _reply_tokens(job: Job, request: Request) -> int:
    if isinstance(job, ForecastJob):
        return TOKENS_PER_STEP * job.item.target.horizon
    is_direct, target = request.opening or (request.max_tokens or 0) <= DIRECT_TOKENS, job.item.target
    if target.labels:
        return LETTER_TOKENS if is_direct else REASONED_TOKENS
    return (SENTENCE_TOKENS if is_direct else REASONED_TOKENS) + len(target.right_reply) // CHARACTERS_PER_TOKEN


def _figures(
    model: Entrant, jobs: Sequence[Job], store: Store | None, price: Price | None, counted: set[str]
) -> dict[str, Any]:
    """`counted` has the keys of the calls in earlier rows, and gains these."""
    calls: dict[str, tuple[Job, Request]] = {}
    left = []
    if isinstance(model, LanguageEntrant):
        calls = {key: (job, request) for job in jobs for key, request in model.first_calls(job).items()}
        calls = {key: call for key, call in calls.items() if key not in counted}
        counted.update(calls)
        left = [call for key, call in calls.items() if store is None or model.is_due(key, call[1], store)]
    tokens_in = sum(estimate_tokens(request) for _, request in left)
    tokens_out = sum(_reply_tokens(*call) for call in left)
    return {
        "answers": len(jobs),
        "stored": len(calls) - len(left),
        "calls": len(left),
        "tokens_in": tokens_in,
        "tokens_out": tokens_out,
        "cost": price.cost(tokens_in, tokens_out) if price else None,
    }


def _jobs_ahead(course: Course, store: Store | None, stored: Settings) -> list[Job]:
    """Every level, but for those that stored replies have ruled out."""
    jobs = [*course.opening, *plan(course.model, [asked for stage in course.later for asked in stage])]
    if store is None or not course.stops_early:
        return jobs
    items = {job.item.id: job.item for job in jobs}
    not_due = climb.not_due(items.values(), Reader(course.model.name, store, stored).judged(jobs))
    return [job for job in jobs if not_due.get(job.item.id) != "unreached"]


def estimate(
    course: Course, store: Store | None, stored: Settings, price: Price | None, by_level: bool
) -> list[dict[str, Any]]:
    """A model's row of a dry run, or one for each level. Retries, tool turns and hidden reasoning come on top."""
    model, jobs, counted = course.model, _jobs_ahead(course, store, stored), set[str]()
    if not by_level:
        return [{"model": model.name, **_figures(model, jobs, store, price, counted)}]
    levels: dict[int | None, list[Job]] = defaultdict(list)
    for job in jobs:
        levels[job.item.traits.level].append(job)
    return [
        {"model": model.name, "level": level, **_figures(model, levels[level], store, price, counted)}
        for level in sorted(levels, key=lambda level: -1 if level is None else level)
    ]
