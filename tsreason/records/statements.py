"""The findings in one line or sentence of a reply, such as "gateway: memory leak from step 37"."""

import re
from dataclasses import dataclass, field

from tsreason.records.tokens import UNKNOWN, Token, Value, Vocabulary

Given = dict[int, Value]  # a finding, by the index of each part that the reply gives
_SIGNED = re.compile("change|effect|difference|impact")  # in the name of a part that "fell by 40" makes negative
_NO_LABEL = Token("label")
_FILLER = re.compile(  # between a finding and the word that takes it back
    r"an?|the|is|are|was|be|been|has|can|it|this|that|which|but|so|seems|looks|just|only|mere(?:ly)?|very|highly"
    r"|probably|likely|therefore|also|however|link"
)


@dataclass
class Claim:
    """One finding, as its tokens arrive."""

    words: Vocabulary
    tokens: list[Token] = field(default_factory=list)
    given: Given = field(default_factory=dict)
    labelled: Given = field(default_factory=dict)
    unlabelled: list[Token] = field(default_factory=list)
    companions: list[Value] = field(default_factory=list)  # "auth" in "gateway and auth restarted"
    label: Token = _NO_LABEL  # waiting for its value
    gap: list[Token] = field(default_factory=list)  # since the last value

    def count(self, *kinds: str) -> int:
        return sum(token.kind in kinds for token in self.tokens)

    @property
    def is_whole(self) -> bool:
        return len(self.given) == len(self.words.parts)

    @property
    def names(self) -> list[Value]:
        return [token.value for token in self.tokens if self.words.is_subject(token)]

    def ends_before(self, token: Token, is_first: bool) -> bool:
        if self.is_whole:
            return token.kind not in ("unit", "up", "down", "glue", "label") and not self.words.is_number(token)
        if not is_first and self.tokens[0].kind in ("open", "because"):  # a remark
            return token.kind == "close" or (self.tokens[0].kind == "because" and token.kind in ("comma", "and"))
        if not self.words.is_subject(token):
            return False
        if any(part not in self.given for part in token.parts):  # "C (4)" ends, in "A -> B (2), C (4), D (5)"
            return not is_first and len(self.given) > 1 and any(one.kind in ("comma", "and") for one in self.gap)
        between = [one for one in self.gap if one.value not in (",", "the")]
        is_joined = self._last_value().parts == token.parts and all(one.kind in ("and", "or") for one in between)
        return not is_joined and not self._is_aside()

    def _last_value(self) -> Token:
        return self.tokens[-len(self.gap) - 1] if len(self.gap) < len(self.tokens) else _NO_LABEL

    def _is_aside(self) -> bool:
        """Before "auth", in "gateway, which feeds auth, has a leak"."""
        return any(token.value in ("which", "that") for token in self.gap[:2]) and self.gap[-1].kind == "prose"

    def take(self, token: Token) -> None:
        if token.kind == "value":
            token = self._take_value(token)
        elif token.kind == "label":
            self.label = token
        elif token.kind == "prose" or token.value in (",", "of"):
            is_own_name = any(self.label.value == self.words.parts[part].name for part in self.words.numbers)
            if token.value == "," or not (is_own_name or token.value in ("the", "is")):
                self.label = _NO_LABEL
        self.tokens.append(token)
        self.gap = [] if token.kind == "value" else [*self.gap, token]

    def _take_value(self, token: Token) -> Token:
        """Returns the token as it was understood, which for "not restart" is a denial."""
        before = [one for one in self.gap if one.value not in ("a", "the", "=", "(")][-1:] or [_NO_LABEL]
        label, self.label = self.label, _NO_LABEL
        part = next((part for part in label.parts if part in token.parts), None)
        is_spare = all(part in self.given for part in token.parts)
        if before[0].kind == "not":
            self.tokens.remove(before[0])
            return Token("clear")
        if self.words.is_number(token) and self._is_other_number(before[0], part):
            return Token("prose")
        if self.words.is_subject(token) and is_spare and self._is_aside():
            return Token("prose")
        is_rival = self._last_value().parts == token.parts and any(one.kind == "or" for one in self.gap)
        if is_rival and part is None:
            hedged = [part for part, value in self.given.items() if value == self._last_value().value]
            self.labelled |= dict.fromkeys(hedged, UNKNOWN)
            self.unlabelled = [one for one in self.unlabelled if one != self._last_value()]
        elif self.words.is_subject(token) and is_spare:
            self.companions.append(token.value)
        elif part is None:
            self.unlabelled.append(token)
        else:
            self.labelled[part] = token.value if self.labelled.get(part, token.value) == token.value else UNKNOWN
        self._place_values()
        return token

    def _is_other_number(self, before: Token, part: int | None) -> bool:
        """Such as a size where a step is wanted ("a leak of 5 MB"), or a step where a size is."""
        if any(self.words.parts[part].name == "step" for part in self.words.numbers):
            return before.value in ("of", "by") and part is None
        return before.value in ("step", "t") and part is None

    def _place_values(self) -> None:
        """Labelled values go first, and the rest fill what is left in order. One too many is a hedge."""
        self.given = dict(self.labelled)
        for _, value, parts in self.unlabelled:
            parts = parts or tuple(range(len(self.words.parts)))
            if free := [part for part in parts if part not in self.given]:
                self.given[free[0]] = value
            elif parts[-1] not in self.labelled and self.given[parts[-1]] != value:
                self.given[parts[-1]] = UNKNOWN

    @property
    def is_denied(self) -> bool:
        """As in "A does not drive B", "auth: fine" and "no fault in cache"."""
        return bool(self.count("not", "withdrawn") or (self.count("clear") and self.words.subject not in self.given))

    @property
    def takes_back(self) -> bool:
        """What came before, as "is unlikely" and "(an echo of B)" do, but not "(the rest are echoes)"."""
        said = [one for one in self.tokens if one.kind not in ("comma", "open", "close", "clear")]
        said = [one for one in said if not _FILLER.fullmatch(str(one.value))]
        if not said or said[0].kind != "withdrawn":
            return False
        names_its_source = len(said) > 1 and (said[1].value == "of" or self.words.is_subject(said[1]))
        return not self.given or (said[0].value in ("echo", "echoes") and names_its_source)

    def lend_name(self, later: "Claim") -> None:
        """The list "A -> B (2), C (4)" goes on from A, and "A -> B (2) -> C (4)" from B."""
        is_chain = any(token.value == "->" for token in later.tokens) and not later.count("comma", "and")
        name = self.names[-1 if is_chain else 0]
        part = int(not is_chain and self.given[1] == name)
        later.given |= {part: name, 1 - part: later.names[0]}
        later.tokens.insert(0, Token("value", name, (0, 1)))

    def amend(self, later: "Claim") -> None:
        """By what trails a whole finding: a rival value, as in "37 or 90", or a direction, as in "40 (decrease)"."""
        opening = next((token for token in later.tokens if token.kind not in ("comma", "open", "close")), _NO_LABEL)
        is_remark = later.count("prose", "because") or (later.count("open") and later.count("unit"))
        is_remark = is_remark or any(token.value == "%" for token in later.tokens)
        if opening.kind == "or" or not is_remark:
            self.given |= {part: UNKNOWN for part, value in later.given.items() if value != self.given[part]}
            self.tokens += [token for token in later.tokens if token.kind in ("up", "down")]

    def findings(self) -> list[Given]:
        given = dict(self.given)
        directions = [token.kind for token in self.tokens if token.kind in ("up", "down")]
        for part in self.words.numbers:
            value = given.get(part)
            if directions[-1:] == ["down"] and isinstance(value, float) and _SIGNED.search(self.words.parts[part].name):
                given[part] = -abs(value)
        return [given, *(given | {self.words.subject - 1: name} for name in self.companions)]


