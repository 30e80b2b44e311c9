"""Runs sorted by their data, with every answer marked: the arrays that all scores are taken from."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tsreason.analysis.forecasts.scaling import Scaling, scaling
from tsreason.analysis.intervals import Groups
from tsreason.analysis.ladder.strata import Strata
from tsreason.analysis.marking import mark, mark_rcrps, rcrps_weights
from tsreason.analysis.units import groupings
from tsreason.records import TASKS, Answer, Dataset, Floats, ForecastTarget, Question, Run
from tsreason.records.targets.choice import Choice
from tsreason.runs.settings import SAMPLES

Positions = NDArray[np.intp]  # of items in their dataset

ALL = "all"  # stands for the tasks of questions together
COMMON = 10  # items
SET_SIZE = 4  # of a set of open questions
# These take their set out.
LOST = {"failed": "failed", "too_long": "too long", "cut": "cut off at the token limit", "missing": "not asked yet"}


def codes(labels: Iterable[object]) -> Groups:
    """A whole number for each label, in order of first appearance."""
    seen: dict[object, int] = {}
    return np.array([seen.setdefault(label, len(seen)) for label in labels], dtype=np.intp)


@dataclass(frozen=True, eq=False)
class Entry:
    """One model's answers to one dataset. Arrays have a place for every item."""

    name: str  # unique in its report
    model: str  # as typed
    run: str
    settings: Mapping[str, Any]
    answers: Mapping[str, Mapping[int, Answer]]  # by condition, then by the item's position
    marks: Mapping[tuple[str, str], Floats]  # by condition and metric; NaN where the item is not scored
    asked: NDArray[np.bool_]
    left_out: NDArray[np.bool_]  # asked, but its set has a lost answer

    def values(self, condition: str, metric: str) -> Floats:
        found = self.marks.get((condition, metric))
        return np.full(len(self.asked), np.nan) if found is None else found

    def has(self, condition: str, metric: str, items: Positions) -> bool:
        return not np.isnan(self.values(condition, metric)[items]).all()

    @property
    def partial(self) -> bool:
        return bool(self.left_out.any())

    @property
    def is_sample(self) -> bool:
        """Whether its replies were made elsewhere, to some items that need not be whole sets."""
        return bool(self.settings.get("sample"))

    @property
    def samples(self) -> int:
        """How many times it was asked each question."""
        return int(self.settings.get(SAMPLES, 1))

    @cached_property
    def lost(self) -> Counter[str]:
        return Counter(one.status for each in self.answers.values() for one in each.values() if one.status in LOST)


