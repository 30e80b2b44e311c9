"""Paired tests between the models on one board, and the leaderboard that follows from them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from tsreason.analysis import intervals
from tsreason.analysis.boards import Board, Entry, Positions
from tsreason.analysis.forecasts import benefit
from tsreason.analysis.obstacles import borrows_history, obstacle
from tsreason.analysis.scores import Score, accuracy, estimate


@dataclass(frozen=True)
class Comparison:
    """How far `score.model` is ahead of `score.against`, on the items that both have scores for."""

    score: Score
    p_holm: float  # allows for the other pairs of the same task and condition

    @property
    def winner(self) -> str:
        if not self.p_holm < intervals.ALPHA:
            return ""
        return self.score.model if self.score.estimate.value > 0 else self.score.against


@dataclass(frozen=True)
class Standing:
    """A line of the leaderboard."""

    score: Score
    rank: int | None  # see `ranks`; None unless every score is its own


def _holm(found: Sequence[Score]) -> Iterator[Comparison]:
    p = np.nan_to_num([score.estimate.p for score in found], nan=1.0)
    order = np.argsort(p)
    p[order] = np.minimum(np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1)), 1.0)
    return map(Comparison, found, p.tolist())


def _standings(board: Board, task: str, condition: str, items: Positions) -> list[tuple[Entry, Score]]:
    """The entries that have a score, best first. The oracle is told the truth, so it does not compete."""
    if task == "forecast":
        metric = benefit.main_metric(board)
        entries = [e for e in board.entries if e.model != benefit.ORACLE and e.has(condition, metric, items)]
        entries = [entry for entry in entries if not (condition == "history" and borrows_history(entry))]
        found = [Score(e.name, task, condition, metric, estimate(board, e, condition, metric, items)) for e in entries]
    else:
        entries = [entry for entry in board.entries if entry.has(condition, "accuracy", items)]
        found = [accuracy(board, entry, condition, task, items) for entry in entries]
    sign = 1 if task == "forecast" else -1
    return sorted(zip(entries, found, strict=True), key=lambda pair: sign * pair[1].estimate.value)


def lead(board: Board, first: Entry, second: Entry, task: str, condition: str, items: Positions) -> Score:
    """How far one entry is ahead of another: in accuracy, or by the share of the other's error that it avoids."""
    if task == "forecast":
        metric = benefit.main_metric(board)
        ours, theirs = (benefit.errors(board, entry, condition, metric) for entry in (first, second))
        found, metric = benefit.gain(board, theirs, ours, items), f"{metric}_gain"
    else:
        ours, theirs = (entry.values(condition, "accuracy")[items] for entry in (first, second))
        found, metric = intervals.rate_difference(ours, theirs, board.groups[items]), "accuracy_difference"
    return Score(first.name, task, condition, metric, found, against=second.name)


def _has_every_item(entry: Entry, condition: str, items: Positions) -> bool:
    return entry.answers[condition].keys() >= set(items.tolist()) and not entry.left_out[items].any()


def ranks(field: Sequence[Score], leads: Sequence[Score], ranked: set[str]) -> tuple[list[Standing], list[Comparison]]:
    """A rank is one more than the number of ranked models that beat it, and never above that of a better score.

    Without that floor, a model so erratic that no test can tell it from any other would rank first. `field` is in the
    order of the leaderboard, and `leads` are of a better score over a worse.
    """
    tests = list(_holm([score for score in leads if score.estimate.n]))
    defeats = [t.score.against for t in tests if t.winner == t.score.model and t.winner in ranked]
    standings, rank = [], 1
    for score in field:
        if score.model in ranked:
            rank = max(rank, 1 + defeats.count(score.model))
        standings.append(Standing(score, rank if score.model in ranked else None))
    return standings, tests


def ranking(board: Board) -> tuple[list[Standing], list[Comparison]]:
    contests = [(task, "series", items) for task, items in board.question_tasks.items()]
    if len(board.forecasts):
        contests += [("forecast", condition, board.forecasts) for condition in ("history", "caption")]
    standings: list[Standing] = []
    comparisons: list[Comparison] = []
    for task, condition, items in contests:
        field = _standings(board, task, condition, items)
        own = [entry for entry, _ in field if not obstacle(board, entry, condition, items)]
        leads = [lead(board, first, second, task, condition, items) for first, second in combinations(own, 2)]
        ranked = {entry.name for entry in own if _has_every_item(entry, condition, items)}
        places, tests = ranks([score for _, score in sorted(field, key=lambda pair: pair[0] not in own)], leads, ranked)
        standings += places
        comparisons += tests
    return standings, comparisons
