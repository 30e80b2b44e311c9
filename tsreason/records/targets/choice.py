"""A choice among lettered options. Reading a reply accepts what a person would, and never guesses."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Self

import numpy as np

from tsreason.records.replies import SENTENCE_END, plain, visible
from tsreason.records.targets.target import Cells, Question, register_target

LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
# Where the letters together hold less probability than this, their shares of it say nothing of the model's choice.
LEAST_LABEL_MASS = 0.1
ONE_LETTER = 0.9  # a model that gives one letter this often gives it throughout


@register_target
@dataclass(frozen=True, slots=True)
class Choice(Question):
    sort = "choice"
    form = "one letter"

    options: tuple[str, ...] = field()
    answer: int  # an index into `options`

    def cells(self) -> Cells:
        return Cells(self.options, self.answer)

    @classmethod
    def from_cells(cls, cells: Cells) -> Self:
        if not 0 <= cells.answer < len(cells.options):
            raise ValueError("an item's answer is none of its options")
        return cls(cells.options, cells.answer)

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(LETTERS[: len(self.options)])

    @property
    def texts(self) -> tuple[str, ...]:
        """Each is closed, or "12" would have all the probability of "125" and "12.5" as well as its own."""
        return tuple(f"{' '.join(text.split()).removesuffix('.')}.\n" for text in self.options)

    @property
    def instruction(self) -> str:
        return "\n".join([f"{LETTERS[at]}. {' '.join(text.split())}" for at, text in enumerate(self.options)])

    def read(self, reply: str) -> int | None:
        return read_choice(reply, self.options)

    def read_scored(self, reply: str, logprobs: Sequence[float]) -> tuple[int | None, tuple[float, ...] | None]:
        if len(logprobs) != len(self.options):
            raise ValueError("there must be one log-probability for each option")
        if reply and np.logaddexp.reduce(logprobs) < math.log(LEAST_LABEL_MASS):
            return self.read(reply), None
        if (best := max(logprobs)) == -math.inf:
            return None, None
        weights = [math.exp(one - best) for one in logprobs]
        likeliest = [option for option, one in enumerate(logprobs) if one == best]
        written = self.read(reply) if len(likeliest) > 1 else None  # it settles a tie
        return written if written in likeliest else likeliest[0], tuple(weight / sum(weights) for weight in weights)

    def read_likelihoods(self, logprobs: Sequence[float]) -> tuple[int | None, str]:
        """Each character costs probability, so texts are compared by the character, which suits every tokenizer."""
        means = [logprob / len(text) for logprob, text in zip(logprobs, self.texts, strict=True)]
        lines = [f"{mean:.3f}  {line}" for mean, line in zip(means, self.instruction.split("\n"), strict=True)]
        best = None if max(means) == -math.inf else means.index(max(means))
        return best, "\n".join(["Log-probability for each character:", *lines])

    def spell(self, answer: int) -> str:
        return LETTERS[answer]

    def score(self, answer: int) -> float:
        return float(answer == self.answer)

    def guess(self, draw: int) -> int:
        return draw % len(self.options)

    @classmethod
    def chance(cls, targets: Sequence[Self]) -> list[float]:
        return [1 / len(target.options) for target in targets]


# Words that announce the answer. The weak ones also occur in mere discussion, so they count only without the others.
_EXPLICIT = re.compile(
    r"(?:\b(?:ans(?:wer)?|final[_ ]?answer"
    r"|(?:correct|right|best|closest|final|my|likely) (?:option|choice|letter|guess|pick|match|one|cause))"
    r"(?: to (?:the|this|your) question| here)?[\"']?"
    r"(?: ?[:=>→\n]| [-\u2013\u2014] | (?:is|was|would be|should be|must be|will be|seems to be|appears to be)\b"
    r"| (?=[(\[]?(?-i:[A-Z])\b(?! (?:is|was|would)\b(?! (?:correct|right|the)\b))))"
    r"|\\boxed|^(?:choice|option|solution|conclusion|correction|result) ?:|[\"'](?:choice|option|letter)[\"'] ?:"
    r"|\bI(?:'ll|'d| will| would)? (?:choose|pick|select|go with|go for|mean|meant)\b|\bchange my answer to\b"
    r"|\b(?:actually|wait|no),? it(?:'s| is)\b|\bit(?:'s| is) (?=actually\b)"
    r"|\bit(?:'s| is| should be| must be) (?=(?-i:[A-Z])[.!]?\Z)"
    r"|(?:答案|respuesta|réponse|antwort) ?(?:[:是为]|es\b|est\b|ist\b))",
    re.I | re.M,
)
_WEAK = re.compile(
    r"\b(?:it(?:'s| is| must be| has to be)|I(?:'d| would)? (?:say|think|believe|guess)|so|thus|therefore|hence"
    r"|probably|likely|definitely|clearly|corresponds to|closest to|matches)\b",
    re.I,
)
_PRAISED = re.compile(
    r"(?<![\w°])[(\[]?([A-Z])[)\]]? is (?:the |my )?(?:correct|right\b|best\b|answer\b|most likely|final answer)"
)
_FILLER = re.compile(
    r"(?:[\s:,=→✅\"'{(\[<\u2013\u2014]|-(?=\s)|\\boxed|\b(?:the (?=option|letter)|option|choice|letter|probably"
    r"|most likely|likely|definitely|clearly|therefore|actually|thus|then|still|indeed)\b)*",
    re.I,
)
_LABEL = re.compile(r"([A-Za-z])(?![\w]|['./-]\w)[)\]}>\"']*")
_ALTERNATIVE = re.compile(
    r" ?(?:,? ?(?:or|and|and/or|&|/)|,|;) ?(?:maybe |possibly |perhaps )?"
    r"(?:[Oo]ption )?[(\[]?([A-Za-z])(?![\w'])( ?\w*)"
)
# "A", "a" and "I" are words too, but never before one of these.
_AFTER_LABEL = re.compile(
    r"(?:is|because|since|as|seems|looks|fits|matches|would be|with|which|given|or|and|but|for)\b"
)
_MENTION = re.compile(r"\b(?i:option|choice) \(?([A-Z])\b|\(([A-Z])\)|(?<![\w°(])([A-Z])\)")
# A bracketed letter after one of these words is a unit.
_UNIT = re.compile(
    r"\b((?:temp(?:erature)?|degree|celsius|fahrenheit|current|amp(?:ere)?|field|unit|value|reading)s?) \([A-Z]\)", re.I
)
# Sentences that give no answer of the writer's own: a request to the reader, and a case that is only supposed.
_REQUEST = re.compile(r"(?:please|kindly|(?:can|could|would) you) (?!note\b)", re.I)
_HYPOTHETICAL = re.compile(
    r"\(?(?:(?:but|and|however|only|even),? )?(?:if|had|were|unless|suppos(?:e|ing)|otherwise)\b(?! (?:I|we|you)\b)"
    r"|.*\bwould (?:be|have been) .{1,20}\b(?:if|had|were)\b(?! (?:I|we|you)\b)",
    re.I,
)
_MAY_NOT_STATE = re.compile(r"\b(?:please|kindly|you|if|had|were|unless|suppos|otherwise)", re.I)  # a quick first look
_NEXT_QUESTION = re.compile(r"\nQuestion: .*\nA\. ")  # a base model goes on to invent one
_LISTED = re.compile(r"^ ?(?:- )?(?:Option )?\(?([A-Z])[.):]", re.M)
_DOUBT = re.compile(
    r"\b(?:not|no|never|neither|none|cannot|unable|unsure|unclear|impossible|wrong|incorrect|unlikely|either|whether|if"
    r"|rule[sd]? out|eliminat\w+|except)\b|n't\b",
    re.I,
)
# What, in the clause before an announcement, shows that the answer is not the writer's own.
_SUPPOSED = re.compile(
    r"\b(?:if|whether|unless|nor)\b|(?:n't|not) (?:think|believe|say|sure|confirm|tell|know|claim|conclude|prove)"
    r"|\b(?:might|may|could|tempted to) (?:think|say|believe|assume|guess|argue)|\b(?:thought|assumed)\b"
    r"|(?:wrong|incorrect|not the|tempting|naive|apparent|initial|previous|earlier|(?:mistake|error|trap) is to) $",
    re.I,
)
_AN_EXAMPLE = re.compile(r"(?:for example|for instance|e\.g\.|such as|like)[,:]? [\"']$", re.I)
_DENIED = re.compile(r" ?(?:is|was|seems|would be|can)(?:n't|'t|not| not| wrong| incorrect| unlikely)\b")
_REFUSAL = re.compile(r"(?:none|neither|unknown|unclear|n/a|cannot|can't|impossible|I (?:don't|do not|can))", re.I)
_RETRACTED = re.compile(r"not (?:option )?\(?([A-Z])\b")
_USUAL = re.compile(r" ?(?:Answer: |The answer is )?([A-Z])\.?\n?")  # most replies, read without the work below
_QUANTITY = re.compile(r"([-+]?\d{1,20}(?:\.\d{1,20})?) ?(\D*)")
_AMBIGUOUS = -1
_LOOKAHEAD = 80  # characters read after an announcement, beyond the longest option


@lru_cache(maxsize=4096)
def _own_words(option: str) -> str:
    return plain(option).replace("\n", " ").lower().rstrip(".")


def _without_joints(text: str) -> str:
    return re.sub(r",|\band ", "", text)


def _stands_alone(text: str, start: int, end: int) -> bool:
    """Whether a stretch is no part of a longer word or number: "4" is not in "-4", "4.5" or "14"."""
    before, after = text[max(start - 2, 0) : start], text[end : end + 2]
    return not (re.search(r"(?:[\w-]|\d[.,:])$", before) or re.match(r"\w|[.,:/-]\d", after))


class _Reader:
    """Each method returns an option's index, `_AMBIGUOUS`, or None where it finds nothing."""

    def __init__(self, options: Sequence[str]) -> None:
        self.letters = LETTERS[: len(options)]
        self.texts = [_own_words(option) for option in options]
        self.window = max(map(len, self.texts)) + _LOOKAHEAD

    def own_text(self, text: str) -> int | None:
        """The option whose own words begin `text`."""
        text = text.lower()
        found = [own for own in self.texts if own and text.startswith(own) and _stands_alone(text, 0, len(own))]
        if not found:
            return self.quantity(text)
        own = max(found, key=len)
        if own == "no" and re.match(r"no (?!because|since|as\b|it\b|the\b|or\b)\w", text):  # "no idea"
            return None
        if re.match(r",? (?:and|then|but)\b", text[len(own) :]) and (longer := self.continuations(own)):
            said = [one for one in longer if _without_joints(text).startswith(_without_joints(one))]
            return self.texts.index(max(said, key=len)) if said else _AMBIGUOUS
        other = re.match(r",? (?:or|and) (.*)", text[len(own) :])
        if self.texts.count(own) > 1 or (other and self.own_text(other[1]) is not None):
            return _AMBIGUOUS
        return self.texts.index(own)

    def continuations(self, own: str) -> list[str]:
        """The options that begin as this one does and go on, as "It rises, then falls" does for "It rises"."""
        return [one for one in self.texts if one.startswith((f"{own} ", f"{own},"))]

    def quantity(self, text: str) -> int | None:
        """The option that a line names by its number alone: "56" or "56°C" for "56.0 °C"."""
        said = _QUANTITY.fullmatch(text.partition("\n")[0].lower().rstrip(" .!)]}\"'"))
        offered = [_QUANTITY.fullmatch(own) for own in self.texts] if said else []
        found = [
            index
            for index, own in enumerate(offered)
            if said and own and float(own[1]) == float(said[1]) and said[2] in ("", own[2])
        ]
        return found[0] if len(found) == 1 else None

    def label(self, text: str) -> int | None:
        """The standalone letter that begins `text`."""
        if re.match(rf"[{self.letters}]/[{self.letters}]\b", text):
            return _AMBIGUOUS
        match = _LABEL.match(text)
        if not match:
            return None
        letter, rest = match[1], text[match.end() :].partition("\n")[0]
        named = self.own_text(rest.lstrip(".:,-\u2013\u2014 (\"'"))
        could_be_a_word = match[0] == letter and (letter in "AI" or letter.islower()) and re.match(r" [\w\"']", rest)
        if could_be_a_word and not _AFTER_LABEL.match(rest, 1) and (letter != "A" or named != 0):
            return None
        if letter.upper() not in self.letters:
            return _AMBIGUOUS if letter.isupper() and not rest.strip(". ") else None
        index = self.letters.index(letter.upper())
        if _DENIED.match(rest) or rest.startswith("?"):
            return None
        other = _ALTERNATIVE.match(rest)
        if other and named != index and other[1].upper() in self.letters.replace(letter.upper(), ""):
            is_word = other[1] in "AaI" and other[2].strip() and not _AFTER_LABEL.match(other[2].strip())
            new_clause = other[2] == " is" and not re.search(r"\b(?:or|and)\b", other[0])  # "B, C is too high"
            if not (is_word or new_clause or _DENIED.match(rest, other.end(1))):
                return _AMBIGUOUS
        whole = rest.strip(".:,\u2013\u2014 ()\"'").lower()
        if named is not None and whole in self.texts and whole != self.texts[index]:
            return _AMBIGUOUS  # one option's letter with another's words
        return index

    def opening(self, text: str) -> int | None:
        """The option that `text` begins with, by letter or in its own words."""
        text = text[: self.window]
        rest = text[_FILLER.match(text).end() :]  # type: ignore[union-attr]
        for own in (self.own_text(text.lstrip(' :"')), self.own_text(rest)):
            if own is not None and (own == _AMBIGUOUS or len(self.texts[own]) > 1):
                return own
        label = self.label(rest)
        return self.own_text(rest) if label is None else label

    def announced(self, text: str) -> int | None:
        """The last explicit answer."""
        praised = [(match.start(), match.start(1), True) for match in _PRAISED.finditer(text)]
        marks = [(match.start(), match.end(), False) for match in _EXPLICIT.finditer(text)]
        retracted = set()
        for start, end, is_praise in sorted(praised + marks, reverse=True):
            clause = re.split(r"[.!?:;,\n]|\bbut\b", text[max(start - 40, 0) : start])[-1]
            if _SUPPOSED.search(clause) or _AN_EXAMPLE.search(text, max(start - 40, 0), start):
                continue
            if is_praise and re.search(r"\b[A-Z]\)? (?:or|and) $", clause):
                return _AMBIGUOUS
            following = text[end : end + self.window]
            found = self.opening(following)
            if found is not None:
                listing = following.startswith(("\n", ":\n")) and self.lists_options(
                    "\n".join(text[end : end + 2 * self.window].split("\n")[1:3])
                )
                if listing:
                    continue
                return _AMBIGUOUS if found in retracted else found
            following = following.lstrip(" :\n\"'")
            if _REFUSAL.match(following) or following.lower().startswith(("either ", "both ")):
                return _AMBIGUOUS
            if denial := _RETRACTED.match(following):
                retracted.add(self.letters.find(denial[1]))
        return None

    def lists_options(self, text: str) -> bool:
        return len(set(_LISTED.findall(text)) & set(self.letters)) > 1

    def alone(self, line: str) -> int | None:
        """A line that holds a letter, an option's words or both, and nothing more."""
        found = self.opening(line)
        if found is None or found == _AMBIGUOUS or found == self.quantity(line):
            return found
        rest = line.lower().replace(self.texts[found], "", 1)
        spare = set(re.findall(r"\w+", rest)) - {self.letters[found].lower(), "option", "choice", "letter"}
        return None if spare else found

    def concluded(self, sentence: str, by_words: bool) -> int | None:
        """The one option that a last sentence puts forward without doubt. With `by_words`, quoting it is enough."""
        lower = sentence.lower()
        spans = [
            (match.start(), match.end(), index)
            for index, own in enumerate(self.texts)
            if own and not re.fullmatch(r"[a-z]|no", own)
            for match in re.finditer(re.escape(own), lower)
            if _stands_alone(lower, match.start(), match.end())
        ]
        outer = [s for s in spans if not any(o[0] <= s[0] and s[1] <= o[1] and o[:2] != s[:2] for o in spans)]
        for start, end, _ in outer:
            lower = lower[:start] + " " * (end - start) + lower[end:]
        if _DOUBT.search(lower) or sentence.endswith("?"):
            return None
        found = {index for _, _, index in outer} if by_words else set()
        if any(
            _QUANTITY.fullmatch(self.texts[index]) and re.search(r"[a-z]{2}", lower[end:]) for _, end, index in outer
        ):
            found = set()  # a number in mid-sentence is a reading that is being discussed
        found |= {self.letters.find("".join(groups)) for groups in _MENTION.findall(sentence)}
        found |= {o for m in _WEAK.finditer(sentence) if (o := self.opening(sentence[m.end() :])) is not None}
        if re.search(r"\b[A-Z]\)? (?:or|and) \(?[A-Z]\b", sentence):
            return _AMBIGUOUS
        return found.pop() if len(found) == 1 else None

    def unannounced(self, text: str) -> int | None:
        lines = text.split("\n")
        listing = self.lists_options(text)
        bare = {self.label(line) for line in lines if len(line) == 1}
        if len(bare - {None}) > 1:
            return _AMBIGUOUS
        if not (listing and _LISTED.match(lines[-1])) and (last := self.alone(lines[-1])) is not None:
            return last
        first = self.alone(lines[0]) if not (listing and _LISTED.match(lines[0])) else None
        if first is None and not listing:
            start = lines[0][: self.window]
            first = self.label(start[_FILLER.match(start).end() :])  # type: ignore[union-attr]
            if first is None:
                first = self.alone(re.split(r"[.,;!] | because ", start)[0])
        sentence, last = SENTENCE_END.split(lines[-1])[-1], None
        if len(sentence) <= 4 * self.window and not (listing and _LISTED.match(lines[-1])):
            last = self.alone(sentence)
            last = self.concluded(sentence, by_words=first is None) if last is None else last
        if first is not None and last is not None and first != last:
            return _AMBIGUOUS
        return last if first is None else first

    def read(self, text: str) -> int | None:
        found = self.announced(text)
        if found is None:
            return self.unannounced(text)
        *earlier, last = text.split("\n")
        # A letter on a last line of its own is the final word, unless it ends a list of them.
        is_final = earlier and len(last) == 1 and len(earlier[-1]) > 1 and last in self.letters
        return self.letters.index(last) if is_final else found


