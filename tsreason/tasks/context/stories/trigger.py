"""A rule on another channel: an event is in force whenever a gauge is above a limit.

The caption holds the gauge's log and its outlook. What the event does shows where the log passed the limit.
"""

from collections.abc import Sequence

from tsreason.tasks.context.stories.story import Response, Scene, Spell, Story, Telling

PAST_SPELLS = 3
# As shares of the limit. A near miss is what a careless reader would take for a spell.
_CALM, _NEAR_MISS, _ABOVE = (0.55, 0.8), (0.85, 0.94), (1.06, 1.35)


def _figure(scene: Scene, value: float) -> str:
    rule = scene.influences.rule
    return f"{value:.{rule.decimals}f}{'' if rule.unit == '%' else ' '}{rule.unit}"


def _log(scene: Scene, spells: Sequence[Spell], start: int, stop: int) -> str:
    """The gauge from step `start` up to `stop`. It is above the limit in the spells, and at no other time."""
    ranges = {start: _CALM}
    for spell, next_start in zip(spells, [*(spell.first for spell in spells[1:]), stop], strict=True):
        ranges[spell.first] = _ABOVE
        if spell.last + 1 < next_start:
            ranges[spell.last + 1] = _CALM
        if spell.last + 2 < next_start:
            ranges[int(scene.random.integers(spell.last + 2, next_start))] = _NEAR_MISS
    limit = scene.influences.rule.limit
    return "; ".join(
        f"{_figure(scene, limit * scene.random.uniform(*shares))} from {scene.voice.when(step)}"
        for step, shares in ranges.items()
    )


def trigger(scene: Scene) -> Story:
    own, past = scene.influences.rule, scene.past_spells(PAST_SPELLS)
    law = scene.say("rule", event=own.event, gauge=own.gauge, limit=_figure(scene, own.limit))
    record = scene.say("gauge-past", gauge=own.gauge, log=_log(scene, past, 0, scene.origin))
    tellings = []
    for spell in scene.planned_spells():
        outlook = scene.say("gauge-outlook", log=_log(scene, [spell], scene.origin, scene.origin + scene.horizon))
        tellings.append(Telling(f"{law} {record} {outlook}", own.event, spell))
    return Story(past, tellings, [Response(own, 1.2 * scene.size(), memory=scene.steps(0.1, 0.2))])