@dataclass(frozen=True, eq=False)
class Board:
    """The entries that share one dataset, and so can be compared."""

    data: Dataset
    entries: list[Entry] = field(default_factory=list)

    @cached_property
    def groups(self) -> Groups:
        """Shaped (items, groupings)."""
        return np.column_stack([codes(labels) for labels in groupings(self.data)])

    @cached_property
    def sets(self) -> Groups:
        return codes(item.set_id or item.id for item in self.data.items)

    @cached_property
    def matched(self) -> NDArray[np.bool_]:
        """Which items are in a set where each option is right equally often. Filtering by item breaks that."""
        rights: dict[int, Counter[int]] = defaultdict(Counter)
        sets = self.sets.tolist()
        claimed = {at: item.target for at, item in self.data.having(Choice).items() if item.traits.matched}
        for at, target in claimed.items():
            rights[sets[at]][target.answer] += 1
        even = {own for own, counts in rights.items() if len(set(counts.values())) == 1}
        whole = [
            at for at, target in claimed.items() if sets[at] in even and len(rights[sets[at]]) == len(target.options)
        ]
        return np.isin(np.arange(len(sets)), whole)

    @cached_property
    def exclusive(self) -> NDArray[np.bool_]:
        """Which items are open questions of a matched set, where no reply is right for two."""
        claimed = (item.traits.matched and not item.target.options for item in self.data.having(Question).values())
        found = np.zeros(len(self.data.items), dtype=bool)
        found[list(self.data.having(Question))] = list(claimed)
        return found & (np.bincount(self.sets)[self.sets] == SET_SIZE)

    def in_whole_sets(self, entry: Entry, condition: str) -> NDArray[np.bool_]:
        """Which questions an entry has a mark for, along with all their siblings.

        The data of a sample may itself lack some siblings, so a set's size is held against what it should be.
        """
        unmarked = np.isnan(entry.values(condition, "accuracy"))
        whole, sizes = ~np.isin(self.sets, self.sets[unmarked]), np.bincount(self.sets)[self.sets]
        for at, item in self.data.having(Question).items():
            if item.traits.level is not None or (entry.is_sample and item.traits.matched):
                whole[at] &= sizes[at] >= (len(item.target.options) or SET_SIZE)
        return whole

    @cached_property
    def chance(self) -> Floats:
        """For each question off the ladder, the score that takes no knowledge of its series.

        Anyone can tell one wording from another, so one that is asked often has a level of its own.
        """
        questions = {at: self.data.items[at] for at in self.questions.tolist()}
        wordings = {text: re.sub(r"\d+", "0", text) for text in {item.question for item in questions.values()}}
        counts = Counter((type(item.target), wordings[item.question]) for item in questions.values())
        alike, found = defaultdict(list), np.full(len(self.data.items), np.nan)
        for at, item in questions.items():
            sort, wording = type(item.target), wordings[item.question]
            alike[sort, wording if counts[sort, wording] >= COMMON else ""].append(at)
        for (sort, _), places in alike.items():
            found[places] = sort.chance([questions[at].target for at in places])
        return found

    @cached_property
    def tasks(self) -> dict[str, Positions]:
        """The items of each task, in the usual order of tasks. The ladder's are not among them."""
        items = np.setdiff1d(np.arange(len(self.data.items)), self.ladder)
        found = self.split([self.data.items[at].task for at in items.tolist()], items)
        return {task: found[task] for task in (*TASKS, *found) if task in found}

    @cached_property
    def questions(self) -> Positions:
        """Those that are judged by accuracy against chance, which leaves out the ladder's."""
        return np.setdiff1d(np.fromiter(self.data.having(Question), np.intp), self.ladder)

    @cached_property
    def ladder(self) -> Positions:
        """The questions that have a level, and are judged by height."""
        questions = self.data.having(Question).items()
        return np.fromiter((at for at, item in questions if item.traits.level is not None), np.intp)

    @cached_property
    def strata(self) -> Strata:
        levels = np.array([item.traits.level or 0 for item in self.data.items], dtype=np.intp)
        return Strata(levels, codes((item.kind, item.traits.level) for item in self.data.items), self.sets)

    @cached_property
    def forecasts(self) -> Positions:
        return np.fromiter(self.data.having(ForecastTarget), np.intp)

    @cached_property
    def question_tasks(self) -> dict[str, Positions]:
        """The tasks of questions, led by all of them together if there are several."""
        tasks = {task: items for task, items in self.tasks.items() if task != "forecast"}
        return {ALL: self.questions, **tasks} if len(tasks) > 1 else tasks

    @cached_property
    def scaling(self) -> Scaling:
        return scaling(self.data)

    @cached_property
    def _rcrps_weights(self) -> Floats:
        return rcrps_weights(self.data)

    def weights(self, metric: str) -> Floats:
        """How much each item counts in a metric's mean."""
        return self._rcrps_weights if metric == "rcrps" else np.ones(len(self.data.items))

    @staticmethod
    def split(labels: Sequence[str], items: Positions) -> dict[str, Positions]:
        """Sort some items by their labels, one for each. A blank label leaves its item out."""
        parts = defaultdict(list)
        for label, position in zip(labels, items.tolist(), strict=True):
            if label:
                parts[label].append(position)
        return {label: np.array(part, dtype=np.intp) for label, part in parts.items()}

    def conditions(self, entry: Entry, items: Positions) -> list[str]:
        """The conditions under which an entry was asked any of these items, which are all of one sort."""
        usual = self.data.items[items[0]].target.conditions
        listed = items.tolist()
        return [name for name in usual if not entry.answers.get(name, {}).keys().isdisjoint(listed)]

    def first_of(self, *models: str) -> Entry | None:
        """The entry of the first of these models that is on the board."""
        return next((entry for model in models for entry in self.entries if entry.model == model), None)

    def add(self, name: str, run: str, settings: Mapping[str, Any], answers: Iterable[Answer]) -> None:
        """Mark a model's answers. An entry that several runs repeat, such as a baseline, is kept once."""
        positions = {item.id: position for position, item in enumerate(self.data.items)}
        sorted_answers: dict[str, dict[int, Answer]] = defaultdict(dict)
        asked, lost, waiting = np.zeros((3, len(positions)), dtype=bool)
        for answer in answers:
            position = positions[answer.item_id]
            if answer.status not in LOST and self.data.items[position].task == "forecast":
                answer = _checked_forecast(answer)
            elif answer.probabilities and not math.isfinite(sum(answer.probabilities)):
                answer = replace(answer, probabilities=None)
            sorted_answers[answer.condition][position] = answer
            asked[position] = True
            if answer.status in LOST:
                lost[position] = True
                waiting[position] |= answer.status == "missing"
        left_out = asked & np.isin(self.sets, self.sets[lost])
        marks: dict[tuple[str, str], Floats] = {}
        for condition, given in sorted_answers.items():
            # A height needs no other condition, so on the ladder a loss under `blind` leaves `series` as it is.
            out, lost_here = left_out.copy(), [at for at, answer in given.items() if answer.status in LOST]
            out[self.ladder] = np.isin(self.sets[self.ladder], self.sets[lost_here])
            kept = {position: answer for position, answer in given.items() if not out[position]}
            found = mark(self.data, self.scaling, kept, settings.get(SAMPLES, 1))
            marks |= {(condition, metric): values for metric, values in found.items()}
            if not np.isnan(self._rcrps_weights).all():
                tried = {position: answer for position, answer in given.items() if not waiting[position]}
                marks[condition, "rcrps"] = mark_rcrps(self.data, tried)
        entry = Entry(name, name, run, settings, dict(sorted_answers), marks, asked, left_out)
        if not any(_same(entry, other) for other in self.entries):
            self.entries.append(entry)


