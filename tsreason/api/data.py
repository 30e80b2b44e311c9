"""From a command's options to the items that it works on, and to the examples that its prompts show."""

from collections.abc import Sequence
from dataclasses import replace

from tsreason.errors import InputError, tell
from tsreason.io.importers.sources import open_source
from tsreason.io.store.columns import make_dataset
from tsreason.io.store.shards import Sharded, as_one_shard
from tsreason.options.evaluation import Selection, Source, Style
from tsreason.records import Dataset, Question
from tsreason.records.targets.choice import Choice
from tsreason.render import examples
from tsreason.tasks.opening import opened
from tsreason.tasks.selection import Selected, select

EXAMPLE_SERIES, EXAMPLE_LENGTH = 96, 64  # drawn to find few-shot examples for a suite


def open_data(data: Source | None, suite: str | None = None, levels: Sequence[int] | None = None) -> Sharded:
    """A suite of the ladder draws the `levels` that are asked for."""
    if (data is None) == (suite is None):
        raise InputError("Give either --suite, such as quick, or --data with a dataset folder or a file of items.")
    if data is None:
        from tsreason.api.suites import load_suite

        data = load_suite(str(suite), levels)
    return as_one_shard(data) if isinstance(data, Dataset) else open_source(data)


def _in_form(source: Sharded, selection: Selection) -> Sharded:
    return opened(source) if selection.open else source


def source_of(selection: Selection) -> Sharded:
    return _in_form(open_data(selection.data, selection.suite, selection.levels), selection)


def selected_by(selection: Selection) -> Selected:
    source = source_of(selection)
    selected = select(source, selection.tasks, selection.split, selection.limit, selection.kinds, selection.levels)
    if selection.open and not any(part.having(Question) for part in replace(selected, limit=None).parts()):
        raise InputError(
            f"--open needs questions whose answer is a number, a time or a count, and these items of {source.name} "
            "have none. A dataset of generator version 1 has to be generated anew."
        )
    return selected


def choices_of(data: Dataset) -> Dataset:
    """For a page or a tool that can only put options. The user is told of the questions that this leaves out."""
    choices = tuple(data.having(Choice).values())
    if left_out := len(data.having(Question)) - len(choices):
        tell([f"Questions with no options are left out: {left_out:,}."])
    return replace(data, items=choices)


def _generated_examples(selected: Selected, shots: int) -> Dataset:
    """Suites hold the test split alone, so their examples are generated. The ladder's are of its lowest levels."""
    from tsreason.api.generate import build_in_memory
    from tsreason.tasks.designs import design_of

    scored = [item for part in selected.parts() for item in part.items]
    designs = []
    if any(item.traits.level is None for item in scored):
        tasks = ["etiology", "qa", "whatif"]
        designs.append(design_of(series=EXAMPLE_SERIES, split="train", length=EXAMPLE_LENGTH, tasks=tasks))
    if kinds := sorted({item.kind for item in scored if item.traits.level is not None}):
        designs.append(design_of(sets=shots, split="train", levels=[0, 1], kinds=kinds))
    built = [build_in_memory(design) for design in designs]
    series, items = [one for own in built for one in own.series], [one for own in built for one in own.items]
    return make_dataset("the train split", series, items)


def examples_for(selected: Selected, selection: Selection, style: Style) -> examples.Examples:
    if not style.shots:
        if style.examples is not None:
            raise InputError("--examples needs --shots, the number of examples to show.")
        return {}
    pool = selected.source
    if style.examples is not None or selection.suite is not None:
        given = _generated_examples(selected, style.shots) if style.examples is None else style.examples
        pool = _in_form(open_data(given), selection)
    return examples.choose(select(pool, selection.tasks, "train").parts(), pool.name, selected.parts(), style.shots)