def _stated_and_supposed(text: str, reader: _Reader) -> tuple[str, list[str]]:
    """A reply without its requests and supposed cases, and those cases. An option's own words always stay."""
    if not _MAY_NOT_STATE.search(text):
        return text, []
    lines, supposed = [], []
    for line in text.split("\n"):
        kept = []
        for sentence in SENTENCE_END.split(line):
            start = sentence[: reader.window]
            is_request, is_supposed = _REQUEST.match(start) and not _EXPLICIT.search(start), _HYPOTHETICAL.match(start)
            if not (is_request or is_supposed) or reader.own_text(start) is not None:
                kept.append(sentence)
            elif is_supposed:
                supposed.append(sentence)
        if kept:
            lines.append(" ".join(kept))
    return "\n".join(lines), supposed


def read_choice(reply: str, options: Sequence[str]) -> int | None:
    """The index of the option that a reply chooses, or None for a refusal or an ambiguous reply."""
    if (usual := _USUAL.fullmatch(reply)) and usual[1] in LETTERS[: len(options)]:
        return LETTERS.index(usual[1])
    shown = visible(reply)
    text = plain(shown or "")
    if not text:
        return None
    reader = _Reader(options)
    if "(" in text and not any(map(_UNIT.search, options)):
        text = _UNIT.sub(r"\1", text)
    answered, *invented = _NEXT_QUESTION.split(text, maxsplit=1)
    if invented and (found := reader.read(answered)) not in (None, _AMBIGUOUS):
        return found
    stated, supposed = _stated_and_supposed(text, reader)
    found = reader.read(stated) if stated else None
    if found is None:  # "If the peak is 47, the answer is B." will do, where no other case is put
        cases = {reader.read(sentence): sentence for sentence in supposed}
        cases.pop(None, None)
        if len(cases) == 1 and "would" not in next(iter(cases.values())):
            found = next(iter(cases))
    return None if found == _AMBIGUOUS else found
