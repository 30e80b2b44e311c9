"""`tsreason quiz`: a page on which a person answers the questions that models are asked."""

from collections.abc import Sequence
from pathlib import Path

from tsreason.analysis.human import choose
from tsreason.api.data import Source, listed, load_data
from tsreason.errors import InputError
from tsreason.io.files import write_text
from tsreason.reporting.quiz import quiz_page
from tsreason.tasks.selection import select

MAX_QUESTIONS = 10_000


def quiz(
    data: Source | None = None,
    *,
    suite: str | None = None,
    out: str | Path = "quiz.html",
    tasks: Sequence[str] | None = None,
    split: str | None = None,
    limit: int = 40,
    seed: int = 0,
) -> Path:
    """Write a page of up to `limit` questions, at most one from each set. `report` scores the file saved from it."""
    if not isinstance(limit, int) or not 1 <= limit <= MAX_QUESTIONS:
        raise InputError(f"--limit must be a whole number from 1 to {MAX_QUESTIONS:,}, not {limit!r}.")
    if not isinstance(seed, int) or seed < 0:
        raise InputError(f"--seed must be a whole number of 0 or more, not {seed!r}.")
    if (out := Path(out)).suffix.lower() not in (".html", ".htm"):
        raise InputError(f"--out must name an .html file, not {out}.")
    selected = select(load_data(data, suite), tasks=listed(tasks), split=split)
    if not (items := choose(selected, limit, seed)):
        raise InputError(f"{selected.name} has no multiple-choice items to make a quiz of.")
    write_text(out, quiz_page(selected, items))
    return out
