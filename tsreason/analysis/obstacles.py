"""When a score tells of our limit, our reading of replies, a server or a fallback, and so earns no verdict or rank."""

from collections import Counter

from tsreason.analysis.boards import Board, Entry, Positions
from tsreason.analysis.forecasts.benefit import main_metric
from tsreason.analysis.losses import causes
from tsreason.analysis.scores import accuracy, estimate
from tsreason.analysis.wording import counted, number
from tsreason.records.targets.choice import LETTERS, ONE_LETTER, Choice
from tsreason.runs.settings import method_of

# Lost and unreadable answers are seldom a random sample. Up to this share, they cannot move a score far.
TOLERATED = 0.05
MOST = 0.5
FEWEST_LETTERS = 12  # fewer answers may be alike by luck


def _share(value: float) -> str:
    return f"{number(value, 'percent')}%"


def _lost(entry: Entry, items: Positions) -> str:
    asked, left_out = int(entry.asked[items].sum()), int(entry.left_out[items].sum())
    if left_out <= TOLERATED * asked:
        return ""
    return f"Lost answers take out {left_out:,} of {counted(asked, 'item')}. {causes(entry)}"


def _unreadable(board: Board, entry: Entry, condition: str, items: Positions) -> str:
    """They count as wrong, which must not be what holds a model down at chance."""
    unparsed = estimate(board, entry, condition, "unparsed", items).value
    if not unparsed > TOLERATED:
        return ""
    readable = items[entry.values(condition, "unparsed")[items] == 0]
    whole, rest = (accuracy(board, entry, condition, "", part) for part in (items, readable))
    held_down = rest.estimate.low > rest.chance and whole.estimate.low <= whole.chance
    if unparsed <= MOST and not held_down:
        return ""
    others = f" Of the others, {_share(rest.estimate.value)} are right." if len(readable) else ""
    wanted = "an option" if all(board.data.items[at].target.options for at in items.tolist()) else "an answer"
    return f"{_share(unparsed)} of its replies could not be read as {wanted}.{others}"


def one_letter(board: Board, entry: Entry, items: Positions) -> str:
    """A sentence if it gives one letter throughout, and other letters were due."""
    answers, choices = entry.answers.get("series", {}), board.data.having(Choice)
    asked = [at for at in items.tolist() if at in choices and at in answers and answers[at].status == "ok"]
    if len(asked) < FEWEST_LETTERS or method_of(entry.settings) == "text":
        return ""
    given = [one.choice for at in asked for one in answers[at].draws]
    ((option, count),) = Counter(given).most_common(1)
    due = sum(choices[at].target.answer == option for at in asked)
    if option is None or count < ONE_LETTER * len(given) or due > MOST * len(asked):
        return ""
    return f"It gives one letter throughout: {LETTERS[option]} is {_share(count / len(given))} of its answers."


def _stuck_on_a_letter(board: Board, entry: Entry, items: Positions) -> str:
    """A model that writes one letter has chosen it. Where we only compared letters, it may not know how to use them."""
    if method_of(entry.settings) != "logprob" or not (stuck := one_letter(board, entry, items)):
        return ""
    found = accuracy(board, entry, "series", "", items)
    if found.estimate.low > found.chance:
        return ""
    return f"{stuck} It may know answers and not how to use letters. --method text tells, for a local model."


def fallback_share(board: Board, entry: Entry, condition: str) -> float:
    """The share of its forecasts that a fallback made, if that is too large for the errors to be the model's."""
    share = estimate(board, entry, condition, "unparsed", board.forecasts).value
    # RCRPS gives a malformed forecast its worst score, so there a fallback cannot flatter.
    return share if share > (MOST if main_metric(board) == "rcrps" else TOLERATED) else 0.0


def borrows_history(entry: Entry) -> bool:
    """With no caption, the guided method does not ask the model, and gives `patch`'s forecast."""
    method = entry.settings.get("forecasts")
    return isinstance(method, dict) and method.get("name") == "guided"


def obstacle(board: Board, entry: Entry, condition: str, items: Positions) -> str:
    """Why an entry's score on these items, all of one sort, is not the model's own. Empty if it is."""
    if lost := _lost(entry, items):
        return lost
    if items[0] in board.questions:
        return _unreadable(board, entry, condition, items) or _stuck_on_a_letter(board, entry, items)
    if share := fallback_share(board, entry, condition):
        return (
            f"Under {condition}, {_share(share)} of its forecasts could not be read, and a fallback took their place."
        )
    return ""
