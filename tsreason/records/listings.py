"""The findings that a reply gives as its answer, apart from its working and its remarks."""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from text_to_num import text2num

from tsreason.records.replies import SENTENCE_END, plain, visible
from tsreason.records.statements import Given, read_claims
from tsreason.records.tokens import UNKNOWN, Part, Token, Value, Vocabulary, vocabulary

_LONGEST_ANSWER, _LONGEST_STATEMENT = 30_000, 2_000  # in characters. They bound the time that odd text takes.
_WIDEST_GAP = 4  # the statements and blank lines that may lie between two findings of one list
_COUNTS = "zero|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve"
# Applied in turn, before markup is stripped. They bring the ways to write a list down to a few.
_REWRITES: dict[str, Any] = {
    r"~~[^~\n]{0,200}~~|°[CF]?|</answer>|±\s?[\d.]+|\\(?:begin|end)\{\w{1,9}\*?\}(?:\{[lcr|]{1,9}\})?": "",
    r"\{,\}|(?<=\d)\\,(?=\d)|\t": ",",
    r"\\boxed\{(-?[\d.,]{1,20})\}": r"\1",
    r"\}[\s$,\\\[\]]{0,20}(?:and[\s$]{1,4})?\\boxed|\\\\|<br ?/?>": "\n",
    r"\\boxed|<answer>": "\nAnswer: ",
    r"<->|↔|\\leftrightarrow": " or ",
    r"\\(?:to|(?:long)?[rR]ightarrow)\b|[→⟶⇒➔]|[-=\u2013\u2014]{1,3}>": " -> ",
    r"\\(?:gets|leftarrow)\b|[←⟵]|<-{1,3}": " <- ",
    r"\\(?:[ ,;!]|[a-z]{1,12}\b)|[{}\"]|(?<!\w)'|'(?!\w)": " ",
    r"(?<=\d)\u2013(?=\d)|(?<!\w)[\u2010-\u2013](?=\d)|[\u2010\u2011]|(?<=[,:=] )[-\u2212] (?=\d)": "-",
    r"(?<=[-+\u2212])[€£¥]|\\": "",
    r" / ": ", ",
    r"(?i)\bbetween ((?:steps? )?\d+) and (?=\d)": r"\1 to ",
    r"(?i)\b(?:no|without(?: any)?) (?:delay|lag)\b": "delay 0",
    rf"(?i)\b(?:{_COUNTS})(?=[ -](?:step|hour|day|week))": lambda found: str(text2num(found[0].lower(), "en")),
    r"(?i)\n{1,3}(?:or|alternatively)\b[,:]?\s{0,3}": " or ",
    r"(?m)^ {2,9}[-*+•] ": "◦ ",
    r"(?m)^ ?[-*+•\u2013] ": "• ",
    r"(?m)^#{1,6} ([^\n]{1,80}?):?$": r"\1:",
    r"\n *\n": "\n¶\n",  # `plain` drops blank lines
}
_BULLET = re.compile(r"(?:[•◦]|(?:finding |fault |link |#)?\(?\d{1,2}[.):](?= \D))? ?", re.I)
_ANNOUNCED = re.compile(
    r"\b(?:final_)?answers?[*_\"]{0,3} ?[:=]|\bfinal (?:list|findings)\W{0,3}:"
    r"|\b(?:the|final) answers? (?:is|are)\b(?! (?:based|approx|uncertain|not|only)):?"
    r"|^[#*_ ]{0,9}(?:final )?answers?[*_ ]{0,4}$",
    re.I | re.M,
)
_JSON_OPENS = re.compile(r'[\[{]\s*["\[{\]]')
_ASIDE = re.compile(
    r"(?:(?:\w+ )?(?:explanation|reason(?:ing|s)?|rationale|justification|evidence|notes?|comments?|confidence)"
    r"|why|total|count|rejected|ruled out|unaffected|(?:other )?candidates|#|no\.|rank)\s*(?::|$)",
    re.I,
)
_CONCLUDES = re.compile(r"(?:so|thus|therefore|hence|overall|finally|(?:in )?(?:conclusion|summary|short))\b", re.I)
_CORRECTS = re.compile(
    r"(?:(?:but|no),? )?(?:actually|correct(?:ion|ed)|wait|sorry|instead|on second|let me re\w+)\b", re.I
)
_NOTHING = re.compile(
    r"(?:(?:so|thus|therefore),? )?(?:(?:there (?:is|are|were)|I (?:found|find|see)) )?"
    r"(?:(?:none|nothing)(?: of them| found| is wrong)?\W*$|no (?!other|more|further|idea|way|answer|data|\w+ can)\w)",
    re.I,
)
_REFUSAL = re.compile(r"\b(?:can(?:not|'t) (?:be )?(?:determine|tell|say)|impossible to|not enough|insufficient)", re.I)


