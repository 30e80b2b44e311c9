"""Finding the token at which a hosted model gives its answer, and each label's log-probability there."""

import math
import re
from collections.abc import Mapping, Sequence
from typing import Any

from tsreason.records.replies import visible
from tsreason.records.targets.choice import LEAST_LABEL_MASS, read_choice

Token = Mapping[str, Any]  # its "token", and the "top_logprobs" of its position

_AROUND_LABEL = " \n\t*_`$([{\"'.,):]}"
# What may stand before the answer in a reply that was cut off. After anything more, it might yet have changed.
_OPENING = re.compile(r"\W*(?:(?:the )?(?:correct |final )?answer(?: is)?\W*)?", re.I)
LEAST_UNWRITTEN_MASS = 0.5  # that the letters must hold at a token where the model wrote something else
MOST_MENTIONS = 20  # of the chosen letter, tried from the end of a reply


def _spelling(token: Token) -> str:
    return token["token"].strip(_AROUND_LABEL)


def _text(tokens: Sequence[Token]) -> str:
    return "".join(token["token"] for token in tokens)


def _after_thinking(tokens: Sequence[Token], reply: str) -> Sequence[Token]:
    """Some servers list the tokens of the reasoning too, and not all of them mark its end."""
    shown = visible(reply)
    if shown is None or not shown.strip():
        return []
    start = _text(tokens).rfind(shown.strip())
    if start < 0:
        return tokens if shown == reply else []
    length = 0
    for position, token in enumerate(tokens):
        length += len(token["token"])
        if length > start:
            return tokens[position:]
    return []


def _is_alone(tokens: Sequence[Token], position: int, letter: str) -> bool:
    """Whether a token is this letter, and not the "A" of "A", "ns", "wer"."""
    if _spelling(tokens[position]) != letter:
        return False
    return not (tokens[position]["token"].endswith(letter) and _text(tokens[position + 1 : position + 2])[:1].isalnum())


def _opens_with_its_answer(tokens: Sequence[Token], position: int, labels: Sequence[str]) -> bool:
    """Whether the letter at `position` begins the reply as its answer, and not as a word or the first of a list."""
    text, options = _text(tokens), [""] * len(labels)
    through = len(_text(tokens[: position + 1]))
    first_sentence = text[:through] + re.split(r"[.!?\n]", text[through:], maxsplit=1)[0]
    is_list = any(label in labels for label in re.findall(r"\n\W*(\w+)[.):]", text[through:]))
    says_it = read_choice(first_sentence, options) == labels.index(_spelling(tokens[position]))
    return bool(_OPENING.fullmatch(_text(tokens[:position]))) and says_it and not is_list


def _answer_position(tokens: Sequence[Token], labels: Sequence[str]) -> int | None:
    """The token that decides which option is read: with another letter there, the reply would read otherwise."""
    options = [""] * len(labels)
    choice = read_choice(_text(tokens), options)
    if choice is None:
        first = next((position for position, token in enumerate(tokens) if _spelling(token)), None)
        # A letter that opens the reply and is not its answer is a word, as in "A peak is visible".
        return None if first is None or _spelling(tokens[first]) in labels else first
    letter, other = labels[choice], labels[choice - 1]
    mentions = [position for position in range(len(tokens)) if _is_alone(tokens, position, letter)]
    if mentions and _opens_with_its_answer(tokens, mentions[0], labels):
        return mentions[0]  # any repeat of it is all but certain, and says nothing of the model's confidence
    for position in reversed(mentions[-MOST_MENTIONS:]):
        swapped = tokens[position]["token"].replace(letter, other)
        if read_choice(_text(tokens[:position]) + swapped + _text(tokens[position + 1 :]), options) != choice:
            return position
    return None


def label_logprobs(tokens: Sequence[Token], reply: str, labels: Sequence[str], cut: bool) -> tuple[float, ...] | None:
    """One for each label, and -inf for a label outside the top few. None if no token of the reply is its answer."""
    tokens = _after_thinking(tokens, reply)
    position = _answer_position(tokens, labels)
    if position is None or (cut and not _OPENING.fullmatch(_text(tokens[:position]))):
        return None
    masses = dict.fromkeys(labels, 0.0)
    for candidate in tokens[position].get("top_logprobs") or ():
        if _spelling(candidate) in masses:
            masses[_spelling(candidate)] += math.exp(candidate["logprob"])
    least = LEAST_LABEL_MASS if _spelling(tokens[position]) in labels else LEAST_UNWRITTEN_MASS
    if sum(masses.values()) < least:
        return None
    return tuple(math.log(mass) if mass else -math.inf for mass in masses.values())
