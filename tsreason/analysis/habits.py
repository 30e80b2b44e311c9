"""Noticing a model that picks the same letter, or the same length of option, whatever it is asked."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

from tsreason.analysis.boards import Board, Entry, Positions
from tsreason.analysis.wording import number
from tsreason.records.targets.choice import LETTERS, ONE_LETTER, Choice
from tsreason.runs.settings import method_of

FEWEST = 12  # items. Fewer answers may be alike by luck.
MOST_DUE = 0.5  # a rule that is right more often than this is no sign of a habit

Rule = Callable[[Choice], int | None]  # the option that it picks, if it tells one


def _by_length(pick: Callable[..., int], target: Choice) -> int | None:
    lengths = list(map(len, target.options))
    return lengths.index(pick(lengths)) if lengths.count(pick(lengths)) == 1 else None


def _letter(option: int, target: Choice) -> int:
    return option


def _rules(entry: Entry, picked: Sequence[int]) -> Mapping[str, Rule]:
    if method_of(entry.settings) == "text":
        by_length = (("longest", max), ("shortest", min))
        return {
            f"one length of option throughout: the {word} option": partial(_by_length, pick) for word, pick in by_length
        }
    return {f"one letter throughout: {LETTERS[option]}": partial(_letter, option) for option in sorted(set(picked))}


def habit(board: Board, entry: Entry, items: Positions) -> str:
    """A sentence about its answers under `series`, or nothing."""
    answers, choices = entry.answers.get("series", {}), board.data.having(Choice)
    read = [at for at in items.tolist() if at in choices and at in answers and answers[at].status == "ok"]
    for words, rule in _rules(entry, [answers[at].choice for at in read]).items():
        picks = {at: option for at in read if (option := rule(choices[at].target)) is not None}
        if len(picks) < max(FEWEST, len(read) / 2):
            continue
        follows = [one.choice == option for at, option in picks.items() for one in answers[at].draws]
        due = sum(choices[at].target.answer == option for at, option in picks.items()) / len(picks)
        if (share := sum(follows) / len(follows)) >= ONE_LETTER and due <= MOST_DUE:
            return f"It gives {words} is {number(share, 'percent')}% of its answers."
    return ""
