"""Results as rows of plain values: the CSV files of a report, and its DataFrames."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from tsreason.analysis.boards import ALL
from tsreason.analysis.results import Results
from tsreason.analysis.scores import Score
from tsreason.records import Item, Question

Row = dict[str, Any]


@dataclass(frozen=True)
class Frame:
    columns: str
    find: Callable[[Results], Iterable[Row]]
    marked: bool = True  # each row ends by saying whether it is partial, and which data it is of

    @property
    def header(self) -> list[str]:
        return self.columns.split() + ["partial", "data"] * self.marked

    def rows(self, boards: Sequence[Results]) -> Iterator[list[Any]]:
        header = self.header
        for results in boards:
            partial = {entry.name for entry in results.board.entries if entry.partial}
            for row in self.find(results):
                marks = {
                    "partial": bool(partial & {row["model"], row.get("against")}),
                    "data": results.board.data.fingerprint,
                }
                full = row | marks
                yield [full.get(name) for name in header]


def _row(score: Score, **more: Any) -> Row:
    return vars(score) | vars(score.estimate) | more


def _about(item: Item[Any]) -> Row:
    traits = {name: getattr(item.traits, name) for name in ("group", "domain", "skill", "difficulty")}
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


# Each is written as `<name>.csv`.
FRAMES = {
    "scores": Frame(
        "model task condition metric value low high n",
        lambda results: (_row(score) for score in results.scores if score.task != ALL),
        marked=False,
    ),
    "verdicts": Frame("model task question finding reason", lambda results: map(vars, results.verdicts)),
    "leaderboard": Frame(
        "model task condition metric value low high n chance rank",
        lambda results: (_row(standing.score, rank=standing.rank) for standing in results.standings),
    ),
    "controls": Frame(
        "model task condition against metric value low high n p", lambda results: map(_row, results.controls)
    ),
    "comparisons": Frame(
        "model against task condition metric value low high n p p_holm",
        lambda results: (_row(test.score, p_holm=test.p_holm) for test in results.comparisons),
    ),
    "breakdowns": Frame(
        "model task condition by level metric value low high n chance",
        lambda results: map(_row, results.breakdowns + results.letters),
    ),
    "caption_benefit": Frame(
        "model condition against stretch by level metric value low high n p",
        lambda results: map(_row, results.benefits),
    ),
    "calibration": Frame("model n confidence accuracy ece brier", lambda results: map(vars, results.calibrations)),
    "usage": Frame(
        "model method rendering detail answers failed too_long missing tokens_in tokens_out cost cut",
        lambda results: map(vars, results.usage),
    ),
}
# The run folder holds the answers already, so they are not written again.
ANSWERS = Frame(
    "model item_id task kind set_id group domain skill difficulty condition status choice answer probabilities "
    "accuracy mae mse mase crps rcrps coverage prompt reply tokens_in tokens_out cost",
    _answers,
)
