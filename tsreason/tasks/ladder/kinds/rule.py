"""By what rule does each controller switch?"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tsreason.gaps import interpolated
from tsreason.records import Channel, Floats
from tsreason.records.targets.findings import Findings, Part
from tsreason.records.targets.number import Number
from tsreason.synth.systems import zones
from tsreason.synth.systems.catalogue import Zones, lettered
from tsreason.synth.systems.levels import Level
from tsreason.tasks.ladder.fitting.switches import Signal, best_rule, possible_signals, zones_served
from tsreason.tasks.ladder.kind import Case, LadderKind, Puzzle, Query, Random, Table, Working, whole_numbers
from tsreason.tasks.ladder.wording import a, paragraphs

LEAD = 20  # steps before the record
FULL_POWER = 2.2  # left on, a device would hold its zone at this many times the usual gap
BY_HAND = 0.02  # the chance that a device is switched by hand at a step


def pose_plain(system: Zones, random: Random) -> Puzzle:
    zone, way = str(random.choice(system.zones)), 1 if system.level > system.surroundings_level else -1

    def draw(random: Random) -> Case:
        limit, step = round(system.level) + int(random.integers(-2, 9)), int(random.integers(3, 7))
        values = limit - way * np.abs(np.arange(1, 9) - step)
        story = f"The {system.device} switches off at {limit}, which {zone} reaches at step {step}."
        return Case((whole_numbers(values, zone, system.unit),), Number(limit, 0), story)

    question = (
        f"The {system.device} switches off when the {system.quantity} reaches a limit, so that is the "
        f"{'highest' if way > 0 else 'lowest'} reading. What is the limit?"
    )
    return Puzzle(question, {"way": way}, draw)


def observe_plain(table: Table, query: Query) -> Working:
    [values] = table.values()
    turn = int((query["way"] * values).argmax())
    return Working([f"The readings turn at step {turn + 1}, where they are {values[turn]:g}."], float(values[turn]))


class Freedom(NamedTuple):
    """What a level leaves open about a rule."""

    longest_delay: int
    longest_window: int
    any_zone: bool
    other_zones: int
    may_be_relative: bool
    by_hand: bool

    @classmethod
    def of(cls, level: Level) -> "Freedom":
        delay, window = min(max(2 * level.number - 4, 0), 3), min(max(level.number - 2, 1), 4)
        others = level.is_subtle + level.is_entangled
        return cls(delay, window, not level.is_spelled_out, others, level.is_entangled, level.is_subtle)


def _question(system: Zones, free: Freedom, way: int, blur: float, level: Level) -> str:
    device, zone, quantity = system.device, system.zone, system.quantity
    on, off = ("at or below", "at or above")[::way]
    signal = f"the {quantity} of its {zone}"
    if free.other_zones == 2:
        signal = f"half the {quantity} of its own {zone}, plus a quarter of each of two others, also undocumented"
    elif free.other_zones:
        signal = f"the mean {quantity} of its own {zone} and one other {zone}, which is not documented either"
    return paragraphs(
        f"Each {device} is on (1) or off (0), and serves one {zone}"
        + (", but which one is not documented." if free.any_zone else ", whose column comes just before its own."),
        f"Its controller watches a signal: {signal}.",
        f"Some controllers subtract {system.surroundings} from that, and their thresholds are for the difference."
        * free.may_be_relative,
        f"It averages the signal over a window of its own, of the last 1 to {free.longest_window} readings."
        * (free.longest_window > 1),
        f"It switches on when the signal is {on} its on threshold, and off when it is {off} its off threshold. "
        "In between it stays as it was.",
        f"The switch shows in the table after a delay of its own, of 0 to {free.longest_delay} steps. With a delay of "
        "0, it shows on the row of the latest reading that was used."
        if free.longest_delay
        else "The switch shows on the same row as the reading that caused it.",
        f"Now and then, someone flips {a(device)} by hand. That shows at once, and from the next row on the "
        "controller goes on from that state, with the signal of as many steps before as its delay." * free.by_hand,
        f"What a controller sees is its signal plus fresh noise at every step, with a standard deviation of {blur:g}."
        * (blur > 0),
        "NaN marks a reading that the controllers saw but the log lost." * level.is_rough,
        f"What are each {device}'s two thresholds{', and its delay' * bool(free.longest_delay)}?",
    )


def _blends(names: Sequence[str], signals: Sequence[Signal]) -> Floats:
    """(zones, controllers): the weight of each zone in each signal."""
    others = np.array([[name in (one.others or [one.zone]) for one in signals] for name in names])
    return (np.eye(len(names)) + others / others.sum(axis=0)) / 2


def _levels_wanted(names: Sequence[str], signals: Sequence[Signal], random: Random) -> Floats:
    """Of each signal, in usual gaps. Controllers that share zones must agree, or one of them would never switch."""
    match len(signals[0].others):
        case 0:
            return 1 + random.uniform(-0.3, 0.3, len(names))
        case 1:
            return random.uniform(0.85, 1.15) * (1 + random.uniform(-0.04, 0.04, len(names)))
        case _:  # zones are kept at unlike levels, so the thresholds depend on which of them are watched
            return random.uniform(0.65, 1.35, len(names)) @ _blends(names, signals)


def _controllers(
    names: Sequence[str],
    signals: Sequence[Signal],
    on: Floats,
    off: Floats,
    outside: Floats,
    blurs: Floats,
    flips: np.ndarray,
) -> zones.Control:
    """One for each zone. Until they have `LEAD` readings to go on, the devices idle."""
    ages, way = np.arange(LEAD)[::-1], np.sign(off - on)
    in_time = np.array([((ages >= one.delay) & (ages < one.delay + one.window)) / one.window for one in signals]).T
    blends, relative = _blends(names, signals), np.array([bool(one.less) for one in signals])
    state = np.zeros(len(names), dtype=bool)

    def control(step: int, readings: Floats) -> Floats:
        if step < LEAD - 1:
            return np.full(len(names), 1 / FULL_POWER)
        recent = slice(step + 1 - LEAD, step + 1)
        means = readings[recent] @ blends
        signal = (in_time * means).sum(axis=0) - relative * (outside[recent] @ in_time) + blurs[step]
        state[:] = np.where(state, way * (signal - off) < -1e-9, way * (signal - on) < 1e-9) ^ flips[step]
        return 1.0 * state

    return control


def pose(system: Zones, level: Level, random: Random) -> Puzzle:
    layout, free = zones.draw_layout(system, max(1, level.number - 1), random, fineness=150), Freedom.of(level)
    names, count, gap, way = layout.names, len(layout.names), layout.gap, int(np.sign(layout.gap))
    devices, steps = tuple(lettered(system.device, count)), LEAD + level.rows
    # Control is tighter at higher levels. Bands, noise and tolerances are shares of this reach.
    reach = abs(gap) * level.fading(0.8, 0.4)
    pace = reach / abs(gap) * level.fading(0.1, 0.09)
    tolerance = float(layout.rounded(np.array(reach * level.fading(0.08, 0.034, keep=0.6))))
    blur_share = min(0.007 * (level.number - 2), 0.04) if level.is_entangled else 0.021 * level.is_subtle
    blur = float(f"{reach * blur_share:.2g}")
    parts: tuple[Part, ...] = (Part(system.device, devices), *(Part(n, tolerance=tolerance) for n in ("on", "off")))
    parts += (Part("delay"),) * bool(free.longest_delay)

    def draw_signal(zone: int, random: Random) -> Signal:
        rest = [*names[zone + 1 :], *names[:zone]]
        others = tuple(rest.pop(random.integers(len(rest))) for _ in range(free.other_zones))
        less = system.surroundings if free.may_be_relative and random.random() < 0.5 else ""
        window, delay = random.integers([1, 0], [free.longest_window + 1, free.longest_delay + 1]).tolist()
        return Signal(names[zone], others, less, window, delay)

    def draw(random: Random) -> Case:
        outside = zones.draw_surroundings(layout, steps, 0.15 * reach / abs(gap), 24, random)
        signals = [draw_signal(zone, random) for zone in range(count)]
        middle = gap * _levels_wanted(names, signals, random)
        middle += [0 if signal.less else system.surroundings_level for signal in signals]
        band = (0.06, 0.12) if free.other_zones else (0.08, 0.22)
        on, off = (layout.rounded(middle + side * way * reach * random.uniform(*band, count)) for side in (-1, 1))
        flips = free.by_hand & (random.random((steps, count)) < BY_HAND)
        noise = reach * min(0.018 * level.number, 0.115) * level.shocks(random, steps, count)
        laws = zones.Laws(np.full((steps, count), pace), np.full((steps, count), pace * FULL_POWER * gap), noise)
        control = _controllers(names, signals, on, off, outside, blur * random.standard_normal((steps, count)), flips)
        values, settings = (part[LEAD:] for part in zones.simulate(layout, laws, outside, control))

        wiring = dict(zip(devices, random.permutation(count) if free.any_zone else range(count), strict=True))
        own = zip(names, level.with_gaps(values, random).T, strict=True)
        measured = [Channel(column, name, system.unit, layout.decimals) for name, column in own]
        switches = [Channel(settings[:, zone], name, "1 is on", 0) for name, zone in wiring.items()]
        readings = [one for pair in zip(measured, switches, strict=True) for one in pair]
        if free.any_zone:
            readings = [
                Channel(outside[LEAD:], system.surroundings, system.unit, layout.decimals),
                *measured,
                *switches,
            ]
        rules = [(name, float(on[at]), float(off[at]), signals[at].delay)[: len(parts)] for name, at in wiring.items()]
        told = [f"{name} watches {signals[at]}: on at {on[at]:g}, off at {off[at]:g}" for name, at in wiring.items()]
        return Case(tuple(readings), Findings(tuple(rules), parts), f"The rules: {'; '.join(told)}.")

    facts = {
        "zones": names,
        "devices": devices,
        "outside": system.surroundings,
        "way": way,
        "blur": blur,
        **free._asdict(),
    }
    return Puzzle(_question(system, free, way, blur, level), facts, draw)


def observe(table: Table, query: Query) -> Working:
    table, way = {name: interpolated(values) for name, values in table.items()}, query["way"]
    rows = np.arange(max(query["longest_delay"] + query["longest_window"] - 1, 1), len(table[query["zones"][0]]))
    steps, answer = ["For each device I try every signal, and keep the one whose thresholds fit its switches best."], []
    for device, zone in zip(query["devices"], zones_served(table, query), strict=True):
        was_on, is_on = table[device][rows - 1] > 0, table[device][rows] > 0
        if was_on.all() or not was_on.any():
            steps.append(f"{device} never switches, so its rule cannot be found.")
            continue
        signals, values = possible_signals(zone, table, query, rows)
        best, low, high = best_rule(values, was_on, is_on, query["blur"])
        right = (np.where(was_on, values[best] < high, values[best] <= low) == is_on).sum()
        on, off = round(way * low, 2), round(way * high, 2)
        steps.append(
            f"{device} switches {(was_on != is_on).sum()} times. On {signals[best]}, thresholds of {on:g} and {off:g} "
            f"give its state on {right} of {len(rows)} rows."
        )
        answer.append((device, on, off, signals[best].delay)[: 3 + bool(query["longest_delay"])])
    return Working(steps, answer)


KIND = LadderKind("rule", "qa", "control", "zones", pose_plain, observe_plain, pose, observe)
