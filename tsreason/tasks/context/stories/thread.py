"""A thread of dated notes: plans are made, then put back, corrected or called off, among notes on other matters."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import product

from tsreason import timeline
from tsreason.tasks.context.stories.efforts import MOST, past_efforts, slow_response, spelled
from tsreason.tasks.context.stories.story import Scene, Spell, Story, Telling

CORRECTION = 3.5  # in typical sources. The half keeps a corrected plan from matching another, so no two futures do.
_OWN_PLANS = ("early", "late")
_OPENING = (*_OWN_PLANS, "other site", "other time", "aside")
_CHANGES = ("cancelled", "postponed", "corrected")


def _date(scene: Scene, step: int) -> str:
    return timeline.label(scene.voice.start, scene.voice.freq, step)


def _thread(scene: Scene, notes: list[tuple[int, str]]) -> str:
    """Oldest first, and headed as a backtest heads a user's notes."""
    return "\n".join(f"Note of {_date(scene, step)}: {text}" for step, text in sorted(notes))


def _effort_note(scene: Scene, slot: str, spell: Spell, site: str) -> str:
    event, amount = scene.influences.effort.event, spelled(scene, spell.amount)
    return scene.say(slot, event=event, site=site, window=scene.window(spell), amount=amount)


def _plans(scene: Scene) -> dict[str, Spell]:
    """Two plans for the horizon, one for another site, and one for after the horizon."""
    starts = {
        "early": 1,
        "late": scene.steps(0.3, 0.35),
        "other site": scene.steps(0.1, 0.4),
        "other time": scene.steps(1.1, 1.5),
    }
    amounts = scene.random.permutation([2, 3, 6, 7]) * scene.influences.effort.each
    return {
        name: replace(scene.spell_from(scene.origin + start), amount=float(amount))
        for (name, start), amount in zip(starts.items(), amounts, strict=True)
    }


def _opening_notes(scene: Scene, plans: Mapping[str, Spell]) -> dict[str, str]:
    notes = {
        name: _effort_note(scene, "note-planned", spell, scene.other_site if name == "other site" else scene.site)
        for name, spell in plans.items()
    }
    percent, first = 5 * int(scene.random.integers(2, 9)), scene.voice.when(scene.origin + scene.steps(0.1, 0.6))
    return notes | {"aside": scene.say("note-aside", aside=scene.influences.aside, percent=percent, first=first)}


def _changed(scene: Scene, change: str, spell: Spell, date: str) -> tuple[Spell, str]:
    """A plan after a change, and the note on it, which names the plan only by the date of its own note."""
    if change == "postponed":
        by = scene.steps(0.15, 0.22)
        moved = replace(spell, first=spell.first + by, last=spell.last + by)
        return moved, scene.say("note-postponed", date=date, span=scene.voice.span(by))
    if change == "corrected":
        each = scene.influences.effort.each
        amount = spell.amount + CORRECTION * each * (1 if spell.amount < each * MOST / 2 else -1)
        return replace(spell, amount=amount), scene.say("note-corrected", date=date, amount=spelled(scene, amount))
    return spell, scene.say("note-cancelled", date=date)


def thread(scene: Scene) -> Story:
    """Each sibling has one note of each sort of change. They differ in which plans those notes are about."""
    past, plans = past_efforts(scene, (2, MOST)), _plans(scene)
    count = len(_OPENING) + len(_CHANGES)
    since = past[-1].last + 2
    steps = sorted((since + scene.random.choice(scene.origin - since, count, replace=False)).tolist())
    dates = dict(zip(scene.random.permutation(_OPENING).tolist(), steps, strict=False))
    shared = [(spell.last + 1, _effort_note(scene, "note-held", spell, scene.site)) for spell in past]
    shared += [(dates[name], text) for name, text in _opening_notes(scene, plans).items()]
    tellings = []
    for (kept, dropped), (own, other) in product((_OWN_PLANS, _OWN_PLANS[::-1]), (_CHANGES[1:], _CHANGES[:0:-1])):
        subjects = {"cancelled": dropped, own: kept, other: "other site"}
        changed = {
            change: _changed(scene, change, plans[name], _date(scene, dates[name])) for change, name in subjects.items()
        }
        later = scene.random.permutation(steps[len(_OPENING) :]).tolist()
        notes = shared + [(step, text) for step, (_, text) in zip(later, changed.values(), strict=True)]
        tellings.append(Telling(_thread(scene, notes), scene.influences.effort.event, changed[own][0]))
    return Story(past, [tellings[at] for at in scene.random.permutation(len(tellings))], [slow_response(scene)])
