"""What may be said of a climb of the ladder: whether its height is its own, and whether it uses the series."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from tsreason.analysis import siblings
from tsreason.analysis.boards import Board, Entry
from tsreason.analysis.ladder.heights import Scored, scored
from tsreason.analysis.losses import causes
from tsreason.analysis.obstacles import MOST, TOLERATED
from tsreason.analysis.verdicts import ACCURACY_MARGIN, NO_VERDICT, NOTABLE_UNPARSED, TOO_FEW, USES_SERIES
from tsreason.analysis.wording import counted, level_names, number, with_bounds

NO_BETTER = "no better than guessing"
UNTESTED = "not tested blind"


def on_siblings(board: Board, entry: Entry) -> Scored:
    """Only whole sets have this control."""
    own = scored(board, entry)
    whole = own.planned & board.in_whole_sets(entry, "series")
    return replace(own, values=siblings.on_siblings(board, entry, np.flatnonzero(whole))).where(whole)


def _answered_blind(board: Board, entry: Entry) -> Scored:
    """A refusal or an empty list under `blind` says nothing of what the words give away."""
    answered = np.zeros(len(board.data.items), dtype=bool)
    for position, answer in entry.answers.get("blind", {}).items():
        answered[position] = all(one.status == "ok" and one.choice != () for one in answer.draws)
    return scored(board, entry, "blind").where(answered)


def _unreadable(entry: Entry, own: Scored) -> float:
    """The share of the replies that it made."""
    marks = entry.values("series", "unparsed")[own.asked & ~own.lost]
    return float(marks.mean()) if len(marks) else 0.0


def obstacle(board: Board, entry: Entry) -> str:
    """Why an entry's height is not the model's own. Empty if it is."""
    own = scored(board, entry)
    if (taken_out := own.taken_out).any():
        cells, first = len(np.unique(own.strata.cells[taken_out])), int(own.strata.levels[taken_out].min())
        return (
            f"That is only a lower bound: lost answers take out {counted(cells, 'cell')} (one kind at one level), "
            f"first at level {first}, and a cell that is out counts as 0. {causes(entry)}"
        )
    if (lost := int(own.lost.sum())) > TOLERATED * own.asked.sum():
        asked, first = counted(int(own.asked.sum()), "item"), own.strata.levels[own.lost].min()
        return f"Lost answers take out {lost:,} of {asked}, first at level {first}. {causes(entry)}"
    # If we can read it at the lowest level, it knows the form of an answer. Losing that higher up is its own failing.
    if (share := _unreadable(entry, own.at(own.levels[0]))) > MOST:
        return f"Even at level {own.levels[0]}, {number(share, 'percent')}% of its replies could not be read."
    return ""


def _height(own: Scored) -> str:
    found, levels = own.height(), own.levels
    if not found.n:
        return "No set has all its answers, so its height is at least 0."
    amount = f"at least {number(found.value, 'score')}" if own.taken_out.any() else with_bounds(found, "score")
    return f"Height is {amount} out of {len(levels)}, over {level_names(levels)}."


def _judge(board: Board, entry: Entry, own: Scored) -> tuple[str, str]:
    """There are two one-sided tests at 2.5%: a small model's lead is all at the lowest level, and others add noise."""
    others, blind = own.less(on_siblings(board, entry)), own.less(_answered_blind(board, entry))
    if not (others.asked.any() or blind.asked.any()):
        return UNTESTED, "With no whole sets and no blind answers, nothing shows how much the words alone give away."
    if others.asked.sum() >= blind.asked.sum():
        lead, other = others, "what the same replies score on the sibling series"
    else:
        lead, other = blind, "the replies that it gave blind"
    lowest = lead.at(lead.levels[0])
    at_lowest, overall = lowest.height(), lead.height()
    facts = f"Against {other}, it leads by {with_bounds(at_lowest, 'lead')} at level {lead.levels[0]}"
    facts += f", and by {with_bounds(overall, 'lead')} in height." if len(lead.levels) > 1 else "."
    if at_lowest.low > 0 or overall.low > 0:
        return USES_SERIES, facts
    # Replies that we could not read must not be what rules a lead out.
    readable = lowest.where(entry.values("series", "unparsed") == 0).height()
    margin = f"a lead of {ACCURACY_MARGIN:.2f} at that level"
    if at_lowest.high < ACCURACY_MARGIN and readable.high < ACCURACY_MARGIN:
        return NO_BETTER, f"{facts} That rules out {margin}."
    return TOO_FEW, f"{facts} These replies allow both no lead and {margin}."


def judge(board: Board, entry: Entry) -> tuple[str, str]:
    """A finding, and its reason."""
    own = scored(board, entry)
    if why := obstacle(board, entry):
        return NO_VERDICT, f"{_height(own)} {why}"
    finding, reason = _judge(board, entry, own)
    if (share := _unreadable(entry, own)) >= NOTABLE_UNPARSED:
        reason += f" {number(share, 'percent')}% of its replies could not be read, and score 0."
    return finding, f"{_height(own)} {reason}"


def cautions(board: Board, entry: Entry) -> Iterator[str]:
    losses = []
    for condition in board.conditions(entry, board.ladder):
        if (own := scored(board, entry, condition)).lost.any():
            losses.append(f"{own.lost.sum():,} of {own.asked.sum():,} items under {condition}")
    if losses:
        yield (
            f"The run is partial: the ladder scores of {entry.name} leave out {' and '.join(losses)}, since a lost "
            f"answer takes its whole set out. {causes(entry)}"
        )
