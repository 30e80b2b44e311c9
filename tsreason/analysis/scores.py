"""The scores of each model, task and condition, and their paired differences from the controls."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from tsreason.analysis import intervals, samples
from tsreason.analysis.boards import LOST, Board, Entry, Positions
from tsreason.analysis.intervals import Estimate
from tsreason.analysis.ladder.strata import Mask
from tsreason.records import Floats

RATES = ("accuracy", "unparsed", "coverage", samples.MAJORITY, "pass@")
IN_OWN_UNIT = ("mae", "mse")
FORECAST_METRICS = ("mae", "mse", "mase", "crps", "rcrps", "coverage", "unparsed")


@dataclass(frozen=True)
class Score:
    """One estimate and what it is of. Fields that do not apply are blank."""

    model: str
    task: str
    condition: str
    metric: str
    estimate: Estimate
    by: str = ""  # what the items were sorted by, such as "skill"
    level: str = ""  # and which of them these are, such as "trend"
    against: str = ""  # the other side of a paired comparison
    stretch: str = ""  # of a forecast's horizon: "whole" or "affected"
    chance: float = math.nan


def estimate(board: Board, entry: Entry, condition: str, metric: str, items: Positions) -> Estimate:
    values, groups = entry.values(condition, metric)[items], board.groups[items]
    if metric.startswith(RATES):
        return intervals.rate(values, groups)
    found = intervals.mean_error(values, groups, board.weights(metric)[items])
    if metric in IN_OWN_UNIT and len({board.data.series[board.data.items[at].series_ids[0]].unit for at in items}) > 1:
        return Estimate(found.value, n=found.n)  # a mean of litres and degrees estimates nothing
    return found


def accuracy(
    board: Board, entry: Entry, condition: str, task: str, items: Positions, by: str = "", level: str = ""
) -> Score:
    """Accuracy, beside the chance level of the very items that were scored."""
    scored = items[~np.isnan(entry.values(condition, "accuracy")[items])]
    chance = float(board.chance[scored].mean()) if len(scored) else math.nan
    found = estimate(board, entry, condition, "accuracy", scored)
    return Score(entry.name, task, condition, "accuracy", found, by, level, chance=chance)


def _right_by_try(board: Board, entry: Entry, condition: str, items: Positions) -> Floats:
    """Shaped (samples, items)."""
    right = np.tile(entry.values(condition, "accuracy")[items], (entry.samples, 1))
    for column in np.flatnonzero((right[0] > 0) & (right[0] < 1)).tolist():
        position = int(items[column])
        right[:, column] = np.equal(entry.answers[condition][position].scores(board.data.items[position].target), 1)
    return right


def over_samples(board: Board, entry: Entry, condition: str, items: Positions) -> dict[str, Estimate]:
    """The majority vote and pass@k, if questions were asked more than once."""
    return {metric: estimate(board, entry, condition, metric, items) for metric in samples.metrics(entry.samples)}


def set_accuracy(board: Board, entry: Entry, condition: str, items: Positions) -> Estimate:
    """The share of whole sets that have every member right. The n-th samples of a set are one try at it."""
    _, firsts, sets = np.unique(board.sets[items], return_index=True, return_inverse=True)
    wrong = [np.bincount(sets, 1 - right) for right in _right_by_try(board, entry, condition, items)]
    whole = board.in_whole_sets(entry, condition)[items[firsts]]
    return intervals.rate(np.where(whole, np.mean(np.equal(wrong, 0), axis=0), np.nan), board.groups[items[firsts]])


def losses(entry: Entry, condition: str, items: Positions, left_out: Mask) -> Iterator[tuple[str, Estimate]]:
    """Shares of the planned items. They are counts of what happened, so they have no uncertainty."""
    answers = entry.answers[condition]
    planned = [position for position in items.tolist() if position in answers]
    counts = {"partial": int(left_out[planned].sum())}
    counts |= {status: sum(answers[position].status == status for position in planned) for status in LOST}
    for metric, count in counts.items():
        if count:
            share = count / len(planned)
            yield metric, Estimate(share, share, share, len(planned))


def scores(board: Board) -> Iterator[Score]:
    """Every metric of every entry, task and condition, and of the tasks of questions together."""
    for entry in board.entries:
        for task, items in (board.question_tasks | board.tasks).items():
            for condition in board.conditions(entry, items):
                if task == "forecast":
                    found = {
                        metric: estimate(board, entry, condition, metric, items)
                        for metric in FORECAST_METRICS
                        if (condition, metric) in entry.marks
                    }
                else:
                    if (right := accuracy(board, entry, condition, task, items)).estimate.n:
                        yield right
                    found = {
                        "set_accuracy": set_accuracy(board, entry, condition, items),
                        "unparsed": estimate(board, entry, condition, "unparsed", items),
                        **over_samples(board, entry, condition, items),
                    }
                if entry.partial:
                    found.update(losses(entry, condition, items, entry.left_out))
                yield from (Score(entry.name, task, condition, name, one) for name, one in found.items() if one.n)


def controls(board: Board) -> Iterator[Score]:
    """Accuracy under `series` less that under each control, item by item."""
    for entry in board.entries:
        for task, items in board.question_tasks.items():
            seeing = entry.values("series", "accuracy")[items]
            for control in board.conditions(entry, items):
                found = intervals.rate_difference(seeing, entry.values(control, "accuracy")[items], board.groups[items])
                if control != "series" and found.n:
                    yield Score(entry.name, task, "series", "accuracy_difference", found, against=control)
