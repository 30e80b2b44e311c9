"""Whether the forecast contexts with an inferred effect need both the caption and the history, and can be done.

python benchmarks/contexts.py readers --items 400     what the text alone gains, and a fit to the history
python benchmarks/contexts.py prompts prompts.jsonl   40 `direct` prompts, for a model that is asked elsewhere
python benchmarks/contexts.py score replies.jsonl     that model's share of the oracle's gain
"""

import argparse
import hashlib
import json
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

import tsreason
from tsreason.analysis import intervals
from tsreason.analysis.boards import codes
from tsreason.analysis.forecasts.metrics import crps, seasonal_scale
from tsreason.forecasters.effects import apply, no_effect
from tsreason.forecasters.language.numbers import Direct
from tsreason.io.store.columns import make_dataset
from tsreason.llm.protocol import Reply
from tsreason.records import DECILES, Floats, History, Item, Series
from tsreason.runs.entrants.forecasting import history_of
from tsreason.synth.mechanisms.parts import settle
from tsreason.synth.plans import SIBLINGS
from tsreason.tasks.context.items import draw
from tsreason.tasks.context.kinds import INFERRED
from tsreason.tasks.context.stories.holiday import SUNDAY
from tsreason.tasks.context.stories.story import Spell


class Guess(NamedTuple):
    """At the size of an effect, where a text gives only its direction."""

    share: float = 0.0  # of the level
    deviations: float = 0.0  # of the history. Earlier events widen those, so this is no longer the text alone.


DEFAULT_GUESS = Guess(share=0.25)
SHARES = [Guess(share=share) for share in (0.05, 0.1, 0.15, 0.25, 0.35, 0.5)]
DEVIATIONS = [Guess(deviations=deviations) for deviations in (0.5, 1, 1.5, 2, 3)]
# How many prompts of each kind are exported. `precedent` and `holiday` are one sort: the size is in the history.
EXPORTED = {"precedent": 4, "holiday": 4, "planned-input": 8, "trigger": 8, "arithmetic": 8, "thread": 8}
EXPORT_SEED, EXPORT_LENGTHS = 1601, (64, 96)


@dataclass(frozen=True)
class Case:
    item: Item
    history: History  # with its caption
    truth: Floats
    past: list[Spell]  # as the caption gives them, once its arithmetic, rule or thread is worked out
    planned: Spell

    @property
    def horizon(self) -> int:
        return len(self.truth)

    def error(self, deciles: Floats, affected_only: bool = False) -> float:
        steps = list(self.item.target.affected) if affected_only else slice(None)
        scale = seasonal_scale(self.history.values, self.item.target.season)
        return float(crps(self.truth[steps], deciles[steps])) / scale


def case_of(series: Series, item: Item) -> Case:
    history, facts = history_of(make_dataset("", [series], []), item, "caption", "numbers"), json.loads(item.query)
    past = [Spell(**spell) for spell in facts["past"]]
    return Case(item, history, series.values[item.target.origin :], past, Spell(**facts["planned"]))


def patch_forecasts(cases: Sequence[Case], without_past_events: bool = False) -> list[Floats]:
    model, by_horizon, found = tsreason.load_forecaster("patch"), defaultdict(list), {}
    for position, case in enumerate(cases):
        values = case.history.values.copy()
        for spell in case.past if without_past_events else ():
            values[spell.first : spell.last + 1] = np.nan
        by_horizon[case.horizon].append((position, replace(case.history, values=values, caption="")))
    for horizon, own in by_horizon.items():
        positions, histories = zip(*own, strict=True)
        found |= dict(zip(positions, model.predict(histories, horizon).quantiles, strict=True))
    return [found[position] for position in range(len(cases))]


def direction(case: Case) -> float:
    """An event's name is taken to give its true direction. A weekday's gives none, so Sundays are taken to be quiet."""
    if case.planned.weekday is not None:
        return -1 if case.planned.weekday == SUNDAY else 1
    return np.sign(case.item.target.effect.shift[-case.horizon :].sum())


