"""By what rule does each controller switch?"""

from typing import NamedTuple

import numpy as np

from tsreason.records import Channel, Floats
from tsreason.records.targets.findings import Findings, Part
from tsreason.records.targets.number import Number
from tsreason.synth.systems import zones
from tsreason.synth.systems.catalogue import Zones, lettered
from tsreason.synth.systems.levels import Level
from tsreason.tasks.ladder.fitting.hidden import filled
from tsreason.tasks.ladder.kind import (
    Case,
    LadderKind,
    Puzzle,
    Query,
    Random,
    Table,
    Working,
    paragraphs,
    whole_numbers,
)

EXCHANGE = 0.08
FULL_POWER = 2.0  # left on, a device would hold its zone at this many times the usual gap
BY_HAND = 0.04  # the chance that a device is switched by hand at a step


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
    may_be_relative: bool
    by_hand: bool

    @classmethod
    def of(cls, level: Level) -> "Freedom":
        delay, window = min(max(2 * level.number - 4, 0), 6), min(max(level.number - 2, 1), 6)
        return cls(delay, window, not level.is_spelled_out, level.number >= 5, level.number >= 5)


def _question(system: Zones, free: Freedom, way: int, level: Level) -> str:
    device, zone = system.device, system.zone
    on, off = ("at or below", "at or above")[::way]
    signal = f"the {system.quantity} of its {zone}"
    if free.may_be_relative:
        signal += f", or for some that {system.quantity} minus {system.surroundings}"
    return paragraphs(
        f"Each {device} is on (1) or off (0), and serves one {zone}"
        + (", but which one is not documented." if free.any_zone else ", whose column comes just before its own."),
        f"Its controller watches a signal: {signal}.",
        f"It averages that over a window of its own, of the last 1 to {free.longest_window} readings."
        * (free.longest_window > 1),
        f"It switches on when the signal is {on} its on threshold, and off when it is {off} its off threshold. "
        "In between it stays as it was.",
        f"The switch shows in the table after a delay of its own, of 0 to {free.longest_delay} steps. With a delay of "
        "0, it shows on the row of the latest reading that was used."
        if free.longest_delay
        else "The switch shows on the same row as the reading that caused it.",
        f"Now and then, someone flips a {device} by hand, and the controller goes on from that state." * free.by_hand,
        "NaN marks a reading that the controllers saw but the log lost." * level.is_rough,
        f"What are each {device}'s two thresholds{', and its delay' * bool(free.longest_delay)}?",
    )


def pose(system: Zones, level: Level, random: Random) -> Puzzle:
    layout, free = zones.draw_layout(system, max(1, level.number - 1), random), Freedom.of(level)
    count, rows, gap, way = len(layout.names), level.rows, layout.gap, int(np.sign(layout.gap))
    devices = tuple(lettered(system.device, count))
    tolerance = float(layout.rounded(np.array(abs(gap) * level.fading(0.08, 0.02, keep=0.7))))
    parts: tuple[Part, ...] = (Part(system.device, devices), *(Part(n, tolerance=tolerance) for n in ("on", "off")))
    parts += (Part("delay"),) * bool(free.longest_delay)
    lead = free.longest_delay + free.longest_window + 10  # steps before the record
    pace = EXCHANGE * level.fading(1.3, 1.0)

    def draw(random: Random) -> Case:
        steps = lead + rows
        outside = zones.draw_surroundings(layout, steps, 0.15, 48, random)
        delays = random.integers(0, free.longest_delay + 1, count)
        windows = random.integers(1, free.longest_window + 1, count)
        relative = free.may_be_relative & (random.random(count) < 0.5)
        middle = np.where(relative, 0, system.surroundings_level) + gap * random.uniform(0.65, 1.35, count)
        on, off = (layout.rounded(middle + side * gap * random.uniform(0.08, 0.22, count)) for side in (-1, 1))
        flips = free.by_hand & (random.random((steps, count)) < BY_HAND)
        ages = np.arange(lead)[::-1, None]
        weights = ((ages >= delays) & (ages < delays + windows)) / windows  # on the last `lead` rows
        state = np.zeros(count, dtype=bool)

        def control(step: int, readings: Floats) -> Floats:
            if step < lead - 1:
                return np.full(count, 1 / FULL_POWER)
            recent = slice(step + 1 - lead, step + 1)
            signal = (weights * readings[recent]).sum(axis=0) - relative * (outside[recent] @ weights)
            state[:] = np.where(state, way * (signal - off) < -1e-9, way * (signal - on) < 1e-9) ^ flips[step]
            return 1.0 * state

        noise = abs(gap) * min(0.015 * level.number, 0.06) * level.shocks(random, steps, count)
        laws = zones.Laws(np.full((steps, count), pace), np.full((steps, count), pace * FULL_POWER * gap), noise)
        values, settings = (part[lead:] for part in zones.simulate(layout, laws, outside, control))
        values, wiring = level.with_gaps(values, random), random.permutation(count) if free.any_zone else range(count)
        temperatures = [
            Channel(values[:, at], name, system.unit, layout.decimals) for at, name in enumerate(layout.names)
        ]
        switches = [Channel(settings[:, zone], name, "1 is on", 0) for name, zone in zip(devices, wiring, strict=True)]
        readings = [one for pair in zip(temperatures, switches, strict=True) for one in pair]
        if free.any_zone:
            readings = [
                Channel(outside[lead:], system.surroundings, system.unit, layout.decimals),
                *temperatures,
                *switches,
            ]
        answer, told = [], []
        for name, zone in zip(devices, wiring, strict=True):
            answer.append((name, float(on[zone]), float(off[zone]), int(delays[zone]))[: len(parts)])
            signal = _signal_name(layout.names[zone], system.surroundings * bool(relative[zone]), int(windows[zone]))
            told.append(f"{name} follows {signal}, on at {on[zone]:g} and off at {off[zone]:g}, delay {delays[zone]}")
        return Case(tuple(readings), Findings(tuple(answer), parts), f"The rules: {'; '.join(told)}.")

    facts = {"zones": layout.names, "devices": devices, "outside": system.surroundings, "way": way, **free._asdict()}
    return Puzzle(_question(system, free, way, level), facts, draw)


