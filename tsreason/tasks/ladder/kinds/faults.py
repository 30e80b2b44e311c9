"""Which parts failed, how and when, given that faults spread downstream?"""

import numpy as np

from tsreason.records import Floats
from tsreason.records.targets.findings import Findings, Part
from tsreason.records.targets.number import STEP, Number
from tsreason.synth.systems import network
from tsreason.synth.systems.catalogue import Network
from tsreason.synth.systems.levels import Level
from tsreason.tasks.ladder.fitting.networks import fit_network
from tsreason.tasks.ladder.kind import Case, LadderKind, Puzzle, Query, Random, Table, Working, whole_numbers
from tsreason.tasks.ladder.wording import network_laws, network_map, paragraphs


def pose_plain(system: Network, random: Random) -> Puzzle:
    name = str(random.choice(system.tiers[-1]))

    def draw(random: Random) -> Case:
        values, step = np.full(8, system.level * random.uniform(0.8, 1.2)), int(random.integers(2, 9))
        values[step - 1] += system.level * random.uniform(1, 2)
        story = f"At step {step}, {name} had a fault."
        return Case((whole_numbers(values, name, system.unit),), Number(step, 0, unit=STEP), story)

    return Puzzle(f"A fault made {name} jump, briefly. At which step is the jump?", {}, draw)


def observe_plain(table: Table, query: Query) -> Working:
    [values] = table.values()
    step = int(values.argmax()) + 1
    return Working([f"The readings stay at {values.min():g}, but for {values.max():g} at step {step}."], step)


def _push(shape: int, step: int, span: int, rows: int) -> Floats:
    """Lasting, growing or passing, of size one."""
    push = np.zeros(rows)
    push[step - 1 :] = 1
    if shape == 1:
        push[step - 1 : step - 1 + span] = np.linspace(1 / span, 1, span)
    if shape == 2:
        push[step - 1 + span :] = 0
    return push


def pose(system: Network, level: Level, random: Random) -> Puzzle:
    layout = network.draw_layout(system, level, random)
    shared = network.draw_links(layout, level, random) if level.is_spelled_out else None
    (laws, facts), (known, more_facts) = network_laws(system, level), network_map(layout, shared)
    faults, span = tuple(system.faults.model_dump().values()), min(20, level.rows // 4)
    tolerance, size = min(level.number, 4), max(level.fading(24.0, 2.8, keep=0.42), 62 / level.rows**0.5)
    can_fail = [layout.names[part] for part in layout.downstream]
    parts = Part(system.part, layout.names), Part("fault", faults), Part("step", tolerance=tolerance)

    def draw(random: Random) -> Case:
        links = shared or network.draw_links(layout, level, random)
        count = level.number if level.number <= 2 else level.number - int(random.integers(2))
        pushes, answer = np.zeros((level.rows, len(layout.names))), []
        for part in random.choice(layout.downstream, count, replace=False).tolist():
            shape = int(random.integers(len(faults)))
            step = int(random.integers(max(level.rows // 6, facts["longest_delay"] + 3), level.rows - 3 * span // 2))
            pushes[:, part] = size * random.uniform(1, 1.3) * _push(shape, step, span, level.rows)
            answer.append((layout.names[part], faults[shape], step))
        answer.sort(key=lambda finding: finding[2])
        readings = network.channels(system, layout, links, pushes, level, random)
        story = "; ".join(f"{fault} in {name} from step {step}" for name, fault, step in answer)
        return Case(readings, Findings(tuple(answer), parts), f"The faults: {story}.")

    question = paragraphs(
        f"{laws}\n{known}",
        f"At every step that it lasts, a fault adds a rise to one {system.part}. That is kept and passed on like any "
        "other rise. The fault is one of:",
        f"- {faults[0]}: the full rise comes at once, and stays",
        f"- {faults[1]}: the rise builds up evenly over {span} steps, and then stays",
        f"- {faults[2]}: the full rise comes at once, and ends after {span} steps",
        f"{'Exactly one' if level.number == 1 else 'More than one'} of these had a fault of its own, and none had two: "
        f"{', '.join(can_fail)}. Which had one, what was it, and at which step did it begin?",
    )
    return Puzzle(question, {**facts, **more_facts, "faults": faults, "span": span}, draw)


def observe(table: Table, query: Query) -> Working:
    rows, span = len(next(iter(table.values()))), query["span"]
    onsets = np.arange(query["longest_delay"] + 2, rows - span + 1)
    age = np.arange(1, rows + 1) - onsets[:, None]
    shapes = np.vstack([age >= 0, np.clip((age + 1) / span, 0, 1), (age >= 0) & (age < span)])
    steps, answer = ["I fit each channel to its own past and to the others' past, and look at what is left."], []
    for fit in fit_network(table, query, shapes):
        if fit.event is None:
            steps.append(f"{fit.law}, which leaves only noise of about {fit.noise:.1f}.")
            continue
        fault, step = query["faults"][fit.event // len(onsets)], int(onsets[fit.event % len(onsets)])
        steps.append(
            f"{fit.law}. That leaves a rise of {fit.event_size:.1f} from step {step}, against noise of "
            f"{fit.noise:.1f}, and its shape fits {fault} best."
        )
        answer.append((fit.name, fault, step))
    return Working(steps, answer)


KIND = LadderKind("faults", "etiology", "root cause", "network", pose_plain, observe_plain, pose, observe)