def _labels_first(tokens: list[Token], words: Vocabulary) -> list[Token]:
    """Turns "24 off, 18 on" into "off 24, on 18"."""
    tokens = [Token("comma", ","), *tokens, Token("comma", ",")]
    for at in range(1, len(tokens) - 2):
        before, number, label, after = tokens[at - 1 : at + 3]
        if before.kind == "comma" and words.is_number(number) and label.kind == "label" and after.value == ",":
            tokens[at : at + 2] = label, number
    return tokens[1:-1]


def _paired(tokens: list[Token]) -> list[Token]:
    """Turns "A and B, with periods 12 and 7 respectively" into "A 12, B 7"."""
    columns: dict[tuple[int, ...], list[Token]] = {}
    for token in tokens:
        if token.kind == "value":
            columns.setdefault(token.parts, []).append(token)
    sizes = {len(column) for column in columns.values()} - {1}
    is_plain = not any(token.kind in ("not", "or", "withdrawn", "down") for token in tokens)
    if len(sizes) != 1 or len(columns) < 2 or not is_plain:
        return tokens
    filled = [column * max(sizes) for _, column in sorted(columns.items())]
    return [token for at in range(max(sizes)) for token in (*(column[at] for column in filled), Token("comma", ","))]


def _unchained(tokens: list[Token], words: Vocabulary) -> list[Token]:
    """Turns "A -> B -> C" into "A -> B; B -> C"."""
    links = tokens[:1]
    for before, token, after in zip(tokens, tokens[1:], [*tokens[2:], _NO_LABEL], strict=False):
        is_middle = before.value == after.value == "->" and words.is_subject(token)
        links += [token, Token("comma", ";"), token] if is_middle else [token]
    return links