def _signal_name(zone: str, less: str, window: int) -> str:
    return zone + (f" minus {less}" if less else "") + (f", averaged over {window} readings" if window > 1 else "")


def _best_cuts(signals: Floats, switched: np.ndarray) -> tuple[Floats, Floats]:
    """For each signal, the threshold at or below which a switch is best expected, and how often that is wrong."""
    order = signals.argsort(axis=1)
    ranked = np.take_along_axis(signals, order, axis=1)
    wrong = np.where(switched, -1, 1)[order].cumsum(axis=1) + switched.sum()
    wrong[:, :-1][np.diff(ranked) < 1e-9] = len(switched)  # no threshold lies between equal values
    rows, cut = np.arange(len(signals)), wrong.argmin(axis=1)
    return (ranked[rows, cut] + ranked[rows, np.minimum(cut + 1, len(switched) - 1)]) / 2, wrong[rows, cut]


def observe(table: Table, query: Query) -> Working:
    way, reach = query["way"], query["longest_delay"] + query["longest_window"] - 1
    windows, delays = range(1, query["longest_window"] + 1), range(query["longest_delay"] + 1)
    references = ["", *[query["outside"]] * query["may_be_relative"]]
    rows = np.arange(max(reach, 1), len(table[query["zones"][0]]))

    def signals_of(zone: str) -> Floats:
        """(signals, rows), in the order of `forms`, and turned so that a low signal switches on."""
        raw = [way * (filled(table[zone]) - (table[less] if less else 0)) for less in references]
        averaged = [np.convolve(values, np.ones(window) / window) for values in raw for window in windows]
        return np.array([values[rows - delay] for values in averaged for delay in delays])

    forms = [(less, window, delay) for less in references for window in windows for delay in delays]
    rises = np.array([way * np.diff(filled(table[zone])) for zone in query["zones"]])
    steps, answer = ["For each device I try every signal, and keep the one whose thresholds fit its switches best."], []
    for place, device in enumerate(query["devices"]):
        state = table[device] > 0
        # A device's own zone is the one that moves while it is on.
        zone = query["zones"][int((rises @ (state[:-1] - state.mean())).argmax()) if query["any_zone"] else place]
        signals, was_on, is_on = signals_of(zone), state[rows - 1], state[rows]
        if was_on.all() or not was_on.any():
            steps.append(f"{device} never switches, so its rule cannot be found.")
            continue
        ons, wrong_on = _best_cuts(signals[:, ~was_on], is_on[~was_on])
        offs, wrong_off = _best_cuts(-signals[:, was_on], ~is_on[was_on])
        best = int((wrong_on + wrong_off).argmin())
        (less, window, delay), on, off = forms[best], round(way * ons[best], 3), round(-way * offs[best], 3)
        steps.append(
            f"{device} switches {(was_on != is_on).sum()} times. With a delay of {delay} on "
            f"{_signal_name(zone, less, window)}, thresholds of {on:g} and {off:g} miss "
            f"{wrong_on[best] + wrong_off[best]} of its rows."
        )
        answer.append((device, on, off, delay)[: 3 + bool(query["longest_delay"])])
    return Working(steps, answer)


KIND = LadderKind("rule", "qa", "control", "zones", pose_plain, observe_plain, pose, observe)
