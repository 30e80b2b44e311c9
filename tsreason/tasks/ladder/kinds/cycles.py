"""Where do the cycles in the record start, and how long is each?"""

import numpy as np

from tsreason.records.targets.findings import Findings, Part
from tsreason.records.targets.number import Number
from tsreason.synth.systems import network
from tsreason.synth.systems.catalogue import Network
from tsreason.synth.systems.levels import Level
from tsreason.tasks.ladder.fitting.networks import fit_network
from tsreason.tasks.ladder.kind import Case, LadderKind, Puzzle, Query, Random, Table, Working, whole_numbers
from tsreason.tasks.ladder.wording import network_laws, network_map, paragraphs


def pose_plain(system: Network, random: Random) -> Puzzle:
    name = str(random.choice(system.tiers[-1]))

    def draw(random: Random) -> Case:
        values, period = np.full(12, system.level * random.uniform(0.8, 1.2)), int(random.integers(2, 7))
        values[random.integers(period) :: period] += system.level * random.uniform(1, 2)
        story = f"Every {period} steps, {system.job} raises {name}."
        return Case((whole_numbers(values, name, system.unit),), Number(period, 0), story)

    return Puzzle(f"At regular intervals, {system.job} makes {name} jump. Every how many steps?", {}, draw)


def observe_plain(table: Table, query: Query) -> Working:
    [values] = table.values()
    jumps = np.flatnonzero(values > values.mean()) + 1
    return Working([f"The jumps are at steps {', '.join(map(str, jumps))}."], int(np.diff(jumps).min(initial=12)))


def pose(system: Network, level: Level, random: Random) -> Puzzle:
    layout = network.draw_layout(system, level, random)
    shared = network.draw_links(layout, level, random) if level.is_spelled_out else None
    (laws, facts), (known, more_facts) = network_laws(system, level), network_map(layout, shared)
    shortest, longest = min(2 + level.number, 7), min(3 + 3 * level.number, level.rows // 3)
    length = 3 if level.is_subtle else 1  # a longer, lower rise looks more like the noise around it
    size, parts = level.fading(24.0, 1.1, keep=0.42), (Part(system.part, layout.names), Part("period"))

    def draw(random: Random) -> Case:
        links = shared or network.draw_links(layout, level, random)
        count = level.number if level.number <= 2 else level.number - int(random.integers(2))
        pushes, answer = np.zeros((level.rows, len(layout.names))), []
        for part in random.choice(layout.downstream, count, replace=False).tolist():
            period = int(random.integers(shortest, longest + 1))
            running = (np.arange(level.rows) - random.integers(period)) % period < length
            pushes[running, part] = size * random.uniform(1, 1.3) / length**0.47
            answer.append((layout.names[part], period))
        readings = network.channels(system, layout, links, pushes, level, random)
        story = "; ".join(f"{name} every {period} steps" for name, period in answer)
        return Case(readings, Findings(tuple(answer), parts), f"The cycles come from {system.job}: at {story}.")

    lasting = f"on {length} steps running" if length > 1 else "for one step"
    can_have = ", ".join(layout.names[part] for part in layout.downstream)
    question = paragraphs(
        f"{laws}\n{known}",
        f"At {'exactly one' if level.number == 1 else 'more than one'} of these, {system.job} recurs all through the "
        f"record: {can_have}. It does so at a fixed period of {shortest} to {longest} steps, and each time adds the "
        f"same amount {lasting}. That spreads like any other rise. No {system.part} has two, "
        "but two may have the same period.",
        "Which have such a cycle of their own, and do not just echo one, and what is its period?",
    )
    return Puzzle(question, {**facts, **more_facts, "periods": [shortest, longest], "length": length}, draw)


def observe(table: Table, query: Query) -> Working:
    shortest, longest = query["periods"]
    timings = [(period, first) for period in range(shortest, longest + 1) for first in range(period)]
    rows = np.arange(len(next(iter(table.values()))))
    shapes = np.array([(rows - first) % period < query["length"] for period, first in timings], dtype=float)
    steps, answer = ["I fit each channel to its own past and to the others' past, and fold what is left."], []
    for fit in fit_network(table, query, shapes):
        if fit.event is None:
            steps.append(f"{fit.law}, and what is left has no cycle.")
            continue
        period, first = timings[fit.event]
        steps.append(
            f"{fit.law}. What is left is {fit.event_size:.1f} higher at steps {first + 1}, {first + 1 + period} and "
            f"so on, against noise of {fit.noise:.1f}."
        )
        answer.append((fit.name, period))
    return Working(steps, answer)


KIND = LadderKind("cycles", "qa", "periodicity", "network", pose_plain, observe_plain, pose, observe)
