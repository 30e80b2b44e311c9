"""Clean multiple-choice items, and the same with one kind of leak planted in some of them."""

import numpy as np

from tsreason.io.importers.items import read_item
from tsreason.io.store.columns import make_dataset

WORDS = [a + b + c for a in "bdfgklmnprst" for b in ("a", "e", "i", "o", "u") for c in ("n", "ld", "ster", "x", "ppy")]
CAUSES = ("a leak", "a pump", "a storm", "a drought", "a fault", "a frost")


def _phrase(rng, low, high):
    return " ".join(WORDS[at] for at in rng.integers(len(WORDS), size=rng.integers(low, high)))


def clean_rows(seed, count=1000, options=4, style="words"):
    """Four questions about each series, with answers at random. Options are "words", "numbers" or "causes"."""
    rng = np.random.default_rng(seed)
    draw = {
        "words": lambda: [_phrase(rng, 2, 7) for _ in range(options)],
        "numbers": lambda: [f"{value:.2f}" for value in rng.normal(50, 15, options)],
        "causes": lambda: rng.choice(CAUSES, options, replace=False).tolist(),
    }[style]
    rows = []
    for number in range(count):
        if number % 4 == 0:
            values = rng.normal(rng.normal(50, 10), rng.uniform(1, 5), rng.integers(30, 70)).round(2).tolist()
        question, answer = f"Which {_phrase(rng, 4, 10)}?", int(rng.integers(options))
        rows.append({"id": f"q{number}", "series": values, "question": question, "options": draw(), "answer": answer})
    return rows


def _right(row, text):
    row["options"][row["answer"]] = text


def _position(row, rng):
    options, answer = row["options"], row["answer"]
    options[0], options[answer], row["answer"] = options[answer], options[0], 0


def _longest(row, rng):
    _right(row, _phrase(rng, 8, 10))


def _middle_number(row, rng):
    middle = rng.normal(50, 15)
    others = middle + np.array([-20, 20, -35, 35])[: len(row["options"]) - 1] * rng.uniform(0.8, 1.2)
    row["options"] = [f"{value:.2f}" for value in np.insert(rng.permutation(others), row["answer"], middle)]


def _marker(row, rng):
    _right(row, " ".join([*row["options"][row["answer"]].split()[1:], "truly"]))


def _variants(row, rng):
    """Each wrong option is the right one with a different word changed."""
    words = _phrase(rng, 5, 6).split()
    changed = [[*words[:at], _phrase(rng, 1, 2), *words[at + 1 :]] for at in range(len(row["options"]))]
    row["options"] = [" ".join(one) for one in changed]
    _right(row, " ".join(words))


def _blank(row, rng):
    row["options"][row["answer"] - 1] = ""


def _duplicate(row, rng):
    row["options"][row["answer"] - 1] = row["options"][row["answer"] - 2]


def _overlap(row, rng):
    row["question"] = f"Which {_phrase(rng, 2, 4)} {row['options'][row['answer']]}?"


def _setting(row, rng):
    row["setting"] = row["options"][row["answer"]]


def _cue(row, rng):
    row["question"] += " " + ("Think.", "Look.", "Decide.", "Choose.")[row["answer"]]


def _redrawn(row, rng, length=None, mean=None, spread=None):
    size = length or rng.integers(30, 70)
    row["series"] = rng.normal(mean or rng.normal(50, 10), spread or rng.uniform(1, 5), size).round(2).tolist()


def _only_reading(row, rng):
    """All the options are drawn as the readings are, but only the right one occurs among them."""
    values = rng.normal(np.mean(row["series"]), np.std(row["series"]), len(row["options"]))
    row["options"] = [f"{value:.2f}" for value in values]
    _right(row, f"{rng.choice(row['series']):.2f}")


def _cause(row):
    return CAUSES.index(row["options"][row["answer"]])


# By name: the style of the options, the probe that should find the leak, and what plants it in a row.
LEAKS = {
    "first": ("words", "position", _position),
    "longest": ("words", "option-length", _longest),
    "middle number": ("numbers", "option-number", _middle_number),
    "marker word": ("words", "option-words", _marker),
    "variants of the answer": ("words", "option-likeness", _variants),
    "blank": ("words", "faulty-options", _blank),
    "duplicate": ("words", "faulty-options", _duplicate),
    "echoes the question": ("words", "overlap", _overlap),
    "echoes the setting": ("words", "overlap", _setting),
    "cue in the question": ("words", "question-words", _cue),
    "length tells the place": ("words", "series-length", lambda row, rng: _redrawn(row, rng, 40 + row["answer"])),
    "length tells the cause": ("causes", "series-length", lambda row, rng: _redrawn(row, rng, 80 + _cause(row))),
    "mean tells the place": ("words", "series-mean", lambda row, rng: _redrawn(row, rng, mean=80 + 9 * row["answer"])),
    "mean tells the cause": ("causes", "series-mean", lambda row, rng: _redrawn(row, rng, mean=80 + 9 * _cause(row))),
    "spread": ("words", "series-spread", lambda row, rng: _redrawn(row, rng, spread=8 * 2 ** row["answer"])),
    "nearest the mean": ("numbers", "nearness", lambda row, rng: _right(row, f"{np.mean(row['series']):.2f}")),
    "occurs in the series": ("numbers", "unordered-values", _only_reading),
}


def leaky_rows(leak, seed, count=1000, share=0.2, options=4):
    """The rows, and the ids of those that leak."""
    style, _, plant = LEAKS[leak]
    rows, rng = clean_rows(seed, count, options, style), np.random.default_rng([seed, 1])
    chosen = [rows[at] for at in rng.choice(count, round(share * count), replace=False)]
    for row in chosen:
        plant(row, rng)
    return rows, {row["id"] for row in chosen}


def dataset(rows):
    entries = [read_item(row, number) for number, row in enumerate(rows, start=1)]
    return make_dataset("planted", [one for series, _ in entries for one in series], [item for _, item in entries])
