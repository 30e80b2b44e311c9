"""Answers are worked out again here, from the words of the question alone and with none of the package's code."""

import json
import re
from functools import cache
from itertools import groupby, pairwise

import numpy as np
import pandas as pd
import pytest

from tsreason import timeline
from tsreason.api.generate import build_in_memory, design_of
from tsreason.synth.wording import wordings
from tsreason.tasks.kind import kinds
from tsreason.tasks.measures import MEASURES

TIME = r"\b(?:1[6-9]|20)\d\d(?:-\d\d){1,2}(?: \d\d:\d\d(?::\d\d)?)?"
NUMBER = r"[-+]?\d+(?:\.\d+)?"
FACTS = {"cause", "scenario", "event-onset", "event-shape", "event-duration", "period", "noisy-quarter"}
FACTS |= {"stray-time", "stray-count", "input-delay", "mechanism"}  # their truth is the plan's, which the solver checks


@cache
def drawn():
    whole = build_in_memory(design_of(series=240, seed=5, tasks=["qa", "whatif"]))
    return {one.id: one for one in whole.series}, whole.items


class Asked:
    """A question as a careful reader takes it."""

    def __init__(self, item, series):
        one, text = series[item.series_ids[0]], item.question
        self.times = timeline.labels(one.start, one.freq, len(one.values))
        self.all, self.twin = pd.Series(one.values), pd.Series(series[item.series_ids[-1]].values)
        self.at = [self.times.index(time) for time in re.findall(TIME, text)]
        rounding = re.search(rf"to the nearest ({NUMBER})", text)
        self.rounding = float(rounding[1]) if rounding else 0
        words = re.sub(f"{TIME}|to the nearest .*", "", text)
        self.up = not re.search(r"lowest|minimum|below|falls?\b|lower", words)
        if side := re.search(r"(above|below) -?\d", words):
            self.up = side[1] == "above"
        threshold = re.search(rf"(?:above|below|more than|by over|within) ({NUMBER})", words)
        self.level = float(threshold[1]) if threshold else None
        self.per_step = int(timeline.span(one.freq).split()[0])
        steps = re.search(r"(?:the|of|reading|recorded|series) (\d+) ", words)
        self.steps = int(steps[1]) if steps else None
        self.period = int(re.search(r'"period": (\d+)', one.provenance.recipe)[1])
        self.stretches = [slice(*pair) for pair in zip(self.at[::2], self.at[1::2], strict=False)]
        self.parts = [self.all.loc[stretch] for stretch in self.stretches]
        self.x = self.parts[0] if self.parts else self.all
        self.y = self.twin[self.x.index]
        self.gap = (self.y - self.x).round(8)
        self.sign = 1 if self.up else -1

    def top(self, values):
        return values.max() if self.up else values.min()

    def when(self, values):
        signed = (self.sign * values).round(8)
        assert (signed == signed.max()).sum() == 1, "a tie makes the question ambiguous"
        return signed.idxmax()

    def beyond(self, values):
        return values > self.level if self.up else values < self.level

    def time(self, step):
        return self.times[step]

    def offset(self, step):
        return (step - self.x.index[0]) * self.per_step

    def mean_gap(self, number):
        return (self.twin - self.all).loc[self.stretches[number]].mean()


def spell(flags):
    return max((len(list(run)) for flag, run in groupby(flags) if flag), default=0)


def recovery(q):
    bottom = q.when(-q.x)
    return (q.beyond(q.x.loc[bottom + 1 :]).idxmax() - bottom) * q.per_step


def lag(q):
    steps = q.x.idxmax() - q.x.idxmin()
    return f"{abs(steps) * q.per_step} .* {'after' if steps > 0 else 'before'}"


def pattern(q):
    one, two = ("up" if b.mean() > a.mean() else "down" for a, b in pairwise(q.parts))
    return f"{one.capitalize()}, then {two}{' again' * (one == two)}"


def untouched(q):
    early, late = (int(q.twin[step] != q.all[step]) for step in q.at)
    return [[".*equal both times", ".*later time only"], [".*earlier time only", ".*differ both times"]][early][late]


