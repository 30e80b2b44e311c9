"""Families whose four causes move the level alike, and differ only in what the mechanism makes of them.

Every sibling goes through all four causes, one stretch each, in an order of its own. In one of the stretches the four
siblings have four different causes. So a sibling's values say nothing of that cause unless they are read in order.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from tsreason.errors import InputError
from tsreason.records import Floats
from tsreason.synth.captions import describe_plainly, voice_of
from tsreason.synth.catalogue import OFFSET, Lookalikes
from tsreason.synth.families import Family, make_series
from tsreason.synth.plans import SIBLINGS, Key, Plan, Steps, draw_plan
from tsreason.synth.simulation import Job, as_readings, simulate

LOOKALIKES = "lookalikes"  # the branch that they are drawn on
SHIFTS = (1.45, 1.6)  # the range of a stretch's mean over the usual mean, or of its inverse
_TRIALS = np.linspace(-2.5, 2.5, 11)  # logarithms of the lever settings whose effect is tried out


@dataclass(frozen=True, eq=False)
class Episodes:
    """The truth about a family: four stretches of whole cycles, and the cause that each sibling has in each."""

    plan: Plan
    lookalikes: Lookalikes
    up: bool
    starts: Steps  # (stretches,)
    duration: int
    causes: Steps  # (siblings, stretches) positions among the lookalikes
    shifts: Floats  # (siblings, stretches) the mean over the usual one
    asked: int  # the stretch in which the siblings all differ

    def steps(self, stretch: int) -> slice:
        return slice(int(self.starts[stretch]), int(self.starts[stretch]) + self.duration)


@dataclass(frozen=True, eq=False)
class LookalikeFamily(Family):
    episodes: Episodes = field(kw_only=True)


@dataclass(frozen=True, eq=False)
class _Response:
    """What a stretch does to the mean, with no noise."""

    usual: float  # the mechanism's mean output
    shifts: Floats  # (causes, trials) the stretch's mean over that


def _stretches(cycles: int, random: np.random.Generator) -> tuple[Steps, int]:
    """Their starts and their length, in cycles. The last is followed by a whole rest, as the others are."""
    spacing = int(cycles / (SIBLINGS + 0.5))  # the half is for the quiet time before the first
    duration = -(-spacing // 2)
    first = random.integers(duration // 2 + 1, cycles - SIBLINGS * spacing, endpoint=True)
    return first + spacing * np.arange(SIBLINGS), duration


def _episodes(key: Key) -> Episodes:
    lookalikes, random = key.scenario.lookalikes, key.random("episodes")
    assert lookalikes is not None
    starts, duration = _stretches(key.length // lookalikes.period, random)
    asked, up = int(random.integers(SIBLINGS)), (lookalikes.only or random.choice(["up", "down"])) == "up"
    causes = [
        np.insert(random.permutation(np.delete(np.arange(SIBLINGS), cause)), asked, cause)
        for cause in random.permutation(SIBLINGS)
    ]
    return Episodes(
        plan=draw_plan(key),
        lookalikes=lookalikes,
        up=bool(up),
        starts=starts * lookalikes.period,
        duration=duration * lookalikes.period,
        causes=np.array(causes),
        shifts=random.uniform(*SHIFTS, (SIBLINGS, SIBLINGS)) ** (1 if up else -1),
        asked=asked,
    )


def _trial_jobs(episodes: Episodes) -> list[Job]:
    """For each trial setting, one usual cycle and then one stretch. Each of the four runs has one cause."""
    period, plan, jobs = episodes.lookalikes.period, episodes.plan, []
    quiet = replace(plan, key=replace(plan.key, length=period + episodes.duration), noise=np.zeros(SIBLINGS))
    for trial in _TRIALS:
        levers = {cause.lever: np.zeros((SIBLINGS, quiet.key.length)) for cause in episodes.lookalikes.causes}
        for row, cause in enumerate(episodes.lookalikes.causes):
            levers[cause.lever][row, period:] = trial
        levers.pop(OFFSET, None)
        jobs.append(Job(quiet, "trial", levers))
    return jobs


def _responses(drawn: Sequence[Episodes]) -> list[_Response]:
    distinct = {(one.plan.key.scenario.name, one.duration): one for one in drawn}
    runs = iter(simulate([job for one in distinct.values() for job in _trial_jobs(one)]))
    found = {}
    for name, one in distinct.items():
        before, during = np.split(np.array([next(runs) for _ in _TRIALS]), [one.lookalikes.period], axis=-1)
        found[name] = _Response(float(before.mean()), during.mean(-1).T / before.mean())
    return [found[one.plan.key.scenario.name, one.duration] for one in drawn]


def _setting(episodes: Episodes, response: _Response, cause: int, shift: float) -> float:
    """The logarithm of the lever setting at which a cause shifts the mean by this much."""
    reached = response.shifts[cause]
    if not 0 < reached.min() < shift < reached.max():
        name, lever = episodes.plan.key.scenario.name, episodes.lookalikes.causes[cause].lever
        raise InputError(
            f"In the lookalikes of {name!r}, the lever {lever!r} cannot take the mean to {shift:.2f} times the usual "
            "one. Change their params, or give the direction that works under `only`."
        )
    order = reached.argsort()
    return float(np.interp(np.log(shift), np.log(reached[order]), _TRIALS[order]))


def _inputs(episodes: Episodes, response: _Response) -> dict[str, Floats]:
    """The logarithm of each lever, (4, length). For the offset it is the amount added, over the usual mean."""
    names = [OFFSET, *(cause.lever for cause in episodes.lookalikes.causes)]
    inputs = {name: np.zeros((SIBLINGS, episodes.plan.key.length)) for name in names}
    for (row, stretch), cause in np.ndenumerate(episodes.causes):
        lever, shift = episodes.lookalikes.causes[cause].lever, float(episodes.shifts[row, stretch])
        setting = shift - 1 if lever == OFFSET else _setting(episodes, response, int(cause), shift)
        inputs[lever][row, episodes.steps(stretch)] = setting
    return inputs


def _family(episodes: Episodes, relative: Floats) -> LookalikeFamily:
    """`relative` is the output over its usual mean. It is only multiplied, so that the readings obey the laws."""
    plan, scenario = episodes.plan, episodes.plan.key.scenario
    readings = as_readings(scenario, scenario.level * np.exp(0.1 * plan.level[:, None]) * relative)
    voice, series = voice_of(plan, "captions"), []
    times = [(voice.at(start), voice.when(start + episodes.duration - 1)) for start in episodes.starts]
    for row, values in enumerate(readings):
        causes = [episodes.lookalikes.causes[cause] for cause in episodes.causes[row]]
        story = [
            voice.sentence("lookalike-stretch", at=at, last=last, cause=cause.text)
            for (at, last), cause in zip(times, causes, strict=True)
        ]
        texts = describe_plainly(
            plan, values, voice, "Four passing changes", " ".join([episodes.lookalikes.law, *story])
        )
        facts = {"levers": [cause.lever for cause in causes], "onsets": episodes.starts.tolist()}
        series.append(
            make_series(plan, LOOKALIKES, "lookalike", row, values, texts, **facts, duration=episodes.duration)
        )
    return LookalikeFamily(tuple(series), plan.key.difficulty, episodes=episodes)


def draw_lookalikes(keys: Sequence[Key]) -> list[LookalikeFamily]:
    """A family for each key, whose scenario is in its `lookalike_form`."""
    drawn = [_episodes(key) for key in keys]
    responses = _responses(drawn)
    inputs = [_inputs(episodes, response) for episodes, response in zip(drawn, responses, strict=True)]
    offsets = [levers.pop(OFFSET) for levers in inputs]
    raw = simulate([Job(episodes.plan, "siblings", levers) for episodes, levers in zip(drawn, inputs, strict=True)])
    return [
        _family(episodes, output / response.usual + offset)
        for episodes, response, output, offset in zip(drawn, responses, raw, offsets, strict=True)
    ]
