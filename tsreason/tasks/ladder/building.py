"""From a design to the ladder's series and items, one block of families at a time."""

import json
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from itertools import count, islice

import numpy as np

from tsreason.errors import InputError, require_known
from tsreason.records import Channel, Floats, Item, Provenance, Series, Texts, Traits
from tsreason.synth.plans import SIBLINGS
from tsreason.synth.seeds import seed_label
from tsreason.synth.systems.catalogue import System
from tsreason.tasks.building import Block
from tsreason.tasks.ladder.kind import Case, Puzzle, ladder_kinds

LADDER_VERSION = 1  # raise it whenever a seed would give other readings or words
MOST_DRAWS = 500
BLOCK_SIZE = 90  # families
MOST_DESCRIBED = 3  # channels whose range a caption gives


@dataclass(frozen=True)
class Key:
    """All that a family depends on."""

    system: str
    seed: int
    kind: str
    level: int
    number: int  # among the sets of its kind and level

    @property
    def id(self) -> str:
        return f"{self.system}-{self.kind}-level{self.level}-{seed_label(self.seed)}-{self.number}"

    def random(self) -> np.random.Generator:
        salt = zlib.crc32(f"{self.system}/{self.kind}".encode())
        return np.random.default_rng(np.random.SeedSequence(self.seed, spawn_key=(salt, self.level, self.number)))


@dataclass(frozen=True, eq=False)
class LadderDesign:
    """Everything that decides a dataset's content."""

    systems: tuple[System, ...]
    seed: int
    kinds: tuple[str, ...]
    levels: tuple[int, ...]
    families: int
    sets: tuple[int, ...] | None = None  # of each kind, at each of `levels`. Otherwise they all take turns.
    pairs_only: bool = False

    @property
    def blocks(self) -> int:
        return -(-self.families // BLOCK_SIZE)

    def cells(self, first: int) -> Iterator[tuple[str, int, int]]:
        """The kind, level and number of each family from the `first` on."""
        if self.sets:
            sizes = zip(self.levels, self.sets, strict=True)
            every = ((kind, level, number) for level, size in sizes for kind in self.kinds for number in range(size))
            yield from islice(every, first, None)
            return
        for index in count(first):
            turn, kind = divmod(index, len(self.kinds))
            number, place = divmod(turn, len(self.levels))
            # Each kind starts at another level, so that even a few families cover both.
            yield self.kinds[kind], self.levels[(place + kind) % len(self.levels)], number


def _siblings(puzzle: Puzzle, key: Key, random: np.random.Generator) -> list[Case]:
    """Four whose answers exclude each other. Nothing else is asked of them: the observer has no say."""
    cases: list[Case] = []
    for _ in range(MOST_DRAWS):
        case = puzzle.draw(random)
        if not any(case.target.overlaps(other.target) for other in cases):
            cases.append(case)
        if len(cases) == SIBLINGS:
            return cases
    raise InputError(f"The system {key.system} cannot give four different answers for {key.kind} at level {key.level}.")


def _range_of(channel: Channel) -> str:
    low, high = (f"{end:.{channel.decimals}f}" for end in (np.nanmin(channel.values), np.nanmax(channel.values)))
    return f"{channel.name} runs from {low} to {high} ({channel.unit})"


def _texts(system: System, case: Case) -> Texts:
    ranges = "; ".join(map(_range_of, case.channels[:MOST_DESCRIBED]))
    opening = f"The record shows {system.setting}, over {len(case.channels[0].values)} steps: {ranges}."
    return Texts(
        cause=case.story, short_caption=case.story, caption=f"{opening} {case.story}", caption_source="checked"
    )


def draw_family(system: System, key: Key) -> tuple[list[Series], list[Item]]:
    kind, random = ladder_kinds()[key.kind], key.random()
    puzzle = kind.puzzle(system, key.level, random)
    origin = {"family": key.id, "domain": system.domain, "scenario": system.name, "split": system.split}
    traits = Traits(group=key.id, **origin, skill=kind.skill, level=key.level, matched=True, checked=True)  # type: ignore[arg-type]
    words = {"question": puzzle.question, "query": json.dumps(puzzle.query)}
    series, items = [], []
    for row, case in enumerate(_siblings(puzzle, key, random)):
        id, recipe = f"{key.id}-{row}", json.dumps({"ladder": LADDER_VERSION, **asdict(key), "sibling": row})
        texts, provenance = _texts(system, case), Provenance(**origin, recipe=recipe)
        series.append(Series(id, case.channels, system.setting, freq=system.freq, texts=texts, provenance=provenance))
        items.append(Item(id, kind.task, kind.name, key.id, (id,), case.target, traits, evidence=case.story, **words))  # type: ignore[arg-type]
    return series, items


def build(design: LadderDesign, number: int) -> Block:
    """One block. It depends only on the design and its number."""
    block, first = Block(), number * BLOCK_SIZE
    for kind, level, turn in islice(design.cells(first), min(BLOCK_SIZE, design.families - first)):
        fitting = [system for system in design.systems if system.form == ladder_kinds()[kind].form]
        system = fitting[(design.seed + zlib.crc32(kind.encode()) + level + turn) % len(fitting)]
        series, items = draw_family(system, Key(system.name, design.seed, kind, level, turn))
        block.series += series
        block.items += [] if design.pairs_only else items
    return block


def regenerate(text: str, systems: Sequence[System]) -> Floats:
    """The readings of a series, as (steps, channels), from its recipe alone."""
    recipe, by_name = json.loads(text), {system.name: system for system in systems}
    if recipe.pop("ladder") != LADDER_VERSION:
        raise InputError(f"This recipe is not one of ladder version {LADDER_VERSION}, which this release has.")
    row, key = recipe.pop("sibling"), Key(**recipe)
    require_known("system", key.system, by_name)
    series, _ = draw_family(by_name[key.system], key)
    return np.column_stack([channel.values for channel in series[row].channels])
