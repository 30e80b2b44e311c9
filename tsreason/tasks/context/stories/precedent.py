"""The size is in the history: a planned event is as strong as one of four earlier ones."""

from dataclasses import replace

from tsreason.tasks.context.stories.story import Response, Scene, Story, Telling, listed

SMALL, LARGE = 0.45, 1.25


def precedent(scene: Scene) -> Story:
    """Two sorts of event have each come once small and once large, so the name of one does not give its size."""
    sorts = (scene.influences.effort, scene.influences.rule)
    every = [Response(influence, size * scene.size()) for influence in sorts for size in (SMALL, LARGE)]
    responses = [every[position] for position in scene.random.permutation(len(every))]
    events = [response.influence.event for response in responses]
    past = [replace(spell, cause=cause) for cause, spell in enumerate(scene.past_spells(len(responses)))]
    record = scene.say("precedent-past", events=listed([f"{events[one.cause]} {scene.window(one)}" for one in past]))
    tellings = []
    for cause, spell in zip(scene.random.permutation(len(past)).tolist(), scene.planned_spells(), strict=True):
        event, earlier = events[cause], scene.voice.at(past[cause].first)
        plan = scene.say("precedent", event=event, window=scene.window(spell), at_earlier=earlier)
        tellings.append(Telling(f"{record} {plan}", event, replace(spell, cause=cause)))
    return Story(past, tellings, responses)
