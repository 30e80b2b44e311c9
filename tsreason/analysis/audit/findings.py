"""A probe's guesses set against chance, and the audit that all the probes make together."""

import math
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np
from scipy.special import stdtr, stdtrit

from tsreason.analysis.audit.learner import Guesses, deal
from tsreason.analysis.audit.probes import CAPTION_OVERLAP, NO_ORDER, PROBES, Clues, Probe
from tsreason.analysis.audit.sheet import Sheet, worth
from tsreason.analysis.boards import codes
from tsreason.records import Dataset, Item
from tsreason.records.targets.choice import Choice

LEVEL = 0.01  # of a false alarm, over all the probes in the verdict
LEAST_EFFECT = 0.01  # of accuracy. Enough items make any trifle significant.
MARGIN = 0.1  # "no leak" needs an interval that rules out this much above chance
# Two items in different folds each sway the guess at the other, which can double the variance of the hits.
CROSS_VALIDATED = 2.0
WORST = 10
LEAK, CLEAN, UNSURE = "leak", "no leak", "too few items to tell"

_RELATED = {
    "series": "There are too few groups to fill the folds, so folds keep together only sets and shared series.",
    "set": "There are too few distinct series to fill the folds, so folds keep together only sets.",
}


@dataclass(frozen=True)
class Finding:
    """One probe's result. `low` is above chance exactly when the test at the corrected level rejects it."""

    name: str
    sees: str
    in_verdict: bool
    verdict: str
    accuracy: float
    low: float
    high: float
    chance: float
    p: float  # one-sided, and corrected for the number of probes
    n: int
    worst_items: tuple[str, ...] = ()  # of a leak: the ids that it solves most confidently
    worst_kinds: tuple[tuple[str, float], ...] = ()  # of a leak: the kinds that give it most, with their accuracy


@dataclass(frozen=True, eq=False)
class Ablation:
    """A language model's answers without the series, by item id: whether each is right, and with what lead."""

    name: str
    sees: str
    shown: bool
    answers: Mapping[str, tuple[float, float]]

    def guesses(self, sheet: Sheet) -> Guesses:
        hits, margin = np.array([self.answers.get(item.id, (math.nan, 0)) for item in sheet.items], float).T
        return Guesses(hits, (1 - 1 / sheet.counts) / sheet.counts, margin)


def surplus(sheet: Sheet, guesses: Guesses) -> np.ndarray:
    """Each item's hit less its chance, and 0 for an item that was not guessed."""
    return np.nan_to_num(guesses.hits - 1 / sheet.counts)


def _worst(sheet: Sheet, guesses: Guesses) -> dict[str, Any]:
    gains, seen = surplus(sheet, guesses), ~np.isnan(guesses.hits)
    solved = np.flatnonzero(gains > 0)
    items = solved[np.argsort(-guesses.margin[solved], kind="stable")[:WORST]]
    names = list(dict.fromkeys(item.kind for item in sheet.items))
    kinds = codes(item.kind for item in sheet.items)
    totals = np.bincount(kinds, gains)
    top = [at for at in np.argsort(-totals)[:3] if totals[at] > 0 and len(names) > 1]
    return {
        "worst_items": tuple(sheet.items[at].id for at in items),
        "worst_kinds": tuple((names[at], float(guesses.hits[seen & (kinds == at)].mean())) for at in top),
    }


def judge(sheet: Sheet, probe: Probe | Ablation, guesses: Guesses, tests: int) -> Finding:
    """The error is the larger of that under random answers and that seen between clusters."""
    seen = ~np.isnan(guesses.hits)
    n, clusters, gains = int(seen.sum()), sheet.clusters[seen], surplus(sheet, guesses)[seen]
    chance, gain, groups = float(np.mean(1 / sheet.counts[seen])), float(gains.mean()), worth(clusters)
    freedom = max(groups - 1, 1)
    variance = max(
        guesses.variance[seen].sum(), np.square(np.bincount(clusters, gains - gain)).sum() * groups / freedom
    )
    error = math.sqrt(variance * (CROSS_VALIDATED if isinstance(probe, Probe) else 1)) / n
    reach = float(stdtrit(freedom, 1 - LEVEL / tests)) * error
    p = min(tests * float(stdtr(freedom, -gain / error)), 1.0) if error > 1e-12 else 1.0
    # A probe that had too little to learn from ties everywhere, and that is no evidence of a clean benchmark.
    enough = gain + reach < MARGIN and 3 * math.sqrt(chance * (1 - chance) / n) < MARGIN
    verdict = LEAK if p < LEVEL and gain >= LEAST_EFFECT else CLEAN if enough else UNSURE
    accuracy = chance + gain
    estimate = accuracy, max(accuracy - reach, 0.0), min(accuracy + reach, 1.0), chance, p, n
    worst = _worst(sheet, guesses) if verdict == LEAK else {}
    return Finding(probe.name, probe.sees, probe.shown, verdict, *estimate, **worst)


