"""Drawing a family's plan: its shared setting, and the facts dealt to its four siblings."""

import hashlib
from dataclasses import dataclass
from datetime import datetime, timedelta

import numpy as np
from numpy.typing import NDArray

from tsreason import timeline
from tsreason.records import Floats
from tsreason.synth.catalogue import MIN_CYCLES, PERIOD_RANGE, Cause, Scenario
from tsreason.synth.marks import MARKS
from tsreason.synth.mechanism import mechanisms
from tsreason.synth.seeds import seed_label

SIBLINGS = 4
NOISE = {"easy": 0.55, "medium": 0.8, "hard": 1.1}  # by difficulty
LAST_YEAR = 2024

# The four values of each fact. Times are shares of the length.
_ONSETS = np.array([0.15, 0.29, 0.43, 0.57])
_DURATIONS = np.array([0.105, 0.16, 0.235, 0.345])
_SIZES = np.array([0.85, 1.0, 1.15, 1.3])
_TRENDS = np.array([-1.0, -0.35, 0.35, 1.0])

Steps = NDArray[np.int64]


@dataclass(frozen=True)
class Key:
    """All that is needed to draw a family again."""

    scenario: Scenario
    seed: int
    index: int
    length: int
    difficulty: str
    branch: str = ""  # names a further family at the same index, which shares no random draw with the main one

    @property
    def id(self) -> str:
        return f"s{seed_label(self.seed)}-f{self.index}"

    def random(self, purpose: str) -> np.random.Generator:
        """A stream of its own for each purpose, so that drawing one thing never shifts another."""
        path = "/".join(part for part in (self.scenario.name, self.branch, purpose) if part)
        salt = hashlib.blake2b(path.encode(), digest_size=8).digest()
        entropy = np.random.SeedSequence(self.seed, spawn_key=(self.index, int.from_bytes(salt, "little")))
        return np.random.Generator(np.random.PCG64(entropy))


@dataclass(frozen=True, eq=False)
class Plan:
    """The truth about a family. Arrays hold one value for each sibling."""

    key: Key
    start: str
    causes: tuple[Cause, ...]
    onset: Steps
    duration: Steps
    size: Floats
    period: Steps  # 0 where there is no cycle
    phase: Floats
    trend: Floats
    noise: Floats
    noisy_quarter: Steps | None
    outliers: tuple[tuple[int, ...], ...]  # the steps of stray readings
    level: Floats  # how far the mean is from the typical one, from about -1 to 1
    spread: Floats  # the deviation over the typical one

    def event(self, row: int) -> dict[str, str | int]:
        """What a recipe records of a sibling's cause."""
        return {"mark": self.causes[row].mark, "onset": int(self.onset[row]), "duration": int(self.duration[row])}


def _start(key: Key, random: np.random.Generator) -> str:
    """A start on the calendar's phase zero, early enough for the series to end in the past."""
    scenario = key.scenario
    ends = timeline.times("2000-01-01", scenario.freq, np.array([0, key.length])).astype("datetime64[Y]")
    year, month, day, hour = random.integers([8, len(scenario.months or range(12)), 28, len(scenario.hours)]).tolist()
    year = LAST_YEAR - int(np.diff(ends).astype(int)[0]) - year
    unit = scenario.freq.lstrip("0123456789")
    if unit in ("MS", "QS", "YS"):
        return f"{year:04}-01-01"
    if unit == "W" and scenario.period == 52:
        moment = datetime(year, 1, 7)
    else:
        moment = datetime(year, scenario.months[month] if scenario.months else month + 1, day + 1)
    if unit == "W" or (unit == "D" and scenario.period == 7):
        moment -= timedelta(days=moment.weekday())
    return str(moment.date()) if unit in ("D", "W") else str(moment.replace(hour=scenario.hours[hour]))


def _periods(key: Key, random: np.random.Generator) -> tuple[Steps, Floats]:
    period = key.scenario.period
    if not isinstance(period, tuple):
        return np.full(SIBLINGS, period or 0), np.zeros(SIBLINGS)
    top = min(period[1], key.length // MIN_CYCLES)
    shortest = random.uniform(period[0], top / PERIOD_RANGE)
    values = np.round(shortest * PERIOD_RANGE ** np.linspace(0, 1, SIBLINGS)).astype(np.int64)
    return random.permutation(values), random.random(SIBLINGS)


def _outliers(length: int, counted: bool, random: np.random.Generator) -> tuple[tuple[int, ...], ...]:
    counts = random.permutation(SIBLINGS) + 1 if counted else np.ones(SIBLINGS, np.int64)
    slots = np.linspace(3, length - 4, 10).astype(np.int64)
    steps = slots[:-1] + random.integers(np.maximum(np.diff(slots) - 3, 1))
    if counted:
        return tuple(tuple(sorted(random.permutation(steps)[:count].tolist())) for count in counts)
    return tuple((step,) for step in random.permutation(steps)[:SIBLINGS].tolist())


def draw_plan(key: Key) -> Plan:
    scenario, length, random = key.scenario, key.length, key.random("plan")
    causes = tuple(scenario.causes[i] for i in random.permutation(len(scenario.causes))[:SIBLINGS])
    period, phase = _periods(key, random)
    # A stray reading or a noisy quarter is planted only where it cannot be taken for, or hidden by, a cause's mark.
    plain = all(MARKS[cause.mark].aspect == "level" for cause in causes) and not mechanisms()[scenario.mechanism].bursty
    extra = ("none", "noisy", "outlier", "outliers")[random.integers(4)] if plain and length >= 64 else "none"

    def deal(values: Floats, jitter: float) -> Floats:
        return random.permutation(values + random.uniform(-jitter, jitter) + random.uniform(-jitter, jitter, 4) / 3)

    return Plan(
        key=key,
        start=_start(key, random),
        causes=causes,
        onset=np.round(deal(_ONSETS, 0.025) * length).astype(np.int64),
        duration=np.round(deal(_DURATIONS, 0.01) * length).astype(np.int64),
        size=deal(_SIZES, 0.03),
        period=period,
        phase=phase,
        trend=random.permutation(_TRENDS) * (random.random() < 0.4),
        noise=NOISE[key.difficulty] * np.exp(random.uniform(-0.25, 0.25, SIBLINGS)) * (0.6 if extra == "noisy" else 1),
        noisy_quarter=random.permutation(SIBLINGS) if extra == "noisy" else None,
        outliers=_outliers(length, extra == "outliers", random) if extra.startswith("outlier") else ((),) * SIBLINGS,
        level=random.uniform(-1, 1) + random.uniform(-0.1, 0.1, SIBLINGS),
        spread=np.exp(random.uniform(-0.15, 0.15) + random.uniform(-0.08, 0.08, SIBLINGS)),
    )
