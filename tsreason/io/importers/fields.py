"""The fields of an item as files spell them: texts, readings, options, answers and dates."""

import hashlib
import json
import re
import warnings
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any

import numpy as np

from tsreason import timeline
from tsreason.errors import InputError, require_known
from tsreason.io.tables.parsing.spellings import MISSING
from tsreason.records import Channel, Floats, Provenance, Series, Texts
from tsreason.records.targets.choice import LETTERS

MAX_POINTS = 1_000_000
MAX_CHANNELS = 32
SPLIT_NAMES = {"training": "train", "val": "validation", "valid": "validation", "dev": "validation", "testing": "test"}

_ISO = re.compile(r"\d{4}(-\d\d(-\d\d([T ]\d\d(:\d\d(:\d\d(\.\d+)?)?)?)?)?)?")
_ALIASES = {"second": "s", "minute": "min", "hour": "h", "day": "D", "dai": "D", "week": "W", "month": "MS"}
_ALIASES |= {"quarter": "QS", "year": "YS", "annual": "YS"}
_IN_WORDS = re.compile(rf"(?:every |per )?([1-9]\d{{0,5}})? ?({'|'.join(_ALIASES)})(?:s|ly)?")
# These letters say how long a step is, and not which day dates it.
_PERIODS = {"M": "MS", "Q": "QS", "Y": "YS", "A": "YS"}


def by_plain_name(row: Mapping[str, Any]) -> dict[str, Any]:
    return {" ".join(field.split()).lower(): value for field, value in row.items()}


def text(value: Any, field: str) -> str:
    if isinstance(value, list | dict | bool):
        raise InputError(f'"{field}" must be text')
    return "" if value is None else str(value).encode(errors="replace").decode().replace("\r\n", "\n").strip()


def listed(given: Any) -> Any:
    """A list or an object that a table has stored as JSON text."""
    if isinstance(given, str) and given.lstrip().startswith(("[", "{")):
        with suppress(ValueError, RecursionError):
            return json.loads(given)
    return given


def _written_numbers(given: list[Any], field: str) -> Floats:
    texts = ["nan" if one is None or str(one).strip().lower() in MISSING else str(one).strip() for one in given]
    with suppress(ValueError):
        return np.array(texts, dtype=np.float64)
    import pyarrow as pa

    from tsreason.io.tables.parsing.cells import Cells
    from tsreason.io.tables.parsing.numerals import read_numbers

    cells = Cells("", {field: pa.array(texts)}, np.arange(1, len(texts) + 1), separator="")
    try:
        return read_numbers(cells, field, missing=["NA"])[0]
    except InputError as error:  # its remedies are options of the table reader
        at = int(re.findall(r"\d+", str(error))[0]) - 1
        raise InputError(
            f'"{field}" holds {given[at]!r:.40}, which is not plainly a number. Write 1234.5, or null for a gap'
        ) from error


def values(given: Any, field: str) -> Floats:
    given = listed(given)
    if not isinstance(given, list) or not 0 < len(given) <= MAX_POINTS:
        raise InputError(f'"{field}" must be a list of 1 to {MAX_POINTS:,} numbers')
    types = set(map(type, given))
    if odd := types - {int, float, type(None), str}:
        first = next(one for one in given if type(one) in odd)
        raise InputError(f'"{field}" holds {first!r:.40}, which is not a number. Write null for a gap')
    found = _written_numbers(given, field) if str in types else np.array(given, dtype=np.float64)
    if np.isinf(found).any() or np.isnan(found).all():
        raise InputError(f'"{field}" holds an infinite value, or no readings at all')
    return found


def content_id(readings: Floats, about: str = "") -> str:
    return hashlib.sha256(readings.tobytes() + about.encode()).hexdigest()[:12]


def series_of(channels: Sequence[Channel], about: Mapping[str, Any]) -> Series:
    """Named by content, so that a series which several items repeat is stored, and read by a local model, once.

    `about` holds fields of a `Series`, of its `Texts` and of its `Provenance`. Their order is a part of the name.
    """

    def own(record: Any) -> dict[str, Any]:
        return {name: value for name, value in about.items() if name in record.__dataclass_fields__}

    named = "".join(json.dumps([channel.name, channel.unit]) for channel in channels if channel.name)
    id = content_id(np.concatenate([channel.values for channel in channels]), json.dumps(about) + named)
    texts, provenance = Texts(**own(Texts)), Provenance(**own(Provenance))
    return Series(f"series-{id}", tuple(channels), texts=texts, provenance=provenance, **own(Series))


def _by_name(given: Any) -> list[tuple[str, Any, Any]]:
    """Each channel's name, readings and unit, from an object by name or a list of objects with a `name`."""
    found = []
    for name, entry in given.items() if isinstance(given, dict) else (("", entry) for entry in given):
        own = by_plain_name(entry) if isinstance(entry, dict) else {"values": entry}
        found.append((" ".join(text(own.get("name", name), "name").split()), own.get("values"), own.get("unit")))
    return found


