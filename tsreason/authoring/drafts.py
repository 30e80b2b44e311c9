"""Reading a model's reply into a draft scenario."""

import re
from dataclasses import dataclass

from tsreason.records.replies import visible
from tsreason.sandbox.process import Rejected

MAX_REPLY = 50_000  # characters
_FENCE = re.compile(r"^[ \t]*```[\w ]*\n(.*?)^[ \t]*```", re.DOTALL | re.MULTILINE)
_NAMES = "title|setting|unit|start|frequency|summary|description|characteristics|known in advance|change"
_LABEL = re.compile(rf"^[ \t#*\-\d.]{{0,12}}({_NAMES})s?[* ]{{0,4}}:[* ]*", re.IGNORECASE | re.MULTILINE)
_ALIASES = {"sec": "s", "min": "min", "hour": "h", "da": "D", "week": "W", "month": "MS", "quarter": "QS", "year": "YS"}


@dataclass(frozen=True)
class Draft:
    title: str
    setting: str
    unit: str
    start: str
    freq: str
    summary: str
    description: str
    characteristics: tuple[str, ...]
    known: str
    code: str


def _parts(reply: str, wanted: tuple[str, ...]) -> tuple[dict[str, str], str]:
    """The labelled texts, and the last block of code that defines `generate`."""
    text = visible(reply[: MAX_REPLY + 1]) or ""
    codes = [code.strip("\n") for code in _FENCE.findall(text) if "def generate" in code]
    if not codes or len(reply) > MAX_REPLY:
        raise Rejected("malformed", "no block of code defines generate()")
    pieces = _LABEL.split(_FENCE.sub("\n\n", text))
    fields = {label.lower(): " ".join(body.split()) for label, body in zip(pieces[1::2], pieces[2::2], strict=True)}
    if missing := [name for name in wanted if not fields.get(name)]:
        raise Rejected("malformed", f"no {missing[0]}")
    return fields, codes[-1]


def _freq(text: str) -> str:
    match = re.search(
        rf"(?:(?<![\d.])([1-9]\d{{0,2}})[ -]?|^\D*?)\b({'|'.join(_ALIASES)})", text.lower().replace("annual", "year")
    )
    if match is None:
        raise Rejected("malformed", f"the frequency {text!r} is not a length of time")
    return ("" if match[1] in (None, "1") else match[1]) + _ALIASES[match[2]]


def _start(text: str, freq: str) -> str:
    import pandas as pd

    try:
        moment = pd.to_datetime(text.rstrip("."), format="ISO8601").tz_localize(None)
    except ValueError:
        moment = pd.NaT
    if moment is pd.NaT:
        raise Rejected("malformed", f"the start {text!r} is not a date")
    if freq.endswith("S"):  # months, quarters and years are labelled by their first day
        return str(moment.to_period(freq[-2]).start_time.date())
    return str(moment.date() if freq.endswith(("D", "W")) else moment.floor("s" if freq.endswith("s") else "min"))


def read_draft(reply: str) -> Draft:
    fields, code = _parts(reply, ("title", "setting", "unit", "start", "frequency", "summary", "description"))
    freq = _freq(fields["frequency"])
    features = [text.strip(" -*.") for text in re.split(r";| [-*] ", fields.get("characteristics", ""))]
    return Draft(
        title=" ".join(fields["title"].split()[:3]),
        setting=fields["setting"].rstrip("."),
        unit=fields["unit"].rstrip("."),
        start=_start(fields["start"], freq),
        freq=freq,
        summary=fields["summary"],
        description=fields["description"],
        characteristics=tuple(filter(None, features))[:5],
        known=fields.get("known in advance", ""),
        code=code,
    )


def read_variant(reply: str) -> tuple[str, str]:
    """A what-if variant's description and code."""
    fields, code = _parts(reply, ("change",))
    return fields["change"], code
