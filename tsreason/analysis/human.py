"""A human baseline: choosing a quiz's items, and reading the file that a person saves from it."""

import hashlib
import json
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from tsreason.analysis.boards import Board
from tsreason.errors import InputError
from tsreason.io.files import require_format
from tsreason.io.text import read_text
from tsreason.records import LETTERS, Answer, Dataset, Item

FORMAT = 1
LONGEST_NAME = 60
MAX_FILE_BYTES = 2**22


def key(data: Dataset, item: Item) -> str:
    """Names an item by what the quiz shows of it. So it tells no answer, and holds in any dataset that has the item."""
    digest = hashlib.sha256(json.dumps([item.question, item.options]).encode())
    for name in item.series_ids:
        digest.update(json.dumps(data.series[name].values.tolist()).encode())
    return digest.hexdigest()[:16]


def choose(data: Dataset, count: int, seed: int) -> list[Item]:
    """One random member of each of `count` sets, or of all if there are fewer. Tasks and groups take turns."""
    rng = np.random.default_rng(seed)
    sets = defaultdict(list)
    for item in data.items:
        if item.context is None:
            sets[item.set_id or item.id].append(item)
    members = list(sets.values())
    drawn = [members[at][rng.integers(len(members[at]))] for at in rng.permutation(len(members))]
    for stratum in (lambda item: (item.task, item.group), lambda item: item.task):
        seen: Counter[Any] = Counter()
        turns = []
        for item in drawn:
            turns.append(seen[stratum(item)])
            seen[stratum(item)] += 1
        drawn = [drawn[at] for at in np.argsort(turns, kind="stable")]
    return list({key(data, item): item for item in drawn[:count]}.values())


def _read(path: Path) -> tuple[str, dict[str, Any]]:
    text = read_text(path, MAX_FILE_BYTES)
    try:
        saved = json.loads(text)
        require_format("quiz", path, saved["format"], FORMAT)
        name, choices = " ".join(saved["name"].split()), dict(saved["answers"])
    except InputError:
        raise
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError) as error:
        raise InputError(f"{path} is neither a run folder nor a file of answers saved from a quiz.") from error
    return f"human: {name[:LONGEST_NAME]}" if name else "human", choices


def _answer(path: Path, name: str, item: Item, choice: Any) -> Answer:
    if choice is None:
        return Answer(name, item.id, "series", "unparsed")
    if type(choice) is not int or not 0 <= choice < len(item.options):
        raise InputError(f"{path} holds the choice {choice!r} for a question with {len(item.options)} options.")
    return Answer(name, item.id, "series", "ok", choice, reply=LETTERS[choice])


def add_person(boards: Sequence[Board], path: Path, file_name: str) -> set[str]:
    """Add a person's answers to each board that has all of the quiz's items, and return those boards' fingerprints."""
    name, choices = _read(path)
    most, fitting = 0, set()
    for board in boards:
        items = {key(board.data, item): item for item in board.data.items if item.context is None}
        most = max(most, found := len(choices.keys() & items.keys()))
        if choices and found == len(choices):
            answers = [_answer(path, name, items[asked], choice) for asked, choice in choices.items()]
            settings = {"method": "quiz", "rendering": "plot", "file": file_name}
            board.add(name, Path(file_name).stem, settings, answers)
            fitting.add(board.data.fingerprint)
    if not fitting:
        raise InputError(
            f"Only {most} of the {len(choices)} questions in {path} are in these runs. "
            "Give a run on the data that the quiz was made from."
        )
    return fitting
