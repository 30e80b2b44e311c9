"""Captions are read a second way, from their words alone, and placebos are held against them."""

import json
import re
from collections import Counter
from functools import cache
from math import log
from statistics import mean

import pytest

from tsreason import timeline
from tsreason.synth.catalogue import bundled_catalogue
from tsreason.synth.wording import wordings
from tsreason.tasks.context.announcements import STATED, Announcer
from tsreason.tasks.context.items import draw
from tsreason.tasks.context.kinds import CONTEXTS, INFERRED

INFLUENCES = {scenario.name: scenario.influences for scenario in bundled_catalogue()}
WINDOW = r"from @(-?\d+) (?:through|up to and including) @(-?\d+)|over the (\d+) steps beginning \w+ @(-?\d+)"


@cache
def drawn(kind, count=48):
    return list(draw(count, 2, "test", (64, 96), [kind]))


def in_steps(series, text):
    """The text with each time as "@step", and each length of time in steps."""
    length, words = len(series.values), {}
    for style in range(3):
        voice = Announcer("test", "", series.start, series.freq, 0, None, style)
        words |= {voice.when(step): f"@{step}" for step in range(-length, 2 * length)}
    words |= {timeline.span(series.freq, steps): f"{steps} steps" for steps in range(1, length)}
    present = sorted((word for word in words if word in text), key=len, reverse=True)
    return re.sub(rf"\b(?:{'|'.join(map(re.escape, present))})\b", lambda found: words[found[0]], text)


def windows(text):
    found = re.findall(WINDOW, text, re.IGNORECASE)
    return [(int(a), int(b)) if a else (int(first), int(first) + int(steps) - 1) for a, b, steps, first in found]


def numbers(text):
    """Those that are no time."""
    return [float(one.replace(",", "")) for one in re.findall(r"(?<![@\d,.])\d+(?:[,.]\d+)*(?!\d| steps)", text)]


def read_precedent(text, site):
    *past, planned = windows(text)
    earlier = int(re.search(r"began \w+ @(\d+)", text)[1])
    spells = [{"first": first, "last": last, "cause": cause} for cause, (first, last) in enumerate(past)]
    return spells, {"first": planned[0], "last": planned[1], "cause": [first for first, _ in past].index(earlier)}


def read_holiday(text, site):
    ((first, last),) = windows(text)
    assert "@0 fell on a Monday" in text
    return [], {"first": first, "last": last, "weekday": 6 if "Sunday" in text else 2 if "Wednesday" in text else None}


def efforts(spans, amounts):
    return [{"first": first, "last": last, "amount": x} for (first, last), x in zip(spans, amounts, strict=True)]


def read_planned_input(text, site):
    *past, planned = efforts(windows(text), numbers(text))
    return past, planned


def read_arithmetic(text, site):
    amounts, sums = numbers(text)[:3], numbers(text)[3:]
    if "unavailable" in text:
        booked, each, lost, percent = sums
        total = (booked - lost) * each * percent / 100
    else:
        some, each, others, other_each, percent = sums
        total = (some * each + others * other_each) * (100 - percent) / 100
    *past, planned = efforts(windows(text), [*amounts, total])
    return past, planned


def read_rule(text, site):
    rule, log = text.split("With each figure")
    limit, entries = numbers(rule)[0], re.findall(r"(?:at|is|;) ([\d.]+)[^@;]* from @(\d+)", log)
    steps = [int(step) for _, step in entries]
    assert steps == sorted(set(steps)) and float(entries[-1][0]) <= limit
    above = [at for at, (value, _) in enumerate(entries) if float(value) > limit]
    *past, planned = ({"first": steps[at], "last": steps[at + 1] - 1} for at in above)
    return past, planned


def read_thread(text, site):
    notes, plans = re.findall(r"^Note of @(\d+): (.*)$", text, re.MULTILINE), {}
    assert [int(date) for date, _ in notes] == sorted({int(date) for date, _ in notes})
    for date, note in notes:
        if about := re.search(r"note of @(\d+)", note):
            plan = plans[about[1]]
            if moved := re.search(r"(\d+) steps", note):
                plan |= {"first": plan["first"] + int(moved[1]), "last": plan["last"] + int(moved[1])}
            elif numbers(note):
                plan["amount"] = numbers(note)[0]
            else:
                del plans[about[1]]
        elif windows(note):
            plans[date] = efforts(windows(note), numbers(note))[0] | {"here": site in note}
    *past, planned, after_the_horizon = sorted((one for one in plans.values() if one.pop("here")), key=first_step)
    return past, planned | {"next": after_the_horizon["first"], "latest note": int(notes[-1][0])}


def first_step(spell):
    return spell["first"]


READERS = {
    "precedent": read_precedent,
    "holiday": read_holiday,
    "planned-input": read_planned_input,
    "trigger": read_rule,
    "arithmetic": read_arithmetic,
    "thread": read_thread,
}


