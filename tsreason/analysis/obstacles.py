"""When a score tells of our limit, our reading of replies, a server or a fallback, and so earns no verdict or rank."""

from tsreason.analysis.boards import Board, Entry, Positions
from tsreason.analysis.forecasts.benefit import main_metric
from tsreason.analysis.habits import habit
from tsreason.analysis.losses import causes
from tsreason.analysis.scores import accuracy, estimate
from tsreason.analysis.wording import counted, number
from tsreason.runs.settings import method_of

# Lost and unreadable answers are seldom a random sample. Up to this share, they cannot move a score far.
TOLERATED = 0.05
MOST = 0.5
_REMEDIES = {
    "logprob": "It may know answers and not how to use letters. --method text tells, for a local model.",
    "text": "The options' lengths may outweigh what it knows. Try --method logprob, or options of like length.",
}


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


def _stuck(board: Board, entry: Entry, items: Positions) -> str:
    """A model that writes one letter has chosen it. Where we only compared likelihoods, our way may be the cause."""
    method = method_of(entry.settings)
    if method not in _REMEDIES or not (stuck := habit(board, entry, items)):
        return ""
    found = accuracy(board, entry, "series", "", items)
    return "" if found.estimate.low > found.chance else f"{stuck} {_REMEDIES[method]}"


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
        return _unreadable(board, entry, condition, items) or _stuck(board, entry, items)
    if share := fallback_share(board, entry, condition):
        return (
            f"Under {condition}, {_share(share)} of its forecasts could not be read, and a fallback took their place."
        )
    return ""
