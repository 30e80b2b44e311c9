"""The lists that the statements of a reply make, and which of them is its answer."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from tsreason.records.replies import CHECK
from tsreason.records.statements import Given
from tsreason.records.tokens import Value, Vocabulary

_WIDEST_GAP = 4  # the statements and blank lines that may lie between two findings of one list
ASIDE = re.compile(
    r"(?:(?:\w+ )?(?:explanation|reason(?:ing|s)?|rationale|justification|evidence|notes?|comments?|confidence)"
    r"|why|total|count|rejected|ruled out|unaffected|(?:other )?candidates|#|no\.|rank)\s*(?::|$)",
    re.I,
)
_CONCLUDES = re.compile(r"(?:so|thus|therefore|hence|overall|finally|(?:in )?(?:conclusion|summary|short))\b", re.I)
_CORRECTS = re.compile(
    r"(?:(?:but|no),? )?(?:actually|correct(?:ion|ed)|wait|sorry|instead|on second|let me re\w+"
    r"|(?:that|this) (?:is|was) (?:wrong|incorrect)|(?:that|this) does(?: not|n't) fit)\b",
    re.I,
)
_NOTHING = re.compile(
    r"(?:(?:so|thus|therefore),? )?(?:(?:there (?:is|are|were)|I (?:found|find|see)) )?"
    r"(?:(?:none|nothing)(?: of them| found| is wrong)?\W*$|no (?!other|more|further|idea|way|answer|data|\w+ can)\w)",
    re.I,
)
# A heading over what is not the answer, though it may have the same form.
OTHER_HEADING = re.compile(
    r"(?:(?:the|fitted|estimated|regression|mere|only|just|other) ){0,3}"
    rf"(?:{CHECK}|exclu(?:ded|sions)|rejected|ruled out|discarded|omitted|left out|unlikely|spurious|indirect"
    r"|echo(?:es|ed)?|followers|inherited|unaffected|healthy|not (?:included|counted|listed|reported|faulty|direct)"
    r"|coefficients?|slopes?|weights|means|averages|(?:mean|average) (?:levels|values)"
    r"|correlations|for (?:reference|comparison))"
    r"(?: (?:only|were|are|used|links?|candidates|faults|cycles"
    r"|(?:as|of|per) [a-z ]{1,30}|\([^()]{1,60}\))){0,3} ?:",
    re.I,
)
# Says so less plainly, and so counts only over subjects that the answer lacks. "After excluding echoes:" does not.
_SETS_APART = re.compile(
    r"(?!.*\b(?:after|once|without|with|no|non|final|so|\w+ing (?:the |out )?(?:echo|indirect)\w*)\b)"
    r".*\b(?:echo|exclude|rejected|ruled? out|le(?:ft|ave) out|indirect|inherit|not (?:\w+ )?own)",
    re.I,
)
_DRAFT_HEADING = re.compile(
    r"\b(?:guess|draft|initial|candidate|attempt|try|pass|hypothes|tentative|working|analysis|observ|suspect|all\b"
    r"|step \d\b)",
    re.I,
)
_FINAL_HEADING = re.compile(
    r"\b(?:final|result|finding|list|be(?:tter|st)|re(?:vis|fin|fit)|updat|real|actual|true|own|direct|root|only"
    r"|after|remov|without|excluding|ignoring)",
    re.I,
)
_LONGEST_HEADING = 6  # in words
_LONGEST_OPENING = 200  # in characters
_SECOND_THOUGHTS = re.compile(r"\b(?:wrong|mistake|hmm|but|however|no|not|re(?:consider|check|vis)\w*)\b|n't", re.I)


@dataclass
class Statement:
    """A line or a sentence."""

    text: str
    style: str  # its bullet, or else "terse" or "prose". The findings of one list have one style.
    findings: list[Given]
    is_terse: bool = False
    is_row: bool = False  # it has a field for each part
    is_clean: bool = False  # it holds findings and nothing else


@dataclass
class Block:
    """Statements that make one list."""

    findings: list[Given]
    opening: str  # the sentence or heading that brings it in
    start: int
    end: int
    rank: int = 0  # 2 for a clean list, 1 for whole findings in prose, 0 for less


def _subjects(findings: list[Given], words: Vocabulary) -> set[tuple[Value | None, ...]]:
    return {tuple(map(one.get, range(words.subject))) for one in findings}


def _are_apart(first: list[Given], second: list[Given], words: Vocabulary) -> bool:
    return not _subjects(first, words) & _subjects(second, words)


def _is_heading(statement: Statement) -> bool:
    return statement.text.endswith(":") and not statement.findings


def turns(text: str) -> bool:
    """Whether a sentence draws a conclusion, or corrects what came before."""
    return bool(_CONCLUDES.match(text) or _CORRECTS.match(text))


def _without_other_lists(statements: list[Statement]) -> Iterator[Statement]:
    """Empties the paragraph or the bullets under a heading such as "Excluded:"."""
    covered: list[Statement] = []  # the heading, and what has come under it
    after_blank = False
    for statement in statements:
        if OTHER_HEADING.fullmatch(statement.text):
            covered = [statement]
        elif covered and statement.text not in ("¶", ":"):
            is_like_first = len(covered) == 1 or statement.style == covered[1].style
            is_next_bullet = is_like_first and statement.style not in ("terse", "prose")
            is_new_paragraph = after_blank and len(covered) > 1 and not is_next_bullet
            is_new_list = _is_heading(statement) or (statement.is_clean and not is_like_first)
            if is_new_paragraph or is_new_list or turns(statement.text):
                covered = []
            else:
                covered.append(statement)
        after_blank = statement.text == "¶"
        yield replace(statement, text="", findings=[]) if covered else statement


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
    blocks: list[Block] = []
    unfinished: dict[str, Block] = {}  # by style
    opening = ""
    for place, statement in enumerate(_without_other_lists(statements)):
        text = statement.text
        if turns(text) or _is_heading(statement):
            keeps_opening = text == ":" or (_CORRECTS.match(opening) and not ASIDE.match(text))  # ":" heads a table
            unfinished, opening = {}, opening if opening and keeps_opening else text
        block = unfinished.get(statement.style)
        if findings := _counted(statement, block, words):
            gap = place - block.end - 1 if block else 0
            follows_a_remark = block and block.rank < 2 and (gap or statements[block.end].text.endswith("."))
            is_apart = gap > _WIDEST_GAP or (statement.is_clean and follows_a_remark)
            if block is None or is_apart or (gap and not _are_apart(findings, block.findings, words)):
                block = unfinished[statement.style] = Block([], text if ASIDE.match(text) else opening, place, place)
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


def _is_set_apart(block: Block, answer: Block, words: Vocabulary) -> bool:
    heading = block.opening[-_LONGEST_OPENING:]
    return (
        not turns(heading) and bool(_SETS_APART.match(heading)) and _are_apart(block.findings, answer.findings, words)
    )


def _continues(block: Block, earlier: Block, words: Vocabulary) -> bool:
    """As "Less certain:" goes on from "Confident:", with other subjects."""
    first, heading = earlier.opening, block.opening
    is_headed = heading.endswith(":") and heading != ":" and len(heading.split()) <= _LONGEST_HEADING
    names_the_answer = _FINAL_HEADING.search(heading) or words.is_label(heading.removesuffix(":").removesuffix("s"))
    if not is_headed or names_the_answer or turns(heading) or ASIDE.match(heading):
        return False
    is_draft = ASIDE.match(first) or _DRAFT_HEADING.search(first) or not (first or earlier.start == 0)
    are_alike = block.rank == earlier.rank > 0 and bool(block.findings and earlier.findings)
    return are_alike and not is_draft and _are_apart(block.findings, earlier.findings, words)


def _final(blocks: list[Block], words: Vocabulary, is_announced: bool) -> Block:
    """The last of the best rank. But a list that leads the reply outlasts its explanation."""
    best = blocks[0]
    for block in blocks[1:]:
        leads = best.start == 0 and (best.rank == 2 or is_announced)
        repeats = block.rank < 2 and all(one in best.findings for one in block.findings)
        if best.rank and _is_set_apart(block, best, words):
            continue
        if _continues(block, best, words):
            best = replace(best, findings=best.findings + block.findings, end=block.end)
        elif block.rank and (_CORRECTS.match(block.opening) or (_CONCLUDES.match(block.opening) and not leads)):
            best, block.rank = block, max(block.rank, best.rank)
        elif block.rank >= best.rank and not (leads and is_announced):
            is_remark = repeats or ASIDE.match(block.opening)
            best = best if is_remark and (best.rank or best.start == 0) else block
    return best


def answer_block(statements: list[Statement], words: Vocabulary, is_announced: bool) -> Block | None:
    blocks = _blocks(statements, words)
    return _final(blocks, words, is_announced) if blocks else None


def first_part(statements: list[Statement], later: list[Given], words: Vocabulary) -> list[Given]:
    """The findings after an earlier "Answer:", if the later ones add to them and do not replace them."""
    block = answer_block(statements, words, is_announced=True)
    if block is None or not (block.rank and later and _are_apart(block.findings, later, words)):
        return []
    between = [statement.text for statement in statements[block.end :]]
    is_withdrawn = any(turns(text) or _SECOND_THOUGHTS.search(text) for text in between)
    return [] if is_withdrawn or len(between) > 2 * _WIDEST_GAP else block.findings
