"""Remembering which series a model was trained on, so that it is not scored on rows that it has seen."""

import hashlib
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from tsreason.records import Floats

Marks = Mapping[str, Sequence[str]]  # JSON: for each length, a hash of every series of that length


def _hashed(values: Floats) -> str:
    canonical = np.nan_to_num(np.asarray(values, dtype="<f8"), nan=np.inf)  # NaN has many spellings in bytes
    return hashlib.sha256(canonical.tobytes()).hexdigest()[:16]


def marks_of(series: Iterable[Floats], earlier: Marks | None = None) -> Marks:
    """`earlier` are those of the model that training started from. A constant could be any series, and is skipped."""
    marks = {length: set(hashes) for length, hashes in (earlier or {}).items()}
    for values in series:
        if len(np.unique(values[~np.isnan(values)])) > 1:
            marks.setdefault(str(len(values)), set()).add(_hashed(values))
    return {length: sorted(hashes) for length, hashes in marks.items()}


def steps_seen(marks: Marks, values: Floats) -> int:
    """The length of the longest training series with which these values begin, or 0."""
    lengths = (length for length in map(int, marks) if length <= len(values))
    return max((length for length in lengths if _hashed(values[:length]) in marks[str(length)]), default=0)