def _label(key: str, words: Vocabulary) -> tuple[str, tuple[int, ...]]:
    """The label in a column's heading or a JSON key, and the parts it may mean."""
    labels = [(str(token.value), token.parts) for token in words.tokens(key) if token.kind == "label"]
    return labels[0] if labels else ("", ())


def _row(cells: Iterable[tuple[str, Any]], words: Vocabulary) -> str:
    """A row of a table, or a JSON object, as a line with labels. Columns that were not asked for are left out."""
    labelled = [(*_label(key, words), cell) for key, cell in cells if not _ASIDE.match(key)]
    has_every_part = len({parts for _, parts, _ in labelled if parts}) >= len(words.parts)
    return ", ".join(f"{label} {cell}" for label, _, cell in labelled if label or not has_every_part)


def _json_lines(data: Any, words: Vocabulary, lead: str = "") -> Iterator[str]:
    def is_nested(value: Any) -> bool:
        return isinstance(value, dict) or (isinstance(value, list) and any(isinstance(v, dict | list) for v in value))

    def is_name(text: Any) -> bool:
        return any(map(words.is_subject, words.tokens(str(text)[:_LONGEST_STATEMENT])))

    if data == []:
        yield f"{lead}none"
    elif isinstance(data, list):
        is_one_row = not is_nested(data) and not any(isinstance(one, str) and ", " in one for one in data)
        for one in [", ".join(map(str, data))] if is_one_row else data:
            yield from _json_lines(one, words, lead)
    elif not isinstance(data, dict):
        yield f"{lead}{data}"
    elif any(map(is_name, data)):  # keyed by subject
        for key, value in data.items():
            yield from _json_lines(value, words, f"{lead}{key}, ")
    elif len(data) == 1 or any(map(is_nested, data.values())) or "answer" in data:  # a wrapper
        for key, value in data.items():
            if not _ASIDE.match(key):
                yield "Answer:" * ("answer" in key.lower())
                yield from _json_lines(value, words, lead + _label(key, words)[0] + " ")
    else:
        flat = ((key, " or ".join(map(str, one)) if isinstance(one, list) else one) for key, one in data.items())
        yield lead + _row(flat, words)


def _without_json(text: str, words: Vocabulary) -> str:
    pieces, done = [], 0
    for opening in list(_JSON_OPENS.finditer(text))[:200]:
        if opening.start() >= done:
            with suppress(ValueError, RecursionError):
                data, end = json.JSONDecoder().raw_decode(text, opening.start())
                lines = "\n".join(filter(None, _json_lines(data, words)))
                pieces += [text[done : opening.start()].rstrip(", \n"), lines]
                done = end
    return "\n".join([*filter(None, pieces), text[done:].lstrip(", \n")])


def _without_tables(lines: list[str], words: Vocabulary) -> Iterator[str]:
    header: list[str] = []
    for line, below in zip(lines, [*lines[1:], ""], strict=False):
        cells = [cell.strip() for cell in line.strip("|").split("|" if "|" in line else ",")]
        is_ruled = "--" in below and "|" in below
        if is_ruled or (len(cells) == len(words.parts) and all(words.is_label(cell) for cell in cells)):
            header = cells
            yield ":"
        elif line.strip("|-: "):
            header = header if len(cells) == len(header) else []
            yield _row(zip(header, cells, strict=True), words) if header else ", ".join(cells) if "|" in line else line


@dataclass
class Statement:
    """A line or a sentence."""

    text: str
    style: str  # its bullet, or else "terse" or "prose". The findings of one list have one style.
    findings: list[Given]
    is_terse: bool = False
    is_row: bool = False  # it has a field for each part
    is_clean: bool = False  # it holds findings and nothing else


