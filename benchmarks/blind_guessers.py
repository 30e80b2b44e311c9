"""Guessers that are blind to the order of the values, or to the question. `shortcuts.py` reports them.

Each is fitted to one kind, so even the question-blind ones know which kind it is. The stretch-blind ones also have the
kind's own code, and try it on many stretches: all that they lack is the question's times and threshold.

A clue is a number for every option,
shaped (items, 4). A fixed rule picks the option where one clue is largest, or smallest. The learned guesser is a
gradient-boosted model of all the clues. Rules are chosen, and models fitted, on the train split and scored on the test.
"""

import json
from collections import defaultdict

import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier

from tsreason.analysis.audit.relations import COUNTS, DISTANCES, RELATIONS, SHAPES, relate
from tsreason.analysis.audit.sheet import Sheet
from tsreason.records import Dataset
from tsreason.tasks.measures import MEASURES, Terms

SORTS = ("order-blind", "question-blind", "stretch-blind")
VIEWS = ("series", "twin", "differences")
TRIED = 96  # stretches of each width, when guessing what the question might be


def _numbers(query):
    """Each option's number, or its place where it has none."""
    listed = query.get("options", query.get("delays", []))
    return listed if listed and not isinstance(listed[0], str) else range(4)


def _stated(query, values):
    """What the question says, with no unit."""
    length, deviation, starts = values.shape[-1], np.nanstd(values[0]), query.get("starts", [0])
    level = query.get("level", 0)
    return {
        "first start": starts[0] / length,
        "last start": starts[-1] / length,
        "width": query.get("width", 0) / length,
        "first end": (starts[0] + query.get("width", 0)) / length,
        "sign": query.get("sign", 1),
        "steps": query.get("steps", 0) / length,
        "level": (level - np.nanmean(values[0])) / deviation,
        "gap": level / deviation,
        "share apart": np.mean(np.abs(values[-1] - values[0]) > level),
    }


def _outline(values):
    """The course of the series, and of the pair's differences, in time."""
    found = {}
    for name, view in {"series": values[0], "differences": values[-1] - values[0]}.items():
        scores = np.nan_to_num((view - np.nanmean(view)) / (np.nanstd(view) or 1))
        found |= {f"{name}, eighth {at}": part.mean() for at, part in enumerate(np.array_split(scores, 8))}
        found |= {
            f"{name}, roughness": np.abs(np.diff(scores)).mean(),
            f"{name}, memory": scores[1:] @ scores[:-1] / len(view),
        }
        found |= {f"{name}, peak time": scores.argmax() / len(view), f"{name}, low time": scores.argmin() / len(view)}
    return found


def _other_answers(measure, values, steps, random):
    """Each sibling's answers to many other questions of the kind, each from that sibling's readings alone."""
    length, found = values.shape[-1], []
    for share in measure.widths[:3]:
        width = (
            measure.cycles * steps + 1 if measure.cycles or not share else min(max(round(share * length), 5), length)
        )
        starts = random.permutation(length - width + 1)[: TRIED if share else None]
        several = np.sort(random.integers(len(starts), size=(4 * TRIED, measure.stretches)))
        choices = np.arange(len(starts))[:, None] if measure.stretches == 1 else several
        starts.sort()
        own = values[0] if measure.task == "whatif" else values
        level = own[:, random.integers(length, size=len(starts)), None]
        if measure.mentions("gap"):
            level = 0.3 * random.random(level.shape) * np.nanstd(own, axis=-1)[:, None, None]
        for sign in (1, -1) if measure.mentions("highest", "above", "rise", "higher") else (1,):
            terms = Terms(sign, level, steps if measure.cycles else 2 + int(random.random() * max(width / 4 - 1, 0)))
            found.append(measure.answers(measure.statistics(values, starts, width, terms)[:, choices], starts[choices]))
    return np.concatenate(found, axis=1)


def _plausibility(others, numbers, rounding):
    """How each option sits among a sibling's answers to other questions. Each clue is (siblings, options)."""
    offsets = others[:, None] - numbers[:, None]
    known = np.isfinite(offsets)
    distances = np.where(known, np.abs(offsets), 1e300)
    count, spacing = np.maximum(known.sum(-1), 1), np.ptp(numbers) / 3
    below = (offsets < 0).sum(-1) / count
    return {
        "answers another question": (distances <= rounding / 2).any(-1),
        "share of other answers equal": (distances <= rounding / 2).sum(-1) / count,
        "share of other answers near": (distances <= spacing / 2).sum(-1) / count,
        "nearest other answer": distances.min(-1) / spacing,
        "share of other answers below": below,
        "rank from the middle of other answers": np.abs(below - 0.5),
    }


def _at_times(values, steps):
    """What each sibling does at the moment that each option would name, if it counted from the first reading."""
    view = values[1] - values[0] if values.ndim == 3 else values
    view = np.nan_to_num((view - np.nanmean(view, 1, keepdims=True)) / (np.nanstd(view, 1, keepdims=True) + 1e-12))
    here, before, after = (view.take(steps.astype(int) + shift, axis=1, mode="clip") for shift in (0, -1, 1))
    return {
        "value then": here,
        "size then": abs(here),
        "jump then": abs(here - before),
        "peak then": abs(2 * here - before - after),
    }


