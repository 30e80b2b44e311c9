"""Everything that analysis finds on one board."""

from dataclasses import dataclass

from tsreason.analysis import breakdowns, ranking, scores, verdicts
from tsreason.analysis.boards import Board, Entry
from tsreason.analysis.breakdowns import Calibration, Usage
from tsreason.analysis.forecasts import benefit
from tsreason.analysis.ladder.results import Ladder, analyse_ladder
from tsreason.analysis.obstacles import fallback_share
from tsreason.analysis.scores import Score
from tsreason.analysis.verdicts import Verdict


@dataclass(frozen=True, eq=False)
class Results:
    board: Board
    ladder: Ladder  # of the fields below, only the usage, verdicts, cautions and flags take in its items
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
    fallbacks: set[tuple[str, str]]  # each entry and condition whose forecast errors are a fallback's


def _flags(board: Board, entry: Entry, fallbacks: set[tuple[str, str]], ladder: Ladder) -> list[str]:
    climb = ladder.climbs.get((entry.name, "series"))
    found = {
        "observer": entry.name in ladder.observers,
        "sample": entry.is_sample,
        "partial": entry.partial,
        "lower bound": climb is not None and climb.is_lower_bound,
        "fallback": any(name == entry.name for name, _ in fallbacks),
        "trained on this data": verdicts.trained_on(board, entry),
    }
    return [flag for flag, applies in found.items() if applies]


def analyse(board: Board) -> Results:
    benefits = list(benefit.caption_benefit(board))
    standings, comparisons = ranking.ranking(board)
    fallbacks = {(e.name, name) for e in board.entries for name in e.answers if fallback_share(board, e, name)}
    ladder = analyse_ladder(board)
    return Results(
        board=board,
        ladder=ladder,
        scores=list(scores.scores(board)),
        controls=list(scores.controls(board)),
        breakdowns=list(breakdowns.breakdowns(board)),
        letters=list(breakdowns.letters(board)),
        benefits=benefits,
        standings=standings,
        comparisons=comparisons,
        calibrations=list(breakdowns.calibrations(board)),
        usage=[breakdowns.usage(entry) for entry in board.entries],
        verdicts=[*ladder.verdicts, *verdicts.verdicts(board, benefits)],
        cautions=list(dict.fromkeys([*ladder.cautions, *verdicts.cautions(board)])),
        flags={entry.name: _flags(board, entry, fallbacks, ladder) for entry in board.entries},
        fallbacks=fallbacks,
    )
