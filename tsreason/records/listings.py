"""The findings that a reply gives as its answer, apart from its working and its remarks."""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import groupby, takewhile
from typing import Any

from text_to_num import text2num

from tsreason.records.blocks import ASIDE, OTHER_HEADING, Statement, answer_block, first_part, turns
from tsreason.records.replies import SENTENCE_END, plain, visible
from tsreason.records.statements import read_claims, share
from tsreason.records.tokens import UNKNOWN, Part, Token, Value, Vocabulary, vocabulary

_LONGEST_ANSWER, _LONGEST_STATEMENT = 30_000, 2_000  # in characters. They bound the time that odd text takes.
_LONGEST_LIST = 30  # in statements
_COUNTS = "zero|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve"
_TERM = r"[-+\u2212(]{0,3}\d{1,9}(?:,\d{3}){0,3}(?:\.\d{1,9})?\){0,2}"
_OPERATOR, _EQUALS = r" ?(?:[-+\u2212\u00d7x*·/÷]|\\times|\\cdot) ?", r" ?(?:[=≈]|\\approx) ?"
# Applied in turn, before markup is stripped. They bring the ways to write a list down to a few.
_REWRITES: dict[str, Any] = {
    r"~~[^~\n]{0,200}~~|°[CF]?|</answer>|±\s?[\d.]+|\\(?:begin|end)\{\w{1,9}\*?\}(?:\{[lcr|]{1,9}\})?": "",
    r"\{,\}|(?<=\d)\\,(?=\d)|\t": ",",
    rf"(?<![\w.]){_TERM}(?:{_OPERATOR}{_TERM}){{1,6}}{_EQUALS}(?:{_TERM} ?≈ ?)?(?=[-+\u2212*(~]{{0,4}}\d)": "",  # a sum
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
    # A fault that lasts from one step to another is known by its start.
    r"(?i)(?<!around )(?<!about )(?<!where in )(?<!between )\b(from step \d+|steps \d+)"
    r"(?:-| (?:to|through|until) (?:step )?)\d+\b": r"\1",
    r"(?i)\bbetween ((?:steps? )?\d+) and (?=\d)": r"\1 to ",
    r"(?i)\b(?:no|without(?: any)?) (?:delay|lag)\b": "delay 0",
    rf"(?i)\b(?:{_COUNTS})(?=[ -](?:step|minute|hour|day|week))": lambda found: str(text2num(found[0].lower(), "en")),
    r"(?i)(?:\.?\n{1,3}|\. )\*{0,2}(?:or|alternatively|(?:alternative|another possibility)(?=\*{0,2}:))\b,?"
    r"(?!.{0,200}\b(?:unlikely|ruled out))(?: it (?:could|might|may)(?: also)? be)?[,:*]{0,3}\s{0,3}": " or ",
    r"(?m)^ {2,9}[-*+•] ": "◦ ",
    r"(?m)^ ?[-*+•\u2013] ": "• ",
    r"(?m)^#{1,6} ([^\n]{1,80}?):?$": r"\1:",
    r"\n *\n": "\n¶\n",  # `plain` drops blank lines
}
_BULLET = re.compile(r"(?:[•◦]|(?:finding |fault |link |#)?\(?\d{1,2}[.):](?= \D))? ?", re.I)
_ANNOUNCED = re.compile(
    r"\b(?:final[_ ])?answers?[*_\"]{0,3} ?[:=]|\bfinal (?:list|findings)\W{0,3}:"
    r"|\b(?:the|final) answers? (?:is|are)\b(?! (?:based|approx|uncertain|not|only)):?"
    r"|^[#*_ ]{0,9}(?:final )?answers?[*_ ]{0,4}$",
    re.I | re.M,
)
_AT_STEPS = re.compile(r"\bat (?:step \d+|steps \d+(?:(?:,|,? and) \d+){0,30})\b(?!\.\d)", re.I)
_OF_ALL = re.compile(r"(?:(?:for|in) )?(?:both|each|all)\b|.{0,40}\b(?:for|in) (?:both|each|all)\b", re.I)
_JSON_OPENS = re.compile(r'[\[{]\s*["\[{\]]')
_REFUSAL = re.compile(r"\b(?:can(?:not|'t) (?:be )?(?:determine|tell|say)|impossible to|not enough|insufficient)", re.I)


def _label(key: str, words: Vocabulary) -> tuple[str, tuple[int, ...]]:
    """The label in a column's heading or a JSON key, and the parts it may mean."""
    labels = [(str(token.value), token.parts) for token in words.tokens(key) if token.kind == "label"]
    return labels[0] if labels else ("", ())


