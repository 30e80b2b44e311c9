"""A number, which is right within a stated tolerance."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, ClassVar, Self

import numpy as np
from text_to_num import alpha2digit

from tsreason.errors import InputError
from tsreason.records.replies import CHECK, SENTENCE_END, plain, visible
from tsreason.records.targets.target import Mark, Question, best_constant, register_target

STEP = "step"  # as a unit, it asks for a position


@register_target
@dataclass(frozen=True)
class Number(Question):
    sort = "number"
    form = "one number"
    own_fields: ClassVar[tuple[str, ...]] = ("tolerance", "answer_unit")

    answer: float
    tolerance: float
    in_percent: bool = False  # the tolerance is a percentage of the answer
    unit: str = ""

    @classmethod
    def from_fields(cls, fields: Mapping[str, Any]) -> Self:
        unit, written = " ".join(str(fields.get("answer_unit") or "").split()), str(fields["tolerance"]).strip()
        tolerance, in_percent = _field("tolerance", written.removeprefix("±").removesuffix("%")), written.endswith("%")
        if tolerance < 0:
            raise InputError('"tolerance" must be 0 or more')
        if in_percent and unit.lower() in ("%", "percent"):
            raise InputError(f'"tolerance" {written} could be points, or a share of the answer. Write it in points')
        answer = _field("answer", fields["answer"])
        answer = answer if answer.is_integer() else float(f"{answer:.15g}")  # a computed 0.1 + 0.2 means 0.3
        return cls(answer, tolerance, in_percent, unit)

    @property
    def instruction(self) -> str:
        in_unit = "Give the number of the step." if self.unit == STEP else f"Give the number in {self.unit}."
        asked = in_unit if self.unit else "Give a number."
        if not self.tolerance:
            return f"{asked} It must be exact."
        return f"{asked} It is right within {self.spell(self.tolerance)}{'%' * self.in_percent} of the true value."

    def read(self, reply: str) -> float | None:
        return read_number(reply, self.unit)

    def spell(self, answer: float) -> str:
        return np.format_float_positional(answer + 0.0, trim="-")

    def _bounds(self) -> tuple[Decimal, Decimal]:
        """In decimals, so that a reply at the very edge is right: in binary, 1.1 - 1 is more than 0.1."""
        answer, tolerance = Decimal(repr(self.answer)), Decimal(repr(self.tolerance))
        reach = tolerance * abs(answer) / 100 if self.in_percent else tolerance
        return answer - reach, answer + reach

    def score(self, answer: float) -> float:
        low, high = self._bounds()
        return float(low <= Decimal(repr(answer)) <= high)

    def overlaps(self, other: Self) -> bool:
        (low, high), (other_low, other_high) = self._bounds(), other._bounds()
        return low <= other_high and other_low <= high

    def marks(self, answer: float) -> list[Mark]:
        text, (low, high) = f"{self.spell(answer)} {self.unit}".strip(), self._bounds()
        return [Mark(text, self.score(answer) == 1, value=answer, band=(float(low), float(high)))]

    def guess(self, draw: int) -> float:
        return float(draw % 100)

    @classmethod
    def chance(cls, targets: Sequence[Self]) -> list[float]:
        """What the best single number scores if it is given to them all."""
        return [best_constant([target._bounds() for target in targets])] * len(targets)


def _field(name: str, given: Any) -> float:
    with suppress(ValueError):
        if math.isfinite(number := float(str(given))):
            return number
    raise InputError(f'"{name}" is {given!r:.40}, which is not plainly a number. Write it like 1234.5')


_SCALES = {"thousand": 10**3, "k": 10**3, "million": 10**6, "mn": 10**6, "billion": 10**9, "bn": 10**9, "dozen": 12}
_NUMBER = re.compile(
    r"(?<![\w.^/])(?<!\d,)(?P<sign>[-+]|minus |negative )?[€£¥]?"
    r"(?:(?P<grouped>[1-9]\d{0,2}(?:,\d\d){0,4}(?:(?:[,']\d{3}){1,9}|(?: \d{3}){1,2})(?:\.\d+)?)"
    r"|(?P<comma>(?:\d{1,20}|\d{1,3}(?:\.\d{3}){1,9}),\d+)|(?P<digits>\d{1,400}(?:\.\d+)?|\.\d+))(?![.,]?\d)"
    r"(?:e(?P<power>[-+]?\d{1,3})|(?: (?P<part>\d{1,3}))? ?/ ?(?P<divisor>[1-9]\d{0,20})(?![.,]?\d))?"
    rf"(?: ?(?P<scale>{'|'.join(_SCALES)})\b)?"
)
_CURRENCY = r"(?:[$€£¥]|\b(?:USD|EUR|GBP) ?)"
_SHORT_SCALES = {"K": "k", "M": "mn", "B": "bn"}  # only beside a currency, since they are units too
_SUPERSCRIPTS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻", "0123456789-")
# Applied in turn, before markup is stripped and after. They bring the ways to write a number down to a few.
_BEFORE: dict[str, Any] = {
    r"~~[^~]{0,40}~~": "",
    r"[⁰¹²³⁴⁵⁶⁷⁸⁹⁻]+": lambda found: "^" + found[0].translate(_SUPERSCRIPTS),
    r"(?<=\d)(?=[¼½¾⅓⅔]|\\d?frac)": " ",
    r"(?<![\w%])[\u2010-\u2013](?=[\d.])|(?<=[${])[-\u2212] (?=\d)": "-",
    rf"({_CURRENCY}[\d.,]{{1,30}}) ?([KMB]|m)\b": lambda found: found[1] + _SHORT_SCALES[found[2].upper()],
}
_AFTER = {
    r"\\d?frac\{(\d+)\}\{(\d+)\}": r"\1/\2",
    r"\u2044": "/",
    r"\^\{?\\circ": "°",
    r"\{,\}|\\,(?=\d)": ",",
    r"\\approx": "=",
    r"\\boxed|<answer>|\"result\" ?:|答案是": "\nAnswer: ",
    r"(?:±|\+/-|\\pm) ?[\d.]+%?|\\[ ,;!]|</answer>|[{}\"]|\\(?=%)": "",
    r"(?<=\d) ?(?:[x\u00d7*·]|\\times|\\cdot) ?10\^|(?<=\d)E(?=[-+]?\d)": "e",
    r"(?<![\d.])10\^": "1e",
}
MONTH_NAMES = "January February March April May June July August September October November December".split()  # noqa: SIM905
_MONTH = f"(?:{'|'.join([*MONTH_NAMES, *(name[:3] for name in MONTH_NAMES)])})"
_SOME = r"-?\d[\d.,]{0,20}(?: ?[^\s\d,.;]{1,8})??"  # a number, with its unit if it has one
# What holds digits and is never the answer.
_BESIDE = re.compile(
    r"\b\d{4}-\d\d(?:-\d\d)?\b|T?\b\d\d?:\d\d(?::\d\d)?"  # dates and times
    rf"|\b{_MONTH} \d\d?(?:st|nd|rd|th)?\b(?:, \d{{4}})?|\b\d\d?(?:st|nd|rd|th)? {_MONTH}\b(?: \d{{4}})?"
    rf"|(?i:\b(?:from|between) (?:\w+ )?{_SOME} (?:to|and) (?:\w+ )?-?\d[\d.]*(?<!\.)"  # the two ends of a change
    r"|\b(?:series|sensor|channel) \d\d?\b(?![.,]\d)"
    r"|\b(?:within|tolerance(?: is| of)?|confidence:?|not|out of|counting from) \d[\d.]*(?<!\.)"
    r"|\b(?:over|during|across|in|of) (?:the|these|those|all) \d+[ -](?=[a-z])"  # the length of the record
    r"|\b(?:above|below|exceed\w{0,3}|by over|(?:greater|higher|lower|by more) than) -?\d[\d.]*(?<!\.)"  # a threshold
    r"|\b\d+%? (?:sure|confident|CI|decimal))"
)
# These are the answer only where nothing else is.
_POSITIONS = re.compile(
    r"(?<!\d )\b(?:steps \d+(?: to | through |[-\u2013])"
    r"|(?:step|position|index|row|day|hour|reading)s? #?|[tn] ?= ?)\d+\b(?![.,]\d)"
    r"(?:(?:,| and|, and) \d+\b(?![.,]\d))*|\b\d+(?:st|nd|rd|th)\b",
    re.I,
)
_PRONOUN = re.compile(r"\b(?:(?:the|this|that|which|each|no|for) one|one of)\b", re.I)
_A_STEP = re.compile(
    r"\b(?:(?:step|row)(?: number)? #?|t ?= ?)(\d{1,9})\b(?![.,]\d)|\b(\d{1,9})(?:st|nd|rd|th)\b", re.I
)
_STEP_IN_WORDS = re.compile(r"\b(?:(?:[a-z]{3,9}-)?(?:second|third|[a-z]{3,9}th|first(?= step\W*$)) step)\b", re.I)
_IN_CHECK = (  # it ends at an answer, a correction, a conclusion or a number alone on its line
    r"(?:(?!answer|boxed|actually|wait|correction|(?<=[.\n])\s?(?:so|thus|therefore|hence)\b|^[-*\d.,%]{1,30}$).)"
)
_A_CHECK = re.compile(  # a line, or the bullets or the paragraph under a heading
    rf"(?:^|(?<=\. ))[-#* ]{{0,7}}{CHECK}\*{{0,2}}(?::|$)[* ]{{0,3}}"
    rf"(?:\n?(?:\n *[-•*] {_IN_CHECK}*)+|\n?(?:\n{_IN_CHECK}+)+|{_IN_CHECK}*)",
    re.I | re.M,
)
_FRACTION_THEN_PERCENT = re.compile(
    r"(?<![\w.,])(?<![-+/\u00d7] )(0?\.\d{1,9})(?!\d| ?%| ?percent)(?:(?!answer)[^\d+*/-]|->){1,30}?"
    r"(\d{1,3}(?:\.\d{1,9})?)( ?(?:%|percent\w*))\)?",
    re.I,
)
_MOVED_TO = re.compile(
    rf"\b(?:drop|f[ae]ll|r[io]se|went|goes|jump|chang|mov|shift|(?:in|de)creas)\w{{0,4}} from {_SOME} to "
    r"(?=-?\d)(?!.{0,40}\b(?:by|of) )",
    re.I,
)
_ONLY_IN_A_CLAUSE = re.compile(r"^(\D*), which (is|was|equals|makes|gives)\b")
_FILLER = (
    r"[ \n:=≈~(\[]{0,9}(?:(?:about|approximately|approx\.|around|roughly|exactly|just|only|therefore|thus) )?[≈~]?"
)
_OPENING = re.compile(_FILLER, re.I)
_ANNOUNCED = re.compile(r"\b(?:(?:final_)?answer|best (?:guess|estimate))(?: ?[:=≈\n]| (?:is|was|should be)\b)", re.I)
_CORRECTED = re.compile(r"\b(?:actually|correction|wait|hmm|sorry|I mean|I missed)\b", re.I)
_STATED = re.compile(
    rf"(?:[=≈:]|\b(?:is|it's|was|are|were|be|been|becomes?|equals|by|reach\w*|comes to|get|lost|gained)\b)"
    rf"(?=({_FILLER}))",
    re.I,
)
_CONCLUDES = re.compile(r"\b(?:so|thus|therefore|hence|gives|giving|overall|finally)\b|[=≈]", re.I)
_INFERS = re.compile(r"\b(?:so|thus|therefore|hence)\b", re.I)
_LATER_STATE = re.compile(  # of what the sentence before gave: "Doubled, it would be 160."
    r"after(?:wards?| the change),? (?:it|the \w+) (?:is|was|becomes) -?\d"
    r"|(?:doubl|halv|with twice|twice)\D{0,60}\b(?:it|that)\b",
    re.I,
)
_CHANGE_THEN_TOTAL = re.compile(  # only the question says which is wanted
    r"\b(?:gain|add|los[est]|r[io]se|increas|f[ae]ll|drop)\w{0,3} \D{0,20}\d"
    r"[^=]{0,60}\btotal (?:is|becomes|to|of|would (?:be|have been)) [^\d,]{0,14}\d[^=]{0,30}$"
)
_ASIDE = re.compile(
    r",? (?:because|since|(?<!\b(?:at|in|by|to|of) )which|where|though|although|compared|versus)\b"
    r"(?:[^,]|(?<=\d),(?=\d))*|\([^()]*\)",
    re.I,
)
_REMARK = re.compile(r"(?:this|that) (?!gives|is about|means)|note\b|for (?:example|reference)|otherwise", re.I)
_DOUBT = re.compile(
    r"\b(?:cannot|unable|if|least \d|most \d|than(?= ?\D{0,14}\d)|either|please|as an AI|is missing|not in)\b"
    r"|n't\b|[<>≤≥?]",
    re.I,
)
_REFUSAL = re.compile(
    r"\b(?:unknown|null|clarify|impossible|insufficient|not enough|can(?:not|'t) (?:be det|tell|say))", re.I
)
# What, just after a number, shows that it is one of several or only a part: "12 or 13", "2 hours 30", "2\pi".
_NOT_ALL = re.compile(
    r" ?[^\s\d,;]{0,12} ?(?:,? ?(?:or|to|and)(?: maybe| perhaps)?|[-\u2013\u2014,;/+*x]) ?(?:about )?[-+]?\.?\d"
    r"|(?: ?(?!per)[a-z]{1,7} | ?h| )\d|\.?\\[a-z]|\^| (?:and a half|quarters|thirds|tenths|hundredths)"
)
_SEVERAL = re.compile(r"\b(?:or|and) \d|\d ?(?:to|[-\u2013,]) ?\d+(?:\.\d+)?(?![,\d])")
_BOLD = re.compile(r"\*\*([^*]{1,40})\*\*")
_TIME_UNIT = re.compile(r" (?:second|minute|hour|day|week|month|quarter|year)s?\b")
_ANY_UNIT = re.compile(r" ?(?!(?:and|or|so|as|at|in|on|of|to|from|which|because|after|before|later|earlier)\b)[^\W\d]")
_PREFIXED = re.compile(r" ?([mcdkMG]?)(m|g|L|l|s|W|Wh|J|V|A|Pa|Hz)(?![\w/^])")


def _scale_of(unit: str) -> int:
    """The multiple that a unit such as "$M" or "thousands" holds already."""
    found = re.search(
        r"(?i)thousand|million|billion|\b[mb]n\b|(?<=[$€£])[kmb]\b|\b[kmb](?=[$€£])|(?-i:[A-Z]{3}) [kmb]$", unit
    )
    return 1 if found is None else {"k": 10**3, "t": 10**3, "m": 10**6, "b": 10**9}[found[0].split()[-1][0].lower()]


def _value(found: re.Match[str], unit: str) -> float | None:
    """None if it is not the whole answer, or is in mm where cm were asked for."""
    digits = found["digits"] or re.sub("[,' ]", "", found["grouped"] or "")
    number = Decimal(digits or found["comma"].replace(".", "").replace(",", "."))
    divisor = Decimal(found["divisor"] or 1)
    if found["part"]:  # as in 2 1/2
        number += Decimal(found["part"]) / divisor
    else:
        number = number.scaleb(int(found["power"] or 0)) / divisor
    value = float(number * _SCALES[found["scale"]] / _scale_of(unit) if found["scale"] else number)
    rest = found.string[found.end() : found.end() + 60]
    asked, given = _PREFIXED.fullmatch(unit), _PREFIXED.match(rest)
    is_other_unit = asked and given and given[0].strip().replace("l", "L") != unit.replace("l", "L")
    if _NOT_ALL.match(rest) or is_other_unit or not math.isfinite(value):
        return None
    is_negative = found["sign"] not in (None, "+") or re.match(r"[^,.\d]{0,16} below zero", rest)
    return -value if is_negative else value


def _opening(text: str) -> re.Match[str] | None:
    return _NUMBER.match(text, _OPENING.match(text).end())  # type: ignore[union-attr]


def _alone(line: str) -> re.Match[str] | None:
    """A line that holds a number, and at most a unit."""
    found = _opening(line)
    return found if found and len(line[found.end() :].split()) <= 3 and not _NUMBER.search(line, found.end()) else None


def _put_forward(sentence: str) -> re.Match[str] | None:
    """The number of a sentence with no doubt in it: its only one, or the last that follows "is", "=" or the like."""
    main = _ASIDE.sub("", sentence)
    numbers = list(_NUMBER.finditer(main))
    stated = [number for verb in _STATED.finditer(main) if (number := _NUMBER.match(main, verb.end(1)))]
    is_clear = len(stated) == 1 or _CONCLUDES.search(main)
    found = numbers[0] if len(numbers) == 1 else stated[-1] if stated and is_clear else None
    inferred = _INFERS.split(main[found.end() :], maxsplit=1)[1:] if found else []
    if any(_NUMBER.search(rest) and "%" not in rest for rest in inferred) or _CHANGE_THEN_TOTAL.search(main):
        return None
    return None if _DOUBT.search(re.split(r"\bbut\b", main)[-1]) else found


def _unannounced(text: str) -> re.Match[str] | None:
    """Several sentences may each give a number. Then the last counts only if it draws a conclusion or stands apart."""
    lines, sentences = text.strip().split("\n"), SENTENCE_END.split(text.strip())
    lone = list(map(_alone, lines[-2:]))
    ends_in_a_list = all(lone) and len({found and found[0] for found in lone}) > 1
    if ends_in_a_list or _REFUSAL.search(sentences[-1]):
        return None
    if found := lone[-1] or _alone(sentences[0]):
        return found
    said = [(one, number) for one in sentences if not _REMARK.match(one) and (number := _put_forward(one))]
    has_unread_conclusion = _INFERS.search(sentences[-1]) and _NUMBER.search(_INFERS.split(sentences[-1])[-1])
    if not said or (has_unread_conclusion and said[-1][0] != sentences[-1] and not _REMARK.match(sentences[-1])):
        return None
    last, number = said[-1]
    agree = len({other[0] for _, other in said}) == 1
    concludes = _CONCLUDES.search(last) or _LATER_STATE.match(last)
    return number if agree or concludes or (len(lines) > 1 and last == lines[-1]) else None


def _answer(text: str) -> re.Match[str] | None:
    *earlier, last = _ANNOUNCED.split(text)
    *corrected, correction = _CORRECTED.split(last)
    if corrected and (found := _unannounced(correction)):
        return found
    if not earlier:
        return _unannounced(text)
    sentence = SENTENCE_END.split(last.strip(" :\n"))[0]
    if _REFUSAL.search(sentence):
        return None
    is_sum = "=" in _ASIDE.sub("", sentence).partition(", ")[0]
    return (None if is_sum else _opening(sentence)) or _put_forward(sentence)


def _marked_out(reply: str, text: str, unit: str) -> re.Match[str] | None:
    """In the last sentence of a reply that announces nothing: the one number in the unit asked for, or in bold."""
    sentence = SENTENCE_END.split(text.strip())[-1]
    if _ANNOUNCED.search(text) or _REFUSAL.search(sentence) or _DOUBT.search(sentence) or _SEVERAL.search(sentence):
        return None
    bold = {found[0] for span in _BOLD.findall(reply) for found in _NUMBER.finditer(span)}
    in_unit = re.compile(rf" ?{re.escape(unit)}(?!\w)")
    marked = [
        one for one in _NUMBER.finditer(sentence) if one[0] in bold or (unit and in_unit.match(sentence, one.end()))
    ]
    return marked[0] if len(marked) == 1 else None


def _in_the_unit(text: str, unit: str, other: re.Match[str] | None) -> re.Match[str] | None:
    """The one number in the unit asked for, if it ends the reply, or if just one of it and the `other` is a time."""
    if not unit or _ANNOUNCED.search(text) or _REFUSAL.search(text) or _DOUBT.search(text) or _SEVERAL.search(text):
        return None
    asked, numbers = re.compile(rf" ?{re.escape(unit.removesuffix('s'))}s?(?!\w)"), list(_NUMBER.finditer(text))
    # A scale, as in "thousand tonnes", is matched with its number.
    marked = [one for one in numbers if asked.match(text, one.start("scale") if one["scale"] else one.end())]
    if len(marked) != 1:
        return None
    if other is None:
        return marked[0] if marked[0] is numbers[-1] else None
    is_about_time = _TIME_UNIT.match(f" {unit}") or _TIME_UNIT.match(other.string, other.end())
    is_concluded = _CONCLUDES.search(text) and not _ANY_UNIT.match(other.string, other.end())
    return marked[0] if is_about_time and not is_concluded else None


def _percent_only(found: re.Match[str]) -> str:
    """Of "0.673, or 67.3%", if the two agree."""
    fraction, percent, sign = found.groups()
    return percent + sign if abs(100 * float(fraction) - float(percent)) < 1 else found[0]


def _without_checks(text: str) -> str:
    """A check is a remark if there is a number before it to check."""
    start = digit.start() if (digit := re.search(r"\d", text)) else len(text)
    return text[:start] + _A_CHECK.sub("", text[start:])


def _set_aside(found: re.Match[str]) -> str:
    """A label leaves a word behind, or the reading in "Series 1: 512" would look like an answer on its own line."""
    return "it" if found.string.startswith((":", " :", " ="), found.end()) else ""


def _cleaned(reply: str, unit: str) -> str:
    text = _without_checks(visible(reply) or "")
    for pattern, replacement in _BEFORE.items():
        text = re.sub(pattern, replacement, text)
    text = plain(text).partition("\nQuestion: ")[0]  # a base model goes on to invent one
    if re.search(r"\d|quarters", unit):  # it would pass for part of the number, as L/100km would
        text = re.sub(rf"(?<=\d) ?[x\u00d7]? ?{re.escape(unit)}", "", text)
    for pattern, replacement in _AFTER.items():
        text = re.sub(pattern, replacement, text)
    if len(re.findall(numbering := r"(?m)^\d{1,2}[.)] ", text)) > 1:
        text = re.sub(numbering, "", text)
    if unit.lower().startswith(("%", "percent")):
        text = _FRACTION_THEN_PERCENT.sub(_percent_only, text)
    if unit == STEP and not _A_STEP.search(text):
        text = _STEP_IN_WORDS.sub(lambda found: alpha2digit(found[0], "en", threshold=0), text)
    bare = _BESIDE.sub(_set_aside, text)
    if unit == STEP or _NUMBER.search(_POSITIONS.sub("", bare)):
        return bare
    return _BESIDE.sub(_set_aside, _MOVED_TO.sub("is ", text))  # with no other number, "fell from 28 to 23" gives 23


def _candidates(text: str) -> Iterator[str]:
    """The texts to look in, in turn: for digits, for numbers in words, and last for a position such as "step 4"."""
    yield (without_positions := _POSITIONS.sub("it", text))
    # Only the end, since this is slow on a long run of words.
    yield _POSITIONS.sub("it", alpha2digit(_PRONOUN.sub("it", without_positions[-2000:]), "en", threshold=0))
    yield re.sub(r"(?<=\d)(?:st|nd|rd|th)\b|\b[tn] ?= ?", "", text)


def _step_named(text: str) -> float | None:
    """The first step of the last sentence that names any, unless the answer is a bare number or a hedge."""
    last = _ANNOUNCED.split(text)[-1].strip(" :\n")
    naming = [sentence for sentence in SENTENCE_END.split(last) if _A_STEP.search(sentence)]
    if not naming or _alone(last.split("\n")[-1]) or _alone(_ASIDE.sub("", SENTENCE_END.split(last)[0])):
        return None
    if _DOUBT.search(naming[-1]) or re.search(r"\bor\b|\bsteps \d", naming[-1]):
        return None
    return float("".join(_A_STEP.findall(naming[-1])[0]))


def _in_bold(reply: str, text: str, unit: str) -> float | None:
    """The one number that a reply sets in bold, unless it announces another, has doubts or goes on to a conclusion."""
    spans = list(_BOLD.finditer(shown := visible(reply) or ""))
    numbers = [(span, found) for span in spans if (found := _alone(_cleaned(span[1], unit).strip()))]
    if len(numbers) != 1 or any(one.search(text) for one in (_ANNOUNCED, _REFUSAL, _CORRECTED, _DOUBT)):
        return None
    span, found = numbers[0]
    before, after = shown[: span.start()], shown[span.end() :]
    is_one_of_two = re.match(r"[^\d\n.:]{0,12}\b(?:or|to) \d", after) or re.search(r"\d\D{0,12} or $", before[-20:])
    goes_on = any(_NUMBER.search(part) for part in _CONCLUDES.split(_without_checks(f"0 {after}"))[1:])
    return None if is_one_of_two or goes_on or span[1].endswith(":") else _value(found, unit)


def read_number(reply: str, unit: str = "") -> float | None:
    """The number that a reply gives as its answer. The last explicit answer wins, and a hedge gives None."""
    text = _ONLY_IN_A_CLAUSE.sub(r"\1 \2", _cleaned(reply, unit))
    if unit == STEP and (step := _step_named(text)) is not None:
        return step
    if (bold := _in_bold(reply, text, unit)) is not None:
        return bold
    for candidate in _candidates(text):
        if _NUMBER.search(_ASIDE.sub("", _ANNOUNCED.split(candidate)[-1])):
            found = _answer(candidate) or _marked_out(reply, candidate, unit)
            found = _in_the_unit(candidate, unit, found) or found
            return _value(found, unit) if found else None
    return _value(found, unit) if (found := _marked_out(reply, text, unit)) else None
