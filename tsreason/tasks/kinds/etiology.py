"""Which description produced this series: among one scenario's causes, or among four unrelated scenarios."""

from collections.abc import Sequence

from tsreason.records import Floats
from tsreason.synth.catalogue import Cause
from tsreason.synth.families import Family
from tsreason.synth.marks import MARKS
from tsreason.synth.reading import read
from tsreason.synth.wording import Voice, capital
from tsreason.tasks.kind import Kind, Posed, Query, register_kind

# Words such as "until" name the shape, and the sorted values show gaps, ceilings and the side that an event lies on.
SHORTCUTS = ("cue-words", "no-order")


def _pose(causes: Sequence[Cause], texts: Sequence[str], voice: Voice) -> Posed:
    order = voice.random.permutation(len(causes)).tolist()
    return Posed(
        question=voice.sentence("etiology"),
        options=[texts[row] for row in order],
        answers=[order.index(row) for row in range(len(causes))],
        query={"marks": [causes[row].mark for row in order]},
        evidence=[
            f"The series {MARKS[cause.mark].words}. That fits when {cause.text}. {cause.why}" for cause in causes
        ],
    )


def _solve(values: Sequence[Floats], query: Query) -> int | None:
    mark = read(values[0]).best_mark(query["marks"])
    return None if mark is None else query["marks"].index(mark)


def _pose_cause(family: Family, voice: Voice) -> Posed:
    assert family.plan is not None
    return _pose(family.plan.causes, [f"{capital(cause.text)}." for cause in family.plan.causes], voice)


def _pose_unrelated(family: Family, voice: Voice) -> Posed:
    return _pose(family.causes, [series.texts.short_caption for series in family.series], voice)


register_kind(Kind("cause", "etiology", "etiology", _pose_cause, _solve, lambda f: f.plan is not None, SHORTCUTS))
register_kind(
    Kind("scenario", "etiology", "etiology", _pose_unrelated, _solve, lambda f: bool(f.causes), SHORTCUTS, bare=True)
)
