"""What changed, where and when, if all the candidates shift the level alike and differ only in their dynamics?"""

import numpy as np

from tsreason.records import Channel, Floats
from tsreason.records.targets.findings import Findings, Part
from tsreason.records.targets.number import Number
from tsreason.synth.mechanisms.parts import wander
from tsreason.synth.systems import zones
from tsreason.synth.systems.catalogue import Zones
from tsreason.synth.systems.levels import Level
from tsreason.tasks.ladder.fitting.choosing import ROUNDING, Candidates, Fit, choose, cost_of_one_in
from tsreason.tasks.ladder.fitting.hidden import fit_together
from tsreason.tasks.ladder.kind import Case, LadderKind, Puzzle, Query, Random, Table, Working, whole_numbers
from tsreason.tasks.ladder.wording import a, paragraphs, roughness

EXCHANGE, COUPLING = 0.125, 0.04
DEVICE_SHARE, SIDE_SHARE = 0.55, 0.4  # of what holds a zone at its usual reading; steady gains are the rest
USUAL_SETTING, FEEDBACK = 55, 25  # in percent: a setting, and what is added to it for a shortfall of one usual gap


def pose_plain(system: Zones, random: Random) -> Puzzle:
    zone = str(random.choice(system.zones))

    def draw(random: Random) -> Case:
        before, after = round(system.level) + random.choice(np.arange(-2, 9), 2, replace=False)
        step = int(random.integers(3, 7))
        values = np.where(np.arange(1, 9) < step, before, after)
        story = f"At step {step}, the setting of {zone} went from {before} to {after}."
        return Case((whole_numbers(values, zone, system.unit),), Number(int(after), 0), story)

    question = (
        f"Someone changed the setting of the {system.device} once. What is the {system.quantity} after the change?"
    )
    return Puzzle(question, {}, draw)


def observe_plain(table: Table, query: Query) -> Working:
    [values] = table.values()
    return Working([f"The readings begin at {values[0]:g}, and end at {values[-1]:g}."], float(values[-1]))


def _two_digits(value: float) -> float:
    return float(f"{value:.2g}")


def _laws(layout: zones.Layout, level: Level, usual: list[float]) -> str:
    system, way = layout.system, "up" if layout.gap > 0 else "down"
    zone, device, outside, side = system.zone, system.device, system.surroundings, system.side.name
    if level.is_spelled_out:
        terms = f"{usual[0]:g} x ({outside} - reading) {usual[1]:+g} x {device} {usual[2]:+g} x {side} {usual[3]:+g}"
        terms = terms.replace(" +", " + ").replace(" -", " - ").replace("-  ", "- ")
        return f"Normally, {a(zone)}'s next reading is this reading + {terms}, all from this row, plus a little noise."
    return paragraphs(
        f"From one row to the next, {a(zone)} closes a fixed share of its gap to {outside}. It is also pushed {way} in "
        f"proportion to its {device}, in proportion to {side}, and by a constant amount, and it has some noise. "
        f"All these act from the earlier row, and each {zone} has its own coefficients.",
        f"They stand in a row, in the order of the columns, and each also closes a fixed share of its gap to its "
        f"neighbours. {roughness(level)}" * level.is_subtle,
        f"One thing is not recorded: {system.hidden}. It wanders, and pushes every {zone} the same way, some more than "
        f"others. Each {device} works harder as its {zone} gets nearer to {outside}." * level.is_entangled,
    )


def _question(layout: zones.Layout, level: Level, usual: list[float]) -> str:
    system, heats = layout.system, layout.gap > 0
    where = f"{'each' if len(layout.names) > 1 else 'the'} {system.zone}"
    if level.is_spelled_out:
        changed = f"One thing changed for good in {where}."
    else:
        changed = f"At most one thing changed for good in {where}, and in at least half something did."
    return paragraphs(
        _laws(layout, level, usual),
        f"{changed} Any of these would {'lower' if heats else 'raise'} its {system.quantity} alike:",
        f"- {system.causes.exchange}: it closes a larger share of its gap to {system.surroundings}",
        f"- {system.causes.device}: its {system.device} has less effect",
        f"- {system.causes.side}: {system.side.name} has less effect on it",
        f"- {system.causes.steady}: a further constant amount is {'lost' if heats else 'gained'} at every step",
        "Where did something change, what was it, and which step has the first reading that it affected?",
    )


def _nudges(layout: zones.Layout, loss: float) -> list[float]:
    """For each cause, the change in its coefficient that costs a zone `loss` in a usual step."""
    return [loss / (layout.gap - loss / EXCHANGE), -loss / USUAL_SETTING, -loss / layout.system.side.level, -loss]


def _channels(layout: zones.Layout, outside: Floats, side: Floats, values: Floats, settings: Floats) -> list[Channel]:
    system = layout.system
    channels = [
        Channel(outside, system.surroundings, system.unit, layout.decimals),
        Channel(side, system.side.name, system.side.unit, 0),
    ]
    for zone, name in enumerate(layout.names):
        channels.append(Channel(values[:, zone], name, system.unit, layout.decimals))
        channels.append(Channel(settings[:, zone], f"{name} {system.device}", "%", 0))
    return channels


