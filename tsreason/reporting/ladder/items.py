"""What the item browser needs for a ladder item: the marks on its plot, and a prompt of a size for a page."""

import math
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from tsreason.analysis.boards import Board
from tsreason.records import Question

MOST_MARKS = 80  # a reply may list every candidate
LONG_PROMPT = 6000  # characters
HEAD, TAIL = 400, 150  # the characters that are kept of a long paragraph of readings
MOST_LETTERS = 0.2  # as a share of a paragraph of readings
EXAMPLE_LEVELS = (0, 2, 4)


def _is_drawable(value: object) -> bool:
    return value is not None and not (isinstance(value, float) and not math.isfinite(value))


def marks(target: Question, answer: Any) -> list[dict[str, Any]]:
    drawn = target.marks(answer)
    if len(drawn) > MOST_MARKS:
        drawn = sorted(drawn, key=lambda mark: not mark.right)[:MOST_MARKS]
    return [{name: value for name, value in mark._asdict().items() if _is_drawable(value)} for mark in drawn]


@lru_cache(maxsize=64)  # every model is shown the same readings
def _abridged(paragraph: str) -> str:
    middle = paragraph[HEAD:-TAIL]
    if len(middle) < HEAD or sum(map(str.isalpha, middle)) > MOST_LETTERS * len(middle):
        return paragraph
    gap = "\n" if "\n" in middle else " "
    head, tail = paragraph[: paragraph.find(gap, HEAD)], paragraph[paragraph.rfind(gap, 0, -TAIL) + 1 :]
    if (left_out := len(paragraph) - len(head) - len(tail)) <= 0:
        return paragraph
    return f"{head}\n[The page leaves out {left_out:,} characters of readings here. The run folder has them.]\n{tail}"


def paragraphs(prompt: str) -> list[str]:
    """A long prompt loses the middle of its readings, which the plot shows. They would be most of the page's size."""
    parts = prompt.split("\n\n")
    return list(map(_abridged, parts)) if len(prompt) > LONG_PROMPT else parts


def examples(board: Board) -> Iterator[int]:
    """An item of each task, each from a higher level than the last where there is one."""
    tasks = board.split([board.data.items[at].task for at in board.ladder.tolist()], board.ladder)
    for place, items in enumerate(tasks.values()):
        wanted = EXAMPLE_LEVELS[place % len(EXAMPLE_LEVELS)]
        yield int(items[abs(board.strata.levels[items] - wanted).argmin()])