def _units_by_name(units: Mapping[str, Any], names: Sequence[str]) -> dict[str, Any]:
    """A name may be typed in another case, unless the case is what tells two channels apart, as for P and p."""
    found = {}
    for typed, unit in units.items():
        name = " ".join(typed.split())
        alike = [one for one in names if one.lower() == name.lower()]
        name = alike[0] if len(alike) == 1 else name
        require_known('channel in "unit":', name, names)
        found[name] = unit
    return found


def channels(given: Any, units: Any) -> list[Channel]:
    """Named channels. `units` is an object by name, or one unit for them all."""
    entries = _by_name(given)
    names = [name for name, _, _ in entries]
    if not 0 < len(names) <= MAX_CHANNELS or not all(names) or len(set(names)) < len(names):
        raise InputError(f'"series" must have 1 to {MAX_CHANNELS} channels, each with a name of its own')
    by_name = _units_by_name(units, names) if isinstance(units, dict) else dict.fromkeys(names, units)
    found = [
        Channel(values(readings, name), name, " ".join(text(unit or by_name.get(name), "unit").split()))
        for name, readings, unit in entries
    ]
    for other in found:
        if len(other.values) != len(found[0].values):
            raise InputError(
                f"the channel {other.name!r} has {len(other.values):,} readings, and {found[0].name!r} has "
                f"{len(found[0].values):,}. Channels share one calendar: write null for a gap"
            )
    return found


def options(given: Any) -> tuple[str, ...]:
    given = listed(given)
    if isinstance(given, dict) and "".join(sorted(key.upper() for key in given)) == LETTERS[: len(given)]:
        given = [given[key] for key in sorted(given, key=str.upper)]
    if not isinstance(given, list) or not 2 <= len(given) <= len(LETTERS):
        raise InputError(f'"options" must be a list of 2 to {len(LETTERS)} texts')
    return tuple(text(json.dumps(one) if isinstance(one, bool) else one, "options") for one in given)


def answer(given: Any, listed: tuple[str, ...]) -> int:
    """A whole number is an index. Text may be an index, a letter or an option, if it can mean only one option."""
    if isinstance(given, float) and given.is_integer():
        given = int(given)
    if type(given) is int and 0 <= given < len(listed):
        return given
    if isinstance(given, str):
        said = given.strip()
        meanings = [at for at, option in enumerate(listed) if said in (option, str(at)) or said.upper() == LETTERS[at]]
        if len(meanings) == 1:
            return meanings[0]
        if meanings:
            raise InputError(f'"answer" {given!r:.40} could mean option {" or ".join(LETTERS[at] for at in meanings)}')
    raise InputError(f'"answer" must be the index of an option, from 0 to {len(listed) - 1}, not {given!r:.40}')


def answer_by_value(given: Any, listed: tuple[str, ...]) -> int:
    """The option that the answer repeats."""
    said = text(json.dumps(given) if isinstance(given, bool) else given, "answer")
    if said in listed:
        return listed.index(said)
    for at, option in enumerate(listed):
        with suppress(ValueError):
            if float(option) == float(said):
                return at
    raise InputError(f"its answer {given!r:.40} is not among its options")


def iso_time(given: str) -> str:
    """A date as people write it, in ISO 8601 at its own clock time."""
    try:
        if _ISO.fullmatch(given):
            np.datetime64(given)
            return given
        import pyarrow as pa

        from tsreason.io.tables.parsing.cells import Cells
        from tsreason.io.tables.parsing.dates import read_dates

        (found,) = read_dates(Cells("", {"start": pa.array([given])}, np.array([1])), "start", regular=False).dropna()
    except ValueError as error:
        raise InputError(
            f'"start" is {given!r:.40}, which is not plainly one date. Write 2024-03-01 or 2024-03-01T09:00'
        ) from error
    return found.tz_localize(None).isoformat()


def _alias(freq: str) -> str:
    """The present pandas alias for words or an older alias. Anything else is returned as it is."""
    if words := _IN_WORDS.fullmatch(freq.lower()):
        return ("" if words[1] in (None, "1") else words[1]) + _ALIASES[words[2]]
    if period := re.fullmatch(r"(\d*)([MQYA])", freq):
        return period[1] + _PERIODS[period[2]]
    if not freq or timeline.is_plain(freq):
        return freq
    from pandas.tseries.frequencies import to_offset

    with suppress(ValueError, OverflowError), warnings.catch_warnings():
        warnings.simplefilter("ignore", FutureWarning)
        return str(to_offset(freq).freqstr)
    return freq


@lru_cache(maxsize=4096)
def timing(start: str, freq: str) -> tuple[str, str]:
    """A start in ISO 8601 and a pandas alias. A start with no frequency dates nothing, and is shown as written."""
    written, freq = freq, _alias(freq)
    if start and freq:
        start = iso_time(start)
        try:
            first, second = timeline.labels(start, freq, 2)
        except (ValueError, OverflowError):
            first = second = ""
        if first >= second:
            raise InputError(f'"freq" is {written!r:.40}. Write it like D, h, 15min, W, MS or daily')
        if not timeline.is_plain(freq) and np.datetime64(first) != np.datetime64(start):
            raise InputError(
                f'"start" is {start}, which is not a step of "freq" {written!r:.40}. '
                f"Start on one, such as {first}, or give a frequency such as daily, weekly or monthly"
            )
    return start, freq
