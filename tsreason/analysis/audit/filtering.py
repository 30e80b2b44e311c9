"""A subset without the leaking items: whole sets go, the most confidently solved first, until a probe is at chance."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from tsreason.analysis.audit.findings import Ablation, judge, sheet_of, surplus, tests_of
from tsreason.analysis.audit.learner import Guesses, deal
from tsreason.analysis.audit.probes import PROBES, Clues, Probe
from tsreason.analysis.audit.sheet import Sheet
from tsreason.io.store.columns import make_dataset
from tsreason.records import Dataset

Kept = NDArray[np.bool_]

PASSES, STEPS = 4, 24
BITE = 0.4  # of the surplus, between two fits. All at once would turn "always A here" into "never A here".
SUSPECT = 0.2  # a corrected p below this is filtered too, so that fresh folds do not find what these just missed
LEAST_ITEMS = 10


def _without_the_easiest(sheet: Sheet, guesses: Guesses, kept: Kept, bite: float) -> Kept:
    gains, sizes = np.bincount(sheet.sets, surplus(sheet, guesses)), np.bincount(sheet.sets)
    solved = np.flatnonzero(gains > 1e-9)
    order = solved[np.argsort(-(np.bincount(sheet.sets, guesses.margin) / sizes)[solved], kind="stable")]
    count = np.searchsorted(np.cumsum(gains[order]), bite * gains.sum()) + 1
    return kept & ~np.isin(sheet.sets, order[:count])


def _at_chance(sheet: Sheet, guesser: Callable[[Kept], Guesses], kept: Kept) -> Kept:
    for _ in range(STEPS):
        if kept.sum() < LEAST_ITEMS:
            break
        guesses = guesser(kept)
        gain, noise = surplus(sheet, guesses).sum(), np.sqrt(guesses.variance[kept].sum())
        if gain <= max(noise / 4, 1e-9):
            break
        kept = _without_the_easiest(sheet, guesses, kept, BITE)
    return kept


def without_leaks(
    data: Dataset, rng: np.random.Generator, ablations: Sequence[Ablation], advance: Callable[[float], None]
) -> Dataset | None:
    """Sets with a blank or duplicate option go too, and forecasts stay. None if next to nothing is left."""
    sheet = sheet_of(data)
    clues, tests = Clues(sheet), tests_of(ablations)
    kept = ~np.isin(sheet.sets, sheet.sets[sheet.owner[sheet.blank | sheet.repeated]])
    probes: list[Probe | Ablation] = [*PROBES, *(one for one in ablations if one.shown)]

    def guesser(probe: Probe | Ablation) -> Callable[[Kept], Guesses]:
        if isinstance(probe, Probe):
            learned = probe.guesser(clues, rng)
            return lambda kept: learned(deal(sheet, kept, rng))
        answered = probe.guesses(sheet)
        return lambda kept: answered._replace(hits=np.where(kept, answered.hits, np.nan))

    def suspicion(probe: Probe | Ablation) -> float:
        """The probe's gain over chance if that is suspect, and otherwise 0."""
        if kept.sum() < LEAST_ITEMS or np.isnan((guesses := guesser(probe)(kept)).hits).all():
            return 0.0
        finding = judge(sheet, probe, guesses, tests)
        return (finding.accuracy - finding.chance) * (finding.p < SUSPECT)

    for _ in range(PASSES):
        # The plainest leak goes first: other probes often see no more than its shadow.
        gains = []
        for probe in probes:
            gains.append(suspicion(probe))
            advance(1 / (PASSES * len(probes)))
        if not any(gains):
            break
        for rank, at in enumerate(np.argsort(gains)[::-1]):
            if gains[at] and (rank == 0 or suspicion(probes[at])):
                kept = _at_chance(sheet, guesser(probes[at]), kept)
    if kept.sum() < min(LEAST_ITEMS, len(kept)):
        return None
    dropped = {sheet.items[at].id for at in np.flatnonzero(~kept).tolist()}
    items = [item for item in data.items if item.id not in dropped]
    used = {id for item in items for id in item.series_ids}
    note = f"The audit's filter left out {len(dropped):,} of the {len(data.items):,} items of {data.name}."
    series = (one for id, one in data.series.items() if id in used)
    return make_dataset(f"{data.name} (filtered)", series, items, notes=(*data.notes, note))