@pytest.mark.parametrize("kind", INFERRED)
def test_the_words_of_a_caption_give_the_events_that_were_simulated(kind):
    for series, item in drawn(kind):
        facts, origin = json.loads(item.query), item.target.origin
        text = in_steps(series, item.target.captions["numbers"])
        past, planned = READERS[kind](text, INFLUENCES[item.traits.scenario].site)
        if kind == "thread":
            assert planned.pop("latest note") < origin and planned.pop("next") >= len(series.values)
        for read, simulated in zip([*past, planned], [*facts["past"], facts["planned"]], strict=True):
            assert read.items() <= simulated.items(), text
        assert all(spell["last"] < origin for spell in past) and origin <= planned["first"] < len(series.values)
        assert windows(in_steps(series, item.target.captions["long"])) == [(planned["first"], planned["last"])]


@pytest.mark.parametrize("kind", ["planned-input", "arithmetic", "thread"])
def test_a_planned_amount_lies_within_those_of_the_history(kind):
    for _, item in drawn(kind):
        facts = json.loads(item.query)
        assert facts["planned"]["amount"] <= max(spell["amount"] for spell in facts["past"])


@pytest.mark.parametrize("kind", INFERRED)
def test_a_caption_names_the_series_site_and_its_placebo_does_not(kind):
    for _, item in drawn(kind):
        site = INFLUENCES[item.traits.scenario].site
        for detail in ("short", "long", "numbers"):
            assert site in item.target.captions[detail].lower() and site not in item.target.placebos[detail].lower()


@pytest.mark.parametrize("kind", STATED)
def test_the_placebo_of_a_stated_effect_announces_something_outside_the_record(kind):
    for series, item in drawn(kind):
        texts = [item.target.placebos["numbers"], *[item.target.captions["numbers"]] * (kind == "irrelevant")]
        for text in (in_steps(series, text) for text in texts):
            steps = [*map(int, re.findall(r"@(-?\d+)", text)), *(last for _, last in windows(text))]
            assert steps and (max(steps) < 0 or min(steps) >= len(series.values)), text


@pytest.mark.parametrize("kind", CONTEXTS)
def test_a_placebo_is_about_as_long_as_its_caption(kind):
    targets = [item.target for _, item in drawn(kind)]
    assert mean(abs(len(one.placebos["numbers"]) / len(one.captions["numbers"]) - 1) for one in targets) < 0.2
    assert 0.1 < mean(len(one.placebos["numbers"]) > len(one.captions["numbers"]) for one in targets) < 0.9


def test_a_site_and_its_peers_are_worded_alike():
    for own in filter(None, INFLUENCES.values()):
        sites = (own.site, *own.elsewhere)
        assert {tuple(site.split()[:2]) for site in sites} == {(own.site.split()[0], "the")}
        assert not re.search(r"rival|other|faraway|distant|foreign|overseas|remote|nearby|question", " ".join(sites))
        assert not any(own.site in site for site in own.elsewhere)


def bags_of_words(split):
    """Those of the captions, and those of their placebos."""
    targets = [item.target for _, item in draw(240, 3, split, (64, 96), list(INFERRED))]
    texts = [one.captions["numbers"] for one in targets], [one.placebos["numbers"] for one in targets]
    return [[set(re.findall(r"[^\W\d]+", text.lower())) for text in own] for own in texts]


def test_naive_bayes_cannot_tell_a_placebo_by_its_words():
    real, placebo = (Counter(word for bag in bags for word in bag) for bags in bags_of_words("train"))
    captions, placebos = (
        [sum(log((placebo[word] + 1) / (real[word] + 1)) for word in bag) for bag in bags]
        for bags in bags_of_words("test")
    )
    assert mean([*(odds <= 0 for odds in captions), *(odds > 0 for odds in placebos)]) < 0.6


def test_a_gauge_does_not_repeat_its_unit():
    for own in filter(None, INFLUENCES.values()):
        assert own.rule.unit not in own.rule.gauge.split()


@pytest.mark.parametrize("split", ["train", "validation", "test"])
@pytest.mark.parametrize(
    ("slot", "misfit"),
    [
        ("holiday", r"days? \{window\}"),  # "every day for 5 days"
        ("holiday-name", r"holiday$"),  # it lasts several days
        ("precedent", r"repeat|as big|same scale"),  # its length is its own
        ("note-planned", r"\{event\} of"),  # "a dosing of extra catalyst of 40 grams"
        ("note-held", r"\{event\} of"),
        ("gauge-past", r"\{gauge\} there"),  # "the wind speed at sea there"
        ("note-postponed", r"both dates|\{date\} \{span\}"),  # a note may give one date and a length
    ],
)
def test_a_wording_suits_whatever_fills_it(slot, misfit, split):
    assert not [text for text in wordings(slot, split) if re.search(misfit, text)]
