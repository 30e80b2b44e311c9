"""The words of a reply as tokens: the names on offer, numbers, labels such as "delay", and what joins them."""

import math
import re
from collections.abc import Hashable
from functools import lru_cache
from typing import NamedTuple, Protocol

UNKNOWN = "?"  # in place of a part that is missing, hedged or not one of the words on offer
Value = str | float


class Part(Hashable, Protocol):
    @property
    def name(self) -> str: ...
    @property
    def words(self) -> tuple[str, ...]: ...
    @property
    def tolerance(self) -> float: ...


class Token(NamedTuple):
    kind: str  # "value", "label", "unit", "prose" or a key of `_KINDS`
    value: Value = ""
    parts: tuple[int, ...] = ()  # those that a value could fill, or that a label points to


_KINDS = {
    "comma": ", : ; | - \u2013 \u2014 &",
    "and": "and plus while whereas",
    "open": "( [",
    "close": ") ]",
    "or": "or / maybe perhaps possibly alternatively not_sure not_certain",
    "not": "not no never neither nor n't rather_than instead_of",
    "withdrawn": "spurious indirect rejected rules_out ruled_out excluded unlikely implausible improbable echo echoes",
    "clear": "none null fine ok okay normal healthy unaffected unchanged downstream n/a no_fault no_change ✓ ✔ ✅",
    "down": "fell fall falls drop drops dropped decrease decreases decreased decline declines down lower less fewer "
    "loss lose loses reduction reduced minus negative",
    "up": "rose rise rises increase increases increased up higher more gain gains",
    "because": "because which causing due_to as so",
    "glue": "= -> at by in of on from to about around approx approximately roughly starting start onset step steps "
    "sure yes",
}
# Other words for a part. "B follows A" says which is `from`, just as "from A" does.
_LABELS = {
    "from": "<- by after behind follows lags trails source cause driver leader upstream downstream_of "
    "depends_on responds_to reacts_to echoes",
    "to": "-> target effect follower followed_by lagged_by",
    "delay": "lag lags after by delayed",
    "step": "t at from since time start onset",
    "period": "every cycle",
    "change": "by contribution",
}
_SCALES = {"k": 1e3, "thousand": 1e3, "million": 1e6}
_MOST_TOLERANCES = 300  # if 40,000 is more tolerances than this, the question is in thousands and "40k" means 40
_ARTICLE = re.compile(r" (?!(?:and|or|to|on|off|at|by|[a-z]|\w*[^\Ws]s)\b)\w+(\W+\w)?", re.I)  # what follows "a"


def _token_pattern(digits: str) -> re.Pattern[str]:
    pairs = "|".join(cue for cues in (*_KINDS.values(), *_LABELS.values()) for cue in cues.split() if "_" in cue)
    return re.compile(
        rf"(?P<number>(?:(?<!\w)[-+])?(?:{digits}(?:\.\d+)?|\.\d+)(?:e[-+]?\d+)?)"
        rf"(?:(?:-| to )(?P<end>-?{digits}(?:\.\d+)?))?"
        rf"(?: ?(?P<scale>{'|'.join(_SCALES)})\b)?|(?:{pairs.replace('_', ' ')}|n/a|\w*n't)\b|[^\W\d_]+|->|<-"
        r"|(?<!\w)[-?](?!\w)|[,:;|&=/%()\[\]\u2013\u2014✓✔✅]",
        re.I,
    )


_TOKENS, _TOKENS_WITH_THOUSANDS = _token_pattern(r"\d+"), _token_pattern(r"(?:\d{1,3}(?:,\d{3}){1,4}(?!\d)|\d+)")


def _letters(text: str) -> str:
    return re.sub(r"[\W_]", "", text.lower())


def _spellings(word: str, is_subject: bool) -> list[str]:
    """As in "restarts", "restarted" and "the heater is weak". A subject is a name, so "searching" is not "search"."""
    stem, words = word.removesuffix("e"), word.split()
    if len(words[-1]) < 3 or not word[-1].isalpha():
        return []
    if is_subject:
        return [word + "s", word.replace("television", "TV")]
    endings = [word + "s", word.removesuffix("s"), stem + "ed", stem + "ing"]
    return [*endings, " is ".join(reversed(words)), word.replace("draught", "draft")]