def share(lender: Given, findings: list[Given], words: Vocabulary) -> None:
    """Gives its numbers to the findings that lack them."""
    for finding in findings:
        for part in lender.keys() & words.numbers:
            finding.setdefault(part, lender[part])


def read_claims(tokens: list[Token], words: Vocabulary) -> list[Claim]:
    """The claims of a statement, without the remarks that trail them."""
    said = {token.value for token in tokens}
    is_of_each = bool(said & {"each", "both"})
    if "respectively" in said:
        tokens = _paired(tokens)
    elif is_of_each and words.subject == 2:
        tokens = _unchained(tokens, words)
    pieces = [Claim(words)]
    for token in _labels_first(tokens, words):
        if pieces[-1].tokens and pieces[-1].ends_before(token, is_first=len(pieces) == 1):
            pieces.append(Claim(words))
        pieces[-1].take(token)
    claims = pieces[:1]
    for piece in pieces[1:]:
        last = claims[-1]
        is_rival = any(token.value in ("or", "alternatively") for token in piece.tokens[:2])
        is_remark = piece.tokens[0].kind in ("open", "because") or piece.count("because") > 0
        if last.is_whole and piece.takes_back:
            last.tokens.append(Token("withdrawn"))
            continue
        if last.is_whole and (is_rival or not piece.names):
            last.amend(piece)
            continue
        lacks_one_name = words.subject == len(piece.given) == 2 and len(piece.names) == 1
        if lacks_one_name and piece.count("prose") < 2 and last.is_whole and last.names:
            last.lend_name(piece)
        says_enough = piece.is_whole or len(piece.given.keys() - words.numbers) > 1 or not piece.count("prose")
        if says_enough and not (is_remark and last.is_whole):
            claims.append(piece)
    if [token.value for token in tokens[1:2]] == ["step"]:  # "At step 59, A got this and B got that"
        share(claims[0].given, [claim.given for claim in claims if len(claim.given) > words.subject], words)
    if any(token.value in ("each", "both") for token in claims[-1].tokens):
        share(claims[-1].given, [claim.given for claim in claims], words)
    return claims
