"""Why a model's answers were lost, and what brings them back."""

from tsreason.analysis.boards import LOST, Entry
from tsreason.analysis.wording import counted
from tsreason.records import Answer
from tsreason.runs.settings import token_limit

LONGEST_REASON = 300


def _lost(entry: Entry, status: str) -> list[Answer]:
    return [answer for each in entry.answers.values() for answer in each.values() if answer.status == status]


def _cut(entry: Entry) -> str:
    limit, reached = token_limit(entry.settings), max(answer.cut_at for answer in _lost(entry, "cut"))
    remedy = "Resume the run with a higher --max-tokens"
    if limit and not 0 < reached < limit:
        return f"The limit is {counted(limit, 'token')}. {remedy}."
    ended = f"They ended at up to {counted(reached, 'token')}" if reached else "They ended"
    if limit:
        return (
            f"{ended}, short of the --max-tokens of {limit:,}. An earlier limit cut them, or the server's own limit "
            "or context: raise that, and resume the run."
        )
    if "endpoint" in entry.settings:
        return f"{ended}, at the server's own limit or context. {remedy}, or with a larger context in the server."
    return f"{ended}, at the default limit. {remedy}."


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
