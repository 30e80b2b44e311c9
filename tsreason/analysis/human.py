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
from tsreason.records import Answer, Dataset, Item, Question
from tsreason.records.targets.choice import LETTERS, Choice

FORMAT = 2
LONGEST_NAME = 60
MAX_FILE_BYTES = 2**22


def key(data: Dataset, item: Item[Question]) -> str:
    """Names an item by what the quiz shows of it. So it tells no answer, and holds in any dataset that has the item."""
    digest = hashlib.sha256(json.dumps([item.question, item.target.options]).encode())
    for name in item.series_ids:
        digest.update(json.dumps(data.series[name].readings.tolist()).encode())
    return digest.hexdigest()[:16]


def choose(data: Dataset, count: int, seed: int) -> list[Item]:
    """One random member of each of `count` sets, or of all if there are fewer. Tasks and groups take turns."""
    rng = np.random.default_rng(seed)
    sets = defaultdict(list)
    for item in data.having(Choice).values():
        sets[item.set_id or item.id].append(item)
    members = list(sets.values())
    drawn = [members[at][rng.integers(len(members[at]))] for at in rng.permutation(len(members))]
    for stratum in (lambda item: (item.task, item.traits.group), lambda item: item.task):
        seen: Counter[Any] = Counter()
        turns = []
        for item in drawn:
            turns.append(seen[stratum(item)])
            seen[stratum(item)] += 1
        drawn = [drawn[at] for at in np.argsort(turns, kind="stable")]
    return list({key(data, item): item for item in drawn[:count]}.values())


def _as_letter(choice: Any) -> Any:
    """The migration from version 1, which saved an option's index where version 2 saves a reply."""
    return LETTERS[choice] if type(choice) is int and 0 <= choice < len(LETTERS) else choice


def _read(path: Path) -> tuple[str, dict[str, Any]]:
    text = read_text(path, MAX_FILE_BYTES)
    try:
        saved = json.loads(text)
        require_format("quiz", path, saved["format"], FORMAT)
        name, replies = " ".join(saved["name"].split()), dict(saved["answers"])
        if saved["format"] == 1:
            replies = {asked: _as_letter(choice) for asked, choice in replies.items()}
    except InputError:
        raise
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError) as error:
        raise InputError(f"{path} is neither a run folder nor a file of answers saved from a quiz.") from error
    return f"human: {name[:LONGEST_NAME]}" if name else "human", replies


def _answer(path: Path, name: str, item: Item[Question], reply: Any) -> Answer:
    if reply is None:
        return Answer(name, item.id, "series", "unparsed")
    if not isinstance(reply, str) or (choice := item.target.read(reply)) is None:
        raise InputError(f"{path} holds {reply!r:.40}, which is no answer to the question {item.question!r:.60}.")
    return Answer(name, item.id, "series", "ok", choice, reply=reply)


def add_person(boards: Sequence[Board], path: Path, file_name: str) -> set[str]:
    """Add a person's answers to each board that has all of the quiz's items, and return those boards' fingerprints."""
    name, replies = _read(path)
    most, fitting = 0, set()
    for board in boards:
        items = {key(board.data, item): item for item in board.data.having(Question).values()}
        most = max(most, found := len(replies.keys() & items.keys()))
        if replies and found == len(replies):
            answers = [_answer(path, name, items[asked], reply) for asked, reply in replies.items()]
            settings = {"method": "quiz", "rendering": "plot", "file": file_name}
            board.add(name, Path(file_name).stem, settings, answers)
            fitting.add(board.data.fingerprint)
    if not fitting:
        raise InputError(
            f"Only {most} of the {len(replies)} questions in {path} are in these runs. "
            "Give a run on the data that the quiz was made from."
        )
    return fitting
