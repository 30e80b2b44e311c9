"""Tasks for Inspect, which finds this module through an entry point: `inspect eval tsreason/qa`."""

import base64
from collections.abc import Callable
from typing import Any

from inspect_ai import Task, task
from inspect_ai.dataset import MemoryDataset, Sample
from inspect_ai.model import ChatMessageUser, ContentImage, ContentText
from inspect_ai.scorer import CORRECT, INCORRECT, NOANSWER, Score, Scorer, Target, accuracy, scorer, stderr
from inspect_ai.solver import TaskState, generate

from tsreason.records import Item, Prompt
from tsreason.records.targets.choice import LETTERS, read_choice

_TRAITS = ("group", "skill", "domain", "difficulty")


def _sample(item: Item, prompt: Prompt) -> Sample:
    images = [ContentImage(image=f"data:image/png;base64,{base64.b64encode(png).decode()}") for png in prompt.images]
    message = ChatMessageUser(content=[*images, ContentText(text=prompt.text)] if images else prompt.text)
    about = {"task": item.task, "kind": item.kind, "set_id": item.set_id, "options": item.target.options}
    about |= {name: getattr(item.traits, name) for name in _TRAITS}
    return Sample(input=[message], target=item.target.right_reply, id=item.id, metadata=about)


@scorer(metrics=[accuracy(), stderr(cluster="group")])
def choice() -> Scorer:
    """Reads a reply as `tsreason eval` does. One that names no option is wrong, and one that broke off is unscored."""

    async def score(state: TaskState, target: Target) -> Score:
        ending = state.output.stop_reason if state.output.choices else "no reply"
        if ending != "stop":
            return Score.unscored(explanation=f"The reply did not end properly ({ending}), so it is no answer.")
        chosen = read_choice(state.output.completion, state.metadata["options"])
        if chosen is None:
            return Score(value=NOANSWER, explanation="No option could be read.")
        return Score(value=CORRECT if LETTERS[chosen] == target.text else INCORRECT, answer=LETTERS[chosen])

    return score


def _registered(name: str, tasks: list[str] | None) -> Callable[..., Any]:
    @task(name=name)
    def build(
        suite: str | None = None,
        data: str | None = None,
        condition: str = "series",
        split: str | None = None,
        limit: int | None = None,
        rendering: str = "values",
        reasoning: bool = False,
        shots: int = 0,
        kinds: str | list[str] | None = None,
        levels: Any = None,
    ) -> Task:
        # Inspect imports this module whatever it runs, so the rest of tsreason waits until it is needed.
        from tsreason.integrations.questions import questions
        from tsreason.io.canary import canary
        from tsreason.options.evaluation import Selection, Style

        suite = "standard" if suite is None and data is None else suite
        selection = Selection(suite, data, tasks, kinds, levels, split, limit)
        selected, asked = questions(selection, [condition], Style(rendering, reasoning, shots))
        samples = MemoryDataset([_sample(item, prompt) for item, _, prompt in asked], name=selected.name)
        about = {"fingerprint": selected.fingerprint, "condition": condition, "notes": list(selected.notes)}
        about["canary"] = canary(selected.fingerprint, selected.origin)
        return Task(dataset=samples, solver=generate(), scorer=choice(), version=1, metadata=about)

    return build


etiology = _registered("etiology", ["etiology"])
qa = _registered("qa", ["qa"])
whatif = _registered("whatif", ["whatif"])
choices = _registered("choices", None)
