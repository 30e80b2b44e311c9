"""A chosen candidate in words: its question, options and worked answers, and the same as a query."""

from dataclasses import replace
from typing import Any

import numpy as np

from tsreason.records import Floats
from tsreason.synth.families import Family
from tsreason.synth.wording import Voice, capital, wordings
from tsreason.tasks.kind import Posed, Query
from tsreason.tasks.open_answers import open_span, open_statistic, open_time
from tsreason.tasks.posing.candidates import Found
from tsreason.tasks.posing.measure import WORDS, Measure


def _spell(form: str, number: float, voice: Voice) -> str:
    if form in ("value", "amount", "change"):
        return voice.value(number) if form == "value" else voice.amount(number, signed=form == "change")
    if form == "time":
        return voice.when(int(number))
    if form in ("offset", "span"):
        return voice.span(abs(int(number)))
    if form == "lag":
        return f"{voice.span(abs(int(number)))} {'after' if number > 0 else 'before'}"
    sign = "+" if form.endswith("change") and number > 0 else ""
    return f"{sign}{number + 0.0:.{int(form == 'percent-change')}f}{'%' if form.startswith('percent') else ''}"


def _options(measure: Measure, values: list[float], voice: Voice) -> list[str]:
    if isinstance(measure.form, tuple):
        return list(measure.form)
    if measure.form == "stretch":
        return [f"Window {number}" for number in range(1, 5)]
    return [_spell(measure.form, number, voice) for number in values]


def _rounding(measure: Measure, found: Found, voice: Voice) -> str:
    """A sentence that states it, if any of the four answers was rounded."""
    if np.abs(found.exact - found.answers).max() < 1e-9:
        return ""
    whole = replace(voice, decimals=0) if float(found.rounding).is_integer() else voice
    step = (
        whole.amount(found.rounding) if measure.has_unit else f"{found.rounding:g}{'%' * ('percent' in measure.form)}"
    )
    return voice.sentence("rounding", step=step)


def _question(measure: Measure, found: Found, voice: Voice) -> str:
    during = _any_wording("during", voice)
    places = [
        voice.at(start)
        if found.width == 1 or measure.cycles
        else during.format(first=voice.when(start), last=voice.when(start + found.width - 1))
        for start in found.starts
    ]
    finer, level = replace(voice, decimals=voice.decimals + 1), float(found.terms.level)
    own = isinstance(measure.what, tuple)
    text = (measure.what[voice.split == "test"] if own else _any_wording(str(measure.what), voice)).format(
        *places,
        level=finer.value(level),
        gap=finer.amount(level),
        span=voice.span(found.terms.steps),
        steps=found.terms.steps,
        step=voice.step,
        **WORDS[found.terms.sign],
    )
    question = voice.sentence("pick" if measure.form == "stretch" else "ask", what=text) if own else capital(text)
    windows = [f"Window {number} runs {place}." for number, place in enumerate(places, 1) if measure.form == "stretch"]
    return " ".join([*windows, question])


def _any_wording(slot: str, voice: Voice) -> str:
    choices = wordings(slot, voice.split)
    return choices[int(voice.random.random() * len(choices))]


def _open(measure: Measure, found: Found, voice: Voice, rounding: str) -> Query:
    order = found.answers.argsort()
    values, exact = found.answers[order].tolist(), found.exact[order].tolist()
    if measure.form == "time":
        return open_time(values, exact)
    if measure.form in ("offset", "span", "lag"):
        return open_span(values, exact, voice, "After is positive, and before is negative." * (measure.form == "lag"))
    difference = "percentage points" if voice.unit == "%" else voice.unit
    units = {"value": voice.unit, "amount": difference, "change": difference, "percent": "%", "percent-change": "%"}
    hint = "A decrease is negative." * str(measure.form).endswith("change")
    decimals = voice.decimals if measure.has_unit else 0
    return open_statistic(exact, decimals, units.get(str(measure.form), ""), hint, rounding)


def _query(measure: Measure, found: Found, voice: Voice, rounding: str) -> Query:
    query: dict[str, Any] = {"starts": found.starts, "sign": found.terms.sign, "level": found.terms.level}
    if not measure.cycles:
        query |= {"width": found.width, "steps": found.terms.steps}
    if not measure.chooses:
        query |= {"options": sorted(found.answers.tolist()), "form": measure.form, "rounding": found.rounding}
        query |= _open(measure, found, voice, rounding)
    return query


def _summary(stretch: Floats, start: int, voice: Voice) -> str:
    def spell(number: float) -> str:
        return f"{number:.{voice.decimals}f}"

    if len(stretch) <= 6:
        return f"reads {', '.join(map(spell, stretch.tolist()))}"
    top, bottom = int(stretch.argmax()), int(stretch.argmin())
    return (
        f"runs from {spell(stretch[0])} to {spell(stretch[-1])} and averages {spell(stretch.sum() / len(stretch))}, "
        f"with a high of {spell(stretch[top])} {voice.at(start + top)} and a low of {spell(stretch[bottom])} "
        f"{voice.at(start + bottom)}"
    )


def _working(measure: Measure, family: Family, found: Found, row: int, voice: Voice) -> str:
    """The numbers that lead to the answer."""
    if measure.stretches > 1:
        figures = (found.terms.sign * found.statistics[row]).round(voice.decimals) + 0.0
        order = "By window" if measure.form == "stretch" else "In time order"
        return f"{order}, the figures to compare are {', '.join(f'{x:.{voice.decimals}f}' for x in figures)}."
    start, stop = found.starts[0], found.starts[0] + found.width
    every = found.terms.steps if measure.cycles else 1
    stretches = np.atleast_2d(family.values[..., row, start:stop:every])
    names = ("Series 1", "Series 2") if family.twins else ("the series",)
    told = "; ".join(f"{name} {_summary(one, start, voice)}" for name, one in zip(names, stretches, strict=True))
    if measure.cycles:
        return f"The cycle is {voice.span(found.terms.steps)} long, and at those times {told}."
    return f"{f'At reading {stop}' if found.width == 1 else f'Over readings {start + 1} to {stop}'}, {told}."


def _renumbered(found: Found, random: np.random.Generator) -> Found:
    """Windows are numbered at random, so that the shape of the series does not tell which number is right."""
    order = random.permutation(len(found.starts))
    answers = order.argsort()[found.answers.astype(np.int64)].astype(np.float64)
    starts = [found.starts[at] for at in order]
    return replace(found, starts=starts, statistics=found.statistics[:, order], exact=answers, answers=answers)


def put_in_words(measure: Measure, family: Family, found: Found, voice: Voice) -> Posed:
    if measure.form == "stretch":
        found = _renumbered(found, voice.random)
    values = sorted(found.answers.tolist())
    options, right = _options(measure, values, voice), [values.index(answer) for answer in found.answers.tolist()]
    evidence = [
        f"{_working(measure, family, found, row, voice)} That gives: {options[right[row]]}." for row in range(4)
    ]
    question, rounding = _question(measure, found, voice), _rounding(measure, found, voice)
    return Posed(f"{question} {rounding}".strip(), options, right, _query(measure, found, voice, rounding), evidence)
