"""Small data for tests of the evaluation path, and ways to read what a run stored."""

import json
import re
import subprocess
import sys

import numpy as np

from tsreason.io.store.columns import make_dataset
from tsreason.records import Channel, ForecastTarget, Item, Series, Texts, Traits
from tsreason.runs.folder import load_run

QUESTIONS = {"What is the largest value?": max, "What is the smallest value?": min}


def write_items(path, series=4, seed=0, length=12, **fields):
    """Two questions about each series, as a user would write them."""
    rng = np.random.default_rng(seed)
    rows = []
    for _ in range(series):
        values = (rng.choice(np.arange(-500, 500), length, replace=False) / 10).tolist()
        for question, pick in QUESTIONS.items():
            options = rng.permutation([pick(values), *sorted(values)[1:4]]).tolist()
            answer = options.index(pick(values))
            rows.append({"series": values, "question": question, "options": options, "answer": answer, **fields})
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


def shown_numbers(prompt):
    """The last plainly written series in a prompt, or an empty list."""
    found = re.findall(r"^Series.*:\n(.*)", prompt, re.M)
    return [float(text) for text in found[-1].split()] if found else []


def reader(prompt):
    """Answers those questions from the numbers in the prompt's text."""
    values = shown_numbers(prompt)
    question, *options = prompt.rpartition("Question: ")[2].split("\n")[:5]
    return next((one[0] for one in options if values and float(one[3:]) == QUESTIONS[question](values)), "A")


def forecast_data(series=3, origin=24, horizon=4):
    made, items = [], []
    for number in range(series):
        values = np.round(10.0 * (number + 1) + np.sin(np.arange(origin + horizon) * (number + 1)), 2)
        about = "the level of a pond", "2024-01-01", "D", Texts(caption="All that happened.")
        made.append(Series(f"s{number}", (Channel(values, unit="cm"),), *about))
        texts = {
            "captions": {"numbers": f"A pump adds {number + 5} cm.", "short": "A pump runs."},
            "placebos": {"numbers": "The pond is round."},
            "swapped": {"numbers": "A leak opens."},
        }
        target, name = ForecastTarget(origin, horizon, **texts), f"f{number}"
        items.append(Item(name, "forecast", "scheduled", name, (f"s{number}",), target, Traits(f"s{number}")))
    return make_dataset("ponds", made, items)


def answers(run, **wanted):
    return [one for one in load_run(run).answers if all(getattr(one, name) == value for name, value in wanted.items())]


def score(report, metric="accuracy", **wanted):
    rows = report.scores[report.scores["metric"] == metric]
    for column, value in wanted.items():
        rows = rows[rows[column] == value]
    return rows["value"].item()


def stored_text(folder):
    return "".join(path.read_bytes().decode("latin-1") for path in folder.rglob("*") if path.is_file())


def command(*arguments):
    return [sys.executable, "-m", "tsreason", *map(str, arguments)]


def cli(*arguments, **options):
    return subprocess.run(command(*arguments), capture_output=True, text=True, **options)
