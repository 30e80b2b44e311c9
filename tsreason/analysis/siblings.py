"""The control that needs no call: what a reply would score on the other members of its set.

Siblings have the same words. So replies that owe nothing to the series score as much there as on their own items,
whatever the partial credit, and whatever the model does when it is blind.
"""

from collections import defaultdict

import numpy as np

from tsreason.analysis.boards import Board, Entry, Positions
from tsreason.records import Floats


def on_siblings(board: Board, entry: Entry, items: Positions) -> Floats:
    """For replies under `series`, and NaN for all but `items`, which are whole sets."""
    answers, members = entry.answers["series"], defaultdict(list)
    for position in items.tolist():
        members[board.sets[position]].append(position)
    values = np.full(len(board.data.items), np.nan)
    for positions in members.values():
        for position in positions:
            others = [board.data.items[at].target for at in positions if at != position]
            values[position] = sum(map(answers[position].score, others)) / len(others)
    return values
