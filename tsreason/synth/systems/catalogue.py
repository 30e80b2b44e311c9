"""The catalogue of systems: the schema of each form, and reading and checking their YAML files."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, Field, StringConstraints, model_validator

from tsreason.errors import InputError, require_known
from tsreason.synth.catalogue import Entry, Text, Word, read_entries, require_plain_freq


def _readable_back(name: str) -> str:
    """Replies name channels and faults, in lists whose parts are set apart by punctuation."""
    words = name.split()
    if not (name[0].isalpha() and all(word.replace("-", "").isalnum() for word in words)):
        raise ValueError(f"the name {name!r} must begin with a letter, and hold only letters, digits and hyphens")
    return " ".join(words)


Name = Annotated[
    str, StringConstraints(strip_whitespace=True, min_length=2, max_length=40), AfterValidator(_readable_back)
]
Names = Annotated[tuple[Name, ...], Field(min_length=1, max_length=200)]


class System(Entry):
    name: Word
    form: Word
    domain: Word
    split: Literal["train", "validation", "test"] = "train"
    setting: Text  # a noun phrase: "the response times of the services behind a web shop"
    freq: Text
    unit: Text

    @model_validator(mode="after")
    def _check(self) -> Self:
        require_plain_freq(self.freq)
        name, count = Counter(one.lower().replace("-", " ") for one in ("step", *self.names)).most_common(1)[0]
        if count > 1:
            raise ValueError(f"the name {name!r} is taken, so a reply could not tell the two apart")
        return self

    @property
    def names(self) -> Iterable[str]:
        """All that a reply may have to name."""
        raise NotImplementedError


class Faults(Entry):
    lasting: Name  # raises a part at once, for good
    growing: Name  # builds up, and then stays
    passing: Name  # raises it at once, and ends


class Network(System):
    """Parts that pass their ups and downs on to those in later tiers, after a delay."""

    level: Annotated[float, Field(ge=30, le=1e6)]  # a usual reading; readings are whole numbers
    part: Name  # "service"
    spread: Text  # a sentence: "A slow service slows the services that call it."
    tiers: Annotated[tuple[Names, ...], Field(min_length=2, max_length=6)]  # upstream first
    faults: Faults
    job: Text  # that recurs, and raises a part for one step: "a scheduled job"
    hidden: Text  # moves every part, and is not recorded: "the load on the machines that they share"

    @property
    def names(self) -> Iterable[str]:
        return [*(name for tier in self.tiers for name in tier), *self.faults.model_dump().values()]


class Ring(System):
    """One supply feeds a ring of mains, and a user draws from each junction. Every flow has a meter."""

    level: Annotated[float, Field(ge=30, le=1e6)]  # a usual draw
    period: Annotated[int, Field(ge=6, le=200)]  # steps in a cycle of demand
    supply: Name
    main: Name  # mains are called "main A", "main B" and so on
    users: Names

    @property
    def names(self) -> Iterable[str]:
        return [self.supply, self.main, *self.users]


class Input(Entry):
    name: Name
    unit: Text
    level: Annotated[float, Field(ge=10, le=1e6)]  # a usual value; inputs are whole numbers


class Causes(Entry):
    exchange: Name  # the exchange with the surroundings quickens
    device: Name  # the device weakens
    side: Name  # the side input weakens
    steady: Name  # a steady loss begins


class Zones(System):
    """Stores that a device holds away from their surroundings, above or below: heated rooms, or cold stores."""

    quantity: Text  # "temperature"
    level: Annotated[float, Field(ge=-1e6, le=1e6)]  # a usual reading
    zone: Name  # "room"
    zones: Names
    device: Name  # "heater"
    surroundings: Name
    surroundings_level: Annotated[float, Field(ge=-1e6, le=1e6)]
    side: Input  # works the same way as the device, on every zone
    causes: Causes
    hidden: Text

    @model_validator(mode="after")
    def _check_gap(self) -> Self:
        if abs(self.level - self.surroundings_level) < 1:
            raise ValueError("level and surroundings_level must differ by 1 or more; choose a smaller unit")
        return self

    @property
    def names(self) -> Iterable[str]:
        return [*self.zones, self.device, self.surroundings, self.side.name, *self.causes.model_dump().values()]


class Response(System):
    """Inputs that each add to one output, late, lingering, and with diminishing returns."""

    output: Name
    level: Annotated[float, Field(ge=1000, le=1e9)]  # a usual output; it is a whole number, with fine differences
    period: Annotated[int, Field(ge=4, le=60)]  # steps in its season
    input: Name  # what one of them is called: "medium"
    inputs: Annotated[tuple[Input, ...], Field(min_length=1, max_length=200)]
    limit: Text  # on the output: "the capacity of the warehouse"
    hidden: Text  # also moves the output, and is not recorded: "the mood of the market"

    @property
    def names(self) -> Iterable[str]:
        return [self.output, *(one.name for one in self.inputs)]


FORMS: dict[str, type[System]] = {"network": Network, "ring": Ring, "zones": Zones, "response": Response}


def _system(entry: Any) -> System:
    fields = {str(key).strip().lower(): value for key, value in entry.items()} if isinstance(entry, dict) else {}
    form = str(fields.get("form", "")).strip().lower()
    require_known("form", form, FORMS)
    return FORMS[form].model_validate(entry)


def read_systems(source: Path) -> tuple[System, ...]:
    """The systems of one YAML file, or of all those in a folder."""
    return read_entries(source, "system", _system)


@cache
def bundled_systems() -> tuple[System, ...]:
    return read_systems(Path(str(files("tsreason_generators"))) / "systems")


def numbered(names: Sequence[str]) -> Iterator[str]:
    """The names, and once they run out, the same again as "cache 2" and so on."""
    yield from names
    for round_number in range(2, 1000):
        yield from (name for one in names if (name := f"{one} {round_number}") not in names)
    raise InputError("There are too few names for so many channels.")


def lettered(word: str, count: int) -> list[str]:
    """Such as "main A", and after Z "main AA"."""
    return [f"{word} {chr(ord('A') + number % 26) * (1 + number // 26)}" for number in range(count)]
