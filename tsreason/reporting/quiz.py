"""The quiz as one HTML file. Nothing in it tells the answers: no key, caption, evidence or item id."""

import hashlib
from collections.abc import Sequence

from tsreason.analysis import human
from tsreason.io.canary import canary
from tsreason.records import Dataset, Item
from tsreason.render.conditions import show
from tsreason.reporting.browser import drawn, packed
from tsreason.reporting.templates import fill


def quiz_page(data: Dataset, items: Sequence[Item]) -> str:
    questions, keys = [], [human.key(data, item) for item in items]
    for item, key in zip(items, keys, strict=True):
        series = data.series_of(item)
        questions.append(
            {
                "key": key,
                "setting": show(series, item.bare, "blind", "values").setting,
                "series": [drawn(one, item.bare) for one in series],
                "question": item.question,
                "options": item.target.options,
            }
        )
    quiz = {
        "format": human.FORMAT,
        "id": hashlib.sha256("".join(keys).encode()).hexdigest()[:16],
        "questions": questions,
    }
    return fill(
        "quiz.html",
        pack=packed(quiz),
        count=len(items),
        longest_name=human.LONGEST_NAME,
        canary=canary(data.fingerprint, data.origin),
    )
