"""Results as rows of plain values: the CSV files of a report, and its DataFrames."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from tsreason.analysis.boards import ALL, LOST
from tsreason.analysis.results import Results
from tsreason.analysis.scores import Score
from tsreason.records import Item, Question

Row = dict[str, Any]


@dataclass(frozen=True)
class Frame:
    columns: str
    find: Callable[[Results], Iterable[Row]]
    marked: bool = True  # each row ends by saying whether it is partial, and which data it is of
    on_ladder: str = ""  # further columns, in a report that has ladder items

    def header(self, boards: Sequence[Results]) -> list[str]:
        has_ladder = any(len(results.board.ladder) for results in boards)
        has_sample = any(entry.is_sample for results in boards for entry in results.board.entries)
        marks = ["sample"] * has_sample + ["partial", "data"]
        return self.columns.split() + self.on_ladder.split() * has_ladder + marks * self.marked

    def rows(self, boards: Sequence[Results]) -> Iterator[list[Any]]:
        header = self.header(boards)
        for results in boards:
            partial = {entry.name for entry in results.board.entries if entry.partial}
            samples = {entry.name for entry in results.board.entries if entry.is_sample}
            for row in self.find(results):
                marks = {
                    "sample": bool(samples & {row["model"], row.get("against")}),
                    "partial": bool(partial & {row["model"], row.get("against")}),
                    "data": results.board.data.fingerprint,
                }
                full = row | marks
                yield [full.get(name) for name in header]


def _row(score: Score, **more: Any) -> Row:
    return vars(score) | vars(score.estimate) | more


def _about(item: Item[Any]) -> Row:
    traits = {name: getattr(item.traits, name) for name in ("group", "domain", "skill", "difficulty", "level")}
    answer = item.target.answer if isinstance(item.target, Question) else -1
    return {"task": item.task, "kind": item.kind, "set_id": item.set_id, "answer": answer, **traits}


def _answers(results: Results) -> Iterator[Row]:
    items = list(map(_about, results.board.data.items))
    for entry in results.board.entries:
        for condition, answers in entry.answers.items():
            marks = {metric: values.tolist() for (name, metric), values in entry.marks.items() if name == condition}
            for position, answer in answers.items():
                own = {metric: values[position] for metric, values in marks.items()}
                yield items[position] | vars(answer) | own | {"model": entry.name}


def _replies(results: Results) -> Iterator[Row]:
    questions = results.board.data.having(Question)
    for entry in results.board.entries:
        for answers in entry.answers.values():
            for position, answer in ((at, one) for at, one in answers.items() if at in questions):
                scores = answer.scores(questions[position].target)
                for sample, (one, score) in enumerate(zip(answer.draws, scores, strict=True)):
                    is_scored = one.status not in LOST
                    yield vars(one) | {"model": entry.name, "number": sample, "score": score if is_scored else None}


def _scores(results: Results) -> Iterator[Row]:
    for score in results.ladder.scores + results.scores:
        if score.task != ALL or score.metric in ("height", "score"):
            yield _row(score)


def _controls(results: Results) -> Iterator[Row]:
    for score in results.ladder.controls + results.controls:
        yield _row(score, level=int(score.level) if score.level else None)


def _cells(results: Results) -> Iterator[Row]:
    for climb in results.ladder.climbs.values():
        for kind, steps in climb.by_kind.items():
            for step in (step for step in steps if step.asked):
                yield (
                    vars(climb)
                    | vars(step.estimate)
                    | {"kind": kind, "level": step.level, "score": step.estimate.value}
                )


# Each is written as `<name>.csv`.
FRAMES = {
    "scores": Frame("model task condition metric value low high n", _scores, marked=False),
    "ladder": Frame("model condition kind level score low high n", _cells, marked=False),
    "verdicts": Frame("model task question finding reason", lambda results: map(vars, results.verdicts)),
    "leaderboard": Frame(
        "model task condition metric value low high n chance rank",
        lambda results: (_row(one.score, rank=one.rank) for one in results.ladder.standings + results.standings),
    ),
    "controls": Frame("model task condition against metric value low high n p", _controls, on_ladder="level"),
    "comparisons": Frame(
        "model against task condition metric value low high n p p_holm",
        lambda results: (
            _row(test.score, p_holm=test.p_holm) for test in results.ladder.comparisons + results.comparisons
        ),
    ),
    "breakdowns": Frame(
        "model task condition by level metric value low high n chance",
        lambda results: map(_row, results.ladder.breakdowns + results.breakdowns + results.letters),
    ),
    "caption_benefit": Frame(
        "model condition against stretch by level metric value low high n p",
        lambda results: map(_row, results.benefits),
    ),
    "calibration": Frame("model n confidence accuracy ece brier", lambda results: map(vars, results.calibrations)),
    "usage": Frame(
        "model method rendering detail answers failed too_long missing tokens_in tokens_out cost cut samples "
        "tool_calls",
        lambda results: map(vars, results.usage),
    ),
}
# The run folder holds the answers already, so they are not written again.
ANSWERS = Frame(
    "model item_id task kind set_id group domain skill difficulty condition status choice answer probabilities "
    "accuracy mae mse mase crps rcrps coverage prompt reply tokens_in tokens_out cost",
    _answers,
    on_ladder="level score",
)
REPLIES = Frame("model item_id condition number status choice score reply turns", _replies)
