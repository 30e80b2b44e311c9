"""`author`: a dataset of scenarios that a language model invents and codes."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tsreason.api.generate import whole_number
from tsreason.authoring import items
from tsreason.authoring.writing import Workshop
from tsreason.errors import RunError, require_known
from tsreason.io.files import write_text
from tsreason.io.store import shards
from tsreason.llm.protocol import Request
from tsreason.llm.registry import load_model
from tsreason.progress import progress
from tsreason.records import SPLITS, Prompt
from tsreason.sandbox.process import require_isolation
from tsreason.synth.catalogue import MAX_LENGTH, MIN_LENGTH
from tsreason.synth.families import GENERATOR_VERSION

MAX_ATTEMPTS = 10_000
# For a local model. A hosted one gets only what the user set.
MAX_TOKENS, TEMPERATURE = 1024, 0.7

_DESCRIPTION = (
    "Scenarios written by a language model. Captions are model-written, and etiology items are unchecked. "
    "Each series' `recipe` holds the code that made it: that code is untrusted, so do not run it outside a sandbox."
)


@dataclass(frozen=True)
class Authored:
    path: Path
    attempts: int
    accepted: int
    rejected: Mapping[str, int]  # by reason
    rejected_variants: Mapping[str, int]  # their scenarios are kept, without what-if items


def author(
    model: object,
    out: str | Path,
    *,
    attempts: int = 20,
    seed: int = 0,
    length: int = 128,
    split: str = "train",
    max_tokens: int | None = None,
    temperature: float | None = None,
    **options: Any,
) -> Authored:
    """Ask a model for scenarios, run their code in isolation, and write the usable ones as a dataset.

    `options` are those of `evaluate` for the model, such as `base_url`. The same call resumes, and asks nothing twice.
    """
    attempts = whole_number("The number of attempts", attempts, 1, MAX_ATTEMPTS)
    seed = whole_number("The seed", seed, 0, 2**31 - 1)
    length = whole_number("The length", length, MIN_LENGTH, MAX_LENGTH)
    require_known("split", split, SPLITS)
    require_isolation()
    writer, folder = load_model(model, max_tokens=max_tokens, temperature=temperature, **options), Path(out)
    request = Request(
        Prompt("", ""),
        max_tokens=max_tokens or MAX_TOKENS,
        temperature=TEMPERATURE if temperature is None else temperature,
    )
    settings = {"generator": GENERATOR_VERSION, "seed": seed, "attempts": attempts, "length": length, "split": split}
    recorded = {**settings, "model": writer.identity(), "max_tokens": max_tokens, "temperature": temperature}
    shards.begin(folder, recorded)
    workshop = Workshop(writer, request, folder / "replies", seed, length)
    with progress("Authoring", attempts) as advance:
        workshop.write(attempts, advance)
    write_text(folder / "verdicts.json", json.dumps(workshop.verdicts, indent=1))
    if not workshop.accepted:
        reasons = ", ".join(f"{count} {reason}" for reason, count in workshop.rejected.most_common())
        raise RunError(f"None of {attempts} scenarios was accepted ({reasons}). See {folder / 'verdicts.json'}.")
    block = items.build(workshop.accepted, seed, split)
    tallies = {"rejected": workshop.rejected, "rejected_variants": workshop.rejected_variants}
    shards.write_block(folder, 0, block.series, block.items, tried=block.tried, dropped=block.dropped, **tallies)
    shards.finish(folder, 1, recorded, _DESCRIPTION)
    return Authored(folder, attempts, len(workshop.accepted), **tallies)
