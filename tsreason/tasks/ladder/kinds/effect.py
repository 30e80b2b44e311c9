"""What would the total have been under other inputs? That twin is never shown."""

import numpy as np

from tsreason.records import Floats
from tsreason.records.targets.number import Number
from tsreason.synth.systems import response
from tsreason.synth.systems.catalogue import Response
from tsreason.synth.systems.levels import Level
from tsreason.tasks.ladder.fitting.responses import fit_response
from tsreason.tasks.ladder.kind import Case, LadderKind, Puzzle, Query, Random, Table, Working, whole_numbers
from tsreason.tasks.ladder.wording import paragraphs, response_laws

CHANGES = {0.0: "zero", 0.5: "half of what it was", 2.0: "twice what it was"}


def pose_plain(system: Response, random: Random) -> Puzzle:
    name = system.inputs[random.integers(len(system.inputs))].name

    def draw(random: Random) -> Case:
        values = 10 * random.integers(1, 6) + random.choice(5, 6) * 10
        peak = int(values.max())
        story = f"The peak of {system.output} is {peak}, and would have been {2 * peak} with twice the {name}."
        return Case((whole_numbers(values, system.output, system.unit),), Number(2 * peak, 0), story)

    question = f"With twice the {name}, every reading would have been doubled. What would the highest have been?"
    return Puzzle(question, {}, draw)


def observe_plain(table: Table, query: Query) -> Working:
    [values] = table.values()
    return Working(
        [f"The highest reading is {values.max():g}, and twice that is {2 * values.max():g}."], 2 * values.max()
    )


def pose(system: Response, level: Level, random: Random) -> Puzzle:
    layout = response.draw_layout(system, max(level.number - 1, min(level.number, 2)), level, random)
    laws, facts = response_laws(layout)
    asked, factor = int(random.integers(len(layout.inputs))), float(random.choice(list(CHANGES)))
    name, length = layout.inputs[asked].name, min(level.rows // 4, 60)
    first = int(random.integers(2, level.rows - length))
    tolerance = 9 - level.number if level.number <= 2 else max(2, min(4, 9 - level.number))

    def draw(random: Random) -> Case:
        world = response.draw_world(layout, random)
        other = world.inputs.copy()
        other[first - 1 : first - 1 + length] *= factor

        def change(law: response.Law) -> Floats:
            return np.abs((law.effects(other) - law.effects(world.inputs)).sum(axis=0))

        answer, error = change(world.law)[asked], response.standard_errors(world, change)[asked]
        output = response.readings(world, answer * tolerance / 100 / error, random)
        story = f"With {name} at {CHANGES[factor]} from step {first}, for {length} steps, the total of {system.output} "
        story += f"would have been {answer:.0f} {'higher' if factor > 1 else 'lower'}."
        return Case(world.channels(output), Number(round(answer), tolerance, in_percent=True), story)

    question = paragraphs(
        laws,
        f"Suppose that from step {first} to step {first + length - 1}, both included, {name} had been "
        f"{CHANGES[factor]}, with all else as it was. How much would the total of {system.output} over all the steps "
        f"have {'gained' if factor > 1 else 'lost'}? Give the amount as a positive number.",
        "Count the steps with no reading too." * level.is_rough,
    )
    return Puzzle(question, {**facts, "input": name, "factor": factor, "steps": [first, first + length - 1]}, draw)


def observe(table: Table, query: Query) -> Working:
    term, values = fit_response(table, query)[query["input"]], table[query["input"]]
    (first, last), steps = query["steps"], np.arange(1, len(values) + 1)
    real = term.effect(values).sum()
    other = term.effect(np.where((steps >= first) & (steps <= last), values * query["factor"], values)).sum()
    told = f"As recorded, {term.name} adds {real:.0f} in all. Under the change it would add {other:.0f}."
    return Working([f"I fit {query['output']} to all the inputs at once.", str(term), told], round(abs(other - real)))


KIND = LadderKind("effect", "whatif", "counterfactual", "response", pose_plain, observe_plain, pose, observe)
