"""The one learner behind every probe: ridge regression on options, judged on folds that it has not seen."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tsreason.analysis.audit.encoding import Matrix, category
from tsreason.analysis.audit.sheet import Sheet
from tsreason.analysis.boards import Positions
from tsreason.records import Floats

FOLDS = 5
PENALTY = 10.0  # a feature must be seen about this often to be half believed
MOST_STEPS, TOLERANCE = 30, 1e-2  # only the order of an item's scores matters


@dataclass(frozen=True, eq=False)
class Features:
    """A row for each option. What `given` explains is set aside first, so that one leak is not blamed on another."""

    own: Matrix
    given: Matrix | None = None
    rows: Positions | None = None  # each option's row in `own`, if options with the same features share one


class Guesses(NamedTuple):
    """One value for each item. `hits` is NaN for an item that was not guessed."""

    hits: Floats  # options that tie share the guess
    variance: Floats  # of `hits`, were the answer drawn at random. It is 0 where all the options tie.
    margin: Floats  # the right option's lead over the mean of its item


def deal(sheet: Sheet, kept: NDArray[np.bool_], rng: np.random.Generator) -> Positions:
    """Each item's fold, or -1 if it is not kept. The largest clusters are dealt first, so that folds are even."""
    sizes = np.bincount(sheet.clusters, kept)
    order = np.argsort(-sizes * rng.uniform(0.5, 1, len(sizes)))
    folds = np.empty(len(sizes), np.intp)
    folds[order] = np.arange(len(sizes)) % FOLDS
    return np.where(kept, folds[sheet.clusters], -1)


def _fit(sheet: Sheet, features: Matrix, target: Floats, training: Floats, rows: Positions | None = None) -> Floats:
    """Scores shaped (options, folds). Conjugate gradients solve all the folds at once."""
    means = Matrix((1 / sheet.counts[sheet.owner], (sheet.owner, np.arange(len(sheet.owner)))))
    to_options = category(np.arange(len(sheet.owner)) if rows is None else rows)

    def scores(weights: Floats) -> Floats:  # centred, since what all of an item's options share decides nothing
        raw = to_options @ (features @ weights)
        return raw - (means @ raw)[sheet.owner]

    diagonal = (to_options.sum(axis=0) @ features.power(2))[:, None] + PENALTY
    residual = features.T @ (to_options.T @ (training * target))
    weights, direction = np.zeros_like(residual), residual / diagonal
    size = first = np.einsum("ij,ij->j", residual, direction)
    for _ in range(MOST_STEPS):
        if (size <= np.maximum(TOLERANCE**2 * first, 1e-18)).all():
            break
        pushed = features.T @ (to_options.T @ (training * scores(direction)))
        pushed += PENALTY * direction  # in place, here and below, since there may be a million features
        step = size / np.maximum(np.einsum("ij,ij->j", direction, pushed), 1e-300)
        weights += step * direction
        residual -= step * pushed
        scaled = np.divide(residual, diagonal, out=pushed)
        size, before = np.einsum("ij,ij->j", residual, scaled), size
        direction *= size / np.maximum(before, 1e-300)
        direction += scaled
    return scores(weights)


def guess(sheet: Sheet, features: Features, folds: Positions) -> Guesses:
    fold = folds[sheet.owner, None]
    training = ((fold != np.arange(FOLDS)) & (fold >= 0)).astype(float)
    target = -1 / sheet.counts[sheet.owner, None]
    target[sheet.right] += 1
    if features.given is not None:
        target = target - _fit(sheet, features.given, target, training)
    scores = np.take_along_axis(_fit(sheet, features.own, target, training, features.rows), fold, axis=1)[:, 0]
    best = scores >= np.maximum.reduceat(scores, sheet.starts)[sheet.owner] - 1e-9
    tied = np.bincount(sheet.owner, best)
    share = tied / sheet.counts
    hits = np.where(folds >= 0, best[sheet.right] / tied, np.nan)
    return Guesses(hits, share * (1 - share) / tied**2, scores[sheet.right])