def pose(system: Zones, level: Level, random: Random) -> Puzzle:
    layout = zones.draw_layout(system, max(1, level.number - 1), random, fineness=100 if level.is_spelled_out else 800)
    names, count, rows, causes = layout.names, len(layout.names), level.rows, tuple(system.causes.model_dump().values())
    push = EXCHANGE * layout.gap  # what a zone loses to its surroundings in a usual step
    shares = [DEVICE_SHARE / USUAL_SETTING, SIDE_SHARE / system.side.level, 1 - DEVICE_SHARE - SIDE_SHARE]
    usual = [EXCHANGE, *(_two_digits(push * share) for share in shares)]  # the coefficients, in the order of the causes
    shift = push * min(level.fading(0.3, 0.025, keep=0.62), 0.036 if level.is_subtle else 1)
    clearance = min(level.fading(40.0, 1.9, keep=0.34), 2.1 if level.is_subtle else 40)  # of that shift over the noise
    parts = Part(system.zone, names), Part("cause", causes), Part("step", tolerance=min(level.number, 4))

    def draw(random: Random) -> Case:
        outside = zones.draw_surroundings(layout, rows, 0.4, min(24, rows / 2), random)
        side = np.round(system.side.level * (0.3 + 1.4 * zones.held(rows, 1, random)))
        plan = 15 + 80 * zones.held(rows, count, random)
        own = np.ones((4, 1, count)) if level.is_spelled_out else random.uniform(0.7, 1.3, (4, 1, count))
        coefficients, answer = np.array(usual)[:, None, None] * own * np.ones((rows, 1)), []
        unchanged = 0 if level.is_spelled_out else int(random.integers(1, 3)) * count // 4
        for zone in random.choice(count, count - unchanged, replace=False).tolist():
            cause, first = int(random.integers(len(causes))), int(rows * random.uniform(0.25, 0.65))
            coefficients[cause, first:, zone] += _nudges(layout, shift * random.uniform(1, 1.25))[cause]
            answer.append((names[zone], causes[cause], first + 2))  # it shows on the next row, and steps count from 1
        shocks = level.shocks(random, rows, count)
        if level.is_entangled:
            shocks += wander(random.standard_normal((rows, 1)), 0.7) * random.uniform(0.8, 1.6, count)

        def control(step: int, readings: Floats) -> Floats:
            if not level.is_entangled:
                return np.rint(plan[step])
            return np.rint(plan[step] + FEEDBACK * (system.level - readings[step]) / layout.gap).clip(10, 100)

        exchange, strength, side_gain, steady = coefficients
        rest = side_gain * side + steady + abs(shift) / clearance * shocks
        laws = zones.Laws(exchange, strength, rest, COUPLING * level.is_subtle)
        values, settings = zones.simulate(layout, laws, outside, control)
        readings = _channels(layout, outside, side[:, 0], level.with_gaps(values, random), settings)
        story = "; ".join(f"{cause} in {name} from step {step}" for name, cause, step in answer)
        return Case(tuple(readings), Findings(tuple(answer), parts), f"The changes: {story}.")

    facts = {
        "zones": names,
        "device": system.device,
        "outside": system.surroundings,
        "side": system.side.name,
        "causes": causes,
        "way": np.sign(layout.gap),
        "usual": usual if level.is_spelled_out else None,
        "coupled": level.is_subtle,
        "jumps": level.is_rough,
        "hidden": 0 if level.is_entangled else None,
        "last_digit": 10.0**-layout.decimals,
    }
    return Puzzle(_question(layout, level, usual), facts, draw)


def observe(table: Table, query: Query) -> Working:
    names, outside, side = query["zones"], table[query["outside"]], table[query["side"]]
    rows = np.flatnonzero(~np.isnan(np.diff(table[names[0]])))
    onsets = rows[len(rows) // 8 : -len(rows) // 8]
    since = 1.0 * (rows >= onsets[:, None])
    groups = np.zeros(4 * len(onsets))
    costs = np.full(len(groups), 0.0 if query["usual"] else cost_of_one_in(len(groups), doubt=6.0))

    def terms_of(zone: int) -> Floats:
        """(4, rows), in the order of the causes."""
        own, device = table[names[zone]], table[f"{names[zone]} {query['device']}"]
        return np.array([outside - own, device, side, np.ones(len(own))])[:, rows]

    def changes_of(zone: int) -> Candidates:
        directions = np.array([1, *[-query["way"]] * 3])[:, None]
        return Candidates.of((since * (directions * terms_of(zone))[:, None]).reshape(-1, len(rows)))

    candidates = list(map(changes_of, range(len(names))))

    def fit_one(zone: int, more: Floats) -> Fit:
        own = table[names[zone]]
        moves, fixed = np.diff(own)[rows], terms_of(zone).T
        if query["usual"]:
            moves, fixed = moves - fixed @ query["usual"], fixed[:, :0]
        beside = [names[at] for at in (zone - 1, zone + 1) if query["coupled"] and 0 <= at < len(names)]
        fixed = np.column_stack([fixed, *((table[name] - own)[rows] for name in beside), more])
        return choose(moves, fixed, candidates[zone], groups, costs, ROUNDING * query["last_digit"], query["jumps"])

    steps, answer = ["I compare each step's change with what the law gives, and see what the shortfall follows."], []
    follows = [f"the gap to {query['outside']}", f"the {query['device']}", query["side"], "nothing, and is constant"]
    for zone, fit in enumerate(fit_together(fit_one, len(names), rows, query["hidden"])):
        if not fit.chosen:
            steps.append(f"{names[zone]} keeps to one law throughout, with noise of about {fit.noise:.2g}.")
            continue
        cause, onset = divmod(fit.chosen[0], len(onsets))
        step, size = int(onsets[onset]) + 2, abs(fit.sizes[0] * terms_of(zone)[cause, rows >= onsets[onset]].mean())
        steps.append(
            f"From step {step}, {names[zone]} misses its law by about {size:.2g} a step, against noise of "
            f"{fit.noise:.2g}. The miss follows {follows[cause]}."
        )
        answer.append((names[zone], query["causes"][cause], step))
    return Working(steps, answer)


KIND = LadderKind("changes", "etiology", "dynamics", "zones", pose_plain, observe_plain, pose, observe)