def _without_lead_in(tokens: list[Token], words: Vocabulary) -> list[Token]:
    """Drops the start of "There are 2 faults: gateway, ..."."""
    colon = next((at for at, token in enumerate(tokens) if token.value == ":"), 0)
    lead, rest = tokens[:colon], tokens[colon + 1 :]
    matters = any(
        token.kind in ("not", "clear", "withdrawn") or (token.kind == "value" and not words.is_number(token))
        for token in lead
    )
    is_lead_in = len(lead) > 1 and not matters and lead[-1].kind != "label" and any(map(words.is_subject, rest[:2]))
    return rest if is_lead_in else tokens


def _statement(text: str, bullet: str, words: Vocabulary) -> Statement:
    tokens = _without_lead_in(words.tokens(text[:_LONGEST_STATEMENT]), words)
    claims, size = read_claims(tokens, words), len(words.parts)
    first = claims[0]
    prose, commas = first.count("prose"), first.count("comma")
    is_row = commas >= size - 1 and prose <= 3 and not _ASIDE.match(text) and not text.endswith(":")
    says_more = len(first.given) > words.subject
    is_headed = says_more and words.is_subject(tokens[0]) and tokens[1].kind in ("comma", "open")
    is_terse = is_row or is_headed or (prose <= 2 if commas else not prose and not text.endswith("."))
    is_data = sum(map(words.is_number, tokens)) > 2 * size * len(claims)
    is_clean = is_terse and says_more and not is_data and ((first.is_whole and not prose) or (is_row and "," in text))
    is_foreign_row = is_row and prose and tokens[0].kind == "prose" and text[-1].isalnum()  # no word of it is on offer
    standing = [claim for claim in claims if not claim.is_denied and (claim.given or is_foreign_row)]
    findings = [finding for claim in standing for finding in claim.findings()]
    return Statement(text, bullet or ("terse" if is_terse else "prose"), findings, is_terse, is_row, is_clean)


def _statements(text: str, words: Vocabulary) -> list[Statement]:
    statements: list[Statement] = []
    for line in _without_tables(plain(text).splitlines(), words):
        start = _BULLET.match(line).end()  # type: ignore[union-attr]
        bullet, line = re.sub(r"\d+", "1", line[:start].strip()), line[start:].replace(" ,", ",")
        for sentence in SENTENCE_END.split(line):
            for clause in sentence.split(";") if "," in sentence else [sentence.replace(";", ",")]:
                statement = _statement(clause.strip(), bullet, words)
                if not _completes(statement, statements, words):
                    statements.append(statement)
    return statements


def _completes(statement: Statement, earlier: list[Statement], words: Vocabulary) -> bool:
    """Adds "Fault: restart" to "Service: auth" on the line before, but not to the last name of a list of names."""
    if not earlier or (statement.is_row and not words.is_label(statement.text.partition(":")[0])):
        return False
    last = earlier[-1]
    if len(last.findings) != 1 or len(statement.findings) != 1 or last.findings[0].keys() & statement.findings[0]:
        return False
    in_list_of_names = any(one.is_terse and [*map(len, one.findings)] == [1] for one in earlier[-2:-1])
    if not last.findings[0] or in_list_of_names or (len(last.findings[0]) == 1 and statement.text[:1].isdigit()):
        return False
    last.findings[0].update(statement.findings[0])
    last.is_clean = last.is_terse and statement.is_terse and len(last.findings[0]) == len(words.parts)
    return True


@dataclass
class Block:
    """Statements that make one list."""

    findings: list[Given]
    opening: str  # the sentence or heading that brings it in
    start: int
    end: int
    rank: int = 0  # 2 for a clean list, 1 for whole findings in prose, 0 for less


def _counted(statement: Statement, block: Block | None, words: Vocabulary) -> list[Given]:
    """A line of a list counts whatever it lacks. A sentence must name a subject, and say something of it."""
    named = [one for one in statement.findings if one.keys() & range(words.subject)]
    if statement.is_terse:
        return statement.findings if statement.is_row else named
    listed = [one.get(0) for one in block.findings] if block else []
    incidental = words.numbers if statement.style == "prose" else ()  # "auth slows at step 40" claims no fault
    return [
        one
        for one in named
        if len(one) == len(words.parts) or (len(one.keys() - incidental) > 1 and one.get(0) not in listed)
    ]


