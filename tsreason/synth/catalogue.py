"""The scenario catalogue: its schema, and reading and checking its YAML files."""

from collections import Counter
from collections.abc import Callable, Iterable
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Annotated, Any, Literal, Protocol, Self, TypeVar

from pydantic import BaseModel, ConfigDict, Field, StringConstraints, ValidationError, field_validator, model_validator

from tsreason import timeline
from tsreason.errors import InputError, require_known
from tsreason.io.text import read_yaml
from tsreason.synth.marks import MARKS, Shape
from tsreason.synth.mechanism import COMMON_LEVERS, mechanisms

MIN_LENGTH, MAX_LENGTH = 32, 4096
MIN_CYCLES = 7  # with fewer, an event cannot be told from the cycle
LOOKALIKE_CYCLES = 32  # four stretches of four cycles, with time to settle before and after each
OFFSET = "offset"  # a lever of lookalikes alone: it adds a fixed amount to the readings
PERIOD_RANGE = 2.0  # the longest of a family's four periods over the shortest, at least
_WEAKEST_FALL, _WEAKEST_RISE = 0.9, 1.1  # an influence nearer to 1 is lost in noise and rounding
_SUFFIXES = (".yaml", ".yml")
_LONGEST = {"YS": 128, "QS": 256, "MS": 512, "W": 1024}

Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=400)]
Word = Annotated[str, StringConstraints(strip_whitespace=True, to_lower=True, min_length=1, max_length=80)]
Factor = Annotated[float, Field(gt=0, le=1000)]
Decimals = Annotated[int, Field(ge=0, le=6)]
Hours = Annotated[tuple[Annotated[int, Field(ge=0, le=23)], ...], Field(min_length=1)]
Length = Annotated[int, Field(ge=MIN_LENGTH, le=MAX_LENGTH)]


class Named(Protocol):
    @property
    def name(self) -> str: ...


E = TypeVar("E", bound=Named)


def require_plain_freq(freq: str) -> None:
    if not timeline.is_plain(freq):
        raise ValueError(f"freq {freq!r} must be s, min, h, D, W, MS, QS or YS, with an optional count")


