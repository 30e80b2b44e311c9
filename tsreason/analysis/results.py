"""Everything that analysis finds on one board."""

from dataclasses import dataclass

from tsreason.analysis import benefit, breakdowns, ranking, scores, verdicts
from tsreason.analysis.boards import Board
from tsreason.analysis.breakdowns import Calibration, Usage
from tsreason.analysis.scores import Score
from tsreason.analysis.verdicts import Verdict


@dataclass(frozen=True, eq=False)
class Results:
    board: Board
    scores: list[Score]
    controls: list[Score]
    breakdowns: list[Score]
    letters: list[Score]
    benefits: list[Score]
    standings: list[ranking.Standing]
    comparisons: list[ranking.Comparison]
    calibrations: list[Calibration]
    usage: list[Usage]
    verdicts: list[Verdict]
    cautions: list[str]
    flags: dict[str, list[str]]  # by entry: what must stand beside its name wherever its scores do


def analyse(board: Board) -> Results:
    benefits = list(benefit.caption_benefit(board))
    standings, comparisons = ranking.ranking(board)
    return Results(
        board=board,
        scores=list(scores.scores(board)),
        controls=list(scores.controls(board)),
        breakdowns=list(breakdowns.breakdowns(board)),
        letters=list(breakdowns.letters(board)),
        benefits=benefits,
        standings=standings,
        comparisons=comparisons,
        calibrations=list(breakdowns.calibrations(board)),
        usage=[breakdowns.usage(entry) for entry in board.entries],
        verdicts=list(verdicts.verdicts(board, benefits)),
        cautions=list(dict.fromkeys(verdicts.cautions(board))),
        flags={
            entry.name: ["partial"] * entry.partial + ["trained on this data"] * bool(verdicts.trained_on(board, entry))
            for entry in board.entries
        },
    )