def _checked_forecast(answer: Answer) -> Answer:
    """A forecast with holes would have no error, and so would leave the scores unnoticed."""
    if answer.quantiles is not None and np.isfinite(answer.quantiles).all():
        return answer
    return replace(answer, status="failed", quantiles=None, reply="The forecast is not made of finite numbers.")


def _same(first: Entry, second: Entry) -> bool:
    return (
        (first.name, first.settings, first.lost) == (second.name, second.settings, second.lost)
        and first.marks.keys() == second.marks.keys()
        and all(np.array_equal(values, second.marks[key], equal_nan=True) for key, values in first.marks.items())
    )


def boards_of(runs: Sequence[Run]) -> list[Board]:
    """One board for each distinct dataset."""
    boards: dict[str, Board] = {}
    for run in runs:
        by_model = defaultdict(list)
        for answer in run.answers:
            by_model[answer.model].append(answer)
        board = boards.setdefault(run.data.fingerprint, Board(run.data))
        for model, answers in by_model.items():
            board.add(model, run.name, run.models.get(model, {}), answers)
    return list(boards.values())


def name_apart(boards: Sequence[Board]) -> None:
    """Entries keep their names as typed, with the run's name added where two would be alike."""
    uses = Counter(entry.name for board in boards for entry in board.entries)
    taken: Counter[str] = Counter()

    def renamed(entry: Entry) -> Entry:
        name = entry.name if uses[entry.name] == 1 else f"{entry.name} ({entry.run})"
        taken[name] += 1
        return replace(entry, name=name if taken[name] == 1 else f"{name} #{taken[name]}")

    for board in boards:
        board.entries[:] = map(renamed, board.entries)
