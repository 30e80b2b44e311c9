"""The options that decide what is generated. A suite's YAML file has the same keys."""

from collections.abc import Sequence
from dataclasses import dataclass
from os import PathLike

from tsreason.options.groups import Group, Rule, level_numbers, one_of, option, several, switch, whole
from tsreason.records import SPLITS

Sources = str | PathLike[str] | Sequence[str | PathLike[str]] | None


@dataclass(frozen=True)
class Content(Group):
    title = "What is generated"

    series: int = whole("How many captioned series, in families of four.", 1000, 1, 10**9)
    seed: int = whole("Decides all the content.", 0, 0, 2**63 - 1)
    pairs_only: bool = switch("Series and captions, with no questions.")
    length: Sequence[int | str] | None = several("From 32 to 4096. Default: 64,128,192,256.", "NUMBERS")
    difficulty: Sequence[str] | None = several("Any of easy,medium,hard.")
    tasks: Sequence[str] | None = several("Any of etiology,qa,whatif,forecast.")
    kinds: Sequence[str] | None = several("Only these kinds of item. The ladder's kinds imply --levels 0-9.")
    levels: Sequence[int] | None = level_numbers("Draw the ladder's systems and questions, at these levels.")
    sets: Sequence[int | str] | None = several(
        "Ladder: sets of each kind at level 0, 1 and so on, in place of --series. The last number goes on.", "NUMBERS"
    )
    split: Sequence[str] | None = several("Only scenarios of these splits: train,validation,test.")
    scenarios: Sources = option(Rule("A YAML file or folder, or 'bundled'. Repeat it to combine them.", list[str]))
    systems: Sources = option(Rule("Ladder: a YAML file or folder of systems, or 'bundled'. Repeat it.", list[str]))
    questions: int | None = whole("Questions for each series. Default: every kind.", None, 1, 1000)
    whatif_questions: int | None = whole("Questions for each what-if pair.", None, 1, 1000)


@dataclass(frozen=True)
class Authoring(Group):
    title = "What is written"

    attempts: int = whole("How many scenarios to ask for.", 20, 1, 10_000)
    seed: int = whole("Decides the examples shown, and the seeds that the code is run with.", 0, 0, 2**31 - 1)
    length: int = whole("The number of readings to ask for.", 128)
    split: str = one_of(SPLITS, "The split that the series are marked with.", "train")
