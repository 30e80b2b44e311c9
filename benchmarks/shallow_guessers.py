"""Guessers that answer the ladder with no model of the system, and the best reply that ignores the readings.

They are helped: each is told how many findings there are, and is scored by the best of its variants.
"""

import json
from collections import Counter, defaultdict

import numpy as np

from tsreason.gaps import interpolated
from tsreason.records.targets.number import Number


def split_in_two(values):
    """The step at which before and after differ most, and by how many deviations."""
    count, sums = len(values), np.cumsum(values - values.mean())[:-1]
    sizes = np.arange(1, count)
    strength = np.abs(sums) / np.sqrt(sizes * (count - sizes) / count) / max(values.std(), 1e-9)
    return int(strength.argmax()) + 2, strength.max()


def first_move(values):
    """The first step that lies far from the opening stretch, and a strength that favours early ones."""
    opening = values[: max(len(values) // 7, 5)]
    far = np.flatnonzero(np.abs(values - opening.mean()) > 3 * opening.std())
    step = int(far[0]) + 1 if len(far) else len(values)
    return step, -step


def largest_move(values):
    return int(np.abs(np.diff(values)).argmax()) + 2, np.ptp(values) / max(abs(values.mean()), 1e-9)


def events(table, query, target):
    """For faults, changes and sensors: the channel that moves first, or most, or differs most after a step."""
    names, sorts = (part.words for part in target.parts[:2])
    names = [name for name in names if name not in query.get("sources", ())]
    for look in (split_in_two, first_move, largest_move):
        seen = {name: look(table[name]) for name in names}
        top = sorted(names, key=lambda name: -seen[name][1])[: len(target.answer)]
        for sort in sorts:
            yield (
                f"{look.__name__}, sort {sorts.index(sort)}",
                [(n, sort, seen[n][0])[: len(target.parts)] for n in top],
            )


def correlation(first, second, delay):
    return np.corrcoef(first[: len(first) - delay], second[delay:])[0, 1]


def links(table, query, target):
    """The largest raw correlations."""
    delays, found = range(1, query["longest_delay"] + 1), []
    for source in table:
        for other in table.keys() - {source}:
            found.append((*max((correlation(table[source], table[other], d), d) for d in delays), source, other))
    yield "correlation", [(source, other, d) for _, d, source, other in sorted(found)[::-1][: len(target.answer)]]


def cycles(table, query, target):
    """The largest raw autocorrelations."""
    periods = range(query["periods"][0], query["periods"][1] + 1)
    own = {name: values for name, values in table.items() if name not in query["sources"]}
    found = [(*max((correlation(values, values, p), p) for p in periods), name) for name, values in own.items()]
    yield "autocorrelation", [(name, period) for _, period, name in sorted(found)[::-1][: len(target.answer)]]


def rule(table, query, target):
    """The usual reading at a switch, in the zone that goes most with the device."""
    for delay in range(query["longest_delay"] + 1):
        answer = []
        for device in query["devices"]:
            zone = max(query["zones"], key=lambda name: abs(correlation(table[device], table[name], 2)))
            moves = np.diff(table[device])
            at = [np.maximum(np.flatnonzero(moves == way) + 1 - delay, 0) for way in (1, -1)]
            answer.append((device, *(float(np.median(table[zone][one])) if len(one) else 0.0 for one in at), delay))
        yield f"median, delay {delay}", answer


def raw_slope(table, query, name):
    return np.polyfit(table[name], table[query["output"]], 1)[0]


def effect(table, query, target):
    (first, last), name = query["steps"], query["input"]
    change = abs(query["factor"] - 1) * table[name][first - 1 : last].sum()
    yield "raw slope", float(raw_slope(table, query, name) * change)


def attribution(table, query, target):
    moves = {name: np.diff([part.mean() for part in np.split(values, 2)])[0] for name, values in table.items()}
    names = target.parts[0].words
    yield "raw slope", [(name, float(raw_slope(table, query, name) * moves[name])) for name in names]
    yield "before against after", [(name, float(moves[query["output"]] / len(names))) for name in names]


def limit(table, query, target):
    output, name = table[query["output"]], query["input"]
    at_peak = raw_slope(table, query, name) * table[name][output.argmax()]
    yield "raw slope", float(100 * (output.max() - query["limit"]) / at_peak)


GUESSERS = {"faults": events, "changes": events, "sensors": events}
GUESSERS |= {guess.__name__: guess for guess in (links, cycles, rule, effect, attribution, limit)}


def best_shallow(pairs):
    """The mean score of the best guesser, on items of one kind and level, each with its series."""
    scores = defaultdict(list)
    for item, series in pairs:
        table = {channel.name: interpolated(channel.values) for channel in series.channels}
        for name, answer in GUESSERS[item.kind](table, json.loads(item.query), item.target):
            scores[name].append(item.target.score(answer))
    return max(map(np.mean, scores.values()))


def _best_list(targets):
    """Adds whichever true finding helps most, until none does."""
    chosen, best = [], 0.0
    pool = [finding for finding, _ in Counter(one for target in targets for one in target.answer).most_common(150)]
    while True:
        score, finding = max((np.mean([t.score([*chosen, one]) for t in targets]), one) for one in pool)
        if score <= best:
            return chosen
        chosen, best = [*chosen, finding], score


def best_constant(learn_from, score_on):
    """The score of the one reply that does best on other items of the same system, kind and level."""
    scores = []
    for system in {item.traits.scenario for item in score_on}:
        known, new = ([i.target for i in items if i.traits.scenario == system] for items in (learn_from, score_on))
        if isinstance(known[0], Number):
            reply = max((one.answer for one in known), key=lambda one: sum(other.score(one) for other in known))
        else:
            reply = _best_list(known)
        scores += [target.score(reply) for target in new]
    return np.mean(scores)
