"""What each candidate would give away to a guesser that ignores the order of the values, or the question.

Such a guesser can still tell the siblings apart, and knows which answers are typical of each. In the arrays here,
option i is the answer of sibling i.
"""

import numpy as np

from tsreason.records import Floats
from tsreason.synth.families import Family
from tsreason.tasks.posing.candidates import ROUNDING_EDGE, Candidates
from tsreason.tasks.posing.measure import Measure, stretches_of

SIBLINGS = np.arange(4)
NEAR_ANSWERS, NEAR_READINGS = 0.4, 0.15  # in standard deviations of each: how near an option they count for it
UNSEEN = 0.5  # is added to every count, since an option that nothing is near may still be right
PLACE_WEIGHT = 0.7  # there are 16 guessers by place, so each counts for less


def _places(figures: Floats) -> Floats:
    """Each sibling's place among the four, from 0 for the smallest. Ties share their places."""
    return ((figures[:, None] > figures).sum(1) - (figures[:, None] < figures).sum(1)) / 2 + 1.5


def _by_place(places: Floats) -> Floats:
    """(16, candidates): the gain from giving one sibling always the option in one place."""
    return PLACE_WEIGHT * ((places[:, None] == SIBLINGS[:, None]).reshape(16, -1) - 0.25)


def _by_leaning(hints: Floats, places: Floats) -> Floats:
    """(1, candidates): the gain from giving higher options to siblings with larger `hints`, (siblings, candidates)."""
    return ((_places(hints) - 1.5) * (places - 1.5)).sum(0, keepdims=True) / 2.5


def _plausibility(samples: Floats, options: Floats, distance: float) -> Floats:
    """(siblings, options, candidates): the log of how many of a sibling's samples lie near an option.

    What a sibling has with all four options, or an option with all four siblings, tells nothing and is taken out.
    """
    edges = np.array([options + distance, options - distance])
    places = np.array([values.searchsorted(edges) for values in np.sort(samples)])
    logs = np.log(places[:, 0] - places[:, 1] + UNSEEN)
    logs -= logs.sum(0) / 4
    return logs - logs.sum(1, keepdims=True) / 4


def _plausibilities(measure: Measure, family: Family, found: Candidates) -> Floats:
    """(tables, siblings, options, candidates): by the siblings' typical answers, and by their readings."""
    near = 0.5 if measure.chooses else NEAR_ANSWERS * found.spread
    tables = [_plausibility(found.typical, found.answers, near)]
    if measure.form == "value" and not family.twins:
        distances = ROUNDING_EDGE * found.rounding, NEAR_READINGS * family.deviation
        tables += [_plausibility(family.values, found.answers, distance) for distance in distances]
    return np.array(tables)


def _hints(measure: Measure, family: Family, found: Candidates) -> list[Floats]:
    """Figures that tend to rise or fall with the answer. Each is (siblings, candidates), or (siblings, 1)."""
    values, hints = family.values, []
    if family.twins:
        differences = values[1] - values[0]
        # A series that runs high in the stretch hints that the other runs lower.
        levels = stretches_of(values, found.starts.ravel(), found.width).mean(-1).reshape(2, 4, *found.starts.shape)
        hints += list(levels[..., -1] - (levels[..., 0] if measure.stretches > 1 else family.means[..., None]))
        hints.append(differences.mean(-1, keepdims=True))
        values = np.abs(differences) if measure.mentions("gap") else values[0]
    if measure.mentions("level", "gap"):  # how many values in all lie on either side of the threshold
        hints.append(found.terms.sign * np.array([one.searchsorted(found.terms.level) for one in np.sort(values)]))
    return hints


def weigh(measure: Measure, family: Family, found: Candidates) -> tuple[Floats, Floats]:
    """What each of several guessers gains, (candidates, guessers), and how uneven the options are, (candidates,).

    A gain is below zero where the guesser is misled. Unevenness is zero where every option is as plausible for one
    sibling as for another.
    """
    places, tables = _places(found.answers), _plausibilities(measure, family, found)
    gains = [_by_place(places), tables[:, SIBLINGS, SIBLINGS].sum(1)]
    gains += [_by_leaning(hints, places) for hints in _hints(measure, family, found)]
    return np.concatenate(gains).T, np.square(tables).sum((0, 1, 2))