def _set_clues(members, series, outlines, random):
    """For the four items of a set: the clues that all guessers have, then those that each sort adds."""
    query, measure = json.loads(members[0].query), MEASURES.get(members[0].kind)
    pairs = np.array([[series[id].values for id in item.series_ids] for item in members])
    values = pairs.swapaxes(0, 1) if pairs.shape[1] == 2 else pairs[:, 0]
    numbers = np.array(_numbers(query), float)
    if members[0].series_ids not in outlines:
        outlines[members[0].series_ids] = [_outline(pair) for pair in pairs], np.nanstd(pairs[:, 0], axis=1)
    outline, deviations = outlines[members[0].series_ids]
    shared = {
        "place": np.arange(4),
        "position among options": (numbers - numbers.mean()) / np.ptp(numbers),
        "number in deviations": numbers / deviations[:, None],
        "size in deviations": abs(numbers) / deviations[:, None],
        "number over length": numbers / values.shape[-1],
        "deviation": deviations[:, None],
    }

    def by_sibling(rows):
        return dict(zip(rows[0], np.array([list(row.values()) for row in rows]).T[..., None], strict=True))

    ordered = by_sibling(outline) | _at_times(values, numbers)
    others = {}
    if measure:
        period = json.loads(series[members[0].series_ids[0]].provenance.recipe)["facts"]["period"]
        others = _plausibility(_other_answers(measure, values, period, random), numbers, query.get("rounding", 1))
    return shared, by_sibling([_stated(query, pair) for pair in pairs]), ordered, others


def _stacked(sets):
    """From a dict of clues for each set to one dict of (items, 4)."""
    found = np.empty((len(sets[0]), len(sets), 4, 4), np.float32)
    with np.errstate(over="ignore"):
        for at, clues in enumerate(sets):
            for row, clue in enumerate(clues.values()):
                found[row, at] = clue
    return dict(zip(sets[0], found.reshape(len(found), 4 * len(sets), 4), strict=True))


def clues_of(block):
    """By kind: the answers, and the clues of each sort of guesser. The block's sets must be whole."""
    series, random, outlines = {one.id: one for one in block.series}, np.random.default_rng(0), {}
    numbers = np.array([_numbers(json.loads(item.query)) for item in block.items], float).ravel()
    sheet = Sheet(Dataset("", "", series, tuple(block.items)), block.items)
    related, shaped = relate(sheet, numbers, range(len(block.items)))
    by_kind, found = defaultdict(list), {}
    for at, item in enumerate(block.items):
        by_kind[item.kind].append(at)
    for kind, places in by_kind.items():
        own = [block.items[at] for at in places]
        sets = [_set_clues(own[at : at + 4], series, outlines, random) for at in range(0, len(own), 4)]
        shared, stated, ordered, others = map(_stacked, zip(*sets, strict=True))
        for view in range(3 if len(own[0].series_ids) == 2 else 1):
            for names, table in ((RELATIONS, related), (SHAPES, shaped)):
                for row, name in enumerate(names):
                    clue = table[view, row].reshape(-1, 4)[places]
                    clue = (
                        clue / shared["deviation"]
                        if names is RELATIONS and name in ("nearest value", *DISTANCES)
                        else clue
                    )
                    needs_question = name in (*COUNTS, "share above")
                    (stated if needs_question else shared)[f"{VIEWS[view]}, {name}{' (shape)' * (names is SHAPES)}"] = (
                        clue
                    )
        answers = np.array([item.target.answer for item in own])
        found[kind] = (
            answers,
            dict(zip(SORTS, (shared | stated, shared | ordered, shared | ordered | others), strict=True)),
        )
    return found


def _accuracy(scores, answers):
    """Of picking the highest score. Options that tie share the guess."""
    picked = scores == scores.max(1, keepdims=True)
    return float((picked[np.arange(len(answers)), answers] / picked.sum(1)).mean())


def best_rule(train, test):
    """The test split's accuracy of the fixed rule that does best on the train split. Each is (answers, clues)."""

    def accuracy(split, name, sign):
        return _accuracy(sign * np.nan_to_num(split[1][name]), split[0])

    name, sign = max(((name, sign) for name in train[1] for sign in (1, -1)), key=lambda rule: accuracy(train, *rule))
    return accuracy(test, name, sign)


def _rows(clues):
    """A row for each option: every clue, and its distance from its mean over the item's options."""
    table = np.clip(np.nan_to_num(np.stack(list(clues.values()), axis=-1)), -1e9, 1e9)
    return np.concatenate([table, table - table.mean(1, keepdims=True)], axis=-1).reshape(4 * len(table), -1)


def learned(train, test):
    rows, right = _rows(train[1]), (train[0][:, None] == np.arange(4)).ravel()
    varies = np.ptp(rows, axis=0) > 1e-6
    model = HistGradientBoostingClassifier(
        max_iter=50, max_depth=4, max_bins=32, min_samples_leaf=40, early_stopping=False
    )
    model.fit(rows[:, varies], right)
    return _accuracy(model.decision_function(_rows(test[1])[:, varies]).reshape(-1, 4), test[0])
