"""Running a draft's code, and deciding whether what comes out is usable."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tsreason import timeline
from tsreason.authoring.drafts import Draft
from tsreason.records import Floats
from tsreason.sandbox.process import Rejected, run_isolated
from tsreason.synth.catalogue import MAX_LENGTH, MIN_LENGTH

LARGEST, SMALLEST_SPREAD = 1e15, 1e-9
SAME_WORDS = 0.8  # the share of two summaries' words in common, from which they count as one scenario
SAME_SHAPE = 0.995  # the correlation from which two series count as one


@dataclass(frozen=True, eq=False)
class Accepted:
    draft: Draft
    seeds: tuple[int, ...]
    values: Floats  # (4, length), one run for each seed
    decimals: int
    change: str = ""  # the what-if variant, if it was usable
    variant: str = ""
    twins: Floats | None = None


def _runs(code: str, seeds: Sequence[int]) -> Floats:
    """(seeds, length), checked in itself."""
    runs = run_isolated(code, seeds)
    lengths = {len(values) for values in runs}
    if max(lengths) > MAX_LENGTH:
        raise Rejected("oversized", f"more than {MAX_LENGTH} readings")
    if min(lengths) < MIN_LENGTH or len(lengths) > 1:
        raise Rejected("wrong length", f"{min(lengths)} readings")
    values = np.array(runs)
    if not np.isfinite(values).all():
        raise Rejected("non-finite")
    if np.abs(values).max() > LARGEST:
        raise Rejected("oversized", f"values beyond {LARGEST:g}")
    if (values.std(1) <= SMALLEST_SPREAD * max(np.abs(values).max(), 1)).any():
        raise Rejected("constant")
    # In a new process, and from the last seed, so that state kept between runs shows too.
    if not np.array_equal(run_isolated(code, seeds[-1:])[0], values[-1]):
        raise Rejected("unrepeatable")
    return values


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.lower()))


def vet(draft: Draft, seeds: Sequence[int], earlier: Sequence[Accepted], shown: Sequence[str]) -> Accepted:
    """`shown` are summaries that the model saw, and may not repeat."""
    words = _words(draft.summary)
    for other in map(_words, [*shown, *(one.draft.summary for one in earlier)]):
        if len(words & other) >= SAME_WORDS * len(words | other):
            raise Rejected("near-duplicate", "its summary repeats an earlier one")
    values = _runs(draft.code, seeds)
    if timeline.times(draft.start, draft.freq, np.array([values.shape[1]]))[0] > np.datetime64("9999-01-01"):
        raise Rejected("oversized", "its dates run past the calendar")
    for one in earlier:
        if one.values.shape == values.shape and np.corrcoef(one.values.mean(0), values.mean(0))[0, 1] > SAME_SHAPE:
            raise Rejected("near-duplicate", f"its series has the shape of {one.draft.title!r}")
    whole = (values == values.round()).all()
    decimals = 0 if whole else max(int(np.ceil(1.5 - np.log10(values.std(1).min()))), 0)
    return Accepted(draft, tuple(seeds), values.round(decimals) + 0.0, decimals)


def vet_variant(accepted: Accepted, code: str) -> Floats:
    """The twins' readings."""
    twins = _runs(code, accepted.seeds).round(accepted.decimals) + 0.0
    if twins.shape != accepted.values.shape:
        raise Rejected("wrong length", f"{twins.shape[1]} readings")
    if (twins == accepted.values).all(1).any():
        raise Rejected("unchanged")
    return twins
