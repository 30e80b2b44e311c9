"""From a design to series and items, one block of families at a time."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache

import numpy as np

from tsreason.errors import InputError, require_known
from tsreason.records import SPLITS, TASKS, Floats, Item, Series
from tsreason.synth.catalogue import Scenario
from tsreason.synth.families import GENERATOR_VERSION, Family, caption_family
from tsreason.synth.lookalikes import LOOKALIKES, draw_lookalikes
from tsreason.synth.mixes import APART, draw_mixes, standardise
from tsreason.synth.plans import NOISE, Key, Plan, draw_plan
from tsreason.synth.siblings import draw_siblings
from tsreason.synth.twins import draw_twins
from tsreason.synth.wording import Voice
from tsreason.tasks.context.items import forecast_items
from tsreason.tasks.context.kinds import CONTEXTS, deal_context, suits
from tsreason.tasks.kind import checked_set, kinds

DIFFICULTY_RUN = 6  # the difficulties take turns, and skip one after this many families


@dataclass(frozen=True, eq=False)
class Design:
    """Everything that decides a dataset's content."""

    scenarios: tuple[Scenario, ...]  # one that allows none of the lengths is drawn at its shortest
    seed: int
    families: int
    lengths: tuple[int, ...]
    difficulties: tuple[str, ...] = tuple(NOISE)
    tasks: tuple[str, ...] = TASKS  # none: series and captions only
    questions: int | None = None  # for each series; None asks every kind that applies
    whatif_questions: int | None = None
    kinds: tuple[str, ...] | None = None  # None asks them all

    @property
    def block_size(self) -> int:
        """In families: enough to share the cost of each simulation step, few enough to keep memory small."""
        return 4 * max(1, (8192 if self.tasks else 32768) // max(*self.lengths, 256))

    @property
    def blocks(self) -> int:
        return -(-self.families // self.block_size)

    @property
    def contexts(self) -> list[str]:
        """The kinds of forecast context, which the families take in turn."""
        return [kind for kind in CONTEXTS if self.kinds is None or kind in self.kinds]

    def asks(self, kind: str) -> bool:
        return kinds()[kind].task in self.tasks and (self.kinds is None or kind in self.kinds)

    def lookalike_forms(self) -> list[Scenario]:
        """The scenarios that have lookalikes and room for them at one of the lengths, as those are drawn."""
        forms = [scenario.lookalike_form() for scenario in self.scenarios if scenario.lookalikes]
        return [form for form in forms if any(length in form.lengths for length in self.lengths)]


@dataclass
class Block:
    series: list[Series] = field(default_factory=list)
    items: list[Item] = field(default_factory=list)
    tried: Counter[str] = field(default_factory=Counter)  # sets, by kind
    dropped: Counter[str] = field(default_factory=Counter)


def _random(design: Design, purpose: int, number: int) -> np.random.Generator:
    """The key is longer than a family's, so that it never names one of their streams."""
    return np.random.default_rng(np.random.SeedSequence(design.seed, spawn_key=(purpose, number, 0, 0)))


@lru_cache(maxsize=8)
def _round(design: Design, number: int) -> list[Scenario]:
    """Every scenario once. They come in fours of one split, with domains in turn, so that any start is a fair mix."""
    random, places = _random(design, 0, number), []
    for order, split in enumerate(SPLITS):
        own, turns = [s for s in design.scenarios if s.split == split], Counter[str]()
        ranked: list[tuple[int, int, Scenario]] = []
        for position in random.permutation(len(own)):
            turns[own[position].domain] += 1
            ranked.append((turns[own[position].domain], len(ranked), own[position]))
        places += [(rank // 4 * 4 / len(own), order, rank, s) for rank, (*_, s) in enumerate(sorted(ranked))]
    return [scenario for *_, scenario in sorted(places)]


def _keys(design: Design, block: int) -> Iterator[Key]:
    for index in range(block * design.block_size, min((block + 1) * design.block_size, design.families)):
        scenario = _round(design, index // len(design.scenarios))[index % len(design.scenarios)]
        lengths = design.lengths
        if len(lengths) > 1:  # four neighbours prefer the same length, so that they can make an easy etiology set
            lengths = _random(design, 1, index // 4).permutation(lengths).tolist()
        # The kind of forecast context follows the index too, and must not be tied to one difficulty.
        difficulty = design.difficulties[(index + index // DIFFICULTY_RUN) % len(design.difficulties)]
        length = next((one for one in lengths if one in scenario.lengths), scenario.lengths[0])
        yield Key(scenario, design.seed, index, length, difficulty)


def _lookalike_keys(design: Design, keys: Iterable[Key]) -> Iterator[Key]:
    """Beside each family, a family of lookalikes of its split. The scenarios that have them take turns."""
    forms = design.lookalike_forms()
    forms = [forms[at] for at in _random(design, 2, 0).permutation(len(forms))]
    for key in keys:
        if own := [form for form in forms if form.split == key.scenario.split]:
            # Each pass starts at a place of its own, so that no scenario is tied to one difficulty.
            form = own[(key.index + _random(design, 3, key.index // len(own)).integers(len(own))) % len(own)]
            lengths = [length for length in design.lengths if length in form.lengths]
            length = lengths[_random(design, 4, key.index).integers(len(lengths))]
            yield replace(key, scenario=form, length=length, branch=LOOKALIKES)


@dataclass(frozen=True)
class Offer:
    """What a source yields, whether it generates families or gets them elsewhere: one family, for one task."""

    family: Family
    task: str
    random: np.random.Generator
    limit: int | None = None  # of sets


def ask(block: Block, source: Iterable[Offer], only: Sequence[str] | None = None) -> None:
    """Add checked sets about each family to a block, and the family's series if any set needs them."""
    present = {series.id for series in block.series}
    for offer in source:
        if _add_sets(block, offer, only):
            new = [series for series in (*offer.family.series, *offer.family.twins) if series.id not in present]
            block.series += new
            present.update(series.id for series in new)


def _add_sets(block: Block, offer: Offer, only: Sequence[str] | None) -> int:
    family, limit, random = offer.family, offer.limit, offer.random
    voice = Voice.of(family.series[0], random)
    fitting = [kind for kind in kinds().values() if kind.task == offer.task and kind.fits(family)]
    fitting = [kind for kind in fitting if only is None or kind.name in only]
    if limit is not None:  # a kind that applies only to some families gets a head start
        fitting.sort(key=lambda kind: random.random() * (1 if kind.applies is None else 0.4))
    kept = 0
    for kind in fitting:
        if kept == limit:
            break
        posed = kind.pose(family, voice)
        items = checked_set(kind, family, posed) if posed else []
        block.tried[kind.name] += 1
        block.dropped[kind.name] += not items
        block.items += items
        kept += bool(items)
    return kept


def _generated(design: Design, plans: Sequence[Plan], families: Sequence[Family]) -> Iterator[Offer]:
    for plan, family in zip(plans, families, strict=True):
        for task, limit in (("etiology", None), ("qa", design.questions)):
            if task in design.tasks:
                yield Offer(family, task, plan.key.random(task), limit)
    keys = [plan.key for plan in plans]
    if design.asks("scenario"):
        for key, family in draw_mixes(keys):
            yield Offer(family, "etiology", key.random("etiology"))
    if design.asks("mechanism"):
        for alike in draw_lookalikes(list(_lookalike_keys(design, keys))):
            yield Offer(alike, "etiology", alike.episodes.plan.key.random("etiology"))
    if "whatif" in design.tasks:
        for family in (*draw_twins(plans, "changed"), *draw_twins(plans, "delayed")):
            assert family.plan is not None
            random = family.plan.key.random(family.series[0].provenance.family)
            yield Offer(family, "whatif", random, design.whatif_questions)


def build(design: Design, number: int) -> Block:
    """One block. It depends only on the design and its number, whoever builds it and in whatever order."""
    plans = [draw_plan(key) for key in _keys(design, number)]
    families = [caption_family(siblings) for siblings in draw_siblings(plans)]
    block = Block([series for family in families for series in family.series])
    ask(block, _generated(design, plans, families), design.kinds)
    if "forecast" in design.tasks:
        dealt = (deal_context(plan.key, design.scenarios, design.contexts) for plan in plans)
        for series, item in forecast_items(list(filter(None, dealt))):
            block.series.append(series)
            block.items.append(item)
    return block


def regenerate(text: str, scenarios: Sequence[Scenario]) -> Floats:
    """The values of a series, from its recipe alone."""
    recipe, by_name = json.loads(text), {scenario.name: scenario for scenario in scenarios}
    if recipe.get("generator") != GENERATOR_VERSION:
        raise InputError(f"This recipe is not one of generator version {GENERATOR_VERSION}, which this release has.")
    require_known("scenario", recipe["scenario"], by_name)
    key = Key(by_name[recipe["scenario"]], recipe["seed"], recipe["index"], recipe["length"], recipe["difficulty"])
    part, row = recipe["part"], recipe["sibling"]
    if part == LOOKALIKES:
        if key.scenario.lookalikes is None:
            raise InputError(f"This recipe needs the lookalikes of {key.scenario.name!r}, and that scenario has none.")
        return draw_lookalikes([replace(key, scenario=key.scenario.lookalike_form(), branch=part)])[0].values[row]
    if part == "bare":
        return standardise(draw_siblings([draw_plan(replace(key, branch=APART))])[0].values[row])
    if part == "forecast":
        kind = recipe["facts"]["context"]
        if not suits(kind, key.scenario, key.length):
            raise InputError(
                f"This recipe needs a context of the kind {kind}, which {key.scenario.name!r} does not suit."
            )
        return forecast_items([(key, kind)])[row][0].values
    plan = draw_plan(key)
    if not part:
        return draw_siblings([plan])[0].values[row]
    family = draw_twins([plan], part.removesuffix("-twin"))[0]
    return (family.twins if part.endswith("-twin") else family.series)[row].values
