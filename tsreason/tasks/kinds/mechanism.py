"""Which of four causes that move the level alike was at work in a stretch: only the dynamics tell them apart."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tsreason.records import Floats
from tsreason.synth.catalogue import Lookalike
from tsreason.synth.families import Family
from tsreason.synth.lookalikes import LookalikeFamily
from tsreason.synth.wording import Voice, capital
from tsreason.tasks.kind import Kind, Posed, Query, register_kind

ORDINALS = ("first", "second", "third", "fourth")
# Between each pair of limits the numbers do not tell plainly, and the solver gives no answer.
GRADUAL, SUDDEN = 0.72, 0.85  # shares of the shift that come within one cycle
SAME, SCALED = 1.15, 1.25  # factors by which the swings grow or shrink


@dataclass(frozen=True)
class Trace:
    """What the readings do in a stretch, measured from them alone."""

    before: float  # the mean of the last cycle before it
    reached: float  # the mean of its own last cycle
    prompt_share: float  # of the shift between the two, how much comes within one cycle, averaged over both ends
    usual_swing: float  # how far the record's median cycle rises and falls
    rise: float  # how far the mean cycle of the stretch's second half rises
    fall: float

    @property
    def pace(self) -> str | None:
        return "sudden" if self.prompt_share > SUDDEN else "gradual" if self.prompt_share < GRADUAL else None

    @property
    def swings(self) -> str | None:
        """A level that is still moving adds to the rise or takes from the fall, so the swing lies between the two."""
        growths = np.array([self.rise, self.fall]) / self.usual_swing
        least, most = np.sort(growths if self.reached > self.before else 1 / growths)
        return "scaled" if least > SCALED else "same" if least < SAME and most > 1 / SAME else None


def _moves(values: Floats, period: int) -> Floats:
    """The moves from one reading to the next, (cycles, period), as far as they fill whole cycles."""
    moves = np.diff(values)
    return moves[: len(moves) // period * period].reshape(-1, period)


def trace(values: Floats, start: int, stop: int, period: int) -> Trace | None:
    """None where the level does not shift or there is no cycle."""
    edges = (start - period, start, stop - period, stop)
    before, first, last, after = (float(values[edge : edge + period].mean()) for edge in edges)
    usual_swing = float(np.abs(np.median(_moves(values, period), axis=0)).sum() / 2)
    half = (stop - start) // period // 2 * period
    late = _moves(values[stop - half - 1 : stop], period).mean(0)
    rise, fall = float(late[late > 0].sum()), float(-late[late < 0].sum())
    if last == before or not min(usual_swing, rise, fall) > 0:
        return None
    return Trace(before, last, (first - before + last - after) / 2 / (last - before), usual_swing, rise, fall)


def _solve(values: Sequence[Floats], query: Query) -> int | None:
    found = trace(values[0], query["start"], query["stop"], query["period"])
    seen = [found.pace, found.swings] if found else None
    return query["dynamics"].index(seen) if seen in query["dynamics"] else None


def _evidence(found: Trace, cause: Lookalike, voice: Voice, period: int) -> str:
    share = "most or all" if cause.pace == "sudden" else f"only about {round(20 * found.prompt_share) * 5}%"
    scaled = "grow" if found.reached > found.before else "shrink"
    return (
        f"The mean of a cycle ({voice.span(period)}) goes from {voice.value(found.before)} just before the stretch to "
        f"{voice.value(found.reached)} at its end. The move there and back is {cause.pace}: on average, {share} of it "
        f"comes in the first cycle. Late in the stretch a cycle rises by {voice.amount(found.rise)} and falls by "
        f"{voice.amount(found.fall)}, against a usual {voice.amount(found.usual_swing)}. So, apart from any move of "
        f"the level, the swings {scaled if cause.swings == 'scaled' else 'keep about their size'}. "
        f"That fits when {cause.text}. {cause.why}"
    )


def _pose(family: Family, voice: Voice) -> Posed | None:
    assert isinstance(family, LookalikeFamily)
    episodes = family.episodes
    causes, period, steps = episodes.lookalikes.causes, episodes.lookalikes.period, episodes.steps(episodes.asked)
    order, truth = voice.random.permutation(len(causes)).tolist(), episodes.causes[:, episodes.asked].tolist()
    traces = [found for values in family.values if (found := trace(values, steps.start, steps.stop, period))]
    if len(traces) < len(truth):
        return None
    question = voice.sentence(
        "lookalike-question",
        law=episodes.lookalikes.law,
        span=voice.span(episodes.duration),
        up="up" if episodes.up else "down",
        nth=ORDINALS[episodes.asked],
        first=voice.when(steps.start),
        last=voice.when(steps.stop - 1),
    )
    return Posed(
        question=question,
        options=[f"{capital(causes[at].text)}." for at in order],
        answers=[order.index(cause) for cause in truth],
        query={
            "start": steps.start,
            "stop": steps.stop,
            "period": period,
            "dynamics": [[causes[at].pace, causes[at].swings] for at in order],
        },
        evidence=[_evidence(found, causes[at], voice, period) for found, at in zip(traces, truth, strict=True)],
    )


register_kind(Kind("mechanism", "etiology", "dynamics", _pose, _solve, lambda f: isinstance(f, LookalikeFamily)))
