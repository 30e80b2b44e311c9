"""The items that `eval` and `prompts` work on, and the prompter that writes them out."""

from collections.abc import Sequence
from pathlib import Path

from tsreason.errors import InputError
from tsreason.io.importers import sources
from tsreason.io.store.datasets import make_dataset
from tsreason.records import Dataset
from tsreason.render.choices import Prompter, Style

Source = str | Path | Dataset
EXAMPLE_SERIES, EXAMPLE_LENGTH = 96, 64  # drawn to find few-shot examples for a suite


def listed(names: str | Sequence[str] | None) -> list[str] | None:
    """A list as Python takes it. A lone name needs no brackets."""
    return None if names is None else names.split(",") if isinstance(names, str) else list(names)


def load_data(data: Source | None, suite: str | None = None) -> Dataset:
    if (data is None) == (suite is None):
        raise InputError("Give either --suite, such as quick, or --data with a dataset folder or a file of items.")
    if data is None:
        from tsreason.api.suites import load_suite

        return load_suite(str(suite))
    return data if isinstance(data, Dataset) else sources.load(Path(data))


def _generated_examples() -> Dataset:
    """Suites hold the test split alone, so their examples are generated."""
    from tsreason.api.generate import design_of
    from tsreason.tasks.building import build

    design = design_of(EXAMPLE_SERIES, 0, split="train", length=EXAMPLE_LENGTH, tasks=["etiology", "qa", "whatif"])
    blocks = [build(design, number) for number in range(design.blocks)]
    series, items = [one for b in blocks for one in b.series], [one for b in blocks for one in b.items]
    return make_dataset("the train split", series, items)


def prompter_for(
    data: Source | None,
    suite: str | None,
    tasks: Sequence[str] | None,
    split: str | None,
    limit: int | None,
    style: Style,
    examples: Source | None,
) -> Prompter:
    """Its `data` is the selection."""
    from tsreason.tasks.selection import select

    if examples is not None and not style.shots:
        raise InputError("--examples needs --shots, the number of examples to show.")
    pool = whole = load_data(data, suite)
    selected = select(whole, tasks=listed(tasks), split=split, limit=limit)
    if examples is not None:
        pool = load_data(examples)
    elif style.shots and suite is not None:
        pool = _generated_examples()
    return Prompter(selected, style, pool)
