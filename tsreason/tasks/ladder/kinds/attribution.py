"""How much of a change is owed to each cause?"""

import numpy as np

from tsreason.records import Floats
from tsreason.records.targets.findings import Findings, Part
from tsreason.records.targets.number import Number
from tsreason.synth.systems import response
from tsreason.synth.systems.catalogue import Response
from tsreason.synth.systems.levels import Level
from tsreason.tasks.ladder.fitting.responses import fit_response
from tsreason.tasks.ladder.kind import Case, LadderKind, Puzzle, Query, Random, Table, Working, whole_numbers
from tsreason.tasks.ladder.wording import paragraphs, response_laws


def pose_plain(system: Response, random: Random) -> Puzzle:
    name = system.inputs[random.integers(len(system.inputs))].name

    def draw(random: Random) -> Case:
        before, rise = 10 * int(random.integers(1, 6)), 10 * int(random.integers(1, 8))
        readings = whole_numbers([before] * 3 + [before + rise] * 3, system.output, system.unit)
        return Case((readings,), Number(rise, 0), f"From step 4, {name} adds {rise} to {system.output}.")

    return Puzzle(f"Only one thing changed: {name} began at step 4. By how much did that raise the readings?", {}, draw)


def observe_plain(table: Table, query: Query) -> Working:
    [values] = table.values()
    return Working([f"The readings go from {values[0]:g} to {values[-1]:g}."], float(values[-1] - values[0]))


def pose(system: Response, level: Level, random: Random) -> Puzzle:
    layout = response.draw_layout(system, max(2, level.number - 1), level, random)
    laws, facts = response_laws(layout)
    names, half = tuple(one.name for one in layout.inputs), level.rows // 2
    tolerance = float(f"{layout.share * level.fading(0.05, 0.008, keep=0.68):.1g}")
    parts = Part(system.input, names), Part("change", tolerance=tolerance)

    def draw(random: Random) -> Case:
        shifts = random.uniform(0.15, 0.45, len(names)) * random.choice([-1, 1], len(names))
        world = response.draw_world(layout, random, np.exp(np.outer(np.repeat([-1, 1], half), shifts)))

        def change(law: response.Law) -> Floats:
            effects = law.effects(world.inputs)
            return effects[half:].mean(axis=0) - effects[:half].mean(axis=0)

        output = response.readings(world, tolerance / response.standard_errors(world, change).max(), random)
        answer = tuple(zip(names, np.round(change(world.law), 1).tolist(), strict=True))
        story = f"From the first half to the second, the mean of {system.output} changes by "
        story += ", ".join(f"{amount:+.12g} through {name}" for name, amount in answer) + "."
        return Case(world.channels(output), Findings(answer, parts), story)

    question = paragraphs(
        laws,
        f"The mean of {system.output} over steps {half + 1} to {level.rows} differs from that over steps 1 to {half}. "
        f"How much of that change is owed to each {system.input}? That is its mean effect over the later steps, less "
        "its mean effect over the earlier ones. Give a fall with a minus sign.",
    )
    return Puzzle(question, {**facts, "half": half}, draw)


def observe(table: Table, query: Query) -> Working:
    steps, answer = [f"I fit {query['output']} to all the inputs at once."], []
    for name, term in fit_response(table, query).items():
        before, after = (part.mean() for part in np.split(term.effect(table[name]), [query["half"]]))
        steps.append(f"{term} So its mean effect goes from {before:.1f} to {after:.1f}.")
        answer.append((name, round(float(after - before), 1)))
    return Working(steps, answer)


KIND = LadderKind("attribution", "whatif", "attribution", "response", pose_plain, observe_plain, pose, observe)