@dataclass(frozen=True, eq=False, repr=False)
class Audit:
    """The findings on one dataset. `filtered` is the audit of the subset that was written, if one was."""

    name: str
    fingerprint: str
    items: int
    clusters: int
    probes: tuple[Finding, ...]
    blank_options: tuple[str, ...]  # item ids
    duplicate_options: tuple[str, ...]
    shared_series: tuple[Mapping[str, Any], ...]  # each with its `splits`, and an item from each as `items`
    notes: tuple[str, ...]
    partial: bool = False  # some of the model's answers are missing
    unanswered: bool = False  # a model whose blind answers count toward the verdict gave none that could be read
    run: str | None = None  # the folder with the model's answers
    filtered: "Audit | None" = None
    path: str | None = None  # of a filtered subset

    @property
    def leak(self) -> bool:
        return self.verdict == LEAK

    @property
    def verdict(self) -> str:
        found = {probe.verdict for probe in self.probes if probe.in_verdict}
        if self.partial or self.unanswered:
            found.add(UNSURE)
        return next(verdict for verdict in (LEAK, UNSURE, CLEAN) if verdict in found)

    @property
    def table(self) -> Any:
        """The probes as a DataFrame."""
        import pandas as pd

        return pd.DataFrame(map(asdict, self.probes))

    def as_json(self) -> dict[str, Any]:
        probes = [
            asdict(one) | {"leak": one.verdict == LEAK, "worst_kinds": dict(one.worst_kinds)} for one in self.probes
        ]
        facts = {"leak": self.leak, "verdict": self.verdict, **vars(self), "probes": probes}
        return facts | {"filtered": self.filtered and self.filtered.as_json()}

    def __repr__(self) -> str:
        leaks = ", ".join(probe.name for probe in self.probes if probe.in_verdict and probe.verdict == LEAK)
        return f"Audit of {self.name}: {self.verdict}" + f" ({leaks})" * self.leak


def sheet_of(data: Dataset) -> Sheet:
    return Sheet(data, list(data.having(Choice).values()))


def _shared_series(sheet: Sheet) -> tuple[dict[str, Any], ...]:
    users: dict[str, dict[str, Item]] = defaultdict(dict)
    for item in sheet.data.items:
        for id in item.series_ids if item.traits.split else ():
            users[sheet.contents[id]].setdefault(item.traits.split, item)
    shared = (by_split for by_split in users.values() if len(by_split) > 1)
    return tuple({"splits": list(one), "items": [item.id for item in one.values()]} for one in shared)


def tests_of(ablations: Sequence[Ablation]) -> int:
    return len(PROBES) + sum(ablation.shown for ablation in ablations)


def examine(
    data: Dataset,
    rng: np.random.Generator,
    ablations: Sequence[Ablation] = (),
    advance: Callable[[float], None] = lambda share: None,
) -> Audit:
    """`advance` is told each share of the work as it is done."""
    sheet = sheet_of(data)
    clues, tests, folds = Clues(sheet), tests_of(ablations), deal(sheet, np.ones(len(sheet.items), bool), rng)
    captioned = any(data.series[id].texts.caption for item in sheet.items for id in item.series_ids)
    probes, findings = [*PROBES, *[CAPTION_OVERLAP] * captioned], []
    for probe in probes:
        findings.append(judge(sheet, probe, probe.guesser(clues, rng)(folds), tests))
        advance(1 / len(probes))
    unanswered = False
    for ablation in ablations:
        if not np.isnan((guesses := ablation.guesses(sheet)).hits).all():
            findings.append(judge(sheet, ablation, guesses, tests))
        elif ablation.shown:
            unanswered = True

    def having(rows: np.ndarray) -> tuple[str, ...]:
        return tuple(sheet.items[at].id for at in np.unique(sheet.owner[rows]))

    notes = [*data.notes, *([_RELATED[sheet.related_by]] if sheet.related_by in _RELATED else [])]
    if others := len(data.items) - len(sheet.items):
        notes.append(f"Items with no options, such as forecasts, are checked only for shared series: {others:,}.")
    if tagged := sum(NO_ORDER in item.traits.tags for item in sheet.items):
        notes.append(f"{tagged:,} items are tagged {NO_ORDER}, so unordered-values does not probe them.")
    sizes = len(sheet.items), int(sheet.clusters.max()) + 1
    blank, repeated, shared = having(sheet.blank), having(sheet.repeated), _shared_series(sheet)
    found = Audit(data.name, data.fingerprint, *sizes, tuple(findings), blank, repeated, shared, tuple(notes))
    return replace(found, unanswered=unanswered)
