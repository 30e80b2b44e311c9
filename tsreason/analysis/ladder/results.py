"""Everything that analysis finds on the ladder items of one board."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from tsreason.analysis import ranking, scores
from tsreason.analysis.boards import ALL, Board, Entry, Positions
from tsreason.analysis.intervals import Estimate
from tsreason.analysis.ladder import climbs
from tsreason.analysis.ladder.heights import Scored, scored
from tsreason.analysis.ladder.strata import cell_means
from tsreason.analysis.scores import Score
from tsreason.analysis.verdicts import Verdict

OBSERVER = "solver"
SIBLINGS = "siblings"  # the control that needs no call: see `analysis.siblings`
APART = "ladder"  # the task of rows that would clash with those of a board's other questions


@dataclass(frozen=True)
class Step:
    """A score at one level: of one kind, or averaged over the kinds there."""

    level: int
    estimate: Estimate  # blank unless a cell was scored
    cells: int
    unreached: int
    taken_out: int

    @property
    def asked(self) -> int:
        return self.cells - self.unreached - self.taken_out


@dataclass(frozen=True)
class Climb:
    """One entry under one condition."""

    model: str
    condition: str
    height: Estimate
    steps: list[Step]  # one for each level that the height covers
    by_kind: dict[str, list[Step]]

    @property
    def is_lower_bound(self) -> bool:
        return any(step.taken_out for step in self.steps)


@dataclass(frozen=True)
class Spending:
    """What one level cost an entry, under all conditions together."""

    model: str
    level: int
    answers: int
    tokens_in: int
    tokens_out: int
    cost: float


@dataclass(frozen=True, eq=False)
class Ladder:
    """It is empty for a board with no ladder items."""

    observers: set[str]
    climbs: dict[tuple[str, str], Climb]  # by entry and condition
    scores: list[Score]
    controls: list[Score]
    breakdowns: list[Score]
    standings: list[ranking.Standing]
    comparisons: list[ranking.Comparison]
    spending: list[Spending]
    verdicts: list[Verdict]
    cautions: list[str]


def _by(board: Board, field: str) -> dict[str, Positions]:
    return board.split([getattr(board.data.items[at], field) for at in board.ladder.tolist()], board.ladder)


def _step(level: int, own: Scored, estimate: Estimate) -> Step:
    cells = (len(np.unique(own.strata.cells[mask])) for mask in (own.planned, own.planned & ~own.asked, own.taken_out))
    return Step(level, estimate if (own.asked & ~own.lost).any() else Estimate(), *cells)


def _climb(board: Board, entry: Entry, condition: str) -> Climb:
    own = scored(board, entry, condition)
    means = cell_means(own.strata, own.where(own.asked).values)
    by_kind: dict[str, list[Step]] = {}
    for kind, items in _by(board, "kind").items():
        of_kind = own.among(items)
        for level in of_kind.levels:
            cell = of_kind.at(level)
            mean = means.get(int(cell.strata.cells[cell.planned][0]), Estimate())
            by_kind.setdefault(kind, []).append(_step(level, cell, mean))
    steps = [_step(level, own.at(level), own.at(level).height()) for level in own.levels]
    return Climb(entry.name, condition, own.height(), steps, by_kind)


def _scores(board: Board, entry: Entry, condition: str) -> Iterator[Score]:
    own, tasks = scored(board, entry, condition), {ALL: board.ladder} | _by(board, "task")
    yield Score(entry.name, ALL, condition, "height", own.height())
    for task, items in tasks.items():
        yield Score(entry.name, task, condition, "score", own.among(items).mean())
    for task, items in ({APART: board.ladder} if len(board.questions) else tasks).items():
        found = {
            "accuracy": scores.estimate(board, entry, condition, "accuracy", items),
            "set_accuracy": scores.set_accuracy(board, entry, condition, items),
            "unparsed": scores.estimate(board, entry, condition, "unparsed", items),
            **scores.over_samples(board, entry, condition, items),
        }
        found.update(scores.losses(entry, condition, items[own.asked[items]], own.lost))
        yield from (Score(entry.name, task, condition, metric, one) for metric, one in found.items())


def _breakdowns(board: Board, entry: Entry, climb: Climb) -> Iterator[Score]:
    own = scored(board, entry, climb.condition)
    for step in climb.steps:
        yield Score(entry.name, ALL, climb.condition, "score", step.estimate, "level", str(step.level))
    for by in ("task", "kind"):
        for name, items in _by(board, by).items():
            yield Score(entry.name, ALL, climb.condition, "height", own.among(items).height(), by, name)


def _controls(board: Board, entry: Entry) -> Iterator[Score]:
    """The score under `series` less that under each control: in height, over all items, and at each level."""
    others = {name: scored(board, entry, name) for name in board.conditions(entry, board.ladder) if name != "series"}
    for control, other in (others | {SIBLINGS: climbs.on_siblings(board, entry)}).items():
        lead = scored(board, entry).less(other)
        yield Score(entry.name, ALL, "series", "height_difference", lead.height(), against=control)
        yield Score(entry.name, ALL, "series", "score_difference", lead.mean(), against=control)
        for level in (level for level in lead.levels if lead.at(level).asked.any()):
            found = lead.at(level).height()
            yield Score(entry.name, ALL, "series", "score_difference", found, "level", str(level), control)


def _ranking(board: Board, entries: list[Entry]) -> tuple[list[ranking.Standing], list[ranking.Comparison]]:
    """The observer knows the laws, so it does not compete. Its row comes last."""
    own = {entry.name: scored(board, entry) for entry in entries}
    heights = {name: Score(name, ALL, "series", "height", one.height()) for name, one in own.items()}
    best_first = sorted(entries, key=lambda entry: -np.nan_to_num(heights[entry.name].estimate.value))
    rivals = [entry.name for entry in best_first if entry.model != OBSERVER and not climbs.obstacle(board, entry)]
    leads = [
        Score(first, ALL, "series", "height_difference", own[first].less(own[second]).height(), against=second)
        for first, second in combinations(rivals, 2)
    ]
    ranked = {name for name in rivals if not np.isnan(own[name].values[board.ladder]).any()}
    listed = sorted(best_first, key=lambda entry: (entry.model == OBSERVER, entry.name not in rivals))
    return ranking.ranks([heights[entry.name] for entry in listed], leads, ranked)


def _spending(board: Board, entry: Entry) -> Iterator[Spending]:
    made = [
        (board.data.items[position].traits.level, answer)
        for answers in entry.answers.values()
        for position, answer in answers.items()
        if answer.status not in ("unreached", "missing")
    ]
    for level in sorted({level for level, _ in made if level is not None}):
        answers = [answer for at, answer in made if at == level]
        tokens = sum(answer.tokens_in for answer in answers), sum(answer.tokens_out for answer in answers)
        yield Spending(entry.name, level, len(answers), *tokens, sum(answer.cost for answer in answers))


def analyse_ladder(board: Board) -> Ladder:
    entries = board.entries if len(board.ladder) else []
    asked = [(entry, condition) for entry in entries for condition in board.conditions(entry, board.ladder)]
    seeing = [entry for entry, condition in asked if condition == "series"]
    found = {(entry.name, condition): _climb(board, entry, condition) for entry, condition in asked}
    breakdowns = (one for entry, condition in asked for one in _breakdowns(board, entry, found[entry.name, condition]))
    standings, comparisons = _ranking(board, seeing)
    task = APART if len(board.questions) else ALL
    return Ladder(
        observers={entry.name for entry in entries if entry.model == OBSERVER},
        climbs=found,
        scores=[one for entry, condition in asked for one in _scores(board, entry, condition) if one.estimate.n],
        controls=[one for entry in seeing for one in _controls(board, entry) if one.estimate.n],
        breakdowns=[one for one in breakdowns if one.estimate.n],
        standings=standings,
        comparisons=comparisons,
        spending=[one for entry in entries for one in _spending(board, entry)],
        verdicts=[Verdict(entry.name, task, "series", *climbs.judge(board, entry)) for entry in seeing],
        cautions=[one for entry in entries for one in climbs.cautions(board, entry)],
    )
