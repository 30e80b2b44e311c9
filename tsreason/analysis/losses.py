"""Why a model's answers were lost, and what brings them back."""

from tsreason.analysis.boards import LOST, Entry
from tsreason.analysis.wording import counted
from tsreason.records import Answer
from tsreason.runs.settings import token_limit

LONGEST_REASON = 300


def _lost(entry: Entry, status: str) -> list[Answer]:
    return [answer for each in entry.answers.values() for answer in each.values() if answer.status == status]


def _cut(entry: Entry) -> str:
    if limit := token_limit(entry.settings):
        return f"The limit is {counted(limit, 'token')}. Resume the run with a higher --max-tokens."
    reached = max((a.tokens_out for a in _lost(entry, "cut") if a.condition in ("series", "blind")), default=0)
    at = f", at up to {reached:,} tokens" if reached else ""
    if "endpoint" in entry.settings:
        return (
            f"The server's own limit or context ended them{at}. Resume the run with a higher --max-tokens, or with a "
            "larger context in the server."
        )
    return f"The default limit ended them{at}. Resume the run with a higher --max-tokens."


def causes(entry: Entry) -> str:
    """Sentences such as "Answers lost: 3 failed, 40 too long.", with a reason for each sort."""
    counts = ", ".join(f"{entry.lost[status]:,} {words}" for status, words in LOST.items() if entry.lost[status])
    sentences = [f"Answers lost: {counts}."]
    for status, lead in (("failed", "One failure"), ("too_long", "One that was too long")):
        if reason := next((answer.reply for answer in _lost(entry, status) if answer.reply), ""):
            sentences.append(f"{lead}: {' '.join(reason[:LONGEST_REASON].split()).rstrip('.')}.")
    if entry.lost["cut"]:
        sentences.append(_cut(entry))
    return " ".join(sentences)