class Vocabulary:
    """The words that mean something in the reply to one question."""

    def __init__(self, parts: tuple[Part, ...], subject: int) -> None:
        self.parts, self.subject = parts, subject
        self.numbers = tuple(index for index, part in enumerate(parts) if not part.words)
        self.cues = {cue: Token(kind, cue) for kind, cues in _KINDS.items() for cue in cues.split()}
        for index, part in enumerate(parts):
            name = part.name.lower().split()[0]
            for cue in (name, *_LABELS.get(name, "lag" * ("delay" in name)).split()):
                self.cues[cue] = Token("label", cue, (*self.cues.get(cue, Token("")).parts, index))
        words = {
            word: Token("value", word, tuple(index for index, part in enumerate(parts) if word in part.words))
            for part in parts
            for word in part.words
        }
        endings = [re.split("[ _-]", word)[-1].lower() for word in words]
        self.short = {end: words[word] for end, word in zip(endings, words, strict=True) if endings.count(end) == 1}
        spelled = {other: token for word, token in words.items() for other in _spellings(word, self.is_subject(token))}
        spelled |= {word: token for word, token in words.items() if len(word) > 1}  # a lone letter is a short name
        self.names = {_letters(spelling): token for spelling, token in spelled.items()}
        longest_first = sorted(spelled, key=len, reverse=True)
        patterns = ("[ _-]?".join(map(re.escape, re.split("[ _-]", name))) for name in longest_first)
        self.name = re.compile(rf"(?<![^\W_])(?:{'|'.join(patterns) or '(?!)'})(?![^\W_]|\.\d)", re.I | re.A)

    def is_subject(self, token: Token) -> bool:
        return token.kind == "value" and bool(token.parts) and token.parts[0] < self.subject

    def is_number(self, token: Token) -> bool:
        return token.kind == "value" and bool(token.parts) and token.parts == self.numbers

    def is_label(self, text: str) -> bool:
        return self.cues.get(text.lower(), Token("prose")).kind == "label"

    def tokens(self, text: str) -> list[Token]:
        tokens: list[Token] = []
        pattern, start = _TOKENS if len(self.numbers) > 1 else _TOKENS_WITH_THOUSANDS, 0
        for name in [*self.name.finditer(text), None]:
            for found in pattern.finditer(text, start, name.start() if name else len(text)):
                tokens.append(self._number(found) if found["number"] else self._word(found, tokens))
            if name:
                tokens.append(self.names[_letters(name[0])])
                start = name.end()
        return tokens

    def _number(self, found: re.Match[str]) -> Token:
        if not self.numbers:
            return Token("prose")
        first, last = (float(end.replace(",", "")) for end in (found["number"], found["end"] or found["number"]))
        tolerance = min(self.parts[index].tolerance for index in self.numbers)
        scale = _SCALES.get((found["scale"] or "").lower(), 1)
        scale = 1 if 0 < tolerance * _MOST_TOLERANCES < abs(first) * scale else scale
        middle = (first + last) / 2 * scale
        is_clear = math.isfinite(middle) and round(abs(last - first) * scale, 9) <= tolerance
        return Token("value", middle if is_clear else UNKNOWN, self.numbers)

    def _word(self, found: re.Match[str], earlier: list[Token]) -> Token:
        word, last = found[0].lower(), earlier[-1] if earlier else Token("comma")
        follows_number = self.is_number(last)
        after = found.string[found.end() : found.end() + 40]
        stands_alone = last.kind in ("comma", "label") and after.lstrip()[:1] in ",|)"
        if word == UNKNOWN and stands_alone:
            return Token("value", UNKNOWN)
        if word in self.short and not follows_number:  # "B" for "heater B", or "leak" for "memory leak"
            noun = word in ("a", "i") and (found[0] != "A" or not earlier) and _ARTICLE.match(after)
            is_english = noun and (noun[1] or last.kind in ("not", "prose"))
            if stands_alone or (len(word) <= 2 and word not in self.cues and not is_english):
                return self.short[word]
        cue = "n't" if word.endswith("n't") else word.replace(" ", "_")
        return self.cues.get(cue) or Token("unit" if follows_number else "prose", word)


vocabulary = lru_cache(maxsize=256)(Vocabulary)
