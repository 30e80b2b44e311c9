"""Forecast items: a scenario's ordinary run, bent by an effect that a caption announces."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

import numpy as np

from tsreason.records import DETAILS, Context, Effect, Floats, Item, Series
from tsreason.synth.captions import HISTORY_SHARE, describe_plainly
from tsreason.synth.catalogue import Scenario
from tsreason.synth.events import trend_levers
from tsreason.synth.families import make_series, random_plans
from tsreason.synth.plans import SIBLINGS, Plan
from tsreason.synth.simulation import Job, as_readings, calibrate, simulate
from tsreason.synth.wording import Voice, wordings


@dataclass(frozen=True)
class _Announcer(Voice):
    """Spells times as a notice might: as the series does (style 0), or in words with the day or the month first."""

    style: int = 0

    def when(self, step: int) -> str:
        label = super().when(step)
        if not self.style or len(label) == 4:
            return label
        date = datetime.fromisoformat(label if len(label) > 7 else f"{label}-01")
        month = _MONTHS[date.month - 1]
        if len(label) == 7:
            return f"{month} {date.year}"
        day = f"{date.day} {month} {date.year}" if self.style == 1 else f"{month} {date.day}, {date.year}"
        return f"{label[11:]} on {day}" if len(label) > 10 else day


_MONTHS = "January February March April May June July August September October November December".split()  # noqa: SIM905


@dataclass(frozen=True, eq=False)
class _Stage:
    """What an announcement is drawn from. It holds no value from after the origin."""

    scenario: Scenario
    past: Floats
    length: int
    voice: Voice
    rank: float  # 0, 1/3, 2/3 or 1, dealt to the siblings, so that a sibling's caption is wrong in time
    up: bool  # dealt too, so that it is often wrong in direction
    effect: Effect  # neutral at first; the announcement fills it in

    @property
    def origin(self) -> int:
        return len(self.past)

    @property
    def horizon(self) -> int:
        return self.length - self.origin


@dataclass(frozen=True)
class _Announcement:
    short: str
    long: str
    numbers: str
    affected: range  # steps of the series


def _two_figures(number: float, decimals: int) -> float:
    return max(round(float(f"{number:.2g}"), decimals), 10.0**-decimals)


def _room(stage: _Stage, up: bool) -> float:
    low, high = stage.scenario.limits
    return float(high - stage.past.max() if up else stage.past.min() - low)


def _event(stage: _Stage, first: int, last: int) -> tuple[str, str, str]:
    """Apply a passing event to some steps. Returns its name, and its size without and with a number."""
    scenario, voice, random, steps = stage.scenario, stage.voice, stage.voice.random, slice(first, last + 1)
    wanted = float(stage.past.std()) * random.uniform(2.5, 5)
    up = stage.up
    if scenario.spread is not None and _room(stage, up) < min(wanted, _room(stage, not up)):
        up = not up
    elif scenario.spread is None and _room(stage, True) < 2 * stage.past.max():
        up = False
    way, name = "up" if up else "down", scenario.notices.up if up else scenario.notices.down
    vague = voice.phrase(f"vague-{way}")
    if scenario.spread is not None:
        amount = _two_figures(max(min(wanted, 0.9 * _room(stage, up)), wanted / 3), scenario.decimals)
        stage.effect.shift[steps] = amount if up else -amount
        return name, vague, voice.phrase(f"amount-{way}", amount=voice.amount(amount))
    if not up and scenario.notices.stop and scenario.limits[0] == 0 and random.random() < 0.4:
        stage.effect.scale[steps] = 0
        return scenario.notices.stop, vague, voice.phrase("zero")
    if up and random.random() < 0.3:
        stage.effect.scale[steps] = times = float(random.choice([1.5, 2, 2.5, 3]))
        return name, vague, voice.phrase("multiple", times=f"{times:g}")
    percent = 5 * int(random.integers(6, 21 if up else 16))
    stage.effect.scale[steps] = 1 + (percent if up else -percent) / 100
    return name, vague, voice.phrase(f"percent-{way}", percent=percent)


def _announce_event(stage: _Stage, slot: str, first: int, last: int, affected: range) -> _Announcement:
    voice = stage.voice
    name, vague, size = _event(stage, first, last)
    times = {"first": voice.when(first), "last": voice.when(last), "at_first": voice.at(first)}
    facts = {"event": name, "window": voice.phrase("window", span=voice.span(last - first + 1), **times), **times}
    texts = [voice.sentence(slot, size=text, **facts) for text in (vague, size)]
    return _Announcement(voice.sentence(f"{slot}-short", event=name), texts[0], texts[1], affected)


def _scheduled(stage: _Stage) -> _Announcement:
    first = stage.origin + round((0.05 + 0.5 * stage.rank) * stage.horizon)
    last = min(first + max(round(stage.voice.random.uniform(0.2, 0.4) * stage.horizon), 2), stage.length) - 1
    return _announce_event(stage, "scheduled", first, last, range(first, last + 1))


def _one_off(stage: _Stage) -> _Announcement:
    last = stage.origin - 1 - round(0.06 * stage.rank * stage.origin)
    first = last - max(round(stage.voice.random.uniform(0.1, 0.25) * stage.origin), 2)
    return _announce_event(stage, "one-off", first, last, range(stage.origin, stage.length))


def _temporary(stage: _Stage) -> _Announcement:
    first = stage.origin - round(stage.voice.random.uniform(0.15, 0.4) * stage.origin)
    last = stage.origin + round((0.1 + 0.5 * stage.rank) * stage.horizon)
    return _announce_event(stage, "temporary", first, last, range(last + 1, stage.length))


def _bound(stage: _Stage) -> _Announcement:
    voice, first = stage.voice, stage.origin + round(0.4 * stage.rank * stage.horizon)
    recent, share = stage.past[-stage.origin // 2 :], voice.random.uniform(0.1, 0.4)
    floor = stage.up and _room(stage, False) > 0  # nothing props up a series that rests at its lower bound
    bottom, top = np.quantile(recent, [0.02, 0.98])
    limit = round(float(top - share * (top - bottom) if floor else bottom + share * (top - bottom)), voice.decimals)
    (stage.effect.lower if floor else stage.effect.upper)[first:] = limit
    facts = {"first": voice.when(first), "at_first": voice.at(first), "bound": "a minimum" if floor else "a maximum"}
    short, long = voice.sentence("bound-short", **facts), voice.sentence("bound-long", **facts)
    numbers = voice.sentence("floor" if floor else "cap", limit=voice.value(limit), **facts)
    return _Announcement(short, long, numbers, range(first, stage.length))


def _long_cycle(stage: _Stage) -> _Announcement:
    voice, scenario = stage.voice, stage.scenario
    period = round((1.1 + 0.4 * stage.rank) * stage.origin)
    # The wave turns near the origin, so that the history points the wrong way.
    peak = round(stage.origin * voice.random.uniform(0.88, 1)) - (0 if stage.up else period // 2)
    wave = np.cos(2 * np.pi * (np.arange(stage.length) - peak) / period)
    if scenario.spread is None:
        share = min(voice.random.uniform(0.3, 0.6), _room(stage, True) / stage.past.max())
        percent = max(5 * int(20 * share), 5)
        stage.effect.scale[:], swing = 1 + percent / 100 * wave, f"{percent}%"
    else:
        wanted = float(stage.past.std()) * voice.random.uniform(2.5, 4)
        room = 0.9 * min(_room(stage, True), _room(stage, False))
        amount = _two_figures(max(min(wanted, room), wanted / 4), scenario.decimals)
        stage.effect.shift[:], swing = amount * wave, voice.amount(amount)
    facts = {"span": voice.span(period), "at_peak": voice.at(peak), "swing": swing}
    short, long, numbers = (voice.sentence(f"long-cycle{end}", **facts) for end in ("-short", "-long", ""))
    return _Announcement(short, long, numbers, range(stage.origin, stage.length))


def filler(voice: Voice, origin: int, size: int) -> str:
    """True and useless sentences, as near to `size` characters as they come."""
    number = int(voice.random.integers(2, origin))
    facts = {"at_start": voice.at(0), "count": origin, "gap": voice.span(1), "unit": voice.unit}
    sentences = [
        text.format(number=number, when=voice.when(number - 1), **facts) for text in wordings("irrelevant", voice.split)
    ]
    subsets = (np.arange(1, 2 ** len(sentences))[:, None] >> np.arange(len(sentences))) & 1
    chosen = subsets[np.abs(subsets @ [len(text) + 1 for text in sentences] - 1 - size).argmin()]
    return " ".join(sentences[position] for position in voice.random.permutation(np.flatnonzero(chosen)))


def _irrelevant(stage: _Stage) -> _Announcement:
    short, long, numbers = (
        filler(stage.voice, stage.origin, round(size * (1 + stage.rank / 2))) for size in (40, 80, 110)
    )
    return _Announcement(short, long, numbers, range(0))


CONTEXTS: dict[str, Callable[[_Stage], _Announcement]] = {
    "scheduled": _scheduled,
    "temporary": _temporary,
    "bound": _bound,
    "one-off": _one_off,
    "long-cycle": _long_cycle,
    "irrelevant": _irrelevant,
}


def _family(plan: Plan, raw: Floats) -> list[tuple[Series, Item]]:
    key, scenario, random = plan.key, plan.key.scenario, plan.key.random("announcements")
    kind, origin = list(CONTEXTS)[key.index % len(CONTEXTS)], int(HISTORY_SHARE * key.length)
    # Calibrated on the history alone, so that its mean and spread say nothing of the future.
    usual = calibrate(plan, raw[:, :origin], even=False, narrow=0.6)(raw)
    ranks, ups = random.permutation(SIBLINGS) / (SIBLINGS - 1), random.permutation(SIBLINGS) % 2
    style = int(random.integers(3))
    voice = _Announcer(scenario.split, scenario.unit, plan.start, scenario.freq, scenario.decimals, random, style)
    metadata = voice.sentence("metadata", setting=scenario.setting, unit=voice.unit, step=voice.step)
    drawn = []
    for row in range(SIBLINGS):
        effect = Effect(*(np.full(key.length, neutral) for neutral in (1.0, 0.0, -np.inf, np.inf)))
        stage = _Stage(scenario, usual[row, :origin], key.length, voice, float(ranks[row]), bool(ups[row]), effect)
        told = CONTEXTS[kind](stage)
        effect.scale.round(6, out=effect.scale)  # so that the stored text is the same on every processor
        effect.shift.round(scenario.decimals + 2, out=effect.shift)
        values = as_readings(scenario, np.clip(effect.scale * usual[row] + effect.shift, effect.lower, effect.upper))
        captions = dict(zip(DETAILS, (metadata, told.short, told.long, told.numbers), strict=True))
        context = Context(
            origin=origin,
            horizon=key.length - origin,
            season=int(plan.period[row]) or 1,
            captions=captions,
            placebos={detail: filler(stage.voice, stage.origin, len(text)) for detail, text in captions.items()},
            affected=tuple(step - origin for step in told.affected),
            effect=effect,
        )
        texts = describe_plainly(plan, values, voice, f"{kind.capitalize()} context", told.numbers, told.numbers)
        drawn.append((make_series(plan, "forecast", "forecast", row, values, texts), context))
    return [
        (series, forecast_item(series, kind, key.difficulty, replace(context, swapped=drawn[row - 1][1].captions)))
        for row, (series, context) in enumerate(drawn)
    ]


def forecast_item(series: Series, kind: str, difficulty: str, context: Context) -> Item:
    return Item(
        id=f"{series.id}-ahead",
        task="forecast",
        kind=kind,
        set_id=f"{series.family}-ahead",
        series_ids=(series.id,),
        group=series.scenario,
        family=series.family,
        domain=series.domain,
        scenario=series.scenario,
        split=series.split,
        skill="forecasting",
        difficulty=difficulty,
        context=context,
    )


def forecast_items(plans: Sequence[Plan]) -> list[list[tuple[Series, Item]]]:
    """Four series and their items for each plan."""
    raw = simulate([Job(plan, "forecast", dict(trend_levers(plan))) for plan in plans])
    return [_family(plan, output) for plan, output in zip(plans, raw, strict=True)]


def draw(
    count: int, seed: int, split: str, lengths: Sequence[int] = (64, 128, 192, 256)
) -> Iterator[tuple[Series, Item]]:
    """Forecast items from the bundled scenarios of one split, for training and validating forecasters."""
    plans, chunk = random_plans(count, lengths, seed, split), 512
    for start in range(0, len(plans), chunk):
        pairs = [pair for family in forecast_items(plans[start : start + chunk]) for pair in family]
        yield from pairs[: count - start * SIBLINGS]
