"""What is the least cut in an input that would have kept a limit?"""

import numpy as np

from tsreason.records import Floats
from tsreason.records.targets.number import Number
from tsreason.synth.systems import response
from tsreason.synth.systems.catalogue import Response
from tsreason.synth.systems.levels import Level
from tsreason.tasks.ladder.fitting.responses import fit_response
from tsreason.tasks.ladder.kind import Case, LadderKind, Puzzle, Query, Random, Table, Working, whole_numbers
from tsreason.tasks.ladder.wording import paragraphs, response_laws

CUTS = (0.08, 0.92)


def pose_plain(system: Response, random: Random) -> Puzzle:
    def draw(random: Random) -> Case:
        values = random.choice(np.arange(11, 100), 6, replace=False)
        story = f"The highest reading of {system.output} is {values.max()}, at step {values.argmax() + 1}."
        return Case((whole_numbers(values, system.output, system.unit),), Number(int(values.max()), 0), story)

    question = f"To have been enough, {system.limit} had to cover the highest reading. What is the highest reading?"
    return Puzzle(question, {}, draw)


def observe_plain(table: Table, query: Query) -> Working:
    [values] = table.values()
    return Working([f"The highest reading is at step {values.argmax() + 1}."], float(values.max()))


def pose(system: Response, level: Level, random: Random) -> Puzzle:
    layout = response.draw_layout(system, max(level.number - 1, min(level.number, 2)), level, random)
    laws, facts = response_laws(layout)
    asked, tolerance = int(random.integers(len(layout.inputs))), min(max(7 - level.number, 2), 4)
    name, limit = layout.inputs[asked].name, round(system.level * random.uniform(1.7, 2.0))

    def draw(random: Random) -> Case:
        world, cut = response.draw_world(layout, random), random.uniform(*CUTS)

        def saving(law: response.Law, cut: float) -> Floats:
            return law.effects(world.inputs) - law.effects(world.inputs * (1 - cut))

        saved = saving(world.law, cut)[:, asked]
        worst = int((world.signal - saved).argmax())
        per_point = saving(world.law, cut + 0.01)[worst, asked] - saved[worst]
        error = response.standard_errors(world, lambda law: saving(law, cut)[worst])[asked]
        output = response.readings(world, tolerance * per_point / error, random)
        # The limit is in the words that siblings share, so it is the baseline that moves to make this cut the least.
        output += round(limit - np.nanmax(output - saved))
        worst = int(np.nanargmax(output - saved))
        per_point = saving(world.law, cut + 0.01)[worst, asked] - saved[worst]
        answer = round(float(100 * cut + (output[worst] - saved[worst] - limit) / per_point), 1)
        story = f"A cut of {answer:g}% in {name} would just have kept {system.output} to {limit}, at step {worst + 1}."
        return Case(world.channels(output), Number(answer, tolerance, unit="percentage points"), story)

    question = paragraphs(
        laws,
        f"Some readings are above {system.limit}, which is {limit}. Suppose that {name} had always been lower by one "
        "and the same percentage, with all else as it was, the noise included. What is the least cut, in percent, "
        "that would have kept every recorded reading at or below the limit?",
    )
    return Puzzle(question, {**facts, "input": name, "limit": limit}, draw)


def observe(table: Table, query: Query) -> Working:
    term, values, output = fit_response(table, query)[query["input"]], table[query["input"]], table[query["output"]]
    without = output - term.effect(values)
    too_little, enough = 0.0, 100.0
    while enough - too_little > 0.01:
        cut = (too_little + enough) / 2
        is_enough = np.nanmax(without + term.effect(values * (1 - cut / 100))) <= query["limit"]
        too_little, enough = (too_little, cut) if is_enough else (cut, enough)
    worst = int(np.nanargmax(without + term.effect(values * (1 - enough / 100))))
    told = (
        f"The hardest step to bring down is {worst + 1}. Of its reading of {output[worst]:g}, {term.name} adds "
        f"{output[worst] - without[worst]:.0f}, and a cut of {enough:.1f}% brings it to the limit."
    )
    return Working([f"I fit {query['output']} to all the inputs at once.", str(term), told], round(enough, 1))


KIND = LadderKind("limit", "whatif", "intervention", "response", pose_plain, observe_plain, pose, observe)
