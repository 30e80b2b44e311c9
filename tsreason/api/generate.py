"""`generate`: write a dataset of captioned series and checked items."""

import hashlib
import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

from tsreason.errors import InputError
from tsreason.io.store import blocks
from tsreason.io.store.datasets import read_manifest
from tsreason.options.generation import Sources
from tsreason.options.groups import whole_number
from tsreason.progress import progress
from tsreason.records import Floats
from tsreason.synth.catalogue import Entry
from tsreason.synth.families import GENERATOR_VERSION
from tsreason.synth.mechanism import Mechanism, mechanisms, register_mechanism
from tsreason.tasks import building
from tsreason.tasks.building import Block, Design
from tsreason.tasks.designs import design_of, scenarios_in, systems_in
from tsreason.tasks.kind import Kind, added_kinds, register_kind
from tsreason.tasks.ladder import building as ladder
from tsreason.tasks.ladder.building import LadderDesign

_DESCRIPTION = (
    "Synthetic time series with captions, and questions whose answers follow from the numbers shown. "
    'Open it with `datasets.load_dataset(folder, "series")` or `"items"`, or run `tsreason eval MODEL --data folder`.'
)


@dataclass(frozen=True)
class Generated:
    """A dataset folder. Until every shard has been written it has no fingerprint and no counts."""

    path: Path
    complete: bool
    fingerprint: str
    rows: Mapping[str, int]  # series by role
    items: Mapping[str, int]  # by task
    dropped: Mapping[str, float]  # the share of sets lost, by question kind


def _build(design: Design | LadderDesign, number: int) -> Block:
    return ladder.build(design, number) if isinstance(design, LadderDesign) else building.build(design, number)


def build_in_memory(design: Design | LadderDesign) -> Block:
    """Every block of a small design, as one."""
    whole = Block()
    with progress("Drawing items", design.blocks) as advance:
        for number in range(design.blocks):
            block = _build(design, number)
            whole.series += block.series
            whole.items += block.items
            whole.tried.update(block.tried)
            whole.dropped.update(block.dropped)
            advance(1)
    return whole


def _digest(entries: Sequence[Entry]) -> str:
    return hashlib.sha256(json.dumps([entry.model_dump() for entry in entries]).encode()).hexdigest()[:16]


def _settings(design: Design | LadderDesign) -> dict[str, Any]:
    if isinstance(design, LadderDesign):
        return {**vars(design), "ladder": ladder.LADDER_VERSION, "systems": _digest(design.systems)}
    return {
        **vars(design),
        "added_kinds": [kind.name for kind in added_kinds()] or None,
        "generator": GENERATOR_VERSION,
        "scenarios": _digest(design.scenarios),
    }


def _shard(text: str | None) -> tuple[int, int]:
    match = re.fullmatch(r"\s*(\d+)\s*/\s*(\d+)\s*", text or "0/1")
    if match is None or int(match[1]) >= int(match[2]):
        raise InputError(f"The shard must be i/n with i from 0 to n - 1, such as 0/4, not {text!r}.")
    return int(match[1]), int(match[2])


def _write(
    design: Design | LadderDesign, number: int, out: Path, used: Sequence[Mechanism], added: Sequence[Kind]
) -> None:
    # A worker process has not seen what the caller registered.
    for mechanism in used:
        register_mechanism(mechanism)
    for kind in added:
        register_kind(kind)
    block = _build(design, number)
    blocks.write_block(out, number, block.series, block.items, tried=block.tried, dropped=block.dropped)


def generate(
    series: int | None = None,
    seed: int | None = None,
    *,
    out: str | PathLike[str],
    shard: str | None = None,
    workers: int | None = None,
    **content: Any,
) -> Generated:
    """Write `series` captioned siblings (rounded up to whole families), with items unless `pairs_only`.

    `content` takes the options of `tsreason generate --help`. The same call resumes an unfinished dataset, and a folder
    that holds anything else is refused. Neither `workers` nor `shard` changes the result.
    """
    import joblib

    design, folder, (own, shard_count) = design_of(series=series, seed=seed, **content), Path(out), _shard(shard)
    workers = joblib.cpu_count() if workers is None else whole_number("--workers", workers, 1, 1024)
    settings = _settings(design)
    blocks.begin(folder, settings)
    waiting = [number for number in range(own, design.blocks, shard_count) if not blocks.is_written(folder, number)]
    scenarios = (*design.scenarios, *design.lookalike_forms()) if isinstance(design, Design) else ()
    used = [mechanisms()[name] for name in {scenario.mechanism for scenario in scenarios}]
    pool = joblib.Parallel(max(1, min(workers, len(waiting))), return_as="generator_unordered")
    with progress("Generating", len(waiting)) as advance:
        for _ in pool(joblib.delayed(_write)(design, number, folder, used, added_kinds()) for number in waiting):
            advance(1)
    complete = blocks.finish(folder, design.blocks, settings, _DESCRIPTION)
    facts = read_manifest(folder)
    dropped = {kind: facts["dropped"][kind] / count for kind, count in sorted(facts.get("tried", {}).items())}
    return Generated(
        folder, complete, facts.get("fingerprint", ""), facts.get("rows", {}), facts.get("items", {}), dropped
    )


def regenerate(recipe: str, scenarios: Sources = None, systems: Sources = None) -> Floats:
    """The values of a generated series, from the text in its `recipe` column. A system's are (steps, channels)."""
    if "ladder" in json.loads(recipe):
        return ladder.regenerate(recipe, systems_in(systems))
    return building.regenerate(recipe, scenarios_in(scenarios))
