"""Kinds about the facts that a plan dealt to the siblings. The solver must find them through the noise."""

from collections.abc import Callable, Sequence
from math import inf, log

from tsreason.records import Floats
from tsreason.synth.captions import quarter
from tsreason.synth.families import Family
from tsreason.synth.marks import MARKS
from tsreason.synth.plans import Plan
from tsreason.synth.reading import Reading, read
from tsreason.synth.wording import Voice, capital
from tsreason.tasks.kind import Kind, Posed, Query, register_kind
from tsreason.tasks.open_answers import open_number, open_span, open_time

TO_THE_END = 0  # the duration of an event that never ends


def _register(
    name: str,
    skill: str,
    *,
    applies: Callable[[Plan], bool],
    truth: Callable[[Plan], list],
    spell: Callable[..., str],
    find: Callable[[Reading, list], int | None],
    opened: Callable[[list, list[Reading], Plan, Voice], Query] | None = None,
    tags: tuple[str, ...] = (),
    shortest: int = 0,
) -> None:
    """`truth` gives each sibling's fact, `spell` its option, and `find` picks among the facts from a reading.

    `opened` gives the query's "open" entry, from the facts in order and a reading of the series that has each.
    """

    def pose(family: Family, voice: Voice) -> Posed:
        assert family.plan is not None
        facts = truth(family.plan)
        ordered = sorted(facts)
        options = [spell(fact, voice, family.plan) for fact in ordered]
        answers = [ordered.index(fact) for fact in facts]
        evidence = [
            f"{series.texts.caption.split('. ', 1)[-1]} That gives: {options[answer]}."
            for series, answer in zip(family.series, answers, strict=True)
        ]
        readings = [read(family.series[facts.index(fact)].values) for fact in ordered]
        query = {"options": ordered, **(opened(ordered, readings, family.plan, voice) if opened else {})}
        return Posed(voice.sentence(f"question-{name}"), options, answers, query, evidence)

    def solve(values: Sequence[Floats], query: Query) -> int | None:
        return find(read(values[0]), query["options"])

    def planned(family: Family) -> bool:
        return family.plan is not None and applies(family.plan)

    register_kind(Kind(name, "qa", skill, pose, solve, planned, ("no-question", *tags), shortest=shortest))


def _one_event(plan: Plan) -> bool:
    """Whether the cause is the only thing that a reader could take for an event."""
    return plan.noisy_quarter is None and not plan.outliers[0]


def _has_plain_ends(plan: Plan) -> bool:
    marks = [MARKS[cause.mark] for cause in plan.causes]
    return _one_event(plan) and sum(mark.lasting for mark in marks) <= 1 and all(m.shape != "burst" for m in marks)


def _find_duration(reading: Reading, options: list[int]) -> int | None:
    name, fit = reading.event()
    if MARKS[name].lasting:
        return _position(options, TO_THE_END)
    return _nearest([log(option) if option else inf for option in options], log(max(fit.duration, 1)))


def _open_duration(durations: list[int], readings: list[Reading], plan: Plan, voice: Voice) -> Query:
    lasting = [
        plan.key.length - at for cause, at in zip(plan.causes, plan.onset, strict=True) if MARKS[cause.mark].lasting
    ]
    steps = [lasting[0] if duration == TO_THE_END else duration for duration in durations]
    found = [reading.event()[1].duration for reading in readings]
    return open_span(steps, found, voice, "If it never ends, give the time from its start to the end of the record.")


def _nearest(options: Sequence[float], estimate: float) -> int:
    return min(range(len(options)), key=lambda position: abs(options[position] - estimate))


def _position(options: list, fact: object) -> int | None:
    return options.index(fact) if fact in options else None


_register(
    "event-onset",
    "change points",
    applies=_one_event,
    truth=lambda plan: plan.onset.tolist(),
    spell=lambda step, voice, plan: f"Around {voice.when(step)}",
    find=lambda reading, options: _nearest(options, reading.event()[1].onset),
    opened=lambda steps, readings, plan, voice: open_time(steps, [one.event()[1].onset for one in readings]),
    shortest=96,
)
_register(
    "event-shape",
    "change points",
    applies=lambda plan: True,
    truth=lambda plan: [cause.mark for cause in plan.causes],
    spell=lambda mark, voice, plan: capital(f"it {MARKS[mark].words}"),
    find=lambda reading, options: _position(options, reading.best_mark(options)),
    tags=("no-order",),  # a gap, a stuck sensor or a skew shows in any order
)
_register(
    "event-duration",
    "recovery",
    applies=_has_plain_ends,
    truth=lambda plan: [
        TO_THE_END if MARKS[cause.mark].lasting else int(steps)
        for cause, steps in zip(plan.causes, plan.duration, strict=True)
    ],
    spell=lambda steps, voice, plan: f"About {voice.span(steps)}" if steps else "It goes on to the end of the record",
    find=_find_duration,
    opened=_open_duration,
    shortest=96,
)
_register(
    "period",
    "seasonality",
    applies=lambda plan: isinstance(plan.key.scenario.period, tuple),
    truth=lambda plan: plan.period.tolist(),
    spell=lambda steps, voice, plan: f"About {voice.span(steps)}",
    find=lambda reading, options: _nearest(options, reading.period) if reading.period else None,
    opened=lambda steps, readings, plan, voice: open_span(steps, [one.period for one in readings], voice),
    shortest=96,
)
_register(
    "noisy-quarter",
    "noise",
    applies=lambda plan: plan.noisy_quarter is not None,
    truth=lambda plan: [] if plan.noisy_quarter is None else plan.noisy_quarter.tolist(),
    spell=lambda index, voice, plan: " to ".join(map(voice.when, quarter(plan.key.length, index))),
    find=lambda reading, options: _position(options, reading.noisiest_quarter()),
)
_register(
    "stray-time",
    "anomalies",
    applies=lambda plan: all(len(steps) == 1 for steps in plan.outliers),
    truth=lambda plan: [steps[0] for steps in plan.outliers],
    spell=lambda step, voice, plan: voice.when(step),
    find=lambda reading, options: _position([[step] for step in options], reading.strays()),
    opened=lambda steps, readings, plan, voice: open_time(
        steps, [one.strays()[0] if one.strays() else inf for one in readings]
    ),
)
_register(
    "stray-count",
    "anomalies",
    applies=lambda plan: any(len(steps) > 1 for steps in plan.outliers),
    truth=lambda plan: [len(steps) for steps in plan.outliers],
    spell=lambda count, voice, plan: str(count),
    find=lambda reading, options: _position(options, len(reading.strays())),
    opened=lambda counts, readings, plan, voice: open_number(counts, [len(one.strays()) for one in readings], ""),
)