class Entry(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _any_case(cls, entry: Any) -> Any:
        return {str(key).strip().lower(): value for key, value in entry.items()} if isinstance(entry, dict) else entry

    @field_validator("split", "shape", "pace", "swings", "only", mode="before", check_fields=False)
    @classmethod
    def _lower(cls, word: Any) -> Any:
        return word.strip().lower() if isinstance(word, str) else word


class Cause(Entry):
    title: Text  # up to three words
    text: Text  # a clause in the present tense: "a window is left open for a while, then shut"
    mark: Word
    why: Text  # why a reader would expect that mark
    lever: Word = "sensor"
    change: Factor = 1.0  # what the lever is multiplied by, at a middling size
    shape: Shape | None = None  # of the lever over time, where the dynamics turn it into another

    @model_validator(mode="after")
    def _check(self) -> Self:
        require_known("mark", self.mark, MARKS)
        if len(self.title.split()) > 3:
            raise ValueError("a title has at most three words")
        if MARKS[self.mark].aspect != "fault" and self.change == 1:
            raise ValueError(f"the mark {self.mark!r} needs a change other than 1")
        return self


class Input(Entry):
    """The lever that what-if twins and slow trends move."""

    name: Text  # "the thermostat setting"
    lever: Word
    change: Annotated[float, Field(gt=1, le=1000)]  # a factor with a plain effect; it is used both ways


class Notices(Entry):
    """Passing events that can be announced in advance, as singular noun phrases, for forecast captions."""

    up: Text
    down: Text
    stop: Text | None = None  # one that takes the readings to zero


class Influence(Entry):
    """A passing event that moves a lever. Forecast captions name it, and never say how far it moves the readings."""

    event: Text  # a singular noun phrase: "a leafleting drive"
    lever: Word
    change: Factor  # what the lever is multiplied by, at full strength

    @model_validator(mode="after")
    def _check(self) -> Self:
        if _WEAKEST_FALL < self.change < _WEAKEST_RISE:
            raise ValueError(f"to be seen, a change must be at most {_WEAKEST_FALL} or at least {_WEAKEST_RISE}")
        return self


class Effort(Influence):
    """An event that comes in amounts, which its sources add up to."""

    sources: Text  # a plural noun: "promoters"
    each: Annotated[int, Field(gt=0, multiple_of=4)]  # a typical source's amount; a quarter of it is a whole number
    unit: Text  # "leaflets a day"


class Rule(Influence):
    """An event that is in force whenever another quantity is above a limit."""

    gauge: Text  # "the river level"
    limit: Annotated[float, Field(ge=1)]
    unit: Text

    @property
    def decimals(self) -> int:
        """Enough to tell a near miss from the limit."""
        return 1 if self.limit < 10 else 0

    @model_validator(mode="after")
    def _check_limit(self) -> Self:
        if self.limit != round(self.limit, self.decimals):
            raise ValueError("a limit has at most one decimal, and none from 10 up")
        return self


class Influences(Entry):
    """The words and levers of the forecast captions whose effect has to be inferred."""

    site: Text  # with its preposition: "at the station café"
    elsewhere: tuple[Text, Text]  # its peers, with no bearing on it. Placebos use them, so word them alike.
    aside: Text  # a quantity that has none either: "the price of dishwasher tablets"
    effort: Effort
    rule: Rule

    @model_validator(mode="after")
    def _check(self) -> Self:
        if len({" ".join(site.casefold().split()) for site in (self.site, *self.elsewhere)}) < 3:
            raise ValueError("the site and the two under elsewhere must all differ")
        return self


class Lookalike(Entry):
    """One of four causes that move the level alike. `pace` and `swings` are what an expert would expect of it."""

    text: Text  # a clause with no word on direction or duration: "the size of each dose is changed"
    lever: Word
    pace: Literal["sudden", "gradual"]  # of the move to the new level, and back
    swings: Literal["same", "scaled"]  # whether the cycle keeps its size, or grows and shrinks with the level
    why: Text

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.lever in (OFFSET, "sensor") and self.pace != "sudden":
            raise ValueError(f"the lever {self.lever!r} acts on the readings, so its pace is sudden")
        return self


class Lookalikes(Entry):
    """Four causes that only the dynamics tell apart, and a form of the scenario that is slow enough to show them."""

    law: Text  # sentences on how the system works, which the question repeats
    causes: Annotated[tuple[Lookalike, ...], Field(min_length=4, max_length=4)]
    only: Literal["up", "down"] | None = None  # where the causes cannot move the level both ways
    # The rest take the place of the scenario's own fields.
    period: Annotated[int, Field(ge=2)]
    params: dict[str, float] | None = None
    mechanism: Word | None = None
    setting: Text | None = None
    freq: Text | None = None
    level: Annotated[float, Field(gt=0)] | None = None
    decimals: Decimals | None = None
    noise: Factor | None = None
    hours: Hours | None = None
    max_length: Length | None = None

    @model_validator(mode="after")
    def _check(self) -> Self:
        if len({(cause.pace, cause.swings) for cause in self.causes}) < len(self.causes):
            raise ValueError("each lookalike must differ from the others in pace or in swings")
        return self


class Scenario(Entry):
    name: Word
    domain: Word
    split: Literal["train", "validation", "test"] = "train"
    setting: Text  # a noun phrase: "the air temperature in a heated classroom"
    unit: Text
    freq: Text
    mechanism: Word
    params: dict[str, float] = {}
    period: Annotated[int, Field(ge=4)] | tuple[Annotated[int, Field(ge=4)], int] | None = None  # fixed, or a range
    level: float  # the typical mean
    spread: Annotated[float, Field(gt=0)] | None = None  # the typical deviation; without it, zero is a true zero
    decimals: Decimals = 1
    bounds: tuple[float | None, float | None] = (None, None)
    noise: Factor = 1.0
    months: Annotated[tuple[Annotated[int, Field(ge=1, le=12)], ...], Field(min_length=1)] | None = None  # of the start
    hours: Hours = (0,)  # of the start
    min_length: Annotated[int, Field(ge=MIN_LENGTH)] = MIN_LENGTH
    max_length: Length | None = None
    input: Input
    notices: Notices
    causes: Annotated[tuple[Cause, ...], Field(min_length=4)]
    lookalikes: Lookalikes | None = None
    influences: Influences | None = None

    @model_validator(mode="after")
    def _check(self) -> Self:
        self._check_running([self.input.lever, *(cause.lever for cause in self.causes)])
        if len({cause.mark for cause in self.causes}) < len(self.causes):
            raise ValueError("each cause must leave a different mark")
        if not self.lengths:
            raise ValueError(f"no length up to the maximum holds {MIN_CYCLES} cycles and the minimum length")
        if self.influences:
            self._check_running([self.influences.effort.lever, self.influences.rule.lever])
        if self.lookalikes:
            form = self.lookalike_form()
            form._check_running([cause.lever for cause in self.lookalikes.causes if cause.lever != OFFSET])
            if form.level <= 0:
                raise ValueError("lookalikes need a level above zero")
            if not form.lengths:
                raise ValueError(f"no length up to the maximum holds the {LOOKALIKE_CYCLES} cycles of the lookalikes")
        return self

    def _check_running(self, levers: Iterable[str]) -> None:
        """That the mechanism can run as this scenario says, with these levers."""
        require_known("mechanism", self.mechanism, mechanisms())
        mechanism = mechanisms()[self.mechanism]
        require_plain_freq(self.freq)
        for name in self.params:
            require_known("parameter", name, mechanism.params)
        for lever in levers:
            require_known("lever", lever, (*mechanism.levers, *COMMON_LEVERS))
        if self.period is None and (mechanism.cycle == "always" or "cycle" in self.aspects):
            raise ValueError("this mechanism or one of these marks needs a period")
        if self.period is not None and mechanism.cycle == "never":
            raise ValueError(f"{self.mechanism} takes no period")
        if isinstance(self.period, tuple) and self.period[1] < PERIOD_RANGE * self.period[0]:
            raise ValueError("the top of a range of periods must be at least twice the bottom")
        if self.spread is None and self.level <= 0:
            raise ValueError("a level of zero or less needs a spread")
        low, high = self.limits
        if not low < self.level < high:
            raise ValueError("the level must lie between the bounds")

    def lookalike_form(self) -> Self:
        """The scenario as its lookalikes are drawn."""
        assert self.lookalikes is not None
        own = self.lookalikes.model_dump(exclude={"law", "causes", "only"}, exclude_none=True)
        return self.model_copy(update={**own, "min_length": LOOKALIKE_CYCLES * self.lookalikes.period})

    @property
    def aspects(self) -> set[str]:
        return {MARKS[cause.mark].aspect for cause in self.causes}

    @property
    def limits(self) -> tuple[float, float]:
        low, high = self.bounds
        floor = 0.0 if self.spread is None else -float("inf")
        return floor if low is None else low, float("inf") if high is None else high

    @property
    def lengths(self) -> range:
        """The numbers of readings that this scenario can be drawn at."""
        longest_period = PERIOD_RANGE * self.period[0] if isinstance(self.period, tuple) else self.period or 0
        longest = self.max_length or _LONGEST.get(self.freq, MAX_LENGTH)
        return range(max(self.min_length, int(MIN_CYCLES * longest_period)), longest + 1)


def _read_file(path: Path, noun: str, parse: Callable[[Any], E]) -> Iterable[E]:
    content = read_yaml(path)
    content = {str(key).lower(): value for key, value in content.items()} if isinstance(content, dict) else {}
    if not isinstance(content.get(f"{noun}s"), list):
        raise InputError(f"{path} must hold a list under '{noun}s'.")
    for position, entry in enumerate(content[f"{noun}s"], 1):
        name = entry.get("name", position) if isinstance(entry, dict) else position
        try:
            yield parse({"domain": content.get("domain", path.stem), **entry} if isinstance(entry, dict) else entry)
        except ValidationError as error:
            first = error.errors()[0]
            place = ", ".join([f"{noun} {name}", *map(str, first["loc"])])
            raise InputError(f"{path}, {place}: {first['msg'].removeprefix('Value error, ')}") from error
        except InputError as error:
            raise InputError(f"{path}, {noun} {name}: {error}") from error


def read_entries(source: Path, noun: str, parse: Callable[[Any], E]) -> tuple[E, ...]:
    """The scenarios or systems of one YAML file, or of all those in a folder."""
    if not source.exists():
        raise InputError(f"There is no {noun} file or folder at {source}.")
    paths = [source] if source.is_file() else sorted(p for p in source.iterdir() if p.suffix.lower() in _SUFFIXES)
    entries = tuple(entry for path in paths for entry in _read_file(path, noun, parse))
    if not entries:
        raise InputError(f"{source} holds no {noun}s.")
    name, count = Counter(entry.name for entry in entries).most_common(1)[0]
    if count > 1:
        raise InputError(f"{source} has {count} {noun}s named {name!r}.")
    return entries


def read_catalogue(source: Path) -> tuple[Scenario, ...]:
    return read_entries(source, "scenario", Scenario.model_validate)


@cache
def bundled_catalogue() -> tuple[Scenario, ...]:
    return read_catalogue(Path(str(files("tsreason_generators"))))
