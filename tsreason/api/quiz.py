"""`tsreason quiz`: a page on which a person answers the questions that models are asked."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from tsreason.analysis.human import choose
from tsreason.api.data import choices_of, selected_by
from tsreason.errors import InputError, tell
from tsreason.io.files import write_text
from tsreason.options.evaluation import Selection, Source
from tsreason.options.groups import whole_number
from tsreason.reporting.quiz import quiz_page

MAX_QUESTIONS = 10_000
MOST_READ = 100_000  # items. Of a larger dataset, only a few sets are read for each question.


def quiz(data: Source | None = None, *, out: str | Path = "quiz.html", seed: int = 0, **options: Any) -> Path:
    """Write a page of up to `limit` (40) questions, at most one from each set. `report` scores the file saved from it.

    `options` select the items, as for `evaluate`.
    """
    selection, seed = Selection.checked(data=data, **options), whole_number("--seed", seed, 0)
    count = whole_number("--limit", selection.limit or 40, 1, MAX_QUESTIONS)
    if (out := Path(out)).suffix.lower() not in (".html", ".htm"):
        raise InputError(f"--out must name an .html file, not {out}.")
    every = selected_by(replace(selection, limit=None))
    selected = replace(every, limit=16 * count if every.source.has_more_than(MOST_READ) else None).whole()
    if not (items := choose(choices_of(selected), count, seed)):
        raise InputError(f"{selected.name} has no multiple-choice items to make a quiz of.")
    tell(selected.notes)
    write_text(out, quiz_page(selected, items))
    return out