def _row(cells: Iterable[tuple[str, Any]], words: Vocabulary) -> str:
    """A row of a table, or a JSON object, as a line with labels. Columns that were not asked for are left out."""
    labelled = [(*_label(key, words), cell) for key, cell in cells if not ASIDE.match(key)]
    # Working comes before its result, so of two columns for one part, the later is meant.
    latest = {parts: place for place, (_, parts, _) in enumerate(labelled)}
    labelled = [one for place, one in enumerate(labelled) if len(one[1]) != 1 or latest[one[1]] == place]
    has_every_part = len({parts for _, parts, _ in labelled if parts}) >= len(words.parts)
    if all((part,) in latest for part in words.numbers):  # so any other number is working
        labelled = [one for one in labelled if one[0] or not re.fullmatch(r"[-+\d., ]+", str(one[2]))]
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
            if not ASIDE.match(key):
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


def _turned(lines: list[str], words: Vocabulary) -> Iterator[str]:
    """Writes a table with a column for each subject as a line for each."""
    for is_table, group in groupby(lines, key=lambda line: "|" in line):
        run = list(group)
        rows = [line.strip("|").split("|") for line in run if is_table and line.strip("|-: ")]
        keys, *columns = list(zip(*rows, strict=False)) or [()]
        has_parts_as_rows = len(keys) > 1 and all(_label(key, words)[0] for key in keys[1:])
        if has_parts_as_rows and columns and all(words.name.search(column[0]) for column in columns):
            run = [f"{name}, {_row(zip(keys[1:], cells, strict=True), words)}" for name, *cells in columns]
        yield from run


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
    asks_for_step = any(part.name == "step" for part in words.parts)
    relevant = text if asks_for_step else _AT_STEPS.sub("then", text)
    tokens = _without_lead_in(words.tokens(relevant[:_LONGEST_STATEMENT]), words)
    claims, size = read_claims(tokens, words), len(words.parts)
    first = claims[0]
    prose, commas = first.count("prose"), first.count("comma")
    is_row = commas >= size - 1 and prose <= 3 and not ASIDE.match(text) and not text.endswith(":")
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
    for line in _without_tables(list(_turned(plain(text).splitlines(), words)), words):
        start = _BULLET.match(line).end()  # type: ignore[union-attr]
        bullet, line = re.sub(r"\d+", "1", line[:start].strip()), line[start:].replace(" ,", ",")
        sentences = SENTENCE_END.split(line)
        if OTHER_HEADING.match(line) and not OTHER_HEADING.fullmatch(line):  # as in "Check: A + B = C holds."
            del sentences[: 1 + len(list(takewhile(lambda one: not turns(one), sentences[1:])))]
        for sentence in sentences:
            for clause in sentence.split(";") if "," in sentence else [sentence.replace(";", ",")]:
                statement = _statement(clause.strip(), bullet, words)
                if not _completes_all(statement, statements, words) and not _completes(statement, statements, words):
                    statements.append(statement)
    if len(words.parts[0].words) == 1:
        _name_the_only_subject(statements, words)
    return statements


def _name_the_only_subject(statements: list[Statement], words: Vocabulary) -> None:
    """In a line that calls it "the store", or in a reply that never names it."""
    (name,) = words.parts[0].words
    is_named = any(0 in finding for statement in statements for finding in statement.findings)
    for statement in statements:
        if [sorted(finding) for finding in statement.findings] == [list(range(1, len(words.parts)))]:
            tokens = words.tokens(statement.text[:_LONGEST_STATEMENT])
            is_called = any(token.kind == "label" and 0 in token.parts for token in tokens)
            prose = {str(token.value) for token in tokens if token.kind == "prose"} - {"the", "has", "had", "a", "an"}
            if all(word in name.lower() for word in prose) and (is_called or not is_named):
                statement.findings[0][0] = name
                statement.is_terse = statement.is_clean = True


def _completes_all(statement: Statement, earlier: list[Statement], words: Vocabulary) -> bool:
    """Adds "Both have a delay of 2" to the findings just before it."""
    if (
        not _OF_ALL.match(statement.text)
        or len(statement.findings) != 1
        or statement.findings[0].keys() - words.numbers
    ):
        return False
    recent = [one for one in reversed(earlier[-_LONGEST_LIST:]) if one.text != "¶"]
    for one in takewhile(lambda one: one.findings, recent):
        share(statement.findings[0], [finding for finding in one.findings if len(finding) > 1], words)
    return True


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
    markers = _ANNOUNCED.findall(text)
    sections = [section.lstrip("\n¶*: ") for section in _ANNOUNCED.split(text)]
    statements = _statements(sections.pop(), words)
    final = answer_block(statements, words, is_announced=bool(markers))
    if final is None or (not final.rank and any(_REFUSAL.search(statement.text) for statement in statements)):
        return None
    findings = final.findings
    while len(markers) > 1 and not re.search("(?i)final|the", markers.pop()):  # one "Answer:" for each finding
        if not (earlier := first_part(_statements(sections.pop(), words), findings, words)):
            break
        findings = earlier + findings
    return tuple(dict.fromkeys(tuple(one.get(part, UNKNOWN) for part in range(len(parts))) for one in findings))
