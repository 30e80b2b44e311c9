"""`author`: a dataset of scenarios that a language model invents and codes."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tsreason.authoring import items
from tsreason.authoring.writing import Workshop
from tsreason.errors import RunError
from tsreason.io.files import write_text
from tsreason.io.store import blocks
from tsreason.llm.protocol import Request
from tsreason.llm.registry import load_model
from tsreason.llm.spending import price_and_budget
from tsreason.options.evaluation import Backend, Spending
from tsreason.options.generation import Authoring
from tsreason.options.groups import require_options, whole_number
from tsreason.progress import progress
from tsreason.records import Prompt
from tsreason.sandbox.process import require_isolation
from tsreason.synth.catalogue import MAX_LENGTH, MIN_LENGTH
from tsreason.synth.families import GENERATOR_VERSION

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


def author(model: object, out: str | Path, **options: Any) -> Authored:
    """Ask a model for scenarios, run their code in isolation, and write the usable ones as a dataset.

    `options` are those of `tsreason author --help`. The same call resumes, and asks nothing twice.
    """
    require_options(options, Authoring, Backend, Spending)
    plan, backend, folder = Authoring.among(options), Backend.among(options), Path(out)
    attempts, seed, split = plan.attempts, plan.seed, plan.split
    length = whole_number("--length", plan.length, MIN_LENGTH, MAX_LENGTH)
    require_isolation()
    writer = load_model(model, backend, *price_and_budget(Spending.among(options)))
    max_tokens, temperature = backend.max_tokens, backend.temperature
    request = Request(
        Prompt.of(""),
        max_tokens=max_tokens or MAX_TOKENS,
        temperature=TEMPERATURE if temperature is None else temperature,
    )
    settings = {"generator": GENERATOR_VERSION, "seed": seed, "attempts": attempts, "length": length, "split": split}
    recorded = {**settings, "model": writer.identity(), "max_tokens": max_tokens, "temperature": temperature}
    blocks.begin(folder, recorded)
    workshop = Workshop(writer, request, folder / "replies", seed, length)
    with progress("Authoring", attempts) as advance:
        workshop.write(attempts, advance)
    write_text(folder / "verdicts.json", json.dumps(workshop.verdicts, indent=1))
    if not workshop.accepted:
        reasons = ", ".join(f"{count} {reason}" for reason, count in workshop.rejected.most_common())
        raise RunError(f"None of {attempts} scenarios was accepted ({reasons}). See {folder / 'verdicts.json'}.")
    block = items.build(workshop.accepted, seed, split)
    tallies = {"rejected": workshop.rejected, "rejected_variants": workshop.rejected_variants}
    blocks.write_block(folder, 0, block.series, block.items, tried=block.tried, dropped=block.dropped, **tallies)
    blocks.finish(folder, 1, recorded, _DESCRIPTION)
    return Authored(folder, attempts, len(workshop.accepted), **tallies)
