"""Captions. A number comes from the readings, and a shape is claimed only where a reading of them confirms it."""

import numpy as np

from tsreason.records import Floats, Texts
from tsreason.synth.marks import MARKS
from tsreason.synth.plans import Plan
from tsreason.synth.reading import Reading, read
from tsreason.synth.wording import Voice, capital, wordings

HISTORY_SHARE = 0.8  # of a series that a forecaster sees
TIME_TOLERANCE = 0.07  # of the length: how far a mark may lie from where the plan put it


def voice_of(plan: Plan, purpose: str) -> Voice:
    scenario = plan.key.scenario
    return Voice(scenario.split, scenario.unit, plan.start, scenario.freq, scenario.decimals, plan.key.random(purpose))


def quarter(length: int, index: int) -> tuple[int, int]:
    """The first and last step of a quarter of the series."""
    return -(-length * index // 4), -(-length * (index + 1) // 4) - 1


def _opening(plan: Plan, voice: Voice) -> str:
    start, end = voice.when(0), voice.when(plan.key.length - 1)
    return voice.sentence(
        "opening",
        setting=plan.key.scenario.setting,
        unit=voice.unit,
        step=voice.step,
        count=plan.key.length,
        start=start,
        end=end,
        at_start=f"{voice.preposition} {start}",
        at_end=f"{voice.preposition} {end}",
    )


def _extremes(values: Floats, voice: Voice) -> tuple[str, str]:
    """A sentence and a characteristic."""
    steps = np.flatnonzero(values == values)
    present = values[steps]
    top, bottom = present.argmax(), present.argmin()
    high, low = voice.value(float(present[top])), voice.value(float(present[bottom]))
    sentence = voice.sentence(
        "extremes",
        high=high,
        low=low,
        at_high=voice.at(steps[top]),
        at_low=voice.at(steps[bottom]),
        mean=voice.value(float(present.sum()) / len(present)),
        first=voice.value(float(present[0])),
        last=voice.value(float(present[-1])),
    )
    return sentence, f"Ranges from {low} to {high}"


def _event_claims(plan: Plan, row: int, reading: Reading, voice: Voice) -> list[tuple[str, str]]:
    name, onset, duration = plan.causes[row].mark, int(plan.onset[row]), int(plan.duration[row])
    mark, fit, slack = MARKS[name], reading.fit(name), max(TIME_TOLERANCE * reading.length, 2)
    if reading.best_mark([cause.mark for cause in plan.causes]) != name or abs(fit.onset - onset) > slack:
        return []
    claims = [(voice.sentence("effect", mark=mark.words), capital(mark.words))]
    if mark.shape == "box" and abs(fit.duration - duration) <= min(slack, 0.25 * duration):
        claims.append((voice.sentence("ending", span=voice.span(duration), until=voice.when(onset + duration)), ""))
    steady = mark.aspect == "level" and mark.shape != "ramp"
    if abs(plan.trend[row]) == 1 and steady and abs(fit.drift) > 0.6 * reading.filled.std():
        direction = "upward" if fit.drift > 0 else "downward"
        claims.append((voice.sentence("drift", direction=direction), f"Slow {direction} drift"))
    return claims


def _background_claims(plan: Plan, row: int, reading: Reading, voice: Voice) -> list[tuple[str, str]]:
    claims, period = [], int(plan.period[row])
    if period and abs(reading.period - period) <= 0.05 * period:
        claims.append((voice.sentence("cycle", span=voice.span(period)), f"A cycle of {voice.span(period)}"))
    if plan.noisy_quarter is not None and reading.noisiest_quarter() == plan.noisy_quarter[row]:
        first, last = map(voice.when, quarter(reading.length, int(plan.noisy_quarter[row])))
        claims.append((voice.sentence("noisy", first=first, last=last), f"Noisiest from {first} to {last}"))
    if (strays := list(plan.outliers[row])) and reading.strays() == strays:
        times = " and again ".join(map(voice.at, strays))
        claims.append((voice.sentence("strays", at=times), f"{len(strays)} stray reading{'s' * (len(strays) > 1)}"))
    return claims


def describe_sibling(plan: Plan, row: int, values: Floats, voice: Voice) -> Texts:
    cause, reading, onset = plan.causes[row], read(values), int(plan.onset[row])
    event = voice.sentence("cause", at=voice.at(onset), cause=cause.text), f"{cause.title} {voice.at(onset)}"
    claims = [
        event,
        *_event_claims(plan, row, reading, voice),
        *_background_claims(plan, row, reading, voice),
        _extremes(values, voice),
    ]
    over = not MARKS[cause.mark].lasting and onset + plan.duration[row] <= HISTORY_SHARE * len(values) - 1
    known = voice.sentence("known-before", at=voice.at(onset), cause=cause.text)
    return Texts(
        cause=cause.text,
        title=cause.title,
        short_caption=voice.sentence("short", setting=plan.key.scenario.setting, cause=cause.text),
        caption=" ".join([_opening(plan, voice), *(sentence for sentence, _ in claims)]),
        characteristics=tuple(label for _, label in claims if label)[:5],
        forecast_caption=f"{known} {voice.sentence('over' if over else 'in-force')}",
    )


def describe_plainly(plan: Plan, values: Floats, voice: Voice, title: str, story: str, known: str = "") -> Texts:
    """For a series with no cause of the catalogue: its setting, a `story` that is true by construction, its range."""
    extremes, label = _extremes(values, voice)
    scenario = plan.key.scenario
    return Texts(
        title=title,
        short_caption=wordings("short-plain", voice.split)[0].format(setting=scenario.setting),
        caption=f"{_opening(plan, voice)} {story} {extremes}",
        characteristics=(label,),
        forecast_caption=known
        or voice.sentence("metadata", setting=scenario.setting, unit=voice.unit, step=voice.step),
    )