def from_the_text(case: Case, usual: Floats, guess: Guess) -> Floats:
    """The right window, even where it takes a rule or a thread to find it, with a guess at the size."""
    effect = no_effect(len(case.history.values) + case.horizon)
    window = slice(case.planned.first, case.planned.last + 1)
    effect.scale[window] += direction(case) * guess.share
    effect.shift[window] += direction(case) * guess.deviations * case.history.values.std()
    return apply(usual, effect)


def _calendar(case: Case) -> Floats:
    """A level and a cycle, (steps, terms). A day that is like another takes that day's place in the cycle."""
    clock, season = np.arange(len(case.history.values) + case.horizon), case.item.target.season
    if case.planned.weekday is not None:
        clock[case.planned.first : case.planned.last + 1] = case.planned.weekday
    return np.eye(season)[clock % season]


def _responses(case: Case, delay: int, memory: float, saturation: float) -> Floats:
    """The shape of each cause's effect, (steps, causes)."""
    steps, most = len(case.history.values) + case.horizon, max(spell.amount for spell in case.past)
    shapes = np.zeros((steps, 1 + max(spell.cause for spell in case.past)))
    for spell in (*case.past, case.planned):
        shapes[spell.first + delay : spell.last + delay + 1, spell.cause] = -np.expm1(-saturation * spell.amount / most)
    return settle(shapes, 1 / memory)


def fitted(case: Case) -> Floats:
    """Least squares on the logarithms, over a grid of delays, memories and saturations. It knows no mechanism."""
    origin, designs = len(case.history.values), [_calendar(case)]
    if case.past:
        delays = range(round(0.25 * case.horizon) + 2)
        memories = np.geomspace(0.2, 0.25 * case.horizon, 7)
        saturations = (0.01, 1, 2, 4) if len({spell.amount for spell in case.past}) > 1 else (1,)
        designs = [np.hstack([designs[0], _responses(case, *law)]) for law in product(delays, memories, saturations)]
    logarithms, fits = np.log(case.history.values), []
    for design in designs:
        path = design @ np.linalg.lstsq(design[:origin], logarithms)[0]
        fits.append((float(np.sum((logarithms - path[:origin]) ** 2)), path))
    squares, path = min(fits, key=lambda fit: fit[0])
    deviation = np.sqrt(squares / (origin - designs[0].shape[1]))
    return np.exp(path[origin:, None] + deviation * np.array([NormalDist().inv_cdf(level) for level in DECILES]))


def share(cases: Sequence[Case], base: Sequence[Floats], own: Sequence[Floats], affected: bool) -> intervals.Estimate:
    """Of the oracle's gain over `patch`, as a report gives it. The interval is over scenarios."""
    best = [case.item.target.effect.deciles for case in cases]
    base_errors, own_errors, best_errors = (
        np.array([case.error(deciles, affected) for case, deciles in zip(cases, forecasts, strict=True)])
        for forecasts in (base, own, best)
    )
    groups = codes(case.item.traits.group for case in cases)[:, None]
    return intervals.ratio(base_errors - own_errors, base_errors - best_errors, groups)


def percent(found: intervals.Estimate, interval: bool = False) -> str:
    has_interval = interval and np.isfinite([found.low, found.high]).all()
    return f"{found.value:.0%}" + (f" ({found.low:.0%} to {found.high:.0%})" if has_interval else "")


def readers(count: int, seed: int, split: str, lengths: Sequence[int]) -> None:
    print("| Kind | Stretch | Text, 25% | Text, best % | Text, best deviations | Fit | Fit, sibling's plan |")
    print("|---|---|---:|---:|---:|---:|---:|")
    for kind in INFERRED:
        cases = [case_of(*pair) for pair in draw(count, seed, split, lengths, [kind])]
        base, cleaned = patch_forecasts(cases), patch_forecasts(cases, without_past_events=True)
        guessed = {
            (guess, cleans): [from_the_text(case, usual, guess) for case, usual in zip(cases, forecasts, strict=True)]
            for guess in SHARES + DEVIATIONS
            for cleans, forecasts in ((False, base), (True, cleaned))
        }
        fits = [fitted(case) for case in cases]
        siblings_fits = [fits[at - at % SIBLINGS + (at + 1) % SIBLINGS] for at in range(len(fits))]
        for stretch, affected in (("whole", False), ("affected", True)):
            texts = {way: share(cases, base, forecasts, affected) for way, forecasts in guessed.items()}
            shares = [  # each with the benefit of hindsight
                max((texts[way] for way in product(guesses, (False, True))), key=lambda found: found.value)
                for guesses in ([DEFAULT_GUESS], SHARES, DEVIATIONS)
            ]
            shares += [share(cases, base, own, affected) for own in (fits, siblings_fits)]
            print(f"| `{kind}` | {stretch} | {' | '.join(map(percent, shares))} |", flush=True)