def _blocks(statements: list[Statement], words: Vocabulary) -> list[Block]:
    def subjects(findings: list[Given]) -> set[tuple[Value | None, ...]]:
        return {tuple(map(one.get, range(words.subject))) for one in findings}

    blocks: list[Block] = []
    unfinished: dict[str, Block] = {}  # by style
    opening = ""
    for place, statement in enumerate(statements):
        text = statement.text
        if _CONCLUDES.match(text) or _CORRECTS.match(text) or (text.endswith(":") and not statement.findings):
            unfinished, opening = {}, text
        block = unfinished.get(statement.style)
        if findings := _counted(statement, block, words):
            gap = place - block.end - 1 if block else 0
            follows_a_remark = block and block.rank < 2 and (gap or statements[block.end].text.endswith("."))
            is_apart = gap > _WIDEST_GAP or (statement.is_clean and follows_a_remark)
            if block is None or is_apart or (gap and subjects(findings) & subjects(block.findings)):
                block = unfinished[statement.style] = Block([], text if _ASIDE.match(text) else opening, place, place)
                blocks.append(block)
                opening = ""
            elif gap and not any(findings):
                continue
            is_whole = any(len(one) == len(words.parts) for one in findings)
            block.findings += findings
            block.end, block.rank = place, max(block.rank, 2 if statement.is_clean else int(is_whole))
        elif _NOTHING.match(text) and not any(map(words.is_subject, words.tokens(text))):
            blocks.append(Block([], opening, place, place, rank=int(place == 0 or opening == text)))
    return [block for block in blocks if any(block.findings) or not block.findings or block.start == 0]


def _final(blocks: list[Block], is_announced: bool) -> Block:
    """The last of the best rank. But a list that leads the reply outlasts its explanation."""
    best = blocks[0]
    for block in blocks[1:]:
        leads = best.start == 0 and (best.rank == 2 or is_announced)
        repeats = block.rank < 2 and all(one in best.findings for one in block.findings)
        if block.rank and (_CORRECTS.match(block.opening) or (_CONCLUDES.match(block.opening) and not leads)):
            best, block.rank = block, max(block.rank, best.rank)
        elif block.rank >= best.rank and not (leads and is_announced):
            is_remark = repeats or _ASIDE.match(block.opening)
            best = best if is_remark and (best.rank or best.start == 0) else block
    return best


def _without_prompt(text: str, instruction: str, words: Vocabulary) -> str:
    """A model may copy the prompt out before it answers. A base model answers, and goes on to invent a question."""
    first = text.lstrip().partition("\n")[0]
    if _statement(_ANNOUNCED.sub("", first[:200]), "", words).is_clean:
        return text.partition("\nQuestion: ")[0].partition(instruction)[0]
    return text.rpartition(instruction)[2]


def read_findings(
    reply: str, parts: tuple[Part, ...], subject: int, instruction: str
) -> tuple[tuple[Value, ...], ...] | None:
    """Empty for a clear "none", and None for a refusal or a reply with nothing to read."""
    words = vocabulary(parts, subject)
    text = _without_prompt((visible(reply) or "").replace("\r\n", "\n"), instruction, words)
    last_marker = max((found.start() for found in _ANNOUNCED.finditer(text)), default=len(text))
    start = max(0, min(last_marker, len(text) - _LONGEST_ANSWER))
    text = _without_json(text[start : start + _LONGEST_ANSWER], words)
    for pattern, replacement in _REWRITES.items():
        text = re.sub(pattern, replacement, text)
    *working, answer = _ANNOUNCED.split(text)
    statements = _statements(answer.lstrip("\n¶*: "), words)
    if not (blocks := _blocks(statements, words)):
        return None
    final = _final(blocks, is_announced=bool(working))
    if not final.rank and any(_REFUSAL.search(statement.text) for statement in statements):
        return None
    return tuple(dict.fromkeys(tuple(one.get(part, UNKNOWN) for part in range(len(parts))) for one in final.findings))
