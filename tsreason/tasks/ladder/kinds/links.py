"""What drives what, and after how long?"""

import numpy as np

from tsreason.records.targets.findings import Findings, Part
from tsreason.records.targets.number import Number
from tsreason.synth.systems import network
from tsreason.synth.systems.catalogue import Network
from tsreason.synth.systems.levels import Level
from tsreason.tasks.ladder.fitting.networks import fit_network
from tsreason.tasks.ladder.kind import Case, LadderKind, Puzzle, Query, Random, Table, Working, whole_numbers
from tsreason.tasks.ladder.wording import network_laws, paragraphs


def pose_plain(system: Network, random: Random) -> Puzzle:
    names = [str(random.choice(tier)) for tier in system.tiers[:2]]

    def draw(random: Random) -> Case:
        first, delay = int(random.integers(1, 4)), int(random.integers(1, 6))
        values = np.ones((2, 9)) * system.level * random.uniform(0.8, 1.2, (2, 1))
        values[[0, 1], [first, first + delay]] += system.level * random.uniform(1, 2)
        readings = tuple(whole_numbers(own, name, system.unit) for own, name in zip(values, names, strict=True))
        return Case(readings, Number(delay, 0), f"A jump in {names[0]} reaches {names[1]} with a delay of {delay}.")

    return Puzzle(f"A jump in {names[0]} reaches {names[1]} later. How many steps later?", {}, draw)


def observe_plain(table: Table, query: Query) -> Working:
    steps = {name: int(values.argmax()) + 1 for name, values in table.items()}
    first, second = steps.values()
    return Working([f"The jump in {name} is at step {step}." for name, step in steps.items()], second - first)


def pose(system: Network, level: Level, random: Random) -> Puzzle:
    layout = network.draw_layout(system, level, random)
    laws, facts = network_laws(system, level)
    names, jolt = layout.names, level.fading(30.0, 0.0, keep=0.55)
    is_chain = network.most_parents(level) == 1
    parts = Part("from", names), Part("to", names), Part("delay")

    def draw(random: Random) -> Case:
        links = network.draw_links(layout, level, random)
        # Jolts of each part's own can be followed by eye. They fade as the levels go up.
        pushes = np.zeros((level.rows, len(names)))
        reach, jolts = facts["longest_delay"], 2 + level.rows // 20
        for part in range(len(names)):
            when = random.choice(np.arange(reach, level.rows - reach), jolts, replace=False)
            pushes[when, part] = jolt * random.uniform(0.6, 1.4, jolts) * (0.45 if layout.tiers[part] else 1)
        readings = network.channels(system, layout, links, pushes, level, random)
        answer = tuple((names[link.source], names[link.target], link.delay) for link in links)
        story = "; ".join(f"{source} drives {target} with a delay of {delay}" for source, target, delay in answer)
        return Case(readings, Findings(answer, parts, subject=2), f"The links: {story}.")

    question = paragraphs(
        laws,
        f"Each {system.part} but one is driven by exactly one other, and there are no loops." * is_chain,
        f"Which {system.part} directly drives which, and after how many steps? Leave out pairs that only share a "
        f"driver, or that are joined only through a third {system.part}.",
    )
    return Puzzle(question, {**facts, "one_parent": is_chain}, draw)


def observe(table: Table, query: Query) -> Working:
    fits = fit_network(table, query)
    steps = ["For each channel I keep the earlier values of others that explain it, once the rest are allowed for."]
    steps += [f"{fit.law}, which leaves noise of about {fit.noise:.1f}." for fit in fits]
    return Working(steps, [(source, fit.name, delay) for fit in fits for source, delay, _ in fit.parents])


KIND = LadderKind("links", "qa", "causal structure", "network", pose_plain, observe_plain, pose, observe)