def best(q, figure):
    return f"Window {np.argmax([figure(part) for part in q.parts]) + 1}"


WORKED = {
    "value-at": lambda q: q.all[q.at[0]],
    "extreme-value": lambda q: q.top(q.x),
    "extreme-time": lambda q: q.offset(q.when(q.x)),
    "mean": lambda q: q.x.mean(),
    "median": lambda q: q.x.median(),
    "count-beyond": lambda q: q.beyond(q.x).sum(),
    "share-beyond": lambda q: 100 * q.beyond(q.all).mean(),
    "first-crossing": lambda q: q.offset(q.beyond(q.x).idxmax()),
    "sharpest-move": lambda q: q.offset(q.when(q.x.diff().dropna())),
    "fitted-change": lambda q: np.polyfit(np.linspace(0, 1, len(q.x)), q.x, 1)[0],
    "moves-one-way": lambda q: (q.sign * q.x.diff() > 0).sum(),
    "seasonal-change": lambda q: q.all[q.at[0] + q.period] - q.all[q.at[0]],
    "seasonal-mean": lambda q: q.all[[q.at[0] + cycles * q.period for cycles in range(3)]].mean(),
    "farthest-reading": lambda q: q.offset(q.when((q.x - q.x.median()).abs())),
    "range": lambda q: q.x.max() - q.x.min(),
    "mean-move": lambda q: q.x.diff().abs().mean(),
    "turning-points": lambda q: ((q.sign * q.x.diff() > 0) & (q.sign * q.x.diff(-1) > 0)).sum(),
    "peak-to-trough": lag,
    "warning-time": lambda q: (q.when(q.x) - q.beyond(q.x).idxmax()) * q.per_step,
    "peak-excess": lambda q: abs(q.top(q.x) - q.x.mean()),
    "largest-swing": lambda q: np.triu(q.sign * (q.x.values - q.x.values[:, None])).max(),
    "recovery-time": recovery,
    "longest-spell": lambda q: spell(q.beyond(q.x)),
    "after-extreme": lambda q: abs(q.top(q.x) - q.all[q.when(q.x) + q.steps // q.per_step]),
    "before-extreme": lambda q: abs(q.top(q.x) - q.all.iloc[q.when(q.x) - q.steps : q.when(q.x)].mean()),
    "best-run": lambda q: q.offset(q.when(q.x.rolling(q.steps).mean().dropna()) - q.steps + 1),
    "mean-excess": lambda q: (q.x[q.beyond(q.x)] - q.level).abs().mean(),
    "net-change": lambda q: q.all[max(q.at)] - q.all[min(q.at)],
    "direction-pattern": pattern,
    "level-change": lambda q: np.diff([p.mean() for p in sorted(q.parts, key=lambda p: p.index[0])])[0],
    "peak-growth": lambda q: 100 * (q.parts[1].max() / q.parts[0].max() - 1),
    "extreme-stretch": lambda q: best(q, lambda part: q.sign * part.mean()),
    "widest-stretch": lambda q: best(q, np.ptp),
    "steepest-stretch": lambda q: best(q, lambda part: q.sign * (part.iloc[-1] - part.iloc[0])),
    "first-difference": lambda q: q.time((q.gap != 0).idxmax()),
    "identical-count": lambda q: (q.gap == 0).sum(),
    "untouched-times": untouched,
    "rejoin-time": lambda q: q.time(q.gap[q.gap.abs() > q.level].index[-1]),
    "longest-agreement": lambda q: spell(q.gap.abs() <= q.level),
    "gap-at": lambda q: q.gap[q.at[0]],
    "mean-gap": lambda q: q.gap.mean(),
    "largest-gap": lambda q: q.gap[q.gap.abs().idxmax()],
    "percent-effect": lambda q: 100 * q.gap.sum() / q.x.sum(),
    "apart-count": lambda q: (q.gap.abs() > q.level).sum(),
    "extreme-change": lambda q: q.top(q.y) - q.top(q.x),
    "range-change": lambda q: np.ptp(q.y) - np.ptp(q.x),
    "threshold-effect": lambda q: q.beyond(q.y).sum() - q.beyond(q.x).sum(),
    "gap-at-extreme": lambda q: q.gap[q.when(q.x)],
    "gap-growth": lambda q: (q.mean_gap(1) - q.mean_gap(0)) * np.sign(q.at[2] - q.at[0]),
}


@pytest.mark.parametrize("kind", sorted(set(kinds()) - FACTS))
def test_the_key_is_what_a_reader_of_the_question_works_out(kind):
    series, items = drawn()
    # A bare year cannot be told from any other number in a question, so yearly series are left to the solver.
    own = [item for item in items if item.kind == kind and not series[item.series_ids[0]].freq.endswith("YS")]
    own = [
        item for split in ("train", "validation", "test") for item in [i for i in own if i.traits.split == split][:16]
    ]
    assert len(own) >= 8
    for item in own:
        asked = Asked(item, series)
        assert asked.level not in {*asked.all, *asked.twin, *asked.gap.abs()}
        answer, right = WORKED[kind](asked), item.target.options[item.target.answer]
        if isinstance(answer, str):
            assert re.fullmatch(answer, right), (item.question, item.target.options)
        else:
            miss = abs(float(re.match(NUMBER, right)[0]) - answer)  # never at the edge between two roundings
            assert miss <= 0.46 * asked.rounding + 1e-6, (item.question, item.target.options, answer)


CHOICES = {"direction-pattern", "extreme-stretch", "widest-stretch", "steepest-stretch", "untouched-times"}
CHOICES |= {"event-shape", "noisy-quarter"}


def test_nearly_every_set_with_a_number_for_an_answer_can_be_asked_openly_and_no_other_can():
    opened = pd.Series({item.id: "open" in json.loads(item.query) for item in drawn()[1]})
    shares = opened.groupby([item.kind for item in drawn()[1]]).mean()
    assert set(shares.index[shares == 0]) == CHOICES
    assert shares.drop(list(CHOICES)).min() >= 0.5 and shares.drop(list(CHOICES)).mean() > 0.97


def test_an_open_answer_is_what_its_option_says_and_its_tolerance_takes_in_the_exact_figure_and_no_rival():
    series, items = drawn()
    for item in items[::5]:
        if not (asked := json.loads(item.query).get("open")):
            continue
        one, value = series[item.series_ids[0]], asked["values"][item.target.answer]
        option = item.target.options[item.target.answer]
        assert 0 <= 2 * asked["tolerance"] < np.diff(sorted(asked["values"])).min()
        if asked["sort"] == "time":
            assert option.endswith(timeline.label(one.start, one.freq, value))
        elif "end of the record" not in option:
            backwards = option.endswith(("before", "earlier"))
            rounding = json.loads(item.query).get("rounding", 0) if "without" in asked else 0
            assert abs(float(re.search(NUMBER, option)[0]) - (-value if backwards else value)) <= rounding / 2
            assert asked["unit"].removesuffix("s") in option
        if item.kind in WORKED and not one.freq.endswith("YS"):
            exact = WORKED[item.kind](Asked(item, series))
            assert isinstance(exact, str) or abs(exact - value) <= asked["tolerance"] + 1e-6


@pytest.mark.parametrize("split", ["train", "validation", "test"])
def test_a_question_defines_its_terms_and_needs_no_options_for_a_number(split):
    definitions = {"cycle": "pattern", "outlier": "reading|value", "nois": "jitter|jump"}
    for kind in (name for name, kind in kinds().items() if kind.task != "etiology"):
        for text in wordings(f"question-{kind}", split):
            assert "?" in text and (
                kind in CHOICES
                or not re.search("[Ww]hich|option", text.replace("in which", "").replace("at which", ""))
            ), text
            assert all(re.search(told, text) for term, told in definitions.items() if term in text.lower()), text
            # The train wording decides which terms are drawn, so the others must state the same.
            for fields in (["level"], ["gap"], ["highest", "top", "above", "rise", "higher"]) * (kind in MEASURES):
                assert MEASURES[kind].mentions(*fields) == any(f"{{{field}}}" in text for field in fields), text
