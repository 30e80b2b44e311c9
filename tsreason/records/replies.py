"""The words of a reply, without its reasoning and its markup."""

import re
import unicodedata

SENTENCE_END = re.compile(r"(?<=[.!?]) (?=[A-Z])|\n")
CHECK = r"(?:(?:sanity|quick|double|cross|as a|to)[ -])?(?:checks?|verify|verification)"  # heads a remark
_TAGS = r"(?:\w{1,12}:)?(?:think|thinking|thought|reasoning|scratchpad)"
_THINK_OPENS = re.compile(rf"[<\[◁](?:{_TAGS})[>\]▷]|<\|channel\|?>(?:analysis|thought)|<\|begin_of_thought\|>", re.I)
_THINK_CLOSES = re.compile(
    rf"[<\[◁]/(?:{_TAGS})[>\]▷]|<\|channel\|>final<\|message\|>|<channel\|>|<\|end_of_thought\|>|assistantfinal", re.I
)

_MARKUP = re.compile(
    r"\\(?:text(?:bf|it|rm)?|math(?:bf|it|rm|sf))\b|\\[()\[\]]|</?(?:b|i|u|em|strong|p|code)>"
    r"|<\|?[\w▁]{1,30}\|>|</s>|<(?:eos|pad|end_of_\w{1,20})>"
    r"|```\w{0,10}(?=\n)|[*`$]|(?<![^\W_])_|_(?![^\W_])|^#{1,6} |^> ",
    re.M,
)
_SIGNS = str.maketrans({"\u2212": "-", "\u2019": "'", "\u2018": "'", "\u201c": '"', "\u201d": '"'})

# In characters. Honest working can repeat itself a little, as in a row of zeros.
LEAST_REPEATS, SHORTEST_RUN, LONGEST_LOOP = 3, 200, 400


def visible(text: str) -> str | None:
    """A reply without its think blocks, or None if one is never closed."""
    shown = []
    *closed, rest = _THINK_CLOSES.split(text)
    for part in closed:  # with no opening tag, the chat template opened the block
        shown += _THINK_OPENS.split(part, maxsplit=1)[:-1]
    return None if _THINK_OPENS.search(rest) else "\n".join([*shown, rest])


def is_looping(text: str) -> bool:
    """Whether a reply ends by saying the same thing over and over, so that more room would not have finished it."""
    for length in range(1, min(len(text) // LEAST_REPEATS, LONGEST_LOOP) + 1):
        span = max(LEAST_REPEATS * length, SHORTEST_RUN)
        if len(text) >= span and text[-span:-length] == text[length - span :]:
            return True
    return False


def plain(text: str) -> str:
    text = _MARKUP.sub("", unicodedata.normalize("NFKC", text).translate(_SIGNS))
    return "\n".join(" ".join(line.split()) for line in text.splitlines() if line.strip())