def prompt_of(case: Case) -> str:
    return Direct(samples=1).requests(case.history, case.horizon, show_values=True, attempt=0)[0].prompt.text


def exported() -> dict[str, Case]:
    """Each has a history of its own, so that no prompt tells anything about another.

    The key is a hash of the prompt, so that replies to other prompts cannot be scored by mistake.
    """
    cases = []
    for number, (kind, count) in enumerate(EXPORTED.items()):
        pairs = list(draw(SIBLINGS * count, EXPORT_SEED + number, "test", EXPORT_LENGTHS, [kind]))
        cases += [case_of(*pair) for pair in pairs[::SIBLINGS]]
    return {hashlib.sha256(prompt_of(case).encode()).hexdigest()[:10]: case for case in cases}


def write_prompts(path: Path) -> None:
    with path.open("w", encoding="utf-8") as file:
        for id, case in exported().items():
            file.write(json.dumps({"id": id, "prompt": prompt_of(case)}, ensure_ascii=False) + "\n")


def score(path: Path) -> None:
    """Rows with one id are samples of one forecast. One with no readable reply is scored by the fallback."""
    by_id, replies = exported(), defaultdict(list)
    for row in map(json.loads, filter(str.strip, path.read_text(encoding="utf-8").splitlines())):
        replies[row["id"]].append(Reply("ok", row["reply"]))
    if replies.keys() != by_id.keys():
        raise SystemExit(f"These ids are missing or unknown: {', '.join(sorted(replies.keys() ^ by_id.keys()))}.")
    cases, own, unread = list(by_id.values()), [], 0
    for id, case in by_id.items():
        method = Direct(samples=len(replies[id]))
        deciles = method.read(case.history, case.horizon, replies[id], show_values=True)
        unread += deciles is None
        own.append(method.fallback(case.history, case.horizon, show_values=True) if deciles is None else deciles)
    base = patch_forecasts(cases)
    # One reply is a single path, whose CRPS is its absolute error. So even the oracle's median gets under 100%.
    medians = [np.repeat(case.item.target.effect.deciles[:, [DECILES.index(0.5)]], len(DECILES), 1) for case in cases]
    rivals = [own, [fitted(case) for case in cases], medians]
    print("| Kind | Forecasts | Model | Model, affected stretch | Fit | The oracle's median alone |")
    print("|---|---:|---:|---:|---:|---:|")
    for kind in (*EXPORTED, "all"):
        chosen = [at for at, case in enumerate(cases) if kind in ("all", case.item.kind)]
        some, their_base, model, *others = ([values[at] for at in chosen] for values in (cases, base, *rivals))
        shares = [share(some, their_base, model, affected) for affected in (False, True)]
        shares += [share(some, their_base, forecasts, False) for forecasts in others]
        print(f"| {kind} | {len(some)} | {' | '.join(percent(found, kind == 'all') for found in shares)} |")
    print(f"\n{unread} of {len(cases)} could not be read.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    commands = parser.add_subparsers(dest="command", required=True)
    measuring = commands.add_parser("readers")
    measuring.add_argument("--items", type=int, default=400, help="of each kind, in whole sets of four")
    measuring.add_argument("--seed", type=int, default=0)
    measuring.add_argument("--split", default="test")
    measuring.add_argument("--lengths", type=int, nargs="+", default=[64, 128, 192, 256])
    for name in ("prompts", "score"):
        commands.add_parser(name).add_argument("file", type=Path)
    options = parser.parse_args()
    if options.command == "readers":
        readers(SIBLINGS * -(-options.items // SIBLINGS), options.seed, options.split, options.lengths)
    else:
        {"prompts": write_prompts, "score": score}[options.command](options.file)


if __name__ == "__main__":
    main()
